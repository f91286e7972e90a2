"""The firmware is built once, by the code that builds it for flashing."""

from contextlib import closing

import pytest

from firmware_bridge import ports
from tests.firmware_bridge.cable import Cable
from tests.firmware_bridge.chip import Chip, build_programs
from tests.firmware_bridge.rig import Rig


@pytest.fixture(autouse=True)
def usb(monkeypatch):
    """The USB serial ports that the product sees, which are never this machine's own."""
    listed = []
    monkeypatch.setattr(ports, "comports", lambda: list(listed))
    return listed


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return build_programs(tmp_path_factory.mktemp("avr"))


@pytest.fixture
def chip(programs):
    with closing(Chip(programs)) as chip:
        yield chip


@pytest.fixture
def rig(chip):
    rig = Rig(chip)
    rig.run(20_000)
    return rig


@pytest.fixture
def cable(chip, tmp_path):
    cable = Cable(chip, tmp_path / "ttyACM0")
    yield cable
    cable.unplug()
