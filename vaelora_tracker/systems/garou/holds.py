"""Grappling and protecting: the two ways in which characters are tied to each other."""

from functools import partial
from typing import Any

from vaelora_tracker.engine.fight import SCENE, Id, Status
from vaelora_tracker.engine.order import is_nearby
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Term
from vaelora_tracker.engine.stakes import Blow, Decision
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal, Malformed
from vaelora_tracker.kit.attack import resolve
from vaelora_tracker.language.targets import choose_rival, choose_target
from vaelora_tracker.systems.garou import actions, attacks, challenges, stances
from vaelora_tracker.systems.garou.challenges import Challenge, Said
from vaelora_tracker.systems.garou.sheet import GRAPPLED, PROTECTING, Character, Fight


def _bearing(who: Character, name: str) -> Character:
    return who if who.has(name) else replace(who, statuses=(*who.statuses, Status(name=name)))


def bind(fight: Fight, first: Id, second: Id) -> Fight:
    for one, other in ((first, second), (second, first)):
        holds = tuple(dict.fromkeys((*fight[one].holds, other)))
        fight = fight.put(_bearing(replace(fight[one], holds=holds), GRAPPLED))
    return fight


class _Grapple(attacks.PhysicalAttack):
    can_harm, harm_keys = False, ()

    def harm(self, fight: Fight, table: Table, blow: Blow, decision: Decision) -> Fight:
        actor, target = self.attacker, blow.target
        table.say(fight[actor], " and ", fight[target], " are locked in a grapple", tone="note")
        return fight if actor == SCENE else bind(fight, actor, target)


def grapple(fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **words: Any) -> Fight:
    target = choose_target(fight, table, actor, who)
    return resolve(fight, table, _Grapple(actor, target, "grapple", **words))


def _one_of(table: Table, text: str, candidates: list[Character]) -> Character:
    options = [Option(who.tag, partial(str, who.name), who=who) for who in candidates]
    tag = table.ask(Choice(text=text, options=options, default=options[0].word))
    return next(who for who in candidates if who.tag == tag)


def _struggle(
    fight: Fight,
    table: Table,
    actor: Id,
    other: Id,
    kind: str,
    *,
    celerity: bool = False,
    modifier: int = 0,
    **words: Any,
) -> tuple[Fight, bool]:
    """Play a Physical challenge that Brawl retests. Catfeet helps both sides of a `pass`."""
    fight = actions.spend(fight, table, actor, celerity)
    own, theirs = (
        stances.stance(
            fight, who, "brawl", Term("Catfeet", who.catfeet if kind == "pass" else 0), extra
        )
        for who, extra in ((fight[actor], Term("modifier", modifier)), (fight[other], Term("", 0)))
    )
    deed = " tries to get past " if kind == "pass" else " tries to break free of "
    says = (fight[actor], deed, fight[other])
    challenge = Challenge(fight, table, own, theirs, Said(**words))
    fight, decision = challenges.resolve(challenge, says, kind, ("challenge", "physical", kind))
    return fight, decision.won


def escape(fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **words: Any) -> Fight:
    held = fight[actor]
    if not held.has(GRAPPLED):
        raise Illegal(f"{held.name} is not in a grapple.")
    partners = attacks.partners(fight, held)
    if not partners:
        who = choose_rival(fight, table, actor, who)
    elif who is None:
        who = _one_of(table, f"{held.name}: escape whom?", [fight[one] for one in partners]).id
    elif who not in partners:
        raise Illegal(f"{held.name} is not in a grapple with {fight[who].name}.")
    fight, wins = _struggle(fight, table, actor, who, "escape", **words)
    if not wins:
        return fight
    table.say(held, " breaks free", tone="good")
    held = replace(fight[actor], holds=tuple(one for one in partners if one != who))
    return fight.put(held if held.holds else held.without(GRAPPLED))


def protect(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    who: Id,
    threat: Id,
    joiner: str = "",
    celerity: bool = False,
) -> Fight:
    if len({actor, who, threat}) < 3:
        raise Malformed("Protecting takes three: the protector stands between two others.")
    for one in (who, threat):
        choose_rival(fight, table, actor, one)
    guard = fight[actor]
    if not is_nearby(guard, fight[who]):
        raise Illegal(f"{guard.name} must be in the zone of {fight[who].name} to protect them.")
    if fight.running and actor not in (fight.active, fight.triggered):
        table.warn(f"{guard.name} may only step in on their own action.")
    if guard.has(GRAPPLED):
        table.warn(f"{guard.name} is in a grapple.")
    fight = actions.spend(fight, table, actor, celerity)
    table.say(guard, " protects ", fight[who], " from ", fight[threat], tone="note")
    return fight.put(_bearing(replace(fight[actor], between=(who, threat)), PROTECTING))


def get_past(
    fight: Fight, table: Table, *, actor: Id, who: Id | None = None, **words: Any
) -> Fight:
    """Challenge a protector. `who` may be the protector, or the one behind them."""
    guards = [
        guard
        for guard in fight
        if guard.between and actor in guard.between and who in (None, guard.id, *guard.between)
    ]
    if not guards:
        blocker = "Nobody stands" if who is None else f"{fight[who].name} does not stand"
        raise Illegal(f"{blocker} in {fight[actor].name}'s way. `n` ends a turn.")
    guard = _one_of(table, f"{fight[actor].name}: past whom?", guards)
    fight, wins = _struggle(fight, table, actor, guard.id, "pass", **words)
    if not wins:
        return fight
    table.say(fight[actor], " gets past ", guard, tone="good")
    return fight.put(replace(fight[guard.id], between=None).without(PROTECTING))


def released(who: Character, name: str) -> Character:
    if name == GRAPPLED:
        return replace(who, holds=()).without(name)
    return replace(who, between=None).without(name) if name == PROTECTING else who


def _is_tied(who: Character) -> bool:
    return bool(who.holds or who.between)


def loosen(fight: Fight, table: Table) -> Fight:
    """End whatever depended on someone who has since left, moved, fallen or let go."""

    def is_here(one: Id) -> bool:
        return one in fight and not fight[one].out and not fight[one].dead

    def grips(one: Id, other: Id) -> bool:
        is_able = is_here(one) and not fight[one].senseless and other in fight[one].holds
        return is_able and other in fight and is_nearby(fight[one], fight[other])

    changed = []
    for before in fight.those(_is_tied):
        who = before
        holds = tuple(one for one in who.holds if grips(one, who.id) and grips(who.id, one))
        if holds != who.holds:
            who = replace(who, holds=holds) if holds else released(who, GRAPPLED)
            if not holds:
                table.say(who, " is no longer in a grapple", tone="note")
        is_whole = who.between and all(map(is_here, (who.id, *who.between))) and not who.down
        if who.between and not (is_whole and is_nearby(who, fight[who.between[0]])):
            table.say(who, " no longer protects anyone", tone="note")
            who = released(who, PROTECTING)
        if who is not before:
            changed.append(who)
    return fight.put(*changed) if changed else fight
