"""The known tricks of timing pay under no preset, and the search for others can be trusted."""

from random import Random

import pytest
from msgspec.structs import replace

from bench import tricks
from bench.trick_bots import TIMING, Dawdle, FeelsForPatterns, OutwaitsTheLastLook, ReadyToStop, Stall, Trick
from bench.tricks import MOST_POINTS, Gain, play, search_one
from engine.rules import CLASSIC, PRESETS


def test_every_preset_has_the_last_look_and_none_a_time_limit():
    assert all(rules.last_look_ms >= 1200 and not rules.time_limit_s for rules in PRESETS.values())


@pytest.mark.parametrize(
    ("preset", "open_to_it", "level", "trick", "threshold"),
    [
        ("classic", {"last_look_ms": 0}, "medium", ReadyToStop, 2),
        ("quick", {"last_look_ms": 400}, "easy", OutwaitsTheLastLook, 2),
        ("family", {"handicap_by": "races"}, "medium", Dawdle, 4),
        ("match", {"flip_penalty_ms": 0}, "easy", FeelsForPatterns, 0),
        ("match", {"flip_limit": None, "time_limit_s": 240}, "medium", Stall, 1),
    ],
)
@pytest.mark.slow
def test_a_known_trick_pays_only_without_the_rule_that_stops_it(preset, open_to_it, level, trick, threshold):
    shipped, changed = (
        play(Gain(rules, 2, level, trick, threshold), 500, "test")
        for rules in (PRESETS[preset], replace(PRESETS[preset], **open_to_it))
    )
    assert shipped.points < MOST_POINTS < changed.points, f"{shipped}; {changed}"


def test_a_trick_that_changes_nothing_wins_each_deal_once():
    gain = play(Gain(CLASSIC, 4, "easy", Trick, 0), 40, "test")
    assert (gain.games, gain.extra_wins, gain.squares) == (40, 0, 0)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("points", [0, 4])
def test_the_search_finds_one_gain_among_many_and_makes_up_none(monkeypatch, players, points):
    def toss_coins(gain, games, seed):
        chance = 1 / players + points / 100 * ((gain.trick, gain.level) == (Stall, "hard"))
        random = Random(f"{seed} {gain.games}")
        extras = [sum(random.random() < chance for _ in range(players)) - 1 for _ in range(games // players)]
        return gain._replace(
            games=gain.games + games,
            extra_wins=gain.extra_wins + sum(extras),
            squares=gain.squares + sum(extra**2 for extra in extras),
        )

    monkeypatch.setattr(tricks, "play", toss_coins)
    _, measured = search_one(TIMING, CLASSIC, players)
    assert {gain.games for gain in measured} == {10_000}
    found = [(gain.trick, gain.level) for gain in measured if gain.points > MOST_POINTS]
    assert found == ([(Stall, "hard")] if points else [])
