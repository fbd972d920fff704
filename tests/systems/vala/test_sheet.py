import pytest

from tests.systems.vala.table import duel, totals, vala
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.errors import Malformed, Unknown
from vaelora_tracker.language.tokens import quote

DRAKE = (
    "add Drake hp=40 ac=17 str=19 dex=9 con=17 int=4 wis=11 cha=6 level=5 speed=40 mana=6 "
    'init_bonus=3 attacks=2 attack.Bite="+7 1d10+4 piercing + 1d6 fire" '
    'attack."Acid Spit"="+5 2d6 acid ranged" attack.Web="+5 ranged" save.dex=+4 '
    'skill."sleight of hand"=+6 resist=cold weak=water immune=fire,prone element=fire seismic=yes'
)


def test_everything_is_ten_unless_given():
    gm = vala("add Ana pc; check ana str = 10")
    assert (gm["Ana"]["hp"], gm["Ana"]["max_hp"], gm["Ana"]["ac"], totals(gm)) == (10, 10, 10, [10])


@pytest.mark.parametrize(("score", "modifier"), [(1, -5), (8, -1), (9, -1), (11, 0), (17, 3)])
def test_modifiers_round_down(score, modifier):
    assert totals(vala(f"add Ana pc wis={score}; check ana wis = 10")) == [10 + modifier]


def test_setting_hp_changes_what_is_left_and_never_lowers_the_maximum():
    gm = vala("add Ana pc hp=20")
    for line, expected in [
        ("hp=5", (5, 20)),
        ("hp=25", (25, 25)),
        ("max_hp=18", (18, 18)),
        ("hp=3/9", (3, 9)),
        ("current=", (9, 9)),
    ]:
        gm(f"set ana {line}")
        assert (gm["Ana"]["hp"], gm["Ana"]["max_hp"]) == expected


@pytest.mark.parametrize(
    "keys",
    ["hp=3/0", "hp=lots", "damage=fire", "damage=3d6>=5", "offhand=+2", "save.luck=1", "attacks=0"],
)
def test_a_senseless_value_is_refused(keys):
    vala().refused(f"add Ana pc {keys}", (Malformed, Unknown))


def test_a_sheet_reads_back_as_it_was_written():
    gm = vala(f"{DRAKE} hit=2 damage=1d4 type=cold ranged=yes offhand=1d6+1")
    gm("d drake 7; set drake temp=3 mana=2 reaction=no")
    fields, drake = gm.session.ruleset.fields, gm.session.fight[1]
    sheet = sheet_of(drake, fields, fleeting=True)
    copy = vala("add Drake " + " ".join(f"{quote(k)}={quote(v)}" for k, v in sheet.items()))
    assert copy.session.fight[1] == drake
    kept = sheet_of(drake, fields)
    assert (kept["hp"], kept["mana"]) == ("40", "6")
    assert not {"current", "temp", "reaction", "mana_left"} & set(kept)


def test_a_monster_bites_for_each_type_and_twice_an_action():
    gm = duel(f"set ana resist=fire hp=40; {DRAKE} init=15; next; a ana = 10 / 6 / 5")
    assert (totals(gm), gm["Ana"]["hp"]) == ([17, 10, 5], 28)
    assert not gm("a ana acid = 10 / 1,2").warnings
    assert gm["Ana"]["hp"] == 25
    assert gm("a ana web = 15").warnings == ["Drake has no action left."]
    assert len(gm.rolls) == 1


def test_ranged_picks_the_first_ranged_attack():
    assert "Acid Spit" in duel(f"{DRAKE} init=15; next").preview("a ana ranged")


def test_named_attacks_are_offered_and_misspellings_refused():
    gm = duel(f"{DRAKE} init=15; next")
    assert gm.session.complete("a ana bi").suggestions[0].text == "Bite"
    assert "Bite" in gm.refused("a ana bitte", Unknown)


def test_save_and_skill_bonuses_replace_the_modifier():
    gm = vala(DRAKE)
    assert totals(gm("save drake dex = 10")) == [14]
    assert totals(gm("check drake sleight = 10")) == [16]
    assert totals(gm("check drake stealth = 10")) == [9]


def test_the_game_s_own_types_are_taken_without_a_warning():
    gm = vala('add Orc resist=nature,fi,"magical kinetic" immune=stunned')
    assert gm.session.fight[1].resist == ("primal", "fire", "magical kinetic")
    assert not gm("set orc weak=soul,void").warnings
    assert "`acid`" in gm("set orc weak=acid").warnings[0]


def test_the_library_holds_the_whole_text():
    kinds = [kind for kind, _ in vala().session.library]
    counts = {kind: kinds.count(kind) for kind in ("tactic", "condition", "creature", "element")}
    assert counts == {"tactic": 21, "condition": 23 + 3, "creature": 0, "element": 0}


def test_strength_20_brings_a_reminder_of_two_handed_weapons():
    assert "two-handed" in vala("add Ana pc str=20; look ana").log
    assert "two-handed" not in vala("add Ana pc str=19; look ana").log
