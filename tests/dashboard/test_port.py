import socket

import pytest

from dashboard.port import listen, url_of


@pytest.mark.parametrize(
    ("host", "family", "takes_both", "url"),
    [
        ("127.0.0.1", socket.AF_INET, False, "http://127.0.0.1:8052"),
        ("::1", socket.AF_INET6, False, "http://[::1]:8052"),
        ("::", socket.AF_INET6, True, "http://[::]:8052"),
    ],
)
def test_the_host_chooses_the_kind_of_socket(monkeypatch, host, family, takes_both, url):
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
    monkeypatch.setattr(socket, "create_server", lambda address, **options: options)
    assert listen(host, 8052) == {"family": family, "dualstack_ipv6": takes_both}
    assert url_of(host, 8052) == url
