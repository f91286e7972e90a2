"""A table sends what comes after the dashboard's cursor, and whatever goes wrong is said on both sides."""

import json
import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

from dashboard.store import database, games, recovery
from dashboard.web.state.tables import MAX_TABLES
from engine.cards import SEATS
from engine.contracts.messages import GAMES_ROUTE, LIVE_ROUTE, TOKEN_FILE, Batch, Live, token_id
from engine.contracts.scene import Scene
from engine.record import Header, Labels, Mark, Record, format_record
from ratscrew.cabinet.journal import outbox
from ratscrew.cabinet.link import dashboard_link
from ratscrew.headless.rehearsal import play_match
from tests.mishaps.conftest import HANDS, PRESSES, Venue

FOUR = ["Ann", "Bo", "Cy", "Di"]
STRANGERS = [
    (200, b"<html>Log in to the Wi-Fi</html>"),
    (400, b"Bad request"),
    (413, b""),
    (302, b""),
    (200, b"{}"),
    (200, b'{"cursor": "of another table", "faults": []}'),
    (400, b'{"error": "log in first"}'),
]


def elsewhere(backup, data):
    """A new machine with these scores, and so with a new token."""
    recovery.restore(data, backup)
    return Venue(data)


def move(table, venue):
    table.venue = venue
    table.restart()
    table.exchange()


@pytest.mark.parametrize("answer", STRANGERS)
@pytest.mark.parametrize("routes", ["/", GAMES_ROUTE])
def test_nothing_but_our_dashboard_takes_a_game(venue, table, answer, routes):
    table.play("a", "b")
    venue.impostor = lambda route, _: route.startswith(routes) and answer
    table.exchange()
    assert (table.waiting, venue.stored, bool(table.uplink.fault)) == (2, [], True)
    venue.impostor = None
    table.exchange()
    assert (table.waiting, venue.stored, table.uplink.fault) == (0, ["a", "b"], None)


def test_a_backlog_goes_in_order_and_several_to_a_request_and_only_once(venue, table):
    ids, sent = [f"game{number}" for number in range(outbox.BATCH + 5)], []
    venue.impostor = lambda route, body: route == GAMES_ROUTE and sent.append(body)
    table.play(*ids)
    table.exchange()
    venue.restart()
    table.restart()
    table.exchange()
    assert venue.stored == ids
    assert [len(msgspec.msgpack.decode(body, type=Batch).games) for body in sent] == [outbox.BATCH, 5]


@pytest.mark.parametrize("game", "abc")
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-90] + b"\0" * 30 + text[-60:], "is damaged at line 2"),
        (lambda text: text[: text.rindex(b"{")], "does not reach the game's end"),
        (lambda text: text[: text.index(b"}") + 1], "is damaged at line 1"),
        (lambda text: text + b"\n" * 5_000_000, "over 4 MB"),
        (lambda text: bytes(len(text)), "is damaged at line 1"),
        (lambda text: b"", "is damaged at line 1"),
        (None, "is missing"),
    ],
)
def test_a_game_that_cannot_be_read_is_told_once_and_holds_up_no_other(venue, table, game, spoil, cause):
    table.play("a", "b", "c")
    table.journal.close()
    path = table.path(game)
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    table.restart()
    table.exchange()
    table.play("d")
    table.exchange()
    assert (venue.stored, table.waiting) == ([each for each in "abcd" if each != game], 0)
    assert cause in table.uplink.fault and cause in venue.health and path.name[:7] in venue.health
    assert "1 game that cannot be scored" in venue.words("/operator")

    venue.do("seen", first=1, last=1)
    venue.do("send-again")
    table.exchange(after_s=dashboard_link.SHOWN_S)
    assert (table.uplink.fault, "All is well" in venue.health) == (None, True)


def test_a_journal_that_is_put_right_is_scored_when_the_operator_tries_again(venue, table):
    table.play("a", "b")
    text = table.path("a").read_bytes()
    table.path("a").write_bytes(b"")
    table.exchange()
    table.path("a").write_bytes(text)
    venue.do("send-again")
    table.exchange()
    assert (venue.stored, "cannot be scored" in venue.words("/operator")) == (["b", "a"], False)


