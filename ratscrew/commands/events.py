"""`ratscrew events`: follow the table that is running."""

from contextlib import closing, suppress
from pathlib import Path

import click

from engine.errors import RatscrewError
from ratscrew.cabinet.stream.client import follow
from ratscrew.cabinet.stream.console import LineWriter, json_gap
from ratscrew.commands.options import data_option


@click.command()
@data_option
def events(data: Path) -> None:
    """Print a running table's events, as lines of JSON."""

    def say_waiting() -> None:
        click.echo(
            f"No table is running in {data}. Waiting for one. If it is elsewhere, use --data.", err=True
        )

    # The writer never blocks, so no table is missed while our own reader stalls.
    out = LineWriter(1, json_gap)
    with suppress(KeyboardInterrupt), closing(out):
        for line in follow(data, out.has_reader, say_waiting):
            out.write(line)
    if out.error and not isinstance(out.error, ConnectionError):
        raise RatscrewError(f"The events cannot be written: {out.error.strerror}. Send them somewhere else.")
