"""Vaelora's own commands."""

from functools import partial

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import counted, listed, read_list
from vaelora_tracker.language import args
from vaelora_tracker.language.shared.places import move_verb
from vaelora_tracker.language.verb import Arg, Scope, TrailingResult, Verb
from vaelora_tracker.systems.vaelora import checks, criticals, declaring, manoeuvres, recovery
from vaelora_tracker.systems.vaelora.defences import STANDING
from vaelora_tracker.systems.vaelora.manoeuvres import other
from vaelora_tracker.systems.vaelora.marks import MARKS, read_marks
from vaelora_tracker.systems.vaelora.sheet import ATTRIBUTES, DEFENCES, SKILLS, Simple, characters


def _carried(scope: Scope) -> list[str]:
    items = [item for who in characters(scope.fight) for item in (*who.weapons, who.shield)]
    return [*(item.name for item in items if item), "none"]


def _flag(name: str, sentence: str) -> Arg:
    return replace(args.flag(name), sentence=lambda _: sentence)


def _marks_in_words(text: str) -> str:
    names = [
        f"{'an' if word[0] in 'aeiou' else 'a'} {word.capitalize()}"
        for word in read_list(text.lower())
    ]
    return f"with {listed(names)} die"


def _modifier_in_words(text: str) -> str:
    dice = counted(abs(int(plain_minus(text))), "die", "dice")
    return f"{dice} more" if text[0] == "+" else f"{dice} fewer"


_MODIFIER = replace(args.modifier(), sentence=_modifier_in_words)
_WITH = replace(
    args.key("with", args.value("item", "ITEM", options=_carried)), sentence="with the {}".format
)
_HALF = replace(
    args.key("half", args.one_of("half", "up", "down")), sentence="half the pool, rounded {}".format
)
_TEXT = (args.optional(args.text()),)
_ATTRIBUTE = args.word("attribute", *ATTRIBUTES, shown="ATTRIBUTE")
_DEFENCE = replace(
    args.word(
        "defence", *DEFENCES, *(word + STANDING for word in DEFENCES), shown="|".join(DEFENCES)
    ),
    options=lambda _: DEFENCES,
)
_MARKS = replace(
    args.key(
        "mark", args.value("marks", "MARK", lambda _, text: read_marks(text), lambda _: MARKS)
    ),
    sentence=_marks_in_words,
)
_BY = args.key("by", args.who("by"))
_POOL = replace(args.value("terms", "POOL", options=lambda _: (*ATTRIBUTES, *SKILLS)), form="dice")
_RESULT = TrailingResult(lambda attacker: 0 if isinstance(attacker, Simple) else 1)
_ENEMIES = replace(args.whos("enemies"), shown="ENEMY")

