"""The preview of a sign-up list."""

import html
import re
from io import BytesIO

import pytest


def names(response):
    """Those that are ticked."""
    return re.findall(r'(?s)name="take" value="\d+" checked.*?name="name" value="(.*?)"', response.text)


def carried(response):
    return html.unescape(re.search(r'name="entries" value="(.*?)"', response.text)[1])


def upload(data):
    return BytesIO(data), "list.csv"


def test_limits_are_refused_with_nothing_stored(bar):
    assert "Shorten it to 40" in bar.do("preview", list="x" * 41).text
    assert "over 1 MB" in bar.do("preview", list="Ann\n" * 250_001).text
    assert "501 entries" in bar.do("preview", list="Ann\n" * 501).text
    assert "64 players" in bar.do("sign-up", name=[f"P{n}" for n in range(65)]).text
    assert bar.night.players == ()


def test_those_already_in_count_towards_a_full_night(bar):
    bar.do("sign-up", name=[f"P{n}" for n in range(63)])
    assert "A night takes" not in bar.do("preview", list="p1\nAnn").text
    page = bar.do("preview", list="p1\nAnn\nBo").text
    assert "Already in" in page
    assert "Untick 1." in page


def test_the_page_asks_for_the_column(bar):
    listed = "Wer;Wo\nAnn;Bonn\n"
    assert "Which column" in bar.do("preview", list=listed).text
    assert names(bar.do("preview", list=listed, list_column=1)) == ["Ann"]
    assert names(bar.do("preview", list=listed, list_column=[1, 2])) == ["Ann Bonn"]
    assert names(bar.do("preview", list="Day, Jo", list_column=0)) == ["Day, Jo"]


def test_the_page_asks_who_plays_and_shows_each_answer(bar):
    listed = "Name,Kommst du?\nAnn,Ja\nBo,Ja\nCy,Nein\nBo,Nein"
    for stale in ([], ["Part=1"]):
        asked = bar.words(bar.do("preview", list=listed, list_pick=stale))
        assert "Who plays?" in asked
        assert "Kommst du? Ja Ann Nein Cy, Bo" in asked
    response = bar.do("preview", list=listed, list_pick="Kommst du?=Ja")
    assert names(response) == ["Ann"]
    assert bar.words(response).count("Kommst du? Nein") == 2
    assert names(bar.do("preview", list=listed, list_all="on")) == ["Ann", "Cy", "Bo"]


@pytest.mark.parametrize(
    ("typed", "cause"), [("ann", "Ann is in the list twice"), ("Bo 07700 900123", "phone number")]
)
def test_a_refused_add_shows_the_preview_again_with_the_edits(bar, typed, cause):
    entries = carried(bar.do("preview", list="Ann\nBo\nCy"))
    response = bar.do("sign-up", entries=entries, name=["Ann", typed, "Cyd", "Di"], take=[0, 1])
    assert (response.status_code, names(response)) == (400, ["Ann", typed, "Di"])
    assert cause in response.text
    assert 'value="Cyd"' in response.text
    assert bar.night.players == ()


@pytest.mark.parametrize("name", ["Al 07700 900123", "al@x.example", "x" * 41])
def test_a_name_that_is_sent_with_no_preview_is_checked_too(bar, name):
    assert bar.do("sign-up", name=name).status_code == 400
    assert bar.night.players == ()


def test_typed_names_and_a_file_are_both_taken(bar):
    response = bar.do("preview", list="Ann\nBo", file=upload(b"Name,Paid\nbo,yes\nCy,yes"))
    assert names(response) == ["Ann", "Bo", "Cy"]
    assert "read from “Name”" in response.text


@pytest.mark.parametrize(("data", "cause"), [(b"PK\x03\x04", "workbook"), (b'"Al\nBo', "Line 1: a quote")])
def test_a_bad_file_loses_nothing_that_was_typed(bar, data, cause):
    response = bar.do("preview", list="Ann Typed", file=upload(data))
    assert response.status_code == 400
    assert cause in response.text
    assert "Ann Typed</textarea>" in response.text


def test_an_empty_or_damaged_form_gets_a_message(bar):
    assert "no names" in bar.do("preview", list=" ").text
    assert "damaged" in bar.do("preview", check="", entries="[1]").text


def test_a_preview_that_was_tampered_with_and_a_list_of_endless_lines_are_refused(bar):
    for nested in ("[" * 100_000, '[{"x":' * 20_000):
        assert bar.do("preview", check="", entries=nested).status_code == 400
    assert "over 70,000 lines" in bar.do("preview", list="-\n" * 499_000).text


def test_names_are_added_from_a_preview_that_carries_a_large_list(bar):
    assert bar.do("sign-up", name="Ann", saved="Ann,é" + "é" * 490_000).status_code == 303
