"""A phone's offer of a name, as far as the dashboard takes it."""

import pytest

from engine.messages import Naming
from tests.dashboard.conftest import typed_game


def offer(bar, name="Ann", phone=1, **seat):
    address = {"REMOTE_ADDR": f"127.0.1.{phone}"}
    return bar.guest.post("/offers", data={"name": name, **(seat or {"seat": "2 Bar"})}, environ_base=address)


@pytest.mark.parametrize(("accepted", "told"), [(True, "You are in"), (False, "Refused at the table")])
def test_the_phone_is_told_each_step_and_the_name_stays_text(bar, accepted, told):
    bar.ask()
    page = offer(bar, " <b>Ann\x1b ").location
    assert "Sending" in bar.guest.get(page).text
    [sent] = bar.orders().offers
    assert (sent.seat, sent.name, sent.played, bar.orders("Other").offers) == (2, "<b>Ann", False, ())
    for phase, words in (("lobby", "Press SLAP at seat 2"), ("game", "Hold FLIP at seat 2")):
        bar.ask(phase=phase, naming=Naming((sent,)))
        assert words in bar.guest.get(page).text
    assert bar.orders(naming=Naming(replies={sent.id: accepted})).offers == ()
    assert all(words in bar.guest.get(page).text for words in (told, "&lt;b&gt;Ann"))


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
        ({"name": "BO"}, "Bo is at seat 1"),
        ({"seat": "3 Bar"}, "not at any table"),
        ({"seat": "2 Nowhere"}, "not at any table"),
        ({"seat": "2 Match"}, "tournament match"),
        ({"played": "2 Bar"}, "no longer be signed"),
    ],
)
def test_a_bad_offer_says_why(bar, fields, words):
    bar.ask("Match", phase="call", match="1-a")
    bar.ask(seats=(1, 2), phase="lobby", names={1: "Bo"})
    assert words in offer(bar, **fields).text
    assert bar.orders().offers == ()


@pytest.mark.parametrize(
    ("live", "field"),
    [({"naming": Naming(unsigned=(2,))}, "played"), ({"phase": "game", "names": {2: "Seat 2"}}, "seat")],
)
def test_an_offer_is_for_the_game_that_its_sender_is_playing_or_has_played(bar, live, field):
    bar.ask(**live)
    assert f'name="{field}" value="2 Bar"' in bar.guest.get("/").text
    offer(bar, **{field: "2 Bar"})
    assert bar.orders().offers[0].played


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


def test_a_hidden_name_is_on_no_page_leaves_the_table_and_can_be_shown_again(bar):
    bar.send(typed_game(names={1: "Rude"}))
    bar.ask(people=("Ruder",))
    assert all(f'value="{name}"' in bar.operator.get("/operator/names").text for name in ("Rude", "Ruder"))
    for name in ("Rude", "Ruder", "Rude"):
        bar.do("names/name", hide=name)
    bar.send(typed_game(names={1: "rude"}, game="again"))
    for path in ("/", "/tv", "/records", "/leaderboard", "/games", "/games/2", "/players/1", "/api/records"):
        assert "rude" not in bar.guest.get(path).text.lower(), path
    assert bar.orders(people=("Ann", "RUDER")).renamed == {"RUDER": ""}
    assert "cannot be used" in offer(bar, "r u d e").text
    bar.do("names/name", show="Rude")
    assert [(each["name"], each["wins"]) for each in bar.records["most_wins"]] == [("Rude", 2)]


def test_an_offer_that_waits_for_a_game_to_end_outlives_it_but_not_for_ever(bar):
    bar.ask(phase="reflex")
    offer(bar)
    lives = []
    for bar.now_s in range(0, 400, 30):
        lives += [bar.now_s] * len(bar.orders(phase="reflex").offers)
    assert lives[-1] == 330
