"""Whether an operator has ever signed in. Until then, whoever can switch the cabinet on may take it over.

The file marks a new folder, and signing in removes it. So a full disk, a lost file or a folder from an
earlier release all count as signed in.
"""

from pathlib import Path

from dashboard.store.disk import sync, write_whole

FILE = "never-signed-in"
_SIGNS_OF_A_DASHBOARD = ("scores.db", "scores-copy.db", "operator-pin")


def expect(data: Path) -> None:
    write_whole(data / FILE, b"", 0o644)


def note(data: Path) -> None:
    (data / FILE).unlink(missing_ok=True)
    sync(data)


def has_happened(data: Path) -> bool:
    return not (data / FILE).exists() and any((data / name).exists() for name in _SIGNS_OF_A_DASHBOARD)
