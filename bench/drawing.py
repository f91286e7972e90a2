"""The time to draw a frame in play at 1080p, beside a baseline that redraws the whole screen.

Every frame of some bot games counts, from the first flip to the end of the winner's confetti: those that
a press causes, and those of the movements in between.
"""

from collections.abc import Iterator
from itertools import chain
from random import Random
from statistics import quantiles
from time import thread_time_ns
from typing import NamedTuple

from engine.cards import SEATS
from engine.contracts.scene import Scene
from engine.rules import PRESETS, Rules
from hardware.screen.drawing.layouts import Kind
from hardware.screen.painter import Painter
from hardware.typed_lines import TypedLines
from ratscrew.cabinet.inputs import NoLamps
from ratscrew.table.game.dealer import Dealer
from ratscrew.table.game.journal import Journal
from ratscrew.table.house import House
from ratscrew.table.table import Table

import pygame  # isort: skip  (after hardware.screen, which silences it)

LAYOUTS: tuple[Kind, ...] = ("upright", "flat")
GAMES = ("match", "quick", "family")


class Drawing(NamedTuple):
    """Processor time for a frame at p99. Handing it to the display is not included."""

    ours_ms: float
    whole_ms: float
    paired_ms: float  # ours, with a new card's frame and the one after it added together


def bot_game(seed: int, rules: Rules) -> Iterator[tuple[int, Scene]]:
    """Each scene of a real table at which four bots play one game, with its time."""
    house = House(SEATS, {"bots": rules}, dict.fromkeys(SEATS, "medium"), bots_alone=True)
    source, now_us = TypedLines(None, SEATS, print), 0
    table = Table(0, house, source, NoLamps(), Dealer(source, Random(seed)), Journal(), Random(seed))
    table.step(now_us)
    shown = None
    while table.phase == "result" or not table.context.journal.games_ended:
        if table.scene() != shown:
            yield now_us, (shown := table.scene())
        table.step(now_us := table.due_us)
    yield now_us, table.scene()


def measure(layout: Kind) -> Drawing:
    """The two take turns, a game at a time, so that both meet the same noise."""
    ours, whole = [], []
    for seed, preset in enumerate(GAMES, 1):
        scenes = list(bot_game(seed, PRESETS[preset]))
        ours += _spans_ms(layout, scenes, whole=False)
        whole += _spans_ms(layout, scenes, whole=True)
    spans_ms = chain(*ours), chain(*whole), map(sum, ours)
    return Drawing(*(quantiles(each, n=100)[98] for each in spans_ms))


def _spans_ms(layout: Kind, scenes: list[tuple[int, Scene]], whole: bool) -> list[list[float]]:
    """Each frame's time, in a list of its own or with that of the frame which finishes it."""
    painter = Painter(pygame.Surface((1920, 1080), depth=32), layout, 0, keys=False)
    now_us, scene = scenes[0]
    spans_ms: list[list[float]] = []
    painter.paint(scene, now_us)
    while painter.prepare():
        pass
    for next_us, next_scene in scenes[1:]:
        while now_us < next_us:
            if whole:
                painter.forget()
            if not painter.is_behind:
                spans_ms.append([])
            started_ns = thread_time_ns()
            painter.paint(scene, now_us)
            spans_ms[-1].append((thread_time_ns() - started_ns) / 1e6)
            now_us = min(painter.due_us, next_us)
        scene = next_scene
    return spans_ms
