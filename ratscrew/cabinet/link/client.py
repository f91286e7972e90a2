"""Asking a dashboard over HTTP, and telling its answers from those of anything else at its address."""

from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

import msgspec

from engine.contracts.messages import Refusal

TIMEOUT_S = 10
MAX_ANSWER = 1_000_000
MAX_WORDS = 200

Answer = TypeVar("Answer")


class Dashboard(Protocol):
    url: str
    is_own: bool
    last_error: str | None  # why it does not answer, if that is known

    @property
    def token(self) -> str: ...


@dataclass
class OtherDashboard:
    url: str
    token: str
    is_own: bool = False
    last_error: str | None = None


@dataclass
class Refused(Exception):
    status: int
    words: str  # the dashboard's own


class Stranger(Exception):
    """Something answered, but not as our dashboard does."""


def post(dashboard: Dashboard, route: str, body: bytes) -> tuple[int, bytes]:
    """The answer's status and body. Raises `OSError` if there is none."""
    url = urlsplit(dashboard.url)
    connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
    headers = {"Authorization": f"Bearer {dashboard.token}".encode()}
    try:
        with closing(connect(url.netloc, timeout=TIMEOUT_S)) as connection:
            connection.request("POST", url.path.rstrip("/") + route, body, headers)
            response = connection.getresponse()
            return response.status, response.read(MAX_ANSWER)
    except (HTTPException, ValueError) as error:
        raise ConnectionError from error


def understood(status: int, body: bytes, kind: type[Answer]) -> Answer:
    try:
        if status == 200:
            return msgspec.json.decode(body, type=kind)
        words = msgspec.json.decode(body, type=Refusal).error
    except (ValueError, RecursionError):
        raise Stranger from None
    raise Refused(status, "".join(filter(str.isprintable, words))[:MAX_WORDS])
