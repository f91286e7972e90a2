import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard import signup
from dashboard.judging import judge
from dashboard.names import MAX_NAME, name_key, parse_name, tidy
from engine.errors import RatscrewError
from engine.record import parse_record
from tests.dashboard.conftest import typed_game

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


@given(
    st.text(st.characters() | st.sampled_from("e \u2000\u0301\u0316\ufe0f\u200d\uff9e’"), max_size=MAX_NAME)
)
def test_a_name_has_the_key_that_databases_hold_for_it(name):
    stored = re.sub(r"[\s\u200c\u200d]", "", unicodedata.normalize("NFKC", name).casefold()).replace("’", "'")
    assert name_key(name) == stored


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
