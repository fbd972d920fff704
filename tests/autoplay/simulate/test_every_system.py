from copy import copy

import pytest
from rich.cells import cell_len

from vaelora_tracker.autoplay.simulate import playing
from vaelora_tracker.autoplay.simulate.report import as_lines
from vaelora_tracker.autoplay.simulate.running import simulate
from vaelora_tracker.cli import main
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.step import step
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.verb_table import verb_table
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import folders


@pytest.fixture(params=games.BUILT_IN)
def save(request):
    return Save.open(folders.shipped("saves") / f"{request.param}.toml", read_only=True)


def test_each_demo_is_fought_to_an_end_alike_in_any_process(save):
    ruleset = save.system.ruleset
    known = ruleset, load_library(ruleset), save.fight
    here, there = (simulate(*known, fights=10, seed=1, workers=workers) for workers in (0, 1))
    assert here.tally == there.tally
    assert here.tally.unfinished == 0
    assert sum(fate.harm for fate in here.fates) > 0
    lines = as_lines(here)
    assert len(lines) <= 20
    assert max(map(cell_len, lines)) <= 76


@pytest.mark.parametrize("seed", range(3))
def test_a_simulated_fight_is_the_one_that_the_table_would_play_with_those_dice(
    save, seed, monkeypatch
):
    ruleset, verbs, played = save.system.ruleset, verb_table(save.system), []

    def step_and_check(fight, command, table):
        """Play the line at a table that words its log, with the same dice, too."""
        dice = copy(table._dice(0))
        worded = Table(ruleset, table.library, lambda _: dice, table._source)
        worded.chain.accepts = table.chain.accepts = lambda *offer: True
        played.append(step(fight, command, table))
        assert step(fight, parse(verbs, command.text), worded) == played[-1]
        return played[-1]

    monkeypatch.setattr(playing, "step", step_and_check)
    library = load_library(ruleset)
    tally = simulate(
        ruleset, library, save.fight, fights=1, seed=seed, workers=0, with_range=False
    ).tally
    assert tally.commands == len(played) > 10


@pytest.mark.parametrize("name", ["vaelora-boss", "vaelora-ambush", "5e"])
def test_a_demos_forecast_is_the_same_from_its_file_and_on_screen(name, capsys):
    path = folders.shipped("saves") / f"{name}.toml"
    assert main(["simulate", str(path), "--fights", "3", "--seed", "1"]) == 0
    session = Session(catalog.demo(*name.split("-")), asks=True)
    poster = session.submit("simulate 3 seed=1").poster
    session.save.close()
    assert poster == capsys.readouterr().out.splitlines()
