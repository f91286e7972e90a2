"""What the host should know before each kind of act, beyond the changes that consequences.py finds."""

from itertools import pairwise

from dashboard.tournament.acts import Act, Arrived, Closed, Left
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Missed, Replayed
from dashboard.tournament.night import Group, Line, Night, about
from dashboard.tournament.outlook import prospects


def cautions(before: Night, after: Night, act: Act) -> list[Line]:
    has_rounds = format_of(before).has_rounds
    match act:
        case Arrived() if before.started:
            return _arriving(before, after, act.players)
        case Left() if before.started:
            return _leaving(before, act.player)
        case Closed() if has_rounds and before.unplayed:
            return [Line("Matches are still to be played, so the night will have no champion.")]
        case Missed() if not has_rounds:
            return about([act.player], "{} leaves the queue, until you add them again.")
        case Replayed() if group := before.group(act.match):
            return about(
                (p for p in group.players if p in before.left), "Gone home, and so losing this result: {}."
            )
        case Entered() if group := before.group(act.match):
            return [*_trades(before, after, group), *_odd_cards(act)]
    return []


def _arriving(before: Night, after: Night, players: tuple[int, ...]) -> list[Line]:
    told = prospects(after, {})
    no_shows = [p for p in players if p in before.entrants and not told[p].group]
    late = [p for p in players if p not in no_shows and told[p].state in ("out", "placed")]
    is_longer = format_of(after).has_rounds and before.unplayed and _rounds(after) > _rounds(before)
    return [
        *about(late, "Too late to play tonight: {}."),
        *about(
            no_shows, "There is no seat for {} in the match that went ahead without them. Undo that instead."
        ),
        *about(players if is_longer else (), "With {}, the night needs one more round."),
    ]


def _rounds(night: Night) -> int:
    return len(night.rounds) + len(format_of(night).rounds_to_draw(night))


def _leaving(night: Night, player: int) -> list[Line]:
    playing = [group for group in night.unplayed if group.started and player in group.players]
    lines = about([player] * len(playing), "The game that {} is playing goes on, and counts.")
    is_in_the_final = any(group.kind == "final" for group in playing)
    if format_of(night).has_rounds and not (night.champion or is_in_the_final) and player in night.entrants:
        lines += about([player], "{} can no longer be champion.")
    return lines


def _trades(before: Night, after: Night, group: Group) -> list[Line]:
    lines = []
    for other in before.rounds[group.round]:
        now = after.group(other.id)
        if other.id != group.id and other.is_begun and now:
            text = f"{before.title(other)} changes too: {{}} gets the seat and the result of {{}}."
            lines += [
                Line(text, pair)
                for pair in zip(now.players, other.players, strict=True)
                if pair[0] != pair[1]
            ]
    return lines


def _odd_cards(act: Entered) -> list[Line]:
    by_place = sorted(zip(act.result.places, act.result.cards, act.players, strict=False))
    for (_, fewer, ahead), (_, more, behind) in pairwise(by_place):
        if fewer < more:
            text = f"{{}} is placed ahead of {{}} with fewer cards, {fewer} against {more}. Cards break ties."
            return [Line(f"{text} If they are wrong, go back and change or clear them.", (ahead, behind))]
    return []
