import pytest

from tests.gm import GM
from vaelora_tracker.errors import Ambiguous, Malformed, Unknown


@pytest.mark.parametrize(
    ("ruleset", "sheet", "change", "logged"),
    [
        ("vaelora", "melee=2", "melee+=1", "melee 2 → 3"),
        ("vaelora", "melee=2", "might-=1", "might 2 → 1"),
        ("vaelora", "might=3", "health+=2", "health 5 → 7"),
        ("vaelora", "agility=4 wit=4", "init-=1", "init 4 → 3"),
        ("vaelora", "skill.spirit_magic=3", "skill.magic+=1", "skill.spirit_magic 3 → 4"),
        ("vaelora", "dr=2 traits=burning", "traits+=hexed", "traits Burning → Burning, Hexed"),
        ("vala", "hp=30/40", "hp+=5", "hp 30 → 35"),
        ("vala", "hp=30/40", "hp+=1d6 = 4", "hp 30 → 34"),
        ("vala", "hp=9", "ac-=2", "ac 10 → 8"),
        ("vala", "dex=14", "save.dex+=1", "save.dex +2 → +3"),
        ("vala", "damage=1d8+3", "damage-=1", "damage 1d8+3 → 1d8+2"),
        ("vala", "resist=fire,cold", "resist-=fire", "resist fire, cold → cold"),
        ("vala", "hit=3", "hit=+5", "hit 3 → 5"),
        ("five-actions", "stamina=4", "stamina-=1", "stamina 4 → 3"),
        ("five-actions", "hp=9", "fight-=1", "fight 0 → -1"),
        ("garou", "rage=5 lost.rage=3", "rage-=1", "rage 2 → 1"),
        ("garou", "physical=5", "melee+=2", "melee 0 → 2"),
    ],
)
def test_a_value_is_changed_from_what_it_stands_at(ruleset, sheet, change, logged):
    gm = GM(f"add Bo foe {sheet}; set bo {change}", ruleset=ruleset)
    assert logged in gm.log and not gm.warnings


def test_more_traits_do_not_give_back_those_that_were_lost():
    gm = GM("add Bo pc physical=5 lost.physical=2; set bo physical+=1", ruleset="garou")
    assert gm["Bo"]["physical"] == 4


def test_a_library_creature_is_added_with_a_difference():
    usual = GM("add bonejackal")["Bonejackal 1"]["dr"]
    assert GM("add bonejackal dr+=2")["Bonejackal 1"]["dr"] == usual + 2


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ("weapon=+longbow", Malformed),
        ("attack+=1", Malformed),
        ("side+=1", Malformed),
        ("melee=1 melee+=1", Malformed),
        ("weapon-=maul", Unknown),
    ],
)
def test_a_change_with_nothing_to_start_from_is_refused(change, kind):
    GM("add Tam pc weapon=axe").refused(f"set t {change}", kind)


def test_a_key_that_is_not_there_is_not_made_up_with_its_sign():
    GM("add Bo foe", ruleset="plain").refused("set bo luck+=1", Malformed)


def test_a_weapon_is_added_to_those_carried():
    gm = GM("add Tam pc weapon=axe; set t weapon+=longbow; look t")
    assert "Axe" in gm.log and "Longbow" in gm.log


@pytest.mark.parametrize("ruleset", ["vala", "five-actions"])
def test_hit_points_are_rolled_for_each(ruleset):
    gm = GM("add 2 Cur hp=2d8+2 = 5 / 12", ruleset=ruleset)
    assert [gm[name]["hp"] for name in gm.names] == [7, 14]


@pytest.mark.parametrize("line", ["note ogre limps", "set ogre note=limps"])
def test_replacing_a_note_quotes_the_old_one(line):
    gm = GM("add Ogre foe; note ogre fears fire; note+ ogre owes Ana")
    assert not gm.warnings
    assert "fears fire; owes Ana" in gm(line).warnings[0]


def test_a_name_that_is_taken_is_numbered():
    gm = GM("add 3 Hound dr=2; rename h1 Stranger; rename h2 Stranger; rename h3 Stranger")
    assert gm.names == ["Stranger", "Stranger 2", "Stranger 3"]


def test_an_initiative_with_a_fraction_is_added_to():
    gm = GM("add Orc init=11.5; set orc init+=1", ruleset="vala")
    assert gm["Orc"]["initiative"] == 12.5
    assert gm("set orc init-=2.5")["Orc"]["initiative"] == 10


def test_a_plus_is_refused_on_adding_where_the_key_starts_above_nothing():
    GM().refused("add Ogre might=+3", Ambiguous)
    GM().refused("add Ogre init=+3", Ambiguous)
    assert not GM("add Ogre melee=+3").warnings
