"""Backups, and scores that come back by themselves."""

import shutil
from contextlib import closing

import pytest

from dashboard.disk import read_secret
from dashboard.store import backup, database, keeper, keys, recovery, soundness
from engine.cards import SEATS
from engine.messages import TOKEN_FILE
from engine.record import Mark
from hardware.scene import Scene
from ratscrew.cabinet import courier
from ratscrew.headless.rehearsal import play_match
from tests.released.conftest import EXPECTED, STORED

EIGHT = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gil", "Hal"]
PAGE = 4096


def kinds(venue):
    return [path.stem.partition("-")[2] for path in backup.kept(venue.data)]


def ratings(venue):
    return {row["name"]: (row["rating"], row["games"], row["wins"]) for row in venue.scores["players"]}


def zero_the_records(data):
    with closing(database.connect(data)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'records'").fetchone()
    with (data / database.FILE).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))


@pytest.fixture
def used(venue, table):
    """Two games are in the latest backup, and two more only in the scores."""
    for games in ("ab", "cd"):
        venue.tend(after_s=keeper.LEAST_GAP_S)
        table.play(*games)
        table.exchange()
    return venue.data / database.FILE


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b""), "was empty"),
        (lambda path: path.unlink(), "was missing"),
        (lambda path: path.write_bytes(path.read_bytes()[: 3 * PAGE]), "was damaged"),
        (lambda path: zero_the_records(path.parent), "was damaged"),
    ],
)
def test_harmed_scores_are_set_aside_and_come_back_whole(venue, table, used, harm, cause):
    before = venue.scores
    venue.keeper.pool.close()
    harm(used)
    left = used.read_bytes() if used.exists() else None
    venue.restart()
    assert venue.stored == ["a", "b"]
    assert f"The file of scores {cause}. The backup of" in venue.health
    assert "Still missing: 2 games" in venue.health
    table.exchange()
    assert (venue.stored, venue.scores) == (list("abcd"), before)
    assert "Came back: 2 games" in venue.health and "Still missing" not in venue.health
    assert [path.read_bytes() for path in venue.data.glob("damaged-1.db")] == [left] * (left is not None)
    venue.do("seen", mishap=1)
    assert "All is well" in venue.health


def test_the_log_of_an_emptied_database_is_kept(venue, used):
    venue.cut_power()
    log = used.with_name("scores.db-wal").read_bytes()
    used.write_bytes(b"")
    venue.restart()
    assert (venue.data / "damaged-1.db-wal").read_bytes() == log != b""


def test_a_cut_log_is_noticed_and_what_is_left_of_it_beats_an_older_backup(venue, table, used):
    venue.do("sign-up", name="Ann")
    log = used.with_name("scores.db-wal")
    size = log.stat().st_size
    table.play("e")
    table.exchange()
    venue.cut_power()
    log.write_bytes(log.read_bytes()[: size + 100])
    venue.restart()
    table.exchange()
    assert "had lost its latest changes" in venue.health
    assert (venue.stored, len(venue.night.players)) == (list("abcde"), 1)


def test_damage_that_a_running_dashboard_meets_is_mended(venue, table, used):
    venue.keeper.pool.close()
    zero_the_records(venue.data)
    table.play("e")
    table.exchange()
    assert "are being mended" in table.uplink.fault
    venue.tend(after_s=keeper.RETRY_S + 1)
    table.exchange()
    assert (venue.stored, table.uplink.fault) == (list("abcde"), None)


def test_scores_that_are_removed_under_a_running_dashboard_come_back(venue, table, used):
    used.unlink()
    venue.tend()
    table.exchange()
    assert venue.stored == list("abcd")


@pytest.mark.parametrize("spoilt", [1, 2])
def test_a_damaged_backup_is_passed_over(venue, table, used, spoilt, monkeypatch):
    monkeypatch.setattr(courier, "BATCH", 3)
    venue.keeper.pool.close()
    for path in [used, *backup.kept(venue.data)[:spoilt]]:
        path.write_bytes(path.read_bytes()[:PAGE])
    venue.restart()
    table.exchange()
    assert (venue.stored, "There was no good backup" in venue.health) == (list("abcd"), spoilt == 2)


