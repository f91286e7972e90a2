"""The image that is flashed, in simavr, on simulated time."""

from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import pytest

from engine.contracts.wiring import Button, Lamp
from firmware_bridge.codec import Command, Decoder, Hello, Report
from firmware_bridge.pins import BUTTON_PINS, LAMP_PINS
from firmware_bridge.session import SILENT
from tests.firmware_bridge.chip import Chip
from tests.firmware_bridge.rig import Rig, race

pytestmark = pytest.mark.needs("avr")

SLAP_1, SLAP_2 = Button(1, "slap"), Button(2, "slap")


def cut(data):
    return b""


def storm(chip, buttons, span_us, random):
    """Edges some 20 us apart on each button, which ends open."""
    for button in buttons:
        times = sorted(random.uniform(0, span_us) for _ in range(span_us // 40 * 2))
        for count, t_us in enumerate(times):
            chip.edge(chip.now_us + t_us, button, count % 2 == 0)


def test_each_button_is_on_the_pin_that_the_wiring_names(rig):
    for button in BUTTON_PINS:
        rig.chip.press(rig.chip.now_us, button, Random(1))
        rig.run(20_000)
    assert [press.button for press in rig.presses] == list(BUTTON_PINS)
    assert set(BUTTON_PINS) == {Button(seat, kind) for seat in range(1, 5) for kind in ("slap", "flip")}


def test_each_lamp_is_on_the_pin_that_the_wiring_names(rig):
    for lamp, pin in LAMP_PINS.items():
        rig.lit = frozenset({lamp})
        rig.run(8_000)
        assert rig.chip.high_pins == {pin}
    assert len({*LAMP_PINS.values(), *BUTTON_PINS.values()}) == 16
    assert rig.edges == []


def test_the_docs_have_the_same_wiring():
    page = (Path(__file__).parents[2] / "docs/buttons.md").read_text()
    for seat in range(1, 5):
        pins = [BUTTON_PINS[Button(seat, kind)] for kind in ("slap", "flip")]
        pins += [LAMP_PINS[Lamp(seat, kind)] for kind in ("lockout", "turn")]
        assert f"| {seat} | {' | '.join(pins)} |" in page


def test_lamps_stay_lit_while_the_host_speaks_and_go_dark_when_it_stops(rig):
    rig.lit = frozenset(LAMP_PINS)
    rig.run(700_000)
    rig.chip.run(350_000)
    assert rig.chip.lit == set(LAMP_PINS)
    rig.chip.run(160_000)
    assert rig.chip.lit == set()


def test_it_says_only_hello_until_a_session_begins_then_reports_every_2_ms(chip):
    assert Decoder().feed(chip.run(250_000)) == [Hello(16, 0)] * 3
    confirmed, *rest = Decoder().feed(chip.run(41_000, Command.BEGIN.encode(0xC0DB)))
    assert confirmed == Hello(16, 0xC0DB)
    assert len(rest) == 20 and all(isinstance(message, Report) for message in rest)


def test_garbage_and_damaged_commands_do_nothing(chip):
    random, sound = Random(2), Command.LAMPS.encode(0xFF)
    chip.run(3_000)
    damaged = [sound[:n] + bytes([sound[n] ^ 4]) + sound[n + 1 :] for n in range(1, len(sound) - 1)]
    for data in [b"AT+GCAP\r", *damaged, *(random.randbytes(40) for _ in range(100))]:
        assert set(Decoder().feed(chip.run(1_500, data))) <= {Hello(16, 0)}
        assert chip.lit == set()
    chip.run(1_000, Command.LAMPS.encode(0xC0))
    assert chip.lit == {Lamp(3, "turn"), Lamp(4, "turn")}


@pytest.mark.parametrize("ppm", [2000, -2000])
def test_a_thousand_bouncy_races_from_10_us_apart(programs, ppm):
    """Half with each resonator. The board's 32-bit clock wraps at 2 s, and its timer in every race."""
    random = Random(ppm)
    with closing(Chip(programs, ppm)) as chip:
        rig = Rig(chip)
        rig.run(1_500_000)
        gaps = ([round(10 * 200 ** random.random() ** 2) for _ in range(1 + n % 3)] for n in range(500))
        outcomes = [race(rig, gaps_us, random) for gaps_us in gaps]
    assert {outcome.verdict for outcome in outcomes} == {"right"}
    assert max(outcome.error_us for outcome in outcomes) <= 2
    assert rig.doubts == []


def test_a_race_with_the_clock_s_wrap_between_its_hands(chip):
    rig, decoder, reports = Rig(chip), Decoder(), []
    rig.uplink = lambda data: (reports.extend(decoder.feed(data)), data)[1]
    chip.press(1_999_000, SLAP_2, Random(1))
    chip.press(2_002_000, SLAP_1, Random(2))
    rig.run(2_020_000)
    samples = [sample for report in reports if isinstance(report, Report) for sample in report.samples]
    before, after = (next(ticks for ticks, down in samples if down & bit) for bit in (2, 1))
    assert before > after
    assert [press.button for press in rig.presses] == [SLAP_2, SLAP_1]
    assert abs(rig.presses[1].t_us - rig.presses[0].t_us - 3_000) <= 1


def test_hands_closer_than_10_us_are_never_reversed(rig):
    random = Random(3)
    outcomes = [race(rig, [gap_us], random) for gap_us in range(1, 10) for _ in range(6)]
    assert "wrong" not in {outcome.verdict for outcome in outcomes}
    assert median(outcome.error_us for outcome in outcomes) <= 2


def test_a_storm_on_all_buttons_pushes_out_no_first_contact(rig):
    random, start_us = Random(4), rig.chip.now_us
    storm(rig.chip, list(BUTTON_PINS)[2:], 300_000, random)
    for button, t_us in ((SLAP_2, start_us + 100_000), (SLAP_1, start_us + 100_010)):
        rig.chip.edge(t_us, button, True)
        for bounce_us in range(20, 6_000, 40):
            rig.chip.edge(t_us + bounce_us, button, False)
            rig.chip.edge(t_us + bounce_us + 20, button, True)
    rig.run(310_000)
    second, first = (next(p.t_us for p in rig.presses if p.button == button) for button in (SLAP_1, SLAP_2))
    assert abs(second - first - 10) <= 1
    assert {button for button, down in {e.button: e.down for e in rig.edges}.items() if down} == {
        SLAP_1,
        SLAP_2,
    }
    assert rig.doubts == []
    assert not any(delivery.fault for delivery in rig.deliveries)
    assert rig.chip.now_us - rig.deliveries[-1].complete_us < 5_000


def test_a_3_ms_tap_is_a_press_even_in_a_storm(rig):
    storm(rig.chip, list(BUTTON_PINS)[1:], 60_000, Random(5))
    rig.chip.edge(rig.chip.now_us + 30_000, SLAP_1, True)
    rig.chip.edge(rig.chip.now_us + 33_000, SLAP_1, False)
    rig.run(80_000)
    assert [press.button for press in rig.presses].count(SLAP_1) == 1


def test_a_train_of_spikes_on_all_lines_is_no_press(rig):
    for t_us in range(0, 100_000, 400):
        for button in BUTTON_PINS:
            rig.chip.edge(rig.chip.now_us + t_us, button, True)
            rig.chip.edge(rig.chip.now_us + t_us + 20, button, False)
    rig.run(120_000)
    assert rig.edges and not rig.presses


def test_races_come_out_right_through_a_line_that_loses_bytes_both_ways(rig):
    random, dropped = Random(6), []

    def lossy(data):
        kept = bytes(byte for byte in data if random.random() > 0.004)
        dropped.append(len(data) - len(kept))
        return kept

    rig.run(1_000_000)
    rig.uplink = rig.downlink = lossy
    for count in range(40):
        rig.chip.press(rig.chip.now_us + 60_000 * count + 10, SLAP_1, random)
        rig.chip.press(rig.chip.now_us + 60_000 * count, SLAP_2, random)
    rig.run(2_500_000)
    assert sum(dropped) > 50
    assert [press.button for press in rig.presses] == [SLAP_2, SLAP_1] * 40
    assert all(
        abs(b.t_us - a.t_us - 10) <= 1 for a, b in zip(rig.presses[::2], rig.presses[1::2], strict=True)
    )
    assert rig.doubts == []


def test_a_race_that_overflowed_the_host_s_buffer_in_a_long_stall_is_got_again(rig):
    rig.chip.press(rig.chip.now_us + 900_000, SLAP_2, Random(1))
    rig.chip.press(rig.chip.now_us + 900_050, SLAP_1, Random(2))
    rig.uplink = lambda data: data[:4096]
    rig.stall(1_200_000)
    assert rig.presses == []
    rig.run(30_000)
    assert [press.button for press in rig.presses] == [SLAP_2, SLAP_1]
    assert abs(rig.presses[1].t_us - rig.presses[0].t_us - 50) <= 1
    assert not any(delivery.fault or delivery.doubts for delivery in rig.deliveries)


def test_what_the_board_no_longer_has_is_a_doubt(rig):
    slapped_us = rig.chip.now_us + 5_000
    rig.chip.press(slapped_us, SLAP_1, Random(1))
    storm(rig.chip, [Button(4, "flip")], 150_000, Random(2))
    rig.uplink = cut
    rig.run(150_000)
    rig.uplink = bytes
    rig.run(90_000)
    [(from_us, to_us)] = rig.doubts
    assert from_us < slapped_us < to_us
    assert rig.chip.now_us - rig.deliveries[-1].complete_us < 5_000


def test_a_board_that_cannot_hear_us_ask_again_is_a_fault(rig):
    rig.chip.press(rig.chip.now_us, SLAP_1, Random(1))
    rig.uplink = rig.downlink = cut
    rig.run(20_000)
    rig.uplink = bytes
    rig.run(240_000)
    assert rig.deliveries[-1].fault == SILENT
    assert rig.presses == []
