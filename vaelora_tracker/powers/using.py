"""From `use NAME WHO words`, and the commands that reach a power, to that power's use."""

from collections.abc import Iterable, Sequence
from typing import Any

from vaelora_tracker.commands import roles
from vaelora_tracker.commands.names import is_exactly, quote_names
from vaelora_tracker.commands.step import check_actor, run_command
from vaelora_tracker.commands.tokens import Token, quote, tokenize, unquote
from vaelora_tracker.commands.verb import Scope, Verb
from vaelora_tracker.core.fight import SCENE, C, Fight, Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.library import PowerEntry
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import fold, listed, matches, pick, suggest
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Refusal, Unknown
from vaelora_tracker.powers import costs, display, firing, odds, running
from vaelora_tracker.powers.branches import Question
from vaelora_tracker.powers.modifiers import acts_by_itself
from vaelora_tracker.powers.running import Use
from vaelora_tracker.powers.steps import command_of, roles_in
from vaelora_tracker.powers.text import read_power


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
    raise Unknown(f"{who.name} has no power called `{name[:60]}`.{near}")


def instead_of_use(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    after = reach(fight, table, text)
    return _named_attack(fight, table, text, needs_target=True) if after is None else after


def instead_of_casting(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    """A line that only paid for an imported creature's spell still does no more than that."""
    if table.actor is None or table.actor == SCENE or not fight[table.actor].all_powers:
        return reach(fight, table, text) if fight.offers else None
    texts = fight[table.actor].all_powers
    found = split_name(fight, text, texts)
    if found and not _is_reached(fight, table, texts[found[0]]):
        rest = tokenize(quote_names(fight, found[1]))
        if not rest or not _names_someone(Scope(fight, table), rest[0]):
            return None
    return reach(fight, table, text)


def _is_reached(fight: Fight[Any], table: Table, text: str) -> bool:
    return bool(table.chain.frames) or acts_by_itself(fight, read_power(text))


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
        return _run(fight, table, Use(actor, name, read_power(own[name])), rest)
    mine = [use for use in offered if use.owner == actor]
    if not mine and (len(offered) > 1 or (name in own and not read_power(own[name]).triggers)):
        owners = dict.fromkeys([use.owner for use in offered] + [actor] * (name in own))
        lines = [f"`{fight.holder(o).tag or 'scene'}: use {name}`" for o in owners if o is not None]
        raise Ambiguous(f"Whose {name}? Type {listed(lines, 'or')}.")
    taken = (mine or offered)[0]
    table.actor, chain.keeps_offers = taken.owner, True
    left = tuple(o for o in fight.offers if (o.owner, o.power) != (taken.owner, name))
    return _run(replace(fight, offers=left), table, taken, rest, is_offer=True)


def _run(fight: Fight[C], table: Table, use: Use, rest: str, *, is_offer: bool = False) -> Fight[C]:
    ruleset, who = table.ruleset, fight.holder(use.owner)
    if use.owner != SCENE and not is_offer and not table.chain.frames:
        check_actor(fight, use.owner)
    if use.power.always:
        raise Illegal(f"{use.name} is always in force, and there is nothing to use.")
    if table.chain.is_running(use.owner, use.name):
        raise Illegal(f"{use.name} is running already, and cannot use itself.")
    if use.owner != SCENE and use.name in ruleset.named_attacks(who):
        use = use._replace(as_attack=_is_plain_attack(fight, table, use))
    use = firing.with_target(fight, table, _with_words(Scope(fight, table), use, rest))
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
    is_one = is_one and tests[running.first_test(ruleset, power)] == "attack"
    return is_one and not is_priced


def _with_words(scope: Scope, use: Use, rest: str) -> Use:
    """Sort out what follows the name: whom it is for, answers, and words for the first test."""
    fight, table = scope
    ruleset, steps = table.ruleset, use.power.steps
    first = (
        command_of(ruleset, steps[running.first_test(ruleset, use.power)].line) if steps else None
    )
    asks = any(isinstance(branch, Question) for step in steps for branch in step.branches)
    needed = {role for step in steps for role in roles_in(ruleset, step)}
    role = "target" if running.needs_target(ruleset, use.power) else "ally" * ("ally" in needed)
    words, answers, named = [], [], None
    for token in tokenize(quote_names(fight, rest)):
        word = fold(token.raw)
        if word == "secret" and not is_exactly(fight, word):
            table.secret = True
        elif asks and word in ("yes", "no"):
            answers.append(word)
        elif role and named is None and not _is_word_of(fight, first and first.verb, token):
            named = roles.find(
                scope, token.raw, absent=first is not None and first.verb.name == "back"
            )
        elif role or not is_exactly(fight, word) or roles.find(scope, token.raw) != (use.owner,):
            words.append(token.raw)
    is_only_told = all(step.verb in ("say", "like") for step in steps)
    if is_only_told and len(words) == 1 and _names_someone(scope, tokenize(words[0])[0]):
        words = []
    if words and not (
        first and (first.verb.test or first.verb.name == "use" or first.text.endswith(" any"))
    ):
        takes = "only a target, with commas in a list" if role else "no target and no words"
        raise Malformed(f"`{words[0][:60]}` is left over: {use.name} takes {takes}.")
    cast = {**use.roles, role: named} if named else use.roles
    return use._replace(roles=cast, words=" ".join(words), answers=tuple(answers))


def _is_word_of(fight: Fight[Any], verb: Verb | None, token: Token) -> bool:
    if token.setting:
        return True
    fits = verb is not None and any(arg.is_word and arg.fits(token.raw) for arg in verb.args)
    return fits and not is_exactly(fight, token.raw)


def _names_someone(scope: Scope, token: Token) -> bool:
    try:
        return not token.setting and not token.raw.isdigit() and bool(roles.find(scope, token.raw))
    except Refusal:
        return False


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
    is_aimed = bool(rest) and _names_someone(Scope(fight, table), rest[0])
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


def instead_of_attack(fight: Fight[C], table: Table, text: str) -> Fight[C] | None:
    """`attack WHO NAME`, or the usual attack, where the actor has a power of that name."""
    if table.actor is None or table.actor == SCENE or not (texts := fight[table.actor].all_powers):
        return None
    who, verb = fight[table.actor], table.ruleset.powers.verbs.get("attack")
    tokens = tokenize(quote_names(fight, text))
    words = [t.raw for t in tokens if _is_word_of(fight, verb, t) or fold(t.raw) == "secret"]
    target, *named = [t.raw for t in tokens if t.raw not in words] or [""]
    attacks, typed = table.ruleset.named_attacks(who, words), unquote(" ".join(named))
    usable = [
        name
        for name, power in texts.items()
        if not table.chain.is_running(who.id, name)
        and _is_reached(fight, table, power)
        and not read_power(power).always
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
    return _run(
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


def names_to_use(scope: Scope) -> list[tuple[str, str]]:
    """For Tab: the offers, and then the actor's powers and attacks, each with a note."""
    fight, table = scope
    actor: Id | None = fight.active if table.actor is None else table.actor
    found = [(one.offer.power, one.text) for one in display.waiting_offers(table.ruleset, fight)]
    if actor is not None:
        who = fight.holder(actor)
        rows = dict(display.sheet_rows(table.ruleset, who))
        found += [
            (one.name, rows[one.name]) for one in display.powers_of(who) if not one.power.always
        ]
        if actor != SCENE:
            found += [(name, "An attack") for name in table.ruleset.named_attacks(who) if name]
    return [(quote(name), note) for name, note in found]
