"""`ratscrew players`: signing up a night's players from a file."""

from contextlib import closing
from pathlib import Path

import click

from dashboard import signup
from dashboard.signup.entries import Entry, told_apart, without_repeats
from dashboard.store import database, nights, recovery
from dashboard.tournament.night import MAX_PLAYERS
from engine.errors import RatscrewError, shown
from ratscrew.commands.options import data_option, refuse_root
from ratscrew.files import read_file

MOST_NOTES = 100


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
@data_option
def import_list(file: Path, dry_run: bool, column: str, data: Path) -> None:
    """Add the names in FILE to tonight: one a line, or CSV from a form or a spreadsheet."""
    listed = read_file(file, signup.MAX_BYTES, str(file), signup.SMALLER)
    try:
        names = _names(signup.decode(listed), column)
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


def _names(text: str, column: str) -> list[str]:
    """The players. All that the preview page would point out goes to stderr."""
    found, layout = signup.read(text, column)
    entries = told_apart(without_repeats(found))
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


def _remark(entry: Entry) -> str:
    subject = f"Line {entry.line}: {shown(entry.name)}" if entry.name else f"Line {entry.line}"
    return f"{subject} is {'left out' if entry.left_out else 'taken'}. {entry.note}"
