"""`ratscrew replay`: judge records."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click
import msgspec

from engine import replay as engine_replay
from engine.errors import RatscrewError
from engine.events import Flipped, Judged
from engine.record import Record
from ratscrew.files import read_record
from ratscrew.table.events import Abandoned, Dealt, Doubted, StreamEvent, as_line
from ratscrew.table.game.game_events import events_of
from ratscrew.table.narration import narrate, narrate_counts


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--events", "as_events", is_flag=True, help="Print each game's events, as its table did.")
def replay(files: tuple[Path, ...], as_json: bool, as_events: bool) -> None:
    """Judge game records, and tell each game."""
    if as_json and as_events:
        raise click.UsageError("--events already prints JSON. Drop --json or --events.")
    failed = False
    for path in files:
        try:
            record = read_record(path)
            lines = _told(path, record, _outcome if as_json else _events if as_events else _story)
        except RatscrewError as error:
            click.echo(error, err=True)
            failed = True
            continue
        if record.warning:
            click.echo(record.warning, err=True)
        click.echo("\n".join(lines if as_json or as_events else [f"{path}:", *lines]))
    sys.exit(int(failed))


def _told(path: Path, record: Record, tell: Callable[[Record], list[str]]) -> list[str]:
    try:
        return tell(record)
    except RatscrewError as error:
        raise RatscrewError(f"{path}:1: {error}") from None


def _events(record: Record) -> list[str]:
    return list(map(as_line, events_of(record)))


def _outcome(record: Record) -> list[str]:
    if record.header.reflex:
        run, _ = engine_replay.replay_run(record)
        return [json.dumps({"score": run.score if run.is_finished else None, "slaps": _plain(run.slaps)})]
    referee, events = engine_replay.replay(record)[0], events_of(record)
    outcome = {
        "hands": {seat: list(hand) for seat, hand in referee.hands.items()},
        "pile": referee.pile,
        "burned": list(referee.burned),
        "turn": referee.turn,
        "out": referee.out,
        "winner": referee.winner,
        "places": referee.places,
        "presses": _plain([event for event in events if isinstance(event, Judged)]),
        "cards": _plain([event for event in events if isinstance(event, Flipped)]),
        "doubts": _plain([event for event in events if isinstance(event, Doubted)]),
    }
    return [json.dumps(outcome)]


def _plain(events: Sequence[StreamEvent]) -> list[dict[str, object]]:
    return [{k: v for k, v in each.items() if k != "event"} for each in msgspec.to_builtins(events)]


def _story(record: Record) -> list[str]:
    end_us, lines = record.end_us, []
    for event in events_of(record):
        if not isinstance(event, Dealt | Abandoned) and (words := narrate(event)):
            t_us = getattr(event, "t_us", None)
            lines.append(f"{(end_us if t_us is None else t_us) / 1e6:12.6f}  {words}")
    if record.header.reflex:
        return lines if engine_replay.is_finished(record) else [*lines, "The run was not finished."]
    referee, _ = engine_replay.replay(record)
    if not referee.winner:
        state = "was abandoned" if record.is_abandoned else "is not over"
        lines.append(f"The game {state}. {narrate_counts(referee.view().counts)}")
    return lines
