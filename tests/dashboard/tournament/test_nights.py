"""The draws of each format, and the mishaps that they must survive, with no server."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from dashboard.tournament.acts import Arrived, Left, Merged, Planned, Removed
from dashboard.tournament.consequences import consequences
from dashboard.tournament.forecast import prospects, seconds_to_go
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Missed, PutBack, Released, Replayed
from dashboard.tournament.night import Plan
from dashboard.tournament.standings import standings
from dashboard.tournament.timeline import InTheWay
from tests.dashboard.tournament.evening import Evening


def play_until(evening, kind=None, matches=1000):
    """The lowest number wins each match, and has most cards."""
    for _ in range(matches):
        if not (unplayed := evening.night.unplayed) or unplayed[0].kind == kind:
            break
        group = unplayed[0]
        result = replace(evening.result(group, int), cards=tuple(70 - player for player in group.players))
        evening.act(Entered(group.id, group.players, result))
    return evening


def reversal(group):
    places = tuple(len(group.players) + 1 - place for place in group.result.places)
    return Entered(group.id, group.players, replace(group.result, places=places), "Misread")


def told(evening, act):
    """Do it, and give what the host would have been asked, with the players' numbers."""
    before = evening.night
    evening.act(act)
    said = consequences(before, evening.night, act)
    assert said.asks_first
    return [line.text.format(*line.players) for line in said.lines]


def drawn(evening):
    return [set(group.players) for group in evening.night.unplayed]


def ranked(evening):
    night = evening.night
    return [
        row.player for row in standings(night.before(night.unplayed[0].round)) if row.player in night.present
    ]


def match_of(evening, player):
    return next(group for group in evening.night.groups if player in group.players)


