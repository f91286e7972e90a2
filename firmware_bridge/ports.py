"""Finds the board among the serial ports, and begins a session with it."""

import errno
import os
import select
import termios
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from time import monotonic

from serial import Serial
from serial.tools.list_ports import comports

from engine.errors import RatscrewError
from firmware_bridge.codec import BAUD, VERSION, Command, Decoder, Hello, OtherVersion

HELLO_WAIT_S = 5.0  # opening the port resets an Arduino, whose boot loader takes up to 2 s
LOOK_UP_S = 0.1
GREETING_BYTES = 1024  # at a time, so that a chatty port does not drown the others

NO_PORT = "No USB serial port was found. Plug the board in with a cable that carries data, or name its port."
FLASH_AGAIN = "Flash it again with `ratscrew bridge flash`."
_NO_HELLO = "no hello from the board within 5 s. Put the firmware on it with `ratscrew bridge flash`."
_MISSING = "there is no such port. Plug the board in, or leave out --serial-port to have it found."
_IN_USE = "the port is in use. Close the other table or serial monitor that has it, or stop ModemManager."
_FORBIDDEN = "no permission to use the port. Run `sudo usermod -aG dialout $USER`, then log in again."
_NOT_A_PORT = "this is not a working serial port. Name one such as /dev/ttyACM0, or plug the board in again."
_CAUSES: dict[int | None, str] = {
    errno.ENOENT: _MISSING,
    errno.EBUSY: _IN_USE,
    errno.EAGAIN: _IN_USE,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
}


def usb_ports() -> dict[str, object]:
    """Each USB serial port, with what tells its device under any name."""
    try:
        ports = sorted(comports(), key=lambda port: port.device)
    except TypeError:  # pyserial's, if a device is unplugged while it reads its ids
        return {}
    return {port.device: (port.vid, port.pid, port.serial_number) for port in ports if port.vid is not None}


def port_error(path: str, cause: str) -> RatscrewError:
    return RatscrewError(f"{path if path.isprintable() else repr(path)}: {cause}")


class Port:
    """An open port, locked against other tables. Reading and writing never block."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self._serial = Serial(path, BAUD, timeout=0, exclusive=True)
        except (OSError, ValueError, termios.error) as error:
            raise port_error(path, _CAUSES.get(getattr(error, "errno", None), _NOT_A_PORT)) from None
        with suppress(ValueError, NotImplementedError):  # only FTDI chips need it, and many others refuse
            self._serial.set_low_latency_mode(True)

    def fileno(self) -> int:
        return self._serial.fileno()

    def read(self, size: int) -> bytes:
        """Up to `size` bytes. Raises OSError once the cable is out."""
        data = b""
        while len(data) < size and (more := self._serial.read(size - len(data))):
            data += more
        return data

    def write(self, data: bytes) -> None:
        """Send what there is room for. The next `read` tells if the cable is out."""
        with suppress(OSError):
            os.write(self.fileno(), data)  # pyserial's own write spins while the buffer is full

    def close(self) -> None:
        self._serial.close()


class _Greeting:
    """Listens to one port, and writes to it only in answer to our hello."""

    def __init__(self, port: Port) -> None:
        self.port = port
        self._decoder = Decoder()
        self._session: int | None = None

    def fileno(self) -> int:
        return self.port.fileno()

    def listen(self) -> Hello | None:
        """The hello that confirms a new session. Read by the byte, to leave what follows it unread."""
        for _ in range(GREETING_BYTES):
            try:
                byte = self.port.read(1)
            except OSError:
                raise port_error(self.port.path, _NOT_A_PORT) from None
            if not byte:
                break
            match self._decoder.feed(byte):
                case [OtherVersion(version)]:
                    cause = f"the board speaks protocol version {version}, and this table version {VERSION}."
                    raise port_error(self.port.path, f"{cause} {FLASH_AGAIN}")
                case [Hello() as hello] if hello.session == self._session:
                    return hello
                case [Hello() as hello]:
                    self._session = self._session or hello.session % 0xFFFF + 1
                    self.port.write(Command.BEGIN.encode(self._session))
        return None


def connect(paths: list[str], give_up: Callable[[], bool]) -> tuple[Port, Hello]:
    """Open these ports and find the board. Failing that, blame a port that would not open."""
    ports, refusals = [], []
    for path in paths:
        try:
            ports.append(Port(path))
        except RatscrewError as refusal:
            refusals.append(refusal)
    return greet(ports, give_up, refusals)


def greet(
    ports: list[Port], give_up: Callable[[], bool], refusals: Sequence[RatscrewError] = ()
) -> tuple[Port, Hello]:
    """Listen to all at once, and begin a session with the first board that answers. Close the others."""
    greetings = [_Greeting(port) for port in ports]
    deadline = monotonic() + HELLO_WAIT_S
    while greetings and (left_s := deadline - monotonic()) > 0 and not give_up():
        for greeting in select.select(greetings, [], [], min(left_s, LOOK_UP_S))[0]:
            try:
                hello = greeting.listen()
            except RatscrewError as refusal:
                refusals = [refusal, *refusals]
                greetings.remove(greeting)
                continue
            if hello:
                _close(port for port in ports if port is not greeting.port)
                return greeting.port, hello
    _close(ports)
    if refusals:
        raise refusals[0]
    if ports:
        raise port_error(", ".join(port.path for port in ports), _NO_HELLO)
    raise RatscrewError(NO_PORT)


def _close(ports: Iterable[Port]) -> None:
    for port in ports:
        port.close()
