"""Where Vala departs from the shared d20 rules."""

from collections.abc import Collection, Iterable, Sequence
from typing import cast

from vaelora_tracker.engine import fields
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.mobs import MOBS
from vaelora_tracker.engine.moments import Moment
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.resources import supply
from vaelora_tracker.engine.rows import Row
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.d20 import effects, turn, upkeep
from vaelora_tracker.kit.d20.conditions import sources
from vaelora_tracker.kit.d20.damage_types import Scale, bare
from vaelora_tracker.kit.d20.game import D20Game
from vaelora_tracker.kit.d20.ruleset import D20Ruleset
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.sheet import fields_of
from vaelora_tracker.systems.vala import afflictions, attack, content, seismic, tactics
from vaelora_tracker.systems.vala.afflictions import (
    BURNING,
    DISARMED,
    EVASIVE,
    FEINTING,
    LUNGING,
    REELING,
    SURROUNDED,
    TAUNTED,
    holds_two_weapons,
)
from vaelora_tracker.systems.vala.content import Element
from vaelora_tracker.systems.vala.sheet import ONE_HANDED_FROM, ValaFighter, of_vala

ONE_REACTION = HouseRule(
    "one_reaction",
    ("round", "turn"),
    "The reaction comes back as one's own turn starts, or as anyone's does.",
)
_ONE_HANDED = f"Strength {ONE_HANDED_FROM}: a two-handed weapon needs only one hand"


def _before_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    """Let the chance of a Riposte pass, and under the house rule, give reactions back."""
    for who in cast("Iterable[ValaFighter]", fight.combatants.values()):
        if who.missed_by:
            fight = fight.put(replace(who, missed_by=()))
    if ONE_REACTION.of(fight) == "turn" and fight.active == moment.who:
        fight = fight.put(*[replace(who, reaction=True) for who in fight if not who.reaction])
    return fight


def _ready(fight: Fight, table: Table, moment: Moment) -> Fight:
    tactics.bar_after_delay(fight, table, moment.who, "Ready")
    return fight


class Vala(D20Ruleset):
    name = "vala"
    title = "World of Vala"
    combatant_type = ValaFighter
    own_fields = (*fields_of(ValaFighter), fields.INIT)
    own_rules = (ONE_REACTION, MOBS)
    own_kinds = content.KINDS
    own_listeners = (
        ("readies", _ready),
        *upkeep.LISTENERS,
        ("before turn", _before_turn),
        ("turn starts", afflictions.suffer),
        ("turn ends", afflictions.feed_fire),
        ("gains status", afflictions.catch_fire),
        ("delays", upkeep.pay_reaction),
    )
    round_seconds = 10
    resources = {**turn.RESOURCES, "mana": supply("mana", "mana")}
    roll_words = (*effects.ROLL_WORDS, "riposte")
    form_keys = ("hp", "ac", "hit", "damage", "dex", "init_bonus", "level", "mana")
    example = "add Ana pc hp=20 ac=15 dex=14 hit=+5 damage=1d8+3"
    more_actions = "`help tactics` has more"

    attack_words = (*D20Game.attack_words, *attack.TACTICS, "riposte", "parry", "rollwith")
    melee_words = (*D20Game.melee_words, *attack.MELEE_WORDS)
    escapes_with = ("str",)
    holds_with = "str"
    offhand_cost = None
    hides_from_passive = False
    crawl_cost = 1
    immunity_is_firm = False
    passing_statuses = (
        *D20Game.passing_statuses,
        *(EVASIVE, FEINTING, LUNGING, REELING, DISARMED, SURROUNDED),
    )
    this_turn_statuses = (*D20Game.this_turn_statuses, SURROUNDED)
    sourced_statuses = (*D20Game.sourced_statuses, TAUNTED, EVASIVE, FEINTING)

    def armour(
        self, fight: Fight, who: Fighter, attacker: Id | None = None, words: Collection[str] = ()
    ) -> list[Term]:
        terms = super().armour(fight, who, attacker, words)
        if who.offhand and holds_two_weapons(fight, who):
            terms.insert(1, Term("two weapons", -1))
        if who.statuses and "weapon" in words and attacker in sources(who, EVASIVE):
            terms.append(Term(EVASIVE, 2))
        return terms

    def scale(self, library: Library, who: Fighter, type: str, qualities: Collection[str]) -> Scale:
        scale, element = super().scale(library, who, type, qualities), of_vala(who).element
        if not element or (row := library.get(Element, bare(type))) is None:
            return scale
        sides = (("strong element", row.strong, True), ("weak element", row.weak, False))
        first = [(why, doubles) for why, some, doubles in sides if fold(element) in map(fold, some)]
        return scale._replace(first=tuple(first))

    def has_offhand_attack(self, fight: Fight, who: Fighter) -> bool:
        return who.offhand_left and holds_two_weapons(fight, who)

    def reminders(self, fight: Fight, who: Fighter) -> dict[str, str]:
        return afflictions.reminders(fight, who)

    def after_move(self, fight: Fight, table: Table, who: Id, feet: int) -> Fight:
        return afflictions.after_move(fight, table, who, feet)

    def after_contest(
        self, fight: Fight, table: Table, first: Id, second: Id, margin: int
    ) -> Fight:
        return seismic.after_contest(fight, table, first, second, margin)

    def after_power_damage(
        self, fight: Fight, table: Table, owner: Id, victim: Fighter, *, is_maximum: bool
    ) -> Fight:
        if not of_vala(fight[owner]).seismic or seismic.has_shaken(table, victim.id):
            return fight
        return seismic.after_blow(fight, table, owner, victim, is_maximum=is_maximum)

    def rested(self, table: Table, who: Fighter) -> Fighter:
        caster = of_vala(who)
        if caster.mana != caster.max_mana:
            table.say(who, f": mana {caster.mana} → {caster.max_mana}", tone="good")
        return replace(caster, mana=caster.max_mana)

    def row(self, fight: Fight, who: Fighter) -> Row:
        row, caster = super().row(fight, who), of_vala(who)
        mana = f"mana {caster.mana}/{caster.max_mana}" if caster.max_mana else ""
        return replace(row, columns=(*row.columns, mana))

    def sheet(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return [*super().sheet(fight, who), *self.derived(fight, who)]

    def derived(self, fight: Fight, who: Fighter) -> Sequence[tuple[str, str]]:
        return [("Grip", _ONE_HANDED)] if who.strength >= ONE_HANDED_FROM else []

    def status_label(self, status: Status) -> str:
        label = super().status_label(status)
        return f"{label} ({status.count + 1}d10)" if status.name == BURNING else label


VALA = Vala()
