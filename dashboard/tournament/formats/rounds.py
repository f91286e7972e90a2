"""What the formats with rounds share. Each round follows from the results of those before it."""

from collections.abc import Iterator
from itertools import zip_longest
from random import Random

from msgspec.structs import replace

from dashboard.tournament.formats.format import Fate, Format
from dashboard.tournament.night import ELIMINATING, GROUP, Group, Kind, Night
from dashboard.tournament.seating import Lineup, mixed, reseat
from dashboard.tournament.standings import Standing, standings
from engine.errors import RatscrewError

GO_ON = 2  # from each group of an eliminating round
_MOST_GROUPS = {"final": 1, "semi": 2}


class Rounds(Format):
    has_rounds = True

    def next_kind(self, past: Night) -> Kind | None:
        """Of the round that follows these, unless the night is over."""
        raise NotImplementedError

    def due(self, past: Night, kind: Kind, seated: set[int]) -> list[int]:
        """Who is to play in that round, besides the `seated`, who have begun it or missed it."""
        raise NotImplementedError

    def seeded(self, past: Night, kind: Kind) -> list[Lineup]:
        """The round's groups, if the standings fix them."""
        return []

    def not_drawn(self, night: Night, kind: Kind, player: int) -> Fate:
        """Of a player who has had no part in this round, nor in an eliminating one before it."""
        raise NotImplementedError

    def standings(self, night: Night) -> list[Standing]:
        return standings(night)

    def draw(self, night: Night, ids: Iterator[int]) -> Night:
        if not night.started:
            return replace(night, groups=(), champion=None, rounds_over=0, cut=0)
        over, number = min(night.rounds_over, _last_begun(night)), 0
        while True:
            number += 1
            own = night.rounds.get(number, [])
            kind = self._kind(night, number, own, is_over=number <= over)
            if kind not in ("points", None):
                night = replace(night, cut=self.cut(night))
            groups = self._seat(night, number, kind, own, number <= over, ids) if kind else []
            night = night.with_groups(groups, without=(group.id for group in own if not group.is_begun))
            is_open = any(group.is_open for group in night.groups if group.round == number)
            if is_open or (not kind and number > _last_begun(night)):
                over = max(over, number - 1)
                later = (g.id for g in night.groups if g.round > max(number, over) and not g.is_begun)
                night = replace(night.with_groups([], without=later), rounds_over=over)
                return replace(night, champion=None if is_open else _champion(night))

    def check(self, before: Night, after: Night) -> None:
        for group in after.unplayed:
            if group.round < _last_begun(after) and group.id not in (each.id for each in before.unplayed):
                raise RatscrewError(
                    "a later round has begun, so that match cannot be reopened. Correct its result instead."
                )

    def fates(self, night: Night) -> dict[int, Fate]:
        if not night.unplayed:
            over = (
                Fate("out", "The night is over.")
                if night.champion
                else Fate("waiting", "More players are needed.")
            )
            return dict.fromkeys(night.entrants, over)
        now = min(night.unplayed, key=lambda group: group.round)
        fates: dict[int, Fate] = {}
        for group in sorted(night.groups, key=lambda group: group.round):
            if group.kind in ELIMINATING:
                fates |= dict.fromkeys(
                    group.players, Fate("out", f"You went out in: {night.round_title(group)}.")
                )
            if group.round == now.round and group.is_bye:
                fates[group.players[0]] = Fate("bye", "There is nobody left for you to play in this round.")
            elif group.round == now.round and group.kind in ELIMINATING:
                through = [player for player in group.finish if player in night.entrants][:GO_ON]
                fates |= dict.fromkeys(through, Fate("through", "You play again in the next round."))
        for absence in night.absences:
            if absence.group.kind in ELIMINATING and absence.group.round <= now.round:
                fates[absence.player] = Fate("out", "Your match went ahead without you.")
        drawn = {player for group in night.unplayed for player in group.players}
        return {
            p: fates.get(p) or self.not_drawn(night, now.kind, p) for p in night.entrants if p not in drawn
        }

    def _kind(self, night: Night, number: int, own: list[Group], is_over: bool) -> Kind | None:
        if begun := [group for group in own if group.is_begun]:
            return begun[0].kind
        if is_over:
            kind = own[0].kind if own else None
        else:
            kind = self.next_kind(night.before(number)) if len(night.entrants) > 1 else None
        # A silent table may have played the final while its qualifiers were being drawn again.
        has_a_final = any(group.kind == "final" and group.is_begun for group in night.groups)
        return None if kind == "final" and has_a_final else kind

    def _seat(
        self, night: Night, number: int, kind: Kind, own: list[Group], is_over: bool, ids: Iterator[int]
    ) -> list[Group]:
        """The groups of one round that have not begun. In a round that is over those are byes and replays."""
        past, begun = night.before(number), [group for group in own if group.is_begun]
        waiting = [group for group in own if not group.is_begun and group.kind == kind]
        drawn = dict.fromkeys(player for group in waiting for player in group.players)
        seated = night.absent(number, kind).union(*(group.players for group in begun))
        if is_over:
            able = {
                *night.entrants,
                *(g.players[0] for g in waiting if g.is_bye and g.players[0] in night.players),
            }
            due = [player for player in drawn if player in able - seated]
        else:
            due = self.due(past, kind, seated)
        if kind in _MOST_GROUPS:
            due = due[: max(0, GROUP * (_MOST_GROUPS[kind] - len(begun)))]

        if seeded := [] if begun else self.seeded(past, kind):
            lineups = [tuple(player for player in lineup if player in due) for lineup in seeded]
        elif drawn.keys().isdisjoint(due):
            waiting, lineups = [], mixed(past, due, Random(f"{night.seed}:{number}"))
        else:
            lineups = reseat(waiting, due)
        groups, qualified = [], {p for group in past.groups if kind in ELIMINATING for p in group.players}
        for group, lineup in zip_longest(waiting, lineups):
            # Someone who finds no seat misses the round, unless they have qualified for it.
            if lineup and (len(lineup) > 1 or lineup[0] in drawn or lineup[0] in qualified):
                group = group or Group(next(ids), number, kind, lineup)
                groups.append(group if set(lineup) == set(group.players) else group.seating(lineup))
        return groups


def survivors(past: Night, seated: set[int]) -> list[int]:
    """The top two who are still here from each group of the last eliminating round, besides the `seated`.
    If that leaves the final short, the best of the others fill it."""
    last = [groups for groups in past.rounds.values() if groups[0].kind in ELIMINATING][-1]
    able = (
        set(past.entrants)
        - seated
        - {each.player for each in past.absences if each.group.kind in ELIMINATING}
    )
    field = []
    for group in last:
        places = max(0, GO_ON - len(seated.intersection(group.players)))
        field += [player for player in group.finish or group.players if player in able][:places]
    vacant = max(2, min(GROUP, GO_ON * sum(not group.is_bye for group in last))) - len(field) - len(seated)
    others = [row.player for row in standings(past) if row.games and row.player in able.difference(field)]
    return field + others[: max(0, vacant)]


def _last_begun(night: Night) -> int:
    return max((group.round for group in night.groups if group.is_begun), default=0)


def _champion(night: Night) -> int | None:
    """Without a final it is the best who stayed to the end, if they have played or been given a walkover."""
    for group in night.groups:
        if group.kind == "final" and group.finish:
            return group.finish[0]
    best = next((row for row in standings(night) if row.player not in night.barred), None)
    return best.player if best and (best.games or best.points or night.absences) else None
