import re
import textwrap

import pytest

SNAP = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) piercing damage."
DRIP = (
    "Each creature in a 15-foot cone must make a DC 12 Dexterity saving throw. "
    "It takes 7 (2d6) fire damage on a failed save."
)
ENTRIES = [
    ("trait", "Scent of Smoke", "The hound smells any flame."),
    ("action", "Snap", SNAP),
    ("action", "Hot Drip (Recharge 5–6)", DRIP),
    ("reaction", "Gutter", "The hound goes dark."),
]
SHEET = {
    **{"hp": "26", "ac": "14", "speed": "40", "save.dex": "+4", "skill.stealth": "+6"},
    **{"str": "15", "dex": "14", "con": "13", "int": "3", "wis": "12", "cha": "6"},
    "immune": "fire, charmed",
}
PLAIN = f"""\
Tallow Hound
Medium construct, unaligned
Armor Class 14 (wax plates)
Hit Points 26 (4d8 + 8)
Speed 40 ft., climb 20 ft.
STR DEX CON INT WIS CHA
15 (+2) 14 (+2) 13 (+1) 3 (−4) 12 (+1) 6 (−2)
Saving Throws Dex +4
Skills Stealth +6
Damage Immunities fire
Condition Immunities charmed
Senses darkvision 60 ft., passive Perception 11
Languages —
Challenge 2 (450 XP) Proficiency Bonus +2
Scent of Smoke. The hound smells any flame.
Actions
Snap. {SNAP}
Hot Drip (Recharge 5–6). {DRIP}
Reactions
Gutter. The hound goes dark.
"""
MARKED_ENTRIES = f"""\
***Scent of Smoke.*** The hound smells any [[Fire|flame]].
### Actions
***Snap.*** {SNAP.replace("Hit:", "*Hit:*")}

**_Hot Drip_** (Recharge 5–6). {DRIP}
### Reactions
**Gutter**. The hound goes dark.
"""
MARKDOWN = f"""\
## Tallow Hound
*Medium construct, unaligned*
___
- **Armor Class** 14 (wax plates)
- **Hit Points** 26 (4d8 + 8)
- **Speed** 40 ft., climb 20 ft.
___
|STR|DEX|CON|INT|WIS|CHA|
|:-:|:-:|:-:|:-:|:-:|:-:|
|15 (+2)|14 (+2)|13 (+1)|3 (-4)|12 (+1)|6 (-2)|
___
- **Saving Throws** Dex +4
- **Skills** Stealth +6
- **Damage Immunities** fire
- **Condition Immunities** [charmed](rules.md#charmed)
- **Challenge** 2 (450 XP)
___
{MARKED_ENTRIES}"""
OF_2024 = f"""\
TALLOW HOUND
Medium Construct, Unaligned
AC 14 Initiative +2 (12)
HP 26 (4d8 + 8)
Speed 40 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 15 +2 +2 Dex 14 +2 +4 Con 13 +1 +1
Int 3 −4 −4 Wis 12 +1 +1 Cha 6 −2 −2
Skills Stealth +6
Immunities Fire; Charmed
CR 2 (XP 450; PB +2)
Traits
{PLAIN[PLAIN.index("Scent") :]}"""
BREWED_2024 = f"""\
{{{{monster,frame
## Tallow Hound
*Medium Construct, Unaligned*
{{{{stats
**AC** :: 14
**Initiative** :: +2 (12)
**HP** :: 26 (4d8 + 8)
**Speed** :: 40 ft.
|   |   | MOD | SAVE |   |   | MOD | SAVE |
|:--|:-:|:-:|:-:|:--|:-:|:-:|:-:|
|Str| 15| +2 | +2 |Int| 3| --4 | --4 |
|Dex| 14| +2 | +4 |Wis| 12| +1 | +1 |
|Con| 13| +1 | +1 |Cha| 6| --2 | --2 |
**Skills** :: Stealth +6
**Immunities** :: Fire; Charmed
**CR** :: 2 (XP 450; PB +2)
}}}}
\\column
### Traits
{MARKED_ENTRIES}}}}}

Hounds hunt at dusk.
"""
SCORES = PLAIN[PLAIN.index("STR") : PLAIN.index("Saving")]
DOWN = "STR\n15 (+2)\nDEX\n14 (+2)\nCON\n13 (+1)\nINT\n3 (-4)\nWIS\n12 (+1)\nCHA\n6 (-2)\n"


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


