"""The game record: a test script, the table's journal and the evidence in a dispute. See docs/record.md."""

import json
from collections import Counter
from difflib import get_close_matches

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from engine.cards import DECK, SEATS, Hands, deal_out, parse_card, seeded_deck
from engine.errors import RatscrewError, shown, unknown
from engine.events import Action, Press
from engine.races import Doubt
from engine.rules import Rules, parse_rules
from engine.values import by_key, check_format, keyed, listed, whole, word

FORMAT = 1
MAX_BYTES = 50_000_000
MAX_LINES = 4_000_000
MAX_LINE = 100_000
MAX_US = 2**53  # the last whole number that every JSON reader keeps exact

_BUTTONS: tuple[Action, ...] = ("flip", "slap")
_SEAT_MARKS = ("left", "joined", "booked", "named")
_JSON = json.JSONDecoder(object_pairs_hook=by_key)


class Labels(Struct, frozen=True, omit_defaults=True):
    """The table's own keys in a header. None of them changes a verdict."""

    game: str = ""  # unique among all tables
    started: str = ""  # ISO 8601, by a wall clock that may be wrong
    title: str = ""  # the preset's name, or the match's title
    input: str = ""
    resolution_us: int = 1  # a smaller margin is a dead heat
    names: dict[int, str] = {}  # of the seats where the table knows who sat
    bots: dict[int, str] = {}  # the level of each seat that a bot played
    match: str = ""  # the tournament match that this game decides
    walk_up: bool = False  # people may come and go
    dashboard: str = ""  # in older journals, it stands for the one that the table had joined


class Header(Struct, frozen=True):
    hands: Hands
    first: int
    rules: Rules = Rules()
    labels: Labels = Labels()
    reflex: bool = False  # a solo run, in which `first` has the whole deck and the rules are fixed


class Mark(Struct, frozen=True, omit_defaults=True):
    """A line with no press. It lets time pass."""

    t_us: int
    doubt_us: Doubt | None = None
    abandoned: bool = False
    stopped: bool = False  # the table ended the game here, after this instant's presses
    left: int = 0  # the seat where a bot stands in for a person from now on
    joined: int = 0  # the seat that a person has taken from a bot
    booked: int = 0  # the seat of a person who is waiting for the next game
    named: int = 0  # the seat whose person is called `name`. This may be added after the game's end.
    name: str = ""
    reason: str = ""  # why it was abandoned


class Record(Struct, frozen=True):
    header: Header
    presses: tuple[Press, ...] = ()
    marks: tuple[Mark, ...] = ()
    warning: str | None = None

    @property
    def end_us(self) -> int:
        return max([0, *(press.t_us for press in self.presses), *(mark.t_us for mark in self.marks)])

    @property
    def doubts(self) -> list[Doubt]:
        return [mark.doubt_us for mark in self.marks if mark.doubt_us]

    @property
    def is_abandoned(self) -> bool:
        return any(mark.abandoned for mark in self.marks)


def format_line(line: Header | Press | Mark) -> bytes:
    if isinstance(line, Header):
        game = {"reflex": True} if line.reflex else {"rules": line.rules}
        deal = {"format": FORMAT, "first": line.first, "hands": line.hands} | game
        text = json.dumps(msgspec.to_builtins(deal | msgspec.to_builtins(line.labels)))
    else:  # a line is known to be whole by its closing brace, so one in a name is escaped
        text = json.dumps(msgspec.to_builtins(line))[:-1].replace("}", r"\u007d") + "}"
    return text.encode() + b"\n"


def format_record(record: Record) -> bytes:
    lines: list[Press | Mark] = [*record.presses, *record.marks]
    lines.sort(key=lambda line: line.t_us)
    return format_line(record.header) + b"".join(map(format_line, lines))


