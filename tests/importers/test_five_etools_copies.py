"""5etools' `_copy`, within a file and across imports."""

import json
from pathlib import Path

import pytest

from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.storage import games


def attack(name, bonus):
    text = f"{{@atk mw}} {{@hit {bonus}}} to hit. {{@h}}4 ({{@damage 1d6 + 1}}) cold damage."
    return {"name": name, "entries": [text]}


OLD = {
    **{"name": "Stalker", "source": "Old", "ac": [13], "hp": {"average": 22}, "immune": ["fire"]},
    "action": [
        {"name": "Multiattack", "entries": ["The stalker makes two Claw attacks."]},
        attack("Claw", 4),
    ],
}
NEW = {"name": "Stalker", "source": "New", "ac": [17], "hp": {"average": 90}}


def copy(mod=None, **own):
    return {"name": "Kin", "_copy": {"name": "Stalker", "source": "Old", "_mod": mod}, **own}


def imported(*monsters):
    source = Source(Path("book"), pasted=json.dumps({"monster": monsters}))
    return import_source(source, games.load("vala").ruleset).reading


@pytest.mark.parametrize("files", [[[OLD], [NEW], []], [[NEW], [OLD], []], [[NEW, OLD]]])
def test_a_copy_goes_by_name_and_source_and_may_take_entries_away(files):
    edits = [
        {"mode": "removeArr", "names": "Multiattack"},
        {"mode": "replaceArr", "replace": "Claw", "items": attack("Spear", 3)},
    ]
    for monsters in files[:-1]:
        imported(*monsters)
    sheet = imported(*files[-1], copy({"action": edits})).creatures["kin"].sheet
    assert sheet == {"hp": "22", "ac": "13", "attack.Spear": "+3 1d6+1 cold", "immune": "fire"}


def test_null_takes_a_key_away():
    imported(OLD)
    sheet = imported(copy(action=None, immune=None, hp={"average": 3})).creatures["kin"].sheet
    assert sheet == {"hp": "3", "ac": "13"}


def test_a_monster_of_another_source_is_never_taken_for_the_original():
    imported(NEW)
    with pytest.raises(Malformed, match=r"Stalker \(Old\) first"):
        imported(copy())


def test_changes_of_numbers_and_plain_words_are_made():
    edits = [
        {"mode": "scalarAddHit", "scalar": 2},
        {"mode": "replaceTxt", "replace": "1d6", "with": "2d6"},
    ]
    sheet = imported(OLD, copy({"*": edits})).creatures["kin"].sheet
    assert sheet["attack.Claw"] == "+6 2d6+1 cold"


def test_a_change_that_is_not_made_is_reported_and_its_entries_are_not_whole():
    reading = imported(
        OLD, copy({"action": {"mode": "replaceTxt", "replace": "(a+)+b", "with": ""}})
    )
    assert "`replaceTxt` on `action`" in reading.left_out.lines()[0]
    assert reading.coverage.unread("Kin") == ["Multiattack", "Claw"]
