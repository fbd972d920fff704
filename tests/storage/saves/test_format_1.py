"""Saves that release 1 wrote. They are never regenerated: a later release must read these."""

import re
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.disks import journal_of, lines, notices, resumed
from vaelora_tracker.errors import Illegal
from vaelora_tracker.storage.saves import backups, migrations, snapshot

ROOT = Path(__file__).parents[3]

# Who is up, how many steps led there, the first two combatants, and the first before the last blow.
EXPECTED = {
    "vaelora": (
        ("Ilse", 21),
        {"name": "Tamsin", "initiative": 3, "injuries": 1, "health": 6, "major": True},
        {"name": "Oren", "initiative": 2, "injuries": 2, "state": "healthy"},
        {"injuries": 0},
    ),
    "five-actions": (
        ("Wren", 31),
        {"name": "Wren", "state": "dying", "hp": 0, "max_hp": 12, "stamina": 2, "wounded": 3},
        {"name": "Halvard", "initiative": 4, "hp": 16, "inspiration": 1, "actions": 2},
        {"wounded": 2},
    ),
    "garou": (
        ("Huntmaster", 27),
        {"name": "Mara", "form": "crinos", "aggravated": 2, "lethal": 6, "bashing": 1, "rage": 2},
        {"name": "Osric", "physical": 5, "shield": 2, "abilities": {"melee": 3, "athletics": 1}},
        {"bashing": 0},
    ),
    "vala": (
        ("Maru", 23),
        {"name": "Isolde", "initiative": 14, "hp": 27, "max_hp": 28, "ac": 16, "action": False},
        {"name": "Fenn", "initiative": 16, "hp": 21, "ac": 14, "reaction": True},
        {"hp": 28},
    ),
}


@pytest.fixture(params=("vaelora", "five-actions", "garou", "vala"))
def gm(request, tmp_path):
    sample = ROOT / "tests" / "samples" / "format-1" / f"{request.param}.toml"
    shutil.copy(journal_of(sample), tmp_path)
    return resumed(Path(shutil.copy(sample, tmp_path)))


def test_a_sample_opens_mid_fight_as_it_was_left(gm):
    (active, steps), first, second, _ = EXPECTED[gm.state["ruleset"]]
    one, other, *_, last = gm.state["combatants"]
    assert (gm.state["round"], gm.active, len(lines(gm)), notices(gm)) == (2, active, steps, "")
    assert first.items() <= one.items()
    assert second.items() <= other.items()
    assert {"name": "cursed", "rounds": 3} in other["statuses"]
    assert last["hidden"]
    look = gm(f"look {one['tag']},{other['tag']}").log
    assert 'owes Zoë "2" coins' in look
    assert f"watched (until the end of {other['name']}'s next turn)" in look
    assert f"from {last['name']}" in look


def test_a_sample_is_read_without_loss(gm):
    save = gm.session.save
    again = snapshot.Writer().write(save.header, save.fight)
    old = tomllib.loads(save.path.read_text(encoding="utf-8"))
    fight, sheets = migrations.snapshot(gm.session.ruleset, 1, old["fight"], old["combatant"])
    assert tomllib.loads(again.decode()) == old | {"format": 3, "fight": fight, "combatant": sheets}


def test_a_sample_is_rewritten_only_by_a_step_and_is_backed_up_first(gm):
    path, left = gm.session.save.path, gm.session.fight
    old = path.read_bytes()
    assert gm("look all").reopen() and path.read_bytes() == old
    gm("damage all 1").reopen()
    assert "format = 3" in path.read_text(encoding="utf-8")
    assert [kept.read_bytes() for kept in backups.folder_of(path).glob("*-upgraded.bak")] == [old]
    assert gm("undo").session.fight == left
    assert gm("undo; undo; redo; redo").session.fight == left


def test_a_systems_migration_reaches_the_snapshot_and_the_old_steps(gm, monkeypatch):
    def shout(keys):
        return keys | {"note": keys["note"].upper()} if "note" in keys else keys

    hooks = SimpleNamespace(
        **vars(migrations._migrations_of(gm.state["ruleset"]) or SimpleNamespace())
    )
    upgrade = getattr(hooks, "from_format_2", dict)
    hooks.from_format_2 = lambda keys: shout(upgrade(keys))
    monkeypatch.setattr(migrations, "_migrations_of", lambda ruleset: hooks)
    left, steps = gm.reopen().session.fight, len(lines(gm))
    assert 'OWES ZOË "2" COINS' in [who.note for who in left]
    assert not any("ZOË" in who.note for who in gm("undo;" * (steps - 1) + "undo").session.fight)
    assert gm("redo;" * (steps - 1) + "redo").session.fight == left


def test_a_samples_history_undoes_to_its_start_and_redoes_past_its_end(gm):
    (_, steps), first, second, before = EXPECTED[gm.state["ruleset"]]
    left = gm.session.fight
    assert before.items() <= gm("undo")[first["name"]].items()
    gm("undo;" * (steps - 2) + "undo").refused("undo", Illegal)
    assert (gm.state["phase"], gm.session.fight.rules) == ("setup", {"defend": "ask"})
    assert gm("redo;" * (steps - 1) + "redo").session.fight == left
    assert f"{second['name']} takes 2" in gm("redo").log


def test_a_sample_plays_on(gm):
    log = gm("next round").log + gm("next round").log
    assert "Reminder: the bridge gives way" in log
    assert "suffers from cursed" in log


def test_the_manuals_example_opens(tmp_path):
    manual = (ROOT / "docs" / "saves.md").read_text(encoding="utf-8")
    path = tmp_path / "ford.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8")
    gm = resumed(path)
    assert (gm.active, gm["Tamsin"]["injuries"], gm["Rat"]["tag"]) == ("Tamsin", 2, "r")
