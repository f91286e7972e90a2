"""How a game ended, for its result."""

from msgspec import Struct
from msgspec.structs import replace

from engine.contracts.scene import Scene
from engine.events import Event
from engine.races import closest_race
from engine.record import Record
from engine.referee import Referee
from engine.seating import mostly_bots
from engine.slap_times import fastest_slaps
from engine.story import story_of


class Outcome(Struct, frozen=True):
    scene: Scene
    end_us: int  # in its record
    signable: tuple[int, ...]  # the seats that count as a person's, and have no name


def outcome_of(scene: Scene, record: Record, referee: Referee, events: list[Event]) -> Outcome:
    fastest = next(iter(fastest_slaps(record, referee).values()), None)
    sure = [race for race in referee.races if not race.is_in_doubt(record.doubts)]
    people = record.header.hands.keys() - mostly_bots(record) if record.header.labels.walk_up else ()
    story = story_of(record, referee, events) if referee.places else None
    return Outcome(
        replace(scene, story=story, fastest=fastest, closest=closest_race(sure)),
        record.end_us,
        tuple(seat for seat in sorted(people) if not scene.players[seat].name),
    )
