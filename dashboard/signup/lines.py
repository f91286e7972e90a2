"""A sign-up list that was typed, or pasted from a chat: one name a line, perhaps in several parts."""

from collections.abc import Iterator, Mapping

import regex
from msgspec import Struct
from msgspec.structs import replace

from dashboard.signup.entries import CONTACT, ListedName
from dashboard.signup.names import HEADING, by_remarks, is_usual, marks_of, named
from dashboard.signup.questions import PART
from engine.errors import RatscrewError, shown
from engine.names import tidy

TITLE_LINES = 20

_TITLE = regex.compile(
    r"(?i)\b(sign[- ]?ups?|tournament|slap night|players|names|player list|name of|your name)\b"
    r"|^(nombres?|noms?|nomes?|naam|namen|spieler|teilnehmer|jugador(es)?|participantes?)$"
)
_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')
_SEVERAL = regex.compile(r"[,;&/|]|(^| )\p{Ll}+ \p{Lu}")
_ODD = {
    # Names end in a capitalised word, as "Jan van Dijk" does, and are short.
    "It reads like a sentence.": regex.compile(r"^(?=\p{Lu}|\S++ \S++ ).*+(?<= \p{Ll}\S*)|^(\S++ ){5}"),
    "It is in capitals, unlike the others.": regex.compile(r"^(\P{L}*+\p{Lu}){3}[\P{L}\p{Lu}]*+$"),
}


class _Line(Struct, frozen=True):
    entry: ListedName
    text: str = ""  # as written, after its mark
    mark: str = ""  # its number or bullet
    after_gap: bool = True

    @property
    def number(self) -> int:
        digits = regex.match(r"\d{1,3}", self.mark.replace("\ufe0f\u20e3", "").replace("🔟", "10"))
        return int(digits[0]) if digits else 0

    @property
    def is_bold(self) -> bool:
        return not self.mark and self.text.startswith(("*", "_"))

    @property
    def is_dressed(self) -> bool:
        return self.is_bold or bool(self.entry.remark)


_EDGE = _Line(ListedName("", left_out=True))  # the neighbour of the first line, and of the last


def read(text: str, heading: str = "", whole: bool = False) -> list[ListedName]:
    """`heading` is a line that stands above the names. `whole` takes a line with commas as one name."""
    lines = _lines(text)
    start = _start(lines, heading)
    above = [
        ListedName(line.text, line.entry.line).leaving_out("It stands above the list.")
        for line in lines[:start]
        if not HEADING.fullmatch(line.entry.name)
    ]
    body = lines[start:] if whole else _one_name_each(lines[start:])
    return above + by_remarks(_in_parts(_screened(body)))


def _lines(text: str) -> list[_Line]:
    written = [tidy(line).strip(",; ") for line in text.split("\n")]
    filled = {number: line for number, line in enumerate(written, 1) if line}
    marks = marks_of([line.removeprefix('"') for line in filled.values()])
    lines = []
    for (number, line), mark in zip(filled.items(), marks, strict=True):
        if line.startswith('"') and line.count('"') % 2:
            raise RatscrewError(f"line {number}: a quote is not closed. Close it, or take it out.")
        if rest := line.replace(mark, "", 1):
            lines.append(_Line(_entry(rest, number), rest, mark, number - 1 not in filled))
    return lines


def _entry(text: str, number: int) -> ListedName:
    """What is in quotes is a name as it stands."""
    quoted = _QUOTED.fullmatch(text)
    name = tidy(quoted[1].replace('""', '"')) if quoted else text
    return ListedName(name, number) if quoted and name and not CONTACT.search(name) else named(name, number)


def _start(lines: list[_Line], heading: str) -> int:
    """Names begin at item 1 or the first bullet, or else under a heading, or else under any title."""
    top = [line.entry.name.casefold() for line in lines[:TITLE_LINES]]
    first = next((index for index, line in enumerate(lines) if line.number), None)
    if first is None:
        first = next((index for index, line in enumerate(lines) if line.mark), None)
    if first and lines[first].number <= 1:
        has_heading = lines[first - 1].is_bold or lines[first - 1].text.endswith(":")
        names = [line for line in lines[:first] if _is_plain(line.entry)]
        # More names than that above the list are a part of their own.
        if len(names) <= (1 if has_heading or lines[first - 1].mark else 2):
            return first - has_heading
    for index, name in enumerate(top[:first]):
        if name == heading if heading else HEADING.fullmatch(name):
            return index + 1
    return next((index for index, name in enumerate(top) if index == first or not _TITLE.search(name)), 0)


