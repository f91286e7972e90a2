"""Buttons and lamps, on mock pins."""

import pytest

from engine.contracts.wiring import Button, Edge, Lamp
from hardware.gpio.buttons import CONFIRM_US, RESOLUTION_US, SLOW_US, PinButtons
from hardware.gpio.lamps import PinLamps
from hardware.gpio.mock_pins import StampedMockFactory
from hardware.gpio.pinout import Pinout
from hardware.gpio.pins import BUFFER

SLAP, FLIP = Button(1, "slap"), Button(1, "flip")
PINOUT = Pinout({SLAP: 22, FLIP: 5}, {Lamp(1, "turn"): 18})


@pytest.fixture
def pins():
    return StampedMockFactory()


def read(buttons, pins, now_us):
    pins.now_us = now_us
    return buttons.read(now_us)


def plain(delivery):
    return [Edge(edge.t_us, edge.button, edge.down) for edge in delivery.edges]


def test_an_edge_keeps_its_stamp_and_the_source_holds_back(pins):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(22).drive(1234, False)
    delivery = read(buttons, pins, 200_000)
    assert (plain(delivery), delivery.complete_us) == ([Edge(1234, SLAP, True)], 198_000)


def test_a_normally_closed_button_is_down_when_it_opens(pins):
    pins.pin(22).drive(0, False)
    buttons = PinButtons(pins, Pinout({SLAP: 22, FLIP: 5}, {}, frozenset({22, 5})))
    assert read(buttons, pins, 10).held == {FLIP}
    pins.pin(22).drive(500, True)
    assert plain(read(buttons, pins, 1000)) == [Edge(500, SLAP, True)]


def test_a_last_edge_that_points_the_wrong_way_holds_the_loop_until_the_level_corrects_it(pins):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(22).drive(5000, False, reads=True)
    assert read(buttons, pins, 9000).complete_us == 4999
    assert plain(read(buttons, pins, 9000 + CONFIRM_US)) == [Edge(5000, SLAP, True)]


def test_an_overflowed_buffer_is_reported_and_costs_other_lines_nothing(pins):
    buttons = PinButtons(pins, PINOUT)
    read(buttons, pins, 2500)
    pins.pin(5).drive(900, False)
    for step in range(BUFFER + 2):
        pins.pin(22).drive(1000 + step, step % 2 == 1)
    delivery = read(buttons, pins, 9000)
    assert delivery.doubts == ((500, 1002),)
    assert Edge(900, FLIP, True) in plain(delivery)


def test_another_lines_edge_that_is_on_its_way_is_waited_for(pins):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(22).drive(5000, False, arrives_us=25_000)
    pins.pin(5).drive(6000, False)
    assert [read(buttons, pins, now_us).complete_us < 5000 for now_us in (6000, 24_000)] == [True, True]
    assert plain(read(buttons, pins, 25_000)) == [Edge(5000, SLAP, True)]


def test_a_level_that_is_seen_before_its_stamp_shows_that_the_stamp_was_replaced(pins):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(22).plan_level(5000, False)
    pins.pin(22).plan_report(9000, False, arrives_us=9050)
    pins.pin(5).drive(6000, False)
    read(buttons, pins, 6000)
    first, _ = read(buttons, pins, 9050).edges
    assert (first.t_us, first.down, first.doubt_us) == (6000, True, (2950, 9050))


@pytest.mark.parametrize(
    ("looked_us", "later_us", "early_us"),
    [(RESOLUTION_US, 50_000, 0), (RESOLUTION_US + 1, 50_000, 3000), (RESOLUTION_US + 1, SLOW_US + 3000, 0)],
    ids=["only the table was slow", "caught", "forgiven"],
)
def test_a_kernel_that_is_caught_being_late_is_not_trusted_for_a_while(pins, looked_us, later_us, early_us):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(5).drive(0, False, arrives_us=3000)
    read(buttons, pins, looked_us)
    read(buttons, pins, 3000)
    pins.pin(22).drive(later_us, False)
    assert read(buttons, pins, later_us).edges[0].doubt_us == (later_us - early_us, later_us)


def test_lamps_go_dark_when_closed_and_one_that_is_not_wired_is_passed_over(pins):
    lamps, pin = PinLamps(pins, PINOUT.lamps), pins.pin(18)
    lamps.show(frozenset({Lamp(1, "turn"), Lamp(2, "turn")}))
    assert pin.state
    lamps.close()
    assert not pin.state


def test_active_low_lamps_are_high_when_opened_and_when_closed(pins):
    lamps, pin = PinLamps(pins, PINOUT.lamps, active_low=True), pins.pin(18)
    assert pin.state
    lamps.show(frozenset({Lamp(1, "turn")}))
    assert not pin.state
    lamps.close()
    assert pin.state


def test_a_lamp_may_be_collected_while_gpiozero_is_closing_another():
    factory = StampedMockFactory()
    with factory._res_lock:
        assert factory._res_lock.acquire(blocking=False)


def test_an_edge_that_outlasts_the_wait_is_made_up_and_not_trusted(pins):
    buttons = PinButtons(pins, PINOUT)
    pins.pin(22).plan_level(30_000, False)
    pins.pin(5).drive(31_000, False)
    read(buttons, pins, 31_000)
    [edge] = read(buttons, pins, 31_000 + CONFIRM_US).edges
    assert (edge.t_us, edge.down, edge.doubt_us[0]) == (31_000, True, 31_000 - CONFIRM_US)
