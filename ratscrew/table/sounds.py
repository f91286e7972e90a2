"""Which sound goes with an event."""

from engine.events import Burned, Ended, Flipped, Judged, Taken, WentOut
from ratscrew.table.events import Booked, Seated, StreamEvent, Warned


def sound_of(event: StreamEvent) -> str:
    """Every card sounds the same and an ignored press is silent, so no sound gives a pattern away."""
    match event:
        case Flipped():
            return "flip"
        case Judged(verdict="won"):
            return "slap"
        case Taken():
            return "back_in" if event.back_in else "take"
        case Burned():
            return "burn"
        case WentOut():
            return "out"
        case Warned():
            return "warning"
        case Seated(bot=None) | Booked():
            return "join"
        case Ended():
            return "win"
    return ""
