"""What the stream tells of a game, and that its record tells the same."""

import json
from collections import Counter
from random import Random

import pytest

from engine.contracts.messages import Match, Offer, Orders
from engine.contracts.wiring import Button, Delivery, Edge
from engine.events import Burned, Judged
from engine.record import Mark, format_record, parse_record
from engine.replay import replay
from engine.rules import PRESETS, Rules
from ratscrew import SimulatedTable
from ratscrew.table.events import Dealt, Doubted, LinedUp, RunBegan, Unlocked, as_line
from ratscrew.table.game import play
from ratscrew.table.game.game_events import events_of
from tests.ratscrew.table.bench import Bench

HANDS = {1: "5H 9C 2D", 2: "5S 4D 8C"}
MANY = ("double", "sandwich", "tens", "jack")
RULES = [
    *PRESETS.values(),
    Rules(patterns=MANY, flip_limit=30, auto_flip_ms=300, lockout_ms=300, settle_ms=300),
    Rules(patterns=MANY, flip_limit=30, handicap_ms=300, slap_window_ms=600, slap_back_in="always"),
    Rules(patterns=MANY, time_limit_s=9, auto_flip_ms=100, lockout_ms=0, settle_ms=0, burn=9),
    Rules(patterns=MANY, burn=13, lockout_ms=9000, slap_back_in="once"),
]


def of_the_game(events):
    """As docs/programs.md defines them."""
    told = [json.loads(as_line(event)) for event in events]
    return [event for event in told if "t_us" in event and "chatter" not in event]


class Evening:
    """People who do anything, on a coarse clock, so that many things fall in one instant."""

    def __init__(self, seed):
        self.random, self.rules = Random(seed), RULES[seed % len(RULES)]
        self.games = []  # each one's journal and events
        self.events, self.journals = [], {}
        self._power_on()

    def run(self, moves):
        weights = {
            self.attend: 40,
            self.mash: 25,
            self.linger: 6,
            self.hand_over: 0.7,
            self.lose_edges: 3,
            self.press_late: 3,
            self.offer_name: 3,
            self.pause: 1,
            self.unplug: 0.5,
            self.restart: 1,
            self.call_match: 0.3,
            self.give_up: 0.3,
            self.choose_reflex: 2,
        }
        for move in self.random.choices(list(weights), list(weights.values()), k=moves):
            move()
        self.give_up()
        for event in self.events:
            if isinstance(event, Dealt | RunBegan) and event.t_us == 0:
                self.games.append((self.journals[event.game], []))
            if self.games:
                self.games[-1][1].append(event)
        return self.games

    def attend(self):
        self.bench.wait(0.099)
        scene = self.bench.scene
        if self.bench.phase == "game":
            self.bench.play_a_moment(*self._seats())
        elif self.bench.phase == "call":
            self.bench.press("slap", *scene.players)
        elif self.bench.phase == "switches":
            self.bench.press("service", 0)
        else:
            self.mash()

    def mash(self):
        self.bench.wait(self.random.choice([0, 0, 0.099, 0.299]))
        self.bench.press(self.random.choice(["flip", "flip", "slap"]), *self._seats())

    def linger(self):
        self.bench.wait(self.random.choice([0.6, 1.5, 5, 11]))

    def hand_over(self):
        """Newcomers ask for the next game, and the players walk away."""
        self.bench.press("slap", *{1, 2, 3, 4} - self.bench.scene.players.keys())
        self.bench.wait(65)

    def lose_edges(self):
        now_us = self.bench.now_us
        span = (max(0, now_us - self.random.randrange(2_000_000)), now_us + self.random.choice([0, 500_000]))
        self.bench.deliver(now_us + 1000, doubts=(span,))

    def press_late(self):
        t_us, seats = self.bench.now_us + 1000, self._seats()
        edges = [Edge(t_us - 900_000, Button(seats[0], "slap"), down) for down in (True, False)]
        edges += [Edge(t_us, Button(seat, "slap"), down) for seat in seats[1:] for down in (True, False)]
        self.bench.delivery, self.bench.now_us = Delivery(edges, t_us), t_us
        self.events += self.bench.table.step(t_us)

    def offer_name(self):
        seat, name = self._seats()[0], self.random.choice(["Ann", "Bo", "Zoë }"])
        game = self.random.choice(["", self.bench.table.context.journal.game])
        self._order(offers=(Offer(seat, name, game, str(self.random.random())),))
        self.bench.hold_both(seat)

    def pause(self):
        for _ in range(2):
            self.bench.press("service", 0)
            self.mash()

    def unplug(self):
        self.bench.deliver(self.bench.now_us + 1000, fault="Unplugged.")
        self.bench.deliver(self.bench.now_us + 900_000, fault="Unplugged.")

    def restart(self):
        if self.bench.phase == "game":
            text = self.bench.journal.text
            self._power_on()
            self.bench.journal.text = text
            self.bench.table.resume(self.bench.record)
            self.bench.press("flip", *self.random.choice([(1, 2, 3, 4), self._seats()]))

    def call_match(self):
        self._order(match=Match(str(self.random.random()), "Final", {1: "Ann", 3: "Bo"}, self.rules))

    def give_up(self):
        self.bench.hold("service", 0, 2.5)

    def choose_reflex(self):
        scene = self.bench.scene
        if self.bench.phase == "lobby" and (people := [s for s, p in scene.players.items() if not p.bot]):
            while self.bench.scene.title != "reflex":
                self.bench.hold("flip", people[0], 0.8)
            self.bench.press("flip", people[0])

    def _seats(self):
        return self.random.sample([1, 2, 3, 4], self.random.choice([1, 1, 2, 3]))

    def _order(self, **orders):
        self.bench.table.context.dashboard.orders = Orders(**orders)
        self.bench.wait(0.001)

    def _power_on(self):
        self.bench = Bench(False, self.rules, seed=self.random.randrange(1000), takes_names=True)
        self.bench.events, self.bench.resolution_us = self.events, 2000
        journal, begin = self.bench.journal, self.bench.journal.begin

        def keep(header):
            begin(header)
            self.journals[header.labels.game] = journal.text

        journal.begin = keep


