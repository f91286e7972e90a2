import socket
from contextlib import closing

import pytest

from bench.footprint import free_port
from dashboard.store import recovery
from tests.ratscrew.running import run, write_deal


def has_ipv6_loopback():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.slow
def test_play_takes_an_ipv6_host_wherever_dashboard_does(tmp_path):
    (tmp_path / "table.toml").write_text('dashboard.host = "::1"')
    deal, port = write_deal(tmp_path, {1: "5H", 2: "5S"}), free_port()
    flags = ("--data", "data", "--port", port)
    typed = "flip 1\nflip 2\nslap 1\n"
    played = run("play", "--input", "stdin", "--headless", "--deal", deal, *flags, input=typed)
    if has_ipv6_loopback():
        assert (played.returncode, f"http://[::1]:{port}" in played.stderr) == (0, True), played.stderr
        with closing(recovery.prepare(tmp_path / "data")) as db:
            assert db.execute("SELECT count(*) FROM games").fetchone()[0] == 1
    else:
        assert (played.returncode, played.stderr) == (1, run("dashboard", "--host", "::1", *flags).stderr)
