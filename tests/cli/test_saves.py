import json
import os

import pytest

from tests.disks import PARTY, edit, played
from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.storage.saves import catalog


@pytest.fixture
def vaelora(capsys):
    return lambda *words: (main(words), *capsys.readouterr())


def test_before_any_save_both_commands_say_how_to_begin(vaelora):
    assert "vaelora demo" in vaelora("list")[1]
    assert vaelora("list", "--json")[1] == "[]\n"
    status, _, err = vaelora("show")
    assert (status, "vaelora demo" in err) == (1, True)


def test_show_prints_a_save_that_is_open_elsewhere_and_touches_nothing(vaelora):
    gm = GM(f"{PARTY}; start; n; s bo prone", path=catalog.path_for("Ford"))
    before = gm.session.save.path.stat().st_mtime_ns
    assert vaelora("show", "ford")[1].splitlines() == [
        "Ford · Vaelora",
        "Round 1: Ana is up.",
        "Order: Ana, Bo",
        "Ana (a, pc): 0/9",
        "Bo (b, pc): 0/9, prone",
    ]
    assert json.loads(vaelora("show", "ford", "--json")[1]) == gm.state
    assert gm.session.save.path.stat().st_mtime_ns == before


def test_show_names_the_mistake_and_the_newest_backup(vaelora):
    played(path := catalog.path_for("Ford"))
    edit(path, "health = 9", "helth = 9")
    status, out, err = vaelora("show", "ford")
    assert (status, out) == (1, "")
    assert "combatant Ana: no key is called `helth`. Did you mean health?" in err
    assert "0002-auto.bak" in err


@pytest.mark.skipif(os.name != "posix", reason="needs a file name with an escape in it")
def test_no_file_can_put_an_escape_on_the_screen(vaelora, home):
    played(home / "saves" / "a\x1b[2J.toml")
    (home / "saves" / "b.toml").write_bytes(b'format = 1\nruleset = "\\u001b[2J"')
    (home / "saves" / "c.toml").write_bytes(b"\x1b[2J")
    listed = vaelora("list")[1]
    assert len(listed.splitlines()) == 3
    shown = [vaelora("show", str(path))[1:] for path in (home / "saves").glob("*.toml")]
    assert "\x1b" not in listed + "".join(out + err for out, err in shown)
