"""What a d20 game may change of the shared rules. The defaults are those of the SRD."""

from collections.abc import Collection, Sequence

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.requests import Term
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.kit.d20.damage_types import AS_IT_IS, POISON, Scale, bare, covers
from vaelora_tracker.kit.d20.sheet import Cost, Fight, Fighter
from vaelora_tracker.powers import modifiers


class D20Game(Ruleset[Fighter]):
    """The hooks that the shared rules call. `ruleset.D20Ruleset` adds the rest of the contract."""

    attack_words: Sequence[str] = (
        *("ranged", "adv", "dis", "nonlethal", "offhand", "opportunity", "magic", "silver"),
    )
    """Those to offer when a word of `attack` is misspelled, and so was taken for a name."""
    melee_words: Collection[str] = ("melee", "opportunity")
    """The words of `attack` that pick a melee weapon."""
    escapes_with: Sequence[str] = ("athletics", "acrobatics")
    """The checks of which someone who is grappled makes their best."""
    holds_with = "athletics"
    """The grappler's check."""
    offhand_cost: Cost | None = "bonus"
    """What a second weapon's attack takes; None if it is part of the Attack action."""
    hides_from_passive = True
    """Hiding from nobody in particular is against passive Perception, and not a contest."""
    crawl_cost = 2
    """The feet of movement that each foot costs someone who is prone."""
    immunity_is_firm = True
    """Not even the GM's `status` gives a condition to someone who is immune to it."""
    passing_statuses: Collection[str] = (
        "dodging",
        "disengaged",
        "assisted",
        "distracted",
        "hiding",
    )
    """Those that actions leave behind. None outlasts the fight."""
    this_turn_statuses: Collection[str] = ("disengaged",)
    """These go once the turn is another's, even a delayer's."""
    sourced_statuses: Collection[str] = ("grappled", "assisted", "distracted")
    """These go when whoever they came `from=` has left."""

    def armour(
        self, fight: Fight, who: Fighter, attacker: Id | None = None, words: Collection[str] = ()
    ) -> list[Term]:
        """Their AC as it stands, and against this attacker's roll if one is named."""
        return [
            Term("AC", who.armour_class),
            *modifiers.of(fight, who, "defence", words, attacker).terms,
        ]

    def scale(self, library: Library, who: Fighter, type: str, qualities: Collection[str]) -> Scale:
        """How a type of damage lands on them."""
        if not (who.resist or who.weak or who.immune or who.absorb or who.statuses):
            return AS_IT_IS
        type, is_stone = bare(type), who.is_stone
        absorbs = covers(library, who.absorb, type, qualities)
        is_immune = covers(library, who.immune, type, qualities) or (is_stone and type == POISON)
        return Scale(
            resists=is_stone or covers(library, who.resist, type, qualities),
            weak=covers(library, who.weak, type, qualities),
            immune=absorbs or is_immune,
            absorbs=absorbs,
        )

    def reminders(self, fight: Fight, who: Fighter) -> dict[str, str]:
        """For each of the game's own conditions, what to say as its bearer's turn begins."""
        return {}

    def after_move(self, fight: Fight, table: Table, who: Id, feet: int) -> Fight:
        """Do what follows from covering some feet. `moved` does not hold them yet."""
        return fight

    def after_contest(
        self, fight: Fight, table: Table, first: Id, second: Id, margin: int
    ) -> Fight:
        """Do what follows from a contest that `first` won by this margin, or lost below 0."""
        return fight

    def after_power_damage(
        self, fight: Fight, table: Table, owner: Id, victim: Fighter, *, is_maximum: bool
    ) -> Fight:
        """Do what follows from a power's damage. `victim` is as they were before it."""
        return fight

    def rested(self, table: Table, who: Fighter) -> Fighter:
        """Someone with all that a long rest brings back, apart from hit points and powers."""
        return who


def game_of(table: Table) -> D20Game:
    game: D20Game = table.ruleset  # type: ignore[assignment]
    return game
