"""The commands, their flags, and what they print for programs."""

import json
import re
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner

from bench.footprint import free_port
from ratscrew.cli import main
from tests.ratscrew.running import Running, eventually, journals, run, write_deal
from tests.released.conftest import TYPED, dashboard, scores, within

FLAGS = {
    "": "--version",
    "play": "--input --serial-port --bots --rules --deal --headless --json --no-dashboard --dashboard "
    "--token --config --data --port",
    "replay": "--json",
    "simulate": "--games --players --levels --rules --config --seed --jobs --keep --json",
    "dashboard": "--data --port --host --reset-pin --restore",
    "players import": "--dry-run --column --pick --all --data",
    "rehearse": "--players --format --rounds --tables --seed --json",
    "setup": "--service --remove-service --config --data",
    "doctor": "--switches --input --json --config --data --port",
    "bridge flash": "--serial-port",
}
EVERY_KEY = """
format = 1
input = "stdin"
serial_port = "/dev/ttyUSB0"
seats.1 = { slap = 22, flip = "GPIO5", lockout_lamp = "BOARD32", turn_lamp = "J8:12" }
seats.3 = { slap = "BCM17" , flip = 27 }
gpio = { service = "none", normally_closed = [22], hold_back_ms = 5 }
screen = { layout = "flat", rotate = 270, fullscreen = false }
sound = { volume = 0 }
dashboard = { host = "127.0.0.1", port = 8053, url = "http://127.0.0.1:8052", token = "abc", name = "Door" }

[rules]
preset = "tournament"
patterns = ["run", "divorce"]
chances = { J = 2 }
burn = 2
burn_to = "flipper"
lockout_ms = 0
settle_ms = 100
slap_window_ms = "none"
auto_flip_ms = 900
time_limit_s = 60
slap_back_in = "once"
"""


def invoke(*args):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_its_flags(command):
    assert set(FLAGS[command].split()) <= set(re.findall(r"--[\w-]+", invoke(*command.split(), "--help")))


