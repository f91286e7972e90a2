"""Reading a sign-up list, by the rules that docs/tournament.md states."""

import re

from dashboard.signup import columns, lines
from dashboard.signup.columns import Columns, WhichColumn
from dashboard.signup.entries import ListedName
from engine.errors import RatscrewError
from engine.names import tidy

MAX_BYTES = 1_000_000
MAX_LINES = 70_000  # an old spreadsheet may save 65,536 empty rows
SMALLER = "Save only the column of names, as CSV."
TOO_BIG = f"the list is over 1 MB. {SMALLER}"
NO_NAMES = "the list has no names. Put one on each line."
WHOLE_LINE = "0"

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A chat's fences, a terminal's colours, Excel's "sep=;" and the end-of-file mark of DOS.
_PACKAGING = re.compile(r'^```\w*$|\x1b\[[\d;]*m|\A"?sep=.?"?[,;\t ]*$|\x1a', re.MULTILINE | re.IGNORECASE)


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise RatscrewError(TOO_BIG)
    if data.startswith(_WORKBOOKS):
        raise RatscrewError("this is a workbook or a document, not text. Open it, and save it as CSV UTF-8.")
    try:
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    raise RatscrewError("the list is not UTF-8 text. Save it as CSV UTF-8.")


def read(text: str, column: str = "") -> tuple[list[ListedName], Columns]:
    """Every line that might be a player, and the columns that were read.

    `column` is a heading or a number from 1, or several joined by "+".
    """
    text = _PACKAGING.sub("", re.sub(r"\r\r?\n|\r", "\n", text))
    if text.count("\n") > MAX_LINES:
        raise RatscrewError(f"the list has over {MAX_LINES:,} lines. Is it the right file?")
    column = tidy(column).casefold()
    if column == WHOLE_LINE:
        return lines.read(text, whole=True), Columns()
    if separator := columns.separator_of(text, column):
        return columns.read(text, separator, column)
    heading = "" if column == "1" else column
    if heading and heading not in (tidy(line).strip('",; ').casefold() for line in text.split("\n")):
        raise WhichColumn(Columns(), column)
    return lines.read(text, heading), Columns()
