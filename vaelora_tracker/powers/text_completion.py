"""What Tab offers in `power`: the library's names, and every part of a power's text."""

import re
from typing import Any

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.library import Condition, PowerEntry
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.completion import complete, narrow
from vaelora_tracker.language.verb import Completion, Scope, Suggestion
from vaelora_tracker.powers import branching
from vaelora_tracker.powers.branches import SUBJECTS
from vaelora_tracker.powers.text import ACTIONS, is_terms
from vaelora_tracker.powers.triggers import MOMENTS, OF_SOMEONE

_OF_A_BLOW = [when for when in OF_SOMEONE if not when.startswith("turn")]
_LIMITS = {
    "free": "Takes no action",
    "1/turn": "Comes back on anyone's turn",
    "1/round": "Comes back each round",
    "1/fight": "Comes back at `end`",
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
}
_ANY_STATUS = "status self any "
_NARROWED = re.compile(rf"when (?:\w+ )?(?:{'|'.join(_OF_A_BLOW)}) (?:\w+ )*(\w*)")
_BRANCH_ENDS = re.compile(
    r'\s*(?:(?:hit|miss|pass|fail|if)\b(?:"[^"]*"|[^:"=])*:\s*)*', re.IGNORECASE
)


def in_library(scope: Scope, text: str) -> Completion:
    entries = scope.table.library.all(PowerEntry)
    return Completion(0, narrow(text, [Suggestion(e.name, e.help or e.does) for e in entries]))


def in_power(scope: Scope, text: str) -> Completion:
    """`text` follows `power WHO`."""
    _, colon, body = text.partition(":")
    if not colon:
        return in_library(scope, text)
    _, semicolon, part = body.rpartition(";")
    start = len(text) - len(part.lstrip())
    part = part.lstrip()
    if not semicolon and ("," in part or (" " in part and is_terms(part))):
        found = _in_terms(scope, part)
    else:
        found = _in_step(scope, part)
        if not semicolon and " " not in part:
            found = Completion(0, _in_terms(scope, part).suggestions + found.suggestions)
    return Completion(start + found.start, found.suggestions)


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
        states = [*branching.STATES, *(name.lower() for name in table.library.names(Condition))]
        states = list(branching.SIDE_STATES) if found[2] in ("foes ", "party ") else states
        options = [f"{state}:" for state in states] if found[2] else ["not", *SUBJECTS]
        return Completion(
            start + found.start(3), starting(found[3], list(map(Suggestion, options)))
        )
    if found := re.fullmatch(r"(?:hit|miss|pass|fail) (b?y? ?)", line.lower()):
        return Completion(
            start + found.start(1), [Suggestion("by 2:", "With at least that margin")]
        )
    table.chain.frames.append(Frame(0, "", is_draft=True))
    completion = complete(table.ruleset.powers.verbs, scope, line)
    table.chain.frames.pop()
    suggestions = [one for one in completion.suggestions if not one.text.endswith(":")]
    if " " not in line:
        suggestions = starting(line, [Suggestion(*one) for one in _BRANCHES.items()]) + suggestions
    return Completion(start + completion.start, suggestions)
