"""Each of the game's abilities, played from the library under its name."""

from random import Random

import pytest

from tests.gm import GM, shipped_library
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.requests import Roll

ABILITIES = [one for one in shipped_library("vaelora").all(PowerEntry) if "Adapted" in one.help]
PLAYED = set()

CAST = """
add Ana pc init=9 health=9 attack=4 dodge=4 block=4 soak=1 wit=2 spirit=2 counter.slight=0
add Bo pc init=8 health=9 attack=4 dodge=3 soak=1
add Cy pc init=7 health=9 attack=4 dodge=3 soak=1
add Ogre init=2 health=20 attack=5 soak=2 defend=soak
add Imp init=1 health=9 attack=3 soak=1 defend=soak
"""


def plays(name, *, starts=True):
    """Run a test on a fight in which Ana has this ability and is up. It may warn of nothing."""
    PLAYED.add(name)

    def decorate(test):
        def run():
            gm = GM(CAST)(f"power ana {name}")
            assert gm.warnings == []
            test(gm("start; next") if starts else gm)
            assert gm.warnings == []

        return run

    return decorate


def hurt(gm, *names):
    return [gm[name]["injuries"] for name in names]


def test_all_are_in_the_library_and_played_here():
    assert len(ABILITIES) == 36
    assert {one.name for one in ABILITIES} == PLAYED


@pytest.mark.parametrize("ability", ABILITIES, ids=lambda one: one.name)
def test_none_asks_yes_or_no_and_each_reads_back_as_a_sentence(ability):
    read_back = GM(CAST)(f"power ana {ability.name}").log
    assert 'if "' not in ability.does
    assert not set('=<>|"') & set(read_back), read_back


@plays("Power Strike")
def test_power_strike(gm):
    assert hurt(gm("use power strike ogre = 6,5,1,1 / 1"), "Ogre") == [7]


@plays("Guarded Stance")
def test_guarded_stance(gm):
    assert gm("ogre: attack ana dodge = 2 / 1,1,1,5").statuses("Ana") == []
    assert "‹Persistent›" in gm("next round; ogre: attack ana dodge = 1 / 5,1,1,1").log
    assert [gm("set ana major=yes; ana: attack ogre").dice[0] for _ in range(2)] == [5, 4]


@plays("Disarm")
def test_disarm(gm):
    gm("set ogre attack= weapon=greatsword; use disarm ogre = 5,1,1,1 / 0")
    assert gm("ogre: attack bo soak").dice[0] == 2
    assert gm("ogre: draw; set ogre major=yes; ogre: attack bo soak").dice[0] == 5


@plays("Flurry")
def test_flurry(gm):
    gm("set ana attack=5; use flurry ogre,imp = 1,5,5 / 0 / 1,5 / 0")
    assert (gm.dice, hurt(gm, "Ana", "Ogre", "Imp")) == ([3, 2, 2, 1], [1, 2, 1])


@plays("Press the Advantage")
def test_press_the_advantage(gm):
    gm("attack ogre = 2 / 0; set ana major=yes")
    assert [gm(f"{who}: attack ogre = 0 / 0").dice[0] for who in ("ana", "bo")] == [4, 5]
    assert gm("next round; bo: attack ogre").dice[0] == 4


@plays("Hook and Trip")
def test_hook_and_trip(gm):
    assert (hurt(gm("use hook ogre = 3 / 1"), "Ogre"), gm.statuses("Ogre")) == ([0], ["prone"])
    assert gm("ogre: attack bo soak").dice[0] == 4
    gm("set imp shield=buckler; set ana major=yes; use hook imp shield = 3 / 0")
    assert (hurt(gm, "Imp"), gm.statuses("Imp")) == ([0], ["shieldless"])


@plays("Bleeding Edge")
def test_bleeding_edge(gm):
    assert hurt(gm("use bleeding edge ogre = 5,1,1,1 / 0; next round; next round"), "Ogre") == [3]
    assert hurt(gm("imp: stabilize ogre = 1; next round"), "Ogre") == [3]


