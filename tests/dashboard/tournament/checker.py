"""Whether a night is fair, by the rules as the manual gives them. It shares no code with the formats.

It reads only who was drawn with whom, how each match ended, and who was here at each moment.
"""

from fractions import Fraction

WORTH = {4: [7, 5, 3, 1], 3: [7, 4, 1], 2: [7, 1], 1: [4]}
SUDDEN = ("knockout", "semi", "final")


def order_of(group):
    """Winner first. A bye is won, and a match with no result that counts has no order."""
    if len(group.players) == 1:
        return list(group.players)
    if not group.result or group.result.void:
        return []
    return [group.players[group.result.places.index(place)] for place in range(1, len(group.players) + 1)]


def merits(players, rounds):
    """Less is better. Cards count only among those on the same points who all have some."""
    points, wins = dict.fromkeys(players, 0), dict.fromkeys(players, 0)
    cards, playoffs = {player: [] for player in players}, {player: [] for player in players}
    for groups in rounds:
        places = {player: order_of(g).index(player) for g in groups for player in order_of(g)}
        for group in groups:
            for player in order_of(group) if group.kind == "points" else ():
                points[player] += WORTH[len(group.players)][places[player]]
                wins[player] += len(group.players) > 1 and places[player] == 0
                if group.result and group.result.cards:
                    cards[player].append(group.result.cards[group.players.index(player)])
        for player in players if groups[0].kind == "playoff" else ():
            playoffs[player].append(places.get(player, 9))

    def share(player):
        level = [other for other in players if points[other] == points[player]]
        return Fraction(sum(cards[player]), len(cards[player])) if all(cards[p] for p in level) else 0

    return {player: (-points[player], -share(player), -wins[player], playoffs[player]) for player in players}


class Checker:
    """Give it the night after everything that happens."""

    def __init__(self):
        self._away = {}  # by round that has begun: who has been away at some moment since

    def check(self, night):
        by_number = {}
        for group in sorted(night.groups, key=lambda group: group.round):
            by_number.setdefault(group.round, []).append(group)
        away = set(night.left | night.barred if night.champion else night.left)
        for number, groups in by_number.items():
            earlier = [each for other, each in by_number.items() if other < number]
            assert all(g.result or len(g.players) == 1 for each in earlier for g in each), (
                "a round is unfinished"
            )
            has_begun = any(group.result or group.started for group in groups)
            self._away.setdefault(number, set()).update(away if has_begun else ())
            if earlier and groups[0].kind != "points" and (has_begun or not night.champion):
                self._check_stage(night, number, groups, earlier, away)
        if night.champion:
            self._check_champion(night, list(by_number.values()))

    def merge(self, player, into):
        for away in self._away.values():
            away.update([into] if player in away else [])

    def _check_stage(self, night, number, groups, earlier, away):
        kind, drawn = groups[0].kind, {player for group in groups for player in group.players}
        missed = {each.player for each in night.absences if each.group.round == number}
        out = {a.player for a in night.absences if a.group.round < number and a.group.kind in SUDDEN}
        known = {player for each in earlier for group in each for player in group.players}
        known |= {each.player for each in night.absences if each.group.round < number}
        rivals = ((known - away) | drawn) - out  # who could claim a place now
        has_begun = any(group.result or group.started for group in groups)
        in_time = rivals - missed - (self._away[number] if has_begun else set())
        # Those who had a place in it and went home keep others out. They are among these.
        gone = (known - rivals - out) & (self._away[number] | missed)

        def check_order(ranks, places):
            """Of those in `ranks`, the best `places` go on."""
            for player in ranks.keys() & rivals:
                as_good = [other for other in ranks if other != player and ranks[other] <= ranks[player]]
                if player in drawn:
                    assert len([p for p in as_good if p in rivals and (p in known or p in drawn)]) < places, (
                        f"{player} has not qualified for round {number}"
                    )
                elif player in in_time:
                    assert len([p for p in as_good if p in rivals | gone]) >= places, (
                        f"{player} is left out of round {number}"
                    )

        last = earlier[-1]
        if last[0].kind in SUDDEN:
            through = set()
            for group in last:
                places, order = 2 if len(group.players) > 2 else 1, order_of(group)
                through |= set([player for player in order if player in rivals][:places])
                sure = [player for player in order if player in rivals | gone][:places]
                assert in_time.intersection(sure) <= drawn, f"somebody is left out of round {number}"
            is_filled = kind == "final" and len(through) < 4  # by the best of those who went out
            newcomers = drawn - known if kind == "knockout" else set()
            assert drawn <= through | newcomers or (
                is_filled and through <= drawn | missed | self._away[number]
            ), f"somebody has not qualified for round {number}"
            return
        merit = merits(night.players, earlier)
        if kind == "playoff":
            level = merit[min(drawn)]
            assert all(merit[player] == level for player in drawn), "a playoff's players are not level"
            assert {p for p in in_time if merit[p] == level} <= drawn, "somebody is left out of a playoff"
        else:
            check_order({p: merit[p] for p in known | drawn if p in merit}, 8 if kind == "semi" else 4)

    def _check_champion(self, night, rounds):
        assert all(g.result or len(g.players) == 1 for each in rounds for g in each), "a match is unplayed"
        if rounds and rounds[-1][0].kind == "final" and rounds[-1][0].result:
            assert night.champion == order_of(rounds[-1][0])[0]
        elif not any(each[0].kind in SUDDEN for each in rounds):
            merit = merits(night.players, rounds)
            others = set(night.players) - night.barred - {night.champion}
            assert all(merit[night.champion] <= merit[other] for other in others), (
                "the champion does not lead"
            )
            if night.champion not in night.left:
                assert all(merit[night.champion] < merit[p] for p in others - night.left), (
                    "the lead is shared"
                )
