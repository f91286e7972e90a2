"""Reading a user's file, with a limit on its size and errors that give the cure."""

from pathlib import Path

from engine.errors import RatscrewError
from engine.record import MAX_BYTES, Record, parse_record


def read_file(path: Path, max_bytes: int, where: str, cure: str = "Is it the right file?") -> bytes:
    """`where` starts the error's message, and `cure` ends the one for a file that is too big."""
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            if path.stat().st_size <= max_bytes and len(data := file.read(max_bytes + 1)) <= max_bytes:
                return data
    except OSError as error:
        raise RatscrewError(f"{where}: {error.strerror}. Check the file's name and permissions.") from None
    raise RatscrewError(f"{where}: the file is over {max_bytes // 1_000_000} MB. {cure}")


def read_record(path: Path) -> Record:
    return parse_record(read_file(path, MAX_BYTES, f"{path}:1"), str(path))
