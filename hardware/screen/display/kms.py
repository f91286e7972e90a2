"""Drawing with no desktop, through KMSDRM. SDL only says that it cannot, so the cause is looked for here."""

import ctypes
import fcntl
import os
import sys
from pathlib import Path

import pygame

from hardware import connectors

DRI = Path("/dev/dri")
LIBRARIES = {  # Debian's package, and the files of which SDL needs one
    "libdrm2": ["libdrm.so.2"],
    "libgbm1": ["libgbm.so.1"],
    "libegl1": ["libEGL.so.1"],
    "libgles2": ["libGLESv2.so.2", "libGL.so.1"],
}
REFRESH_HZ = 60
UNPLUGGED = "no screen is connected. Check its cable, and switch it on."
_AUTH_MAGIC = 0x40046411  # an ioctl that only the program which holds the screen may make


def is_the_only_way() -> bool:
    if driver := os.environ.get("SDL_VIDEODRIVER"):
        return driver.lower() == "kmsdrm"
    wayland = Path(os.environ.get("XDG_RUNTIME_DIR", "/run"), "wayland-0")  # which SDL tries unasked
    has_desktop = (
        os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY") or os.access(wayland, os.F_OK)
    )
    return sys.platform == "linux" and not has_desktop


def obstacle() -> str | None:
    """What is in the way, and the cure. It is cheap enough to ask every second."""
    if not connectors.connectors():
        return "no desktop is running, and no graphics driver has loaded. A Pi needs dtoverlay=vc4-kms-v3d."
    if not (screens := connectors.plugged()):
        return UNPLUGGED
    if missing := [package for package, files in LIBRARIES.items() if not any(map(_loads, files))]:
        return f"a library is missing. Run `sudo apt install {' '.join(missing)}`."
    refusals = [_refusal(DRI / card) for card in sorted({name.partition("-")[0] for name in screens})]
    return refusals[0] if all(refusals) else None


def ask_for_full_rate() -> None:
    """In a new mode SDL keeps the old one's rate, and a Pi drives a 4K TV at 30 Hz. pygame cannot ask."""

    class Mode(ctypes.Structure):
        _fields_ = [("numbers", ctypes.c_int * 4), ("driver_data", ctypes.c_void_p)]

    sdl = ctypes.CDLL(pygame.display.__file__)  # which finds the names of the SDL that it is linked to
    sdl.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
    mode = Mode((0, *pygame.display.get_window_size(), REFRESH_HZ))
    sdl.SDL_SetWindowDisplayMode(ctypes.c_void_p(sdl.SDL_GL_GetCurrentWindow()), ctypes.byref(mode))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _refusal(card: Path) -> str | None:
    try:
        file = card.open("r+b", buffering=0)
    except PermissionError:
        cure = "Run `sudo usermod -aG video,render,input $USER`, and log in again."
        return f"no permission to open {card}. {cure}"
    except OSError as error:
        return f"{card} cannot be opened ({error.strerror}). Restart the machine."
    with file:
        try:
            fcntl.ioctl(file, _AUTH_MAGIC, bytes(4))
        except PermissionError:
            return "another program holds the screen, such as a desktop or another table. Stop that."
        except OSError:
            pass  # the holder is told that 0 is nobody's magic number
    return None
