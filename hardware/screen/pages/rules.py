"""The sidebars that teach the rules in force."""

from engine.patterns import PATTERNS, Pattern
from engine.rules import Rules
from engine.wording import counted
from hardware.screen.art.cards import token
from hardware.screen.drawing.lettering import paragraph, write
from hardware.screen.drawing.palette import CREAM, GOLD, PALE
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import plate, slab

COMEBACKS = {
    "never": ["No cards? You are out"],
    "once": ["Out? One try to slap in"],
    "always": ["Out? Slap back in"],
}


def sidebar(pen: Pen, title: str) -> None:
    pen.put(plate(380, 350))
    write(pen, title, 0, -140, 30, GOLD, width=340)


@reused
def pattern_sidebar(pen: Pen, rules: Rules, samples: bool = True) -> None:
    patterns = [PATTERNS[name] for name in rules.patterns]
    sidebar(pen, "SLAP THIS" if len(patterns) == 1 else "SLAP THESE")
    if len(patterns) == 1:
        _sample(pen.at(0, -12, zoom=min(2, 4.8 / len(patterns[0].sample.split()))), patterns[0], 0)
        write(pen, patterns[0].meaning, 0, 126, 34, width=340)
        return
    pitch = min(130, 280 // len(patterns))
    for row, pattern in enumerate(patterns):
        line = pen.at(0, 24 + (row - (len(patterns) - 1) / 2) * pitch)
        if not samples:
            if pitch > 90:
                write(line, pattern.words, 0, -20, 44, width=340)
            write(line, pattern.meaning, 0, 24 * (pitch > 90), 34, PALE if pitch > 90 else CREAM, width=340)
        elif pitch > 90:
            _row(line.at(0, -18), pattern.words, pattern, pitch / 180)
            write(line, pattern.meaning, -166, 30, 26, PALE, 1, 330)
        else:
            _row(line, pattern.meaning, pattern, pitch / 110)


def _row(pen: Pen, words: str, pattern: Pattern, zoom: float) -> None:
    write(pen, words, -166, 0, 30, CREAM, 1, 330 - int(len(pattern.sample.split()) * 69 * zoom))
    _sample(pen.at(170, 0, zoom=zoom), pattern, -1)


def _sample(pen: Pen, pattern: Pattern, lean: int) -> None:
    cards = pattern.sample.split()
    for index, card in enumerate(cards):
        token(pen, card, 69 * (index + 0.5 + (lean - 1) * len(cards) / 2), 0)


@reused
def challenge_sidebar(pen: Pen, rules: Rules) -> None:
    chances = rules.chances
    sidebar(pen, "CHALLENGES")
    zoom = min(0.8, 4.2 / len(chances))
    row = pen.at(0, -56, zoom=zoom)
    for index, (rank, count) in enumerate(chances.items()):
        x = (index - (len(chances) - 1) / 2) * (100 if len(chances) < 5 else 80)
        token(row, rank + "SHCD"[index % 4], x, 0)
        write(row, str(count), x, 88, 54, GOLD)
    paragraph(pen, "chances to answer with another of these", 0, 100, 26, 290, 90, PALE)


@reused
def how_to_play(pen: Pen, rules: Rules) -> None:
    goal = "Hold the most cards" if rules.time_limit_s or rules.flip_limit else "Win all the cards"
    lines = ["FLIP on your turn", *["SLAP a pattern first"] * bool(rules.patterns), "Take the pile", goal]
    listed(pen, "HOW TO PLAY", lines)


@reused
def house_rules(pen: Pen, rules: Rules) -> None:
    lines = [f"Wrong slap: {counted(rules.burn, 'card')}"]
    lines += [f"Lockout: {rules.lockout_ms / 1000:g} s"] if rules.lockout_ms else []
    lines += [f"Slap within {rules.slap_window_ms / 1000:g} s"] if rules.slap_window_ms else []
    lines += [f"Auto flip after {rules.auto_flip_ms / 1000:g} s"] if rules.auto_flip_ms else []
    lines += (
        [f"Time limit: {rules.time_limit_s // 60}:{rules.time_limit_s % 60:02}"] if rules.time_limit_s else []
    )
    lines += [f"Ends after {rules.flip_limit} flips"] if rules.flip_limit else []
    lines += ["Win races, slap slower"] if rules.handicap_ms else []
    lines += COMEBACKS[rules.slap_back_in]
    if rules.slap_back_in == "always":
        wait_ms = rules.out_lockout_ms
        lines += [f"Miss while out: {wait_ms / 1000:g} s" if wait_ms else "Miss, and you stay out"]
    listed(pen, "HOUSE RULES", lines)


def listed(pen: Pen, title: str, lines: list[str]) -> None:
    sidebar(pen, title)
    for row, line in enumerate(lines):
        y = 20 + (row - (len(lines) - 1) / 2) * min(62, 260 // len(lines))
        pen.put(slab(8, 8, 4, GOLD), -154, y)
        write(pen, line, -134, y, 30, CREAM, 1, 305)
