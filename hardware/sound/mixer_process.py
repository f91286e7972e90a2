"""One open output. Its mixer is a process, because pygame holds Python's lock while it opens a device."""

import os
import sys
from contextlib import suppress
from select import select
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Event

from engine.errors import RatscrewError
from hardware.sound.outputs import Output

OPEN_S = 60  # a small Pi that is still booting can take many seconds
FINISH_S = 10
_CURE = "If this lasts, restart the machine."
_QUIET = {"PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_VIDEODRIVER": "dummy", "SDL_NO_SIGNAL_HANDLERS": "1"}


class MixerProcess:
    def __init__(self, output: Output, lines: int, give_up: Event) -> None:
        """It plays what is written to the pipe whose reading end is `lines`."""
        self.output = output
        chosen = {"SDL_AUDIODRIVER": output.driver, "AUDIODEV": output.pcm}
        try:
            self._process = Popen(
                [sys.executable, "-P", "-m", "hardware.sound.mixer", output.wanted],
                stdin=lines,
                stdout=PIPE,
                stderr=DEVNULL,
                env=os.environ | _QUIET | {name: value for name, value in chosen.items() if value},
                start_new_session=True,  # Ctrl-C is for the table
            )
        except OSError as error:
            raise self._failure(f"{error.strerror}. {_CURE}") from None
        if (answer := self._answer(give_up)) != "open":
            self.close()
            raise self._failure(answer)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def finish(self) -> bool:
        """Once the pipe is closed: wait, and say whether the device took every sound to its end."""
        with suppress(TimeoutExpired):
            self._process.wait(FINISH_S)
        return self._process.returncode == 0

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _answer(self, give_up: Event) -> str:
        assert self._process.stdout
        with self._process.stdout as answer:
            for _ in range(OPEN_S * 10):
                if select([answer], [], [], 0.1)[0]:
                    return (
                        answer.readline().decode(errors="replace").strip()
                        or f"its mixer has crashed. {_CURE}"
                    )
                if give_up.is_set():
                    break
        return f"it does not answer. {_CURE}"

    def _failure(self, cause: str) -> RatscrewError:
        return RatscrewError(f"{self.output.name} cannot be opened: {cause}")
