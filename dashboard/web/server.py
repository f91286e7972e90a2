"""Serving the dashboard with waitress."""

import gc
import logging
import os
import resource
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

from waitress import channel, server

from dashboard.port import listen
from dashboard.store.database import explained
from dashboard.web.app import create_app
from dashboard.web.state import AppState
from engine.messages import MAX_RECORD_BYTES

MAX_CONNECTIONS = 900
THREADS = 6  # so that guests have some while a long change holds up the operator and the tables
IDLE_S = 60
SWITCH_INTERVAL_S = 0.001  # how long a busy thread may keep a guest's from the interpreter, each time


def serve(data: Path, host: str, port: int, on_ready: Callable[[], None] = lambda: None) -> None:
    """Serve until interrupted."""
    listener = listen(host, port)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # waitress never drops a phone that stops in a download
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * IDLE_S)
    with explained(data):
        app = create_app(data, host, port)
        state: AppState = app.extensions["state"]
        state.keeper.tend_secrets()
    for template in app.jinja_env.list_templates():  # or each is compiled while phones wait
        app.jinja_env.get_template(template)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    for module in (channel, server):  # they would time idle connections by the wall clock, which jumps
        vars(module)["time"] = SimpleNamespace(time=time.monotonic)
    gc.freeze()  # a collection then need not walk all that was imported
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    waitress = server.create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_room_for_connections(),
        asyncore_use_poll=True,
        channel_timeout=IDLE_S,
        cleanup_interval=IDLE_S // 4,
        max_request_body_size=2 * MAX_RECORD_BYTES,
        max_request_header_size=16_384,
        inbuf_overflow=65_536,
        ident="ratscrew",
    )
    Thread(target=_keep, args=[state], name="keeper", daemon=True).start()
    on_ready()
    waitress.run()


def _keep(state: AppState) -> None:
    if sys.platform == "linux":  # where each thread has its own priority
        os.nice(19)
    while True:
        try:
            state.keeper.tend()
        except Exception as error:
            fault = (
                f"The dashboard's care of its files has failed ({type(error).__name__}). Its log says more."
            )
            if fault not in state.faults.recent():
                logging.exception("The keeper failed")
            state.faults.note(fault)
            state.keeper.suspect()
        time.sleep(1)


def _room_for_connections() -> int:
    """Ask for enough open files. A Mac starts with 256."""
    spare = 100
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + spare
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed - spare