@pytest.mark.parametrize("size", range(2, 65))
def test_groups_are_even_and_average_four_points(size):
    evening = Evening(size, rounds=1)
    sizes = list(map(len, drawn(evening)))
    assert (len(sizes), sum(sizes)) == (-(-size // 4), size)
    assert max(sizes) - min(sizes) <= 1
    assert sum(row.points for row in standings(play_until(evening).night)) == 4 * size
    assert evening.night.champion == 1


def test_nobody_meets_twice_in_three_rounds_of_23_and_the_semis_are_seeded():
    evening = play_until(Evening(23), "semi")
    pairs = [frozenset(pair) for g in evening.night.groups if g.result for pair in combinations(g.players, 2)]
    assert len(pairs) == len(set(pairs))
    seeds = [[ranked(evening).index(p) + 1 for p in g.players] for g in evening.night.unplayed]
    assert seeds == [[1, 4, 5, 8], [2, 3, 6, 7]]


def test_a_tie_at_the_cut_is_played_off_and_those_above_it_are_through():
    evening = Evening(12, rounds=1)
    for group in evening.night.unplayed:
        evening.act(Entered(group.id, group.players, replace(evening.result(group, int), cards=())))
    first_round, states = evening.night.rounds[1], prospects(evening.night, {})
    assert (evening.night.unplayed[0].kind, drawn(evening)) == (
        "playoff",
        [{g.finish[2] for g in first_round}],
    )
    assert [states[player].state for player in first_round[0].finish] == [
        "through",
        "through",
        "drawn",
        "out",
    ]


def test_fewer_rounds_and_more_tables_shorten_the_night():
    evening = Evening(16)
    assert seconds_to_go(evening.night, 1) == 14 * 300 + 540
    evening.act(Planned(Plan(rounds=2)))
    assert seconds_to_go(evening.night, 2) == 5 * 300 + 540


def test_the_wrong_person_trades_places_with_the_right_one():
    evening = Evening(8)
    first, second = evening.night.unplayed
    evening.act(Entered(first.id, (second.players[0], *first.players[1:]), evening.result(first)))
    assert evening.night.group(second.id).players == (first.players[0], *second.players[1:])


def test_the_winner_keeps_the_seat_for_three_wins_and_the_losers_go_to_the_back():
    evening = Evening(9, format="stays")
    lineups = [evening.play(rank=int).players for _ in range(4)]
    assert lineups == [(1, 2, 3, 4), (1, 5, 6, 7), (1, 8, 9, 2), (3, 4, 5, 6)]


@pytest.mark.parametrize("replayed", [False, True])
def test_a_winner_stays_game_that_was_put_back_or_is_replayed_is_called_and_all_six_play(replayed):
    evening = Evening(6, format="stays")
    first = evening.play() if replayed else evening.night.unplayed[0]
    if replayed:
        evening.act(Replayed(first.id, "Spilt"))
    evening.act(PutBack(first.id))
    assert set(evening.play().players) == {5, 6}
    if evening.night.group(first.id).held:
        evening.act(Released(first.id))
    assert evening.play().players == first.players
    assert {player for _ in range(2) for player in evening.play().players} == set(range(1, 7))


def test_when_a_winner_stays_result_is_reversed_the_new_winner_has_the_seat():
    evening = Evening(8, format="stays")
    game = evening.play(rank=int)
    assert told(evening, reversal(evening.night.group(game.id))) == ["The next game will be: 5, 6, 7, 4."]


def test_after_a_withdrawal_a_correction_still_changes_who_is_eighth():
    evening = play_until(Evening(12, rounds=1), "semi")
    *_, eighth, _, _, _, last = ranked(evening)
    evening.act(Left(last))
    group = match_of(evening, eighth)
    behind = group.finish[3]
    places = tuple({3: 4, 4: 3}.get(place, place) for place in group.result.places)
    cards = tuple({eighth: 1, behind: 64}.get(player, 65) for player in group.players)
    lines = told(evening, Entered(group.id, group.players, replace(group.result, places=places, cards=cards)))
    assert behind != last
    assert {f"Out: {eighth}.", f"Back in: {behind}."} <= set(lines)
    assert [group.kind for group in evening.night.unplayed] == ["semi", "semi"]
    assert set().union(*drawn(evening)) == set(ranked(evening)[:8])


def test_semi_finals_outlast_three_withdrawals_a_correction_and_its_undo():
    evening = play_until(Evening(14, rounds=1), "semi")
    for player in ranked(evening)[-3:]:
        evening.act(Left(player))
    semis = evening.night.unplayed
    evening.act(reversal(match_of(evening, 1)))
    assert [group.kind for group in evening.night.unplayed] == ["semi", "semi"] and drawn(evening) != [
        set(g.players) for g in semis
    ]
    evening.undo()
    assert evening.night.unplayed == semis


@pytest.mark.parametrize("going", [Left, Removed])
def test_a_champion_who_goes_home_keeps_the_title_even_through_a_correction(going):
    evening = play_until(Evening(8, rounds=2, finals=False))
    evening.act(going(1))
    evening.act(Arrived((9,)))
    other = next(group for group in evening.night.groups if 1 not in group.players)
    evening.act(reversal(other))
    assert (evening.night.champion, evening.night.unplayed) == (1, [])


@pytest.mark.parametrize("format_", ["points", "knockout"])
def test_there_is_no_champion_without_a_game(format_):
    evening = Evening(4, format=format_)
    for player in (1, 2, 3):
        evening.act(Left(player))
    assert evening.night.champion is None
    evening.act(Arrived((5,)))
    assert drawn(evening) == [{4, 5}]


@pytest.mark.parametrize("way_back", [Evening.undo, lambda evening: evening.act(Arrived((1,)))])
@pytest.mark.parametrize(
    ("format_", "kind"),
    [("points", "semi"), ("points", "final"), ("knockout", "knockout"), ("knockout", "final")],
)
def test_a_qualifier_who_was_withdrawn_by_a_wrong_tap_has_their_place_back(format_, kind, way_back):
    evening = play_until(Evening(16, format=format_, rounds=1), kind)
    before = drawn(evening)
    assert told(evening, Left(1)) or kind == "knockout"
    way_back(evening)
    assert set().union(*drawn(evening)) == set().union(*before)


def test_a_no_show_who_turns_up_before_the_match_takes_their_seat():
    evening = Evening(8)
    evening.poll(table := evening.tables[0])
    called = table.called
    evening.act(Missed(called.id, called.players[0]))
    evening.poll(table)
    evening.act(Arrived(called.players[:1]))
    assert set(evening.play().players) == set(called.players)


def test_a_no_show_in_a_knockout_stays_out_when_another_match_is_corrected_or_that_is_undone():
    evening = Evening(16, format="knockout")
    for _ in range(4):
        evening.play(rank=int)
    evening.act(Missed(next(g.id for g in evening.night.unplayed if 1 in g.players), 1))
    evening.act(reversal(next(g for g in evening.night.groups if 1 not in g.players)))
    for _ in range(2):
        assert (prospects(evening.night, {})[1].state, sum(map(len, drawn(evening)))) == ("out", 7)
        evening.undo(evening.night.log[-1].entry)


def test_someone_who_comes_after_the_final_is_drawn_does_not_play_and_the_host_is_told():
    evening = play_until(Evening(8, format="knockout"), "final")
    final = evening.night.unplayed
    assert told(evening, Arrived((9,))) == ["Too late to play tonight: 9."]
    evening.act(reversal(evening.night.groups[0]))
    assert [(group.kind, len(group.players)) for group in evening.night.unplayed] == [("final", 4)]
    evening.undo()
    assert evening.night.unplayed == final


def test_a_replay_warns_of_a_leavers_points_and_undo_gives_them_back():
    evening = Evening(8)
    game = evening.play(rank=int)
    evening.act(Left(winner := min(game.players)))
    before = evening.night
    assert f"Gone home, and so losing this result: {winner}." in told(evening, Replayed(game.id, "Unfair"))
    evening.undo()
    assert evening.night == before


@pytest.mark.parametrize("format_", ["points", "knockout"])
def test_someone_who_came_back_under_another_name_keeps_their_final_when_the_two_are_merged(format_):
    evening = Evening(8, format=format_, rounds=1)
    evening.act(Left(8))
    evening.act(Arrived((9,)))
    for _ in range(2):
        evening.play(rank=lambda player: player % 9)
    final = drawn(evening)[0]
    evening.act(Merged(9, 8))
    assert (9 in final, drawn(evening)) == (True, [final - {9} | {8}])


def test_a_merged_player_skips_no_round_of_a_knockout():
    evening = Evening(13, format="knockout")
    for _ in range(4):
        evening.play(rank=int)
    evening.act(Arrived((14,)))
    evening.act(Merged(14, 13))
    assert prospects(evening.night, {})[13].state == "out"
    assert 13 not in play_until(evening, "final").night.unplayed[0].players


@pytest.mark.parametrize("heard_while_playing", [False, True])
@pytest.mark.parametrize("meanwhile", [Arrived((4,)), Planned(Plan(limit_s=60, final_limit_s=60)), Left(1)])
def test_a_match_that_a_silent_table_played_as_it_was_called_counts(meanwhile, heard_while_playing):
    evening = Evening(3)
    evening.poll(table := evening.tables[0])
    called, table.playing = table.called, True
    evening.act(meanwhile)
    if heard_while_playing:
        evening.poll(table)
    evening.finish(table)
    evening.poll(table)
    assert sorted(evening.night.group(called.id).finish) == [1, 2, 3]


def test_an_early_act_is_undone_and_later_results_stay():
    evening = Evening(12, rounds=2)
    withdrawal = evening.act(Left(evening.night.unplayed[-1].players[0]))
    game = evening.play()
    evening.undo(withdrawal)
    assert (len(evening.night.present), bool(evening.night.group(game.id).result)) == (12, True)
    assert sum(map(len, drawn(evening))) == 8
    with pytest.raises(InTheWay, match="Round 1, group 1"):
        evening.undo(2)


def test_those_still_to_play_stand_above_those_who_are_out():
    evening = Evening(8, format="knockout")
    evening.play()
    states = prospects(evening.night, {})
    order = [states[row.player].state for row in format_of(evening.night).standings(evening.night)]
    assert order == ["through"] * 2 + ["called"] * 4 + ["out"] * 2


@pytest.mark.parametrize(
    ("played", "question"),
    [(5, "Too late to play tonight: 17."), (4, "With 17, the night needs one more round.")],
)
def test_a_latecomer_never_adds_a_round_to_a_knockout_unasked(played, question):
    evening = Evening(16, format="knockout")
    for _ in range(played):
        evening.play()
    assert question in told(evening, Arrived((17,)))


def test_the_host_is_told_what_a_withdrawal_in_the_middle_of_a_game_means():
    evening = Evening(4, finals=False)
    evening.poll(table := evening.tables[0])
    table.playing = True
    evening.poll(table)
    assert told(evening, Left(1)) == [
        "The game that 1 is playing goes on, and counts.",
        "1 can no longer be champion.",
    ]


def test_a_correction_says_if_it_changes_another_result():
    evening = play_until(Evening(8, format="knockout"), "final")
    first, second, _ = evening.night.groups
    swapped = (second.players[0], *first.players[1:])
    traded = f"Round 1, group 2 changes too: {first.players[0]} gets the seat and the result of {swapped[0]}."
    assert traded in told(evening, Entered(first.id, swapped, first.result))


def test_a_result_cannot_be_undone_under_a_final_that_is_being_played():
    evening = play_until(Evening(8, format="knockout"), "final")
    entry, table = len(evening.timeline.entries), evening.tables[0]
    evening.poll(table)
    table.playing = True
    evening.poll(table)
    with pytest.raises(InTheWay, match="have begun: Final"):
        evening.undo(entry)


def test_a_no_show_whose_opponent_got_a_bye_has_the_match_back_until_the_next_round_begins():
    evening = Evening(5, format="knockout")
    evening.play()
    [pair] = drawn(evening)
    evening.act(Missed(2, min(pair)))
    evening.act(Arrived((min(pair),)))
    assert drawn(evening) == [pair]
