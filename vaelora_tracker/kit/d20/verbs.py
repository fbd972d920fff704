"""The commands that all d20 games share, and the parts from which a game builds its own."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from vaelora_tracker import limits
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.d20 import actions, checks, movement, weapons
from vaelora_tracker.kit.d20.damage_types import command_type_reader
from vaelora_tracker.kit.d20.sheet import ABILITIES, SENSES, SKILLS, Cost, Fight
from vaelora_tracker.kit.d20.weapons import Damage
from vaelora_tracker.language import args
from vaelora_tracker.language.amounts import DAMAGE_TYPE, TYPES
from vaelora_tracker.language.shared.places import move_verb
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Arg, Scope, Suggestion, TrailingResult, Verb


def _attack_names(scope: Scope) -> list[Suggestion]:
    """The actor's attacks; since a line may be acting for someone else, everyone's follow."""
    actor = scope.fight.active if scope.table.actor is None else scope.table.actor
    everyone = sorted(scope.fight, key=lambda who: who.id == actor)
    named = {
        a.name: f"{c.name}: {weapons.write_attack(a)}" for c in everyone for a in c.all_attacks
    }
    own = [] if actor is None else [attack.name for attack in scope.fight[actor].all_attacks]
    return [Suggestion(name, named[name]) for name in dict.fromkeys((*own, *named)) if name]


def _read_damage(scope: Scope, text: str) -> tuple[Damage, ...]:
    if damage := weapons.read_damage(text, command_type_reader(scope.table)):
        return damage
    raise Malformed("`damage=` needs dice or a number, as in `damage=8d6`.")


def _spelled(name: str, *words: str) -> Arg:
    """A flag with other spellings, of which help and completion show the first."""
    flag = args.word(name, *words, shown=words[0])
    return replace(flag, read=lambda scope, raw: True, options=lambda scope: words[:1])


def _said(arg: Arg, sentence: str) -> Arg:
    """A flag, with the words in which a power reads it back."""
    return replace(arg, sentence=lambda _: sentence)


TEXT = (args.optional(args.text()),)
WHO = args.optional(args.who())
_FEET = args.value("feet", "FEET", lambda scope, text: movement.read_feet(text)[0])
_DC = replace(
    args.difficulty("dc", "dc"),
    fits=lambda text: bool(re.fullmatch("d[cr]=?[0-9]+", text.lower())),
    read=lambda scope, raw: read_number(raw.lower().lstrip("dcr="), "The DC"),
    key="dc",
)
EDGE = (
    _spelled("adv", "adv", "advantage"),
    _spelled("dis", "dis", "disadvantage", "disadv"),
    args.modifier(),
)
_DAMAGE = (
    args.key("damage", args.value("damage", "DICE", _read_damage)),
    args.key("type", DAMAGE_TYPE),
)
QUICK = args.word("cost", "bonus")
_HIT_POINTS = replace(TYPES, shown="hp", options=lambda scope: ())
_NONLETHAL = args.flag("nonlethal")


def attack_verb(
    run: Callable[..., Fight], help: str, own: Sequence[Arg], costs: Sequence[str], example: str
) -> Verb:
    """The verb `attack`, with a game's own words and costs."""
    words = (
        WHO,
        args.optional(args.words("name", "NAME", lambda scope, raw: unquote(raw), _attack_names)),
        args.word("range", "ranged", "melee"),
        *EDGE,
        *own,
        args.flag("offhand"),
        args.word("cost", "opportunity", *costs, "reaction", "bonus", "free"),
        _NONLETHAL,
        args.word("distance", "close", "far"),
        *map(args.flag, ("unafraid", "spell", "remote")),
        args.key("hit", args.number("hit", "±N", -limits.NUMBER)),
        *_DAMAGE,
    )
    help = f"Attack: d20 against AC, then damage. {help}"
    return Verb(
        "attack",
        run,
        help,
        words,
        ("a",),
        example,
        acts=True,
        result=TrailingResult(),
        test="attack",
        effect="harms",
    )


def save_verb(*own: Arg) -> Verb:
    return Verb(
        "save",
        checks.save,
        "Roll saving throws. With `damage=`, a success takes half, or none with `negates`.",
        (
            args.whos(),
            args.phrase("what", "ABILITY|death", options=lambda _: (*ABILITIES, "death")),
            _DC,
            *EDGE,
            *_DAMAGE,
            _said(args.flag("negates"), "none on a success"),
            *own,
        ),
        example="save foes dex dc15 damage=4d6 type=fire",
        test="check",
        aside=True,
    )


