"""One use of a power: whose it is, whom it is for, and the words that were typed with it."""

from types import MappingProxyType
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed, Refusal
from vaelora_tracker.language import roles
from vaelora_tracker.language.names import is_exactly, quote_names
from vaelora_tracker.language.roles import Nobody
from vaelora_tracker.language.targets import choose_among
from vaelora_tracker.language.tokens import Token, tokenize
from vaelora_tracker.language.verb import Scope, Verb
from vaelora_tracker.powers import outline
from vaelora_tracker.powers.branches import Question
from vaelora_tracker.powers.branching import Roles
from vaelora_tracker.powers.steps import command_of, roles_in
from vaelora_tracker.powers.text import Power


class Use(NamedTuple):
    owner: Id
    name: str
    power: Power
    roles: Roles = MappingProxyType({})
    words: str = ""
    """What was left over in the command, for its first test."""
    answers: tuple[str, ...] = ()
    """`yes` or `no` for each of its questions, as far as they were given."""
    is_triggered: bool = False
    as_attack: bool = False
    """Its first attack is paid for as any attack is, and the power takes no action of its own."""


def with_typed_words(scope: Scope, use: Use, rest: str) -> Use:
    """Sort out what follows the name: whom it is for, answers, and words for the first test."""
    fight, table = scope
    ruleset, steps = table.ruleset, use.power.steps
    first = (
        command_of(ruleset, steps[outline.first_test(ruleset, use.power)].line) if steps else None
    )
    asks = any(isinstance(branch, Question) for step in steps for branch in step.branches)
    needed = {role for step in steps for role in roles_in(ruleset, step)}
    role = "target" if outline.needs_target(ruleset, use.power) else "ally" * ("ally" in needed)
    words, answers, named = [], [], None
    for token in tokenize(quote_names(fight, rest)):
        word = fold(token.raw)
        if word == "secret" and not is_exactly(fight, word):
            table.secret = True
        elif asks and word in ("yes", "no"):
            answers.append(word)
        elif role and named is None and not is_word_of(fight, first and first.verb, token):
            named = roles.find(
                scope, token.raw, absent=first is not None and first.verb.name == "back"
            )
        elif role or not is_exactly(fight, word) or roles.find(scope, token.raw) != (use.owner,):
            words.append(token.raw)
    is_only_told = all(step.verb in ("say", "like") for step in steps)
    if is_only_told and len(words) == 1 and names_someone(scope, tokenize(words[0])[0]):
        words = []
    if words and not (
        first and (first.verb.test or first.verb.name == "use" or first.text.endswith(" any"))
    ):
        takes = "only a target, with commas in a list" if role else "no target and no words"
        raise Malformed(f"`{words[0][:60]}` is left over: {use.name} takes {takes}.")
    cast = {**use.roles, role: named} if named else use.roles
    return use._replace(roles=cast, words=" ".join(words), answers=tuple(answers))


def is_word_of(fight: Fight[Any], verb: Verb | None, token: Token) -> bool:
    if token.setting:
        return True
    fits = verb is not None and any(arg.is_word and arg.fits(token.raw) for arg in verb.args)
    return fits and not is_exactly(fight, token.raw)


def names_someone(scope: Scope, token: Token) -> bool:
    try:
        return not token.setting and not token.raw.isdigit() and bool(roles.find(scope, token.raw))
    except Refusal:
        return False


def with_target(fight: Fight[Any], table: Table, use: Use) -> Use:
    """Ask whom it is for, if it needs someone and has nobody."""
    ruleset, who = table.ruleset, fight.holder(use.owner)
    needs = {
        "ally": any("ally" in roles_in(ruleset, step) for step in use.power.steps),
        "target": outline.needs_target(ruleset, use.power),
    }
    for role in [
        role for role, is_needed in needs.items() if is_needed and not use.roles.get(role)
    ]:
        is_for_friend = role == "ally" or outline.helps(ruleset, use.power)
        some = [c for c in fight.present if (c.in_party == who.in_party) == is_for_friend]
        some = [c for c in some if not (ruleset.is_dead if is_for_friend else ruleset.is_down)(c)]
        if is_for_friend:
            some.sort(key=lambda c: (c.id == who.id) == (role == "ally"))
        if not some:
            raise Nobody(f"Nobody is left for {use.name}. Name a target.")
        text = f"{who.name}, {use.name}: which {role}?"
        chosen = choose_among(fight, table, some, text, is_recalled=not use.is_triggered)
        use = use._replace(roles={**use.roles, role: (chosen,)})
    return use
