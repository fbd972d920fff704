"""Vala's own commands."""

import re
from functools import partial

from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.amounts import DAMAGE_TYPE, TYPES
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, TrailingResult, Verb
from vaelora_tracker.systems.vala import (
    attacks,
    checks,
    health,
    movement,
    seismic,
    tactics,
    weapons,
)
from vaelora_tracker.systems.vala.damage_types import warner
from vaelora_tracker.systems.vala.sheet import ABILITIES, SENSES, SKILLS, Damage
from vaelora_tracker.systems.vala.turn import Cost


def _attack_names(scope: Scope) -> list[Suggestion]:
    """The actor's; when a line may be acting for someone else, everyone's follow."""
    actor = scope.fight.active if scope.table.actor is None else scope.table.actor
    everyone = sorted(scope.fight, key=lambda who: who.id == actor)
    named = {a.name: f"{c.name}: {weapons.write_attack(a)}" for c in everyone for a in c.attacks}
    own = [] if actor is None else [attack.name for attack in scope.fight[actor].attacks]
    return [Suggestion(name, named[name]) for name in dict.fromkeys((*own, *named))]


def _read_feet(scope: Scope, text: str) -> int:
    return read_number(re.sub(r"(?<=[0-9])(ft\.?|feet|')$", "", text.lower()), "The distance")


def _read_damage(scope: Scope, text: str) -> tuple[Damage, ...]:
    if damage := weapons.read_damage(text, scope.table.library, warner(scope.table)):
        return damage
    raise Malformed("`damage=` needs dice or a number, as in `damage=8d6`.")


def _spelled(name: str, *words: str) -> Arg:
    """A flag with other spellings, of which help and completion show the first."""
    flag = args.word(name, *words, shown=words[0])
    return replace(flag, read=lambda scope, raw: True, options=lambda scope: words[:1])


_TEXT = (args.optional(args.text()),)
_WHO = args.optional(args.who())
_FEET = args.value("feet", "FEET", _read_feet)
_DC = replace(
    args.difficulty("dc", "dc"),
    fits=lambda text: bool(re.fullmatch("d[cr]=?[0-9]+", text.lower())),
    read=lambda scope, raw: read_number(raw.lower().lstrip("dcr="), "The DC"),
    key="dc",
)
_EDGE = (
    _spelled("adv", "adv", "advantage"),
    _spelled("dis", "dis", "disadvantage", "disadv"),
    args.modifier(),
)
_DAMAGE = (
    args.key("damage", args.value("damage", "DICE", _read_damage)),
    args.key("type", DAMAGE_TYPE),
)
_QUICK = args.word("cost", "bonus")
_HIT_POINTS = replace(TYPES, shown="hp", options=lambda scope: ())
_NONLETHAL = args.flag("nonlethal")

_ATTACK = (
    _WHO,
    args.optional(args.words("name", "NAME", lambda scope, raw: unquote(raw), _attack_names)),
    args.word("range", "ranged", "melee"),
    *_EDGE,
    *map(args.flag, ("power", "evasive", "lunge", "disarm", "offhand")),
    args.word("cost", "opportunity", "riposte", "reaction", "bonus", "free"),
    *map(args.flag, ("parry", "rollwith", "take")),
    _NONLETHAL,
    args.word("distance", "close", "far"),
    args.flag("unafraid"),
    args.key("hit", args.number("hit", "±N", -limits.NUMBER)),
    *_DAMAGE,
)


def _other(name: str, does: str, cost: Cost, help: str, *aliases: str) -> Verb:
    run = partial(tactics.other, does=does, cost=cost)
    return Verb(name, run, help, _TEXT, aliases, acts=True)


