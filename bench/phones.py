"""A bar full of phones polling the dashboard, on loopback."""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bench.footprint import free_port
from bench.year import sample_game
from engine.cards import SEATS
from engine.contracts.messages import GAMES_ROUTE, LIVE_ROUTE, Live
from engine.record import format_record
from engine.replay import replay
from ratscrew.headless.rehearsal import as_batch

HOST = "127.0.0.1"
POLLED = ("/", "/", "/", "/leaderboard", "/nights/1", "/records", "/api/records", "/tv")
ASSETS = ("/static/style.css", "/static/live.js", "/static/icon.svg")
TAP_EVERY_S = 20


class Load(Struct):
    polls_ms: list[float] = []
    pages_ms: list[float] = []  # a page with its style, script and icon
    failures: int = 0


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * (len(values) - 1))]


def run_phones(port: int, seconds: float, phones: int = 100, idle: int = 200, token: str = "") -> Load:
    """With the tables' token, a table plays too: three changes a second, and a finished game each second."""
    until_s = time.monotonic() + seconds
    return asyncio.run(_run(port, lambda: time.monotonic() < until_s, phones, idle, token))


def run_phones_while(port: int, flag: Path) -> Load:
    """For as long as that file is there."""
    return asyncio.run(_run(port, flag.exists, 100, 200, ""))


@contextmanager
def serving(data: Path, port: int = 0) -> Iterator[tuple[int, subprocess.Popen[bytes]]]:
    """The dashboard as a table starts it, and its port."""
    port = port or free_port()
    command = [sys.executable, "-P", "-m", "dashboard", str(data), HOST, str(port)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        deadline = time.monotonic() + 60
        while True:
            try:
                with closing(HTTPConnection(HOST, port, timeout=60)) as connection:
                    connection.request("GET", "/api/scores")
                    connection.getresponse().read()
                break
            except ConnectionError:
                if child.poll() is not None or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        yield port, child


async def _ask(
    link: tuple[asyncio.StreamReader, asyncio.StreamWriter], path: str, header: str = "", body: bytes = b""
) -> str:
    """Make one request, read all of its answer, and give its ETag."""
    reader, writer = link
    start = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {HOST}\r\nAccept-Encoding: gzip\r\n"
    writer.write(f"{start}{header}Content-Length: {len(body)}\r\n\r\n".encode() + body)
    head = (await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 10)).decode()
    if head[9:12] not in ("200", "304"):
        raise ConnectionError(head)
    if length := re.search(r"(?i)content-length: (\d+)", head):
        await reader.readexactly(int(length[1]))
    if "connection: close" in head.lower():
        writer.close()
    etag = re.search(r"(?i)etag: (\S+)", head)
    return etag[1] if etag else ""


async def _phone(port: int, goes_on: Callable[[], bool], random: Random, load: Load) -> None:
    page, etag, link = random.choice(POLLED), "", None
    due_s = time.monotonic() + random.random()
    while goes_on():
        await asyncio.sleep(due_s - time.monotonic())
        tapped = random.random() < 1 / TAP_EVERY_S
        opened = random.choice((page, f"/players/{random.randint(1, 64)}", f"/games/{random.randint(1, 99)}"))
        try:
            for path in (opened, *ASSETS) if tapped else (page,):
                if link is None or link[1].is_closing():
                    link = await asyncio.open_connection(HOST, port)
                etag = await _ask(link, path, f"If-None-Match: {etag}\r\n")
            (load.pages_ms if tapped else load.polls_ms).append(1000 * (time.monotonic() - due_s))
        except (OSError, EOFError):
            load.failures += 1
            link = None
        due_s += 1
    if link:
        link[1].close()


async def _table(port: int, goes_on: Callable[[], bool], token: str, load: Load) -> None:
    record = sample_game(Random(2))
    view, header = replay(record)[0].view(), f"Authorization: Bearer {token}\r\n"
    template, step = format_record(record), 0
    link = await asyncio.open_connection(HOST, port)
    while goes_on():
        step += 1
        live = Live("Bench", SEATS, "game", view=replace(view, counts=dict.fromkeys(SEATS, step % 13)))
        try:
            await _ask(link, LIVE_ROUTE, header, msgspec.json.encode(live))
            if step % 3 == 0:
                another = template.replace(b"rehearsal", b"%d" % time.monotonic_ns())
                await _ask(link, GAMES_ROUTE, header, as_batch(another))
        except (OSError, EOFError):
            load.failures += 1
        await asyncio.sleep(1 / 3)
    link[1].close()


async def _run(port: int, goes_on: Callable[[], bool], phones: int, idle: int, token: str) -> Load:
    load = Load()
    idlers = [await asyncio.open_connection(HOST, port) for _ in range(idle)]
    tables = [_table(port, goes_on, token, load)] if token else []
    await asyncio.gather(*tables, *(_phone(port, goes_on, Random(n), load) for n in range(phones)))
    for _, writer in idlers:
        writer.close()
    return load
