"""Words for the whole table: the banner, the heading and notices."""

from engine.contracts.wiring import SERVICE
from engine.patterns import PATTERNS
from engine.races import Race, in_ms
from engine.reflex import END_US, REFLEX, score_of
from engine.view import View
from engine.wording import counted, ranks, slowed, titled
from hardware.keyboard import KEYS
from hardware.screen.drawing.frame import SECOND_US, Frame
from hardware.screen.drawing.layouts import Spot
from hardware.screen.drawing.lettering import paragraph, write
from hardware.screen.drawing.palette import ALARM, CREAM, GOLD, INK, NIGHT, PALE
from hardware.screen.drawing.pen import Pen, reused
from hardware.screen.drawing.shapes import slab
from hardware.screen.pages import reflex
from hardware.screen.pages.seats import BURN_REASONS, BURN_US

NOTICE_US = 4_000_000  # for each of several
OUT_US = 2_500_000


def banners(pen: Pen, frame: Frame, spots: tuple[Spot, ...]) -> None:
    headline, detail = _banner_words(frame)
    for spot in spots:
        _banner(pen.at(*spot), headline, detail)


@reused
def _banner(pen: Pen, headline: str, detail: str) -> None:
    if headline and detail:
        write(pen, headline, 0, -20, 54, GOLD, width=700)
        write(pen, detail, 0, 30, 34, width=700)
    else:
        paragraph(pen, headline or detail, 0, 0, 44, 700, 106, GOLD if headline else CREAM)


def _banner_words(frame: Frame) -> tuple[str, str]:
    scene, view = frame.scene, frame.scene.view
    if scene.phase == "lobby":
        if any(not player.bot for player in scene.players.values()):
            what = "Whoever taps plays" if scene.title == REFLEX else f"{titled(scene.title)} rules"
            return "Tap FLIP to start", f"{what} · hold FLIP to change"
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
    if view.places:
        prompt = _what_next(frame, "FLIP for a rematch")
        return f"{frame.called(view.places[0])} wins!", prompt if scene.phase == "result" else _why_won(view)
    return _words_in_play(frame, view)


def _what_next(frame: Frame, again: str) -> str:
    return frame.scene.caption or f"{again} · SLAP for the lobby"


def _why_won(view: View) -> str:
    winner, second = view.places[:2]
    if view.stopped:
        return "No person is left in the game"
    if second in view.out:
        return ""
    is_tied = view.counts[winner] == view.counts[second]
    return "Level on cards, so by the tie-break" if is_tied else "With the most cards"


def _words_in_play(frame: Frame, view: View) -> tuple[str, str]:
    scene, taken, burn, out = frame.scene, view.taken, view.burn, view.went_out
    if pattern := PATTERNS.get(scene.hint):
        return f"{pattern.words}! SLAP it", pattern.meaning
    if scene.last_call:
        return "Anybody there?", "Press a button, or the game ends"
    if view.turn in scene.warned:
        return f"{frame.called(view.turn)}, still there?", "FLIP, or a bot will stand in"
    latest_us = max(each.t_us if each else 0 for each in (taken, burn, out))
    if out and out.t_us == latest_us and frame.before(out.t_us + OUT_US):
        way_back = "SLAP a pattern to get back in" if out.seat in view.hopefuls else "No cards left"
        return f"{frame.called(out.seat)} is out!", way_back
    if burn and burn.t_us == latest_us and frame.before(burn.t_us + BURN_US):
        cost = f"burns {counted(burn.count, 'card')}" if burn.count else "slapped wrongly"
        return f"{frame.called(burn.seat)} {cost}", BURN_REASONS[burn.reason]
    if view.challenger and view.turn and view.chances:
        return (
            f"{counted(view.chances, 'chance')} left",
            f"Answer with {ranks(scene.rules.chances)}",
        )
    if view.is_challenge_lost and scene.rules.last_look_ms:
        return "Last look", "SLAP only if there is a pattern"
    if view.pile:
        return "", ""
    if not taken:
        return "", f"{frame.called(view.turn)} flips first" if view.turn else ""
    what = "is back in!" if taken.back_in else f"takes {counted(taken.count, 'card')}"
    return f"{frame.called(taken.seat)} {what}", _how(frame, view.taking_race)


def _how(frame: Frame, race: Race | None) -> str:
    if not race:
        return "Challenge won"
    if frame.scene.in_doubt:
        return "The race is in doubt"
    if race.is_dead_heat(frame.scene.resolution_us):
        return f"Dead heat, decided by {race.decider}"
    held = next((slap for slap in race.slaps if slap.delay_us), None)
    if held and not frame.scene.rules.handicap_ms:
        return f"{frame.called(held.seat)} flipped on it: {slowed(held.delay_us)}"
    if held and race.margin_us:
        return f"By {in_ms(race.margin_us)}, with the handicap"
    return f"First by {in_ms(race.margin_us)}" if race.margin_us else f"In {in_ms(race.slaps[0].reaction_us)}"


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
    elif scene.phase == "game" and scene.rules.flip_limit and scene.view:
        left = scene.rules.flip_limit - scene.view.flips
        headline = f"{counted(left, 'flip')} left" if left > 0 else "LAST PILE"
        colour = CREAM if left > 15 else ALARM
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
