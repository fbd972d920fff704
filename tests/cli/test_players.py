import json
import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.gm import GM
from tests.players.loopback import fetch, free_port
from vaelora_tracker.cli import main

SCRIPT = (
    'add "[b]Ana[/]" pc init=3 tag=a; add Orc init=2; add Zqlurker hidden init=1; note orc zqnote;'
    "s a zqcurse secret; rule pause=needed; start"
)
posix = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "zqtitle.toml"


@pytest.fixture
def gm(path):
    gm = GM(SCRIPT, path=path)
    yield gm
    gm.session.save.close()


@contextmanager
def running(*words):
    command = [sys.executable, "-m", "vaelora_tracker", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process.stdout
        finally:
            process.kill()


def test_show_players_prints_it_once(gm, path, capsys):
    assert main(["show", str(path), "--players"]) == 0
    assert capsys.readouterr().out.split("\n")[:3] == [
        "Round 1 · Turns",
        "Up: [b]Ana[/]",
        "Next: Orc",
    ]


def test_the_json_keys_are_fixed(gm, path, capsys):
    gm("a: 2 = 5,1")
    assert main(["show", str(path), "--players", "--json"]) == 0
    view = json.loads(capsys.readouterr().out)
    assert view.pop("combatants")[1] == {
        "name": "Orc",
        "side": "foe",
        "ordered": True,
        "turn": "next",
        "tone": "well",
        "state": "unhurt",
        "track": "",
        "figures": "",
        "statuses": [],
        "kind": "Orc",
        "zone": "",
        "engaged": [],
        "rolls": [],
        "measure": "",
        "supplies": [],
        "powers": [],
    }
    dice = [{"face": 5, "counts": True}, {"face": 1, "counts": False}]
    roll = {"who": "[b]Ana[/]", "kind": "roll", "dice": dice, "result": "1 success"}
    assert view == {
        "ruleset": "vaelora",
        "round": 1,
        "phase": "turns",
        "phase_title": "Turns",
        "active": "[b]Ana[/]",
        "next": "Orc",
        "rolls": [{**roll, "deed": "roll", "against": [], "outcome": ""}],
        "over": False,
        "zones": [],
        "stale": False,
    }


@pytest.mark.parametrize("command", ["watch", "serve"])
def test_a_save_that_is_not_there_or_is_broken_is_refused(command, path, capsys):
    assert main([command]) == 1
    assert "no save yet" in capsys.readouterr().err
    path.write_text("format = ", encoding="utf-8")
    assert main([command, str(path)]) == 1
    assert path.name in capsys.readouterr().err


def test_serve_names_a_busy_port(gm, path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert main(["serve", str(path), "--port", str(port)]) == 1
    assert f"Port {port} is in use" in capsys.readouterr().err


def test_serve_lan_comes_back_at_the_same_link(gm, path):
    port, links = free_port(), []
    for flags in (("--port", port), ()):
        with running("serve", path, "--lan", *flags) as output:
            links.append(re.search(f":{port}(/.+)", output.readline())[1])
            assert any("█▀▀▀▀▀█" in line for line in output)
            assert (fetch(port)[0], fetch(port, links[0])[0]) == (404, 200)
    assert links[0] == links[1]


def test_into_a_pipe_watch_prints_each_change(gm, path):
    with running("watch", path) as output:
        assert "Up: [b]Ana[/]\n" in output
        gm("n")
        assert "Up: Orc\n" in output


@posix
def test_watch_follows_the_fight_at_any_size_and_writes_no_secret(gm, path):
    from tests.terminal import VAELORA, Terminal

    with Terminal((*VAELORA, "watch", str(path))) as terminal:
        terminal.expect("▶ [b]Ana[/]")
        gm("n; n; secret 7; 2d6 # zqlabel; n; n")
        terminal.expect("ROUND 2")
        terminal.resize(120, 36)
        terminal.expect("Rolls ─")
        good = path.read_bytes()
        path.write_bytes(b"zqbroken")
        terminal.expect("Stale")
        path.write_bytes(good)
        terminal.expect(lambda text: "Stale" not in text and "▶ Orc" in text)
        terminal.send("q")
        assert terminal.wait() == 0
        assert b"zq" not in terminal.output.lower()


@posix
def test_ctrl_c_stops_serve_quietly(gm, path):
    from tests.terminal import VAELORA, Terminal

    with Terminal((*VAELORA, "serve", str(path), "--port", "0")) as terminal:
        terminal.expect("ctrl+c")
        assert fetch(int(re.search(r"127\.0\.0\.1:([0-9]+)/", terminal.text)[1]))[0] == 200
        terminal.send("\x03")
        assert terminal.wait() == 130
        assert "Traceback" not in terminal.text
