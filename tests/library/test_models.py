import json
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import pytest
from jsonschema import Draft202012Validator
from msgspec import Meta, field

from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.engine.library import Entry
from vaelora_tracker.errors import Malformed, OverLimit, Unknown
from vaelora_tracker.library.document import read_entry
from vaelora_tracker.storage import games
from vaelora_tracker.storage.settings import folders

SAMPLE = Path(__file__).parent.parent / "samples" / "content-1"
VAELORA = games.load("vaelora").ruleset


def files_in(folder):
    paths = [path for path in folder.rglob("*.toml") if path.name != games.FILE]
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


@pytest.fixture
def schema(capsys):
    def schema(game="vaelora"):
        assert main(["content", "--schema", "--ruleset", game]) == 0
        Draft202012Validator.check_schema(found := json.loads(capsys.readouterr().out))
        return Draft202012Validator(found)

    return schema


@pytest.mark.parametrize("game", games.BUILT_IN)
def test_the_schema_takes_shipped_and_old_content(schema, game):
    validator = schema(game)
    for data in files_in(folders.shipped("content") / game) + files_in(SAMPLE / game):
        validator.validate(data)


def test_the_schema_offers_sheet_keys_and_gear_and_marks_a_slip(schema):
    validator = schema()
    keys = validator.schema["$defs"]["Creature"]["properties"]
    assert keys["might"]["description"] and "Axe" in keys["weapon"]["anyOf"][0]["enum"]
    assert validator.is_valid({"creature": [{"name": "Eel", "skill": {"boating": 2}}]})
    for slip in (
        {"creature": [{"name": "Eel", "mihgt": 2}]},
        {"group": [{"name": "Den", "members": [{"name": "Eel", "mihgt": 2}]}]},
        {"weapon": [{"name": "Pin", "dice": 5000}]},
        {"weapon": [{"dice": 1}]},
    ):
        assert not validator.is_valid(slip)


def test_a_new_kind_needs_only_its_record(monkeypatch):
    class Curse(Entry, frozen=True, kw_only=True):
        depth: Annotated[int, Meta(ge=1, le=9)] = 1
        cures: tuple[str, ...] = ()
        sheet: Mapping[str, str] = field(default_factory=dict)

    monkeypatch.setitem(VAELORA.kinds, "curse", Curse)
    table = {"Name": "Rot", "depth": "+3", "cures": "salt, fire", "ac": -2}
    expected = Curse(name="Rot", depth=3, cures=("salt", "fire"), sheet={"ac": "-2"})
    assert read_entry(VAELORA, "curse", table) == expected
    with pytest.raises(OverLimit, match="`depth`"):
        read_entry(VAELORA, "curse", {"name": "Rot", "depth": 10})


@pytest.mark.parametrize(
    ("keys", "kind", "culprit"),
    [
        ({"reminders": [{"txt": "Fog"}]}, Unknown, r"`reminders\[1\].txt`.*text"),
        ({"reminders": [{"text": "Fog", "round": 0}]}, Malformed, r"`reminders\[1\].round`"),
        ({"members": ["Rat", {"name": "Bat", "side": "x"}]}, Malformed, r"`members\[2\].side`"),
        ({"members": [{"name": "Bat", "dr": [[1]]}]}, Malformed, r"`members\[1\].dr`"),
        ({"members": 3}, Malformed, r"`members\[1\]`"),
    ],
)
def test_a_fault_within_a_group_is_named_by_its_place(keys, kind, culprit):
    with pytest.raises(kind, match=culprit):
        read_entry(VAELORA, "group", {"name": "Den", **keys})


def test_a_save_and_the_default_settings_open_without_the_slow_imports(tmp_path):
    GM("add Ana pc", path=tmp_path / "a.toml").session.save.close()
    script = f"""
import pathlib, sys
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings.config import load_settings
Save.open(pathlib.Path({str(tmp_path / "a.toml")!r}))
print(load_settings().theme, sorted(sys.modules.keys() & {{"pydantic", "chardet"}}))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "dark []"


def test_content_in_an_old_encoding_is_read_and_says_which(home, tmp_path):
    path = home / "content" / "vaelora" / "mine.toml"
    path.parent.mkdir(parents=True)
    text = '[[creature]]\nname = "Леший"\ndr = 2\nhelp = "Живёт в старом лесу и водит кругами"\n'
    path.write_bytes(text.encode("cp1251"))
    gm = GM("add Леший", path=tmp_path / "a.toml")
    assert "cp1251" in gm.session.library.faults[0]
