"""The dashboard as a child process, started again whenever it dies. In ours it would make the loop late."""

import sys
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Thread

from dashboard.port import listen, url_of
from engine.messages import TOKEN_FILE


class DashboardProcess:
    """Its thread passes on what the child prints, and restarts it. The uplink reads `last_error`."""

    def __init__(self, data: Path, host: str, port: int, say: Callable[[str], None]) -> None:
        listen(host, port).close()
        self.url = url_of({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)
        self.last_error: str | None = None
        self._token_path = data / TOKEN_FILE
        self._command = [sys.executable, "-P", "-m", "dashboard", str(data.absolute()), host, str(port)]
        self._say = say
        self._closed = Event()
        self._process = self._spawn()
        self._thread = Thread(target=self._watch, name="dashboard", daemon=True)
        self._thread.start()

    @property
    def token(self) -> str:
        return self._token_path.read_text().strip()

    def close(self) -> None:
        self._closed.set()
        self._process.terminate()
        self._thread.join(timeout=3)

    def _spawn(self) -> "Popen[str]":
        # It exits when its stdin closes, so it does not outlive a table that is killed.
        return Popen(self._command, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, text=True, errors="replace")

    def _watch(self) -> None:
        while True:
            last_words = ""
            with self._process as process:
                for line in process.stderr or ():
                    last_words = line.strip()
                    if last_words != self.last_error:
                        self._say(last_words)
            # Status 1 is a fault that it named, and that a quick restart would only meet again.
            self.last_error = last_words if process.returncode == 1 else None
            if self._closed.wait(5 if self.last_error else 0.5):
                return
            try:
                self._process = self._spawn()
            except OSError as error:
                self.last_error = f"The dashboard cannot be started: {error.strerror}. Restart the table."
                return
