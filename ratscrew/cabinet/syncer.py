"""Forcing files to the disk, in a thread of its own: an `fsync` can take a second, and writing goes on."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from time import monotonic

from dashboard import disk
from ratscrew.cabinet.threads import start_thread

SHOWN_S = 600


class Syncer:
    """The journal's thread queues paths, and the loop reads `error`."""

    def __init__(self) -> None:
        self._failed: tuple[OSError, float] | None = None
        self._queue: SimpleQueue[Path | Callable[[], None] | None] = SimpleQueue()
        self._thread = start_thread("sync", self._run)

    @property
    def error(self) -> OSError | None:
        """A later sync does not clear it: the kernel reports a lost write only once."""
        return self._failed[0] if self._failed and monotonic() - self._failed[1] < SHOWN_S else None

    def sync(self, path: Path) -> None:
        """A file or a folder."""
        self._queue.put(path)

    def then(self, step: Callable[[], None]) -> None:
        """Once all that was queued before it has been synced."""
        self._queue.put(step)

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join(timeout=10)

    def _run(self) -> None:
        while True:
            waiting = [self._queue.get() for _ in range(max(1, self._queue.qsize()))]
            for job in dict.fromkeys(waiting):
                if job is None:
                    return
                if callable(job):
                    job()
                    continue
                try:
                    with suppress(FileNotFoundError):
                        disk.sync(job)
                except OSError as error:
                    self._failed = error, monotonic()
