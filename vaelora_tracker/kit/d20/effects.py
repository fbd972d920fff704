"""The keys that a status can have in a d20 game, and what they add up to for their bearer.

The shipped conditions are written with these keys, in each game's conditions.toml.
"""

from collections.abc import Collection

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import filters
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.roll_keys import Reader, depending, modifier, roll_keys
from vaelora_tracker.engine.text import fold, pick, read_list, read_number
from vaelora_tracker.kit.d20.damage_types import read_type
from vaelora_tracker.kit.d20.sheet import ABILITIES, SENSES, SKILLS, Fight, Fighter
from vaelora_tracker.powers import modifiers

CRAWL = 5
ATTACK_WORDS = (
    *("attack", "melee", "ranged", "close", "far", "weapon", "spell", "critical"),
    *("magic", "silver", "adamantine", "offhand", "opportunity"),
    *("adv", "dis", "finesse", "thrown", "twohanded"),
)
ROLL_WORDS = (
    *ATTACK_WORDS,
    *("check", "save", "death", "concentration", *ABILITIES, *SKILLS, *SENSES),
)
_LOSSES = ("acting", "action", "bonus", "interaction", "reaction", "both", "multiattack", "grip")
_SHARED = roll_keys()
_MODIFIER = modifier(dice=True, edges=True)


def _read_test(library: Library, text: str) -> str:
    return "fail" if fold(text) in ("fail", "fails") else _MODIFIER(library, text)


def _read_harm(library: Library, text: str) -> str:
    amount, _, type = _SHARED["harm"](library, text).partition(" ")
    return f"{amount} {read_type(type, library, lambda word, near: None)}" if type else amount


def _read_speed(library: Library, text: str) -> str:
    if text[0].isalpha():
        return pick(text, ("half", "double", "none", "crawl"), "speed")
    feet = read_number(text, "speed", -limits.NUMBER)
    return str(feet) if text[0].isdigit() else f"{feet:+}"


def _read_losses(library: Library, text: str) -> str:
    return ",".join(pick(word, _LOSSES, "value of `without`") for word in read_list(text))


def _read_attacks(library: Library, text: str) -> str:
    return ",".join(pick(word, ATTACK_WORDS, "kind of attack") for word in read_list(text))


def _read_escape(library: Library, text: str) -> str:
    test, colon, dc = text.lower().rpartition(":")
    number = read_number(dc.strip().removeprefix("dc"), "The DC of `escape`")
    if not colon:
        return str(number)
    tests = (*ABILITIES, *SKILLS)
    return f"{pick(test, tests, 'ability or skill', lambda t: ABILITIES.get(t, t))}:{number}"


STATUS_KEYS: dict[str, Reader] = {
    **_SHARED,
    "check": depending(_read_test),
    "save": depending(_read_test),
    "harm": _read_harm,
    "speed": _read_speed,
    "without": _read_losses,
    "critical": _read_attacks,
    "escape": _read_escape,
    "temp": lambda library, text: str(parse_expr(text).checked()),
}


def losing(fight: Fight, who: Fighter, *losses: str) -> list[str]:
    """The statuses that leave them `without=` any of these."""
    found = modifiers.values(fight, who, "without")
    if not found:
        return []
    return [name for name, text in found.items() if not set(text.split(",")).isdisjoint(losses)]


def incapacitating(fight: Fight, who: Fighter) -> list[str]:
    return losing(fight, who, "acting")


def failing(fight: Fight, who: Fighter, key: str, words: Collection[str]) -> str:
    """The status that makes this check or save fail, whatever is rolled."""
    found = modifiers.values(fight, who, key, words)
    return next((name for name, text in found.items() if text == "fail"), "")


def sure_critical(fight: Fight, target: Fighter, words: Collection[str]) -> str:
    """The status that makes any hit of this attack a critical."""
    found = modifiers.values(fight, target, "critical", words)
    for name, only in found.items():
        if filters.passes(only, words):
            return name
    return ""


def slowing(fight: Fight, who: Fighter, *, standing: bool = False) -> dict[str, str]:
    """Each `speed=`, by its status. Getting up is not held to a crawl."""
    found = modifiers.values(fight, who, "speed")
    return {name: text for name, text in found.items() if not (standing and text == "crawl")}


def speed(fight: Fight, who: Fighter, *, standing: bool = False) -> int:
    if who.down:
        return 0
    changes = list(slowing(fight, who, standing=standing).values())
    feet = min((int(text) for text in changes if text.isdigit()), default=who.speed)
    feet = max(feet + sum(int(text) for text in changes if text[0] in "+-"), 0)
    feet = feet * 2 ** changes.count("double") // 2 ** changes.count("half")
    return 0 if "none" in changes else min(feet, CRAWL) if "crawl" in changes else feet
