"""Rolling a pool, and finding out what its marked dice showed (rule 22)."""

from collections.abc import Sequence

from vaelora_tracker.core.fight import Combatant, Id
from vaelora_tracker.core.frozen import replace
from vaelora_tracker.core.requests import Choice, Lazy, Option, Part, Roll, Rolled, nothing
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import listed
from vaelora_tracker.systems.vaelora.injuries import injure
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Fight, character

_EFFECTS = {
    "brutal": ((5, 6), "the Brutal die succeeded"),
    "stunning": ((6,), "the Stunning die shows 6"),
    "risky": ((1,), "the Risky die shows 1"),
    "cooperative": ((5, 6), "the Cooperative die succeeded"),
    "persistent": ((5, 6), "the Persistent die succeeded"),
    "six": ((6,), "some die shows 6"),
}
"""The word that reports each effect after a count, the faces that set it off, and its meaning."""


class Result:
    """A pool's result. Where only a count was typed, it asks about a die when that matters."""

    def __init__(self, table: Table, pool: Pool, rolled: Rolled, who: Combatant) -> None:
        self._who = who
        self.successes = rolled.value
        self.faces = rolled.faces
        self._table = table
        self._all_succeeded = pool.known and not pool.expr.can_explode and rolled.value >= pool.size
        self._rolled = rolled
        self._marks = [mark.lower() for mark in pool.expr.groups[0].marks]
        self._told = dict.fromkeys(rolled.words, True)

    def known(self, effect: str) -> bool | None:
        """Whether the effect came up, or None if that would take a question."""
        wanted = _EFFECTS[effect][0]
        if effect != "six" and effect not in self._marks:
            return False
        if self.faces is not None:
            at = slice(None) if effect == "six" else slice(i := self._marks.index(effect), i + 1)
            return any(face in wanted for face in self.faces[at])
        if effect == "six" and self._told.get("stunning"):
            return True
        if effect in self._told or self._rolled.words:
            return self._told.get(effect, False)
        if effect == "risky":
            return False if self._all_succeeded else None
        placed = sum(self._told.get(mark, False) for mark in self._marks if mark != "risky")
        return None if self._rolled.natural > placed * (effect != "six") else False

    def shows(self, effect: str) -> bool:
        if (known := self.known(effect)) is not None:
            return known
        faces, meaning = _EFFECTS[effect]
        options = [
            Option(effect, lambda: meaning, meaning),
            Option("plain", lambda: "nothing special"),
        ]
        if self._all_succeeded and faces == (5, 6):
            del options[1]
        text = f"What did the {'dice' if effect == 'six' else f'{effect.title()} die'} show?"
        default, place = options[-1].word, self._rolled.place
        choice = Choice(
            text=text, options=options, default=default, who=self._who, public=text, fills=place
        )
        self._told[effect] = self._table.ask_or("plain", lambda: choice) == effect
        return self._told[effect]


def _reminder(pool: Pool, extra: Sequence[str]) -> str:
    marks = pool.expr.groups[0].marks
    parts = [f"the first {listed(marks, 'then')}"] if marks else []
    if pool.expr.can_explode:
        parts.append(
            f"a 6 on {'any die' if pool.explodes else 'the Exploding die'} adds a die, typed last"
        )
    if pool.balanced:
        parts.append("Balanced may re-roll one")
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
    matters: bool = True,
    reminders: Sequence[str] = (),
) -> tuple[Fight, Result]:
    request = Roll(
        who=fight[who],
        kind=kind,
        says=says,
        expr=pool.expr,
        terms=pool.terms,
        notes=(*pool.notes, "Balanced") if pool.balanced else pool.notes,
        reminder=lambda: _reminder(pool, reminders),
        odds=odds,
        goal=goal,
        known=pool.known,
        matters=matters or bool(pool.marks),
        words=(*[mark.lower() for mark in pool.marks if mark != "Exploding"], "six", "plain"),
    )
    rolled = table.roll(request)
    if pool.balanced and (rolled.rerolled or (rolled.typed and rolled.natural < pool.size)):
        roller = character(fight, who)
        fight = fight.put(replace(roller, used=(*roller.used, "Balanced")))
        if rolled.typed and not rolled.reminded:
            table.say("Balanced: ", roller, " may re-roll one failed die of it", tone="note")
    return fight, Result(table, pool, rolled, fight[who])


def side_effects(fight: Fight, table: Table, who: Id, result: Result) -> Fight:
    """The marks that act whether or not the roll hits."""
    if (helps := result.known("cooperative")) is not False:
        when = "" if helps else "if the marked die succeeded, "
        table.say(f"Cooperative: {when}an ally of ", fight[who], " may gain a die", tone="note")
    if result.shows("risky"):
        fight = injure(fight, table, who, 1, "Risky")
    return fight
