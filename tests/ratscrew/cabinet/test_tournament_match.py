"""A real table and its real dashboard play a night's match between them."""

import time

import pytest

from bench.footprint import free_port
from ratscrew.files import read_record
from tests.dashboard.conftest import Bar
from tests.ratscrew.running import Running, eventually, journals, referee_of


@pytest.mark.slow
def test_the_table_calls_a_match_outlives_a_kill_and_enters_the_result(tmp_path):
    bar = Bar(tmp_path / "data")
    bar.start(["Ann", "李雷"], format="knockout", final_minutes=1)
    flags = ("--input", "stdin", "--data", bar.data, "--port", free_port())
    with Running(*flags) as table:
        table.expect("phase", phase="call")
        table.type("slap 1", "slap 2")
        table.expect("deal")
        eventually(lambda: bar.night.unplayed[0].started)
    [journal] = journals(bar.data)

    def press(kind, seat):
        time.sleep(0.005)  # or each settle would be filled with thousands of ignored flips
        table.type(f"{kind} {seat}")

    with Running(*flags) as table:
        table.expect("pause")
        table.type("slap 1", "slap 2")
        end = table.play_to_the_end(press, referee_of(journal))
        players = eventually(lambda: bar.scores["players"])
    names = read_record(journal).header.labels.names
    assert [player["name"] for player in players] == [names[seat] for seat in end["places"]]
    assert (sorted(names.values()), bar.night.unplayed) == (["Ann", "李雷"], [])
