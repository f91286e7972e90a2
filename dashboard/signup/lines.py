"""A sign-up list that was typed, or pasted from a chat: one name a line."""

import re

from msgspec.structs import replace

from dashboard.signup.entries import ABSENT, Entry, cut_short, screened
from engine.errors import RatscrewError, shown
from engine.names import tidy

TITLE_LINES = 20
HEADING = re.compile(
    r"((full|your|display|first|given|player'?s?|participant|attendee)[ _]?)?"
    r"(name|nickname|player|entrant|participant|attendee)s?( ?\([^()]*\))?[^\w#]*",
    re.IGNORECASE,
)

_MARK = re.compile(
    r"(\d{1,3} ?[.):–-]|[-*•–])( |$)"  # "1. ", "2 - ", "• "
    r"|\d{1,3}[.)](?=[^\W\d])"  # "1.Ada"
    r"|((\d\ufe0f?\u20e3)+|🔟)[.) ]*"  # keycaps
)
_BARE_NUMBER = re.compile(r"(\d{1,3})(?:[ –-]+(?!\d)|$)")
_FIRST_ITEM = re.compile(r"0?1(?!\d)|[-*•–]")
_TITLE = re.compile(
    r"\b(sign[- ]?ups?|tournament|slap night|players|names|player list|name of|your name)\b", re.IGNORECASE
)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_MORE_THAN_A_NAME = re.compile(r"[,;:!&+|@(]| (and|-) |( \S+){4}")


def read(text: str, heading: str = "", whole: bool = False) -> list[Entry]:
    """`heading` is a line that stands above the names. `whole` takes a line with commas as one name."""
    raw = [tidy(line).strip(",; ") for line in text.split("\n")]
    filled = [Entry(unquoted(line), number) for number, line in enumerate(raw, 1) if line]
    marks = marks_of([entry.name for entry in filled])
    start = _first_name(filled, marks, heading)
    entries = [
        entry.leaving_out("It stands above the list.")
        for entry in filled[:start]
        if not _is_heading(entry, heading)
    ]
    is_one_line = sum(not screened(entry).left_out for entry in filled[start:]) == 1
    section = ""
    for entry, mark in zip(filled[start:], marks[start:], strict=True):
        line, name = raw[entry.line - 1], entry.name.removeprefix(mark)
        if line.startswith('"') and line.count('"') % 2:
            raise RatscrewError(f"line {entry.line}: a quote is not closed. Close it, or take it out.")
        if not mark and (name.endswith(":") or ABSENT.fullmatch(name)):
            section = cut_short(name) if ABSENT.search(name) else ""
        if not name:
            continue
        note = "It has no number or bullet, unlike the first. Check it." if marks[start] and not mark else ""
        bare = screened(Entry(name, entry.line, note))
        if bare.left_out:
            entries.append(bare)
        elif _is_heading(entry, heading):
            entries.append(bare.leaving_out("It looks like a heading."))
        elif section:
            entries.append(bare.leaving_out(f"It stands under “{section}”."))
        elif whole or _QUOTED.fullmatch(line):
            entries.append(bare)
        else:
            entries += _people(bare) if is_one_line and not mark else [_doubted(bare)]
    stands_apart = len(filled) > 2 and filled[0].line + 1 < filled[1].line == filled[2].line - 1
    if stands_apart and not start and not marks[0] and entries and not entries[0].note:
        entries[0] = replace(entries[0], note="It stands apart from the rest. Check that it is not a title.")
    return entries


def unquoted(line: str) -> str:
    line = tidy(line).strip(",; ")
    return quoted[1].replace('""', '"').strip() if (quoted := _QUOTED.fullmatch(line)) else line


def marks_of(names: list[str]) -> list[str]:
    """The number or bullet before each name. A bare number is one only if it counts on, unlike "50 Cent"."""
    bare = [_BARE_NUMBER.match(name) for name in names]
    is_counted = {1, 2} <= {int(number[1]) for number in bare if number}
    marks, count = [], 0
    for name, number in zip(names, bare, strict=True):
        mark = _MARK.match(name) or (
            number if is_counted and number and int(number[1]) == count + 1 else None
        )
        marks.append(mark[0] if mark else "")
        count += bool(mark)
    return marks


def _is_heading(entry: Entry, heading: str) -> bool:
    return entry.name.casefold() == heading if heading else bool(HEADING.fullmatch(entry.name))


def _first_name(filled: list[Entry], marks: list[str], heading: str) -> int:
    """Names begin at item 1, or else under a heading, or else under any title."""
    top = filled[:TITLE_LINES]
    marked = next((index for index, mark in enumerate(marks) if mark), None)
    if marked is not None and _FIRST_ITEM.match(marks[marked]) and sum(map(bool, marks)) >= min(marked, 2):
        return marked
    headings = (index + 1 for index, entry in enumerate(top) if _is_heading(entry, heading))
    names = (index for index, entry in enumerate(top) if not _TITLE.search(entry.name))
    return next(headings, 0) or next(names, 0)


def _people(entry: Entry) -> list[Entry]:
    """A list of one line may have three or more names. Two cannot be told from "Day, Jo"."""
    parts = [unquoted(part) for part in re.findall(r'(?:"[^"]*"|[^,;])+', entry.name) if part.strip()]
    if len(parts) > 2:
        note = f"It is one of {len(parts)} names on its line."
        return [_doubted(Entry(part.removeprefix("and "), entry.line, note)) for part in parts]
    if len(parts) == 2:
        raise RatscrewError(
            f"line {entry.line}: {shown(entry.name)} may be one name or two. "
            "Put quotes round one name, or put two on lines of their own."
        )
    return [_doubted(entry)]


def _doubted(entry: Entry) -> Entry:
    if _MORE_THAN_A_NAME.search(entry.name):
        return replace(entry, note="Check that this is one person's name, and nothing more.")
    return entry
