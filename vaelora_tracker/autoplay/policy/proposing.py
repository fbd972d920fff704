"""Putting into words what `go` would do, and what the active combatant could do instead."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy import go
from vaelora_tracker.autoplay.policy.choosing import Policy
from vaelora_tracker.autoplay.policy.effects import command_for
from vaelora_tracker.autoplay.policy.reach import reach_of
from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.requests import Choice, Roll, words_of
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.step import step
from vaelora_tracker.powers import costs, display

_MOST_LINES = 6
_MOST_OTHER_KINDS = 3


class Move(NamedTuple):
    """Something that can be done now, or could if it were ready."""

    line: str
    """For the prompt."""
    name: str
    cost: str = ""
    odds: str = ""
    why_not: str = ""
    is_proposed: bool = False


class _ToFirstRoll(DryRun):
    def choose(self, choice: Choice) -> str:
        return choice.default


def in_words(policy: Policy, fight: Fight[Any], line: str) -> tuple[str, str]:
    """What a line does, and its odds."""
    source, command = _ToFirstRoll(), command_for(policy.ruleset, line)
    table = Table(policy.ruleset, policy.library, Random, source)
    roll, odds = "", ""
    with keystroke_budget(), suppress(Refusal):
        try:
            step(fight, command, table)
        except Asked as asked:
            request = asked.request
            assert not isinstance(request, Choice)
            roll = words_of(request.says)
            if not source.whole:
                is_known = not isinstance(request, Roll) or request.known
                odds = (request.odds() if is_known else "") or getattr(request, "goal", "")
                if request.who and request.who.id != table.actor and odds:
                    odds = f"{request.who.name} {odds}"
    if source.whole:
        return source.whole[0], "; ".join(source.whole[1:])
    told = [str(event) for event in table.events if event.tone == "plain"]
    is_own = any(who.id == table.actor and roll.startswith(who.name) for who in fight)
    return (roll if is_own else next(iter(told), roll)) or line, odds


@go.using_policy()
def turn_in_words(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> list[str]:
    """Each thing that `go` would play, with its odds. Empty if it would only move on."""
    if not (actors := go.played_by_app(ruleset, fight)):
        return []
    policy = go.policy_for(ruleset, library, fight)
    lines = list(islice(go.rehearse(policy, fight, actors), _MOST_LINES + 1))
    parts = []
    for line, same in groupby(lines[:_MOST_LINES], lambda played: played[1]):
        befores = [before for before, _ in same]
        what, odds = in_words(policy, befores[0], line)
        parts.append(what + f" ×{len(befores)}" * (len(befores) > 1) + (odds and f": {odds}"))
    return parts + ["and more"] * (len(lines) > _MOST_LINES)


@go.using_policy()
def moves(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> list[Move]:
    """The proposal first, then what else is ready, then what is not."""
    actor: Id | None = fight.active if fight.triggered is None else fight.triggered
    prefix = ""
    if actor is None and (queued_attacks := ruleset.queued_attacks(fight)):
        actor, prefix = queued_attacks[0].who, f"{fight[queued_attacks[0].who].tag}: "
    offers = [
        Move(
            one.line,
            one.text,
            odds=in_words(go.policy_for(ruleset, library, fight), fight, one.line)[1],
        )
        for one in display.waiting_offers(ruleset, fight)
    ]
    if actor is None:
        return offers
    policy, who = go.policy_for(ruleset, library, fight), fight[actor]
    proposed = policy.line(fight, who, set())
    found = []
    for move in _own_moves(policy, fight, who, proposed):
        odds = "" if move.why_not else in_words(policy, fight, f"{who.tag}: {move.line}")[1]
        is_proposed = move.line == proposed
        found.append(move._replace(line=prefix + move.line, odds=odds, is_proposed=is_proposed))
    return sorted((*offers, *found), key=lambda move: (not move.is_proposed, bool(move.why_not)))


def _other_kinds(foes: Sequence[Combatant], aimed: str) -> list[Combatant]:
    """The first of each kind, but for that of the one with this tag."""
    firsts: dict[str, Combatant] = {}
    for foe in sorted(foes, key=lambda foe: foe.tag != aimed):
        firsts.setdefault(foe.base_name, foe)
    return list(firsts.values())[1 : 1 + _MOST_OTHER_KINDS]


def _own_moves(policy: Policy, fight: Fight[Any], who: Combatant, proposed: str) -> Iterator[Move]:
    ruleset, foes = policy.ruleset, opponents(policy.ruleset, fight, who.id)
    usual = policy.usual_line(fight, who, foes) if foes else ""
    weighing = policy.weighing(fight, who, foes, usual) if foes else None
    main = ruleset.resources.get(ruleset.main_action)
    if usual and not policy.usual.is_attack(usual):
        yield Move(usual, usual.split()[0].capitalize())
    if foes:
        aimed = usual.split()[1] if policy.usual.is_attack(usual) else foes[0].tag
        why_not = "" if usual or main is None else main.lack(fight, who, 1)
        lines = {
            name or "Attack": f"attack {aimed} {words}".strip()
            for name, words in ruleset.named_attacks(who).items()
            if name not in who.all_powers
        }
        if policy.usual.is_attack(usual) and usual not in lines.values():
            words = usual.removeprefix(f"attack {aimed}").strip(' "').lower()
            name = next((one for one in lines if not words or one.lower() == words), "Attack")
            lines[name] = usual
        for name, line in (lines or {"Attack": f"attack {aimed}"}).items():
            yield Move(line, name, main.name if main else "", why_not=why_not)
        for foe in [] if why_not else _other_kinds(foes, aimed):
            yield Move(f"attack {foe.tag}", foe.name, main.name if main else "")
    for one in display.powers_of(who):
        if one.power.always or one.power.triggers:
            continue
        reach, price = reach_of(ruleset, one.name, one.text), costs.price(ruleset, who, one.power)
        why_not = one.why_unready or costs.lack(ruleset, fight, who, price)
        line = weighing.best(reach).line if weighing and not why_not else reach.use
        if reach.targets and line == reach.use and (foes or reach.is_for_friends):
            line = f"{line} {(who if reach.is_for_friends else foes[0]).tag}"
        cost = [*costs.in_words(ruleset, who, price), *[f"{one.left} left"] * bool(one.left)]
        yield Move(line, one.name, ", ".join(cost) or "free", why_not=why_not)
