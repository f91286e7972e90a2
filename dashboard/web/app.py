"""The Flask application."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from flask import Flask, Response
from werkzeug.routing import IntegerConverter

from dashboard.store import public
from dashboard.tournament.formats import FORMATS
from dashboard.web import access, assets, refusals, table_routes
from dashboard.web.operator import OPERATOR
from dashboard.web.page_cache import PageCache
from dashboard.web.public import PUBLIC
from dashboard.web.state import clocks
from dashboard.web.state.app_state import AppState
from engine.high_scores import CATEGORIES, SPANS
from engine.patterns import PATTERNS
from engine.races import coarseness, in_ms
from engine.reflex import CHANCES
from engine.slap_times import RULE
from engine.wording import PLACES, counted, ordinal, player_name

POLICY = "default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'"


class _Number(IntegerConverter):
    regex = r"[0-9]{1,15}"  # more would overflow SQLite's integers


def create_app(
    data: Path, host: str = "127.0.0.1", port: int = 0, clock: Callable[[], float] = clocks.uptime_s
) -> Flask:
    app = Flask(__name__, static_folder=None)
    state = AppState(data, host, port, clock)
    app.extensions.update(state=state, page_cache=PageCache())
    app.teardown_appcontext(state.end_request)
    app.url_map.converters["int"] = _Number
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        ms=in_ms, coarseness=coarseness, duration=_duration, when=clocks.when, number="{:,}".format
    )
    app.jinja_env.globals.update(FORMATS=FORMATS, PATTERNS=PATTERNS, PLACES=PLACES, player_name=player_name)
    app.jinja_env.globals.update(CATEGORIES=CATEGORIES, SPANS=SPANS, CHANCES=CHANCES, counted=counted)
    app.jinja_env.filters.update(by_name=_by_name, ordinal=ordinal)
    app.jinja_env.globals.update(SLAP_RULE=RULE, is_tonight=state.is_tonight)
    app.jinja_env.globals.update(merged_name=lambda player: public.merged_name(state.db, player))
    # Links would take a third of a page's time. For the cache's sake, templates name endpoints in full.
    app.jinja_env.globals["url_for"] = lru_cache(2048)(app.url_for)
    access.guard(app, state.upkeep.cookie_key)
    assets.serve(app)
    for routes in (*PUBLIC, *OPERATOR, table_routes.routes):
        app.register_blueprint(routes)
    app.register_error_handler(Exception, refusals.refuse)
    app.after_request(_protect)
    return app


def _duration(seconds: int) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min" if seconds >= 60 else f"{seconds} s"


def _by_name(names: dict[int, str]) -> list[tuple[int, str]]:
    """With É among the Es."""
    return sorted(names.items(), key=lambda item: normalize("NFKD", item[1].casefold()))


def _protect(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
