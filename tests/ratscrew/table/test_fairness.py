"""A short run of the fairness rig, and proof that it can fail."""

import pytest

from bench.baseline import modelled_winner
from bench.fairness import DEAD_HEAT, IN_DOUBT, RIGHT, SILENT, run_rig
from bench.races import people
from engine.contracts.wiring import Button


def test_with_every_fault_no_verdict_is_wrong_and_unmarked():
    score = run_rig(1000, seed=1)
    assert (score.verdicts.total(), score.total(SILENT)) == (1000, 0)
    assert score.wrong.total() > 50, "the faults should turn some races"
    assert score.total(RIGHT) > 20, "a clear lead should stand"


def test_on_clean_lines_nothing_is_in_doubt_or_lost_where_the_usual_program_errs():
    score = run_rig(1000, seed=1, faults=0)
    assert (score.total(RIGHT) + score.total(DEAD_HEAT), score.lost, score.phantom) == (1000, 0, 0)
    assert score.baseline_wrong.total() > 250


def test_at_peoples_gaps_nearly_every_verdict_is_plain():
    score = run_rig(300, seed=1, reactions=people, faults=0)
    assert (score.total(IN_DOUBT), score.total(SILENT)) == (0, 0)
    assert score.total(RIGHT) > 290


@pytest.mark.parametrize(
    ("name", "value", "faults"),
    [
        ("hardware.gpio.buttons.SLOW_US", 0, 1),
        ("hardware.gpio.buttons.PinButtons.resolution_us", 20, 0),
        ("ratscrew.table.game.doubts.DoubtFinder.doubts", lambda *_: [], 1),
    ],
    ids=["trusting a slow kernel", "too fine a dead heat", "no marks"],
)
def test_the_rig_fails_a_table_that_trusts_too_much(monkeypatch, name, value, faults):
    monkeypatch.setattr(name, value)
    assert run_rig(200, seed=1, faults=faults).total(SILENT) > 0


def test_the_usual_program_favours_the_steadier_switch_and_loses_a_tap():
    first, second = Button(1, "slap"), Button(2, "slap")
    assert modelled_winner({first: [0, 50_000], second: [1000, 50_000]}) == 1
    assert modelled_winner({first: [0, 100, 2000, 50_000], second: [1000, 50_000]}) == 2
    assert modelled_winner({first: [0, 3000], second: []}) is None
