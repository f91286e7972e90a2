"""Words for the whole table: the banner, the heading and notices."""

from operator import attrgetter
from typing import NamedTuple

from engine.contracts.scene import DEALT_US, LAST_FLIPS, stakes
from engine.contracts.wiring import SERVICE
from engine.events import Taken
from engine.patterns import PATTERNS
from engine.reflex import END_US, score_of
from engine.view import View
from engine.wording import counted, either, ranks, titled
from hardware.keyboard import KEYS
from hardware.screen.drawing.frame import SECOND_US, Frame
from hardware.screen.drawing.layouts import Spot
from hardware.screen.drawing.lettering import paragraph, write
from hardware.screen.drawing.palette import ALARM, CREAM, GOLD, INK, NIGHT, PALE, SEAT, WINE
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import slab
from hardware.screen.pages import reflex
from hardware.screen.pages.play import heat
from hardware.screen.pages.seats import BURN_REASONS

NOTICE_US = 4_000_000  # for each of several
NEWS_US = 1_500_000


class Banner(NamedTuple):
    headline: str
    detail: str = ""
    colour: str = GOLD  # of the headline
    ribbon: str = ""  # the colour of one that is behind the words


def banners(pen: Pen, frame: Frame, spots: tuple[Spot, ...]) -> None:
    scene, view = frame.scene, frame.scene.view
    in_play = scene.phase == "game" and view and not view.places
    banner = _in_play(frame, view) if view and in_play else Banner(*_banner_words(frame))
    for spot in spots:
        _banner(pen.at(*spot), banner)


@reused
def _banner(pen: Pen, banner: Banner) -> None:
    headline, detail, colour, ribbon = banner
    if ribbon:
        pen.put(slab(600, 96, 22, ribbon), 0, 4)
    if headline and detail:
        write(pen, headline, 0, -16 if ribbon else -20, 54, colour, width=570 if ribbon else 700)
        write(pen, detail, 0, 28, 34, colour if ribbon else CREAM, width=570 if ribbon else 700)
    else:
        paragraph(pen, headline or detail, 0, 0, 44, 700, 106, colour if headline else CREAM)


def _banner_words(frame: Frame) -> tuple[str, str]:
    scene, view = frame.scene, frame.scene.view
    if scene.phase == "lobby":
        if any(not player.bot for player in scene.players.values()):
            return f"Tap FLIP to play {titled(scene.title)}", "Keep it held to go through the games"
        return "SLAP to join", "Play with friends. Alone, you get a bot."
    if scene.phase == "call":
        return "Take your seats", scene.caption or "The match starts when all have slapped"
    if scene.phase == "paused":
        waiting = any(not player.ready for player in scene.players.values())
        return (
            "Paused",
            "Play goes on when everyone is ready" if waiting else "Every card stays where it is",
        )
    if view is None and scene.phase == "attract":
        return "Can you beat that?", "SLAP to play"
    if view is None:
        return "", scene.caption
    if scene.solo and scene.phase == "result":
        feat = "has played" if scene.hides_score else f"scores {score_of(scene.solo.slaps):,}"
        return f"{frame.called(scene.solo.seat)} {feat}", _what_next(frame, "FLIP to go again")
    if scene.solo:
        return reflex.banner_words(frame, scene.solo)
    if scene.phase == "attract":
        headline, _, detail = scene.caption.partition("\n")
        return headline, detail
    prompt = _what_next(frame, "FLIP for a rematch")
    return f"{frame.called(view.places[0])} wins!", prompt if scene.phase == "result" else _why_won(view)


def _what_next(frame: Frame, again: str) -> str:
    return frame.scene.caption or f"{again} · SLAP for the lobby"


def _why_won(view: View) -> str:
    winner, second = view.places[:2]
    if view.stopped:
        return "No person is left in the game"
    if second in view.out:
        return "With every card"
    is_tied = view.counts[winner] == view.counts[second]
    return "Level on cards, so by the tie-break" if is_tied else "With the most cards"


