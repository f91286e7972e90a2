"""Guests' pages are made once for each change, and polled with an ETag."""

import gzip
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from threading import Lock

from flask import Response, current_app, request
from msgspec import Struct

from dashboard.store.database import reading
from dashboard.web.state import app_state

MAX_PAGES = 200
MOST_A_SECOND = 2  # times that polls have one page made


class Snapshot(Struct, frozen=True):
    state: object
    etag: str
    packed: bytes
    made_s: tuple[float, ...]  # when it and those just before it were made


class Snapshots:
    def __init__(self) -> None:
        self._pages: OrderedDict[str, Snapshot] = OrderedDict()
        self._making: set[str] = set()
        self._lock = Lock()

    def get(self, path: str, state: Callable[[], object], make: Callable[[], str], is_poll: bool) -> Snapshot:
        """A poll comes again in a second. So it takes the old page if a new one is on its way, or if
        the page is changing too fast to be worth following."""
        old, now_s = self._pages.get(path), app_state().clock()
        made_s = tuple(each for each in old.made_s if now_s - each < 1) if old else ()
        if old and is_poll and (path in self._making or len(made_s) >= MOST_A_SECOND):
            return old
        with reading(app_state().db):
            now = state()
            if old and old.state == now:
                return old
            self._making.add(path)
            try:
                body = make().encode()
                page = Snapshot(now, sha256(body).hexdigest()[:20], gzip.compress(body, 3), (*made_s, now_s))
                self._keep(path, page)
            finally:
                self._making.discard(path)
        return page

    def _keep(self, path: str, page: Snapshot) -> None:
        with self._lock:
            self._pages[path] = page
            self._pages.move_to_end(path)
            if len(self._pages) > MAX_PAGES:
                self._pages.popitem(last=False)


def snapshot(
    live: bool = False, kind: str = "text/html"
) -> Callable[[Callable[..., str]], Callable[..., Response]]:
    """Serve a view from its snapshot until the scores change or, if it is `live`, a table does."""

    def state() -> object:
        tables = app_state().tables
        return app_state().house_records(), (tables.live(), app_state().guest_url) if live else tables.seats()

    def decorate(view: Callable[..., str]) -> Callable[..., Response]:
        @wraps(view)
        def serve(**arguments: int) -> Response:
            snapshots, is_poll = (
                current_app.extensions["snapshots"],
                bool(request.if_none_match) and kind == "text/html",
            )
            page = snapshots.get(request.path, state, lambda: view(**arguments), is_poll)
            headers = {"Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
            response = Response(page.packed, headers=headers, mimetype=kind)
            response.set_etag(page.etag, weak=True)
            if request.accept_encodings["gzip"]:
                response.content_encoding = "gzip"
            else:
                response.data = gzip.decompress(page.packed)
            response.make_conditional(request)
            return response

        return serve

    return decorate
