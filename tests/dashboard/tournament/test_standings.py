"""Points, tie-breaks and the order of a night's players."""

from itertools import count

import pytest

from dashboard.tournament.formats import format_of
from dashboard.tournament.night import Absence, Group, Night, Plan, Result
from dashboard.tournament.standings import standings


def game(*finish, cards=(), void=False):
    """The players and their cards, winner first. They sit in the opposite order."""
    return finish[::-1], Result(tuple(range(len(finish), 0, -1)), cards[::-1], void=void)


def round_(kind, *games, byes=(), absent=()):
    return kind, [*games, *(((player,), None) for player in byes)], absent


def night(*rounds, format_="points", late=()):
    ids, groups, absences = count(1), [], []
    for number, (kind, games, absent) in enumerate(rounds, 1):
        groups += [Group(next(ids), number, kind, *each) for each in games]
        absences += [Absence(player, groups[-1]) for player in absent]
    players = {each.player for each in absences}.union(late, *(group.players for group in groups))
    return Night(1, 1, plan=Plan(format_), players=tuple(sorted(players)), groups=groups, absences=absences)


def order(*rounds, **fields):
    tonight = night(*rounds, **fields)
    return [row.player for row in format_of(tonight).standings(tonight)]


@pytest.mark.parametrize("points", [[7, 5, 3, 1], [7, 4, 1], [7, 1]])
def test_points_go_by_place_and_the_size_of_the_group(points):
    rows = standings(night(round_("points", game(*range(len(points))))))
    assert [(row.player, row.points) for row in rows] == list(enumerate(points))


def test_a_bye_is_worth_four_points_and_a_no_show_or_a_void_game_nothing():
    rows = standings(night(round_("points", game(1, 2, void=True), byes=(3,), absent=(4,))))
    assert {row.player: row.points for row in rows} == {1: 0, 2: 0, 3: 4, 4: 0}
    assert {(row.games, row.wins, row.points_wins, row.share) for row in rows} == {(0, 0, 0, 0)}


@pytest.mark.parametrize("kind", ["knockout", "playoff", "semi", "final", "stays"])
def test_other_rounds_count_as_games_and_wins_but_give_no_points_or_cards(kind):
    rows = standings(night(round_(kind, game(1, 2, 3, cards=(30, 20, 2)), byes=(4,))))
    assert {row.player: (row.games, row.wins) for row in rows} == {1: (1, 1), 2: (1, 0), 3: (1, 0), 4: (0, 0)}
    assert {(row.points, row.points_wins, row.share) for row in rows} == {(0, 0, 0)}


def test_points_come_first_and_then_the_greater_share_of_the_cards():
    close, clear = game(1, 2, 3, cards=(18, 17, 16)), game(4, 5, 6, 7, cards=(27, 25, 0, 0))
    assert order(round_("points", close, clear)) == [4, 1, 5, 2, 6, 3, 7]


def test_a_game_entered_without_its_cards_is_left_out_of_the_share():
    rounds = [round_("points", game(1, 2, cards=cards)) for cards in [(52, 0), (), (39, 13), (26, 26)]]
    assert [row.share for row in standings(night(*rounds))] == [0.75, 0.25]


@pytest.mark.parametrize(("cards", "leaders"), [(21, [1, 2]), (20, [2, 1])])
def test_wins_break_a_tie_only_if_the_cards_do_not(cards, leaders):
    """Player 1 has 7 + 4 + 4 points, and player 2 has 7 + 7 + 1."""
    rounds = [
        round_("points", game(1, 3, cards=(cards, 9)), game(2, 4, cards=(20, 9))),
        round_("points", game(3, 1, 4), game(2, 5)),
        round_("points", game(4, 1, 5), game(6, 2)),
    ]
    assert [player for player in order(*rounds) if player in leaders] == leaders


def test_a_playoff_orders_those_who_are_level_and_lifts_nobody_above_more_points():
    points = round_("points", game(1, 2), game(3, 4), game(5, 6), game(7, 8), game(9, 10))
    playoff = round_("playoff", game(8, 4, 10, 6), absent=(2,))
    assert order(points, playoff) == [1, 3, 5, 7, 9, 8, 4, 10, 6, 2]


def test_the_finals_outrank_points():
    points = round_("points", game(1, 2, 3, 4), game(5, 6, 7))
    semis = round_("semi", game(7, 6, 2), game(4, 3, 5))
    assert order(points, semis, round_("final", game(4, 7, 3, 6))) == [4, 7, 3, 6, 5, 2, 1]


def test_in_a_knockout_a_bye_ranks_as_a_win_and_a_no_show_below_all_who_came():
    first = round_("knockout", game(5, 4, 3, 2), game(7, 8), byes=(6,), absent=(1,))
    assert order(first, format_="knockout") == [5, 6, 7, 4, 8, 3, 2, 1]


def test_a_latecomer_who_is_not_yet_drawn_ranks_below_all_who_played_a_knockout():
    assert order(round_("knockout", game(3, 2)), format_="knockout", late=[1]) == [3, 2, 1]


def test_those_who_wait_for_the_final_rank_above_those_who_are_out():
    first = round_("knockout", game(3, 4, 1), game(5, 6, 2))
    final = round_("final", ((4, 5, 6), None), absent=(3,))
    assert order(first, final, format_="knockout") == [4, 5, 6, 3, 1, 2]


def test_winner_stays_goes_by_most_wins_and_then_by_most_games():
    games = [game(5, 1), game(5, 4), game(4, 3, 2), game(6, 4, 3), game(6, 3), game(6, 2)]
    assert order(*(round_("stays", each) for each in games), format_="stays") == [6, 5, 4, 3, 2, 1]
