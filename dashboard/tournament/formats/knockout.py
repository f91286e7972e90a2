"""Knockout: the top two of each group go on, until four or fewer are left for the final."""

from dashboard.tournament.formats.format import Fate
from dashboard.tournament.formats.rounds import GO_ON, Rounds, survivors
from dashboard.tournament.night import GROUP, Kind, Night, groups_for


class Knockout(Rounds):
    title = "Knockout"

    def next_kind(self, past: Night) -> Kind | None:
        field = survivors(past, set()) if past.groups else _newcomers(past)
        if len(field) < 2 or any(group.kind == "final" for group in past.groups):
            return None
        return "knockout" if len(field) > GROUP else "final"

    def due(self, past: Night, kind: Kind, seated: set[int]) -> list[int]:
        """A latecomer may join any round but a final that others have played for."""
        newcomers = [player for player in _newcomers(past) if player not in seated]
        return survivors(past, seated) + newcomers * (kind != "final") if past.groups else newcomers

    def not_drawn(self, night: Night, kind: Kind, player: int) -> Fate:
        if len(self.rounds_to_draw(night)) > 1:
            return Fate("waiting", "You play in the next round.")
        return Fate("out", "You came after the last seat was taken.")

    def rounds_to_draw(self, night: Night) -> list[tuple[Kind, int]]:
        last = [*night.rounds.values()][-1] if night.groups else []
        if any(group.kind == "final" for group in last):
            return []
        rounds: list[tuple[Kind, int]] = []
        field = sum(min(GO_ON, len(group.players)) for group in last) or len(night.entrants)
        while field > GROUP:
            rounds.append(("knockout", groups_for(field)))
            field = GO_ON * groups_for(field)
        return [*rounds, ("final", 1)]


def _newcomers(past: Night) -> list[int]:
    known = {absence.player for absence in past.absences}.union(*(group.players for group in past.groups))
    return [player for player in past.entrants if player not in known]
