import pytest

from vaelora_tracker.errors import Malformed, OverLimit

HOUND = """\
```statblock
image: [[hound.png]]
name: Barrow Hound
ac: 13 (hide)
hp: 18
speed: 40 ft., swim 20 ft.
stats: [12, 15, 11, 3, 13, 6]
saves:
  - dexterity: 4
skillsaves: {stealth: 6}
damage_resistances: cold; piercing and slashing from nonmagical attacks
condition_immunities: prone
actions:
  - name: Multiattack
    desc: It makes two attacks.
  - name: Bite
    desc: "*Melee:* +4 to hit. *Hit:* 5 (1d6 + 2) piercing damage plus 2 (1d4) cold damage."
  - name: Howl
    desc: Listeners shiver.
```
"""


def encounter(*entries):
    return (
        "```encounter\nname: Den\ncreatures:\n" + "".join(f"  - {e}\n" for e in entries) + "```\n"
    )


def test_a_stat_block_becomes_a_sheet(read):
    reading = read(HOUND, "vala")
    assert reading.roster[0].sheet == {
        "hp": "18",
        "ac": "13",
        "str": "12",
        "dex": "15",
        "con": "11",
        "int": "3",
        "wis": "13",
        "cha": "6",
        "speed": "40",
        "attack.Bite": "+4 1d6+2 piercing + 1d4 cold",
        "attacks": "2",
        "save.dex": "+4",
        "skill.stealth": "+6",
        "resist": "cold, nonmagical piercing, nonmagical slashing",
        "immune": "prone",
        "note": "Howl",
        "power.Howl": "imported; say Listeners shiver.",
        "power.Multiattack": "imported; attack target Bite; attack target Bite",
    }
    assert "Listeners shiver." in reading.creatures["barrowhound"].help
    assert "image" in reading.unused_fields


def test_a_block_may_build_on_one_further_down(read):
    own = "```statblock\nmonster: Barrow Hound\nname: Grim\nhp: 40\ntraits+:\n- name: Old\n```\n"
    sheet = read(own + HOUND, "vala").creatures["grim"].sheet
    assert (sheet["hp"], sheet["ac"], sheet["note"]) == ("40", "13", "Old, Howl")
    assert "attack.Bite" in sheet


def test_a_block_on_an_unknown_or_circular_base_is_left_out_by_name(read):
    blocks = "```statblock\nname: A\nextends: B\n```\n```statblock\nname: B\nextends: A\n```\n"
    reading = read(blocks + HOUND, "vala")
    assert list(reading.creatures) == ["barrowhound"]
    assert "Line 1, A: Import B first, which it builds on." in reading.left_out.lines()


def test_front_matter_may_be_the_stat_block(read):
    (rat,) = read("---\nstatblock: true\nname: No\nhp: 3\nac: 9\n---\n", "vala").roster
    assert (rat.name, rat.sheet) == ("No", {"hp": "3", "ac": "9"})


def test_another_games_saves_are_left_out_and_the_rest_is_read(read):
    block = "```statblock\nname: Imp\nhp: 4\nsaves: [1, 2, 3, 4]\ndamage_resistances: none\n```"
    reading = read(block, "vala")
    assert reading.roster[0].sheet == {"hp": "4"}
    assert "saves" in reading.left_out.lines()[0]


@pytest.mark.parametrize(
    ("entry", "name", "count", "hp"),
    [
        ("Barrow Hound", "Barrow Hound", 1, "18"),
        ("3: barrow hound", "Barrow Hound", 3, "18"),
        ("2 Barrow Hound", "Barrow Hound", 2, "18"),
        ("[[Barrow Hound]]", "Barrow Hound", 1, "18"),
        ('2: "[[Barrow Hound]]"', "Barrow Hound", 2, "18"),
        ("Barrow Hound, 7, 15  # weak", "Barrow Hound", 1, "7"),
        ("2: [[Barrow Hound, Grim], 30]", "Grim", 2, "30"),
        ("4: {creature: Barrow Hound, name: Pup, hp: 5}", "Pup", 4, "5"),
        ("1d4+1: Barrow Hound", "Barrow Hound", 4, "18"),
        ('[["Rat, Giant"], 6]', "Rat, Giant", 1, "6"),
    ],
)
def test_every_way_to_write_a_creature_of_an_encounter(read, entry, name, count, hp):
    (member,) = read(encounter(entry, "") + HOUND, "vala").groups[0].members
    assert (member.name, member.count, member.sheet["hp"]) == (name, count, hp)


def test_an_encounters_modifier_is_the_whole_bonus_and_flags_go_anywhere(read):
    (member,) = (
        read(encounter("Barrow Hound, hidden, 9, 12, 5, ally") + HOUND, "vala").groups[0].members
    )
    assert (member.hidden, member.side, member.sheet["init_bonus"]) == (True, "ally", "3")


def test_one_block_may_hold_several_encounters(read):
    text = "```encounter-table\nname: A\ncreatures: [Rat]\n---\nname: B\ncreatures:\n- 2: Rat\n```"
    reading = read(text, "vala")
    assert [(group.name, group.facts()) for group in reading.groups] == [
        ("A", "Rat"),
        ("B", "2 Rat"),
    ]
    assert reading.guessed.lines()[0].startswith("Rat: not in the library")


def test_an_inline_encounter_takes_any_games_creatures(read):
    (group,) = read("# Ford\nThen `encounter: 2: Bonejackal, Marrow Bat` attack.").groups
    assert (group.name, group.facts()) == ("Ford", "2 Bonejackal, Marrow Bat")


def test_broken_yaml_costs_only_its_own_block(read):
    reading = read("```statblock\nname: A\nhp: [\n```\n" + HOUND, "vala")
    assert list(reading.creatures) == ["barrowhound"]
    assert reading.left_out.lines()[0].startswith("Line 3: the block is not YAML")


def test_a_few_aliases_are_fine(read):
    assert read("```statblock\nbase: &b {hp: 7}\nname: A\n<<: *b\n```", "vala").roster[0].sheet == {
        "hp": "7"
    }


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (BOMB, OverLimit, "aliases"),
        (CHAIN, OverLimit, "50 levels"),
        ("hp: " + "[" * 5000, OverLimit, "50 levels"),
        ("hp:\n" + "- " * 60 + "x", OverLimit, "50 levels"),
        ("hp: &a [*a]", Malformed, "recursive"),
        ("hp: !!python/name:os.getcwd", Malformed, "!!python"),
    ],
    ids=range(6),
)
def test_yaml_that_is_more_than_it_looks_is_refused(read, body, kind, cause):
    with pytest.raises(kind, match=cause):
        read(f"```statblock\nname: A\n{body}\n```", "vala")
