"""One roll of a game's `check`, and how it is read. Its explanation and its odds come from here."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from vaelora_tracker.dice import odds
from vaelora_tracker.dice.budget import spend
from vaelora_tracker.dice.expr import Expr, with_edge
from vaelora_tracker.engine.requests import Lazy, Part, Roll, Term, total
from vaelora_tracker.engine.stakes import OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import check_name, counted, matches, pick, suggest
from vaelora_tracker.kit.game import formulas
from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.game.format import label
from vaelora_tracker.kit.game.formulas import CheckDice
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.modifiers import Modifiers

NEGLIGIBLE = 1e-9
"""Odds leave out a result that is less likely than this, as far into an explosion."""


class Shown(NamedTuple):
    """What some dice show, or might."""

    value: int
    natural: int
    faces: Sequence[int] = ()

    @classmethod
    def of(cls, roll: OpenRoll) -> "Shown":
        return cls(roll.value, roll.rolled.natural, roll.rolled.faces or ())


class GradedRoll(NamedTuple):
    """How one roll came out by itself."""

    passed: bool
    lead: int
    """How far it is on the good side of its goal; below 0 if it is short."""
    outcomes: tuple[str, ...] = ()
    """The grades that it has, from the least, and then `critical` or `fumble`."""


class KeyRoll(NamedTuple):
    """What someone rolls for a key, with everything that modifies it."""

    who: Figure
    key: str
    expr: Expr
    goal: int | None
    """The number that the key itself sets, as in rolling under."""
    under: bool
    rating: int
    """What `<key>` is to a grade."""
    terms: tuple[Term, ...]
    changes: Modifiers

    @property
    def extra(self) -> list[tuple[str, Expr]]:
        return [(name, dice.negated() if self.under else dice) for name, dice in self.changes.dice]

    def goal_against(self, dc: int | None, harder: int = 0) -> int | None:
        """Return what must be reached or stayed under; None if the GM is to judge."""
        if self.under:
            return (self.goal or 0) - (dc or 0) - harder
        usual = 1 if self.expr.is_pool else None
        goals = (dc, self.goal, self.who.rules.game.difficulty, usual)
        return next((goal + harder for goal in goals if goal is not None), None)

    def read(self, shown: Shown, goal: int | None) -> GradedRoll:
        value, natural, faces = shown
        lead = value if goal is None else goal - value if self.under else value - goal
        game = self.who.rules.game
        if not self.who.rules.outcomes:
            return GradedRoll(goal is None or lead >= 0, lead)
        rating = goal if self.under and goal is not None else self.rating
        named = {"roll": value, "natural": natural, "key": rating, "dc": goal or 0}
        named |= {"margin": lead, "ones": faces.count(1), "dice": self.expr.size}

        def holds(test: str) -> bool:
            return bool(test) and formulas.holds(test, lambda name: _lookup(self.who, named, name))

        if holds(game.fumble):
            return GradedRoll(False, lead, ("fumble",))
        critical = ("critical",) if holds(game.critical) else ()
        if not critical and (goal is None or lead < 0):
            return GradedRoll(goal is None, lead)
        return GradedRoll(
            True, lead, (*(g for g, test in game.grade.items() if holds(test)), *critical)
        )

    @property
    def reading_steps(self) -> int:
        """What one `read` costs, in the steps that limit the work on odds."""
        return 30 + 100 * len(self.who.rules.outcomes)

    def spread(self) -> list[tuple[Shown, float]]:
        """Return all that the dice may show, each with its chance."""
        extra = odds.of_sum(Expr(), *(dice for _, dice in self.extra))
        own = odds.distribution(self.expr)
        spend(len(own) * len(extra))
        found = [
            (Shown(value + more, value - self.expr.modifier), p * q)
            for value, p in own.items()
            for more, q in extra.items()
            if p * q > NEGLIGIBLE
        ]
        spend(self.reading_steps * len(found))
        return found

    def needs(self, goal: int) -> str:
        if self.expr.is_pool:
            return counted(goal, "success", "successes")
        return f"{goal} or less" if self.under else str(goal)

    def request(self, kind: str, says: Sequence[Part], chance: Lazy, public: str = "") -> Roll:
        notes = [
            *(f"advantage: {name}" for name in self.changes.up),
            *(f"disadvantage: {name}" for name in self.changes.down),
        ]
        terms = self.terms
        if self.under:
            changes = "".join(f", {name} {value:+}" for name, value in terms[1:])
            notes.insert(0, f"{terms[0].name} {terms[0].value}{changes}")
        return Roll(
            who=self.who,
            kind=kind,
            says=says,
            expr=self.expr,
            tested=(self.key,) if self.key else (),
            terms=() if self.under else terms,
            notes=notes,
            extra=self.extra,
            odds=chance,
            public=public,
        )


def _lookup(who: Figure, named: Mapping[str, int], name: str) -> str:
    return str(named[name]) if name in named else who.value(name)


def key_meant(table: Table, who: Figure, word: str) -> str:
    """Return the key that a word names. One that the sheet lacks is taken with a warning."""
    game = who.rules.game
    known = dict.fromkeys((*who.keys, *game.key, *game.track))
    if not word or word in known or formulas.is_number(word):
        return word
    if word.lower() not in who.rules.keys and matches(word, known):
        return pick(word, known, "key")
    if game.untrained is None:
        near = suggest(word, known) if word.lower() not in who.rules.keys else ""
        table.warn(f"{who.name} has no `{word[:60]}`, so it counts as 0.{near}")
    return check_name(word).lower()


def _penalties(who: Figure) -> list[Term]:
    return [
        Term(label(name), -who.work_out(track.penalty, lost=who.maximum(name) - who.left(name)))
        for name, track in who.rules.game.track.items()
        if track.penalty
    ]


def _bare_dice(who: Figure, text: str) -> tuple[CheckDice, int | None]:
    """Return the dice for a key's value, and the number that it stands for, if it is one."""
    check = who.rules.game.check
    rating = formulas.sides_of(text) if "d<key>" in check.lower() else text
    if not formulas.is_number(rating):
        return formulas.own_dice(text), None
    return formulas.check_dice(check, lambda n: rating if n == "key" else who.value(n)), int(rating)


