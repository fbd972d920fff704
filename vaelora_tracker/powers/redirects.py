"""The commands that look for a power or a named attack first: `use`, `cast`, `feat`, `attack`."""

from collections.abc import Sequence
from typing import Any

from vaelora_tracker.engine.fight import SCENE, C, Fight
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, pick, suggest
from vaelora_tracker.errors import Ambiguous, Illegal, Unknown
from vaelora_tracker.language.names import quote_names
from vaelora_tracker.language.step import run_command
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.powers.use import Use, is_word_of, names_someone
from vaelora_tracker.powers.using import reach, split_name, start


def use(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    """`use`, and `cast` or `feat`, in a system that has no command of its own by that name."""
    after = reach(fight, table, text)
    if after is None:
        after = _named_attack(fight, table, text, needs_target=False)
    if after is not None:
        return after
    name = unquote(tokenize(text)[0].raw)
    if table.actor is None:
        owner = next((c.tag for c in fight if matches(name, c.all_powers)), "WHO")
        owner = "scene" if matches(name, fight.scene.powers) else owner
        raise Illegal(f"It is nobody's turn. Say who acts, as in `{owner}: use {text[:60]}`.")
    who = fight.holder(table.actor)
    near = suggest(name, who.all_powers)
    if matches(name, table.library.names(PowerEntry)):
        near = f" `power {who.tag or 'scene'} {name}` gives them the library's."
    near = _whose(fight, text) or near
    raise Unknown(f"{who.name} has no power called `{name[:60]}`.{near}")


def _whose(fight: Fight[Any], text: str) -> str:
    """A sentence that says who else has a power of just that name, if anyone has."""
    typed = text.lower().split()
    for who in (fight.scene, *fight):
        for name in who.powers:
            words = name.lower().split()
            if typed[: len(words)] == words:
                return f" For {who.name}'s {name}, type `{who.tag or 'scene'}: use {text[:60]}`."
    return ""


def instead_of_use(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    after = reach(fight, table, text)
    if after is None:
        after = _named_attack(fight, table, text, needs_target=True)
    if after is None and table.actor in fight and (whose := _whose(fight, text)):
        table.warn(f"That is taken for an object.{whose}")
    return after


def instead_of_attack(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    """`attack WHO NAME`, or the usual attack, where the actor has a power of that name."""
    if table.actor is None or table.actor == SCENE:
        return None
    if not (texts := fight[table.actor].all_powers) and not table.chain.frames:
        return None
    who, verb = fight[table.actor], table.ruleset.powers.verbs.get("attack")
    tokens = tokenize(quote_names(fight, text))
    words = [t.raw for t in tokens if is_word_of(fight, verb, t) or fold(t.raw) == "secret"]
    target, *named = [t.raw for t in tokens if t.raw not in words] or [""]
    attacks, typed = table.ruleset.named_attacks(who, words), unquote(" ".join(named))
    usable = [
        name
        for name, power in texts.items()
        if not table.chain.is_running(who.id, name) and not read_power(power).always
    ]
    if not matches(typed, attacks) and fold(typed) not in map(fold, usable):
        qualities = [word for word in named if fold(word) in table.ruleset.attack_qualities]
        words += qualities
        typed = unquote(" ".join(word for word in named if word not in qualities))
    name = _attack_meant(typed, list(attacks), usable)
    power = next((one for one in usable if fold(one) == fold(name)), None)
    if power is None or (not typed and read_power(texts[power]).triggers):
        # Where a system picks an attack by other words than its name, those are put in.
        is_renamed = typed and name in attacks and fold(unquote(attacks[name])) != fold(name)
        return _attack(fight, table, [target, attacks[name], *words]) if is_renamed else None
    if table.chain.frames and table.chain.frames[-1].is_draft:
        return fight
    words = [
        word
        for word in words
        if fold(word) != fold(attacks.get(name, "")) and not word.lower().startswith("with=")
    ]
    return start(
        fight, table, Use(who.id, power, read_power(texts[power])), " ".join((target, *words))
    )


def _attack_meant(typed: str, attacks: Sequence[str], powers: Sequence[str]) -> str:
    """An attack's name wins every shortened match. Empty if the command must sort it out itself."""
    if not typed:
        return next(iter(attacks), "")
    if exact := [name for name in (*attacks, *powers) if fold(name) == fold(typed)]:
        return exact[0]
    if found := matches(typed, attacks):
        return found[0] if len(found) == 1 else ""
    return pick(typed, powers, "power") if matches(typed, powers) else ""


def _named_attack(
    fight: Fight[C], table: Table, text: str, *, needs_target: bool
) -> Fight[C] | None:
    if table.actor is None or table.actor == SCENE:
        return None
    attacks = table.ruleset.named_attacks(fight[table.actor])
    try:
        found = split_name(fight, text, filter(None, attacks))
    except Ambiguous:
        if needs_target:
            return None
        raise
    if found is None:
        return None
    rest = tokenize(quote_names(fight, found[1]))
    is_aimed = bool(rest) and names_someone(Scope(fight, table), rest[0])
    if needs_target and not is_aimed:
        return None
    return _attack(
        fight,
        table,
        [*(t.raw for t in rest[:is_aimed]), attacks[found[0]], *(t.raw for t in rest[is_aimed:])],
    )


def _attack(fight: Fight[C], table: Table, words: Sequence[str]) -> Fight[C]:
    command = command_of(table.ruleset, " ".join(("attack", *words)))
    return run_command(fight, command._replace(secret=table.secret), table, redirects=False)
