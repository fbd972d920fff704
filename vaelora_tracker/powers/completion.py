"""Works out what Tab offers in `use`, `count` and `power`, and in a power's text."""

import re
from typing import Any

from vaelora_tracker.engine import places
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import SCENE, Combatant
from vaelora_tracker.engine.library import Condition, PowerEntry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.action import read_action
from vaelora_tracker.language.args import people
from vaelora_tracker.language.completion import complete, narrow
from vaelora_tracker.language.tokens import items, quote
from vaelora_tracker.language.verb import Completion, Scope, Suggestion
from vaelora_tracker.powers import costs, display, values
from vaelora_tracker.powers.branches import SIDE_STATES, STATES
from vaelora_tracker.powers.counters import PERIODS
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import (
    ACTIONS,
    BRANCH,
    MOMENTS,
    OF_SOMEONE,
    SUBJECTS,
    is_terms,
    read_power,
)
from vaelora_tracker.powers.use_verb import split_name

_OF_A_BLOW = [when for when in OF_SOMEONE if not when.startswith("turn")]
_LIMITS = {
    "free": "Takes no action",
    "1/turn": "Comes back on anyone's turn",
    "1/round": "Comes back each round",
    "1/fight": "Comes back at `end`",
    "1/rest": "Comes back with a short rest",
    "1/day": "Comes back with a rest",
    "2 uses": "Never comes back by itself",
    "cooldown 2": "Used in round 1, ready in round 3",
    "recharge 5": "A d6 at each of its owner's turns brings it back",
    "concentration": "Its statuses end when its owner stops concentrating",
    "magic": "Its tests are against magic, for `only=magic`",
    "3 targets": "How many `go` and the simulator aim it at",
    "shares": "Used up together with the others that share a word",
    "when": "A trigger",
    "always": "Status keys that hold for good",
    "ask": "Offer it, instead of firing",
    "auto": "Take its offer unasked",
    "off": "Silence its trigger",
}
_BRANCHES = {
    "hit:": "For those whom the last attack hit",
    "miss:": "For those whom it missed",
    "pass:": "For those who passed the last check or save",
    "fail:": "For those who failed it",
    "if": "For those in some state, or on the GM's answer",
    "2 times:": "So many times in all, dealt round the targets",
}
_ANY_STATUS = "status self any "
_NARROWED = re.compile(rf"when (?:\w+ )?(?:{'|'.join(_OF_A_BLOW)}) (?:\w+ )*(\w*)")
_BRANCH_ENDS = re.compile(rf"\s*(?:{BRANCH.pattern})*", re.IGNORECASE)
_OPEN_VALUE = re.compile(r"<(?:[\w. +*/(),-]*[-+*/(,] *)?([^\W\d][\w. ]*|)$")


# Commands


def in_use(scope: Scope, text: str) -> Completion:
    """Completes the text that follows `use`."""
    names = [Suggestion(*one) for one in _names_to_use(scope)]
    words = read_action(f"use {text}").words
    try:
        found = split_name(scope.fight, words, [name.text.strip('"') for name in names])
    except Refusal:
        found = None
    if found is None or not (found[1] or text.endswith(" ")):
        typed = fold(text.strip('"'))
        begun = [name for name in names if fold(name.text.strip('"')).startswith(typed)]
        return Completion(
            0, list({name.text: name for name in begun or narrow(text, names)}.values())
        )
    typed = re.split(r"[ ,]", text)[-1]
    if len(found[1]) > bool(typed) and not text.removesuffix(typed).rstrip().endswith(","):
        return Completion(len(text) - len(typed), starting(typed, _test_words(scope, found[0])))
    lists = [
        "enemies",
        "allies",
        "engaged",
        "party",
        "foes",
        *(quote(f"@{zone}") for zone in places.zones(scope.fight)),
    ]
    options = narrow(typed, [*people(scope), *lists]) or narrow(
        typed, people(scope), by_detail=True
    )
    return Completion(len(text) - len(typed), options)


