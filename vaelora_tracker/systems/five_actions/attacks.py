"""An attack, its defence and its damage."""

from functools import lru_cache, partial
from typing import NamedTuple

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.powers import added_harm, modifiers
from vaelora_tracker.systems.five_actions import actions, rolls, weapons, wounds
from vaelora_tracker.systems.five_actions.rolls import SkillRoll, Slant
from vaelora_tracker.systems.five_actions.sheet import DISARMED, Fight, Unit, Weapon

DEFENCES = {"parry": "fight", "dodge": "dexterity"}
"""Each defence, and the skill that it rolls."""

_NO_SLANT = Slant()
_expr = lru_cache(maxsize=256)(parse_expr)


class Strike(NamedTuple):
    roll: SkillRoll
    damage: added_harm.Damage
    ranged: bool
    type: str = ""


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
    spread = odds.distribution(strike.damage.whole)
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
    """The better defence is plain, so only a player with a reaction to save is asked."""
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
        public="Choose your defence",
    )
    return guards[table.ask(choice)]


def _warn_of_guard(table: Table, target: Unit, strike: Strike, word: str, free: bool) -> None:
    if word == "parry" and strike.ranged:
        table.warn("A parry only meets a melee attack.")
    if target.surprised and not free:
        table.warn(f"{target.name} is surprised, and can only defend at disadvantage.")


def _lands(
    fight: Fight, table: Table, target: Id, result: int, guard: Guard, slant: Slant
) -> tuple[Fight, Decision]:
    fight = rolls.prepare(fight, table, target, (DEFENCES[guard.word],), slant)
    unit, price = fight[target], ""
    if guard.costs_reaction:
        unit = replace(unit, actions=unit.actions - 1)
        fight, price = fight.put(unit), f" (1 reaction, {unit.actions} left)"

    def chance() -> str:
        likely = odds.percent(odds.at_least(guard.roll.spread, result))
        return f"needs {result}: {likely} to {guard.word}"

    low, high = (end + guard.roll.expr.modifier for end in guard.roll.expr.span)
    says = (unit, " parries" if guard.word == "parry" else " dodges", price)
    # A power may branch on the margin.
    matters = low < result <= high or bool(guard.roll.extra or table.chain.frames)
    request = guard.roll.request(unit, guard.word, says, chance, matters=matters)
    against = table.roll(request).value
    verdict = "A hit" if result > against else "A miss" if result < against else "A tie, so a miss"
    table.say(f"{verdict}: {result} against {against}")
    keys = ("defence", "dice", DEFENCES[guard.word])
    fight = modifiers.use_up(fight, table, target, keys, (guard.word,))
    return fight, Decision(result > against, abs(result - against))


def _deal(fight: Fight, table: Table, actor: Id, target: Id, strike: Strike) -> Fight:
    (own, extra), victim = strike.damage, fight[target]
    if own.groups:
        least = own.modifier + (0 if own.is_pool else strike.damage.whole.span[0])
        request = Roll(
            who=fight[actor],
            kind="damage",
            says=(fight[actor], " rolls damage"),
            expr=own,
            extra=extra,
            odds=lambda: _harm_text(strike, victim, 1.0),
            matters=least < max(victim.hp, 1),
        )
        amount = table.roll(request).value
    else:
        amount = own.modifier + added_harm.thrown_alone(table, extra)
    return wounds.damage(fight, table, target, max(amount, 0), strike.type, actor)


def _pay(
    fight: Fight, table: Table, actor: Id, target: Id, second: bool, weapon: Weapon
) -> tuple[Fight, str]:
    unit = fight[actor]
    if table.chain.is_free(actor):
        return fight, ""
    if not second:
        made = unit.attacks + fight.running
        fight = fight.put(replace(unit, attacks=made, follow_up=target, led_with=weapon))
        return actions.spend(fight, table, actor, unit.attacks + 1, weapon.cost)
    main = unit.main_weapon
    if unit.follow_up is None:
        table.warn("The second weapon only follows an attack, and only once.")
    if not unit.second_weapon:
        table.warn(f"{unit.name} has no second weapon; `offhand=` gives one.")
    elif weapon.size >= main.size:
        table.warn(f"The second weapon must be smaller: size {weapon.size} against {main.size}.")
    return actions.spend(fight.put(replace(unit, follow_up=None)), table, actor, 0, main.cost)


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
    weapon = weapons.choose(unit, name, skill)
    if unarmed:
        weapon = Weapon()
    elif second and not name:
        weapon = unit.second_weapon or Weapon()
    skill = skill or ("shoot" if weapon.shoots else "fight")
    words: tuple[str, ...] = (weapon.name, weapon.type, "ranged" if skill == "shoot" else "melee")
    was_helpless = unit.helpless
    fight = trials.before_attack(fight, table, actor, [who], words)
    unit, target = fight[actor], fight[who]
    if unit.helpless > was_helpless or unit.out or target.out:
        return fight
    modifier += 0 if weapon.hit is None else weapon.hit - unit.skill(skill)
    slant = Slant(adv, dis, invoke, modifier)
    roll = rolls.skill_roll(
        fight, unit, (skill,), slant, modifiers.of_attack(fight, unit, target, words)
    )
    roll = roll.hindered("off hand") if second else roll
    strike = Strike(
        roll,
        added_harm.added_to(_expr(weapon.damage), fight, unit, words),
        skill == "shoot",
        weapon.type,
    )
    fight, price = _pay(fight, table, actor, target.id, second, weapon)
    fight = rolls.prepare(fight, table, actor, (skill,), slant)

    guard = None
    if target.helpless:
        if defence or target.state == "dead":
            state = "dead" if target.state == "dead" else "unconscious"
            table.warn(f"{target.name} is {state}, and has no defence.")
    elif defence:
        _warn_of_guard(table, target, strike, defence, free)
        guard = _guard(fight, target, defence, free, defender)
    else:
        guard = _choose_guard(fight, table, unit, target, strike, defender, free)

    manner = f" with {weapon.name}" * bool(weapon.name) + price
    manner += "; the unconscious roll no defence" * target.helpless
    says = (unit, " shoots at " if strike.ranged else " attacks ", target, manner)
    chance = partial(_odds_text, strike, guard, target)
    request = strike.roll.request(
        unit, "attack", says, chance, matters=bool(guard or table.chain.frames)
    )
    result = table.roll(request).value
    fight = modifiers.use_up(fight, table, actor, ("attack", "dice", skill), words)
    fight = modifiers.use_up(fight, table, who, ("against",), words)
    decision = Decision(True, max(result, 0))
    if guard is None:
        table.pass_over(of=3)
    else:
        fight, decision = _lands(fight, table, who, result, guard, defender)
        words += (guard.word,)
    table.judge(actor, "attack", decision.won, target)
    if decision.won:
        fight = _deal(fight, table, actor, who, strike)
        fight = modifiers.use_up(fight, table, actor, ("harm", "damage"), words)
    return trials.after_attack(fight, table, actor, who, decision, words)
