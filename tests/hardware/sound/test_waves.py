"""The sounds themselves."""

from array import array
from math import log10, sin, tau

import pytest

from hardware.sound.synth import RATE, loudness_db
from hardware.sound.waves import sounds

SOUNDS = {name: array("h", samples) for name, samples in sounds().items()}


def heard_db(name):
    return loudness_db([level / 32_767 for level in SOUNDS[name]])


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_is_short_audible_and_ends_without_a_click(name):
    sound = SOUNDS[name]
    assert len(sound) < 2.2 * RATE
    assert -27 < heard_db(name) < -7
    assert abs(sound[0]) + abs(sound[-1]) < 50


def test_loudness_counts_the_treble_and_hardly_the_bass():
    def of_a_sine(hz):
        return loudness_db([sin(tau * hz * n / RATE) for n in range(RATE // 4)])

    assert of_a_sine(4000) == pytest.approx(10 * log10(0.5), abs=1.2)
    assert of_a_sine(100) < of_a_sine(4000) - 20


def test_on_a_small_speaker_a_slap_is_far_louder_than_the_lobby_and_grows_with_the_pile():
    assert heard_db("slap_0") > heard_db("join") + 9
    for kind in ("flip", "slap", "take"):
        assert heard_db(f"{kind}_0") < heard_db(f"{kind}_1") < heard_db(f"{kind}_2")
    assert len(SOUNDS["slap_2"]) > 2 * len(SOUNDS["slap_0"])
    assert heard_db("chance_3") < heard_db("chance_2") < heard_db("last_chance")


def test_no_two_are_the_same():
    assert len({sound.tobytes() for sound in SOUNDS.values()}) == len(SOUNDS)
