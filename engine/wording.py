"""Words that the screen, the terminal and the dashboard share."""

from collections.abc import Iterable
from math import inf

from engine.rules import PRESETS, Rules

PLACES = ("", "1st", "2nd", "3rd", "4th")
MATCH_IS_NEXT = "A match is next"
FLIP_S = 0.9  # what a flip adds to a game, with its share of races, last looks and settles

_OWN = "This table's own rules"
# What each preset is, and the minutes that it takes if it has no limit. See bench/README.md.
_PRESETS: dict[str, tuple[str, float]] = {
    "classic": ("Win all the cards", 6),
    "party": ("Five patterns, and you can slap back in", 13),
    "slapjack": ("Just slap the jacks. Most cards wins", 0),
    "quick": ("Most cards wins, and you can slap back in", 0),
    "family": ("Like Quick, but whoever is ahead slaps slower", 0),
    "match": ("Most cards wins, as in a tournament", 0),
    "reflex": ("Solo: the cards come ever faster. Set a high score", 1),
}


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def player_name(seat: int, name: str | None = None, bot: str | None = None) -> str:
    """What to call whoever is in a seat. `bot` is a bot's level."""
    return name or (f"{bot.capitalize()} bot" if bot else f"Seat {seat}")


def either(these: Iterable[str]) -> str:
    """Such as "J, Q or K"."""
    return " or ".join(", ".join(these).rsplit(", ", 1))


def ranks(these: Iterable[str]) -> str:
    return either(these).replace("T", "10")


def slowed(delay_us: int) -> str:
    return f"slowed {round(delay_us / 1e6, 2):g} s"


def preset_words(name: str, rules: Rules) -> tuple[str, str]:
    """What a preset is and how long it lasts, with the house's own `rules` for it."""
    what, usual_minutes = _PRESETS.get(name, (_OWN, 0))
    if _gist(rules) != _gist(PRESETS.get(name, rules)):
        what = _OWN
    limit_s = min(rules.time_limit_s or inf, (rules.flip_limit or inf) * FLIP_S)
    if limit_s < 45:
        return what, "Under 1 min"
    is_usual = rules == PRESETS.get(name, rules)
    minutes = max(1, round(limit_s / 30) / 2) if limit_s < inf else usual_minutes * is_usual
    return what, f"{minutes:g} min" if minutes else "No limit"


def _gist(rules: Rules) -> tuple[object, ...]:
    """The rules that a preset's words speak of."""
    return (
        rules.patterns,
        rules.slap_back_in,
        bool(rules.flip_limit or rules.time_limit_s),
        bool(rules.handicap_ms),
    )


def titled(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]
