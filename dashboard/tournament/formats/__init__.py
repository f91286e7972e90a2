"""The formats of a night. Each is one module behind `Format`, and nothing else asks which it is."""

from dashboard.tournament.formats.format import Format
from dashboard.tournament.formats.knockout import Knockout
from dashboard.tournament.formats.points import Points
from dashboard.tournament.formats.stays import WinnerStays
from dashboard.tournament.night import FormatName, Night

FORMATS: dict[FormatName, Format] = {"points": Points(), "knockout": Knockout(), "stays": WinnerStays()}


def format_of(night: Night) -> Format:
    return FORMATS[night.plan.format]
