"""Runs a command: it takes a fight, and gives the next one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vaelora_tracker.engine import rounds, sight
from vaelora_tracker.engine.aftermath import follow_up
from vaelora_tracker.engine.fight import SCENE, Fight, Id
from vaelora_tracker.engine.house_rules import ROLLS
from vaelora_tracker.engine.order import opponents
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Ambiguous, Illegal, Unknown
from vaelora_tracker.language import roles
from vaelora_tracker.language.parsing import Command, bind
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Scope, Verb

Change = Callable[[Fight[Any], Table], Fight[Any]]


class System(NamedTuple):
    """A game: its rules, and its own verbs, which may replace shared ones."""

    ruleset: Ruleset[Any]
    verbs: tuple[Verb, ...]


def step(fight: Fight[Any], command: Command, table: Table) -> Fight[Any]:
    if command.using:
        table.ruleset.powers.check_using(fight, table, command)
    return perform(fight, lambda fight, table: run_typed(fight, command, table), table)


def perform(fight: Fight[Any], change: Change, table: Table) -> Fight[Any]:
    """Run any change as a whole command, with its consequences drawn."""
    table.real_dice, table.chain.seen = ROLLS.of(fight), fight
    table.chain.lapsing = fight.offers
    after = change(fight, table)
    if after is not fight:
        after = conclude(after, table)
        if after.late:
            after = rounds.readmit(after, table)
        if fight.offers and not table.chain.keeps_offers:
            old = set(map(id, fight.offers))
            after = replace(after, offers=tuple(o for o in after.offers if id(o) not in old))
    return after


def conclude(fight: Fight[Any], table: Table) -> Fight[Any]:
    """Draw the consequences of a line, before another is played in the same step."""
    while True:
        settled = rounds.settle(table.ruleset.settle(fight, table), table)
        fight = follow_up(settled, table)
        while leaving := table.chain.leaving:
            why = leaving.pop(who := next(iter(leaving)))
            if who in fight and fight[who].out:
                fight = rounds.dismiss(fight, table, [who], why)
        if fight is settled:
            return fight


def run_typed(fight: Fight[Any], command: Command, table: Table) -> Fight[Any]:
    """Runs a line as the GM typed it, as against a step of a power."""
    verb, chain = command.verb, table.chain
    chain.names_actor, chain.using = bool(command.actor), list(command.using)
    actors = _named_actors(fight, command, table) if command.actor else ()
    if actors:
        table.actor = actors[0]
    elif verb.name != "roll":
        table.actor = fight.active if fight.triggered is None else fight.triggered
    if len(actors) > 1:
        after = _run_for_each(fight, command, table, actors)
    else:
        after = run_command(fight, command, table)
    if table.secret:
        after = _with_secrets(fight, after)
    is_spent = after is not fight or (verb.acts and table.events)
    if is_spent and verb.name != "trigger" and after.triggered in (table.actor or 0, *actors):
        after = replace(after, triggered=None)
    if chain.targeted and (aimed := tuple(dict.fromkeys(chain.targeted))) != after.targeted:
        after = replace(after, targeted=aimed)
    return after


def _with_secrets(before: Fight[Any], after: Fight[Any]) -> Fight[Any]:
    """Keeps from the players the powers and counters that a secret command has given."""
    for who in [after[one] for one in after.changed_since(before)]:
        was = before.combatants.get(who.id) or replace(who, powers={}, counters={})
        given = [name for name, text in who.powers.items() if was.powers.get(name) != text]
        counters = {
            name: counter if name in was.counters else replace(counter, secret=True)
            for name, counter in who.counters.items()
        }
        secret = tuple(dict.fromkeys((*who.secret_powers, *given)))
        if (secret, counters) != (who.secret_powers, who.counters):
            after = after.put(replace(who, secret_powers=secret, counters=counters))
    return after


def _named_actors(fight: Fight[Any], command: Command, table: Table) -> tuple[Id, ...]:
    word = command.actor
    if fold(word) == "scene" and not roles.is_anyone(fight, word):
        if command.verb.name != "use":
            raise Illegal("The scene acts only by its powers, as in `scene: use flood`.")
        return (SCENE,)
    raw = quote(word) if "," not in word or roles.is_anyone(fight, word) else word
    found = roles.find(Scope(fight, table), raw, absent=True)
    if len(found) == 1:
        return found
    if not command.verb.acts or command.verb.name == "delay":
        raise Ambiguous(f"`{word}` is a list, and `{command.verb.name}` is done by one.")
    if able := tuple(who for who in found if _is_able(fight, table, who)):
        return able
    raise Illegal(f"None of `{word}` is standing.")


def _is_able(fight: Fight[Any], table: Table, who: Id) -> bool:
    return who in fight and not fight[who].out and not table.ruleset.is_down(fight[who])


def _run_for_each(
    fight: Fight[Any], command: Command, table: Table, actors: tuple[Id, ...]
) -> Fight[Any]:
    """Runs it for each of a mob in turn, until nobody is left for them to attack."""
    ruleset, chain = table.ruleset, table.chain
    for actor in actors:
        if not _is_able(fight, table, actor):
            continue
        aimed = chain.targeted
        is_named = any(set(aimed) <= set(named) for named in table.names.values())
        if aimed and (
            all(one not in fight or ruleset.is_dead(fight[one]) for one in aimed)
            if is_named
            else not opponents(ruleset, fight, actor)
        ):
            table.say(fight[actor], " and any after have no target left", tone="note")
            break
        table.actor, chain.targeted = actor, []
        is_seen, begun = sight.is_seen(fight[actor]), len(table.events)
        fight = conclude(run_command(fight, command, table), table)
        if not is_seen:
            table.keep_secret(begun)
    table.actor = actors[0] if actors[0] in fight else None
    return fight


def check_actor(fight: Fight[Any], actor: Id) -> None:
    if fight[actor].out:
        raise Illegal(f"{fight[actor].name} is out; `back` brings them in.")


def run_command(
    fight: Fight[Any], command: Command, table: Table, *, redirects: bool = True
) -> Fight[Any]:
    """Run it for `table.actor`. With `redirects`, a power may stand in for it."""
    verb = command.verb
    if verb.instead and redirects:
        table.secret = command.secret
        if (after := verb.instead(fight, table, command.action)) is not None:
            return after
    for arguments in _calls(fight, command, table):
        fight = verb.run(fight, table, **arguments)
    return fight


def _calls(fight: Fight[Any], command: Command, table: Table) -> list[dict[str, Any]]:
    """Returns the arguments for each time that the verb is to run."""
    verb, values = command.verb, bind(command, Scope(fight, table))
    if verb.acts:
        if table.actor is None:
            example = next((c.tag for c in fight.present), "WHO")
            raise Illegal(f"It is nobody's turn. Say who acts, as in `{example}: {command.text}`.")
        if table.actor == SCENE and SCENE not in fight:
            raise Unknown(f"The scene has no power called `{command.rest[:60]}`.")
        check_actor(fight, table.actor)
        values["actor"] = table.actor
    return _one_by_one(command, table, values)


def _one_by_one(command: Command, table: Table, values: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the arguments for each of a list, where the verb takes one combatant.

    An area leaves its attacker out.
    """
    name = command.verb.args[0].name if command.verb.args else ""
    who = values.get(name)
    if not isinstance(who, tuple):
        return [values]
    is_area = len(who) > 1 and (table.chain.frames or "@" in command.rest)
    some = (
        [one for one in who if one != table.actor]
        if is_area and command.verb.test == "attack"
        else who
    )
    if isinstance(who, roles.Several):
        return [values | {name: one} for one in some]
    return [values if some is who else values | {name: tuple(some)}]
