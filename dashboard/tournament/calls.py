"""Giving matches to tables, and taking their results."""

from msgspec.structs import replace

from dashboard.tournament.night import Entry, Group, Night, Result
from dashboard.tournament.progress import move_on, open_table, winner_stays
from engine.errors import RatscrewError
from engine.messages import Live


def called_at(night: Night, table: str) -> Group | None:
    return next((group for group in night.unplayed if group.call and group.table == table), None)


def attend(night: Night, live: Live, new_call: str) -> Night:
    """Note what a table is doing, and call a match to it if it is free."""
    playing = live.phase in ("game", "paused")
    seats = tuple(sorted(set(live.seats)))
    if group := called_at(night, live.table):
        if len(group.players) > len(seats):
            return night.with_group(Group(group.id, group.players))
        if live.match == group.call and live.phase in ("call", "game") and playing != group.started:
            return night.with_group(replace(group, started=playing))
        return night
    if playing or live.phase in ("reflex", "switches") or not night.started or len(seats) < 2:
        return night
    stays = night.plan.format == "stays"
    if stays and not _waiting(night, live.table):
        night = open_table(night)
    for group in _waiting(night, live.table):
        players = group.players[: len(seats)] if stays else group.players
        if len(players) <= len(seats):
            return night.with_group(Group(group.id, players, None, live.table, seats, new_call))
    return night


def finish(night: Night, group: Group, result: Result) -> Night:
    is_latest = group.id == max(each.id for each in night.groups() if each.table == group.table)
    group = replace(group, result=result, call="", started=False, held=False)
    night = night.with_group(group)
    if night.plan.format == "stays" and is_latest:
        night = winner_stays(night, group)
    if all(each.held or each.call for each in night.unplayed):  # their turn has come again
        for each in night.unplayed:
            night = night.with_group(replace(each, held=False))
    return move_on(night)


def put_back(night: Night, group: Group) -> Night:
    """Hold a match until the rest of its round has been played, or it is released."""
    if group.result:
        raise RatscrewError("that match has just finished. Replay it if the result is wrong.")
    held = night.with_group(Group(group.id, group.players, held=True))
    return move_on(held.noting(Entry(f"{night.title(group)} was put back.")))


def release(night: Night, group: Group) -> Night:
    return night.with_group(replace(group, held=False))


def _waiting(night: Night, table: str) -> list[Group]:
    """What this table may call, first what it was calling. Nobody is called to two tables."""
    busy = {player for group in night.unplayed if group.call for player in group.players}
    free = [g for g in night.unplayed if not g.held and g.table in ("", table) and busy.isdisjoint(g.players)]
    return sorted(free, key=lambda group: not group.table)
