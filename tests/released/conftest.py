import json
import re
import shutil
import subprocess
import urllib.request
from contextlib import contextmanager
from html import unescape
from pathlib import Path

import pytest

from bench.footprint import free_port
from tests.ratscrew.conftest import own_folders  # noqa: F401
from tests.ratscrew.running import DIRECT, RATSCREW, eventually

STORED = Path(__file__).with_name("d6e5474")
EXPECTED = json.loads((STORED / "expected.json").read_text())
TYPED = ("--input", "stdin", "--headless")


def within(old, new):
    """Whether `new` has all that `old` had. An object may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def get(port, path, **headers):
    return DIRECT.open(urllib.request.Request(f"http://127.0.0.1:{port}{path}", headers=headers), timeout=30)


def answer_to(port, path):
    with get(port, path) as answer:
        return json.load(answer)


def scores(port):
    return answer_to(port, "/api/scores")


def all_games(port):
    games, path = [], "/api/games"
    while path:
        page = answer_to(port, path)
        games, path = games + page["games"], page["next"]
    return games


def words_on(port, path):
    with get(port, path) as page:
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", page.read().decode())).split())


@contextmanager
def dashboard(data):
    port = free_port()
    command = [*RATSCREW, "dashboard", "--data", data, "--port", str(port), "--host", "127.0.0.1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: scores(port))
            yield port
        finally:
            process.kill()


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(STORED / "data", tmp_path / "data")
