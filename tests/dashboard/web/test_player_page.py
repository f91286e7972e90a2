import re

from tests.dashboard.conftest import typed_game


def test_a_players_fastest_and_median_slaps_are_of_all_their_races_won_or_lost(bar):
    """Ann slaps after 300 ms in every game, so Bo wins one race and loses two."""
    hands, rules = {1: "5H 9C", 2: "5S 2D"}, {"time_limit_s": 1}
    for reaction_ms in (450, 210, 700):
        slap = {"t_us": 2 + reaction_ms * 1000, "seat": 2, "button": "slap"}
        game = typed_game(slap, {"t_us": 2_000_000}, hands=hands, names={1: "Ann", 2: "Bo"}, rules=rules)
        assert bar.send(game).status_code == 200
    [bo] = (player["id"] for player in bar.scores["players"] if player["name"] == "Bo")
    figures = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", bar.guest.get(f"/players/{bo}").text))
    assert (figures["Fastest slap"], figures["Median slap"]) == ("210 ms", "450 ms")