def _in_play(frame: Frame, view: View) -> Banner:
    scene, taken, burn, out = frame.scene, view.taken, view.burn, view.went_out
    if pattern := PATTERNS.get(scene.hint):
        return Banner(f"{pattern.words}! SLAP it", pattern.meaning)
    if scene.last_call:
        return Banner("Anybody there?", "Press a button, or the game ends")
    if view.turn in scene.warned:
        return Banner(f"{frame.called(view.turn)}, still there?", "FLIP, or a bot will stand in")
    latest_us = max(each.t_us if each else 0 for each in (taken, burn, out))
    if out and out.t_us == latest_us and frame.before(out.t_us + NEWS_US):
        way_back = "SLAP a pattern to get back in" if out.seat in view.hopefuls else "No cards left"
        return Banner(f"{frame.called(out.seat)} is out!", way_back, ALARM)
    if burn and burn.t_us == latest_us and frame.before(burn.t_us + NEWS_US):
        cost = f"burns {counted(burn.count, 'card')}" if burn.count else "slapped wrongly"
        # A rule, and not a verdict, since the next card may come while it is up.
        names = either(PATTERNS[name].words.lower() for name in scene.rules.patterns)
        why = f"Only {names}" if names and burn.reason == "no_pattern" else BURN_REASONS[burn.reason]
        return Banner(f"{frame.called(burn.seat)} {cost}", why, ALARM)
    if view.challenger and view.chances:
        left = "LAST CHANCE" if view.chances == 1 else f"{view.chances} chances"
        ink = CREAM if view.chances == 1 else INK
        return Banner(left, f"to turn up {ranks(scene.rules.chances)}", ink, heat(view.chances))
    if view.challenger and scene.rules.last_look_ms:
        return Banner("Last look", f"{frame.called(view.challenger)} takes it, unless there is a pattern")
    if taken and not view.pile:
        what = "is back in" if taken.back_in else f"takes {counted(taken.count, 'card')}"
        mark = "!" if taken.back_in or stakes(taken.count) else ""
        return Banner(
            f"{frame.called(taken.seat)} {what}{mark}", _how(frame, view, taken), SEAT[taken.seat], NIGHT
        )
    if (left_flips := scene.flips_left) is not None and left_flips <= LAST_FLIPS:
        return Banner(_to_go(left_flips), "Most cards wins", CREAM, WINE)
    if view.turn and not view.flips and not (scene.counts_in and frame.before(DEALT_US)):
        return Banner("", f"{frame.called(view.turn)} flips first")
    return Banner("")


def _how(frame: Frame, view: View, taken: Taken) -> str:
    cheer = "What a pile! " * (stakes(taken.count) == 2)
    if not (race := view.taking_race):
        return f"{cheer}Challenge won"
    first = min(race.slaps, key=attrgetter("reaction_us"))
    if first.delay_us and not frame.scene.rules.handicap_ms:
        return f"{frame.called(first.seat)} was slowed for flipping on it"
    if first.seat != taken.seat and first.delay_us:
        return f"{frame.called(first.seat)} was first, but is slowed"
    return f"{cheer}{PATTERNS[race.pattern].words}!"


def _to_go(flips: int) -> str:
    return f"{counted(flips, 'flip')} left" if flips else "LAST PILE"


def heading(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    headline, colour, detail = "RATSCREW", GOLD, titled(scene.title) if scene.view else ""
    if scene.phase == "attract":
        detail = "Demo · SLAP to play"
    elif scene.view and scene.view.stopped:
        detail = "Ended early: no person left in"
    elif scene.phase == "reflex":
        left = min(frame.steps_to(END_US, SECOND_US), 60) if frame.before(END_US) else 0
        headline, colour = f"{left // 60}:{left % 60:02}", CREAM if left > 10 else ALARM
    elif scene.flips_left is not None:
        headline, colour = _to_go(scene.flips_left), CREAM if scene.flips_left > LAST_FLIPS else ALARM
    elif scene.phase == "game" and scene.rules.time_limit_s:
        limit_us = scene.rules.time_limit_s * SECOND_US
        left = min(frame.steps_to(limit_us, SECOND_US), scene.rules.time_limit_s)
        headline = f"{left // 60}:{left % 60:02}" if left > 0 else "OVERTIME"
        colour = CREAM if left > 10 else ALARM
    if scene.view:
        write(pen, headline, 0, -30 if frame.keys else -18, 54, colour)
        write(pen, detail, 0, 13 if frame.keys else 32, 30, width=470)
    if frame.keys:
        job = "pauses" if scene.phase == "game" else "is the service button"
        write(pen, f"{KEYS[SERVICE].label} {job} · Esc quits", 0, 47 if scene.view else 0, 26, PALE)


def notice(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    notices = scene.notices + (() if scene.phase in ("game", "paused", "reflex") else scene.faults)
    if not notices:
        return
    index = -frame.steps_to(0, NOTICE_US) % len(notices) if len(notices) > 1 else 0
    pen.put(slab(474, 124, 22, NIGHT, ALARM))
    pen.put(slab(40, 40, 20, ALARM), -200, 0)
    write(pen, "!", -200, 0, 34, INK)
    if len(notices) > 1:
        write(pen, f"{index + 1}/{len(notices)}", -200, 40, 26, ALARM)
    paragraph(pen, notices[index], 28, 0, 30, 390, 116)
