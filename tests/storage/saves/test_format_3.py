"""Saves in format 3, and content in format 2. They are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

from tests.disks import cut_to, journal_of, notices, resumed
from tests.gm import GM

SAMPLES = Path(__file__).parents[2] / "samples" / "format-3"
SYSTEMS = ("vaelora", "5e", "five-actions", "garou", "vala", "plain")


@pytest.fixture
def gm(game, tmp_path):
    sample = SAMPLES / f"{game}.toml"
    shutil.copy(journal_of(sample), tmp_path)
    return resumed(Path(shutil.copy(sample, tmp_path)))


def health(gm, name):
    return gm.session.ruleset.health(next(who for who in gm.session.fight if who.name == name))


@pytest.mark.parametrize("game", [*SYSTEMS, "sixes"])
def test_a_sample_opens_as_it_was_left(gm, game):
    then = json.loads((SAMPLES / f"{game}.json").read_text(encoding="utf-8"))
    assert (cut_to(gm.state, then), notices(gm)) == (then, "")


@pytest.mark.parametrize("game", SYSTEMS)
def test_a_samples_waiting_reaction_takes_back_the_blow(gm):
    left, full = health(gm, "Ana")
    assert left < full
    assert health(gm("ana: use brace"), "Ana") == (full, full)


@pytest.mark.parametrize("game", SYSTEMS)
def test_a_sample_remembers_who_fled(gm):
    left, full = health(gm("back vex"), "Vex")
    assert left == full - 1


@pytest.mark.parametrize("game", SYSTEMS)
def test_a_sample_undoes_to_its_start_and_back(gm):
    left, steps = gm.session.fight, 0
    while gm.session.save.last_step:
        gm("undo")
        steps += 1
    assert gm.names == []
    assert gm(";".join(["redo"] * steps)).session.fight == left


def test_kept_content_and_a_game_file_load(home, tmp_path):
    shutil.copytree(SAMPLES.with_name("content-2"), home / "content")
    gm = GM("load marsh", path=tmp_path / "marsh.toml")
    assert (gm.state["map"], gm["Marsh Hag"]["zone"]) == ([["gate", "yard"]], "yard")
    assert [power["name"] for power in gm["Marsh Hag"]["powers"]] == ["Mire"]
    gm = GM("add Ada pc con=50 siz=60 pow=45", ruleset="gaslight", path=tmp_path / "ada.toml")
    assert gm["Ada"]["tracks"] == {"hp": 11, "sanity": 45}
