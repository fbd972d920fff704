import csv
import io

import pytest

from vaelora_tracker.errors import Ambiguous, Malformed, OverLimit

ROWS = [
    ["name", "side", "count", "might", "weapon", "dr", "traits"],
    ["Renée", "pc", "1", "3", "Axe, Dagger", "", ""],
    ["Mire Rat", "foe", "3", "", "", "2", "Swarming, Hexed"],
]
AXE, DAGGER = "Axe:2+Brutal+Armor-breaking", "Dagger:1+Concealable+Quick+Piercing"
CLEAN = [
    ("Renée", "pc", 1, {"might": "3", "weapon": f"{AXE}, {DAGGER}"}),
    ("Mire Rat", "foe", 3, {"dr": "2", "traits": "Swarming, Hexed"}),
]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def people(reading):
    return [(who.name, who.side, who.count, who.sheet) for who in reading.roster]


def left_out(reading):
    return "\n".join(reading.left_out.lines())


FORMS = {
    "clean": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r"),
    "bom": saved().encode("utf-8-sig"),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "windows": saved().encode("cp1252"),
    "old mac": saved().encode("mac_roman"),
    "split accents": saved().replace("é", "e\u0301"),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "title": "Marsh night, second try\n\n" + saved(delimiter=";"),
    "title that is a heading's word": "Name\n" + saved(),
    "group names": "Who,,,Stats,,,\n" + saved(),
    "empty rows": saved([ROWS[0], [], ROWS[1], [""] * 7, ROWS[2], [" "]]),
    "not in the corner": saved([[], *(["", *row] for row in ROWS)]),
    "capitals": saved([[f" {cell.upper()} " for cell in ROWS[0]], *ROWS[1:]]),
    "other order": saved([row[::-1] for row in ROWS]),
    "extra column": saved([[*row, x] for row, x in zip(ROWS, ("Age", "31", "2"), strict=True)]),
    "heading again": saved([ROWS[0], ROWS[1], ROWS[0], ROWS[2]]),
    "two tables": 'Name,Side,Might,Weapon\nRenée,pc,3,"Axe, Dagger"\n\n'
    "Creature,Qty,DR,Traits\nMire Rat,3,2,Swarming; Hexed\n",
    "decimals": saved().replace(",3,", ",3.0,"),
    "decimal commas": saved(delimiter=";").replace(";3;", ";3,00;"),
    "dashes for none": saved([[cell or "—" for cell in row] for row in ROWS]),
    "other words": saved().replace(",pc,", ",Player,").replace(",foe,", ",Enemy,"),
    "spaces after commas": saved().replace(",", ", "),
    "unquoted last list": saved().replace('"Swarming, Hexed"', "Swarming, Hexed"),
    "lined up": "".join("   ".join(cell or "-" for cell in row) + "\n" for row in ROWS),
    "on its side": saved(list(zip(*ROWS, strict=True))),
    "totals": saved([*ROWS, ["Total", "", "4", "3"]]),
    "fenced": f"```csv\n{saved()}```\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_sheet_reads_as_the_clean_one(read, form):
    assert people(read(FORMS[form])) == CLEAN


def test_columns_that_were_guessed_or_left_out_are_named(read):
    reading = read("Name,Fort,HP,Archery,Hair\nOren,3,7,2,red\n")
    assert reading.roster[0].sheet == {"fortitude": "3", "ranged": "2", "health": "7"}
    assert "Column `Fort` is read as `fortitude`." in reading.guessed.lines()
    assert "`Hair`" in left_out(reading)


def test_dodge_is_a_skill_unless_evasion_stands_beside_it(read):
    assert read("name,dodge\nOren,2\n").roster[0].sheet == {"evasion": "2"}
    assert read("name,dodge,evasion\nOren,5,\n").roster[0].sheet == {"dodge": "5"}


def test_injuries_are_dealt_by_a_simple_enemy_and_borne_by_a_character(read):
    rat, oren = read("name,dr,might,injuries\nRat,2,,3\nOren,,4,1\n").roster
    assert (rat.sheet["deals"], oren.sheet["injuries"]) == ("3", "1")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Oren,pc,2,Axe,7", "more cells than the heading"),
        ("Oren,,,", "no stats or side"),
    ],
)
def test_a_faulty_row_is_named_with_its_line_and_the_rest_are_read(read, row, cause):
    reading = read(f"name,side,might,weapon\n\n{row}\nAna,pc,3,\n")
    assert [who.name for who in reading.roster] == ["Ana"]
    assert left_out(reading).startswith("Line 3, Oren: ") and cause in left_out(reading)


