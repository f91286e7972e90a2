import json
import os
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.ratscrew.running import PATIENCE_S, RATSCREW, eventually, referee_of, run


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
