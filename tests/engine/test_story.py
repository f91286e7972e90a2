"""The story of a game, and awards that are true."""

from random import Random

import pytest
from msgspec.structs import replace

from engine.bot_game import play_bots
from engine.bots import LEVELS
from engine.cards import DECK, SEATS, deal_out
from engine.events import Burned, Flipped, Taken
from engine.record import Header, Labels, Mark, Record
from engine.replay import replay
from engine.rules import PRESETS
from engine.story import KINDS, MOMENTS, Award, story_of
from tests.engine.games import Game


def game(seed, marks=(), bots=None):
    """Bots stand for people, but for those in `bots`."""
    random, seats = Random(seed), SEATS[: 2 + seed % 3]
    rules = PRESETS[("quick", "slapjack", "match", "family")[seed % 4]]
    header = Header(deal_out(random.sample(DECK, len(DECK)), seats, 1), 1, rules, Labels(bots=bots or {}))
    _, record = play_bots(header, {seat: random.choice([*LEVELS.values()]) for seat in seats}, random)
    referee, events = replay(record := replace(record, marks=(*record.marks, *marks)))
    return story_of(record, referee, events), referee, events


def is_true(award, seat, referee, events):
    def each(figure):
        return {
            other: figure([e for e in events if isinstance(e, Taken | Burned | Flipped) and e.seat == other])
            for other in referee.hands
        }

    piles = each(lambda own: max([e.count for e in own if isinstance(e, Taken)], default=0))
    races = each(lambda own: sum(isinstance(e, Taken) and e.reason != "challenge" for e in own))
    challenges = each(lambda own: sum(isinstance(e, Taken) and e.reason == "challenge" for e in own))
    wrong = each(lambda own: sum(isinstance(e, Burned) for e in own))
    bests = {"biggest_pile": piles, "quickest_hands": races, "challenger": challenges, "wild_hand": wrong}
    if award.kind in bests:
        return award.value == bests[award.kind][seat] == max(bests[award.kind].values())
    margins = [(race.margin_us, race.slaps[0].seat) for race in referee.races if race.margin_us]
    return {
        "comeback": seat == referee.winner and award.value <= 6,
        "photo_finish": margins and (award.value, seat) == min(margins),
        "front_runner": 50 <= award.value <= 100,
        "back_in": any(isinstance(e, Taken) and e.back_in and e.seat == seat for e in events),
        "steady_hand": races[seat] and not wrong[seat],
        "best_pile": award.value == piles[seat],
        "flips": award.value == each(lambda own: sum(isinstance(e, Flipped) for e in own))[seat],
    }[award.kind]


def test_everybody_gets_an_award_that_is_true_and_every_kind_is_given():
    given = set()
    for seed in range(150):
        story, referee, events = game(seed)
        assert story.awards.keys() == referee.hands.keys()
        for seat, award in story.awards.items():
            assert is_true(award, seat, referee, events), (seed, seat, award)
            given.add(award.kind)
    assert given == set(KINDS)


def story_of_script(hands, script, **rules):
    played = Game(hands, script, **rules)
    return story_of(
        Record(Header({s: tuple(h.split()) for s, h in hands.items()}, 1)), played.referee, played.events
    )


def test_cards_that_are_only_in_the_pile_make_no_comeback():
    hands = {1: "2H 3H 4H 5H 6H 7H 8H JH", 2: "6S 7S 8S 9S TS 2S 3S 9C"}
    assert story_of_script(hands, "f1 f2 " * 8).awards[1] == Award("biggest_pile", 16)


def test_nobody_won_the_closest_race_if_it_was_a_dead_heat():
    script = "f1 f2 s1@2400 s2@2400 f1@4000 f2 s2@5400 s1@5430"
    story = story_of_script({1: "5H 6H 9C", 2: "5S 6S 7D 8D"}, script, flip_limit=4)
    assert [award.kind for _, award in sorted(story.awards.items())] == ["steady_hand", "front_runner"]


def test_the_story_runs_from_the_deal_to_the_end():
    story, referee, _ = game(2)
    assert (story.held[0], story.held[-1]) == (dict.fromkeys(SEATS, 13), referee.view().counts)
    assert MOMENTS / 2 < len(story.held) <= MOMENTS + 1


@pytest.mark.parametrize("seed", range(12))
def test_a_bot_gets_none_and_whoever_takes_its_seat_gets_none_for_its_deeds(seed):
    story, referee, _ = game(seed, bots={1: "hard"})
    assert 1 not in story.awards
    story, _, _ = game(seed, [Mark(referee.now_us, joined=1)], bots={1: "hard"})
    assert 1 not in story.awards
