"""A phone's offer of a name, as far as the dashboard takes it."""

import pytest

from engine.contracts.messages import Naming


def offer(bar, name="Ann", phone=1, **seat):
    address = {"REMOTE_ADDR": f"127.0.1.{phone}"}
    return bar.guest.post("/offers", data={"name": name, **(seat or {"seat": "2 Bar"})}, environ_base=address)


@pytest.mark.parametrize(
    ("reply", "told"), [("accepted", "Seat 2 is yours"), ("refused", "Refused at the table")]
)
def test_the_phone_is_told_each_step_remembers_only_a_name_that_was_taken_and_keeps_it_text(bar, reply, told):
    bar.ask()
    page = offer(bar, " <b>Ann\x1b ").location
    assert "Sending" in bar.guest.get(page).text
    [sent] = bar.orders().offers
    assert (sent.seat, sent.name, sent.game, bar.orders("Other").offers) == (2, "<b>Ann", "", ())
    bar.ask(naming=Naming(asking=(sent.id,)))
    assert "Hold both buttons at seat 2" in bar.guest.get(page).text
    assert bar.orders(naming=Naming(seated={2: sent.name}, replies={sent.id: reply})).offers == ()
    text = bar.guest.get(page).text
    assert (told in text, "&lt;b&gt;Ann" in text, "<b>Ann" in text) == (True, True, False)
    assert ("data-remember" in text) == (reply == "accepted")


@pytest.mark.parametrize("second", [{"name": "Anne"}, {"seat": "3 Bar"}])
def test_a_phone_that_corrects_its_name_or_its_seat_replaces_its_offer(bar, second):
    bar.ask()
    page = offer(bar).location
    offer(bar, **second)
    assert (len(bar.orders().offers), "in its place" in bar.guest.get(page).text) == (1, True)


def test_a_signature_is_saving_until_it_is_stored_and_lost_if_the_table_has_forgotten_it(bar):
    bar.ask(game="g", naming=Naming(unsigned=(2,)))
    page = offer(bar, sign="g 2 Bar").location
    bar.ask(game="g", naming=Naming(replies={page.split("/")[-1]: "accepted"}))
    assert "Saving" in bar.guest.get(page).text
    bar.ask()
    assert "did not reach the scores" in bar.guest.get(page).text


def test_typing_is_passed_on_for_a_few_seconds(bar):
    bar.guest.post("/offers/typing")
    assert [bar.orders().typing for bar.now_s in (7, 8)] == [True, False]


def test_an_offer_lasts_a_minute_and_keeps_its_seat_from_other_phones(bar):
    bar.ask()
    page = offer(bar).location
    assert (offer(bar).location, offer(bar, "Eve", phone=2).status_code) == (page, 409)
    bar.now_s = 59
    assert [each.name for each in bar.orders().offers] == ["Ann"]
    bar.now_s = 60
    assert (bar.orders().offers, "Nobody accepted" in bar.guest.get(page).text) == ((), True)
    assert offer(bar, "Eve", phone=2).status_code == 303


def test_a_flood_is_refused_and_the_table_gets_one_offer_for_a_seat(bar):
    bar.ask()
    assert [offer(bar, f"Name {n}").status_code for n in range(10)] == [303] * 8 + [429] * 2
    assert [each.name for each in bar.orders().offers] == ["Name 7"]
    assert offer(bar, phone=2, seat="1 Bar").status_code == 303


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": " \u200b"}, "is empty"),
        ({"name": "x" * 41}, "Shorten it to 40"),
        ({"name": "x" * 9000}, "too long"),
        ({"name": "seat 3"}, "cannot be used"),
        ({"name": "BO"}, "BO has seat 1"),
        ({"seat": "3 Bar"}, "not at any table"),
        ({"seat": "2 Nowhere"}, "not at any table"),
        ({"seat": "2 Match"}, "tournament match"),
        ({"sign": "g 2 Bar"}, "has left the screen"),
    ],
)
def test_a_bad_offer_says_why(bar, fields, words):
    bar.ask("Match", phase="call", match="1-a")
    bar.ask(seats=(1, 2), phase="lobby", naming=Naming(seated={1: "Bo"}))
    assert words in offer(bar, **fields).text
    assert bar.orders().offers == ()


def test_the_operator_turns_each_kind_of_naming_off_and_on(bar):
    bar.ask()
    offer(bar)
    for _ in range(2):
        bar.do("names/switch", off="phones")
    orders = bar.orders()
    assert (orders.phones, orders.initials, orders.offers, offer(bar).status_code) == (False, True, (), 403)
    assert "2 Bar" not in bar.guest.get("/").text
    bar.do("names/switch", off="initials")
    bar.do("names/switch", on="phones")
    assert (bar.orders().phones, bar.orders().initials) == (True, False)


def test_an_offer_that_waits_for_a_game_to_end_outlives_it_but_not_for_ever(bar):
    bar.ask(phase="reflex")
    offer(bar)
    lives = []
    for bar.now_s in range(0, 1300, 30):
        lives += [bar.now_s] * len(bar.orders(phase="reflex").offers)
    assert lives[-1] == 1170
