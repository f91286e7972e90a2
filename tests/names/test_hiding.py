"""What is hidden is nowhere to be seen, and showing it again restores everything."""

import re

import pytest
from msgspec.structs import replace

from engine.contracts.messages import Naming
from tests.dashboard.conftest import five_races, typed_game
from tests.dashboard.store.test_high_scores import hide

NAME = "Zxqvw"
# A game's record keeps the time of every press, and one of those may happen to have the same digits.
MARKS = {NAME: NAME, "217.3 ms": r"\b217(\.3)? ms|(?<!t_us\": )217300", "11,028": "11,?028"}
PRIVATE = ("/operator/names", "/operator/backup")  # the list of what is hidden, and the scores themselves


def answers(pub, phones):
    """From every route that the application has, for the guests and the operator, and from the screen."""
    found = {}
    for rule in pub.venue.app.url_map.iter_rules():
        if "GET" in rule.methods and rule.rule not in PRIVATE:
            values = (
                [phone.location.split("/")[-1] for phone in phones]
                if "id_" in rule.arguments
                else range(1, 9)
            )
            for path in {re.sub("<.*?>", str(value), rule.rule) for value in values}:
                answer = (pub.venue.operator if "operator" in path else pub.venue.guest).get(path)
                found[path] = answer.status_code, re.sub(r"[\d.]+ \w+ free", "", answer.text)
    return found | {"screen": (200, repr(replace(pub.scene, naming=Naming())))}


def leaks(found):
    return {
        (mark, path)
        for mark, pattern in MARKS.items()
        for path, (_, text) in found.items()
        if re.search(pattern, text, re.IGNORECASE)
    }


@pytest.mark.parametrize("on_the_screen", ["result", "reflex result", "match", "records"])
def test_no_route_has_a_hidden_name_or_score_and_all_is_as_before_once_they_are_shown(pub, on_the_screen):
    phones = [pub.give(NAME, 1), pub.give("Ann", 2)]
    pub.play(1, 2, slap_s=0.4)
    pub.play(1, 2, slap_s=0.4)
    pub.play(2, 1, slap_s=0.2163)
    pub.press("slap", 1)
    pub.play_reflex(2, 0.231)
    if on_the_screen == "result":
        pub.venue.send(five_races(400_000, names={1: "Cy"}))
        pub.press("slap", 1)
        pub.hold("flip", 1, 0.8)
        pub.play(1, 2, slap_s=0.4)
    elif on_the_screen == "match":
        pub.venue.start([NAME, "Ann"], rounds=2)
        pub.wait(10)
        pub.sync()
        pub.press("slap", *pub.scene.players)
        assert (pub.phase, bool(pub.table.mode.match)) == ("game", True)
    elif on_the_screen == "records":
        pub.wait(30)
    pub.sync()
    before = answers(pub, phones)
    assert len(before) > 60 and {mark for mark, _ in leaks(before)} == MARKS.keys()
    assert any(path == "screen" for _, path in leaks(before))

    for act in ("hide", "show"):
        for score in list(MARKS)[1:]:
            hide(pub.venue, score, act)
        pub.host("names/name", **{act: NAME.lower()})
        if act == "hide":
            assert leaks(answers(pub, phones)) == set()
    assert answers(pub, phones) == before


@pytest.mark.parametrize("in_a_match", [False, True])
def test_someone_who_is_hidden_and_shown_again_in_their_seat_keeps_their_name_and_their_win(pub, in_a_match):
    if in_a_match:
        pub.venue.start(["Ann", "Bo"])
        pub.sync()
        pub.press("slap", *pub.scene.players)
    else:
        pub.give("Ann", 1)
        pub.give("Bo", 2)
        pub.press("flip", 1)
    names = pub.names
    pub.host("names/name", hide="Ann")
    pub.restart_table()
    assert list(pub.names.values()) == ["Bo"]
    pub.host("names/name", show="Ann")
    assert pub.names == names
    pub.press("slap", *names)
    pub.play(*names)
    assert pub.games == [names]


def test_a_game_that_is_taken_up_again_shows_no_name_until_the_dashboard_has_answered(pub):
    pub.give("Ann", 1)
    pub.press("flip", 1)
    pub.is_linked = False
    pub.restart_table()
    assert (pub.phase, pub.names) == ("game", {})


@pytest.mark.parametrize("hidden", ["Ann", "Bob"])
def test_there_is_no_banner_if_the_record_or_the_one_that_it_beat_is_hidden(pub, hidden):
    pub.give("Ann", 1)
    pub.give("Bob", 2)
    pub.play(2, 1, slap_s=0.3)
    pub.play(1, 2, slap_s=0.2)
    for act in ("hide", "show"):
        pub.host("names/name", **{act: hidden})
        assert ("It was" in pub.venue.words("/tv"), bool(pub.scene.broken)) == (act == "show",) * 2


def test_when_one_slap_is_hidden_the_next_best_of_that_game_counts(pub):
    pub.give("Ann", 1)
    pub.press("slap", 2)
    pub.press("flip", 1)
    for step in range(10_000):
        if pub.phase == "game":
            pub.play_a_moment(1, 2, pause_s=0.2 + step / 1000)
    pub.sync()
    [best] = pub.venue.records["fastest_slaps"]
    hide(pub.venue, f"{best['reaction_us'] / 1000:.1f} ms")
    [next_best] = pub.venue.records["fastest_slaps"]
    assert (next_best["game"], next_best["reaction_us"] > best["reaction_us"]) == (1, True)
    assert pub.venue.words("/games/1").count("hidden a time in this race") == 1


@pytest.mark.parametrize(
    "typed", ["Rude\ufe0f", "Ru\u034fde", "R\u057dde", "Easy bot\ufe0f", "Removed\u034f player"]
)
def test_a_hidden_or_reserved_name_cannot_be_had_in_disguise(pub, typed):
    pub.host("names/name", hide="Rude")
    assert ("cannot be used" in pub.send(typed, 1).text, pub.scene.questions) == (True, {})


def test_a_merged_players_page_leads_to_the_other_and_a_removed_one_has_none(bar):
    for name in ("Sam", "Sammy"):
        bar.send(typed_game(names={1: name}, game=name))
    bar.do("merge", player=1, into=2)
    assert bar.guest.get("/players/1").location == "/players/2"
    bar.do("remove", player=2)
    assert "No player has this page" in bar.guest.get("/players/1", follow_redirects=True).text


def test_hiding_and_showing_a_typing_mistake_leaves_nothing(bar):
    before = [line for line in bar.dump() if "revision" not in line]
    for act in ("hide", "show"):
        bar.do("names/name", **{act: "Rdue"})
    assert [line for line in bar.dump() if "revision" not in line] == before


def test_a_game_that_comes_while_its_name_is_hidden_counts_once_that_is_shown(bar):
    bar.do("names/name", hide="Rude")
    bar.send(typed_game(names={1: "rude"}))
    assert bar.records["most_wins"] == []
    bar.do("names/name", show="Rude")
    assert [each["name"] for each in bar.records["most_wins"]] == ["rude"]
