"""The commands of Garou."""

from functools import partial

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import check_name, fold, read_list
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Arg, Scope, TrailingResult, Verb
from vaelora_tracker.systems.garou import actions, attacks, challenges, checks, health, holds
from vaelora_tracker.systems.garou.sheet import ABILITIES, FORMS, TRAITS
from vaelora_tracker.systems.garou.signs import FIRST_WORDS

_AGAIN_WORDS = ("retest", "overbid", "none")


def _negatives(scope: Scope) -> list[str]:
    return [name for who in scope.fight for held in who.negatives.values() for name in held]


def _call(key: str) -> Arg:
    def read(scope: Scope, text: str) -> list[str]:
        return [check_name(name) for name in read_list(text)]

    return args.key(key, args.value(key, "NEGATIVE", read, _negatives))


# A modifier is the one form of argument that may be repeated, and it keeps the order.
_AGAIN = replace(
    args.word("again", *_AGAIN_WORDS),
    form="modifier",
    read=lambda scope, raw: [fold(word) for word in raw.split()],
)
_CELERITY = args.flag("celerity")
_TARGET = args.optional(args.who())
_CATEGORY = args.optional(args.one_of("category", *TRAITS))
_ABILITY = args.key("with", args.value("ability", "ABILITY", options=lambda _: ABILITIES))
_DEFENCE = args.word("defence", "dodge", "parry", "offparry", "block", "soak")
_SILVER = args.word("silver", "endure", "halve")
_CHALLENGE = (
    args.flag("relent"),
    _AGAIN,
    args.word("blindness", "burn", "allow"),
    _CELERITY,
    args.modifier(),
    _call("call"),
    _call("counter"),
)
_FROM = replace(
    args.optional(args.one_of("joiner", "from")), fits=lambda text: fold(text) == "from"
)
_SPAN = args.phrase(
    "span", "SPAN", lambda scope, text: health.read_span(text), lambda _: ("1m", "15m", "1h", "1d")
)

VERBS = (
    Verb(
        "attack",
        attacks.attack,
        "A Physical challenge that wounds. The result is the attacker's: win, lose, tie, or both "
        "signs. `shield` aims at the shield, and `call=` bids a negative trait.",
        (
            _TARGET,
            args.word("mode", "brawl", "melee", "ranged"),
            _DEFENCE,
            args.flag("offhand"),
            args.flag("at_shield", "shield"),
            args.flag("thrown"),
            _SILVER,
            *_CHALLENGE,
        ),
        ("a",),
        "a hunter parry retest = lose / rock,scissors",
        acts=True,
        result=TrailingResult(words=(*FIRST_WORDS, "r", "p", "s")),
        test="attack",
    ),
    Verb(
        "challenge",
        checks.challenge,
        "Any other challenge. `with=` names the ability that retests it.",
        (args.who(), _CATEGORY, _ABILITY, *_CHALLENGE),
        example="challenge hunter social with=intimidation = tie",
        test="attack",
        acts=True,
    ),
    Verb(
        "check",
        checks.check,
        "A static challenge against so many traits; without `drN`, a simple test.",
        (
            args.who(),
            _CATEGORY,
            args.difficulty("difficulty", "dr"),
            _ABILITY,
            _AGAIN,
            args.modifier(),
        ),
        example="check mara mental dr6",
        aside=True,
        test="check",
    ),
    Verb(
        "grapple",
        holds.grapple,
        "A brawl attack that binds both, and does no harm.",
        (_TARGET, _DEFENCE, _SILVER, *_CHALLENGE),
        test="attack",
        acts=True,
    ),
    Verb(
        "escape", holds.escape, "Challenge to break a grapple.", (_TARGET, *_CHALLENGE), acts=True
    ),
    Verb(
        "protect",
        holds.protect,
        "Step between two others, and soak what either sends.",
        (args.who(), _FROM, args.who("threat"), _CELERITY),
        example="protect pell from hunter",
        acts=True,
    ),
    Verb(
        "pass",
        holds.get_past,
        "Challenge to get by a protector.",
        (_TARGET, *_CHALLENGE),
        acts=True,
    ),
    *(
        Verb(
            word,
            partial(challenges.call_late, name=word),
            f"Have a foe who has just lost a challenge {word}. It is then thrown again.",
            (args.optional(args.text("which", "N")),),
            rolls_text=True,
        )
        for word in ("retest", "overbid")
    ),
    Verb(
        "learn",
        actions.learn,
        "Burn an ability to see an item's negative traits.",
        (args.who(), args.phrase("item", "ITEM", options=lambda _: actions.ITEMS)),
        example="learn hunter weapon",
        acts=True,
    ),
    Verb(
        "action", actions.other, "Take any other action.", (args.optional(args.text()),), acts=True
    ),
    Verb(
        "kill",
        actions.kill,
        "The killing strike, on the mortally wounded.",
        (args.who(), _CELERITY),
        effect="harms",
    ),
    Verb(
        "form",
        actions.shift,
        "Shift shape.",
        (args.whos(), args.one_of("form", *FORMS)),
        sentence="{who} take{s} the form {what}",
    ),
    Verb(
        "refresh",
        actions.refresh,
        "Give back lost traits, abilities and Rage; without WHO, to everyone.",
        (args.optional(args.whos(absent=True)), args.word("only", "traits", "abilities", "rage")),
        effect="helps",
    ),
    Verb(
        "time",
        health.wait,
        "Move the clock, for healing and for dying.",
        (_SPAN,),
        example="time 15m",
    ),
)
