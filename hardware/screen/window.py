"""The screen's thread: it draws the latest scene, reads the keys, and sleeps when nothing moves."""

from collections import deque
from threading import Event

import pygame

from engine.errors import RatscrewError
from hardware import clock
from hardware.keyboard import Keyboard
from hardware.scene import Scene
from hardware.screen.display import check_display, close_display, open_display
from hardware.screen.layouts import Kind
from hardware.screen.painter import Painter

RACE_POLL_US = 2_000  # for keys in a game
MENU_POLL_US = 40_000  # for keys at other times
WINDOW_POLL_US = 200_000  # with no keyboard
RETRY_S = 1.0


class Screen:
    """SDL is the main thread's alone. The loop calls `show`, and reads `fault` and `awake_us`."""

    def __init__(
        self,
        layout: Kind,
        rotate: int,
        fullscreen: bool,
        keyboard: Keyboard | None,
        size: tuple[int, int] | None = None,
    ) -> None:
        self.fault: str | None = None
        self.drawn: deque[tuple[Scene, int, int]] = deque(maxlen=256)  # each with its last frame's span
        self.awake_us = clock.now_us()  # when `run` last turned, which it does at least once a second
        self._layout = layout
        self._rotate = rotate
        self._fullscreen = fullscreen
        self._keyboard = keyboard
        self._size = size
        self._scene: Scene | None = None
        self._painted: Scene | None = None
        self._painter: Painter | None = None
        self._wake = Event()
        open_display(fullscreen, size)

    def show(self, scene: Scene) -> None:
        self._scene = scene
        self._wake.set()

    def run(self, stop: Event) -> None:
        """Until `stop` is set, the window is closed or Esc is pressed."""
        while not stop.is_set():
            self.awake_us = clock.now_us()
            self._wake.clear()
            try:
                if self.fault:
                    open_display(self._fullscreen, self._size)
                if not self._read_events():
                    return
                wait_us = self._draw()
                self.fault = None
            except (pygame.error, RatscrewError):
                self.fault = "The display is lost. Check its cable; the game goes on."
                self.close()
                stop.wait(RETRY_S)
            else:
                self._wake.wait(wait_us / 1e6)

    def close(self) -> None:
        self._painter = None
        close_display()

    def _read_events(self) -> bool:
        """False if the user wants to leave."""
        keys = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                return False
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                keys.append((event.scancode, event.type == pygame.KEYDOWN))
            elif event.type == pygame.WINDOWSIZECHANGED:
                self._painter = None
            elif event.type == pygame.WINDOWEXPOSED and self._painter:
                self._painter.forget()
        if self._keyboard:
            self._keyboard.feed(keys)
        return True

    def _draw(self) -> int:
        """Do what is most pressing, and say how long to sleep."""
        surface, scene, started_us = check_display(), self._scene, clock.now_us()
        if scene is None:
            return MENU_POLL_US
        if self._painter is None:
            self._painter = Painter(surface, self._layout, self._rotate, keys=self._keyboard is not None)
        if scene is not self._painted or started_us >= self._painter.due_us:
            pygame.display.update(self._painter.paint(scene, started_us))
            if scene is not self._painted and not self._painter.is_behind:
                self._painted = scene
                self.drawn.append((scene, started_us, clock.now_us()))
        elif self._painter.prepare():
            return 0
        poll_us = RACE_POLL_US if scene.phase == "game" else MENU_POLL_US
        return min(poll_us if self._keyboard else WINDOW_POLL_US, self._painter.due_us - clock.now_us())
