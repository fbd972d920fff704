"""Finds and starts the power that `use`, `cast`, `feat` or `attack` names."""

from collections.abc import Iterable, Sequence
from typing import Any

from vaelora_tracker.engine import reactions
from vaelora_tracker.engine.fight import SCENE, C, Combatant, Fight
from vaelora_tracker.engine.library import PowerEntry
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Part
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, matches, nearest, pick, suggest
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed, Refusal, Unknown
from vaelora_tracker.language import roles
from vaelora_tracker.language.action import Action, read_action
from vaelora_tracker.language.names import is_exactly, quote_names
from vaelora_tracker.language.step import check_actor, run_command
from vaelora_tracker.language.tokens import quote, split_setting, unquote
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.powers import costs, limits, preview, runner, steps
from vaelora_tracker.powers.branches import Use
from vaelora_tracker.powers.outline import Outline, command_of, outline_of
from vaelora_tracker.powers.text import INSIDE_A_BLOW, Cost, State, YesNo, read_power

Words = Sequence[str]


def use(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    """Uses a power or a named attack, in a system that has no `use` of its own."""
    action = read_action(f"use {text}")
    if (after := _power_or_attack(fight, table, action)) is not None:
        return after
    raise _no_such_power(fight, table, action)


def cast(fight: Fight[C], table: Table, *, text: str) -> Fight[C]:
    """Uses a power, or else logs a spell that is on nobody's sheet, for the main action."""
    action = read_action(f"cast {text}")
    if (after := _power_or_attack(fight, table, action)) is not None:
        return after
    actor, words = table.actor, list(_with_names_whole(fight, action.words))
    if actor is None or actor == SCENE or _is_slip_in_spell(fight, table, action):
        raise _no_such_power(fight, table, action)
    check_actor(fight, actor)
    is_aimed = len(words) > 1 and names_someone(Scope(fight, table), words[-1])
    targets = roles.find(Scope(fight, table), words.pop()) if is_aimed else ()
    who, name = fight[actor], unquote(" ".join(words))
    table.warn(f"{who.name} has no power called `{name[:60]}`, so its effect is yours to play.")
    if table.ruleset.main_action:
        fight = costs.pay(fight, table, actor, [Cost(1, table.ruleset.main_action)])
    parts: list[Part] = [who, f" casts {name}"]
    for place, target in enumerate(targets):
        parts += [", " if place else " on ", fight[target]]
    table.say(*parts)
    return fight


def _power_or_attack(fight: Fight[C], table: Table, action: Action) -> Fight[C] | None:
    after = _use_named(fight, table, action)
    return _named_attack(fight, table, action, needs_target=False) if after is None else after


def _no_such_power(fight: Fight[Any], table: Table, action: Action) -> Refusal:
    name = unquote(action.words[0])
    if table.actor is None:
        owner = next((c.tag for c in fight if matches(name, c.all_powers)), "WHO")
        owner = "scene" if matches(name, fight.scene.powers) else owner
        line = f"{owner}: {action.verb} {action.text[:60]}"
        return Illegal(f"It is nobody's turn. Say who acts, as in `{line}`.")
    who = fight.holder(table.actor)
    near = suggest(name, who.all_powers)
    if matches(name, table.library.names(PowerEntry)):
        near = f" `power {who.tag or 'scene'} {name}` gives them the library's."
    return Unknown(
        f"{who.name} has no power called `{name[:60]}`.{_whose(fight, table, action) or near}"
    )


def _whose(fight: Fight[Any], table: Table, action: Action) -> str:
    """Returns a sentence on the power that was likely meant, anyone's, if there is one."""
    if table.chain.frames or not (meant := _meant_power(fight, table, action.words)):
        return ""
    who, name, rest = meant
    if why := _why_not_on_offer(fight, table, who, name):
        return f" {why}"
    line = " ".join((f"{who.tag or 'scene'}: use {quote(name)}", *rest))
    return f" For {who.name}'s {name}, type `{line[:120]}`."


def _meant_power(
    fight: Fight[Any], table: Table, words: Words
) -> tuple[Combatant, str, Words] | None:
    """Finds a power that the words begin or nearly spell: on offer, the actor's, or anyone's."""
    typed = fold(words[0]) if words and '"' not in words[0] else ""
    waiting = [one.owner for one in fight.reactions] + [one.owner for one in fight.offers]
    holders = sorted(
        (fight.scene, *fight), key=lambda c: (c.id not in waiting, c.id != table.actor)
    )
    for is_slip in (False, True):
        for who in holders:
            for name, text in who.all_powers.items():
                parts = [fold(part) for part in (name, *name.split())]
                if is_slip:
                    is_meant = len(typed) > 3 and bool(nearest(typed, parts, 0.75))
                else:
                    is_meant = typed in parts[:2] or (
                        len(typed) > 3 and bool(matches(typed, [name]))
                    )
                if is_meant and not read_power(text).is_passive:
                    rest = [word for word in words[1:] if fold(word) not in parts]
                    return who, name, rest
    return None


def _why_not_on_offer(fight: Fight[Any], table: Table, who: Combatant, name: str) -> str:
    """Says why a power that only answers a blow is not offered now; nothing for any other."""
    ruleset, power = table.ruleset, read_power(who.all_powers[name])
    if not power.triggers or any(one.when not in INSIDE_A_BLOW for one in power.triggers):
        return ""
    if any((one.owner, one.name) == (who.id, name) for one in fight.reactions):
        return ""
    why = limits.why_unready(who, name, power)
    why = why and f"not ready ({why})."
    why = why or costs.lack(ruleset, fight, who, costs.price(ruleset, who, power))
    return (
        f"{who.name}'s {name} is not on offer: {why or 'it would change nothing of the last step.'}"
    )


def _is_slip_in_spell(fight: Fight[Any], table: Table, action: Action) -> bool:
    """Whether it nearly names the actor's power or one on offer. Another's spell is no slip."""
    meant = None if table.chain.frames else _meant_power(fight, table, action.words)
    waiting = [(one.owner, one.name) for one in fight.reactions]
    waiting += [(one.owner, one.power) for one in fight.offers]
    return bool(meant and (meant[0].id == table.actor or (meant[0].id, meant[1]) in waiting))


def instead_of_cast(fight: Fight[C], table: Table, action: Action) -> Fight[C] | None:
    """Uses a power, ahead of a system's own `cast` or `feat`."""
    after = _use_named(fight, table, action)
    if after is None and _is_slip_in_spell(fight, table, action):
        raise _no_such_power(fight, table, action)
    return after


def instead_of_use(fight: Fight[C], table: Table, action: Action) -> Fight[C] | None:
    """Uses a power or a named attack, ahead of a system's own `use` for objects."""
    after = _use_named(fight, table, action)
    if after is None:
        after = _named_attack(fight, table, action, needs_target=True)
    if after is None and (whose := _whose(fight, table, action)):
        raise Ambiguous(f'{whose.strip()} For an object, type `use "{action.text[:60]}"`.')
    return after


def _use_named(fight: Fight[C], table: Table, action: Action) -> Fight[C] | None:
    """Uses the power that the action names: one on offer, or else the actor's own, if either."""
    chain, actor = table.chain, table.actor
    offered: list[Use] = []
    called: list[str] = []
    if chain.frames:
        if chain.frames[-1].is_draft:
            return fight
        actor = chain.frames[-1].owner
    else:
        offers = [one for one in fight.offers if not chain.names_actor or one.owner == actor]
        offered = [use for one in offers if (use := runner.as_use(table.ruleset, fight, one))]
        late = [one for one in fight.reactions if not chain.names_actor or one.owner == actor]
        called = [one.name for one in late if not one.is_hint]
    own = {} if actor is None else fight.holder(actor).all_powers
    names = dict.fromkeys((*own, *(use.name for use in offered), *called))
    if (found := split_name(fight, action.words, names)) is None:
        return None
    name, rest = found
    offered = [use for use in offered if use.name == name]
    mine = [use for use in offered if use.owner == actor]
    if name in called and not mine:
        reactions.call(fight, table, actor if chain.names_actor else None, name, " ".join(rest))
    if not offered:
        assert actor is not None
        return start(fight, table, Use(actor, name, read_power(own[name])), rest)
    if not mine and (len(offered) > 1 or (name in own and not read_power(own[name]).triggers)):
        owners = [*(use.owner for use in offered), *([actor] if actor and name in own else [])]
        lines = [f"`{fight.holder(o).tag or 'scene'}: use {name}`" for o in dict.fromkeys(owners)]
        raise Ambiguous(f"Whose {name}? Type {listed(lines, 'or')}.")
    taken = (mine or offered)[0]
    table.actor, chain.keeps_offers = taken.owner, True
    left = tuple(one for one in fight.offers if one is not taken.offer)
    return start(replace(fight, offers=left), table, taken, rest)


def split_name(fight: Fight[Any], words: Words, names: Iterable[str]) -> tuple[str, Words] | None:
    """Returns the name with which the words begin, and the rest. The longest whole name wins."""
    names = list(names)
    heads = [unquote(" ".join(words[:size])) for size in range(1, min(len(words), 20) + 1)]
    whole = {fold(name): name for name in names}
    for size, head in reversed(list(enumerate(heads, 1))):
        if fold(head) in whole:
            return whole[fold(head)], words[size:]
    begun = 0
    for head, word in zip(heads, words, strict=False):
        if not matches(head, names) or (begun and is_exactly(fight, word)):
            break
        begun += 1
    return (pick(heads[begun - 1], names, "power"), words[begun:]) if begun else None


def start(fight: Fight[C], table: Table, use: Use, words: Words) -> Fight[C]:
    """Runs a power that a command has named. `words` are those that followed its name."""
    ruleset, chain, who = table.ruleset, table.chain, fight.holder(use.owner)
    if use.owner != SCENE and not use.offer and not chain.frames:
        check_actor(fight, use.owner)
    if use.power.is_passive:
        raise Illegal(f"{use.name} is always in force, and there is nothing to use.")
    if chain.is_running(use.owner, use.name):
        raise Illegal(f"{use.name} is running already, and cannot use itself.")
    outline = outline_of(ruleset, use.power)
    if outline.needs_moment and use.power.triggers and not chain.frames:
        why = _why_not_on_offer(fight, table, who, use.name)
        raise Illegal(
            f"{why or f'{use.name} has nothing to answer just now.'} "
            f"`using={quote(use.name)}` on a command takes it ahead of time."
        )
    if not chain.frames and (why := _why_not_on_offer(fight, table, who, use.name)):
        table.warn(f"{why} It is used now, and no blow already struck is changed.")
    # As a step of another power it has been paid for, and so has its attack.
    pays = use.owner != SCENE and not chain.is_free(use.owner)
    if pays and outline.is_one_attack and use.name in ruleset.named_attacks(who):
        # A power named for an attack is that attack with riders, and costs what the attack does.
        is_priced = use.power.triggers or costs.names_an_action(ruleset, who, use.power)
        use = use._replace(as_attack=not is_priced)
    use = steps.with_target(fight, table, with_typed_words(Scope(fight, table), use, words))
    if outline.reaches_groups and steps.lacks_anyone(fight, table, use, outline.steps):
        groups = {one.word for step in outline.steps if not step.follows_test for one in step.who}
        raise roles.Nobody(
            f"{use.name} has nobody to reach: {listed([f'`{word}`' for word in sorted(groups)])} "
            "is nobody just now."
        )
    if not chain.frames:
        table.foresee_all(lambda is_brief: preview.parts(fight, table, use, is_brief))
    return runner.run(fight, table, use)


def with_typed_words(scope: Scope, use: Use, words: Words) -> Use:
    """Sorts out what follows the name: whom it is for, a slot, answers, and words for its steps."""
    if not words:
        return use
    fight, table = scope
    outline = outline_of(table.ruleset, use.power)
    questions = {
        str(branch).removeprefix("if not ").removeprefix("if ")
        for branch in use.power.branches
        if isinstance(branch, YesNo) or (isinstance(branch, State) and branch.is_flanking)
    }
    wanted = _roles_to_name(outline, use)
    named, left, answers, slot = dict(use.roles), [], list[str](), ""
    for word in _with_names_whole(fight, words):
        folded, is_name = fold(word), is_exactly(fight, word)
        if folded == "secret" and not is_name:
            table.secret = True
        elif folded in ("yes", "no") and len(answers) < len(questions):
            answers.append(folded)
        elif folded in costs.SLOTS and not is_name and not slot:
            slot = _checked_slot(use, folded)
        elif wanted and (is_name or _may_be_name(scope, outline, word)):
            absent = outline.has_verb("back")
            named[wanted.pop(0)] = roles.find(scope, word, absent=absent)
        elif any(steps.takes(scope, step, word) for step in outline.steps):
            left.append(word)
        elif outline.takes_target or not is_name or roles.find(scope, word) != (use.owner,):
            raise _left_over(scope, use, outline, word)
    return use._replace(roles=named, words=tuple(left), answers=tuple(answers), slot=slot)


def _roles_to_name(outline: Outline, use: Use) -> list[str]:
    """Returns the roles that names in the command stand for, in order."""
    wanted = ["target"] if outline.takes_target else ["ally"] if "ally" in outline.roles else []
    if "another" not in outline.roles:
        return wanted
    is_known = use.is_triggered or use.offer
    return [*(role for role in wanted if not (is_known and use.roles.get(role))), "another"]


def _may_be_name(scope: Scope, outline: Outline, word: str) -> bool:
    """Whether a word may be a name: it is no word of a test's, nor only a weapon's."""
    if any(is_word_of(scope.fight, step.verb, word) for step in outline.steps if step.verb.test):
        return False
    is_taken = any(steps.takes(scope, one, word) for one in outline.steps if one.verb.name != "use")
    return not split_setting(word) and (not is_taken or names_someone(scope, word))


def _checked_slot(use: Use, slot: str) -> str:
    least = costs.slot_level(use.power.costs)
    if not least:
        raise Malformed(f"`{slot}` is left over: {use.name} takes no slot.")
    if costs.SLOTS.index(slot) + 1 < least:
        raise Illegal(f"{use.name} needs a slot of level {least} or more.")
    return slot


def _left_over(scope: Scope, use: Use, outline: Outline, word: str) -> Malformed:
    args = [arg for step in outline.steps if step.verb.test for arg in step.verb.args]
    known = [one for arg in args if arg.is_word for one in arg.options(scope)]
    near = suggest(word, [one if isinstance(one, str) else one.text for one in known])
    if outline.takes_target and names_someone(scope, word):
        near = " A list takes commas."
    takes = "only a target, with commas in a list" if outline.takes_target else "no target"
    why = f"no step of {use.name} takes it." if args else f"{use.name} takes {takes}."
    return Malformed(f"`{word[:60]}` is left over: {why}{near if args else ''}")


def _with_names_whole(fight: Fight[Any], words: Words) -> Words:
    """Returns the words, with each name that was typed with its spaces as one."""
    if len(words) < 2:
        return words
    return read_action(f"use {quote_names(fight, ' '.join(words))}").words


def is_word_of(fight: Fight[Any], verb: Verb, word: str) -> bool:
    if split_setting(word):
        return True
    return any(arg.is_word and arg.fits(word) for arg in verb.args) and not is_exactly(fight, word)


def names_someone(scope: Scope, word: str) -> bool:
    try:
        return not split_setting(word) and not word.isdigit() and bool(roles.find(scope, word))
    except Refusal:
        return False


# Attacks that are powers, and powers' words for attacks


def instead_of_attack(fight: Fight[C], table: Table, action: Action) -> Fight[C] | None:
    """Uses the actor's power for `attack WHO NAME`, or for the usual attack, if it has one."""
    if table.actor is None or table.actor == SCENE:
        return None
    ruleset, who = table.ruleset, fight[table.actor]
    if not who.all_powers and not table.chain.frames:
        return None
    usable = [
        name
        for name, text in who.all_powers.items()
        if not read_power(text).is_passive and not table.chain.is_running(who.id, name)
    ]
    verb, typed_words = ruleset.powers.verbs.get("attack"), action.words
    words = [w for w in typed_words[1:] if is_word_of(fight, verb, w) or fold(w) == "secret"]
    if len(words) < len(typed_words) - 1 or (
        typed_words and is_word_of(fight, verb, typed_words[0])
    ):
        typed_words = tuple(_with_names_whole(fight, typed_words))
        words = [w for w in typed_words if is_word_of(fight, verb, w) or fold(w) == "secret"]
    target, *named = [word for word in typed_words if word not in words] or [""]
    attacks, typed = ruleset.named_attacks(who, words), unquote(" ".join(named))
    if typed and not matches(typed, attacks) and fold(typed) not in map(fold, usable):
        qualities = [word for word in named if fold(word) in ruleset.attack_qualities]
        words += qualities
        typed = unquote(" ".join(word for word in named if word not in qualities))
    name = _attack_meant(typed, list(attacks), usable)
    power = next((one for one in usable if fold(one) == fold(name)), None)
    if power is None or (not typed and read_power(who.all_powers[power]).triggers):
        # Where a system picks an attack by other words than its name, those are put in.
        is_renamed = typed and name in attacks and fold(unquote(attacks[name])) != fold(name)
        said = [target, attacks[name], *words] if is_renamed else action.words
        if not table.chain.frames:
            table.foresee(lambda: _attack_in_all(fight, table, who, said), warns=False)
        return _attack(fight, table, said) if is_renamed else None
    if table.chain.frames and table.chain.frames[-1].is_draft:
        return fight
    words = [
        word
        for word in words
        if fold(word) != fold(attacks.get(name, "")) and not word.lower().startswith("with=")
    ]
    use = Use(who.id, power, read_power(who.all_powers[power]))
    return start(fight, table, use, [word for word in (target, *words) if word])


def _attack_in_all(fight: Fight[Any], table: Table, who: Combatant, words: Words) -> str:
    if not preview.has_riding_powers(table.ruleset, who):
        return ""
    return preview.in_all(fight, table, lambda fight, table: _attack(fight, table, words))


def _attack_meant(typed: str, attacks: Sequence[str], powers: Sequence[str]) -> str:
    """Returns the attack or the power that is meant; nothing if the verb must sort it out."""
    if not typed:
        return next(iter(attacks), "")
    if exact := [name for name in (*attacks, *powers) if fold(name) == fold(typed)]:
        return exact[0]
    if found := matches(typed, attacks):
        return found[0] if len(found) == 1 else ""
    return pick(typed, powers, "power") if matches(typed, powers) else ""


def _named_attack(
    fight: Fight[C], table: Table, action: Action, *, needs_target: bool
) -> Fight[C] | None:
    if table.actor is None or table.actor == SCENE:
        return None
    attacks = table.ruleset.named_attacks(fight[table.actor])
    try:
        found = split_name(fight, action.words, filter(None, attacks))
    except Ambiguous:
        if needs_target:
            return None
        raise
    if found is None:
        return None
    rest = _with_names_whole(fight, found[1])
    is_aimed = bool(rest) and names_someone(Scope(fight, table), rest[0])
    if needs_target and not is_aimed:
        return None
    return _attack(fight, table, [*rest[:is_aimed], attacks[found[0]], *rest[is_aimed:]])


def _attack(fight: Fight[C], table: Table, words: Words) -> Fight[C]:
    command = command_of(table.ruleset, Action.of("attack", *words))
    return run_command(fight, command._replace(secret=table.secret), table, redirects=False)
