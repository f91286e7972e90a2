"""Writing files so that a power cut leaves the old one or the new, and never a part."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile


def sync(path: Path) -> None:
    """Force a file, or the names in a folder, to the disk."""
    fileno = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fileno)
    finally:
        os.close(fileno)


def make_folder(folder: Path) -> None:
    """With any that are missing above it."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


def publish(draft: Path, path: Path) -> None:
    """Give a finished draft its name."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def write_whole(path: Path, text: bytes, mode: int = 0o600) -> None:
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as file:
        draft = Path(file.name)
    try:
        draft.write_bytes(text)
        draft.chmod(mode)
        publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)
