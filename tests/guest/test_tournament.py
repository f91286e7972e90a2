"""Power cuts at random instants of a tournament. driver.py plays it in the guest, and ledger.py judges."""

import base64
import io
import json
import os
import tarfile
from collections import deque
from pathlib import Path
from random import Random, randrange
from time import monotonic, sleep
from typing import NamedTuple

import pytest

from tests.guest.ledger import MOST_LAG_S, Ledger

STALL_S = 120  # of the guest's clock
SILENCE_S = 120  # of the host's


class Aim(NamedTuple):
    """A cut falls evenly within some seconds of the last of these reports, which are awaited in turn."""

    words: str
    after: tuple[str, ...]
    within_s: float


# A night is mostly waiting, so most cuts are aimed near its writes.
FIRST = Aim("in the second game", ("audit", "end", "deal"), 5)
AIMS = {
    Aim("anywhere", ("audit",), 20): 3,
    Aim("after a deal", ("audit", "deal"), 0.3): 1,
    Aim("after an end", ("audit", "end"), 0.2): 1,
    Aim("as a result is stored", ("audit", "end"), 1.5): 2,
    Aim("in an act of the host", ("audit", "asking"), 0.3): 1,
    Aim("after an act of the host", ("audit", "done"), 0.05): 1,
    Aim("as the table starts", ("ready",), 2): 1,
}


class Reports:
    """The driver's reports from one boot, which all go to the ledger in their order."""

    def __init__(self, pi, ledger):
        self._pi, self._ledger = pi, ledger
        self._unread = deque()
        self._lately = deque(maxlen=15)
        self._now_s = None

    def wait_for(self, *kinds):
        for kind in kinds:
            since_s = self._now_s or self._next()["at_s"]
            while self._next()["kind"] != kind:
                if self._now_s > since_s + STALL_S:
                    self._fail(f"No {kind} came in {STALL_S} s.")

    def wait(self, seconds):
        until_s = self._now_s + seconds
        while self._now_s < until_s:
            self._next()

    def read_the_rest(self):
        self._unread += self._pi.printed()
        while self._unread:
            self._next()

    def _next(self):
        until_s = monotonic() + SILENCE_S
        while not self._unread:
            if monotonic() > until_s:
                self._fail("The driver is silent.")
            sleep(0.005)
            self._unread += self._pi.printed()
        line = self._unread.popleft()
        report = json.loads(line) if line.startswith("{") else {"kind": "crash", "text": line}
        if report["kind"] == "crash":
            self._fail(report["text"])
        if report["kind"] not in ("tick", "press", "card", "take", "audit"):
            self._lately.append(line)
        self._now_s = report["at_s"]
        self._ledger.hear(report)
        return report

    def _fail(self, cause):
        pytest.fail("\n".join([*self._ledger.losses, cause, "Lately:", *self._lately]), pytrace=False)


def fetch_journals(pi, folder):
    archive = base64.b64decode(pi.run("mkdir -p night/games; tar -cC night/games . | base64").output)
    folder.mkdir()
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (folder / Path(member.name).name).write_bytes(tar.extractfile(member).read())
    return folder


def test_power_cuts_lose_nothing_that_was_acknowledged(pi, slow_disk, tmp_path):
    cuts, seed = int(os.environ.get("CUTS") or 1), int(os.environ.get("SEED") or randrange(10**6))
    print(f"\nCUTS={cuts} SEED={seed}")
    random, ledger = Random(seed), Ledger()
    pi.put(Path(__file__).with_name("driver.py"), "driver.py")
    pi.run("""printf '[dashboard]\\nhost = "127.0.0.1"' >night.toml; sync""")

    def start_the_night(boot):
        slow_disk()
        pi.start(f"venv/bin/python driver.py {boot} {seed} {len(ledger.finished)} {ledger.pin}")
        return Reports(pi, ledger)

    reports = start_the_night(0)
    for cut in range(1, cuts + 1):
        began_s = monotonic()
        [aim] = [FIRST] if cut == 1 else random.choices(list(AIMS), list(AIMS.values()))
        delay_s = random.uniform(0, aim.within_s)
        reports.wait_for(*aim.after)
        reports.wait(delay_s)
        pi.cut_power()
        reports.read_the_rest()
        pi.boot(bare=True)
        ledger.check_journals(fetch_journals(pi, tmp_path / f"cut-{cut}"))
        print(
            f"Cut {cut}, {aim.words} (+{delay_s:.3f} s), took {monotonic() - began_s:.0f} s."
            f" Losses so far: {len(set(ledger.losses))}. Taken back so far: {dict(ledger.taken_back)}."
        )
        reports = start_the_night(cut)

    reports.wait_for("audit", "audit")  # the second comes when one more game is in the scores
    ledger.check_ending()
    pi.stop()
    back = ledger.taken_back
    print(
        f"Checked {len(ledger.acts)} acts, {len(ledger.finished)} finished games"
        f" and {ledger.resumes} resumes.\n"
        f"Taken back within the lag: {back['press']} presses, {back['deal']} deals and {back['end']} ends."
        f" The oldest was {ledger.longest_lag_s:.3f} s before its cut, and {MOST_LAG_S} s is allowed."
    )
    if ledger.losses:
        pytest.fail("\n".join(dict.fromkeys(ledger.losses)), pytrace=False)
