"""Matches whose calls were lost when the scores went back to a backup.

Such a game counts as a rated one outside any night. If its night comes to draw the same players in the same
seats, it becomes that match's result. The draw is seeded, so that is usual once the earlier results are back.
"""

from msgspec.structs import replace

from dashboard.judging import Played
from dashboard.store import database, games, nights, players
from dashboard.store.database import Database
from dashboard.tournament.calls import players_in
from dashboard.tournament.facts import Began, Called, Finished
from dashboard.tournament.night import Group, Result
from dashboard.tournament.outlook import CHANGEOVER_S
from dashboard.tournament.story import Story
from engine.messages import Live


def is_lost(db: Database, call: str) -> bool:
    if not (call and database.edition(db)):
        return False
    story = nights.called_in(db, call)
    facts = (event for entry in story.entries for event in entry.events) if story else ()
    made = (*(story.opening.groups if story else ()), *(f.group for f in facts if isinstance(f, Called)))
    return all(group.call != call for group in made)


def store(db: Database, played: Played) -> int:
    call, names = played.labels.match, played.labels.names
    night, seated = nights.tonight(db), players_in(call)
    is_tonights = call.startswith(f"{night.id}-") and bool(seated) and set(seated) <= set(night.players)
    if is_tonights:  # a name may have been changed since the backup
        names = {
            seat: name
            for seat, player in zip(names, seated, strict=False)
            if (name := players.name_of(db, player))
        }
    game = games.store(db, replace(played, labels=replace(played.labels, match="", names=names)))
    if is_tonights and len(seated) == len(played.seats):
        db.execute("INSERT INTO lost_calls (game, call) VALUES (?, ?)", [game, call])
    return game


def place_one(db: Database, story: Story, live: Live | None = None) -> tuple[Story, int] | None:
    """Tonight, with one more of its lost matches known again, and that match's game if it is over."""
    rows = db.execute(
        "SELECT game, call FROM lost_calls WHERE call LIKE ? ORDER BY game", [f"{story.night.id}-%"]
    )
    for game, call in rows.fetchall():
        if group := _waiting(story, call):
            return story.hear(Called(replace(group, call=call)), Finished(call, _result(db, game))), game
    if live and live.is_playing and is_lost(db, live.match) and (group := _waiting(story, live.match)):
        at_table = replace(group, call=live.match, table=live.table, seats=live.seats)
        return story.hear(Called(at_table), Began(live.match)), 0
    return None


def place_all(db: Database, live: Live | None = None) -> None:
    """`live` may be playing one."""
    while found := place_one(db, before := nights.current(db), live):
        after, game = found
        db.execute("DELETE FROM lost_calls WHERE game = ?", [game])
        nights.save(db, before, after)


def _waiting(story: Story, call: str) -> Group | None:
    groups = story.night.unplayed if call.startswith(f"{story.night.id}-") else []
    return next((group for group in groups if group.players == players_in(call) and not group.started), None)


def _result(db: Database, game: int) -> Result:
    stored = games.get(db, game)
    assert stored
    seats = sorted(stored.finishers, key=lambda finisher: finisher.seat)
    places, cards = tuple(each.place for each in seats), tuple(each.cards or 0 for each in seats)
    return Result(places, cards, game, False, stored.length_s or 0, CHANGEOVER_S)
