"""Sign-up lists, as people save and type them."""

import re
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from dashboard import signup
from dashboard.signup.entries import told_apart, without_repeats
from engine.errors import RatscrewError
from engine.names import name_key
from ratscrew.cli import main

LISTS = [
    '```csv\nName\nRenée,\n"Day, Jo",\n\x1b[32mAl B\x1b[0m,\n```\n',
    "Renée\n\n  Day, Jo\nAl  B\nal b\n",
    'NAME\n"Renée"\n"Day, Jo"\nAl B',
    "1. Renée\n2. Day, Jo\n3. Al B\n",
    'When,E-mail,Your name?\n1,a@b.example,Renée\n2,c@d.example,"Day, Jo"\n,,\n3,e@f.example,Al B\n',
    "\ufeffPlayer list;;\n;;\nNo;Player;Fee\n1;Renée;2,50\n2;Day, Jo;2,50\n3;Al B;2,50\n",
    "Team name\tName\nX\tRene\u0301e\nY\tDay, Jo\nZ\tAl\xa0B\n",
    "Slap night sign-up\n\nRenée\nDay, Jo\nAl B\n-----\nTotal: 3",
    "Tonight:\n1 Renée\n2 Day, Jo\n3 Al B",
    "Friday\n1.Renée\n2 - Day, Jo\n3) Al B\n4.\n5.",
    "- Renée\n- Day, Jo\nAl B",
    "Your name (required)\nRenée\nDay, Jo\nAl B",
    "Friday, 8 pm\nName\nRenée,\nDay, Jo\nAl B",
    "sep=;\nRenée\nDay, Jo\nAl B",
    "Players;;\nNo;Name;Fee\n1;Renée;2\n2;Day, Jo;2\nNO;NAME;FEE\n3;Al B;2\n;Total;6",
    "Name;Role\nRenée;Player\nDay, Jo;Player\nAl B;Host",
    'Players,Friday\nName,Paid\nRenée,y\n"Day, Jo",y\nAl B,y',
    'Name,Paid\nRenée,yes,comes late\n"Day, Jo",yes\nAl B,no',
    'Name,What shall we call you?,New player?\n,Renée,Yes\n,"Day, Jo",No\n,Al B,No',
    "Surname;Given name;Guest #\n;Renée;1\n;Day, Jo;2\nB;Al;3",
    "Cards at eight\n\nBring coins\n1\ufe0f\u20e3 Renée\n2\u20e3Day, Jo\n🔟 Al B\n4\ufe0f\u20e3",
    "6-9pm, back room\nNo dogs\nSee you\nBye\n1) Renée\n2) Day, Jo\nAl B\n4)",
    "1- Renée\nDay, Jo\nWho else?\nAl B\nKim (not coming)\nWaiting list:\nLee",
    'Name,\nRenée,\n"Day, Jo",comes late\nAl B,',
    'Renée, "Day, Jo", and Al B',
    "Name|Are you coming?\nRenée|Yes\nKim|NO\nDay, Jo|yes\nLee|Maybe\nAl B|\nMo|Cancelled",
]


@pytest.fixture
def run(tmp_path):
    def dry_run(listed, *options):
        (tmp_path / "list").write_bytes(listed if isinstance(listed, bytes) else listed.encode())
        return CliRunner().invoke(main, ["players", "import", str(tmp_path / "list"), "--dry-run", *options])

    return dry_run


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", LISTS)
def test_every_spelling_gives_the_same_names(run, text, ending):
    assert run(text.replace("\n", ending)).stdout.splitlines() == ["Renée", "Day, Jo", "Al B"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Renée".encode("cp1252"), "UTF-8"),
        ("Al".encode("utf-16-le"), "UTF-8"),
        (b"Wer,Wo\nAl,Bonn", "1 'Wer', 2 'Wo'"),
        (b"Name,Paid\nDay, Jo,yes", "line 2 has more columns"),
        (b"Al\nBo <bo@b.example>", "line 2: this is an e-mail"),
        (b'"Al\nBo\nCy', "quote"),
        (b"Player 1,yes\nAl,yes", "1 'Player 1', 2 'yes'"),
        (b'Name,Note\nAl,"late\nBo,x', "line 2: a quote is not closed"),
        (b"Name,Nickname\nAl,Ace", "1 'Name', 2 'Nickname'"),
        (b"Gary Player,yes\nAl,no", "1 'Gary Player', 2 'yes'"),
        (b"Who,Role\nAl,Player\nBo,Host", "1 'Who', 2 'Role'"),
        (b"Al\tBo\tCy", "1 'Al', 2 'Bo'"),
        (b"Players,\nWer,Wo\nAl,Bonn", "1 'Wer', 2 'Wo'"),
        (b"Day, Jo", "one name or two"),
        (b"Al\n" + b"x" * 41, "line 2: .* Shorten it"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (b"Name,RSVP\nAl,No", "no names"),
        (b"Name,Paid\n", "no names"),
        (b"\n\n", "no names"),
    ],
)
def test_a_doubtful_list_is_refused_with_the_cause(run, data, cause):
    result = run(data)
    assert (bool(result.exit_code), result.stdout) == (True, "")
    assert re.search(cause, result.stderr)


