"""The preview of a sign-up list."""

import re
from io import BytesIO

import pytest


def names(response):
    return re.findall(r'name="name" value="(.*?)"', response.text)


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
    assert ">Add<" in bar.do("preview", list="p1\nAnn").text
    page = bar.do("preview", list="p1\nAnn\nBo").text
    assert "Already in" in page
    assert "Take out 1." in page
    assert ">Add<" not in page


def test_the_page_asks_for_the_column(bar):
    listed = "Wer;Wo\nAnn;Bonn\n"
    assert "Which column" in bar.do("preview", list=listed).text
    assert names(bar.do("preview", list=listed, list_column=1, list_headed="on")) == ["Ann"]
    assert names(bar.do("preview", list=listed, list_column=[1, 2])) == ["Wer Wo", "Ann Bonn"]
    assert names(bar.do("preview", list="Day, Jo", list_column=0)) == ["Day, Jo"]


def test_typed_names_and_a_file_are_both_taken(bar):
    response = bar.do("preview", list="Ann\nBo", file=upload(b"Name,Paid\nbo,yes\nCy,no"))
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
