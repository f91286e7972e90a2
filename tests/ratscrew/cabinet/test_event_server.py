"""The socket between a table and its followers, with both ends in this process."""

import json
import os
import socket
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

import pytest

from engine.errors import RatscrewError
from ratscrew.cabinet.stream import server
from ratscrew.cabinet.stream.client import follow
from ratscrew.cabinet.stream.console import MAX_WAITING, LineWriter, json_gap
from ratscrew.cabinet.stream.server import MAX_FOLLOWERS, EventServer, address_of
from ratscrew.table.events import Notice, PhaseBegan, Ready, Warned
from tests.ratscrew.running import PATIENCE_S


def following(data, on_waiting=lambda: pytest.fail("no table was found")):
    return map(json.loads, follow(data, lambda: True, on_waiting))


def broadcasting(data, *events):
    table = EventServer(data, pytest.fail)
    table.announce([Ready(), *events])
    return table


def connected(data):
    """The lines of a follower that has been let in, and has read what was past."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(PATIENCE_S)
        connection.connect(address_of(data))
        lines = connection.makefile()
    while lines.readline().strip():
        pass
    return lines


def numbered(numbers):
    return [Notice(str(number)) for number in numbers]


def assert_accounts_for(events, count):
    """Each number is there in its order, or is counted in a gap. Returns how many were missed."""
    reached = missed = 0
    while reached < count:
        event = next(events)
        if event["event"] == "dropped":
            reached, missed = reached + event["count"], missed + event["count"]
        else:
            assert event["text"] == str(reached)
            reached += 1
    assert reached == count
    return missed


def test_a_latecomer_gets_the_present_phase_marked_as_past(tmp_path):
    with closing(broadcasting(tmp_path, PhaseBegan("lobby"), PhaseBegan("game"), Warned(1))) as table:
        with connected(tmp_path) as witness:
            table.announce([Warned(2)])
            while '"seat": 2' not in witness.readline():
                pass
        events = following(tmp_path)
        assert list(islice(events, 4)) == [
            {"event": "ready"},
            {"event": "phase", "phase": "game", "past": True},
            {"event": "warn", "seat": 1, "past": True},
            {"event": "warn", "seat": 2, "past": True},
        ]
        table.announce([Warned(3)])
    assert list(islice(events, 2)) == [{"event": "warn", "seat": 3}, {"event": "gone"}]


@pytest.mark.parametrize("abstract", [True, False])
def test_one_that_waited_gets_all_whatever_the_folder_is_called(tmp_path, monkeypatch, abstract):
    """The folder does not exist, so nothing can have been written there."""
    monkeypatch.setattr(server, "HAS_ABSTRACT_SOCKETS", abstract and server.HAS_ABSTRACT_SOCKETS)
    data = tmp_path / ("long" * 60) / os.fsdecode(b"\xff")
    Path("link").symlink_to(data)
    with ExitStack() as stack:

        def start():
            stack.enter_context(closing(broadcasting(data, PhaseBegan("lobby"), PhaseBegan("game"))))

        phases = [event.get("phase") for event in islice(following(Path("link"), start), 3)]
    assert (phases, data.parent.exists()) == ([None, "lobby", "game"], False)


def test_one_that_stalls_holds_no_other_up_and_learns_what_it_missed(tmp_path):
    count = 4 * MAX_WAITING
    with (
        closing(EventServer(tmp_path, pytest.fail)) as table,
        connected(tmp_path) as stalled,
        connected(tmp_path) as reader,
    ):
        for first in range(0, count, 1000):
            table.announce(numbered(range(first, first + 1000)))
            texts = [json.loads(line)["text"] for line in islice(reader, 1000)]
            assert texts == [str(number) for number in range(first, first + 1000)]
        assert assert_accounts_for(map(json.loads, stalled), count) > MAX_WAITING


def test_a_stalled_pipe_learns_what_it_missed_with_no_further_event():
    count, (read_end, write_end) = 3 * MAX_WAITING, os.pipe()
    with os.fdopen(read_end) as pipe, closing(LineWriter(write_end, json_gap)) as writer:
        os.close(write_end)
        for number in range(count):
            writer.write(json.dumps({"event": "notice", "text": str(number)}))
        assert assert_accounts_for(map(json.loads, pipe), count) > MAX_WAITING


def test_one_follower_too_many_is_told_so_and_one_that_has_left_makes_room(tmp_path):
    with closing(broadcasting(tmp_path)), ExitStack() as stack:
        others = [stack.enter_context(connected(tmp_path)) for _ in range(MAX_FOLLOWERS)]
        with pytest.raises(RatscrewError, match="already has 32 followers"):
            next(following(tmp_path))
        others[0].close()
        assert next(following(tmp_path)) == {"event": "ready"}


def test_a_table_that_cannot_listen_says_so_and_goes_on(tmp_path):
    said = []
    with closing(broadcasting(tmp_path)), closing(EventServer(tmp_path, said.append)) as second:
        second.announce([PhaseBegan("game")])
    assert ["cannot follow this table" in line for line in said] == [True]


def test_a_latecomer_to_a_long_phase_gets_its_opening_and_its_latest_events(tmp_path):
    count = 2 * MAX_WAITING
    with closing(broadcasting(tmp_path, PhaseBegan("lobby"), PhaseBegan("game"))) as table:
        with connected(tmp_path) as witness:
            table.announce(numbered(range(count)))
            while f'"{count - 1}"' not in witness.readline():
                pass
        events = following(tmp_path)
        assert [event.get("phase") for event in islice(events, 2)] == [None, "game"]
        assert assert_accounts_for(events, count) == count - server.KEPT


def test_a_link_that_is_made_while_it_waits_is_followed(tmp_path):
    with closing(broadcasting(tmp_path / "data")):
        events = following(Path("link"), lambda: Path("link").symlink_to(tmp_path / "data"))
        assert next(events) == {"event": "ready"}


def test_a_file_is_not_waited_for():
    with pytest.raises(RatscrewError, match="is a file"):
        next(following(Path("table.toml")))
