"""Whether a stamp that cannot be trusted matters: only if another press is near enough to change places."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.contracts.wiring import Edge
from engine.events import Action, Event, Judged, Press
from engine.races import Doubt


class _Span(NamedTuple):
    """When a press may have been, in game time."""

    from_us: int
    to_us: int
    delay_us: int = 0  # by which it was slowed

    def may_swap_with(self, other: "_Span", resolution_us: int) -> bool:
        """As they were pressed, or as they landed. Two trusted stamps that are close are a dead heat."""
        is_unsure = self.from_us < self.to_us or other.from_us < other.to_us
        return is_unsure and any(
            self.from_us - other.to_us - resolution_us < shift_us < self.to_us - other.from_us + resolution_us
            for shift_us in (0, other.delay_us - self.delay_us)
        )


class DoubtFinder:
    def __init__(self, resolution_us: int) -> None:
        self._resolution_us = resolution_us
        self._expected: dict[Press, _Span] = {}  # until their verdicts, which come late for a slowed slap
        self._latest: dict[tuple[int, Action], _Span] = {}

    def expect(self, press: Press, edge: Edge) -> None:
        """A person's press is on its way to the referee."""
        span = edge.doubt_us or (edge.t_us - edge.late_us, edge.t_us)
        self._expected[press] = _Span(*(t_us - edge.t_us + press.t_us for t_us in span))

    def doubts(self, events: Iterable[Event]) -> list[Doubt]:
        """The spans in which these verdicts, bots' included, may have put two presses in the wrong order."""
        doubts = []
        for judged in (event for event in events if isinstance(event, Judged)):
            t_us, button = judged.t_us, (judged.seat, judged.button)
            span = self._expected.pop(Press(t_us, *button, judged.late), _Span(t_us, t_us))
            if judged.verdict != "ignored":
                span = span._replace(delay_us=judged.delay_us)
                self._latest.pop(button, None)
                doubts += [
                    (max(0, min(span.from_us, other.from_us)), max(span.to_us, other.to_us))
                    for other in self._latest.values()
                    if span.may_swap_with(other, self._resolution_us)
                ]
                self._latest[button] = span
        return doubts
