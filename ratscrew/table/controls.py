"""What the service menu can see and do in the cabinet round the table."""

from typing import Literal, NamedTuple, Protocol

from engine.contracts.wiring import Lamp

Request = Literal["wiring", "shut down"]  # each ends the table


class Keys(NamedTuple):
    pin: str
    spare: str


class Controls(Protocol):
    """No method blocks. Only `is_locked` looks at the disk, when a choice is made in the menu."""

    has_service_button: bool
    opens_at_power_on: bool  # when both of a seat's buttons are found down
    lamps: tuple[Lamp, ...]
    requests: tuple[Request, ...]  # that this cabinet can grant
    dashboard: Literal["own", "joined", "none"]
    volume: int
    new_keys: Keys | str | None  # what came of `renew_keys`, or why nothing did; None until it is known

    def is_locked(self) -> bool:
        """Whether the menu must give no PIN and change no wiring, because any player could have opened it."""

    def set_volume(self, volume: int) -> None: ...

    def renew_keys(self) -> None: ...

    def request(self, request: Request) -> None: ...
