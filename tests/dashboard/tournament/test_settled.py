"""Who goes on is settled when the next round begins."""

from itertools import pairwise

import pytest
from msgspec.structs import replace

from dashboard.tournament.acts import Arrived, Left
from dashboard.tournament.consequences import consequences
from dashboard.tournament.forecast import prospects
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Replayed, Voided
from dashboard.tournament.timeline import InTheWay, UndoLaterFirst
from engine.errors import RatscrewError
from tests.dashboard.tournament.evening import Evening
from tests.dashboard.tournament.test_nights import drawn, match_of, play_until, ranked


def placing(evening, group, *order, cards=()):
    places = tuple(order.index(player) + 1 for player in group.players)
    result = replace(group.result or evening.result(group), places=places, cards=cards)
    return Entered(group.id, group.players, result, "Misread")


def in_the_way(evening, do):
    """Nothing changes. Returns the matches that are named."""
    before = evening.timeline
    with pytest.raises(InTheWay) as refusal:
        do()
    assert evening.timeline is before
    return list(refusal.value.taking_back.titles)


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("format_", ["knockout", "points"])
def test_undoing_the_correction_that_made_a_finalist_takes_back_the_final_or_nothing(format_, by_hand):
    evening = play_until(Evening(8, format=format_, rounds=1), "final")
    finalists, group = drawn(evening), evening.night.groups[0]
    first, second, third, last = group.finish
    correction = evening.act(placing(evening, group, first, last, second, third))
    final = evening.night.unplayed[0]
    if by_hand:
        evening.act(Entered(final.id, final.players, evening.result(final, lambda p: p != last)))
    else:
        evening.play(rank=lambda player: player != last)
    assert evening.night.champion == last
    assert in_the_way(evening, lambda: evening.undo(correction)) == ["Final"]
    evening.undo(correction, take_back=True)
    assert (evening.night.champion, drawn(evening)) == (None, finalists)
    assert (evening.night.log[-1].text, evening.restart()) == ("Taken back: Final.", evening.timeline)


def test_a_correction_under_a_round_that_is_half_played_puts_out_no_rightful_qualifier():
    evening = play_until(Evening(9, format="knockout"), matches=4)
    played = evening.night.rounds[2][0]
    group = next(g for g in evening.night.rounds[1] if g.finish[0] in played.players)
    ann, cat, ivy = group.finish
    correction, before = placing(evening, group, ivy, cat, ann), evening.night
    assert in_the_way(evening, lambda: evening.act(correction)) == ["Round 2, group 1"]
    evening.act(correction, take_back=True)
    field = set().union(*drawn(evening))
    assert (len(field), {ann, cat, ivy} & field) == (6, {cat, ivy})
    evening.undo()
    assert evening.night == before


@pytest.mark.parametrize("format_", ["knockout", "points"])
def test_someone_whose_place_has_been_played_in_comes_back_only_if_that_is_taken_back(format_):
    evening = play_until(Evening(12, format=format_, rounds=1), matches=3)
    field = set().union(*drawn(evening))
    withdrawal = evening.act(Left(1))
    evening.play()
    for way_back in (
        lambda **how: evening.undo(withdrawal, **how),
        lambda **how: evening.act(Arrived((1,)), **how),
    ):
        assert len(in_the_way(evening, way_back)) == 1
    way_back(take_back=True)
    assert set().union(*drawn(evening)) == field


@pytest.mark.parametrize("undo", [False, True])
def test_once_a_round_has_begun_nobody_moves_up_and_a_leaver_can_have_their_seat_again(undo):
    evening = play_until(Evening(16, format="knockout"), matches=5)
    [waiting] = drawn(evening)
    withdrawal = evening.act(Left(leaver := min(waiting)))
    evening.poll(evening.tables[0])
    assert drawn(evening) == [waiting - {leaver}]
    evening.undo(withdrawal) if undo else evening.act(Arrived((leaver,)))
    assert drawn(evening) == [waiting]


def test_a_correction_after_a_playoff_has_the_right_two_play_off():
    evening = Evening(8, rounds=1, finals=False)
    for group in evening.night.unplayed:
        evening.act(placing(evening, group, *group.players))
    first, second, playoff = evening.night.groups
    (ann, bob, *rest), cat = first.players, second.players[0]
    evening.act(placing(evening, playoff, ann, cat))
    correction = placing(evening, first, bob, ann, *rest)
    assert in_the_way(evening, lambda: evening.act(correction)) == ["Playoff"]
    evening.act(correction, take_back=True)
    assert (evening.night.champion, drawn(evening)) == (None, [{bob, cat}])


