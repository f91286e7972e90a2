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


class Snapshot(Struct, frozen=True):
    state: object
    etag: str
    packed: bytes


class Snapshots:
    def __init__(self) -> None:
        self._pages: OrderedDict[str, Snapshot] = OrderedDict()
        self._lock = Lock()

    def get(self, path: str, state: Callable[[], object], make: Callable[[], str]) -> Snapshot:
        page = self._pages.get(path)
        if page and page.state == state():
            return page
        with self._lock, reading(app_state().db):  # so that a crowd of phones does not each make the page
            page, now = self._pages.get(path), state()
            if not page or page.state != now:
                body = make().encode()
                page = self._pages[path] = Snapshot(
                    now, sha256(body).hexdigest()[:20], gzip.compress(body, 3)
                )
                self._pages.move_to_end(path)
                if len(self._pages) > MAX_PAGES:
                    self._pages.popitem(last=False)
            return page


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
            page = current_app.extensions["snapshots"].get(request.path, state, lambda: view(**arguments))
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