def check_evenings(seeds):
    """Returns how often each kind of event and key came up."""
    met = Counter()
    for seed in seeds:
        for journal, events in Evening(seed).run(500):
            record, live = parse_record(bytes(journal), "journal"), of_the_game(events)
            assert of_the_game(events_of(record)) == live, seed
            assert of_the_game(events_of(parse_record(format_record(record), "sorted"))) == live, seed
            kinds = Counter(event["event"] for event in live)
            if not record.header.reflex:
                doubted = [race.won_us for race in replay(record)[0].races if race.is_in_doubt(record.doubts)]
                assert sorted(event.t_us for event in events if isinstance(event, Doubted)) == doubted
            if record.header.rules.lockout_ms and (kinds["end"] or kinds["abandon"]):
                assert kinds["unlock"] == kinds["burn"], seed
            for event in map(json.loads, map(as_line, events)):
                met.update([event["event"] if "t_us" in event else f"untimed {event['event']}", *event])
                met.update({"stand-in": event["event"] == "seat" and event["bot"] is not None})
                met.update({"bots dealt": event["event"] == "deal" and bool(event["bots"])})
                met.update({"names dealt": event["event"] == "deal" and bool(event["names"])})
    return met


@pytest.mark.slow
def test_a_record_tells_the_events_that_its_table_did(monkeypatch):
    monkeypatch.setattr(play, "MOST_IGNORED", 12)
    met = check_evenings(range(33))
    wanted = [
        *("deal", "press", "card", "burn", "unlock", "take", "doubt", "out", "end", "seat", "book", "name"),
        *("abandon", "reflex_start", "reflex_card", "reflex_slap", "reflex_end"),
        *("untimed deal", "untimed pause", "untimed name", "stand-in", "bots dealt", "names dealt"),
        *("auto", "late", "delay_us", "dead_heat", "chatter", "stopped", "on_time", "back_in"),
    ]
    assert [each for each in wanted if not met[each]] == []


