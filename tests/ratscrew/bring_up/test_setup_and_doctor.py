"""`setup` and `doctor`, as far as they go without a GPIO chip. tests/kernel has the rest."""

import json
import os
import socket
import subprocess

import pytest
from click.testing import CliRunner

from bench.footprint import free_port
from engine.errors import RatscrewError
from engine.wiring import Button, Lamp
from hardware.gpio.pinout import Pinout
from ratscrew.bring_up import checks, service
from ratscrew.cli import main
from ratscrew.config.reading import load_config
from ratscrew.config.saving import save_wiring
from tests.ratscrew.running import run

PINOUT = Pinout({Button(2, "slap"): 4, Button(2, "flip"): 9}, {Lamp(2, "turn"): 5}, frozenset({9}))


def fake_command(folder, monkeypatch, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")


@pytest.fixture
def ordinary_user(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() or 1)


@pytest.mark.parametrize(
    "old",
    [
        "",
        "\ufeff# Ours\r\n[Seats.1]\r\nslap = 9\r\n[GPIO]\r\nService = 3\r\n[rules]\r\nburn\xa0= 2\r\n",
    ],
)
def test_the_wiring_is_saved_and_nothing_else_is_lost(tmp_path, old):
    path = tmp_path / "table.toml"
    path.write_bytes(old.encode())
    copy = save_wiring(path, PINOUT, "flat")
    config = load_config(path)
    assert (config.pinout, config.input, config.layout) == (PINOUT, "gpio", "flat")
    assert (copy.read_bytes() if copy else b"") == old.encode()
    assert (config.presets["classic"].burn, "# Ours" in path.read_text()) == (
        (2, True) if "Ours" in old else (1, False)
    )


def test_setup_names_a_mistake_in_the_old_file_and_leaves_it_alone(tmp_path):
    (tmp_path / "table.toml").write_text("[sound]\nvolum = 3")
    assert "Did you mean 'volume'" in run("setup", input="").stderr
    assert (tmp_path / "table.toml").read_text() == "[sound]\nvolum = 3"


@pytest.mark.needs("systemd")
def test_systemd_accepts_the_unit(tmp_path, ordinary_user):
    unit = tmp_path / service.UNIT.name
    unit.write_text(service.service_files(tmp_path / 'a 100% "odd" $name.toml', tmp_path)[service.UNIT])
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (result.returncode, unit.name in result.stderr) == (0, False), result.stderr
    assert 'a 100%% \\"odd\\" $$name.toml"' in unit.read_text()


def test_the_service_is_shown_installed_and_removed(tmp_path, monkeypatch, ordinary_user):
    script = 'echo "$@" >>calls; case $1 in systemctl | sync) ;; *) "$@" ;; esac'
    fake_command(tmp_path, monkeypatch, "sudo", script)
    unit, limits = tmp_path / "ratscrew.service", tmp_path / "journald.conf"
    monkeypatch.setattr(service, "UNIT", unit)
    monkeypatch.setattr(service, "LOG_LIMITS", limits)
    CliRunner().invoke(main, ["setup", "--service"], input="n\n")
    assert not unit.exists()
    shown = CliRunner().invoke(main, ["setup", "--service"], input="y\n").output
    assert unit.read_text() in shown and limits.read_text() in shown
    assert "User=root" not in shown
    assert "is removed" in CliRunner().invoke(main, ["setup", "--remove-service"]).output
    assert (unit.exists(), limits.exists()) == (False, False)
    assert (tmp_path / "calls").read_text().replace(str(tmp_path), "etc").splitlines() == [
        "tee etc/ratscrew.service.new",
        "sync etc/ratscrew.service.new",
        "mv -f etc/ratscrew.service.new etc/ratscrew.service",
        "tee etc/journald.conf.new",
        "sync etc/journald.conf.new",
        "mv -f etc/journald.conf.new etc/journald.conf",
        "systemctl daemon-reload",
        "systemctl enable ratscrew.service",
        "sync --file-system etc",
        "systemctl disable --now ratscrew.service",
        "rm -f etc/ratscrew.service etc/journald.conf etc/ratscrew.service.new etc/journald.conf.new",
        "sync --file-system etc",
        "systemctl daemon-reload",
    ]


def test_a_write_that_is_cut_short_leaves_the_old_service(tmp_path, monkeypatch):
    fake_command(tmp_path, monkeypatch, "sudo", '[ "$1" = tee ] && head -c 3 >"$2"; exit 1')
    unit = tmp_path / "ratscrew.service"
    unit.write_text("the old unit")
    with pytest.raises(RatscrewError, match="sudo tee"):
        service.install({unit: "the new unit"})
    assert unit.read_text() == "the old unit"


def test_the_service_is_never_roots(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(RatscrewError, match="must not run as root"):
        service.service_files(tmp_path, tmp_path)


def test_doctor_passes_a_sound_machine():
    result = run("doctor", "--port", free_port())
    assert (result.returncode, "failed" in result.stdout) == (0, False), result.stdout


def test_doctor_names_every_fault_in_one_run(tmp_path):
    (tmp_path / "table.toml").write_text("[sound]\nvolum = 3")
    broken = os.environ | {"SDL_VIDEODRIVER": "x11", "DISPLAY": "", "SDL_AUDIODRIVER": "none"}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ("--input", "gpio", "--data", "table.toml/data", "--port", taken.getsockname()[1])
        result = run("doctor", "--json", *flags, env=broken)
    failed = [check["check"] for check in json.loads(result.stdout)["checks"] if check["status"] == "failed"]
    assert (result.returncode, failed) == (1, ["configuration", "chip", "display", "sound", "disk", "port"])


def test_under_voltage_is_read_from_the_kernel_and_from_the_firmware(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "HWMON", tmp_path)
    (tmp_path / "hwmon1").mkdir()
    (tmp_path / "hwmon1/name").write_text("rpi_volt\n")
    for alarm, throttled, low in (("0", "0x80008", False), ("1", "0x0", True), ("0", "0x50000", True)):
        (tmp_path / "hwmon1/in0_lcrit_alarm").write_text(f"{alarm}\n")
        fake_command(tmp_path, monkeypatch, "vcgencmd", f"echo throttled={throttled}")
        if low:
            with pytest.raises(RatscrewError, match="under-voltage"):
                checks.power()
        else:
            assert checks.power() == "no under-voltage"
