"""Which sound goes with an event."""

from engine.events import Burned, Ended, Flipped, Judged, RunEnded, Scored, Shown, Taken, WentOut
from ratscrew.table.events import Booked, Named, RecordBroken, Seated, StreamEvent, Warned


def sound_of(event: StreamEvent) -> str:
    """Every card sounds the same and an ignored press is silent, so no sound gives a pattern away."""
    match event:
        case Flipped() | Shown():
            return "flip"
        case Judged(verdict="won"):
            return "slap"
        case Taken():
            return "back_in" if event.back_in else "take"
        case Burned() | Scored(pattern=None):
            return "burn"
        case Scored():
            return "slap"
        case RecordBroken():
            return "record"
        case WentOut():
            return "out"
        case Warned():
            return "warning"
        case Seated(bot=None) | Booked() | Named():
            return "join"
        case Ended() | RunEnded():
            return "win"
    return ""
