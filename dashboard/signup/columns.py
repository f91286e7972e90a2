"""A sign-up list that was saved from a form or a spreadsheet: a table, with a column of names."""

import csv
import re
from itertools import islice, zip_longest

from msgspec import Struct
from msgspec.structs import replace

from dashboard.signup.entries import ADDRESS, ListedName, cut_short
from dashboard.signup.lines import TITLE_LINES
from dashboard.signup.names import HEADING, by_remarks, is_usual, marks_of, named
from dashboard.signup.questions import PART
from engine.errors import RatscrewError, shown
from engine.names import name_key, tidy

MAX_COLUMNS = 100
SAMPLE_ROWS = 500
FEW_ANSWERS = 8
FEW_ROWS = 4  # so few that each may well give another answer

_SEPARATORS = "\t;,|"
_ASKS_A_NAME = re.compile(r"\b(your (full )?name|call you)\b", re.IGNORECASE)
_FIRST = re.compile(r"(your |attendee )?((first|given|fore)[ _-]?)?name\W*|first", re.IGNORECASE)
_LAST = re.compile(r"(your |attendee )?(last|family|sur)[ _-]?name\W*|last", re.IGNORECASE)
# A date, an amount, an id or an address is no answer. A zero may be a no.
_FIGURE = re.compile(r"@|://|^(\D*\d){2}|^(?!0$)\W*\d[\W\d]*$")
_END = "the end"


class Columns(Struct, frozen=True):
    """A table's columns, for the host to choose from. A list of lines has none."""

    top: tuple[str, ...] = ()  # the headings, or else the first row
    samples: tuple[str, ...] = ()  # a value from each column, further down
    chosen: tuple[int, ...] = ()  # from 0
    headed: bool = False

    def label(self, index: int) -> str:
        top = self.top[index]
        return cut_short(top) if self.headed and top and self.top.count(top) == 1 else f"Column {index + 1}"

    @property
    def source(self) -> str:
        return " + ".join(f"“{self.label(index)}”" for index in self.chosen)


class WhichColumn(RatscrewError):
    def __init__(self, layout: Columns, wanted: str = "") -> None:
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


def separator_of(text: str, column: str) -> str:
    """The mark that parts the headings, or else most lines. A list of lines has none."""
    lines = list(islice((line for line in text.split("\n") if line.strip(_SEPARATORS + " ")), 200))
    bare = [re.sub(r'"[^"]*"', "x", line).strip(_SEPARATORS + " ") for line in lines]
    marks = sorted(_SEPARATORS, key=lambda mark: -sum(mark in line for line in bare))
    marks = [mark for mark in marks if any(mark in line for line in bare)]
    common = [mark for mark in marks if is_usual([mark in line for line in bare])]
    for line in lines[:TITLE_LINES]:
        for mark in marks:
            # "Player, Gary" is a name, unless most lines have commas.
            parts_it = mark in line and (mark in common or ", " not in line)
            if parts_it and _names_a_column([tidy(cell).strip('"') for cell in line.split(mark)], column):
                return mark
    is_one_column = any(HEADING.fullmatch(line.strip('"')) for line in lines[:TITLE_LINES])
    is_one_row = len(lines) == 1 and not column and "\t" not in marks
    return common[0] if common and not is_one_column and not is_one_row else ""


def read(text: str, separator: str, column: str) -> tuple[list[ListedName], Columns]:
    rows = _rows(text, separator)
    top, layout = _layout(rows, column)
    above = [
        ListedName(tidy(" ".join(row.cells)), row.line, "It stands above the list.", True)
        for row in rows[:top]
    ]
    if layout.headed and not _names_a_column(rows[top].cells, column):
        why = "It looks like the headings. If it is a player, put headings above it."
        above.append(
            ListedName(tidy(" ".join(map(rows[top].cell, layout.chosen))), rows[top].line, why, True)
        )
    headings = rows[top].folded if layout.headed else []
    body = [row for row in rows[top:] if row.folded != headings]
    texts = [tidy(" ".join(map(row.cell, layout.chosen))) for row in body]
    last_wide = max((row.line for row in body if row.width > 1), default=0)
    is_wide = is_usual([row.width > 2 for row in body if row.line <= last_wide])
    lines = text.split("\n")
    entries, part = [], "1"
    for row, name, mark in zip(body, texts, marks_of(texts), strict=True):
        entry = named(name.removeprefix(mark), row.line)
        if headings and any(row.cells[len(headings) :]):
            if separator == "," and f"{row.cell(layout.chosen[-1])}, " in lines[row.line - 1]:
                raise RatscrewError(
                    f"line {row.line} has more columns than the heading. If its name has a comma, "
                    "put quotes round the name. If it ends in a note, give that column a heading."
                )
            entry = replace(entry, note="Its row has more columns than the heading. Check the name.")
        is_alone = row.width == 1 and not _FIGURE.search(max(row.cells))
        if is_alone and ((is_wide and row.line < last_wide) or name.endswith(":")):
            part = max(row.cells).rstrip(":")
            entry = entry.leaving_out("It is alone in its row, like a heading.")
        if address := ADDRESS.search(" ".join(row.folded)):
            entry = replace(entry, address=address[0])
        entries.append(entry.answering(PART, part))
    return above + by_remarks(_with_answers(entries, body, layout)), layout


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


