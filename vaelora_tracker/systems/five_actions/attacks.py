"""An attack, its defence and its damage."""

from collections.abc import Collection
from functools import lru_cache, partial
from typing import NamedTuple

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option
from vaelora_tracker.engine.stakes import Blow, Decision, OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import matches, pick, suggest
from vaelora_tracker.errors import Unknown
from vaelora_tracker.kit.attack import Attack, resolve
from vaelora_tracker.kit.damage import roll_damage
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.five_actions import actions, rolls, wounds
from vaelora_tracker.systems.five_actions.rolls import SkillRoll, Slant
from vaelora_tracker.systems.five_actions.sheet import DISARMED, Fight, Unit
from vaelora_tracker.systems.five_actions.weapons import Weapon

DEFENCES = {"parry": "fight", "dodge": "dexterity"}
"""Each defence, and the skill that it rolls."""

_NO_SLANT = Slant()
_expr = lru_cache(maxsize=256)(parse_expr)


class Strike(NamedTuple):
    """An attack as its defender sees it coming."""

    roll: SkillRoll
    damage: Expr
    """With what statuses add, for the odds."""
    ranged: bool


class Guard(NamedTuple):
    word: str
    roll: SkillRoll
    costs_reaction: bool


def _guard(fight: Fight, target: Unit, word: str, free: bool, slant: Slant) -> Guard:
    roll = rolls.skill_roll(
        fight, target, (DEFENCES[word],), slant, modifiers.of(fight, target, "defence", (word,))
    )
    if free:
        return Guard(word, roll.hindered("no reaction spent"), False)
    if target.surprised:
        return Guard(word, roll.hindered("surprised"), False)
    if fight.running and not target.actions:
        return Guard(word, roll.hindered("no reaction left"), False)
    return Guard(word, roll, fight.running)


def _hit_chance(strike: Strike, guard: Guard | None) -> float:
    if guard is None:
        return 1.0
    return odds.beats(strike.roll.spread, guard.roll.spread)


def _harm_text(strike: Strike, target: Unit, hit: float) -> str:
    if not target.hp:
        return "a hit is a stack of Wounded"
    spread = odds.distribution(strike.damage)
    average = hit * sum(max(value, 0) * p for value, p in spread.items())
    drop = hit * odds.at_least(spread, target.hp)
    return f"{average:.1f} damage on average" + (f", {odds.percent(drop)} to drop" if drop else "")


def _odds_text(strike: Strike, guard: Guard | None, target: Unit) -> str:
    hit = _hit_chance(strike, guard)
    against = f"{guard.word} {guard.roll.expr}" if guard else "no defence"
    return f"against {against}: {odds.percent(hit)} to hit, {_harm_text(strike, target, hit)}"


def _option(strike: Strike, word: str, guard: Guard) -> Option:
    cost = "1 reaction" if guard.costs_reaction else "no reaction"

    def detail() -> str:
        return f"{guard.roll.expr}, {cost}, {odds.percent(_hit_chance(strike, guard))} to be hit"

    told = cost if word == guard.word else f"{guard.word} with disadvantage, {cost}"
    return Option(word, detail, public=told)


def _choose_guard(
    fight: Fight,
    table: Table,
    attacker: Unit,
    target: Unit,
    strike: Strike,
    slant: Slant,
    free: bool,
) -> Guard:
    """Take the better defence. Only a player who has a reaction to save is asked."""
    allowed = ["dodge"] if strike.ranged or target.has(DISARMED) else ["dodge", "parry"]
    allowed.sort(key=lambda word: -target.skill(DEFENCES[word]))
    best = _guard(fight, target, allowed[0], free, slant)
    is_player = target.side == "pc" and table.real_dice != "app"
    if not (is_player and best.costs_reaction):
        return best
    guards = {word: _guard(fight, target, word, False, slant) for word in allowed}
    guards["free"] = _guard(fight, target, best.word, True, slant)
    choice = Choice(
        text=f"{attacker.name} attacks with {strike.roll.expr}. {target.name}: which defence?",
        options=[_option(strike, word, one) for word, one in guards.items()],
        default=best.word,
        takes_result=True,
        rollers=(target, attacker),
        who=target,
        public=f"Choose your defence against a {'shot' if strike.ranged else 'blow in melee'}",
    )
    return guards[table.ask(choice)]


