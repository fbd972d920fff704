"""A game's conditions, and those among them that have a value, as in `frightened 2`."""

from collections.abc import Iterable, Iterator, Mapping

from vaelora_tracker import limits
from vaelora_tracker.engine import status_keys, statuses
from vaelora_tracker.engine.fight import Id, Status
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.kit.game import formulas
from vaelora_tracker.kit.game.figure import DEAD, STABLE, Fight
from vaelora_tracker.kit.game.format import Game

_OWN_KEYS = ("help", "ticks", "dice", "damage", "type", "at", "rounds")
"""Those that are not passed on as keys of `status`."""


def has_value(keys: Mapping[str, str]) -> bool:
    return "ticks" in keys or any("<value>" in text for text in keys.values())


def _worked_out(text: str, value: int) -> str:
    """Put the value into a key's text. A signed text stays signed, so that it is a change."""
    if "<value>" not in text:
        return text
    text = text.replace("<value>", str(value))
    if any(map(str.isalpha, text)):
        return text
    number = formulas.dice_in(text).modifier
    return f"{number:+}" if text[0] in "+-" else str(number)


def condition(name: str, written: Mapping[str, str], value: int = 1) -> Condition:
    """Return a condition of the file as an entry of the library, at one value."""
    keys = {key: _worked_out(text, value) for key, text in written.items() if key != "help"}
    rounds = keys.get("rounds")
    return Condition(
        name=name,
        help=written.get("help") or " ".join(f"{key}={text}" for key, text in written.items()),
        dice=read_number(keys.get("dice", "0"), "`dice`", -limits.DICE, limits.DICE),
        damage=str(formulas.dice_in(keys["damage"])) if "damage" in keys else "",
        type=keys.get("type", "").lower(),
        at=status_keys.read_beat(keys.get("at", "end")),
        rounds=read_number(rounds, "`rounds`", 1, limits.ROUNDS) if rounds else None,
        sheet={key: text for key, text in keys.items() if key not in _OWN_KEYS},
    )


def entries(game: Game) -> Iterator[Condition]:
    if game.dying:
        yield Condition(name=DEAD, help="No more turns, and no healing. `clear` overrules it.")
        yield Condition(name=STABLE, help="Down, but no longer dying, until they are harmed.")
    for name, keys in game.condition.items():
        yield condition(name, keys)


def shaped(game: Game, table: Table, status: Status) -> Status:
    """Take the number after a condition's name for its value, if it has one."""
    keys = game.condition.get(status.name, {})
    if not has_value(keys):
        return status
    return _at_value(table, replace(status, rounds=None), keys, status.rounds or 1)


def _at_value(table: Table, status: Status, keys: Mapping[str, str], value: int) -> Status:
    varying = {key: text for key, text in keys.items() if "<value>" in text}
    now = condition(status.name, varying, value)
    status = replace(
        status,
        count=value,
        dice=now.dice if "dice" in varying else status.dice,
        damage=now.damage if "damage" in varying else status.damage,
    )
    return status_keys.with_keys(table, status, now.sheet)


def tick(fight: Fight, table: Table, some: Iterable[Id], when: str) -> Fight:
    """Take 1 off each value that ticks at this moment, and end a condition that reaches 0."""
    for who in some:
        for status in fight[who].statuses:
            keys = fight[who].rules.game.condition.get(status.name, {})
            if keys.get("ticks") != when or fight[who].out:
                continue
            if status.count <= 1:
                fight = statuses.end(fight, table, who, status.__eq__)
                continue
            less = _at_value(table, status, keys, status.count - 1)
            table.say(fight[who], f" is {less.name} {less.count}", tone="note")
            held = tuple(less if one is status else one for one in fight[who].statuses)
            fight = fight.put(replace(fight[who], statuses=held))
    return fight
