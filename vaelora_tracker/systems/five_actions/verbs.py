"""The commands of five actions."""

from functools import partial

from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import pick, read_list, read_number
from vaelora_tracker.language import args
from vaelora_tracker.language.shared.places import move_verb
from vaelora_tracker.language.verb import Scope, TrailingResult, Verb
from vaelora_tracker.systems.five_actions import actions, attacks, rolls, wounds
from vaelora_tracker.systems.five_actions.rolls import Slant
from vaelora_tracker.systems.five_actions.sheet import SKILLS

_EDGES = ("adv", "dis", "invoke")


def _read_slant(scope: Scope, text: str) -> Slant:
    parts = read_list(text)
    words = {pick(part, _EDGES, "word") for part in parts if not args.is_number(part)}
    numbers = [read_number(n, "A modifier", -limits.NUMBER) for n in parts if args.is_number(n)]
    return Slant("adv" in words, "dis" in words, "invoke" in words, sum(numbers))


def _weapons(scope: Scope) -> list[str]:
    return [weapon.name for unit in scope.fight for weapon in unit.weapons]


def _skills(scope: Scope) -> list[str]:
    return [*SKILLS, *(skill for unit in scope.fight for skill in unit.skills)]


_RESULT = TrailingResult(lambda attacker: 1)
_TEXT = (args.optional(args.text()),)
_SLANT = (*map(args.flag, _EDGES), args.modifier())
_ATTACK = (
    args.optional(args.who()),
    args.optional(args.phrase("name", "WEAPON", options=_weapons)),
    args.word("skill", "shoot", "fight"),
    args.word("defence", *attacks.DEFENCES),
    args.flag("free"),
    *_SLANT,
    args.key(
        "defender", args.value("defender", "adv|dis|invoke|±N", _read_slant, lambda _: _EDGES)
    ),
)

VERBS = (
    Verb(
        "attack",
        attacks.attack,
        "Attack; the nth of a turn costs n actions. With `free` the defender saves their reaction.",
        (*_ATTACK, args.flag("unarmed"), args.flag("second", "offhand")),
        ("a",),
        "a raider dodge = 9 / 4 / 5",
        acts=True,
        result=_RESULT,
        test="attack",
    ),
    Verb(
        "offhand",
        partial(attacks.attack, second=True),
        "Follow an attack with the second weapon: no action, the same Stamina, disadvantage.",
        _ATTACK,
        ("o",),
        test="attack",
        sentence="strike {who} with the off hand",
        acts=True,
        result=_RESULT,
    ),
    move_verb(actions.move, "Move; the nth of a turn costs n actions.", ("m",)),
    Verb(
        "feat",
        actions.feat,
        "Use a feat, for an action and its Stamina.",
        (args.phrase("name"), args.number("stamina", "STAMINA")),
        example="feat shield bash 2",
        acts=True,
    ),
    Verb("item", actions.item, "Use an item, for an action.", _TEXT, acts=True),
    Verb("stand", actions.stand, "Get up from prone, for an action.", acts=True),
    Verb("pickup", actions.pick_up, "Pick up a lost weapon, for an action.", acts=True),
    Verb(
        "invoke",
        actions.invoke,
        "Spend 1 Inspiration for advantage on the next roll.",
        (args.optional(args.text(shown="TRAIT")),),
        acts=True,
    ),
    Verb(
        "check",
        rolls.check,
        "Roll a skill, less the stacks of Wounded. It takes no action.",
        (
            args.who(),
            args.optional(replace(args.value("terms", "SKILL", options=_skills), form="dice")),
            args.difficulty("difficulty", "dr"),
            *_SLANT,
        ),
        example="check wren dexterity+1 dr8",
        aside=True,
        test="check",
    ),
    Verb(
        "day",
        wounds.day,
        "Let a day pass: one stack of Wounded goes, and Stamina and Inspiration refill.",
        (args.optional(args.number("days", "DAYS", 1, limits.ROUNDS)),),
    ),
)
