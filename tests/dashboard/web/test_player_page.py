import re
from random import Random

import pytest

from dashboard.web.public.charts import holdings
from engine.cards import SEATS
from engine.contracts.messages import Match
from engine.referee import Referee
from engine.replay import replay
from engine.rules import PRESETS
from ratscrew.headless.rehearsal import play_match
from tests.dashboard.conftest import five_races, typed_game


def test_a_players_fastest_and_median_slaps_are_of_all_their_races_won_or_lost(bar):
    """Ann takes each race in 300 ms, so all of Bo's slaps are beaten. He has no cards left for the last."""
    hands = {1: "2H 3H 4H 5H 6H 7H 9C", 2: "2S 3S 4S 5S 6S 7S"}
    last_race = [(25_000_001, 1, "flip"), (25_000_002, 2, "flip"), (25_300_002, 1, "slap")]
    reactions_ms = (400, 310, 449, 320, 410)
    beaten = [(race * 5_000_000 + 2 + ms * 1000, 2, "slap") for race, ms in enumerate(reactions_ms)]
    presses = [{"t_us": t_us, "seat": seat, "button": button} for t_us, seat, button in beaten + last_race]
    assert not bar.send(five_races(300_000, *presses, hands=hands, names={1: "Ann", 2: "Bo"}))
    assert bar.records["fastest_slaps"][1]["reaction_us"] == 449_000
    [bo] = (player["id"] for player in bar.scores["players"] if player["name"] == "Bo")
    figures = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", bar.guest.get(f"/players/{bo}").text))
    assert (figures["Fastest slap"], figures["Median slap"]) == ("449 ms", "400 ms")


def test_a_players_page_has_their_progress_and_rivals_in_text_too(bar):
    for winner, loser, slap_us in (("Ann", "Bo", 420_000), ("Bo", "Ann", 900_000), ("Ann", "Bo", 380_000)):
        record = typed_game(names={1: winner, 2: loser}, game=str(slap_us), walk_up=True)
        bar.send(record.replace("300002", str(slap_us + 2)))
    page = bar.guest.get("/players/1").text
    figures = ("median 400 ms", "The house, median 420 ms", "From 420 to 380 ms", "Ahead 2, behind 1")
    assert ([words for words in figures if words not in page], page.count("<svg")) == ([], 3)


@pytest.mark.parametrize("preset", ["classic", "slapjack"])
def test_a_games_chart_has_the_cards_that_the_referee_counted(preset):
    record = play_match(Match("", "", dict.fromkeys(SEATS, ""), PRESETS[preset]), Random(1))
    referee, events = replay(record)
    counts = holdings(record, events, referee.view().counts).counts
    drawn = set(zip(*counts.values(), strict=True))
    referee = Referee(record.header.hands, record.header.first, record.header.rules)
    for press in record.presses:
        referee.judge([press])
        assert tuple(referee.view().counts.values()) in drawn


def test_the_median_of_an_even_number_of_slaps_is_between_the_middle_two(bar):
    for reaction_ms in (221, 278, 305, 321, 425, 453, 480, 487):
        bar.send(typed_game(names={1: "Ann"}).replace("300002", str(reaction_ms * 1000 + 2)))
    bar.do("season", season=2)
    page = bar.words("/players/1")
    assert ("Median slap 373 ms" in page, "season" in page) == (True, False)
