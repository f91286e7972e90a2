"""Initials, offers from phones, and records, at the table."""

from string import ascii_uppercase

import pytest
from msgspec.structs import replace

from engine.high_scores import CATEGORIES, SLAPS, SPANS, STREAKS, WINS, HighScore, HighScores
from engine.messages import Match, Offer, Orders
from engine.record import parse_record
from engine.rules import CLASSIC, Rules
from engine.seating import last_seating
from hardware.scene import Initials
from ratscrew.table.events import RecordBroken
from tests.ratscrew.table.bench import Bench

SHORT = Rules(patterns=("double", "sandwich", "tens", "jack"), flip_limit=60)


class Pub(Bench):
    """Seats 1 and 2 are in the lobby. In their games seat 1 takes every race, in 301 ms."""

    def __init__(self, **orders):
        super().__init__(dealt=False, rules=SHORT, keeps_scores=True)
        self.texts = []
        if orders:
            self.order(**orders)
        self.press("slap", 1, 2)

    def order(self, **orders):
        self.table.context.orders = Orders(**orders)
        self.wait(0.001)

    def offer(self, seat, name, played=False):
        self.order(offers=(Offer(f"{name}{self.now_us}", seat, name, played),))

    def play(self, starter=1):
        if self.phase != "game":
            self.press("flip", starter)
        self.texts.append(self.journal.text)
        while self.phase == "game":
            self.play_a_moment(1, 2)
        self.wait(3)
        return self

    def sign(self, seat, letters):
        self.press("slap", seat)
        for place, letter in enumerate(letters):
            for _ in range(ascii_uppercase.index(letter) + (place == 0)):
                self.press("flip", seat)
            self.press("slap", seat)
        self.wait(1.1)

    @property
    def signed(self):
        return [last_seating(parse_record(bytes(text), "journal")).names for text in self.texts]

    @property
    def names(self):
        return {seat: player.name for seat, player in self.scene.players.items() if player.name}

    @property
    def replies(self):
        return list(self.scene.naming.replies.values())


def full_ladders(slap_us):
    values = {SLAPS: slap_us, WINS: 9, STREAKS: 9}
    ladders = {
        category: tuple(HighScore(category, values.get(category, 1), 1, 1, f"P{n}", n) for n in range(10))
        for category in CATEGORIES
    }
    return HighScores(dict.fromkeys(SPANS, ladders), games=1)


def test_initials_name_the_game_the_records_and_the_next_game_with_no_dashboard():
    pub = Pub().play()
    assert pub.scene.initials[1] == Initials()
    pub.sign(1, "BOZ")
    assert (pub.phase, pub.names, pub.signed) == ("result", {1: "BOZ"}, [{1: "BOZ"}])
    assert pub.play().signed == [{1: "BOZ"}] * 2
    assert 1 not in pub.scene.initials
    pub.wait(28)
    assert [(score.name, score.value) for score in pub.scene.ranking.ladder] == [("BOZ", 301_000)]
    pub.press("slap", 1)
    assert (pub.phase, pub.names) == ("lobby", {})


def test_holding_flip_spins_the_wheel_and_its_first_place_rubs_out():
    pub = Pub().play()
    pub.press("slap", 1)
    pub.hold("flip", 1, 1)
    pub.press("slap", 1)
    assert pub.scene.initials[1] == Initials("G", "ABCDE")
    for _ in range(26):
        pub.press("flip", 1)
    pub.press("slap", 1)
    assert pub.scene.initials[1] == Initials("", "ABCDE")


def test_two_slaps_skip_the_initials_and_mashing_signs_nothing():
    pub = Pub().play()
    for _ in range(80):
        pub.press("slap", 1)
        pub.wait(0.15)
    assert pub.signed == [{}]
    assert pub.phase == "lobby"


def test_someone_who_walks_off_half_way_has_signed_nothing():
    pub = Pub().play()
    pub.sign(1, "BO")
    pub.wait(10)
    assert pub.scene.initials[1] == Initials()
    pub.wait(20)
    assert (pub.phase, pub.signed) == ("attract", [{}])


def test_initials_hold_up_no_rematch_and_are_asked_for_again():
    pub = Pub().play()
    pub.sign(1, "B")
    pub.press("slap", 2)
    pub.wait(1.1)
    assert pub.phase == "result"
    pub.press("flip", 2)
    assert pub.phase == "game"
    pub.play().sign(1, "BOB")
    assert pub.signed == [{1: "BOB"}] * 2


def test_initials_hold_up_no_match():
    pub = Pub().play()
    pub.sign(1, "B")
    pub.order(match=Match("1-a", "Final", {1: "Ann", 2: "Bo"}, CLASSIC))
    pub.wait(6)
    assert pub.phase == "call"


@pytest.mark.parametrize(
    ("orders", "invited"),
    [
        ({"high_scores": full_ladders(301_000)}, set()),
        ({"high_scores": full_ladders(301_001)}, {1}),
        ({"initials": False}, set()),
    ],
)
def test_only_a_top_ten_is_asked_for_initials_and_only_if_they_are_on(orders, invited):
    assert set(Pub(**orders).play().scene.initials) == invited


