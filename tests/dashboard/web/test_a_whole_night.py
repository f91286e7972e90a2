"""A night on its guests' phones and on the TV, in Chromium. `SHOTS=FOLDER` keeps pictures of it."""

import json
import os
import re
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from unittest.mock import patch

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from bench.year import sample_run
from dashboard.web import page_cache
from engine.contracts.messages import Naming
from engine.record import Record, format_record
from engine.replay import replay
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import five_races
from tests.dashboard.web.test_guests_in_a_browser import CUT_OFF

pytestmark = pytest.mark.needs("chromium")

RANKS = ["45678T", "56789", "23456", "23456"]
NAMES = [
    "Ann",
    "Bo",
    "Chloé",
    "Dev",
    "Émile",
    "Fay",
    "Gus",
    "Hal",
    "Ivy",
    "Jo",
    "Kit",
    "Alexandra Featherstone",
]
# Whether something else lies over any corner of each of these.
COVERED = """(parts) => parts.filter((part) => {
    const box = part.getBoundingClientRect();
    const ys = [box.top + 9, box.bottom - 9];
    const points = [box.left + 9, box.right - 9].flatMap((x) => ys.map((y) => [x, y]));
    return points.some((point) => !part.contains(document.elementFromPoint(...point)));
}).map((part) => part.className)"""


@contextmanager
def served(bar):
    """On loopback, where a header stands for each phone's own address."""

    def application(environ, start_response):
        return bar.app(environ | {"REMOTE_ADDR": f"127.0.1.{environ.get('HTTP_PHONE', 0)}"}, start_response)

    server = make_server("127.0.0.1", 0, application, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        with patch.object(page_cache, "RUSH_S", 0):  # on a clock that stands still, a rush would never end
            yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


def final_with_a_record(match):
    """Five times over, the fourth card makes a double, and seat 1 takes it in 151 ms."""
    suits = dict(zip(match.names, "HSDC", strict=True))
    hands = {seat: [f"{rank}{suits[seat]}" for rank in ranks] for seat, ranks in enumerate(RANKS, 1)}
    lines = [{"format": 1, "hands": hands, "match": match.id, "game": "final"}]
    for start_us in range(0, 25_000_000, 5_000_000):
        lines += [{"t_us": start_us + seat, "seat": seat, "button": "flip"} for seat in hands]
        lines += [{"t_us": start_us + 151_004, "seat": 1, "button": "slap"}]
    return "\n".join(map(json.dumps, lines))


def shoot(page, name, whole=True):
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=whole)


