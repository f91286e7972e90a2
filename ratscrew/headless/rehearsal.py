"""A night played by bots on a virtual clock, through the dashboard's real table routes."""

from contextlib import closing
from pathlib import Path
from random import Random

import msgspec
from msgspec import Struct

from dashboard.store import database, nights, players, public
from dashboard.tournament.acts import Arrived, Planned
from dashboard.tournament.forecast import CHANGEOVER_S
from dashboard.tournament.night import Night, Plan
from dashboard.tournament.timeline import Timeline
from dashboard.web.app import create_app
from dashboard.web.state import clocks
from engine.bot_game import play_bots
from engine.bots import LEVELS
from engine.cards import SEATS, deal_out, seeded_deck
from engine.contracts.messages import (
    GAMES_ROUTE,
    LIVE_ROUTE,
    TOKEN_FILE,
    Batch,
    Live,
    Match,
    Orders,
    SentGame,
)
from engine.record import Header, Labels, Record, format_record


class Rehearsal(Struct, frozen=True):
    champion: str
    rounds: list[list[list[str]]]
    titles: list[str]  # of the rounds
    games: int
    seconds: int


def play_match(match: Match, random: Random) -> Record:
    """Bots stand in for the players, so the record does not call them bots."""
    seed, first = random.getrandbits(60), random.choice(list(match.names))
    labels = Labels(game=f"rehearsal-{seed}", names=match.names, match=match.id)
    header = Header(deal_out(seeded_deck(seed), match.names, first), first, match.rules, labels)
    return play_bots(header, dict.fromkeys(match.names, LEVELS["medium"]), random)[1]


def as_batch(*records: bytes) -> bytes:
    """From a table that keeps no journals, and so has no cursor."""
    return msgspec.msgpack.encode(Batch(tuple(map(SentGame, records))))


def rehearse_night(data: Path, field: int, plan: Plan, tables: int, seed: int) -> Rehearsal:
    random, now_s = Random(seed), 0.0
    client = create_app(data, clock=lambda: now_s).test_client()
    headers = {"Authorization": f"Bearer {(data / TOKEN_FILE).read_text().strip()}"}
    with closing(database.connect(data)) as db:
        with database.writing(db):
            entered = tuple(players.enrol(db, f"Player {number}") for number in range(1, field + 1))
            timeline = Timeline.replayed(Night(1, seed))
            nights.save(db, timeline, timeline.act(Arrived(entered)).act(Planned(plan, clocks.now())))
        playing: dict[str, tuple[float, Record]] = {}
        while True:
            for table in [f"Table {n}" for n in range(1, tables + 1) if f"Table {n}" not in playing]:
                live = msgspec.json.encode(Live(table, SEATS, "attract"))
                orders = msgspec.json.decode(
                    client.post(LIVE_ROUTE, data=live, headers=headers).data, type=Orders
                )
                if orders.match:
                    record = play_match(orders.match, random)
                    playing[table] = (now_s + CHANGEOVER_S + record.end_us / 1e6, record)
            if not playing:
                break
            now_s, record = playing.pop(min(playing, key=lambda table: playing[table][0]))
            answer = client.post(GAMES_ROUTE, data=as_batch(format_record(record)), headers=headers)
            assert answer.status_code == 200, answer.text
        night = nights.tonight(db)
        names = public.names(db, night.players)
    champion = night.champion
    assert champion
    rounds = [[[names[p] for p in group.players] for group in groups] for groups in night.rounds.values()]
    titles = [night.round_title(groups[0]) for groups in night.rounds.values()]
    return Rehearsal(names[champion], rounds, titles, sum(map(len, rounds)), round(now_s))
