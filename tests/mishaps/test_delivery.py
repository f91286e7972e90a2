"""A game is owed until it has a receipt, and whatever goes wrong is said on both sides."""

import errno
import json
import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

from dashboard.store import database, games, keys
from dashboard.web.tables import MAX_TABLES
from engine.messages import GAMES_ROUTE, LIVE_ROUTE, Live
from engine.record import Header, Labels, Mark, Record
from ratscrew.cabinet import courier
from tests.mishaps.conftest import HANDS

FOUR = ["Ann", "Bo", "Cy", "Di"]
STRANGERS = [
    (200, b"<html>Log in to the Wi-Fi</html>"),
    (400, b"Bad request"),
    (413, b""),
    (302, b""),
    (200, b"{}"),
    (200, b'{"game": 1, "digest": "of another record"}'),
    (400, b'{"error": "log in first"}'),
]


@pytest.mark.parametrize("answer", STRANGERS)
@pytest.mark.parametrize("routes", ["/", GAMES_ROUTE])
def test_nothing_but_our_receipt_settles_a_game(venue, table, answer, routes):
    table.play("a", "b")
    venue.impostor = lambda route, _: route.startswith(routes) and answer
    table.exchange()
    assert (table.owed, venue.stored, bool(table.uplink.fault)) == (["a", "b"], [], True)
    venue.impostor = None
    table.exchange(after_s=courier.RETRY_S)
    assert (table.owed, venue.stored, table.uplink.fault) == ([], ["a", "b"], None)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-90] + b"\0" * 30 + text[-60:], "has been zeroed"),
        (lambda text: text[: text.rindex(b"{")], "has no winner"),
        (lambda text: text + b"\n" * 9_000_000, "over 4 MB"),
        (lambda text: b"", "there is no header"),
        (None, "cannot be read"),
    ],
)
def test_a_game_that_cannot_be_stored_is_listed_and_blocks_no_other(venue, table, spoil, cause):
    table.play("a", "b", "c")
    path = table.path("b")
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    table.restart()
    table.exchange()
    assert (venue.stored, table.owed) == (["a", "c"], ["b"])
    assert cause in table.uplink.fault and cause in venue.health and "000002-b.jsonl" in venue.health
    assert "1 game that cannot be scored" in venue.words("/operator")

    venue.do("give-up", game="b")
    table.exchange()
    table.restart()
    table.exchange()
    assert (table.owed, table.uplink.fault, "All is well" in venue.health) == ([], None, True)


def test_zeros_inside_the_game_in_play_are_shown_to_the_operator(venue, table):
    table.play("a")
    table.path("a").write_bytes(b"\0" * 50 + table.path("a").read_bytes()[50:])
    table.restart()
    table.exchange()
    assert "has been zeroed" in venue.health


def test_a_game_on_which_the_dashboard_fails_blocks_no_other_and_is_logged_once(
    venue, table, monkeypatch, caplog
):
    store = games.store
    monkeypatch.setattr(games, "store", lambda db, played: 1 / 0 if played.uid == "a" else store(db, played))
    table.play("a", "b")
    table.exchange()
    table.restart()
    table.exchange()
    assert (venue.stored, len(caplog.records)) == (["b"], 1)
    assert "has failed (ZeroDivisionError)" in venue.health


def test_a_finished_journal_with_no_marker_is_sent_and_an_abandoned_one_is_not(venue, table):
    table.play("a")
    table.write(Record(Header(HANDS, 1, labels=Labels(game="left")), marks=(Mark(5, abandoned=True),)))
    table.play("b")
    for marker in (table.data / "pending").iterdir():
        marker.unlink()
    table.restart()
    table.exchange()
    assert (venue.stored, "All is well" in venue.health) == (["a", "b"], True)


def test_a_visiting_table_does_not_bring_its_past_along(venue, join):
    home = join("visitor", url="http://127.0.0.1:2", token="of another bar")
    home.play("at home")
    home.journal.outbox.settle(home.journal.outbox.first())
    home.journal.close()
    visitor = join("visitor")
    visitor.play("here")
    visitor.exchange()
    assert venue.stored == ["here"]


