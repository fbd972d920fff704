"""Warnings for a power's text that can be run, but is unlikely to do what its writer meant."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.fight import SCENE, Fight
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.names import find_many, quote_names
from vaelora_tracker.language.roles import ROLES
from vaelora_tracker.language.tokens import items, quote, tokenize
from vaelora_tracker.powers import outline
from vaelora_tracker.powers.rehearsal import Rehearsal
from vaelora_tracker.powers.steps import command_of, roles_in
from vaelora_tracker.powers.text import Power
from vaelora_tracker.powers.triggers import Trigger

_ROLES = {"target": "target", "enemy": "enemies", "enemies": "enemies", "allies": "allies"}


def _nearest(word: str, known: Iterable[str]) -> str:
    return next(iter(get_close_matches(fold(word), list(known), 1, 0.85)), "")


def of_names(words: Iterable[str]) -> Iterator[str]:
    """A slip in a role would be taken for a combatant who has yet to be added."""
    for word in words:
        if (near := _nearest(word, _ROLES)) and _ROLES[near] != fold(word):
            yield f"`{word}` is taken for a combatant's name. Did you mean `{_ROLES[near]}`?"


def of_strangers(ruleset: Ruleset[Any], fight: Fight[Any], power: Power) -> Iterator[str]:
    """Names are looked up when it fires, so one that fits nobody or several may come right."""
    for step in power.steps:
        if step.verb == "add":
            return
        command = command_of(ruleset, step.line)
        if not (command.verb.args and command.verb.args[0].is_who):
            continue
        for token in tokenize(quote_names(fight, command.rest), partial=True)[:1]:
            for word in items(token.raw):
                if fold(word) in (*ROLES, *LISTS, "scene") or word.startswith("@"):
                    continue
                try:
                    find_many(fight, quote(word), absent=True)
                except Refusal as refusal:
                    yield f"As the fight stands, `{step.line[:60]}` would be skipped: {refusal}"


def of_filter(rehearsal: Rehearsal, only: str) -> Iterator[str]:
    """Where any word can be a type of damage, only one that is close to a known word is doubted."""
    ruleset, owner = rehearsal.ruleset, rehearsal.owner
    types = ruleset.damage_types(rehearsal.table())
    attacks = () if owner.id == SCENE else ruleset.named_attacks(owner)
    names = (*types, *attacks, *owner.powers, *rehearsal.library.names(Condition))
    known = set(map(fold, (*ruleset.roll_words, *names)))
    for word in [word for word in filters.words_in(only) if fold(word) not in known]:
        if near := _nearest(word, known):
            yield f"`{word}` is not known, so it may never hold. Did you mean `{near}`?"
        elif types:
            yield f"`{word}` is no type of damage, attack or kind of roll that is known yet."


def of_steps(ruleset: Ruleset[Any], power: Power) -> Iterator[str]:
    """Steps that need something which none of the power's moments has."""
    moments = {trigger.when for trigger in power.triggers}
    for verb in {step.verb for step in power.steps} & {"succeed", "retest"}:
        if "fails" not in moments:
            yield f"`{verb}` does nothing without the trigger `when fails`."
    if not moments or power.is_offer:
        return
    if outline.needs_target(ruleset, power) and not any(map(_has_target, power.triggers)):
        yield "That moment has no `target`, so such steps are skipped. With `ask`, you name one."
    has_ally = any(trigger.whose == "ally" for trigger in power.triggers)
    if not has_ally and any("ally" in roles_in(ruleset, step) for step in power.steps):
        yield "`ally` is whoever a `when ally …` is about, so that step is skipped. Try `allies`."


def _has_target(trigger: Trigger) -> bool:
    is_timed = trigger.when.startswith(("round", "turn"))
    return not is_timed or trigger.whose not in ("own", "ally")
