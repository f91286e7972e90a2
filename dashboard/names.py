"""What a player's name may be, and when two names are one."""

import re
import unicodedata
from typing import Literal

from engine.errors import RatscrewError, shown

MAX_NAME = 40

# Controls, blanks, and marks that hide or reorder text. Joiners stay: some scripts and emoji need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u115f\u1160\u2800\u3164\uffa0"
    "\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
# These shape their neighbours, so they stay in a name, but they show nothing on their own:
# joiners, variation selectors, tags, the rest of Unicode's default ignorables, and a few placeholders.
_BLANK = re.compile(
    "[ \u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\u206a-\u206f\ufe00-\ufe0f\ufff0-\ufffc"
    "\U00013430-\U00013442\U00016fe4\U0001bca0-\U0001bca3\U0001d159\U0001d173-\U0001d17a"
    "\U000e0000-\U000e0fff]*"
)
# Longer than any name, even with each accent as a character of its own.
_PIECE = re.compile(r"\S{1,200}")


def tidy(text: str) -> str:
    """One line, with single spaces and nothing that a terminal would obey. Empty if nothing would show."""
    line = " ".join(_normal("NFC", _UNSEEN.sub("", text)).split())
    return "" if _BLANK.fullmatch(line) else line


def parse_name(typed: str) -> str:
    name = tidy(typed)
    if not name:
        raise RatscrewError("the name is empty. Type one.")
    if len(name) > MAX_NAME:
        raise RatscrewError(f"{shown(name)} has {len(name)} characters. Shorten it to {MAX_NAME}.")
    return name


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing or the curl of an apostrophe."""
    return re.sub(r"[\s\u200c\u200d]", "", _normal("NFKC", name).casefold()).replace("’", "'")


def _normal(form: Literal["NFC", "NFKC"], text: str) -> str:
    """Piece by piece, since the time to sort a run of combining marks grows as the square of its length."""
    return _PIECE.sub(lambda piece: unicodedata.normalize(form, piece[0]), text)
