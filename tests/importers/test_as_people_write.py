import json

import pytest


def sheets(reading):
    return {who.name: who.sheet for who in reading.roster}


def left_out(reading):
    return "\n".join(reading.left_out.lines())


@pytest.mark.parametrize(
    "heading", ["Players", "Party Member Name", "PC Name", "hero", "Player Character"]
)
def test_a_heading_that_names_the_party_lists_player_characters(read, heading):
    (orla,) = read(f"{heading},Health\nOrla,31\n", "vala").roster
    assert (orla.name, orla.side, orla.sheet) == ("Orla", "pc", {"hp": "31"})


def test_the_character_is_named_and_whoever_has_no_player_is_a_foe(read):
    reading = read("Player,Character,HP\nSam,Orla,31\n,Bog Ox,30\nDM,Imp,9\n", "vala")
    sides = [(who.name, who.side) for who in reading.roster]
    assert sides == [("Orla", "pc"), ("Bog Ox", "foe"), ("Imp", "foe")]


@pytest.mark.parametrize(
    ("heading", "cell", "key", "value"),
    [
        ("Dex Score", "14", "dex", "14"),
        ("dexterityScore", "14", "dex", "14"),
        ("str_save", "5", "save.str", "+5"),
        ("Wisdom Saving Throw", "+2", "save.wis", "+2"),
        ("Maximum Hit Points", "31", "hp", "31"),
        ("Dex Mod", "3", "dex", "16"),
        ("dex", "+3", "dex", "16"),
        ("dex", "−1", "dex", "8"),
        ("dex", "17 (+3)", "dex", "17"),
        ("dex", "+3 (17)", "dex", "17"),
        ("dex", "3", "dex", "3"),
        ("speed", "Speed 40 ft.", "speed", "40"),
        ("speed", '"0 ft., fly 50 ft."', "speed", "50"),
    ],
)
def test_headings_and_cells_are_read_as_people_write_them(read, heading, cell, key, value):
    assert read(f"name,ac,{heading}\nImp,12,{cell}\n", "vala").roster[0].sheet[key] == value


def test_one_signed_number_makes_the_whole_column_modifiers(read):
    found = sheets(read("name,dex\nImp,3\nOx,-1\n", "vala"))
    assert (found["Imp"]["dex"], found["Ox"]["dex"]) == ("16", "8")


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("initiative bonus", "5"), ("initiative_mod", "5"), ("Init Bonus", "5"), ("Init", "+5")],
)
def test_a_column_of_initiative_modifiers_is_the_whole_bonus(read, heading, cell):
    (imp,) = read(f"name,dex,{heading}\nImp,16,{cell}\n", "vala").roster
    assert imp.sheet == {"hp": "10", "dex": "16", "init_bonus": "2"}


@pytest.mark.parametrize(
    ("key", "cell"),
    [("speed", "fly"), ("speed", "9 m"), ("ac", "2.5"), ("side", "neutral"), ("count", "lots")],
)
def test_an_odd_cell_costs_only_that_cell(read, key, cell):
    reading = read(f"name,hp,{key}\n\nImp,9,{cell}\n", "vala")
    assert sheets(reading) == {"Imp": {"hp": "9"}}
    assert all(part in left_out(reading) for part in ("Line 3, Imp", f"`{key}`", f"`{cell}`"))


def test_an_odd_save_costs_only_that_save(read):
    saves = [{"Name": "Fort", "Modifier": 6}, {"Name": "Dex", "Modifier": 4}]
    export = {"Creatures.x9": {"Name": "Lobo", "HP": {"Value": 15}, "Saves": saves}}
    reading = read(json.dumps(export), "vala")
    assert sheets(reading) == {"Lobo": {"hp": "15", "save.dex": "+4"}}
    assert "Lobo" in left_out(reading) and "x9" not in left_out(reading)


@pytest.mark.parametrize(("player", "side"), [("", "foe"), ("npc", "foe"), ("player", "pc")])
def test_a_persistent_character_without_a_player_is_a_foe(read, player, side):
    block = {"Name": "Baron", "Player": player, "HP": {"Value": 60}}
    export = {"PersistentCharacters.a1": {"Name": "Baron", "StatBlock": block}}
    assert read(json.dumps(export), "vala").roster[0].side == side


def test_a_game_that_takes_any_key_keeps_every_column(read):
    (rat,) = read("Name,HP,Luck Points\nRat,2,4\n", "plain").roster
    assert (rat.sheet["hp"], rat.sheet["key.luck_points"]) == ("2", "4")


INFOBOX = """\
# Salt Wraith

> [!infobox|left]
> # Salt Wraith
> ###### What it is
> | Large [[Spirit]] | Restless |
> | --- | --- |
> | AC | 14 |
> | HP | 40 (9d8) |
> ###### Its body
> | Stat | Score | Mod |
> | --- | --- | --- |
> | Dexterity | 18 | +4 |
"""
PARTS = """\
## Salt Wraith
### Basics
- AC: 14
- HP: 40
### Ability scores
| Str | Dex |
|--|--|
| 10 (+0) | 18 (+4) |
"""


@pytest.mark.parametrize("note", [INFOBOX, PARTS], ids=["infobox", "headings"])
def test_the_parts_under_one_name_are_one_creature(read, note):
    assert sheets(read(note, "vala")) == {"Salt Wraith": {"hp": "40", "ac": "14", "dex": "18"}}


def block(*lines):
    return "```statblock\n" + "\n".join(lines) + "\n```\n"


def attack(name, bonus=3):
    return (
        f'  - {{name: {name}, desc: "Melee Weapon Attack: +{bonus} to hit. Hit: 2 fire damage."}}'
    )


def test_links_may_stand_anywhere_in_a_stat_block(read):
    note = block(
        "name: [[Bestiary/Lurker|Reed Lurker]]",
        "hp: 22",
        "condition_immunities: [[Prone]], [Charmed](rules.md#Charmed)",
        "senses: [[Senses#Darkvision]] 30 ft.",
    )
    assert sheets(read(note, "vala")) == {"Reed Lurker": {"hp": "22", "immune": "prone, charmed"}}


@pytest.mark.parametrize(
    ("key", "entry", "attacks"),
    [
        ("actions", attack("Nip"), {"Jab": "+3", "Sling": "+3", "Nip": "+3"}),
        ("actions+", attack("Nip"), {"Jab": "+3", "Sling": "+3", "Nip": "+3"}),
        ("actions~", attack("Jab", 7), {"Jab": "+7", "Sling": "+3"}),
        ("actions-", "  - name: Jab", {"Sling": "+3"}),
    ],
)
def test_a_block_merges_its_actions_with_its_bases_by_name(read, key, entry, attacks):
    base = block("name: Imp", "hp: 9", "actions:", attack("Jab"), attack("Sling"))
    sheet = sheets(read(base + block("name: Biter", "extends: Imp", f"{key}:", entry), "vala"))
    found = {k[7:]: v[:2] for k, v in sheet["Biter"].items() if k.startswith("attack.")}
    assert found == attacks


def test_an_encounter_may_show_a_creature_under_another_name(read):
    note = block("name: Imp", "hp: 9") + "```encounter\ncreatures:\n  - [Imp, Bob]\n```\n"
    (bob,) = read(note, "vala").groups[0].members
    assert (bob.name, bob.sheet["hp"]) == ("Bob", "9")
