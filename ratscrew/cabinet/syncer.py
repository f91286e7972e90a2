"""Forcing files to the disk, in a thread of its own: an `fsync` can take a second, and writing goes on."""

import os
from pathlib import Path
from queue import SimpleQueue
from threading import Thread


class Syncer:
    """The journal's thread queues paths, and the loop reads `error`."""

    def __init__(self) -> None:
        self.error: OSError | None = None  # of the latest sync
        self._queue: SimpleQueue[Path | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name="sync", daemon=True)
        self._thread.start()

    def sync(self, path: Path) -> None:
        """A file or a folder."""
        self._queue.put(path)

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join(timeout=10)

    def _run(self) -> None:
        while True:
            waiting = [self._queue.get() for _ in range(max(1, self._queue.qsize()))]
            for path in dict.fromkeys(waiting):
                if path is None:
                    return
                try:
                    _fsync(path)
                    self.error = None
                except OSError as error:
                    self.error = error


def _fsync(path: Path) -> None:
    fileno = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fileno)
    finally:
        os.close(fileno)
