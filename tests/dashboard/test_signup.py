"""Sign-up lists, as people save and type them."""

import re
import shlex
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from dashboard import signup
from dashboard.signup.entries import told_apart
from dashboard.signup.questions import picked, questions_of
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
    "Team name\tName\nX\tRene\u0301e\nX\tDay, Jo\nx.\tAl\xa0B\n",
    "Slap night sign-up\n\nRenée\nDay, Jo\nAl B\n-----\nTotal: 3",
    "Tonight:\n1 Renée\n2 Day, Jo\n3 Al B",
    "Friday\n1.Renée\n2 - Day, Jo\n3) Al B\n4.\n5.",
    "- Renée\n- Day, Jo\nAl B",
    "Your name (required)\nRenée\nDay, Jo\nAl B",
    "Friday, 8 pm\nName\nRenée,\nDay, Jo\nAl B",
    "sep=;\nRenée\nDay, Jo\nAl B",
    "Players;;\nNo;Name;Fee\n1;Renée;2\n2;Day, Jo;2\nNO;NAME;FEE\n3;Al B;2\n;Total;6",
    "Name;Role\nRenée;Player\nDay, Jo;Player\nAl B;Player",
    'Players,Friday\nName,Paid\nRenée,y\n"Day, Jo",y\nAl B,y',
    'Name,Paid\nRenée,5,2.50\n"Day, Jo",10,1\nAl B,5',
    'Name,What shall we call you?,New player?\n,Renée,No\n,"Day, Jo",No\n,Al B,No',
    "Surname;Given name;Guest #\n;Renée;1\n;Day, Jo;2\nB;Al;3",
    "Cards at eight\n\nBring coins\n1\ufe0f\u20e3 Renée\n2\u20e3Day, Jo\n🔟 Al B\n4\ufe0f\u20e3",
    "6-9pm, back room\nNo dogs\nSee you\nBye\n1) Renée\n2) Day, Jo\nAl B\n4)",
    "1- Renée\nDay, Jo\nWho else?\nAl B\nKim (not coming)",
    'Player,\nRenée,0161 496\n"Day, Jo",0161 497\nAl B,',
    'Renée, "Day, Jo", and Al B',
    "Name|Payment status\nRenée|No charge\nDay, Jo|No charge\nAl B|No charge",
    "Nombre\nRenée\nDay, Jo\nAl B",
    "Karten am Freitag Abend\n\nRenée\nDay, Jo\nAl B",
    "Renée\n\nDay, Jo\n\nAl B",
    "1. Renée\n2. Day, Jo\n\n3. Al B",
    "1. Renée\n1. Day, Jo\n1. Al B",
    "1. Renée\nDay, Jo\n3. Al B",
    "- £2 entry\n- Back Room\n1. Renée\n2. Day, Jo\n3. Al B",
    "✅ Renée\nDay, Jo ✔️\n*Al B*",
    "🃏 Renée\n🃏 Day, Jo\n🃏 Al B",
    "Renée +44 7700 900123\n07700900456\nDay, Jo <jo@x.example>\nAl B: (555) 010-4567",
    'Name,Fee\nRenée 0171/5550123,5\n"Day, Jo",5\nAl B www.al.example,5',
    "Buyer first name;Attendee first name;Attendee last name\nKim;Renée;\nKim;Day, Jo;\nKim;Al;B",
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
        (b"Name,Fee\nal@a.example,5\n07700 900123,5", "no names"),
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
    [
        ["AL", "BOB", "CAT"],
        ["Al", "JJ", "Jan van Dijk", "Ke$ha", "R2D2", "big dave"],
        ["Player 1", "Player 2"],
        ["50 Cent", "Night Owl"],
        ["Al", "Day, Jo", "Player, Gary", "Total Tom"],
    ],
)
def test_a_name_that_looks_like_part_of_a_list_is_kept(run, names):
    assert run("\n".join(names)).stdout.splitlines() == names


