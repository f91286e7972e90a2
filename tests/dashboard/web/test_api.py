"""The games and the live view, as a program gets them."""

import json
import re

import pytest

from dashboard.web.public import api
from engine.record import format_record, parse_record
from engine.referee import Referee
from engine.replay import replay
from engine.rules import CLASSIC
from tests.dashboard.conftest import typed_game
from tests.ratscrew.table.bench import Bench


def numbers(page):
    return [game["game"] for game in page["games"]]


def header(bar, number):
    return json.loads(bar.guest.get(f"/api/games/{number}").text.splitlines()[0])


def test_a_game_is_listed_with_its_record_which_its_page_links_to(bar):
    sent = typed_game(game="abc", names={1: "Ann"}, bots={2: "easy"}, started="2026-01-02T20:00:00+00:00")
    bar.send(sent)
    assert bar.guest.get("/api/games").json == {
        "games": [
            {
                "game": 1,
                "id": "abc",
                "title": "",
                "started": "2026-01-02T20:00:00+00:00",
                "length_s": 0,
                "void": False,
                "score": None,
                "record": "/api/games/1",
                "seats": [
                    {"seat": 1, "place": 1, "name": "Ann", "player": 1, "bot": False},
                    {"seat": 2, "place": 2, "name": "Easy bot", "player": None, "bot": True},
                ],
            }
        ],
        "next": None,
    }
    assert bar.guest.get("/api/games/1").data == format_record(parse_record(sent.encode(), "sent"))
    assert 'href="/api/games/1"' in bar.guest.get("/games/1").text


def test_a_reflex_run_has_its_score_and_its_record(bar):
    bench = Bench(dealt=False)
    bench.press("slap", 1)
    while bench.scene.title != "reflex":
        bench.hold("flip", 1, 0.8)
    bench.press("flip", 1)
    bench.wait(5)
    bench.press("slap", 1)
    bench.wait(60)
    bar.send(bytes(bench.journal.text))
    assert bar.guest.get("/api/games").json["games"][0]["score"] == 0
    assert bar.guest.get("/api/games/1").data == bench.journal.text
    assert 'href="/api/games/1"' in bar.guest.get("/games/1").text


def test_paging_meets_each_game_once_while_more_arrive(bar, monkeypatch):
    monkeypatch.setattr(api, "PAGE", 2)
    assert bar.guest.get("/api/games").json == {"games": [], "next": None}
    for number in range(5):
        bar.send(typed_game(game=f"old{number}"))
    pages, path = [], "/api/games"
    while path:
        page = bar.guest.get(path).json
        pages, path = [*pages, numbers(page)], page["next"]
        bar.send(typed_game(game=f"new{len(pages)}"))
    assert pages == [[5, 4], [3, 2], [1]]
    asked = [numbers(bar.guest.get(f"/api/games?before={before}").json) for before in (0, 1, 2, 3, 999)]
    assert asked == [[], [], [1], [2, 1], [8, 7]]


@pytest.mark.parametrize("before", ["", "x", "-1", "1.5", "٣", "9" * 16])
def test_a_bad_number_is_refused_in_words(bar, before):
    answer = bar.guest.get("/api/games", query_string={"before": before})
    assert (answer.status_code, "Give a game's number" in answer.json["error"]) == (400, True)


@pytest.mark.parametrize(
    ("path", "fields", "name"),
    [
        ("rename", {"player": 1, "name": "Anne"}, "Anne"),
        ("remove", {"player": 1}, "Removed player"),
        ("names/name", {"hide": "Ann"}, "Removed player"),
    ],
)
def test_a_name_is_as_the_pages_have_it_today(bar, path, fields, name):
    bar.send(typed_game({"t_us": 1, "named": 1, "name": "Ann"}, names={2: "Bo"}, dashboard="secret"))
    assert header(bar, 1)["names"] == {"1": "Ann", "2": "Bo"}
    assert bar.guest.get("/api/games").json["games"][0]["seats"][0]["name"] == "Ann"
    assert bar.do(path, **fields).status_code == 303
    assert header(bar, 1)["names"] == {"1": name, "2": "Bo"}
    assert bar.guest.get("/api/games").json["games"][0]["seats"][0]["name"] == name
    assert not re.search(
        '"Ann"|secret', bar.guest.get("/api/games/1").text + bar.guest.get("/api/games").text
    )


