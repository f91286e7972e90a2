"""The interface that every bot plays through."""

import gc
import sys
from fractions import Fraction
from random import Random
from types import ModuleType

import pytest

from engine.bot_game import play_bots
from engine.bot_seats import BotError, BotSeats
from engine.bots import LEVELS
from engine.cards import DECK, SEATS, deal_out, seeded_deck
from engine.events import Burned, Press, Taken
from engine.record import Header
from engine.referee import Referee
from engine.rules import PRESETS, Rules

HANDS = {1: ("5H", "9C", "2D"), 2: ("5S", "4D", "8C")}


class Scripted:
    """Its own maker. It answers as it is told, and keeps all that it is given."""

    def __init__(self, slap=lambda sight: None, flip=lambda sight: 500):
        self.slap, self.flip, self.sights = slap, flip, []

    def __call__(self, *given):
        self.given = given
        return self

    def slap_after_ms(self, sight):
        self.sights.append(sight)
        return self.slap(sight)

    def flip_after_ms(self, sight):
        self.sights.append(sight)
        return self.flip(sight)


def presses(first, second, hands=HANDS, **rules):
    return play_bots(Header(hands, 1, Rules(**rules)), {1: first, 2: second}, Random(0))[1].presses


def reachable(*roots):
    found, waiting = {}, list(roots)
    while waiting:
        if id(each := waiting.pop()) not in found and not isinstance(each, type | ModuleType):
            found[id(each)] = each
            waiting += [
                *gc.get_referents(each),
                *(getattr(each, f) for f in getattr(each, "__struct_fields__", ())),
            ]
    return list(found.values())


@pytest.mark.parametrize("preset", PRESETS)
def test_a_sight_is_what_the_referee_shows_a_player(preset):
    header = Header(deal_out(seeded_deck(3), SEATS, 1), 1, PRESETS[preset])
    random = Random(3)
    bot = Scripted(lambda sight: 450 if sight.pattern or random.random() < 0.1 else None)
    factories = {1: bot} | dict.fromkeys((2, 3, 4), LEVELS["easy"])
    referee, bots = Referee(header.hands, 1, header.rules), BotSeats(factories, header, random)
    compared = 0
    while not referee.places:
        bot.sights.clear()
        is_timer = referee.timer_us < bots.due_us
        bots.watch(events := referee.advance(referee.timer_us) if is_timer else referee.judge(bots.press()))
        view = referee.view()
        is_asked_before_a_burn = {Taken, Burned} <= set(map(type, events))  # a wrong slap in a last look
        if bot.sights and view.turn and (view.pile or view.turn == 1) and not is_asked_before_a_burn:
            sight, compared = bot.sights[-1], compared + 1
            for field in ("pile", "burned", "counts", "turn", "chances", "flips"):
                assert getattr(sight, field) == getattr(view, field)
            assert {seat: us for seat, us in sight.free_us.items() if us > sight.t_us} == view.lockouts
            assert sight.pattern == (referee.open_race or [None])[0]
    assert compared > 20 and referee.wrong_slaps


def test_no_face_down_card_can_be_reached_nor_the_generator_that_shuffled():
    random, bot = Random(0), Scripted(flip=lambda sight: None)
    header = Header(deal_out(random.sample(DECK, 52), (1, 2), 1), 1)
    play_bots(header, {1: LEVELS["hard"], 2: bot}, random)
    found = reachable(*bot.given, *bot.sights)
    assert {each for each in found if each in DECK} == {header.hands[1][0]}
    assert random not in found


def test_nothing_that_a_bot_is_given_changes_the_game():
    def meddler(seat, rules, random):
        rules["chances"].clear()
        random.seed(1)
        return bot

    bot = Scripted(lambda sight: 400 if sight.pattern else None)
    hands = deal_out(seeded_deck(1), (1, 2), 1)
    assert presses(meddler, LEVELS["hard"], hands) == presses(bot, LEVELS["hard"], hands)
    sight = bot.sights[0]
    with pytest.raises(AttributeError):
        sight.turn = 2
    for shared in (sight.counts, sight.free_us, sight.pile):
        with pytest.raises(TypeError):
            shared[1] = 0
    assert sight.counts == {1: 26, 2: 26}


def test_a_slap_counts_from_the_card_and_a_flip_from_the_end_of_the_settle():
    slapper = Scripted(lambda sight: Fraction(1, 4) if sight.pattern else None)
    assert presses(Scripted(flip=lambda sight: None if sight.pattern else 0), slapper)[:4] == (
        Press(1, 1, "flip"),
        Press(500_001, 2, "flip"),
        Press(500_251, 2, "slap"),
        Press(1_600_251, 2, "flip"),
    )


def test_a_flip_counts_from_the_end_of_its_lockout():
    hasty = Scripted(lambda sight: 100 if sight.flips == 1 else None)
    assert presses(Scripted(), hasty)[1:3] == (Press(600_000, 2, "slap"), Press(2_600_000, 2, "flip"))


@pytest.mark.parametrize(("slap_ms", "lands"), [(499, True), (500, False)])
def test_a_beaten_hand_is_pulled_back_unless_it_is_near(slap_ms, lands):
    quick, slow = (Scripted(lambda sight, ms=ms: ms if sight.flips == 2 else None) for ms in (300, slap_ms))
    assert any((press.seat, press.button) == (2, "slap") for press in presses(quick, slow)) == lands


@pytest.mark.parametrize("idle", [Scripted(flip=lambda sight: None), Scripted()], ids=["flips", "slaps"])
def test_a_game_that_waits_for_ever_is_left_unfinished(idle):
    referee, record = play_bots(Header(HANDS, 1), {1: idle, 2: idle}, Random(0))
    assert referee.winner is None
    assert record.end_us < 2_000_000


@pytest.mark.parametrize("question", ["slap", "flip"])
@pytest.mark.parametrize("answer", [-1, float("nan"), float("inf"), 10**400, True, False, "300", [300], 1j])
def test_an_answer_that_is_no_delay_is_refused(question, answer):
    with pytest.raises(BotError, match=f"seat 2 answered .* to {question}_after_ms. Return milli"):
        presses(Scripted(), Scripted(**{question: lambda sight: answer}))


@pytest.mark.parametrize(
    "maker", [Scripted(slap=int), Scripted(flip=sys.exit), lambda: None, lambda *given: None]
)
def test_what_a_bot_raises_is_the_cause_of_an_error_that_names_its_seat(maker):
    with pytest.raises(BotError, match="seat 2") as caught:
        presses(Scripted(), maker)
    assert isinstance(caught.value.__cause__, TypeError | AttributeError | SystemExit)
