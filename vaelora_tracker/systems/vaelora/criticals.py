"""What becomes of the Subdued (rule 23)."""

from vaelora_tracker.dice.expr import die
from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.requests import Choice, Option, Part, Roll, Rolled
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, pick
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.systems.vaelora.content import DieTable
from vaelora_tracker.systems.vaelora.injuries import afflict, kill
from vaelora_tracker.systems.vaelora.sheet import Fight, Fighter, character

CRITICAL = "Critical injuries"
OVERFLOW = "Overflow"
_SPELLINGS = {"death": "dead"}


def d6(table: Table, kind: str, *says: Part, who: Fighter) -> Rolled:
    words = names(table) if kind == "critical" else ()
    rolled = table.roll(
        Roll(who=who, kind=kind, says=says, expr=die(6), words=words, cause="critical injury")
    )
    if not 1 <= rolled.value <= 6:
        raise Malformed(f"A d6 has no face {rolled.value}.")
    return rolled


def names(table: Table) -> list[str]:
    lines = [line for entry in table.library.all(DieTable) for line in entry.lines]
    return list(dict.fromkeys(("overflow", *(name for line in lines for name in line.results))))


def critical(fight: Fight, table: Table, *, who: Id, name: str = "") -> Fight:
    victim = character(fight, who)
    name = name and pick(_SPELLINGS.get(fold(name), name), names(table), "critical injury")
    if name == "overflow":
        return _overflow(fight, table, who)
    if not victim.subdued:
        table.warn(f"{victim.name} is not Subdued.")
    return _suffer(fight, table, who, name) if name else roll(fight, table, who)


def roll(fight: Fight, table: Table, who: Id) -> Fight:
    victim = character(fight, who)
    rolled = d6(table, "critical", "Critical injury for ", victim, who=victim)
    results = table.library.find(DieTable, CRITICAL).results(rolled.value)
    if "dead" in results and not victim.savaged:
        results = ("unconscious", *results)
    return _choose(fight, table, who, rolled, results)


def _overflow(fight: Fight, table: Table, who: Id) -> Fight:
    victim = character(fight, who)
    over = victim.injuries - victim.max_health
    if over < 1:
        raise Illegal(f"{victim.name} has no Injuries past Health, so the table has no line.")
    rolled = d6(table, "critical", "Overflow for ", victim, f", {over} past Health", who=victim)
    results = table.library.find(DieTable, OVERFLOW).results(rolled.value, over)
    return _choose(fight, table, who, rolled, results, timed=False)


def _choose(
    fight: Fight,
    table: Table,
    who: Id,
    rolled: Rolled,
    results: tuple[str, ...],
    *,
    timed: bool = True,
) -> Fight:
    if not results:
        table.say("The table leaves that face out: it is the GM's choice", tone="note")
        return fight
    text = f"What becomes of {fight[who].name}?"
    options = [Option(result) for result in results]
    chosen = next((result for result in results if result in rolled.words), results[0])
    if len(results) > 1 and chosen not in rolled.words:
        chosen = table.ask(Choice(text=text, options=options, default=chosen, fills=rolled.place))
    return _suffer(fight, table, who, chosen, timed=timed)


def _suffer(fight: Fight, table: Table, who: Id, name: str, *, timed: bool = True) -> Fight:
    if name == "dead":
        return kill(fight, table, who, "critical injury")
    minutes = 0
    if timed and name == "unconscious":
        minutes = d6(table, "minutes", "Minutes until ", fight[who], " wakes", who=fight[who]).value
    fight = afflict(fight, table, who, name, "critical injury", minutes)
    if condition := table.library.get(Condition, name):
        table.say(condition.help, tone="note")
    return fight