def _test_words(scope: Scope, name: str) -> list[Suggestion]:
    """Returns the words that the actor's power takes, such as `dodge` or a slot."""
    actor = _actor(scope)
    if actor is None or name not in actor.all_powers:
        return []
    outline = outline_of(scope.table.ruleset, read_power(actor.all_powers[name]))
    options: list[Suggestion | str] = []
    for step in outline.steps:
        words = [arg for arg in step.verb.args if arg.is_word and step.verb.test]
        options += [option for arg in words for option in arg.options(scope)]
        options += items(step.action.text) if step.verb.name == "choose" else ()
    if least := costs.slot_level(outline.power.costs):
        options += [slot for slot in costs.SLOTS[least - 1 :] if slot in actor.counters]
    return narrow("", [*options, *(people(scope) if "another" in outline.roles else ())])


def in_attack(scope: Scope, text: str) -> Completion:
    """Completes a power's name, after the target of an `attack`."""
    _, space, typed = text.rpartition(" ")
    actor = _actor(scope)
    powers = display.powers_of(actor) if actor and space and "=" not in typed else ()
    names = [Suggestion(quote(one.name), "A power") for one in powers if not one.power.is_passive]
    return Completion(len(text) - len(typed), starting(typed, names))


def in_count(scope: Scope, text: str) -> Completion:
    """Completes the text that follows `count WHO`."""
    if not any(map(str.isdigit, text)):
        held = {name: None for who in (scope.fight.scene, *scope.fight) for name in who.counters}
        return Completion(0, narrow(text, held))
    typed = text.rpartition(" ")[2]
    return Completion(
        len(text) - len(typed), starting(typed, [Suggestion(f"per={per}") for per in PERIODS])
    )


def _actor(scope: Scope) -> Combatant | None:
    actor = scope.fight.active if scope.table.actor is None else scope.table.actor
    return None if actor is None else scope.fight.holder(actor)


def _names_to_use(scope: Scope) -> list[tuple[str, str]]:
    """Returns the offers, and then the actor's powers and attacks, each with a note."""
    fight, table = scope
    found = [(one.offer.power, one.text) for one in display.waiting_offers(table.ruleset, fight)]
    found += [(one.name, "A reaction") for one in fight.reactions if not one.is_hint]
    if who := _actor(scope):
        rows = dict(display.sheet_rows(table.ruleset, who))
        found += [
            (one.name, rows[one.name]) for one in display.powers_of(who) if not one.power.is_passive
        ]
        if who.id != SCENE:
            found += [(name, "An attack") for name in table.ruleset.named_attacks(who) if name]
    return [(quote(name), note) for name, note in found]


# A power's text


def in_library(scope: Scope, text: str) -> Completion:
    entries = scope.table.library.all(PowerEntry)
    return Completion(0, narrow(text, [Suggestion(e.name, e.help or e.does) for e in entries]))


def in_power(scope: Scope, text: str) -> Completion:
    """Completes the text that follows `power WHO`."""
    _, colon, body = text.partition(":")
    if not colon:
        return in_library(scope, text)
    _, semicolon, part = body.rpartition(";")
    start = len(text) - len(part.lstrip())
    part = part.lstrip()
    if value := _OPEN_VALUE.search(part):
        found = Completion(value.start(1), starting(value[1], _values(scope)))
    elif not semicolon and ("," in part or (" " in part and is_terms(part))):
        found = _in_terms(scope, part)
    else:
        found = _in_step(scope, part)
        if not semicolon and " " not in part:
            found = Completion(0, _in_terms(scope, part).suggestions + found.suggestions)
    return Completion(start + found.start, found.suggestions)


def _values(scope: Scope) -> list[Suggestion]:
    ruleset = scope.table.ruleset
    held = [name for who in (scope.fight.scene, *scope.fight) for name in who.counters]
    keys = [field.key for field in ruleset.fields if field.stat and not field.family]
    names = {
        **{name: about.capitalize() for name, about in values.OF_A_USE.items()},
        **dict.fromkeys(ruleset.marks, "That die's face"),
        **dict.fromkeys(held, "A counter"),
        **dict.fromkeys(keys, "From the sheet"),
        **{f"target {key}": "From the target's sheet" for key in keys},
    }
    return [Suggestion(f"{name}>", about) for name, about in names.items()]


