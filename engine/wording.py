"""Words that the screen, the terminal and the dashboard share."""

from engine.patterns import PATTERNS

PLACES = ("", "1st", "2nd", "3rd", "4th")


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def player_name(seat: int, name: str | None = None, bot: str | None = None) -> str:
    """What to call whoever is in a seat. `bot` is a bot's level."""
    return name or (f"{bot.capitalize()} bot" if bot else f"Seat {seat}")


def spoken(reason: str) -> str:
    """Why a pile was taken: a pattern, or a challenge."""
    return PATTERNS[reason].words if reason in PATTERNS else reason.capitalize()


def titled(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]
