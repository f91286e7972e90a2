"""`ratscrew play`: from flags and the configuration to a running table."""

from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import replace

from engine.errors import RatscrewError
from engine.wiring import Source
from hardware.gpio.chip import is_pi
from hardware.gpio.pinout import DEFAULT_PINOUT
from ratscrew.cabinet.cabinet import Cabinet
from ratscrew.cabinet.console import Console
from ratscrew.cabinet.inputs import open_input
from ratscrew.commands.options import config_option, data_option, port_option, rules_option
from ratscrew.config.reading import INPUTS, Config, load_config, parse_url
from ratscrew.files import read_record

if TYPE_CHECKING:
    from hardware.screen import Screen

_CHOSEN = {
    "gpio": "Playing with the buttons on this Pi's GPIO pins.",
    "keyboard": "There is no Pi's GPIO chip here, so the keyboard has the buttons.",
    "bots": "No Pi's GPIO chip and no screen here, so bots play. To join in, use --input stdin --headless.",
}


@click.command()
@click.option(
    "--input", "kind", type=click.Choice(INPUTS, case_sensitive=False), help="Where presses come from."
)
@click.option(
    "--serial-port", metavar="PATH", help="The serial board's port, if it is not to be searched for."
)
@click.option("--bots", type=click.IntRange(0, 4), metavar="N", help="Seat bots in the N highest seats.")
@rules_option
@click.option(
    "--deal",
    "deal_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Play the game in this record's header at once, then exit.",
)
@click.option("--headless", is_flag=True, help="No screen and no sound.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as a line of JSON.")
@click.option(
    "--no-dashboard", is_flag=True, help="Start no dashboard. Finished games wait for the next one."
)
@click.option("--dashboard", "url", metavar="URL", help="Join another table's dashboard.")
@click.option("--token", help="That dashboard's token, from its operator's page.")
@config_option
@data_option
@port_option
def play(
    kind: str | None,
    serial_port: str | None,
    bots: int | None,
    preset: str | None,
    deal_path: Path | None,
    headless: bool,
    as_json: bool,
    no_dashboard: bool,
    url: str | None,
    token: str | None,
    config_path: Path | None,
    data: Path,
    port: int | None,
) -> None:
    """Run the table."""
    config = load_config(config_path)
    config = replace(
        config,
        input=kind or ("serial" if serial_port else config.input),
        serial_port=serial_port or config.serial_port,
        presets=({preset: config.presets[preset]} if preset else {}) | config.presets,
        port=port or config.port,
        url=parse_url("--dashboard", url) if url else config.url,
        token=token or config.token,
    )
    deal = read_record(deal_path).header if deal_path else None
    if deal and deal.reflex:
        raise RatscrewError(f"{deal_path}:1: this is a Reflex run. Give --deal a game of two to four seats.")
    if deal and preset:
        deal = replace(deal, rules=config.presets[preset])
    kind = config.input or _usual_input(headless)
    if kind == "keyboard" and headless:
        raise RatscrewError(
            "The keyboard needs the screen. Drop --headless, or type presses with --input stdin."
        )
    headless = headless or kind == "bots"

    if kind == "bots":  # they need no buttons, so every seat is theirs
        config = replace(config, pinout=DEFAULT_PINOUT)
        bots = len(deal.hands) if deal else max(2, bots or 4)
    seats = len(deal.hands if deal else config.pinout.seats)
    bots_fill_the_table = bots == seats and seats > 1
    with ExitStack() as stack:
        console = stack.enter_context(
            closing(Console("json" if as_json else "words" if headless else "quiet"))
        )
        source, lamps = open_input(kind, config, stack, console.say)
        screen = None if headless else stack.enter_context(closing(_open_screen(config, source)))
        Cabinet(
            config,
            data,
            console,
            source,
            lamps,
            screen,
            bots=bots or 0,
            bots_alone=kind == "bots" or bots_fill_the_table,
            deal=deal,
            dashboard=not no_dashboard,
            greeting=None if config.input else _CHOSEN[kind],
        ).run()


def _usual_input(headless: bool) -> str:
    if is_pi():
        return "gpio"
    if not headless:
        from hardware.screen import probe

        with suppress(RatscrewError):
            probe()
            return "keyboard"
    return "bots"


def _open_screen(config: Config, source: Source) -> "Screen":
    from hardware.keyboard import Keyboard
    from hardware.screen import Screen

    fullscreen = is_pi() if config.fullscreen is None else config.fullscreen
    return Screen(config.layout, config.rotate, fullscreen, source if isinstance(source, Keyboard) else None)
