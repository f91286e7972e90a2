"""What reaches the table from outside: late and lost edges, a dead source, the dashboard's orders."""

from random import Random

import pytest

from engine.cards import SEATS
from engine.events import Burned, Judged, Taken
from engine.messages import Match, Orders
from engine.record import Header, parse_record
from engine.replay import replay
from engine.rules import CLASSIC, PRESETS
from engine.wiring import Button, Delivery, Edge
from hardware.scene import Player
from ratscrew.cabinet.inputs import NoLamps
from ratscrew.table.dealer import Dealer
from ratscrew.table.house import House, Lineup
from ratscrew.table.journal import Journal
from ratscrew.table.modes.attract import LENGTH_US
from ratscrew.table.table import Table

MATCH = Match("m1", "Round 1", {1: "Ann", 3: "Bo"}, PRESETS["tournament"])


class Bench:
    """A table whose source delivers what the test says."""

    name, resolution_us, bounces = "test", 1, False

    def __init__(self, dealt=True):
        self.journal = Journal()
        self.table = Table(
            0, House(SEATS, PRESETS), self, NoLamps(), Dealer(self, Random(0)), self.journal, Random(0)
        )
        if dealt:
            header = Header({1: ("5H", "9C"), 2: ("5S", "4D")}, 1)
            self.table.start(Lineup({1: Player(), 2: Player()}, "classic", CLASSIC), header)

    def read(self, now_us):
        return self.delivery

    def deliver(self, complete_us, *presses, **rest):
        edges = [
            Edge(t_us, Button(seat, kind), down) for t_us, kind, seat in presses for down in (True, False)
        ]
        self.delivery = Delivery(edges, complete_us, **rest)
        return [event for event in self.table.step(complete_us) if isinstance(event, Judged)]

    @property
    def record(self):
        return parse_record(bytes(self.journal.text), "journal")


@pytest.fixture
def race():
    bench = Bench()
    bench.deliver(1000, (100, "flip", 1), (200, "flip", 2))
    return bench


def test_nothing_is_judged_until_the_source_is_complete(race):
    assert race.deliver(1500, (2001, "slap", 1)) == []
    assert [(j.seat, j.verdict) for j in race.deliver(3000, (2000, "slap", 2))] == [(2, "won"), (1, "beaten")]


def test_a_late_press_is_judged_just_after_the_last_instant_and_counted_and_its_race_is_in_doubt(race):
    race.deliver(5000, (2001, "slap", 1))
    assert race.deliver(6000, (2000, "slap", 2)) == [Judged(5001, 2, "slap", "beaten", 3000, late=True)]
    assert race.table.scene().in_doubt
    assert race.table.scene().notices == ("Presses that reached the table late: 1.",)
    assert race.record.presses[-1].late
    assert replay(race.record)[0].races[0].is_in_doubt(race.record.doubts)


def test_lost_edges_are_counted_and_put_only_their_own_race_in_doubt(race):
    race.deliver(5000, (2001, "slap", 1))
    race.deliver(9000, doubts=((6000, 7000),))
    assert not race.table.scene().in_doubt
    assert "lost: 1" in race.table.scene().notices[0]
    race.deliver(9500, doubts=((1500, 1600),))
    assert race.table.scene().in_doubt


def test_a_source_that_fails_pauses_the_game_and_margins_survive_it(race):
    race.deliver(1000, fault="The cable is out.", doubts=((1000, 1000),))
    assert race.table.scene().notices == ()
    assert (race.table.scene().phase, race.table.scene().caption) == ("paused", "The cable is out.")
    race.deliver(800_000_000, fault="The board is silent.")
    judged = race.deliver(900_000_000, (899_000_000, "slap", 2), (899_000_040, "slap", 1))
    assert [(j.t_us, j.verdict) for j in judged] == [(1001, "won"), (1041, "beaten")]


def test_the_card_that_ends_a_game_is_shown_before_the_result():
    bench = Bench(dealt=False)
    bench.table.start(
        Lineup({1: Player(), 2: Player()}, "classic", CLASSIC), Header({1: ("5H",), 2: ("6S",)}, 1)
    )
    bench.deliver(1_000_000, (100, "flip", 1))
    assert (bench.table.scene().phase, bench.table.scene().view.pile) == ("game", ("5H",))
    bench.deliver(2_000_000)
    assert bench.table.scene().phase == "result"


def test_a_button_found_down_at_the_start_is_named():
    bench = Bench(dealt=False)
    bench.deliver(10, held=frozenset({Button(4, "flip")}))
    bench.deliver(4_000_000)
    assert bench.table.scene().notices == ("Seat 4's flip button is stuck or held down.",)


def test_a_match_is_called_waits_for_each_player_and_is_not_called_again():
    bench = Bench(dealt=False)
    bench.table.context.orders = Orders(MATCH)
    bench.deliver(10)
    bench.deliver(100, (20, "slap", 1), (30, "slap", 2), (40, "flip", 3))
    assert bench.table.scene().players == {1: Player("Ann"), 3: Player("Bo", ready=False)}
    bench.deliver(200, (150, "slap", 3))
    bench.deliver(280_000_000)
    assert replay(bench.record)[0].winner
    assert (bench.record.header.labels.match, bench.record.header.labels.names) == ("m1", MATCH.names)
    bench.deliver(400_000_000)
    assert bench.table.scene().phase == "attract"


@pytest.mark.parametrize("slaps", [(), ((20, "slap", 1), (30, "slap", 3))])
def test_the_operator_can_take_a_match_off_the_table(slaps):
    bench = Bench(dealt=False)
    bench.table.context.orders = Orders(MATCH)
    bench.deliver(10)
    bench.deliver(100, *slaps)
    bench.table.context.orders = Orders()
    bench.deliver(200)
    assert bench.table.scene().phase == "attract"


def test_a_walk_up_game_is_played_out_and_then_the_match_is_called_instead_of_a_rematch(race):
    race.table.context.orders = Orders(MATCH)
    race.deliver(2000)
    assert race.table.scene().phase == "game"
    race.deliver(3_000_000, (3000, "slap", 1), (1_000_000, "flip", 1), (2_000_000, "flip", 2))
    race.deliver(8_000_000, (7_000_000, "flip", 1))
    assert race.table.scene().phase == "call"


def test_attract_mode_shows_each_lesson_happening():
    attract, shown = Bench(dealt=False).table.mode, set()
    while attract.due_us < LENGTH_US:
        attract.tick(attract.due_us)
        view = attract.scene().view
        shown |= {view.taken, view.burn} - {None}
    lessons = [(type(event), event.reason) for event in sorted(shown, key=lambda event: event.t_us)]
    assert lessons == [(Taken, "double"), (Taken, "sandwich"), (Burned, "no_pattern"), (Taken, "challenge")]
