"""Vala's attack: its tactics, the defender's Parry and Roll with a Punch, and seismic blows.

Its rolls come in this order: attack, damage, Roll with a Punch, Disarm's contest, seismic.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product
from math import prod
from typing import Any

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.budget import spend
from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine import reactions
from vaelora_tracker.engine.fight import SCENE, Id, Reaction, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Term
from vaelora_tracker.engine.stakes import Blow, Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20 import attacks, conditions, rolls, turn
from vaelora_tracker.kit.d20.attacks import D20Attack
from vaelora_tracker.kit.d20.conditions import sources
from vaelora_tracker.kit.d20.damage_types import Landed, bare
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import is_maximum
from vaelora_tracker.language.amounts import Portion
from vaelora_tracker.powers.modifiers import Modifiers
from vaelora_tracker.systems.vala import seismic
from vaelora_tracker.systems.vala.afflictions import (
    DISARMED,
    EVASIVE,
    FEINTING,
    LUNGING,
    REELING,
    SURROUNDED,
    TAUNTED,
)
from vaelora_tracker.systems.vala.sheet import of_vala

TACTICS = ("power", "evasive", "lunge", "disarm")
"""The words that belong to the Attack action."""
DEFENCES = ("parry", "rollwith", "take")
MELEE_WORDS = ("power", "lunge", "disarm", "riposte")
_PENALTIES = {"power": Term("Power Attack", -2), "evasive": Term("Evasive Attack", -2)}
_RIPOSTE = die(4)
_STEPS_A_CASE = 60
"""What it costs the budget of odds to land one portion of one combination of damage rolls."""


class ValaAttack(D20Attack):
    def pay(self, fight: Fight, table: Table) -> Fight:
        if not self.said.cost and fight[self.targets[0]].has(SURROUNDED):
            fight = turn.spend(fight, table, self.attacker, "reaction")
            self.is_paid = True
        return super().pay(fight, table)

    def warn(self, table: Table, who: Fighter, target: Fighter) -> None:
        super().warn(table, who, target)
        tactics, cost, weapon = self.said.tactics, self.said.cost, self.weapon
        if who.has(DISARMED) and not weapon.spell:
            table.warn(f"{who.name} is disarmed; `interact` picks the weapon up.")
        if not (tactics or cost):
            return
        if "take" in tactics and ("parry" in tactics or "rollwith" in tactics):
            raise Malformed("`take` is the choice of no reaction, and cannot go with one.")
        if cost == "riposte" and target.id not in of_vala(who).missed_by:
            table.warn(f"{target.name} has not just missed {who.name} in melee.")
        if weapon.ranged or weapon.spell:
            for word in [word for word in MELEE_WORDS if word in (*tactics, cost)]:
                table.warn(f"`{word}` needs a melee weapon attack.")
        if weapon.ranged and "parry" in tactics:
            table.warn("Parry works only against a melee attack.")
        if "rollwith" in tactics and not self._is_punch:
            table.warn("Roll with a Punch works only against a bludgeoning melee weapon.")
        if cost and (used := [word for word in TACTICS if word in tactics]):
            table.warn(f"`{used[0]}` goes only with the Attack action on one's own turn.")

    @property
    def _is_punch(self) -> bool:
        weapon = self.weapon
        types = [bare(part.type) for part in weapon.damage] or [""]
        return ("" in types or "bludgeoning" in types) and not (weapon.ranged or weapon.spell)

    def own_bonus(self, who: Fighter, target: Fighter) -> Modifiers:
        bonus = super().own_bonus(who, target)
        if not (self.said.tactics or who.statuses):
            return bonus
        terms = tuple(term for word, term in _PENALTIES.items() if word in self.said.tactics)
        up: list[str] = []
        down: list[str] = []
        if taunters := [one for one in sources(who, TAUNTED) if one is not None]:
            (up if target.id in taunters else down).append(TAUNTED)
        if any(status.name == REELING and status.begun for status in who.statuses):
            down.append(REELING)
        if target.id in sources(who, FEINTING):
            up.append("Feint")
        return bonus.joined(Modifiers(terms, (), tuple(up), tuple(down)))

    def notes(self, fight: Fight, who: Fighter, target: Fighter, bonus: Modifiers) -> list[str]:
        notes = super().notes(fight, who, target, bonus)
        if who.statuses and None in sources(who, TAUNTED):
            notes.append("taunted, but by whom? `from=WHO` says")
        return notes

    def commit(self, fight: Fight, table: Table, target: Id) -> Fight:
        """Also take on what the tactics leave behind."""
        fight, tactics = super().commit(fight, table, target), self.said.tactics
        who = of_vala(fight[self.attacker])
        if who.has(FEINTING):
            fight = fight.put(conditions.spend(who, FEINTING, target))
        if self.said.cost == "riposte":
            others = tuple(one for one in who.missed_by if one != target)
            fight = fight.put(replace(of_vala(fight[who.id]), missed_by=others))
        if "evasive" in tactics:
            table.say(
                who, " has +2 AC against ", fight[target], " until their next turn", tone="note"
            )
            status = Status(name=EVASIVE, until="start", source=target)
            fight = conditions.adopt(fight, table, who.id, status)
        if "lunge" in tactics:
            table.say(who, " lunges 5 feet further: −2 AC until their next turn", tone="note")
            fight = conditions.adopt(fight, table, who.id, Status(name=LUNGING, until="start"))
        return fight

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        """A miss in melee invites a Riposte."""
        fight, who = super().tell(fight, table, target, decision), of_vala(fight[target])
        if decision.won or self.weapon.ranged or self.attacker == SCENE:
            return fight
        if who.side == "pc" and turn.can(fight, who, "reaction"):
            line = f"{who.tag}: a {fight[self.attacker].tag} riposte"
            table.say(who, f" may answer: `{line}`", tone="note")
        if self.attacker in who.missed_by:
            return fight
        return fight.put(replace(who, missed_by=(*who.missed_by, self.attacker)))

    # The damage

    @property
    def lacks_dice(self) -> bool:
        return super().lacks_dice and self.said.cost != "riposte"

    def portions(self, who: Fighter) -> Sequence[Portion]:
        portions = super().portions(who)
        if self.said.cost == "riposte":
            usual = self.said.type or who.type or "bludgeoning"
            portions = [Portion(_RIPOSTE, portions[0].type if portions else usual)]
        if "power" in self.said.tactics and portions:
            first, *others = portions
            return [first._replace(amount=first.amount.plus(who.modifier("str"))), *others]
        return portions

    def lessened(self, parts: Sequence[Landed]) -> Sequence[Landed]:
        if not self.said.offhand:
            return parts
        return [part.then("off hand", part.amount // 2) for part in parts]

    def dice_matter(
        self, who: Fighter, target: Fighter, portions: Sequence[Portion], blow: Blow
    ) -> bool:
        tactics = self.said.tactics
        is_answered = of_vala(who).seismic or "parry" in tactics or "rollwith" in tactics
        return is_answered or super().dice_matter(who, target, portions, blow)

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        who, victim, tactics = of_vala(fight[self.attacker]), fight[blow.target], self.said.tactics
        notes = [f"with Power Attack {who.modifier('str'):+}"] if "power" in tactics else []
        rolled = self.roll_damage(fight, table, blow, notes)
        if rolled:
            fight, parts, resisted = self._defend(fight, table, victim.id, rolled)
            fight = self.deal(fight, table, victim.id, parts, resisted)
        margin = 0
        if "disarm" in tactics and not fight[victim.id].down:
            fight, margin = self._disarm(fight, table, victim.id)
        if not who.seismic:
            return fight
        is_critical = self.is_critical(fight.put(victim), victim.id)
        own = self.critical_portions(who) if is_critical else self.portions(who)
        dice = [*(expr for expr, _ in own), *(one.amount for one in blow.additions)]
        is_most = not self.lacks_dice and is_maximum(dice, sum(part.rolled for part in rolled))
        return seismic.after_blow(fight, table, who.id, victim, is_maximum=is_most, margin=margin)

    def _reacts(self, fight: Fight, table: Table, target: Id, word: str, *, helps: bool) -> bool:
        """Whether the target takes this reaction: typed on the attack, or called after the hit."""
        tactics = self.said.tactics
        if not tactics.isdisjoint(DEFENCES):
            return word in tactics and target == self.targets[0]
        if not (helps and turn.can(fight, fight[target], "reaction")):
            return False
        reaction = Reaction(
            owner=target,
            name=word,
            when="would be harmed",
            about=target,
            other=self.attacker,
            is_hint=True,
            title="Roll with a Punch" if word == "rollwith" else "",
        )
        return table.is_called(reaction) is not None

    def _defend(
        self, fight: Fight, table: Table, target: Id, parts: Sequence[Landed]
    ) -> tuple[Fight, Sequence[Landed], Collection[str]]:
        """Take the target's reaction. Return the damage that is left, and the types resisted."""
        who, force = fight[target], sum([part.amount for part in parts])
        dexterity = max(who.modifier("dex"), 0)
        helps = bool(force and dexterity) and not self.weapon.ranged
        if self._reacts(fight, table, target, "parry", helps=helps) and force:
            table.say(who, " parries")
            fight, parts = turn.spend(fight, table, target, "reaction"), _parried(parts, dexterity)
        helps = 0 < force <= who.level + 6 and self._is_punch
        if not self._reacts(fight, table, target, "rollwith", helps=helps):
            return fight, parts, ()
        fight, resists = _roll_with(fight, table, target, force)
        return fight, parts, _softened(parts) if resists else ()

    def _disarm(self, fight: Fight, table: Table, target: Id) -> tuple[Fight, int]:
        own, theirs = (
            rolls.best_check(fight[one], ("str", "dex")) for one in (self.attacker, target)
        )
        fight, margin = rolls.contest(fight, table, own, theirs, is_asked_for=False)
        if margin > 0:
            table.say(fight[target], " is disarmed: it lands at their feet", tone="good")
            fight = conditions.adopt(fight, table, target, Status(name=DISARMED))
        return fight, margin

    def damage_odds(self, target: Fighter, portions: Sequence[Portion]) -> odds.Odds:
        """A reaction answers the whole blow, so with one, every combination of rolls is tried."""
        parry = max(target.modifier("dex"), 0) if "parry" in self.said.tactics else 0
        rolls_with = "rollwith" in self.said.tactics
        if not (parry or rolls_with):
            return super().damage_odds(target, portions)
        each = [odds.distribution(expr) for expr, _ in portions]
        spend(_STEPS_A_CASE * len(each) * prod(map(len, each)) * (1 + rolls_with))
        roll, result = odds.distribution(die(6, target.level)), defaultdict[int, float](float)
        for case in product(*(one.items() for one in each)):
            pairs = zip(case, portions, strict=True)
            parts = self.lessened([Landed(max(n, 0), type) for (n, _), (_, type) in pairs])
            softens = odds.at_least(roll, sum(part.amount for part in parts)) if rolls_with else 0
            for resisted, share in ((_softened(parts), softens), ([], 1 - softens)):
                taken = sum(self.taken(target, part, resisted) for part in _parried(parts, parry))
                result[taken] += share * prod(p for _, p in case)
        return result


