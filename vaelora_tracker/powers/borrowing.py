"""The step `like NAME`: the steps of the library's power of that name, at a price of one's own."""

from vaelora_tracker.engine.fight import C, Fight
from vaelora_tracker.engine.library import Library, PowerEntry
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.powers.text import ACTIONS, Power, Step, read_power


def like(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    """It runs only if the library had no such power when the text was given."""
    table.say(f"The library had no {unquote(text)}, so its effect is yours to play.", tone="note")
    return fight


def expanded(library: Library, power: Power) -> Power:
    """With each `like` that the library knows replaced."""
    terms, steps = list(power.terms), list[Step]()
    for step in power.steps:
        name = unquote(step.line.partition(" ")[2].strip())
        entry = library.get(PowerEntry, name) if step.verb == "like" else None
        lent = read_power(entry.does) if entry else Power()
        if not lent.steps:
            steps.append(step)
            continue
        steps += [Step((*step.branches, *one.branches), one.line) for one in lent.steps]
        terms += [term for term in _manner(power, lent) if term not in terms]
    return read_power("; ".join(filter(None, (", ".join(terms), *map(str, steps)))))


def _manner(power: Power, lent: Power) -> list[str]:
    """The terms that come with the steps: all but what it spends and how often it can be used."""
    terms = ["concentration"] * lent.concentration + ["magic"] * lent.magic
    if lent.targets and not power.targets:
        terms.append(counted(lent.targets, "target"))
    if power.free or power.triggers or any(cost.word in ACTIONS for cost in power.costs):
        return terms
    terms += [cost.word for cost in lent.costs if cost.word in ACTIONS] + ["free"] * lent.free
    return terms + [term for term in lent.terms if term.startswith("when ") or term == lent.mode]
