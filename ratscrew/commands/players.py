"""`ratscrew players`: signing up a night's players from a file."""

from contextlib import closing
from pathlib import Path

import click

from dashboard import signup
from dashboard.store import database, nights
from dashboard.tournament.night import MAX_PLAYERS
from engine.errors import RatscrewError
from ratscrew.commands.options import data_option
from ratscrew.files import read_file


@click.group()
def players() -> None:
    """Sign up players for tonight."""


@players.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Print the names, and store nothing.")
@click.option("--column", default="", metavar="HEADING|N", help="The column of names, if it is in doubt.")
@data_option
def import_list(file: Path, dry_run: bool, column: str, data: Path) -> None:
    """Add the names in FILE to tonight: one a line, or CSV from a form or a spreadsheet."""
    listed = read_file(file, signup.MAX_BYTES, str(file), signup.SMALLER)
    try:
        found = signup.read_names(signup.decode(listed), column)
    except RatscrewError as error:
        raise RatscrewError(f"{file}: {error}") from None
    for note in found.notes[:20]:
        click.echo(note, err=True)
    if dry_run:
        click.echo("\n".join(found.names))
        if len(found.names) > MAX_PLAYERS:
            click.echo(f"A night takes {MAX_PLAYERS} players, so this list would be refused.", err=True)
        return
    with closing(database.prepare(data)) as db, database.explained(data), database.writing(db):
        nights.sign_up(db, found.names)
    click.echo(f"Signed up for tonight: {len(found.names)}.")
