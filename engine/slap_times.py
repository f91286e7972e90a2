"""How quick each person was in a game, and which of their slaps may stand in the records."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from engine.races import GUESS_US, HINT_US, Race, Slap
from engine.record import Record
from engine.referee import Referee
from engine.seating import Seating, mostly_bots

# A blind slap is wrong about nine times in ten, so luck hardly ever gets this far ahead of its misses.
PROOF = 5
RULE = "To claim a time, match it five times in one game, and once more for each wrong slap."


def timed_slaps(record: Record, races: Sequence[Race]) -> list[Slap]:
    """The slaps, won or lost, that say how quick a person is: none by a bot, and none under a handicap."""
    if record.header.rules.handicap_ms:
        return []
    seating, marks = Seating(record.header), sorted(record.marks, key=attrgetter("t_us"))[::-1]
    slaps = []
    for race in races:
        for slap in race.slaps:
            while marks and marks[-1].t_us < race.opened_us + slap.reaction_us:
                seating.follow(marks.pop())
            if slap.seat not in seating.bots:
                slaps.append(slap)
    return slaps


def fastest_slaps(record: Record, referee: Referee) -> dict[int, Slap]:
    """By `RULE`, for each person who has one. The fastest is first, or in a tie the one judged first.

    A race that was won by a guess counts for nobody, since the others may only have followed that hand.
    """
    doubts, people = record.doubts, record.header.hands.keys() - mostly_bots(record)
    seen = (race for race in referee.races if race.slaps[0].reaction_us >= GUESS_US)
    races = [race for race in seen if not race.is_in_doubt(doubts)]
    matched, fastest = Counter[int](), {}
    for slap in sorted(timed_slaps(record, races), key=attrgetter("reaction_us")):
        if slap.seat in people and slap.reaction_us < HINT_US:
            matched[slap.seat] += 1
            if matched[slap.seat] == PROOF + referee.wrong_slaps[slap.seat]:
                fastest[slap.seat] = slap
    return fastest
