"""What a finished game earns: a place in the running score and the records, and the right to sign them."""

from msgspec import Struct
from msgspec.structs import replace

from engine.high_scores import RUNS, SLAPS, STREAKS, WINS
from engine.races import closest_race
from engine.record import Record
from engine.referee import Referee
from engine.seating import mostly_bots
from engine.slap_times import fastest_slaps
from hardware.scene import Scene
from ratscrew.table.context import Context
from ratscrew.table.registrar import Nameless


class Outcome(Struct, frozen=True):
    """How a game ended."""

    scene: Scene
    end_us: int  # in its record
    people: tuple[int, ...]  # the seats that are not a bot's in the scores
    values: dict[int, int]  # by seat, the fastest slap or the Reflex score, if it may set a record
    walk_up: bool


def outcome_of(scene: Scene, record: Record, referee: Referee) -> Outcome:
    slaps = fastest_slaps(record, referee)
    sure = [race for race in referee.races if not race.is_in_doubt(record.doubts)]
    return Outcome(
        replace(scene, fastest=next(iter(slaps.values()), None), closest=closest_race(sure)),
        record.end_us,
        tuple(sorted(record.header.hands.keys() - mostly_bots(record))),
        {seat: slap.reaction_us for seat, slap in slaps.items()},
        record.header.labels.walk_up,
    )


def running_score(wins: dict[int, int], places: tuple[int, ...]) -> dict[int, int]:
    """It starts again when the seats change."""
    before = wins if wins.keys() == set(places) else {}
    return {seat: before.get(seat, 0) + (seat == places[0]) for seat in sorted(places)}


def honour(context: Context, t_us: int, outcome: Outcome, winner: int) -> None:
    """Count the game's scores, and invite each nameless person who has made a top ten to enter initials.

    Wins and streaks need a name, so only the dashboard counts them.
    """
    keeper, scene, counted = context.scorekeeper, outcome.scene, []
    keeper.news = None
    for seat in outcome.people:
        player, value = scene.players[seat], outcome.values.get(seat)
        scores = [keeper.score(RUNS if scene.solo else SLAPS, value, seat, player.name)] if value else []
        counted += scores
        if not player.name:
            won = seat == winner and len(outcome.people) > 1
            streak = context.registrar.streak(seat) + 1 if won else 0
            wins = [keeper.score(category, streak, seat, "") for category in (WINS, STREAKS)]
            invited = outcome.walk_up and not player.away and any(map(keeper.is_top_ten, scores + wins))
            context.registrar.note(
                t_us, seat, Nameless(context.journal.text, outcome.end_us, scores, won), invited
            )
    keeper.count(t_us, counted)
    context.registrar.invited -= {seat for seat, player in scene.players.items() if player.bot}