def _warn_of_guard(table: Table, target: Unit, strike: Strike, word: str, free: bool) -> None:
    if word == "parry" and strike.ranged:
        table.warn("A parry only meets a melee attack.")
    if target.surprised and not free:
        table.warn(f"{target.name} is surprised, and can only defend at disadvantage.")


def _pay(
    fight: Fight, table: Table, actor: Id, target: Id, second: bool, weapon: Weapon
) -> tuple[Fight, str]:
    unit = fight[actor]
    if table.chain.is_free(actor):
        return fight, ""
    if not second:
        made = unit.attacks + fight.running
        led_with = None if weapon == unit.usual_weapon() else weapon
        fight = fight.put(replace(unit, attacks=made, follow_up=target, led_with=led_with))
        return actions.spend(fight, table, actor, unit.attacks + 1, weapon.cost)
    main = unit.main_weapon
    if unit.follow_up is None:
        table.warn("The second weapon only follows an attack, and only once.")
    if not unit.second_weapon:
        table.warn(f"{unit.name} has no second weapon; `offhand=` gives one.")
    elif weapon.size >= main.size:
        table.warn(f"The second weapon must be smaller: size {weapon.size} against {main.size}.")
    return actions.spend(fight.put(replace(unit, follow_up=None)), table, actor, 0, main.cost)


class Manner(NamedTuple):
    """What the GM has said of an attack, beside its target and its weapon."""

    skill: str
    slant: Slant
    second: bool
    defence: str
    free: bool
    defender: Slant


class _SkillAttack(Attack[Unit]):
    """Fight or Shoot, against a parry or a dodge."""

    def __init__(self, attacker: Id, target: Id, weapon: Weapon, manner: Manner) -> None:
        super().__init__(attacker, [target])
        self.weapon, self.manner, self.is_melee = weapon, manner, manner.skill != "shoot"
        self.attack_keys = ("attack", "dice", manner.skill)
        self.guards: dict[Id, Guard | None] = {}
        self.defences: dict[Id, OpenRoll] = {}

    def words(self, fight: Fight, target: Id) -> Collection[str]:
        guard = self.guards.get(target)
        reach = "melee" if self.is_melee else "ranged"
        return self.weapon.name, self.weapon.type, reach, guard.word if guard else ""

    def pay(self, fight: Fight, table: Table) -> Fight:
        target, second = self.targets[0], self.manner.second
        fight, self.price = _pay(fight, table, self.attacker, target, second, self.weapon)
        return fight

    def roll(self, fight: Fight, table: Table) -> Fight:
        unit, target, weapon = fight[self.attacker], fight[self.targets[0]], self.weapon
        (skill, slant, second, *_), words = self.manner, self.words(fight, target.id)
        if weapon.hit is not None:
            slant = slant._replace(modifier=slant.modifier + weapon.hit - unit.skill(skill))
        changes = modifiers.of_attack(fight, unit, target, words)
        roll = rolls.skill_roll(fight, unit, (skill,), slant, changes)
        damage = _expr(weapon.damage)
        for _, more, _ in modifiers.extra_harm(fight, unit, words):
            damage = Expr((*damage.groups, *more.groups), damage.modifier + more.modifier)
        self.strike = Strike(
            roll.hindered("off hand") if second else roll, damage, not self.is_melee
        )
        fight = rolls.prepare(fight, table, unit.id, (skill,), slant)
        guard = self.guards[target.id] = self._guard_of(fight, table, target)
        how = f" with {weapon.name}{self.price}" if weapon.name else self.price
        if target.helpless:
            how += "; the unconscious roll no defence"
        says = (unit, " attacks " if self.is_melee else " shoots at ", target, how)
        chance = partial(_odds_text, self.strike, guard, target)
        matters = bool(guard or table.chain.frames)
        request = self.strike.roll.request(unit, "attack", says, chance, matters=matters)
        fight, self.dice = self.throw(fight, table, request, ("attack", skill, *words))
        return fight

    def _guard_of(self, fight: Fight, table: Table, target: Unit) -> Guard | None:
        *_, defence, free, slant = self.manner
        if self.guards:
            # What was said of the first target's defence is not for someone who steps in.
            defence, free, slant = "", False, _NO_SLANT
        if target.helpless:
            if defence or target.state == "dead":
                state = "dead" if target.state == "dead" else "unconscious"
                table.warn(f"{target.name} is {state}, and has no defence.")
            return None
        if defence:
            _warn_of_guard(table, target, self.strike, defence, free)
            return _guard(fight, target, defence, free, slant)
        return _choose_guard(fight, table, fight[self.attacker], target, self.strike, slant, free)

    def defend(self, fight: Fight, table: Table, target: Id) -> Fight:
        slant = self.manner.defender if target in self.guards else _NO_SLANT
        if target not in self.guards:
            self.guards[target] = self._guard_of(fight, table, fight[target])
        if not (guard := self.guards[target]):
            self.defence_keys = ("against",)
            table.pass_over(of=3)
            return fight
        skill, result = DEFENCES[guard.word], self.dice.value
        self.defence_keys = ("against", "defence", "dice", skill)
        before, fight = fight[target], rolls.prepare(fight, table, target, (skill,), slant)
        unit, price = fight[target], ""
        if guard.costs_reaction:
            unit = replace(unit, actions=max(unit.actions - 1, 0))
            fight, price = fight.put(unit), f" (1 reaction, {unit.actions} left)"

        def chance() -> str:
            likely = odds.percent(odds.at_least(guard.roll.spread, result))
            return f"needs {result}: {likely} to {guard.word}"

        def dice_for(now: Fight) -> Expr:
            again = _guard(now, now[target], guard.word, True, slant).roll
            return guard.roll._replace(terms=again.terms).expr

        low, high = (end + guard.roll.expr.modifier for end in guard.roll.expr.span)
        says = (unit, " parries" if guard.word == "parry" else " dodges", price)
        # A power may branch on the margin, or change either roll.
        has_powers = table.chain.frames or before.all_powers or fight[self.attacker].all_powers
        matters = low < result <= high or bool(guard.roll.extra or has_powers)
        request = guard.roll.request(unit, guard.word, says, chance, matters=matters)
        request = replace(request, public=f"You must reach {result}")
        words = ("defence", skill, *self.words(fight, target))
        fight, self.defences[target] = self.throw(fight, table, request, words, dice_for=dice_for)
        return fight

    def judge(self, fight: Fight, target: Id) -> Decision:
        result = self.dice.value
        if target not in self.defences:
            return Decision(True, max(result, 0))
        against = self.defences[target].value
        return Decision(result > against, abs(result - against), goal=against)

    def tell(self, fight: Fight, table: Table, target: Id, decision: Decision) -> Fight:
        if target in self.defences:
            verdict = (
                "A hit" if decision.won else "A miss" if decision.margin else "A tie, so a miss"
            )
            table.say(f"{verdict}: {self.dice.value} against {decision.goal}")
        table.judge(self.attacker, "attack", decision.won, fight[target])
        return fight

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        victim, whole = fight[blow.target], self.strike.damage
        least = whole.modifier + (0 if whole.is_pool else whole.span[0])
        amounts = roll_damage(
            table,
            fight[self.attacker],
            blow,
            [(_expr(self.weapon.damage), self.weapon.type)],
            matters=least < max(victim.hp, 1) or bool(blow.reductions or victim.all_powers),
            odds=lambda: _harm_text(self.strike, victim, 1.0),
        )
        words = self.words(fight, victim.id)
        return wounds.damage(fight, table, victim.id, amounts, self.attacker, words)


