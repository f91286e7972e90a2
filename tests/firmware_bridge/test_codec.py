"""Whatever happens to the bytes, the decoder gives only what was sent, and all that came whole."""

import re
import tracemalloc
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from firmware_bridge.codec import END, FULL_REPORT, Command, Decoder, Hello, OtherVersion, Report, frame
from tests.firmware_bridge.messages import hello, report

awkward = st.sampled_from([0xC0, 0xDB, 0xDC, 0xDD]) | st.integers(0, 255)


def numbers(size):
    return st.lists(awkward, min_size=size, max_size=size).map(lambda b: int.from_bytes(bytes(b), "little"))


samples = st.lists(st.tuples(numbers(4), numbers(1)), max_size=FULL_REPORT).map(tuple)
reports = st.builds(Report, numbers(4), numbers(2), numbers(2), samples)
noise = st.lists(awkward, max_size=20).map(bytes)
harms = st.lists(
    st.tuples(st.sampled_from(["drop", "flip", "insert", "cut"]), st.integers(0, 200), noise), max_size=3
)


def harmed(data, harms):
    data = bytearray(data)
    for kind, place, extra in harms:
        place %= len(data) + 1
        if kind == "flip" and place < len(data):
            data[place] ^= 1 << len(extra) % 8
        elif kind == "insert":
            data[place:place] = extra
        else:
            del data[place : None if kind == "cut" else place + 1]
    return bytes(data)


@settings(max_examples=150)
@given(st.lists(st.tuples(noise, reports, harms), max_size=6, unique_by=lambda part: part[1]), st.data())
def test_a_harmed_stream_gives_every_whole_frame_and_nothing_that_was_not_sent(parts, data):
    stream = b"".join(before + harmed(report(*astuple(sent)), harms) for before, sent, harms in parts)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=12)))
    decoder = Decoder()
    got = [m for start, end in pairwise([0, *cuts, None]) for m in decoder.feed(stream[start:end])]

    whole = [sent for _, sent, harms in parts if not harms]
    assert got == [sent for _, sent, _ in parts if sent in got]
    assert [message for message in got if message in whole] == whole
    assert got == Decoder().feed(stream)


def test_no_flipped_bit_or_dropped_byte_makes_another_message():
    sound = report(0xC0DBDCDD, 7, 0, [(0xC0DB0000, 1), (0xC0DB1000, 0xC0)])
    for place in range(1, len(sound) - 1):
        for middle in [b"", *(bytes([sound[place] ^ 1 << bit]) for bit in range(8))]:
            assert Decoder().feed(sound[:place] + middle + sound[place + 1 :]) in ([], Decoder().feed(sound))


@pytest.mark.parametrize("ends", [b"", END])
def test_memory_is_bounded_in_endless_garbage_and_the_next_frame_is_read(ends):
    random, decoder = Random(5), Decoder()
    tracemalloc.start()
    for _ in range(500):
        assert decoder.feed(random.randbytes(4096).replace(END, ends)) == []
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000
    assert decoder.feed(hello()) == [Hello(16, 0)]


@given(st.sampled_from([b"", b"S", b"RATSCREW", b"RATSCREW\x01"]), st.binary(max_size=300))
def test_a_sound_frame_with_anything_in_it_does_not_crash(start, rest):
    assert Decoder().feed(frame(start + rest) + hello())[-1] == Hello(16, 0)


def test_chatter_and_our_own_commands_echoed_are_not_messages():
    chatter = b"\x14\x10AT+GCAP\r\nets Jan  8 2013,rst cause:2\r\nRATSCREW\x01" + END + bytes(4) + END
    assert Decoder().feed(chatter + Command.LAMPS.encode(3) + hello(ticks_per_us=0)) == []


def test_any_hello_of_another_version_is_known_as_one():
    assert Decoder().feed(frame(b"RATSCREW\x03") + hello(version=9)) == [OtherVersion(3), OtherVersion(9)]


def test_the_examples_in_the_docs_are_true():
    page = (Path(__file__).parents[2] / "firmware_bridge/README.md").read_text()
    shown = [bytes.fromhex(found) for found in re.findall(r"c0(?: [0-9a-f]{2})+", page)]
    assert shown == [
        hello(),
        Command.BEGIN.encode(1),
        report(48_000, 1, 0, [(32_000, 2)]),
        Command.LAMPS.encode(0xC0),
    ]