def test_two_tables_with_one_command_are_two_tables_and_keep_their_names(venue, join):
    venue.start([*FOUR, "Ed", "Flo", "Gil", "Hal"])
    first, second = join("first"), join("second")
    matches = [first.exchange().match, second.exchange().match]
    assert set(matches[0].names.values()).isdisjoint(matches[1].names.values())
    assert sorted(group.table for group in venue.night.unplayed) == ["Table 2", "Table 3"]
    venue.restart()
    for cabinet in (second, first):
        cabinet.restart()
    assert [second.exchange().match, first.exchange().match] == matches[::-1]


def test_a_copy_of_a_tables_folder_is_another_table(venue, table, join):
    shutil.copytree(table.data, table.data.with_name("copy"))
    for cabinet in (table, join("copy")):
        cabinet.exchange()
    assert "Table 2 is on" in venue.health and "Table 3 is on" in venue.health


def test_the_operator_can_sign_in_on_a_full_disk(venue, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr(keys, "write_whole", full)
    venue.sign_in(venue.guest, venue.pin)
    assert venue.guest.get("/operator/health").status_code == 200
    monkeypatch.undo()
    keys.new_pin(venue.data)
    assert venue.guest.get("/operator/health").status_code == 302


def test_a_table_that_has_lost_its_identity_takes_up_its_name_again(venue, table):
    venue.start(FOUR)
    match = table.exchange().match
    (table.data / "table-id").write_bytes(b"\0" * 33)
    venue.now_s += 60
    table.restart()
    assert table.exchange().match == match


def test_a_full_disk_is_named_on_both_and_the_table_stays_live(venue, table, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    table.exchange()
    with monkeypatch.context() as patch:
        patch.setattr(games, "store", full)
        table.play("a", "b")
        table.exchange(after_s=3)
        assert "disk is full" in table.uplink.fault and "disk is full" in venue.health
        assert "Table 2 is on. 2 games still to send." in venue.health
    table.exchange()
    assert (venue.stored, table.uplink.fault) == (["a", "b"], None)


def test_a_table_too_many_is_told_why_and_so_is_the_operator(venue, table):
    for number in range(MAX_TABLES):
        venue.orders(f"Bar {number}")
    table.exchange()
    assert "already has 16 tables" in table.uplink.fault and "already has 16 tables" in venue.health


@pytest.mark.parametrize("change", [{"protocol": 99}, {"seats": "all"}])
def test_another_release_is_named_on_both(venue, table, change):
    def as_another_release(route, body):
        answer = venue.guest.post(route, data=json.dumps(json.loads(body) | change), headers=venue.bearer)
        return answer.status_code, answer.data

    venue.impostor = as_another_release
    table.exchange()
    assert "different releases" in table.uplink.fault and "different releases" in venue.health


def test_a_match_is_not_called_again_while_its_game_is_waiting(venue):
    venue.start(FOUR)
    match = venue.ask()
    assert venue.ask(waiting=1) is None
    assert venue.ask(waiting=1, played_match=match.id) is None
    assert venue.ask(waiting=1, phase="game", match=match.id) == match


def test_a_long_change_holds_up_no_table_and_is_no_fault(venue, table):
    venue.start(FOUR)
    table.play("a")
    with closing(database.connect(venue.data)) as db, database.writing(db):
        assert table.exchange().match is None
        assert (table.uplink.fault, table.owed, "Table 2 is on" in venue.health) == (None, ["a"], True)
    assert (bool(table.exchange().match), table.owed) == (True, [])


def test_a_table_that_goes_silent_is_missed(venue):
    venue.guest.post(
        LIVE_ROUTE, data=msgspec.json.encode(Live("Door", (1, 2), "attract")), headers=venue.bearer
    )
    venue.now_s += 120
    assert "Door has been silent for 2 min" in venue.health
    assert "Door is silent" in venue.words("/operator")
