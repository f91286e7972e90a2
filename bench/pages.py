"""How long each page takes when it must be made afresh, because a game has just been stored."""

from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from time import perf_counter

from bench.footprint import memory_mb
from bench.phones import HOST, serving
from bench.year import sample_game
from engine.contracts.messages import GAMES_ROUTE, TOKEN_FILE
from engine.record import format_record
from ratscrew.headless.rehearsal import as_batch

ROUNDS = 200
BASELINE = "/static/style.css"
# Game 1 is a Reflex run, and player 1 has played a quarter of all the games.
PAGES = (
    BASELINE,
    "/",
    "/tv",
    "/records",
    "/api/records",
    "/leaderboard",
    "/games/1",
    "/games/2",
    "/players/1",
)


def measure(data: Path) -> tuple[dict[str, list[float]], float]:
    """The milliseconds that each page took in each round, and the dashboard's memory at the end."""
    template = format_record(sample_game(Random(2)))
    times_ms: dict[str, list[float]] = {page: [] for page in PAGES}
    with serving(data) as (port, child), closing(HTTPConnection(HOST, port)) as connection:
        bearer = {"Authorization": f"Bearer {(data / TOKEN_FILE).read_text().strip()}"}

        def ask(method: str, path: str, body: bytes | None = None) -> float:
            began_s = perf_counter()
            connection.request(method, path, body, bearer)
            response = connection.getresponse()
            response.read()
            assert response.status == 200, path
            return 1000 * (perf_counter() - began_s)

        for round_ in range(ROUNDS):
            for index, page in enumerate(PAGES):
                ask("POST", GAMES_ROUTE, as_batch(template.replace(b"rehearsal", b"%d-%d" % (round_, index))))
                times_ms[page].append(ask("GET", page))
        return times_ms, memory_mb(child.pid)
