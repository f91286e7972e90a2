"""A pattern that is added as docs/architecture.md says needs nothing but its row."""

import pytest
from msgspec.structs import replace

from engine.cards import SUITS
from engine.patterns import PATTERNS, Pattern
from engine.rules import CLASSIC, parse_rules
from hardware.screen.art import cards
from ratscrew.table.modes.demo import demo
from tests.hardware.screen.test_drawing import SCREENS, drawn, put, words  # noqa: F401


@pytest.fixture(params=["2H 9H 5H 7H", "2H 9H 5H 7H 4H"])
def flush(monkeypatch, request):
    depth = len(request.param.split())

    def shows(pile):
        return len(pile) >= depth and len({card[1] for card in pile[-depth:]}) == 1

    pattern = Pattern(shows, "All alike", "One suit in a row", request.param, depth)
    monkeypatch.setitem(PATTERNS, "all_alike", pattern)
    return pattern


def test_its_cards_its_words_and_its_sample_are_shown(flush, words, monkeypatch):  # noqa: F811
    rules, sample = parse_rules({"patterns": ["all_alike"]}, CLASSIC), flush.sample.split()
    [step, *_] = [step for step in demo(rules, (1, 2)) if flush.shows(step.view.pile)]
    assert step.lesson.startswith("One suit in a row?")

    faces = []
    monkeypatch.setattr(cards, "face", lambda pen, card, covered: faces.append(card))
    view = replace(SCREENS["burn"].view, pile=("3C", *sample))
    assert "ALL ALIKE" in words(replace(SCREENS["burn"], rules=rules, view=view, hint="all_alike"))
    assert faces[-len(sample) :] == sample


@pytest.mark.parametrize("suit", SUITS)
def test_a_hint_marks_its_cards_in_any_suit(flush, suit):
    pile = ["3C", *(card[0] + suit for card in flush.sample.split())]
    assert [card for card in pile if flush.needs(pile, card)] == pile[1:]