VERBS = (
    Verb(
        "attack",
        declaring.attack,
        "Attack. `safe` waives a simple enemy's backlash, `pool=` is a spell or a stunt, and "
        "`by=` has an ally step in. `mark=` marks dice, `half=` rolls half the pool, `undefended` "
        "allows only soak, and `type=` names its harm.",
        (
            args.optional(args.whos()),
            _ATTRIBUTE,
            _DEFENCE,
            _MODIFIER,
            *map(args.flag, ("safe", "charge", "adapt", "magic", "ranged")),
            _flag("undefended", "with no active defence"),
            _WITH,
            args.key("pool", replace(_POOL, name="pool")),
            _HALF,
            _MARKS,
            args.key("type", args.value("type", "TYPE")),
            _BY,
        ),
        ("a",),
        "a captain dodge +1 = 3 / 2",
        acts=True,
        test="attack",
        result=_RESULT,
    ),
    Verb(
        "grapple",
        declaring.grapple,
        "An unarmed opposed roll; a win holds the target and does no harm.",
        (
            args.optional(args.who()),
            _ATTRIBUTE,
            _DEFENCE,
            args.modifier(),
            args.flag("safe"),
            _MARKS,
            _BY,
        ),
        acts=True,
        test="attack",
        result=_RESULT,
    ),
    Verb(
        "check",
        checks.check,
        "Roll from a sheet. It takes no action unless you say which.",
        (
            args.who(),
            _POOL,
            args.difficulty("difficulty", "dr"),
            args.word("action", "major", "minor"),
            args.modifier(),
            _MARKS,
        ),
        example="check tam might+melee+1 dr3",
        aside=True,
        test="check",
    ),
    Verb(
        "target",
        manoeuvres.target,
        "Say whom simple enemies attack; without WHO, they pick again.",
        (_ENEMIES, args.optional(args.who())),
    ),
    Verb("skip", manoeuvres.skip, "Drop a simple enemy's attack this round.", (_ENEMIES,)),
    move_verb(manoeuvres.move, "Move, for a Minor action a step."),
    Verb("stand", manoeuvres.stand, "Get up from `prone`, as a Minor action.", acts=True),
    Verb(
        "disarm",
        manoeuvres.disarm,
        "Make someone drop their weapon or shield, until they `draw` it.",
        (args.whos(), args.word("item", "weapon", "shield")),
        effect="harms",
        sentence="{who} {be} disarmed",
    ),
    Verb(
        "subdue",
        manoeuvres.subdue,
        "Put someone down outright, whatever it takes; with `kill`, for good.",
        (args.whos(), _flag("kill", "and killed")),
        effect="harms",
        sentence="{who} {be} subdued",
    ),
    Verb(
        "regain",
        manoeuvres.regain,
        "Give a spent Minor action back.",
        (args.whos(),),
        effect="helps",
        sentence="{who} regain{s} the Minor action",
    ),
    Verb(
        "draw",
        manoeuvres.draw,
        "Change the weapon in hand, as a Minor action unless a trait makes it free.",
        (args.optional(args.phrase("name", "WEAPON|none", options=_carried)),),
        acts=True,
    ),
    Verb(
        "brace",
        manoeuvres.brace,
        "Brace until the round ends, as a Minor action.",
        acts=True,
    ),
    Verb(
        "anchor",
        manoeuvres.anchor,
        "Anchor until the next `move`, as a Minor action.",
        acts=True,
    ),
    Verb("lower", manoeuvres.lower, "Lower the shield, giving up its kept die.", acts=True),
    Verb("major", partial(other, action="major"), "Log any other Major action.", _TEXT, acts=True),
    Verb("minor", partial(other, action="minor"), "Log any other Minor action.", _TEXT, acts=True),
    Verb("free", partial(other, action=None), "Log a free action.", _TEXT, acts=True),
    Verb(
        "critical",
        criticals.critical,
        "Roll a critical injury, or name one: unconscious, bleeding out, maimed, captured, "
        "spiritual trauma or dead. `overflow` rolls the optional table.",
        (
            args.who(),
            args.optional(
                args.phrase("name", "NAME|overflow", options=lambda s: criticals.names(s.table))
            ),
        ),
    ),
    Verb(
        "stabilize",
        recovery.stabilize,
        "Stop someone bleeding out, as a Major action.",
        (args.who(), args.flag("magic"), args.modifier()),
        ("stabilise",),
        acts=True,
        effect="helps",
    ),
    Verb(
        "untreated",
        recovery.untreated,
        "Roll two dice for an hour without care: +1 Injury, stable, or recovering.",
        (args.whos(),),
    ),
    Verb(
        "recover",
        recovery.recover,
        "The day's Fortitude + Spirit check: any success heals 1. `help recovery` has more.",
        (
            args.whos(),
            args.flag("safe"),
            args.flag("salve"),
            args.modifier(),
            args.key("aid", args.who("aid")),
        ),
        example="recover tam safe aid=oren",
    ),
    Verb(
        "rest",
        recovery.rest,
        "Heal 1 Injury for each day of downtime. `help downtime` has more.",
        (
            args.whos(),
            args.number("days", "DAYS", 1, limits.ROUNDS),
            args.flag("care"),
            args.flag("sacred"),
        ),
    ),
    Verb(
        "day",
        recovery.day,
        "Begin the next day, or the one after some DAYS, for recovery checks.",
        (args.optional(args.number("days", "DAYS", 1, limits.ROUNDS)),),
    ),
)
