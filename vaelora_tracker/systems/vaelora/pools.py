"""Every pool, term by term. The roll, its explanation and its odds all come from these."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from msgspec import Struct

from vaelora_tracker.dice.expr import Dice, Expr
from vaelora_tracker.engine.places import has_zones
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Term, total, write_terms
from vaelora_tracker.engine.text import counted, signed
from vaelora_tracker.systems.vaelora import effects
from vaelora_tracker.systems.vaelora.gear import Gear
from vaelora_tracker.systems.vaelora.hooks import run_traits
from vaelora_tracker.systems.vaelora.marks import EXPLODING, LUCKY, MARKS, Mark
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter
from vaelora_tracker.systems.vaelora.strikes import Strike

NEXT_ACTION = ("haunted", "sapped")
"""The statuses that cost a die on the next action (rule 10)."""


class Pool(Struct, frozen=True, kw_only=True):
    base: tuple[Term, ...]
    modifiers: tuple[Term, ...] = ()
    known: bool = True
    """False for a player's pool of which the sheet has no term."""
    marks: tuple[Mark, ...] = ()
    explodes: bool = False
    rerolls: tuple[Term, ...] = ()
    """How many failed dice are rolled again, and by what."""
    kept: int = 0
    """Successes that need no roll."""
    keeps: bool = False
    """Its Persistent die is kept for later rolls."""
    notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """The statuses and traits that it owes something other than a term."""

    @property
    def size(self) -> int:
        return max(total(self.base + self.modifiers), 0)

    @property
    def marked(self) -> tuple[Mark, ...]:
        """The marks for which there is a die."""
        return self.marks[: self.size] if self.marks and self.known else self.marks

    @property
    def expr(self) -> Expr:
        rerolls = total(self.rerolls) if self.rerolls else 0
        dice = Dice(self.size, 6, target=5, explode=self.explodes, reroll=rerolls)
        if marks := self.marked:
            dice = dice._replace(
                marks=tuple([mark.name for mark in marks]),
                exploding=(marks.index(EXPLODING),) if EXPLODING in marks else (),
                lucky=(marks.index(LUCKY),) if LUCKY in marks else (),
            )
        return Expr((dice,), self.kept)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.base + self.modifiers if self.known else self.modifiers

    @property
    def can_explode(self) -> bool:
        return self.explodes or EXPLODING in self.marked

    def can_reach(self, successes: int) -> bool:
        size = self.size
        return not self.known or size + self.kept >= successes or (size > 0 and self.can_explode)

    def plus(self, *terms: Term) -> "Pool":
        added = terms and [term for term in terms if term.value]
        return replace(self, modifiers=(*self.modifiers, *added)) if added else self

    def noting(self, note: str) -> "Pool":
        return replace(self, notes=(*self.notes, note))

    def marking(self, marks: Sequence[Mark]) -> "Pool":
        """The pool with these marks after its own. A mark that it has already counts once."""
        return replace(self, marks=tuple(dict.fromkeys((*self.marks, *marks)))) if marks else self

    @property
    def dice_text(self) -> str:
        return counted(self.size, "die", "dice") if self.known else str(self)

    def __str__(self) -> str:
        if not self.known:
            return ", ".join(("own dice", *(f"{name} {signed(n)}" for name, n in self.modifiers)))
        return f"{write_terms(self.terms)} = {self.dice_text}" if self.terms else self.dice_text


class Attacking(Struct):
    """The hook for the pool of an attack or a counter, run for the strike's traits."""

    fight: Fight
    pool: Pool


class Blocking(Struct):
    """The hook for a block's pool, run for the blocker's traits."""

    who: Character
    pool: Pool


class Battering(Struct):
    """The hook for a soak's pool, run for the strike's traits. They may set the armour aside."""

    who: Character
    pool: Pool


class Soaking(Struct):
    """The hook for a soak's pool, run for the soaker's traits."""

    who: Character
    pool: Pool


def _item_term(who: Character, item: Gear) -> Term:
    if item.stationary and not who.has("anchored"):
        return Term(f"unanchored {item.name}", 1)
    return Term(item.name, item.dice)


def of_stats(who: Character, stats: Sequence[str], item: Gear | None = None) -> Pool:
    """The pool of these scores and an item. A player's is unknown if none of them was given."""
    terms = [Term(stat.title(), who.score(stat)) for stat in stats]
    terms[1:] = [term for term in terms[1:] if term.value]
    if item:
        terms.append(_item_term(who, item))
    is_known = item or who.side != "pc" or any(who.given(stat) is not None for stat in stats)
    return Pool(base=tuple(terms), known=bool(is_known))


def outright(name: str, dice: int) -> Pool:
    return Pool(base=(Term(name, dice),))


def halved(pool: Pool, rounding: str) -> Pool:
    """Half of a pool before its modifiers, rounded `up` or `down`."""
    if not pool.known:
        return pool.noting(f"half the pool, rounded {rounding}")
    kept = (pool.size + (rounding == "up")) // 2
    return pool.plus(Term("other half", kept - pool.size))


