"""Slapping back in: which of the seats that are out may slap."""


class Comebacks:
    def __init__(self, rule: str) -> None:
        self.allowed: set[int] = set()
        self.once = rule == "once"
        self._always = rule == "always"
        self._waiting: set[int] = set()  # for the next race
        self._been_out: set[int] = set()

    def hopefuls(self, racing: bool) -> set[int]:
        """Those that have a try left. A pattern's appearing does not change this, so it may be shown."""
        return self._waiting | (self.allowed if racing or not self.once else set())

    def went_out(self, seat: int) -> None:
        if self._always:
            self.allowed.add(seat)
        elif self.once and seat not in self._been_out:
            self._waiting.add(seat)
        self._been_out.add(seat)

    def race_opened(self) -> None:
        if self.once:
            self.allowed, self._waiting = self._waiting, set()

    def race_ran_out(self) -> None:
        if self.once:
            self.allowed.clear()
