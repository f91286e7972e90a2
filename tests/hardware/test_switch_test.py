from engine.contracts.wiring import Button, Delivery, Edge
from hardware.switch_test import SwitchTest

BUTTONS = [Button(seat, "slap") for seat in (1, 2, 3, 4)]


def after(times, held=(), until_us=10_000_000):
    test = SwitchTest(BUTTONS, held, True, 0)
    for button, edges in zip(BUTTONS, times, strict=False):
        test.watch(Delivery([Edge(t_us, button, n % 2 == 0) for n, t_us in enumerate(edges)], 0))
    test.watch(Delivery([], until_us))
    return test


def test_each_button_is_named_ok_stuck_noisy_or_never_pressed():
    bouncy = [100_000, 100_300, 102_500, 200_000]
    spiky = [t_us + width_us for t_us in (100_000, 200_000, 300_000) for width_us in (0, 40)]
    readings = after([bouncy, [500_000], spiky]).readings()
    assert [(r.verdict, r.presses, r.bounce_us, r.spikes) for r in readings] == [
        ("ok", 1, 2500, 0),
        ("stuck", 1, 0, 0),
        ("noisy", 0, 0, 3),
        ("never pressed", 0, 0, 0),
    ]


def test_a_button_that_was_down_from_the_start_is_stuck_at_once():
    assert after([], held=BUTTONS[:1], until_us=10).readings()[0].verdict == "stuck"


def test_one_button_on_two_inputs_gives_the_skew():
    presses = [t_us for n in range(1, 7) for t_us in (n * 300_000, n * 300_000 + 50_000)]
    assert after([[t_us + 7 for t_us in presses], [], presses]).skew() == (BUTTONS[2], BUTTONS[0], 7)
    assert after([[t_us + 7000 for t_us in presses], [], presses]).skew() is None
