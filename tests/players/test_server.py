import re
import socket

import pytest

from tests.players.loopback import Viewer, fetch, names, serving, until
from vaelora_tracker.engine.records import replace
from vaelora_tracker.players.follower import Follower
from vaelora_tracker.players.web import server

KEY = "abcdefgh23456789"


def test_each_change_is_pushed_and_undo_takes_it_back(gm, path):
    with serving(path) as port, Viewer(port) as viewer:
        first = viewer.next()
        gm("n")
        assert (first["active"], viewer.next()["active"]) == ("Ana", "Orc")
        gm("undo")
        assert viewer.next() == first


def test_a_secret_change_sends_nothing(gm, path):
    with serving(path) as port, Viewer(port) as viewer:
        viewer.next()
        for line in ("add Lurker hidden init=0", "note ana doomed", "secret 7"):
            gm(line)
            fetch(port)  # The server has read the save by the time that it answers.
        gm("n")
        assert viewer.next()["active"] == "Orc"


def test_the_page_is_whole_and_a_name_stays_text(gm, path):
    gm('add "</script><script>alert(1)</script>" pc')
    with serving(path) as port:
        status, headers, body = fetch(port)
    assert status == 200
    assert body.count("<script") == 2
    assert re.findall(r'(?:src|href)="([^"]*)"', body) == ["data:,"]
    assert "default-src 'none'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_it_is_read_only(gm, path, method):
    with serving(path) as port:
        assert fetch(port, method=method)[0] == fetch(port, "/events", method=method)[0] == 405


def test_without_a_link_it_answers_only_to_this_machines_own_name(gm, path):
    with serving(path) as port:
        assert fetch(port, host=f"localhost:{port}")[0] == 200
        for host in ("elsewhere.invalid", f"localhost.elsewhere.invalid:{port}"):
            for route in ("/", "/events"):
                assert fetch(port, route, host=host)[::2] == (404, "")


def test_there_is_nothing_without_the_link(gm, path):
    wrong = ("/", "/events", f"/{KEY[:-1]}", f"/{KEY}x", f"/x/{KEY}", "/%C3%A9%FF", f"/{KEY}/x")
    with serving(path, key=KEY) as port:
        for route in wrong:
            assert fetch(port, route)[::2] == (404, "")
        for route in (f"/{KEY}", f"/{KEY}/", f"/{KEY.upper()}"):
            assert "Ana" in fetch(port, route, host="laptop.local")[2]
        with Viewer(port, f"/{KEY}/events") as viewer:
            assert names(viewer.next()) == ["Ana", "Orc"]


def test_a_garbled_request_leaves_no_trace(gm, path, capfd, caplog):
    with serving(path) as port:
        with socket.create_connection(("127.0.0.1", port), timeout=60) as client:
            client.sendall(b"\x16\x03\x01 as when a phone tries https first\r\n\r\n")
            assert b" 400 " in client.recv(1000)
        assert fetch(port)[0] == 200
    assert (capfd.readouterr().err, caplog.records) == ("", [])


def test_a_quiet_fight_still_shows_signs_of_life(gm, path, monkeypatch):
    monkeypatch.setattr(server, "HEARTBEAT", 0.01)
    with serving(path) as port, Viewer(port) as viewer:
        viewer.next()
        assert viewer.response.read(15) == b"\nevent: alive\nd"


def test_a_viewer_who_stops_reading_holds_nobody_up_and_is_let_go(gm, path, monkeypatch):
    servers, encode = [], server.Server._encoded

    def padded(one):
        """So large that a few messages fill every buffer on the way."""
        servers.append(one)
        return b":" + b" " * 3_000_000 + b"\n" + encode(one)

    monkeypatch.setattr(server.Server, "_encoded", padded)
    monkeypatch.setattr(server, "PATIENCE", 3)
    with serving(path) as port, Viewer(port), Viewer(port) as awake:
        with Viewer(port) as vanishing:
            vanishing.next()
        for number in range(8):
            gm(f"add Guest{number} pc")
            awake.sees(f"Guest{number}")
        until(lambda: len(servers[0]._viewers) == 1)


@pytest.mark.parametrize("damage", [None, b'note = "the butler did it', b"\xff\x00", b""])
def test_a_save_that_cannot_be_read_is_stale_until_it_is_back(gm, path, damage):
    follower = Follower(path)
    follower.poll()
    fresh, good = follower.view, path.read_bytes()
    path.unlink()
    if damage is not None:
        path.write_bytes(damage)
    assert follower.poll()
    assert follower.view == replace(fresh, stale=True)
    path.write_bytes(good)
    assert follower.poll()
    assert follower.view == fresh


def test_following_leaves_the_save_free_for_the_gm(gm, path):
    follower = Follower(path)
    follower.poll()
    gm.reopen()("n")
    assert follower.poll()
    assert follower.view.active == "Orc"
