"""What each side brings to a challenge. The rule, its explanation and its odds all read this."""

from collections.abc import Sequence

from msgspec import Struct

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import Modifiers
from vaelora_tracker.systems.garou.sheet import Character, Fight

COVER = 3
MAIN_HAND, OFF_HAND = 2, 3
"""The bids of someone with both hands full."""


class Stance(Struct, frozen=True, kw_only=True):
    who: Id | None
    """None for the difficulty of a static challenge."""
    name: str
    category: str = "physical"
    traits: int
    terms: tuple[Term, ...]
    """What is compared on a tie."""
    bid: int = 1
    loses_ties: bool = False
    ability: str = ""
    """What retests it; empty where no retest is allowed."""
    items: tuple[str, ...] = ()
    """Those in use, whose negative traits are open to a call."""

    def halved(self) -> "Stance":
        lost = self.traits - self.traits // 2
        return replace(self, terms=(self.terms[0], Term("silver", -lost), *self.terms[1:]))

    def plus(self, changes: Modifiers) -> "Stance":
        """Add what statuses give, which like every bonus counts on a tie."""
        return replace(self, terms=(*self.terms, *changes.terms)) if changes.terms else self

    def text(self) -> str:
        summed = f" = {total(self.terms)}" if len(self.terms) > 1 else ""
        bid = f", bids {self.bid}" if self.bid and self.who is not None else ""
        ties = ", loses ties" if self.loses_ties else ""
        return f"{write_terms(self.terms)}{summed}{ties}{bid}"


def stance(
    fight: Fight,
    who: Character,
    ability: str,
    *bonuses: Term,
    category: str = "physical",
    bid: int = 1,
    items: tuple[str, ...] = (),
) -> Stance:
    traits = who.left(category)
    extras = (
        *bonuses,
        Term("bruised", -(who.state == "bruised")),
        *modifiers.dice_terms(fight, who),
    )
    return Stance(
        who=who.id,
        name=who.name,
        category=category,
        traits=traits,
        terms=(Term(category.title(), traits), *(term for term in extras if term.value)),
        bid=bid + who.hindered,
        loses_ties=who.hindered,
        ability=ability,
        items=items,
    )


def first_with_levels(who: Character, abilities: Sequence[str]) -> str:
    return next((name for name in abilities if who.left(name)), abilities[0])


def attacking(
    fight: Fight, who: Character, mode: str, *, thrown: bool = False, modifier: int = 0
) -> Stance:
    extra = Term("modifier", modifier)
    if mode == "brawl":
        return stance(fight, who, "brawl", extra)
    if mode == "offhand":
        bonus = Term("off hand", 0 if thrown else who.offhand or 0)
        return stance(fight, who, "melee", bonus, extra, bid=OFF_HAND, items=(who.off_item,))
    ranged = ("athletics", "melee") if thrown else ("firearms", "archery")
    return stance(
        fight,
        who,
        "melee" if mode == "melee" else first_with_levels(who, ranged),
        Term("weapon", (who.bonus or 0) if who.armed and not thrown else 0),
        extra,
        bid=MAIN_HAND if who.armed and who.shield else 1,
        items=("weapon",),
    )


def is_protected(fight: Fight, who: Id) -> bool:
    return any(other.between and other.between[0] == who for other in fight)


def defence_key(defence: str) -> str:
    return "soak" if defence == "soak" else "defence"


def defending(fight: Fight, who: Character, defence: str, mode: str) -> Stance:
    """Return a defender's stance. `offparry` is a parry with the off hand."""
    changes = modifiers.of(fight, who, defence_key(defence), (defence, mode))
    return _defending(fight, who, defence, mode).plus(changes)


def _defending(fight: Fight, who: Character, defence: str, mode: str) -> Stance:
    cover = Term("cover", COVER if mode == "ranged" and is_protected(fight, who.id) else 0)
    if defence == "block":
        return stance(fight, who, "brawl", cover)
    if defence == "offparry":
        bonus = Term("off hand", who.offhand or 0)
        return stance(fight, who, "melee", bonus, cover, bid=OFF_HAND, items=(who.off_item,))
    if defence == "parry":
        bid = MAIN_HAND if who.armed and who.off_item else 1
        bonus = Term("weapon", (who.bonus or 0) if who.armed else 0)
        return stance(fight, who, "melee", bonus, cover, bid=bid, items=("weapon",))
    return stance(
        fight,
        who,
        "dodge" if defence == "dodge" else "",
        Term("shield", who.shield_bonus),
        Term("Catfeet", who.catfeet if defence == "dodge" else 0),
        cover,
        bid=OFF_HAND if who.armed and who.shield else 1,
        items=("shield",),
    )


def tie_goes(challenger: Stance, defender: Stance) -> int:
    """Return who wins a tie: 1 for the challenger, -1 for the defender, and 0 when both lose."""
    if challenger.loses_ties != defender.loses_ties:
        return -1 if challenger.loses_ties else 1
    lead = total(challenger.terms) - total(defender.terms)
    return (lead > 0) - (lead < 0)


def tie_text(challenger: Stance, defender: Stance) -> str:
    winner = {1: challenger, -1: defender}.get(tie_goes(challenger, defender))
    return f"a tie goes to {winner.name}" if winner else "on a tie both lose"


def chance_to_win(challenger: Stance, defender: Stance) -> float:
    """Return the challenger's chance of winning one throw."""
    return (1 + (tie_goes(challenger, defender) > 0)) / 3
