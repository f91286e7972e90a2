"""Text: finding a font that can draw it, fitting it into a space, and rendering it."""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_letters, digits
from typing import NamedTuple
from warnings import catch_warnings

import pygame
import pygame.freetype
from pygame import Surface

from hardware.screen.drawing.palette import CREAM
from hardware.screen.drawing.pen import Pen

OWN_FONT = str(Path(__file__).parents[1] / "font" / "LeagueSpartan-Bold.otf")
SYSTEM_FONTS = ("dejavusans", "notosans", "notosanscjkjp", "arialunicodems")
# Scripts whose letters join or change places, by the first word of their letters' names in Unicode.
SHAPED = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "MALAYALAM": "Mlym",
    "THAI": "Thai",
}
PLAIN = {"LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "GEORGIAN", "CJK", "HIRAGANA", "KATAKANA", "HANGUL"}
PLAIN |= {"KATAKANA-HIRAGANA", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH", "MODIFIER", "FEMININE", "MASCULINE"}
RIGHT_TO_LEFT = ("Arab", "Hebr")
MEASURE = 64  # the size at which text is measured
MOST_CHARACTERS = 300


class Face(NamedTuple):
    file: str
    script: str = ""


OWN = Face(OWN_FONT)


class Text(NamedTuple):
    words: str
    size: float
    colour: str
    face: Face

    @lru_cache(8)  # noqa: B019, as it is small. On a flat screen, four readers want the same words.
    def render(self, scale: float) -> tuple[Surface, float]:
        size = max(4, round(self.size * scale * _stature(self.face)))
        # A system font can take megabytes for each size that is open, so it is opened at one, and scaled.
        font = _font(self.face, size if self.face == OWN else MEASURE)
        surface = font.render(self.words, True, self.colour)
        baseline = max(font.get_ascent(), *(glyph[3] if glyph else 0 for glyph in font.metrics(self.words)))
        zoom = size / font.point_size
        drop = (surface.height / 2 - baseline) * zoom + self.size * scale * 0.33  # half a capital's height
        return surface if zoom == 1 else pygame.transform.smoothscale_by(surface, zoom), drop


def write(
    pen: Pen, words: str, x: float, y: float, size: int, colour: str = CREAM, lean: int = 0, width: int = 9999
) -> None:
    """One line, made smaller and then cut short if it is wider than `width`."""
    for text in fitted(words, size, colour, width, 0):
        pen.put(text, x, y, lean)


def paragraph(
    pen: Pen, words: str, x: float, y: float, size: int, width: int, height: int, colour: str = CREAM
) -> None:
    lines = fitted(words, size, colour, width, height)
    for row, text in enumerate(lines):
        pen.put(text, x, y + (row - (len(lines) - 1) / 2) * text.size * 1.08)


@lru_cache(512)
def fitted(words: str, size: int, colour: str, width: int, height: int) -> tuple[Text, ...]:
    words = _tidy(words)
    face = face_for(words)
    if face is None:
        face, words = OWN, "".join(letter if _has(OWN_FONT, letter) else "?" for letter in words)
    for smaller in (size, round(size * 0.86), round(size * 0.74)):
        room, rows = width * MEASURE / smaller / _stature(face), max(1, int(height / smaller / 1.08))
        lines = _wrapped(words, face, room, rows)
        if all(_width(line, face) <= room for line in lines):
            break
    return tuple(Text(_cut(line, face, room), smaller, colour, face) for line in lines if line)


@lru_cache(256)
def face_for(words: str) -> Face | None:
    """A font that has every letter and can set them in the right order, if there is one."""
    words = _tidy(words)
    if _has(OWN_FONT, words):
        return OWN
    scripts = {unicodedata.name(letter, "?").split()[0] for letter in words if letter.isalpha()}
    shaped = scripts - PLAIN
    if len(shaped) > 1 or not shaped <= SHAPED.keys():
        return None
    script = SHAPED[next(iter(shaped))] if shaped else ""
    if script in RIGHT_TO_LEFT and (len(scripts) > 1 or any(map(str.isdigit, words))):
        return None  # SDL sets a line in one direction
    families = (*SYSTEM_FONTS, *(f"notosans{name.lower()}" for name in shaped))
    files = (_system_font(family) for family in families)
    return next((Face(file, script) for file in files if file and _has(file, words)), None)


def warm_up(scale: float) -> Iterator[None]:
    """Have the font outline its letters, one at a step, at the sizes of words that change during a game."""
    for size in (26, 30, 34, 44, 54, 76):
        for letter in digits + ascii_letters:
            Text(letter, size, CREAM, OWN).render(scale)
            yield


def _tidy(words: str) -> str:
    words = " ".join(unicodedata.normalize("NFC", words[:MOST_CHARACTERS]).split())
    return "".join(letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cf", "Cs"))


def _wrapped(words: str, face: Face, room: float, rows: int) -> list[str]:
    """At most `rows` lines. The last takes all that is left."""
    lines: list[str] = []
    for word in words.split():
        if lines and (len(lines) == rows or _width(f"{lines[-1]} {word}", face) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _cut(line: str, face: Face, room: float) -> str:
    while len(line) > 4 and (width := _width(line, face)) > room:
        line = line[: min(len(line) - 4, int(len(line) * room / width))].rstrip() + "..."
    return line


def _width(words: str, face: Face) -> int:
    return _font(face, MEASURE).size(words)[0]


def _stature(face: Face) -> float:
    """Other fonts are larger than ours at the same size."""
    return 1 if face == OWN else 0.85


@lru_cache(40)
def _font(face: Face, size: int) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(face.file, size)
    if face.script:
        font.set_script(face.script)
    if face.script in RIGHT_TO_LEFT:
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def _has(file: str, words: str) -> bool:
    return (file == OWN_FONT and words.isascii()) or None not in _glyphs(file).get_metrics(words)


@cache
def _glyphs(file: str) -> pygame.freetype.Font:
    """`pygame.font` answers for a missing glyph with its box, so FreeType is asked."""
    pygame.freetype.init()
    return pygame.freetype.Font(file, 8, ucs4=True)


@cache
def _system_font(family: str) -> str | None:
    with catch_warnings(action="ignore"):  # that the machine has no fontconfig
        return pygame.font.match_font(family, bold=True)
