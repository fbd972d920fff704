"""Every pool, term by term. The roll, its explanation and its odds all come from these."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.text import counted, signed
from vaelora_tracker.systems.vaelora import modifying
from vaelora_tracker.systems.vaelora.hearing import Names, hear
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter, Gear
from vaelora_tracker.systems.vaelora.strikes import Strike

NEXT_ACTION = ("haunted", "sapped")
"""Statuses that cost a die on the next action."""


class Mark(NamedTuple):
    """A die of the pool that a trait looks at (rule 22)."""

    name: str
    faces: tuple[int, ...]
    """Those that set it off."""
    harm: int = 0
    """What it then adds to a hit."""
    explodes: bool = False


class Pool(Struct, frozen=True, kw_only=True, dict=True):
    base: tuple[Term, ...]
    modifiers: tuple[Term, ...] = ()
    known: bool = True
    marks: tuple[Mark, ...] = ()
    explodes: bool = False
    reroll: str = ""
    """The trait that rolls one failed die again."""
    kept: int = 0
    """Successes that need no roll."""
    notes: tuple[str, ...] = ()

    @cached_property
    def size(self) -> int:
        return max(total(self.base) + total(self.modifiers), 0)

    @cached_property
    def marked(self) -> tuple[Mark, ...]:
        """The marks for which there is a die."""
        return self.marks[: self.size] if self.known else self.marks

    @cached_property
    def expr(self) -> Expr:
        names = tuple([mark.name for mark in self.marked])
        exploding = tuple([at for at, mark in enumerate(self.marked) if mark.explodes])
        dice = Dice(self.size, 6, 1, 0, 5, self.explodes, names, exploding, bool(self.reroll))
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

    def noting(self, note: str) -> "Pool":
        return replace(self, notes=(*self.notes, note))

    def marking(self, mark: Mark) -> "Pool":
        return replace(self, marks=(*self.marks, mark))

    def __str__(self) -> str:
        if not self.known:
            return ", ".join(("own dice", *(f"{name} {signed(n)}" for name, n in self.modifiers)))
        dice = counted(self.size, "die", "dice")
        return f"{write_terms(self.terms)} = {dice}" if self.terms else dice


class Marking(Struct):
    """A pool gets its marked dice and its re-roll, from the item that it is made with."""

    who: Fighter
    pool: Pool
    can_hit: bool


class Attacking(Struct):
    """The pool of an attack or a counter. The strike's traits hear it."""

    fight: Fight
    pool: Pool


class Facing(Struct):
    """The same pool. The traits of those whom it is aimed at hear it."""

    strike: Strike
    pool: Pool


class Blocking(Struct):
    who: Character
    pool: Pool


class Battering(Struct):
    """A soak, as the strike's traits hear it. They may set the armour aside."""

    who: Character
    pool: Pool


class Soaking(Struct):
    """A soak, as the soaker's own traits hear it."""

    who: Character
    pool: Pool


def _item_term(who: Character, item: Gear) -> Term:
    if item.stationary and not who.has("anchored"):
        return Term(f"unanchored {item.name}", 1)
    return Term(item.name, item.dice)


def of_stats(who: Character, stats: Sequence[str], item: Gear | None = None) -> Pool:
    """A player character's pool is unknown if none of its terms was given."""
    terms = [Term(stat.title(), who.score(stat)) for stat in stats]
    is_given = item is not None or any(who.given(stat) is not None for stat in stats)
    terms = [term for at, term in enumerate(terms) if term.value or not at]
    if item:
        terms.append(_item_term(who, item))
    return Pool(base=tuple(terms), known=is_given or who.side != "pc")


def outright(name: str, dice: int) -> Pool:
    return Pool(base=(Term(name, dice),))


def made_with(pool: Pool, who: Fighter, item: Gear | None, words: Collection[str]) -> Pool:
    """Mark a pool that is no attack, by its item and by `trait=`."""
    traits = item.traits if item else ()
    if granted := modifying.granted(who, words):
        traits = tuple(dict.fromkeys(traits + granted))
    return hear(Marking(who, pool, False), traits, as_given=True).pool if traits else pool


