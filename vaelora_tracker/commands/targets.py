"""Whom an attack is for, in any system."""

from vaelora_tracker.core.fight import C, Fight, Id
from vaelora_tracker.core.order import opponents
from vaelora_tracker.core.requests import Choice, Lazy, Option
from vaelora_tracker.core.table import Table
from vaelora_tracker.errors import Refusal


def choose_target(fight: Fight[C], table: Table, actor: Id, named: Id | None = None) -> Id:
    """Check the target that was named; without one, ask among the opponents who stand."""
    if named is None:
        return _ask(fight, table, actor)
    if named == actor:
        raise Refusal(f"{fight[actor].name} cannot be their own target.")
    if fight[named].out:
        raise Refusal(f"{fight[named].name} is out, and not a target; `back` brings them in.")
    return named


def _ask(fight: Fight[C], table: Table, actor: Id) -> Id:
    candidates = {c.tag: c for c in opponents(table.ruleset, fight, actor)}
    if not candidates:
        raise Refusal(f"No opponent of {fight[actor].name} is standing. Name a target.")

    def detail(who: C) -> Lazy:
        return lambda: f"{who.name} {table.ruleset.row(fight, who).figures}"

    options = [Option(tag, detail(who), who=who) for tag, who in candidates.items()]
    text = f"{fight[actor].name}: which target?"
    return candidates[table.ask(Choice(text=text, options=options, default=options[0].word))].id