def key_roll(
    fight: Fight, who: Figure, key: str, changes: Modifiers, edge: str = "", modifier: int = 0
) -> KeyRoll:
    """Work out a roll. Modifiers go to a sum, the dice of a pool, or a number to roll under."""
    if formulas.is_number(key):
        key, text = "", key
    else:
        text = who.value(key) if who.text(key) else str(who.rules.game.untrained or 0)
    (expr, goal, under), rating = _bare_dice(who, text)
    listed = (*_penalties(who), *changes.terms, *modifiers.dice_terms(fight, who))
    terms = [term for term in (*listed, Term("GM", modifier)) if term.value]
    bonus, first = total(terms), expr.groups[0]
    if under:
        own, goal = goal or 0, (goal or 0) + bonus
    elif expr.is_pool:
        own, first = expr.size, first._replace(number=max(first.number + bonus, 0))
        expr = Expr((first, *expr.groups[1:]), expr.modifier)
    else:
        own, expr = expr.modifier, expr.plus(bonus)
    if own or under:
        terms.insert(0, Term(label(key) if key else "Base", own))
    better = bool(changes.up or edge == "adv") - bool(changes.down or edge == "dis")
    expr = with_edge(expr, -better if under else better)
    return KeyRoll(who, key, expr, goal, under, rating or 0, tuple(terms), changes)


def used_keys(kind: str, key: str) -> Collection[str]:
    """Return the keys of statuses that this roll uses up, where they last `until=used`."""
    return kind, "dice", key, f"key.{key}"
