"""Hit points, stacks of Wounded, stabilising, and a day's rest."""

from collections.abc import Collection

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.harm import Amounts, incoming
from vaelora_tracker.engine.house_rules import HouseRule
from vaelora_tracker.engine.moments import Moment, announce
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Roll
from vaelora_tracker.engine.stakes import Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.check import Check, resolve
from vaelora_tracker.systems.five_actions.sheet import (
    FATAL_STACKS,
    UNCONSCIOUS,
    WOUNDED,
    Fight,
    Unit,
)

DAY = 24 * 60 * 60
FOES = HouseRule("foes", ("linger", "die"), "At 0 hp a foe is dying as anyone is, or is dead.")


def knocked_out(unit: Unit) -> Unit:
    """Return the unit unconscious with no timer, whatever they were before."""
    unit = unit.without(UNCONSCIOUS)
    return replace(unit, statuses=(*unit.statuses, Status(name=UNCONSCIOUS)))


def woken(unit: Unit) -> Unit:
    return replace(unit.without(UNCONSCIOUS), stable=False)


def edited(before: Unit | None, after: Unit, keys: Collection[str]) -> Unit:
    """Fell or wake someone whose hit points were typed, as damage and healing do."""
    if after.hp:
        return woken(after) if before and not before.hp else replace(after, stable=False)
    if before and not before.hp:
        return after
    after = knocked_out(after)
    return after if "wounded" in keys else after.with_stacks(after.wounded + 1)


def stabilises_above(unit: Unit) -> int:
    return 5 + unit.wounded


def _stack(fight: Fight, table: Table, who: Id) -> Fight:
    unit = fight[who].with_stacks(fight[who].wounded + 1)
    if unit.state == "dead":
        table.say(unit, f" takes a fifth stack of {WOUNDED.title()}, and dies", tone="harm")
    else:
        table.say(unit, f" is Wounded {unit.wounded}", tone="harm")
    return fight.put(unit)


def _dies_at_once(fight: Fight, unit: Unit) -> bool:
    return unit.side == "foe" and FOES.of(fight) == "die"


def settle(fight: Fight, table: Table) -> Fight:
    """Under `rule foes=die`, kill each foe who was set to 0 hp, or lay dying already."""
    for unit in fight if FOES.of(fight) == "die" else ():
        if unit.state == "dying" and _dies_at_once(fight, unit):
            table.say(unit, " dies", tone="harm")
            fight = fight.put(unit.with_stacks(FATAL_STACKS))
    return fight


def _say_harm(
    fight: Fight, table: Table, unit: Unit, amount: int, type: str, source: Id | None, result: str
) -> None:
    text = f" takes {amount} {type or 'damage'}{result}"
    by = None if source is None else fight[source]
    table.say_harm(unit, text, target=unit, amount=amount, source=by, types=type.split())


def damage(
    fight: Fight,
    table: Table,
    who: Id,
    amounts: Amounts,
    source: Id | None,
    words: Collection[str] = (),
) -> Fight:
    """Deal one blow. Its types are only labels."""
    if fight[who].state != "dead":
        fight, who, amounts = incoming(fight, table, who, amounts, source, words)
    amount = sum(points for points, _ in amounts)
    type = listed([type for _, type in amounts if type])
    unit = fight[who]
    if unit.state == "dead":
        table.say(unit, " is already dead", tone="note")
        return fight
    if not amount:
        table.say(unit, " takes no damage")
        return fight
    if unit.hp and unit.helpless and unit.wounded:
        _say_harm(fight, table, unit, amount, type, source, ", as a stack, being unconscious")
        return _stack(fight, table, who)
    hp = max(unit.hp - amount, 0)
    dies = not hp and _dies_at_once(fight, unit)
    fate = ""
    if not hp:
        fate = ", and dies" if dies else ", and falls unconscious" if unit.hp else ", while down"
    _say_harm(fight, table, unit, amount, type, source, f": {hp}/{unit.max_hp} hp{fate}")
    unit = replace(unit, hp=hp, stable=False)
    if dies:
        return fight.put(knocked_out(unit).with_stacks(FATAL_STACKS))
    return fight.put(unit) if hp else _stack(fight.put(knocked_out(unit)), table, who)


