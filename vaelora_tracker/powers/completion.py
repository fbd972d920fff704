"""What Tab offers in `power` and `use`: names, and every part of a power's text."""

import re
from typing import Any

from vaelora_tracker.commands.args import people
from vaelora_tracker.commands.completion import complete, narrow
from vaelora_tracker.commands.roles import zones
from vaelora_tracker.commands.tokens import quote
from vaelora_tracker.commands.verb import Completion, Scope, Suggestion
from vaelora_tracker.core.chain import Frame
from vaelora_tracker.core.fight import SCENE
from vaelora_tracker.core.library import Condition, PowerEntry
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.powers import branching, display, using
from vaelora_tracker.powers.branches import SUBJECTS
from vaelora_tracker.powers.text import ACTIONS, PERIODS, is_terms
from vaelora_tracker.powers.triggers import MOMENTS, OF_SOMEONE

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
_BRANCH_ENDS = re.compile(
    r'\s*(?:(?:hit|miss|pass|fail|if)\b(?:"[^"]*"|[^:"=])*:\s*)*', re.IGNORECASE
)


def in_power(scope: Scope, text: str) -> Completion:
    """`text` follows `power WHO`."""
    _, colon, body = text.partition(":")
    if not colon:
        entries = scope.table.library.all(PowerEntry)
        return Completion(0, narrow(text, [Suggestion(e.name, e.help or e.does) for e in entries]))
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
    ruleset = scope.table.ruleset
    if always := re.search(r"\balways (?:.* )?", part):
        return Completion(always.end(), _starting(part[always.end() :], _status_keys(ruleset)))
    term = part.rpartition(",")[2].lstrip()
    start = len(part) - len(term)
    if term.startswith("when "):
        moments = [
            *MOMENTS,
            "round 2",
            *(f"{whose} {when}" for whose in ("ally", "enemy", "anyone") for when in OF_SOMEONE),
        ]
        return Completion(start + 5, _starting(term[5:], list(map(Suggestion, moments))))
    held = [name for who in (scope.fight.scene, *scope.fight) for name in who.counters]
    if amount := re.match(r"[0-9]+ ", term):
        words = dict.fromkeys(("uses", *ruleset.resources, *held))
        return Completion(
            start + amount.end(), _starting(term[amount.end() :], list(map(Suggestion, words)))
        )
    actions = [
        Suggestion(word, f"Takes the {one.name}")
        for word, one in ruleset.resources.items()
        if word in ACTIONS
    ]
    return Completion(
        start, _starting(term, [*actions, *(Suggestion(*one) for one in _LIMITS.items())])
    )


def _status_keys(ruleset: Ruleset[Any]) -> list[Suggestion]:
    sheet = [field.key for field in ruleset.fields if not field.fleeting and not field.family]
    keys = dict.fromkeys((*ruleset.status_keys, "heal", "damage", "at", "only", *sheet))
    return [Suggestion(f"{key}=") for key in keys]


def _starting(typed: str, options: list[Suggestion]) -> list[Suggestion]:
    return [option for option in options if fold(option.text).startswith(fold(typed))]


def _in_step(scope: Scope, part: str) -> Completion:
    table = scope.table
    head = _BRANCH_ENDS.match(part)
    start = head.end() if head else 0
    line = part[start:]
    if found := re.fullmatch(r"(if (?:not )?)(\w+ )?(.*)", line):
        states = [*branching.STATES, *(name.lower() for name in table.library.names(Condition))]
        options = [f"{state}:" for state in states] if found[2] else ["not", *SUBJECTS]
        return Completion(
            start + found.start(3), _starting(found[3], list(map(Suggestion, options)))
        )
    table.chain.frames.append(Frame(0, "", is_draft=True))
    completion = complete(table.ruleset.powers.verbs, scope, line)
    table.chain.frames.pop()
    suggestions = [one for one in completion.suggestions if not one.text.endswith(":")]
    if " " not in line:
        suggestions = _starting(line, [Suggestion(*one) for one in _BRANCHES.items()]) + suggestions
    return Completion(start + completion.start, suggestions)


def in_use(scope: Scope, text: str) -> Completion:
    """`text` follows `use`."""
    names = [Suggestion(*one) for one in _names_to_use(scope)]
    try:
        found = using.split_name(scope.fight, text, [name.text.strip('"') for name in names])
    except Refusal:
        found = None
    if found is None or not (found[1] or text.endswith(" ")):
        typed = fold(text.strip('"'))
        begun = [name for name in names if fold(name.text.strip('"')).startswith(typed)]
        return Completion(
            0, list({name.text: name for name in begun or narrow(text, names)}.values())
        )
    typed = re.split(r"[ ,]", text)[-1]
    lists = [
        "enemies",
        "allies",
        "party",
        "foes",
        *(quote(f"@{zone}") for zone in zones(scope.fight)),
    ]
    options = narrow(typed, [*people(scope), *lists]) or narrow(
        typed, people(scope), by_detail=True
    )
    return Completion(len(text) - len(typed), options)


def in_count(scope: Scope, text: str) -> Completion:
    """`text` follows `count WHO`."""
    if not any(map(str.isdigit, text)):
        held = {name: None for who in (scope.fight.scene, *scope.fight) for name in who.counters}
        return Completion(0, narrow(text, held))
    typed = text.rpartition(" ")[2]
    return Completion(
        len(text) - len(typed), _starting(typed, [Suggestion(f"per={per}") for per in PERIODS])
    )


def _names_to_use(scope: Scope) -> list[tuple[str, str]]:
    """The offers, and then the actor's powers and attacks, each with a note."""
    fight, table = scope
    actor = fight.active if table.actor is None else table.actor
    found = [(one.offer.power, one.text) for one in display.waiting_offers(table.ruleset, fight)]
    if actor is not None:
        who = fight.holder(actor)
        rows = dict(display.sheet_rows(table.ruleset, who))
        found += [
            (one.name, rows[one.name]) for one in display.powers_of(who) if not one.power.always
        ]
        if actor != SCENE:
            found += [(name, "An attack") for name in table.ruleset.named_attacks(who) if name]
    return [(quote(name), note) for name, note in found]
