"""Every demo, played from a seed. A change to the rules or the policy shows here as a diff."""

import pytest

from tests.gm import GM, usual_line
from vaelora_tracker.storage.saves.snapshot import read
from vaelora_tracker.storage.settings import folders

DEMOS = sorted(folders.shipped("saves").glob("*.toml"))
STEPS = 30


@pytest.mark.parametrize("path", DEMOS, ids=lambda path: path.stem)
def test_a_demo_plays_as_it_did(path, snapshot):
    header, fight = read(path)
    gm = GM("start", ruleset=header.ruleset, fight=fight)
    told = [gm.log]
    for _ in range(STEPS):
        fight = gm.session.fight
        is_players = fight.active is not None and fight[fight.active].side == "pc"
        line = usual_line(gm.session) if is_players else "go"
        told.append(f"> {line}\n{gm(line).log}")
    assert "\n".join(told) == snapshot
