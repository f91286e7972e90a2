import pytest

from engine.contracts.wiring import Button, Edge
from hardware.debounce import NOISY_US, Debouncer

SLAP = Button(1, "slap")


def clean_presses(script, held=False):
    """`script` has the time of each edge, with + for down and - for up."""
    switch = Debouncer(SLAP, held)
    clean = [e for edge in script.split() for e in switch.feed(Edge(int(edge[1:]), SLAP, edge[0] == "+"))]
    return [edge for edge in clean + switch.advance(10**9) if edge.down]


def presses(script, held=False):
    return [edge.t_us for edge in clean_presses(script, held)]


@pytest.mark.parametrize(
    ("script", "stamps"),
    [
        ("+100 -130 +900 -950 +6100 -90000 +90400 -96000", [100]),  # bounce on press and release
        ("+100 -3100", [100]),  # a 3 ms tap
        ("-100 +150 +400 -50000", [100]),  # misread and repeated directions
        ("+100 -199", []),  # a spike
        ("-100", []),  # a spike that was over before it was read
        ("+100 -150 +7900 -50000", [7900]),  # a spike, then a press across the end of its window
        ("+100 -5000 +24999 -40000", [100]),
        ("+100 -5000 +25000 -40000", [100, 25000]),
        ("+100 -900000 +900050", [100]),  # a spike on a held button
    ],
)
def test_presses(script, stamps):
    assert presses(script) == stamps


def test_a_button_that_is_down_at_the_start_must_come_up_before_it_counts():
    assert presses("-100 +150 -90000 +200000", held=True) == [200000]


@pytest.mark.parametrize(
    ("script", "doubt_us"),
    [
        ("+50000 -50040 +55000", None),  # a bounce, for all that a quiet wire can tell
        ("+0 -40 +50000 -50040 +55000", (50_000, 55_000)),
        ("+0 -40 +50000 -52000 +52100", None),  # no spike is this long
        ("+0 -40 +7900 -7950 +8100", (0, 8100)),  # the first bounce fell in the spike's window
        (f"+0 -40 +{NOISY_US + 40} -{NOISY_US + 80} +{NOISY_US + 5000}", None),
    ],
)
def test_on_a_noisy_wire_a_short_first_contact_may_have_been_a_spike(script, doubt_us):
    assert [edge.doubt_us for edge in clean_presses(script)] == [doubt_us]


@pytest.mark.parametrize(("doubt_us", "missed"), [((4500, 5100), []), ((1000, 5100), [(1000, 5100)])])
def test_a_spike_whose_edge_was_late_may_have_been_a_whole_tap(doubt_us, missed):
    switch = Debouncer(SLAP)
    assert switch.feed(Edge(5000, SLAP, False, doubt_us=doubt_us)) + switch.advance(10**9) == []
    assert switch.missed == missed
