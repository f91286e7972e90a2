"""The lines of a sign-up list as players: which are left out, which cannot be added, and namesakes."""

import re
from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from engine.errors import RatscrewError
from engine.names import MAX_NAME, name_key, parse_name, tidy

MOST_QUOTED = 100  # characters
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+")
ABSENT = re.compile(
    r"\b(not (attending|going|coming|playing)|can(no|['’])?t (come|make it)"
    r"|declined|cancell?ed|refunded|reserves|wait(ing)?[ -]?list(ed)?)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(r".*[:?]|(grand )?totals?\b[\W\d]*(players)?|[-=_*]{3,}", re.IGNORECASE)


class Entry(Struct, frozen=True, omit_defaults=True):
    name: str
    line: int = 0
    note: str = ""  # why it is left out, or what the host should check
    left_out: bool = False
    address: str = ""  # the row's e-mail address, which tells namesakes apart

    def leaving_out(self, why: str) -> "Entry":
        return replace(self, note=why, left_out=True)

    @property
    def fault(self) -> str:
        """Why this name cannot be added as it stands, if it cannot."""
        if ADDRESS.search(self.name):
            return "this is an e-mail address. Keep only the name, or pick another column."
        try:
            parse_name(self.name)
        except RatscrewError as error:
            return str(error)
        return ""


def cut_short(heading: str) -> str:
    """For a note. Every row under a heading may get one, so a long heading must not be copied whole."""
    return heading if len(heading) <= MOST_QUOTED else f"{heading[:MOST_QUOTED]}…"


def screened(entry: Entry) -> Entry:
    """Left out, if its own words show that it is no player."""
    if not tidy(entry.name):
        return entry.leaving_out("It has no name.")
    if _NOT_A_NAME.fullmatch(entry.name):
        return entry.leaving_out("It does not look like a name.")
    if absent := ABSENT.search(entry.name):
        return entry.leaving_out(f"It says “{absent[0]}”.")
    return entry


def without_repeats(entries: list[Entry]) -> list[Entry]:
    """A name that comes again is the same person, unless both rows have addresses and these differ."""
    seen: dict[str, set[str]] = {}
    result = []
    for entry in entries:
        if entry.left_out:
            result.append(entry)
            continue
        addresses = seen.setdefault(name_key(entry.name), set())
        is_someone_else = entry.address and not addresses & {"", entry.address}
        if addresses and not is_someone_else:
            result.append(entry.leaving_out("The name is on the list already."))
        else:
            addresses.add(entry.address)
            result.append(entry)
    return result


def told_apart(entries: list[Entry]) -> list[Entry]:
    """People of one name would become one player, so all but the first get a number."""
    counts = Counter(name_key(entry.name) for entry in entries if not entry.left_out)
    numbers: Counter[str] = Counter()
    result = []
    for entry in entries:
        key, name = name_key(entry.name), entry.name
        if entry.left_out or not key or counts[key] == 1:
            result.append(entry)
            continue
        numbers[key] += 1
        while numbers[key] > 1 and name_key(name := _numbered(entry.name, numbers[key])) in counts:
            numbers[key] += 1
        which = f" This one is {entry.address}." if entry.address else ""
        note = f"{counts[key]} people are called {entry.name}.{which}"
        if name != entry.name:
            note += " The number tells them apart."
        counts.setdefault(name_key(name), 1)
        result.append(replace(entry, name=name, note=note))
    return result


def _numbered(name: str, number: int) -> str:
    ending = f" {number}"
    return name[: MAX_NAME - len(ending)].rstrip() + ending
