"""The protocol of an attack, which every system follows alike."""

from typing import NamedTuple

import pytest

from tests.gm import GM
from vaelora_tracker import systems
from vaelora_tracker.errors import Illegal


class Game(NamedTuple):
    """A sheet whose hit deals 4, and the results that decide its attack."""

    sheet: str
    defence: str
    hit: str
    miss: str
    again: str
    """The attack's own roll in a hit."""


D20 = Game("hp=30 ac=12 hit=+2 damage=4", "", "15", "3", "15")
GAMES = {
    "vaelora": Game("health=30 attack=6 soak=2", "soak", "4 / 0", "0 / 0", "4"),
    "vala": D20,
    "5e": D20,
    "plain": D20,
    "five-actions": Game("hp=30 damage=4", "dodge", "10 / 2", "2 / 6", "10"),
    "garou": Game("physical=9 armor=20 damage=4 type=lethal", "dodge", "win", "lose", "win"),
}


class Duel(GM):
    """Ana and Bo against Orc and Imp, in Ana's turn."""

    def __init__(self, ruleset, **options):
        self.game = game = GAMES[ruleset]
        sides = {"Ana": "pc", "Bo": "pc", "Orc": "foe", "Imp": "foe"}
        lines = [
            f"add {name} {side} init={9 - at} {game.sheet}"
            for at, (name, side) in enumerate(sides.items())
        ]
        super().__init__("; ".join((*lines, "start")), ruleset=ruleset, **options)
        while self.active != "Ana":
            self("next")

    def hit(self, line="attack orc", words=""):
        return self(f"{line} {self.game.defence} {words} = {self.game.hit}")

    def miss(self, line="attack orc", words=""):
        return self(f"{line} {self.game.defence} {words} = {self.game.miss}")

    def harm(self, name):
        who = next(who for who in self.session.fight if who.name == name)
        left, full = self.session.ruleset.health(who)
        return full - left

    @property
    def offers(self):
        return [one.name for one in self.session.offers if not one.is_hint]


@pytest.fixture(params=GAMES)
def gm(request):
    return Duel(request.param)


def test_every_system_that_is_written_in_python_is_held_to_it():
    assert set(systems.PACKAGES) <= set(GAMES)


def test_a_hit_deals_its_harm_and_a_miss_none(gm):
    assert gm.miss().harm("Orc") == 0
    assert gm.hit().harm("Orc") == 4


def test_the_moments_come_in_one_order(gm):
    moments = {
        "ana attacks": "attacks",
        "orc is attacked": "attacked",
        "ana rolls": "rolls",
        "orc would be hit": "would-be-hit",
        "ana would hit": "would-hit",
        "orc would be harmed": "would-be-harmed",
        "ana hits": "hits",
        "orc is hit": "is-hit",
        "orc harmed": "harmed",
    }
    for number, (moment, word) in enumerate(reversed(moments.items())):
        who, when = moment.split(" ", 1)
        gm(f"power {who} Watch {'abcdefghi'[number]}: when {when}; say saw {word}")
    said = [line.removeprefix("saw ") for line in gm.hit().reply.log if line.startswith("saw ")]
    assert said == list(moments.values())


def test_an_attacker_who_is_felled_first_pays_but_makes_no_roll(gm):
    gm("power orc Spikes: when is attacked; damage target 99")
    assert (gm(f"attack orc {gm.game.defence}").rolls, gm.harm("Orc")) == ([], 0)
    assert "comes to nothing" in gm.log


def test_a_melee_attack_engages_hit_or_miss(gm):
    assert (gm.miss()["Ana"]["engaged"], gm["Orc"]["engaged"]) == (["Orc"], ["Ana"])


@pytest.mark.parametrize(("who", "key"), [("ana", "attack=+1"), ("orc", "against=+1")])
def test_a_roll_uses_up_what_modified_it(gm, who, key):
    gm(f"status {who} primed {key} until=used")
    assert "primed" not in gm.miss().statuses(who.title())


def test_added_harm_is_used_up_by_a_hit_alone(gm):
    gm("status ana primed harm=+2 until=used")
    assert "primed" in gm.miss().statuses("Ana")
    assert (gm.hit().harm("Orc"), gm.statuses("Ana")) == (6, [])


def test_a_status_that_the_roll_uses_up_still_adds_its_harm(gm):
    assert gm("status ana primed attack=+1 harm=+2 until=used").hit().harm("Orc") == 6


@pytest.mark.parametrize(
    ("step", "harm"), [("+3", 7), ("+2d1", 6), ("-3", 1), ("-9", 0), ("half", 2), ("none", 0)]
)
@pytest.mark.parametrize("moment", ["ana would hit", "orc would be hit", "orc would be harmed"])
def test_harm_changes_the_blow(gm, moment, step, harm):
    who, when = moment.split(" ", 1)
    assert gm(f"power {who} Twist: when {when}; harm {step}").hit().harm("Orc") == harm


def test_harm_in_a_used_power_changes_the_attack_before_it(gm):
    gm("power ana Heavy: attack target; hit: harm +2; hit: status target marked")
    assert (gm.hit("use heavy orc").harm("Orc"), gm.statuses("Orc")) == (6, ["marked"])


def test_typed_damage_is_harm_that_would_be_taken_too(gm):
    gm("power orc Hide: when would be harmed; harm half")
    assert gm("damage orc 5").harm("Orc") == 2


@pytest.mark.parametrize("when", ["is attacked", "would be harmed"])
def test_a_friend_takes_the_blow(gm, when):
    gm(f"power imp Cover: when ally {when}; redirect self")
    assert (gm.hit().harm("Orc"), gm.harm("Imp")) == (0, 4)


def test_a_reroll_is_offered_after_a_miss_alone(gm):
    gm("power bo Urge: when ally rolls, ask; reroll all")
    assert gm.hit().offers == []
    assert gm.miss().offers == ["Urge"]


def test_a_reroll_called_late_is_one_step(gm):
    before = gm("power bo Urge: when ally rolls, ask, 1/round; reroll all").miss().session.fight
    assert gm(f"use urge = {gm.game.again}").harm("Orc") == 4
    assert (gm.offers, gm.active, gm["Bo"]["powers"][0]["ready"]) == ([], "Ana", False)
    assert gm("undo").session.fight == before


def test_a_reroll_taken_by_auto_has_its_result_after_the_contest(gm):
    gm("power ana Luck: when rolls, auto, 1/day; reroll all")
    gm(f"attack orc {gm.game.defence} = {gm.game.miss} / {gm.game.again}")
    assert (gm.harm("Orc"), gm.warnings) == (4, [])


def test_a_reaction_stands_though_the_blow_felled_its_owner(gm):
    gm("power bo Ward: when would be harmed, ask; harm none")
    assert gm("damage bo 99").offers == ["Ward"]
    assert gm("use ward").harm("Bo") == 0


def test_a_reaction_lapses_with_the_next_change(gm):
    gm("power bo Ward: when would be harmed, ask; harm none")
    assert gm("damage bo 2; status orc marked").offers == []
    gm.refused("bo: use ward", Illegal)


def test_a_foe_reacts_by_itself_only_where_it_defends_by_itself(gm):
    gm("power orc Ward: when would be hit, ask; harm half")
    assert (gm.hit().harm("Orc"), gm.offers) == (2, [])
    assert (gm("rule defend=ask").hit().harm("Orc"), gm.offers) == (6, ["Ward"])
