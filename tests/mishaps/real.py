"""A real table whose games are over in a few presses."""

from queue import Empty

from tests.ratscrew.running import PATIENCE_S, Running

CONFIG = """
[dashboard]
host = "127.0.0.1"
[rules]
burn = 52
patterns = []
chances = {}
settle_ms = 0
"""


def table_on(data, port, *flags, **options):
    config = data.with_name("short-games.toml")
    config.write_text(CONFIG)
    return Running(
        "--input",
        "stdin",
        "--headless",
        "--data",
        data,
        "--port",
        port,
        "--config",
        config,
        *flags,
        **options,
    )


def finish_a_game(table):
    """From the attract screen or a resumed game. Returns the game's id."""
    table.expect("ready")
    for _ in range(PATIENCE_S):
        table.type("slap 1", "slap 2", "flip 1", "flip 1", "flip 2", "flip 1", "flip 2", "slap 2")
        try:
            table.expect("end", patience_s=1)
        except Empty:
            continue
        return next(event["game"] for event in reversed(table.seen) if event["event"] == "deal")
    raise AssertionError("no game ended")
