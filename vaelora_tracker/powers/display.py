"""Powers and counters on the sheet, on the roster and in JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Offer
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import listed
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers import costs, counters, firing, limits, sentences
from vaelora_tracker.powers.outline import needs_target
from vaelora_tracker.powers.text import Power, read_power
from vaelora_tracker.powers.use import Use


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
    """All of their powers, less those that a status lends and that work by themselves."""
    lasting = set(who.powers).union(who.carried, *who.brought.values())
    for name, text in who.all_powers.items():
        power = read_power(text)
        is_automatic = power.always or (power.triggers and not power.is_offer)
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


def sheet_rows(ruleset: Ruleset[Any], who: Combatant) -> list[tuple[str, str]]:
    rows = [
        (one.name, sentences.describe(ruleset, who, one.power) + (one.state and f" [{one.state}]"))
        for one in powers_of(who)
    ]
    for name, counter in who.counters.items():
        fills = counter.per and f", filled each {counter.per}"
        rows.append((name.capitalize(), counters.figures(counter) + fills))
    return rows


def roster_notes(who: Combatant) -> list[str]:
    """Counters, uses that never come back by themselves, and when the rest come ready."""
    notes = [f"{name} {counters.figures(counter)}" for name, counter in who.counters.items()]
    for one in powers_of(who):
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
        price = ", ".join(costs.in_words(ruleset, who, costs.price(ruleset, who, use.power)))
        names = listed([fight[one].name for one in use.roles["target"]])
        aim = f" on {names}" if names and needs_target(ruleset, use.power) else ""
        text = f"{who.name} may use {use.name}{aim}{price and f' ({price})'}"
        actor = "scene" if offer.owner == SCENE else who.tag
        found.append(Waiting(offer, text, f"{actor}: use {quote(use.name)}"))
    return found


def as_use(ruleset: Ruleset[Any], fight: Fight[Any], offer: Offer) -> Use | None:
    """None if it can no longer be taken."""
    if offer.owner != SCENE and offer.owner not in fight:
        return None
    if (text := fight.holder(offer.owner).all_powers.get(offer.power)) is None:
        return None
    roles = {
        "target": tuple(who for who in offer.targets if who in fight),
        "ally": (offer.ally,) if offer.ally is not None and offer.ally in fight else (),
    }
    use = Use(offer.owner, offer.power, read_power(text), roles)
    return use if firing.is_available(ruleset, fight, use) else None
