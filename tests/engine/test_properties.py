"""What holds for any deal, any rules and any presses."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.bot_game import MAX_FLIPS, play_bots
from engine.bots import LEVELS
from engine.cards import DECK, SEATS, deal_out
from engine.events import NEVER, Press
from engine.patterns import PATTERNS
from engine.record import Header, Record, format_record, parse_record
from engine.referee import Referee
from engine.replay import replay
from engine.rules import CLASSIC, PRESETS, Rules

timers = st.none() | st.sampled_from([100, 700, 3000])
mixed_rules = st.builds(
    Rules,
    patterns=st.lists(st.sampled_from(list(PATTERNS)), unique=True).map(tuple),
    flip_penalty_ms=st.sampled_from([0, 1000]),
    chances=st.just(CLASSIC.chances) | st.dictionaries(st.sampled_from("A25JQK"), st.integers(1, 4)),
    burn=st.integers(0, 3),
    burn_to=st.sampled_from(["pile", "flipper"]),
    lockout_ms=st.sampled_from([0, 100, 1500]),
    settle_ms=st.sampled_from([0, 100, 600]),
    slap_window_ms=timers,
    auto_flip_ms=timers,
    time_limit_s=st.none() | st.integers(1, 20),
    slap_back_in=st.sampled_from(["never", "always", "once"]),
    last_look_ms=st.sampled_from([0, 100, 600]),
)
seeds = st.integers(0, 2**32)


@st.composite
def headers(draw):
    random = Random(draw(seeds))
    seats = random.sample(SEATS, random.randint(2, 4))
    ranks, size = [card for card in DECK if card[0] in "A5JQK"], random.randint(4, 12)
    deck = random.sample(DECK, 52) if random.random() < 0.3 else random.sample(ranks, size)
    return Header(deal_out(deck, seats, seats[0]), seats[0], draw(st.just(CLASSIC) | mixed_rules))


def mash(referee, random):
    """Presses of every kind, many at one instant or at a timer's, and enough right ones to move on."""
    t_us = 0
    for _ in range(150):
        t_us += random.choice([1, 100_000, 100_000, 600_000, 1_500_000])
        presses = [Press(t_us, referee.view().turn or 1, "flip")] * (random.random() < 0.7)
        for _ in range(random.choice([0, 0, 1, 1, 3])):
            presses.append(Press(t_us, random.choice(SEATS), random.choice(["flip", "slap"])))
        referee.judge(presses)
        yield presses


def cards(referee):
    return sorted(
        [*referee.pile, *referee.burned, *(card for hand in referee.hands.values() for card in hand)]
    )


@settings(max_examples=400)
@given(headers(), seeds)
def test_no_card_is_lost_or_doubled_and_the_game_can_always_go_on(header, seed):
    referee = Referee(header.hands, header.first, header.rules)
    dealt = cards(referee)
    for _ in mash(referee, Random(seed)):
        assert cards(referee) == dealt
        empty = {seat for seat, hand in referee.hands.items() if not hand}
        if referee.winner:
            assert sorted(referee.places) == sorted(header.hands)
            continue
        assert set(referee.out) == empty - {referee.view().challenger}
        if referee.turn:
            assert referee.hands[referee.turn]
        else:
            assert any(referee.hands.values()) or referee.timer_us != NEVER


@settings(max_examples=150)
@given(headers(), seeds)
def test_shuffling_a_records_lines_changes_nothing(header, seed):
    random, live = Random(seed), Referee(header.hands, header.first, header.rules)
    presses = tuple(press for together in mash(live, random) for press in together)
    lines = format_record(Record(header, presses)).splitlines(keepends=True)
    _, events = replay(parse_record(b"".join(lines), "clean"))
    random.shuffle(lines)
    shuffled, shuffled_events = replay(parse_record(b"".join(lines), "shuffled"))
    assert shuffled_events == events
    assert (shuffled.hands, shuffled.view()) == (live.hands, live.view())


@settings(max_examples=150)
@given(headers(), st.sampled_from([None, *PRESETS.values()]), seeds)
def test_bots_play_any_rules_to_the_end_and_their_record_replays(header, preset, seed):
    header, random = Header(header.hands, header.first, preset or header.rules), Random(seed)
    levels = {seat: random.choice(list(LEVELS.values())) for seat in header.hands}
    referee, record = play_bots(header, levels, random)
    assert referee.winner or referee.flips >= MAX_FLIPS
    assert referee.now_us < NEVER
    assert replay(record)[0].view() == referee.view()