LAYOUTS = {
    "plain": PLAIN,
    "from a PDF": wrapped(PLAIN, 34).replace("piercing", "pierc-\ning").replace("fl", "ﬂ"),
    "from D&D Beyond": PLAIN.replace(SCORES, DOWN)
    .replace("Medium", "Legacy\nMedium")
    .replace("\n", "\n\n"),
    "with colons": PLAIN.replace("Class ", "Class: ").replace("Points ", "Points: "),
    "Markdown": MARKDOWN,
    "GM Binder": "<style>p{}</style>\n\n___\n" + textwrap.indent(MARKDOWN, "> ", bool) + "\nLore.",
    "a callout": "> [!note]+ Tallow Hound\n" + textwrap.indent(MARKDOWN[16:], "> ", bool),
    "an admonition": f"```ad-statblock\ntitle: Tallow Hound\n{MARKDOWN[16:]}```\n",
    "with properties": f"---\nac: 14\nhp: 26\n---\n{MARKDOWN}\n## Tactics\nIt runs.",
    "with dice rollers": "---\nstatblock: true\nname: Tallow Hound\nhp: 26\n---\n"
    + MARKDOWN.replace("** 26", "** `dice: 4d8 + 8|text(26)`")
    .replace("+4 to hit", "`dice: d20+4` (+4 to hit)")
    .replace("*Medium", "![[hound.png|200]]\n*Medium"),
    "values below labels": re.sub(
        "(?m)^(Armor Class|Hit Points|Speed|Skills|Challenge) ", "\\1\n", PLAIN
    ),
    "2024": OF_2024,
    "2024 from a PDF": wrapped(OF_2024, 44),
    "Homebrewery 2024": BREWED_2024,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_creature(read, blocks_in, layout):
    (hound,) = read(LAYOUTS[layout], "vala", "Tallow Hound.md").roster
    assert (hound.name, {key: hound.sheet.get(key) for key in SHEET}) == ("Tallow Hound", SHEET)
    (block,) = blocks_in(LAYOUTS[layout].replace("ac: 14\nhp: 26", "tags: wax"))
    assert [(one.section, one.name, one.text) for one in block.features] == ENTRIES
    assert block.facts["Challenge"].startswith("2 (")


@pytest.mark.parametrize("text", [PLAIN, MARKDOWN, OF_2024], ids=["plain", "Markdown", "2024"])
def test_a_file_may_hold_several(blocks_in, text):
    first, second = blocks_in(text + text.replace("Tallow", "Soot").replace("TALLOW", "SOOT"))
    assert (first.name, second.name) == ("Tallow Hound", "Soot Hound")
    assert first.features == second.features


def test_a_printed_initiative_is_the_whole_bonus(read):
    (hound,) = read(OF_2024.replace("Initiative +2", "Initiative +6"), "vala").roster
    assert hound.sheet["init_bonus"] == "4"


def test_choices_and_spell_lists_stay_with_their_entry(blocks_in):
    more = """\
Actions
Breath Weapons (Recharge 6). It uses one of the following breath weapons.
Smoke Breath. It coughs.
Wax Breath. It spits.
Spellcasting. It casts a spell:
At Will: Light
1/Day Each: Sleep, Shield
Tail. It wags.
Legendary Actions
The hound can take 2 legendary actions.
Pounce (Costs 2 Actions). It leaps.
"""
    (block,) = blocks_in(PLAIN[: PLAIN.index("Scent")] + more)
    breath, spells, tail, pounce = block.features
    assert breath.text.endswith("It spits.") and spells.text.endswith("Sleep, Shield")
    assert (tail.name, pounce.section) == ("Tail", "legendary")
    assert "2 legendary" in block.facts["Legendary actions"]


def test_an_encounter_in_the_same_note_uses_the_block(read):
    note = MARKDOWN + "## Ambush\n```encounter\ncreatures:\n- 2: Tallow Hound\n```"
    (pack,) = read(note, "vala").groups[0].members
    assert (pack.count, pack.sheet["hp"]) == (2, "26")


def test_another_game_keeps_its_own_tables_and_is_told_of_the_block(read):
    reading = read(f"|Name|DR|\n|-|-|\n|Rat|2|\n\n{MARKDOWN}")
    assert [who.name for who in reading.roster] == ["Rat"]
    assert "`--ruleset 5e`" in reading.left_out.lines()[0]


def test_each_bullet_under_a_choice_is_a_power(read):
    lair = """\
Lair Actions
On initiative count 20, the hound causes one of the following effects:
- Wicks flare. Each creature must succeed on a DC 13 Dexterity saving throw or take 3 fire damage.
- Wax pools over one creature.
"""
    (hound,) = read(PLAIN + lair, "vala").roster
    assert hound.sheet["power.Lair actions (1)"].endswith("damage=3 type=fire")
    assert hound.sheet["power.Lair actions (2)"].endswith("say Wax pools over one creature.")
