"""Giving matches to tables."""

from collections.abc import Container
from itertools import count

from msgspec.structs import replace

from dashboard.tournament.events import Began, Called, Drawn, Unanswered
from dashboard.tournament.formats import format_of
from dashboard.tournament.night import Group, Night
from dashboard.tournament.timeline import Timeline
from engine.contracts.messages import Live, Match
from engine.rules import PRESETS
from engine.wording import FLIP_S


def called_at(night: Night, table: str) -> Group | None:
    return next((group for group in night.unplayed if group.call and group.table == table), None)


def attend(timeline: Timeline, live: Live, tables: Container[str], new_call: str) -> Timeline:
    """Note what a table is doing, and call a match to it if it is free. `tables` are all that are on."""
    night, seats = timeline.night, tuple(sorted(set(live.seats)))
    group = called_at(night, live.table)
    if live.match and live.phase in ("call", "game", "paused"):
        began = Began(live.match, live.is_playing)
        is_ours = group is not None and group.call == live.match
        is_news = (live.is_playing or is_ours) and began.apply(night) != night
        if is_news and (heard := timeline.hear(began)) is not timeline:
            return heard
    if live.waiting:  # those games may change the draw, or be the very match
        return timeline
    if group:
        is_forgotten = live.played_match == group.call and live.phase == "attract"
        return (
            timeline.hear(Unanswered(group.call))
            if is_forgotten or len(group.players) > len(seats)
            else timeline
        )
    if live.is_playing or live.phase in ("switches", "menu") or not night.started or len(seats) < 2:
        return timeline
    format_ = format_of(night)
    for candidate in format_.candidates(night, live.table, tables, timeline.next_group):
        trial = night.with_groups([replace(candidate, table=live.table, seats=seats, call=new_call)])
        trial = format_.draw(trial, count(timeline.next_group + 1))
        if (group := trial.group(candidate.id)) and 1 < len(group.players) <= len(seats):
            return timeline.hear(Drawn.between(night, trial), Called(replace(group, call=new_call)))
    return timeline


def match(night: Night, group: Group, names: dict[int, str]) -> Match:
    """What a table is told. The host's minutes become a number of flips, so that stalling gains nothing."""
    limit_s = night.plan.final_limit_s if group.kind == "final" else night.plan.limit_s
    return Match(
        group.call,
        night.title(group),
        dict(zip(group.seats, map(names.__getitem__, group.players), strict=False)),
        replace(PRESETS["match"], flip_limit=round(limit_s / FLIP_S)),
    )