def _parried(parts: Sequence[Landed], by: int) -> list[Landed]:
    """Parry comes off the types in turn, until it is used up."""
    left = []
    for part in parts:
        cut = min(by, part.amount)
        left.append(part.then(f"Parry −{cut}", part.amount - cut) if cut else part)
        by -= cut
    return left


def _softened(parts: Sequence[Landed]) -> list[str]:
    """The types that Roll with a Punch resists: the bludgeoning, or if there is none, all."""
    types = [part.type for part in parts]
    return [type for type in types if bare(type) == "bludgeoning"] or types


def _roll_with(fight: Fight, table: Table, target: Id, force: int) -> tuple[Fight, bool]:
    """Roll with a Punch, and say whether the roll matched the damage."""
    fight = turn.spend(fight, table, target, "reaction")
    who = fight[target]
    expr = die(6, who.level)
    request = Roll(
        who=who,
        kind="roll with a punch",
        says=(who, f" rolls with the punch, against {force}"),
        expr=expr,
        terms=(Term("level", who.level),),
        odds=lambda: f"{odds.percent(odds.at_least(odds.distribution(expr), force))} to resist",
        matters=who.level + 1 < force <= who.level + 6,
        public=f"You face {force} bludgeoning damage",
    )
    resists = table.roll(request).value >= force
    table.say(who, " is reeling: disadvantage on attacks in their next turn", tone="note")
    others = tuple(s for s in who.statuses if s.name != REELING or s.begun)
    reeling = Status(name=REELING, until="end", owner=target)
    return fight.put(replace(who, statuses=(*others, reeling))), resists


def attack(fight: Fight, table: Table, **said: Any) -> Fight:
    tactics = frozenset([word for word in (*TACTICS, *DEFENCES) if said.pop(word, False)])
    return attacks.attack(fight, table, kind=ValaAttack, tactics=tactics, **said)


def react(fight: Fight, table: Table, *, name: str, which: str = "") -> Fight:
    """Call Parry or Roll with a Punch just after a hit. The step is then played again."""
    reactions.call(fight, table, table.actor if table.chain.names_actor else None, name, which)
