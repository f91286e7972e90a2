"""A board's messages as bytes, written from the tables in firmware_bridge/README.md."""

import struct

from firmware_bridge.codec import frame


def hello(version=2, ticks_per_us=16, session=0):
    return frame(b"RATSCREW" + struct.pack("<BBH", version, ticks_per_us, session))


def report(now, first, oldest, samples=()):
    body = b"".join(struct.pack("<IB", ticks % 2**32, down) for ticks, down in samples)
    return frame(b"S" + struct.pack("<IHH", now % 2**32, first % 2**16, oldest % 2**16) + body)
