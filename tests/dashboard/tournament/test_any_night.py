"""Random nights, checked at every step against a plain model. NIGHTS=20000 runs more."""

import os
from collections import Counter
from itertools import count
from random import Random

import pytest

from dashboard.tournament.acts import Arrived, Closed, Left, Merged, Planned, Removed, Undone
from dashboard.tournament.consequences import consequences
from dashboard.tournament.events import Finished, TakenBack
from dashboard.tournament.forecast import prospects, seconds_to_go
from dashboard.tournament.formats import FORMATS, format_of
from dashboard.tournament.match_acts import Missed, PutBack, Released
from dashboard.tournament.timeline import InTheWay
from engine.errors import RatscrewError
from tests.dashboard.tournament.checker import SUDDEN, Checker, merits
from tests.dashboard.tournament.evening import Evening

BATCH = 15
BATCHES = int(os.environ.get("NIGHTS", 150)) // BATCH


def check_seeds(night):
    semis = [set(group.players) for group in night.groups if group.kind == "semi"]
    if semis and not night.absences and not any(g.is_begun and g.kind in SUDDEN for g in night.groups):
        earlier = [groups for groups in night.rounds.values() if groups[0].kind not in SUDDEN]
        merit = merits(night.players, earlier)
        ranked = sorted(map(merit.get, night.entrants))
        seeds = [[ranked[n - 1] for n in each if n <= len(ranked)] for each in ((1, 4, 5, 8), (2, 3, 6, 7))]
        assert [sorted(map(merit.get, group)) for group in semis] == seeds


def check(evening):
    night = evening.night
    seats = Counter(player for group in night.unplayed for player in group.players)
    assert max(seats.values(), default=1) == 1
    assert all(1 <= len(set(group.players)) == len(group.players) <= 4 for group in night.groups)
    for groups in night.rounds.values():
        assert max(Counter(player for group in groups for player in group.players).values()) == 1
    assert all(set(group.players) <= set(night.entrants) for group in night.unplayed if not group.started)
    assert max(Counter(group.table for group in night.unplayed if group.call).values(), default=1) == 1
    if night.started:
        told = prospects(night, {})
        for player in night.present:
            assert bool(told[player].group) == (player in seats)
            assert told[player].group or told[player].reason or told[player].place
        assert seconds_to_go(night, 1) is None or night.unplayed
        assert night.champion or format_of(night).draw(night, count(10**6)) == night
        check_seeds(night)
    if format_of(night).has_rounds:
        evening.checker.check(night)


def host_acts(evening):
    before, act = evening.timeline, evening.any_act()
    try:
        entry = evening.act(act, take_back=evening.random.random() < 0.5)
    except RatscrewError as error:
        assert evening.timeline is before
        assert not (isinstance(error, InTheWay) and isinstance(act, Left | Missed | PutBack | Closed))
        return
    done = evening.timeline
    assert done.act(act, done.entries[-1].form) is done
    consequences(before.night, done.night, act)
    taken = [event.matches for event in done.entries[-1].events if isinstance(event, TakenBack)]
    evening.met["taken back"] += bool(taken)
    if isinstance(act, Merged):
        evening.checker.merge(act.player, act.into)
    if isinstance(act, Undone):
        lost = from_tables(before) - from_tables(done)
        assert all(g.id in taken[0] for g in before.night.groups if g.result and g.result.game in lost)
    elif not isinstance(act, Removed):
        assert done.act(Undone(entry), "undo").night == before.night
    if isinstance(act, Closed):
        assert done.hear(Finished("late", None)).night == done.night
        evening.undo()
    if isinstance(act, Arrived | Left | Planned) and not taken:
        assert before.night.champion in (None, done.night.champion)


def from_tables(timeline):
    sent = {
        entry.events[0].result.game for entry in timeline.entries if isinstance(entry.events[0], Finished)
    }
    return sent & {group.result.game for group in timeline.night.groups if group.result}


def table_step(evening):
    """A match that was played as it was called counts, unless one of its players has another game in it."""
    before = evening.timeline
    evening.any_table_step()
    for entry in evening.timeline.entries[len(before.entries) :][:1]:
        if isinstance(finished := entry.events[0], Finished) and finished.call in before.night.calls:
            called = before.night.calls[finished.call]
            rivals = [
                g for g in before.night.rounds.get(called.round, []) if g.is_begun and g.call != finished.call
            ]
            rivals += [
                g
                for g in before.night.groups
                if g.is_begun and g.kind == called.kind == "final" and g.call != finished.call
            ]
            twins = len(set(called.players)) < len(called.players)
            assert rivals or twins or finished.result.game in from_tables(evening.timeline)


def play_out(evening):
    """With every table back, and a host who only lets held matches go and finds a second player."""
    for table in evening.tables:
        table.online = True
    if not evening.night.started:
        evening.act(Arrived((901, 902)))
        evening.act(Planned(evening.night.plan, "2026-12-25"))
    has_title, since = format_of(evening.night).has_rounds, next(evening.games)
    for _ in range(200 if has_title else 2 * len(evening.night.players) + 6):
        for table in evening.tables:
            evening.play(table)
        for group in evening.night.unplayed:
            if evening.night.group(group.id).held:
                evening.act(Released(group.id))
        if evening.night.champion:
            break
        if len(evening.night.entrants) < 2:
            evening.act(Arrived((next(evening.people),)))
    night = evening.night
    check(evening)
    if has_title:
        assert night.champion in night.players and not night.unplayed
        assert all(
            group.finish[0] == night.champion
            for group in night.groups
            if group.kind == "final" and group.result
        )
    else:
        assert {p for g in night.groups if g.finish and g.result.game > since for p in g.players} >= set(
            night.entrants
        )


def run_night(seed):
    random = Random(seed)
    size, format_ = random.choice([2, 3, 4, 5, 6, 7, 9, 12, 13, 17]), [*FORMATS][seed % 3]
    plan = {"format": format_, "rounds": random.randint(1, 2), "finals": random.random() < 0.7}
    evening, busy = Evening(size, random.randint(1, 3), seed, **plan), random.choice([0.15, 0.3, 0.6])
    evening.checker, evening.met = Checker(), Counter()
    for _ in range(random.choice([0, 0, size // 3, size])):  # so that as much is done late as early
        evening.play()
        check(evening)
    for _ in range(random.randint(5, 70)):
        (host_acts if random.random() < busy else table_step)(evening)
        check(evening)
        if random.random() < 0.05:
            assert evening.restart() == evening.timeline
    play_out(evening)
    return evening.met + Counter({group.kind for group in evening.night.groups})


@pytest.mark.parametrize("batch", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, BATCHES))])
def test_any_night_stays_sound_and_can_be_played_out(batch):
    met = Counter()
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        print(f"seed {seed}")
        met += run_night(seed)
    assert batch or all(met[each] for each in ("taken back", "playoff", "final", "stays"))


@pytest.mark.parametrize(
    "seed", [2550, 5313, 10317], ids=["a playoff's bye", "another plan's cut", "a final that was taken back"]
)
def test_a_night_stays_sound_when_an_undo_meets(seed):
    assert run_night(seed)["final"]