def _is_plain(entry: ListedName) -> bool:
    is_odd = any(pattern.search(entry.name) for pattern in (_TITLE, *_ODD.values()))
    return not (is_odd or entry.left_out or entry.remark or regex.search(r"\d", entry.name))


def _one_name_each(lines: list[_Line]) -> list[_Line]:
    """A list of one line may have three or more names. Two cannot be told from "Day, Jo"."""
    only, *others = [line for line in lines if not line.entry.left_out] or [_EDGE]
    texts = [text.strip() for text in regex.findall(r'(?:"[^"]*"|[^,;])+', only.text) if text.strip()]
    if others or only.mark or len(texts) < 2:
        return lines
    if len(texts) == 2:
        raise RatscrewError(
            f"line {only.entry.line}: {shown(only.text)} may be one name or two. "
            "Put quotes round one name, or put two on lines of their own."
        )
    names = [_Line(_entry(text.removeprefix("and "), only.entry.line), text, "", False) for text in texts]
    return [name for line in lines for name in (names if line is only else [line])]


def _screened(lines: list[_Line]) -> list[_Line]:
    """Leave out what does not look like its neighbours, and note what may not."""
    names = [line.entry.name for line in lines if not line.entry.left_out]
    odd = {why: shape for why, shape in _ODD.items() if not is_usual([bool(shape.search(n)) for n in names])}
    alone = [line.after_gap and after.after_gap for _, line, after in _neighbours(lines)]
    together = [line for line, is_alone in zip(lines, alone, strict=True) if not is_alone]
    most_words = max([2, *(len(line.entry.name.split()) for line in together)])
    result, is_listed = [], False
    for line, is_alone in zip(lines, alone, strict=True):
        entry, name = line.entry, line.entry.name
        is_listed = is_listed or bool(line.mark)
        stands_apart = is_alone and bool(together) and not line.mark
        reasons = {
            "It looks like a heading.": HEADING.fullmatch(name),
            **{why: shape.search(name) for why, shape in odd.items()},
            "It stands apart, and is longer than the names.": stands_apart and len(name.split()) > most_words,
        }
        doubts = {
            "It stands out from the rest. Check that it is not a title.": stands_apart or line.is_bold,
            "It has no number or bullet, unlike those above. Check it.": is_listed and not line.mark,
            "Check that this is one person's name, and nothing more.": _SEVERAL.search(name),
        }
        if not entry.left_out and not _QUOTED.fullmatch(line.text):
            why, doubt = _first_true(reasons), _first_true(doubts)
            entry = entry.leaving_out(why) if why else replace(entry, note=f"{entry.note} {doubt}".strip())
        result.append(replace(line, entry=entry))
    return result


def _first_true(cases: Mapping[str, object]) -> str:
    return next((text for text, holds in cases.items() if holds), "")


def _in_parts(lines: list[_Line]) -> list[ListedName]:
    """Each name answers with the heading of its part, or else with the part's number."""
    entries, part, parts = [], "", set[str]()
    for before, line, after in _neighbours(lines):
        entry = line.entry
        if _is_heading(before, line, after):
            part = entry.name.strip("*_#=-: ")
            entry = entry.leaving_out("It is read as a heading.")
        elif _begins_part(before, line, after) and part in parts:
            part = ""
            if not (line.mark or entry.note):
                entry = replace(entry, note="It begins a part. Check that it is not a heading.")
        if not entry.left_out:
            part = part or str(len(parts) + 1)
            parts.add(part)
            entry = entry.answering(PART, part)
        entries.append(entry)
    return entries


def _is_heading(before: _Line, line: _Line, after: _Line) -> bool:
    if line.mark or not line.entry.name or after is _EDGE:
        return False
    if after.mark:  # unless it is only a name that lacks its number
        return not (before.number and after.number == before.number + 2)
    if line.entry.left_out:  # "Who else?" and "..." change nothing for the names below
        return not regex.search(r" \S*\?$|^[.…]+$", line.text)
    return line.after_gap and line.is_dressed and not after.is_dressed


def _begins_part(before: _Line, line: _Line, after: _Line) -> bool:
    if line.number:
        return line.number == 1 != before.number
    if line.mark and before.number:
        return True
    is_set_off = line.after_gap and not (before.after_gap and not before.number)
    return (is_set_off or (line.is_bold and not before.is_bold)) and after is not _EDGE


def _neighbours(lines: list[_Line]) -> Iterator[tuple[_Line, _Line, _Line]]:
    return zip([_EDGE, *lines], lines, [*lines[1:], _EDGE], strict=False)
