"""A game's record as it is written, in memory. A cabinet's is a `DiskJournal`."""

from engine.events import Press
from engine.record import Header, Mark, format_line

FULL_BYTES = 3_000_000  # a hundred long games, and less than a dashboard takes


class Journal:
    """The record of the game in play, or else of the last one."""

    def __init__(self) -> None:
        self.text = bytearray()
        self.game = ""  # its id
        self.games_ended = 0

    @property
    def is_full(self) -> bool:
        return len(self.text) > FULL_BYTES

    def begin(self, header: Header) -> None:
        self.text, self.game = bytearray(format_line(header)), header.labels.game

    def write(self, line: Press | Mark) -> None:
        self.text += format_line(line)

    def end(self, scored: bool) -> None:
        """The game is over. One that is not scored is kept from the dashboard."""
        self.games_ended += 1

    def sign(self, mark: Mark) -> None:
        """Add a name to the game that has just been scored."""
        self.text += format_line(mark)
