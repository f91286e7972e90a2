"""A short run of the fairness rig, and proof that it can fail."""

from msgspec.structs import replace

from bench.fairness import run_rig
from ratscrew.table.presses import Presses


class ByArrival(Presses):
    """Gives out the true stamps, but to the buttons in the order in which their presses were heard of."""

    def __init__(self, bounces):
        super().__init__(bounces)
        self.heard = {}

    def take(self, delivery):
        for edge in delivery.edges:
            self.heard[edge.t_us, edge.button] = len(self.heard)
        clean = super().take(delivery)
        presses = [edge for edge in clean if edge.down]
        by_arrival = sorted(presses, key=lambda edge: self.heard[edge.t_us, edge.button])
        return [replace(edge, t_us=true.t_us) for edge, true in zip(by_arrival, presses, strict=True)]


def test_the_first_hand_wins_where_the_usual_program_errs():
    ours, baseline = run_rig(2000, seed=1)
    assert (ours.races.total(), ours.wrong.total(), ours.lost, ours.phantom) == (2000, 0, 0, 0)
    assert baseline.wrong.total() > 200
    assert baseline.lost > 100


def test_ordering_by_arrival_fails_the_rig():
    assert run_rig(300, seed=1, presses=ByArrival)[0].wrong.total() > 0


def test_judging_before_the_source_is_complete_fails_the_rig():
    assert run_rig(600, seed=1, hold_back_us=0)[0].wrong.total() > 0
