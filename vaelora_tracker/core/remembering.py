"""Keeping what is derived from all combatants across many turns, so that `next round` is linear.

Each turn looks through everyone, for the order or for timers. A fight that is `remembering` gives
the last answer again, until a combatant changes in a way that the question can see.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar

from vaelora_tracker.core.fight import C, Fight
from vaelora_tracker.core.frozen import replace

T = TypeVar("T")


class _Answer(NamedTuple):
    sees: Callable[[Any], object]
    value: Any


@dataclass(frozen=True, kw_only=True)
class _Remembering(Fight[C]):
    answers: dict[Hashable, _Answer] = field(default_factory=dict)
    about: Mapping[int, C] | None = None
    """The combatants that the answers hold for. Any change that bypasses `put` voids them."""

    def put(self, *changed: C) -> Fight[C]:
        if all(self.combatants.get(who.id) == who for who in changed):
            return self
        old, answers = self.combatants, self.answers if self.about is self.combatants else {}
        combatants = dict(old)
        for who in changed:
            was, combatants[who.id] = old.get(who.id), who
            answers = {k: a for k, a in answers.items() if was and a.sees(was) == a.sees(who)}
        return replace(self, combatants=combatants, about=combatants, answers=answers)


def _values(fight: Fight[Any]) -> dict[str, Any]:
    return {one.name: getattr(fight, one.name) for one in fields(Fight)}


def remembering(fight: Fight[C]) -> Fight[C]:
    return _Remembering(**_values(fight), about=fight.combatants)


def forgetting(fight: Fight[C]) -> Fight[C]:
    """The plain fight again, as it is saved."""
    return Fight(**_values(fight))


def derived(
    fight: Fight[C], key: Hashable, sees: Callable[[C], object], derive: Callable[[], T]
) -> T:
    """`derive()`, which may depend only on `key` and on what `sees` gives of each combatant."""
    if not isinstance(fight, _Remembering) or fight.about is not fight.combatants:
        return derive()
    if key not in fight.answers:
        fight.answers[key] = _Answer(sees, derive())
    value: T = fight.answers[key].value
    return value


def those(fight: Fight[C], test: Callable[[C], object]) -> list[C]:
    """The combatants who pass a test. Give a named function: it is the answer's key."""
    if not isinstance(fight, _Remembering):
        return list(filter(test, fight))
    ids = derived(fight, test, test, lambda: [who.id for who in fight if test(who)])
    return [fight[who] for who in ids]