@pytest.mark.parametrize(
    ("content", "kind", "culprit"),
    [
        ("name,might,Might\nOren,2,3\n", Ambiguous, "`might` and `Might`"),
        ('name,might\n"Oren,2\nAna,3\n', Malformed, "Line 2"),
        ("might,agility\n2,3\n", Malformed, "`name`"),
        ("name,dr\n", Malformed, "file.txt"),
        ("", Malformed, "empty"),
        (f"name,dr\n{'x' * 201},2\n", OverLimit, "200"),
        ("name,dr,count\nRat,2,99999999999\n", OverLimit, "1,000"),
        (f"name,dr,note\nRat,2,{'x' * 10_001}\n", OverLimit, "10,000"),
        ("name,dr\n" + "Rat,2\n" * 10_200, OverLimit, "10,000 entries"),
        ("name,dr\n" + ",\n" * 500_000 + "Rat,2\n", OverLimit, "500,000 lines"),
    ],
    ids=range(10),
)
def test_what_is_ambiguous_or_too_large_is_refused_whole(read, content, kind, culprit):
    with pytest.raises(kind, match=culprit):
        read(content)


def test_a_name_alone_takes_the_librarys_creature_and_does_not_redefine_it(read):
    reading = read("name,count,zone\nbonejackal,3,bank\n")
    assert people(reading) == [
        ("Bonejackal", "foe", 3, {"dr": "4", "traits": "Pack Hunter, Haunting Cry", "zone": "bank"})
    ]
    assert [entry.name for entry in reading.entries()] == ["file"]


def test_a_name_given_twice_loses_neither(read):
    *creatures, group = read("name,dr\nRat,2\nRat,3\n").entries()
    assert [(c.name, c.sheet["dr"]) for c in creatures] == [("Rat", "2"), ("Rat (2)", "3")]
    assert group.facts() == "Rat, Rat"


@pytest.mark.parametrize(
    ("name", "side"), [("party.csv", "pc"), ("raiding party.csv", "foe"), ("marsh.csv", "foe")]
)
def test_without_sides_the_files_name_may_say_that_it_is_the_party(read, name, side):
    reading = read("name,might\nOren,3\n", name=name)
    assert reading.roster[0].side == side
    assert f"Oren: no side is given, so {side}." in reading.guessed.lines()


def test_d20_columns_are_read_as_stat_blocks_print_them(read):
    text = "Monster;Type;Hit Points;Armor Class;Speed;Attack;Init Mod\n"
    text += "Wolf;beast;11 (2d8+2);13;40 ft.;'+4;–1"
    sheet = {"hp": "11", "ac": "13", "speed": "40", "init_bonus": "-1", "hit": "4"}
    assert read(text, "vala").roster[0].sheet == sheet


def test_a_sheet_of_gear_is_gear(read):
    ((kind, spear),) = read("Weapon,Dice,Traits\nEel Spear,3,Reach\n").others
    assert (kind, spear.name, spear.dice, spear.traits) == ("weapon", "Eel Spear", 3, ("Reach",))


@pytest.mark.parametrize("text", ["55.00000000000001", "54.99999999999999"])
def test_a_formulas_rounding_error_is_no_fraction(read, text):
    assert read(f"name,hp\nOgre,{text}\n", "vala").roster[0].sheet["hp"] == "55"


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("hit_mod,att_num,dmg", "5,2,2d6+3"),
        ("AtkBonus,# of Attacks,Damage Dice,Damage Bonus", "+5,2,2d6,3"),
        ("to_hit,num_attacks,dmg_num,dmg_die,dmg_mod", "5,2,2,6,3"),
    ],
)
def test_an_attack_in_pieces_is_put_together(read, headings, row):
    sheet = read(f"name,hp,{headings}\nOgre,9,{row}\n", "vala").roster[0].sheet
    assert (int(sheet["hit"]), sheet["attacks"], sheet["damage"]) == (5, "2", "2d6+3")
