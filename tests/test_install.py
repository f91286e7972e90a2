"""The product as a user installs it, far from the checkout."""

import os
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bench.footprint import free_port
from tests.ratscrew.running import DIRECT, Running, eventually, games_counted

ROOT = Path(__file__).parents[1]
PACKAGES = ("engine", "hardware", "firmware_bridge", "dashboard", "ratscrew")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_of_the_packages(wheel):
    files = [path for name in PACKAGES for path in (ROOT / name).rglob("*") if path.is_file()]
    ours = {
        str(path.relative_to(ROOT)) for path in files if path.suffix != ".pyc" and path.name != ".DS_Store"
    }
    assert ours - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.mark.slow
def test_the_installed_table_plays_a_game_and_serves_the_dashboard(wheel, tmp_path):
    """The new environment borrows this one's libraries, so that the test needs no network."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    [libraries] = tmp_path.glob("venv/lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", "--no-deps", wheel], check=True)
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    (tmp_path / "dashboard.py").write_text(
        "raise SystemExit('a stranger with our package name was imported')"
    )
    (tmp_path / "table.toml").write_text("[rules]\nburn = 52\n[dashboard]\nhost = '127.0.0.1'")

    command, port = [shutil.which("ratscrew", path=tmp_path / "venv/bin")], free_port()
    flags = ("--input", "stdin", "--data", "data", "--port", port)
    with Running(*flags, command=command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": ""}) as table:
        table.type("slap 1", "slap 2", "flip 1", "flip 1", "slap 2")
        assert table.expect("end")["winner"] == 1
        assert eventually(lambda: games_counted(port)) == 1
        with DIRECT.open(f"http://127.0.0.1:{port}/") as page:
            assert b"<html" in page.read()


# These run the Makefile with models of Python, sudo and Debian's tools. tests/guest runs the real ones.
MODELS = {
    "python3": """case "$*" in
        -I*) [ ! -e unfit ] || { cat unfit; exit 1; } ;;
        "-m venv"*) mkdir -p .venv/bin; cp "$0" .venv/bin/python; cp "$0" .venv/bin/ratscrew ;;
        "-m pip"*) cat >/dev/null; echo pip >>calls; [ ! -e offline ] || { touch .venv/half; exit 1; } ;;
        setup*) read answer; echo "$* $answer" >>calls ;;
        esac""",
    "sudo": '"$@"',
    "sync": "",
    "dpkg": "",
    "dpkg-query": 'grep -qsw -- "$3" calls && echo installed',
    "apt-get": 'cat >/dev/null; [ ! -e no-mirror ] && echo "apt-get $*" >>calls',
}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    for name in ("Makefile", "pyproject.toml", "tools/debian-packages"):
        shutil.copy(ROOT / name, tmp_path / name)
    for name, script in MODELS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "calls").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def make(*words):
    """Its status and output, and the calls that the models have had since the last time."""
    before = Path("calls").read_text()
    env = {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}  # and none of the settings of the make that runs us
    done = subprocess.run(["make", *words], env=env, input="y\n", text=True, capture_output=True, timeout=60)
    return done.returncode, done.stdout + done.stderr, Path("calls").read_text().removeprefix(before)


def test_make_cabinet_installs_what_is_missing_and_leaves_the_answer_to_the_question(clone):
    status, _, calls = make("cabinet", "ARGS=--data night")
    assert status == 0
    assert {"libevdev2", "libegl1", "python3-venv"} <= set(calls.split())
    assert calls.endswith("\npip\nsetup --service --data night y\n")
    assert make("cabinet")[2] == "setup --service y\n"
    os.utime(".venv/.play", (0, 0))  # as after a pull that changes pyproject.toml
    assert make("cabinet")[2] == "pip\nsetup --service y\n"
    assert make("remove-cabinet")[2] == "setup --remove-service y\n"


def test_make_cabinet_does_nothing_on_an_unfit_machine(clone):
    (clone / "unfit").write_text("The cure.")
    status, said, calls = make("cabinet")
    assert (status, "The cure." in said, calls, (clone / ".venv").exists()) == (2, True, "", False)


def test_make_cabinet_stops_at_a_package_that_it_cannot_have(clone):
    (clone / "no-mirror").touch()
    status, said, calls = make("cabinet")
    assert (status, "run `make cabinet` again" in said, calls) == (2, True, "")


def test_a_failed_first_install_starts_afresh_and_a_failed_update_keeps_the_libraries(clone):
    (clone / "offline").touch()
    assert make("cabinet")[0] == 2
    (clone / "offline").unlink()
    assert make("cabinet")[0] == 0
    assert not (clone / ".venv/half").exists()

    (clone / ".venv/library").touch()
    os.utime(".venv/.play", (0, 0))
    (clone / "offline").touch()
    assert [make("cabinet")[2], make("cabinet")[2]] == ["pip\n", "pip\n"]
    assert (clone / ".venv/library").exists()
