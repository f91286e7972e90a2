"""A sign-up list that was saved from a form or a spreadsheet: a table, with a column of names."""

import csv
import re
from itertools import islice, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from dashboard.signup.entries import ABSENT, ADDRESS, Entry, cut_short, screened
from dashboard.signup.lines import HEADING, TITLE_LINES, marks_of
from engine.errors import RatscrewError, shown
from engine.names import tidy

MAX_COLUMNS = 100
SAMPLE_ROWS = 500

_SEPARATORS = "\t;,|"
_ASKS_A_NAME = re.compile(r"\b(your (full )?name|call you)\b", re.IGNORECASE)
_FIRST = re.compile(r"(your )?((first|given|fore)[ _-]?)?name\W*|first", re.IGNORECASE)
_LAST = re.compile(r"(your )?(last|family|sur)[ _-]?name\W*|last", re.IGNORECASE)
_ATTENDANCE = re.compile(
    r"\b(rsvp|attend(ing|ance)?|coming|come|going|playing|status|response)\b", re.IGNORECASE
)
_NO = re.compile(r"(no|n|false|maybe|sorry)\b(?!/)", re.IGNORECASE)
_END = "the end"


class Layout(Struct, frozen=True):
    """A table's columns, for the host to choose from. A list of lines has none."""

    top: tuple[str, ...] = ()  # the headings, or else the first row
    samples: tuple[str, ...] = ()  # a value from each column, further down
    chosen: tuple[int, ...] = ()  # from 0
    headed: bool = False

    @property
    def source(self) -> str:
        """The columns that were read, in words."""
        labels = [
            f"“{self.top[index]}”" if self.headed and self.top[index] else f"column {index + 1}"
            for index in self.chosen
        ]
        return " + ".join(labels) or "each line"


class WhichColumn(RatscrewError):
    def __init__(self, layout: Layout, wanted: str = "") -> None:
        self.layout = layout
        listed = ", ".join(f"{number} {shown(text)}" for number, text in enumerate(layout.top, 1))
        cause = f"there is no column {shown(wanted)}" if wanted else "cannot tell which column has the names"
        super().__init__(
            f"{cause}: {listed or 'the list has only one'}. Give --column its heading or number, "
            "1+2 to join two, or 0 if each whole line is a name."
        )


class _Row(Struct, frozen=True):
    line: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def folded(self) -> list[str]:
        return [cell.casefold() for cell in self.cells]

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))


class _Question(Struct, frozen=True):
    """What a column's heading asks. It is worked out once, and not for each row."""

    heading: str
    mentions_coming: bool
    is_plain: bool  # it asks nothing more than that


def separator_of(text: str, column: str) -> str:
    """The mark that parts the headings, or else most lines. A list of lines has none."""
    lines = list(islice(filter(None, (line.strip(_SEPARATORS + " ") for line in text.split("\n"))), 200))
    bare = [re.sub(r'"[^"]*"', "x", line) for line in lines]
    counts = {mark: sum(mark in line for line in bare) for mark in _SEPARATORS}
    marks = sorted(_SEPARATORS, key=lambda mark: -counts[mark])
    common = [mark for mark in marks if 2 * counts[mark] > len(lines)]
    for line, outside_quotes in zip(lines[:TITLE_LINES], bare, strict=False):
        for mark in marks:
            # "Player, Gary" is a name, unless most lines have commas.
            parts_it = mark in outside_quotes and (mark in common or ", " not in line)
            if parts_it and _names_a_column([tidy(cell).strip('"') for cell in line.split(mark)], column):
                return mark
    # A spreadsheet pads its only heading, as in "Name,", when there are notes beside the names.
    for line in text.strip().split("\n")[:TITLE_LINES]:
        if counts[marks[0]] and marks[0] in line and HEADING.fullmatch(line.strip(marks[0] + '" ')):
            return marks[0]
    is_one_column = any(HEADING.fullmatch(line.strip('"')) for line in lines[:TITLE_LINES])
    is_one_row = len(lines) == 1 and not column and not counts["\t"]
    return common[0] if common and not is_one_column and not is_one_row else ""


def layout_of(text: str, separator: str) -> Layout:
    """The columns of a list that is read by whole lines, which need not be a sound table."""
    try:
        rows = _rows(text, separator) if separator else []
    except RatscrewError:
        rows = []
    return _layout(rows, "", None)[1]


def read(text: str, separator: str, column: str, headed: bool | None) -> tuple[list[Entry], Layout]:
    rows = _rows(text, separator)
    top, layout = _layout(rows, column, headed)
    chosen = _given(layout, column) if column else _guessed(layout)
    if not chosen:
        raise WhichColumn(layout, column)
    layout = replace(layout, chosen=chosen)
    headings = rows[top].folded if layout.headed else []
    body = [row for row in rows[top:] if row.folded != headings]
    names = [tidy(" ".join(map(row.cell, chosen))) for row in body]
    entries = [
        Entry(tidy(" ".join(row.cells)), row.line).leaving_out("It stands above the list.")
        for row in rows[:top]
    ]
    lines = text.split("\n")
    questions = [_question(cell if layout.headed else "") for cell in layout.top]
    for row, name, mark in zip(body, names, marks_of(names), strict=True):
        address = ADDRESS.search(" ".join(row.cells).casefold())
        entry = Entry(name.removeprefix(mark), row.line, address=address[0] if address else "")
        if headings and any(row.cells[len(headings) :]):
            if separator == "," and f"{row.cell(chosen[-1])}, " in lines[row.line - 1]:
                raise RatscrewError(
                    f"line {row.line} has more columns than the heading. If its name has a comma, "
                    "put quotes round the name. If it ends in a note, give that column a heading."
                )
            entry = replace(entry, note="Its row has more columns than the heading. Check the name.")
        elif headed is None and not layout.headed and row is body[0]:
            entry = replace(entry, note="It is read as a player. If it is a heading, give that to --column.")
        entries.append(screened(_by_attendance(entry, row, questions)))
    return entries, layout


