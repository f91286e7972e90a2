"""Nights on file: each is an opening and a list of entries. Tonight is the latest, unless that is closed."""

import secrets
from functools import lru_cache

import msgspec

from dashboard.judging import Played
from dashboard.store import games, players, ratings, tallies
from dashboard.store.database import Database
from dashboard.tournament.acts import Act, Arrived, Merged, Removed, Undone
from dashboard.tournament.events import Called, Finished, Unanswered
from dashboard.tournament.forecast import CHANGEOVER_S
from dashboard.tournament.night import Group, Night, Result
from dashboard.tournament.timeline import Timeline, decode_entry


def load(db: Database, number: int) -> Timeline | None:
    row = db.execute("SELECT night FROM nights WHERE id = ?", [number]).fetchone()
    entries = db.execute("SELECT entry FROM night_entries WHERE night = ? ORDER BY number", [number])
    return _told(row["night"], tuple(entry for [entry] in entries)) if row else None


def current(db: Database) -> Timeline:
    """Tonight's. A new night is stored only with its first entry."""
    timeline = load(db, db.execute("SELECT max(id) FROM nights").fetchone()[0])
    if timeline and not timeline.night.closed:
        return timeline
    return Timeline.replayed(Night(timeline.night.id + 1 if timeline else 1, secrets.randbits(32)))


def tonight(db: Database) -> Night:
    return current(db).night


def save(db: Database, before: Timeline, after: Timeline) -> None:
    """Store the new entries, and bring the players, the games and the ratings into line with them."""
    number = after.night.id
    opening = msgspec.json.encode(after.opening)
    db.execute("INSERT INTO nights (id, night) VALUES (?, ?) ON CONFLICT DO NOTHING", [number, opening])
    if before.night.closed and not after.night.closed:  # all that was done in the next has been undone
        db.execute("DELETE FROM night_entries WHERE night > ?", [number])
        db.execute("DELETE FROM nights WHERE id > ?", [number])
    for index, entry in list(enumerate(after.entries, 1))[len(before.entries) :]:
        insert = "INSERT INTO night_entries (night, number, entry) VALUES (?, ?, ?)"
        db.execute(insert, [number, index, msgspec.json.encode(entry)])
        match entry.events[0]:
            case Merged(player, into):
                players.merge(db, player, into)
            case Removed(player):
                players.remove(db, player)
            case Undone(undone) if isinstance(merged := after.entries[undone - 1].events[0], Merged):
                players.unmerge(db, merged.player, merged.into)
    _follow_results(db, before.night, after.night)


def do(db: Database, act: Act) -> None:
    """To tonight, with no form and no question."""
    timeline = current(db)
    save(db, timeline, timeline.act(act))


def arrivals(db: Database, names: list[str]) -> Arrived:
    """A name that the operator signs up is no longer hidden."""
    for name in names:
        players.show(db, name)
    return Arrived(tuple(dict.fromkeys(players.enrol(db, name) for name in names)))


def sign_up(db: Database, names: list[str]) -> None:
    do(db, arrivals(db, names))


def new_call(night: Night) -> str:
    return f"{night.id}-{secrets.token_hex(6)}"


def claim(db: Database, timeline: Timeline, game: int, played: Played, since_call_s: float | None) -> None:
    """Make a game the result of the match that it was called for."""
    call = played.labels.match
    waited_s = CHANGEOVER_S if since_call_s is None else max(round(since_call_s) - played.length_s, 0)
    places, cards = (
        tuple(seat.place for seat in played.seats),
        tuple(seat.cards or 0 for seat in played.seats),
    )
    result = Result(places, cards, game, False, played.length_s, waited_s)
    save(db, timeline, timeline.hear(Unanswered(call) if played.labels.bots else Finished(call, result)))


def called_in(db: Database, call: str) -> Timeline | None:
    """The night that made this call. Restored scores may never have known it."""
    number = call.partition("-")[0]
    if not (timeline := number.isdecimal() and len(number) < 10 and load(db, int(number))):
        return None
    events = (event for entry in timeline.entries for event in entry.events)
    called = (*timeline.opening.groups, *(event.group for event in events if isinstance(event, Called)))
    return timeline if call in timeline.opening.calls or any(group.call == call for group in called) else None


@lru_cache(4)
def _told(opening: bytes, entries: tuple[bytes, ...]) -> Timeline:
    return Timeline.replayed(msgspec.json.decode(opening, type=Night), tuple(map(decode_entry, entries)))


def _follow_results(db: Database, before: Night, after: Night) -> None:
    was, now = _by_game(before), _by_game(after)
    changed = [game for game in was | now if was.get(game) != now.get(game)]
    for game in changed:
        group = now.get(game)
        games.set_void(db, game, not (group and group.finish))
        if group and group.result:
            seats = zip(
                group.players,
                group.result.places,
                group.result.cards or [None] * len(group.players),
                strict=True,
            )
            games.assign(db, game, after.id, after.title(group), group.result.correction, seats)
    if changed:
        ratings.rate_from(db, min(changed))
        groups = (side[game] for side in (was, now) for game in changed if game in side)
        tallies.recount(db, (player for group in groups for player in group.players), since=min(changed))


def _by_game(night: Night) -> dict[int, Group]:
    return {group.result.game: group for group in night.groups if group.result}
