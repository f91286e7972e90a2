"""The host's commands through a UART of the real depth."""

import re
import shutil
from contextlib import closing
from random import Random

import pytest

from engine.contracts.wiring import Button
from firmware_bridge import flashing
from firmware_bridge.codec import Command
from firmware_bridge.pins import BUTTON_PINS
from tests.firmware_bridge.chip import Chip
from tests.firmware_bridge.traffic import Losses, bouncing, send_commands

pytestmark = pytest.mark.needs("avr")


def test_the_model_shows_the_overruns_of_a_firmware_that_reads_too_seldom(programs, tmp_path, monkeypatch):
    monkeypatch.setattr(flashing, "SKETCH", shutil.copytree(flashing.SKETCH, tmp_path / "sketch"))
    samples = flashing.SKETCH / "samples.c"
    samples.write_text(re.sub(r"inbox_\w+\(\);", ";", samples.read_text()))
    with closing(Chip(programs._replace(image=flashing.build(tmp_path)))) as chip:
        losses = send_commands(chip, 500, 2, bouncing)
    assert losses.overruns and losses.disobeyed


@pytest.mark.parametrize(("times", "together"), [(10_000, 1), (5_000, 2)])
def test_ten_thousand_commands_during_bounces_are_all_obeyed(chip, times, together):
    assert send_commands(chip, times, together, bouncing) == Losses(overruns=0, disobeyed=0)


def test_a_burst_of_first_contacts_does_not_shut_out_a_command(rig):
    """Eight interrupts in a row, at each point of the command."""
    for bits, after_us in enumerate(range(0, 180, 3)):
        for place, button in enumerate(BUTTON_PINS):
            rig.chip.edge(rig.chip.now_us + after_us + 7 * place, button, True)
            rig.chip.edge(rig.chip.now_us + 1_000, button, False)
        rig.chip.run(9_000, Command.LAMPS.encode(bits))
    assert rig.chip.overruns == 0


def test_commands_in_the_middle_of_a_race_do_not_change_its_margin(rig):
    random = Random(1)
    for _ in range(200):
        rig.presses.clear()
        start_us = rig.chip.now_us + random.uniform(20, 340)
        rig.chip.press(start_us, Button(2, "slap"), random)
        rig.chip.press(start_us + 10, Button(1, "slap"), random)
        rig.downlink = lambda _: Command.LAMPS.encode(1) * 2
        rig.run(37_000)
        first, second = rig.presses
        assert first.button.seat == 2 and abs(second.t_us - first.t_us - 10) <= 2
