"""Hit points, dying and death (rules 5 and 6)."""

from collections.abc import Sequence

from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Roll, total
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import counted
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import die
from vaelora_tracker.systems.vala import conditions, d20, damage_types, weapons
from vaelora_tracker.systems.vala.conditions import Slant
from vaelora_tracker.systems.vala.sheet import Damage, Fight, Fighter, State

KNOCKED_OUT = Status(name="unconscious", count=1)
"""The instance that 0 hit points bring. Healing ends this one, and leaves a magical sleep."""
DEATH_SAVE_DC = 10
DECIDES = 3


def damage(
    fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None = None
) -> Fight:
    return strike(fight, table, who, [(amount, type)], source)


def strike(
    fight: Fight,
    table: Table,
    who: Id,
    portions: Sequence[tuple[int, str]],
    source: Id | None,
    *,
    critical: bool = False,
    nonlethal: bool = False,
) -> Fight:
    """One blow, each type of which meets the target's element, resistance and weakness."""
    landed, workings = 0, []
    qualities = damage_types.qualities_of(type for _, type in portions)
    for amount, type in portions:
        steps = damage_types.scale(table.library, fight[who], type, qualities).steps(amount)
        landed += steps[-1][1] if steps else amount
        workings.append(working_text(amount, type, steps))
    working = " + ".join(workings)
    return lose(fight, table, who, landed, working, source, critical=critical, nonlethal=nonlethal)


def working_text(amount: int, type: str, steps: Sequence[tuple[str, int]]) -> str:
    """`9 fire, resistance → 4`."""
    return ", ".join([f"{amount} {type}".strip(), *(f"{why} → {left}" for why, left in steps)])


def suffer(fight: Fight, table: Table, who: Id, cause: str, part: Damage) -> Fight:
    """Roll and deal damage that nobody at the table would want to be asked for."""
    expr = weapons.dice_of(part.dice)
    says = (fight[who], f" suffers from {cause}")
    was_secret = table.secret
    causes = [status for status in fight[who].statuses if status.name == cause]
    table.secret |= bool(causes) and all(status.secret for status in causes)
    rolled = table.roll(Roll(who=fight[who], kind="damage", says=says, expr=expr, by_app=True))
    source = next(filter(None, conditions.sources(fight[who], cause)), None)
    fight = damage(fight, table, who, max(rolled.value, 0), part.type, source)
    table.secret = was_secret
    return fight


def lose(
    fight: Fight,
    table: Table,
    target: Id,
    amount: int,
    working: str,
    source: Id | None,
    *,
    critical: bool = False,
    nonlethal: bool = False,
) -> Fight:
    before = fight[target]
    if before.state == "dead":
        table.say(before, " is dead already", tone="note")
        return fight
    soaked = min(before.temp, amount)
    lost = min(before.hp, amount - soaked)
    left_over = amount - soaked - lost
    who = replace(before, temp=before.temp - soaked, hp=before.hp - lost)
    is_plain = "→" not in working and " + " not in working
    text = f" takes {working} damage" if is_plain else f" takes {amount} damage ({working})"
    temp = f"temporary HP {before.temp} → {who.temp}, " if soaked else ""
    table.say_harm(
        who,
        f"{text}: {temp}HP {before.hp} → {who.hp} of {who.max_hp}",
        target=who,
        amount=soaked + lost,
        source=None if source is None else fight[source],
    )
    fight = fight.put(who)
    if who.hp or amount == soaked:
        return fight
    if nonlethal:
        return become(fight, table, target, "stable")
    if not who.in_party:
        return become(fight, table, target, "dead")
    if left_over >= who.max_hp:
        table.say(f"The {left_over} left over reaches the maximum of {who.max_hp}", tone="harm")
        return become(fight, table, target, "dead")
    fight = become(fight, table, target, "dying")
    return _fail(fight, table, target, 1 + critical) if before.down else fight


