"""A console with no shell behind it, modelled by a pty. tests/guest has the real one, with a shell."""

import os
import pty
import subprocess
import sys

SERVICE = """
import fcntl, os, termios
from hardware.screen.display import virtual_console
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
virtual_console._GET_KEYBOARD_MODE = termios.FIONREAD  # which a pty answers too
console = virtual_console.VirtualConsole()
print(console.has_shell, flush=True)
print(os.read(0, 100), flush=True)
console.close()
print(fcntl.ioctl(0, termios.FIONREAD, bytes(4)) == bytes(4))
"""


def test_keys_do_not_stop_a_service_and_are_not_left_for_a_later_prompt():
    keyboard, tty = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", SERVICE], stdin=tty, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as service:
        has_shell = service.stdout.readline()
        os.write(keyboard, b"\x03\x1c\x1a\x13\nreboot\n")
        output, _ = service.communicate(timeout=60)
    os.close(keyboard)
    os.close(tty)
    assert (has_shell, output.split()) == ("False\n", [r"b'\x03\x1c\x1a\x13\n'", "True"])
