import os
from types import SimpleNamespace

import ifaddr
import pytest
import segno

from tests.players.loopback import free_port
from vaelora_tracker.errors import Unavailable
from vaelora_tracker.players.web.link import Link, describe, open_link
from vaelora_tracker.players.web.qr import painted, qr_code


def opened(*, lan=True, port=None, renew=False):
    link, listener = open_link(lan=lan, port=port, renew=renew, port_option="--port ")
    with listener:
        assert listener.getsockname() == ("0.0.0.0" if lan else "127.0.0.1", link.port)
    return link


def plug_in(monkeypatch, **interfaces):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)])
        for name, ip in interfaces.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


def test_the_link_and_port_outlive_a_restart_until_a_new_link_is_asked_for():
    first = opened(port=free_port())
    assert opened(lan=False) == Link(first.port)
    assert opened(port=0).key == first.key
    assert opened() == first
    second = opened(renew=True)
    assert (second.port, len(second.key)) == (first.port, 16)
    assert opened() == second != first


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX")
def test_other_users_cannot_read_the_link(home):
    opened(port=0)
    assert (home / "players-link.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["", "[]", '{"port": "x", "key": 1}', '{"port": 1, "key": "a"}'])
def test_a_damaged_or_weak_link_is_replaced(home, text):
    home.mkdir()
    (home / "players-link.json").write_text(text, encoding="utf-8")
    assert len(opened(port=0).key) == 16


def test_a_busy_port_is_named():
    link, listener = open_link(lan=False, port=0, renew=False, port_option="")
    with listener, pytest.raises(Unavailable, match=f"Port {link.port} is in use.*`--port "):
        opened(lan=False, port=link.port)


def test_the_rooms_network_comes_before_containers(monkeypatch):
    plug_in(
        monkeypatch,
        lo="127.0.0.1",
        docker0="172.17.0.1",
        eth0="169.254.3.4",
        eth1=("fe80::1", 0, 2),
        wlan0="192.168.1.20",
    )
    assert Link(80, "k").urls() == ["http://192.168.1.20:80/k", "http://172.17.0.1:80/k"]
    assert Link(80).urls() == ["http://127.0.0.1:80/"]


def test_the_gm_is_told_when_there_is_no_network(monkeypatch):
    plug_in(monkeypatch, lo="127.0.0.1")
    assert "on no network" in describe(Link(80, "k"))[1]


def test_the_longest_link_is_a_qr_code_that_fits_a_small_terminal():
    url = f"http://192.168.100.100:65535/{opened(port=0).key}"
    rows = qr_code(url)
    assert (len(rows), {len(row) for row in rows}) == (19, {37})
    dots = [[int(cell in half) for cell in row] for row in rows for half in ("▀█", "▄█")]
    assert [row[4:-4] for row in dots[4:33]] == [list(row) for row in segno.make_qr(url).matrix]


def test_the_code_is_drawn_with_no_glyph_that_a_gap_between_lines_would_stripe():
    light, dark = "\x1b[38;5;16;48;5;231m", "\x1b[38;5;231;48;5;16m"
    assert painted(" ▀▄█") == f"{light} {dark}▄{light}▄{dark} \x1b[0m"
