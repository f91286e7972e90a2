"""One guest for all these tests, with the project installed. Each test finds it on, and leaves it on."""

import os
from pathlib import Path

import pytest

from tools.cabinet_vm import Cabinet

ROOT = Path(__file__).parents[2]
NO_SYNCS = "ls /usr/lib/x86_64-linux-gnu/libeatmydata.so >/etc/ld.so.preload"


@pytest.fixture(scope="session")
def pi():
    with Cabinet() as pi:
        pi.boot()
        pi.install(ROOT)
        yield pi


@pytest.fixture(scope="session")
def slow_disk(pi):
    """Call it after each boot. With SYNCS=off, every kind of sync then does nothing in any new process."""
    has_syncs = {"on": True, "off": False}[os.environ.get("SYNCS", "on")]

    def slow_down():
        pi.throttle_disk(writes_per_s=25, bytes_per_s=1_000_000)
        if not has_syncs:
            pi.run(NO_SYNCS, root=True)

    return slow_down
