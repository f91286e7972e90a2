"""What the buttons do about names, on a table whose orders the test gives."""

import pytest

from engine.contracts.messages import Match, Offer, Orders
from engine.rules import CLASSIC
from engine.seating import last_seating
from ratscrew.table.events import Dealt, LinedUp, Named
from tests.names.conftest import SHORT, enter_initials
from tests.ratscrew.table.bench import Bench

MATCH = Match("1-a", "Final", {1: "Ann", 2: "Bo"}, CLASSIC)


class Lobby(Bench):
    """Seats 1 and 2 are in. In their games seat 1 takes every race."""

    def __init__(self):
        super().__init__(dealt=False, rules=SHORT, takes_names=True)
        self.press("slap", 1, 2)

    def order(self, **orders):
        self.table.context.dashboard.orders = Orders(**orders)
        self.wait(0.001)

    def offer(self, seat, name, sign=False):
        self.order(
            offers=(Offer(seat, name, self.table.context.journal.game * sign, f"{name}{self.now_us}"),)
        )

    def play(self):
        if self.phase != "game":
            self.press("flip", 1)
        while self.phase == "game":
            self.play_a_moment(1, 2)
        self.wait(3)
        return self

    @property
    def signed(self):
        return last_seating(self.record).names

    @property
    def replies(self):
        return list(self.scene.naming.replies.values())


@pytest.mark.parametrize("letters", ["B", "JO", "ZED"])
def test_one_to_three_initials_sign_the_one_game_once_they_are_confirmed(letters):
    table = Lobby().play()
    enter_initials(table, 1, letters)
    assert (table.scene.questions[1].offer.name, table.signed) == (letters, {})
    table.hold_both(1)
    assert (table.phase, table.scene.players[1].name, table.signed) == ("result", letters, {1: letters})
    assert table.play().signed == {}


def test_whoever_has_signed_can_keep_the_seat_by_holding_again():
    table = Lobby().play()
    enter_initials(table, 1, "BO")
    table.hold_both(1, s=5)
    assert (table.scene.questions[1].offer, table.scene.naming.seated) == (Offer(1, "BO"), {})
    table.hold_both(1)
    assert (table.play().signed, table.scene.wins, list(table.scene.questions)) == (
        {1: "BO"},
        {1: 2, 2: 0},
        [2],
    )


@pytest.mark.parametrize(("slot", "corrected"), [(0, "BBC"), (1, "ACC"), (2, "ABD")])
def test_each_initial_can_be_corrected(slot, corrected):
    table = Lobby().play()
    enter_initials(table, 1, "ABC")
    table.press("flip", 1)
    for each in range(3):
        if each == slot:
            table.press("flip", 1)
        table.press("slap", 1)
    table.hold_both(1)
    assert table.signed == {1: corrected}


def test_holding_flip_spins_the_wheel_and_an_empty_first_slot_gives_up():
    table = Lobby().play()
    table.hold_both(1)
    table.hold("flip", 1, 1)
    table.wait(1)
    assert (table.scene.initials[1].letters, table.scene.initials[1].coming) == ("G__", "HIJ")
    for _ in range(20):
        table.press("flip", 1)
    table.press("slap", 1)
    assert (table.phase, table.scene.initials, table.signed) == ("result", {}, {})


def test_initials_never_time_out_on_someone_who_is_pressing_and_say_when_they_will():
    table = Lobby().play()
    table.hold_both(1)
    table.order(match=MATCH)
    for _ in range(20):
        table.wait(19)
        table.press("flip", 1)
        table.press("flip", 2)
    assert (table.answer(2), table.scene.initials[1].letters) == ("Someone is signing", "T__")
    table.deliver(table.scene.initials[1].until_us - 1)
    assert table.phase == "result"
    table.wait(0.000001)
    assert (table.phase, table.signed) == ("call", {})


def mash(table, seat):
    for _ in range(40):
        for down in (True, False):
            for kind in ("slap", "flip"):
                table.press(kind, seat, ends=(down,))
                table.wait(0.06)


def lean(table, seat):
    table.press("slap", seat, ends=(True,))
    table.wait(3)
    table.hold("flip", seat, 3)


ACCIDENTS = {
    "slap": lambda table, seat: table.press("slap", seat),
    "flip": lambda table, seat: table.press("flip", seat),
    "a long slap": lambda table, seat: table.hold("slap", seat, 3),
    "a long flip": lambda table, seat: table.hold("flip", seat, 3),
    "both, briefly": lambda table, seat: table.hold_both(seat, 0.9),
    "a flip beside a resting hand": lean,
    "mashing": mash,
}


