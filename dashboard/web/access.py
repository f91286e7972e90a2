"""Who may do what: guests read, tables have the token, and the operator signs in with the PIN."""

from collections import deque
from hmac import compare_digest
from threading import Lock

from flask import Flask, abort, redirect, request, session, url_for
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFProtect, generate_csrf
from itsdangerous import TimestampSigner, URLSafeTimedSerializer
from werkzeug import Response

from dashboard.store import keys
from dashboard.web.state import app_state

WINDOW_S = 60
TRIES_AN_ADDRESS = 5
TRIES_IN_ALL = 30


class Tries:
    """The last minute's tries at the PIN. A try is counted before it is checked, so none slips past."""

    def __init__(self) -> None:
        self._tries: deque[tuple[float, str]] = deque()
        self._lock = Lock()

    def allow(self, address: str, now_s: float) -> bool:
        with self._lock:
            while self._tries and now_s - self._tries[0][0] >= WINDOW_S:
                self._tries.popleft()
            own = sum(tried == address for _, tried in self._tries)
            if own >= TRIES_AN_ADDRESS or len(self._tries) >= TRIES_IN_ALL:
                return False
            self._tries.append((now_s, address))
            return True


class _TimelessSigner(TimestampSigner):
    def get_timestamp(self) -> int:
        return 0


class _Sessions(SecureCookieSessionInterface):
    """Flask's cookies carry the time, so a jump of the wall clock would sign the operator out."""

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer:
        key = app.config["SECRET_KEY"]
        return URLSafeTimedSerializer(key, salt=self.salt, serializer=self.serializer, signer=_TimelessSigner)


def guard(app: Flask, cookie_key: str) -> None:
    """Close every route to guests, except to read the public pages and to sign in."""
    app.config.update(
        SECRET_KEY=cookie_key,
        SESSION_COOKIE_NAME="ratscrew",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
    )
    app.session_interface = _Sessions()
    app.extensions["tries"] = Tries()
    csrf = CSRFProtect(app)

    @app.template_global()
    def form_token() -> str:
        """One for the whole session, so that a page is the same until something happens."""
        return str(session.setdefault("form", generate_csrf()))

    @app.before_request
    def check() -> Response | None:
        reads = request.method in ("GET", "HEAD", "OPTIONS")
        if request.blueprint == "table":
            sent = request.headers.get("Authorization", "")
            if not compare_digest(sent.encode(), f"Bearer {app_state().token}".encode()):
                abort(401, "The token is wrong. Copy it from the operator's page.")
        elif request.endpoint and not (
            reads and (request.blueprint == "guest" or request.endpoint == "static")
        ):
            if request.endpoint != "sign_in.sign_in" and not _is_operator():
                if not reads:
                    abort(403, "Only the operator may do that. Sign in first.")
                return redirect(url_for("sign_in.sign_in"))
            csrf.protect()
        return None


def _is_operator() -> bool:
    salt = keys.pin_salt(app_state().data)
    return bool(salt) and session.get("operator") == salt
