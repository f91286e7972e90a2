"""What a guest's phone and the TV show of a night."""

import time

import msgspec
import pytest
from playwright.sync_api import expect

from bench.footprint import free_port
from bench.phones import serving
from engine.contracts.messages import LIVE_ROUTE, Live, Orders
from engine.record import Record
from engine.replay import replay
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import Bar
from tests.dashboard.web.test_browser import Table
from tests.ratscrew.running import Running, eventually, journals, referee_of

pytestmark = pytest.mark.needs("chromium")

# Whatever of the TV's panels is off the screen, and the names that are cut to under eight letters or so.
CUT_OFF = """() => [...document.querySelectorAll(".panel, .item, #code, .row bdi, .lineup bdi, .name a")]
    .filter((part) => {
        const box = part.getBoundingClientRect();
        const narrow = box.width < Math.min(part.scrollWidth - 1, innerWidth / 13);
        return box.width && (box.bottom > innerHeight + 1 || box.right > innerWidth + 1 || narrow);
    }).map((part) => part.textContent.trim().slice(0, 40))"""


def test_a_guest_is_told_when_they_play_through_a_result_and_the_next_call(tmp_path, page):
    bar, port = Bar(tmp_path / "data"), free_port()
    bar.start([f"Guest {number}" for number in range(1, 41)], format="knockout", minutes=1)
    first, second, *_, last = bar.night.unplayed
    (tmp_path / "table.toml").write_text('dashboard.host = "127.0.0.1"')
    flags = ("--input", "stdin", "--config", tmp_path / "table.toml", "--data", bar.data, "--port", port)
    phones = {}

    def phone(player):
        phones[player] = page.context.browser.new_page(viewport=page.viewport_size)
        phones[player].goto(f"http://127.0.0.1:{port}/")
        phones[player].get_by_text("When do I play?").click()
        phones[player].locator("#everyone").get_by_text(f"Guest {player}", exact=True).click()
        phones[player].reload()
        return phones[player].locator(".prospect:visible")

    with Running(*flags) as table:
        table.expect("phase", phase="call")
        waiting, next_up, playing = phone(last.players[2]), phone(second.players[1]), phone(first.players[0])
        expect(waiting).to_contain_text("You play in about 18 min")
        expect(waiting).to_contain_text("At Table 1, seat 3")
        expect(playing).to_contain_text("You are on now")
        page.goto(f"http://127.0.0.1:{port}/players/{last.players[2]}")
        expect(page.locator(".prospect")).to_contain_text("in about 18 min")
        tv = page.context.browser.new_page(viewport={"width": 1280, "height": 720})
        tv.goto(f"http://127.0.0.1:{port}/tv")

        def press(kind, seat):
            time.sleep(0.01)  # or each settle would be filled with thousands of ignored flips
            table.type(f"{kind} {seat}")

        table.type(*(f"slap {seat}" for seat in (1, 2, 3, 4)))
        table.expect("deal")
        [journal] = eventually(lambda: [path for path in journals(bar.data) if path.stat().st_size])
        places = table.play_to_the_end(press, referee_of(journal))["places"]
        expect(playing).to_contain_text("You are through" if 1 in places[:2] else "You are out")
        for each in (tv.locator("#now"), phones[last.players[2]].locator("main")):
            expect(each).to_contain_text("Round 1, group 2")
        home = phones[first.players[0]]
        assert [home.locator(f"#standings .{mark}-row").count() for mark in ("through", "out")] == [2, 2]
        assert home.locator("#standings .standings tr").last.get_attribute("class") == "out-row"
        assert home.locator(".bracket h3").all_text_contents()[-1] == "Final"
        assert home.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator(".prospect")).not_to_contain_text("in about 18 min")

        table.expect("phase", phase="call")
        expect(next_up).to_contain_text("You are on now")
        expect(next_up).to_contain_text("At Table 1, seat 2")
    with serving(bar.data, port):  # the table was switched off during its call
        expect(tv.locator("#now")).to_contain_text("Round 1, group 2 · called to Table 1")


def test_a_bye_is_told_and_a_dashboard_in_trouble_shows_a_banner(tmp_path, page):
    bar = Bar(tmp_path / "data")
    bar.start(list("ABCDEF"), format="knockout")
    bar.ask(phase="game", match=bar.ask().id)
    *gone, alone = bar.night.group(2).players
    for player in gone:
        bar.do("withdraw", player=player)
    with serving(bar.data) as (port, _):
        page.goto(f"http://127.0.0.1:{port}/")
        page.get_by_text("When do I play?").click()
        page.locator("#everyone").get_by_text("ABCDEF"[alone - 1]).click()
        expect(page.locator(".prospect:visible")).to_contain_text("You have a bye")
        page.get_by_role("button", name="Not you?").click()
        expect(page.get_by_text("When do I play?")).to_be_visible()
        page.route("**/*", lambda route: route.fulfill(status=503))
        expect(page.locator("#offline")).to_be_visible()


def fill_the_tables(table, count):
    """Each is some way into a match."""
    for name in [f"Table {number}" for number in range(1, count + 1)]:
        orders = table.post(LIVE_ROUTE, msgspec.json.encode(Live(name, (1, 2, 3, 4), "attract")))
        match = msgspec.json.decode(orders, type=Orders).match
        record = play_match(match, table.random)
        view = replay(Record(record.header, record.presses[:3]))[0].view()
        live = Live(name, (1, 2, 3, 4), "game", match.names, match.id, view=view)
        table.post(LIVE_ROUTE, msgspec.json.encode(live))


@pytest.mark.parametrize("format_", ["points", "knockout", "stays"])
def test_all_of_the_tv_is_on_the_screen_with_64_players_and_up_to_six_tables(tmp_path, page, format_):
    bar = Bar(tmp_path / "data")
    bar.start([f"Alexandra Featherstone {number}" for number in range(64)], format=format_, minutes=1)
    for _ in range(24 if format_ == "knockout" else 2):
        bar.play()
    with serving(bar.data) as (port, _):
        for tables, height in [(1, 720), (2, 720), (3, 1080), (4, 720), (4, 1080)] + [(6, 720)] * (
            format_ != "knockout"
        ):
            page.set_viewport_size({"width": height * 16 // 9, "height": height})
            fill_the_tables(Table(bar.data, port), tables)
            page.goto(f"http://127.0.0.1:{port}/tv")
            # Loopback has no code, so this stands in its place. Then each page is turned to at once.
            page.evaluate("() => { code.innerHTML = '<svg viewBox=\"0 0 1 1\"></svg>'; }")
            for sheet in range(page.locator("#ranks > .sheet").count()):
                turn = f"[...ranks.children].forEach((sheet, index) => (sheet.hidden = index !== {sheet}))"
                assert page.evaluate(f"() => ({turn}, ({CUT_OFF})())") == [], (tables, height, sheet)
            assert all(
                page.locator("main").get_by_text(f"Featherstone {p - 1}", exact=False).count()
                for p in bar.night.players
            )


def test_the_podium_stays_on_the_tv_under_the_longest_name(tmp_path, page):
    bar = Bar(tmp_path / "data")
    bar.start([f"Wilhelmina Featherstone Cholmondeleigh {letter}" for letter in "ABCD"], format="knockout")
    bar.play()
    with serving(bar.data) as (port, _):
        for height in (720, 1080):
            page.set_viewport_size({"width": height * 16 // 9, "height": height})
            page.goto(f"http://127.0.0.1:{port}/tv")
            podium = page.locator(".podium").bounding_box()
            assert podium["y"] + podium["height"] <= height