def spending(name: str, does: str, cost: Cost, help: str) -> Verb:
    """A verb that only spends a part of the turn, and logs what for."""
    return Verb(name, partial(actions.other, does=does, cost=cost), help, TEXT, acts=True)


VERBS = (
    Verb(
        "damage",
        checks.damage,
        "Deal a number, or dice rolled once, through resistances and weaknesses.",
        (
            args.targets(),
            args.amount(),
            TYPES,
            _said(args.flag("half"), "halved"),
            args.word("critical", "critical", "crit", shown="critical"),
            _NONLETHAL,
        ),
        ("d",),
        "d o1,o2 2d6 fire",
        effect="harms",
        sentence="{who} take{s} {what} damage",
    ),
    Verb(
        "heal",
        checks.heal,
        "Heal a number, or dice rolled once; with `temp`, give temporary hit points. "
        "`from=` pays out of a counter.",
        (
            args.targets(),
            args.amount(),
            _HIT_POINTS,
            _said(_spelled("temp", "temp", "temporary", "thp"), "as temporary hit points"),
            replace(
                args.key("from", args.value("pool", "COUNTER")), sentence="paid out of {}".format
            ),
        ),
        ("h",),
        effect="helps",
        sentence="{who} heal{s} {what}",
    ),
    Verb(
        "drain",
        checks.drain,
        "Lower the maximum hit points until `rest`. At 0 they die.",
        (args.targets(), args.amount()),
        effect="harms",
        sentence="{who} lose{s} {what} from their maximum",
    ),
    Verb(
        "check",
        checks.check,
        "Roll an ability or a skill, against a DC or in a contest. It takes no action.",
        (
            args.whos(),
            args.phrase("what", "ABILITY|SKILL", options=lambda _: (*ABILITIES, *SKILLS)),
            _DC,
            *EDGE,
            args.word("sense", *SENSES),
            args.flag("unafraid"),
            args.key("vs", args.who("vs")),
            args.key("on", args.who("on")),
        ),
        example="check ana wis dc12",
        test="check",
        aside=True,
    ),
    Verb("stand", movement.stand, "Get up from prone, for half one's speed.", acts=True),
    Verb(
        "dash",
        movement.dash,
        "Spend the action to move as far again.",
        (replace(_FEET, optional=True, fits=lambda text: text[:1].isdigit()), QUICK),
        acts=True,
    ),
    Verb(
        "disengage",
        movement.disengage,
        "Spend the action to provoke no opportunity attack this turn.",
        (QUICK,),
        acts=True,
    ),
    Verb(
        "dodge",
        actions.dodge,
        "Spend the action to put attacks at disadvantage until one's next turn.",
        (QUICK,),
        acts=True,
    ),
    Verb(
        "assist",
        actions.assist,
        "Help: an ally's next attack or check has advantage. A second name is the foe it is for.",
        (args.who(), args.optional(args.who("against"))),
        effect="helps",
        acts=True,
    ),
    Verb(
        "sneak",
        actions.sneak,
        "Hide: Stealth against the Perception of WHO, or of the keenest opponent.",
        (WHO, QUICK, *EDGE),
        acts=True,
    ),
    Verb(
        "search",
        actions.search,
        "Spend the action on a Perception or Investigation check.",
        (
            args.optional(args.phrase("what", "TEXT")),
            args.word(
                "skill",
                *("perception", "investigation", "wis", "int", "wisdom", "intelligence"),
                shown="wis|int",
            ),
            _DC,
            *EDGE,
        ),
        acts=True,
    ),
    spending("use", "uses an object", "action", "Spend the action on an object."),
    spending("improvise", "improvises", "action", "Spend the action on anything else."),
    spending("bonus", "takes a bonus action", "bonus", "Spend the bonus action."),
    spending("react", "reacts", "reaction", "Spend the reaction."),
    Verb(
        "escape",
        movement.escape,
        "Spend the action on a contest against the grappler, or on a status's `escape=`.",
        (WHO, *EDGE),
        acts=True,
    ),
    Verb(
        "stabilize",
        actions.stabilize,
        "Spend the action on first aid for the dying: Medicine, DC 10. `magic` needs no roll.",
        (args.who(), args.flag("magic"), *EDGE),
        ("stabilise",),
        effect="helps",
        acts=True,
    ),
    replace(move_verb(movement.move, "Move some feet, as in `move 15`."), rolls_text=True),
)
