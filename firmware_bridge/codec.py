"""The protocol's messages, to and from bytes, with no I/O. firmware_bridge/README.md describes it.

A frame is a message and its CRC-32, escaped as in SLIP, with an END byte on each side. END occurs nowhere
else, so whatever came before it, the next whole frame is read.
"""

import struct
from enum import Enum
from zlib import crc32

from msgspec import Struct

VERSION = 2
BAUD = 500_000
FULL_REPORT = 12  # samples
MAX_FRAME = 256  # bytes between two ENDs

END, _ESC = b"\xc0", b"\xdb"
_NAME = b"RATSCREW"
_HELLO = struct.Struct("<8sBBH")
_REPORT = struct.Struct("<cIHH")
_SAMPLE = struct.Struct("<IB")


class Hello(Struct, frozen=True):
    ticks_per_us: int
    session: int  # 0 until a host begins one


class OtherVersion(Struct, frozen=True):
    """A hello of which only the version can be read."""

    version: int


class Report(Struct, frozen=True):
    """The buttons' changes. With no sample it is the heartbeat."""

    now: int  # in ticks; unless the report is full, every sample up to then has been sent
    first: int  # the sequence number of the first sample here, or of the next to come
    oldest: int  # that of the oldest which the board can send again
    samples: tuple[tuple[int, int], ...] = ()  # ticks, and a bit for each button that is down from then on


Message = Hello | OtherVersion | Report


class Command(Enum):
    BEGIN = b"B"  # a session with this number
    LAMPS = b"L"  # a bit for each
    AGAIN = b"A"  # from this sample on

    def encode(self, value: int) -> bytes:
        return frame(self.value + value.to_bytes(2, "little"))


def frame(message: bytes) -> bytes:
    checked = message + _checksum(message)
    return END + checked.replace(_ESC, b"\xdb\xdd").replace(END, b"\xdb\xdc") + END


class Decoder:
    """Finds the board's messages in a stream that is split anywhere, and passes over all else."""

    def __init__(self) -> None:
        self._unended = b""

    def feed(self, data: bytes) -> list[Message]:
        *frames, unended = (self._unended + data).split(END)
        self._unended = unended[: MAX_FRAME + 1]
        messages = (_parse(escaped) for escaped in frames if 0 < len(escaped) <= MAX_FRAME)
        return [message for message in messages if message]


def _checksum(message: bytes) -> bytes:
    return crc32(message).to_bytes(4, "little")


def _parse(escaped: bytes) -> Message | None:
    checked = escaped.replace(b"\xdb\xdc", END).replace(b"\xdb\xdd", _ESC)
    message = checked[:-4]
    if checked[-4:] != _checksum(message) or len(message) < _REPORT.size:
        return None
    if message.startswith(_NAME):
        if (version := message[len(_NAME)]) != VERSION:
            return OtherVersion(version)
        if len(message) != _HELLO.size:
            return None
        _, _, ticks_per_us, session = _HELLO.unpack(message)
        return Hello(ticks_per_us, session) if ticks_per_us else None
    kind, now, first, oldest = _REPORT.unpack_from(message)
    samples = message[_REPORT.size :]
    if kind != b"S" or len(samples) % _SAMPLE.size:
        return None
    return Report(now, first, oldest, tuple(_SAMPLE.iter_unpack(samples)))
