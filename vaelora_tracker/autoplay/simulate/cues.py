"""Reinforcements that the GM would bring in by hand, read from what they wrote about them.

At the table a reminder brings nobody in, and the hidden take their turns. A forecast has no GM,
so it keeps them out until their round, and says that it did.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from vaelora_tracker.autoplay.simulate.waves import called_by
from vaelora_tracker.engine.fight import Combatant, Fight, Id, Reminder
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.names import singulars_of
from vaelora_tracker.powers.text import read_power

ROUND = re.compile(r"\b(round |r)([0-9]{1,3})\b", re.IGNORECASE)
_ARRIVES = re.compile(
    r"\b(?:reinforce|wave|ambush|arriv|come|enter|join|appear|emerg|reveal|back\b|return|burst"
    r"|attack|strike|spring|charge|rush|pour|drop|leap|show)",
    re.IGNORECASE,
)
_UNNAMED = re.compile(r"\b(?:reinforcements?|backup|ambush|(?:second|third|next) wave)\b", re.I)
_LEAVES = re.compile(r"\b(?:fle[de]|leav|left|retreat|surrender|escap|withdr)", re.IGNORECASE)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Cue(NamedTuple):
    who: tuple[Combatant, ...]
    round: int
    written_in: Literal["reminder", "note", "out", "power"]
    text: str
    """The text as the GM wrote it, or the power's name."""


def cues_in(fight: Fight[Any]) -> list[Cue]:
    waiting = {who.id: who for who in fight if who.out or who.hidden}
    cues: list[Cue] = []

    def take(cue: Cue) -> None:
        """Keep a cue for those whom no earlier one has called."""
        if some := tuple(waiting.pop(who.id) for who in cue.who if who.id in waiting):
            cues.append(cue._replace(who=some))

    if not waiting:
        return []
    for cue in _of_powers(fight):
        take(cue)
    # Those who are out and whom a power calls need no cue.
    cues = [cue._replace(who=tuple(c for c in cue.who if not c.out)) for cue in cues]
    for cue in _of_sheets(list(waiting.values())):
        take(cue)
    timed = sorted((one for one in fight.reminders if one.round), key=round_of)
    for one in timed:
        take(Cue(_named(one.text, list(waiting.values())), round_of(one), "reminder", one.text))
    for one in timed:
        if _UNNAMED.search(one.text) and not any(cue.text == one.text for cue in cues):
            foes = [c for c in waiting.values() if not (c.in_party or _LEAVES.search(c.out))]
            away = [who for who in foes if who.out]
            take(Cue(tuple(away or foes), round_of(one), "reminder", one.text))
    due = [cue for cue in cues if cue.who and cue.round > fight.round]
    return sorted(due, key=lambda cue: cue.round)


def with_cues(fight: Fight[Any]) -> Fight[Any]:
    """Make each cue a power of the scene, and keep those whom it calls out until then."""
    for number, cue in enumerate(cues_in(fight)):
        text = f"when round {cue.round}; back {','.join(who.tag for who in cue.who)}"
        scene = replace(fight.scene, powers={f"cue: {number}": text, **fight.scene.powers})
        fight = replace(fight, scene=scene).put(*(replace(who, out="waiting") for who in cue.who))
    return fight


def round_of(reminder: Reminder) -> int:
    """Return the first round in which those whom a reminder calls could act."""
    return (reminder.round or 0) + (reminder.at == "end")


def _of_powers(fight: Fight[Any]) -> Iterator[Cue]:
    for owner in (fight.scene, *fight):
        for name, text in owner.all_powers.items():
            power = read_power(text)
            when = next((one.round for one in power.triggers if one.round), 0)
            for step in power.steps if power.mode != "off" else ():
                is_timed = when and not step.branches
                called = [who for who in called_by(fight, step) if is_timed or who.out]
                yield Cue(tuple(called), when, "power", name)


def _of_sheets(waiting: Sequence[Combatant]) -> Iterator[Cue]:
    """Read cues such as `out wolves until round 3` and `note lurker strikes in round 3`."""
    found: dict[tuple[int, Literal["out", "note"], str], list[Combatant]] = {}
    for who in waiting:
        if (when := ROUND.search(who.out)) and not _LEAVES.search(who.out):
            found.setdefault((int(when[2]), "out", who.out), []).append(who)
        elif (when := ROUND.search(who.note)) and _is_arrival(who.note, who, when[0]):
            found.setdefault((int(when[2]), "note", who.note), []).append(who)
    return (Cue(tuple(some), *written) for written, some in found.items())


def _is_arrival(text: str, who: Combatant, known: str) -> bool:
    """Whether a text calls them. For the hidden and an absent player it must say that they come."""
    is_terse = len(text.split()) <= len(known.split()) + 1
    is_awaited = not who.in_party and (who.out or is_terse)
    return not _LEAVES.search(text) and bool(is_awaited or _ARRIVES.search(text))


def _named(text: str, waiting: Sequence[Combatant]) -> tuple[Combatant, ...]:
    """Find those whom a text names: singly, or as a kind, whole or as in `two more wolves`."""
    words = [fold(word) for word in re.findall(r"\w+", text)]
    phrases = {"".join(words[at : at + size]) for at in range(len(words)) for size in (1, 2, 3, 4)}
    kinds: dict[str, list[Combatant]] = {}
    for who in waiting:
        if _is_arrival(text, who, who.name):
            kinds.setdefault(who.base_name, []).append(who)
    found: list[Combatant] = []
    for name, kind in kinds.items():
        singled = [c for c in kind if phrases & {fold(c.name), "" if c.tag.isalpha() else c.tag}]
        at = next((place for place, word in enumerate(words) if _is_word_for(word, name)), None)
        if singled:
            found += singled
        elif at is not None:
            found += kind[: _count(words[:at][-len(name.split()) - 1 :])]
    return tuple(found)


def _is_word_for(word: str, name: str) -> bool:
    """Whether a word is a name's last word or its end, as `jackals` is of Bonejackal."""
    last, forms = fold(name.split()[-1]), {word, *singulars_of(word)}
    return last in forms or any(len(form) > 3 and fold(name).endswith(form) for form in forms)


def _count(before: Sequence[str]) -> int | None:
    for word in reversed(before):
        if word in _COUNTS:
            return _COUNTS.index(word) + 1
        if word.isdecimal() and len(word) < 4:
            return int(word)
    return None


def still_to_come(fight: Fight[Any]) -> set[Id]:
    """Return those who are not in the fight yet, and whom something will call."""
    staged = with_cues(fight)
    texts = [text for who in (staged.scene, *staged) for text in who.all_powers.values()]
    steps = [step for text in texts for step in read_power(text).steps]
    return {who.id for step in steps for who in called_by(staged, step) if who.out}
