"""Where things go on a flat or an upright screen, either way round."""

from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

from engine.cards import SEATS

Kind = Literal["flat", "upright"]

SHORT, LONG = 1080, 1800  # the least that the screen's sides measure, in units


class Spot(NamedTuple):
    """From the middle of the screen. `turns` are quarter turns clockwise."""

    x: float
    y: float
    turns: int = 0
    zoom: float = 1

    def turned(self, turns: int) -> "Spot":
        """Carried round the middle of the screen."""
        x, y = self.x, self.y
        for _ in range(turns % 4):
            x, y = -y, x
        return Spot(x, y, (self.turns + turns) % 4, self.zoom)


class Layout(NamedTuple):
    seats: dict[int, Spot]  # 640 by 136
    pile: Spot  # 550 by 550
    middles: dict[int, Spot]  # 700 by 550, turned to each reader; the first is the usual one
    strips: tuple[Spot, ...]  # 460 by 80, for readers who see the pile sideways
    banners: tuple[Spot, ...]  # 700 by 100
    sidebars: tuple[Spot, ...]  # four, 380 by 350
    sidebars_in_play: tuple[Spot, ...]  # for Reflex and a pause
    counters: tuple[Spot, ...]  # 246 by 246, in place of the sidebars
    asides: tuple[Spot, ...]  # 380 by 350, as well as the counters
    headings: tuple[Spot, ...]  # 480 by 130
    notices: tuple[Spot, ...]  # 480 by 130

    def middle(self, *seats: int) -> Spot:
        """Facing the first of these seats for which it is largest, or else the usual reader."""
        spots = [self.middles[seat] for seat in seats if seat in self.middles] or [*self.middles.values()]
        return max(spots, key=attrgetter("zoom"))


@lru_cache(8)
def arrange(kind: Kind, width: float, height: float, readers: tuple[int, ...], sidebars: bool) -> Layout:
    """`readers` are the seats that a flat screen should face. With no `sidebars`, the pile has their room."""
    return (
        _flat(width / 2, height / 2, readers, sidebars) if kind == "flat" else _upright(width / 2, height / 2)
    )


def _flat(right: float, bottom: float, readers: tuple[int, ...], has_sidebars: bool) -> Layout:
    """Each seat has an edge. It is worked out for a wide screen, whose sides 0 and 2 are the long ones."""
    tall = int(bottom > right)
    long, short = max(right, bottom), min(right, bottom)
    side_of = {seat: (seat - 1 - tall) % 4 for seat in SEATS}
    sides = sorted((side_of[seat] for seat in readers), key=lambda side: side % 2)
    longs, ends = [side for side in sides if side % 2 == 0], [side for side in sides if side % 2]

    def facing(these: list[int], spot: Spot) -> tuple[Spot, ...]:
        return tuple(spot.turned(side + tall) for side in these)

    sidebars = []
    for x, y, nearest in ((1, 1, (0, 3, 1)), (-1, -1, (2, 1, 3)), (1, -1, (3, 2, 0)), (-1, 1, (1, 0, 2))):
        room = long - 365 - (256 if 2 + x in sides else 156)  # between a strip and a banner or a seat
        side, zoom = next((side for side in nearest if side in sides), sides[0]), min(1, room / 380)
        sidebars.append(Spot(x * (365 + room / 2), y * 192 * zoom, side, zoom).turned(tall))
    middles = {
        seat: Spot(0, 0, 0, 0.8 if side % 2 and longs else 1).turned(side + tall)
        for side in sides
        for seat in readers
        if side_of[seat] == side
    }
    return Layout(
        seats={
            seat: Spot(0, (long if side % 2 else short) - 78).turned(seat - 1)
            for seat, side in side_of.items()
        },
        pile=Spot(0, 0).turned(sides[0] + tall),
        middles=middles,
        strips=facing(ends, Spot(0, 319) if has_sidebars else Spot(0, long - 336, 0, 1.2)) if longs else (),
        banners=facing(longs, Spot(0, 338)) + facing(ends, Spot(0, long - 202)),
        sidebars=tuple(sidebars),
        sidebars_in_play=tuple(sidebars),
        counters=facing(longs, Spot(484, 304, 0, 0.95)) + facing(ends, Spot(304, 500, 0, 0.95)),
        asides=(),
        headings=facing(longs, Spot(long - 300, short - 78)) or facing(ends, Spot(0, 326, 0, 0.68)),
        notices=facing(longs, Spot(300 - long, short - 78)) or facing(ends, Spot(0, 450)),
    )


def _upright(right: float, bottom: float) -> Layout:
    """Each seat has a corner, clockwise from the bottom left."""
    if right > bottom:
        x, y, zoom = right - 332, bottom - 78, 1.0
        middle, banner = Spot(0, -68, 0, 1.18), Spot(0, 328, 0, 1.2)
        sidebars = [Spot(side * (right - 214), row * 190, 0, 1.06) for row in (-1, 1) for side in (-1, 1)]
        in_play = [spot._replace(y=0) for spot in sidebars[:2]]
        heading, notice = Spot(0, -y), Spot(0, y)
    else:
        x, y, zoom = right - 272, bottom - 196, 0.82
        middle, banner = Spot(0, -368), Spot(0, -38)
        sidebars = [Spot(side * 172, row, 0, 0.88) for row in (172, 486) for side in (-1, 1)]
        in_play = [Spot(side * 250, 329, 0, 1.25) for side in (-1, 1)]
        heading, notice = Spot(0, 70 - bottom), Spot(0, bottom - 70)
    corners = {1: (-x, y), 2: (-x, -y), 3: (x, -y), 4: (x, y)}
    seats = {seat: Spot(*corner, 0, zoom) for seat, corner in corners.items()}
    return Layout(
        seats=seats,
        pile=middle,
        middles={0: middle},
        strips=(),
        banners=(banner,),
        sidebars=tuple(sidebars),
        sidebars_in_play=tuple(in_play),
        counters=(in_play[0]._replace(zoom=1.5),),
        asides=(in_play[1]._replace(x=in_play[1].x + 30, zoom=0.92),),
        headings=(heading,),
        notices=(notice,),
    )