def test_a_broken_record_is_announced_once_though_the_dashboard_then_says_so_too():
    before = full_ladders(400_000)
    pub = Pub(high_scores=before).play()
    assert (pub.scene.broken.old.value, len(pub.lit)) == (400_000, 4)
    pub.order(high_scores=replace(pub.table.context.scorekeeper.scores, revision=1))
    pub.wait(8)
    assert (pub.seen(RecordBroken), pub.scene.broken) == (
        [RecordBroken("all_time", SLAPS, "Seat 1", 301_000)],
        None,
    )


def test_the_running_score_lasts_through_rematches_and_not_through_the_lobby():
    pub = Pub(initials=False).play().play()
    assert pub.scene.wins == {1: 2, 2: 0}
    pub.press("slap", 1)
    assert pub.play().scene.wins == {1: 1, 2: 0}


@pytest.mark.parametrize(("kind", "names", "accepted"), [("slap", {2: "Ann"}, True), ("flip", {}, False)])
def test_slap_accepts_an_offer_and_flip_refuses_it_and_neither_does_anything_else(kind, names, accepted):
    pub = Pub()
    pub.offer(2, "Ann")
    pub.press("slap", 3)
    assert pub.replies == []
    pub.press(kind, 2)
    assert (pub.phase, list(pub.scene.players), pub.names, pub.replies) == (
        "lobby",
        [1, 2, 3],
        names,
        [accepted],
    )


def test_a_name_goes_when_its_owner_leaves_but_not_for_a_double_tap():
    pub = Pub()
    pub.offer(2, "Ann")
    pub.press("slap", 2)
    pub.press("slap", 2)
    assert pub.names == {2: "Ann"}
    pub.press("slap", 2)
    pub.press("slap", 2)
    assert (list(pub.scene.players), pub.names) == ([1, 2], {})


def test_in_a_game_only_a_held_flip_accepts_an_offer():
    pub = Pub()
    pub.press("flip", 1)
    pub.offer(2, "Ann")
    for _ in range(6):
        pub.play_a_moment(1, 2)
    pub.hold("flip", 2, 0.9)
    assert pub.names == {}
    pub.hold("flip", 2, 1)
    assert (pub.names, pub.play().signed) == ({2: "Ann"}, [{2: "Ann"}])


@pytest.mark.parametrize(
    ("after_s", "played", "signed"),
    [(0, True, True), (90, True, True), (0, False, False)],
)
def test_a_phone_signs_the_last_game_if_it_says_so(after_s, played, signed):
    pub = Pub().play()
    pub.wait(after_s)
    pub.offer(2, "Ann", played)
    pub.press("slap", 2)
    assert pub.signed == [{2: "Ann"} if signed else {}]
    assert pub.names == ({} if after_s else {2: "Ann"})
    pub.wait(120)
    assert pub.scene.naming.unsigned == ()


def test_a_losers_earlier_games_are_not_signed_since_the_seat_may_have_changed_hands():
    pub = Pub(high_scores=full_ladders(200_000)).play().play()
    for seat, name in ((1, "Winner"), (2, "Loser")):
        pub.offer(seat, name, played=True)
        pub.press("slap", seat)
    assert pub.signed == [{1: "Winner"}, {1: "Winner", 2: "Loser"}]


def test_a_hidden_name_leaves_a_game_and_its_record():
    pub = Pub()
    pub.offer(2, "Rude")
    pub.press("slap", 2)
    pub.press("flip", 1)
    pub.order(renamed={"Rude": ""})
    assert (pub.names, pub.play().signed) == ({}, [{2: ""}])


@pytest.mark.parametrize("interruption", [("flip", 1), ("slap", 3)])
def test_initials_are_still_owed_after_ones_own_rematch_or_a_visit_to_the_lobby(interruption):
    pub = Pub().play()
    pub.press(*interruption)
    if pub.phase == "lobby":
        pub.press("slap", 3)
    pub.play().sign(1, "ANN")
    assert pub.signed == [{1: "ANN"}] * 2


def test_a_name_cannot_be_on_two_seats():
    pub = Pub()
    pub.order(offers=(Offer("a", 1, "Ann"), Offer("b", 2, "ann")))
    pub.press("slap", 1, 2)
    assert (pub.names, pub.replies, pub.answer(2)) == ({1: "Ann"}, [True, False], "Taken at this table")


def test_a_name_that_the_operator_changes_leaves_the_fanfare_and_follows_into_the_rematch():
    pub = Pub(high_scores=full_ladders(400_000))
    pub.table.context.orders = replace(pub.table.context.orders, offers=(Offer("a", 1, "Rude"),))
    pub.press("slap", 1)
    assert pub.play().scene.broken.new.name == "Rude"
    pub.order(renamed={"Rude": "Polite"})
    assert (pub.scene.broken, pub.names, pub.play().signed[-1]) == (None, {1: "Polite"}, {1: "Polite"})
