"""Who is let in, and how often the PIN may be tried."""

import os
import re

import pytest
from click.testing import CliRunner

from dashboard.store import keys
from dashboard.web.state.rate_limit import RateLimit
from engine.contracts.messages import GAMES_ROUTE
from ratscrew.cli import main
from tests.dashboard.conftest import form_token, typed_game
from tests.ratscrew.running import run


def phone(bar, number):
    client = bar.app.test_client()
    client.environ_base["REMOTE_ADDR"] = f"127.0.1.{number}"
    return client


def test_a_guest_can_make_an_offer_and_change_nothing_else(bar):
    """Every route is sent every field that any form has, and the whole database is compared."""
    bar.send(typed_game(names={1: "Ann", 2: "Bo"}))
    bar.start(["Ann", "Bo", "Cy", "Di"])
    bar.ask("Door", seats=(1,))
    token = form_token(bar.guest, "/operator/sign-in")
    fields = {
        "csrf_token": token,
        "name": "Eve",
        "seat": "1 Door",
        "player": 1,
        "hide": "Ann",
        "off": "phones",
    }
    before, statuses = bar.dump(), {}
    for rule in bar.app.url_map.iter_rules():
        path = re.sub("<.*?>", "1", rule.rule)
        for method in rule.methods - {"GET", "HEAD", "OPTIONS"}:
            statuses[path] = bar.guest.open(path, method=method, data=fields).status_code
            assert bar.operator.open(path, method=method).status_code in (400, 401) or "typing" in path, path
        if "GET" in rule.methods:
            closed = path.startswith("/operator") and "sign-in" not in path
            assert (bar.guest.get(path).location == "/operator/sign-in") == closed, path
    assert len(statuses) >= 22
    assert {path: status for path, status in statuses.items() if status not in (401, 403)} == {
        "/offers": 303,
        "/offers/typing": 204,
        "/join": 303,
    }
    assert [offer.name for offer in bar.orders("Door", seats=(1,)).offers] == ["Eve"]
    assert bar.dump() == before


def test_after_thirty_tries_in_a_minute_nobody_signs_in_until_the_next(bar):
    bar.now_s = 60
    assert [bar.sign_in(phone(bar, n % 6), "0").status_code for n in range(30)] == [403] * 30
    assert bar.sign_in(phone(bar, 6), bar.pin).status_code == 429
    assert bar.operator.get("/operator").status_code == 200
    bar.now_s = 120
    assert bar.sign_in(phone(bar, 6), bar.pin).status_code == 303


def test_each_address_has_five_tries_of_its_own():
    tries = RateLimit(5, 30)
    for number in (2, 1, 3):
        assert [tries.allow(f"127.0.1.{number}", 0) for _ in range(6)] == [True] * 5 + [False]


@pytest.mark.parametrize(("now_s", "allowed"), [(59.9, 0), (60.0, 1), (75.5, 2), (1000.0, 5)])
def test_each_try_comes_back_a_minute_later_and_a_refused_one_costs_nothing(now_s, allowed):
    tries = RateLimit(5, 30)
    for tried_s in (0, 10, 20, 30, 40, 50, 55):
        tries.allow("127.0.0.1", tried_s)
    assert sum(tries.allow("127.0.0.1", now_s) for _ in range(9)) == allowed


def test_a_guest_gets_the_pages_styles_and_is_told_of_a_page_that_is_not_there(bar):
    with bar.guest.get("/static/style.css") as styles:
        assert (styles.status_code, bar.guest.get("/nowhere").status_code) == (200, 404)


def test_a_game_is_stored_only_with_the_whole_token(bar):
    right = bar.bearer["Authorization"]
    for wrong in ("", "Bearer ", right[:-1], right + "0", "Bearer é"):
        response = bar.operator.post(GAMES_ROUTE, data=typed_game(), headers={"Authorization": wrong})
        assert response.status_code == 401
    assert bar.scores["games"] == 0


def test_with_no_pin_on_file_nobody_is_the_operator(bar):
    (bar.data / keys.PIN_FILE).unlink()
    assert [bar.sign_in(bar.guest, pin).status_code for pin in ("", bar.pin)] == [403, 403]
    assert [client.get("/operator").status_code for client in (bar.guest, bar.operator)] == [302, 302]


def test_a_copy_of_the_cookie_is_refused_after_signing_out_and_other_phones_stay_in(bar):
    copy, other = bar.app.test_client(), bar.app.test_client()
    bar.sign_in(other, bar.pin)
    copy.set_cookie("ratscrew", bar.operator.get_cookie("ratscrew").value)
    token = form_token(copy, "/operator")
    bar.do("sign-out")
    assert copy.post("/operator/sign-up", data={"csrf_token": token, "name": "Eve"}).status_code == 403
    assert [client.get("/operator/backup").status_code for client in (copy, other)] == [302, 200]


def test_a_second_tab_that_was_already_open_signs_in(bar):
    tabs = [form_token(bar.guest, "/operator/sign-in") for _ in range(2)]
    for token in tabs:
        assert (
            bar.guest.post("/operator/sign-in", data={"pin": bar.pin, "csrf_token": token}).status_code == 303
        )


def test_guessing_cannot_lock_out_a_host_who_can_run_the_command_on_the_page(bar):
    command = re.search("<code>ratscrew (.*?)</code>", bar.guest.get("/operator/sign-in").text)[1]
    key = CliRunner().invoke(main, command).stdout.rpartition("spare key: ")[2]
    for guess in range(60):
        bar.sign_in(phone(bar, guess % 12), "0")
    assert bar.sign_in(bar.guest, key[:-2]).status_code == 429
    assert (bar.sign_in(bar.guest, key).status_code, bar.operator.get("/operator").status_code) == (303, 302)


@pytest.mark.parametrize("flags", [["--reset-pin"], ["--restore", "backup.db"]])
def test_with_no_data_flag_a_folder_that_was_never_used_is_refused(tmp_path, flags):
    result = run(
        "dashboard", *flags, env=os.environ | {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    )
    assert (result.returncode, "Give its folder with --data" in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []
