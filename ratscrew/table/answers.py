"""Why a press did nothing, in a few words for that seat's panel."""

from engine.events import Judged
from engine.view import View

WAIT = "Wait a moment"


def why_ignored(press: Judged, view: View, settling: bool, hinted: bool) -> str:
    """Empty where the true answer would give a pattern away. Only `hinted` tells of one."""
    seat = press.seat
    if view.places:
        return "The game is over"
    if seat not in view.counts:
        return "Not in this game"
    if seat in view.lockouts:
        return "Locked out"
    if not view.can_play(seat):
        return "You are out"
    if press.button == "slap":
        if not view.pile:
            return "FLIP a card first" if seat == view.turn and not settling else "No pile to slap"
        if seat in view.out:
            return "Wait for a pattern"
        return "" if view.counts[seat] else "You need a card to slap"
    if hinted:
        return "SLAP, not flip!"
    if seat in view.out:
        return "No cards: SLAP to get in"
    if seat != view.turn:
        return "Not your turn"
    return WAIT if settling else ""
