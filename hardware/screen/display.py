"""Opening the display, and telling a real one from SDL's stand-ins."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from engine.errors import RatscrewError
from hardware.screen import x_server

STAND_INS = ("dummy", "offscreen", "evdev")


def probe() -> str:
    """The display in a few words."""
    _connect()
    try:
        width, height = pygame.display.get_desktop_sizes()[0]
        return f"{width}x{height} through {pygame.display.get_driver()}"
    finally:
        pygame.display.quit()


def open_display(fullscreen: bool, size: tuple[int, int] | None) -> None:
    _connect()
    try:
        pygame.display.set_caption("Ratscrew")
        if fullscreen:
            pygame.display.set_mode(size or (0, 0), pygame.FULLSCREEN)
            pygame.mouse.set_visible(False)
        else:
            width, height = pygame.display.get_desktop_sizes()[0]
            width = min(1280, width * 9 // 10, height * 3 // 2)
            pygame.display.set_mode(size or (width, width * 9 // 16), pygame.RESIZABLE)
        pygame.key.stop_text_input()  # or a held key opens an input method's pop-up
        if pygame.display.get_driver() == "x11":
            x_server.outlive()
    except pygame.error as error:
        raise _no_display(str(error)) from None


def check_display() -> pygame.Surface:
    """What to draw on, if it is still there."""
    surface = pygame.display.get_surface()
    if surface is None or x_server.gone.is_set():
        raise pygame.error("the window has gone")
    return surface


def close_display() -> None:
    if not x_server.gone.is_set():
        pygame.display.quit()


def _connect() -> None:
    if x_server.gone.is_set():
        raise _no_display("the desktop has ended")
    try:
        with no_stderr():
            pygame.display.init()
    except pygame.error as error:
        raise _no_display(str(error)) from None
    driver = pygame.display.get_driver()
    if driver in STAND_INS and driver not in os.environ.get("SDL_VIDEODRIVER", "").lower():
        raise _no_display("no desktop is running and no screen answers")
    if driver == "x11":  # through OpenGL, each frame would be sent whole
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def _no_display(cause: str) -> RatscrewError:
    close_display()
    return RatscrewError(
        f"No display: {cause}. Plug in a screen (Pi OS Lite also needs libegl1, libgles2 and libgbm1, "
        "and the groups video, render and input), or play with --headless."
    )


@contextmanager
def no_stderr() -> Iterator[None]:
    """ALSA and Wayland complain there, in their own words, when they find no device.

    This holds for every thread, so one that must be heard writes to a copy of the descriptor.
    """
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)
