"""One greedy address against a real dashboard, while a phone at another goes on polling."""

import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from threading import Event

import psutil
import pytest

from bench.footprint import free_port
from dashboard.web import fair_share
from engine.contracts.messages import GAMES_ROUTE
from ratscrew.headless.rehearsal import as_batch
from tests.dashboard.conftest import Bar, form_token, typed_game
from tests.mishaps.real import finish_a_game, table_on
from tests.mishaps.test_staying_up import serving
from tests.ratscrew.running import PATIENCE_S, eventually, games_counted

pytestmark = pytest.mark.slow

HOST, GREEDY, PHONE = "127.0.0.1", "127.0.0.2", "127.0.0.3"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
CAP_KB = 200_000


@pytest.fixture(autouse=True)
def enough_files():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def ask(port, source, path, body=None, headers=FORM):
    with closing(HTTPConnection(HOST, port, PATIENCE_S, (source, 0))) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


def hold(stack, port, source, text):
    held = stack.enter_context(socket.create_connection((HOST, port), PATIENCE_S, (source, 0)))
    with suppress(ConnectionError):  # it may have been dropped for the next
        held.sendall(text)
    return held


def test_huge_forms_and_2000_connections_keep_out_no_phone_and_no_game(tmp_path):
    bar, port, done = Bar(tmp_path / "routes"), free_port(), Event()
    paths = [re.sub("<.*?>", "1", rule.rule) for rule in bar.app.url_map.iter_rules()]
    unfinished = b"POST %s HTTP/1.1\r\nContent-Length: 3900000\r\n\r\n%s"
    pipelined = b"GET /static/style.css HTTP/1.1\r\n\r\n" * 1500
    kinds = [b"GET / HTTP/1.1\r\nCookie: " + b"a" * 16_000, unfinished % (b"/offers", b"a" * 9000), pipelined]

    def poll():
        statuses = []
        while not done.wait(0.02):
            statuses.append(ask(port, PHONE, "/")[0])
        return statuses

    with table_on(tmp_path / "data", port) as table, ExitStack() as stack, ThreadPoolExecutor(7) as threads:
        eventually(lambda: games_counted(port) == 0)
        [child] = psutil.Process(table.process.pid).children()
        polls = threads.submit(poll)
        try:
            for number in range(2000):
                hold(stack, port, GREEDY, kinds[number % 3 if number % 10 < 3 else 0])
            for path in (GAMES_ROUTE, "/operator/preview") * 30:
                hold(stack, port, GREEDY, unfinished % (path.encode(), b"a" * 3_800_000))
            answers = list(threads.map(lambda path: ask(port, GREEDY, path, b"a&" * 2_000_000)[0], paths))
            finish_a_game(table)
            eventually(lambda: games_counted(port) == 1)
        finally:
            done.set()
        assert set(polls.result()) == {200}
        assert set(answers) == {401, 403, 405, 413}
        assert psutil.Process(table.process.pid).children() == [child]
        assert int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())[1]) < CAP_KB
        assert not [file for file in child.open_files() if not file.path.startswith(str(tmp_path))]


def test_a_body_that_is_too_big_gets_words_and_one_that_is_allowed_arrives(tmp_path):
    bar = Bar(tmp_path)
    token = form_token(bar.operator, "/operator")
    operator = FORM | {"Cookie": f"ratscrew={bar.operator.get_cookie('ratscrew').value}"}
    form = f"csrf_token={token}&list=Ann".encode()
    with serving(tmp_path) as port:
        assert "Ann" in ask(port, PHONE, "/operator/preview", form + b"+" * 500_000, operator)[1]
        assert "over 1 MB" in ask(port, PHONE, "/operator/preview", form + b"+" * 9_000_000, operator)[1]
        assert "too long" in ask(port, PHONE, "/operator/sign-in", b"pin=" + b"1" * 9_000_000)[1]
        assert "Content-Length" in ask(port, PHONE, "/offers", iter([b"in chunks"]))[1]
        assert "lines of headers" in ask(port, PHONE, "/", None, {f"H{n}": "" for n in range(200)})[1]
        game = as_batch(typed_game().encode() + b"\n" * 1_000_000)
        assert (ask(port, PHONE, GAMES_ROUTE, game, bar.bearer)[0], games_counted(port)) == (200, 1)


def test_hundreds_of_phones_behind_one_address_keep_their_connections(tmp_path):
    request = b"GET /api/scores HTTP/1.1\r\n\r\n"
    with serving(tmp_path) as port, ExitStack() as stack:
        phones = [hold(stack, port, PHONE, b"") for _ in range(fair_share.MAX_CONNECTIONS - 10)]
        for phone in phones:
            phone.sendall(request)
        assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 200"}


@pytest.mark.parametrize(("wish", "hangs_up"), [("keep-alive", False), ("close", True)])
def test_a_poll_that_finds_no_change_keeps_its_connection_unless_asked(tmp_path, wish, hangs_up):
    with serving(tmp_path) as port, closing(HTTPConnection(HOST, port, PATIENCE_S)) as phone:
        phone.request("GET", "/api/scores")
        (first := phone.getresponse()).read()
        for _ in range(2):
            phone.request(
                "GET", "/api/scores", None, {"If-None-Match": first.headers["ETag"], "Connection": wish}
            )
            (answer := phone.getresponse()).read()
            assert (answer.status, answer.will_close) == (304, hangs_up)


def test_addresses_take_turns_however_many_requests_one_has_waiting():
    class Channel:
        def __init__(self, address):
            self.addr = (address, 1)

    turns = fair_share._Turns()
    for address in "aaaabc":
        turns.append(Channel(address))
    assert [turns.popleft().addr[0] for _ in range(6)] == list("abcaaa")
    assert not turns
