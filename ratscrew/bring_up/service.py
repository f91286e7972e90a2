"""The systemd service that starts the table at boot."""

import grp
import os
import pwd
import shlex
import subprocess
import sys
from pathlib import Path

from engine.errors import RatscrewError, shown
from ratscrew.cabinet.loop import PRIORITY

UNIT = Path("/etc/systemd/system/ratscrew.service")
LOG_LIMITS = Path("/etc/systemd/journald@ratscrew.conf")
GROUPS = ("gpio", "video", "render", "input", "audio", "dialout")


def service_files(config: Path, data: Path) -> dict[Path, str]:
    """What to write, for a table that runs as the present user."""
    if os.geteuid() == 0:
        raise RatscrewError("The table must not run as root. Run `ratscrew setup --service` without sudo.")
    command = [
        sys.executable,
        "-P",
        "-m",
        "ratscrew",
        "play",
        "--config",
        config.absolute(),
        "--data",
        data.absolute(),
    ]
    present = {group.gr_name for group in grp.getgrall()}
    unit = f"""\
[Unit]
Description=Ratscrew table
After=sound.target
RequiresMountsFor={_quoted(str(data.absolute()))}
StartLimitIntervalSec=0

[Service]
Type=notify
User={pwd.getpwuid(os.geteuid()).pw_name}
SupplementaryGroups={" ".join(group for group in GROUPS if group in present)}
ExecStart={" ".join(_quoted(str(word)) for word in command)}
Restart=always
RestartSec=3
WatchdogSec=15
LimitRTPRIO={PRIORITY}
LimitCORE=0
LogNamespace=ratscrew

[Install]
WantedBy=multi-user.target
"""
    return {UNIT: unit, LOG_LIMITS: "[Journal]\nSystemMaxUse=20M\nRuntimeMaxUse=20M\n"}


def install(files: dict[Path, str]) -> None:
    """A power cut leaves each file as it was, or whole."""
    for path, text in files.items():
        _sudo("tee", _draft(path), text=text)
        _sudo("sync", _draft(path))
        _sudo("mv", "-f", _draft(path), str(path))
    _sudo("systemctl", "daemon-reload")
    _sudo("systemctl", "enable", UNIT.name)
    _sync()


def remove() -> bool:
    """Whether there was a service to remove."""
    if not UNIT.exists():
        return False
    _sudo("systemctl", "disable", "--now", UNIT.name)
    _sudo("rm", "-f", str(UNIT), str(LOG_LIMITS), _draft(UNIT), _draft(LOG_LIMITS))
    _sync()
    _sudo("systemctl", "daemon-reload")
    return True


def _draft(path: Path) -> str:
    return f"{path}.new"  # systemd reads no file with this ending


def _sync() -> None:
    """The whole file system, since systemctl chooses where its links go."""
    _sudo("sync", "--file-system", str(UNIT.parent))


def _quoted(word: str) -> str:
    if not word.isprintable():
        raise RatscrewError(f"The path {shown(word)} has a control character. Rename it.")
    return '"' + word.translate(str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})) + '"'


def _sudo(*command: str, text: str = "") -> None:
    try:
        subprocess.run(["sudo", *command], input=text, text=True, stdout=subprocess.DEVNULL, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise RatscrewError(f"`sudo {shlex.join(command)}` failed. This needs sudo and systemd.") from None
