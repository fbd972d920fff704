"""Finding the power that a command names, among the offers and the actor's own, and starting it."""

from collections.abc import Iterable
from typing import Any

from vaelora_tracker.engine.fight import SCENE, C, Fight
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, matches, pick
from vaelora_tracker.errors import Ambiguous, Illegal
from vaelora_tracker.language.names import is_exactly
from vaelora_tracker.language.step import check_actor
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import costs, display, odds, outline, running
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.powers.use import Use, with_target, with_typed_words


def split_name(fight: Fight[Any], text: str, names: Iterable[str]) -> tuple[str, str] | None:
    """The name with which the text begins, and the rest. The longest whole name wins."""
    tokens, names = tokenize(text), list(names)
    heads = [(unquote(text[: token.end]), token) for token in tokens]
    whole = {fold(name): name for name in names}
    for head, token in reversed(heads):
        if fold(head) in whole:
            return whole[fold(head)], text[token.end :].strip()
    begun = None
    for head, token in heads:
        if not matches(head, names) or (begun and is_exactly(fight, token.raw)):
            break
        begun = head, token
    return begun and (pick(begun[0], names, "power"), text[begun[1].end :].strip())


def reach(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    """Use the power that the text names: one on offer, or else the actor's own. None if neither."""
    chain, actor = table.chain, table.actor
    if chain.frames:
        if chain.frames[-1].is_draft:
            return fight
        actor = chain.frames[-1].owner
    offers = (
        []
        if chain.frames
        else [o for o in fight.offers if not chain.names_actor or o.owner == actor]
    )
    offered = [use for offer in offers if (use := display.as_use(table.ruleset, fight, offer))]
    own = {} if actor is None else fight.holder(actor).all_powers
    found = split_name(fight, text, dict.fromkeys((*own, *(use.name for use in offered))))
    if found is None:
        return None
    name, rest = found
    offered = [use for use in offered if use.name == name]
    if not offered:
        assert actor is not None
        return start(fight, table, Use(actor, name, read_power(own[name])), rest)
    mine = [use for use in offered if use.owner == actor]
    if not mine and (len(offered) > 1 or (name in own and not read_power(own[name]).triggers)):
        owners = dict.fromkeys([use.owner for use in offered] + [actor] * (name in own))
        lines = [f"`{fight.holder(o).tag or 'scene'}: use {name}`" for o in owners if o is not None]
        raise Ambiguous(f"Whose {name}? Type {listed(lines, 'or')}.")
    taken = (mine or offered)[0]
    table.actor, chain.keeps_offers = taken.owner, True
    left = tuple(o for o in fight.offers if (o.owner, o.power) != (taken.owner, name))
    return start(replace(fight, offers=left), table, taken, rest, is_offer=True)


def start(
    fight: Fight[C], table: Table, use: Use, rest: str, *, is_offer: bool = False
) -> Fight[C]:
    ruleset, who = table.ruleset, fight.holder(use.owner)
    if use.owner != SCENE and not is_offer and not table.chain.frames:
        check_actor(fight, use.owner)
    if use.power.always:
        raise Illegal(f"{use.name} is always in force, and there is nothing to use.")
    if table.chain.is_running(use.owner, use.name):
        raise Illegal(f"{use.name} is running already, and cannot use itself.")
    # As a step of another power it has been paid for, and so has its attack.
    pays = use.owner != SCENE and not table.chain.is_free(use.owner)
    if pays and use.name in ruleset.named_attacks(who):
        use = use._replace(as_attack=_is_plain_attack(fight, table, use))
    use = with_target(fight, table, with_typed_words(Scope(fight, table), use, rest))
    if not table.chain.frames:
        table.foresee_all(lambda: odds.preview(fight, table, use))
    return running.run(fight, table, use)


def _is_plain_attack(fight: Fight[Any], table: Table, use: Use) -> bool:
    """A power named for an attack is that attack with riders, and costs what the attack does."""
    ruleset, power = table.ruleset, use.power
    tests = [command_of(ruleset, step.line).verb.test for step in power.steps]
    is_priced = power.triggers or costs.names_an_action(ruleset, fight[use.owner], power)
    # Attacks under `if self …:` and its opposite are two ways of making one.
    ways = {s.branches for s, test in zip(power.steps, tests, strict=True) if test == "attack"}
    is_one = len(ways) == tests.count("attack") and (len(ways) == 1 or () not in ways)
    is_one = is_one and tests[outline.first_test(ruleset, power)] == "attack"
    return is_one and not is_priced
