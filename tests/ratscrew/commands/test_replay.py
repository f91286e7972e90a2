import json

from click.testing import CliRunner

from ratscrew.cli import main

RECORD = """{"format": 1, "first": 1, "hands": {"1": ["5H", "9C"], "3": ["5S", "KD"]}}
{"t_us": 1000000, "seat": 1, "button": "flip"}
{"t_us": 2000000, "seat": 3, "button": "flip"}
{"t_us": 2300001, "seat": 1, "button": "slap"}
{"t_us": 2300000, "seat": 3, "button": "slap"}
"""


def replay(*args):
    return CliRunner().invoke(main, ["replay", *args], catch_exceptions=False)


def test_json(tmp_path):
    (tmp_path / "game").write_text(RECORD)
    assert json.loads(replay("--json", "game").stdout) == {
        "hands": {"1": ["9C"], "3": ["KD", "5H", "5S"]},
        "pile": [],
        "burned": [],
        "turn": 3,
        "out": [],
        "winner": None,
        "places": [],
        "presses": [
            {"t_us": 1000000, "seat": 1, "button": "flip", "verdict": "flipped"},
            {"t_us": 2000000, "seat": 3, "button": "flip", "verdict": "flipped"},
            {"t_us": 2300000, "seat": 3, "button": "slap", "verdict": "won"},
            {"t_us": 2300001, "seat": 1, "button": "slap", "verdict": "beaten", "margin_us": 1},
        ],
    }


def test_words_and_a_warning_for_a_torn_line(tmp_path):
    (tmp_path / "game").write_text(RECORD + '{"t_')
    result = replay("game")
    assert "2.300001  Seat 1 is beaten by 0.001 ms." in result.stdout
    assert (result.exit_code, result.stderr[:7]) == (0, "game:6:")


def test_each_bad_file_gets_a_line_and_the_others_are_still_judged(tmp_path):
    (tmp_path / "good").write_text(RECORD)
    (tmp_path / "bad").write_text(RECORD.replace('"seat": 3', '"seat": 9'))
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(50_000_001)
    result = replay("--json", "bad", "missing", "huge", ".", "good")
    assert [line.split()[0] for line in result.stderr.splitlines()] == [
        "bad:3:",
        "missing:1:",
        "huge:1:",
        ".:1:",
    ]
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)