@pytest.mark.parametrize(
    "names",
    [["Player 1", "Player 2"], ["50 Cent", "Night Owl"], ["Al", "Day, Jo", "Player, Gary", "Total Tom"]],
)
def test_a_name_that_looks_like_part_of_a_list_is_kept(run, names):
    assert run("\n".join(names)).stdout.splitlines() == names


@pytest.mark.parametrize(
    ("text", "names", "remark"),
    [
        ("Friday\n1. Al\n2. Bo", "Al|Bo", "Line 1: 'Friday' is left out"),
        ("Friday\n\nAl\nBo", "Friday|Al|Bo", "not a title"),
        ("1. Al\nSee you", "Al|See you", "no number"),
        ("Name\nPlayer\nAl", "Al", "'Player' is left out"),
        ("Al\nDay, Jo, Jr.\nBo", "Al|Day, Jo, Jr.|Bo", "one person's name"),
        ("Tonight:\nAl; Bo; Cy", "Al|Bo|Cy", "one of 3 names"),
        ("Al\nBo and Cy", "Al|Bo and Cy", "one person's name"),
        ("First,Last\nAl,B\nAl,C", "Al B|Al C", "“First” + “Last”"),
        ("Name,Status\nAl,Going\nBo,Not Going", "Al", "'Bo' is left out. It says “Not Going” under “Status”"),
        ("Name,Coming by car?\nAl,No", "Al", "'Al' is taken. It says “No”"),
        ("Name,Paid\n,yes\nAl,no", "Al", "Line 2 is left out. It has no name"),
        ("Name,Mail\nAl,a@x.example\nal,A@x.example", "Al", "'al' is left out"),
        ("Name,Mail\nAl,a@x.example\nAl,b@x.example\nAl 2,", "Al|Al 3|Al 2", "This one is b@x.example"),
        ("Name,Mail,RSVP\nAl,a@x.example,No\nAl,b@x.example,Yes", "Al", "Line 2: 'Al' is left out"),
    ],
)
def test_nothing_doubtful_is_taken_or_dropped_in_silence(run, text, names, remark):
    result = run(text)
    assert result.stdout.splitlines() == names.split("|")
    assert remark in result.stderr


@pytest.mark.parametrize(
    ("text", "column", "names"),
    [
        ("Liste\nVor,Nach\nAl,B", "vor + NACH", "Al B"),
        ("First name,Last name\nAl,B", "2+1", "B Al"),
        ("First name,Last name\nAl,B", "First name", "Al"),
        ("Me+1,Paid\nAl,y", "Me+1", "Al"),
        ("Al,Host\nBo,Player\nCy,Host", "1", "Al|Bo|Cy"),
        ("Who\nAl\nBo", "Who", "Al|Bo"),
        ("Al\nBo", "1", "Al|Bo"),
        ("Day, Jo\nB, Al, Jr.", "0", "Day, Jo|B, Al, Jr."),
    ],
)
def test_the_column_can_be_given(run, text, column, names):
    assert run(text, "--column", column).stdout.splitlines() == names.split("|")


@pytest.mark.parametrize("text", ["Al\nBo", "Name,Paid\nAl,y"])
@pytest.mark.parametrize("column", ["3", "Wer", "1+"])
def test_a_column_that_is_not_there_is_named(run, text, column):
    assert "there is no column" in run(text, "--column", column).stderr


@pytest.mark.parametrize("text", ["Waiting list LONG:\nAl", "Name,LONG RSVP\nAl,No"])
def test_a_long_heading_is_not_copied_into_the_note_of_every_row(text):
    entries, _ = signup.read(text.replace("LONG", "x" * 10_000))
    assert (entries[-1].name, entries[-1].left_out, len(entries[-1].note) < 200) == ("Al", True, True)


PIECES = [*',;\t|"\n\n\n 1.?', "Name", "First", "Last", "RSVP", "No", "Al", "a@x.example", "\u200d", "- "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["", "0", "1", "2+al"]))
def test_any_text_gives_distinct_players_or_a_message(text, column):
    with suppress(RatscrewError):
        entries = told_apart(without_repeats(signup.read(text, column)[0]))
        keys = [name_key(entry.name) for entry in entries if not entry.left_out and not entry.fault]
        assert len(keys) == len(set(keys))


def test_import_signs_up_for_tonight_unless_it_is_a_dry_run(bar, tmp_path):
    (tmp_path / "list").write_text("Al\nBo\n")
    command = ["players", "import", str(tmp_path / "list"), "--data", str(bar.data)]
    assert CliRunner().invoke(main, [*command, "--dry-run"]).stdout == "Al\nBo\n"
    assert "Signed up" not in bar.guest.get("/").text
    CliRunner().invoke(main, command)
    assert "2 signed up" in bar.guest.get("/").text
