"""A GM's own traits and gear carry powers, and the shipped examples take no name from anyone."""

from pathlib import Path

import pytest

from tests.gm import GM, shipped_library
from vaelora_tracker.engine.library import Creature, PowerEntry
from vaelora_tracker.systems import vaelora
from vaelora_tracker.systems.vaelora.content import EnemyTrait, GearTrait
from vaelora_tracker.systems.vaelora.effects import trait_lines

OWN = """
[[trait]]
name = "Venomous"
power.Venom = "when hits; status target poisoned damage=1"

[[trait]]
name = "Cover"
help = "My own words."

[[enemy_trait]]
name = "Spiny"
power.Spines = "when is hit in melee; damage target 2"

[[trait]]
name = "Serpentine"
power.Serpent = "always trait=venomous,serpentine"

[[weapon]]
name = "Sunblade"
dice = 2
power.Glow = "always harm=+1"

[[shield]]
name = "Mirror"
dice = 2
power.Glare = "when is missed on block; status target dazzled attack=-1"

[[armor]]
name = "Trollhide"
dice = 1
power.Mend = "always heal=1"

[[creature]]
name = "Brood Mother"
health = 6
power.Spawn = "when bloodied; add 2 Broodl"

[[creature]]
name = "Broodling"
dr = 1
power.Split = "when falls; add Broodling"

[[condition]]
name = "frenzied"
trait = "venomous"
attack = 1
"""


@pytest.fixture
def gm(home):
    (home / "content" / "vaelora").mkdir(parents=True)
    (home / "content" / "vaelora" / "mine.toml").write_text(OWN)
    gm = GM("add Ogre init=1 health=9 attack=3 soak=0", path=home / "fight.toml")
    assert gm.session.library.faults == ()
    return gm


def test_a_weapons_trait_acts_on_that_weapons_hits_alone(gm):
    gm("add Ana pc weapon=dagger+venomous")
    assert gm("ana: attack ogre soak pool=3 = 1").statuses("Ogre") == []
    assert gm("ana: attack ogre soak = 1").statuses("Ogre") == ["poisoned"]


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        ("power ana Fangs: always trait=venomous", "power ana Fangs: none"),
        ("power ana Fangs: always trait=serpentine", "power ana Fangs: always attack=+1"),
        ("set ana armor=leather+serpentine", "set ana armor=none"),
        ('status ana wolf power.Fangs="always trait=venomous"', "clear ana wolf"),
    ],
)
def test_a_trait_that_is_given_for_good_brings_its_powers(gm, given, taken):
    gm("add Ana pc")(given).reopen()
    assert gm("ana: attack ogre soak = 1").statuses("Ogre") == ["poisoned"]
    assert gm(taken)("clear ogre poisoned; ana: attack ogre soak = 1").statuses("Ogre") == []


def test_a_power_adds_a_creature_of_the_same_file_and_even_its_own_kind(gm):
    gm("add brood mother; damage mother 4; damage broodling1 1")
    assert gm.names[2:] == ["Broodling 1", "Broodling 2", "Broodling 3"]


def test_a_weapons_power_goes_when_it_is_stowed(gm):
    gm("add Ana pc weapon=sunblade,dagger; ana: attack ogre soak = 1")
    assert (gm["Ogre"]["injuries"], gm["Ana"]["powers"][0]["name"]) == (2, "Glow")
    assert gm("ana: draw dagger; ana: attack ogre soak = 1")["Ogre"]["injuries"] == 3
    assert gm["Ana"]["powers"] == []


def test_a_shield_and_armour_carry_powers_that_outlive_the_library(gm, home):
    gm("add Ana pc init=5 health=9 injuries=2 shield=mirror armor=trollhide")
    (home / "content" / "vaelora" / "mine.toml").unlink()
    gm.reopen()("start; next; ogre: attack ana block = 1 / 1; next round")
    assert (gm.statuses("Ogre"), gm["Ana"]["injuries"]) == (["dazzled"], 1)


def test_kept_gear_keeps_its_powers(gm):
    gm("add Ana pc weapon=sunblade+venomous; keep ana; remove ana; load ana")
    assert {power["name"] for power in gm["Ana"]["powers"]} == {"Glow", "Venom"}


def test_an_enemy_trait_carries_a_power(gm):
    gm("add Ana pc attack=3; add Urchin dr=4 traits=spiny; ana: attack urchin safe = 1")
    assert gm["Ana"]["injuries"] == 2


def test_a_condition_grants_a_trait_with_its_power(gm):
    gm("add Ana pc soak=0; status ogre frenzied; ogre: attack ana soak = 1")
    assert (gm.dice[0], gm.statuses("Ana")) == (4, ["poisoned"])


def test_a_trait_of_the_game_works_on_under_a_gms_own_help(gm):
    gm("add Ana pc armor=leather+cover")
    assert gm("ogre: attack ana soak ranged = 1 / 1").dice == [3, 3]


def test_the_games_traits_are_not_listed_as_powers():
    assert GM("add Ana pc shield=tower armor=chainmail")["Ana"]["powers"] == []


def test_each_trait_of_the_game_is_named_in_the_code_once_at_most():
    code = "".join(path.read_text("utf-8") for path in Path(vaelora.__file__).parent.rglob("*.py"))
    library = shipped_library("vaelora")
    for name in (*library.names(GearTrait), *library.names(EnemyTrait)):
        is_content = name in trait_lines() or name in ("Concealable", "Silent")
        assert code.count(f'"{name}"') <= (0 if is_content else 2 if name == "Ranged" else 1), name


EXAMPLES = [one for one in shipped_library("vaelora").all(PowerEntry) if "Adapted" not in one.help]


@pytest.mark.parametrize("power", EXAMPLES, ids=lambda p: p.name)
def test_each_example_power_runs(power):
    gm = GM("add Ana pc init=9 skill.magic=2; add Bo pc init=5; add Ogre init=1; add Rat dr=9")
    owner = "scene" if power.help.startswith("For the scene") else "ana"
    gm(f"start; next; damage ogre 9\npower {owner} {power.name}")
    gm(
        f"{owner}: use {power.name}"
        if "when fails" not in power.does
        else "check ana 0 dr1 using=anc"
    )
    assert gm.warnings == [] and power.name in gm.log
    assert "not the game's" in power.help


def test_the_example_enemies_say_that_they_are_not_the_games():
    examples = [one for one in shipped_library("vaelora").all(Creature) if "dr" not in one.sheet]
    assert len(examples) == 5 and all("not the game's" in one.help for one in examples)


def test_ashmaws_second_phase_brings_an_aura_and_help():
    gm = GM("add Ana pc init=9 health=20 fortitude=3; add ashmaw; start; damage ashmaw 7")
    assert gm.names[2:] == ["Ashling Wretch 1", "Ashling Wretch 2"]
    assert gm("remove a1,a2; next round = 0")["Ana"]["injuries"] == 1
