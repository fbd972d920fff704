"""How an attack is made: with what, at what range, and with which traits."""

from functools import cached_property

from msgspec import Struct

from vaelora_tracker.engine.records import replace
from vaelora_tracker.systems.vaelora import modifying
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.modifying import Harm
from vaelora_tracker.systems.vaelora.sheet import Character, Fighter, Gear


class Strike(Struct, frozen=True, kw_only=True, dict=True):
    item: Gear | None = None
    traits: tuple[str, ...] = ()
    """The item's, and then those from `trait=`."""
    held: frozenset[str] = frozenset()
    """Those, and the traits of all else that its maker has."""
    ranged: bool = False
    spell: bool = False
    grapple: bool = False
    said: tuple[str, ...] = ()
    """Other words that tell of it, such as `magic`, `charge` or a type of harm."""
    sweeps: str = ""
    """The trait that lets it take a second target."""
    pierces: str = ""
    """The trait that gets it past a simple enemy's armour."""
    harm: tuple[Harm, ...] = ()

    @property
    def melee(self) -> bool:
        return not self.ranged and not self.spell

    @property
    def harmless(self) -> bool:
        return self.grapple or (self.item is not None and self.item.restrains)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """What `only=` and a trigger may ask of it."""
        kinds = ("melee",) if self.melee else ("ranged",) * self.ranged + ("spell",) * self.spell
        name = (self.item.name,) if self.item else ("grapple",) * self.grapple
        return (*kinds, *name, *self.said, *self.traits)


PLAIN = Strike()


class Wielding(Struct):
    """A strike is being made up. Its own traits hear it."""

    strike: Strike


def strike_with(
    who: Fighter,
    item: Gear | None,
    *,
    ranged: bool = False,
    spell: bool = False,
    grapple: bool = False,
    said: tuple[str, ...] = (),
) -> Strike:
    traits = item.traits if item else ()
    if isinstance(who, Character) and not spell:
        hand = "unarmed" if item is None else "weapon" if item is who.weapon else ""
        said += (hand or "shield" * (item is who.shield) or "borrowed",)
    strike = Strike(
        item=item,
        traits=traits,
        held=frozenset(who.all_traits).union(traits),
        ranged=ranged,
        spell=spell,
        grapple=grapple,
        said=said,
    )
    strike = hear(Wielding(strike), traits).strike
    if not (who.statuses or who.all_powers):
        return strike
    more = tuple(name for name in modifying.granted(who, strike.words) if name not in traits)
    strike = replace(strike, traits=traits + more, held=strike.held.union(more))
    strike = hear(Wielding(strike), more).strike
    return strike if strike.harmless else replace(strike, harm=modifying.harm(who, strike.words))


def usual_strike(who: Character) -> Strike:
    return strike_with(who, who.weapon)
