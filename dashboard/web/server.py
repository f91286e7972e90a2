"""Serving the dashboard with waitress."""

import logging
import resource
import sys
from pathlib import Path

from waitress import server

from dashboard.port import listen
from dashboard.store import keys
from dashboard.store.database import explained
from dashboard.store.games import MAX_RECORD_BYTES
from dashboard.web.app import create_app

MAX_CONNECTIONS = 900


def serve(data: Path, host: str, port: int) -> None:
    """Serve until interrupted."""
    listener = listen(host, port)
    with explained(data):
        app = create_app(data, host, port)
        if not keys.has_pin(data):
            print(pin_notice(keys.new_pin(data)), file=sys.stderr, flush=True)
    for template in app.jinja_env.list_templates():  # or each is compiled while phones wait
        app.jinja_env.get_template(template)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no fault
    server.create_server(
        app,
        sockets=[listener],
        connection_limit=_room_for_connections(),
        asyncore_use_poll=True,
        channel_timeout=60,
        max_request_body_size=2 * MAX_RECORD_BYTES,
        max_request_header_size=16_384,
        inbuf_overflow=65_536,
        outbuf_high_watermark=262_144,
        ident="ratscrew",
    ).run()


def pin_notice(pin: str) -> str:
    return f"The operator's PIN is {pin}. Note it down; `ratscrew dashboard --reset-pin` makes a new one."


def _room_for_connections() -> int:
    """Ask for enough open files. A Mac starts with 256."""
    spare = 100
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + spare
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed - spare
