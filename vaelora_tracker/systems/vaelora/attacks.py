"""An attack that rolls a pool, from its price to its aftermath (rules 8, 12, 16 and 20)."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine import trials
from vaelora_tracker.engine.chain import Decision
from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part, Term, total, words_of
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.powers import modifiers
from vaelora_tracker.systems.vaelora import (
    actions,
    defences,
    exchange,
    hits,
    marks,
    modifying,
    pools,
    simple_enemies,
)
from vaelora_tracker.systems.vaelora.exchange import Guard
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.house_rules import BACKLASH
from vaelora_tracker.systems.vaelora.injuries import injuries_text
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Character, Defence, Fight, Simple, simple
from vaelora_tracker.systems.vaelora.simple_enemies import Exchanged, Touched
from vaelora_tracker.systems.vaelora.strikes import Strike
from vaelora_tracker.systems.vaelora.trait_lines import lines_of


class Attack(Struct, frozen=True, kw_only=True):
    """What was declared."""

    attacker: Id
    targets: Sequence[Id]
    strike: Strike
    pool: Pool
    """Before wounds, statuses and traits."""
    defence: Defence | None = None
    safe: bool = False


class Reminding(Struct):
    """What to tell someone who rolls this attack with real dice."""

    has_soak: bool
    texts: list[str]


class Felled(Struct):
    """An attack has put someone down."""

    fight: Fight
    table: Table
    who: Id


def full_pool(fight: Fight, attack: Attack) -> Pool:
    who, strike = fight[attack.attacker], attack.strike
    targets = [fight[target] for target in attack.targets]
    faced = frozenset[str]().union(*[one.all_traits for one in targets])
    pool = pools.as_action(pools.attacking(fight, attack.pool, who, strike, faced), who)
    return pool.plus(
        Term(strike.sweeps or "several targets", -(len(targets) > 1 and not strike.spell)),
        *modifying.against(targets, strike.words),
    )


def make(fight: Fight, table: Table, declare: Callable[[Fight], Attack]) -> Fight:
    """`declare` is asked again if a power has changed anything before the dice."""
    attack = declare(fight)
    paid = _pay(fight, table, attack)
    fight = trials.before_attack(paid, table, attack.attacker, attack.targets, attack.strike.words)
    if fight is not paid:
        targets = still_facing(paid, fight, table, attack.attacker, attack.targets)
        if not targets:
            return fight
        attack = replace(declare(fight), targets=targets)
    return _resolve(fight, table, attack)


def still_facing(was: Fight, now: Fight, table: Table, who: Id, targets: Sequence[Id]) -> list[Id]:
    """The targets that are left once powers have answered the attack; none if it was stopped."""
    is_stopped = now[who].out or (now[who].down and not was[who].down)
    left = [t for t in targets if not (is_stopped or now[t].out or table.ruleset.is_dead(now[t]))]
    if not left:
        table.say(now[who], "'s attack comes to nothing", tone="note")
    return left


def use_up(fight: Fight, table: Table, who: Id, targets: Sequence[Id], strike: Strike) -> Fight:
    """End the `trait=` and `against=` that lasted until this attack."""
    for one, keys in ((who, ("attack", "trait")), *[(one, ("against",)) for one in targets]):
        if fight[one].statuses:
            fight = modifiers.use_up(fight, table, one, keys, strike.words)
    return fight


def _pay(fight: Fight, table: Table, attack: Attack) -> Fight:
    who = fight[attack.attacker]
    is_own = not attack.strike.grapple and not table.chain.is_free(who.id)
    if isinstance(who, Character) and who.cleaves and is_own:
        table.say("This further attack spends no action", tone="note")
        return fight.put(replace(who, cleaves=False))
    return actions.spend(fight, table, who.id, "major")


def _resolve(fight: Fight, table: Table, attack: Attack) -> Fight:
    actor, strike = attack.attacker, attack.strike
    pool, before = full_pool(fight, attack), fight
    if fight[actor].statuses:
        fight = fight.put(fight[actor].without(*pools.NEXT_ACTION))
    guards: dict[Id, Guard] = {}
    for target in attack.targets:
        if isinstance(fight[target], Character):
            guards[target] = _choose(fight, table, attack, pool, target)
            fight = defences.pay(fight, table, target, guards[target])
    fight, result = marks.roll(
        fight,
        table,
        actor,
        pool,
        _kind(strike),
        _says(fight, attack),
        odds=lambda: _odds(before, attack, pool, guards),
        goal="" if pool.known or guards else _simple_odds(fight, attack, attack.targets[0], pool),
        reminders=lambda: _reminders(attack, has_soak=bool(guards)),
    )
    fight = use_up(fight, table, actor, attack.targets, strike)
    for target in attack.targets:
        if guard := guards.get(target):
            fight, decision = _meet(fight, table, attack, target, guard, result)
        else:
            fight, decision = _engage(fight, table, attack, target, result)
        words = (*strike.words, guard.defence) if guard else strike.words
        fight = trials.after_attack(fight, table, actor, target, decision, words)
    fight = simple_enemies.settle(marks.side_effects(fight, table, actor, result), table)
    if _can_be_answered(fight, attack):
        for target in attack.targets:
            if target not in guards and not fight[target].down and not fight[target].out:
                if not attack.safe:
                    fight = simple_enemies.strike_back(fight, table, target, actor)
                fight = simple_enemies.tell(Exchanged, fight, table, target, actor)
    if any(fight[one].down and not before[one].down for one in attack.targets):
        fight = hear(Felled(fight, table, actor), strike.traits).fight
    return trials.after_exchange(fight, table)


def _can_be_answered(fight: Fight, attack: Attack) -> bool:
    """Backlash falls on characters alone."""
    return attack.attacker != SCENE and isinstance(fight[attack.attacker], Character)


def _kind(strike: Strike) -> str:
    return "grapple" if strike.grapple else "attack"


def _says(fight: Fight, attack: Attack) -> list[Part]:
    says: list[Part] = [fight[attack.attacker]]
    for at, target in enumerate(attack.targets):
        says += [", " if at else f" {_kind(attack.strike)}s ", fight[target]]
    return says


def _choose(fight: Fight, table: Table, attack: Attack, pool: Pool, target: Id) -> Guard:
    def odds(guard: Guard) -> str:
        return exchange.forecast_text(pool, attack.strike, guard)

    def threat() -> str:
        return f"{words_of(_says(fight, replace(attack, targets=[target])))} ({pool})"

    who = fight[attack.attacker]
    return defences.choose(
        fight, table, target, attack.defence, attack.strike, threat, odds, attacker=who
    )


def _meet(
    fight: Fight, table: Table, attack: Attack, target: Id, guard: Guard, result: marks.Result
) -> tuple[Fight, Decision]:
    actor, strike = attack.attacker, attack.strike
    fight, margin = defences.meet(fight, table, actor, target, guard, result.successes)
    table.judge(actor, _kind(strike), margin > 0, fight[target])
    if margin > 0:
        fight = hits.land(fight, table, actor, target, strike, result, margin)
    return hits.struck(fight, table, actor, target, strike, result), Decision(
        margin > 0, abs(margin)
    )


def _engage(
    fight: Fight, table: Table, attack: Attack, target: Id, result: marks.Result
) -> tuple[Fight, Decision]:
    actor, strike, enemy = attack.attacker, attack.strike, simple(fight, target)
    enemy = replace(enemy, attacker=enemy.attacker if actor == SCENE else actor, unmolested=False)
    fight = fight.put(enemy)
    if strike.melee:
        fight = simple_enemies.tell(Touched, fight, table, target, actor)
    margin = result.successes + 1 - _least_to_hit(fight, enemy, strike)
    table.judge(actor, _kind(strike), margin > 0, enemy)
    if margin > 0:
        fight = hits.land(fight, table, actor, target, strike, result, result.successes)
    else:
        table.say(enemy, f" is untouched: {enemy.successes} of {simple_enemies.dr(fight, enemy)}")
    return fight, Decision(margin > 0, abs(margin))


def _least_to_hit(fight: Fight, enemy: Simple, strike: Strike) -> int:
    """A grapple is an opposed roll, in which a simple enemy scores its DR and wins ties."""
    return simple_enemies.dr(fight, enemy) + 1 if strike.grapple else 1


def _reminders(attack: Attack, *, has_soak: bool) -> list[str]:
    strike = attack.strike
    texts = ["if in melee, add a penalty such as `-1`"] * strike.ranged
    texts += ["the targets must be adjacent"] * (len(attack.targets) > 1 and not strike.spell)
    texts += [line.reminder for _, line in lines_of(strike.traits) if line.reminder]
    return hear(Reminding(has_soak, texts), strike.traits).texts


def chance_to_defeat(fight: Fight, enemy: Simple, strike: Strike, pool: Pool) -> float:
    missing = simple_enemies.missing(fight, enemy)
    return exchange.chance(
        pool, lambda *rolled: simple_enemies.scored(enemy, strike, *rolled) >= missing, strike
    )


def _odds(fight: Fight, attack: Attack, pool: Pool, guards: dict[Id, Guard]) -> str:
    texts = []
    for target in attack.targets[:3]:
        if guard := guards.get(target):
            dice = f" {counted(guard.pool.size, 'die', 'dice')}" * guard.pool.known
            odds = exchange.forecast_text(pool, attack.strike, guard)
            text = " · ".join(filter(None, (guard.defence + dice, odds)))
        else:
            text = _simple_odds(fight, attack, target, pool)
        texts.append(f"{fight[target].tag}: {text}" if len(attack.targets) > 1 else text)
    return " · ".join(texts)


def _simple_odds(fight: Fight, attack: Attack, target: Id, pool: Pool) -> str:
    enemy, strike = simple(fight, target), attack.strike
    if strike.harmless:
        return exchange.needs(pool, _least_to_hit(fight, enemy, strike), "to hold it")
    sure = sum(harm.amount.modifier for harm in strike.harm if not harm.amount.groups)
    missing = simple_enemies.missing(fight, enemy) + simple_enemies.is_cancelled(enemy, strike)
    odds = f"· {percent(chance_to_defeat(fight, enemy, strike, pool))} " if pool.known else ""
    text = f"needs {max(missing - sure, 1)} {odds}to defeat"
    is_free = attack.safe or not _can_be_answered(fight, attack)
    if cost := 0 if is_free else total(simple_enemies.backlash_terms(fight, enemy)):
        text += f", else {'up to ' * (BACKLASH.of(fight) == 'margin')}{injuries_text(cost)}"
    return text
