"""Putting into words what `go` would do, and what the active combatant could do instead."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.policy import go
from vaelora_tracker.autoplay.policy.choosing import Policy
from vaelora_tracker.autoplay.policy.effects import effect_on
from vaelora_tracker.autoplay.policy.even_dice import extreme_tables
from vaelora_tracker.autoplay.policy.field import Intent
from vaelora_tracker.autoplay.policy.orders import (
    Order,
    TakesDefaults,
    command_for,
    objection,
    try_line,
    usable,
)
from vaelora_tracker.dice.budget import keystroke_budget
from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import Combatant, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.requests import Choice, Roll, words_of
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.kit.usual import attack_on
from vaelora_tracker.language.action import Action
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.powers import costs, display, preview

_MOST_LINES = 6
_MOST_OTHER_KINDS = 3


class Move(NamedTuple):
    """Something that can be done now, or could if it were ready."""

    line: str
    """What goes into the prompt."""
    name: str
    cost: str = ""
    odds: str = ""
    why_not: str = ""
    is_proposed: bool = False
    has_chance: bool = True
    """False for an attack that the best of luck would not make tell, or that cannot get there."""


class _Option(NamedTuple):
    action: Action
    name: str
    cost: str = ""
    why_not: str = ""
    is_hostile: bool = False


def in_words(policy: Policy, fight: Fight[Any], line: str) -> tuple[str, str]:
    """Return what a line does, and its odds."""
    source, roll, odds = TakesDefaults(), "", ""
    with keystroke_budget():
        table, _, request, _ = try_line(policy.ruleset, policy.library, fight, line, source)
        if source.whole:
            return source.whole[0], "; ".join(source.whole[1:])
        if request and not isinstance(request, Choice):
            roll = words_of(request.says)
            with suppress(Refusal):
                odds = request.odds() if not isinstance(request, Roll) or request.known else ""
            odds = odds or (request.goal if isinstance(request, Roll) else "")
            if request.who and request.who.id != table.actor and odds:
                odds = f"{request.who.name} {odds}"
            odds = "; ".join(filter(None, preview.with_one_mean([odds, *source.foreseen])))
    told = [str(event) for event in table.events if event.tone == "plain"]
    if not any(who.id == table.actor and roll.startswith(who.name) for who in fight):
        return "; ".join(told[:3]) or roll or line, odds
    actor = table.actor or 0
    has_stepped = request and request.who and request.who.zone != fight[actor].zone
    return f"{told[0]}; {roll}" if has_stepped and told else roll, odds


@go.using_policy()
def turn_in_words(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> list[str]:
    """Return each thing that `go` would play, with its odds; nothing if it would only move on."""
    if not (actors := go.played_by_app(ruleset, fight)):
        return []
    policy = go.policy_for(ruleset, library, fight)
    lines = list(islice(go.rehearse(policy, fight, actors), _MOST_LINES + 1))
    parts = [who.name + go.CUT_OFF for who in go.cut_off(policy, fight, actors)]
    for line, same in groupby(lines[:_MOST_LINES], lambda played: played[1]):
        befores = [before for before, _ in same]
        what, odds = in_words(policy, befores[0], line)
        times = f" ×{len(befores)}" if len(befores) > 1 else ""
        if times and odds:
            odds = f"each {odds.replace(preview.IN_ALL, '')}"
        parts.append(f"{what}{times}: {odds}" if odds else f"{what}{times}")
    return [*parts, "and more"] if len(lines) > _MOST_LINES else parts


@go.using_policy()
def moves(ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> list[Move]:
    """List the proposal first, then what else is ready, and then what is not."""
    policy = go.policy_for(ruleset, library, fight)
    actor: Id | None = fight.active if fight.triggered is None else fight.triggered
    is_named = False
    if actor is None and (queued_attacks := ruleset.queued_attacks(fight)):
        actor, is_named = queued_attacks[0].who, True
    found = [
        Move(one.line, one.text, odds=in_words(policy, fight, one.line)[1])
        for one in display.waiting_offers(ruleset, fight)
    ]
    if actor is None:
        return found
    who = fight[actor]
    intent = policy.intent(fight, who, policy.foes_of(fight, who))
    # A player chooses for themselves, and weighing all their powers would hold up the screen.
    proposed = intent.action if who.in_party else policy.choose(fight, who, set())
    for action, name, cost, why_not, is_hostile in _options(policy, fight, who, intent):
        order, is_proposed = Order(who, action), action == proposed
        odds = "" if why_not else in_words(policy, fight, str(order))[1]
        has_chance = is_proposed or not is_hostile or _has_chance(policy, fight, order)
        line = str(order if is_named else action)
        found.append(Move(line, name, cost, odds, why_not, is_proposed, has_chance))
    return sorted(found, key=lambda move: (not move.is_proposed, bool(move.why_not)))


def _has_chance(policy: Policy, fight: Fight[Any], order: Order) -> bool:
    """Whether the best of luck would harm an opponent, or change their statuses."""
    ruleset, foes = policy.ruleset, policy.foes_of(fight, order.actor)
    for table in extreme_tables(ruleset, policy.library, order.actor):
        try:
            after = step(fight, command_for(ruleset, str(order)), table)
        except Refusal as refusal:
            return not isinstance(refusal, places.OutOfReach)
        effects = [effect_on(ruleset, foe, [after]) for foe in foes]
        is_hurt = any(hurt.who != order.actor.id for hurt in table.chain.all_hurts)
        if is_hurt or any(one.harm or one.gained or one.lost or one.leaves for one in effects):
            return True
    return False


def _options(
    policy: Policy, fight: Fight[Any], who: Combatant, intent: Intent
) -> Iterator[_Option]:
    ruleset, foes = policy.ruleset, policy.foes_of(fight, who)
    foes = places.nearest_first(ruleset, fight, who, foes) if places.has_zones(fight) else foes
    if intent.action and intent.action.verb != "attack":
        yield _Option(intent.action, intent.action.verb.capitalize())
    if foes:
        yield from _attacks(policy, fight, who, foes, intent)
    weighing = policy.weighing(fight, who, foes, intent) if foes else None
    for one in display.powers_of(who):
        if one.power.always or one.power.triggers:
            continue
        power, price = usable(ruleset, one.name, one.text), costs.price(ruleset, who, one.power)
        why_not = one.why_unready or costs.lack(ruleset, fight, who, price)
        action, outline = power.use, power.outline
        if weighing and not why_not:
            action = weighing.likely(power) if who.in_party else weighing.best(power).action
        if outline.targets and action == power.use and (foes or outline.helps):
            action = action.with_words((who if outline.helps else intent.target or foes[0]).tag)
        cost = costs.in_words(ruleset, who, price)
        if one.left:
            cost.append(f"{one.left} left")
        is_hostile = bool(foes) and outline.is_one_attack and not outline.power.branches
        yield _Option(action, one.name, ", ".join(cost) or "free", why_not, is_hostile)


def _attacks(
    policy: Policy, fight: Fight[Any], who: Combatant, foes: Sequence[Combatant], intent: Intent
) -> Iterator[_Option]:
    """Yield each of their attacks on the usual target, and the usual attack on other kinds."""
    ruleset, aimed, usual = policy.ruleset, intent.target or foes[0], intent.action
    main = ruleset.resources.get(ruleset.main_action)
    named = ruleset.named_attacks(who)
    actions = {
        name or "Attack": attack_on(aimed, word)
        for name, word in named.items()
        if name not in who.all_powers
    }
    if usual and usual.verb == "attack" and usual not in actions.values():
        word = unquote(" ".join(usual.words[1:])).lower()
        actions[next((one for one in actions if word in ("", one.lower())), "Attack")] = usual
    actions = actions or {"Attack": attack_on(aimed)}
    if intent.target:
        actions |= {foe.name: attack_on(foe) for foe in _other_kinds(foes, aimed)}
    for name, action in actions.items():
        order = Order(who, action)
        why_not = "" if action == usual else objection(ruleset, policy.library, fight, order)
        cost = main.name if main and "offhand" not in action.words else ""
        yield _Option(action, name, cost, why_not, is_hostile=True)


def _other_kinds(foes: Sequence[Combatant], aimed: Combatant) -> list[Combatant]:
    """Return the first foe of each kind but that of the one who is aimed at."""
    firsts = {aimed.base_name: aimed}
    for foe in foes:
        firsts.setdefault(foe.base_name, foe)
    return list(firsts.values())[1 : 1 + _MOST_OTHER_KINDS]