def with_marks(
    pool: Pool,
    who: Fighter,
    traits: Sequence[str],
    words: Collection[str],
    *,
    own: Sequence[Mark] = (),
    can_hit: bool = True,
) -> Pool:
    """The pool with its marks and rerolls: the traits', the roll's `own`, and then statuses'.

    Unless it `can_hit`, it gets none of the marks that act only on a hit.
    """
    of_gear, of_statuses = (
        effects.of_traits(traits, "mark", words),
        effects.values(who, "mark", words),
    )
    rerolls = effects.terms(who, ("reroll",), words, traits)
    if not (of_gear or own or of_statuses or rerolls):
        return pool
    marks = {
        source: [MARKS[word] for word in text.split(",") if can_hit or not MARKS[word].needs_hit]
        for source, text in (*of_gear.items(), *of_statuses.items())
    }
    ordered = chain(*[marks[one] for one in of_gear], own, *[marks[one] for one in of_statuses])
    spent = who.used if isinstance(who, Character) else ()
    return replace(
        pool.marking(list(ordered)),
        rerolls=tuple(term for term in rerolls if term.name not in spent),
        sources=(*pool.sources, *[source for source, some in marks.items() if some]),
    )


def made_with(pool: Pool, who: Fighter, item: Gear | None, words: Collection[str]) -> Pool:
    """Mark a dodge, a block or a soak, by its item and by what is in force."""
    traits = (*(item.traits if item else ()), *effects.granted(who, words))
    return with_marks(pool, who, traits, words, can_hit=False)


def hampered(pool: Pool, who: Fighter, *, physical: bool = True) -> Pool:
    """The pool with what weighs on all their own rolls but soak: wounds, and `dice=`."""
    if physical and isinstance(who, Character) and who.wounded:
        pool = pool.plus(Term("Wounded", -1))
    if corrupted := who.status("corrupted"):
        pool = pool.noting(f"{corrupted.count} corrupted")
    return pool.plus(*effects.dice(who))


def as_action(pool: Pool, who: Fighter) -> Pool:
    """The pool with the penalties on their next action."""
    return pool.plus(*[Term(s.name.title(), -1) for s in who.statuses if s.name in NEXT_ACTION])


def striking(who: Character, strike: Strike, attribute: str = "") -> Pool:
    """The attack pool before its modifiers (rule 8)."""
    if who.attack is not None:
        return outright("Attack", who.attack)
    item = strike.item
    skill = "ranged" if strike.ranged else (item.skill or "melee") if item else "unarmed"
    return of_stats(who, (attribute or ("agility" if strike.ranged else "might"), skill), item)


def attacking(
    fight: Fight,
    pool: Pool,
    who: Fighter,
    strike: Strike,
    words: Collection[str],
    faced: Iterable[str],
    marks: Sequence[Mark] = (),
) -> Pool:
    """Add what applies to attacks and counters alike. `faced` are the other side's traits."""
    pool = with_marks(pool, who, strike.traits, words, own=marks)
    pool = hampered(run_traits(Attacking(fight, pool), strike.traits).pool, who)
    if held := next((name for name in ("grappled", "restrained") if who.has(name)), ""):
        pool = pool.plus(Term(held.title(), -2))
    if strike.ranged and is_in_melee(fight, who):
        pool = pool.plus(Term("shot in melee", -1))
    kept_off = effects.of_traits(faced, "against", (*words, *strike.held))
    return pool.plus(
        *[Term(name, int(dice)) for name, dice in kept_off.items()],
        *effects.terms(who, ("attack",), words, strike.held if strike.grapple else strike.traits),
    )


def is_in_melee(fight: Fight, who: Fighter) -> bool:
    """Whether they are engaged, in a fight with zones."""
    others = [fight[one] for one in who.engaged if one in fight]
    return any(not other.down and not other.out for other in others) and has_zones(fight)


def defence_words(who: Character, defence: str, strike: Strike) -> tuple[str, ...]:
    words = ("defence", defence, *strike.words)
    return (*words, "braced") if who.has("braced") else words


def defending(pool: Pool, who: Character, defence: str, words: Collection[str]) -> Pool:
    """Add `defence=` and the defence's own key. A name that the pool has already counts once."""
    keys = ("soak",) if defence == "soak" else ("defence", defence)
    terms = effects.terms(who, keys, words, who.all_traits)
    if not terms:
        return pool
    counted = {term.name for term in pool.modifiers}
    return pool.plus(*[term for term in terms if term.name not in counted])


def dodging(who: Character, strike: Strike) -> Pool:
    own, words = who.dodge, defence_words(who, "dodge", strike)
    pool = of_stats(who, ("agility", "evasion")) if own is None else outright("Dodge", own)
    return defending(hampered(made_with(pool, who, None, words), who), who, "dodge", words)


def blocking(who: Character, strike: Strike) -> Pool:
    if who.block is not None:
        pool = outright("Block", who.block)
    else:
        pool = of_stats(who, ("presence", "shields"), who.shield)
    words = defence_words(who, "block", strike)
    pool = defending(hampered(made_with(pool, who, who.shield, words), who), who, "block", words)
    return run_traits(Blocking(who, pool), who.all_traits).pool


def countering(fight: Fight, who: Character, own: Strike, strike: Strike) -> Pool:
    words = ("defence", "counter", *own.words)
    pool = attacking(fight, striking(who, own), who, own, words, strike.held)
    return defending(pool, who, "counter", defence_words(who, "counter", strike))


def soaking(who: Character, strike: Strike) -> Pool:
    armor = who.armor
    if who.soak is not None:
        pool = outright("Soak", who.soak)
    elif armor:
        pool = outright(armor.name if armor.dice else "No armour", armor.dice)
    else:
        pool = Pool(base=(Term("No armour", 0),), known=who.side != "pc")
    battered = run_traits(Battering(who, pool), strike.traits)
    who, words = battered.who, defence_words(who, "soak", strike)
    pool = made_with(battered.pool, who, who.armor, words)
    pool = defending(run_traits(Soaking(who, pool), who.all_traits).pool, who, "soak", words)
    return pool.plus(Term("broken armour", -who.broken))
