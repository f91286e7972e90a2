"""Whole evenings of people who join, leave, stall, mash and lean at random."""

import os
from random import Random

import pytest
from msgspec.structs import replace

from engine.contracts.messages import Offer, Orders
from engine.events import Event, Judged
from engine.record import parse_record
from engine.replay import replay
from engine.rules import PRESETS
from ratscrew.table.events import Booked, Dealt, Seated, Warned
from tests.ratscrew.table.bench import Bench

SEEDS = range(1, int(os.environ.get("EVENINGS", 5)))
TABLES = [(1, 2), (1, 3), (2, 3, 4), (1, 2, 3, 4)]


def evening(preset, seats, seed):
    """The table as some time of this has left it. The same arguments give the same table."""
    random = Random(f"{preset} {seats} {seed}")
    bench, here = Bench(dealt=False, rules=PRESETS[preset], seats=seats, seed=seed, takes_names=True), set()
    for _ in range(random.randrange(1, 40)):
        seat, kind = random.choice(seats), random.choice(["flip", "slap"])
        match random.choice(
            ["join", "join", "leave", "stall", "mash", "lean", "pile on", "offer", "play", "play", "play"]
        ):
            case "join":
                here.add(seat)
                bench.press("slap", seat)
            case "leave":
                here.discard(seat)
            case "stall":
                bench.wait(random.choice([1, 3, 5, 10, 25]))
            case "mash":
                for _ in range(random.randrange(15)):
                    bench.press(kind, seat)
                    bench.wait(0.12)
            case "lean":
                bench.press(kind, seat, ends=(True,))
            case "pile on":
                bench.press(kind, *seats)
            case "offer":
                game = random.choice(["", bench.table.context.journal.game])
                offer = Offer(seat, random.choice(["Ann", "Bo}"]), game, str(bench.now_us))
                bench.table.context.dashboard.orders = Orders(
                    offers=(offer,), shown_as=random.choice([{}, {"Ann": ""}])
                )
                bench.hold_both(seat)
            case "play":
                for _ in range(random.randrange(80)):
                    keep_playing(bench, *sorted(here))
    return bench


def keep_playing(bench, *seats):
    """Each does what their own panel says."""
    scene = bench.scene
    outside = [seat for seat in seats if seat not in scene.players or scene.players[seat].bot]
    if newcomers := [seat for seat in outside if seat not in scene.booked]:
        bench.press("slap", newcomers[0])
    if bench.phase == "game":
        bench.play_a_moment(*seats)
    else:
        bench.wait(1.1)
        if seats and bench.phase != "attract":
            bench.press("flip", seats[0])


def check_journals(bench):
    games = []
    for event in bench.events:
        if isinstance(event, Dealt):
            games.append([])
        elif isinstance(event, Judged):  # the referee knows nothing of dead heats
            games[-1].append(replace(event, dead_heat=False))
        elif isinstance(event, Event):
            games[-1].append(event)
    for live, (text, scored) in zip(games, bench.journal.ended, strict=False):
        record = parse_record(text, "journal")
        referee, events = replay(record)
        assert (events, record.warning, bool(referee.winner)) == (live, None, scored)
        assert sum(map(len, [*referee.hands.values(), referee.pile, referee.burned])) == 52


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in SEEDS)])
@pytest.mark.parametrize("seats", TABLES)
@pytest.mark.parametrize("preset", PRESETS)
def test_one_who_keeps_playing_gets_a_result_and_an_untouched_table_gets_to_attract_mode(preset, seats, seed):
    bench = evening(preset, seats, seed)
    seat, until_us = seats[seed % len(seats)], bench.now_us + 2 * 3600 * 10**6
    while bench.phase == "result":  # that one was not theirs
        keep_playing(bench, seat)
    while bench.phase != "result":
        keep_playing(bench, seat)
        assert bench.now_us < until_us
    check_journals(bench)

    bench = evening(preset, seats, seed)
    bench.wait(180)
    assert bench.phase == "attract"
    check_journals(bench)


def test_such_evenings_do_have_people_coming_and_going():
    events = [event for seed in range(8) for event in evening("classic", TABLES[-1], seed).events]
    assert {Booked, Warned} <= set(map(type, events))
    assert {event.bot is None for event in events if isinstance(event, Seated)} == {True, False}
