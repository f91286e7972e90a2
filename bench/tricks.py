"""The search for a trick that pays. `python -m bench.tricks PRESET...` shows its working.

One trickster plays honest bots with the same reflexes. As in duplicate bridge, each deal is played once with
the trickster in each seat, with the same luck. So honest play would win exactly one game of each deal, and a
trick that seldom changes a game is cleared in few.

The best of many noisy figures looks better than it is. So the screening only chooses what to measure, and
every gain that is quoted comes from fresh games.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from math import sqrt
from random import Random
from typing import NamedTuple

import click

from bench.trick_bots import GAMBLES, TIMING, Trick
from engine.bot_game import play_bots
from engine.bots import LEVELS
from engine.cards import DECK, SEATS, deal_out
from engine.record import Header
from engine.rules import PRESETS, Rules
from engine.sight import BotFactory
from ratscrew.headless.batches import Z_95

MOST_POINTS = 2  # that a trick of timing may gain
GAMES = 10_000
SCREENING = (200, 200, 400, 800, 800, 800, 1600, 1600)  # games, between one look at a gain and the next


class Gain(NamedTuple):
    """Of one trick, among some players."""

    rules: Rules
    players: int
    level: str
    trick: type[Trick]
    threshold: int
    games: int = 0
    extra_wins: int = 0  # beyond one for each deal
    squares: int = 0  # the sum of each deal's extra wins, squared

    @property
    def points(self) -> float:
        return 100 * self.extra_wins / self.games

    @property
    def error(self) -> float:
        """In points, at 95% confidence. Two more squares allow for deals too rare to have been met."""
        return 100 * Z_95 * sqrt(self.squares + 2) / self.games

    @property
    def is_cleared(self) -> bool:
        return self.points + self.error < MOST_POINTS

    @property
    def pays(self) -> bool:
        return self.points - self.error > MOST_POINTS

    def __str__(self) -> str:
        words = self.trick.words.format(self.threshold)
        return f"{self.points:+.1f} ± {self.error:.1f} in {self.games:,} games of {self.level} bots: {words}"


def play(gain: Gain, games: int, seed: str) -> Gain:
    """With `games` more, which must be a multiple of the players."""
    seats, honest, extras = SEATS[: gain.players], LEVELS[gain.level], []
    for deal in range(games // gain.players):
        wins = 0
        for seat in seats:
            random = Random(f"{seed}:{gain.games}:{deal}")
            header = Header(deal_out(random.sample(DECK, len(DECK)), seats, 1), 1, gain.rules)
            factories: dict[int, BotFactory] = dict.fromkeys(seats, honest)
            factories[seat] = partial(gain.trick, honest, gain.threshold)
            wins += play_bots(header, factories, random)[0].winner == seat
        extras.append(wins - 1)
    return gain._replace(
        games=gain.games + games,
        extra_wins=gain.extra_wins + sum(extras),
        squares=gain.squares + sum(extra**2 for extra in extras),
    )


def screen(gain: Gain) -> Gain:
    """Play until it is cleared, or surely pays, or has had all its games."""
    for games in SCREENING:
        gain = play(gain, games, f"screening {gain.level} {gain.trick.words} {gain.threshold}")
        if gain.is_cleared or gain.pays:
            break
    return gain


def measure(screened: list[Gain]) -> list[Gain]:
    """The gains in fresh games, best first, of all that were not cleared, or else of the likeliest.

    Once one has gained too much, the rest are spared.
    """
    ranked = sorted(screened, key=lambda gain: -gain.points)
    measured: list[Gain] = []
    for suspect in [gain for gain in ranked if not gain.is_cleared] or ranked[:1]:
        if not any(gain.points > MOST_POINTS for gain in measured):
            measured.append(play(suspect._replace(games=0, extra_wins=0, squares=0), GAMES, "fresh"))
    return sorted(measured, key=lambda gain: -gain.points)


def search_one(tricks: Sequence[type[Trick]], rules: Rules, players: int) -> tuple[list[Gain], list[Gain]]:
    """What was screened, and what was then measured."""
    screened = [
        screen(Gain(rules, players, level, trick, threshold))
        for level, trick in product(LEVELS, tricks)
        for threshold in trick.thresholds
    ]
    return screened, measure(screened)


def search(
    tricks: Sequence[type[Trick]], presets: Sequence[str] = tuple(PRESETS)
) -> Iterator[tuple[str, list[Gain], list[Gain]]]:
    """`search_one` with its name, for each preset with two players and with four."""
    with ProcessPoolExecutor() as pool:
        searches = {
            f"{preset}, {players} players": pool.submit(search_one, tricks, PRESETS[preset], players)
            for preset, players in product(presets, (2, 4))
        }
        for name, found in searches.items():
            yield name, *found.result()


@click.command()
@click.argument("presets", nargs=-1, required=True, type=click.Choice(list(PRESETS)))
@click.option("--gambles", is_flag=True, help="Try blind gambles, in place of the tricks of timing.")
def main(presets: tuple[str, ...], gambles: bool) -> None:
    for name, screened, measured in search(GAMBLES if gambles else TIMING, presets):
        click.echo("\n  ".join([f"{name}, screening", *map(str, screened)]))
        click.echo("\n  ".join([f"{name}, fresh games", *map(str, measured)]))


if __name__ == "__main__":
    main()