def test_a_void_game_is_listed_and_one_entered_by_hand_has_no_record(bar):
    bar.start(["Ann", "Bo", "Cy", "Di"])
    match = bar.ask()
    bar.play(match)
    assert header(bar, 1)["names"] == {str(seat): name for seat, name in match.names.items()}
    bar.do("matches/1/result", action="replay", reason="Spilt drink")
    bar.do("matches/1/result", **bar.enter(1, [1, 2, 3, 4]))
    listed = [(game["void"], game["record"]) for game in bar.guest.get("/api/games").json["games"]]
    assert listed == [(False, None), (True, "/api/games/1")]
    for number, words in ((2, "entered by hand"), (3, "no game 3")):
        answer = bar.guest.get(f"/api/games/{number}")
        assert (answer.status_code, words in answer.json["error"]) == (404, True)


def test_the_live_view_has_the_race_and_none_of_its_cards(bar):
    lines = typed_game(hands={1: "5H 9C 2D", 2: "5S 4D"}) + '\n{"t_us": 300010, "seat": 2, "button": "slap"}'
    view = replay(parse_record(lines.encode(), "game"))[0].view()
    assert bar.guest.get("/api/live").json == {"tables": []}
    bar.orders(phase="game", names={1: "Ann", 2: "Seat 2"}, view=view, game="abc", resolution_us=20)
    bar.orders("Door", view=view)
    slaps = [
        {"seat": 1, "reaction_us": 300000, "margin_us": 0},
        {"seat": 2, "reaction_us": 300008, "margin_us": 8},
    ]
    assert bar.guest.get("/api/live").json["tables"] == [
        {
            "name": "Bar",
            "phase": "game",
            "names": {"1": "Ann", "2": "Seat 2"},
            "view": {
                "game": "abc",
                "counts": {"1": 4, "2": 1},
                "pile": [],
                "pile_size": 0,
                "turn": 1,
                "chances": 0,
                "locked_out": [],
                "out": [],
                "places": [],
                "race": {"pattern": "double", "slaps": slaps, "dead_heat": True, "in_doubt": False},
            },
        },
        {"name": "Door", "phase": "attract", "names": {}, "view": None},
    ]


def test_the_live_view_shows_only_the_top_three_cards_at_any_point_of_a_game(bar):
    bar.start(["Ann", "Bo", "Cy", "Di"])
    record = parse_record(bar.play(), "game")
    referee, deepest = Referee(record.header.hands, record.header.first, record.header.rules), 0
    for press in record.presses[:120]:
        referee.judge([press])
        bar.orders(phase="game", view=referee.view())
        assert re.findall('"([2-9TJQKA][CDHS])"', bar.guest.get("/api/live").text) == referee.pile[-3:]
        deepest = max(deepest, len(referee.pile))
    assert deepest > 3 and referee.races


def test_polling_makes_the_live_view_once_for_each_change(bar, monkeypatch):
    made, table = [], api._table
    monkeypatch.setattr(api, "_table", lambda live: made.append(live) or table(live))
    bar.orders(phase="game", view=Referee({1: ("5H",), 2: ("5S",)}, 1, CLASSIC).view())
    seen = {"If-None-Match": bar.guest.get("/api/live").headers["ETag"]}
    assert ({bar.guest.get("/api/live", headers=seen).status_code for _ in range(20)}, len(made)) == (
        {304},
        1,
    )
    bar.orders(phase="lobby")
    assert (bar.guest.get("/api/live", headers=seen).status_code, len(made)) == (200, 2)


def test_these_routes_and_no_others_are_open_to_another_origin(bar):
    bar.send(typed_game())
    opened = {
        (rule.rule, method)
        for rule in bar.app.url_map.iter_rules()
        for method in rule.methods
        if bar.operator.open(re.sub("<.*?>", "1", rule.rule), method=method).access_control_allow_origin
    }
    paths = ("/api/live", "/api/games", "/api/games/<int:number>", "/api/games/<path:name>")
    assert opened == {(path, method) for path in paths for method in ("GET", "HEAD", "OPTIONS")}
    missing = bar.operator.get("/api/games/9")
    assert (missing.access_control_allow_origin, missing.access_control_allow_credentials) == ("*", False)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [("/api/games?page=2", 400, "follow `next`"), ("/api/games/1f3a", 404, "not a game's number")],
)
def test_a_guess_at_the_api_gets_words_that_any_page_can_read(bar, path, status, words):
    answer = bar.guest.get(path)
    assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (status, "*")
    assert words in answer.json["error"]
