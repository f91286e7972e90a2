"""A stamp that cannot be trusted puts its race in doubt only if it could have turned it."""

import pytest

from engine.contracts.wiring import Button, Delivery, Edge
from engine.events import Judged, Press
from engine.races import Race, Slap
from engine.record import Header, Mark, Record
from engine.replay import replay
from ratscrew.table.game.doubts import DoubtFinder
from ratscrew.table.game.outcome import outcome_of
from tests.ratscrew.table.bench import Bench


@pytest.mark.parametrize(
    ("first", "second", "in_doubt"),
    [
        (None, None, False),
        ((5000, 7000), None, True),
        ((1000, 6000), None, False),
        (None, (4000, 7000), True),
        (None, (6000, 9000), False),
        ((100, 5000), None, True),  # it may have come before the card
    ],
)
def test_the_mark_reaches_the_screen_and_the_record(first, second, in_doubt):
    bench = Bench()
    bench.deliver(1000, (100, "flip", 1), (200, "flip", 2))
    slaps = [(5000, 1, first), (7000, 2, second)]
    edges = [Edge(t_us, Button(seat, "slap"), True, doubt_us=doubt_us) for t_us, seat, doubt_us in slaps]
    bench.delivery = Delivery(edges, 9000)
    bench.table.step(9000)
    [race] = replay(bench.record)[0].races
    assert [(slap.seat, slap.margin_us) for slap in race.slaps] == [(1, 0), (2, 2000)]
    assert (bench.scene.in_doubt, race.is_in_doubt(bench.record.doubts)) == (in_doubt, in_doubt)


@pytest.mark.parametrize(("bot_us", "doubts"), [(107_019, [(5000, 107_019)]), (107_020, []), (50_000, [])])
def test_a_handicapped_slap_meets_a_bots_where_it_lands(bot_us, doubts):
    rivals = DoubtFinder(resolution_us=20)
    rivals.expect(Press(5000, 1, "slap"), Edge(9000, Button(1, "slap"), True, doubt_us=(9000, 11_000)))
    verdicts = [Judged(5000, 1, "slap", "won", delay_us=100_000), Judged(bot_us, 2, "slap", "beaten")]
    assert rivals.doubts(verdicts) == doubts


def test_a_late_press_does_not_hide_a_dead_heat():
    rivals = DoubtFinder(resolution_us=10_000)
    rivals.expect(Press(20_000, 2, "slap", True), Edge(20_000, Button(2, "slap"), True, late_us=12_000))
    verdicts = [Judged(5000, 1, "slap", "won"), Judged(20_000, 2, "slap", "beaten", late=True)]
    assert rivals.doubts(verdicts) == [(5000, 20_000)]


def test_a_race_in_doubt_is_not_shown_as_the_closest():
    close, clear = (
        Race(opened_us, "double", (), (Slap(1, 10, 0), Slap(2, 10 + margin_us, margin_us)))
        for opened_us, margin_us in ((0, 5), (1000, 50))
    )
    record = Record(Header({1: ("5H",), 2: ("5S",)}, 1), marks=(Mark(20, doubt_us=(5, 15)),))
    referee = replay(record)[0]
    referee.races = [close, clear]
    assert outcome_of(Bench().scene, record, referee, []).scene.closest == clear
