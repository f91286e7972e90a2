"""How a table or the setup is brought to an end, while the screen has the main thread."""

import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING

from ratscrew.table.controls import Request

if TYPE_CHECKING:
    from hardware.screen import Screen

SHUT_DOWN_STATUS = 64  # the service takes it as the word to switch the machine off


@dataclass
class Shutdown:
    """One for the whole process, so that a signal between a table and the setup is not lost."""

    stopped: bool = False  # by a signal, by Esc or by closing the window
    request: Request | None = None  # from the service menu

    @property
    def has_come(self) -> bool:
        return self.stopped or self.request is not None

    def run(self, loop: Callable[[], None], screen: "Screen | None") -> None:
        """SDL needs the main thread, so the loop has one of its own. It must watch `has_come`."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            signal.signal(number, self._stop)
        ended = Event()
        with ThreadPoolExecutor(thread_name_prefix="loop") as pool:
            running = pool.submit(loop)
            running.add_done_callback(lambda _: ended.set())
            if screen:
                try:
                    screen.run(ended)
                finally:
                    self.stopped = self.stopped or not ended.is_set()
            running.result()

    def _stop(self, *_: object) -> None:
        self.stopped = True
