"""A whole game among bots, through the real referee, with no waiting."""

from collections.abc import Mapping
from random import Random

from engine.bot_seats import BotSeats
from engine.events import NEVER, Press
from engine.record import Header, Mark, Record
from engine.referee import Referee
from engine.sight import BotFactory

MAX_FLIPS = 20_000  # some deals have no end


def play_bots(header: Header, factories: Mapping[int, BotFactory], random: Random) -> tuple[Referee, Record]:
    """The referee as the game left it, and its record.

    There is no winner after `MAX_FLIPS`, or if the game waits for a press that no bot will make.
    """
    referee = Referee(header.hands, header.first, header.rules)
    bots = BotSeats(factories, header, random)
    presses: list[Press] = []
    while referee.flips < MAX_FLIPS:
        if referee.places and (referee.is_finished or bots.due_us >= referee.next_change_us):
            break
        if referee.timer_us < bots.due_us:
            bots.watch(referee.advance(referee.timer_us))
        elif bots.due_us == NEVER:
            break
        else:
            made = bots.press()
            presses += made
            bots.watch(referee.judge(made))
    return referee, Record(header, tuple(presses), (Mark(referee.now_us),))
