"""The host's side, against a board that is only a list of messages."""

from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.contracts.wiring import Button, Lamp
from firmware_bridge.codec import Command, Hello
from firmware_bridge.session import LISTEN_US, RESET, SILENT, Session
from tests.firmware_bridge.messages import hello, report

START_US = 5_000_000_000


class Run:
    """A board whose ticks wrap after 10 s. `t_us` is the true time."""

    def __init__(self, ppm=0, down=0):
        self.session = Session(Hello(16, 1), 0, START_US)
        self.t_us, self.ppm, self.count, self.down = START_US, ppm, 0, down
        self.unread = b""
        self.edges, self.doubts, self.completes = [], [], []
        self.send((0, 0))
        self.first = self.read()

    def ticks(self, t_us):
        return round((t_us - START_US - 10_000_000) * 16 * (1 + self.ppm / 1e6))

    def send(self, *changes, oldest=0):
        """The next 2 ms, with the time into it and the bits that change for each sample."""
        samples = []
        for after_us, bits in changes:
            self.down ^= bits
            samples.append((self.ticks(self.t_us + after_us), self.down))
        self.t_us += 2_000
        message = report(self.ticks(self.t_us), self.count, oldest, samples)
        self.count += len(samples)
        self.unread += message
        return message

    def read(self, late_us=0):
        delivery = self.session.receive(self.unread, round(self.t_us + late_us))
        assert all(edge.t_us > self.completes[-1] for edge in delivery.edges)
        self.unread = b""
        self.edges += delivery.edges
        self.doubts += delivery.doubts
        self.completes.append(delivery.complete_us)
        return delivery

    def idle(self, span_us, random):
        for _ in range(span_us // 2_000):
            self.send()
            self.read(100 + random.expovariate(1 / 300))


def test_buttons_found_down_are_held_and_not_pressed():
    first = Run(down=0b0010_0001).first
    assert (first.held, first.edges) == ({Button(1, "slap"), Button(2, "flip")}, [])


@pytest.mark.parametrize("ppm", [-5000, -2000, 0, 2000, 5000])
def test_the_map_follows_a_resonator_through_its_wrap_and_keeps_a_long_margin(ppm):
    run, random = Run(ppm), Random(ppm)
    run.idle(9_970_000, random)
    pressed_us = run.t_us + 500
    run.send((500, 1))
    run.idle(48_000, random)
    run.send((500, 2))
    run.idle(2_000_000, random)
    first, second = run.edges
    assert abs(second.t_us - first.t_us - 50_000) <= 1
    assert 0 < first.t_us - pressed_us < 200
    assert abs(run.completes[-1] - run.t_us) < 200


@pytest.mark.parametrize("clock_was_read_before", [False, True])
def test_a_stall_is_not_silence_and_changes_no_margin(clock_was_read_before):
    run, random = Run(2000), Random(1)
    run.idle(5_000_000, random)
    run.send((100, 1))
    run.read()
    for count in range(1, 1_000):
        run.send(*[(100, 2)] * (count == 20))
    assert run.read(-1_997_000 * clock_was_read_before).fault is None
    run.idle(1_000_000, random)
    assert abs(run.edges[1].t_us - run.edges[0].t_us - 40_000) <= 1
    assert max(after - before for before, after in pairwise(run.completes[-499:])) < 3_000
    assert abs(run.completes[-1] - run.t_us) < 200


@given(st.integers(0, 2**32), st.integers(-9000, 9000))
def test_no_delay_reorders_two_edges_or_takes_time_back(seed, ppm):
    run, random = Run(ppm), Random(seed)
    sent, late_us = [], 0
    for _ in range(700):
        times = sorted(random.uniform(0, 3) for _ in range(random.choice([3] + [0] * 150)))
        seats = [random.randint(1, 4) for _ in times]
        run.send(*((after_us, 1 << seat - 1) for after_us, seat in zip(times, seats, strict=True)))
        sent += seats
        late_us = max(0, late_us + random.choice([-2_000, -900, 0, 40, 1_500]))
        run.read(late_us)
    assert [edge.button.seat for edge in run.edges] == sent
    assert all(a.t_us < b.t_us for a, b in pairwise(run.edges))
    assert run.completes == sorted(run.completes)


def test_a_missing_sample_holds_time_until_it_comes_again():
    run = Run()
    lost = run.send((100, 1))
    run.unread = b""
    after = run.send((100, 2))
    assert run.read().complete_us == run.first.complete_us
    assert run.edges == []
    assert Command.AGAIN.encode(1) in run.session.commands(frozenset())

    sample_1, sample_2 = (run.ticks(START_US + 2_100), 1), (run.ticks(START_US + 4_100), 3)
    assert (lost, after) == (
        report(run.ticks(START_US + 4_000), 1, 0, [sample_1]),
        report(run.ticks(START_US + 6_000), 2, 0, [sample_2]),
    )
    run.unread = report(run.ticks(run.t_us), 1, 0, [sample_1, sample_2]) * 2
    assert run.read().complete_us > run.edges[-1].t_us
    assert [(edge.t_us - START_US, edge.button.seat) for edge in run.edges] == [(2_100, 1), (4_100, 2)]
    assert run.doubts == []
    assert run.session.commands(frozenset()) == b""


def test_new_lamps_are_sent_at_once_and_then_every_100_ms():
    run, sent = Run(), []
    for lit in (frozenset(), frozenset({Lamp(1, "lockout")}), frozenset()):
        assert run.session.commands(lit) == Command.LAMPS.encode(len(lit))
    for _ in range(120):
        run.send()
        run.read()
        sent.append(run.session.commands(frozenset()))
    assert {place: data for place, data in enumerate(sent) if data} == dict.fromkeys(
        (49, 99), Command.LAMPS.encode(0)
    )


def test_a_lost_heartbeat_costs_nothing():
    run = Run()
    run.send()
    run.unread = b""
    run.send()
    assert run.read().complete_us == run.t_us - 1
    assert run.doubts == []


def test_sequence_numbers_wrap():
    run = Run()
    for _ in range(6_000):
        run.send(*[(100 * n, 1) for n in range(11)], oldest=max(0, run.count - 200))
        run.read()
    assert (len(run.edges), run.doubts) == (66_000, [])


def test_silence_is_a_fault_after_250_ms_of_listening():
    run = Run()
    faults = [run.read(count * LISTEN_US).fault for count in range(1, 11)]
    assert faults == [None] * 9 + [SILENT]


def test_a_stall_of_the_whole_machine_is_not_silence():
    assert Run().read(60_000_000).fault is None


def test_a_hello_from_outside_the_session_is_a_reset():
    run = Run()
    run.unread = hello(session=1)
    assert run.read().fault is None
    run.unread = hello(session=0)
    assert run.read().fault == RESET
