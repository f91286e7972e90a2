"""What an act would do to the rest of the night, in words for the host."""

from itertools import pairwise

from msgspec import Struct

from dashboard.tournament.acts import Act, Arrived, Closed, Left, Undone
from dashboard.tournament.events import TakenBack
from dashboard.tournament.forecast import prospects
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Missed, Replayed, Voided
from dashboard.tournament.night import Group, Line, Night, about

_DONE = ("out", "left")


class Consequences(Struct, frozen=True):
    lines: list[Line]
    asks_first: bool


def consequences(before: Night, after: Night, act: Act, taking_back: TakenBack | None = None) -> Consequences:
    grave = [
        *_taken_back(before, act, taking_back),
        *_stopped(before, after),
        *_title(before, after),
        *_in_and_out(before, after),
        *cautions(before, after, act),
    ]
    redrawn = _redrawn(before, after) if before.started else []
    moves_people = isinstance(act, Entered | Voided | Undone) and any(
        (now := after.group(group.id)) is None or set(now.players) != set(group.players)
        for group in before.unplayed
    )
    return Consequences(grave + redrawn, bool(grave) or moves_people or (act.asks_first and before.started))


def _taken_back(before: Night, act: Act, taking_back: TakenBack | None) -> list[Line]:
    if not taking_back:
        return []
    lines = [Line("This changes what later matches were built on. If you go ahead, these count for nobody:")]
    for number, title in zip(taking_back.matches, taking_back.titles, strict=True):
        if group := before.group(number):
            how = "won by" if group.finish else "between"
            lines += about(group.finish[:1] or group.players, f"{title}, {how} {{}}.")
    return lines + [Line("That cannot be undone.")] * isinstance(act, Undone)


def _stopped(before: Night, after: Night) -> list[Line]:
    going_on = () if after.closed else [group.call for group in after.unplayed if group.started]
    stopped = (group for group in before.unplayed if group.started and group.call not in going_on)
    return [
        line
        for group in stopped
        for line in about(group.players, "This stops the game that is being played by {}.")
    ]


def _title(before: Night, after: Night) -> list[Line]:
    if before.champion == after.champion:
        return []
    lost = about([before.champion] if before.champion else [], "{} will no longer be champion.")
    return lost + about([after.champion] if after.champion else [], "{} will be champion.")


def _in_and_out(before: Night, after: Night) -> list[Line]:
    if not (before.started and after.started):
        return []
    was, now = (
        {player: each.state for player, each in prospects(night, {}).items()} for night in (before, after)
    )
    lines = []
    if before.champion:  # everybody has a place by then, so the finalists are those who were in
        finalists = {p for group in before.groups if group.kind == "final" for p in group.players}
        was = {p: "through" if p in finalists else "out" for p in before.present if finalists}
    if (before.unplayed or before.champion) and after.unplayed:
        lines += about([p for p in was if now.get(p) == "out" and was[p] not in _DONE], "Out: {}.")
        lines += about([p for p in now if was.get(p) == "out" and now[p] not in _DONE], "Back in: {}.")
    return lines


def _redrawn(before: Night, after: Night) -> list[Line]:
    old, lines = {(group.round, group.kind, frozenset(group.players)) for group in before.groups}, []
    for group in after.groups:
        if not group.is_begun and (group.round, group.kind, frozenset(group.players)) not in old:
            title = after.title(group) if format_of(after).has_rounds else "The next game"
            lines += about(group.players, "{} gets a bye." if group.is_bye else f"{title} will be: {{}}.")
    undrawn = (g for g in before.unplayed if g.round not in after.rounds and g.kind != "stays")
    return lines + [
        Line(f"{title} is no longer drawn.") for title in dict.fromkeys(map(before.round_title, undrawn))
    ]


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
