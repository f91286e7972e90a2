"""The name in a line or a cell, apart from what is written round it."""

import regex
from msgspec.structs import replace

from dashboard.signup.entries import CONTACT, ListedName, cut_short
from engine.names import tidy

HEADING = regex.compile(
    r"(?i)((full|your|display|(attendee )?first|given|player'?s?|participant|attendee)[ _]?)?"
    r"(name|nickname|player|entrant|participant|attendee)s?( ?\([^()]*\))?[^\w#]*"
)

_MARK = regex.compile(
    r"(\d{1,3} ?[.):–-]|[-*•–])( |$)"  # "1. ", "2 - ", "• "
    r"|\d{1,3}[.)](?=\D)"  # "1.Ada"
    r"|((\d\ufe0f?\u20e3)+|🔟)[.) ]*"  # keycaps
)
_BARE_NUMBER = regex.compile(r"(\d{1,3})(?:[ –-]+(?!\d)|$)")
_PRIVATE = regex.compile(rf"[ ,:(<\p{{Pd}}]{{0,4}}(?:{CONTACT.pattern})[)>]?")
_TICK = regex.compile(r"[✅✔✓☑👍][\ufe0f\p{Emoji_Modifier}]?")
_REMARK = regex.compile(
    r"[~\u0336\p{So}\p{Extended_Pictographic}][\ufe0f\u200d\p{Emoji_Modifier}]*"  # "~Tom~", "❌ Tom"
    r"|[(\[][^()\[\]]*[)\]]?"  # "Tom (late)"
    r"|(?: \p{Pd} |\+ ?\d).*"  # "Tom - late", "Tom +1"
    r"|(?:,(?=[^,]*\d)| \d++ ?\p{L}).*"  # "Tom, 12 High Street", "Friday 7pm"
)
_NOT_A_NAME = regex.compile(
    r"(?i)^\P{L}*+$|[:\p{Sc}](?!\p{L})|\?$|^(# |##|--|==)|^(grand )?totals?[\W\d]*+(players)?$"
)


def marks_of(texts: list[str]) -> list[str]:
    """The number or bullet before each name. A bare number is one only if it counts on, unlike "50 Cent"."""
    bare = [_BARE_NUMBER.match(text) for text in texts]
    is_counted = {1, 2} <= {int(number[1]) for number in bare if number}
    marks, count = [], 0
    for text, number in zip(texts, bare, strict=True):
        mark = _MARK.match(text)
        if is_counted and number and not mark and int(number[1]) in (1, count + 1):
            mark, count = number, int(number[1]) - 1
        marks.append(mark[0] if mark else "")
        count += bool(mark)
    return marks


def named(text: str, line: int) -> ListedName:
    public = tidy(_PRIVATE.sub(" ", text))
    plain = _TICK.sub("", public)
    name = tidy(_REMARK.sub("", plain))
    if name.startswith(("*", "_")):
        name = name.strip("*_ ")
    if _NOT_A_NAME.search(name):
        return ListedName(public, line).leaving_out(
            "It does not look like a name." if public else "It has no name."
        )
    if remark := "".join(_REMARK.findall(plain)).strip(" ,-–"):
        return ListedName(
            name, line, f"More than a name is written: “{cut_short(public)}”.", remark=cut_short(remark)
        )
    if contact := CONTACT.search(text):
        return ListedName(name, line, "Its phone number or address is taken off.", address=contact[0].lower())
    return ListedName(name, line)


def by_remarks(entries: list[ListedName]) -> list[ListedName]:
    """Remarks beside most names are their answers. Beside a few, they may mean anything."""
    are_usual = is_usual([bool(entry.remark) for entry in entries if not entry.left_out])
    result = []
    for entry in entries:
        if entry.remark and not entry.left_out:
            entry = entry.answering("Remark", entry.remark) if are_usual else replace(entry, left_out=True)
        result.append(entry)
    return result


def is_usual(cases: list[bool]) -> bool:
    return 2 * sum(cases) > len(cases)
