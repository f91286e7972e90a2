"""The boards that teach the rules in force."""

from engine.patterns import PATTERNS
from engine.rules import Rules
from engine.wording import counted
from hardware.screen.cards import token
from hardware.screen.lettering import paragraph, write
from hardware.screen.palette import CREAM, GOLD, PALE
from hardware.screen.pen import Pen, reused
from hardware.screen.shapes import plate, slab


def board(pen: Pen, title: str, colour: str = GOLD) -> None:
    pen.put(plate(380, 350))
    write(pen, title, 0, -140, 30, colour, width=340)


@reused
def pattern_board(pen: Pen, rules: Rules) -> None:
    patterns = rules.patterns
    board(pen, "SLAP THESE" if patterns else "NOTHING TO SLAP")
    pitch = min(110, 272 // max(1, len(patterns)))
    zoom = min(0.8, pitch / 100)
    for row, name in enumerate(patterns):
        y = 24 + (row - (len(patterns) - 1) / 2) * pitch
        example = PATTERNS[name].sample.split()
        write(pen, PATTERNS[name].words, -166, y, 30, CREAM, 1, 330 - int(len(example) * 69 * zoom))
        for back, card in enumerate(reversed(example)):
            token(pen.at(166, y, zoom=zoom), card, -32 - 69 * back, 0)


@reused
def challenge_board(pen: Pen, rules: Rules) -> None:
    chances = rules.chances
    if not chances:
        house_rules(pen, rules)
        return
    board(pen, "CHALLENGES")
    zoom = min(0.8, 4.2 / len(chances))
    row = pen.at(0, -56, zoom=zoom)
    for index, (rank, count) in enumerate(chances.items()):
        x = (index - (len(chances) - 1) / 2) * (100 if len(chances) < 5 else 80)
        token(row, rank + "SHCD"[index % 4], x, 0)
        write(row, str(count), x, 88, 54, GOLD)
    paragraph(pen, "chances to answer with another of these", 0, 100, 26, 290, 90, PALE)


@reused
def how_to_play(pen: Pen) -> None:
    lines = ["FLIP on your turn", "SLAP a pattern first", "Take the pile", "Win all the cards"]
    _listed(pen, "HOW TO PLAY", lines)


@reused
def house_rules(pen: Pen, rules: Rules) -> None:
    lines = [f"Wrong slap: {counted(rules.burn, 'card')}"]
    lines += [f"Lockout: {rules.lockout_ms / 1000:g} s"] if rules.lockout_ms else []
    lines += [f"Slap within {rules.slap_window_ms / 1000:g} s"] if rules.slap_window_ms else []
    lines += [f"Auto flip after {rules.auto_flip_ms / 1000:g} s"] if rules.auto_flip_ms else []
    lines += (
        [f"Time limit: {rules.time_limit_s // 60}:{rules.time_limit_s % 60:02}"] if rules.time_limit_s else []
    )
    lines.append(f"Slap back in: {rules.slap_back_in}")
    _listed(pen, "HOUSE RULES", lines)


def _listed(pen: Pen, title: str, lines: list[str]) -> None:
    board(pen, title)
    for row, line in enumerate(lines):
        y = 20 + (row - (len(lines) - 1) / 2) * min(62, 260 // len(lines))
        pen.put(slab(8, 8, 4, GOLD), -154, y)
        write(pen, line, -134, y, 30, CREAM, 1, 305)