@pytest.mark.parametrize(
    ("text", "names", "remark"),
    [
        ("Friday\n1. Al\n2. Bo", "Al|Bo", "Line 1: 'Friday' is left out"),
        ("Friday\n\nAl\nBo", "Friday|Al|Bo", "not a title"),
        ("1. Al\nBo", "Al|Bo", "no number"),
        ("Name\nPlayer\nAl", "Al", "'Player' is left out"),
        ("Al\nDay, Jo, Jr.\nBo", "Al|Day, Jo, Jr.|Bo", "one person's name"),
        ("Tonight:\nAl; Bo; Cy und Di", "Al|Bo|Cy und Di", "one person's name"),
        ("Al\nBo and Cy", "Al|Bo and Cy", "one person's name"),
        ("First,Last\nAl,B\nAl,C", "Al B|Al C", "“First” + “Last”"),
        ("Al\nBo 07700 900123", "Al|Bo", "phone number or address is taken off"),
        ("Bo 07700 900111\nBo 07700 900222", "Bo|Bo 2", "2 people are called Bo"),
        ("Tom\nAl\nBo\n❌ Tom", "Al|Bo", "Line 1: 'Tom' is left out. Their later answer, on line 4"),
        ("Name,Paid\n,yes\nAl,no", "Al", "Line 2 is left out. It has no name"),
        ("Name,Mail\nAl,a@x.example\nal,A@x.example", "Al", "'al' is left out"),
        ("Name,Mail\nAl,a@x.example\nAl,b@x.example\nAl 2,", "Al|Al 3|Al 2", "This one is b@x.example"),
    ],
)
def test_nothing_doubtful_is_taken_or_dropped_in_silence(run, text, names, remark):
    result = run(text)
    assert result.stdout.splitlines() == names.split("|")
    assert remark in result.stderr


@pytest.mark.parametrize(
    "odd",
    [
        "~Tom~",
        "❌ Tom",
        "Tom 🤒",
        "Tom (krank)",
        "Tom - late",
        "Tom +1",
        "Tom?",
        "Tom, 12 High Street",
        "Tom dropped out",
        "Tom se borró",
        "TBC",
        "...",
        "Out: Tom",
    ],
)
@pytest.mark.parametrize("text", ["1. Al\n2. ODD\n3. Bo", "Al\nBo\nODD"])
def test_a_line_unlike_its_neighbours_is_left_out_with_a_reason(run, text, odd):
    result = run(text.replace("ODD", odd))
    assert result.stdout == "Al\nBo\n"
    assert re.fullmatch(r"Line \d: .* is left out\. \w.+\n", result.stderr)


def test_quotes_keep_a_name_as_it_is_but_never_a_phone_number(run):
    assert run('Al\n"Sam (tall)"\n"TBC"\n"Bo 07700 900123"').stdout == "Al\nSam (tall)\nTBC\nBo\n"


DIVIDED = [
    ("1. Al\n2. Bo\n\n*Waiting list*\n1. Cy", "Part=1"),
    ("1. Al\n2. Bo\nWarteliste\n3. Cy", "Part=1"),
    ("1. Al\n2. Bo\n1. Cy", "Part=1"),
    ("1. Al\n2. Bo\n- Cy\n- Cy", "Part=1"),
    ("- Al\n- Bo\n\nReserva\n- Cy", "Part=1"),
    ("Al\nBo\nReserve:\n1. Cy", "Part=1"),
    ("Al\nBo\nLista de espera\nCy", "Part=1"),
    ("Al\nBo\nMaybe?\nCy", "Part=1"),
    ("Al\nBo\n\n_Subs_\nCy", "Part=1"),
    ("Al\nBo\n-----\nCy", "Part=1"),
    ("Raus:\nCy\nDabei:\nAl\nBo", "Part=Dabei"),
    ("In:\nAl\nCy\nBo\nOut:\nCy", "Part=In"),
    ("Al - ja\nBo - ja\nCy - nein", "Remark=ja"),
    ("Name,Status\nAl,Going\nBo,going\nCy,Invited", "Status=Going"),
    ("Name;Cancelled\nAl;\nBo;\nCy;Yes", "Cancelled=(blank)"),
    ("Name;Cancelled\nAl;0\nBo;0\nCy;1", "Cancelled=0"),
    ("Name;Cancelled on\nAl;\nBo;\nCy;2027-01-02", "Cancelled on=(blank)"),
    ("Name,Kommst du?\nCy,Ja\nAl,Nein\nAl,Ja\nBo,Ja\nCy,Nein", "Kommst du?=Ja"),
    ("No,Name,Fee\n1,Al,5\n2,Bo,5\n,Reserva,\n3,Cy,5", "Part=1"),
]


@pytest.mark.parametrize(("text", "pick"), DIVIDED)
def test_a_divided_list_is_refused_until_the_host_picks(run, text, pick):
    refused = run(text)
    assert (bool(refused.exit_code), refused.stdout) == (True, "")
    assert f"--pick {shlex.quote(pick)}   Al, Bo\n" in refused.stderr
    assert run(text, "--pick", pick).stdout == "Al\nBo\n"
    assert sorted(run(text, "--all").stdout.split()) == ["Al", "Bo", "Cy"]


@pytest.mark.parametrize("text", ["Al\nBo\n\nReserva\nCy", "Al\nBo\n*Reserva*\nCy"])
def test_what_may_be_a_heading_or_a_name_begins_a_part(run, text):
    assert "--pick Part=2   Reserva, Cy" in run(text).stderr
    assert "'Reserva' is taken. It " in run(text, "--all").stderr