VERBS = (
    Verb(
        "attack",
        attacks.attack,
        "Attack: d20 against AC, then damage. `help tactics` lists what the words do.",
        _ATTACK,
        ("a",),
        "a orc power parry = 12 / 5",
        acts=True,
        result=TrailingResult(),
    ),
    Verb(
        "damage",
        checks.damage,
        "Deal a number, or dice rolled once, through resistances and weaknesses.",
        (
            args.targets(),
            args.amount(),
            TYPES,
            args.flag("half"),
            args.word("critical", "critical", "crit", shown="critical"),
            _NONLETHAL,
        ),
        ("d",),
        "d o1,o2 2d6 fire",
    ),
    Verb(
        "heal",
        checks.heal,
        "Heal a number, or dice rolled once; with `temp`, give temporary hit points.",
        (args.targets(), args.amount(), _HIT_POINTS, _spelled("temp", "temp", "temporary", "thp")),
        ("h",),
    ),
    Verb(
        "drain",
        checks.drain,
        "Lower the maximum hit points until `rest`. At 0 they die.",
        (args.targets(), args.amount()),
    ),
    Verb(
        "rest",
        health.rest,
        "Fill hit points and mana, and all that comes back each day. Alone, it is for everyone.",
        (args.optional(args.whos(absent=True)),),
    ),
    Verb(
        "check",
        checks.check,
        "Roll an ability or a skill, against a DC or in a contest. It takes no action.",
        (
            args.whos(),
            args.phrase("what", "ABILITY|SKILL", options=lambda _: (*ABILITIES, *SKILLS)),
            _DC,
            *_EDGE,
            args.word("sense", *SENSES),
            args.flag("unafraid"),
            args.key("vs", args.who("vs")),
            args.key("on", args.who("on")),
        ),
        example="check ana wis dc12",
        aside=True,
    ),
    Verb(
        "save",
        checks.save,
        "Roll saving throws. With `damage=`, a success takes half, or none with `negates`.",
        (
            args.whos(),
            args.phrase("what", "ABILITY|death", options=lambda _: (*ABILITIES, "death")),
            _DC,
            *_EDGE,
            *_DAMAGE,
            args.flag("negates"),
        ),
        example="save foes dex dc15 damage=4d6 type=fire",
        aside=True,
    ),
    Verb(
        "cast",
        tactics.cast,
        "Cast a spell, for the action and its mana.",
        (
            args.phrase("name"),
            args.optional(args.number("mana", "MANA")),
            args.key("mana", args.number("mana")),
            args.word("cost", "bonus", "reaction"),
            args.flag("unwoven"),
        ),
        example="cast ember lance 3",
        acts=True,
    ),
    Verb(
        "move",
        movement.move,
        "Move some feet of this turn's speed.",
        (_FEET, *_TEXT),
        example="move 15",
        acts=True,
        rolls_text=True,
    ),
    Verb("stand", movement.stand, "Get up from prone, for half one's speed.", acts=True),
    Verb(
        "dash",
        movement.dash,
        "Spend the action to move as far again.",
        (replace(_FEET, optional=True, fits=lambda text: text[:1].isdigit()), _QUICK),
        acts=True,
    ),
    Verb(
        "disengage",
        movement.disengage,
        "Spend the action to provoke no opportunity attack this turn.",
        (_QUICK,),
        acts=True,
    ),
    Verb(
        "dodge",
        tactics.dodge,
        "Spend the action to put attacks at disadvantage until one's next turn.",
        (_QUICK,),
        acts=True,
    ),
    Verb(
        "assist",
        tactics.assist,
        "Help: an ally's next attack or check has advantage. A second name is the foe it is for.",
        (args.who(), args.optional(args.who("against"))),
        acts=True,
    ),
    Verb(
        "sneak",
        tactics.sneak,
        "Hide: Stealth against the Perception of WHO, or of the keenest opponent.",
        (_WHO, _QUICK, *_EDGE),
        acts=True,
    ),
    Verb(
        "search",
        tactics.search,
        "Spend the action on a Perception or Investigation check.",
        (
            args.optional(args.phrase("what", "TEXT")),
            args.word(
                "skill",
                *("perception", "investigation", "wis", "int", "wisdom", "intelligence"),
                shown="wis|int",
            ),
            _DC,
            *_EDGE,
        ),
        acts=True,
    ),
    Verb(
        "feint",
        tactics.feint,
        "Spend the bonus action for advantage on the next attack on WHO.",
        (_WHO,),
        acts=True,
    ),
    Verb(
        "allout",
        tactics.all_out,
        "Spend the whole turn so that everyone may attack a pinned target with their reaction.",
        (_WHO,),
        ("all-out",),
        acts=True,
    ),
    _other("use", "uses an object", "action", "Spend the action on an object."),
    _other("improvise", "improvises", "action", "Spend the action on anything else."),
    _other("bonus", "takes a bonus action", "bonus", "Spend the bonus action."),
    _other("react", "reacts", "reaction", "Spend the reaction."),
    Verb(
        "interact",
        tactics.interact,
        "Spend the turn's free interaction; alone, it picks up a dropped weapon.",
        _TEXT,
        acts=True,
    ),
    Verb(
        "escape",
        movement.escape,
        "Spend the action on a Strength contest against the grappler, or on a status's `escape=`.",
        (_WHO, *_EDGE),
        acts=True,
    ),
    Verb(
        "extinguish",
        tactics.extinguish,
        "Spend the action to stop burning, or to put WHO out.",
        (_WHO,),
        acts=True,
    ),
    Verb(
        "stabilize",
        tactics.stabilize,
        "Spend the action on first aid for the dying: Medicine, DC 10. `magic` needs no roll.",
        (args.who(), args.flag("magic"), *_EDGE),
        ("stabilise",),
        acts=True,
    ),
    Verb("seismic", seismic.strike, "Roll on the seismic table for a victim.", (args.who(),)),
)
