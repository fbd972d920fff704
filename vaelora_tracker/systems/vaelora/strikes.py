"""How an attack is made: with what, at what range, and with which traits."""

from msgspec import Struct

from vaelora_tracker.systems.vaelora import effects
from vaelora_tracker.systems.vaelora.gear import Gear
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.sheet import Character, Fighter


class Strike(Struct, kw_only=True):
    """A way to attack. It is also the hook at which its own traits shape it."""

    item: Gear | None = None
    traits: tuple[str, ...] = ()
    """The item's, and then those from `trait=`."""
    held: tuple[str, ...] = ()
    """Those, and the traits of all else that its maker has."""
    ranged: bool = False
    spell: bool = False
    grapple: bool = False
    said: tuple[str, ...] = ()
    """Other words that tell of it, such as its item, `magic`, `charge` or a type of harm."""
    sweeps: str = ""
    """The trait that lets it take a second target."""
    pierces: str = ""
    """The trait that gets it past a simple enemy's armour."""
    breaks: str = ""
    """The trait by which any 6 breaks armour."""
    words: tuple[str, ...] = ("melee",)
    """What `only=` and a trigger may ask of it."""

    @property
    def melee(self) -> bool:
        return not self.ranged and not self.spell

    @property
    def harmless(self) -> bool:
        return self.grapple or (self.item is not None and self.item.restrains)

    def gather_words(self) -> None:
        reach = ("ranged",) if self.ranged else () if self.spell else ("melee",)
        self.words = (*reach, *self.said, *self.traits)


PLAIN = Strike()


def strike_with(
    who: Fighter,
    item: Gear | None,
    *,
    ranged: bool = False,
    spell: bool = False,
    grapple: bool = False,
    said: tuple[str, ...] = (),
) -> Strike:
    if spell:
        said += ("spell",)
    elif grapple:
        said += ("grapple", "unarmed")
    elif isinstance(who, Character):
        said += (item.name, _hand(who, item)) if item else ("unarmed",)
    traits = item.traits if item else ()
    strike = Strike(
        item=item, traits=traits, ranged=ranged, spell=spell, grapple=grapple, said=said
    )
    run_traits(strike, traits).gather_words()
    if more := [name for name in effects.granted(who, strike.words) if name not in traits]:
        strike.traits = (*traits, *more)
        run_traits(strike, more).gather_words()
    strike.held = (*who.all_traits, *strike.traits)
    return strike


def _hand(who: Character, item: Gear) -> str:
    return "weapon" if item is who.weapon else "shield" if item is who.shield else "borrowed"


def usual_strike(who: Character) -> Strike:
    return strike_with(who, who.weapon)
