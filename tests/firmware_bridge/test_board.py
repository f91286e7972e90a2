"""`Board` on a pty: finding it, each refusal, and coming back after a fault."""

import errno
import os
import threading
from contextlib import ExitStack, closing
from random import Random
from types import SimpleNamespace

import pytest

from engine.contracts.wiring import Button, Lamp
from engine.errors import RatscrewError
from firmware_bridge import ports
from firmware_bridge.board import UNPLUGGED, Board
from firmware_bridge.session import RESET, SILENT
from ratscrew.bring_up.setup.contacts import Contacts
from tests.firmware_bridge.cable import Socket, usb_port, wait_until
from tests.firmware_bridge.messages import hello

needs_avr = pytest.mark.needs("avr")
LIT = frozenset({Lamp(2, "turn"), Lamp(4, "lockout")})


class Loop:
    """Reads a board on the chip's time."""

    def __init__(self, cable, port, wait=True):
        self.cable, self.deliveries = cable, []
        with cable.running():
            self.board = Board(port, wait=wait)
        if wait:
            self.until(lambda delivery: delivery.held is not None)

    def until(self, condition):
        self.step()
        wait_until(lambda: condition(self.deliveries[-1]), self.step)
        return self.deliveries[-1]

    def step(self):
        self.cable.step(2_000)
        self.deliveries.append(self.board.read(round(self.cable.chip.now_us)))

    def close(self):
        self.board.close()


@pytest.fixture
def loop(cable):
    with closing(Loop(cable, str(cable.socket.path))) as loop:
        yield loop


@pytest.fixture
def stranger(tmp_path):
    """A serial device that is not our board."""
    with closing(Socket(tmp_path / "ttyUSB0")) as socket:
        yield socket


def refusal(port, socket=None, says=b""):
    """What `Board` raises while a device keeps saying something."""
    raised = []

    def open_board():
        with pytest.raises(RatscrewError) as caught:
            Board(port and str(port))
        raised.append(str(caught.value))

    thread = threading.Thread(target=open_board)
    thread.start()
    while thread.is_alive():
        if socket:
            socket.write(says)
        thread.join(0.01)
    [message] = raised
    assert "\n" not in message
    return message


def test_no_port(tmp_path, usb, stranger):
    usb.append(usb_port(stranger.path, vid=None))
    assert refusal(None).startswith("No USB serial port was found. Plug")
    assert refusal(tmp_path / "gone").startswith(f"{tmp_path}/gone: there is no such port. Plug")
    assert "no such port" in refusal(tmp_path / "new\nline")


def test_a_device_that_goes_while_the_ports_are_listed(monkeypatch):
    monkeypatch.setattr(ports, "comports", lambda: [int(None, 16)])  # as pyserial reads a missing idVendor
    assert refusal(None) == ports.NO_PORT


