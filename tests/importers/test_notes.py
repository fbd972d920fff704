import pytest

from vaelora_tracker.errors import Malformed

NOTE = """\
---
tags: [marsh]
---
# 🌫️ The marsh

Attack: whenever they like.

| **Name** | DR | Traits | Description |
|---|:-:|---|---|
| **[[Beasts/Rat|Mire Rat]]** 🐀 | 2 | [[Traits#Swarming]], _Hexed_ | Small \\| mean |
| [Fog Moth](moth.md) | ==3== | Burning<br>Hexed | |

%%
| Name | DR |
|--|--|
| Scrapped | 9 |
%%

> [!danger] The boss
> | Fog Hag | *old and damp* |
> |--|--|
> | DR | 5 |
> | Injuries | 2 |

| Trait | Effect |
|--|--|
| Wet | −1 die |

### Eel Warden
- **Might:** 4
- Weapon:: Eel Spear

| **Weapon** | **Traits** | **Bonus Dice** | **Notes** |
|---|---|---|---|
| **Eel Spear** | Reach | +3 | Barbed. |
| **Old Net** | Binding | — | |

| Shield | Traits | Bonus Dice |
|---|---|---|
| Hatch | Covering | +3 (Stationary) |

| Armor Type | Soak (Bonus Dice) | Traits |
|---|---|---|
| Gambeson | 🎲 3 | Silent |
"""


def test_tables_cards_and_fields_are_read_without_their_markup(read):
    creatures = read(NOTE).creatures.values()
    assert {c.name: (c.sheet, c.help) for c in creatures} == {
        "Mire Rat": ({"dr": "2", "traits": "Swarming, Hexed"}, "Small | mean"),
        "Fog Moth": ({"dr": "3", "traits": "Burning, Hexed"}, ""),
        "Fog Hag": ({"dr": "5", "deals": "2"}, "old and damp"),
        "Eel Warden": ({"might": "4", "weapon": "Eel Spear:3+Reach"}, ""),
    }


def test_gear_keeps_what_its_table_has_no_column_for(read):
    assert {item.name: (kind, item.facts()) for kind, item in read(NOTE).others} == {
        "Eel Spear": ("weapon", "+3 · Reach"),
        "Old Net": ("weapon", "+0 · Binding"),
        "Hatch": ("shield", "+3 · Cover · stationary"),
        "Gambeson": ("armor", "+3 · Silent · soft"),
    }


def test_a_table_of_something_else_is_reported(read):
    (line,) = read(NOTE).left_out.lines()
    assert line.startswith("Line 25: the table `Trait | Effect`")


@pytest.mark.parametrize("minus", "-−–")
def test_every_minus_sign_is_one(read, minus):
    reading = read(f"|Name|HP|Fight|\n|-|-|-|\n|Lurker|5|{minus}2|", "five-actions")
    assert reading.roster[0].sheet["fight"] == "-2"


def test_a_plural_card_is_the_tables_creature(read):
    reading = read("|Rats|*many*|\n|-|-|\n|DR|2|\n\n|Name|DR|\n|-|-|\n|Rat|2|\n")
    assert [(entry.name, entry.help) for entry in reading.entries()] == [("Rat", "many")]


def test_a_note_may_start_with_a_link(read):
    assert read("[[2024-05-01]]\n\n|Name|DR|\n|-|-|\n|Rat|2|").roster[0].name == "Rat"


def test_a_card_without_a_name_takes_its_headings(read):
    assert read("## Fog Hag\n|Stat|Value|\n|-|-|\n|DR|5|").roster[0].name == "Fog Hag"


def test_a_notes_properties_are_a_creature(read):
    (hag,) = read("---\ndr: 5\ntraits:\n  - Hexed\n---\nDamp.", name="Fog Hag.md").roster
    assert (hag.name, hag.sheet) == ("Fog Hag", {"dr": "5", "traits": "Hexed"})


def test_a_table_under_the_partys_heading_is_the_party(read):
    reading = read("# The party\n|Name|Might|\n|-|-|\n|Oren|3|\n# Foes\n|Name|DR|\n|-|-|\n|Rat|2|")
    assert [who.side for who in reading.roster] == ["pc", "foe"]


def test_an_unknown_trait_is_kept_with_a_warning(read):
    reading = read("|Name|DR|Traits|\n|-|-|-|\n|Rat|2|Slimy|")
    assert reading.roster[0].sheet["traits"] == "Slimy"
    assert "`Slimy` is no trait" in reading.warnings.lines()[0]


def test_a_table_in_a_code_block_is_only_an_example(read):
    with pytest.raises(Malformed):
        read("# How to\n```text\n|Beast|DR|\n|-|-|\n```\n|a|b|\n|-|-|\n")


@pytest.mark.parametrize(
    ("heading", "traits"), [("Ranged", ("Quick", "Ranged")), ("Light", ("Quick",))]
)
def test_everything_under_the_heading_ranged_weapons_is_ranged(read, heading, traits):
    note = f"## {heading} Weapons\n|Weapon|Traits|Bonus Dice|\n|-|-|-|\n|Dart|Quick|+1|"
    assert read(note).others[0][1].traits == traits