def become(fight: Fight, table: Table, target: Id, state: State) -> Fight:
    before = fight[target]
    if before.state == state:
        return fight
    news = {
        "up": " is back in the fight",
        "dying": " is dying",
        "stable": " is stable, and unconscious",
        "dead": " dies",
    }
    is_better = state == "up" or (state == "stable" and before.down)
    table.say(before, news[state], tone="good" if is_better else "harm")
    who = replace(before, state=state, successes=0, failures=0)
    if state != "up":
        who = replace(who.without(conditions.DODGING, conditions.HIDING), readied="")
    return fight.put(in_keeping(who))


def in_keeping(who: Fighter) -> Fighter:
    """Unconscious and prone exactly when their state calls for it."""
    is_out_cold = who.state in ("dying", "stable")
    if is_out_cold == (KNOCKED_OUT in who.statuses):
        return who
    if not is_out_cold:
        return replace(who, statuses=tuple(s for s in who.statuses if s != KNOCKED_OUT))
    falls = not who.has("prone") and not conditions.is_immune(who, "prone")
    return replace(who, statuses=(*who.statuses, KNOCKED_OUT, *[Status(name="prone")] * falls))


def settle(fight: Fight, table: Table, target: Id) -> Fight:
    """Follow hit points or a state that the GM has set by hand."""
    who = fight[target]
    if who.hp and who.down:
        return become(fight, table, target, "up")
    if not who.hp and not who.down:
        return become(fight, table, target, "dying" if who.in_party else "dead")
    kept = in_keeping(who) if who.down or who.statuses else who
    return fight if kept is who else fight.put(kept)


def heal(fight: Fight, table: Table, target: Id, amount: int) -> Fight:
    before = fight[target]
    if before.state == "dead":
        table.warn(f"{before.name} is still dead; `clear {before.tag} dead` overrules that.")
        return fight
    who = replace(before, hp=min(before.hp + amount, before.max_hp))
    text = f" heals {who.hp - before.hp}: HP {before.hp} → {who.hp} of {who.max_hp}"
    table.say(who, text, tone="good")
    return settle(fight.put(who), table, target)


def _fail(fight: Fight, table: Table, target: Id, failures: int) -> Fight:
    who = replace(fight[target], failures=min(fight[target].failures + failures, DECIDES))
    text = f" fails {counted(failures, 'death save')}: {who.failures} of {DECIDES}"
    table.say(who, text, tone="harm")
    fight = fight.put(who)
    return become(fight, table, target, "dead") if who.failures == DECIDES else fight


def death_save(fight: Fight, table: Table, target: Id, slant: Slant, extra: int = 0) -> Fight:
    who = fight[target]
    terms = d20.with_extra(conditions.roll_terms(who), extra)
    expr = die(20, total(terms), slant.edge)

    def chances() -> str:
        naturals = odds.distribution(die(20, 0, slant.edge))
        wins = sum(p for n, p in naturals.items() if d20.reaches(n, expr.modifier, DEATH_SAVE_DC))
        tally = f"{counted(who.successes, 'success', 'successes')}, {who.failures} failed so far"
        return f"{odds.percent(wins)} to succeed; {tally}"

    says = (who, " makes a death save")
    notes = slant.notes()
    rolled = table.roll(
        Roll(
            who=who, kind="death save", says=says, expr=expr, terms=terms, notes=notes, odds=chances
        )
    )
    if rolled.natural == 20:
        return heal(fight, table, target, 1)
    if rolled.natural == 1 or rolled.value < DEATH_SAVE_DC:
        return _fail(fight, table, target, 2 if rolled.natural == 1 else 1)
    who = replace(who, successes=who.successes + 1)
    table.say(who, f" holds on: {who.successes} of {DECIDES}", tone="good")
    fight = fight.put(who)
    return become(fight, table, target, "stable") if who.successes >= DECIDES else fight