def parse_record(data: bytes, name: str) -> Record:
    """Read a record. An error starts with `name` and the line's number."""
    if len(data) > MAX_BYTES:
        raise RatscrewError(
            f"{name}:1: the record is over {MAX_BYTES // 1_000_000} MB. Is it the right file?"
        )
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise RatscrewError(f"{name}:1: the record has over {MAX_LINES:,} lines. Is it the right file?")
    header, presses, marks, warning = None, [], [], None
    kept = untorn(data)
    for number, raw in enumerate((kept if kept.strip() else data).splitlines(), 1):
        try:
            if (fields := _parse_line(raw)) is None:
                continue
            if "format" in fields or ("t_us" not in fields and (not header or "hands" in fields)):
                if header:
                    raise RatscrewError("this is a second header. Keep one game to a file.")
                header = parse_header(fields)
            elif "seat" in fields or "button" in fields:
                presses.append(_parse_press(fields))
            else:
                marks.append(_parse_mark(fields))
                if fields.keys() - Mark.__struct_fields__:
                    cure = 'If it is a press, give it "seat" and "button".'
                    warning = warning or f"{name}:{number}: this line only lets time pass. {cure}"
        except RatscrewError as error:
            raise RatscrewError(f"{name}:{number}: {error}") from None
    if header is None:
        example = '{"format": 1, "seed": 7, "seats": [1, 2]}'
        raise RatscrewError(f"{name}:1: there is no header. Start the record with a line like {example}")
    if kept != data:
        last = len(data.splitlines())
        warning = f"{name}:{last}: the last line is cut short, so the record is read up to there."
    return Record(header, tuple(presses), tuple(marks), warning)


def untorn(data: bytes) -> bytes:
    """Without what a power cut leaves at the end: the start of a line, and zeros where the rest was to go."""
    written = data.rstrip(b"\0")
    last = written[max(written.rfind(b"\n"), written.rfind(b"\r")) + 1 :]
    is_torn = last.lstrip().startswith(b"{") and b"}" not in last
    return written.removesuffix(last) if is_torn else written


def _parse_line(raw: bytes) -> dict[str, object] | None:
    if len(raw) > MAX_LINE:
        raise RatscrewError(f"the line is over {MAX_LINE:,} bytes. Put each press on a line of its own.")
    if b"\0" * 4 in raw:  # fewer may be UTF-16 or UTF-32
        raise RatscrewError("a part has been zeroed. Find another copy.")
    try:
        text = raw.decode("utf-8-sig").strip()
        if not text:
            return None
        fields = _JSON.decode(text)
    except UnicodeDecodeError:
        raise RatscrewError("this is not UTF-8 text. Save the record as UTF-8.") from None
    except json.JSONDecodeError as error:
        cause = f"this is not JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise RatscrewError(f"{cause}. Write one whole object on each line, with straight quotes.") from None
    except (RecursionError, ValueError):
        raise RatscrewError("the line is nested too deeply or has too long a number. Remove it.") from None
    if not isinstance(fields, dict):
        raise RatscrewError("this is not a JSON object. Write one object, in braces, on each line.")
    return fields


def parse_header(fields: dict[str, object]) -> Header:
    check_format(_needed(fields, "format"), FORMAT)
    for key in fields.keys() - {"rules", "first"}:
        # Other keys are allowed, but a slip in one of these two would change the game in silence.
        if key.startswith("first") or get_close_matches(key[:40], ["rules", "first"], cutoff=0.75):
            raise unknown("key", key, ["rules", "first"])
        if key == "preset":
            raise RatscrewError('a record has no presets. Write the preset\'s keys inside "rules".')
        if key in Rules.__struct_fields__:
            raise RatscrewError(f'{key} is a rule. Put it inside "rules".')

    if fields.get("reflex") is True:
        return _parse_reflex(fields)
    if "hands" in fields:
        typed = keyed("hands", fields["hands"])
        seats = _parse_seats(list(typed))
    elif "seed" in fields:
        seats = _parse_seats(listed("seats", _needed(fields, "seats")))
    else:
        raise RatscrewError('the header deals no cards. Give "hands", or "seed" and "seats".')
    first = parse_seat(fields.get("first", min(seats)), "first")
    if first not in seats:
        raise RatscrewError(f"first is seat {first}, which is empty. Choose one of {sorted(seats)}.")
    if "hands" in fields:
        hands = _parse_hands(dict(zip(seats, typed.values(), strict=True)))
    else:
        hands = deal_out(seeded_deck(whole("seed", fields["seed"], -(2**64), 2**64)), seats, first)
    return Header(hands, first, parse_rules(fields.get("rules", {}), Rules()), _parse_labels(fields))


