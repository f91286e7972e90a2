"""Random evenings of people who come, play, go and give their names, while a host hides and removes them.

The checks go by who really pressed, which only the test knows. Its people accept only their own name, and
do not play on under somebody else's that their panel shows: no table could tell that. `EVENINGS=N` runs more.
"""

import os
import re
from collections import Counter, defaultdict
from random import Random

import pytest

from engine.rules import Rules
from tests.names.conftest import Pub, enter_initials
from tests.names.test_at_the_table import mash

TINY = Rules(flip_limit=14)
SEATS = (1, 2, 3)
NOTHING_STORED = ("Refused", "Nobody accepted", "You sent another", "Too late", "Another seat")


class Evening:
    def __init__(self, folder, seed):
        self.pub, self.random, self.met = Pub(folder, TINY), Random(seed), Counter()
        self.names = dict(enumerate(["A", "B", "C", "D", "E"]))  # each person's, until it is removed
        self.owners = {name: person for person, name in self.names.items()}
        self.at = {}  # who is at each seat
        self.played, self.signed = defaultdict(set), {}  # by game and seat
        self.phones, self.accepted, self.hidden, self.removed = [], set(), set(), set()

    def run(self, steps):
        acts = {self.come: 5, self.go: 1, self.swap: 1, self.play: 8, self.offer: 7, self.answer: 12}
        acts |= {self.initials: 2, self.fidget: 2, self.stall: 1, self.restart: 1, self.moderate: 2}
        try:
            for act in self.random.choices(list(acts), list(acts.values()), k=steps):
                act(self.random.choice(SEATS))
                self.pub.sync()
                self.check_phones()
                self.check_screen()
            for name in self.hidden:
                self.pub.host("names/name", show=name)
            self.check_scores()
        finally:
            self.pub.cabinet.journal.close()
        return self.met

    # What people do

    def come(self, seat):
        self.at.setdefault(seat, self.random.choice([p for p in self.names if p not in self.at.values()]))
        if self.pub.phase == "attract":
            self.pub.press("slap", seat)

    def go(self, seat):
        self.at.pop(seat, None)

    def swap(self, seat):
        other = self.random.choice(SEATS)
        self.at = {{seat: other, other: seat}.get(each, each): person for each, person in self.at.items()}

    def play(self, _):
        pub = self.pub
        for seat in self.at:
            if pub.phase != "game" and (self.is_anothers(seat) or seat not in pub.scene.players):
                pub.press("slap", seat)
        for seat in self.at:
            if pub.phase != "game" and not self.is_anothers(seat):
                pub.press("flip", seat)
        for _ in range(self.random.choice([3, 60, 60])):
            if pub.phase == "game":
                self.in_game(self.play_a_moment)
        pub.wait(3 * (pub.phase == "result"))

    def play_a_moment(self, seats):
        for seat in seats:
            player = self.pub.scene.players.get(seat)
            if player and (player.bot or not player.ready):
                self.pub.press("slap", seat)
        self.pub.play_a_moment(*seats, pause_s=0.7)

    def in_game(self, act):
        seats, pub = [seat for seat in self.at if not self.is_anothers(seat)], self.pub
        game, before = pub.table.context.journal.game, len(pub.events)
        act(seats)
        for event in pub.events[before:]:
            if hasattr(event, "verdict") and event.seat in seats:
                self.played[game, event.seat].add(self.at[event.seat])

    def offer(self, seat):
        """Mostly for one's own seat, and sometimes from across the room."""
        person = self.at.get(seat) if self.random.random() < 0.7 else None
        person = self.random.choice(list(self.names)) if person is None else person
        sign = self.random.random() < (0.7 if self.pub.phase == "result" else 0.1)
        answer = self.pub.send(self.names[person], seat, sign, phone=person)
        if answer.location:
            self.phones.append((answer, self.names[person], seat, self.pub.table.context.journal.game * sign))

    def answer(self, _):
        for seat, question in self.pub.scene.questions.items():
            offer = question.offer
            if seat not in self.at or self.pub.scene.questions.get(seat) != question:
                continue
            if offer.name == self.names[self.at[seat]]:
                self.pub.hold_both(seat)
                if self.pub.answer(seat) not in ("Another seat has that name", "Pick other letters"):
                    self.accepted.add(offer.id)
                    self.signed |= {(offer.game, seat): offer.name} if offer.game else {}
            elif offer.id:
                self.pub.press("flip", seat)

    def initials(self, _):
        for seat, question in self.pub.scene.questions.items():
            if seat in self.at and not question.offer.name and len(self.names[self.at[seat]]) <= 3:
                enter_initials(self.pub, seat, self.names[self.at[seat]])
                self.met["initials"] += 1

    def fidget(self, seat):
        if seat in self.at and self.pub.scene.questions.get(seat) and not self.is_anothers(seat):
            self.met["fidgets"] += 1
            if self.random.random() < 0.5:
                self.pub.hold(self.random.choice(["flip", "slap"]), seat, 2)
            else:
                mash(self.pub, seat)

    def stall(self, _):
        self.pub.wait(self.random.choice([2, 12, 35, 70]))

    def restart(self, seat):
        if seat != 1:
            self.pub.venue.restart()
        if seat != 2:
            self.pub.restart_table()
        self.pub.sync()

    def moderate(self, seat):
        person = self.at.get(seat, 0)
        name = self.names[person]
        if self.hidden:
            self.pub.host("names/name", show=self.hidden.pop())
        elif self.random.random() < 0.5 or name not in [each for _, each in self.stored().values()]:
            self.hidden.add(name)
            self.pub.host("names/name", hide=name)
        else:
            self.pub.host("remove", player=self.pub.player(name))
            self.removed.add(name)
            self.names[person] = name + "A"
            self.owners[name + "A"] = person
            self.met["removals"] += 1

    def is_anothers(self, seat):
        """By what its panel says."""
        scene = self.pub.scene
        player = scene.players.get(seat) if scene.phase != "attract" else None
        name = scene.newcomers.get(seat) or (player.name if player else "")
        return bool(player and player.hidden) or name not in ("", self.names[self.at[seat]])

    # What must hold

    def stored(self):
        listed = self.pub.venue.guest.get("/api/games").json["games"]
        return {
            (g["id"], s["seat"]): (g["game"], s["name"]) for g in listed for s in g["seats"] if s["player"]
        }

    def check_phones(self):
        pub, stored = self.pub, self.stored()
        for answer, name, seat, game in self.phones[-4:]:
            told = pub.told(answer)
            self.met[re.sub(r"\d+", "N", told)] += 1
            if number := re.fullmatch(r"Your name is on game (\d+)", told):
                assert stored[game, seat] == (int(number[1]), name)
            elif "is yours" in told:
                assert (pub.scene.newcomers.get(seat) or pub.names[seat]) == name
                assert pub.phase != "game" or pub.record.header.labels.names[seat] == name
            elif "You have left" in told:
                assert pub.phase != "game" or pub.names.get(seat) != name
            elif "Hold both" in told:
                assert pub.scene.questions[seat].offer.name == name
            elif told.startswith(NOTHING_STORED):
                assert answer.location.split("/")[-1] not in self.accepted

    def check_screen(self):
        scene, live = self.pub.scene, self.pub.venue.guest.get("/api/live").json["tables"][0]
        shown = {*self.pub.names.values(), *scene.newcomers.values(), *live["names"].values()}
        shown |= {q.offer.name for seat, q in scene.questions.items() if seat not in scene.initials}
        assert shown.isdisjoint(self.hidden | self.removed)

    def check_scores(self):
        stored = self.stored()
        for place, (_, name) in stored.items():
            assert name not in self.removed
            assert self.owners[name] in self.played[place] or self.signed.get(place) == name
            self.met["signed" if place in self.signed else "dealt with a name"] += 1
        for place, name in self.signed.items():
            assert name in self.removed or stored[place][1] == name


@pytest.mark.slow
def test_no_game_has_a_strangers_name_and_whatever_a_phone_is_told_is_so(tmp_path):
    met = Counter()
    for seed in range(int(os.environ.get("EVENINGS", 8))):
        met += Evening(tmp_path / str(seed), seed).run(150)
    wanted = [
        *("signed", "dealt with a name", "initials", "fidgets", "removals", "Your name is on game N"),
        *(
            "Seat N is yours",
            "You have left seat N",
            "Refused at the table",
            "Too late to sign",
            "A game is on",
        ),
        *("This offer is over", "That name cannot be used here"),
    ]
    assert [each for each in wanted if not met[each]] == [], met
