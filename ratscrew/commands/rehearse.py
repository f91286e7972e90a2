"""`ratscrew rehearse`: how long a night would take."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from dashboard.tournament.formats import FORMATS
from dashboard.tournament.night import MAX_PLAYERS, FormatName, Plan
from ratscrew.headless.rehearsal import rehearse_night

WITH_AN_END = [name for name, format_ in FORMATS.items() if format_.has_rounds]


@click.command()
@click.option("--players", type=click.IntRange(2, MAX_PLAYERS), default=16, show_default=True)
@click.option("--format", "format_", type=click.Choice(WITH_AN_END), default="points", show_default=True)
@click.option(
    "--rounds", type=click.IntRange(1, 12), default=Plan().rounds, show_default=True, help="Of points."
)
@click.option("--tables", type=click.IntRange(1, 16), default=1, show_default=True)
@click.option("--seed", type=click.IntRange(0, 2**32), default=1, show_default=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def rehearse(players: int, format_: FormatName, rounds: int, tables: int, seed: int, as_json: bool) -> None:
    """Play a tournament night with bots, in a scratch folder, and say how long it would take."""
    with TemporaryDirectory() as scratch:
        night = rehearse_night(Path(scratch), players, Plan(format_, rounds), tables, seed)
    if as_json:
        click.echo(msgspec.json.encode(night))
        return
    for title, groups in zip(night.titles, night.rounds, strict=True):
        click.echo("\n  ".join([title, *map(", ".join, groups)]))
    hours, minutes = divmod(round(night.seconds / 60), 60)
    click.echo(
        f"{night.champion} wins. The night takes about {hours} h {minutes:02} min (games: {night.games})."
    )
