import json

import pytest

from engine.errors import RatscrewError
from engine.events import Press
from engine.record import MAX_BYTES, Header, Labels, Mark, Record, format_line, format_record, parse_record
from engine.replay import replay
from engine.rules import PRESETS

HEADER = '{"format": 1, "first": 1, "hands": {"1": ["5H", "TC"], "3": ["5S", "KD"]}}'
FLIP = '{"t_us": 1000000, "seat": 1, "button": "flip"}'
CLEAN = f"{HEADER}\n{FLIP}\n"


def parse(text):
    return parse_record(text if isinstance(text, bytes) else text.encode(), "game")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN.replace("\n", " \n\t\n"),
        CLEAN.rstrip(),
        CLEAN.upper(),
        CLEAN.lower().replace("tc", "10c"),
        CLEAN.replace("1000000", "1e6").replace('"seat": 1', '"seat": "1"'),
        CLEAN.replace('"first": 1', '"state": "The Crown", "names": 7'),
        f"{FLIP}\n{HEADER}\n",
    ],
)
def test_a_record_as_people_save_it_reads_like_a_clean_one(text):
    assert parse(text) == parse(CLEAN)


def header(**keys):
    return json.dumps(json.loads(HEADER) | keys) + "\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "game:1: there is no header"),
        (FLIP + "\n", "game:1: there is no header"),
        (CLEAN + HEADER + "\n", "game:3: this is a second header"),
        (CLEAN.encode("utf-16"), "game:1: this is not UTF-8"),
        (CLEAN + "[1]\n", "game:3: this is not a JSON object"),
        (CLEAN + '{"t_us": 5,\n', "game:3: this is not JSON"),
        (CLEAN + "{'t_us': 5}", "game:3: this is not JSON"),
        (CLEAN + "[" * 50_000 + "\n", "game:3: the line is nested too deeply"),
        (CLEAN + "x" * 200_000, "game:3: the line is over"),
        (CLEAN.replace('"seat": 1', '"seat": 5'), "game:2: the seat is 5"),
        (CLEAN.replace('"seat": 1', '"seat": true'), "game:2: the seat is True"),
        (CLEAN.replace('"seat": 1', '"seat": 1, "seat": 3'), "game:2: the key 'seat' is given twice"),
        (CLEAN.replace('"flip"', '"flop"'), "game:2: unknown button 'flop'. Did you mean 'flip'"),
        (CLEAN.replace('"button"', '"buton"'), 'game:2: the key "button" is missing'),
        (CLEAN.replace("1000000", "-1"), "game:2: t_us is -1"),
        (CLEAN.replace("1000000", "1.5"), "game:2: t_us is 1.5"),
        (CLEAN.replace("1000000", "NaN"), "game:2: t_us is nan"),
        (header(format=2), "Upgrade ratscrew"),
        (header(first=2), "first is seat 2, which is empty"),
        (header(hands={"1": ["5H"]}), "two to four different seats"),
        (header(hands={"1": ["5H"], "2": []}), "seat 2's hand is empty"),
        (header(hands={"1": ["5H"], "2": ["5h"]}), "5H is dealt twice"),
        (header(hands={"1": ["5H"], "2": ["1X"]}), "'1X' is not a card"),
        (header(rules={"lockout": 5}), "Did you mean 'lockout_ms'"),
        (header(rules={"patterns": ["dubble"]}), "Did you mean 'double'"),
        (header(rules={"chances": {"J": 0}}), "rules.chances.J is 0"),
        (header(rule={"burn": 2}), "Did you mean 'rules'"),
        (header(first_seat=3), "Did you mean 'first'"),
        (header(preset="party"), "a record has no presets"),
        (header(burn=2), 'Put it inside "rules"'),
        (b" " * (MAX_BYTES + 1), "over 50 MB"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_a_bad_record_gets_its_line_and_its_cause(text, message):
    with pytest.raises(RatscrewError) as caught:
        parse(text)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_seed_stands_in_for_hands():
    hands = parse('{"format": 1, "seed": 7, "seats": [3, 1]}').header.hands
    assert (hands[1][:3], hands[3][:2]) == (("2S", "8H", "9D"), ("KS", "5C"))


@pytest.mark.parametrize("tail", [*(FLIP[:end] for end in range(1, len(FLIP))), "\0" * 40, FLIP[:9] + "\0\0"])
def test_a_torn_last_line_is_read_up_to_with_a_warning(tail):
    record = parse(CLEAN + tail)
    assert record.presses == parse(CLEAN).presses
    assert record.warning.startswith("game:3: the last line is cut short")


def test_a_press_under_other_keys_is_not_passed_over_in_silence():
    assert "game:3: this line only" in parse(CLEAN + '{"t_us": 5, "player": 1, "action": "flip"}').warning


def test_all_that_the_table_writes_is_read_back():
    labels = Labels("id", "2026-01-01T20:00:00+01:00", "Final", "gpio", 20, {1: 'Zoë "}'}, {2: "hard"}, "m1")
    record = Record(
        Header({1: ("5H",), 2: ("6H",)}, 2, PRESETS["slapjack"], labels),
        (Press(5, 2, "flip", late=True),),
        (Mark(5, doubt_us=(1, 4)), Mark(9, abandoned=True)),
    )
    assert parse(format_record(record)) == record


def test_a_short_record_cannot_ask_for_endless_auto_flips():
    rules = {"patterns": [], "auto_flip_ms": 1, "settle_ms": 0}
    text = header(hands={"1": ["JH", "2H", "3H"], "3": ["4S", "JS", "5S"]}, rules=rules) + '{"t_us": 9e15}\n'
    with pytest.raises(RatscrewError, match="auto flips"):
        replay(parse(text))


def test_a_name_with_a_brace_is_read_back_and_its_line_may_be_cut_anywhere():
    header, line = b'{"format": 1, "seed": 7, "seats": [1, 2]}\n', format_line(Mark(5, named=1, name='}"{é'))
    assert parse_record(header + line, "game").marks == (Mark(5, named=1, name='}"{é'),)
    assert all(parse_record(header + line[:cut], "game").warning for cut in range(1, len(line) - 1))
