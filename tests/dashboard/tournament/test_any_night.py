"""Random nights, checked at every step against a plain model. NIGHTS=20000 runs more."""

import os
from collections import Counter
from itertools import count
from random import Random

import pytest

from dashboard.tournament.acts import Arrived, Closed, Left, Planned, Removed, Undone
from dashboard.tournament.consequences import consequences
from dashboard.tournament.facts import Finished
from dashboard.tournament.formats import FORMATS, format_of
from dashboard.tournament.match_acts import Released
from dashboard.tournament.outlook import prospects, seconds_to_go
from engine.errors import RatscrewError
from tests.dashboard.tournament.evening import Evening

BATCH = 15
BATCHES = int(os.environ.get("NIGHTS", 450)) // BATCH
WORTH = {4: [7, 5, 3, 1], 3: [7, 4, 1], 2: [7, 1], 1: [4]}


def model_merits(night):
    """Points, then the share of cards, then wins, then the place in each playoff. Less is better."""
    merits = {}
    for player in night.players:
        points, cards, wins, playoffs = 0, [], 0, []
        for groups in night.rounds.values():
            own = next((group for group in groups if player in group.players), None)
            place = own and (1 if len(own.players) == 1 else own.finish and own.finish.index(player) + 1)
            if groups[0].kind == "playoff":
                playoffs.append(place or (2.5 if own else 5))
            elif groups[0].kind == "points" and place:
                points += WORTH[len(own.players)][place - 1]
                wins += bool(own.result) and place == 1
                cards += own.result.cards[own.players.index(player) :][:1] if own.result else []
        merits[player] = (-points, -sum(cards) / (52 * len(cards) or 1), -wins, *playoffs)
    return merits


def check_standings_and_seeds(night):
    rows, merits = format_of(night).standings(night), model_merits(night)
    assert {row.player: row.merit for row in rows} == merits
    assert {row.player: row.wins for row in rows if row.wins} == Counter(
        g.finish[0] for g in night.groups if g.finish
    )
    kinds = [groups[0].kind for groups in night.rounds.values()]
    if set(kinds) <= {"points", "playoff"} and night.plan.format == "points":
        assert [row.player for row in rows] == sorted(night.players, key=merits.get)
    if not night.unplayed:
        return
    number = min(group.round for group in night.unplayed)
    groups, past, absent = (
        night.rounds[number],
        night.before(number),
        night.absent(number, night.rounds[number][0].kind),
    )
    if any(group.is_begun for group in groups) or number <= night.rounds_over:
        return
    drawn, kind = [set(group.players) for group in groups], groups[0].kind
    out = {absence.player for absence in past.absences if absence.group.kind in ("knockout", "semi", "final")}
    ranked = [p for p in sorted(night.entrants, key=model_merits(past).get) if p not in out]
    before = [*past.rounds.values()][-1] if past.groups else []
    if kind == "points":
        assert set(night.entrants) - absent >= set().union(*drawn)
    elif kind == "semi" and not absent <= set(ranked[:8]):  # a no-show has used up the eighth place
        assert set().union(*drawn) <= set(ranked[:8])
    elif kind == "semi":
        seeds = [
            {ranked[n - 1] for n in each if n <= len(ranked)} - absent
            for each in ((1, 4, 5, 8), (2, 3, 6, 7))
        ]
        assert drawn == [each for each in seeds if each]
    elif before and before[0].kind in ("semi", "knockout"):
        through = {p for g in before for p in [p for p in g.finish or g.players if p in ranked][:2]}
        assert through - absent <= set().union(*drawn) or not absent <= through
    elif kind == "final" and not absent:
        assert drawn == [set(ranked[:4])]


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
            assert told[player].group or told[player].reason or player == night.champion
        assert seconds_to_go(night, 1) is None or night.unplayed
        assert night.champion or format_of(night).draw(night, count(10**6)) == night
        check_standings_and_seeds(night)


def host_acts(evening):
    before, act = evening.story, evening.any_act()
    try:
        entry = evening.act(act)
    except RatscrewError:
        assert evening.story is before
        return
    done = evening.story
    assert done.act(act, done.entries[-1].form) is done
    consequences(before.night, done.night, act)
    if isinstance(act, Undone):
        assert from_tables(done) >= from_tables(before)
    elif not isinstance(act, Removed):
        assert done.act(Undone(entry), "undo").night == before.night
    if isinstance(act, Closed):
        assert done.hear(Finished("late", None)).night == done.night
        evening.undo()
    if isinstance(act, Arrived | Left | Planned):
        assert before.night.champion in (None, done.night.champion)


def from_tables(story):
    sent = {entry.events[0].result.game for entry in story.entries if isinstance(entry.events[0], Finished)}
    return sent & {group.result.game for group in story.night.groups if group.result}


def table_step(evening):
    """A match that was played as it was called counts, unless one of its players has another game in it."""
    before = evening.story
    evening.any_table_step()
    for entry in evening.story.entries[len(before.entries) :][:1]:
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
            assert rivals or twins or finished.result.game in from_tables(evening.story)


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
    for _ in range(random.randint(5, 70)):
        (host_acts if random.random() < busy else table_step)(evening)
        check(evening)
        if random.random() < 0.05:
            assert evening.restart() == evening.story
    play_out(evening)


@pytest.mark.parametrize("batch", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, BATCHES))])
def test_any_night_stays_sound_and_can_be_played_out(batch):
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        print(f"seed {seed}")
        run_night(seed)


@pytest.mark.parametrize("seed", [889, 922, 1214, 1822, 3319, 7900, 7904, 12472, 14517])
def test_rare_nights_in_which_an_undo_meets_a_late_result(seed):
    run_night(seed)
