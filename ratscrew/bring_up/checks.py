"""The doctor's checks of the machine. Each returns what it found, or raises with the cause and the cure."""

import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

from dashboard.port import listen
from engine.errors import RatscrewError
from ratscrew.config.reading import Config

MIN_FREE_MB = 100
HWMON = Path("/sys/class/hwmon")
_UNDER_VOLTAGE = 0x10001  # in `vcgencmd get_throttled`: now, or at some time since boot


def display() -> str:
    from hardware.screen import probe

    return probe()


def sound(config: Config) -> str:
    from hardware.speaker import Speaker

    with closing(Speaker(config.volume)) as speaker:
        if speaker.fault:
            raise RatscrewError(speaker.fault)
    return f"volume {config.volume}"


def disk(data: Path) -> str:
    try:
        folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
        with TemporaryFile(dir=folder) as file:
            file.write(b"test")
            file.flush()
            os.fsync(file)
        free_mb = shutil.disk_usage(folder).free // 1_000_000
    except OSError as error:
        cure = "Mend its owner or its disk, or choose another folder with --data."
        raise RatscrewError(f"{data} cannot be written: {error.strerror}. {cure}") from None
    if free_mb < MIN_FREE_MB:
        raise RatscrewError(f"{data} has only {free_mb} MB free. Make room for {MIN_FREE_MB} MB or more.")
    return f"{free_mb:,} MB free for {data}"


def port(host: str, number: int) -> str:
    listen(host, number).close()
    return f"{number} is free"


def power() -> str | None:
    """None where nothing reports it."""
    alarms = [
        (sensor / "in0_lcrit_alarm").read_text().strip() == "1"
        for sensor in HWMON.glob("*")
        if (sensor / "in0_lcrit_alarm").exists() and (sensor / "name").read_text().strip() == "rpi_volt"
    ]
    if shutil.which("vcgencmd"):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True).stdout
        if answer.startswith("throttled="):
            alarms.append(bool(int(answer.removeprefix("throttled="), 16) & _UNDER_VOLTAGE))
    if any(alarms):
        raise RatscrewError(
            "The Pi has had under-voltage. Use its official supply, and give the lamps their own."
        )
    return "no under-voltage" if alarms else None
