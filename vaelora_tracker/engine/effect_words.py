"""What a status's keys do, in words."""

from collections.abc import Mapping

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.roll_keys import split_cases
from vaelora_tracker.engine.text import listed, read_list

_ROLLS = {
    "attack": "attacks",
    "defence": "defences",
    "check": "checks",
    "save": "saves",
    "soak": "soak",
    "against": "attacks against them",
    "dice": "rolls",
}
_EDGES = {"adv": "advantage on", "dis": "disadvantage on", "fail": "fails"}
_SPEEDS = {"half": "half speed", "none": "speed 0", "crawl": "crawling"}
_ONLY = {"action": "on an action", "-giver": "except for its giver"}
_BEATS = {
    "start": "each round's start",
    "end": "each round's end",
    "turn": "the start of their turn",
    "turnend": "the end of their turn",
    "giver": "the start of its giver's turn",
}
_ENDINGS = {
    "start": "until their next turn starts",
    "end": "until their next turn ends",
    "fight": "until the fight ends",
    "round": "until the round ends",
    "turn": "until this turn ends",
    "attacks": "until they attack",
    "giverfalls": "until its giver falls",
    "apart": "until they and its giver are in different zones",
}


def effects_in_words(keys: Mapping[str, str]) -> list[str]:
    at, type = _BEATS.get(keys.get("at", "end"), keys.get("at")), keys.get("type", "")
    words = []
    for key, value in keys.items():
        shown = value.replace("-", "−") if value[:1] == "-" else value
        if key in _ROLLS:
            words.append(_modifier_in_words(_ROLLS[key], shown))
        elif key not in ("at", "type"):
            test, _, difficulty = value.rpartition(":")
            said = {
                "escape": f"escaped by a {test} check of {difficulty}".replace("  ", " "),
                "temp": f"{value} temporary hit points",
                "resist": f"resists {listed(read_list(value))}",
                "damage": f"{value} {type or 'damage'} at {at}",
                "heal": f"heals {value} at {at}",
                "harm": f"{shown} on a hit",
                "speed": _SPEEDS.get(value, f"speed {shown}"),
                "critical": f"hits on them are critical if {filters.in_words(value)}",
                "without": f"without {listed(read_list(value), 'or')}",
                "stacks": f"up to {value} times over",
                "mark": f"with a {' and a '.join(value.title().split(','))} die",
                "reroll": f"rerolls {value} of the failed dice",
                "guard": f"will {value} at no further cost",
                "with": f"while {value}",
                "else": f"{value} if they fail again",
                "only": _ONLY.get(value) or f"only for {filters.in_words(value)}",
            }
            words.append(
                said.get(key, f"{key.replace('.', ' ')} {listed(read_list(shown)) or shown}")
            )
    return words


def _modifier_in_words(rolls: str, text: str) -> str:
    value, only, otherwise = split_cases(text)
    said = f"{_EDGES.get(value, f'{value} to')} {rolls}"
    otherwise = _EDGES.get(otherwise, otherwise).removesuffix(" on")
    return said + (only and f" if {filters.in_words(only)}") + (otherwise and f" else {otherwise}")


def ending_in_words(ending: str) -> str:
    test, _, number = ending.partition(":")
    if number.isdigit():
        return f"until they pass {test} {number}"
    if number:
        return f"until the {test} of {number}'s next turn"
    return _ENDINGS.get(ending, f"until {ending}")
