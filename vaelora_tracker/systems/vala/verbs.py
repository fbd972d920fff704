"""Vala's commands: those of the d20 games, and its own."""

from functools import partial

from vaelora_tracker.engine.records import replace
from vaelora_tracker.kit.d20 import health
from vaelora_tracker.kit.d20 import verbs as d20
from vaelora_tracker.kit.d20.verbs import TEXT, WHO
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.systems.vala import attack, seismic, tactics


def _reaction(name: str, help: str) -> Verb:
    which = args.optional(args.text("which", "N|WHO"))
    return Verb(name, partial(attack.react, name=name), help, (which,), rolls_text=True)


VERBS = (
    d20.attack_verb(
        attack.attack,
        "`help tactics` lists what the words do.",
        [*map(args.flag, (*attack.TACTICS, *attack.DEFENCES))],
        ["riposte"],
        "a orc power parry = 12 / 5",
    ),
    d20.save_verb(),
    *(replace(verb, run=tactics.dodge) if verb.name == "dodge" else verb for verb in d20.VERBS),
    _reaction("parry", "Just after a melee hit: take the Dexterity modifier off its damage."),
    _reaction("rollwith", "Just after a bludgeoning hit: Roll with a Punch, to resist it."),
    Verb(
        "rest",
        health.rest,
        "Fill hit points and mana, and all that comes back each day. Alone, it is for everyone.",
        (args.optional(args.whos(absent=True)),),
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
        "feint",
        tactics.feint,
        "Spend the bonus action for advantage on the next attack on WHO.",
        (WHO,),
        acts=True,
    ),
    Verb(
        "allout",
        tactics.all_out,
        "Spend the whole turn so that everyone may attack a pinned target with their reaction.",
        (WHO,),
        ("all-out",),
        acts=True,
    ),
    Verb(
        "interact",
        tactics.interact,
        "Spend the turn's free interaction; alone, it picks up a dropped weapon.",
        TEXT,
        acts=True,
    ),
    Verb(
        "extinguish",
        tactics.extinguish,
        "Spend the action to stop burning, or to put WHO out.",
        (WHO,),
        acts=True,
    ),
    Verb("seismic", seismic.strike, "Roll on the seismic table for a victim.", (args.who(),)),
)
