"""What each seat is told to do."""

from typing import NamedTuple

from engine.view import View
from engine.wording import MATCH_IS_NEXT, PLACES, counted
from hardware.scene import DEAL_IN_US
from hardware.screen.frame import Frame
from hardware.screen.palette import ALARM, CREAM, GOLD, PALE

BURN_US = 3_000_000  # for which a wrong slap's reason stays
BURN_REASONS = {"no_pattern": "There was no pattern", "challenge_over": "The challenge was over"}


class Status(NamedTuple):
    words: str
    colour: str = PALE
    lit: bool = False  # the panel stands out, and the words are on the seat's colour


def status(frame: Frame, seat: int, view: View | None) -> Status:
    usual = _seated(frame, seat, view) if seat in frame.scene.players else _empty(frame, seat)
    answer = frame.answer(seat)
    if seat in frame.scene.newcomers:
        usual = Status("In from the next game", GOLD)
    return Status(answer, GOLD, usual.lit) if answer else usual


def _empty(frame: Frame, seat: int) -> Status:
    scene = frame.scene
    if scene.match_is_next:
        return Status(MATCH_IS_NEXT)
    if seat in scene.booked:
        return Status("You are in the next game", GOLD)
    if scene.phase == "lobby":
        return Status("SLAP to join · FLIP adds a bot", GOLD)
    if scene.phase == "game":
        return (
            Status("SLAP to be dealt in", GOLD) if frame.before(DEAL_IN_US) else Status("SLAP to play next")
        )
    return Status("" if scene.phase == "paused" else "SLAP to join", GOLD)


def _seated(frame: Frame, seat: int, view: View | None) -> Status:
    phase, player = frame.scene.phase, frame.scene.players[seat]
    if phase == "lobby":
        return (
            Status("FLIP changes the bot")
            if player.bot
            else Status("FLIP to start · SLAP to leave", lit=True)
        )
    if phase in ("call", "paused"):
        prompt = "SLAP when you are here" if phase == "call" else "SLAP to play on"
        return Status("Ready") if player.ready else Status(prompt, lit=True)
    if view is None:
        return Status("FLIP for your go" if frame.scene.solo else "")
    if frame.scene.solo:
        return Status("SLAP the patterns" if phase == "reflex" else "Well played")
    if seat in view.places:
        place = view.places.index(seat) + 1
        return Status("Winner!", lit=True) if place == 1 else Status(f"{PLACES[place]} place")
    if seat in frame.scene.booked:
        return _empty(frame, seat)
    if player.away:
        return Status("Press to come back", GOLD, seat == view.turn)
    if player.bot and (frame.scene.walk_up or phase == "attract") and seat not in view.lockouts:
        invitation = "SLAP to join" if phase == "attract" else "SLAP to take over"
        return (
            Status(invitation, lit=seat == view.turn and not frame.scene.hint)
            if view.can_play(seat)
            else _empty(frame, seat)
        )
    return _in_play(frame, seat, view)


def _in_play(frame: Frame, seat: int, view: View) -> Status:
    scene = frame.scene
    burn = view.burn if view.burn and view.burn.seat == seat else None
    if seat in view.lockouts:
        return Status(BURN_REASONS[burn.reason] if burn else "Wrong slap", ALARM)
    if scene.hint and (view.counts[seat] or seat in view.hopefuls):
        return Status("SLAP, or a bot will" if seat in scene.warned else "SLAP it!", lit=True)
    if seat in view.hopefuls:
        return Status("SLAP to get back in", GOLD)
    if seat in scene.warned:
        return Status("FLIP, or a bot will", lit=True)
    if seat == view.turn and not scene.hint and not view.is_challenge_lost:
        return Status(f"FLIP · {counted(view.chances, 'chance')}" if view.chances else "Your FLIP", lit=True)
    if burn and frame.before(burn.t_us + BURN_US):
        return Status(BURN_REASONS[burn.reason], ALARM)
    if seat in view.out:
        return Status("No cards left")
    return Status("Challenging", CREAM) if seat == view.challenger else Status("Watch the pile")
