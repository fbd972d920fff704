import json
from pathlib import Path

import pytest

from tests.gm import GM
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.storage import games

PARTY = "add Ana pc hp=100 ac=12 init=10 hit=+5 damage=4; add Bo pc hp=100 ac=12 init=5"


@pytest.fixture
def store():
    """Import this data into the user's library."""

    def store(data, game="vala"):
        source = Source(Path("file"), pasted=json.dumps(data))
        return import_source(source, games.load(game).ruleset)

    return store


@pytest.fixture
def meet(store, tmp_path):
    """Ana and Bo fight a Grell, whose turn it is. Its entries are given as `Name. Prose.`

    `gm.unread` names those that leave something to the GM, and `gm.report` is the import's.
    """

    def meet(*actions, stats=None, game="vala", **sections):
        data = {"name": "Bog Grell", "hit_points": 60, "armor_class": 10, **(stats or {})}
        for section, entries in {"actions": actions, **sections}.items():
            pairs = (entry.split(". ", 1) for entry in entries)
            data[section] = [{"name": name, "desc": text} for name, text in pairs]
        reading, report, _ = store(data, game)
        assert not reading.left_out.lines() or "spell" in reading.left_out.lines()[0]
        gm = GM(ruleset=game, path=tmp_path / "f.toml")
        gm.unread, gm.report = reading.coverage.unread("Bog Grell"), report
        return gm(f"add bog grell init=20 tag=g; {PARTY}; start")

    return meet
