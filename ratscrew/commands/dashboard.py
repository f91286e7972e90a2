"""`ratscrew dashboard`: the dashboard alone, and the care of its data."""

from pathlib import Path

import click
from click.core import ParameterSource

from dashboard.store import database, keys, recovery
from dashboard.web.server import serve
from engine.errors import RatscrewError
from engine.messages import DEFAULT_PORT
from ratscrew.commands.options import data_option, port_option


@click.command()
@data_option
@port_option
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option("--reset-pin", is_flag=True, help="Make a new operator's PIN, print it and exit.")
@click.option("--restore", type=click.Path(path_type=Path), metavar="FILE", help="Restore a backup and exit.")
def dashboard(data: Path, port: int | None, host: str, reset_pin: bool, restore: Path | None) -> None:
    """Serve the scores and tournaments, with no table."""
    is_usual_folder = click.get_current_context().get_parameter_source("data") == ParameterSource.DEFAULT
    if (restore or reset_pin) and is_usual_folder and not data.exists():
        raise RatscrewError(f"{data}: no dashboard has kept scores here. Give its folder with --data.")
    if restore:
        old = recovery.restore(data, restore)
        click.echo("Restored. The tables will send any later games again.")
        click.echo(f"The scores as they were are in {old}." if old else f"{data} had no scores before.")
    if reset_pin:
        with database.explained(data):
            data.mkdir(parents=True, exist_ok=True)
            click.echo(keys.pin_notice(keys.new_pin(data)))
            click.echo(
                f"If guests' guesses lock the PIN out, type this spare key: {keys.new_spare_key(data)}"
            )
    if not (restore or reset_pin):
        serve(data, host, port or DEFAULT_PORT)
