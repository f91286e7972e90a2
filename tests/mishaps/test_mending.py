"""Two files of scores that mend each other, backups, and a full disk."""

import errno
import os
import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from dashboard.store import backup, database, disk, games, integrity, keys, recovery
from dashboard.store.database import COPY, FILE, FILES
from dashboard.store.disk import read_secret
from engine.contracts.messages import TOKEN_FILE
from engine.errors import RatscrewError
from ratscrew.cli import main
from tests.mishaps.conftest import Venue
from tests.released.conftest import EXPECTED, STORED

EIGHT = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gil", "Hal"]
PAGE = 4096


def patch(path, offset, text):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(text)


def zero_the_records(path):
    with closing(database.open_file(path)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'records'").fetchone()
    patch(path, (page - 1) * PAGE, bytes(PAGE))


def close_a_night(venue):
    venue.start(EIGHT)
    venue.do("close")
    venue.tend()


def is_whole(venue):
    """With the games and the sign-up of `used`, in both files."""
    assert (venue.stored, len(venue.night.players)) == (list("abcd"), 1)
    venue.upkeep.close()
    return not integrity.faults(venue.data / FILE, venue.data / COPY)


@pytest.fixture
def used(venue, table):
    """Two games are in a backup, and two more and a sign-up only in the scores."""
    table.play("a", "b")
    table.exchange()
    close_a_night(venue)
    table.play("c", "d")
    table.exchange()
    venue.do("sign-up", name="Ida")
    return venue.data


@pytest.fixture
def full_disk(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fill():
        monkeypatch.setattr(disk, "SPARE_BYTES", 10**18)
        monkeypatch.setattr(keys, "write_whole", refuse)
        return monkeypatch.undo

    return fill


HARMS = [
    (lambda path: path.write_bytes(b""), "was empty"),
    (lambda path: path.unlink(), "was missing"),
    (lambda path: path.write_bytes(path.read_bytes()[: 3 * PAGE]), "was damaged"),
    (zero_the_records, "was damaged"),
    (lambda path: patch(path, 18, b"\3"), "was damaged"),
    (lambda path: patch(path, 62, b"\1"), "was damaged"),
    (lambda path: patch(path, 63, b"\0"), "was damaged"),
    (lambda path: patch(path, 63, b"\3"), "was damaged"),
]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("harm", "cause"), HARMS)
def test_a_harmed_file_is_set_aside_and_made_again_from_the_other(venue, used, name, harm, cause):
    venue.upkeep.close()
    harm(used / name)
    left = [(used / name).read_bytes()] if (used / name).exists() else []
    venue.restart()
    assert f"{name} {cause}" in venue.health and "Nothing was lost" in venue.health
    assert [path.read_bytes() for path in used.glob("damaged-*.db") if path.name in venue.health] == left
    venue.do("seen", first=1, last=1)
    assert "All is well" in venue.health and is_whole(venue)


@pytest.mark.parametrize("name", FILES)
def test_a_file_whose_log_was_cut_is_found_to_be_behind(venue, used, name):
    venue.cut_power()
    os.truncate(used / f"{name}-wal", 100)
    venue.restart()
    assert f"{name} lacked the latest changes" in venue.health and is_whole(venue)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("old", "new"), [(b"Idaida", b"Adaida"), (b"correction TEXT", b"correctiom TEXT")])
def test_one_changed_letter_is_traced_to_its_file(venue, used, name, old, new):
    venue.upkeep.close()
    (used / name).write_bytes((used / name).read_bytes().replace(old, new))
    venue.restart()
    assert f"{name} was damaged" in venue.health and "Ida" in venue.words("/") and is_whole(venue)


def test_the_scores_can_soon_be_copied_without_their_log(venue, used, tmp_path):
    venue.tend()
    recovery.restore(tmp_path / "new", Path(shutil.copy(used / FILE, tmp_path)))
    assert is_whole(Venue(tmp_path / "new"))


def test_a_backup_that_is_damaged_on_its_way_replaces_nothing(venue, used, tmp_path, monkeypatch):
    monkeypatch.setattr(
        recovery.first_sign_in, "note", lambda data: patch(data / recovery.RESTORING, PAGE, bytes(PAGE))
    )
    mine = venue.back_up(tmp_path / "mine.db")
    venue.upkeep.close()
    with pytest.raises(RatscrewError, match="nothing has changed"):
        recovery.restore(used, mine)
    assert is_whole(venue)


def test_a_usual_start_says_nothing_and_keeps_what_the_user_put_in_the_folder(venue, used):
    (used / "scores.db.bak").write_text("mine")
    venue.cut_power()
    venue.restart()
    assert "All is well" in venue.health
    (used / FILE).unlink()
    venue.tend()
    assert (used / "scores.db.bak").read_text() == "mine"