@pytest.mark.parametrize("game", "ab")
def test_the_loss_of_a_journal_that_was_sent_is_no_alarm(venue, table, game):
    table.play("a", "b")
    table.exchange()
    table.journal.close()
    table.path(game).unlink()
    table.restart()
    table.play("c")
    table.exchange()
    assert (venue.stored, "All is well" in venue.health) == (list("abc"), True)


@pytest.mark.parametrize("lost", ["games", "games last-game", "games last-game delivered.json"])
def test_a_table_whose_journals_were_cleared_sends_its_next_games(venue, table, lost):
    table.play("a", "b")
    table.exchange()
    table.journal.close()
    for name in lost.split():
        shutil.rmtree(table.data / name) if name == "games" else (table.data / name).unlink()
    table.restart()
    table.play("c", "d", "e")
    table.exchange()
    assert (venue.stored, "All is well" in venue.health) == (list("abcde"), True)


def test_zeros_inside_the_game_in_play_are_shown_to_the_operator(venue, table):
    table.journal.begin(Header(HANDS, 1, labels=Labels(game="a")))
    table.journal.close()
    table.path("a").write_bytes(b"\0" * 50 + table.path("a").read_bytes()[50:])
    table.restart()
    table.exchange()
    assert "is damaged at line 1" in venue.health


