"""A real table at 1080p whose clock runs fast, so that bots play a thousand whole games in minutes.

`python -m bench.marathon DATA PORT`
"""

import sys
import time
from pathlib import Path

SPEED = 2000

if __name__ == "__main__":
    real_ns, epoch_ns = time.monotonic_ns, time.monotonic_ns()
    time.monotonic_ns = lambda: epoch_ns + (real_ns() - epoch_ns) * SPEED  # before hardware.clock takes it

    from bench.subjects import our_table
    from ratscrew.cabinet import loop

    loop.HEARTBEAT_US = 5000
    cabinet = our_table(Path(sys.argv[1]), int(sys.argv[2]), None, [])
    cabinet.bots, cabinet.bots_alone = 4, True
    cabinet.run()
