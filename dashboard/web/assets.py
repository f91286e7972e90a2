"""The pages' style, script and icon, served from memory. A phone keeps them until they change."""

import mimetypes
from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Flask, Response, abort, request

FOLDER = Path(__file__).parent / "static"


def serve(app: Flask) -> None:
    app.add_url_rule("/static/<filename>", "static", _asset)
    app.url_defaults(_add_version)


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """Each with its version."""
    texts = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
    return {name: (text, sha256(text).hexdigest()[:8]) for name, text in texts.items()}


def _asset(filename: str) -> Response:
    text, version = _files().get(filename) or abort(404)
    kept = "max-age=31536000, immutable" if request.args.get("v") == version else "no-cache"
    return Response(text, headers={"Cache-Control": kept}, mimetype=mimetypes.guess_type(filename)[0])


def _add_version(endpoint: str, values: dict[str, str]) -> None:
    if endpoint == "static":
        values["v"] = _files()[values["filename"]][1]
