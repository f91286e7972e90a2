"""Opening the display, choosing its size, and telling a real one from SDL's stand-ins."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import pygame

from engine.errors import RatscrewError
from hardware import clock, connectors
from hardware.screen.display import kms, x_server

STAND_INS = ("dummy", "offscreen", "evdev")
LARGEST = 1920, 1080  # either way round
CABLE_US = 1_000_000  # how often it is looked at

Size = tuple[int, int]


class NoDisplay(RatscrewError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"No display: {cause}")


class SdlFailure(NoDisplay):
    """Nothing was seen to be in the way, and SDL failed all the same."""

    def __init__(self, cause: object) -> None:
        is_direct = kms.is_the_only_way()
        cure = "Run `sudo apt install libegl-mesa0 libgl1-mesa-dri`" if is_direct else "Check the desktop"
        super().__init__(f"{str(cause).rstrip('.')}. {cure}.")


class Display:
    """An open window. There is one at most."""

    def __init__(self, fullscreen: bool, size: Size | None) -> None:
        _connect()
        driver = pygame.display.get_driver()
        self._cables = connectors.plugged() if driver == "KMSDRM" else set()  # a desktop minds its own
        self._looked_us = clock.now_us()
        try:
            pygame.display.set_caption("Ratscrew")
            with no_stderr():
                width, height = (_fill_screen(size) if fullscreen else _open_window(size)).size
            pygame.key.stop_text_input()  # or a held key opens an input method's pop-up
            if driver == "x11":
                x_server.outlive()
        except pygame.error as error:
            _disconnect()
            raise SdlFailure(error) from None
        self.description = f"{width}x{height} through {driver}"

    def surface(self) -> pygame.Surface:
        """What to draw on, if it is still there. SDL draws on without a word when a cable is pulled."""
        if self._cables and clock.now_us() >= self._looked_us + CABLE_US:
            self._looked_us = clock.now_us()
            if not self._cables <= connectors.plugged():
                raise NoDisplay(kms.UNPLUGGED)
        surface = pygame.display.get_surface()
        if surface is None or x_server.gone.is_set():
            raise pygame.error("the window has gone")
        return surface

    def close(self) -> None:
        _disconnect()


def probe() -> None:
    """Raise if there is no display, and open no window."""
    _connect()
    _disconnect()


def fitted(screen: Size) -> Size:
    """The size to draw at: the screen's shape, and no more than `LARGEST`."""
    scale = min(1, LARGEST[0] / max(screen), LARGEST[1] / min(screen))
    return round(screen[0] * scale), round(screen[1] * scale)


def _fill_screen(size: Size | None) -> pygame.Surface:
    screen = pygame.display.get_desktop_sizes()[0]
    size = size or fitted(screen)
    if size == screen:
        surface = pygame.display.set_mode(size, pygame.FULLSCREEN)
    elif pygame.display.get_driver() == "KMSDRM" and size in pygame.display.list_modes():
        surface = pygame.display.set_mode(size, pygame.FULLSCREEN)  # the screen enlarges it
        kms.ask_for_full_rate()
    else:
        os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
        # Under X, going to full screen in this way needs a window manager.
        surface = pygame.display.set_mode(size, pygame.FULLSCREEN | pygame.SCALED)  # the GPU does
    pygame.mouse.set_visible(False)
    return surface


def _open_window(size: Size | None) -> pygame.Surface:
    width, height = pygame.display.get_desktop_sizes()[0]
    width = min(1280, width * 9 // 10, height * 3 // 2)
    return pygame.display.set_mode(size or (width, width * 9 // 16), pygame.RESIZABLE)


def _connect() -> None:
    if x_server.gone.is_set():
        raise NoDisplay("the desktop has ended. Restart the table.")
    if kms.is_the_only_way() and (obstacle := kms.obstacle()):
        raise NoDisplay(obstacle)
    try:
        with no_stderr():
            pygame.display.init()
    except pygame.error as error:
        _disconnect()
        raise SdlFailure(error) from None
    driver = pygame.display.get_driver()
    if driver in STAND_INS and driver not in os.environ.get("SDL_VIDEODRIVER", "").lower():
        _disconnect()
        raise SdlFailure("neither a desktop nor a screen answers")
    if driver == "x11":  # through OpenGL, each frame would be sent whole
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    if driver == "KMSDRM":  # or a frame replaces the last in the middle of the screen
        os.environ.setdefault("SDL_RENDER_VSYNC", "1")


def _disconnect() -> None:
    if not x_server.gone.is_set():
        pygame.display.quit()


@contextmanager
def no_stderr() -> Iterator[None]:
    """Wayland and Mesa complain there, in their own words, when they find no device.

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
