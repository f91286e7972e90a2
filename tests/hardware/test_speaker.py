"""The sounds, and the speaker with and without a device."""

from array import array
from contextlib import closing

import pygame
import pytest

from hardware.speaker import RATE, Speaker, samples, waves


@pytest.mark.parametrize("name", waves())
def test_a_sound_is_short_audible_and_ends_without_a_click(name):
    wave = waves()[name]
    loud, soft = array("h", samples(wave, 1)), array("h", samples(wave, 0.25))
    assert len(loud) < 1.5 * RATE
    assert max(loud) > 8000
    assert max(soft) == pytest.approx(max(loud) / 4, abs=1)
    assert abs(loud[0]) + abs(loud[-1]) < 50


@pytest.mark.parametrize(("volume", "playing"), [(70, True), (0, False)])
def test_sounds_reach_the_mixer_unless_the_volume_is_zero(volume, playing):
    with closing(Speaker(volume)) as speaker:
        speaker.play(["flip"])
        assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == playing
        assert speaker.fault is None


def test_with_no_device_it_is_silent_and_says_why(monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    with closing(Speaker(70)) as speaker:
        speaker.play(["flip"])
        assert "No sound device" in speaker.fault
    assert capfd.readouterr() == ("", "")
