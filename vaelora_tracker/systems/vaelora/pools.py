"""Every pool, term by term. The roll, its explanation and its odds all come from these."""

from collections.abc import Sequence
from dataclasses import dataclass

from vaelora_tracker.core.frozen import cached_property, replace
from vaelora_tracker.core.requests import Term, status_terms, total, write_terms
from vaelora_tracker.core.text import counted, signed
from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.systems.vaelora.sheet import Character, Gear

MARKS = ("Brutal", "Stunning", "Risky", "Exploding", "Cooperative")
MARKS_WITHOUT_A_HIT = ("Risky", "Exploding", "Cooperative")
NEXT_ACTION = {"haunted": "Haunting Cry", "sapped": "Sapped"}
"""Statuses that cost a die on the next action, and the names of their terms."""


@dataclass(frozen=True, kw_only=True)
class Pool:
    base: tuple[Term, ...]
    modifiers: tuple[Term, ...] = ()
    known: bool = True
    marks: tuple[str, ...] = ()
    explodes: bool = False
    balanced: bool = False
    kept: int = 0
    """Successes that need no roll."""
    notes: tuple[str, ...] = ()

    @cached_property
    def size(self) -> int:
        return max(total(self.base) + total(self.modifiers), 0)

    @cached_property
    def expr(self) -> Expr:
        marks = self.marks[: self.size] if self.known else self.marks
        exploding = (marks.index("Exploding"),) if "Exploding" in marks else ()
        dice = Dice(self.size, 6, 1, 0, 5, self.explodes, marks, exploding, self.balanced)
        return Expr((dice,), self.kept)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.base + self.modifiers if self.known else self.modifiers

    def can_reach(self, successes: int) -> bool:
        is_open = not self.known or (self.size > 0 and self.expr.can_explode)
        return is_open or self.size + self.kept >= successes

    def plus(self, *terms: Term) -> "Pool":
        added = [Term(name, int(value)) for name, value in terms if value]
        return replace(self, modifiers=(*self.modifiers, *added)) if added else self

    def __str__(self) -> str:
        if not self.known:
            return ", ".join(("own dice", *(f"{name} {signed(n)}" for name, n in self.modifiers)))
        dice = counted(self.size, "die", "dice")
        return f"{write_terms(self.terms)} = {dice}" if self.terms else dice


@dataclass(frozen=True, kw_only=True)
class Blow:
    """How an attack is made, as far as a defence cares."""

    item: Gear | None = None
    ranged: bool = False
    spell: bool = False
    magic: bool = False
    grapple: bool = False
    reach: bool = False
    """Its maker holds something with Reach."""

    @property
    def melee(self) -> bool:
        return not self.ranged and not self.spell

    def has(self, trait: str) -> bool:
        return self.item is not None and trait in self.item.traits

    @property
    def harmless(self) -> bool:
        return self.grapple or (self.item is not None and self.item.restrains)


def blow_with(who: Character, item: Gear | None, *, ranged: bool = False) -> Blow:
    traits = item.traits if item else ()
    reach = "Reach" in traits or who.carries("Reach")
    return Blow(item=item, ranged=ranged or "Ranged" in traits, reach=reach)


def item_term(who: Character, item: Gear) -> Term:
    if item.stationary and not who.has("anchored"):
        return Term(f"unanchored {item.name}", 1)
    return Term(item.name, item.dice)


def of_stats(who: Character, stats: Sequence[str], item: Gear | None = None) -> Pool:
    """A player character's pool is unknown if none of its terms was given."""
    terms = [Term(stat.title(), who.score(stat)) for stat in stats]
    is_given = item is not None or any(who.given(stat) is not None for stat in stats)
    terms = [term for at, term in enumerate(terms) if term.value or not at]
    if item:
        terms.append(item_term(who, item))
    return Pool(base=tuple(terms), known=is_given or who.side != "pc")


def outright(name: str, dice: int) -> Pool:
    return Pool(base=(Term(name, dice),))


def made_with(pool: Pool, who: Character, item: Gear | None, marks: Sequence[str] = MARKS) -> Pool:
    """Give the pool the item's marked dice and its re-roll."""
    if item is None or not item.traits:
        return pool
    return replace(
        pool,
        marks=tuple(trait for trait in item.traits if trait in marks),
        balanced="Balanced" in item.traits and "Balanced" not in who.used,
    )