def _in_terms(scope: Scope, part: str) -> Completion:
    ruleset, part = scope.table.ruleset, part.lower()
    if always := re.search(r"\balways (?:.* )?", part):
        if "=" in (typed := part[always.end() :]):
            found = _in_step(scope, f"{_ANY_STATUS}{typed}")
            return found._replace(start=found.start - len(_ANY_STATUS) + always.end())
        return Completion(always.end(), starting(part[always.end() :], _status_keys(ruleset)))
    term = part.rpartition(",")[2].lstrip()
    start = len(part) - len(term)
    if narrowed := _NARROWED.fullmatch(term):
        words = (*ruleset.roll_words, *ruleset.damage_types(scope.table))
        return Completion(start + narrowed.start(1), narrow(narrowed[1], words))
    if term.startswith("when "):
        moments = [
            *MOMENTS,
            "round 2",
            *(f"{whose} {when}" for whose in ("ally", "enemy", "anyone") for when in OF_SOMEONE),
        ]
        return Completion(start + 5, starting(term[5:], list(map(Suggestion, moments))))
    held = [name for who in (scope.fight.scene, *scope.fight) for name in who.counters]
    if amount := re.match(r"[0-9]+ ", term):
        words = tuple(dict.fromkeys(("uses", *ruleset.resources, *held, "targets")))
        return Completion(
            start + amount.end(), starting(term[amount.end() :], list(map(Suggestion, words)))
        )
    actions = [
        Suggestion(word, f"Takes the {one.name}")
        for word, one in ruleset.resources.items()
        if word in ACTIONS
    ]
    return Completion(
        start, starting(term, [*actions, *(Suggestion(*one) for one in _LIMITS.items())])
    )


def _status_keys(ruleset: Ruleset[Any]) -> list[Suggestion]:
    sheet = [field.key for field in ruleset.fields if not field.fleeting and not field.family]
    keys = dict.fromkeys((*ruleset.status_keys, "heal", "damage", "at", "only", *sheet))
    return [Suggestion(f"{key}=") for key in keys]


def starting(typed: str, options: list[Suggestion]) -> list[Suggestion]:
    wanted = fold(typed.strip('"'))
    return [option for option in options if fold(option.text.strip('"')).startswith(wanted)]


def _in_step(scope: Scope, part: str) -> Completion:
    table = scope.table
    head = _BRANCH_ENDS.match(part)
    start = head.end() if head else 0
    line = part[start:]
    if found := re.fullmatch(r"(if (?:not )?)(\w+ )?(?:is |has )?(.*)", line.lower()):
        states = [*STATES, *(name.lower() for name in table.library.names(Condition))]
        if found[2] in ("foes ", "party ", "roll "):
            states = list(table.ruleset.roll_words if found[2] == "roll " else SIDE_STATES)
        options = [f"{state}:" for state in states] if found[2] else ["not", *SUBJECTS, "chose"]
        return Completion(
            start + found.start(3), starting(found[3], list(map(Suggestion, options)))
        )
    if found := re.fullmatch(r"(?:not )?on (\w*)", line.lower()):
        marks = [Suggestion(f"{mark}:", "If that die was set off") for mark in table.ruleset.marks]
        return Completion(start + found.start(1), starting(found[1], marks))
    if found := re.fullmatch(r"(?:hit|miss|pass|fail) (b?y? ?)", line.lower()):
        return Completion(
            start + found.start(1), [Suggestion("by 2:", "With at least that margin")]
        )
    table.chain.frames.append(Frame(0, "", is_draft=True))
    completion = complete(table.ruleset.powers.verbs, scope, line)
    table.chain.frames.pop()
    suggestions = [one for one in completion.suggestions if not one.text.endswith(":")]
    if " " not in line:
        branches = _BRANCHES | (
            {"on": "If a marked die was set off"} if table.ruleset.marks else {}
        )
        suggestions = starting(line, [Suggestion(*one) for one in branches.items()]) + suggestions
    return Completion(start + completion.start, suggestions)
