"""What an act would do to the rest of the night, in words for the host."""

from itertools import pairwise

from msgspec import Struct

from dashboard.tournament.acts import Act, Closed, Undone
from dashboard.tournament.match_acts import Entered, Replayed, Voided
from dashboard.tournament.night import Line, Night, blanks
from dashboard.tournament.outlook import prospects


class Consequences(Struct, frozen=True):
    lines: list[Line]
    asks_first: bool


def consequences(before: Night, after: Night, act: Act) -> Consequences:
    grave = [
        *_stopped(before, after),
        *_title(before, after),
        *_in_and_out(before, after),
        *_cautions(before, act),
    ]
    redrawn = _redrawn(before, after) if before.started else []
    moves_people = isinstance(act, Entered | Voided | Undone) and any(
        (now := after.group(group.id)) is None or set(now.players) != set(group.players)
        for group in before.unplayed
    )
    return Consequences(grave + redrawn, bool(grave) or moves_people or (act.asks_first and before.started))


def _about(players: list[int] | tuple[int, ...], text: str) -> list[Line]:
    """`text` has one `{}` for all of them."""
    return [Line(text.replace("{}", blanks(players)), tuple(players))] if players else []


def _stopped(before: Night, after: Night) -> list[Line]:
    going_on = () if after.closed else [group.call for group in after.unplayed if group.started]
    stopped = (group for group in before.unplayed if group.started and group.call not in going_on)
    return [
        line
        for group in stopped
        for line in _about(group.players, "This stops the game that is being played by {}.")
    ]


def _title(before: Night, after: Night) -> list[Line]:
    if before.champion == after.champion:
        return []
    lost = _about([before.champion] if before.champion else [], "{} will no longer be champion.")
    return lost + _about([after.champion] if after.champion else [], "{} will be champion.")


def _in_and_out(before: Night, after: Night) -> list[Line]:
    if not (before.started and after.started):
        return []
    was, now = (
        {player: each.state for player, each in prospects(night, {}).items()} for night in (before, after)
    )
    coming = [p for p in now if now[p] == "out" and was.get(p, "left") == "left"]
    lines = _about(coming, "Too late to play tonight: {}.")
    if before.unplayed and after.unplayed:
        lines += _about([p for p in was if now.get(p) == "out" and was[p] not in ("out", "left")], "Out: {}.")
        lines += _about(
            [p for p in now if was.get(p) == "out" and now[p] not in ("out", "left")], "Back in: {}."
        )
    return lines


def _cautions(night: Night, act: Act) -> list[Line]:
    if isinstance(act, Closed) and night.unplayed:
        return [Line(f"Matches that will not be played: {len(night.unplayed)}.")]
    if isinstance(act, Replayed) and (group := night.group(act.match)):
        return _about(
            [p for p in group.players if p in night.left], "Gone home, and so losing this result: {}."
        )
    if isinstance(act, Entered) and act.result.cards:
        by_place = sorted(zip(act.result.places, act.result.cards, act.players, strict=True))
        for (_, fewer, ahead), (_, more, behind) in pairwise(by_place):
            if fewer < more:
                text = f"{{}} is placed ahead of {{}} with fewer cards, {fewer} against {more}."
                return [
                    Line(
                        f"{text} Cards break ties. If they are wrong, go back and change or clear them.",
                        (ahead, behind),
                    )
                ]
    return []


def _redrawn(before: Night, after: Night) -> list[Line]:
    old, lines = {(group.round, group.kind, frozenset(group.players)) for group in before.groups}, []
    for group in after.groups:
        if not group.is_begun and (group.round, group.kind, frozenset(group.players)) not in old:
            lines += _about(
                group.players, "{} gets a bye." if group.is_bye else f"{after.title(group)} will be: {{}}."
            )
    undrawn = (g for g in before.unplayed if g.round not in after.rounds and g.kind != "stays")
    return lines + [
        Line(f"{title} is no longer drawn.") for title in dict.fromkeys(map(before.round_title, undrawn))
    ]
