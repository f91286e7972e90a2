"""Outliving the X server. Left to itself, Xlib ends the whole process when its connection breaks."""

import atexit
import ctypes
from contextlib import suppress
from threading import Event

import pygame

gone = Event()  # once set, SDL's video must be left alone for good: even closing it would end the process


def _broken(display: int) -> int:
    gone.set()
    atexit.unregister(pygame.quit)
    return 0


_HANDLER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_broken)


def outlive() -> None:
    """Call this with a window open."""
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    display = ctypes.c_void_p(pointer_of(pygame.display.get_wm_info()["display"], b"display"))
    with suppress(OSError, AttributeError):  # Xlib before 1.7 cannot be told
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XSetIOErrorExitHandler(display, _HANDLER, None)
        xlib.XSetIOErrorHandler(_HANDLER)
