"""Editing a sign-up list in Chromium, at the size of a small phone."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from bench.phones import serving
from dashboard.store import database, keys, nights, players

pytestmark = pytest.mark.needs("chromium")

TICKETS = """First name,Last name,Nickname,E-mail,RSVP
Kit,Lowe,,kit@one.example,Yes
Una,Park,,una@one.example,No
Kit,Lowe,,kit@two.example,Yes
Vic,Nash,,vic@one.example,Yes
"""


@pytest.fixture
def desk(tmp_path, page):
    pin = keys.new_pin(tmp_path)
    with serving(tmp_path) as (port, _):
        page.goto(f"http://127.0.0.1:{port}/operator")
        page.get_by_label("PIN").fill(pin)
        page.keyboard.press("Enter")
        yield page


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def fields(page):
    return page.get_by_label("Name", exact=True)


def names(page):
    return [field.input_value() for field in fields(page).all()]


def choose_file(page, text):
    page.get_by_label("A file").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )


def test_the_host_edits_the_list_and_adds_it(desk, tmp_path):
    desk.get_by_label("Names, one a line").fill("Wen\n" + "W" * 41)
    choose_file(desk, TICKETS)
    press(desk, "Preview")
    assert names(desk) == ["Wen", "W" * 41, "Kit Lowe", "Kit Lowe 2", "Vic Nash"]
    expect(desk.get_by_role("button", name="Add", exact=True)).to_have_count(0)

    fields(desk).nth(1).fill("Will")
    fields(desk).nth(3).fill("Tall Kit")
    press(desk, "Take out Vic Nash")
    press(desk, "Put back Una Park")
    desk.get_by_label("Another name").fill("wen")
    with desk.expect_navigation():
        desk.keyboard.press("Enter")
    wanted = ["Wen", "Will", "Kit Lowe", "Una Park", "Tall Kit", "wen 2"]
    assert names(desk) == wanted

    desk.get_by_label("Another name").fill("Xia")
    press(desk, "Add")
    with closing(database.connect(tmp_path)) as db:
        assert list(nights.tonight(db).players) == [players.find(db, name) for name in [*wanted, "Xia"]]


def test_the_host_answers_a_question_and_then_chooses_other_columns(desk):
    choose_file(desk, "Vorname;Familie\nKit;Lowe\nUna;Park\n")
    press(desk, "Preview")
    desk.get_by_role("checkbox", name="Vorname").check()
    desk.get_by_label("The first row is headings").check()
    press(desk, "Preview")
    assert names(desk) == ["Kit", "Una"]

    press(desk, "Take out Kit")
    desk.get_by_text("Change what is read").click()
    desk.get_by_role("checkbox", name="Familie").check()
    press(desk, "Read again")
    assert names(desk) == ["Kit Lowe", "Una Park"]
    expect(desk.get_by_text("read from “Vorname” + “Familie”")).to_be_visible()