@pytest.mark.parametrize("accident", ACCIDENTS)
@pytest.mark.parametrize("asked", ["seat", "sign", "initials"])
def test_no_other_use_of_the_buttons_accepts_anything(asked, accident):
    table = Lobby() if asked == "seat" else Lobby().play()
    if asked == "initials":
        enter_initials(table, 2, "EVE")
    else:
        table.offer(2, "Eve", asked == "sign")
    assert table.scene.questions[2].offer.name
    ACCIDENTS[accident](table, 2)
    assert table.seen(Named) == []


def test_a_hold_accepts_only_what_the_panel_said_all_through_it():
    table = Lobby()
    table.offer(2, "Ann")
    table.wait(1)
    table.press("slap", 2, ends=(True,))
    table.press("flip", 2, ends=(True,))
    table.offer(2, "Eve")
    table.wait(5)
    assert (table.seen(Named), table.scene.questions[2].held_us) == ([], None)


def test_hands_that_come_down_as_a_question_appears_accept_nothing():
    table = Lobby().play()
    table.offer(2, "Eve", sign=True)
    table.hold_both(2, after_s=0.4)
    assert table.seen(Named) == []


def test_flip_refuses_an_offer_and_does_nothing_else():
    table = Lobby()
    table.offer(2, "Ann")
    table.press("flip", 2)
    assert (table.phase, table.scene.questions, table.replies) == ("lobby", {}, ["refused"])


def test_a_slap_whose_question_has_gone_is_no_slap_in_the_rematch():
    table = Lobby().play()
    table.press("slap", 2, ends=(True,))
    table.press("flip", 1)
    table.press("slap", 2, ends=(False,))
    assert (table.phase, table.record.presses) == ("game", ())


def test_nothing_is_asked_in_a_game():
    table = Lobby()
    table.press("flip", 1)
    table.offer(2, "Ann")
    table.hold_both(2)
    assert (table.scene.questions, table.play().signed) == ({}, {})


def test_a_name_goes_when_its_owner_leaves_the_lobby_or_a_bot_stands_in():
    table = Lobby()
    for seat, name in ((1, "Ann"), (2, "Bo")):
        table.offer(seat, name)
        table.hold_both(seat)
    table.press("slap", 1)
    table.press("slap", 1)
    table.press("flip", 1)
    assert table.signed == {2: "Bo"}
    while not table.scene.players[2].away:
        table.play_a_moment(1)
    table.press("slap", 2)
    assert (table.play().signed, table.scene.naming.unsigned) == ({2: ""}, (1, 2))


def test_a_name_cannot_be_on_two_seats_however_it_is_written():
    table = Lobby()
    for seat, name in ((1, "O'Neil"), (2, "o’neil")):
        table.offer(seat, name)
        table.hold_both(seat)
    assert (table.scene.naming.seated, table.replies) == ({1: "O'Neil"}, ["accepted", "taken"])


def test_a_result_waits_for_a_phone_but_not_against_a_second_press_nor_for_ever():
    table = Lobby().play()
    table.order(typing=True)
    table.wait(100)
    table.press("flip", 1)
    assert (table.phase, table.answer(1)) == ("result", "Wait, or press again")
    table.press("flip", 1)
    assert table.phase == "game"
    table.play().wait(130)
    assert table.phase == "attract"


def test_initials_can_be_turned_off():
    table = Lobby().play()
    table.order(initials=False)
    assert (table.scene.questions, table.scene.naming.unsigned) == ({}, (1, 2))


def test_the_running_score_lasts_through_rematches_and_not_through_the_lobby():
    table = Lobby().play().play()
    assert table.scene.wins == {1: 2, 2: 0}
    table.press("slap", 1)
    assert table.play().scene.wins == {1: 1, 2: 0}


def test_the_events_give_a_name_as_it_may_be_shown_and_the_journal_as_it_was_given():
    table = Lobby()
    table.offer(2, "Rude")
    table.hold_both(2)
    table.order(shown_as={"Rude": ""})
    table.press("slap", 3)
    table.press("flip", 1)
    table.order(shown_as={"Rude": "Polite"})
    assert [event.name for event in table.seen(Named)] == ["Rude", "", "Polite"]
    assert (table.seen(LinedUp)[-1].names, table.seen(Dealt)[-1].names, table.signed) == ({}, {}, {2: "Rude"})
