"""Which games a name covers, and what the phone is told, in a whole pub."""

import pytest

from ratscrew.table.events import RecordBroken
from tests.names.conftest import enter_initials


def test_a_newcomer_who_asks_for_a_seat_has_it_from_the_next_game_and_nothing_before(pub):
    pub.press("slap", 1, 2)
    pub.play(2, 1)
    pub.press("flip", 2)
    phone = pub.send("Dan", 2)
    assert pub.told(phone) == "A game is on"
    pub.play(2, 1)
    assert pub.told(phone) == "Hold both buttons at seat 2"
    pub.hold_both(2)
    pub.sync()
    assert (pub.told(phone), pub.scene.newcomers, pub.names) == ("Seat 2 is yours", {2: "Dan"}, {})
    assert "Dan" not in str(pub.venue.records)
    pub.play(1, 2)
    assert pub.games == [{}, {}, {2: "Dan"}]
    pub.wait(60)
    pub.sync()
    assert pub.told(phone) == "You have left seat 2"


def test_initials_sign_their_own_run_and_not_the_one_before(pub):
    pub.press("slap", 1)
    pub.play_reflex(1, 0.2)
    pub.play_reflex(1, 0.5)
    enter_initials(pub, 1, "NEW")
    pub.hold_both(1)
    pub.sync()
    held = [(each["name"], each["score"]) for each in pub.venue.records["reflex_scores"]]
    assert held == [("Seat 1", 11_400), ("NEW", 7_800)]


def test_signing_covers_one_game_and_the_phone_says_so_only_once_it_is_stored(pub):
    pub.press("slap", 1, 2)
    pub.play(1, 2)
    pub.play(1, 2)
    phone, pub.is_linked = pub.send("Fay", 2, sign=True), False
    pub.hold_both(2)
    pub.wait(6)
    pub.sync()
    assert pub.told(phone) == "The table is not answering"
    pub.is_linked = True
    pub.play(1, 2)
    assert (pub.told(phone), pub.games) == ("Your name is on game 2", [{}, {2: "Fay"}, {}])


def test_a_game_cannot_be_signed_once_its_result_has_gone_and_the_seat_stays_with_whoever_took_it(pub):
    pub.press("slap", 1, 2)
    pub.play(1, 2)
    pub.press("slap", 1)
    pub.give("Ivy", 1)
    assert "that result has left the screen" in pub.send("Jon", 1, sign=True, phone=2).text.lower()
    pub.play(1, 2)
    assert pub.games == [{}, {1: "Ivy"}]


def test_a_signature_that_cannot_be_stored_is_refused_with_the_reason(pub):
    pub.press("slap", 2)
    pub.give("Cat", 1)
    pub.play(1, 2)
    assert "Cat has seat 1" in pub.send("cat", 2, sign=True).text
    assert "has been signed" in pub.send("Eve", 1, sign=True).text
    phone = pub.send("Bo", 2, sign=True)
    for _ in range(2):
        pub.wait(1)
        pub.press("flip", 1)
    pub.sync()
    assert (pub.phase, pub.told(phone), pub.games) == ("game", "Too late to sign", [{1: "Cat"}])


def test_a_named_seat_that_is_asked_for_in_its_game_keeps_its_name_on_that_result(pub):
    pub.press("slap", 2)
    pub.give("Cat", 1)
    pub.press("flip", 1)
    pub.send("Eve", 1, phone=2)
    pub.play(1, 2)
    pub.hold_both(1)
    assert (pub.names, pub.games, pub.scene.newcomers) == ({1: "Cat"}, [{1: "Cat"}], {1: "Eve"})


def test_a_question_stays_until_it_is_answered(pub):
    pub.press("slap", 1, 2)
    pub.play(1, 2)
    pub.send("Dora", 1)
    pub.send("Eve", 1, sign=True, phone=2)
    pub.hold_both(1)
    assert (pub.scene.newcomers, pub.names, pub.scene.questions[1].offer.name) == ({1: "Dora"}, {}, "Eve")


def test_initials_that_are_hidden_sign_nothing(pub):
    pub.host("names/name", hide="ab")
    pub.press("slap", 1, 2)
    pub.play(1, 2)
    enter_initials(pub, 1, "AB")
    pub.sync()
    pub.hold_both(1)
    assert (pub.answer(1), pub.scene.naming.unsigned) == ("Pick other letters", (1, 2))