@plays("Vicious Riposte")
def test_vicious_riposte(gm):
    gm("ogre: attack ana counter = 1 / 2; ana: use riposte = 5,1,1,1,1 / 0")
    assert (gm.dice[0], hurt(gm, "Ogre")) == (5, [7])


@plays("Finishing Blow")
def test_finishing_blow(gm):
    assert gm("use finishing imp = 3 / 1")["Imp"]["state"] == "healthy"
    assert gm("set ana major=yes; use finishing imp = 3 / 0")["Imp"]["state"] == "subdued"
    gm("set ana major=yes weapon=katar; use finishing ogre = 3 / 0")
    assert gm["Ogre"]["state"] == "dead"


@plays("War Banner")
def test_war_banner(gm):
    gm("damage imp 9; attack imp = 1 / 0; ogre: attack bo dodge = 0 / 0")
    assert "may re-roll one" in gm("bo: attack ogre = 1 / 0").log
    assert (gm.statuses("Bo"), gm.statuses("Cy")) == ([], ["heartened"])


@plays("Shield Bash")
def test_shield_bash(gm):
    gm("set ana attack= might=2 shield=buckler; use bash ogre = 5,1,1 / 0")
    assert hurt(gm, "Ogre") == [2] and "Buckler 1" in gm.log and "pushed" in gm.log


@plays("Steady Wall")
def test_steady_wall(gm):
    gm("ogre: attack ana block = 3 / 5,1,1,1")
    assert gm("imp: attack ana dodge = 0 / 0").dice[1] == 3
    assert gm.statuses("Ana") == []


@plays("Deflecting Guard")
def test_deflecting_guard(gm):
    assert "‹Lucky›" in gm("ogre: attack ana block = 2 / 5,5,5,5").log
    assert hurt(gm("ana: use deflecting imp = 0"), "Ana", "Imp") == [0, 2]


@plays("Guardian's Intercept")
def test_guardians_intercept(gm):
    gm("ogre: attack bo using=intercept = 3 / 2")
    assert (gm.rolls[1]["who"], gm.dice[1], hurt(gm, "Ana", "Bo")) == ("Ana", 4, [1, 0])
    assert (gm["Ana"]["major"], gm["Ana"]["minor"], gm.statuses("Ana")) == (True, False, [])


@plays("Immovable Bastion")
def test_immovable_bastion(gm):
    gm("set ogre weapon=mace; use bastion; ogre: attack ana block = 6,1,1,1,1 / 0")
    assert gm.dice[1] == 6 and "holds" in gm.log
    assert gm("clear ana sapped; next round").statuses("Ana") == []


@plays("Aegis")
def test_aegis(gm):
    gm("ogre: attack ana block = 1 / 2; ana: use aegis")
    assert gm("imp: attack bo soak").rolls == []
    assert hurt(gm("next round; imp: attack bo soak = 1 / 0"), "Bo") == [1]


@plays("Evasive Roll")
def test_evasive_roll(gm):
    gm("ogre: attack ana using=evasive = 1 / 5,5,1,1; imp: attack ana soak = 3 / 0")
    assert (hurt(gm, "Ana"), gm["Ana"]["major"]) == ([0], True)
    gm("next round; ogre: attack ana using=evasive = 1 / 1,5,1,1")
    assert (hurt(gm, "Ana"), gm.statuses("Ana")) == ([0], ["prone"])


@plays("Defensive Instinct")
def test_defensive_instinct(gm):
    lines = ("ogre: attack ana dodge", "imp: attack ana dodge", "next round; imp: attack ana dodge")
    assert ["‹Lucky›" in gm(f"{line} = 0").log for line in lines] == [True, False, True]


@plays("Counter Lunge")
def test_counter_lunge(gm):
    gm("ogre: attack ana dodge = 1 / 2; ana: use lunge = 2 / 0")
    assert (gm.dice[0], hurt(gm, "Ogre"), gm["Ana"]["major"]) == (5, [2], False)


