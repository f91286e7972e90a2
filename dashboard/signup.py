"""Reading a sign-up list: one name a line, or a table saved from a form or a spreadsheet."""

import csv
import io
import re
from itertools import islice

from msgspec import Struct

from dashboard.names import name_key, parse_name, tidy
from engine.errors import RatscrewError, shown

MAX_BYTES = 1_000_000
SMALLER = "Save only the column of names, as CSV."
TOO_BIG = f"the list is over 1 MB. {SMALLER}"
WHOLE_LINE = "0"

_SEPARATORS = "\t;,|"
_TITLE_ROWS = 20
_HEADING = re.compile(
    r"((full|your|player'?s?|display|first)[ _]?)?(name|player|nickname|entrant|participant)s?\W*"
)
_QUESTION = re.compile(r"(?<![a-z])(nick|sur)?(name|player)s?(?![a-z])")
_NOT_A_PERSON = re.compile(r"team|mail|user|event|\bid\b|number|\bno\b|#|^player ?\d+$")
_ADDRESS = re.compile(r"\w@[\w-]+\.\w")
_PASTED = re.compile(r"^```\w*$|\x1b\[[\d;]*m", re.MULTILINE)  # a chat's fences, a terminal's colours
_EXCEL_HINT = re.compile(r'\A"?sep=.?"?[,;\t ]*$', re.MULTILINE | re.IGNORECASE)
_BULLET = re.compile(r"(\d{1,3}( ?[.):]| [-–])|[-*•–])( |$)|\d{1,3}[.)](?=[^\W\d])")
_TITLE = re.compile(
    r":$|\b(sign[- ]?ups?|tournament|slap night|players|names|player list|name of|your name)\b"
)
_NOT_A_NAME = re.compile(r"(grand )?totals?\b[\W\d]*(players)?|[-=_*]{3,}")

_Rows = list[tuple[int, list[str]]]  # with their line numbers
_Cells = list[tuple[int, str]]


class SignUp(Struct, frozen=True):
    names: list[str]
    notes: list[str]  # on what was left out


class WhichColumn(RatscrewError):
    def __init__(self, columns: list[str]) -> None:
        self.columns = columns[:50]
        listed = ", ".join(f"{number} {shown(text)}" for number, text in enumerate(self.columns, 1))
        super().__init__(
            f"cannot tell which column has the names: {listed}. "
            f"Give --column its heading or number, or {WHOLE_LINE} if each whole line is a name."
        )


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise RatscrewError(TOO_BIG)
    try:
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise RatscrewError("the list is not UTF-8 text. Save it as CSV UTF-8.")


def read_names(text: str, column: str = "") -> SignUp:
    """`column` is a heading, or a number from 1."""
    text = _PASTED.sub("", re.sub(r"\r+\n?", "\n", text)).rstrip("\x1a")
    cells, notes = _cells(_EXCEL_HINT.sub("", text), tidy(column).casefold())
    notes += [f"Line {line} is not a name, and is left out." for line, cell in cells if _is_furniture(cell)]
    cells = _without_bullets([(line, cell) for line, cell in cells if not _is_furniture(cell)])
    names: dict[str, str] = {}
    for line, cell in cells:
        try:
            if _ADDRESS.search(cell):
                raise RatscrewError("this is an e-mail address. Keep only the name, or pick another column.")
            name = parse_name(cell)
        except RatscrewError as error:
            raise RatscrewError(f"line {line}: {error}") from None
        if name_key(name) in names:
            notes.append(f"Line {line}: {name} is the same player as {names[name_key(name)]}.")
        names.setdefault(name_key(name), name)
    if not names:
        raise RatscrewError("the list has no names. Put one on each line.")
    return SignUp(list(names.values()), notes)


def _is_furniture(cell: str) -> bool:
    return bool(_NOT_A_NAME.fullmatch(cell.casefold()))


def _without_bullets(cells: _Cells) -> _Cells:
    """A mark is part of a name, as in "50 Cent", unless the list has the habit."""
    if len(cells) > 1 and all(cell.startswith(f"{n} ") for n, (_, cell) in enumerate(cells, 1)):
        return [(line, cell.partition(" ")[2].lstrip("-–.): ")) for line, cell in cells]
    if 2 * sum(bool(_BULLET.match(cell)) for _, cell in cells) <= len(cells):
        return cells
    bare = ((line, cell[mark.end() :] if (mark := _BULLET.match(cell)) else cell) for line, cell in cells)
    return [(line, cell) for line, cell in bare if cell]


def _is_title(rows: _Rows) -> bool:
    """Whether the first line of a list with no heading is its title."""
    if len(rows) < 2 or any(rows[0][1][1:]):
        return False
    first, second = (row[0].casefold() for _, row in rows[:2])
    return not _BULLET.match(first) and bool(_TITLE.search(first) or re.match(r"1[.)]", second))


