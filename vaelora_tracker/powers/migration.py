"""Upgrades the powers and commands of save formats 1 and 2, and of content format 1.

Each line that is now refused or read otherwise gets a spelling of what it did. A snapshot and its
journal are upgraded at different times and must agree, so nothing here looks at a fight or at the
user's content. What needs no change, or cannot be read, is left as it was written.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from vaelora_tracker.dice.migration import upgraded_dice
from vaelora_tracker.dice.notation import reads_as_dice
from vaelora_tracker.engine.fields import find_field
from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Condition, Entry, Library
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, misspelled
from vaelora_tracker.errors import Ambiguous, Refusal
from vaelora_tracker.language.action import Action, read_action, write_setting
from vaelora_tracker.language.amounts import read_types
from vaelora_tracker.language.args import is_signed
from vaelora_tracker.language.binding import sort_words
from vaelora_tracker.language.parsing import read_head
from vaelora_tracker.language.status_wording import read_wording
from vaelora_tracker.language.tokens import split_results, split_setting, unquote
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.powers.outline import Outline, outline_of
from vaelora_tracker.powers.text import PLACE_STATES, Branch, Power, State, read_power
from vaelora_tracker.shipped_files import shipped

_PROSE = ("say", "like", "note", "note+", "journal", "title", "remind", "ready", "rename", "out")
_NO_POOLS = ("half", "rest", "all", "full", "double", "same")
"""In a pool, each was read as a skill that nobody has."""

_AREA = "3 targets"
_AREA_NAME = re.compile(
    r"breath|ball\b|cone|burst|storm|wave|(?<!leg )sweep|nova|cloud|swarm|spray|bomb|shatter"
    r"|lightning bolt|burning hands|chain lightning|quake|whirl|volley",
    re.IGNORECASE,
)
_AREA_TEXT = re.compile(
    r"\b(?:cone|radius|sphere|cube|cylinder|emanation|line|area|each creature)\b", re.IGNORECASE
)
_ONE_TEXT = re.compile(r"\bone (?:creature|target)\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def upgraded(ruleset: Ruleset[Any], name: str, text: str) -> str:
    """Returns a power's text that does today what this one did."""
    try:
        power = read_power(text)
        outline = outline_of(ruleset, power)
    except Refusal:
        return text
    steps = []
    for one in outline.steps:
        action = _respelt(ruleset, one.verb, one.action)
        step = replace(one.step, branches=tuple(map(_branch, one.step.branches)))
        steps.append(step if action == one.action else replace(step, action=action))
    terms = _terms(ruleset, power)
    if outline.needs_target and not power.targets and _was_area(ruleset, name, outline):
        terms = (*terms, _AREA)
    is_same = (terms, tuple(steps)) == (power.terms, power.steps)
    return text if is_same else str(replace(power, terms=terms, steps=tuple(steps)))


def upgraded_line(ruleset: Ruleset[Any], line: str) -> str:
    """Returns a recorded command that does today what this one did."""
    try:
        head = read_head(ruleset.powers.verbs, line)
        command, _ = split_results(line)
    except Refusal:
        return line
    if head.verb is None or head.verb.name in _PROSE:
        return line
    before, rest, results = line[: head.end], command[head.end :], line[len(command) :]
    if head.start == head.end:
        return before + upgraded_dice(rest) + results
    action = read_action(f"{head.verb.name} {rest}")
    respelt = _respelt(ruleset, head.verb, action)
    return line if respelt == action else before + respelt.text + results


def _branch(branch: Branch) -> Branch:
    """Quotes a state that the tracker now knows, and that could then only be a status."""
    if isinstance(branch, State) and branch.state in PLACE_STATES:
        return replace(branch, is_label=True)
    return branch


def _terms(ruleset: Ruleset[Any], power: Power) -> tuple[str, ...]:
    keys = {_old_key(ruleset, key): upgraded_dice(text) for key, text in power.always.items()}
    if keys == power.always:
        return power.terms
    return (*power.terms[:-1], " ".join(("always", *(write_setting(*k) for k in keys.items()))))


def _was_area(ruleset: Ruleset[Any], name: str, outline: Outline) -> bool:
    """Its name or a `say` step told so, or else it was limited and its harm allowed a save."""
    power, steps = outline.power, outline.steps
    told = " ".join(step.action.text for step in steps if step.verb.name == "say")
    if _ONE_TEXT.search(told):
        return False
    if outline.helps:
        return name.lower().startswith("mass ") or bool(_AREA_TEXT.search(told))
    if _AREA_NAME.search(name) or _AREA_TEXT.search(told):
        return True
    harms = any(step.verb.name == "damage" or "damage" in step.action.keys for step in steps)
    actions = [word for word, resource in ruleset.resources.items() if resource.is_action]
    spends = any(cost.word.removesuffix("s") not in actions for cost in power.costs)
    is_limited = bool(spends or power.limit or power.cooldown or power.recharge)
    return harms and is_limited and {step.verb.test for step in steps} - {None} == {"check"}


# One action


def _respelt(ruleset: Ruleset[Any], verb: Verb, action: Action) -> Action:
    if verb.name in _PROSE:
        return action
    words: list[str] = []
    for is_lent, some in groupby(action.words, _is_lent):
        if is_lent:
            words += [_lent_power(ruleset, word) for word in some]
        else:
            words += read_action(f"{verb.name} {upgraded_dice(' '.join(some))}").words
    action = replace(action, words=tuple(_setting(ruleset, verb, word) for word in words))
    if verb.name not in ("status", "damage", "check"):
        return action
    try:
        raw = sort_words(verb, action.text).raw
    except Refusal:
        return action
    if verb.name == "status" and "name" in raw:
        return _in_place_of(action, raw["name"], _status_name(ruleset, raw["name"]))
    if "types" in raw:
        return _in_place_of(action, raw["types"], _types(ruleset, raw["types"]))
    if raw.get("terms", "").lower() in _NO_POOLS:
        return _in_place_of(action, raw["terms"], "0")
    return action


