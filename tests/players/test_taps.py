"""What the server lets through to the GM's app."""

from queue import SimpleQueue

import pytest

from tests.players.loopback import Viewer, fetch, post, until
from vaelora_tracker.errors import Illegal, Unknown
from vaelora_tracker.players.phones.messages import Tap, phone_of
from vaelora_tracker.players.web import taps

SECRET, OTHER = "0123456789abcdef" * 2, "f" * 32
JOIN = {"secret": SECRET, "do": "join", "name": "Ana"}


@pytest.fixture
def heard(sharing):
    heard = SimpleQueue()
    sharing.on_tap = lambda *tap: heard.put(tap)
    return heard


def port_of(gm):
    return int(gm.log.split("127.0.0.1:")[1].split("/")[0])


def test_a_plain_share_is_read_only_until_play_and_a_seat_is_its_phones_alone(gm, sharing, heard):
    port = port_of(gm("share port=0"))
    assert post(port, JOIN) == 404
    with Viewer(port, f"/events?secret={SECRET}") as ana:
        assert ana.seat() is None
        gm("share play")
        assert (sharing.status, ana.seat()["characters"]) == ("shared: play", ["Ana"])
        assert post(port, JOIN) == 204
        sharing.room.receive(*heard.get(timeout=60))
        sharing.room.take()
        sharing.refresh()
        assert ana.seat()["name"] == "Ana"
        with Viewer(port, f"/events?secret={OTHER}") as other:
            assert other.seat()["name"] == ""
        gm.refused("share revoke=orc", Unknown)
        gm("share revoke=an")
        assert ana.seat()["name"] == ""
    gm.refused("share revoke=all", Illegal)


def test_only_a_small_well_formed_tap_from_the_page_itself_gets_through(gm, heard):
    port = port_of(gm("share play port=0"))
    assert fetch(port, "/play")[0] == 405
    for origin in ("http://elsewhere.invalid", "null", f"http://127.0.0.1:{port + 1}", None):
        assert post(port, JOIN, Origin=origin) == 403
    assert post(port, JOIN, Host="elsewhere.invalid", Origin="http://elsewhere.invalid") == 404
    assert post(port, JOIN, **{"Content-Type": "text/plain"}) == 415
    assert post(port, {**JOIN, "name": "x" * taps.MOST_BYTES}) == 413
    faults = ({"line": "end"}, {"do": "end"}, {"secret": "short"}, {"number": "1; end"})
    for body in (b"{", b"\xff", b"[" * 2000, b"[]", *({**JOIN, **fault} for fault in faults)):
        assert post(port, body) == 400
    assert post(port, JOIN) == 204
    assert heard.get(timeout=60) == (phone_of(SECRET), Tap(do="join", name="Ana"))
    until(lambda: 429 in [post(port, JOIN) for _ in range(taps.BURST)])
    assert fetch(port)[0] == 200
