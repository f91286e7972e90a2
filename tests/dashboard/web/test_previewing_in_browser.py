"""Editing a sign-up list in Chromium, at the size of a small phone."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from bench.phones import serving
from dashboard.store import database, keys, nights, owners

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
    """Those that are ticked."""
    return [field.input_value() for field in page.locator(".entry:has(:checked) [name=name]").all()]


def choose_file(page, text):
    page.get_by_label("A file").set_input_files(
        {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )


def test_the_host_edits_the_list_and_adds_it(desk, tmp_path):
    desk.get_by_label("Names, one a line").fill("Wen\n" + "w" * 41)
    choose_file(desk, TICKETS)
    press(desk, "Preview")
    desk.get_by_role("checkbox", name="Yes Kit").check()
    press(desk, "Preview")
    assert names(desk) == ["Wen", "w" * 41, "Kit Lowe", "Kit Lowe 2", "Vic Nash"]

    fields(desk).nth(3).fill("Tall Kit")
    desk.get_by_label("Add Vic Nash").uncheck()
    desk.get_by_label("Add Una Park").check()
    press(desk, "Add")
    expect(desk.get_by_role("alert")).to_contain_text("Nobody was added")
    fields(desk).nth(1).fill("Will")
    desk.get_by_label("Another name").fill("wen")
    with desk.expect_navigation():
        desk.keyboard.press("Enter")
    wanted = ["Wen", "Will", "Kit Lowe", "Tall Kit", "Una Park", "wen 2"]
    assert names(desk) == wanted

    desk.get_by_label("Another name").fill("Xia")
    press(desk, "Add")
    with closing(database.connect(tmp_path)) as db:
        assert list(nights.tonight(db).players) == [owners.find(db, name) for name in [*wanted, "Xia"]]


def test_the_host_answers_a_question_and_then_chooses_other_columns(desk):
    choose_file(desk, "Vorname;Familie\nKit;Lowe\nUna;Park\n")
    press(desk, "Preview")
    desk.get_by_role("checkbox", name="Vorname").check()
    press(desk, "Preview")
    desk.get_by_label("Everyone plays").check()
    press(desk, "Preview")
    assert names(desk) == ["Kit", "Una"]

    desk.get_by_label("Add Kit").uncheck()
    desk.get_by_text("Change what is read").click()
    desk.get_by_role("checkbox", name="Familie Lowe").check()
    press(desk, "Read again")
    assert names(desk) == ["Kit Lowe", "Una Park"]
    expect(desk.get_by_text("read from “Vorname” + “Familie”")).to_be_visible()


def test_the_longest_list_comes_back_from_a_refused_add(desk):
    desk.get_by_label("Names, one a line").fill("\n".join(f"P{number}" for number in range(500)))
    press(desk, "Preview")
    press(desk, "Add")
    expect(desk.get_by_text("Nobody was added. A night takes 64")).to_be_visible()
    expect(fields(desk)).to_have_count(500)


def test_large_text_on_the_smallest_phone_stays_on_the_page(desk):
    desk.set_viewport_size({"width": 320, "height": 640})
    choose_file(desk, TICKETS.replace("RSVP", "Teilnahmebestätigungsstatus"))
    for tick in (desk.get_by_role("checkbox", name="Yes Kit"), desk.get_by_label("Add Una Park")):
        press(desk, "Preview")
        desk.evaluate("document.documentElement.style.fontSize = '200%'")
        desk.get_by_text("Change what is read").click()
        tick.check()
        assert desk.evaluate("document.documentElement.scrollWidth") <= 320