@pytest.mark.parametrize("name", [file + suffix for file in FILES for suffix in ("", "-wal", "-shm")])
def test_a_file_that_is_removed_under_a_running_dashboard_loses_nothing(venue, used, name):
    (used / name).unlink()
    assert venue.do("rename", player=1, name="Annie").status_code == 303
    venue.upkeep.tend()
    assert venue.upkeep.must_restart
    venue.cut_power()
    venue.restart()
    assert "Annie" in venue.words("/nights/1") and is_whole(venue)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("harm", [zero_the_records, lambda path: patch(path, 18, b"\3")])
def test_damage_that_a_running_dashboard_meets_is_mended_by_its_next_start(venue, table, used, name, harm):
    venue.upkeep.close()
    harm(used / name)
    table.play("e")
    table.exchange()
    assert table.uplink.fault and venue.upkeep.must_restart
    venue.restart()
    table.exchange()
    assert (venue.stored, table.uplink.fault) == (list("abcde"), None)


def test_nothing_is_written_after_a_change_that_reached_only_one_file(venue, used, monkeypatch):
    def commit(db):
        if db.copy:
            raise OSError(errno.EIO, "lost")
        sqlite3.Connection.commit(db)

    with monkeypatch.context() as failing:
        failing.setattr(database.Database, "commit", commit)
        assert venue.do("rename", player=1, name="Annie").status_code == 503
    assert "Annie" not in venue.words("/nights/1")
    assert (venue.do("rename", player=2, name="Bob").status_code, venue.upkeep.must_restart) == (503, True)
    venue.restart()
    assert is_whole(venue)


@pytest.mark.parametrize("harm", [harm for harm, _ in HARMS])
def test_with_both_files_lost_the_latest_sound_backup_and_the_tables_do_what_they_can(
    venue, table, used, harm
):
    close_a_night(venue)
    venue.upkeep.close()
    harm(backup.kept(used)[0])
    for name in FILES:
        (used / name).write_bytes(b"")
    venue.restart()
    assert "The backup of" in venue.health and "since then is lost" in venue.health
    table.exchange()
    assert (venue.stored, venue.night.players) == (list("abcd"), ())


def test_with_no_backup_either_the_tables_send_everything(venue, table, used):
    shutil.rmtree(used / backup.FOLDER)
    for name in FILES:
        (used / name).unlink()
    venue.now_s += 86_400
    venue.tend()
    table.exchange()
    assert (venue.stored, "There was no good backup" in venue.health) == (list("abcd"), True)
    assert "No game has finished tonight" in venue.words("/")


def test_the_scores_of_a_newer_release_are_left_alone(venue, used):
    venue.upkeep.close()
    for name in FILES:
        patch(used / name, 63, b"\x63")
    with pytest.raises(RatscrewError, match="newer release"):
        recovery.prepare(used)
    assert not list(used.glob("damaged*"))


@pytest.mark.parametrize("job", ["repair", "restore"])
def test_a_power_cut_at_any_step_of_a_start_loses_nothing(venue, used, tmp_path, monkeypatch, job):
    class Cut(BaseException):
        pass

    def counting(step):
        def counted(*args, **options):
            if next(steps) >= cut_at:
                raise Cut
            return step(*args, **options)

        return counted

    mine = venue.back_up(tmp_path / "mine.db")
    if job == "restore":
        venue.do("sign-up", name="A mistake")
        shutil.copy(mine, used / recovery.RESTORING)
    venue.cut_power()
    if job == "repair":
        (used / FILE).write_bytes(b"")
    for cut_at in count():
        data, steps = shutil.copytree(used, tmp_path / f"cut-{cut_at}"), count()
        with monkeypatch.context() as cutting:
            for name in ("rename", "replace", "unlink"):
                cutting.setattr(Path, name, counting(getattr(Path, name)))
            try:
                recovery.prepare(data).close()
                break
            except Cut:
                pass
        with closing(recovery.prepare(data)) as db:
            assert [games.count(each) for each in (db, db.copy)] == [4, 4]
            assert db.execute("SELECT count(*) FROM players").fetchone()[0] == len(EIGHT) + 1
    assert cut_at > 5


def test_a_restore_under_a_running_dashboard_loses_no_game(venue, table, tmp_path):
    table.play("a")
    table.exchange()
    mine = venue.back_up(tmp_path / "mine.db")
    table.play("b", "c")
    table.exchange()
    assert "before-restore-1.db" in venue.restore(mine).output
    table.play("d")
    table.uplink._report = lambda: None  # it has yet to hear of the new cursor
    table.uplink.exchange()
    del table.uplink._report
    table.exchange()
    assert (venue.stored, "restored from mine.db" in venue.health) == (list("abcd"), True)
    with closing(database.open_file(venue.data / "before-restore-1.db")) as old:
        assert games.count(old) == 3


