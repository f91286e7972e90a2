import json
import os
import resource
import signal
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from bench.throughput import MANUAL
from ratscrew.files import read_record
from ratscrew.headless.batches import interval
from tests.ratscrew.running import PATIENCE_S, RATSCREW, eventually, referee_of, run

MANUALS_BOT = MANUAL.read_text().split("```python\n")[1].split("```")[0]


def write_bot(slap):
    """The manual's, with another way to slap."""
    Path("mybot.py").write_text(f"{MANUALS_BOT}\n    def slap_after_ms(self, sight):\n        {slap}\n")


def sums(*args):
    return json.loads(run("simulate", "--json", *args).stdout)


def test_a_seed_gives_the_same_results_at_any_number_of_jobs():
    alone = sums("--games", 50, "--seed", 4, "--jobs", 1)
    assert alone == sums("--games", 50, "--seed", 4, "--jobs", 3) != sums("--games", 50, "--seed", 5)
    assert (alone["games"], sum(alone["wins"].values())) == (50, 50)
    assert alone["length_s"]["median"] < alone["length_s"]["p90"] <= alone["length_s"]["longest"]


def test_kept_records_replay_to_the_same_wins_and_flips(tmp_path):
    result = sums("--games", 6, "--levels", "easy,hard,hard", "--rules", "slapjack", "--keep", "kept")
    referees = [referee_of(path) for path in (tmp_path / "kept").iterdir()]
    assert result["wins"] == {str(seat): sum(r.winner == seat for r in referees) for seat in (1, 2, 3)}
    assert result["flips"] == sum(referee.flips for referee in referees)
    assert result["wins_by_level"]["easy"] == result["wins"]["1"]


def test_the_table_for_a_host_uses_the_configurations_rules(tmp_path):
    (tmp_path / "short.toml").write_text("[rules]\ntime_limit_s = 1")
    lines = run("simulate", "--games", 5, "--config", "short.toml").stdout.splitlines()
    assert " 0 min " in next(line for line in lines if "longest" in line)


@pytest.mark.parametrize("args", [("--levels", "easy,hard", "--players", 3), ("--keep", "table.toml/x")])
def test_a_mistake_gets_one_line(args):
    result = run("simulate", *args)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_a_full_disk_leaves_no_half_of_a_record(tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    command = [*RATSCREW, "simulate", "--games=2", "--keep=kept"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=fill_the_disk)
    assert (result.stderr.startswith("kept: File too large"), list((tmp_path / "kept").iterdir())) == (
        True,
        [],
    )


def test_a_record_that_a_worker_cannot_keep_gets_one_line(tmp_path):
    (tmp_path / "kept/seed-1-game-000021.jsonl").mkdir(parents=True)
    result = run("simulate", "--games", 100, "--jobs", 2, "--keep", "kept")
    assert result.stderr == "kept: Is a directory. Give --keep a folder that can be written to.\n"


@pytest.mark.parametrize(
    ("whom", "number", "status", "said"),
    [
        ("worker", signal.SIGKILL, 1, ["A worker has died"]),
        ("worker", signal.SIGTERM, 1, ["A worker has died"]),
        ("parent", signal.SIGTERM, 1, ["Stopped by SIGTERM"]),
        ("all", signal.SIGTERM, 1, ["Stopped by SIGTERM"]),
        ("parent", signal.SIGKILL, -signal.SIGKILL, []),
    ],
)
def test_a_signal_gets_one_line_at_most_and_leaves_no_worker(tmp_path, whom, number, status, said):
    command = [*RATSCREW, "simulate", "--games=100000000", "--jobs=2", "--keep=kept"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(command, text=True, start_new_session=True, **pipes) as process:
        try:
            eventually((tmp_path / "kept/seed-1-game-000021.jsonl").exists)  # both workers are playing
            worker = max(child.pid for child in process.children(recursive=True))
            os.kill({"worker": worker, "parent": process.pid, "all": -process.pid}[whom], number)
            out, err = process.communicate(timeout=PATIENCE_S)  # a worker would hold the pipes open
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, out, [line.split(",")[0] for line in err.splitlines()]) == (status, "", said)


def test_each_share_of_wins_comes_with_its_interval():
    flags = ("--games", 20, "--levels", "easy,hard", "--rules", "quick", "--no-rotate", "--seed", 3)
    result = sums(*flags)
    assert (result["rotated"], result["wins"]) == (False, {"1": 1, "2": 19})
    assert result["shares"]["1"] == pytest.approx({"share": 0.05, "low": 0.009, "high": 0.236}, abs=0.001)
    assert result["shares_by_level"] == {"easy": result["shares"]["1"], "hard": result["shares"]["2"]}
    told = run("simulate", *flags).stdout
    assert "95.0% (76.4% to 99.1%)" in next(line for line in told.splitlines() if "hard bots" in line)


@pytest.mark.parametrize("command", ["simulate", "play"])
def test_the_flag_for_tournament_names_match(command):
    result = run(command, "--rules", "Tournament")
    assert (result.returncode, result.stderr.count("\n"), "Use 'match'" in result.stderr) == (1, 1, True)


def test_the_interval_is_wilsons():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=0.0001)