def test_presses_that_the_record_leaves_out_are_marked_as_chatter():
    bench = Bench()
    assert {bench.press("flip", 2) for _ in range(1002)} == {"ignored"}
    assert [event.chatter for event in bench.seen(Judged)] == [False] * 1000 + [True] * 2
    assert of_the_game(events_of(bench.record)) == of_the_game(bench.events)


def test_a_lockout_ends_on_time_or_with_the_game():
    bench = Bench()
    bench.press("flip", 1)
    bench.press("slap", 2)
    bench.wait(1.499999)
    assert bench.seen(Unlocked) == []
    bench.wait(0.000001)
    assert bench.seen(Unlocked) == [Unlocked(1_502_000, 2)]
    bench.press("slap", 2)
    kinds = [event["event"] for event in of_the_game(bench.events)[-4:]]
    assert (kinds, bench.seen(Unlocked)[-1].t_us) == (
        ["burn", "out", "unlock", "end"],
        bench.seen(Burned)[-1].t_us,
    )


@pytest.mark.parametrize(("gap_us", "dead_heat"), [(0, True), (1, None)])
def test_a_dead_heat_is_a_margin_under_the_resolution(gap_us, dead_heat):
    bench = Bench()
    bench.press("flip", 1)
    bench.press("flip", 2)
    bench.deliver(400_000, (300_000, "slap", 1), (300_000 + gap_us, "slap", 2))
    assert of_the_game(bench.events)[-1].get("dead_heat") == dead_heat


def test_a_race_is_doubted_once_as_soon_as_that_is_known():
    bench = Bench()
    bench.press("flip", 1)
    bench.press("flip", 2)
    bench.deliver(300_000, (300_000, "slap", 2), doubts=((0, 1500),))
    assert bench.seen(Doubted) == []
    for now_us in (310_000, 320_000):
        bench.deliver(now_us, doubts=((299_000, 305_000),))
        assert bench.seen(Doubted) == [Doubted(300_000, 2)]


def test_a_deal_gives_the_rules_and_a_resumed_one_the_position():
    [deal] = [event for event in SimulatedTable(HANDS, rules="party").events if event["event"] == "deal"]
    assert (deal["t_us"], deal["title"], deal["rules"]["slap_back_in"]) == (0, "party", "always")
    before, after = Bench(), Bench(dealt=False)
    before.press("flip", 1)
    before.journal.write(Mark(1000, named=2, name="Bo"))
    after.table.resume(before.record)
    after.wait(1)
    [deal] = after.seen(Dealt)
    assert (deal.t_us, deal.turn, deal.pile, deal.counts, deal.names) == (
        None,
        2,
        ("5H",),
        {1: 1, 2: 2},
        {2: "Bo"},
    )
    before.press("slap", 2)
    after.table.resume(before.record)
    after.wait(1)
    deal = after.seen(Dealt)[-1]
    assert (deal.burned, deal.locked_out) == (1, (2,))


def test_the_lineup_is_told_at_each_change_in_the_lobby_and_in_a_call():
    bench = Bench(dealt=False)
    bench.deliver(9000, (1000, "slap", 3), (2000, "slap", 1), (3000, "flip", 2), (4000, "slap", 3))
    bench.wait(1)
    bench.table.context.dashboard.orders = Orders(Match("m", "Final", {1: "Ann", 2: "Bo"}, Rules()))
    bench.wait(1)
    bench.press("slap", 2)
    assert bench.seen(LinedUp) == [
        LinedUp("house", (3,), {}, {}),
        LinedUp("house", (1, 3), {}, {}),
        LinedUp("house", (1, 2, 3), {}, {2: "easy"}),
        LinedUp("house", (1, 2), {}, {2: "easy"}),
        LinedUp("Final", (), {1: "Ann", 2: "Bo"}, {}),
        LinedUp("Final", (2,), {1: "Ann", 2: "Bo"}, {}),
    ]
