"""Shows powers, counters and offers on the sheet, on the roster and in JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Offer
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import listed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers import costs, counters, limits, sentences
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.runner import as_use, due
from vaelora_tracker.powers.text import Power, read_power


class Listed(NamedTuple):
    name: str
    text: str
    power: Power
    left: int | None
    why_unready: str

    @property
    def state(self) -> str:
        """What is left of it, or when it comes ready; empty if there is nothing to count."""
        return self.why_unready or ("" if self.left is None else f"{self.left} left")


def powers_of(who: Combatant) -> Iterator[Listed]:
    """Yields all of their powers, less those that a status lends and that work by themselves."""
    lasting = set(who.powers).union(who.carried, *who.brought.values())
    for name, text in who.all_powers.items():
        power = read_power(text)
        is_automatic = power.is_passive or (power.triggers and not power.is_offer)
        if name in lasting or not is_automatic:
            why = limits.why_unready(who, name, power)
            yield Listed(name, text, power, limits.left(who, name, power), why)


def facts(who: Combatant) -> dict[str, object]:
    return {
        "powers": [
            {"name": one.name, "text": one.text, "ready": not one.why_unready, "left": one.left}
            for one in powers_of(who)
        ],
        "counters": {name: counter.left for name, counter in who.counters.items()},
    }


def sheet_rows(
    ruleset: Ruleset[Any], who: Combatant, *, brief: bool = False
) -> list[tuple[str, str]]:
    """Returns each power and counter by name. With `brief`, a power takes one short line."""
    rows = []
    for one in powers_of(who):
        notes = [note for note in (one.state, one.name in who.secret_powers and "secret") if note]
        state = f"[{', '.join(notes)}]" if notes else ""
        if brief:
            rows.append((one.name, f"{state} {sentences.brief(ruleset, who, one.power)}".strip()))
        else:
            rows.append(
                (one.name, f"{sentences.describe(ruleset, who, one.power)} {state}".strip())
            )
    for name, counter in who.counters.items():
        notes = [counters.figures(counter), counter.per and f"filled each {counter.per}"]
        notes.append("secret" if counter.secret else "")
        rows.append((name.capitalize(), ", ".join(filter(None, notes))))
    return rows


def roster_notes(who: Combatant) -> list[str]:
    """Lists counters, uses that never come back by themselves, and when the rest come ready."""
    notes = [f"{name} {counters.figures(counter)}" for name, counter in who.counters.items()]
    for one in powers_of(who):
        if one.power.recharge and not (one.why_unready or one.power.triggers or one.left):
            notes.append(f"{one.name} ready")
        is_waiting = one.why_unready and one.left != 0
        if is_waiting or (one.left and not one.power.triggers and one.power.per in ("", "day")):
            notes.append(
                f"{one.name} {one.why_unready}" if is_waiting else f"{one.name} ×{one.left}"
            )
    return notes


class Waiting(NamedTuple):
    """An offer, as it waits above the prompt."""

    offer: Offer
    text: str
    line: str
    """The command that takes it."""


def waiting_offers(ruleset: Ruleset[Any], fight: Fight[Any]) -> list[Waiting]:
    found = []
    for offer in fight.offers:
        if (use := as_use(ruleset, fight, offer)) is None:
            continue
        who = fight.holder(offer.owner)
        price = ", ".join(costs.in_words(ruleset, who, due(ruleset, fight, use)))
        names = listed([fight[one].name for one in use.roles["target"]])
        aim = f" on {names}" if names and outline_of(ruleset, use.power).needs_target else ""
        text = f"{who.name} may use {use.name}{aim}{price and f' ({price})'}"
        actor = "scene" if offer.owner == SCENE else who.tag
        found.append(Waiting(offer, text, f"{actor}: use {quote(use.name)}"))
    return found