def test_the_command_line_of_an_installed_service_starts_the_table(tmp_path, monkeypatch):
    """The unit runs `python -P -m ratscrew play --config FILE --data DIR`, and waits to be told."""
    port, config = free_port(), tmp_path / "cabinet.toml"
    config.write_text(f'input = "stdin"\n[dashboard]\nhost = "127.0.0.1"\nport = {port}\n')
    monkeypatch.setenv("NOTIFY_SOCKET", "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(60)
        with Running("--config", config, "--data", tmp_path / "data", as_json=False):
            assert {b"READY=1", b"WATCHDOG=1"} <= set(systemd.recv(100).split())
            assert eventually(lambda: scores(port))["games"] == 0


def test_the_example_of_presses_on_stdin(tmp_path):
    Path("deal.jsonl").write_text('{"format": 1, "hands": {"1": ["5H", "9C"], "2": ["5S"]}}\n')
    flags = ("--json", "--deal", "deal.jsonl", "--data", "scratch", "--port", free_port())
    result = run("play", *TYPED, *flags, input="flip 1\nflip 2\nslap 1\n")
    events = list(map(json.loads, result.stdout.splitlines()))
    assert (result.returncode, events[0]["event"]) == (0, "ready")
    assert within([{"winner": 1, "places": [1, 2]}], [event for event in events if event["event"] == "end"])
    with dashboard(tmp_path / "scratch") as port:
        assert scores(port)["games"] == 1


def test_at_the_end_of_stdin_the_table_stops_where_it_would_wait_for_a_press():
    result = run(
        "play", *TYPED, "--json", "--no-dashboard", "--data", "data", input="slap 1\nslap 2\nflip 1\n"
    )
    assert (result.returncode, json.loads(result.stdout.splitlines()[-1])["event"]) == (0, "deal")


def test_bots_take_the_highest_seats_and_rules_names_the_preset(tmp_path):
    with Running(*TYPED, "--no-dashboard", "--data", "data", "--bots", 2, "--rules", "party") as table:
        table.type("slap 1", "flip 1")
        assert table.expect("deal")["bots"] == {"3": "medium", "4": "medium"}
        assert eventually(
            lambda: [path for path in journals(tmp_path / "data") if "party" in path.read_text()]
        )


def test_a_second_table_joins_with_the_token_in_the_data_folder(tmp_path):
    with dashboard(tmp_path / "first") as port:
        token = (tmp_path / "first/table-token").read_text().strip()
        flags = ("--data", "second", "--dashboard", f"http://127.0.0.1:{port}", "--token", token)
        run("play", *TYPED, *flags, "--deal", write_deal(tmp_path, {1: "2H", 2: "3H"}), input="flip 1\n")
        assert within([{"seat": 1, "wins": 0}, {"seat": 2, "wins": 1}], scores(port)["seats"])


def test_every_key_of_the_configuration_is_taken(tmp_path):
    Path("every.toml").write_text(EVERY_KEY)
    invoke("simulate", "--games", 1, "--config", "every.toml", "--keep", "kept")
    [record] = (tmp_path / "kept").iterdir()
    rules = {"patterns": ["run", "divorce"], "burn": 2, "slap_window_ms": None, "slap_back_in": "once"}
    assert within(rules, json.loads(record.read_text().splitlines()[0])["rules"])


def test_a_record_may_deal_from_a_seed_and_have_every_kind_of_line():
    lines = [
        {"t_us": 9, "abandoned": True},
        {"format": 1, "seed": 7, "seats": [2, 4], "first": 4, "rules": {"auto_flip_ms": None}},
        {"t_us": 5, "seat": 4, "button": "flip", "late": True},
        {"t_us": 6, "doubt_us": [1, 4]},
        {"t_us": 7},
    ]
    Path("record").write_text("\n".join(map(json.dumps, lines)))
    outcome = {"pile": ["2S"], "turn": 2, "winner": None, "presses": [{"verdict": "flipped", "late": True}]}
    assert within(outcome, json.loads(invoke("replay", "--json", "record")))


def test_a_bad_record_is_named_with_its_line_and_fails():
    Path("record").write_text('{"format": 1, "seed": 7, "seats": [1, 2]}\n{"t_us": 1, "seat": 9}\n')
    result = run("replay", "record")
    assert (result.returncode, result.stderr.split()[0]) == (1, "record:2:")


def test_simulate_gives_its_sums():
    sums = json.loads(invoke("simulate", "--json", "--games", 10, "--levels", "easy,hard", "--jobs", 1))
    assert {"flips", "races", "close_calls"} <= sums.keys()
    assert (sums["games"], sums["unfinished"], sum(sums["wins"].values())) == (10, 0, 10)
    assert sums["wins_by_level"].keys() == {"easy", "hard"}
    assert sums["length_s"]["median"] <= sums["length_s"]["p90"] <= sums["length_s"]["longest"]


def test_rehearse_gives_its_night():
    night = json.loads(invoke("rehearse", "--players", 6, "--format", "knockout", "--tables", 2, "--json"))
    assert (night["titles"], night["games"]) == (["Round 1", "Final"], 3)
    assert night["champion"] in night["rounds"][-1][0]
    assert night["seconds"] > 0


@pytest.mark.parametrize("column", ["Who", "2"])
def test_players_import_reads_a_column(column):
    Path("list.csv").write_text("Team,Who\nRed,Ann\nBlue,Bo\n")
    assert invoke("players", "import", "list.csv", "--dry-run", "--column", column, "--all") == "Ann\nBo\n"


def test_a_new_pin_has_eight_digits(stored):
    assert re.search(r"\b\d{8}\b", invoke("dashboard", "--reset-pin", "--data", "data"))


def test_doctor_reports_in_json():
    result = run("doctor", "--json", "--port", free_port())
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"]) == (0, True)
    assert within({"check": "configuration", "status": "ok"}, report["checks"][0])