@pytest.mark.parametrize("format_", ["knockout", "points"])
def test_a_change_that_alters_nobodys_going_on_is_allowed_after_the_final(format_):
    evening = play_until(Evening(8, format=format_, rounds=1))
    group, final = evening.night.groups[0], evening.night.groups[-1]
    first, second, third, last = group.finish
    evening.act(Left(last))
    evening.undo(evening.act(placing(evening, group, second, first, last, third)) - 1)
    assert (evening.night.groups[-1], evening.night.champion) == (final, 1)


def test_a_void_or_a_replay_names_every_later_match():
    evening = play_until(Evening(12, rounds=1))
    group = match_of(evening, 1)
    for act in (Voided(group.id, "Spilt"), Replayed(group.id, "Unfair")):
        titles = in_the_way(evening, lambda act=act: evening.act(act))
        assert titles == ["Semi-final, group 1", "Semi-final, group 2", "Final"]


def test_nobody_can_be_typed_into_a_final():
    evening = play_until(Evening(8, rounds=1), "final")
    final, outsider = evening.night.unplayed[0], ranked(evening)[-1]
    with pytest.raises(RatscrewError, match="did not go on into this round"):
        evening.act(Entered(final.id, (outsider, *final.players[1:]), evening.result(final)), take_back=True)


def test_a_final_that_a_silent_table_played_with_the_wrong_finalist_crowns_nobody():
    evening = play_until(Evening(8, format="knockout"), "final")
    evening.poll(table := evening.tables[0])
    table.playing, group = True, evening.night.groups[0]
    evening.act(placing(evening, group, *group.finish[::-1]))
    evening.finish(table)
    evening.poll(table)
    assert (evening.night.champion, len(drawn(evening))) == (None, 1)
    assert "counts for nobody: the draw had changed" in evening.night.log[-1].text


def test_a_refused_undo_names_the_later_act():
    evening = play_until(Evening(8, rounds=2), matches=1)
    entered = len(evening.timeline.entries)
    evening.act(Voided(1, "Spilt"))
    with pytest.raises(UndoLaterFirst) as refusal:
        evening.undo(entered)
    assert refusal.value.later.text == "Round 1, group 1 was voided."


@pytest.mark.parametrize("is_called", [False, True])
def test_a_void_in_winner_stays_puts_the_queue_back_as_it_was(is_called):
    evening = Evening(9, format="stays")
    for _ in range(4):
        evening.play(rank=int)
    [before], queue = evening.night.unplayed, format_of(evening.night).queue(evening.night)
    evening.play(rank=lambda player: 20 - player) if is_called else play_until(evening, matches=1)
    evening.act(Voided(before.id, "Spilt"))
    [after] = evening.night.unplayed
    assert (after.players, format_of(evening.night).queue(evening.night)) == (before.players, queue)


def test_a_group_with_no_cards_does_not_lose_every_tie():
    evening = Evening(8, rounds=1, finals=False)
    first, second = evening.night.unplayed
    evening.act(placing(evening, first, *first.players))
    evening.act(placing(evening, second, *second.players, cards=(40, 12, 0, 0)))
    assert drawn(evening) == [{first.players[0], second.players[0]}]


@pytest.mark.parametrize("size", range(3, 24))
def test_every_match_of_a_knockout_puts_somebody_out_and_the_rounds_are_as_foretold(size):
    evening = Evening(size, format="knockout")
    foretold = 1 + len(format_of(evening.night).rounds_to_draw(evening.night))
    rounds = list(play_until(evening).night.rounds.values())
    for groups, following in pairwise(rounds):
        going_on = {player for group in following for player in group.players}
        assert all(set(group.players) - going_on for group in groups)
    assert len(rounds) == foretold


def test_at_the_end_everyone_has_a_place_and_those_who_are_level_share_one():
    night = play_until(Evening(8, format="knockout")).night
    places = sorted((each.place, each.is_shared) for each in prospects(night, {}).values())
    assert places == [(1, False), (2, False), (3, False), (4, False), *[(5, True)] * 2, *[(7, True)] * 2]


def test_a_qualifier_who_came_back_after_the_title_plays_when_the_final_is_taken_back():
    evening = play_until(Evening(5, format="knockout"), "final")
    three, pair = sorted(evening.night.rounds[1], key=lambda group: -len(group.players))
    (first, second, third), (winner, loser) = three.finish, pair.finish
    evening.act(Left(winner))
    evening.play()
    evening.act(Arrived((winner,)))
    before, correction = evening.night, placing(evening, three, third, second, first)
    evening.act(correction, take_back=True)
    assert set().union(*drawn(evening)) == {third, second, winner}
    lines = {line.text: set(line.players) for line in consequences(before, evening.night, correction).lines}
    assert (lines["Out: {}, {}."], lines["Back in: {}, {}."]) == ({first, loser}, {third, winner})
    assert evening.restart() == evening.timeline
