import pytest

from tests.gm import GM, usual_line
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.roster import build
from vaelora_tracker.errors import Unknown

FULL = (
    "rage=2 celerity=1 melee=2 blindfighting=1 ability.haggle=1 garou=no breed=lupus form=hispo "
    "armor=2 weapon=Klaive bonus=0 damage=2 type=aggravated silver=yes gun=yes destroying=yes "
    "offhand=0 shield=1 shieldhits=2 catfeet=1 claws=1 init=40 negatives=rash,vain "
    "weaponnegatives=slow offhandnegatives=short shieldnegatives=heavy armournegatives=loud"
)


def test_initiative_is_the_sum_of_base_traits_whatever_is_lost():
    gm = GM(ruleset="garou")
    gm("add Ana pc physical=10 social=5 mental=4; add Bo physical=5 social=7 mental=8")
    gm("add Cy physical=19; start; attack ana = lose")
    assert gm.state["order"] == ["Bo", "Ana", "Cy"]
    assert (gm["Bo"]["physical"], gm["Bo"]["initiative"]) == (4, 20)


@pytest.mark.parametrize(("physical", "cap"), [(1, 2), (8, 2), (9, 3), (14, 4)])
def test_the_cap_is_a_third_of_base_physical_and_at_least_two(duel, physical, cap):
    gm = duel(f"physical={physical} lost.physical=1 rage=9")
    assert gm["Ana"]["action_cap"] == cap
    assert [bool(gm("action").warnings) for _ in range(cap + 1)] == [False] * cap + [True]


def test_each_action_after_a_rounds_first_costs_rage_and_defending_is_free(duel):
    gm = duel("rage=1", "rage=1")
    assert [gm("attack bo")["Ana"]["rage"] for _ in range(2)] == [1, 0]
    assert gm("attack bo").warnings == ["Ana has no Rage for another action."]
    assert gm("next; attack ana")["Bo"]["rage"] == 1
    assert not gm("next; attack bo").warnings


def test_celerity_is_outside_the_cap_and_costs_no_rage(duel):
    gm = duel("physical=6 rage=1 celerity=1")("action; action")
    assert gm["Ana"]["rage"] == 1
    assert not gm("action").warnings
    assert gm("attack bo celerity").warnings == ["Ana has used all of this round's Celerity."]
    assert not gm("next; action; attack ana celerity").warnings


def test_outside_a_fight_actions_are_not_counted(duel):
    assert not duel()("action; end; ana: action; ana: action").warnings


def test_the_incapacitated_take_no_turn(duel):
    gm = duel()("damage bo 8; next")
    assert gm.active == "Ana"
    assert "cannot act" in gm("bo: action").warnings[0]


def test_lost_traits_outlast_the_fight_until_refresh(duel):
    gm = duel("brawl=1 rage=1")("action; attack bo retest = lose / lose; end")

    def pools():
        return gm["Ana"]["physical"], gm["Ana"]["rage"], gm["Ana"]["abilities"]["brawl"]

    assert pools() == (9, 0, 0)
    gm("refresh ana traits")
    assert pools() == (10, 0, 0)
    gm("refresh")
    assert pools() == (10, 1, 1)


@pytest.mark.parametrize(
    ("gun", "item", "ability", "negative"),
    [
        ("no", "weapon", "melee", "slow"),
        ("no", "klaive", "melee", "slow"),
        ("yes", "weapon", "firearms", "slow"),
        ("no", "shield", "athletics", "heavy"),
        ("no", "armour", "athletics", "loud"),
    ],
)
def test_learning_an_items_negatives_burns_the_fitting_ability(duel, gun, item, ability, negative):
    gm = duel(f"{ability}=1", FULL)(f"set bo gun={gun}; ana: learn bo {item}")
    assert gm.log.endswith(negative)
    assert (gm["Ana"]["abilities"], gm.warnings) == ({ability: 0}, [])
    assert "no level" in gm(f"ana: learn bo {item}").warnings[0]
    gm.refused("bo: learn ana shield", Unknown)


