"""Guests ask to join, the host answers, and the night ends."""

import re

import pytest

from engine.high_scores import EVENING_GAP_S
from tests.dashboard.conftest import typed_game


def ask(bar, name, phone=1):
    return bar.guest.post("/join", data={"name": name}, environ_base={"REMOTE_ADDR": f"127.0.1.{phone}"})


def button(bar, label):
    field, value = re.search(
        rf'name="(admit|refuse)" value="([^"]+)"(?: aria-label="|>){label}',
        bar.operator.get("/operator").text,
    ).groups()
    return {field: value}


def test_nobody_can_ask_until_the_host_opens_sign_up_and_then_every_code_says_so(bar):
    assert ("not open" in ask(bar, "Ann").text, "Ask to join" in bar.guest.get("/").text) == (True, False)
    bar.do("open")
    assert ("Ask to join" in bar.guest.get("/").text, bar.orders().joining) == (True, True)
    bar.do("names/switch", off="phones")
    assert (ask(bar, "Ann").status_code, bar.orders().joining) == (400, False)


def test_a_name_is_nowhere_in_public_and_nowhere_on_file_until_it_is_admitted(bar):
    bar.do("open")
    before, page = bar.dump(), ask(bar, "<i>Zxq").location
    paths = [
        re.sub("<.*?>", "1", rule.rule) for rule in bar.app.url_map.iter_rules() if "GET" in rule.methods
    ]
    assert ([path for path in paths if "Zxq" in bar.guest.get(path).text], bar.dump()) == ([], before)
    assert (
        "Waiting for the host" in bar.guest.get(page).text
        and "<i>Z" not in bar.operator.get("/operator").text
    )
    for admit in [button(bar, "Admit &lt;i&gt;Zxq")] * 2:
        bar.do("admit", **admit)
    assert (bar.guest.get(page).location, len(bar.night.log), "Zxq" in bar.words("/")) == ("/", 2, True)


def test_admit_all_takes_only_those_whom_the_host_saw_and_one_can_be_turned_away(bar):
    bar.do("open")
    pages = [ask(bar, name, phone).location for phone, name in enumerate(["Ann", "Bo", "Cy"])]
    bar.do("admit", **button(bar, "Turn away Bo"))
    everyone = button(bar, "Admit all 2")
    ask(bar, "Di", 9)
    assert "Done: Ann, Cy signed up" in bar.words(bar.do("admit", **everyone))
    assert ("Not this time" in bar.guest.get(pages[1]).text, bool(button(bar, "Admit Di"))) == (True, True)


def test_a_latecomer_is_admitted_after_the_host_has_read_what_follows(bar):
    bar.start("ABCD", format="knockout")
    bar.ask(phase="game", match=bar.ask().id)
    ask(bar, "Eve")
    admit = button(bar, "Admit Eve")
    assert "Too late to play tonight: Eve" in bar.words(bar.tap("admit", **admit))
    bar.do("admit", **admit)
    assert (len(bar.night.players), "Asking to join" in bar.words("/operator")) == (5, False)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ann", "in tonight&#39;s list already"),
        ("BO", "Another phone"),
        ("Rude", "cannot be used"),
        ("Cat 07700 900123", "could read this phone number"),
        (" ", "is empty"),
    ],
)
def test_a_request_that_cannot_be_made_says_why(bar, name, words):
    bar.do("sign-up", name="Ann")
    bar.do("names/name", hide="rude")
    ask(bar, "Bo", 2)
    assert words in ask(bar, name).text


def test_asking_is_limited(bar):
    bar.do("open")
    assert [ask(bar, f"Name {n}").status_code for n in range(9)] == [303] * 8 + [429]
    bar.now_s += 60
    assert "waiting for the host" in ask(bar, "One more").text
    assert [ask(bar, f"Guest {n}", 2 + n).status_code for n in range(61)].count(303) == 59


@pytest.mark.parametrize("closed", [False, True])
def test_the_champion_stays_for_the_evening_and_is_gone_from_the_next(bar, closed):
    bar.start("ABC", format="knockout")
    bar.play()
    if closed:
        bar.do("close")
    bar.send(typed_game())
    assert all(re.search("Champion .*1st .*2nd .*3rd", bar.words(path)) for path in ("/", "/tv"))
    assert "You came 2nd" in bar.words("/")
    bar.now_s += EVENING_GAP_S
    for _ in range(2):
        assert not any("Champion" in bar.words(path) for path in ("/", "/tv"))
        bar.send(typed_game(game=f"next {_}"))


def test_the_page_names_the_matches_in_the_way_and_takes_them_back_in_one_tap(bar):
    bar.start("ABCDEF", format="knockout")
    for _ in range(3):
        bar.play()
    places = [4 - place for place in bar.night.group(1).result.places]
    before, correction = bar.dump(), bar.enter(1, places, reason="Slip")
    question = bar.words(bar.tap("matches/1/result", **correction))
    assert all(
        words in question for words in ("Final, won by", "Take them back", "Leave things as they stand")
    )
    assert bar.dump() == before
    assert "Done: Round 1, group 1 was corrected" in bar.words(bar.do("matches/1/result", **correction))
    assert (bar.ask().title, "This game is void" in bar.words("/games/3")) == ("Final", True)
    assert "Taken back: Final" in bar.words("/nights/1")


def test_a_refused_undo_shows_the_later_act_with_its_own_undo(bar):
    bar.start("ABCD", rounds=2)
    bar.do("matches/1/result", **bar.enter(1, [1, 2, 3, 4]))
    entered = bar.night.log[-1].entry
    bar.do("matches/1/result", action="void", reason="Spilt")
    assert "Round 1 was voided. Reason: Spilt Undo that first" in bar.words(bar.do("undo", undo=entered))


def test_an_old_page_starts_no_season_and_a_new_one_can_be_taken_back(bar):
    bar.start("AB")
    bar.play()
    bar.send(typed_game(walk_up=True, names={1: "A"}))
    scores = bar.scores
    for season in (2, 3):
        bar.do("season", season=season)
    assert "Nothing was changed. This is season 3" in bar.words(bar.do("season", season=2))
    for season in (3, 3, 2, 1):
        bar.do("season", back_from=season)
    assert (bar.scores, bool(scores["players"] and scores["seats"])) == (scores, True)


def test_the_host_can_tell_two_merges_apart_and_no_address_reports_a_rename(bar):
    bar.do("sign-up", name=["Zed", "Émile", "Sam", "Sammy", "Samuel"])
    for player in (4, 5):
        bar.do("merge", player=player, into=3)
    assert all(f"It was {name}" in bar.words("/operator") for name in ("Sammy", "Samuel"))
    assert "Sammy" not in bar.words("/nights/1")
    office = bar.words("/operator/office?renamed=1&was=Nobody")
    assert ("Nobody" in office, "Émile Sam Zed" in office) == (False, True)