def test_a_name_that_was_given_after_the_backup_comes_back(venue, table):
    table.play("a")
    table.exchange()
    venue.tend(after_s=keeper.LEAST_GAP_S)
    table.journal.amend(table.journal.text, Mark(300_002, named=1, name="ANN"))
    table.wait_for_the_disk()
    table.restart()
    table.exchange()
    (venue.data / database.FILE).unlink()
    venue.tend()
    assert "ANN" not in venue.words("/games")
    table.exchange()
    assert "ANN" in venue.words("/games")


def test_games_that_come_back_do_not_make_an_evening(venue, table, used):
    venue.now_s += 86_400
    used.unlink()
    venue.tend()
    table.exchange()
    assert len(venue.stored) == 4 and "No game has finished tonight" in venue.words("/")


def lose_the_scores(venue):
    (venue.data / database.FILE).unlink()
    venue.tend()


def test_the_matches_of_a_night_that_was_lost_whole_are_still_rated(venue, table):
    venue.start(EIGHT, rounds=2)
    for _ in range(3):
        table.play_match()
    rated = ratings(venue)
    lose_the_scores(venue)
    table.exchange()
    assert (ratings(venue), venue.night.groups) == (rated, ())


def test_a_night_of_two_tables_comes_back_to_its_champion_in_spite_of_a_new_name(venue, join):
    tables = join("first"), join("second")
    venue.start(EIGHT, rounds=3)
    venue.tend()
    venue.do("rename", player=1, name="Annie")
    while not venue.night.champion:
        matches = [(table, table.exchange().match) for table in tables]
        for table, match in matches:
            if match:
                table.write(play_match(match, venue.random))
                table.exchange()
    before = venue.night
    lose_the_scores(venue)
    for table in tables:
        table.exchange()
    assert [group.finish for group in venue.night.groups] == [group.finish for group in before.groups]
    assert (venue.night.champion, sorted(ratings(venue))) == (before.champion, EIGHT)


@pytest.mark.parametrize("is_backed_up", [True, False])
def test_a_match_in_play_goes_on_through_a_repair_and_counts(venue, table, is_backed_up):
    venue.start(EIGHT, rounds=2)
    if is_backed_up:
        venue.tend()
    table.play_match()
    table.play_match()
    match = table.exchange().match
    table.uplink.show(Scene("game", SEATS), match.id, "", "")
    lose_the_scores(venue)
    assert [table.exchange().match.id for _ in range(2)] == [match.id] * 2
    assert [group.call for group in venue.night.groups if group.started] == [match.id] * is_backed_up
    table.write(play_match(match, venue.random))
    table.exchange()
    assert sum(games for _, games, _ in ratings(venue).values()) == 12


def test_games_come_back_to_a_dashboard_that_has_a_new_address(venue, table, used):
    table.url = "http://127.0.0.1:2"
    table.restart()
    lose_the_scores(venue)
    table.exchange()
    assert venue.stored == list("abcd")


def test_a_log_that_is_removed_under_a_running_dashboard_loses_nothing(venue, used):
    used.with_name("scores.db-wal").unlink()
    venue.do("sign-up", name="Ann")
    venue.tend()
    venue.cut_power()
    venue.restart()
    assert (venue.stored, len(venue.night.players)) == (list("abcd"), 1)


def test_connections_that_cannot_write_are_not_kept(venue, table):
    table.exchange()
    for db in venue.keeper.pool._idle:
        db.execute("PRAGMA query_only = ON")
    table.play("a")
    table.exchange()
    assert "readonly" in table.uplink.fault
    venue.tend()
    table.exchange()
    assert venue.stored == ["a"]


def test_a_second_repair_does_not_bring_the_first_back_unread(venue, table, used):
    for _ in range(2):
        lose_the_scores(venue)
        table.exchange()
    assert (venue.health.count("Came back: 2 games"), "Still missing" in venue.health) == (1, False)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_restore_under_a_running_dashboard_loses_no_game(venue, table, tmp_path, is_damaged):
    table.play("a")
    table.exchange()
    (tmp_path / "mine.db").write_bytes(venue.operator.get("/operator/backup").data)
    table.play("b", "c")
    table.exchange()
    if is_damaged:
        venue.keeper.pool.close()
        zero_the_records(venue.data)
    assert "before-restore-1.db" in venue.restore(tmp_path / "mine.db").output
    table.play("d")
    table.uplink.exchange()
    table.exchange()
    assert (venue.stored, "restored from mine.db" in venue.health) == (list("abcd"), True)
    with closing(database.open_file(venue.data / "before-restore-1.db")) as old:
        assert database.progress(old).games == 3


