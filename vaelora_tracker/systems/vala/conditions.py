"""What the 23 conditions and the tactics' passing states do (rule 8). Each counts once."""

from collections.abc import Collection
from typing import NamedTuple

from vaelora_tracker.core import statuses
from vaelora_tracker.core.fight import Id, Status
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Term, status_terms
from vaelora_tracker.core.table import Table
from vaelora_tracker.systems.vala.sheet import Fight, Fighter

DODGING = "dodging"
DISENGAGED = "disengaged"
ASSISTED = "assisted"
DISTRACTED = "distracted"
HIDING = "hiding"
EVASIVE = "evasive"
FEINTING = "feinting"
LUNGING = "lunging"
REELING = "reeling"
DISARMED = "disarmed"
SURROUNDED = "surrounded"
TACTICAL = (
    *(DODGING, DISENGAGED, ASSISTED, DISTRACTED, HIDING, EVASIVE),
    *(FEINTING, LUNGING, REELING, DISARMED, SURROUNDED),
)
"""Statuses that tactics leave behind. None outlasts the fight."""

HELPLESS = ("paralyzed", "petrified", "stunned", "unconscious")
INCAPACITATING = ("incapacitated", *HELPLESS)
IMMOBILE = ("grappled", "restrained", *HELPLESS)
DROPS_THINGS = ("panicked", "unconscious")

_ATTACKS_WELL = ("invisible", HIDING)
_ATTACKS_BADLY = ("blinded", "poisoned", "prone", "restrained", "frightened")
_EASY_TO_HIT = ("blinded", "marked", "restrained", *HELPLESS)
_HARD_TO_HIT = ("invisible", DODGING, HIDING)
_MENTAL = ("int", "wis", "cha")


class Slant(NamedTuple):
    """Every reason for advantage and for disadvantage."""

    up: tuple[str, ...] = ()
    down: tuple[str, ...] = ()

    @property
    def edge(self) -> int:
        """They never stack, and any of one cancels all of the other."""
        return bool(self.up) - bool(self.down)

    def ruled(self, *, adv: bool, dis: bool) -> "Slant":
        return Slant(self.up + ("GM",) * adv, self.down + ("GM",) * dis)

    def notes(self) -> list[str]:
        sides = (("advantage", self.up), ("disadvantage", self.down))
        notes = [f"{word}: {', '.join(reasons)}" for word, reasons in sides if reasons]
        return [*notes, "they cancel"] if len(notes) == 2 else notes


def among(who: Fighter, names: Collection[str]) -> list[str]:
    """Those of these statuses that they have, each once."""
    if not who.statuses:
        return []
    return list(dict.fromkeys(status.name for status in who.statuses if status.name in names))


def sources(who: Fighter, name: str) -> list[Id | None]:
    return [status.source for status in who.statuses if status.name == name]


def is_poisoned(who: Fighter) -> bool:
    """Stone suspends a poison without curing it."""
    return who.has("poisoned") and not who.has("petrified")


def is_immune(who: Fighter, name: str) -> bool:
    return name in who.immune or (name == "poisoned" and who.has("petrified"))


def is_afraid(fight: Fight, who: Fighter) -> bool:
    """A source of fear is taken to be in sight for as long as it is in the fight."""
    return any(
        not status.count if status.source is None else not fight[status.source].out
        for status in who.statuses
        if status.name == "frightened"
    )


def _hindrances(fight: Fight, who: Fighter, names: Collection[str], unafraid: bool) -> list[str]:
    return [
        name
        for name in among(who, names)
        if (name != "poisoned" or is_poisoned(who))
        and (name != "frightened" or (not unafraid and is_afraid(fight, who)))
    ]


def holds_two_weapons(who: Fighter) -> bool:
    return who.offhand is not None and not among(who, (DISARMED, *DROPS_THINGS))


def armour(who: Fighter, against: Id | None = None) -> list[Term]:
    """Armour Class as it stands, and against this attacker's weapons if one is named."""
    terms = [Term("AC", who.ac)]
    if holds_two_weapons(who):
        terms.append(Term("two weapons", -1))
    terms += [Term(name, -2) for name in among(who, ("impaired", LUNGING))]
    if against is not None and against in sources(who, EVASIVE):
        terms.append(Term(EVASIVE, 2))
    return terms


def speed(who: Fighter, *, standing: bool = False) -> int:
    if who.down or among(who, IMMOBILE):
        return 0
    feet = who.speed
    for _ in among(who, ("impaired", "nauseated")):
        feet //= 2
    return min(feet, 5) if who.has("prone") and not standing else feet


def roll_terms(who: Fighter) -> list[Term]:
    """What modifies every attack, check and save."""
    return [Term("sickened", -2)] * who.has("sickened") + status_terms(who)


def attack_slant(fight: Fight, who: Fighter, target: Fighter, near: bool, unafraid: bool) -> Slant:
    up = among(who, _ATTACKS_WELL)
    down = _hindrances(fight, who, _ATTACKS_BADLY, unafraid)
    if taunters := [one for one in sources(who, "taunted") if one is not None]:
        (up if target.id in taunters else down).append("taunted")
    if any(status.name == REELING and status.begun for status in who.statuses):
        down.append(REELING)
    if target.id in sources(who, FEINTING):
        up.append("Feint")
    if {None, target.id} & set(sources(who, ASSISTED)) or is_opening(who, target):
        up.append("Help")
    up += [f"target {name}" for name in among(target, _EASY_TO_HIT)]
    down += [f"target {name}" for name in among(target, _HARD_TO_HIT)]
    if target.has("prone"):
        (up if near else down).append("target prone")
    return Slant(tuple(up), tuple(down))


def is_opening(who: Fighter, target: Fighter) -> bool:
    """Someone else on the attacker's side has distracted the target."""
    helpers = sources(target, DISTRACTED)
    return who.in_party != target.in_party and any(one != who.id for one in helpers)


def sure_critical(target: Fighter, near: bool) -> str:
    """The condition that makes any hit a critical, if there is one."""
    return next(iter(among(target, ("paralyzed", "unconscious"))), "") if near else ""


def check_slant(fight: Fight, who: Fighter, ability: str, unafraid: bool = False) -> Slant:
    down = _hindrances(fight, who, ("poisoned", "frightened"), unafraid)
    if ability in _MENTAL and who.has("dazed"):
        down.append("dazed")
    return Slant(("Help",) * (None in sources(who, ASSISTED)), tuple(down))


def spend(who: Fighter, name: str, *aimed_at: Id | None) -> Fighter:
    """Without those instances of a status that have one of these sources."""
    kept = tuple(s for s in who.statuses if s.name != name or s.source not in aimed_at)
    return who if len(kept) == len(who.statuses) else replace(who, statuses=kept)


def adopt(fight: Fight, table: Table, who: Id, status: Status) -> Fight:
    """Give a tactic's status, in place of the same one from an earlier use."""
    fight = fight.put(spend(fight[who], status.name, status.source))
    return statuses.give(fight, table, who, status)


def inflict(fight: Fight, table: Table, who: Id, name: str) -> Fight:
    """Give a condition by a rule, which, unlike the GM, respects immunity."""
    if fight[who].has(name):
        return fight
    if is_immune(fight[who], name):
        table.say(fight[who], f" cannot be {name}", tone="note")
        return fight
    table.say(fight[who], f" is {name}", tone="note")
    return statuses.give(fight, table, who, Status(name=name))
