"""Choosing the target of an attack, in any system."""

from collections.abc import Sequence

from vaelora_tracker.engine import places
from vaelora_tracker.engine.fight import SCENE, C, Fight, Id
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.requests import Choice, Lazy, Option
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Illegal


def choose_target(fight: Fight[C], table: Table, actor: Id, named: Id | None = None) -> Id:
    """Whom an attack strikes. One's own side is allowed, with a warning."""
    target = choose_rival(fight, table, actor, named)
    chain = table.chain
    # A power that only answers the command, such as a riposte, is not where the GM aimed.
    if not chain.frames or (actor == chain.frames[0].owner and not chain.targeted):
        chain.targeted.append(target)
    if fight[target].in_party == fight[actor].in_party and actor != SCENE:
        table.warn(f"{fight[target].name} is on {fight[actor].name}'s own side.")
    return target


def choose_rival(fight: Fight[C], table: Table, actor: Id, named: Id | None = None) -> Id:
    """Check the one who was named; without one, take their opponent in melee, or else ask."""
    if named is None:
        return _ask(fight, table, actor)
    if named == actor:
        raise Illegal(f"{fight[actor].name} cannot be their own target.")
    if fight[named].out:
        raise Illegal(f"{fight[named].name} is out, and not a target; `back` brings them in.")
    return named


def _ask(fight: Fight[C], table: Table, actor: Id) -> Id:
    ruleset, who = table.ruleset, fight[actor]
    usual = places.usual_target(ruleset, fight, who)
    rivals = [usual] if usual else opponents(ruleset, fight, actor)
    rivals = places.nearest_first(ruleset, fight, who, rivals)
    if not rivals:
        raise Illegal(f"No opponent of {fight[actor].name} is standing. Name a target.")
    return choose_among(fight, table, rivals, f"{fight[actor].name}: which target?")


def choose_among(
    fight: Fight[C], table: Table, some: Sequence[C], text: str, *, is_recalled: bool = True
) -> Id:
    """Ask for one of these, the first by default. `is_recalled` puts the answer in the history."""
    candidates = {c.tag: c for c in some}

    def detail(who: C) -> Lazy:
        return lambda: f"{who.name} {table.ruleset.row(fight, who).figures}"

    options = [Option(tag, detail(who), who=who) for tag, who in candidates.items()]
    choice = Choice(
        text=text,
        options=options,
        default=options[0].word,
        fills="word" if is_recalled else "nothing",
    )
    return candidates[table.ask(choice)].id
