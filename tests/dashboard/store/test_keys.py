import os
import stat

import pytest

from dashboard.store import keys
from dashboard.store.disk import kept_secret


@pytest.mark.parametrize(
    "make", [keys.new_pin, lambda data: kept_secret(data / keys.COOKIE_KEY_FILE)], ids=["pin", "key"]
)
def test_a_secret_is_whole_on_the_disk_before_it_gets_its_name(tmp_path, monkeypatch, make):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda _: synced.append({path: path.read_text() for path in tmp_path.iterdir()})
    )
    make(tmp_path)
    [path] = tmp_path.iterdir()
    assert [list(files.values()) for files in synced if path not in files] == [[path.read_text()]]


def test_only_its_owner_can_read_a_secret_and_it_is_made_once(tmp_path):
    path = tmp_path / keys.COOKIE_KEY_FILE
    assert kept_secret(path) == kept_secret(path) != ""
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