@plays("Flow State")
def test_flow_state(gm):
    results = ("1", "1", "1", "1", "0", "0")
    dice = [gm(f"next round; imp: attack ana dodge = 1 / {one}").dice[1] for one in results]
    assert dice == [4, 5, 6, 7, 7, 4]


@plays("Pinning Shot")
def test_pinning_shot(gm):
    assert "pinned" in gm("use pinning ogre = 5,1,1,1 / 0; ogre: move").warnings[0]
    assert gm("next round; set ogre agility=4; ogre: use pull free = 1").dice == [4]
    assert (gm.statuses("Ogre"), gm["Ogre"]["minor"]) == ([], False)


@plays("Quick Shot")
def test_quick_shot(gm):
    gm("use quick shot ogre = 1,5,5,2 / 0 / 1 / 0")
    assert (gm.dice, hurt(gm, "Ana", "Ogre")) == ([4, 2, 2, 2], [1, 3])


@plays("Aimed Shot")
def test_aimed_shot(gm):
    gm("use aimed ogre = 5,1,1,1 / 0")
    assert (hurt(gm, "Ogre"), gm["Ana"]["major"], gm["Ana"]["minor"]) == ([6], False, False)


@plays("Suppressing Fire")
def test_suppressing_fire(gm):
    assert gm("attack ogre ranged = 1 / 0; imp: attack bo soak").dice[0] == 2
    assert gm("next round; next; imp: attack bo soak").dice[0] == 3


@plays("Hamstring Shot")
def test_hamstring_shot(gm):
    assert "Speed: −2" in gm("use hamstring ogre = 5,1,1,1 / 0; look ogre").log
    gm("damage imp 5; set ana major=yes; use hamstring imp = 5,1,1,1 / 0")
    assert (gm["Imp"]["minor"], gm.statuses("Imp")) == (False, ["hobbled"])


@plays("Quick Throw")
def test_quick_throw(gm):
    gm("set ogre defend=dodge dodge=6; use quick throw ogre = 1,5,5,1 / 0")
    assert (gm.dice, hurt(gm, "Ana", "Ogre"), gm["Ogre"]["minor"]) == ([4, 2], [1, 2], True)


@plays("Bounding Projectile")
def test_bounding_projectile(gm):
    assert hurt(gm("use bounding ogre imp = 2 / 1"), "Ogre", "Imp") == [1, 0]
    assert hurt(gm("set ana major=yes; use bounding ogre imp = 2 / 0"), "Ogre", "Imp") == [3, 1]


@plays("Ambush Planner", starts=False)
def test_ambush_planner(gm):
    gm("start = 5,1; ogre: attack bo dodge = 0 / 0")
    assert [gm("set bo major=yes; bo: attack ogre").dice[0] for _ in range(2)] == [5, 4]


@plays("Quick Rally")
def test_quick_rally(gm):
    gm("count bo fatigue 2; use rally bo")
    assert (gm["Bo"]["counters"], gm["Ana"]["powers"][0]["ready"]) == ({"fatigue": 1}, False)


@plays("Battlefield Mastery")
def test_battlefield_mastery(gm):
    assert (gm("use mastery cy = 1").statuses("Bo"), gm.statuses("Cy")) == ([], ["directed"])
    assert gm("ogre: attack cy dodge").dice[1] == 4
    gm("set ana major=yes; use mastery = 2")
    assert gm.statuses("Bo") == gm.statuses("Cy") == ["directed"]


@plays("Commanding Presence")
def test_commanding_presence(gm):
    assert hurt(gm("bo: attack ogre = 1 / 1; ana: use commanding = 3"), "Ogre") == [2]


@plays("Turn the Tide")
def test_turn_the_tide(gm):
    gm("ogre: attack bo dodge = 5 / 0; ana: use tide")
    assert (gm["Bo"]["minor"], gm["Ana"]["minor"]) == (True, False)
    assert gm("cy: attack ogre").dice[0] == 5


@plays("Explosive Mix")
def test_explosive_mix(gm):
    assert hurt(gm("use mix ogre = 2,5"), "Ana", "Ogre", "Imp") == [0, 2, 2]
    assert hurt(gm("set ana major=yes; use mix ogre = 1,5"), "Ana", "Ogre", "Imp") == [1, 2, 2]


