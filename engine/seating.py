"""Who holds each seat's cards as people come and go. The referee knows nothing of this."""

from collections import Counter
from operator import attrgetter

from engine.record import Header, Mark, Record

STAND_IN = "easy"  # so that walking away does not pay


class Seating:
    """It follows a record's marks."""

    def __init__(self, header: Header) -> None:
        self.bots = dict(header.labels.bots)  # their levels, with the stand-ins
        self.names = dict(header.labels.names)
        self.away: set[int] = set()  # the seats of people who have left
        self.booked: set[int] = set()
        self._header = header

    @property
    def people(self) -> set[int]:
        """Those in the game who have not left."""
        return self._header.hands.keys() - self.bots

    def follow(self, mark: Mark) -> None:
        if mark.left in self._header.hands:
            self.bots[mark.left] = self._header.labels.bots.get(mark.left, STAND_IN)
            self.away.add(mark.left)
        if mark.joined:
            self.bots.pop(mark.joined, None)
            self.away.discard(mark.joined)
        if mark.booked:
            self.booked.add(mark.booked)
        if mark.named:
            self.names[mark.named] = mark.name


def last_seating(record: Record) -> Seating:
    seating = Seating(record.header)
    for mark in sorted(record.marks, key=attrgetter("t_us")):
        seating.follow(mark)
    return seating


def mostly_bots(record: Record) -> dict[int, str]:
    """The seats that a bot had for most of the game, with its level. They are the bot's in the scores."""
    seating, since_us = Seating(record.header), 0
    held_us: Counter[tuple[int, str]] = Counter()
    for mark in sorted((*record.marks, Mark(end_us := record.end_us + 1)), key=attrgetter("t_us")):
        held_us.update(dict.fromkeys(seating.bots.items(), mark.t_us - since_us))
        seating.follow(mark)
        since_us = mark.t_us
    return {seat: level for (seat, level), span_us in held_us.items() if 2 * span_us > end_us}
