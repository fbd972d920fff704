"""A character, and what follows from their sheet."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from msgspec import field

from vaelora_tracker.engine import fight
from vaelora_tracker.engine.fight import Combatant, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.kit.sheet import Flag, Key, Number, OneOf

State = Literal["healthy", "bruised", "wounded", "incapacitated", "mortal", "dead"]
Kind = Literal["bashing", "lethal", "aggravated"]
Breed = Literal["homid", "metis", "lupus", "crinos"]
Form = Literal["homid", "glabro", "crinos", "hispo", "lupus"]

TRAITS = ("physical", "social", "mental")
KINDS: tuple[Kind, ...] = ("aggravated", "lethal", "bashing")
"""The worst first, as on the track."""
BREEDS: tuple[Breed, ...] = ("homid", "metis", "lupus", "crinos")
FORMS: tuple[Form, ...] = ("homid", "glabro", "crinos", "hispo", "lupus")
LEVELS: tuple[State, ...] = (
    *("healthy", "healthy"),
    *("bruised", "bruised", "bruised"),
    *("wounded", "wounded"),
    *("incapacitated", "mortal"),
)

BLIND_FIGHTING = "blind fighting"
ABILITIES_FOR = {
    "physical": ("brawl", "athletics", "melee", "dodge", "stealth", "survival"),
    "social": ("intimidation", "leadership", "subterfuge", "empathy", "expression", "etiquette"),
    "mental": ("enigmas", "occult", "investigation", "rituals"),
}
"""What may retest a challenge that names no ability, the likeliest first."""
ABILITIES = (
    *ABILITIES_FOR["physical"],
    *("firearms", "archery", BLIND_FIGHTING),
    *ABILITIES_FOR["social"],
    *ABILITIES_FOR["mental"],
)

DISARMED = "disarmed"
GRAPPLED = "grappled"
PROTECTING = "protecting"


class Character(Combatant, frozen=True, kw_only=True):
    physical: int = 3
    social: int = 0
    mental: int = 0
    rage: int = 0
    celerity: Annotated[
        int, Number("Actions a round that cost no Rage and are outside the cap")
    ] = 0
    abilities: Mapping[str, int] = field(default_factory=dict)
    garou: Annotated[bool, Flag("A werewolf; yes if not given")] = True
    breed: Annotated[Breed, OneOf("Their breed; homid if not given", BREEDS)] = "homid"
    form: Annotated[Form, OneOf("Their shape just now; homid if not given", FORMS, fact=True)] = (
        "homid"
    )
    catfeet: Annotated[int, Number("Bonus traits on a dodge and a `pass`", is_bonus=True)] = 0
    claws: Annotated[int, Number("Aggravated damage of a brawl attack outside homid form")] = 0
    armor: Annotated[int, Number("Extra health levels", aliases=("armour",))] = 0
    weapon: Annotated[str, Key("What the weapon is called")] = ""
    bonus: Annotated[int | None, Number("The weapon's bonus traits", is_bonus=True)] = None
    damage: Annotated[int | None, Number("The weapon's damage")] = None
    type: Annotated[Kind | None, OneOf("The weapon's kind of damage", KINDS)] = None
    silver: Annotated[bool, Flag("The weapon is silver")] = False
    gun: Annotated[bool, Flag("The weapon is a gun, so attacks are ranged unless you say")] = False
    destroying: Annotated[
        bool, Flag("The weapon destroys shields", aliases=("shielddestroying",))
    ] = False
    offhand: Annotated[int | None, Number("A second weapon's bonus traits", is_bonus=True)] = None
    shield: int = 0
    shield_hits: Annotated[int, Number("Hits that destroy the shield", 1, key="shieldhits")] = 1
    negatives: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Under `self`, and under each item."""

    spent: Mapping[str, int] = field(default_factory=dict)
    """Traits, Rage and levels of abilities that are gone until `refresh`."""
    drained: int = 0
    """Permanent Physical traits lost."""
    dents: Annotated[int, Number("Hits that the shield has taken", fleeting=True)] = 0
    bashing: Annotated[int, Number("Boxes of bashing damage", fleeting=True, fact=True)] = 0
    lethal: Annotated[int, Number("Boxes of lethal damage", fleeting=True, fact=True)] = 0
    aggravated: Annotated[int, Number("Boxes of aggravated damage", fleeting=True, fact=True)] = 0
    clocks: Mapping[str, int] = field(default_factory=dict)
    """Seconds towards healing each kind of damage, and under `mortal` towards a trait's loss."""
    dead: bool = False
    actions: Annotated[int, Number("Actions taken this round", fleeting=True)] = 0
    """Taken this round, apart from Celerity's."""
    hastened: int = 0
    """Celerity's actions taken this round."""
    holds: tuple[Id, ...] = ()
    """Those they are in a grapple with."""
    between: tuple[Id, Id] | None = None
    """Whom they protect, and from whom."""
    fighting: bool = False
    counts_next: bool = False
    """A copy of the house rule `level=next`, so that the state follows from the sheet alone."""

    def full(self, name: str) -> int:
        """Return how much they have of a trait, Rage or an ability when nothing is spent."""
        if name == "physical":
            return self.permanent
        if name in ("social", "mental", "rage"):
            return int(getattr(self, name))
        return self.abilities.get(name, 0)

    def left(self, name: str) -> int:
        return max(self.full(name) - self.spent.get(name, 0), 0)

    def with_spent(self, name: str, count: int) -> Self:
        spent = {**self.spent, name: count}
        return replace(self, spent={key: n for key, n in spent.items() if n > 0})

    def spending(self, name: str, count: int = 1) -> Self:
        """Return the character with this many more gone, as far as they have any left."""
        return self.with_spent(name, self.spent.get(name, 0) + min(count, self.left(name)))

    @property
    def permanent(self) -> int:
        return max(self.physical - self.drained, 0)

    @property
    def initiative(self) -> float:
        return self.physical + self.social + self.mental if self.init is None else self.init

    @property
    def action_cap(self) -> int:
        return max(self.physical // 3, 2)

    @property
    def boxes(self) -> int:
        return self.armor + len(LEVELS)

    @property
    def marked(self) -> int:
        return self.bashing + self.lethal + self.aggravated

    @property
    def marks(self) -> dict[str, int]:
        return {"aggravated": self.aggravated, "lethal": self.lethal, "bashing": self.bashing}

    def with_marks(self, marks: Mapping[str, int]) -> Self:
        """Mark the track, the worst damage first. What does not fit is dropped."""
        aggravated = min(marks["aggravated"], self.boxes)
        lethal = min(marks["lethal"], self.boxes - aggravated)
        bashing = min(marks["bashing"], self.boxes - aggravated - lethal)
        return replace(self, aggravated=aggravated, lethal=lethal, bashing=bashing)

    @property
    def state(self) -> State:
        if self.dead:
            return "dead"
        box = self.marked + self.counts_next - self.armor
        return LEVELS[min(max(box, 1), len(LEVELS)) - 1]

    @property
    def hindered(self) -> bool:
        """Whether they are Wounded or worse."""
        return self.state not in ("healthy", "bruised")

    @property
    def down(self) -> bool:
        return self.state in ("incapacitated", "mortal", "dead")

    @property
    def senseless(self) -> bool:
        return self.state in ("mortal", "dead")

    @property
    def blind(self) -> bool:
        return self.has("blind") or self.has("blinded")

    @property
    def regenerates(self) -> bool:
        born = "crinos" if self.breed == "metis" else self.breed
        return self.garou and self.form != born and not self.dead

    @property
    def has_weapon(self) -> bool:
        return (self.bonus, self.damage, self.type) != (None, None, None)

    @property
    def armed(self) -> bool:
        return self.has_weapon and not self.has(DISARMED)

    @property
    def off_item(self) -> str:
        """What is in the other hand, if anything."""
        return "offhand" if self.offhand is not None else "shield" if self.shield else ""

    @property
    def shield_bonus(self) -> int:
        return self.shield if self.dents < self.shield_hits else 0


Fight = fight.Fight[Character]