def _in_place_of(action: Action, old: str, new: str) -> Action:
    """Replaces words that stand after the first, where other words may stand among them."""
    if new == old:
        return action
    words, places = list(action.words), list[int]()
    for word in read_action(f"{action.verb} {old}").words:
        start = places[-1] + 1 if places else 1
        if word not in words[start:]:
            return action
        places.append(words.index(word, start))
    for place in reversed(places):
        del words[place]
    words[places[0] : places[0]] = read_action(f"{action.verb} {new}").words
    return replace(action, words=tuple(words))


def _is_lent(word: str) -> bool:
    setting = split_setting(word)
    return setting is not None and setting[0].lower().startswith("power.")


def _lent_power(ruleset: Ruleset[Any], word: str) -> str:
    key, value = split_setting(word) or ("", "")
    text = upgraded(ruleset, key.partition(".")[2], unquote(value))
    return word if text == unquote(value) else write_setting(key, text)


def _setting(ruleset: Ruleset[Any], verb: Verb, word: str) -> str:
    if not (setting := split_setting(word)):
        return word
    key, value = setting
    if matches(key, [arg.key for arg in verb.args if arg.key]):
        return f"{key}=0" if fold(key) == "pool" and value.lower() in _NO_POOLS else word
    if verb.name not in ("set", "add", "status"):
        return word
    typed_key = word[: len(word) - len(value) - 1]
    whole = _old_key(ruleset, key)
    is_outright = verb.name != "status" and key[-1:] not in "+-−" and is_signed(unquote(value))
    equals = "==" if is_outright and not _is_bonus(ruleset, whole) else "="
    return f"{typed_key if whole == key else whole}{equals}{value}"


def _old_key(ruleset: Ruleset[Any], key: str) -> str:
    """Spells out a short key that later keys have made ambiguous. It meant the first."""
    stem = key.rstrip("+-−")
    try:
        find_field(stem, ruleset.fields)
    except Ambiguous:
        fields = [field.key for field in ruleset.fields if not field.family]
        return next(iter(matches(stem, fields)), stem) + key[len(stem) :]
    except Refusal:
        pass
    return key


def _is_bonus(ruleset: Ruleset[Any], key: str) -> bool:
    try:
        return find_field(key, ruleset.fields)[0].is_bonus
    except Refusal:
        return False


def _status_name(ruleset: Ruleset[Any], raw: str) -> str:
    """Respells a status.

    A minus gave the status too, a slip was a label, and dice after a burn were its harm.
    """
    library = _shipped_library(ruleset)
    first, gap, rest = raw.partition(" ")
    if '"' in raw:
        return raw
    if raw[0] in "-−–!":
        is_known = raw[0] == "-" and matches(first, library.names(Condition))
        return raw.lstrip("- ") if is_known else f'"{first}"{gap}{rest}'
    if not _is_now_ambiguous(ruleset, lambda scope: read_wording(scope, raw)):
        return raw
    name, _, dice = raw.rpartition(" ")
    begun = matches(name, library.all(Condition), lambda condition: condition.name)
    if begun and reads_as_dice(dice) and not dice.isdigit():
        return name if begun[0].harms else f"{name} damage={dice}"
    is_short = len(matches(first, library.names(Condition))) > 1
    return raw if is_short else f'"{first}"{gap}{rest}'


def _types(ruleset: Ruleset[Any], raw: str) -> str:
    """Respells the types of damage.

    All after the first amount was one type's name, if any of it was no type.
    """
    if '"' in raw or not _is_now_ambiguous(ruleset, lambda scope: read_types(scope, raw)):
        return raw
    known = probe(ruleset, _shipped_library(ruleset), Fight(), lambda fight, _: fight)
    types = ruleset.damage_types(known.table)
    # A word that is like no shipped type may be a type of the user's own, and was then dealt.
    is_slip = any(word not in types and misspelled(word, types) for word in raw.lower().split())
    return f'"{raw}"' if is_slip or not types else raw


def _is_now_ambiguous(ruleset: Ruleset[Any], read: Callable[[Scope], object]) -> bool:
    def change(fight: Fight[Any], table: Table) -> Fight[Any]:
        read(Scope(fight, table))
        return fight

    return isinstance(probe(ruleset, _shipped_library(ruleset), Fight(), change).refusal, Ambiguous)


@cache
def _shipped_library(ruleset: Ruleset[Any]) -> Library:
    """Returns the system's own conditions and types of damage, as far as a name needs."""
    return Library(_shipped_entries(ruleset, ("condition", "damage_type")))


def _shipped_entries(ruleset: Ruleset[Any], kinds: Sequence[str]) -> Iterator[tuple[str, Entry]]:
    for path in sorted((shipped("content") / ruleset.name).glob("*.toml")):
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        for kind in [kind for kind in kinds if kind in ruleset.kinds]:
            for entry in tables.get(kind, ()):
                keys = {
                    key: entry[key] for key in ("name", "whole", "harms", "damage") if key in entry
                }
                yield kind, ruleset.kinds[kind](**keys)
