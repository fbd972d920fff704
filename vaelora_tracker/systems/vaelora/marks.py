"""Rolling a pool, and finding out what its marked dice showed (rule 22)."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from vaelora_tracker.engine import statuses
from vaelora_tracker.engine.fight import Combatant, Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Lazy, Option, Part, Roll, Rolled, nothing
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, read_list
from vaelora_tracker.systems.vaelora.hearing import hear
from vaelora_tracker.systems.vaelora.pools import Mark, Pool
from vaelora_tracker.systems.vaelora.sheet import Character, Fight

SUCCESS = (5, 6)
ANY_SIX = Mark("six", (6,))
"""Stands for every die of the pool."""


class Result:
    """A pool's result. Where only a count was typed, it asks about a die when that matters."""

    def __init__(self, table: Table, pool: Pool, rolled: Rolled, who: Combatant) -> None:
        self.successes = rolled.value
        self.faces = rolled.faces
        self.marks = {mark.name: mark for mark in pool.marked}
        self._who, self._table, self._pool, self._rolled = who, table, pool, rolled
        self._told = dict.fromkeys(rolled.words, True)

    @property
    def _all_succeeded(self) -> bool:
        pool = self._pool
        return pool.known and not pool.expr.can_explode and self.successes >= pool.size

    def _mark(self, name: str) -> Mark | None:
        return ANY_SIX if name == ANY_SIX.name else self.marks.get(name)

    def known(self, name: str) -> bool | None:
        """Whether the mark of this name was set off, or None if that would take a question."""
        mark, word = self._mark(name), name.lower()
        if mark is None:
            return False
        if self.faces is not None:
            at = None if mark is ANY_SIX else list(self.marks).index(name)
            faces = self.faces if at is None else self.faces[at : at + 1]
            return any(face in mark.faces for face in faces)
        shown = [one for one in self.marks.values() if self._told.get(one.name.lower())]
        if mark is ANY_SIX and any(one.faces == ANY_SIX.faces for one in shown):
            return True
        if word in self._told or self._rolled.words:
            return self._told.get(word, False)
        if 6 not in mark.faces:
            return False if self._all_succeeded else None
        placed = 0 if mark is ANY_SIX else sum(6 in one.faces for one in shown)
        return None if self._rolled.natural > placed else False

    def shows(self, name: str) -> bool:
        mark, known, word = self._mark(name), self.known(name), name.lower()
        if mark is None or known is not None:
            return bool(known)
        showing = "succeeded" if mark.faces == SUCCESS else f"shows {mark.faces[0]}"
        meaning = f"{'some' if mark is ANY_SIX else f'the {name}'} die {showing}"
        options = [
            Option(word, lambda: meaning, meaning),
            Option("plain", lambda: "nothing special", "nothing special"),
        ]
        if self._all_succeeded and mark.faces == SUCCESS:
            del options[1]
        text = f"What did the {'dice' if mark is ANY_SIX else f'{name} die'} show?"
        default, place = options[-1].word, self._rolled.place
        choice = Choice(
            text=text, options=options, default=default, who=self._who, public=text, fills=place
        )
        self._told[word] = self._table.ask_or("plain", lambda: choice) == word
        return self._told[word]


class Rolling(Struct):
    """A pool has been rolled, hit or miss. The traits that marked its dice hear it."""

    fight: Fight
    table: Table
    who: Id
    result: Result


def _reminder(pool: Pool, extra: Iterable[str]) -> str:
    names = [mark.name for mark in pool.marked]
    parts = [f"the first {listed(names, 'then')}"] if names else []
    if pool.expr.can_explode:
        marked = (f"the {mark.name} die" for mark in pool.marked if mark.explodes)
        parts.append(
            f"a 6 on {'any die' if pool.explodes else next(marked)} adds a die, typed last"
        )
    if pool.reroll:
        parts.append(f"{pool.reroll} may re-roll one")
    return "; ".join((*parts, *extra))


def roll(
    fight: Fight,
    table: Table,
    who: Id,
    pool: Pool,
    kind: str,
    says: Sequence[Part],
    *,
    odds: Lazy = nothing,
    goal: str = "",
    tested: Sequence[str] = (),
    matters: bool = True,
    reminders: Callable[[], Iterable[str]] = tuple,
) -> tuple[Fight, Result]:
    roller = fight[who]
    request = Roll(
        who=roller,
        kind=kind,
        says=says,
        expr=pool.expr,
        tested=tested,
        terms=pool.terms,
        notes=(*pool.notes, pool.reroll) if pool.reroll else pool.notes,
        reminder=lambda: _reminder(pool, reminders()),
        odds=odds,
        goal=goal,
        known=pool.known,
        matters=matters or bool(pool.marks),
        words=(*[mark.name.lower() for mark in pool.marks if not mark.explodes], "six", "plain"),
    )
    rolled = table.roll(request)
    if pool.reroll and (rolled.rerolled or (rolled.typed and rolled.natural < pool.size)):
        if isinstance(roller, Character):
            fight = fight.put(replace(roller, used=(*roller.used, pool.reroll)))
        if rolled.typed and not rolled.reminded:
            table.say(f"{pool.reroll}: ", roller, " may re-roll one failed die of it", tone="note")
    if any("used" in status.ends for status in roller.statuses):
        fight = statuses.end(fight, table, who, lambda status: _is_used_by(pool, status))
    return fight, Result(table, pool, rolled, roller)


def _is_used_by(pool: Pool, status: Status) -> bool:
    """Whether it lasts `until=used`, and gave the pool dice, a mark, or a changed score."""
    if "used" not in status.ends:
        return False
    given = {term.name for term in pool.modifiers} | {m.name for m in pool.marks} | {pool.reroll}
    scores = {fold(term.name) for term in pool.base} - {"attack", "dodge", "block", "soak"}
    is_scored = any(fold(key.removeprefix("skill.")) in scores for key in status.effects)
    traits = read_list(status.effects.get("trait", ""))
    return is_scored or not given.isdisjoint((status.name, *traits))


def side_effects(fight: Fight, table: Table, who: Id, result: Result) -> Fight:
    if not result.marks:
        return fight
    return hear(Rolling(fight, table, who, result), tuple(result.marks)).fight