def _parse_reflex(fields: dict[str, object]) -> Header:
    typed = keyed("hands", _needed(fields, "hands"))
    hands = _parse_hands({parse_seat(seat): hand for seat, hand in typed.items()}) if typed else {}
    if [len(hand) for hand in hands.values()] != [len(DECK)]:
        raise RatscrewError("a Reflex run has one seat and the whole deck. Give one hand of 52 cards.")
    return Header(hands, min(hands), labels=_parse_labels(fields), reflex=True)


def parse_seat(value: object, name: str = "the seat") -> int:
    return whole(name, value, SEATS[0], SEATS[-1])


def _parse_seats(typed: list[object]) -> list[int]:
    seats = [parse_seat(seat) for seat in typed]
    if len(set(seats)) != len(seats) or len(seats) < 2:
        raise RatscrewError(f"the seats are {shown(seats)}. A game needs two to four different seats.")
    return seats


def _parse_hands(typed: dict[int, object]) -> Hands:
    hands = {}
    for seat, hand in sorted(typed.items()):
        cards = hand.replace(",", " ").split() if isinstance(hand, str) else listed(f"hand {seat}", hand)
        if not cards:
            raise RatscrewError(f"seat {seat}'s hand is empty. Give it a card, or leave the seat out.")
        hands[seat] = tuple(map(parse_card, cards))
    [(card, times)] = Counter(card for hand in hands.values() for card in hand).most_common(1)
    if times > 1:
        raise RatscrewError(f"{card} is dealt twice. A deck has one of each card.")
    return hands


def _parse_labels(fields: dict[str, object]) -> Labels:
    """Another table may use the same keys in its own way, so one that is not like ours is passed over."""
    ours = {}
    for label in msgspec.structs.fields(Labels):
        try:
            ours[label.name] = msgspec.convert(fields[label.name], label.type, strict=False)
        except (KeyError, ValueError):
            continue
    return Labels(**ours)


def _parse_press(fields: dict[str, object]) -> Press:
    return Press(
        _parse_time(fields),
        parse_seat(_needed(fields, "seat")),
        word("button", _needed(fields, "button"), _BUTTONS),
        late=fields.get("late") is True,
    )


def _parse_mark(fields: dict[str, object]) -> Mark:
    doubt = [whole("doubt_us", t_us, 0, MAX_US) for t_us in listed("doubt_us", fields.get("doubt_us", []))]
    span = (min(doubt), max(doubt)) if doubt else None
    flags = {key: fields.get(key) is True for key in ("abandoned", "stopped")}
    seats = {key: parse_seat(fields[key], key) for key in _SEAT_MARKS if key in fields}
    name = fields.get("name", "") if "named" in fields else ""
    if not isinstance(name, str):
        raise RatscrewError(f"name is {shown(name)}. Put it in quotes.")
    reason = given if flags["abandoned"] and isinstance(given := fields.get("reason"), str) else ""
    return replace(Mark(_parse_time(fields), span, name=name, reason=reason), **flags, **seats)


def _parse_time(fields: dict[str, object]) -> int:
    return whole("t_us", _needed(fields, "t_us"), 0, MAX_US)


def _needed(fields: dict[str, object], key: str) -> object:
    if key not in fields:
        raise RatscrewError(f'the key "{key}" is missing. Add it, or check its spelling.')
    return fields[key]
