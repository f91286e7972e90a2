"""Putting the players of one round into groups: a fresh draw, or the least change to the one that stands."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

from dashboard.tournament.night import GROUP, Group, Night, groups_for

SWAPS_A_PLAYER = 150

Lineup = tuple[int, ...]


def reseat(groups: list[Group], due: list[int], seats_all: bool) -> list[Lineup]:
    """A line-up for each of these groups, which may be empty, and then those of any new ones.

    Whoever is not `due` drops out, newcomers take the free seats, and the groups are evened out. A group
    that has been called or put back loses nobody to that, unless someone would otherwise sit alone.
    For a newcomer, that is worth it only if it `seats_all`.
    """
    newcomers, lineups = dict.fromkeys(due), list[list[int]]()
    for group in groups:
        lineups.append([player for player in group.players if player in newcomers])
        newcomers = {player: None for player in newcomers if player not in group.players}
    spare: list[int] = []
    for player in newcomers:
        room = [(group, lineup) for group, lineup in zip(groups, lineups, strict=True) if len(lineup) < GROUP]
        _, lineup = min(room, key=lambda pair: _preference(*pair), default=(None, spare))
        lineup.append(player)
    settled = [
        lineup
        for group, lineup in zip(groups, lineups, strict=True)
        if (group.table or group.pinned) and len(lineup) > 1
    ]
    loose = [lineup for lineup in lineups if lineup not in settled]
    is_unchanged = all(tuple(lineup) == group.players for group, lineup in zip(groups, lineups, strict=True))
    if is_unchanged and not spare:
        loose = []
    elif sum(map(len, loose)) + len(spare) == 1 and (seats_all or not spare):
        loose = lineups
    lineups = lineups + [spare[start : start + GROUP] for start in range(0, len(spare), GROUP)]
    _even_out(loose + lineups[len(groups) :])
    return list(map(tuple, lineups))


def _preference(group: Group, lineup: list[int]) -> tuple[bool, int, bool]:
    """A seat that someone has just given up goes first."""
    return len(lineup) >= len(group.players), len(lineup), bool(group.table)


def _even_out(lineups: list[list[int]]) -> None:
    """As few groups as will do, as equal as they can be."""
    by_size = sorted(lineups, key=len, reverse=True)
    kept = by_size[: groups_for(sum(map(len, lineups)))]
    for lineup in by_size[len(kept) :]:
        while lineup:
            min(kept, key=len).append(lineup.pop())
    while kept and len(max(kept, key=len)) - len(min(kept, key=len)) > 1:
        min(kept, key=len).append(max(kept, key=len).pop())


def mixed(night: Night, field: list[int], random: Random) -> list[Lineup]:
    """Even groups with few second meetings, found by swapping, in the seats that each has had least."""
    met: Counter[tuple[int, int]] = Counter()
    sat: Counter[tuple[int, int]] = Counter()
    for group in night.groups:
        met.update(permutations(group.players, 2))
        sat.update(enumerate(group.players))
    shuffled = random.sample(sorted(field), len(field))
    count = groups_for(len(field))
    groups = [shuffled[start::count] for start in range(count)]

    def repeats(group: list[int]) -> int:
        return sum(met.get(pair, 0) for pair in combinations(group, 2))

    total = sum(map(repeats, groups))
    for _ in range(SWAPS_A_PLAYER * len(field) if count > 1 else 0):
        if not total:
            break
        one, other = random.sample(groups, 2)
        i, j = random.randrange(len(one)), random.randrange(len(other))
        before = repeats(one) + repeats(other)
        one[i], other[j] = other[j], one[i]
        change = repeats(one) + repeats(other) - before
        if change > 0:
            one[i], other[j] = other[j], one[i]
        else:
            total += change
    return [
        min(permutations(group), key=lambda order: sum(sat[seat] for seat in enumerate(order)))
        for group in groups
    ]