def heal(fight: Fight, table: Table, who: Id, amount: int) -> Fight:
    unit = fight[who]
    if unit.state == "dead":
        table.warn(f"{unit.name} is dead; `clear {unit.tag} dead` overrules that.")
        return fight
    healed = replace(unit, hp=min(unit.hp + amount, unit.max_hp))
    wakes = healed.hp and not unit.hp
    text = f" heals {healed.hp - unit.hp}: {healed.hp}/{unit.max_hp} hp"
    table.say(unit, text, ", and wakes" if wakes else "", tone="good")
    return fight.put(woken(healed) if wakes else healed)


class _Stabilising(Check[Unit]):
    """The bare d12 that someone dying rolls as their turn starts."""

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit.id, ("save", "death"), is_asked_for=False)
        self.goal = stabilises_above(unit) + 1

    def roll(self, fight: Fight, table: Table) -> Fight:
        unit, expr = fight[self.tester], die(12)

        def chance() -> str:
            stake = "dies" if unit.wounded + 1 >= FATAL_STACKS else "gains a stack"
            likely = odds.percent(odds.at_least(odds.distribution(expr), self.goal))
            return f"{likely} to stabilise, or else {stake}"

        request = Roll(
            who=unit,
            kind="stabilise",
            says=(unit, " rolls to stabilise"),
            expr=expr,
            notes=(f"needs {self.goal}",),
            odds=chance,
            public=f"You need {self.goal}",
            cause="dying",
        )
        fight, self.dice = self.throw(fight, table, request, self.words)
        return fight

    def judge(self, fight: Fight) -> Decision:
        value = self.dice.value
        return Decision(value >= self.goal, abs(value - self.goal), goal=self.goal)

    def tell(self, fight: Fight, table: Table, decision: Decision) -> Fight:
        table.judge(self.tester, "stabilise", decision.won)
        return fight


def roll_to_stabilise(fight: Fight, table: Table, who: Id) -> Fight:
    unit = fight[who]
    fight, decision = resolve(fight, table, _Stabilising(unit))
    if not decision.won:
        return _stack(fight, table, who)
    table.say(unit, " is stable", tone="good")
    return fight.put(replace(fight[who], stable=True))


def status_given(fight: Fight, table: Table, who: Id, earlier: Status | None) -> Fight:
    unit = fight[who]
    status = unit.statuses[-1]
    if status.name == WOUNDED:
        if (status.rounds or status.until) and not table.chain.frames:
            raise Malformed(
                f"Wounded has no timer. `status {unit.tag} wounded` adds a stack, "
                f"and `set {unit.tag} wounded={status.rounds or 2}` sets their number."
            )
        return _stack(fight.put(unit.with_stacks(earlier.count if earlier else 0)), table, who)
    if status.name == UNCONSCIOUS and not unit.hp:
        return fight.put(knocked_out(unit))
    return fight


def status_cleared(fight: Fight, table: Table, who: Id, name: str) -> Fight:
    unit = fight[who]
    if name == "dead" and unit.state == "dead":
        return fight.put(replace(unit.with_stacks(FATAL_STACKS - 1), stable=not unit.hp))
    if name == unit.state and name in ("dying", "stable"):
        return fight.put(replace(unit, stable=name == "dying"))
    if name == UNCONSCIOUS and not unit.hp and unit.state != "dead":
        table.say(unit, " comes round with 1 hp", tone="good")
        return fight.put(woken(replace(unit, hp=1)))
    return fight


def day(fight: Fight, table: Table, *, days: int = 1) -> Fight:
    if fight.running:
        table.warn("A day passes in the middle of a fight. `end` ends the fight first.")
    fight = replace(fight, clock=fight.clock + days * DAY)
    table.say(f"Day {fight.clock // DAY + 1}: Stamina and Inspiration are full", tone="heading")
    rested = []
    for unit in fight:
        if unit.state != "dead":
            unit = replace(unit, stamina=unit.max_stamina, inspiration=unit.max_inspiration)
            if unit.wounded:
                unit = unit.with_stacks(unit.wounded - days)
                table.say(unit, f": {counted(unit.wounded, 'stack')} of Wounded left", tone="good")
            rested.append(unit)
    return announce(fight.put(*rested), table, Moment("new day"))
