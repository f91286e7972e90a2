"""The text console behind the picture. SDL turns its keyboard off, but only while a window is open."""

import fcntl
import os
import sys
import termios
from contextlib import ExitStack, suppress
from subprocess import DEVNULL, PIPE, Popen

_GET_KEYBOARD_MODE, _SET_KEYBOARD_MODE = 0x4B44, 0x4B45
_RESTORE = "import fcntl, os, sys; os.read(0, 1); fcntl.ioctl(*map(int, sys.argv[1:]))"


class VirtualConsole:
    """It does nothing in any other kind of terminal, or with none."""

    def __init__(self) -> None:
        self.has_shell = False  # someone started the program here, and will want the prompt back
        self._undo = ExitStack()
        with suppress(OSError, termios.error):
            tty = os.open("/dev/tty", os.O_RDONLY)
            self._undo.callback(os.close, tty)
            mode = int.from_bytes(fcntl.ioctl(tty, _GET_KEYBOARD_MODE, bytes(4)), sys.byteorder)
            self.has_shell = os.getsid(0) != os.getpid()
            if self.has_shell:
                self._restore_after_any_end(tty, mode)
            else:
                self._ignore_keys(tty)

    def close(self) -> None:
        with suppress(termios.error):  # it has been hung up
            self._undo.close()

    def _restore_after_any_end(self, tty: int, mode: int) -> None:
        """Another process waits for this one's pipe to close, since no handler runs after a kill."""
        command = [sys.executable, "-ISc", _RESTORE, *map(str, (tty, _SET_KEYBOARD_MODE, mode))]
        self._undo.enter_context(Popen(command, stdin=PIPE, stderr=DEVNULL, pass_fds=[tty], process_group=0))

    def _ignore_keys(self, tty: int) -> None:
        """No key sends a signal or is shown. That lasts until the next login resets the console."""
        in_flags, out_flags, control_flags, local_flags, *rest = termios.tcgetattr(tty)
        local_flags &= ~(termios.ISIG | termios.ECHO)
        settings = [in_flags & ~termios.IXON, out_flags, control_flags, local_flags, *rest]
        termios.tcsetattr(tty, termios.TCSANOW, settings)
        self._undo.callback(termios.tcflush, tty, termios.TCIFLUSH)
