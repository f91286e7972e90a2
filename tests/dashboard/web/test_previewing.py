"""The preview of a sign-up list."""

import re


def test_limits_are_refused_with_nothing_stored(bar):
    assert "Shorten it to 40" in bar.do("preview", list="x" * 41).text
    assert "over 1 MB" in bar.do("preview", list="Ann\n" * 250_001).text
    assert "64 players" in bar.do("sign-up", name=[f"P{n}" for n in range(65)]).text
    assert bar.night.players == ()


def test_the_page_asks_for_the_column(bar):
    listed = "Wer;Wo\nAnn;Bonn\n"
    assert "Which column" in bar.do("preview", list=listed).text
    page = bar.do("preview", list=listed, column=1, heading1="Wer", headed="on").text
    assert re.findall(r'name="name" value="(.*?)"', page) == ["Ann"]
