"""`ratscrew replay`: judge records."""

import json
import sys
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

import click
import msgspec

from engine import replay as engine_replay
from engine.errors import RatscrewError
from engine.events import Event, Judged
from engine.record import Record
from engine.referee import Referee
from engine.seating import STAND_IN
from ratscrew.files import read_record
from ratscrew.table.events import Named, Seated
from ratscrew.table.narration import narrate, narrate_counts


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
def replay(files: tuple[Path, ...], as_json: bool) -> None:
    """Judge game records, and tell each game."""
    failed = False
    for path in files:
        try:
            record = read_record(path)
            outcome, story = _run(record) if record.header.reflex else _game(record, path)
        except RatscrewError as error:
            click.echo(error, err=True)
            failed = True
            continue
        if record.warning:
            click.echo(record.warning, err=True)
        click.echo(json.dumps(outcome) if as_json else "\n".join([f"{path}:", *story]))
    sys.exit(int(failed))


def _game(record: Record, path: Path) -> tuple[dict[str, object], list[str]]:
    try:
        referee, events = engine_replay.replay(record)
    except RatscrewError as error:
        raise RatscrewError(f"{path}:1: {error}") from None
    return _outcome(referee, events), _story(record, referee, events)


def _run(record: Record) -> tuple[dict[str, object], list[str]]:
    run, events = engine_replay.replay_run(record)
    outcome: dict[str, object] = {"score": run.score if run.is_finished else None, "slaps": _plain(run.slaps)}
    return outcome, _timeline(record, events) + ([] if run.is_finished else ["The run was not finished."])


def _plain(events: Sequence[Event]) -> list[dict[str, object]]:
    return [{k: v for k, v in each.items() if k != "event"} for each in msgspec.to_builtins(events)]


def _outcome(referee: Referee, events: list[Event]) -> dict[str, object]:
    return {
        "hands": {seat: list(hand) for seat, hand in referee.hands.items()},
        "pile": referee.pile,
        "burned": list(referee.burned),
        "turn": referee.turn,
        "out": referee.out,
        "winner": referee.winner,
        "places": referee.places,
        "presses": _plain([event for event in events if isinstance(event, Judged)]),
    }


def _timeline(record: Record, events: list[Event]) -> list[str]:
    told = [(event.t_us, narrate(event)) for event in events]
    told += [(mark.t_us, narrate(Seated(mark.left, STAND_IN))) for mark in record.marks if mark.left]
    told += [(mark.t_us, narrate(Seated(mark.joined, None))) for mark in record.marks if mark.joined]
    told += [(mark.t_us, narrate(Named(mark.named, mark.name))) for mark in record.marks if mark.name]
    return [f"{t_us / 1e6:12.6f}  {line}" for t_us, line in sorted(told, key=itemgetter(0)) if line]


def _story(record: Record, referee: Referee, events: list[Event]) -> list[str]:
    lines = _timeline(record, events)
    for race in referee.races:
        if race.is_in_doubt(record.doubts):
            lines.append(
                f"The race won at {race.won_us / 1e6:.6f} is in doubt: a press came late or was lost."
            )
    if not referee.winner:
        state = "was abandoned" if record.is_abandoned else "is not over"
        lines.append(f"The game {state}. {narrate_counts(referee.view().counts)}")
    return lines