def _cells(text: str, column: str) -> tuple[_Cells, list[str]]:
    rows, separator = _table(text)
    if column == WHOLE_LINE or not separator:
        rows = _rows(text, "\x1f")
    width = max((len(row) for _, row in rows[:_TITLE_ROWS]), default=0)
    top, found = _heading(rows, width, column if not column.isdecimal() else "")
    if column.isdecimal() and len(column) < 4 and 0 < int(column) <= width:
        found = [int(column) - 1]
    elif column == WHOLE_LINE or (not column and not found and all(not any(row[1:]) for _, row in rows)):
        found = [0]
    if len(found) != 1:
        full = (row for _, row in rows[max(top, 0) :] if sum(map(bool, row)) >= min(width, 2))
        raise WhichColumn(next(full, []))
    [index] = found
    notes = [f"Line {line} is above the heading, and is left out." for line, _ in rows[: max(top, 0)]]
    heading = [cell.casefold() for cell in rows[top][1]] if top >= 0 else []
    if heading and not column and not (_HEADING.fullmatch(heading[index]) or heading[index].endswith("?")):
        notes.append(f"Line {rows[top][0]}: {shown(rows[top][1][index])} is read as the heading.")
    while not heading and _is_title(rows[top + 1 : top + 3]):
        top += 1
        notes.append(f"Line {rows[top][0]}: {shown(rows[top][1][0])} is read as a title, and is left out.")
    cells = []
    for line, row in rows[top + 1 :]:
        if [cell.casefold() for cell in row] == heading:
            continue
        if heading and any(row[len(heading) :]):
            raise RatscrewError(f"line {line} has more columns than the heading. Put quotes round its name.")
        if index < len(row) and row[index]:
            cells.append((line, row[index]))
        else:
            notes.append(f"Line {line} has no name, and is left out.")
    return cells, notes


def _table(text: str) -> tuple[_Rows, str]:
    """The rows by the separator that most lines have, or none: a typed name may hold a comma."""
    lines = list(islice((line for line in text.split("\n") if line.strip()), 200))
    bare = [re.sub(r'"[^"]*"', "", line).strip() for line in lines]
    counts = {mark: sum(mark in line for line in bare) for mark in _SEPARATORS}
    headed = [mark for mark in _SEPARATORS if counts[mark] and _has_heading(lines, mark)]
    if not headed and any(map(_is_heading, lines[:_TITLE_ROWS])):
        return [], ""
    separator = max(headed or _SEPARATORS, key=counts.__getitem__)
    return (_rows(text, separator), separator) if headed or 2 * counts[separator] > len(lines) else ([], "")


def _is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(tidy(text).strip('"').casefold()))


def _has_heading(lines: list[str], separator: str) -> bool:
    """Below the first line, "Player, Gary" is a name unless the lines under it have columns too."""
    return any(
        separator in line
        and any(map(_is_heading, line.split(separator)))
        and (not top or ", " not in line or all(separator in below for below in lines[top:]))
        for top, line in enumerate(lines[:_TITLE_ROWS])
    )


def _rows(text: str, separator: str) -> _Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            if len(row) == 1 and "\n" in row[0].strip():
                raise csv.Error("a quote is not closed")
            cells = [tidy(cell).rstrip(",; ") for cell in row]
            if any(cell.strip(_SEPARATORS) for cell in cells):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise RatscrewError(f"line {reader.line_num}: {error}. Check the quotes above it.") from None
    return rows


def _heading(rows: _Rows, width: int, wanted: str) -> tuple[int, list[int]]:
    """The row of headings, or -1, and its columns that may hold the names."""
    for top, (_, row) in enumerate(rows[:_TITLE_ROWS]):
        cells = [cell.casefold() for cell in row]
        if wanted:
            found = [index for index, cell in enumerate(cells) if cell == wanted]
        else:
            found = [
                index
                for index, cell in enumerate(cells)
                if _HEADING.fullmatch(cell)
                or (
                    _QUESTION.search(cell)
                    and not _NOT_A_PERSON.search(cell)
                    and (sum(map(bool, row)) > 1 or cell.endswith("?"))
                )
            ]
        if found and not wanted:  # beside "First name", these hold the other half
            found += [index for index, cell in enumerate(cells) if cell in ("last", "family")]
        below = [cell.casefold() for _, each in rows[top + 1 : top + 2] for cell in each if _is_heading(cell)]
        is_title = not wanted and any("name" in cell or sum(map(bool, row)) == 1 for cell in below)
        if found and len(row) >= min(width, 2) and not is_title:
            return top, found
    return -1, []
