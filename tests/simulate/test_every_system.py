import pytest
from rich.cells import cell_len

from vaelora_tracker import rulesets
from vaelora_tracker.simulate.report import as_lines
from vaelora_tracker.simulate.running import simulate
from vaelora_tracker.storage import folders
from vaelora_tracker.storage.content import load_library
from vaelora_tracker.storage.save import Save


@pytest.mark.parametrize("name", rulesets.NAMES)
def test_each_demo_is_fought_to_an_end_alike_in_any_process(name):
    save = Save.open(folders.shipped("saves") / f"{name}.toml", read_only=True)
    ruleset = save.system.ruleset
    known = ruleset, load_library(ruleset), save.fight
    here, there = (simulate(*known, fights=10, seed=1, workers=workers) for workers in (0, 1))
    assert here.tally == there.tally
    assert here.tally.unfinished == 0
    assert sum(fate.harm for fate in here.fates) > 0
    lines = as_lines(here)
    assert len(lines) <= 20
    assert max(map(cell_len, lines)) <= 76
