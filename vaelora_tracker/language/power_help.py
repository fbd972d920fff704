"""Explains a power, attack or trait of someone in the fight or the library, for `help`."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, listed, matches
from vaelora_tracker.language.entry_rows import description_rows

_MOST_OWNERS = 3


class _Found(NamedTuple):
    name: str
    owner: str
    text: str


def _of_creature(creature: Creature) -> Iterator[_Found]:
    for key, text in creature.sheet.items():
        family, _, name = key.partition(".")
        if family in ("power", "attack") and name:
            yield _Found(name, creature.name, text)
    if ":" in creature.help:
        rows = description_rows(creature.help)
        yield from (_Found(n.partition(" (")[0], creature.name, t) for n, t in rows if n)


def explain(
    ruleset: Ruleset[Any], library: Library, present: Iterable[Combatant], word: str
) -> list[str]:
    """Returns the lines of help, those in the fight first; none if nobody has such a thing."""
    held = [
        _Found(name, who.name, text)
        for who in present
        for name, text in ruleset.powers.sheet_rows(who)
    ]
    stored = [one for creature in library.all(Creature) for one in _of_creature(creature)]
    found = matches(word, [*held, *stored], lambda one: one.name)
    names = list({fold(one.name): one.name for one in found}.values())
    if len(names) > 1:
        return [f"`{word}` could be {listed(names, 'or', most=20)}."]
    owners = list(dict.fromkeys(one.owner for one in found))
    lines = []
    for owner in owners[:_MOST_OWNERS]:
        texts = dict.fromkeys(one.text for one in found if one.owner == owner)
        lines += [f"{names[0]} ({owner})", *(f"  {text}" for text in texts)]
    if others := owners[_MOST_OWNERS:]:
        lines.append(f"Also had by {listed(others)}.")
    return lines
