"""Fifth edition's commands: those of the d20 games, and its own."""

from functools import partial

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.d20 import verbs as d20
from vaelora_tracker.kit.d20.conditions import GRAPPLED, PRONE
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.systems.fifth_edition import actions

_COVERS = {"half": 2, "threequarters": 5}
_COVER = replace(args.word("cover", *_COVERS), read=lambda scope, raw: _COVERS[fold(raw)])
_LENGTHS = ("long", "short")

_ATTACK = d20.attack_verb(
    actions.attack,
    "`half` and `threequarters` are cover, and `twohanded` is for a versatile weapon.",
    [_COVER, args.flag("twohanded")],
    [],
    "a orc half = 12 / 5",
)

VERBS = (
    _ATTACK,
    replace(
        _ATTACK,
        name="offhand",
        run=partial(actions.attack, offhand=True),
        help="Spend the bonus action on an attack with the second weapon.",
        aliases=(),
        example="offhand orc = 12 / 5",
    ),
    d20.save_verb(_COVER),
    *d20.VERBS,
    d20.spending("interact", "handles an object", "interaction", "Spend the free interaction."),
    Verb(
        "cast",
        actions.cast,
        "Cast a spell. With no slot named, the lowest that will do pays.",
        (
            args.phrase("name", "NAME [WHO]"),
            args.word("slot", *(f"slot{level}" for level in range(1, 10)), shown="slotN"),
            args.word("cost", "bonus", "reaction"),
        ),
        example="cast fireball foes slot4",
        acts=True,
    ),
    Verb(
        "grapple",
        partial(actions.wrestle, outcome=GRAPPLED),
        "In place of one attack: Athletics against Athletics or Acrobatics, to hold someone.",
        (d20.WHO, *d20.EDGE),
        acts=True,
        test="attack",
        effect="harms",
    ),
    Verb(
        "shove",
        partial(actions.wrestle, outcome=PRONE),
        "In place of one attack: the same contest, to knock someone prone, or push them `away`.",
        (d20.WHO, args.flag("away"), *d20.EDGE),
        acts=True,
        test="attack",
        effect="harms",
    ),
    Verb(
        "rest",
        actions.rest,
        "Take a long rest, or a `short` one that spends N hit dice. Alone, it is for everyone.",
        (
            replace(
                args.optional(args.whos(absent=True)),
                fits=lambda text: text.lower() not in _LENGTHS and not text.isdigit(),
            ),
            args.word("length", *_LENGTHS),
            args.optional(args.number("dice", high=20)),
        ),
        example="rest ana short 2",
    ),
)
