"""What Tab offers in `use`, `count`, and the commands that can reach a power or a zone."""

import re

from vaelora_tracker.engine.fight import SCENE, Combatant
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.args import people
from vaelora_tracker.language.completion import narrow
from vaelora_tracker.language.roles import zones
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Completion, Scope, Suggestion
from vaelora_tracker.powers import display, outline, using
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import PERIODS, read_power
from vaelora_tracker.powers.text_completion import starting


def in_use(scope: Scope, text: str) -> Completion:
    """`text` follows `use`."""
    names = [Suggestion(*one) for one in _names_to_use(scope)]
    try:
        found = using.split_name(scope.fight, text, [name.text.strip('"') for name in names])
    except Refusal:
        found = None
    if found is None or not (found[1] or text.endswith(" ")):
        typed = fold(text.strip('"'))
        begun = [name for name in names if fold(name.text.strip('"')).startswith(typed)]
        return Completion(
            0, list({name.text: name for name in begun or narrow(text, names)}.values())
        )
    typed = re.split(r"[ ,]", text)[-1]
    if len(found[1].split()) > bool(typed) and not text.removesuffix(typed).rstrip().endswith(","):
        return Completion(len(text) - len(typed), starting(typed, _test_words(scope, found[0])))
    lists = [
        "enemies",
        "allies",
        "party",
        "foes",
        *(quote(f"@{zone}") for zone in zones(scope.fight)),
    ]
    options = narrow(typed, [*people(scope), *lists]) or narrow(
        typed, people(scope), by_detail=True
    )
    return Completion(len(text) - len(typed), options)


def _test_words(scope: Scope, name: str) -> list[Suggestion]:
    """Those that the first test of the actor's power takes, such as `dodge`."""
    ruleset, actor = scope.table.ruleset, _actor(scope)
    power = read_power(text) if actor and (text := actor.all_powers.get(name)) else None
    if power is None or not power.steps:
        return []
    verb = command_of(ruleset, power.steps[outline.first_test(ruleset, power)].line).verb
    words = [arg for arg in verb.args if arg.is_word and verb.test]
    return narrow("", [option for arg in words for option in arg.options(scope)])


def in_attack(scope: Scope, text: str) -> Completion:
    """`text` follows `attack`. After the target, a power's name may come."""
    _, space, typed = text.rpartition(" ")
    actor = _actor(scope)
    powers = display.powers_of(actor) if actor and space and "=" not in typed else ()
    names = [Suggestion(quote(one.name), "A power") for one in powers if not one.power.always]
    return Completion(len(text) - len(typed), starting(typed, names))


def in_move(scope: Scope, text: str) -> Completion:
    typed = text.rpartition(" ")[2]
    places = [quote(f"@{zone}") for zone in zones(scope.fight) if typed[:1] in ("", "@")]
    return Completion(len(text) - len(typed), starting(typed, list(map(Suggestion, places))))


def in_count(scope: Scope, text: str) -> Completion:
    """`text` follows `count WHO`."""
    if not any(map(str.isdigit, text)):
        held = {name: None for who in (scope.fight.scene, *scope.fight) for name in who.counters}
        return Completion(0, narrow(text, held))
    typed = text.rpartition(" ")[2]
    return Completion(
        len(text) - len(typed), starting(typed, [Suggestion(f"per={per}") for per in PERIODS])
    )


def _actor(scope: Scope) -> Combatant | None:
    actor = scope.fight.active if scope.table.actor is None else scope.table.actor
    return None if actor is None else scope.fight.holder(actor)


def _names_to_use(scope: Scope) -> list[tuple[str, str]]:
    """The offers, and then the actor's powers and attacks, each with a note."""
    fight, table = scope
    found = [(one.offer.power, one.text) for one in display.waiting_offers(table.ruleset, fight)]
    if who := _actor(scope):
        rows = dict(display.sheet_rows(table.ruleset, who))
        found += [
            (one.name, rows[one.name]) for one in display.powers_of(who) if not one.power.always
        ]
        if who.id != SCENE:
            found += [(name, "An attack") for name in table.ruleset.named_attacks(who) if name]
    return [(quote(name), note) for name, note in found]
