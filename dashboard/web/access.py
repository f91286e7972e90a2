"""Who may do what, and send how much: guests offer names, tables have the token, and the operator the PIN."""

from collections.abc import Mapping
from hmac import compare_digest

from flask import Flask, abort, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect, generate_csrf
from itsdangerous import TimestampSigner, URLSafeTimedSerializer
from werkzeug import Response

from dashboard import signup
from dashboard.store import keys
from dashboard.web.public import PUBLIC
from dashboard.web.state.app_state import app_state
from dashboard.web.state.rate_limit import RateLimit
from engine.contracts.messages import MAX_BATCH_BYTES

TRIES_AN_ADDRESS = 5
TRIES_IN_ALL = 30
FORM_BYTES = 8192
_PUBLIC = {routes.name for routes in PUBLIC}
_MORE_BYTES: dict[str | None, int] = {
    "table.live": 65_536,
    "table.finished_games": MAX_BATCH_BYTES,
    # A list comes back as a field of the preview's form, where a byte may take three.
    "previewing.preview": 4 * signup.MAX_BYTES,
    "previewing.sign_up": 4 * signup.MAX_BYTES,
}


class _TimelessSigner(TimestampSigner):
    def get_timestamp(self) -> int:
        return 0


class _Sessions(SecureCookieSessionInterface):
    """Flask's cookies carry the time, so a jump of the wall clock would sign the operator out."""

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        key = app.config["SECRET_KEY"]
        return URLSafeTimedSerializer(key, salt=self.salt, serializer=self.serializer, signer=_TimelessSigner)


def guard(app: Flask, cookie_key: str) -> None:
    """Close every route to guests, except to read the public pages, to offer a name and to sign in."""
    app.config.update(
        SECRET_KEY=cookie_key,
        SESSION_COOKIE_NAME="ratscrew",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
        MAX_FORM_MEMORY_SIZE=None,
    )
    app.session_interface = _Sessions()
    app.extensions["tries"] = RateLimit(TRIES_AN_ADDRESS, TRIES_IN_ALL)
    csrf = CSRFProtect(app)

    @app.template_global()
    def form_token() -> str:
        """One for the whole session, so that a page is the same until something happens."""
        return str(session.setdefault("form", generate_csrf()))

    @app.before_request
    def check() -> Response | None:
        reads = request.method in ("GET", "HEAD", "OPTIONS")
        if not _is_allowed():
            if request.blueprint == "table":
                abort(401, "this table's token is wrong. Copy it from the operator's page.")
            if not reads:
                abort(403, "Only the operator may do that. Sign in first.")
            return redirect(url_for("sign_in.sign_in"))
        if request.endpoint and (request.content_length or 0) > _MORE_BYTES.get(request.endpoint, FORM_BYTES):
            abort(413)
        # A guest's name needs no CSRF token: it does nothing until the table or the host accepts it.
        if request.endpoint and not reads and request.blueprint not in ("table", *_PUBLIC):
            csrf.protect()
        return None


def allowed_bytes(app: Flask, method: str, path: str, headers: Mapping[str, str]) -> int:
    """For the server, which asks when it has only a request's head. A larger body will be refused unread."""
    environ = {"REQUEST_METHOD": method, "PATH_INFO": path, "SERVER_NAME": "", "wsgi.url_scheme": "http"}
    with app.request_context(environ | {f"HTTP_{name}": value for name, value in headers.items()}):
        return (
            _MORE_BYTES[request.endpoint] if request.endpoint in _MORE_BYTES and _is_allowed() else FORM_BYTES
        )


def _is_allowed() -> bool:
    if request.blueprint == "table":
        sent = request.headers.get("Authorization", "")
        return compare_digest(sent.encode(), f"Bearer {app_state().upkeep.token}".encode())
    is_public = request.blueprint in _PUBLIC
    return is_public or request.endpoint in (None, "static", "sign_in.sign_in") or is_operator()


def is_operator() -> bool:
    return keys.is_open_session(app_state().data, session.get("operator", ""))