def _layout(rows: list[_Row], column: str) -> tuple[int, Columns]:
    """Where the table begins: at the row that names a column, or else at the first with two values."""
    first_rows = dict(enumerate(rows[:TITLE_LINES]))
    naming = [index for index, row in first_rows.items() if _names_a_column(row.cells, column)]
    sure = [index for index in naming if {"name", column} & set(filter(None, rows[index].folded))]
    wide = [index for index, row in first_rows.items() if row.width > 1]
    # "Player" may be a value too, so its row has to be wider than any above it. "Players" may be a title.
    widest = [index for index in naming if all(row.width < rows[index].width for row in rows[:index])]
    sole = [index for index in widest if not max(rows[index].folded).endswith("s")]
    known = sure or [index for index in widest if index in wide] or sole
    top = next(iter(known or wide), 0)
    table = [row.cells[:MAX_COLUMNS] for row in rows[top : top + SAMPLE_ROWS]]
    columns = list(zip_longest(*table, fillvalue=""))
    is_like_the_rest = any(first and (first in rest or _FIGURE.search(first)) for first, *rest in columns)
    samples = tuple(next(filter(None, cells[1:]), "") for cells in columns)
    layout = Columns(tuple(cells[0] for cells in columns), samples, (), bool(known) or not is_like_the_rest)
    if chosen := _given(layout, column) if column else known and _guessed(layout):
        return top, replace(layout, chosen=chosen)
    raise WhichColumn(layout, column)


def _guessed(layout: Columns) -> tuple[int, ...]:
    """The one column that is headed as names, or a first and a last name. Empty columns do not count."""
    filled = [(index, top) for index, top in enumerate(layout.top) if layout.samples[index]]
    headings = filled or list(enumerate(layout.top))
    names = [index for index, top in headings if _is_for_names(top) or _FIRST.fullmatch(top)]
    lasts = [index for index, top in headings if _LAST.fullmatch(top)]
    if len(names) != 1 or len(lasts) > 1 or (lasts and not _FIRST.fullmatch(layout.top[names[0]])):
        return ()
    return (*names, *lasts)


def _given(layout: Columns, column: str) -> tuple[int, ...]:
    headings = [top.casefold() for top in layout.top]
    known = {top: index for index, top in enumerate(headings) if top and headings.count(top) == 1}
    known |= {str(index + 1): index for index in range(len(headings))}
    parts = [column] if column in known else [part.strip() for part in column.split("+")]
    return tuple(known[part] for part in parts) if all(part in known for part in parts) else ()


def _with_answers(entries: list[ListedName], rows: list[_Row], layout: Columns) -> list[ListedName]:
    """Give each person their answers in the columns that divide the rows."""
    result = list(entries)
    people = [place for place, entry in enumerate(entries) if not entry.left_out]
    for index, top in enumerate(layout.top):
        if index in layout.chosen or _is_for_names(top) or _FIRST.fullmatch(top) or _LAST.fullmatch(top):
            continue
        spellings: dict[str, str] = {}
        cells = {place: cell for place in people if (cell := rows[place].cell(index))}
        answers = {
            place: spellings.setdefault(name_key(cell).rstrip(".!"), cell) for place, cell in cells.items()
        }
        if _divides(list(answers.values()), len(people)):
            question = layout.label(index)
            for place, answer in answers.items():
                result[place] = result[place].answering(question, answer)
    return result


def _divides(answers: list[str], rows: int) -> bool:
    """Whether a column's filled cells are a few answers, and not something of each row's own."""
    kinds = len(set(answers)) + (len(answers) < rows)
    are_few = kinds <= FEW_ROWS or kinds <= min(FEW_ANSWERS, rows - 1) or 2 * kinds <= rows
    is_seldom_filled = 2 * len(answers) < rows
    return kinds > 1 and are_few and (is_seldom_filled or not all(map(_FIGURE.search, answers)))
