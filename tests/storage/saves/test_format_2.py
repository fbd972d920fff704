"""Saves in format 2, each with the JSON of its state. They are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

from tests.disks import cut_to, journal_of, lines, notices, resumed

SAMPLES = Path(__file__).parents[2] / "samples" / "format-2"


@pytest.fixture(params=("vaelora", "five-actions", "garou", "vala", "plain"))
def gm(request, tmp_path):
    sample = SAMPLES / f"{request.param}.toml"
    shutil.copy(journal_of(sample), tmp_path)
    return resumed(Path(shutil.copy(sample, tmp_path)))


def test_a_sample_opens_as_it_was_left(gm):
    then = json.loads((SAMPLES / f"{gm.state['ruleset']}.json").read_text(encoding="utf-8"))
    assert (cut_to(gm.state, then), notices(gm)) == (then, "")


def test_a_sample_keeps_its_waiting_offer(gm):
    foe = [who for who in gm.session.fight if who.side == "foe"][-1]
    second = gm.state["combatants"][1]["tag"]
    assert gm(f"{second}: use Retort").warnings == []
    assert foe.name in gm.log


def test_a_samples_statuses_give_the_sheet_back(gm):
    first = gm.state["combatants"][0]
    who = gm(f"clear {first['tag']} concentrating").session.fight[1]
    assert "warded" not in gm.statuses(first["name"])
    assert (who.changes, who.unchanged) == ((), {})


def test_a_samples_history_is_as_mended_and_undoes_to_its_start(gm):
    left, first = gm.session.fight, gm.state["combatants"][0]["tag"]
    commands = [line.partition(" = ")[0] for line in lines(gm)]
    assert f"damage {first} 1" in commands
    assert f"damage {first} 2" not in commands
    steps = 0
    while gm.session.save.last_step:
        gm("undo")
        steps += 1
    assert (gm.state["phase"], gm.state["scene"]["powers"]) == ("setup", [])
    assert gm("redo;" * (steps - 1) + "redo").session.fight == left
    assert gm("redo").session.fight != left


def test_a_samples_steps_can_be_played_again(gm):
    left = gm.session.fight
    back = lines(gm)[::-1].index(next(line for line in lines(gm) if "journal" in line)) + 1
    assert gm(f"mend {back} none").warnings == []
    assert gm.session.fight == left
