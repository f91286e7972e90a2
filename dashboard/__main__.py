"""The dashboard as a table's child: `python -P -m dashboard DATA HOST PORT`. It ends with its stdin."""

import os
import signal
import sys
from pathlib import Path
from threading import Thread

from engine.errors import RatscrewError


def _end_with_stdin() -> None:
    while os.read(0, 4096):
        pass
    os._exit(0)  # all that was acknowledged is on disk


def main(data: str, host: str, port: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the table, which may have a game to send
    os.nice(10)
    Thread(target=_end_with_stdin, daemon=True).start()
    from dashboard.web.server import serve  # slow, so it waits for the lower priority

    try:
        serve(Path(data), host, int(port))
    except RatscrewError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
