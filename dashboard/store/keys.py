"""The dashboard's secrets. Each is a file that only its owner can read, so that no backup holds one."""

import re
import secrets
from hashlib import sha256
from hmac import compare_digest
from pathlib import Path
from threading import Lock

from werkzeug.security import check_password_hash, generate_password_hash

from dashboard.store import first_sign_in
from dashboard.store.disk import write_whole

COOKIE_KEY_FILE = "cookie-key"
PIN_FILE = "operator-pin"
SPARE_KEY_FILE = "spare-key"
SESSIONS_FILE = "sessions"
PIN_DIGITS = 8
PIN_HASH = "pbkdf2:sha256:100000"
MOST_SESSIONS = 50

_sessions_lock = Lock()
_unsaved_sessions: dict[str, str] = {}  # each with the hash of the PIN that opened it


def new_pin(data: Path) -> str:
    pin = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
    # The default, scrypt, would take 32 MB for each try.
    _write(data / PIN_FILE, generate_password_hash(pin, PIN_HASH))
    (data / SESSIONS_FILE).unlink(missing_ok=True)
    (data / SPARE_KEY_FILE).unlink(missing_ok=True)
    return pin


def pin_notice(pin: str) -> str:
    return f"The operator's PIN is {pin}. Note it down; `ratscrew dashboard --reset-pin` makes a new one."


def new_spare_key(data: Path) -> str:
    """It does all that the PIN does, and is too long to guess, so that tries at it need no limit."""
    key = " ".join(f"{secrets.randbelow(10**5):05}" for _ in range(4))
    _write(data / SPARE_KEY_FILE, _digest(key))
    return key


def is_spare_key(data: Path, typed: str) -> bool:
    return compare_digest(_read(data / SPARE_KEY_FILE).encode(), _digest(typed).encode())


def open_session(data: Path) -> str:
    session = secrets.token_hex(16)
    with _sessions_lock:
        try:
            first_sign_in.note(data)
            _write(data / SESSIONS_FILE, " ".join([*_sessions(data), _digest(session)][-MOST_SESSIONS:]))
        except OSError:  # the operator must get in to see that the disk is full
            _unsaved_sessions[session] = _read(data / PIN_FILE)
    return session


def close_session(data: Path, session: str) -> None:
    with _sessions_lock:
        _unsaved_sessions.pop(session, None)
        if _digest(session) in (sessions := _sessions(data)):
            try:
                _write(data / SESSIONS_FILE, " ".join(each for each in sessions if each != _digest(session)))
            except OSError:  # signing everyone out needs no room on the disk
                (data / SESSIONS_FILE).unlink()


def is_open_session(data: Path, session: str) -> bool:
    is_unsaved = _unsaved_sessions.get(session) == _read(data / PIN_FILE)
    return has_pin(data) and (is_unsaved or _digest(session) in _sessions(data))


def has_pin(data: Path) -> bool:
    return bool(re.fullmatch(r"[\w:]+\$\w+\$[0-9a-f]{64}", _read(data / PIN_FILE)))


def is_pin(data: Path, typed: str) -> bool:
    return has_pin(data) and check_password_hash(_read(data / PIN_FILE), "".join(typed.split()))


def _sessions(data: Path) -> list[str]:
    return _read(data / SESSIONS_FILE).split()


def _digest(secret: str) -> str:
    return sha256("".join(secret.split()).encode(errors="replace")).hexdigest()


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""


def _write(path: Path, secret: str) -> None:
    write_whole(path, f"{secret}\n".encode())