def test_the_bots_sit_in_every_order_with_every_first_flipper(tmp_path):
    result = sums("--games=18", "--levels=easy,medium,hard", "--rules=slapjack", "--keep=kept")
    games = [(read_record(path).header, referee_of(path).winner) for path in (tmp_path / "kept").iterdir()]
    assert len({(header.first, *header.labels.bots.values()) for header, _ in games}) == 18
    assert Counter(result["wins_by_level"]) == Counter(header.labels.bots[seat] for header, seat in games)
    assert Counter(result["wins"]) == Counter(str(seat) for _, seat in games)


def test_the_manuals_bot_plays_from_the_current_folder_the_same_at_any_number_of_jobs():
    Path("mybot.py").write_text(MANUALS_BOT)
    Path("engine.py").write_text("raise SystemExit('not this one')")
    alone = sums("--games", 60, "--levels", "mybot:Bot,hard", "--jobs", 1)
    assert alone == sums("--games", 60, "--levels", "mybot:Bot,hard", "--jobs", 3)
    assert len(MANUALS_BOT.splitlines()) <= 20
    assert (alone["rotated"], alone["unfinished"]) == (True, 0)
    assert 0 < alone["wins_by_level"]["mybot:Bot"] < 60


def test_a_bot_that_raises_gets_its_own_traceback_and_the_flags_that_repeat_it():
    write_bot("return open('nowhere') if len(sight.pile) > 24 else 300 if sight.pattern else None")
    command = ("simulate", "--levels", "mybot:Bot,hard", "--seed", 5, "--games", 5000, "--jobs", 3)
    failed = run(*command)
    lines = failed.stderr.splitlines()
    assert (failed.returncode, failed.stdout) == (1, "")
    assert [Path(line.split('"')[1]).name for line in lines if line.startswith("  File")] == ["mybot.py"]
    assert lines[-2].startswith("FileNotFoundError")
    flags = lines[-1].partition("add: ")[2].split()
    assert int(flags[3]) > 20  # not in the first batch
    assert run(*command, *flags).stderr == failed.stderr
    assert run(*command, "--games", int(flags[3]) - 1).returncode == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("mybot:Bot", "answered 'now' to slap_after_ms"),
        ("mybot:Bott", "Did you mean 'Bot'?"),
        ("mybot.py:Bot", "write mybot:Bot"),
        ("mybot.Bot", "write mybot:Bot"),
        ("mybot", "mybot:Bot"),
        ("yourbot:Bot", "there is no yourbot.py"),
        ("json:Bot", "give yours another name"),
    ],
)
def test_a_mistake_about_a_bot_gets_one_line(name, said):
    write_bot("return 'now'")
    result = run("simulate", "--levels", name)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert said in result.stderr


def test_a_bot_that_cannot_be_imported_gets_its_own_traceback():
    Path("mybot.py").write_text("import no_such_library")
    lines = run("simulate", "--levels", "mybot:Bot").stderr.splitlines()
    assert ('mybot.py", line 1' in lines[1], lines[-1]) == (True, "mybot:Bot: importing mybot failed.")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bot_that_prints_and_never_flips_spoils_no_json_and_is_warned_of(tmp_path, jobs):
    (tmp_path / "idle.py").write_text(
        "class Bot:\n"
        "    def __init__(self, *_): print('hello')\n"
        "    def flip_after_ms(self, sight): return None\n"
        "    def slap_after_ms(self, sight): return None\n"
    )
    flags = ("simulate", "--levels", "idle:Bot,hard,hard", "--games", 42, "--jobs", jobs)
    result = run(*flags, "--json")
    assert (json.loads(result.stdout)["unfinished"], "hello" in result.stderr) == (42, True)
    words = " ".join(run(*flags).stdout.split())
    assert "counted together" in words and "may look better" in words
