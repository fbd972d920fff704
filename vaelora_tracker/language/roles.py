"""Finding those whom a role means, such as `self`, `target`, `engaged` or `@zone`."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Id
from vaelora_tracker.engine.order import nearby
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.text import fold, pick
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Refusal, Unknown
from vaelora_tracker.language.names import find_many
from vaelora_tracker.language.tokens import items, quote
from vaelora_tracker.language.verb import Scope

GIVEN = ("target", "ally", "another")
OF_ACTOR = ("self", "enemies", "allies", "engaged")
ROLES = (*OF_ACTOR, *GIVEN, "around")


class Nobody(Unknown):
    """A list is empty just now. A power passes over such a step."""


class Several(tuple[Id, ...]):
    """A list where one is wanted. A test, and any step of a power, goes through it."""


def find(scope: Scope, raw: str, *, absent: bool = False) -> tuple[Id, ...]:
    """In a power's step the roles come first; at the prompt, the combatants' own names do.

    What is typed at the prompt is recorded, so that a step played again means the same people.
    """
    if not scope.table.chain.frames:
        return scope.table.named(raw, lambda: _at_prompt(scope, raw, absent))
    return _someone(raw, [who for word in items(raw) for who in _in_step(scope, word, absent)])


def find_one(scope: Scope, word: str) -> Id:
    found = find(scope, quote(word), absent=True)
    if len(found) > 1 or fold(word) in LISTS:
        raise Ambiguous(f"`{word}` is a list; name one combatant here.")
    return found[0]


def is_anyone(fight: Fight[Any], word: str) -> bool:
    """Whether a word means a combatant, who then has the better claim to it."""
    try:
        return bool(find_many(fight, quote(word), absent=True))
    except Refusal as refusal:
        return not isinstance(refusal, Unknown)


def _someone(raw: str, found: Sequence[Id]) -> tuple[Id, ...]:
    if not found:
        raise Nobody(f"`{raw[:60]}` names nobody who is here.")
    return tuple(dict.fromkeys(found))


def _at_prompt(scope: Scope, raw: str, absent: bool) -> tuple[Id, ...]:
    fight, table = scope
    roles = [w for w in items(raw) if w[:1] == "@" or fold(w) in OF_ACTOR]
    roles = [word for word in roles if not is_anyone(fight, word)]
    if not roles:
        return find_many(fight, raw, absent=absent)
    found: list[Id] = []
    for word in items(raw):
        if word not in roles:
            found += find_many(fight, quote(word), absent=absent)
        elif word[0] == "@":
            found += _in_zone(fight, pick(word[1:], places.zones(fight), "zone"), absent)
        elif table.actor is None or table.actor == SCENE:
            raise Illegal(f"`{word}` needs an actor. Say who acts, as in `WHO: command`.")
        else:
            found += _of_actor(scope, table.actor, fold(word))
    return _someone(raw, found)


def _in_step(scope: Scope, word: str, absent: bool) -> Sequence[Id]:
    fight, table = scope
    frame, role = table.chain.frames[-1], fold(word)
    if role in OF_ACTOR and frame.owner == SCENE:
        raise Malformed(f"The scene has no `{role}`: say `party`, `foes` or a zone, as `@ford`.")
    if frame.is_draft and role != "self":
        table.names[word] = frame.roles["target"]
        return frame.roles["target"]
    if role in GIVEN or role in frame.roles:
        held = [who for who in frame.roles.get(role, ()) if who in fight and who != SCENE]
        return [who for who in held if absent or not fight[who].out]
    if role == "around":
        return _around(scope, frame.roles.get("target", ()))
    if role in OF_ACTOR:
        return _of_actor(scope, frame.owner, role)
    if role in LISTS:
        return _side(fight, role, absent)
    if word.startswith("@"):
        return _in_zone(fight, word[1:], absent)
    return find_many(fight, quote(word), absent=absent)


def _of_actor(scope: Scope, who: Id, role: str) -> tuple[Id, ...]:
    if role == "self":
        return (who,)
    fight, ruleset = scope.fight, scope.table.ruleset
    if role == "engaged":
        return tuple(other.id for other in places.engaged(ruleset, fight, fight[who]))
    party = fight[who].in_party == (role == "allies")
    return tuple(c.id for c in nearby(ruleset, fight, fight[who]) if c.in_party == party)


def _around(scope: Scope, targets: Sequence[Id]) -> list[Id]:
    """The others of the targets' side who stand in their zone."""
    fight, ruleset = scope.fight, scope.table.ruleset
    return [
        other.id
        for target in targets
        if target in fight and target != SCENE
        for other in nearby(ruleset, fight, fight[target])
        if other.in_party == fight[target].in_party and other.id not in targets
    ]


def _listed(fight: Fight[Any], absent: bool) -> list[Combatant]:
    return [who for who in fight if who.id != SCENE and (absent or not who.out)]


def _side(fight: Fight[Any], word: str, absent: bool) -> tuple[Id, ...]:
    everyone = _listed(fight, absent)
    return tuple(c.id for c in everyone if word == "all" or c.in_party == (word == "party"))


def _in_zone(fight: Fight[Any], zone: str, absent: bool) -> tuple[Id, ...]:
    return tuple(who.id for who in _listed(fight, absent) if fold(who.zone) == fold(zone) != "")