@plays("Mutagen Brewer")
def test_mutagen_brewer(gm):
    assert gm("use mutagen agility = 2,5; check ana agility").dice == [4]
    gm("end; day; ana: use mutagen = 1,5")
    assert (gm["Ana"]["counters"]["corruption"], hurt(gm, "Ana"), gm.statuses("Ana")) == (
        1,
        [0],
        [],
    )


@plays("Borrowed Power")
def test_borrowed_power(gm):
    assert gm("use borrowed; attack ogre = 1 / 0").dice[0] == 5
    assert "fatigue" not in gm["Ana"]["counters"]
    assert gm("use borrowed; check ana wit dr2 minor = 0")["Ana"]["counters"]["fatigue"] == 1


@plays("Counter-Bleed")
def test_counter_bleed(gm):
    assert hurt(gm("add Rat dr=9 deals=2; bo: attack rat = 1"), "Ana", "Bo") == [0, 2]
    assert hurt(gm("ana: use counter-bleed = 5,1"), "Ana", "Bo") == [1, 1]


PARTY = {
    "Tamsin pc init=9 health=30 might=3 melee=2 agility=3 evasion=2 weapon=maul defend=dodge": (
        "Power Strike, Flurry, Press the Advantage, Counter Lunge, Flow State"
    ),
    "Oren pc init=8 health=30 might=3 presence=3 shields=2 weapon=axe shield=heater defend=block": (
        "Shield Bash, Steady Wall, Deflecting Guard, Aegis, Hook and Trip"
    ),
    "Ilse pc init=7 health=30 agility=4 ranged=2 evasion=2 weapon=shortbow": (
        "Aimed Shot, Quick Shot, Pinning Shot, Suppressing Fire, Defensive Instinct"
    ),
    "Wil pc init=6 health=30 wit=4 evasion=1 skill.tactics=2 skill.alchemy=2 weapon=sling": (
        "Ambush Planner, Battlefield Mastery, Commanding Presence, Turn the Tide, Explosive Mix"
    ),
}
ROUNDS = (
    ("power strike ashmaw", "bash ashmaw", "aimed ashmaw", "mastery"),
    ("flurry ashmaw", "hook ashmaw", "pinning ashmaw", "mix ashmaw"),
    ("power strike ashmaw", "bash ashmaw", "quick shot ashmaw", "mastery"),
)


def party_and_boss(**options):
    gm = GM("add Ashmaw; set ashmaw health=60", **options)
    for sheet, abilities in PARTY.items():
        gm(f"add {sheet} armor=leather fortitude=3")
        for ability in abilities.split(", "):
            gm(f"power {sheet.split()[0]} {ability}")
    return gm


@pytest.mark.parametrize("seed", range(3))
def test_three_rounds_against_the_boss_ask_once_for_each_roll_of_a_player(seed):
    gm, faces, asked, rolled = party_and_boss(asks=True, seed=seed), Random(seed), [], []

    def play(line):
        gm(line)
        while gm.question:
            request, defence = gm.session.request, ""
            if isinstance(request, Roll):
                dice = request.expr.size
            else:
                assert request.takes_result, request.text
                defence, detail = gm.question.options[0]
                dice = int(detail.split()[0])
            asked.append(request.who.name)
            gm(f"{defence} [{','.join(str(faces.randint(1, 6)) for _ in range(dice))}]")
        rolled.extend(
            event.roll.who.name
            for event in gm.reply.events
            if event.roll and event.roll.who.side == "pc" and "not asked" not in event.roll.working
        )

    play("start")
    for uses in ROUNDS:
        for use in uses:
            play("next")
            play(f"use {use}")
        play("next")
        play("go")
        while gm.state["phase"] != "start" and gm.active != "Tamsin":
            play("next")
    assert gm.state["round"] == 4
    assert sorted(asked) == sorted(rolled) and len(asked) >= 18