def hampered(pool: Pool, who: Fighter, *, physical: bool = True) -> Pool:
    """With what weighs on all their own rolls but soak: wounds, and `dice=`."""
    if corrupted := who.status("corrupted"):
        pool = pool.noting(f"{corrupted.count} corrupted")
    is_wounded = physical and isinstance(who, Character) and who.wounded
    return pool.plus(Term("Wounded", -is_wounded), *modifying.dice(who))


def as_action(pool: Pool, who: Fighter) -> Pool:
    if not who.statuses:
        return pool
    return pool.plus(*[Term(name.title(), -1) for name in NEXT_ACTION if who.has(name)])


def striking(who: Character, strike: Strike, attribute: str = "") -> Pool:
    """The attack pool before its modifiers (rule 8)."""
    if who.attack is not None:
        return outright("Attack", who.attack)
    item = strike.item
    skill = "ranged" if strike.ranged else (item.skill or "melee") if item else "unarmed"
    return of_stats(who, (attribute or ("agility" if strike.ranged else "might"), skill), item)


def attacking(fight: Fight, pool: Pool, who: Fighter, strike: Strike, faced: Names) -> Pool:
    """Add what applies to attacks and counters alike. `faced` are the other side's traits."""
    if strike.traits:
        pool = hear(Marking(who, pool, True), strike.traits, as_given=True).pool
        pool = hear(Attacking(fight, pool), strike.traits).pool
    pool = hampered(pool, who)
    if held := next((name for name in ("grappled", "restrained") if who.has(name)), ""):
        pool = pool.plus(Term(held.title(), -2))
    pool = hear(Facing(strike, pool), faced).pool
    traits = strike.held if strike.grapple else strike.traits
    return pool.plus(*modifying.terms(who, ("attack",), strike.words, traits))


def _defence_words(who: Character, defence: str, strike: Strike) -> tuple[str, ...]:
    return (defence, *strike.words, *("braced",) * who.has("braced"))


def defending(pool: Pool, who: Character, defence: str, strike: Strike) -> Pool:
    """Add `defence=`, and `dodge=` or `block=`. A counter counts nothing that `attack=` gave it."""
    words = _defence_words(who, defence, strike)
    terms = modifying.terms(who, ("defence", defence), words, who.all_traits)
    if not terms:
        return pool
    counted = {term.name for term in pool.modifiers} if defence == "counter" else ()
    return pool.plus(*[term for term in terms if term.name not in counted])


def dodging(who: Character, strike: Strike) -> Pool:
    own = who.dodge
    pool = of_stats(who, ("agility", "evasion")) if own is None else outright("Dodge", own)
    pool = hampered(made_with(pool, who, None, ("dodge",)), who)
    return defending(pool, who, "dodge", strike)


def blocking(who: Character, strike: Strike) -> Pool:
    if who.block is not None:
        pool = outright("Block", who.block)
    else:
        pool = of_stats(who, ("presence", "shields"), who.shield)
    pool = hampered(made_with(pool, who, who.shield, ("block",)), who)
    return hear(Blocking(who, defending(pool, who, "block", strike)), who.all_traits).pool


def soaking(who: Character, strike: Strike) -> Pool:
    armor = who.armor
    if who.soak is not None:
        pool = outright("Soak", who.soak)
    elif armor:
        pool = outright(armor.name if armor.dice else "No armour", armor.dice)
    else:
        pool = Pool(base=(Term("No armour", 0),), known=who.side != "pc")
    battered = hear(Battering(who, pool), strike.traits)
    who = battered.who
    pool = made_with(battered.pool, who, who.armor, ("soak",))
    return hear(Soaking(who, pool), who.all_traits).pool.plus(
        *modifying.terms(who, ("soak",), _defence_words(who, "soak", strike), who.all_traits),
        Term("broken armour", -who.broken),
    )
