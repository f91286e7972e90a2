import pytest

from engine.contracts.wiring import SERVICE, Button, Lamp
from engine.errors import RatscrewError
from engine.rules import PRESETS
from hardware.gpio.pinout import DEFAULT_PINOUT
from ratscrew.config.reading import Config, load_config, parse_config

CLEAN = (
    '[seats.1]\nslap = 17\nflip = 5\nlockout_lamp = 12\n\n[rules]\nlockout_ms = 1000\nburn_to = "flipper"\n'
)


def parse(text):
    return parse_config(text if isinstance(text, bytes) else text.encode(), "table.toml")


def test_all_of_it_is_optional():
    assert parse("") == parse("format = 1\n[seats]\n[rules]") == Config()
    assert Config().pinout == DEFAULT_PINOUT


def test_only_listed_seats_exist_and_only_listed_lamps_are_driven():
    pinout = parse(CLEAN).pinout
    assert pinout.buttons == {Button(1, "slap"): 17, Button(1, "flip"): 5, SERVICE: 4}
    assert pinout.lamps == {Lamp(1, "lockout"): 12}


def test_a_seat_with_no_keys_has_its_default_pins():
    assert parse("[seats.2]\n[seats.4]").pinout.lamps[Lamp(4, "turn")] == 21


def test_the_default_service_button_gives_way():
    assert SERVICE not in parse("[seats.1]\nslap = 4").pinout.buttons
    assert SERVICE not in parse('[gpio]\nservice = "none"').pinout.buttons


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(" = ", "\t=").rstrip(),
        CLEAN.replace("1000", '"1000"'),
        *(
            CLEAN.replace("17", f'"{pin}"')
            for pin in ("17", "GPIO17", "gpio 17", "BCM17", "BOARD11", "J8:11")
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text):
    assert parse(text) == parse(CLEAN)


def test_house_rules_change_the_tables_own_preset_and_what_the_others_leave_classic():
    presets = parse('[rules]\npreset = "match"\nflip_limit = "none"\npatterns = ["run"]\nburn = 2').presets
    assert next(iter(presets)) == "match"
    assert (presets["match"].flip_limit, presets["match"].auto_flip_ms) == (None, 5000)
    assert (presets["slapjack"].patterns, presets["slapjack"].burn) == (PRESETS["slapjack"].patterns, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[seats.1]\nslapp = 3", "unknown key in [seats.1] 'slapp'. Did you mean 'slap'?"),
        ("[rule]\nburn = 3", "Did you mean 'rules'?"),
        ("[sound]\nvolum = 3", "Did you mean 'volume'?"),
        ("volume = 3", "Move it under [sound]"),
        ("lockout_ms = 3", "Move it under [rules]"),
        ('[screen]\ninput = "gpio"', "Move it to the top of the file"),
        (
            "[seats.1]\n[seats.3]\nslap = 12",
            "seat 3's slap button and seat 1's lockout lamp are both on GPIO 12",
        ),
        ("[seats.1]\nslap = 28", "seats.1.slap is 28, which is not a pin"),
        ("[seats.1]\nslap = true", "seats.1.slap is True"),
        ('[seats.1]\nslap = "BOARD6"', "which is a GND pin"),
        ('[seats.1]\nslap = "none"', "seats.1.slap has no pin"),
        ("[seats.5]", "a seat's number in [seats] is '5'"),
        ("[[seats]]", "Give keys and values"),
        ("[gpio]\nnormally_closed = [12]", "12, which is no button's pin"),
        ("[sound]\nvolume = 101", "sound.volume is 101. Give a whole number from 0 to 100"),
        ("[rules]\nlockout_ms = 1.5", "rules.lockout_ms is 1.5"),
        ("[rules]\nburn = 1\nBurn = 2", "'burn' is given twice"),
        ("[screen]\nrotate = 45", "screen.rotate"),
        ('[dashboard]\nurl = "ftp://x"', "dashboard.url is"),
        ("[screen]\nlayout = \u201cflat\u201d", "line 2"),
        ("format = 2", "Upgrade ratscrew"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
        ("a = " + "[" * 9999, "this is not TOML"),
        ("[screen]\nlayout = flat", "line 2, column 10): 'layout = flat'. Write each"),
        ("[dashboard]\ntoken = secret", "line 2, column 9). Write each"),
        ("[leds]", "unknown key 'leds'. Use one of"),
    ],
    ids=lambda value: str(value[:30]),
)
def test_each_mistake_names_the_file_the_key_and_the_cure(text, message):
    with pytest.raises(RatscrewError, match=r"^table\.toml: .*[.?]$") as caught:
        parse(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "line",
    [
        "KEY = 1",
        "[KEY]",
        "x = {KEY = 1}",
        'x = {"#\\"" = 1, KEY = 1}',
        'x = ["""\n#"""", {KEY = 1}]',
        "x = ['''\n#'''', {KEY = 1}]",
    ],
)
@pytest.mark.parametrize("part", ["a", ' "" ', "'#'"])
def test_a_key_of_endless_parts_is_refused_before_it_is_parsed(line, part):
    text = "format = 1\n" + line.replace("KEY", ".".join([part] * 1_001))
    last = len(text.splitlines())
    with pytest.raises(RatscrewError, match=f"^table.toml: by line {last} there are over 1,000 keys"):
        parse(text)


def test_comments_do_not_count_as_keys():
    assert parse("# Jo's notes, v1.2.3\n" * 2_000 + CLEAN) == parse(CLEAN)


def test_notepads_extra_ending_is_noticed(tmp_path):
    (tmp_path / "table.toml").rename(tmp_path / "table.toml.txt")
    with pytest.raises(RatscrewError, match="Rename it"):
        load_config(None)


def test_a_file_that_names_tournament_plays_match():
    presets = parse('[rules]\npreset = "Tournament"\nlockout_ms = 1000').presets
    assert presets == parse('[rules]\npreset = "match"\nlockout_ms = 1000').presets
    assert next(iter(presets)) == "match"


@pytest.mark.parametrize("off", ["0", '"none"'])
def test_the_last_look_can_be_turned_off(off):
    assert parse(f"[rules]\nlast_look_ms = {off}").presets["classic"].last_look_ms == 0
