"""A text is checked when it is given, and stored spelled out."""

import re

import pytest

from tests.gm import GM, shipped_library
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.storage import games


@pytest.mark.parametrize(
    ("text", "kind", "part"),
    [
        ("when it rains; damage self 1", Unknown, "it rains"),
        ("cooldwon 2, 1/fight; damage self 1", Unknown, "cooldwon"),
        ("1/week; damage self 1", Unknown, "1/week"),
        ("major; damage self 1", Unknown, "major"),
        ("recharge 7; damage self 1", Exception, "recharge"),
        ("frobnicate target 3", Unknown, "frobnicate"),
        ("hit: damage target 1", Malformed, "hit:"),
        ("attack target; fail: damage target 1", Malformed, "fail:"),
        ("attack target; hti: damage target 1", Malformed, "hti"),
        ("attack target colour=red", Malformed, "colour"),
        ("damage target", Malformed, "AMOUNT"),
        ("damage target 1; next", Illegal, "next"),
        ("undo", Illegal, "undo"),
        ("load party", Illegal, "load"),
        ("power self B: heal self 1", Illegal, "power"),
        ("damage target 1; 1/fight", Malformed, "1/fight"),
        ("always attack=+1; damage self 1", Malformed, "always"),
        ("always attack=much", Malformed, "much"),
        ("ask; damage self 1", Malformed, "ask"),
        ("if dragon prone: damage self 1", Unknown, "dragon"),
        ("attack target = 12", Malformed, "results"),
    ],
)
def test_a_fault_is_refused_by_name(gm, text, kind, part):
    assert part in gm.refused(f"power drake A: {text}", kind)


def test_the_scene_has_no_side_and_no_self(gm):
    gm.refused("power scene A: when round starts; damage enemies 1", Malformed)
    gm.refused("power scene A: when falls; damage party 1", Malformed)


def test_shortened_names_are_stored_whole():
    gm = GM("add Drake health=9")("power drake Call: when bloodied; s self stunn; add 2 bon")
    assert (
        gm["Drake"]["powers"][0]["text"] == "when bloodied; status self stunned; add 2 Bonejackal"
    )


def test_a_growing_library_does_not_change_a_stored_text(home, tmp_path):
    gm = GM("add Drake health=9", path=tmp_path / "a.toml")
    gm("power drake Call: status self scorch; add Murk foe")
    folder = home / "content" / "vaelora"
    folder.mkdir(parents=True)
    entries = '[[condition]]\nname = "Scorched"\n[[creature]]\nname = "Murk King"\nhealth = 30\n'
    (folder / "new.toml").write_text(entries, encoding="utf-8")
    gm.reopen()("drake: use call")
    assert (gm.statuses("Drake"), gm.names) == (["scorch"], ["Drake", "Murk"])


def test_a_power_is_replaced_and_removed_by_name(gm):
    gm("power ana Salve: 1 use; heal self 1")("ana: use salve")(
        "power ana salve: 2 uses; heal self 2"
    )
    assert [(p["name"], p["left"]) for p in gm["Ana"]["powers"]] == [("salve", 2)]
    assert gm("power ana sal: none")["Ana"]["powers"] == []


def test_a_sheet_key_gives_a_power_and_its_counter_in_any_order():
    gm = GM(ruleset="plain")
    gm.reply = gm.session.submit(
        'add Imp power.Zap="1 spark; damage target 1" counter.spark=2 hp=5'
    )
    assert (gm.warnings, gm["Imp"]["counters"]) == ([], {"spark": 2})


def test_a_cost_that_the_owner_lacks_is_pointed_out_when_given(gm):
    assert "spark" in gm("power ana Zap: 1 spark; damage target 1").warnings[0]


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_every_shipped_power_can_be_given_and_used(ruleset):
    for entry in shipped_library(ruleset).all(PowerEntry):
        gm = GM.demo(ruleset)("start")
        holder = next(who["tag"] for who in gm.state["combatants"] if who["side"] == "pc")
        if gm.session.submit(f'power {holder} "{entry.name}"').error:
            holder = "scene"
            gm(f'power scene "{entry.name}"')
        outline = outline_of(gm.session.ruleset, read_power(entry.does))
        if not (outline.power.is_passive or outline.needs_moment):
            reply = gm.session.submit(f'{holder}: use "{entry.name}"')
            # It may need a number or a counter that only one class has, or someone who is dying.
            is_lacking = re.search("needs a number|No counter of|1d0|not dying", reply.error or "")
            assert is_lacking or entry.name in "".join(reply.log), reply.error


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("power drake A: cool", "cooldown 2"),
        ("power drake A: 1/fight, when blo", "bloodied"),
        ("power drake A: when ally is a", "ally is attacked"),
        ("power drake A: free; att", "attack"),
        ("power drake A: attack tar", "target"),
        ("power drake A: attack target; h", "hit:"),
        ("power drake A: attack target; hit: status target x unt", "until="),
        ("power drake A: attack target; hit: status target x until=us", "used"),
        ("power drake A: attack target; if target blo", "bloodied:"),
        ("power drake A: always def", "defence="),
        ("power drake A: When Blo", "bloodied"),
        ("power drake A: when ally fails sa", "save"),
        ("power drake A: attack target; hit b", "by 2:"),
        ("power drake A: if foes ha", "half down:"),
        ("power drake A: if target is blo", "bloodied:"),
        ("power drake A: always heal=1 at=tu", "turn"),
        ("ana: use ri", "Riposte"),
        ("ana: use riposte drake a", "adv"),
        ("sc", "scene:"),
        ("scene: use fl", "Flood"),
        ("look sc", "scene"),
        ("attack ana fi", '"Fire Breath"'),
        ("attack ana us", "using="),
        ("attack ana using=", "Riposte"),
        ("use fi", '"Fire Breath"'),
        ("use fire an", "a"),
        ("count drake legendary 3 p", "per=turn"),
    ],
)
def test_tab_completes_every_part(gm, typed, offered):
    gm("start")("power drake Fire Breath: damage target 1")("power scene Flood: damage party 1")
    gm("power ana Riposte: when is missed, reaction; attack target")
    assert offered in [one.text for one in gm.session.complete(typed).suggestions]


@pytest.mark.parametrize(
    ("ruleset", "typed", "offered"),
    [
        ("vala", "ana: cast ze", "Zephyr"),
        ("five-actions", "ana: feat ze", "Zephyr"),
        ("vala", "power ana A: like ember", "Ember Burst"),
        ("vaelora", "power ana A: always trait=bru", "Brutal"),
        ("vaelora", "status ana wild trait=bru", "Brutal"),
    ],
)
def test_tab_completes_in_a_systems_own_commands(ruleset, typed, offered):
    gm = GM("add Ana pc zone=ford", ruleset=ruleset)("power ana Zephyr: heal self 1")
    assert offered in [one.text for one in gm.session.complete(typed).suggestions]
