"""Taking the dashboard's port. A table tries it too, before it starts its dashboard."""

import errno
import socket
from time import monotonic, sleep

from engine.errors import RatscrewError

PATIENCE_S = 1  # the dashboard of a table that was just killed needs a moment to follow it


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "::" and socket.has_dualstack_ipv6()  # guests are shown an IPv4 address
    deadline = monotonic() + PATIENCE_S
    while True:
        try:
            return socket.create_server((host, port), family=family, dualstack_ipv6=takes_both)
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            if not in_use or monotonic() > deadline:
                cause = str(error.strerror).partition(" (")[0]
                cure = (
                    "Stop the program that has it, or choose another with --port."
                    if in_use
                    else "The host must be one of this machine's addresses, and the port above 1023."
                )
                raise RatscrewError(
                    f"The dashboard cannot use port {port} on {host}: {cause}. {cure}"
                ) from None
            sleep(0.05)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