def test_a_sheet_makes_the_same_character_again_and_a_kept_one_is_fresh(duel):
    gm = duel(FULL)
    fresh = replace(gm.session.fight[1], fighting=False)
    gm("damage ana 12 lethal; set ana lost.social=2 lost.melee=1 dents=1 actions=1")
    hurt = replace(gm.session.fight[1], fighting=False, taken=0)

    def rebuilt(fleeting):
        sheet = sheet_of(hurt, gm.session.ruleset.fields, fleeting=fleeting)
        return build(gm.session.table(), Creature(name="Ana", side="pc", sheet=sheet), 1)

    assert (replace(rebuilt(False), tag="a"), rebuilt(True)) == (fresh, hurt)


def test_a_fight_reopens_as_it_stood(duel, tmp_path):
    gm = duel(FULL, "form=crinos lethal=2", path=tmp_path / "caern.toml")
    gm("add Cy pc; grapple bo = win; cy: protect ana from bo; rule level=next; time 7m")
    before = gm.session.fight
    assert gm.reopen().session.fight == before
    assert "Heals: lethal in 8m" in gm("look bo").log
    gm.session.save.close()


def test_the_roster_shows_traits_rage_and_the_actions_that_rage_can_buy(duel):
    gm = duel("physical=12 rage=1 armor=1000000")("attack bo = lose")
    fight, ruleset = gm.session.fight, gm.session.ruleset
    row = ruleset.row(fight, fight[1])
    assert (row.columns, row.resources) == (("Phys 11", "Rage 1", "homid"), "·●○○")
    assert row.track == "□□□□|□□□□□□□□□"
    assert "for 1 Rage" in ruleset.hint(fight)


def test_a_bare_number_is_a_pool_of_d10(duel):
    assert duel()("3 = 5,6,10").rolls[0]["successes"] == 2


@pytest.mark.parametrize(
    ("sheet", "before", "turn"),
    [
        ("", "", ["attack b brawl"]),
        ("rage=9", "", ["attack b brawl"] * 3),
        ("celerity=1", "add Cy lethal=1", ["attack c brawl"] * 2),
        ("celerity=1000000", "set all armor=20 physical=40", ["attack b brawl"] * 10),
        ("bonus=1", "set bo bonus=2", ["attack b melee"]),
        ("bonus=1 shield=1 lost.physical=9", "", ["attack b brawl"]),
        ("lost.physical=10", "", []),
        ("lost.physical=10", "set bo lost.physical=10", ["attack b brawl relent"]),
        ("", "damage bo 8", []),
    ],
)
def test_the_simulator_plays_a_plain_turn(duel, sheet, before, turn):
    gm, lines = duel(sheet)(before), []
    while (line := usual_line(gm.session)) != "next":
        assert not gm(line).warnings
        lines.append(line)
    assert lines == turn


def test_a_refresh_in_mid_fight_warns(duel):
    gm = duel()
    assert (len(gm("refresh").warnings), gm("end; refresh").warnings) == (1, [])


def test_what_is_spent_outlasts_a_status_that_lowers_it(duel):
    gm = duel("rage=4")("set ana lost.physical=9; status ana weak physical=-3 maxrage=-2")
    assert (gm["Ana"]["physical"], gm["Ana"]["rage"]) == (0, 2)
    gm("clear ana weak")
    assert (gm["Ana"]["physical"], gm["Ana"]["rage"]) == (1, 2)


def test_a_save_with_more_spent_than_a_status_leaves_opens_after_a_hand_edit(tmp_path):
    path = tmp_path / "pack.toml"
    gm = GM("add Ana pc physical=9 rage=4 lost.rage=3 lost.physical=8", ruleset="garou", path=path)
    before = gm("status ana weak maxrage=-2 physical=-3").state
    gm.session.save.close()
    path.write_text(path.read_text("utf-8") + "# a comment\n", "utf-8")
    assert gm.reopen().state == before
