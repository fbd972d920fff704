"""Hit points, dying and death."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.harm import incoming
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.errors import Illegal
from vaelora_tracker.kit.d20 import conditions, weapons
from vaelora_tracker.kit.d20.damage_types import AS_IT_IS, Landed, bare, lent_by_power, qualities_of
from vaelora_tracker.kit.d20.game import game_of
from vaelora_tracker.kit.d20.sheet import HEALING, Fight, Fighter, State
from vaelora_tracker.kit.d20.weapons import Damage

KNOCKED_OUT = Status(name=conditions.UNCONSCIOUS, is_from_harm=True)
"""The instance that 0 hit points bring. Healing ends this one, and leaves a magical sleep."""
DRAINED = "drained"
DECIDES = 3
_NEWS = {
    "up": " is back in the fight",
    "dying": " is dying",
    "stable": " is stable, and unconscious",
    "dead": " dies",
}


def damage(
    fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None = None
) -> Fight:
    return strike(fight, table, who, [Landed(amount, type)], source)


def strike(
    fight: Fight,
    table: Table,
    who: Id,
    parts: Sequence[Landed],
    source: Id | None,
    *,
    words: Collection[str] = (),
    resisted: Collection[str] = (),
    nonlethal: bool = False,
) -> Fight:
    """Deal one blow: powers answer it, and each type meets resistance and weakness.

    `words` tell of the blow, as `critical` and `magic` do. `resisted` are types that the target
    resists just this once.
    """
    amounts = [(part.amount, part.type) for part in parts]
    qualities = qualities_of([type for _, type in amounts]).union(words, lent_by_power(table))
    fight, who, answered = incoming(fight, table, who, amounts, source, qualities)
    if answered != amounts:
        parts = [Landed(points, type) for points, type in answered]
    landed = []
    for part in parts:
        scale = game_of(table).scale(table.library, fight[who], part.type, qualities)
        if part.type in resisted:
            scale = scale._replace(resists=True)
        if scale is not AS_IT_IS:
            part = part._replace(steps=(*part.steps, *scale.steps(part.amount)))
        landed.append(part)
    return _take(fight, table, who, landed, source, "critical" in words, nonlethal)


def suffer(fight: Fight, table: Table, who: Id, cause: str, part: Damage) -> Fight:
    """Roll and deal damage that nobody at the table would want to be asked for."""
    expr = weapons.dice_of(part.dice)
    says = (fight[who], f" suffers from {cause}")
    was_secret = table.secret
    causes = [status for status in fight[who].statuses if status.name == cause]
    table.secret |= bool(causes) and all(status.secret for status in causes)
    request = Roll(who=fight[who], kind="damage", says=says, expr=expr, by_app=True, cause=cause)
    rolled = table.roll(request)
    source = next((one for one in conditions.sources(fight[who], cause) if one in fight), None)
    fight = damage(fight, table, who, max(rolled.value, 0), part.type, source)
    table.secret = was_secret
    return fight


def _take(
    fight: Fight,
    table: Table,
    target: Id,
    landed: Sequence[Landed],
    source: Id | None,
    critical: bool,
    nonlethal: bool,
) -> Fight:
    before = fight[target]
    if before.state == "dead":
        table.say(before, " is dead already", tone="note")
        return fight
    if before.absorb and (absorbed := sum(part.absorbed for part in landed)):
        fight = heal(fight, table, target, absorbed)
        before = fight[target]
    amount = sum([part.amount for part in landed])
    soaked = min(before.temp, amount)
    lost = min(before.hp, amount - soaked)
    left_over = amount - soaked - lost
    who = replace(before, temp=before.temp - soaked, hp=before.hp - lost)
    table.say_harm(
        who,
        _harm_text(before, who, landed),
        target=who,
        amount=soaked + lost,
        source=None if source is None else fight[source],
        types=_by_type(landed, critical),
        beyond=left_over,
    )
    if who.hp or amount == soaked:
        return fight.put(who)
    if nonlethal:
        return fight.put(_turned(table, who, "stable"))
    if not who.in_party:
        return fight.put(_turned(table, who, "dead"))
    if left_over >= who.max_hp:
        table.say(f"The {left_over} left over reaches the maximum of {who.max_hp}", tone="harm")
        return fight.put(_turned(table, who, "dead"))
    fight = fight.put(_turned(table, who, "dying"))
    return fail_death_saves(fight, table, target, 1 + critical) if before.down else fight


def _harm_text(before: Fighter, who: Fighter, landed: Sequence[Landed]) -> str:
    working = " + ".join(part.working() for part in landed)
    if len(landed) > 1 or landed[0].steps:
        text = f" takes {sum(part.amount for part in landed)} damage ({working})"
    else:
        text = f" takes {working} damage"
    temp = f"temporary HP {before.temp} → {who.temp}, " if before.temp != who.temp else ""
    return f"{text}: {temp}HP {before.hp} → {who.hp} of {who.max_hp}"


def _by_type(landed: Sequence[Landed], critical: bool) -> dict[str, int]:
    """What a trigger may ask of the harm, and how much of it that covers."""
    types: dict[str, int] = {}
    for part in landed:
        for word in _words_of(part.type, critical) if part.amount else ():
            types[word] = types.get(word, 0) + part.amount
    return types


@lru_cache(maxsize=256)
def _words_of(type: str, critical: bool) -> list[str]:
    words = (bare(type), *qualities_of([type]), "critical" if critical else "")
    return [word for word in words if word]


def become(fight: Fight, table: Table, target: Id, state: State) -> Fight:
    before = fight[target]
    return fight if before.state == state else fight.put(_turned(table, before, state))


def _turned(table: Table, before: Fighter, state: State) -> Fighter:
    if before.state == state:
        return before
    is_better = state == "up" or (state == "stable" and before.down)
    table.say(before, _NEWS[state], tone="good" if is_better else "harm")
    who = replace(before, state=state, successes=0, failures=0)
    if state != "up" and (who.statuses or who.readied):
        who = replace(who.without(conditions.DODGING, conditions.HIDING), readied="")
    return _in_keeping(table, who)


def is_in_keeping(who: Fighter) -> bool:
    """Whether they are knocked out exactly when their state calls for it."""
    is_knocked_out = True in [status.is_from_harm for status in who.statuses]
    return (who.state in ("dying", "stable")) == is_knocked_out


def _in_keeping(table: Table, who: Fighter) -> Fighter:
    if is_in_keeping(who):
        return who
    if who.state in ("up", "dead"):
        return replace(who, statuses=tuple(s for s in who.statuses if not s.is_from_harm))
    gained = [KNOCKED_OUT]
    if not who.has(conditions.PRONE) and not conditions.is_immune(who, conditions.PRONE):
        gained.append(Status(name=conditions.PRONE))
    return replace(
        who, statuses=(*who.statuses, *(conditions.with_usual_keys(table, s) for s in gained))
    )


def settle(fight: Fight, table: Table, target: Id) -> Fight:
    """Follow hit points or a state that the GM has set by hand."""
    who = fight[target]
    if who.hp and who.down:
        return become(fight, table, target, "up")
    if not who.hp and not who.down:
        return become(fight, table, target, "dying" if who.in_party else "dead")
    return fight if is_in_keeping(who) else fight.put(_in_keeping(table, who))


def heal(fight: Fight, table: Table, target: Id, amount: int) -> Fight:
    before = fight[target]
    if before.state == "dead":
        table.say(before, " is dead, and stays so", tone="note")
        return fight
    if HEALING in before.immune:
        table.say(before, " cannot regain hit points", tone="note")
        return fight
    who = replace(before, hp=min(before.hp + amount, before.max_hp))
    text = f" heals {who.hp - before.hp}: HP {before.hp} → {who.hp} of {who.max_hp}"
    table.say(who, text, tone="good")
    return settle(fight.put(who), table, target)


def refuse_the_dead(fight: Fight, table: Table, who: Sequence[Id]) -> None:
    """Refuse a typed line that is meant to do good to the dead alone."""
    if who and not table.chain.frames and all(fight[one].state == "dead" for one in who):
        dead = fight[who[0]]
        raise Illegal(f"{dead.name} is dead; `clear {dead.tag} dead` overrules that.")


def give_temp(fight: Fight, table: Table, target: Id, points: int, status: str = "") -> Fight:
    """Give temporary hit points, which never add up. Those from a `status` go with it."""
    who = fight[target]
    if points > who.temp:
        who = replace(who, temp=points, temp_from=status)
    table.say(who, f" has {who.temp} temporary HP", tone="good")
    return fight.put(who)


def fail_death_saves(fight: Fight, table: Table, target: Id, failures: int) -> Fight:
    who = replace(fight[target], failures=min(fight[target].failures + failures, DECIDES))
    text = f" fails {counted(failures, 'death save')}: {who.failures} of {DECIDES}"
    table.say(who, text, tone="harm")
    fight = fight.put(who)
    return become(fight, table, target, "dead") if who.failures == DECIDES else fight


def drain(fight: Fight, table: Table, target: Id, amount: int, source: Id | None) -> Fight:
    """Lower the maximum until a rest. All of it is one status, since a name counts once."""
    who = fight[target]
    if who.state == "dead" or not amount:
        return fight
    left = max(who.max_hp - amount, 0)
    table.say(who, f" is drained of {amount}: maximum HP {who.max_hp} → {left}", tone="harm")
    if not left:
        return become(fight.put(replace(who, hp=0)), table, target, "dead")
    held = [s for s in who.statuses if s.name == DRAINED and s.count]
    amount += sum(status.count for status in held)
    status = Status(name=DRAINED, count=amount, effects={"max_hp": f"-{amount}"}, source=source)
    kept = tuple(s for s in who.statuses if s not in held)
    return statuses.give(fight.put(replace(who, statuses=kept)), table, target, status)


def resting(fight: Fight, table: Table, who: Sequence[Id]) -> list[Id]:
    """The living among those who are named to rest, or without names, among everyone."""
    if not (who or fight.combatants):
        raise Illegal("Nobody is here to rest.")
    refuse_the_dead(fight, table, who)
    if fight.running and not table.chain.frames:
        table.warn("The fight is still on, and nobody can rest in one; `end` ends it.")
    return [one for one in who or fight.combatants if fight[one].state != "dead"]


def rest(fight: Fight, table: Table, *, who: Sequence[Id] = ()) -> Fight:
    """Take a long rest. Without names it is everyone, and a new day for the scene too."""
    living = resting(fight, table, who)
    for one in living:
        fight = statuses.end(fight, table, one, lambda status: status.name == DRAINED)
        fight = fight.put(game_of(table).rested(table, fight[one]))
    fight = announce(fight, table, Moment("changed"))
    for one in living:
        before = fight[one]
        hp = before.hp if HEALING in before.immune else before.max_hp
        temp = f", {before.temp} temporary HP end" if before.temp else ""
        table.say(before, f" rests: HP {before.hp} → {hp}{temp}", tone="good")
        fight = settle(fight.put(replace(before, hp=hp, temp=0, temp_from="")), table, one)
    return announce(fight, table, Moment("new day", others=tuple(who)))
