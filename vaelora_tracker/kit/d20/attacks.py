"""The d20 attack, on the shared pipeline: a roll against AC, and then the damage."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial, reduce
from random import Random
from typing import Any

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.rolling import throw
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll, Term, Throw, total, write_terms
from vaelora_tracker.engine.stakes import Blow, Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Refusal
from vaelora_tracker.kit.attack import Attack, resolve
from vaelora_tracker.kit.d20 import conditions, effects, health, rolls, turn
from vaelora_tracker.kit.d20.damage_types import Landed, bare, lent_by_power
from vaelora_tracker.kit.d20.declaring import (
    Words,
    by_type,
    roll_words,
    summed,
    weapon_for,
    with_qualities,
)
from vaelora_tracker.kit.d20.game import game_of
from vaelora_tracker.kit.d20.sheet import Fight, Fighter
from vaelora_tracker.kit.d20.weapons import Weapon
from vaelora_tracker.kit.damage import roll_damage
from vaelora_tracker.language.amounts import Portion
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import NONE, Modifiers


class D20Attack(Attack[Fighter]):
    """One attack on one target. A game subclasses it for words and rules of its own."""

    attack_keys = ("attack", "dice", "hit")
    defence_keys = ("against", "defence", "ac")

    weapon: Weapon
    about: frozenset[str]
    """Its words, apart from `critical`."""
    die: OpenRoll | None = None
    is_paid = False
    critical_from = 20
    """The lowest face of the d20 that is a critical hit."""

    def __init__(self, fight: Fight, table: Table, attacker: Id, target: Id, said: Words) -> None:
        super().__init__(attacker, [target])
        self.game, self.library, who = game_of(table), table.library, fight[attacker]
        self.lot = table.lot
        self.defence_dice: dict[str, int] = {}
        """What each status's dice add to the AC; 0 for those that were taken off the roll."""
        self.said = with_qualities(who, said)
        if magic := lent_by_power(table):
            self.said = replace(self.said, qualities=self.said.qualities | magic)
        self.weapon = self._choose(fight, who, fight[target])
        # Whoever strikes at someone who is leaving neither follows them nor holds them in melee.
        self.is_melee = not (self.weapon.ranged or self.weapon.remote or said.cost == "opportunity")
        self.stays = bool(said.cost) and said.cost not in ("bonus", "free")

    def _choose(self, fight: Fight, who: Fighter, target: Fighter) -> Weapon:
        said, ranged = self.said, None
        if said.range:
            ranged = said.range == "ranged"
        elif said.cost in self.game.melee_words or not said.tactics.isdisjoint(
            self.game.melee_words
        ):
            ranged = False
        weapon = weapon_for(who, said, ranged=ranged, known=self.game.attack_words)
        if weapon.thrown and ranged is None and places.steps_to(self.game, fight, who, target) != 0:
            return replace(weapon, ranged=True)
        return weapon

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        return self.about | {"critical"} if self.is_critical(fight, target) else self.about

    # Paying

    def pay(self, fight: Fight, table: Table) -> Fight:
        who, target = fight[self.attacker], fight[self.targets[0]]
        self._describe(target.id)
        self.warn(table, who, target)
        cost, offhand_cost = self.said.cost, self.game.offhand_cost
        if cost == "free" or self.is_paid:
            return fight
        if cost:
            return turn.spend(fight, table, who.id, "bonus" if cost == "bonus" else "reaction")
        if self.said.offhand and offhand_cost:
            return turn.spend(fight, table, who.id, offhand_cost)
        return turn.spend_attack(fight, table, who.id, offhand=self.said.offhand)

    def _describe(self, target: Id) -> None:
        if self.said.distance:
            is_close = self.said.distance == "close"
        else:
            is_close = target in self.position.close if self.weapon.ranged else True
        self.about = roll_words(self.weapon, self.said, is_close=is_close)

    def warn(self, table: Table, who: Fighter, target: Fighter) -> None:
        """Warn of each rule that the attack bends."""
        if target.state == "dead":
            table.warn(f"{target.name} is dead already.")
        if who.statuses and target.id in conditions.sources(who, conditions.CHARMED):
            table.warn(f"{who.name} is charmed by {target.name}, and cannot attack them.")
        if self.said.offhand and who.second_weapon is None:
            table.warn(f"{who.name} has no second weapon; `set {who.tag} offhand=1d6` gives one.")
        if self.said.cost == "opportunity":
            if target.has(conditions.DISENGAGED):
                table.warn(f"{target.name} has disengaged, and provokes no opportunity attack.")
            if self.weapon.ranged or self.weapon.spell:
                table.warn("`opportunity` needs a melee weapon attack.")

    # The roll

    def own_bonus(self, who: Fighter, target: Fighter) -> Modifiers:
        """The weapon's bonus, and whatever else does not come from a status's keys."""
        weapon = self.weapon
        if weapon.hit is None:
            term = rolls.ability_term(who, "dex" if weapon.ranged else "str")
        else:
            term = Term(weapon.name or "to hit", weapon.hit)
        is_helped = (who.statuses or target.statuses) and conditions.is_helped(who, target)
        return Modifiers((term,), up=(conditions.HELP,) if is_helped else ())

    def _bonus(self, fight: Fight, who: Fighter, target: Fighter) -> Modifiers:
        said, about, bonus = self.said, self.about, self.own_bonus(who, target)
        if self.weapon.ranged and self._is_crowded(fight, who, target):
            bonus = bonus.joined(Modifiers(down=("shooting within 5 feet",)))
        # Nobody rolls a defence, so its dice and its edge count against the attack.
        if (defence := modifiers.of(fight, target, "defence", about, who.id)) is not NONE:
            self.defence_dice |= {name: 0 for name, _ in defence.dice}
            dice = tuple((name, expr.negated()) for name, expr in defence.dice)
            bonus = bonus.joined(Modifiers((), dice, defence.down, defence.up), "target ")
        return (
            bonus.joined(
                conditions.on_roll(fight, who, "attack", about, target.id, unafraid=said.unafraid)
            )
            .joined(modifiers.of(fight, target, "against", about, who.id), "target ")
            .joined(rolls.ruling(said.modifier, adv=said.adv, dis=said.dis))
        )

    def _is_crowded(self, fight: Fight, who: Fighter, target: Fighter) -> bool:
        near = places.engaged(self.game, fight, who) if self.position.is_hampered else []
        if "close" in self.about:
            near.append(target)
        return any(not effects.incapacitating(fight, other) for other in near)

    def armour(self, fight: Fight, target: Id) -> list[Term]:
        terms = self.game.armour(fight, fight[target], self.attacker, self.about)
        if self.said.cover:
            terms.append(Term("cover", self.said.cover))
        if self.die is not None and fight[target].statuses:
            terms += self._late_dice(fight, fight[target])
        return terms

    def _late_dice(self, fight: Fight, target: Fighter) -> Iterator[Term]:
        """Dice that a reaction has added to the defence since the roll. Each is thrown once."""
        for name, dice in modifiers.of(fight, target, "defence", self.about, self.attacker).dice:
            if name not in self.defence_dice:
                self.defence_dice[name] = throw(dice, Random(self.lot())).value
            if self.defence_dice[name]:
                yield Term(name, self.defence_dice[name])

    def roll(self, fight: Fight, table: Table) -> Fight:
        who, target = fight[self.attacker], fight[self.targets[0]]
        if who.changes:
            # A power that answered the attack may have changed the weapon.
            self.weapon = replace(self._choose(fight, who, target), ranged=self.weapon.ranged)
        self._describe(target.id)
        self.critical_from = 20 if self.weapon.spell else who.crit
        bonus = self._bonus(fight, who, target)
        if edge := rolls.edge(bonus):
            self.about |= {"adv" if edge > 0 else "dis"}
        request = Roll(
            who=who,
            kind="attack",
            says=(who, " attacks ", target, self._manner()),
            expr=rolls.expr_of(bonus),
            terms=bonus.terms,
            extra=bonus.dice,
            notes=self.notes(fight, who, target, bonus),
            odds=partial(self._odds, fight, target, bonus),
        )
        fight, self.die = self.throw(fight, table, request, self.about)
        return self.commit(fight, table, target.id)

    def _manner(self) -> str:
        manner = [self.weapon.name, self.said.cost]
        if self.said.offhand:
            manner.append("off hand")
        if self.weapon.ranged:
            manner.append("ranged")
        return f" ({', '.join(filter(None, manner))})" if any(manner) else ""

    def notes(self, fight: Fight, who: Fighter, target: Fighter, bonus: Modifiers) -> list[str]:
        armour = self.armour(fight, target.id)
        notes = rolls.edge_notes(bonus)
        notes.append(
            f"{write_terms(armour)} = {total(armour)}" if armour[1:] else f"AC {armour[0].value}"
        )
        if sure := effects.sure_critical(fight, target, self.about):
            notes.append(f"any hit is critical: target {sure}")
        return notes

    def commit(self, fight: Fight, table: Table, target: Id) -> Fight:
        """Use up what waited for this roll, hit or miss."""
        who = fight[self.attacker]
        if who.statuses:
            who = conditions.spend(
                who.without(conditions.HIDING), conditions.ASSISTED, target, None
            )
            fight = fight.put(who)
        if fight[target].statuses and conditions.is_opening(who, fight[target]):
            fight = fight.put(fight[target].without(conditions.DISTRACTED))
        return fight

    # The verdict

    @property
    def natural(self) -> int:
        """What the d20 showed; 0 if a typed total holds a bonus that the sheet lacks."""
        if self.die is None or (self.weapon.hit is None and self.die.rolled.is_total):
            return 0
        return self.die.rolled.natural

    def is_critical(self, fight: Fight, target: Id) -> bool:
        """Whether a hit would be critical, once the d20 has been thrown."""
        if self.die is None:
            return False
        return self.natural >= self.critical_from or bool(
            effects.sure_critical(fight, fight[target], self.about)
        )

    def judge(self, fight: Fight, target: Id) -> Decision:
        assert self.die is not None
        value, natural, ac = self.die.value, self.natural, total(self.armour(fight, target))
        is_hit = natural >= self.critical_from or (natural != 1 and value >= ac)
        return rolls.decision(is_hit, value, ac)

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        assert self.die is not None
        is_hit = decision.won
        verdict = (
            "Miss" if not is_hit else "Critical hit" if self.is_critical(fight, target) else "Hit"
        )
        table.judge(self.attacker, "attack", is_hit, fight[target])
        if self.natural == 1 or self.natural >= self.critical_from:
            text = f"Natural {self.natural}: {verdict.lower()}"
        else:
            text = f"{verdict}: {self.die.value} against AC {decision.goal}"
        table.say(text, tone="plain" if is_hit else "note")
        return fight

    # The damage

    @property
    def lacks_dice(self) -> bool:
        """The sheet has no weapon, so the damage is whatever is typed, or else a bare fist's."""
        return not self.weapon.damage and not self.weapon.name

    def portions(self, who: Fighter) -> Sequence[Portion]:
        """The attack's own damage, a portion for each type."""
        if not self.lacks_dice:
            return by_type(self.weapon.damage)
        type = self.said.type or who.type or "bludgeoning"
        return [Portion(Expr(modifier=1 + who.modifier("str")), type)]

    def critical_portions(self, who: Fighter) -> Sequence[Portion]:
        """The same on a critical hit, which doubles the dice and not the modifiers."""
        return [Portion(expr.doubled(), type) for expr, type in self.portions(who)]

    def lessened(self, parts: Sequence[Landed]) -> Sequence[Landed]:
        """What the manner of the attack leaves of the rolled damage."""
        return parts

    def taken(self, target: Fighter, part: Landed, resisted: Collection[str] = ()) -> int:
        """What a target would take of one type."""
        scale = self.game.scale(self.library, target, part.type, self.about)
        steps = (scale._replace(resists=True) if part.type in resisted else scale).steps(
            part.amount
        )
        return steps[-1][1] if steps else part.amount

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        parts = self.roll_damage(fight, table, blow)
        return self.deal(fight, table, blow.target, parts) if parts else fight

    def roll_damage(
        self, fight: Fight, table: Table, blow: Blow, notes: Sequence[str] = ()
    ) -> Sequence[Landed]:
        who = fight[self.attacker]
        if self.is_critical(fight, blow.target):
            portions = self.critical_portions(who)
            blow.additions = tuple(a._replace(amount=a.amount.doubled()) for a in blow.additions)
        else:
            portions = self.portions(who)
        if not portions and not blow.additions:
            return ()
        if self.lacks_dice:
            portions = [self._ask_whole_damage(table, who, portions[0], blow)]
        portions = portions or [Portion(Expr(), blow.additions[0].type)]
        matters = self.dice_matter(who, fight[blow.target], portions, blow)
        amounts = roll_damage(table, who, blow, portions, matters=matters, notes=notes)
        return self.lessened([Landed(points, type) for points, type in amounts])

    def deal(
        self,
        fight: Fight,
        table: Table,
        target: Id,
        parts: Sequence[Landed],
        resisted: Collection[str] = (),
    ) -> Fight:
        words, nonlethal = self.words(fight, target), self.said.nonlethal
        return health.strike(
            fight,
            table,
            target,
            parts,
            self.attacker,
            words=words,
            resisted=resisted,
            nonlethal=nonlethal,
        )

    def dice_matter(
        self, who: Fighter, target: Fighter, portions: Sequence[Portion], blow: Blow
    ) -> bool:
        """Whether the damage dice can change anything: not if the least they show is the end."""
        if target.all_powers or target.absorb or blow.additions or blow.reductions:
            return True
        if target.immune and not any(self.taken(target, Landed(2, type)) for _, type in portions):
            return False
        if target.in_party and not self.said.nonlethal:
            return True
        least = [Landed(max(expr.span[0] + expr.modifier, 0), type) for expr, type in portions]
        taken = sum([self.taken(target, part) for part in self.lessened(least)])
        return taken < max(target.hp, 1) + target.temp

    def _ask_whole_damage(self, table: Table, who: Fighter, fist: Portion, blow: Blow) -> Portion:
        """Ask for the damage, which then holds what their statuses add to its type."""
        own = [one for one in blow.additions if not one.is_joined and one.type in ("", fist.type)]
        blow.additions = tuple(one for one in blow.additions if one not in own)
        whole = reduce(summed, [one.amount for one in own], fist.amount)
        unarmed = whole if whole.groups else max(whole.modifier, 0)
        request = Throw(
            who=who,
            kind="damage",
            says=(who, f": {fist.type} damage"),
            read=lambda text: str(read_number(text.lower().removeprefix("t"), "The damage")),
            throw=lambda random: str(max(throw(whole, random).value, 0)),
            expects="the whole damage",
            working=f"no `damage=` on the sheet; unarmed, it is {unarmed}",
        )
        return Portion(Expr(modifier=int(table.throw(request))), fist.type)

    # The odds

    def damage_odds(self, target: Fighter, portions: Sequence[Portion]) -> odds.Odds:
        """What a hit with these dice would take from the target."""
        each: list[odds.Odds] = [{0: 1.0}]
        for expr, type in portions:
            taken: dict[int, float] = defaultdict(float)
            for points, p in odds.distribution(expr).items():
                taken[self.taken(target, self.lessened([Landed(max(points, 0), type)])[0])] += p
            each.append(taken)
        return reduce(odds.add, each)

    def outcomes(self, fight: Fight, target: Fighter, bonus: Modifiers) -> odds.Odds:
        """What the target would take, misses included."""
        who, hits = fight[self.attacker], self._hits(fight, target, bonus)
        is_sure = effects.sure_critical(fight, target, self.about)
        critical = sum(p for face, p in hits.items() if is_sure or face >= self.critical_from)
        added = [Portion(*one[1:]) for one in modifiers.extra_harm(fight, who, self.about)]
        doubled = [Portion(expr.doubled(), type) for expr, type in added]
        result: dict[int, float] = defaultdict(float, {0: 1 - sum(hits.values())})
        for chance, portions in (
            (sum(hits.values()) - critical, _joined(self.portions(who), added)),
            (critical, _joined(self.critical_portions(who), doubled)),
        ):
            for amount, p in self.damage_odds(target, portions).items():
                result[amount] += chance * p
        return result

    def _hits(self, fight: Fight, target: Fighter, bonus: Modifiers) -> dict[int, float]:
        ac = total(self.armour(fight, target.id))
        return rolls.reaching(bonus, ac, self.critical_from)

    def _odds(self, fight: Fight, target: Fighter, bonus: Modifiers) -> str:
        text = f"{odds.percent(sum(self._hits(fight, target, bonus).values()))} to hit"
        if self.lacks_dice or not self.portions(fight[self.attacker]):
            return text
        try:
            damage = self.outcomes(fight, target, bonus)
        except Refusal:
            return text
        text += f", {odds.mean(damage):.1f} damage expected"
        drops = 0 if target.down else odds.at_least(damage, target.hp + target.temp)
        return f"{text}, {odds.percent(drops)} to drop" if drops else text


def _joined(own: Sequence[Portion], added: Sequence[Portion]) -> list[Portion]:
    """The portions with more dice, which join those of their type, or without one the first."""
    dice = {type: expr for expr, type in own}
    for expr, type in added:
        kind = next((one for one in dice if type in ("", bare(one))), type)
        dice[kind] = summed(dice.get(kind, Expr()), expr)
    return [Portion(expr, type) for type, expr in dice.items()]


def attack(
    fight: Fight,
    table: Table,
    *,
    kind: type[D20Attack] = D20Attack,
    actor: Id,
    who: Id | None = None,
    **said: Any,
) -> Fight:
    target = choose_target(fight, table, actor, who)
    return resolve(fight, table, kind(fight, table, actor, target, Words(**said)))
