from random import Random
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from tests.gm import usual_line
from vaelora_tracker.autoplay.simulate.report import as_lines
from vaelora_tracker.autoplay.simulate.running import simulate
from vaelora_tracker.engine.order import standing
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.step import step
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.verb_table import verb_table
from vaelora_tracker.storage import games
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
def test_a_simulated_fight_is_the_one_that_the_table_would_play_with_those_dice(save, seed):
    ruleset, fight, verbs = save.system.ruleset, save.fight, verb_table(save.system)
    library, dice, lines = load_library(ruleset), Random(f"{seed}/0"), 0
    while standing(ruleset, fight, party=True) and standing(ruleset, fight, party=False):
        line = usual_line(SimpleNamespace(ruleset=ruleset, library=library, fight=fight))
        line = line if fight.running else "start"
        fight = step(fight, parse(verbs, line), Table(ruleset, library, lambda _: dice))
        lines += 1
    tally = simulate(ruleset, library, save.fight, fights=1, seed=seed, workers=0).tally
    assert tally.commands == lines
    assert [tally.harm[c.id] for c in fight if c.in_party] == [c.taken for c in fight if c.in_party]
