"""A night as schema version 1 stored it, which was its whole state, made into the opening of a timeline."""

from itertools import count
from typing import Any

import msgspec
from msgspec.structs import replace

from dashboard.tournament.night import GROUP, Absence, Group, Line, Night, Plan
from dashboard.tournament.standings import standings


def opening(stored: bytes, closed: bool) -> Night:
    old = msgspec.json.decode(stored)
    reasons = {
        entry["after"]["id"]: entry["reason"]
        for entry in old["log"]
        if entry["before"] and entry["before"]["result"]
    }
    groups, absences, spare_ids = [], list[Absence](), count(old["groups_drawn"] + 1)
    for number, round_ in enumerate(old["rounds"], 1):
        groups += [_group(group, number, round_["kind"], reasons) for group in round_["groups"]]
        groups += [Group(next(spare_ids), number, round_["kind"], (player,)) for player in round_["byes"]]
        absences += [Absence(player, Group(0, number, round_["kind"], ())) for player in round_["absent"]]
    kinds, games = {group.kind for group in groups}, [group.result.game for group in groups if group.result]
    night = Night(
        old["id"],
        old["seed"],
        "",
        msgspec.convert(old["plan"], Plan),
        old["started"],
        closed,
        players=tuple(old["players"]),
        left=frozenset(old["left"]),
        barred=frozenset(old["left"]),
        joined=dict.fromkeys(old["players"], max(games, default=0)),
        groups=tuple(sorted(groups, key=lambda group: group.id)),
        absences=tuple(absences),
        rounds_over=max(0, len(old["rounds"]) - 1),
        cut=2 * GROUP if "semi" in kinds else GROUP * ("final" in kinds),
        calls={group.call: group for group in groups if group.call},
        log=tuple(Line(entry["text"], tuple(entry["players"]), entry["reason"]) for entry in old["log"]),
    )
    if night.unplayed or not night.started or night.plan.format == "stays":
        return night
    rows = standings(night)
    is_decided = any(group.kind == "final" and group.result for group in groups)
    champion = next((row for row in rows if is_decided or row.player not in night.left), rows[0])
    return replace(night, champion=champion.player)


def _group(old: dict[str, Any], number: int, kind: str, reasons: dict[int, str]) -> Group:
    """A winner-stays game keeps the players that it was drawn with."""
    stays = kind == "stays"
    result = old["result"] and old["result"] | {"correction": reasons.get(old["id"], "")}
    fields = {
        "round": old["id"] if stays else number,
        "kind": kind,
        "result": result,
        "pinned": stays and not result,
    }
    return msgspec.convert(old | fields, Group)
