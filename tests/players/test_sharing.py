import os
import re
import socket
import subprocess
import sys

import pytest

from tests.gm import GM
from tests.players.loopback import Viewer, fetch, is_open, until
from vaelora_tracker.errors import Illegal, Malformed, Unavailable
from vaelora_tracker.session.session import Session


def link(text):
    port, route = re.search(r"http://[0-9.]+:([0-9]+)(/\S*)", text).groups()
    return int(port), route


def test_share_serves_the_fight_follows_a_move_and_stops(gm, sharing, tmp_path):
    assert sharing.status == ""
    port, _ = link(gm("share port=0").log)
    assert (sharing.status, gm.reply.poster) == ("shared", [])
    with Viewer(port) as viewer:
        viewer.sees("Ana")
        gm("add Bo pc")
        viewer.sees("Bo")
        assert link(gm("share").log) == (port, "/")
        gm.session.save.close()
        gm.session.save = GM("add Cy pc", path=tmp_path / "other.toml").session.save
        viewer.sees("Cy")
    gm("share off")
    assert (sharing.status, is_open(port)) == ("", False)


def test_share_lan_shows_a_code_and_new_shuts_the_old_link_out(gm, sharing):
    gm("share port=0")
    port, old = link(gm("share lan").log)
    assert sharing.status == "shared: lan"
    assert 0 < len(gm.reply.poster) <= 19
    assert (fetch(port, old)[0], fetch(port)[0]) == (200, 404)
    assert link(gm("share").log) == (port, old)
    _, new = link(gm("share new").log)
    assert (fetch(port, old)[0], fetch(port, new)[0]) == (404, 200)


def test_a_busy_port_leaves_things_as_they_were(gm, sharing):
    port, _ = link(gm("share port=0").log)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        taken = busy.getsockname()[1]
        assert str(taken) in gm.refused(f"share port={taken}", Unavailable)
    assert (sharing.status, is_open(port)) == ("shared", True)


def test_what_makes_no_sense_is_refused(gm, sharing):
    gm.refused("share off", Illegal)
    gm.refused("share lan off", Malformed)
    unstored = Session(GM().session.save, verbs=[sharing.verb])
    assert isinstance(unstored.submit("share").refusal, Illegal)


@pytest.mark.skipif(os.name != "posix", reason="priorities are POSIX")
def test_the_server_yields_to_the_gm_and_the_header_says_if_it_dies(gm, sharing):
    port, _ = link(gm("share port=0").log)
    fetch(port)
    process = sharing._server._process
    assert os.getpriority(os.PRIO_PROCESS, process.pid) == min(os.nice(0) + 10, 19)
    process.kill()
    until(lambda: sharing.status == "sharing stopped")
    assert link(gm("share").log)[0] == port
    assert fetch(port)[0] == 200


APP = """
import sys
from pathlib import Path
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

session = Session(Save.create(Path(sys.argv[1]), "vaelora"), verbs=[Sharing().verb])
print(session.submit("share port=0").shown[0], "aiohttp" in sys.modules, flush=True)
input()
"""


def test_the_server_is_never_loaded_by_the_app_and_dies_when_that_is_killed(path):
    command = [sys.executable, "-c", APP, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as app:
        said = app.stdout.readline().decode()
        assert said.split()[-1] == "False"
        port, _ = link(said)
        assert fetch(port)[0] == 200
        app.kill()
    until(lambda: not is_open(port))