def test_a_game_on_which_the_dashboard_fails_leaves_nothing_and_holds_up_no_other(
    venue, table, monkeypatch, caplog
):
    store = games.store
    monkeypatch.setattr(games, "store", lambda db, played, at: store(db, played, at) // (played.uid != "a"))
    table.play("a", "b")
    table.exchange()
    assert (venue.stored, len(caplog.records)) == (["b"], 2)  # the traceback, and the words
    assert "has failed on it (ZeroDivisionError)" in venue.health


def test_an_abandoned_game_is_passed_over(venue, table):
    table.play("a")
    table.write(Record(Header(HANDS, 1, labels=Labels(game="left")), marks=(Mark(5, abandoned=True),)))
    table.play("b")
    table.exchange()
    assert (venue.stored, "All is well" in venue.health) == (["a", "b"], True)


@pytest.mark.parametrize("then", ["nothing", "restart", "restore"])
def test_a_name_that_signs_a_game_which_has_been_sent_reaches_the_scores(venue, table, tmp_path, then):
    table.play("a")
    table.exchange()
    backup = venue.back_up(tmp_path / "mine.db")
    table.journal.sign(Mark(300_002, named=1, name="ANN"))
    table.play("b")
    if then == "restart":
        table.restart()
    if then == "restore":
        table.exchange()
        venue.restore(backup)
    assert "ANN" not in venue.words("/games/1")
    table.exchange()
    assert "ANN" in venue.words("/games/1")


def test_a_visiting_table_brings_only_what_it_played_there_and_takes_none_of_it_home(venue, join, tmp_path):
    home = Venue(tmp_path / "home")
    table = join("visitor", at=home, is_own=True)
    for place, game in ((home, "a"), (venue, "b"), (home, "c"), (venue, "d")):
        table.is_own = place is home
        move(table, place)
        table.play(game)
        table.exchange()
    assert (home.stored, venue.stored) == (["a", "c"], ["b", "d"])
    assert "All is well" in home.health and "All is well" in venue.health


@pytest.mark.parametrize("before", ["", "a"])
def test_a_backup_on_a_new_machine_gets_the_later_games_of_each_table(venue, join, tmp_path, before):
    own = join("first", is_own=True)
    own.play(*before)
    own.exchange()
    backup = venue.back_up(tmp_path / "mine.db")
    second = join("second")
    for table, game in ((own, "b"), (second, "c")):
        table.play(game)
        table.exchange()
    new, own.is_own = elsewhere(backup, tmp_path / "new"), False
    for table in (own, second):
        move(table, new)
    assert new.stored == [*before, "b", "c"]
    assert "No game has finished tonight" in new.words("/") or before


def test_a_spare_cabinet_keeps_its_own_games_out_of_the_scores_that_are_restored_there(venue, join, tmp_path):
    table, spare = join("table"), Venue(tmp_path / "spare")
    its_own = join("spare", at=spare, is_own=True)
    for each, game in ((table, "a"), (its_own, "a test")):
        each.play(game.replace(" ", "-"))
        each.exchange()
    spare.restore(venue.back_up(tmp_path / "mine.db"))
    its_own.exchange()
    assert spare.stored == ["a"]


def test_an_older_releases_journals_go_to_the_dashboard_that_they_were_played_for(venue, join, tmp_path):
    ours = f"address {token_id((venue.data / TOKEN_FILE).read_text().strip())}"
    labels = {"home": "", "here": ours, "away": "another token", "owed": "another token"}
    for folder in ("games", "pending"):
        (tmp_path / "old" / folder).mkdir(parents=True)
    for number, (game, label) in enumerate(labels.items(), 1):
        record = Record(Header(HANDS, 1, labels=Labels(game=game, dashboard=label)), PRESSES)
        (tmp_path / f"old/games/{number:06}-{game}.jsonl").write_bytes(format_record(record))
    (tmp_path / "old/pending/000004-owed.jsonl").touch()
    table = join("old")
    table.restart()
    table.exchange()
    assert venue.stored == ["here", "owed"]


def test_a_match_that_restored_scores_never_called_goes_on_and_is_rated_outside_the_night(
    venue, table, tmp_path
):
    venue.start(FOUR)
    backup = venue.back_up(tmp_path / "mine.db")
    match = table.exchange().match
    table.uplink.show(Scene("game", SEATS), match.id, "", "")
    venue.restore(backup)
    assert table.exchange().match.id == match.id
    table.write(play_match(match, venue.random))
    table.exchange()
    assert [player["games"] for player in venue.scores["players"]] == [1] * 4
    assert not any(group.result for group in venue.night.groups)


def test_a_match_is_not_called_again_after_a_restore_if_the_table_has_played_it(venue, table, tmp_path):
    venue.start(FOUR)
    table.exchange()
    backup = venue.back_up(tmp_path / "mine.db")
    table.play_match()
    played = venue.night.groups[0]
    venue.restore(backup)
    table.restart()
    table.uplink._report()
    assert table.uplink.orders.match is None
    assert (table.exchange().match.title, venue.night.groups[0].finish) == ("Final", played.finish)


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


@pytest.mark.parametrize("mark", ["PI_SERIAL", "MACHINE_ID"])
def test_a_table_is_its_folder_on_its_machine_whatever_files_are_there(tmp_path, monkeypatch, mark):
    monkeypatch.setattr(dashboard_link, "PI_SERIAL", tmp_path / "none")
    monkeypatch.setattr(dashboard_link, mark, machine := tmp_path / "machine")
    machine.write_text("first")
    first = dashboard_link.identity(data := tmp_path / "data")
    data.mkdir()
    assert dashboard_link.identity(data) == first
    machine.write_text("second")
    assert dashboard_link.identity(data) != first


def test_a_table_that_moves_to_another_folder_takes_up_its_name_again(venue, table, join):
    venue.start(FOUR)
    match = table.exchange().match
    venue.now_s += 60
    assert join("moved").exchange().match == match


def test_a_full_disk_is_named_on_both_and_the_table_stays_live(venue, table, monkeypatch):
    def full(*_):
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (x)")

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
    assert venue.ask(cursor="ahead") is None
    assert venue.ask(cursor="ahead", played_match=match.id) is None
    assert venue.ask(cursor="ahead", phase="game", match=match.id) == match


def test_a_long_change_holds_up_no_table_and_is_no_fault(venue, table):
    venue.start(FOUR)
    table.play("a")
    with closing(database.connect(venue.data)) as db, database.writing(db):
        assert table.exchange().match is None
        assert (table.uplink.fault, table.waiting, "Table 2 is on" in venue.health) == (None, 1, True)
    assert (bool(table.exchange().match), table.waiting) == (True, 0)


def test_a_table_that_goes_silent_is_missed(venue):
    venue.guest.post(
        LIVE_ROUTE, data=msgspec.json.encode(Live("Door", (1, 2), "attract")), headers=venue.bearer
    )
    venue.now_s += 120
    assert "Door has been silent for 2 min" in venue.health
    assert "Door is silent" in venue.words("/operator")
