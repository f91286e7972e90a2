"""The dashboard as a table's child: `python -P -m dashboard DATA HOST PORT`.

It ends with its table. While it is well, it writes an empty line to stderr every second.
"""

import ctypes
import os
import signal
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from select import select
from threading import Event, Thread

from engine.errors import RatscrewError

PR_SET_PDEATHSIG = 1


def _beat(host: str, port: int, serving: Event) -> None:
    """Until stdin closes. A start takes as long as its migration, but after that it must answer."""
    while not select([0], [], [], 1)[0] or os.read(0, 4096):
        with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, timeout=5)) as ourselves:
            if serving.is_set():
                ourselves.request("HEAD", "/static/icon.svg")
                ourselves.getresponse()
            os.write(2, b"\n")
    os._exit(0)  # all that was acknowledged is on disk


def main(data: str, host: str, port: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the table, which may have a game to send
    if sys.platform == "linux":  # one that hangs would not see its stdin close
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    os.nice(10)
    serving = Event()
    Thread(target=_beat, args=[host, int(port), serving], daemon=True).start()
    from dashboard.web.server import serve  # slow, so it waits for the lower priority

    try:
        serve(Path(data), host, int(port), serving.set)
    except RatscrewError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
