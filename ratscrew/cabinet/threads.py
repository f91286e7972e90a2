"""No thread dies in silence: its error is a fault on the screen, and its work is begun again."""

import sys
import threading
from collections.abc import Callable
from threading import ExceptHookArgs, Thread
from time import monotonic, sleep
from traceback import format_exception

AGAIN_S = 2
SHOWN_S = 60


def start_thread(name: str, work: Callable[[], None]) -> Thread:
    """It ends only when `work` returns."""

    def persist() -> None:
        while True:
            try:
                return work()
            except Exception:
                threading.excepthook(ExceptHookArgs([*sys.exc_info(), thread]))
                sleep(AGAIN_S)

    thread = Thread(target=persist, name=name, daemon=True)
    thread.start()
    return thread


class ThreadFaults:
    """It hears from every thread of the process, however that was started. The loop reads `fault`."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._latest: tuple[str, Thread | None, float] | None = None
        self._usual_hook, threading.excepthook = threading.excepthook, self._hear

    @property
    def fault(self) -> str | None:
        if self._latest:
            words, thread, at_s = self._latest
            if not (thread and thread.is_alive()):
                return f"{words}. Restart the table."
            if monotonic() - at_s < SHOWN_S:
                return f"{words}, and is trying again."
        return None

    def close(self) -> None:
        threading.excepthook = self._usual_hook

    def _hear(self, death: ExceptHookArgs) -> None:
        words = (
            f"The table's {death.thread.name if death.thread else 'work'} failed ({death.exc_type.__name__})"
        )
        if not (self.fault or "").startswith(words):
            self._say("".join(format_exception(death.exc_value)).rstrip())
        self._latest = words, death.thread, monotonic()
