"""What is drawn, checked by its pixels and by its words."""

from itertools import islice

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bench.drawing import bot_game
from engine.cards import DECK
from engine.events import NEVER
from engine.patterns import PATTERNS
from engine.rules import CLASSIC, PRESETS, Rules
from hardware.scene import Player, Scene
from hardware.screen import lettering
from hardware.screen.gallery import Gallery
from hardware.screen.lettering import Text
from hardware.screen.painter import Painter
from hardware.screen.pen import Pen
from hardware.screen.shapes import Shape, slab
from tools.pictures import game_at, screens

SIZE = (400, 240)
LAYOUTS = ["flat", "upright"]
SCREENS = screens()


def drawn(scene, layout="upright", size=SIZE, rotate=0, now_us=0):
    surface = pygame.Surface(size, depth=32)
    Painter(surface, layout, rotate, keys=False).paint(scene, now_us)
    return surface


def pixels(surface, area=None):
    return pygame.image.tobytes(surface.subsurface(area or surface.get_rect()), "RGB")


@pytest.fixture
def put(monkeypatch):
    """Draws a scene, and gives each piece of art with its pen and its rectangle."""
    pieces, real = [], Pen.put

    def spy(pen, art, *place):
        real(pen, art, *place)
        pieces.append((art, pen, pygame.Rect(pen.sprites[-1][1])))

    def draw(scene, *args, **kwargs):
        pieces.clear()
        drawn(scene, *args, **kwargs)
        return list(pieces)

    monkeypatch.setattr(Pen, "put", spy)
    return draw


@pytest.fixture
def words(put):
    return lambda *args, **kwargs: [art.words for art, _, _ in put(*args, **kwargs) if type(art) is Text]


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "_system_font", lambda family: None)
    lettering.face_for.cache_clear()
    yield
    lettering.face_for.cache_clear()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("attract", ["SLAP to join", "SCAN FOR SCORES", "192.168.4.1:8080"]),
        ("lobby", ["Party rules", "Top and bottom", "Easy bot", "SLAP to join · FLIP adds a bot"]),
        ("call", ["Round 2, group 3", "Ana", "Ready", "SLAP when you are here"]),
        ("challenge", ["3 chances left", "Challenging", "K", "9", "17"]),
        ("party", ["BOTTOM", "4", "10", "7", "Q"]),
        ("race", ["Ana takes the pile", "SANDWICH", "First by 3.2 ms", "+3.2 ms", "+17.8 ms", "+41.0 ms"]),
        ("dead-heat", ["DEAD HEAT", "Seat 1 gets it by the rule", "level", "+17.8 ms"]),
        ("burn", ["Hard bot burns 1 card", "There was no pattern", "3:51", "3 cards · 1 burned"]),
        ("challenge-lost", ["Ben takes the pile", "LAST PILE: CHALLENGE", "PHOTO FINISH", "+3.2 ms"]),
        ("paused", ["The power was cut.", "SLAP to play on"]),
        ("result", ["Ana wins!", "2nd place", "412 ms", "CLOSEST RACE", "PHOTO FINISH"]),
        ("switches", ["DOWN", "STUCK", "NOISY", "never pressed", "Skew between seats: 0.014 ms"]),
    ],
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_screen_says_what_happened(words, layout, name, expected):
    assert set(expected) <= set(words(SCREENS[name], layout))


def test_a_race_in_doubt_is_never_given_a_plain_margin(words):
    said = words(replace(SCREENS["race"], in_doubt=True))
    assert "The race is in doubt" in said
    assert "First by 3.2 ms" not in said


@pytest.mark.parametrize("size", [(400, 240), (240, 400), (320, 240)])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_everything_is_on_the_screen_and_notices_show_in_every_phase(put, layout, size):
    for scene in SCREENS.values():
        pieces = put(replace(scene, notices=("Disk full.",)), layout, size)
        assert all(pygame.Rect((0, 0), size).inflate(2, 2).contains(rect) for _, _, rect in pieces)
        assert any(type(art) is Text and art.words == "Disk full." for art, _, _ in pieces)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_drawing_what_changed_gives_the_same_frame_as_drawing_it_all(layout):
    surface = pygame.Surface(SIZE, depth=32)
    painter = Painter(surface, layout, 0, keys=True)
    for t_us, scene in [*((0, scene) for scene in SCREENS.values()), *bot_game(3, PRESETS["party"], 40)]:
        for now_us in (t_us, t_us + 1, t_us + 200_000):
            painter.paint(scene, now_us)
        piecemeal = pixels(surface)
        painter.forget()
        painter.paint(scene, now_us)
        assert pixels(surface) == piecemeal


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pattern_changes_nothing_but_the_rank_on_the_card(put, layout):
    sandwich = game_at(5400)
    plain = replace(sandwich, view=replace(sandwich.view, pile=(*sandwich.view.pile[:-3], "8H", "QS", "7C")))
    pairs = zip(put(sandwich, layout), put(plain, layout), strict=True)
    assert {(a.words, b.words) for (a, *_), (b, *_) in pairs if a != b} == {("7", "8")}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_card_is_whole_at_once_even_while_a_pile_slides(layout):
    taken = game_at(5760)
    flipped = replace(taken, view=replace(taken.view, pile=("KD",)))
    surface, card = pygame.Surface(SIZE, depth=32), pygame.Rect(192, 70, 62, 90)
    painter = Painter(surface, layout, 0, keys=False)
    painter.paint(taken, 0)
    painter.paint(flipped, 1)
    assert pixels(surface, card) == pixels(drawn(flipped, layout, now_us=5_000_000), card)


