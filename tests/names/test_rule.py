import unicodedata
from contextlib import closing

import pytest

from dashboard import signup
from dashboard.judging import judge
from dashboard.store import database, migrations
from engine.errors import RatscrewError
from engine.names import name_key, parse_name, tidy
from engine.record import parse_record
from tests.dashboard.conftest import Bar, typed_game

BLANKS = [
    *"\u3164\ufe0f\u034f\u180e\u17b4\u206a\ufffc\u2800\U000e0041\U000e0100\U0001d159",
    "\ufe0f \u200d\xa0\ufe00",
]


@pytest.mark.parametrize("blank", BLANKS, ids=ascii)
def test_a_name_in_which_nothing_shows_is_empty(blank):
    with pytest.raises(RatscrewError, match="the name is empty"):
        parse_name(blank)
    record = parse_record(typed_game(names={"1": "Al", "2": blank}).encode(), "game")
    assert judge(record).labels.names == {1: "Al"}
    entries, _ = signup.read(f"1. Al\n2. {blank}\n3. Bo")
    assert [entry.name for entry in entries if not entry.left_out] == ["Al", "Bo"]


@pytest.mark.parametrize(
    "name", ["\u2764\ufe0f", "\U0001f469\u200d\U0001f680", "葛\U000e0100", "\ufe0fAl", "?"]
)
def test_what_shapes_a_visible_name_stays_in_it(name):
    assert parse_name(name) == name


@pytest.mark.parametrize(
    "names",
    [
        ["O'Neil", "O’Neil", "o´neil", "O`Neil", "OʼNEIL", "O' Neil"],
        ["Rude", "Rude\ufe0f", "Ru\u034fde", "Ｒｕｄｅ", "𝐑𝐮𝐝𝐞", "Rud\u0435", "r u d e", "Ru\u200dde"],
        ["Zoë", "ZOE\u0308", "Zo\u0451"],
        ["Ian", "\u0406an", "\u0399AN"],
        ["Νίκος", "ΝΊΚΟΣ"],
        ["Straße", "STRASSE"],
        ["Ann-Li", "Ann–Li"],
    ],
)
def test_names_that_look_the_same_are_one(names):
    assert len(set(map(name_key, names))) == 1


def test_names_that_can_be_told_apart_stay_apart():
    names = [
        "ALI",
        "ALL",
        "AL1",
        "Marnie",
        "Mamie",
        "Bo",
        "B0",
        "Zoe",
        "Zoë",
        "Иван",
        "Инна",
        "美咲",
        "美",
        "🐀",
        "🐁",
    ]
    assert len(set(map(name_key, names))) == len(names)


def test_stored_players_whose_names_look_the_same_stay_two_and_the_operator_is_told(tmp_path):
    names = ["Rude", "Rude\ufe0f"]
    with closing(database.open_file(tmp_path / database.FILE, "mode=rwc")) as db:
        migrations.MIGRATIONS[0](db)
        db.execute("PRAGMA user_version = 1")
        db.executemany("INSERT INTO players (name, key) VALUES (?, ?)", [(n, n.lower()) for n in names])
    bar = Bar(tmp_path)
    assert f"The names {names[0]} and {names[1]} look the same" in bar.words("/operator/health")
    for number, name in enumerate([*names, names[1], "RUDE", "rude"]):
        bar.send(typed_game(names={1: name}, game=str(number)))
    assert [(each["player"], each["wins"]) for each in bar.records["most_wins"]] == [(1, 3), (2, 2)]
    bar.do("merge", player=2, into=1)
    assert [each["wins"] for each in bar.records["most_wins"]] == [5]
    bar.undo()
    assert [each["wins"] for each in bar.records["most_wins"]] == [3, 2]


def test_accents_merge_all_along_a_long_line():
    assert tidy("Rene\u0301e, " * 500) == ("Renée, " * 500).strip()


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0301\u200b\u0316", "\u0f73", "\uff9e\u0334"], ids=ascii)
def test_a_heap_of_marks_is_refused_and_never_sorted_whole(marks, monkeypatch):
    normalize = unicodedata.normalize

    def only_short(form, text):
        assert len(text) <= 200
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", only_short)
    heap = "a" + marks * 2_000
    assert name_key(heap)
    with pytest.raises(RatscrewError, match="Shorten it to 40"):
        parse_name(heap)
    entries, _ = signup.read(f"Al\n{heap}")
    assert [entry.line for entry in entries if "Shorten it to 40" in entry.fault] == [2]