def hampered(pool: Pool, who: Character, *, physical: bool = True) -> Pool:
    """With what weighs on all their own rolls but soak: wounds and statuses."""
    if corrupted := who.status("corrupted"):
        pool = replace(pool, notes=(*pool.notes, f"{corrupted.count} corrupted"))
    return pool.plus(Term("Wounded", -(physical and who.wounded)), *status_terms(who))


def as_action(pool: Pool, who: Character) -> Pool:
    return pool.plus(*(Term(term, -1) for status, term in NEXT_ACTION.items() if who.has(status)))


def striking(who: Character, blow: Blow, attribute: str = "") -> Pool:
    """The attack pool before its modifiers (rule 8)."""
    if who.attack is not None:
        return outright("Attack", who.attack)
    skill = "ranged" if blow.ranged else (blow.item.skill or "melee") if blow.item else "unarmed"
    return of_stats(who, (attribute or ("agility" if blow.ranged else "might"), skill), blow.item)


def attacking(pool: Pool, who: Character, blow: Blow, *, at_reach: bool, vicious: bool) -> Pool:
    """Add what applies to attacks and counters alike."""
    pool = hampered(made_with(pool, who, blow.item), who)
    if vicious and blow.has("Vicious"):
        pool = replace(pool, explodes=True, notes=(*pool.notes, "Vicious: 6s explode"))
    held = next((name for name in ("grappled", "restrained") if who.has(name)), "")
    return pool.plus(
        Term(held.title(), -2 if held else 0),
        Term("Reach", -(at_reach and blow.melee and not blow.reach)),
    )


def dodging(who: Character) -> Pool:
    if who.dodge is not None:
        return hampered(outright("Dodge", who.dodge), who)
    return hampered(of_stats(who, ("agility", "evasion")), who)


def blocking(who: Character, blow: Blow) -> Pool:
    if who.block is not None:
        pool = outright("Block", who.block)
    else:
        pool = of_stats(who, ("presence", "shields"), who.shield)
    pool = hampered(made_with(pool, who, who.shield, MARKS_WITHOUT_A_HIT), who)
    pool = pool.plus(*_sheltered(who, blow))
    if not who.carries("Persistent"):
        return pool
    if who.kept_die is None:
        return replace(pool, marks=("Persistent", *pool.marks))
    if not pool.size:
        return pool
    pool = pool.plus(Term("Persistent", -1))
    notes = (*pool.notes, f"and the kept {who.kept_die}")
    return replace(pool, kept=int(who.kept_die >= 5), notes=notes)


def soaking(who: Character, blow: Blow) -> Pool:
    armor = who.armor
    if who.soak is not None:
        pool = outright("Soak", who.soak)
    elif armor:
        pool = outright(armor.name if armor.dice else "No armour", armor.dice)
    else:
        pool = Pool(base=(Term("No armour", 0),), known=who.side != "pc")
    if armor and armor.soft and blow.has("Blunt"):
        pool = pool.plus(Term("Blunt on soft armour", -pool.size))
        who = replace(who, armor=None)
    elif not pool.known and blow.has("Blunt"):
        pool = replace(pool, notes=("Blunt: soft armour gives no soak",))
    pool = made_with(pool, who, who.armor, MARKS_WITHOUT_A_HIT)
    guards = [item for item in who.equipped if not (item is who.shield and "block" in who.used)]
    is_battered = blow.has("Blunt") or blow.has("Cleaving")
    return pool.plus(
        Term("Defensive", any("Defensive" in item.traits for item in guards)),
        Term("Reinforced", is_battered and who.carries("Reinforced")),
        *_sheltered(who, blow),
        Term("Piercing", -blow.has("Piercing")),
        Term("Armor-breaking", -who.broken),
    )


def _sheltered(who: Character, blow: Blow) -> tuple[Term, ...]:
    return (
        Term("Cover", blow.ranged and who.carries("Cover")),
        Term("Bulwark", who.has("braced") and who.carries("Bulwark")),
    )
