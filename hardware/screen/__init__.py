"""The screen. `window` runs it, `composer` turns a scene into sprites, and `canvas` draws what changed."""

import os

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # stdout may carry JSON
os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"

from hardware.screen.display.opening import probe
from hardware.screen.window import Screen

__all__ = ["Screen", "probe"]