@pytest.mark.parametrize("harm", [harm for harm, _ in HARMS] + [lambda path: path.write_text("rubbish" * 99)])
def test_a_file_that_is_no_sound_backup_is_refused(venue, used, tmp_path, harm):
    harm(mine := venue.back_up(tmp_path / "mine.db"))
    result = venue.restore(mine)
    assert (result.exit_code, "downloaded backup" in result.output, is_whole(venue)) == (1, True, True)


def test_a_list_that_is_imported_beside_a_running_dashboard_is_in_both_files(venue, tmp_path):
    (tmp_path / "list.txt").write_text("Ann\nBo\n")
    assert CliRunner().invoke(main, f"players import {tmp_path}/list.txt --data {venue.data}").exit_code == 0
    (venue.data / FILE).unlink()
    venue.tend()
    assert len(venue.night.players) == 2


def test_a_backup_is_taken_when_a_night_closes_and_only_a_few_are_kept(venue, table):
    table.play("a")
    table.exchange()
    venue.tend()
    assert backup.kept(venue.data) == []
    for _ in range(backup.MOST + 1):
        close_a_night(venue)
    assert [path.name for path in backup.kept(venue.data)] == [f"00000{n}-night.db" for n in (5, 4, 3, 2)]


def test_an_older_database_is_backed_up_before_it_is_migrated_and_its_first_copy_is_no_repair(tmp_path):
    with closing(recovery.prepare(data := shutil.copytree(STORED / "data", tmp_path / "old"))) as db:
        assert games.count(db.copy) == EXPECTED["scores"]["games"]
        assert not db.execute("SELECT * FROM incidents").fetchall()
    [path] = backup.kept(data)
    with integrity.opened(path) as db:
        assert (integrity.version(db), games.count(db)) == (1, EXPECTED["scores"]["games"])


@pytest.mark.parametrize("lost", [None, *FILES])
def test_on_a_full_disk_it_starts_shows_its_pages_and_stores_again_once_there_is_room(
    venue, table, used, full_disk, lost
):
    venue.cut_power()
    if lost:
        (used / lost).unlink()
    make_room = full_disk()
    venue.restart()
    table.play("e")
    table.exchange()
    venue.tend()
    assert "Ida" in venue.words("/") and "Nothing new is stored" in venue.health
    assert "No space left" in table.uplink.fault
    make_room()
    venue.tend()
    table.exchange()
    assert (venue.stored, table.uplink.fault) == (list("abcde"), None)


def test_on_a_full_disk_signing_out_signs_out_and_signing_in_works(venue, full_disk):
    cookie = venue.operator.get_cookie("ratscrew").value
    make_room = full_disk()
    assert venue.do("sign-out").status_code == 303
    venue.guest.set_cookie("ratscrew", cookie)
    assert venue.guest.get("/operator/health").status_code == 302
    venue.sign_in(venue.guest, venue.pin)
    assert venue.guest.get("/operator/health").status_code == 200
    make_room()
    keys.new_pin(venue.data)
    assert venue.guest.get("/operator/health").status_code == 302


@pytest.mark.parametrize("command", ["dashboard", "dashboard --reset-pin", "play", "players import list.txt"])
def test_root_is_refused_in_another_users_folder(tmp_path, monkeypatch, command):
    (theirs := tmp_path / "theirs").mkdir()
    if os.geteuid() == 0:
        os.chown(theirs, 1234, 1234)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.chdir(tmp_path)
    Path("list.txt").write_text("Ann")
    result = CliRunner().invoke(main, f"{command} --data theirs/data")
    assert (result.exit_code, "no sudo" in result.output, list(theirs.iterdir())) == (1, True, [])


def test_a_new_pin_is_refused_for_a_mistyped_folder(tmp_path):
    result = CliRunner().invoke(main, f"dashboard --reset-pin --data {tmp_path}/typo")
    assert (result.exit_code, "no dashboard has kept scores here" in result.output) == (1, True)
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize("name", [TOKEN_FILE, keys.COOKIE_KEY_FILE, keys.PIN_FILE])
@pytest.mark.parametrize("spoil", [lambda text: bytes(len(text)), lambda text: text[:-9], lambda text: b""])
def test_a_damaged_secret_is_made_anew_and_the_operator_is_told(venue, name, spoil, capsys):
    path = venue.data / name
    old = path.read_bytes()
    path.write_bytes(spoil(old))
    venue.tend()
    assert len(path.read_bytes()) == len(old) and path.read_bytes() != old
    assert venue.upkeep.token == read_secret(venue.data / TOKEN_FILE)
    if name == keys.PIN_FILE:
        venue.sign_in(venue.operator, capsys.readouterr().err.split("PIN is ")[1][: keys.PIN_DIGITS])
    assert "was damaged" in venue.health
