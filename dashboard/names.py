"""What a player's name may be, and when two names are one."""

import re
import unicodedata

from engine.errors import RatscrewError, shown

MAX_NAME = 40

# Controls, blanks, and marks that hide or reorder text. Joiners stay: some scripts and emoji need them.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u115f\u1160\u2800\u3164\uffa0"
    "\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)


def tidy(text: str) -> str:
    """One line, with single spaces and nothing that a terminal would obey."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def parse_name(typed: str) -> str:
    name = tidy(typed)
    if not name_key(name):
        raise RatscrewError("the name is empty. Type one.")
    if len(name) > MAX_NAME:
        raise RatscrewError(f"{shown(name)} has {len(name)} characters. Shorten it to {MAX_NAME}.")
    return name


def name_key(name: str) -> str:
    """The same for names that differ only in case, spacing or the curl of an apostrophe."""
    return re.sub(r"[\s\u200c\u200d]", "", unicodedata.normalize("NFKC", name).casefold()).replace("’", "'")