def _rows(text: str, separator: str) -> list[_Row]:
    # A quote that is never closed swallows the rest of the file in silence, so a last line is looked for.
    lines = [f"{line}\n" for line in text.split("\n")] + [_END]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if reader.line_num == len(lines) > line:
                raise csv.Error("a quote is not closed")
            rows.append(_Row(line, [tidy(cell).rstrip(",; ") for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise RatscrewError(f"line {line}: {error}. Check the quotes on that line.") from None
    return [row for row in rows[:-1] if any(row.cells)]


def _names_a_column(cells: list[str], column: str) -> bool:
    wanted = {part.strip() for part in (column, *column.split("+")) if part and not part.strip().isdecimal()}
    has_both_names = any(map(_FIRST.fullmatch, cells)) and any(map(_LAST.fullmatch, cells))
    return has_both_names or any(cell.casefold() in wanted or _is_for_names(cell) for cell in cells)


def _is_for_names(heading: str) -> bool:
    return bool(HEADING.fullmatch(heading) or _ASKS_A_NAME.search(heading))


def _is_sole_heading(row: _Row) -> bool:
    """A plural, such as "Players", may as well be a title above other headings, so it does not count."""
    text = "".join(row.folded)
    return row.width == 1 and _is_for_names(text) and not text.endswith("s")


def _layout(rows: list[_Row], column: str, headed: bool | None) -> tuple[int, Layout]:
    """Where the table begins: at the row that names a column, or else at the first with two values."""
    wide = [index for index, row in enumerate(rows[:TITLE_LINES]) if row.width > 1]
    named = [index for index in wide if _names_a_column(rows[index].cells, column)]
    sure = [index for index in named if {"name", column} & set(filter(None, rows[index].folded))]
    # "Player" may be a value too, so its row has to be wider than any title above it.
    named = sure or [index for index in named if all(row.width < rows[index].width for row in rows[:index])]
    named = named or [index for index, row in enumerate(rows[:TITLE_LINES]) if _is_sole_heading(row)]
    top = next(iter(named or wide), 0)
    table = [row.cells[:MAX_COLUMNS] for row in rows[top : top + SAMPLE_ROWS]]
    columns = list(zip_longest(*table, fillvalue=""))
    samples = tuple(next(filter(None, cells[1:]), "") for cells in columns)
    layout = Layout(tuple(cells[0] for cells in columns), samples, (), bool(named or headed))
    return top, layout


def _guessed(layout: Layout) -> tuple[int, ...]:
    """The one column that is headed as names, or a first and a last name. Empty columns do not count."""
    filled = [(index, top) for index, top in enumerate(layout.top) if layout.samples[index]]
    headings = filled or list(enumerate(layout.top))
    names = [index for index, top in headings if _is_for_names(top) or _FIRST.fullmatch(top)]
    lasts = [index for index, top in headings if _LAST.fullmatch(top)]
    if len(names) != 1 or len(lasts) > 1 or (lasts and not _FIRST.fullmatch(layout.top[names[0]])):
        return ()
    return (*names, *lasts) if layout.headed else ()


def _given(layout: Layout, column: str) -> tuple[int, ...]:
    headings = [top.casefold() for top in layout.top]
    known = {top: index for index, top in enumerate(headings) if top and headings.count(top) == 1}
    known |= {str(index + 1): index for index in range(len(headings))}
    parts = [column] if column in known else [part.strip() for part in column.split("+")]
    return tuple(known[part] for part in parts) if all(part in known for part in parts) else ()


def _question(heading: str) -> _Question:
    mentions_coming = bool(_ATTENDANCE.search(heading))
    is_plain = mentions_coming and bool(_ATTENDANCE.fullmatch(re.findall(r"\w+", heading)[-1]))
    return _Question(cut_short(heading), mentions_coming, is_plain)


def _by_attendance(entry: Entry, row: _Row, questions: list[_Question]) -> Entry:
    """A plain "No" leaves someone out under "Are you coming?", but is only noted under "Coming by car?"."""
    for question, answer in zip(questions, row.cells, strict=False):
        says_no = question.mentions_coming and _NO.match(answer)
        note = f"It says “{answer}”" + (f" under “{question.heading}”." if question.heading else ".")
        if (says_no and question.is_plain) or ABSENT.fullmatch(answer):
            return entry.leaving_out(note)
        if says_no or ABSENT.search(answer):
            entry = replace(entry, note=note)
    return entry