def test_what_is_not_a_port_is_left_as_it_was(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "not a working serial port" in refusal(tmp_path / "notes")
    assert "not a working serial port" in refusal(tmp_path)
    assert (tmp_path / "notes").read_text() == "mine"


def test_no_permission(stranger, monkeypatch):
    def forbid(*_):  # Tests may run as root, whom no file mode stops.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", forbid)
    assert "no permission to use the port. Run `sudo usermod -aG dialout" in refusal(stranger.path)


def test_a_port_in_use(stranger):
    with closing(ports.Port(str(stranger.path))):
        assert "the port is in use. Close" in refusal(stranger.path)


def test_a_port_that_says_no_hello_is_not_written_to(stranger, monkeypatch):
    monkeypatch.setattr(ports, "HELLO_WAIT_S", 0.3)
    message = refusal(stranger.path, stranger, b"RATSCREW\r\n$GPGGA,123519\r\n" + hello()[:-3])
    assert "no hello from the board" in message and "ratscrew bridge flash" in message
    assert stranger.read() == b""
    ports.Port(str(stranger.path)).close()


@pytest.mark.parametrize("version", [1, 3])
def test_a_board_of_another_version_is_told_to_be_flashed_and_is_not_written_to(stranger, version):
    message = refusal(stranger.path, stranger, hello(version=version))
    assert f"protocol version {version}, and this table version 2. Flash it again with `ratscrew" in message
    assert stranger.read() == b""


def test_the_setup_asks_for_an_old_board_to_be_flashed_and_says_nothing_of_a_missing_one(stranger):
    usb = SimpleNamespace(read=lambda _: [], close=lambda: None, fault=None)
    with closing(Contacts(None, usb, Board(str(stranger.path), wait=False))) as contacts:
        assert (contacts.read(), contacts.fault) == ([], None)
        wait_until(lambda: (stranger.write(hello(version=1)), contacts.read(), contacts.fault)[-1])
        assert "Flash it again" in contacts.fault


@needs_avr
def test_it_is_found_among_other_ports_which_are_left_alone(cable, stranger, usb, tmp_path):
    usb += [usb_port(tmp_path / "gone"), usb_port(stranger.path), usb_port(cable.socket.path)]
    with closing(Loop(cable, None)) as loop:
        assert loop.board.description == f"the board on {cable.socket.path} speaks protocol version 2"
        ports.Port(str(stranger.path)).close()
    assert stranger.read() == b""


@needs_avr
def test_closing_puts_the_lamps_out_and_a_second_table_starts_afresh(loop, cable):
    loop.board.show(LIT)
    loop.until(lambda _: cable.chip.lit == LIT)
    cable.chip.press(cable.chip.now_us, Button(1, "slap"), Random(1))
    loop.close()
    cable.step(30_000)
    assert cable.chip.lit == set()
    with closing(Loop(cable, str(cable.socket.path))) as second:
        assert [edge for delivery in second.deliveries for edge in delivery.edges] == []


@needs_avr
def test_the_port_is_freed_even_if_it_was_never_read(cable):
    with cable.running():
        Board(str(cable.socket.path)).close()
    ports.Port(str(cable.socket.path)).close()


@needs_avr
@pytest.mark.parametrize("fault", [UNPLUGGED, RESET, SILENT], ids=["unplugged", "reset", "silent"])
def test_after_a_fault_it_comes_back_with_its_lamps_and_the_buttons_that_are_held(loop, cable, fault):
    path, held = cable.socket.path, Button(3, "flip")
    loop.board.show(LIT)
    loop.until(lambda _: cable.chip.lit == LIT)
    unheard_us = cable.chip.now_us
    cable.uplink = (lambda _: b"") if fault == SILENT else bytes
    {UNPLUGGED: cable.unplug, RESET: cable.chip.reset, SILENT: lambda: None}[fault]()
    cable.chip.edge(cable.chip.now_us, held, True)
    lost = loop.until(lambda delivery: delivery.fault)
    assert lost.fault == fault
    assert lost.doubts == ((lost.complete_us, round(cable.chip.now_us)),)
    assert lost.complete_us < unheard_us + 4_000

    cable.uplink = bytes
    if fault == UNPLUGGED:
        cable.plug(path)
    assert loop.until(lambda delivery: not delivery.fault).held == {held}
    loop.until(lambda _: cable.chip.lit == LIT)
    cable.chip.press(cable.chip.now_us, Button(1, "slap"), Random(1))
    assert loop.until(lambda delivery: delivery.edges).edges[0].button == Button(1, "slap")
    completes = [delivery.complete_us for delivery in loop.deliveries]
    assert completes == sorted(completes)
    assert held not in {edge.button for delivery in loop.deliveries for edge in delivery.edges}


@needs_avr
@pytest.mark.parametrize("named", [False, True])
def test_it_comes_back_under_another_name(cable, usb, stranger, tmp_path, named):
    old_path = os.path.realpath(cable.socket.path)
    usb += [usb_port(old_path), usb_port(stranger.path, "printer")]
    with ExitStack() as stack:
        loop = stack.enter_context(closing(Loop(cable, str(cable.socket.path) if named else None)))
        del usb[0]
        cable.unplug()
        loop.until(lambda delivery: delivery.fault)
        cable.plug(tmp_path / "ttyACM1")
        usb.append(usb_port(cable.socket.path))
        assert loop.until(lambda delivery: not delivery.fault).held == frozenset()
    assert stranger.read() == b""


@needs_avr
@pytest.mark.parametrize("named", [False, True])
def test_a_board_that_is_missing_at_the_start_is_a_fault_until_it_joins(cable, usb, named):
    path, held = cable.socket.path, {Button(2, "flip"), Button(2, "slap")}
    for button in held:
        cable.chip.edge(0, button, True)
    cable.unplug()
    with closing(Loop(cable, str(path) if named else None, wait=False)) as loop:
        loop.board.show(LIT)
        missing = loop.until(lambda delivery: "Plug the board in" in delivery.fault)
        assert missing.complete_us == round(cable.chip.now_us)
        cable.plug(path)
        usb.append(usb_port(path))
        assert loop.until(lambda delivery: not delivery.fault).held == held
        loop.until(lambda _: cable.chip.lit == LIT)
        assert not any(delivery.edges for delivery in loop.deliveries)
        cable.chip.press(cable.chip.now_us, Button(1, "slap"), Random(1))
        assert loop.until(lambda delivery: delivery.edges).edges[0].button == Button(1, "slap")


def test_without_waiting_a_refusal_is_the_fault_and_closing_frees_the_port(stranger, monkeypatch):
    monkeypatch.setattr(ports, "HELLO_WAIT_S", 0.1)
    with closing(Board(str(stranger.path), wait=False)) as board:
        wait_until(lambda: "ratscrew bridge flash" in board.read(0).fault)
    assert stranger.read() == b""
    ports.Port(str(stranger.path)).close()


@needs_avr
def test_closing_while_unplugged_ends_the_search(loop, cable):
    cable.unplug()
    loop.until(lambda delivery: delivery.fault)
    assert loop.board.filenos() == []
    loop.board.show(LIT)
    loop.close()
    assert "serial search" not in {thread.name for thread in threading.enumerate()}