def test_twelve_guests_ask_from_their_own_phones_are_admitted_and_play_to_a_champion(bar, page):
    bar.send(five_races(900_000, names={1: "Ann"}))
    with served(bar) as site:
        host = page
        host.goto(f"{site}/operator")
        host.get_by_label("PIN").fill(bar.pin)
        host.keyboard.press("Enter")
        host.get_by_role("button", name="Open sign-up").click()
        phones = {}
        for number, name in enumerate(NAMES):
            phones[name] = phone = page.context.browser.new_page(viewport=page.viewport_size)
            phone.set_extra_http_headers({"Phone": str(number)})
            phone.goto(site)
            phone.locator("#join").get_by_label("Your name").fill(name)
            shoot(phone, "join")
            phone.get_by_role("button", name="Ask to join").click()
            expect(phone.get_by_text("Waiting for the host")).to_be_visible()
        phones["Bo"].goto(f"{site}/records")  # he has wandered off the page
        host.get_by_role("button", name="Admit Ann").click()
        shoot(host, "admit")
        host.get_by_role("button", name="Admit all 11").click()
        phones["Bo"].goto(site)
        for name, phone in phones.items():
            expect(phone.locator(".prospect:visible")).to_contain_text(
                re.compile(f"{name}.*in the draw", re.S)
            )
            expect(phone.locator("#join")).to_be_hidden()
        host.get_by_label("Format").select_option("knockout")
        expect(host.get_by_label("Points rounds", exact=True)).to_be_hidden()
        host.get_by_role("button", name="Start the night").click()
        for phone in phones.values():
            expect(phone.locator(".prospect:visible")).to_contain_text("You play")
        shoot(phones["Jo"], "playing")

        while (match := bar.ask()).title != "Final":
            bar.play(match)
        assert not bar.send(final_with_a_record(match))
        told = []
        for phone in phones.values():
            expect(phone.locator(".prospect:visible h1")).to_contain_text(re.compile("You came|the champion"))
            told.append(phone.locator(".prospect:visible h1").inner_text().split()[-1])
        assert sorted(told) == sorted(["champion", "2nd", "3rd", "4th", *["5th"] * 2, *["7th", "10th"] * 3])
        shoot(phone, "ending")
        expect(phone.locator("tr[aria-current]")).to_contain_text(name)
        phone.get_by_role("link", name="Your page").click()
        expect(phone.get_by_role("heading", name=name)).to_be_visible()

        for height in (720, 1080):
            page.set_viewport_size({"width": height * 16 // 9, "height": height})
            page.goto(f"{site}/tv")
            expect(page.locator(".champion")).to_contain_text(match.names[1])
            expect(page.locator(".news")).to_contain_text("Fastest slap: 151.0 ms")
            shoot(page, f"tv-{height}", whole=False)
            assert page.locator(".champion, .podium").evaluate_all(COVERED) == []
            assert page.evaluate(CUT_OFF) == []


def test_every_page_fits_320_px_with_large_text_and_an_update_keeps_what_was_opened_or_scrolled(bar, page):
    for slap_us in (400_000, 300_000):
        bar.send(five_races(slap_us, names={1: NAMES[-1], 2: "Ann"}))
    bar.send(format_record(sample_run(bar.random)))
    bar.start(NAMES, format="knockout")
    for _ in range(3):
        bar.play()
    record = play_match(match := bar.ask(), bar.random)
    view = replay(Record(record.header, record.presses[:60]))[0].view()
    bar.ask(phase="game", match=match.id, names=match.names, view=view)
    bar.ask("Door", naming=Naming(unsigned=(1, 2)))
    bar.guest.post("/join", data={"name": "Maximiliana Longbottom"})
    page.set_viewport_size({"width": 320, "height": 640})
    page.add_init_script(
        "addEventListener('DOMContentLoaded', () => (document.documentElement.style.fontSize = '200%'))"
    )
    with served(bar) as site:
        page.goto(f"{site}/operator")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        page.get_by_label("PIN").fill(bar.pin)
        page.keyboard.press("Enter")
        page.wait_for_url("**/operator")
        too_wide, rules = [], [rule for rule in bar.app.url_map.iter_rules() if "GET" in rule.methods]
        for path in sorted({re.sub("<.*?>", number, rule.rule) for rule in rules for number in "134"}):
            if bar.operator.get(path).mimetype == "text/html" and path != "/tv":
                page.goto(site + path)
                page.locator("details").evaluate_all("(all) => all.forEach((each) => (each.open = true))")
                shoot(page, "large" + path.replace("/", "-"))
                if page.evaluate("document.documentElement.scrollWidth") > 320:
                    too_wide.append(path)
        assert too_wide == []

        page.goto(f"{site}/nights/1")
        page.locator(".bracket").evaluate("(bracket) => (bracket.scrollLeft = 99)")
        bar.do("rename", player=3, name="Bob")
        expect(page.locator(".bracket")).to_contain_text("Bob")
        assert page.locator(".bracket").evaluate("(bracket) => bracket.scrollLeft") == 99
        page.goto(f"{site}/players/1")
        page.locator("summary").first.click()
        bar.do("rename", player=1, name="Alex")
        expect(page.get_by_role("heading", name="Alex", exact=True)).to_be_visible()
        assert page.locator("details").first.evaluate("(details) => details.open")

        page.goto(site)
        expect(page.locator(".last-race")).to_contain_text(re.compile(r"Last race: .*, (by|in) [\d.]+ ms"))