def test_a_file_that_is_no_backup_is_refused(venue, used, tmp_path):
    (tmp_path / "rubbish").write_text("rubbish" * 100)
    assert (venue.restore(tmp_path / "rubbish").exit_code, len(venue.stored)) == (1, 4)


@pytest.mark.parametrize("renames", range(3))
def test_a_power_cut_in_the_middle_of_a_repair_loses_nothing(venue, table, used, renames):
    venue.cut_power()
    with recovery.turn(venue.data):
        recovery.mend(venue.data, soundness.Damaged("was damaged"))
    for suffix in ("-wal", "")[:renames]:
        used.with_name(f"scores.db{suffix}").rename(venue.data / f"damaged-1.db{suffix}")
    venue.restart()
    assert venue.stored == list("abcd")
    assert [path.name for path in sorted(venue.data.glob("damaged-*"))] == [
        "damaged-1.db",
        "damaged-1.db-wal",
    ]


def test_backups_follow_changes_and_closed_nights_and_are_few(venue, table):
    venue.tend(after_s=10_000)
    assert kinds(venue) == ["routine"]
    for _ in range(3):
        venue.start(EIGHT)
        venue.do("close")
        venue.tend()
    assert kinds(venue) == ["night", "night", "routine"]
    for game in "abc":
        table.play(game)
        table.exchange()
        venue.tend()
        assert (
            not venue.keeper.fault
            and database.open_file(backup.kept(venue.data)[0])
            .execute("SELECT count(*) FROM games WHERE uid = ?", [game])
            .fetchone()[0]
            == 0
        )
        venue.tend(after_s=keeper.LEAST_GAP_S)
    assert kinds(venue) == ["routine", "routine", "night", "night"]


def test_backups_are_bounded_in_size(venue, monkeypatch):
    monkeypatch.setattr(backup, "MOST_BYTES", 1)
    for _ in range(2):
        venue.start(EIGHT)
        venue.do("close")
        venue.tend()
    assert kinds(venue) == ["night", "night"]


def test_a_backup_that_would_fill_the_disk_is_a_fault_until_there_is_room(venue, monkeypatch):
    venue.start(EIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(backup, "SPARE_BYTES", 10**18)
        venue.tend(after_s=keeper.LEAST_GAP_S)
        assert ("No space left" in venue.health, kinds(venue)) == (True, ["routine"])
    venue.tend(after_s=keeper.RETRY_S + 1)
    assert ("No space left" in venue.health, kinds(venue)) == (False, ["routine", "routine"])


def test_an_older_database_is_backed_up_before_it_is_migrated(tmp_path):
    recovery.prepare(data := shutil.copytree(STORED / "data", tmp_path / "old")).close()
    [path] = backup.kept(data)
    with soundness.opened(path) as db:
        assert (soundness.version(db), soundness.verify(db).games) == (1, EXPECTED["scores"]["games"])


@pytest.mark.parametrize("name", [TOKEN_FILE, keys.COOKIE_KEY_FILE, keys.PIN_FILE])
@pytest.mark.parametrize("spoil", [lambda text: bytes(len(text)), lambda text: text[:-9], lambda text: b""])
def test_a_damaged_secret_is_made_anew_and_the_operator_is_told(venue, name, spoil, capsys):
    path = venue.data / name
    old = path.read_bytes()
    path.write_bytes(spoil(old))
    venue.tend()
    assert len(path.read_bytes()) == len(old) and path.read_bytes() != old
    assert venue.keeper.token == read_secret(venue.data / TOKEN_FILE)
    if name == keys.PIN_FILE:
        venue.sign_in(venue.operator, capsys.readouterr().err.split("PIN is ")[1][: keys.PIN_DIGITS])
    assert "was damaged" in venue.health
