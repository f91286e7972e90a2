"""One switch's raw edges become one press, stamped at first contact, and one release.

A press is `CONTACT_US` of contact in all, within `BOUNCE_US` of its first edge. Anything less was a
spike. The next press needs `OPEN_US` of open line first. The first edge gives the stamp whichever way
it points, because in a bounce the kernel may read the direction too late.

A spike just before a press looks like its first bounce. So on a wire that has had a spike lately, a
press carries a doubt: it began somewhere between its first edge and the edge that made it a press.
Spikes add up: over ten within `BOUNCE_US` make a press, and two can if the kernel is slow to read them.

The debouncers of the kernel and of lgpio are not used, because they drop a short tap.
"""

from engine.contracts.wiring import Button, Edge
from engine.events import NEVER
from engine.races import Doubt

CONTACT_US = 1_000
BOUNCE_US = 8_000
OPEN_US = 20_000
NOISY_US = 600_000_000  # how long after a spike its wire is not trusted


class Debouncer:
    def __init__(self, button: Button, held: bool = False) -> None:
        self.button = button
        self.first_us = NEVER  # the first edge of a contact that is not yet decided
        self.due_us = NEVER  # when the line, if it stays as it is, decides something
        self.missed: list[Doubt] = []  # spikes whose edges were so unsure that they may have been taps
        self._pressed = held
        self._closed = held
        self._since_us = 0
        self._contact_us = 0  # from `first_us` to `_since_us`
        self._from_us = self._to_us = 0  # the earliest and latest that the contact's edges may really be
        self._slack_us = 0  # how unsure the least sure of them is
        self._spike: Doubt = (-NEVER, -NEVER)  # the earliest and latest of the last spike

    def feed(self, edge: Edge) -> list[Edge]:
        clean = self.advance(edge.t_us)
        from_us, to_us = edge.doubt_us or (edge.t_us, edge.t_us)
        if not self._pressed and self.first_us == NEVER:
            self.first_us, self._contact_us = edge.t_us, 0
            self._from_us, self._to_us, self._slack_us = from_us, to_us, 0
        elif self._closed:
            self._contact_us += edge.t_us - self._since_us
        elif self._pressed and not edge.down:
            return clean  # the line was open already, and has been since the earlier edge
        self._closed, self._since_us = edge.down, edge.t_us
        self._from_us, self._to_us = min(self._from_us, from_us), max(self._to_us, to_us)
        self._slack_us = max(self._slack_us, to_us - from_us)
        self._plan()
        return clean

    def advance(self, complete_us: int) -> list[Edge]:
        """Say that there has been no further edge up to this time."""
        clean = []
        while self.due_us <= complete_us:
            if self._pressed:
                self._pressed = False
                clean.append(Edge(self.due_us, self.button, False))
            elif not self._closed:
                self._spike = (self._from_us, self._to_us)
                if self._slack_us >= CONTACT_US:
                    self.missed.append(self._spike)
                self.first_us = NEVER
            elif self.due_us <= self.first_us + BOUNCE_US:
                self._pressed = True
                clean.append(Edge(self.first_us, self.button, True, doubt_us=self._doubt()))
                self.first_us = NEVER
            else:  # what came before this contact was a spike
                self._spike = (self._from_us, self._since_us)
                self.first_us, self._contact_us = self._since_us, 0
            self._plan()
        return clean

    def _doubt(self) -> Doubt | None:
        """When the press that begins at `first_us` may really have begun."""
        from_us, to_us = self._from_us, self.first_us
        spike_from_us, spike_to_us = self._spike
        if self.first_us - spike_to_us < NOISY_US:
            to_us = self._to_us
        if self.first_us - spike_to_us < BOUNCE_US:  # its first bounces may have been dropped with the spike
            from_us = min(from_us, spike_from_us)
        return (from_us, to_us) if from_us < to_us else None

    def _plan(self) -> None:
        if self._pressed:
            self.due_us = NEVER if self._closed else self._since_us + OPEN_US
        elif self.first_us == NEVER:
            self.due_us = NEVER
        elif self._closed:
            self.due_us = self._since_us + CONTACT_US - self._contact_us
        else:
            self.due_us = self.first_us + BOUNCE_US
