"""What waitress lacks for a crowd: no address may shut out another, and no refused body is kept."""

import select
import socket
from collections import Counter, deque
from collections.abc import Callable
from io import BytesIO
from time import monotonic
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser, ParsingError
from waitress.server import TcpWSGIServer
from waitress.task import WSGITask

from dashboard.web import access

MAX_CONNECTIONS = 500
SPARE_FILES = 100
MAX_HEADERS = 100  # they are parsed before addresses take turns


class Server(TcpWSGIServer):
    def __init__(self, app: Flask, listener: socket.socket, **settings: Any) -> None:
        # Waitress stops listening at its own limit, so it must never get there.
        adjustments = Adjustments(
            sockets=[listener], connection_limit=MAX_CONNECTIONS + SPARE_FILES, **settings
        )
        address = (listener.family, listener.type, listener.proto, listener.getsockname())
        super().__init__(app, _sock=listener, adj=adjustments, sockinfo=address, bind_socket=False)
        self.app, self.channel_class = app, _Channel
        self.task_dispatcher.queue = _Turns()

    def run(self) -> None:
        """Waitress's loop asks every connection what it waits for at each turn, which is slow in a crowd.
        One that waits only for a request is asked again when it stirs, or after a second."""
        poller, waits, sweep_s = select.poll(), dict[int, int](), 0.0
        unsettled: set[int] = set()
        while True:
            if monotonic() > sweep_s:
                unsettled, sweep_s = set(waits), monotonic() + 1
            for fileno in unsettled | (self._map.keys() ^ waits.keys()):
                if end := self._map.get(fileno):
                    waits[fileno] = select.POLLIN * end.readable() | select.POLLOUT * bool(end.writable())
                    poller.register(fileno, waits[fileno])
                elif waits.pop(fileno, None) is not None:
                    poller.unregister(fileno)
            unsettled = {fileno for fileno in unsettled if waits.get(fileno, select.POLLIN) != select.POLLIN}
            for fileno, events in poller.poll(1000):
                unsettled.add(fileno)
                if end := self._map.get(fileno):
                    wasyncore.readwrite(end, events)

    def handle_accept(self) -> None:
        """With too many connections, the address that has the most loses its idlest."""
        super().handle_accept()
        channels = self.active_channels.values()
        if len(channels) > MAX_CONNECTIONS:
            [(most, _)] = Counter(channel.addr[0] for channel in channels).most_common(1)
            theirs = (channel for channel in channels if channel.addr[0] == most)
            min(theirs, key=lambda channel: (bool(channel.requests), channel.last_activity)).handle_close()

    def call_if_well(self, answer: Callable[[], object]) -> None:
        """By the way that a request goes, but with a turn of its own. Any thread may ask."""
        self.trigger.pull_trigger(lambda: self.add_task(_Probe(answer)))


class _Probe:
    addr = ("",)

    def __init__(self, answer: Callable[[], object]) -> None:
        self.service = self.cancel = answer


class _Turns:
    """The requests that wait for a thread. Addresses take turns. Waitress holds a lock around each call."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[Any]] = {}

    def __len__(self) -> int:
        return len(self._waiting)

    def append(self, channel: Any) -> None:
        self._waiting.setdefault(channel.addr[0], deque()).append(channel)

    def popleft(self) -> Any:
        theirs = self._waiting.pop(address := next(iter(self._waiting)))
        if len(theirs) > 1:
            self._waiting[address] = theirs
        return theirs.popleft()


class _Task(WSGITask):
    def set_close_on_finish(self) -> None:
        """Waitress would hang up after a 304, for having no length. That is the answer to most polls."""
        keeps_alive = self.version == "1.1" and self.request.headers.get("CONNECTION", "").lower() != "close"
        if self.has_body or not keeps_alive:
            super().set_close_on_finish()


class _Channel(HTTPChannel):
    server: Server
    task_class = _Task

    def parser_class(self, adjustments: Adjustments) -> HTTPRequestParser:
        if self.requests:
            # No browser asks again before it has an answer. We would have to hold each request and answer.
            self.requests[0].headers["CONNECTION"] = "close"
            return _Ignored(adjustments)
        return _Parser(adjustments, self.server.app)


class _Ignored(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        return len(data)


class _Parser(HTTPRequestParser):
    def __init__(self, adjustments: Adjustments, app: Flask) -> None:
        super().__init__(adjustments)
        self._app = app

    def parse_header(self, header_plus: bytes) -> None:
        if header_plus.count(b"\n") > MAX_HEADERS:
            raise ParsingError(f"Send no more than {MAX_HEADERS} lines of headers.")
        super().parse_header(header_plus)
        if self.chunked:
            raise ParsingError("Give the body's size in Content-Length.")
        if self.content_length > access.FORM_BYTES:
            allowed = access.allowed_bytes(self._app, self.command, self.path, self.headers)
            if self.content_length > allowed:
                self.body_rcv.buf = _Nowhere()


class _Nowhere(BytesIO):
    """For a body that will be refused. It is read all the same, or its sender would not get our words."""

    def append(self, data: bytes) -> None:
        pass

    def getfile(self) -> BytesIO:
        return self
