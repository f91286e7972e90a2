"""The draws and standings, with no server."""

from itertools import combinations
from random import Random

import pytest

from dashboard.tournament import calls, corrections, draws, entrants, estimate
from dashboard.tournament.night import Night, Plan, Result
from dashboard.tournament.standings import standings
from engine.messages import Live


def begin(size, seed=1, **plan):
    return entrants.start(Night(1, seed, Plan(**plan), players=tuple(range(1, size + 1))))


def lowest_wins(night, group):
    places = tuple(sorted(group.players).index(player) + 1 for player in group.players)
    cards = tuple(40 - player for player in group.players)
    return calls.finish(night, group, Result(places, cards, game=group.id))


def play_until(night, kind):
    while night.unplayed and night.rounds[-1].kind != kind:
        night = lowest_wins(night, night.unplayed[0])
    return night


def happen(night, random, step):
    group, dice = random.choice(night.unplayed), random.random()
    if dice < 0.08 and len(night.players) < 64:
        return entrants.arrive(night, [random.choice([*night.left, len(night.players) + 1])])
    if dice < 0.16 and night.present:
        return entrants.leave(night, random.choice(night.present))
    if dice < 0.19:
        return entrants.play_without(night, group, random.choice(group.players))
    if dice < 0.22:
        return calls.put_back(night, group)
    if dice < 0.6:
        table = random.choice("AB")
        called = calls.called_at(night, table)
        return calls.attend(
            night,
            Live(table, (1, 2, 3, 4), "game" if called else "attract", match=called.call if called else ""),
            f"c{step}",
        )
    places = random.sample(range(1, len(group.players) + 1), len(group.players))
    return calls.finish(night, group, Result(tuple(places), game=step))


@pytest.mark.parametrize("format_", ["points", "knockout", "stays"])
@pytest.mark.parametrize("size", range(2, 65))
def test_every_field_gets_through_a_night_of_comings_and_goings(size, format_):
    for seed in range(6 if size < 14 else 1):
        random, finished = Random(size * 100 + seed), {}
        night = begin(size, seed, format=format_, rounds=2, finals=seed != 5)
        for step in range(1, 60 if format_ == "stays" else 2000):
            if not night.unplayed:
                break
            night = happen(night, random, step)
            assert all(2 <= len(group.players) <= 4 for group in night.groups())
            waiting = [player for group in night.unplayed for player in group.players]
            assert len(waiting) == len(set(waiting))
            assert not any(set(g.players) & set(night.left) for g in night.unplayed if not g.started)
            results = {group.id: (group.players, group.result) for group in night.groups() if group.result}
            assert finished.items() <= results.items()
            finished = results
        if format_ != "stays":
            assert draws.champion(night) in night.players
            for final in (r.groups[0] for r in night.rounds if r.kind == "final" and r.groups):
                assert draws.champion(night) == final.finish[0]


@pytest.mark.parametrize("size", range(2, 65))
def test_groups_are_even_and_average_four_points(size):
    night = begin(size, rounds=1)
    sizes = [len(group.players) for group in night.unplayed]
    assert (len(sizes), sum(sizes)) == (-(-size // 4), size)
    assert max(sizes) - min(sizes) <= 1
    for group in night.unplayed:
        night = lowest_wins(night, group)
    assert sum(row.points for row in standings(night)) == 4 * size


def test_nobody_meets_twice_in_three_rounds_of_23_and_the_semis_are_seeded():
    night = play_until(begin(23), "semi")
    pairs = [
        frozenset(pair) for r in night.rounds[:3] for g in r.groups for pair in combinations(g.players, 2)
    ]
    assert len(pairs) == len(set(pairs))
    seeds = [row.player for row in standings(night)]
    assert [[seeds.index(p) + 1 for p in g.players] for g in night.unplayed] == [[1, 4, 5, 8], [2, 3, 6, 7]]


def test_a_tie_at_the_cut_is_played_off():
    night = begin(12, rounds=1)
    for group in night.unplayed:
        night = calls.finish(night, group, Result((1, 2, 3, 4)))
    assert night.rounds[-1].kind == "playoff"
    assert set(night.unplayed[0].players) == {group.players[2] for group in night.rounds[0].groups}


def test_the_next_in_line_takes_a_vacated_place_in_the_final():
    night = play_until(begin(8), "final")
    order = [row.player for row in standings(night)]
    assert set(entrants.leave(night, order[0]).unplayed[0].players) == set(order[1:5])


def test_a_correction_says_that_it_redraws_the_final_and_undo_draws_it_back():
    night = play_until(begin(8, format="knockout"), "final")
    group = night.group(1)
    turned = Result(tuple(5 - place for place in group.result.places), game=1)
    after = corrections.enter(night, group, group.players, turned, "Misread")
    assert corrections.consequences(night, after, group) == [
        "Final depends on this result. It will be drawn again."
    ]
    assert set(group.finish[2:]) < set(after.unplayed[0].players)
    assert corrections.undo(after, after.group(1), "").unplayed[0].players == night.unplayed[0].players


def test_the_wrong_person_trades_places_with_the_right_one():
    night = begin(8)
    first, second = night.unplayed
    after = corrections.enter(night, first, (second.players[0], *first.players[1:]), Result((1, 2, 3, 4)), "")
    assert after.group(2).players == (first.players[0], *second.players[1:])


def test_the_winner_keeps_the_seat_for_three_wins():
    night, first_seat = begin(9, format="stays"), []
    for _ in range(4):
        first_seat.append(night.unplayed[0].players[0])
        night = calls.finish(night, night.unplayed[0], Result((1, 2, 3, 4)))
    assert first_seat[:3] == [1, 1, 1]
    assert 1 not in night.rounds[3].players


def test_fewer_rounds_and_more_tables_shorten_the_night():
    night = begin(16)
    assert estimate.seconds_to_go(night, 1) == 14 * 300 + 540
    assert estimate.seconds_to_go(entrants.replan(night, Plan(rounds=2)), 2) == 5 * 300 + 540


@pytest.mark.parametrize("format_", ["points", "knockout", "stays"])
def test_corrections_at_any_point_leave_a_night_that_can_go_on(format_):
    for seed in range(80):
        random = Random(seed)
        night = begin(random.randint(2, 14), seed, format=format_, rounds=2)
        for step in range(1, 40):
            if night.unplayed and random.random() < 0.7:
                night = happen(night, random, step)
            elif groups := list(night.groups()):
                group = random.choice(groups)
                size = len(group.players)
                if corrections.undoable(night, group):
                    night = corrections.undo(night, group, "")
                elif group.result and random.random() < 0.5:
                    voidable = night.kind(group) in corrections.VOIDABLE
                    night = (corrections.void if voidable and step % 2 else corrections.replay)(
                        night, group, ""
                    )
                else:
                    result = Result(tuple(random.sample(range(1, size + 1), size)), game=step)
                    night = corrections.enter(
                        night, group, tuple(random.sample(night.players, size)), result, ""
                    )
            assert all(2 <= len(set(g.players)) == len(g.players) <= 4 for g in night.groups())
            called = [player for group in night.unplayed if group.call for player in group.players]
            assert len(called) == len(set(called))
        if format_ != "stays":
            assert draws.champion(play_until(night, None)) in night.players
