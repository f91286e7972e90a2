"""Winner stays: players wait in a queue, and a game's winner keeps their seat. There is no champion."""

from collections.abc import Container, Iterator
from itertools import takewhile

from msgspec.structs import replace

from dashboard.tournament.formats.format import Fate, Format
from dashboard.tournament.night import GROUP, Group, Night
from dashboard.tournament.standings import Standing, standings

MOST_WINS = 3  # in a row


class WinnerStays(Format):
    title = "Winner stays"
    has_rounds = False

    def draw(self, night: Night, ids: Iterator[int]) -> Night:
        if not night.started:
            return replace(night, groups=())
        played, waiting = _played(night), [group for group in night.groups if not group.is_begun]
        drawn = night.with_groups([], without=(group.id for group in waiting))
        line = _in_line(drawn)
        pinned = {player for group in waiting if group.pinned for player in group.players}
        holders = {
            g.id: holder for g in played if (holder := _holder(night, played, g)) in set(line) - pinned
        }
        for latest in {group.table: group for group in played}.values():
            followed = (
                g.after == latest.id or g.table == latest.table for g in night.unplayed if not g.pinned
            )
            if latest.id in holders and not any(followed):
                waiting.append(
                    replace(_new(next(ids)), table=latest.table, seats=latest.seats, after=latest.id)
                )
        if all(group.held for group in (*drawn.unplayed, *waiting)):
            waiting.append(_new(next(ids)))

        kept = {}  # replays and matches that were put back choose first, then winners, and then the rest
        for group in sorted(waiting, key=lambda group: (not group.pinned, group.after not in holders)):
            others = {
                holders.get(each.after) for each in waiting if each.after != group.after and not each.pinned
            }
            own = _keeps(night, group, holders.get(group.after, 0))
            kept[group.id] = [player for player in own if player in line and player not in others]
            line = [player for player in line if player not in kept[group.id]]
        for group in waiting:
            holder, free = holders.get(group.after, 0), max(0, _size(group) - len(kept[group.id]))
            lineup = kept[group.id] + line[:free]
            if holder in lineup:
                lineup.remove(holder)
                lineup.insert(_seat_of(night, group, holder), holder)
            if len(lineup) > 1:
                group = replace(group.seating(lineup), after=group.after * (holder in lineup))
                drawn, line = drawn.with_groups([group]), line[free:]
        # A match that could not make two has freed its player, who may complete another.
        return drawn if drawn == night else self.draw(drawn, ids)

    def candidates(self, night: Night, table: str, tables: Container[str], new_id: int) -> list[Group]:
        return super().candidates(night, table, tables, new_id) + [_new(new_id)] * (
            len(self.queue(night)) > 1
        )

    def fates(self, night: Night) -> dict[int, Fate]:
        queue = enumerate(self.queue(night), 1)
        return {player: Fate("waiting", f"You are number {place} in the queue.") for place, player in queue}

    def standings(self, night: Night) -> list[Standing]:
        return sorted(standings(night), key=lambda row: (-row.wins, -row.games, row.player))

    def queue(self, night: Night) -> list[int]:
        return _in_line(night)


def _new(number: int) -> Group:
    """Each game is a round of its own."""
    return Group(number, number, "stays", ())


def _played(night: Night) -> list[Group]:
    return sorted((group for group in night.groups if group.finish), key=_game)


def _game(group: Group) -> int:
    return group.result.game if group.result else 0


def _in_line(night: Night) -> list[int]:
    """Those in no open match, by how long they have waited. After a game its winner is behind its losers."""
    since = {player: (night.joined.get(player, 0), GROUP) for player in night.entrants}
    for group in _played(night):
        for rank, player in enumerate((*group.finish[1:], group.finish[0])):
            if player in since:
                since[player] = max(since[player], (_game(group), rank))
    seated = {player for group in night.unplayed for player in group.players}
    return sorted((player for player in since if player not in seated), key=since.__getitem__)


def _holder(night: Night, played: list[Group], group: Group) -> int:
    """The winner of this game if they may keep their seat, or 0."""
    winner = group.finish[0]
    theirs = [each for each in reversed(played) if winner in each.players]
    wins = len(list(takewhile(lambda each: each.finish[0] == winner, theirs)))
    stays = theirs[0] is group and wins % MOST_WINS > 0 and night.joined.get(winner, 0) < _game(group)
    return winner if stays else 0


def _keeps(night: Night, group: Group, holder: int) -> tuple[int, ...]:
    """Its players, unless the seat of the last game's winner has changed hands, or its table is too small."""
    if group.pinned:
        return group.players
    has_holder = holder in group.players and group.players.index(holder) == min(
        _seat_of(night, group, holder), len(group.players) - 1
    )
    is_right = (has_holder or not group.after) and len(group.players) <= _size(group)
    return group.players if is_right else (holder,)


def _seat_of(night: Night, group: Group, holder: int) -> int:
    last = night.group(group.after)
    assert last
    return last.players.index(holder)


def _size(group: Group) -> int:
    return len(group.seats) or GROUP
