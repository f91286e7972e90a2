"""Writing what `setup` learnt into the configuration, and keeping all else that is there."""

import shutil
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from engine.errors import RatscrewError
from hardware.gpio.pinout import Pinout
from ratscrew.config.pins import pinout_tables
from ratscrew.config.reading import FORMAT, config_text


def save_wiring(path: Path, pinout: Pinout, layout: str) -> Path | None:
    """Returns the copy of the file as it was, if there was one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        old = path.read_bytes() if path.exists() else b""
        copy = Path(shutil.copy(path, _free_name(path))) if old else None
        path.write_text(_changed(config_text(old, str(path)), pinout, layout), encoding="utf-8")
    except OSError as error:
        raise RatscrewError(f"{path}: {error.strerror}. Give --config a file that can be written.") from None
    return copy


def _changed(text: str, pinout: Pinout, layout: str) -> str:
    document = tomlkit.parse(text)
    seats, gpio = pinout_tables(pinout)
    for key, value in {"format": FORMAT, "input": "gpio", "seats": seats}.items():
        document[_as_spelt(document, key)] = value
    sections: dict[str, dict[str, object]] = {"gpio": gpio, "screen": {"layout": layout}}
    for name, keys in sections.items():
        section = document.setdefault(_as_spelt(document, name), {})
        for key, value in keys.items():
            section[_as_spelt(section, key)] = value
    return tomlkit.dumps(document)


def _as_spelt(table: MutableMapping[str, Any], key: str) -> str:
    return next((typed for typed in table if typed.lower() == key), key)


def _free_name(path: Path) -> Path:
    number = 1
    while (copy := path.with_name(f"{path.name}.old{number}")).exists():
        number += 1
    return copy
