"""The real server in Chromium, at the size of a small phone."""

from contextlib import closing
from http.client import HTTPConnection
from random import Random

import msgspec
import pytest
from playwright.sync_api import expect

from bench.phones import serving
from dashboard.store import keys
from engine.contracts.messages import GAMES_ROUTE, LIVE_ROUTE, TOKEN_FILE, Live, Match, Orders
from engine.record import format_record
from engine.rules import CLASSIC
from ratscrew.headless.rehearsal import as_batch, play_match

pytestmark = pytest.mark.needs("chromium")


class Table:
    def __init__(self, data, port):
        self.port, self.random = port, Random(1)
        self.bearer = {"Authorization": f"Bearer {(data / TOKEN_FILE).read_text().strip()}"}

    def post(self, route, body):
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", route, body, self.bearer)
            answer = connection.getresponse()
            assert answer.status == 200
            return answer.read()

    def ask(self):
        live = msgspec.json.encode(Live("Bar", (1, 2, 3, 4), "attract"))
        return msgspec.json.decode(self.post(LIVE_ROUTE, live), type=Orders).match

    def play(self, match):
        self.post(GAMES_ROUTE, as_batch(format_record(play_match(match, self.random))))


def test_a_finished_game_appears_on_the_leaderboard(tmp_path, page):
    with serving(tmp_path) as (port, _):
        page.goto(f"http://127.0.0.1:{port}/leaderboard")
        expect(page.locator("#banner")).to_contain_text("0 games")
        table = Table(tmp_path, port)
        table.play(Match("", "", {1: "", 3: ""}, CLASSIC))
        expect(page.locator("#games")).to_contain_text("beat")
        table.play(Match("", "", {1: "Ann", 3: "Bo"}, CLASSIC))
        expect(page.locator("#rated")).to_contain_text("Ann")


def test_a_night_of_23_reaches_its_champion_through_every_mishap(tmp_path, page):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()
        page.wait_for_load_state()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def add(names):
        page.get_by_label("Names, one a line").fill("\n".join(names))
        press("Preview")
        press("Add")

    def open_match(title):
        page.get_by_role("link", name=title).click()

    pin = keys.new_pin(tmp_path)
    with serving(tmp_path) as (port, child):
        table = Table(tmp_path, port)
        page.goto(f"http://127.0.0.1:{port}/operator")
        page.get_by_label("PIN").fill(pin)
        page.keyboard.press("Enter")
        add([f"Player {number}" for number in range(1, 23)] + ["W" * 40])
        press("See how long")
        expect(page.get_by_text("this takes about")).to_contain_text("1 h 49 min")
        press("Start the night")
        first = table.ask()
        table.play(first)

        page.get_by_text("Add players").click()
        add(["Late Lou"])
        expect(page.locator("#matches")).to_contain_text("Late Lou")
        page.get_by_text("Withdraw a player").click()
        page.get_by_label("Who is leaving").select_option(label=first.names[1])
        press("Withdraw")
        press("Go ahead")

        called = table.ask()
        open_match(called.title)
        press(f"Play without {called.names[1]}")
        press("Go ahead")
        match = table.ask()
        assert list(match.names.values()) == list(called.names.values())[1:]
        child.kill()

    with serving(tmp_path, port):
        assert table.ask() == match
        table.play(match)
        result = page.locator("#results").get_by_role("link", name=first.title)
        before = result.text_content()
        open_match(first.title)
        for place in page.locator("select[name^=place]").all():
            place.select_option(str(len(first.names) + 1 - int(place.input_value())))
        page.get_by_label("Reason").fill("Read upside down")
        press("Save the result")
        press("Go ahead")
        expect(result).not_to_have_text(before)
        open_match(first.title)
        press("Undo")
        expect(result).to_have_text(before)

        page.get_by_role("link", name="Tonight").click()
        while match := table.ask():
            assert first.names[1] not in match.names.values()
            table.play(last := match)
        assert last.title == "Final"
        assert page.locator(".champion h1").text_content() in last.names.values()
        page.get_by_role("link", name="Draw and log").click()
        expect(page.get_by_text("Late Lou arrived")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