def test_all_52_cards_look_different():
    surface, scene = pygame.Surface(SIZE, depth=32), game_at(1100)
    painter, looks = Painter(surface, "upright", 0, keys=False), set()
    for card in DECK:
        painter.paint(replace(scene, view=replace(scene.view, pile=(card,))), 0)
        looks.add(pixels(surface))
    assert len(looks) == 52


def test_a_pause_hides_the_pile():
    paused = SCREENS["paused"]
    other = replace(paused, view=replace(paused.view, pile=("AS", "AD")))
    assert pixels(drawn(paused)) == pixels(drawn(other))


def test_the_losing_card_of_a_challenge_stays_full_size_through_the_settle(put):
    def ranks(t_ms):
        return {art.words for art, _, _ in put(game_at(t_ms)) if type(art) is Text and art.size in (82, 98)}

    assert ranks(11_399) == {"5", "3", "10"}
    assert ranks(11_400) == set()


def test_lying_flat_each_name_faces_its_seat_and_the_top_ranks_face_all_four(put):
    texts = [(art.words, pen.turns) for art, pen, _ in put(game_at(3200), "flat") if type(art) is Text]
    assert {("Ana", 0), ("Ben", 1), ("Chloé", 2), ("Hard bot", 3)} <= set(texts)
    assert {(rank, turns) for rank in ("9", "2", "10") for turns in range(4)} <= set(texts)


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_rotating_turns_the_whole_picture_clockwise(rotate):
    plain = pygame.transform.rotate(drawn(SCREENS["challenge"]), -rotate)
    turned = drawn(SCREENS["challenge"], size=plain.size, rotate=rotate)
    coarse = (pixels(pygame.transform.smoothscale(each, (20, 20))) for each in (plain, turned))
    assert max(abs(a - b) for a, b in zip(*coarse, strict=True)) < 30


def test_the_screen_rests_when_nothing_moves():
    painter, scene = Painter(pygame.Surface(SIZE, depth=32), "flat", 0, keys=False), game_at(5760)
    frames = 0
    while painter.due_us < NEVER // 2 and frames < 100:
        painter.paint(scene, painter.due_us)
        frames += 1
    assert 20 < frames < 35  # a slide of half a second, and then the boards clear
    assert painter.paint(scene, 10**9) == []


@pytest.mark.parametrize("rules", [CLASSIC, PRESETS["party"]])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_shape_is_left_to_render_during_a_game_at_1080p(monkeypatch, layout, rules):
    painter = Painter(pygame.Surface((1920, 1080), depth=32), layout, 0, keys=False)
    (_, first), *scenes = islice(bot_game(5, rules, 999), 120)
    painter.paint(first, 0)
    while painter.prepare():
        pass
    monkeypatch.setattr(Shape, "render", lambda shape, scale: pytest.fail(f"rendered {shape}"))
    for t_us, scene in scenes:
        painter.paint(scene, t_us)
        painter.paint(scene, t_us + 1)


def test_the_gallery_drops_the_longest_unused_picture():
    gallery = Gallery({Shape: 100_000})
    a, b, c = (slab(100, 100, radius, "#ffffff") for radius in (1, 2, 3))
    kept, dropped = gallery.get(a, 1, 0), gallery.get(b, 1, 0)
    gallery.get(a, 1, 0)
    gallery.get(c, 1, 0)
    assert gallery.get(a, 1, 0) is kept
    assert gallery.get(b, 1, 0) is not dropped


@pytest.mark.parametrize("name", PATTERNS)
def test_each_pattern_is_taught_by_a_true_example(words, name):
    assert PATTERNS[name].shows(PATTERNS[name].sample.split())
    assert PATTERNS[name].words in words(replace(SCREENS["lobby"], rules=Rules((name,))))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Zoe\u0308 Łukasz", "Zoë Łukasz"),
        ("<b>%s\n\x00{x}", "<b>%s {x}"),
        ("漢字", "Seat 1"),
        ("Ana 🦄", "Seat 1"),
        ("\u200b\u0301", "Seat 1"),
    ],
)
def test_a_name_is_drawn_or_replaced_by_the_seat(words, no_system_fonts, name, shown):
    assert shown in words(Scene("lobby", (1,), {1: Player(name)}))


@pytest.mark.parametrize(
    ("name", "script"), [("ليلى", "Arab"), ("שרה", "Hebr"), ("प्रिया", "Deva"), ("שרה 2", None)]
)
def test_a_name_is_shaped_by_its_script_or_not_at_all(monkeypatch, no_system_fonts, name, script):
    monkeypatch.setattr(lettering, "_system_font", lambda family: "system.ttf")
    monkeypatch.setattr(lettering, "_has", lambda file, words: file == "system.ttf")
    face = lettering.face_for(name)
    assert (face and face.script) == script


def test_a_long_name_is_cut_short(words):
    [name] = [each for each in words(Scene("lobby", (1,), {1: Player("W" * 40)})) if each.startswith("WW")]
    assert name.endswith("W...")


@settings(max_examples=30)
@given(st.text(), st.sampled_from(sorted(SCREENS)), st.sampled_from([(1, 1), (7, 300), (200, 120)]))
def test_any_text_at_any_size_is_drawn(text, name, size):
    scene = SCREENS[name]
    players = dict.fromkeys(scene.players, Player(text))
    scene = replace(scene, players=players, title=text, caption=text, notices=(text,), guest_url=text)
    assert any(pixels(drawn(scene, size=size)))
