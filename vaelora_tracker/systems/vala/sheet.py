"""A combatant of Vala. Each field's name and default is part of the save format."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, cast

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.d20.damage_types import DamageType
from vaelora_tracker.kit.d20.sheet import Fighter, type_in
from vaelora_tracker.kit.sheet import Flag, Key, Track

ONE_HANDED_FROM = 20
"""The Strength at which a two-handed weapon needs only one."""


def _elements(library: Library) -> list[str]:
    return [type.name.lower() for type in library.all(DamageType) if fold(type.family) == "spirit"]


class ValaFighter(Fighter, frozen=True, kw_only=True):
    """A d20 sheet with mana, a spirit element and seismic blows."""

    mana: Annotated[int, Track("Mana", left_key="mana_left")] = 0
    max_mana: int = 0
    element: Annotated[
        str,
        Key(
            "Their spirit element, for the element table", type_in, row="Element", options=_elements
        ),
    ] = ""
    seismic: Annotated[bool, Flag("Their great hits roll on the seismic table", row="Seismic")] = (
        False
    )
    bled: bool = False
    """Bleeding has harmed them this turn."""
    missed_by: tuple[Id, ...] = ()
    """Whose melee attacks have missed them this turn, inviting a Riposte."""

    FRESH: ClassVar[Mapping[str, Any]] = {**Fighter.FRESH, "bled": False, "missed_by": ()}


def of_vala(who: Fighter) -> ValaFighter:
    """The same sheet, as the type that every sheet in this game has."""
    return cast(ValaFighter, who)