FORM = "Name,Coming,New\nAl,Yes,No\nBo,Maybe,Yes\nCy,No,No\nDi,Yes,Yes"


@pytest.mark.parametrize(
    ("picks", "names"),
    [(["coming=YES"], "Al Di"), (["Coming=Yes", "Maybe"], "Al Bo Di"), (["Coming=Yes", "New=No"], "Al")],
)
def test_picks_add_up_within_a_column_and_narrow_across_columns(run, picks, names):
    assert run(FORM, *(f"--pick={pick}" for pick in picks)).stdout.split() == names.split()


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (FORM, [], "divided by “Coming”, “New”"),
        (FORM, ["--column=1"], "divided by “Coming”, “New”"),
        (FORM, ["--pick=Yes"], "'Yes' is an answer in several columns"),
        (FORM, ["--pick=Ja"], "'Ja' is no part or answer"),
        (FORM, ["--pick=Maybe", "--all"], "not both"),
        ("Al\nBo", ["--pick=Yes"], "no part or answer divides"),
        ("Name,Coming\nAl,Yes\nAl,No", [], "Coming=Yes   nobody now"),
    ],
)
def test_a_pick_that_is_missing_or_unclear_is_refused(run, text, options, cause):
    result = run(text, *options)
    assert (bool(result.exit_code), result.stdout) == (True, "")
    assert cause in result.stderr


def test_a_namesake_does_not_replace_an_answer(run):
    text = "Name,Mail,RSVP\nAl,a@x.example,Yes\nAl,b@x.example,No"
    assert run(text, "--pick=Yes").stdout == "Al\n"


def test_a_column_in_which_every_row_has_its_own_value_asks_nothing(run):
    text = "Name,Town\nAl,Ely\nBo,York\nCy,Bath\nDi,Hull\nEd,Rye"
    assert run(text).stdout.split() == ["Al", "Bo", "Cy", "Di", "Ed"]


@pytest.mark.parametrize(
    ("text", "column", "names"),
    [
        ("Liste\nVor,Nach\nAl,B", "vor + NACH", "Al B"),
        ("First name,Last name\nAl,B", "2+1", "B Al"),
        ("First name,Last name\nAl,B", "First name", "Al"),
        ("Me+1,Paid\nAl,y", "Me+1", "Al"),
        ("Al,Host\nBo,Player\nCy,Host", "1", "Al|Bo|Cy"),
        ("Wer;Wann\nAl;19:00\nBo;19:30", "1", "Al|Bo"),
        ("Al;19:00\nBo;19:30", "1", "Al|Bo"),
        ("Who\nAl\nBo", "Who", "Al|Bo"),
        ("Al\nBo", "1", "Al|Bo"),
        ("Day, Jo\nB, Al, Jr.", "0", "Day, Jo|B, Al, Jr."),
    ],
)
def test_the_column_can_be_given(run, text, column, names):
    assert run(text, "--column", column, "--all").stdout.splitlines() == names.split("|")


@pytest.mark.parametrize("text", ["Al\nBo", "Name,Paid\nAl,y"])
@pytest.mark.parametrize("column", ["3", "Wer", "1+"])
def test_a_column_that_is_not_there_is_named(run, text, column):
    assert "there is no column" in run(text, "--column", column).stderr


@pytest.mark.parametrize("text", ["Bo\nLONG:\nAl", "Name,LONG\nBo,Yes\nAl,No"])
def test_a_long_heading_is_not_copied_into_every_row(text):
    entries, _ = signup.read(text.replace("LONG", "x" * 10_000))
    assert (entries[-1].name, 100 < len(str(entries[-1].answers)) < 200) == ("Al", True)


PIECES = [
    *',;\t|"\n\n\n 1.?',
    "Name",
    "First",
    "Last",
    "RSVP",
    "No",
    "Al",
    "a@x.example",
    "\u200d",
    "- ",
    *":*~(❌",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["", "0", "1", "2+al"]))
def test_any_text_gives_distinct_players_or_a_message(text, column):
    with suppress(RatscrewError):
        found, _ = signup.read(text, column)
        assert all(len(answers) > 1 for answers in questions_of(found).values())
        entries = told_apart(picked(found, []))
        keys = [name_key(entry.name) for entry in entries if not entry.left_out and not entry.fault]
        assert len(keys) == len(set(keys))


def test_import_signs_up_for_tonight_unless_it_is_a_dry_run(bar, tmp_path):
    (tmp_path / "list").write_text("Al\nBo\n")
    command = ["players", "import", str(tmp_path / "list"), "--data", str(bar.data)]
    assert CliRunner().invoke(main, [*command, "--dry-run"]).stdout == "Al\nBo\n"
    assert "Signed up" not in bar.guest.get("/").text
    CliRunner().invoke(main, command)
    assert "2 signed up" in bar.guest.get("/").text
