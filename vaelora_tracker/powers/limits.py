"""Tells whether a power is ready, uses it up, and brings limits and counters back."""

from collections.abc import Collection

from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight, Id, Spent
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.limits import ROUNDS
from vaelora_tracker.powers.text import Power, read_power

_FRESH = Spent()


def left(who: Combatant, name: str, power: Power) -> int | None:
    if power.limit is None:
        return None
    return max(power.limit - who.expended.get(name, _FRESH).times, 0)


def why_unready(who: Combatant, name: str, power: Power) -> str:
    """Says why a power is not ready; nothing if it is."""
    spent = who.expended.get(name)
    if spent is None:
        return ""
    if left(who, name, power) == 0:
        until = "until a rest" if power.per == "rest" else f"for this {power.per}"
        return f"used up {until}" if power.per else "used up"
    if spent.ready_in:
        return f"ready in round {spent.ready_in}"
    return f"recharges on {power.recharge}+" if spent.drained else ""


def use_up(fight: Fight[C], owner: Id, name: str, power: Power, *, counts: bool = True) -> Fight[C]:
    """Counts a use, and starts any wait. A cooldown with dice is at its least until rolled."""
    if power.limit is None and not power.cooldown and not power.recharge:
        return fight
    who = fight.holder(owner)
    spent = Spent(
        times=min(who.expended.get(name, _FRESH).times + counts, power.limit or 0),
        ready_in=_ready_in(fight, power.cooldown.modifier) if power.cooldown else 0,
        drained=bool(power.recharge),
    )
    shared = dict.fromkeys(_sharers(who, name, power), spent)
    return fight.put_holder(replace(who, expended={**who.expended, **shared}))


def _ready_in(fight: Fight[C], rounds: int) -> int:
    return max(fight.round, 1) + min(max(rounds, 1), ROUNDS)


def roll_cooldown(fight: Fight[C], table: Table, owner: Id, name: str, power: Power) -> Fight[C]:
    """Rolls a cooldown that has dice. It comes after the power's own rolls."""
    if not (power.cooldown and power.cooldown.groups) or (owner != SCENE and owner not in fight):
        return fight
    who = fight.holder(owner)
    says = (as_part(who), f": cooldown of {name}")
    request = Roll(who=None, kind="cooldown", says=says, expr=power.cooldown, by_app=True)
    was_secret, table.secret = table.secret, table.secret or owner == SCENE or not who.in_party
    ready_in = _ready_in(fight, table.roll(request).value)
    table.secret = was_secret
    table.say(as_part(who), f": {name} is ready in round {ready_in}", tone="note")
    for one in _sharers(who, name, power):
        who = with_spent(who, one, replace(who.expended.get(one, _FRESH), ready_in=ready_in))
    return fight.put_holder(who)


def _sharers(who: Combatant, name: str, power: Power) -> list[str]:
    """Returns the power, and any others that it is used up with."""
    if not power.shares:
        return [name]
    return [one for one, text in who.all_powers.items() if read_power(text).shares == power.shares]


def with_spent(who: Combatant, name: str, spent: Spent = _FRESH) -> Combatant:
    others = {other: old for other, old in who.expended.items() if other != name}
    return replace(who, expended=others if spent == _FRESH else {**others, name: spent})


def restore_limits(who: Combatant, periods: Collection[str]) -> Combatant:
    texts = who.all_powers
    for name, spent in who.expended.items():
        if spent.times and name in texts and read_power(texts[name]).per in periods:
            who = with_spent(who, name, replace(spent, times=0))
    return who


def fill_counters(who: Combatant, periods: Collection[str]) -> Combatant:
    filled = {
        name: replace(counter, left=counter.top)
        for name, counter in who.counters.items()
        if counter.per in periods and counter.top is not None and counter.left != counter.top
    }
    return replace(who, counters={**who.counters, **filled}) if filled else who


def stop_waiting(who: Combatant) -> Combatant:
    """Ends their cooldowns and recharges, none of which outlasts a fight."""
    for name, spent in who.expended.items():
        who = with_spent(who, name, Spent(times=spent.times))
    return who


def cool_down(fight: Fight[C], table: Table, owner: Id, round: int) -> Fight[C]:
    """Make ready whatever waited for this round."""
    for name, spent in fight.holder(owner).expended.items():
        if 0 < spent.ready_in <= round:
            who = with_spent(fight.holder(owner), name, replace(spent, ready_in=0))
            table.say(as_part(who), f": {name} is ready again", tone="note")
            fight = fight.put_holder(who)
    return fight


def recharge(fight: Fight[C], table: Table, owner: Id) -> Fight[C]:
    texts = fight.holder(owner).all_powers
    rolled: list[str] = []
    for name, spent in fight.holder(owner).expended.items():
        if not spent.drained or name not in texts or name in rolled:
            continue
        who, power = fight.holder(owner), read_power(texts[name])
        needs, names = power.recharge, _sharers(who, name, power)
        rolled += names
        request = Roll(
            who=None if owner == SCENE else who,
            kind="recharge",
            says=(as_part(who), f": {name} recharges on {needs}+"),
            expr=die(6),
            tested=(name,),
            goal=f"{7 - needs} in 6",
            by_app=owner == SCENE,
        )
        was_secret, table.secret = (
            table.secret,
            table.secret or owner == SCENE or name in who.secret_powers,
        )
        is_back = table.roll(request).value >= needs
        table.secret = was_secret
        if is_back:
            for one in names:
                table.say(as_part(who), f": {one} is ready again", tone="note")
                who = with_spent(who, one, replace(spent, drained=False))
            fight = fight.put_holder(who)
    return fight


def as_part(who: Combatant) -> Combatant | str:
    """Returns them as a part of a log line, in which the scene is only a word."""
    return who.name if who.id == SCENE else who