def weapon_named(who: Unit, name: str) -> Weapon:
    names = [weapon.name for weapon in who.weapons]
    if not matches(name, names):
        near = suggest(name, (*names, "shoot", "parry", "dodge", "free", "invoke", "unarmed"))
        raise Unknown(f"`{name[:60]}` is left over: it is no weapon of {who.name}'s.{near}")
    return pick(name, who.weapons, "weapon", lambda weapon: weapon.name)


def attack(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id | None = None,
    second: bool = False,
    name: str = "",
    skill: str = "",
    defence: str = "",
    free: bool = False,
    unarmed: bool = False,
    adv: bool = False,
    dis: bool = False,
    invoke: bool = False,
    modifier: int = 0,
    defender: Slant = _NO_SLANT,
) -> Fight:
    unit = fight[actor]
    if who is None and second and unit.follow_up in fight:
        who = unit.follow_up
    who = choose_target(fight, table, actor, who)
    weapon = weapon_named(unit, name) if name else unit.usual_weapon(skill)
    if unarmed:
        weapon = Weapon()
    elif second and not name:
        weapon = unit.second_weapon or Weapon()
    skill = skill or ("shoot" if weapon.shoots else "fight")
    manner = Manner(skill, Slant(adv, dis, invoke, modifier), second, defence, free, defender)
    return resolve(fight, table, _SkillAttack(actor, who, weapon, manner))
