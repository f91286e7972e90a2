"""What an act would do to the rest of the night, in words for the host."""

from msgspec import Struct

from dashboard.tournament.acts import Act, Undone
from dashboard.tournament.cautions import cautions
from dashboard.tournament.facts import TakenBack
from dashboard.tournament.formats import format_of
from dashboard.tournament.match_acts import Entered, Voided
from dashboard.tournament.night import Line, Night, about
from dashboard.tournament.outlook import prospects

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
    if before.unplayed and after.unplayed:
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
