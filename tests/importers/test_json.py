import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vaelora_tracker.errors import Illegal, Malformed, OverLimit, Refusal

SLING = "Ranged Weapon Attack: +3 to hit, range 30 ft. Hit: 1 bludgeoning damage."
STAFF = (
    "Melee Weapon Attack: +1 to hit. Hit: 2 (1d6 − 1) bludgeoning damage, or 3 (1d8 − 1) "
    "bludgeoning damage in two hands. Later it takes 6 (1d12) fire damage."
)
MONSTER = {
    "name": "Bog Imp",
    "armor_class": [{"type": "dex", "value": 12}, {"type": "spell", "value": 15}],
    "hit_points": 9,
    "dexterity": 14,
    "speed": {"walk": "0 ft.", "fly": "50 ft.", "hover": True},
    "challenge_rating": 0.25,
    "proficiencies": [
        {"value": 4, "proficiency": {"index": "saving-throw-dex"}},
        {"value": 6, "proficiency": {"index": "skill-sleight-of-hand"}},
    ],
    "damage_vulnerabilities": ["fire"],
    "condition_immunities": [{"index": "prone", "name": "Prone"}],
    "actions": [
        {"name": "Staff", "desc": STAFF, "attack_bonus": 1, "damage": [{"choose": 1, "from": {}}]},
        {"name": "Sling", "desc": SLING},
    ],
}
BLOCK = {
    "Name": "Bog Imp",
    "HP": {"Value": 9, "Notes": "(2d6+2)"},
    "AC": {"Value": 12, "Notes": ""},
    "Abilities": {"Dex": 14},
    "InitiativeModifier": 3,
    "Actions": [{"Name": "Sling", "Content": SLING}],
}
ANA = {"Name": "Ana", "CurrentHP": 5, "StatBlock": {**BLOCK, "Name": "Ana", "Challenge": "4"}}
FIGHT = {
    "Name": "Bog",
    "Combatants": [
        {"StatBlock": BLOCK, "CurrentHP": 9, "Alias": "", "IndexLabel": 1},
        {"StatBlock": BLOCK, "CurrentHP": 9, "Alias": "", "IndexLabel": 2},
        {
            "Statblock": BLOCK,
            "MaxHP": 20,
            "CurrentHP": 4,
            "Alias": "Boss",
            "Hidden": True,
            "Tags": ["wet"],
        },
    ],
}


def test_an_srd_monster_becomes_a_sheet(read):
    reading = read(json.dumps([MONSTER]), "vala")
    assert reading.roster[0].sheet == {
        "hp": "9",
        "ac": "12",
        "dex": "14",
        "speed": "50",
        "attack.Staff": "+1 1d6-1 bludgeoning",
        "attack.Sling": "+3 1 bludgeoning ranged",
        "save.dex": "+4",
        "skill.sleight of hand": "+6",
        "weak": "fire",
        "immune": "prone",
        "power.Staff": (
            "imported; attack target Staff; hit: say Later it takes 6 (1d12) fire damage."
        ),
        "power.Staff (two hands)": 'imported; attack target Staff damage="1d8-1 bludgeoning"',
    }
    assert "the first is used" in reading.guessed.lines()[0]


@pytest.mark.parametrize(
    "text", [json.dumps(MONSTER), json.dumps({"results": [MONSTER]}), f"\n{json.dumps(MONSTER)}\n"]
)
def test_one_monster_or_a_page_of_them_is_read_too(read, text):
    assert list(read(text, "vala").creatures) == ["bogimp"]


def test_a_faulty_number_costs_that_number_and_is_named(read):
    reading = read(
        json.dumps([{**MONSTER, "name": "Blob", "hit_points": "many"}, 7, MONSTER]), "vala"
    )
    assert list(reading.creatures) == ["blob", "bogimp"]
    lost = "\n".join(reading.left_out.lines())
    assert all(culprit in lost for culprit in ("Blob: `hp`", "`many`", "Entry 2"))


def test_improved_initiatives_modifier_comes_on_top_of_dexterity(read):
    sheet = read(json.dumps([BLOCK]), "vala").roster[0].sheet
    assert (sheet["dex"], sheet["init_bonus"]) == ("14", "3")


@pytest.mark.parametrize("is_old", [False, True])
def test_both_styles_of_export_give_the_same(read, is_old):
    export = {
        "Creatures": ["Creatures.a.b"],
        "Creatures.Creatures.a.b": BLOCK,
        "PersistentCharacters.1": ANA,
        "SavedEncounters.1": FIGHT,
        "Spells.1": {"Name": "Spark"},
    }
    if is_old:
        export = {f"ImprovedInitiative.{key}": json.dumps(value) for key, value in export.items()}
    reading = read(json.dumps(export), "vala")
    imp, ana = reading.roster
    assert (imp.side, ana.side, ana.sheet["hp"][:2], ana.sheet["level"]) == ("foe", "pc", "5/", "4")
    bog, party = reading.groups
    assert (bog.facts(), party.facts()) == ("2 Bog Imp, Boss", "Ana")
    boss = bog.members[1]
    assert (boss.hidden, boss.sheet["hp"], boss.sheet["note"]) == (True, "4/20", "wet")
    assert "`Spells`: 1 entry." in reading.left_out.lines()


def test_objects_with_a_sheets_keys_are_read_like_rows(read):
    (rat,) = read('[{"name": "Rat", "dr": 2, "traits": ["Hexed"]}]').roster
    assert rat.sheet == {"dr": "2", "traits": "Hexed"}


@pytest.mark.parametrize(
    ("text", "kind", "culprit"),
    [
        ('[\n{"name": "A",}]', Malformed, "Line 2, column"),
        ("[" * 100_000, OverLimit, "50 levels"),
        ("[" * 52 + "]" * 52, OverLimit, "50 levels"),
        ("[" + "{}," * 10_001 + "{}]", OverLimit, "10,000 entries"),
        ("[" + "{}," * 1_000_000 + "{}]", OverLimit, "2,000,000 values"),
        (json.dumps([MONSTER]), Illegal, "5e"),
        ('{"a": 1}', Malformed, "file.txt"),
    ],
    ids=range(7),
)
def test_json_that_cannot_be_used_is_refused_with_its_cause(read, text, kind, culprit):
    with pytest.raises(kind, match=culprit):
        read(text)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "value", "desc", "Value", "x"]), inner, max_size=3
        )
    ),
    max_leaves=5,
)


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_a_value_of_any_shape_is_read_or_refused(read, data):
    entry = data.draw(st.sampled_from([MONSTER, BLOCK, ANA, FIGHT]))
    changed = {**entry, data.draw(st.sampled_from(sorted(entry))): data.draw(ANYTHING)}
    try:
        assert read(json.dumps(changed), "vala").entries()
    except Refusal as refusal:
        assert "file.txt" in str(refusal)
