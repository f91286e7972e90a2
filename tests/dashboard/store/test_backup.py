"""Restoring from a file that is not a downloaded backup."""

import shutil
from contextlib import closing

import pytest

from dashboard.store import database, games, recovery
from engine.errors import RatscrewError


def test_a_copied_data_folder_restores_with_its_latest_games(bar, tmp_path):
    bar.start(["Al", "Bo"])
    bar.play()
    copy = shutil.copytree(bar.data, tmp_path / "copy")
    recovery.restore(tmp_path / "new", copy / database.FILE)
    with closing(database.connect(tmp_path / "new")) as db:
        assert games.count(db) == 1


@pytest.mark.parametrize(("name", "cause"), [("typo.db", "No such file"), (database.FILE, "in use")])
def test_a_mistaken_path_is_refused_and_changes_nothing(bar, name, cause):
    files = set(bar.data.iterdir())
    with pytest.raises(RatscrewError, match=cause):
        recovery.restore(bar.data, bar.data / name)
    assert set(bar.data.iterdir()) == files