def test_after_a_restart_the_phone_offers_to_try_again(pub):
    phone = pub.send("Ann", 1)
    pub.venue.restart()
    pub.restart_table()
    assert pub.told(phone) == "This offer is over"
    assert 'value="1 Table 2"' in pub.venue.guest.get(phone.location).text


def test_the_slap_that_joins_accepts_no_strangers_name(pub):
    for seat in (1, 2, 3, 4):
        pub.send(f"Eve{seat}", seat)
    pub.press("slap", 1, 2)
    assert (pub.phase, list(pub.scene.players), pub.names) == ("lobby", [1, 2], {})


def test_a_table_with_no_dashboard_just_plays_and_its_initials_count_later(pub):
    pub.is_linked = False
    pub.restart_table()
    pub.press("slap", 1, 2)
    pub.play(1, 2)
    enter_initials(pub, 1, "AL")
    pub.hold_both(1)
    pub.play(1, 2, slap_s=0.2)
    pub.wait(31)
    assert (pub.phase, pub.scene.ranking, pub.seen(RecordBroken)) == ("attract", None, [])
    pub.is_linked = True
    pub.sync()
    assert pub.games == [{1: "AL"}, {}]


def test_the_table_celebrates_the_records_that_the_site_announces_of_all_four_kinds(pub):
    def watch_the_result():
        site, before = pub.venue.words("/tv"), len(told)
        pub.wait(16)
        told[:] = [(each.category, each.name, each.value) for each in pub.seen(RecordBroken)]
        assert site.count("It was") == len(told) - before

    told = []
    pub.give("Ann", 1)
    pub.give("Bo", 2)
    for winner, slap_s in ((2, 0.4), (2, 0.4), (1, 0.3), (1, 0.3), (1, 0.3), (1, 0.3)):
        pub.venue.now_s += 30
        pub.play(winner, 3 - winner, slap_s=slap_s)
        watch_the_result()
    pub.press("slap", 1)
    for slap_s in (0.5, 0.4):
        pub.play_reflex(1, slap_s)
        watch_the_result()
    assert told == [
        ("fastest_slaps", "Ann", 301_000),
        ("most_wins", "Ann", 3),
        ("longest_streaks", "Ann", 3),
        ("longest_streaks", "Ann", 4),
        ("reflex_scores", "Ann", 9000),
    ]


def test_a_signature_can_break_a_record_while_the_result_is_up(pub):
    pub.press("slap", 1, 2)
    for _ in range(3):
        pub.play(1, 2)
        pub.give("Ann", 1, sign=True)
    pub.wait(0.5)
    assert (pub.scene.broken.new.name, pub.scene.broken.new.words) == ("Ann", "3 in a row")


def test_the_host_puts_a_name_right_or_takes_it_off_and_no_resending_brings_it_back(pub):
    pub.press("slap", 2)
    pub.give("Amn", 1)
    pub.play(1, 2)
    phone = pub.give("Bo", 2, sign=True)
    assert "has another seat" in pub.venue.do("names/games/1", seat=1, name="bo").text
    pub.host("names/games/1", seat=1, name="Ann")
    pub.host("names/games/1", seat=2, off="")
    assert (pub.names, pub.scene.questions) == ({1: "Ann"}, {})
    pub.host("send-again")
    assert (pub.games, pub.told(phone)) == ([{1: "Ann"}], "The host has changed game 1")
    assert [each["name"] for each in pub.venue.records["most_wins"]] == ["Ann"]
    assert pub.venue.guest.get(f"/players/{pub.player('Amn')}").status_code == 404


@pytest.mark.parametrize("act", ["remove", "rename", "merge"])
@pytest.mark.parametrize("is_seated", [False, True])
def test_an_old_name_never_returns_by_itself_and_is_free_for_somebody_new(pub, act, is_seated):
    pub.give("Rita", 1)
    pub.give("Bo", 2)
    pub.play(1, 2)
    pub.venue.do("sign-up", name="Rose" if act == "merge" else "Cy")
    pub.is_linked = False
    pub.play(1, 2)
    pub.wait(0 if is_seated else 60)
    pub.host(act, player=pub.player("Rita"), name="Rose", into=3)
    pub.venue.restart()
    pub.is_linked = True
    pub.sync()
    if is_seated:
        pub.play(1, 2)
    now = {2: "Bo"} if act == "remove" else {1: "Rose", 2: "Bo"}
    assert (pub.games, pub.names) == ([now] * (2 + is_seated), now if is_seated else {})
    pub.wait(60)
    pub.give("Rita", 1)
    pub.play(1)
    assert pub.games[-1] == {1: "Rita"}
