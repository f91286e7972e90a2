"""The keyboard as a source of edges."""

from contextlib import closing
from select import select

import pytest

from engine.cards import SEATS
from engine.contracts.wiring import SERVICE, Button, Edge
from hardware import clock
from hardware.keyboard import KEYS, Keyboard

SLAP_1, SLAP_3 = Button(1, "slap"), Button(3, "slap")


@pytest.fixture
def keyboard(monkeypatch):
    monkeypatch.setattr(clock, "now_us", lambda: 1000)
    with closing(Keyboard()) as keyboard:
        yield keyboard


def is_readable(keyboard):
    return bool(select(keyboard.filenos(), [], [], 0)[0])


def test_every_button_has_a_key_of_its_own():
    assert set(KEYS) == {SERVICE, *(Button(seat, kind) for seat in SEATS for kind in ("flip", "slap"))}
    assert len({key.scancode for key in KEYS.values()}) == len(KEYS)


def test_keys_read_together_share_a_stamp(keyboard):
    keyboard.feed([(KEYS[SLAP_3].scancode, True), (KEYS[SLAP_1].scancode, False)])
    assert keyboard.read(1500).edges == [Edge(1000, SLAP_3, True), Edge(1000, SLAP_1, False)]


def test_no_edge_is_stamped_in_time_already_called_complete(keyboard):
    assert keyboard.read(1000).complete_us == 1000
    keyboard.feed([(KEYS[SLAP_1].scancode, True)])
    assert keyboard.read(1000).edges == [Edge(1001, SLAP_1, True)]


def test_the_pipe_is_readable_just_while_edges_wait_and_never_fills(keyboard):
    assert not is_readable(keyboard)
    for _ in range(70_000):
        keyboard.feed([(KEYS[SLAP_1].scancode, True)])
    assert is_readable(keyboard)
    assert len(keyboard.read(2000).edges) == 70_000
    assert not is_readable(keyboard)


def test_other_keys_are_not_edges(keyboard):
    keyboard.feed([(44, True)])
    assert not is_readable(keyboard)
    assert keyboard.read(2000).edges == []


def test_a_key_after_closing_is_dropped(keyboard):
    keyboard.close()
    keyboard.feed([(KEYS[SLAP_1].scancode, True)])
    assert keyboard.read(2000).edges == []
