"""Doing what the service menu asks. Whatever writes to the disk is done by a thread of its own."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dashboard.store import first_sign_in
from engine.contracts.wiring import Lamp
from engine.errors import RatscrewError
from ratscrew.cabinet.shutdown import Shutdown
from ratscrew.table.controls import Keys, Request

if TYPE_CHECKING:
    from hardware.sound.speaker import Speaker


@dataclass
class CabinetControls:
    """`Controls`. The loop's thread calls it, and reads `new_keys` and `fault`, which the other one sets."""

    config_path: Path | None  # with no file, a volume lasts until the table stops
    data: Path
    speaker: "Speaker"
    shutdown: Shutdown
    has_service_button: bool
    opens_at_power_on: bool
    lamps: tuple[Lamp, ...]
    requests: tuple[Request, ...]
    dashboard: Literal["own", "joined", "none"]
    volume: int
    new_keys: Keys | str | None = None
    fault: str | None = None
    _worker: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(1, "menu"))

    def is_locked(self) -> bool:
        # Only an operator can have given a joined table its token.
        has_operator = self.dashboard == "joined" or first_sign_in.has_happened(self.data)
        return has_operator and not self.has_service_button

    def set_volume(self, volume: int) -> None:
        self.volume = volume
        self.speaker.set_volume(volume)
        self.speaker.play(["slap_0"])
        self._worker.submit(self._save_volume)

    def renew_keys(self) -> None:
        self.new_keys = None
        self._worker.submit(self._renew_keys)

    def request(self, request: Request) -> None:
        self.shutdown.request = request

    def close(self) -> None:
        self._worker.shutdown()

    def _save_volume(self) -> None:
        from ratscrew.config.saving import save_volume

        try:
            if self.config_path:
                save_volume(self.config_path, self.volume)
            self.fault = None
        except RatscrewError as error:
            self.fault = f"The volume was not saved. {error}"

    def _renew_keys(self) -> None:
        from dashboard.store import keys

        try:
            self.new_keys = Keys(keys.new_pin(self.data), keys.new_spare_key(self.data))
        except OSError as error:
            self.new_keys = f"{self.data} cannot be written: {error.strerror}. Mend that, and try again."
