"""Words for the whole table: the banner, the heading and notices."""

from engine.races import in_ms
from engine.view import View
from engine.wiring import SERVICE
from engine.wording import counted, titled
from hardware.keyboard import KEYS
from hardware.screen.frame import Frame
from hardware.screen.lettering import paragraph, write
from hardware.screen.palette import ALARM, CREAM, GOLD, INK, PALE
from hardware.screen.pen import Pen
from hardware.screen.seats import BURN_REASONS, BURN_US
from hardware.screen.shapes import plate, slab

NOTICE_US = 4_000_000  # for each of several
SECOND_US = 1_000_000


def banner(pen: Pen, frame: Frame) -> None:
    headline, detail = _banner_words(frame)
    if headline and detail:
        write(pen, headline, 0, -20, 54, GOLD, width=700)
        write(pen, detail, 0, 30, 34, width=700)
    else:
        paragraph(pen, headline or detail, 0, 0, 44, 700, 106, GOLD if headline else CREAM)


def _banner_words(frame: Frame) -> tuple[str, str]:
    scene, view = frame.scene, frame.scene.view
    if scene.phase == "lobby":
        if any(not player.bot for player in scene.players.values()):
            return "Tap FLIP to start", scene.caption or "Hold FLIP for other rules"
        return "SLAP to join", scene.caption or "Up to four play. Alone, you get a bot."
    if scene.phase == "call":
        return "Take your seats", scene.caption or "The match starts when all have slapped"
    if scene.phase == "paused":
        waiting = any(not player.ready for player in scene.players.values())
        return (
            "Paused",
            "Play goes on when everyone is ready" if waiting else "Every card stays where it is",
        )
    if view is None:
        return "", scene.caption
    if scene.phase == "attract" and scene.caption:
        return "", scene.caption
    if view.places:
        prompt = scene.caption or "FLIP for a rematch · SLAP for the lobby"
        return f"{frame.called(view.places[0])} wins!", prompt if scene.phase == "result" else ""
    return _banner_words_in_play(frame, view)


def _banner_words_in_play(frame: Frame, view: View) -> tuple[str, str]:
    taken, burn, race = view.taken, view.burn, view.race
    if burn and (not taken or burn.t_us >= taken.t_us) and frame.before(burn.t_us + BURN_US):
        cost = f"burns {counted(burn.count, 'card')}" if burn.count else "slapped wrongly"
        return f"{frame.called(burn.seat)} {cost}", BURN_REASONS[burn.reason]
    if view.challenger and view.turn and view.chances:
        return (
            f"{counted(view.chances, 'chance')} left",
            f"{frame.called(view.turn)} must answer the challenge",
        )
    if view.pile:
        return "", ""
    if not taken:
        return "", f"{frame.called(view.turn)} flips first" if view.turn else ""
    if not race or taken.reason == "challenge":
        how = "The challenge was not answered"
    elif frame.scene.in_doubt:
        how = "The race is in doubt"
    elif race.is_dead_heat(frame.scene.resolution_us):
        how = "Dead heat, decided by the rule"
    else:
        how = (
            f"First by {in_ms(race.margin_us)}"
            if race.margin_us
            else f"In {in_ms(race.slaps[0].reaction_us)}"
        )
    return f"{frame.called(taken.seat)} takes the pile", how


def heading(pen: Pen, frame: Frame) -> None:
    scene = frame.scene
    headline, colour, detail = "RATSCREW", GOLD, titled(scene.title) if scene.view else ""
    if scene.phase == "attract":
        detail = "Demo · SLAP to play"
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
    notices = frame.scene.notices
    if not notices:
        return
    index = -frame.steps_to(0, NOTICE_US) % len(notices) if len(notices) > 1 else 0
    pen.put(plate(480, 130, ALARM))
    pen.put(slab(40, 40, 20, ALARM), -200, 0)
    write(pen, "!", -200, 0, 34, INK)
    if len(notices) > 1:
        write(pen, f"{index + 1}/{len(notices)}", -200, 40, 26, ALARM)
    paragraph(pen, notices[index], 28, 0, 30, 390, 116)
