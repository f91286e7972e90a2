"""`ratscrew players`: signing up a night's players from a file."""

import shlex
from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from dashboard import signup
from dashboard.signup.entries import ListedName, cut_short, told_apart
from dashboard.signup.questions import PART, Pick, Questions, meanings, picked, questions_of
from dashboard.store import database, nights, recovery
from dashboard.tournament.night import MAX_PLAYERS
from engine.errors import RatscrewError, shown
from ratscrew.commands.options import data_option, refuse_root
from ratscrew.files import read_file

MOST_NOTES = 100
MOST_NAMED = 5  # of those who gave one answer


@click.group()
def players() -> None:
    """Sign up players for tonight."""


@players.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Print the names, and store nothing.")
@click.option(
    "--column",
    default="",
    metavar="HEADING|N",
    help="The column of names, if it is in doubt. 1+2 joins two, and 0 takes each whole line.",
)
@click.option(
    "--pick",
    multiple=True,
    metavar="[COLUMN=]ANSWER",
    help="Who plays, if the list has parts or a column divides it. Give it once for each part or answer.",
)
@click.option("--all", "everyone", is_flag=True, help="Take every part and every answer.")
@data_option
def import_list(
    file: Path, dry_run: bool, column: str, pick: tuple[str, ...], everyone: bool, data: Path
) -> None:
    """Add the names in FILE to tonight: one a line, or CSV from a form or a spreadsheet."""
    if pick and everyone:
        raise click.UsageError("Give --pick or --all, not both.")
    listed = read_file(file, signup.MAX_BYTES, str(file), signup.SMALLER)
    try:
        names = _names(signup.decode(listed), column, pick, everyone)
    except RatscrewError as error:
        raise RatscrewError(f"{file}: {error}") from None
    if dry_run:
        click.echo("\n".join(names))
        if len(names) > MAX_PLAYERS:
            click.echo(f"A night takes {MAX_PLAYERS} players, so this list would be refused.", err=True)
        return
    refuse_root(data)
    if not recovery.is_used(data):
        click.echo(
            f"{data} had no scores. If the dashboard's are elsewhere, give that with --data.", err=True
        )
    with closing(recovery.prepare(data)) as db, database.explained(data), database.writing(db):
        nights.sign_up(db, names)
    click.echo(f"Signed up for tonight: {len(names)}.")


def _names(text: str, column: str, pick: tuple[str, ...], everyone: bool) -> list[str]:
    """The players. All that the preview page would point out goes to stderr."""
    found, layout = signup.read(text, column)
    questions = questions_of(found)
    if questions and not pick and not everyone:
        _show(questions)
        causes = ", ".join("its parts" if asked == PART else f"“{asked}”" for asked in questions)
        raise RatscrewError(
            f"the list is divided by {causes}. "
            "Say who plays with one or more --pick from above, or give --all for everyone."
        )
    entries = told_apart(picked(found, [_meant(questions, typed) for typed in pick]))
    kept = [entry for entry in entries if not entry.left_out]
    for entry in kept:
        if entry.fault:
            raise RatscrewError(f"line {entry.line}: {entry.fault}")
    if layout.chosen:
        click.echo(f"The names are read from {layout.source}.", err=True)
    noted = [entry for entry in entries if entry.note]
    for entry in noted[:MOST_NOTES]:
        click.echo(_remark(entry), err=True)
    if len(noted) > MOST_NOTES:
        click.echo(f"More lines that are left out or in doubt: {len(noted) - MOST_NOTES}.", err=True)
    if not kept:
        raise RatscrewError(signup.NO_NAMES)
    return [entry.name for entry in kept]


def _meant(questions: Questions, typed: str) -> Pick:
    found = meanings(questions, typed)
    if len(found) == 1:
        return found[0]
    if not questions:
        raise RatscrewError(
            f"no part or answer divides the list. Leave out --pick {shown(typed)}, if all play."
        )
    _show(questions)
    cause = "is an answer in several columns" if found else "is no part or answer of the list"
    raise RatscrewError(f"{shown(typed)} {cause}. Give --pick as it is written above.")


def _show(questions: Questions) -> None:
    for question, groups in questions.items():
        for answer, names in islice(groups.items(), MOST_NOTES):
            who = ", ".join(map(cut_short, names[:MOST_NAMED])) or "nobody now"
            more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
            click.echo(f"--pick {shlex.quote(f'{question}={answer}')}   {who}{more}", err=True)


def _remark(entry: ListedName) -> str:
    subject = f"Line {entry.line}: {shown(entry.name)}" if entry.name else f"Line {entry.line}"
    return f"{subject} is {'left out' if entry.left_out else 'taken'}. {entry.note}"
