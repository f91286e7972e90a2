"""The dashboard's secrets. Each is a file that only its owner can read, so that no backup holds one."""

import os
import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from werkzeug.security import check_password_hash, generate_password_hash

COOKIE_KEY_FILE = "cookie-key"
PIN_FILE = "operator-pin"
PIN_DIGITS = 8


def kept_secret(path: Path) -> str:
    """The secret in this file, made now if there is none."""
    if not _read(path):
        _write(path, secrets.token_hex(16))
    return _read(path)


def new_pin(data: Path) -> str:
    pin = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
    # The default, scrypt, would take 32 MB for each try.
    _write(data / PIN_FILE, generate_password_hash(pin, "pbkdf2:sha256:100000"))
    return pin


def pin_salt(data: Path) -> str:
    """Tells one PIN from the next, and nothing about either. Empty if there is no PIN."""
    _, _, salted = _read(data / PIN_FILE).partition("$")
    return salted.partition("$")[0]


def is_pin(data: Path, typed: str) -> bool:
    return check_password_hash(_read(data / PIN_FILE), "".join(typed.split()))


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""


def _write(path: Path, secret: str) -> None:
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        print(secret, file=draft, flush=True)
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
