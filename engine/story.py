"""The story of a finished game: who held the cards when, and what each person did best."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from engine.events import Burned, Event, Flipped, Taken
from engine.races import Race, closest_race
from engine.record import Header, Record
from engine.referee import Referee
from engine.seating import Seating

MOMENTS = 40  # at most, in a story

Counts = dict[int, int]  # by seat


class Award(Struct, frozen=True):
    kind: str  # see `_awards`
    value: int


class Story(Struct, frozen=True):
    held: tuple[Counts, ...]  # from the deal to the end
    awards: dict[int, Award]  # by seat, for each person


def holdings(header: Header, events: Iterable[Event]) -> Iterator[tuple[int, Counts]]:
    """The time and the cards held, after the deal and after each move of a card."""
    held = {seat: len(hand) for seat, hand in header.hands.items()}
    yield 0, held.copy()
    for event in events:
        if isinstance(event, Flipped):
            held[event.seat] -= 1
        elif isinstance(event, Taken):
            held[event.seat] += event.count
        elif isinstance(event, Burned):
            held[event.seat] -= event.count
            if event.to:
                held[event.to] += event.count
        else:
            continue
        yield event.t_us, held.copy()


def story_of(record: Record, referee: Referee, events: Sequence[Event]) -> Story:
    """Of the record, only the header and the marks are read."""
    held = [counts for _, counts in holdings(record.header, events)]
    seating, marks = Seating(record.header), sorted(record.marks, key=attrgetter("t_us"), reverse=True)
    by_bots, by_people = _Deeds(), _Deeds()
    for event in events:
        while marks and marks[-1].t_us < event.t_us:
            seating.follow(marks.pop())
        if isinstance(event, Flipped | Taken | Burned):
            (by_bots if event.seat in seating.bots else by_people).add(event)
    for mark in reversed(marks):
        seating.follow(mark)

    # The cards and the races tell of a seat, and so of a person only if one had it throughout.
    stayed = seating.people - {mark.joined for mark in record.marks}
    closest = closest_race(race for race in referee.races if not race.is_in_doubt(record.doubts))
    is_clear = closest and closest.is_close and not closest.is_dead_heat(record.header.labels.resolution_us)
    feats = [
        each for each in _feats(referee.places, held, closest if is_clear else None) if each[0] in stayed
    ]
    awards: dict[int, Award] = {}
    for seat, award in sorted(
        [*feats, *_awards(by_people, by_bots)], key=lambda each: KINDS.index(each[1].kind)
    ):
        awards.setdefault(seat, award)
    return Story(
        (*held[:: len(held) // MOMENTS + 1], referee.view().counts),
        {seat: award for seat, award in awards.items() if seat in seating.people},
    )


# A person gets the first that they have earned.
KINDS = (
    "comeback",
    "biggest_pile",
    "quickest_hands",
    "photo_finish",
    "challenger",
    "front_runner",
    "back_in",
    "wild_hand",
    "steady_hand",
    "best_pile",
    "flips",
)


class _Deeds:
    """Each count is by seat."""

    def __init__(self) -> None:
        self.flips = Counter[int]()
        self.best_pile = Counter[int]()
        self.races = Counter[int]()
        self.challenges = Counter[int]()
        self.returns = Counter[int]()
        self.wrong = Counter[int]()

    def add(self, event: Flipped | Taken | Burned) -> None:
        seat = event.seat
        if isinstance(event, Taken):
            self.best_pile[seat] = max(self.best_pile[seat], event.count)
            (self.challenges if event.reason == "challenge" else self.races)[seat] += 1
            self.returns[seat] += event.back_in
        else:
            (self.flips if isinstance(event, Flipped) else self.wrong)[seat] += 1


def _awards(people: _Deeds, bots: _Deeds) -> Iterator[tuple[int, Award]]:
    """Each with its seat. To be the best at something, a person must beat the bots too."""
    for kind, own, rivals, least in (
        ("biggest_pile", people.best_pile, bots.best_pile, 5),
        ("quickest_hands", people.races, bots.races, 2),
        ("challenger", people.challenges, bots.challenges, 2),
        ("wild_hand", people.wrong, bots.wrong, 3),
    ):
        best = max(least, *own.values(), *rivals.values(), 0)
        yield from ((seat, Award(kind, value)) for seat, value in own.items() if value == best)
    steady = Counter({seat: won for seat, won in people.races.items() if not people.wrong[seat]})
    for kind, own in (
        ("back_in", people.returns),
        ("steady_hand", steady),
        ("best_pile", people.best_pile),
        ("flips", people.flips),
    ):
        yield from ((seat, Award(kind, value)) for seat, value in own.items() if value)


def _feats(places: tuple[int, ...], held: list[Counts], closest: Race | None) -> Iterator[tuple[int, Award]]:
    winner, deck = places[0], sum(held[0].values())
    fewest = min(counts[winner] for counts in held if sum(counts.values()) == deck)  # between piles
    if 4 * fewest <= held[0][winner]:
        yield winner, Award("comeback", fewest)
    if closest:
        yield closest.slaps[0].seat, Award("photo_finish", closest.slaps[1].margin_us)
    for seat in places:
        ahead = sum(counts[seat] > max(counts[other] for other in places if other != seat) for counts in held)
        if 2 * ahead > len(held):
            yield seat, Award("front_runner", 100 * ahead // len(held))
