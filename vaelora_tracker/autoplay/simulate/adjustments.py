"""The small changes that `tune` may make to an encounter, each as ordinary command lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from vaelora_tracker.autoplay.simulate.cues import (
    ROUND,
    Cue,
    cues_in,
    round_of,
    still_to_come,
)
from vaelora_tracker.autoplay.simulate.waves import CALLS, Wave, added_by, called_by, waves_to_come
from vaelora_tracker.engine.fields import sheet_of
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.library import Creature, Library
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Script
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import counted, fold, listed
from vaelora_tracker.errors import Refusal
from vaelora_tracker.kit.usual import usual_play
from vaelora_tracker.language.action import Action, write_setting
from vaelora_tracker.language.names import find_one
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.shared import SHARED_VERBS
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.powers.text import Power, Step, read_power
from vaelora_tracker.powers.verbs import POWER

_MOST_KINDS = 4
_MOST_ROUNDS = 3
_TENTHS = {1: (1, 2, 3, 4, 5, 6, 8, 10), -1: (1, 2, 3, 4, 5, 6)}
"""The tenths by which health may change: up to double, and down to four tenths."""
_WITHOUT_THE_BOSS = 2
"""The size of taking the boss away. That makes another encounter, and so comes last."""
_VERBS = Verbs((*SHARED_VERBS, POWER))


class Adjustment(NamedTuple):
    text: str
    commands: tuple[str, ...]
    size: float
    """Roughly the share of the encounter that it changes."""

    def then(self, other: "Adjustment") -> "Adjustment":
        text = f"{self.text}, and {other.text}"
        return Adjustment(text, self.commands + other.commands, self.size + other.size)


Ladder = list[Adjustment]
"""One thing changed by more and more."""


class Adjuster:
    """`way` is 1 for changes that should make the fight harder, and -1 for easier."""

    def __init__(self, ruleset: Ruleset[Any], library: Library, fight: Fight[Any]) -> None:
        self._ruleset, self._library, self._fight = ruleset, library, fight
        self._waves, self._cues = list(waves_to_come(ruleset, fight)), cues_in(fight)
        self._coming = still_to_come(fight)
        self._foes = [
            who
            for who in fight
            if not (who.in_party or ruleset.is_down(who))
            and (who.id in self._coming or not who.out)
        ]
        self._kinds = sorted(_by_kind(self._foes), key=self._share, reverse=True)[:_MOST_KINDS]

    def _share(self, some: Sequence[Combatant]) -> float:
        part, whole = (sum(self._ruleset.health(c)[0] for c in on) for on in (some, self._foes))
        return part / max(whole, 1)

    def applied(self, commands: Sequence[str]) -> Fight[Any] | None:
        """Return the fight after these lines, or None if the rules refuse one."""

        def play(fight: Fight[Any], table: Table) -> Fight[Any]:
            for line in commands:
                fight = step(fight, parse(_VERBS, line), table)
            return fight

        return probe(self._ruleset, self._library, self._fight, play, source=Script()).fight

    def numbers(self, way: int) -> list[Ladder]:
        ladders = [list((self._more if way > 0 else self._fewer)(kind)) for kind in self._kinds]
        return self._usable([*ladders, *(list(self._resized(wave, way)) for wave in self._waves)])

    def health(self, way: int) -> list[Ladder]:
        """Return ladders of health. The first is of all foes together."""
        groups = [self._foes, *self._kinds] if len(self._kinds) > 1 else self._kinds
        return self._usable([list(self._health(some, way)) for some in groups])

    def timing(self, way: int) -> list[Ladder]:
        ladders = [
            self._moved(wave.name, wave.round, way, partial(self._retimed, wave))
            for wave in self._waves
        ]
        for cue in self._cues:
            if cue.written_in != "power":
                name = f"the arrival of {listed([who.name for who in cue.who], most=2)}"
                ladders.append(self._moved(name, cue.round, way, partial(self._recued, cue)))
        return self._usable([list(ladder) for ladder in ladders])

    def _usable(self, ladders: list[Ladder]) -> list[Ladder]:
        kept = [[one for one in ladder if self.applied(one.commands)] for ladder in ladders]
        return [ladder for ladder in kept if ladder]

    def _more(self, kind: list[Combatant]) -> Iterator[Adjustment]:
        """Add to a kind. If all of it is still to come, the new ones come with the last."""
        model = next((who for who in kind if who.id not in self._coming), kind[-1])
        states = [word for word, holds in (("hidden", model.hidden), ("out", model.out)) if holds]
        zone = [write_setting("zone", model.zone)] if model.zone else []
        words = " ".join((self._words_to_add(model), *zone, *states))
        for count in range(1, max(len(kind), 3) + 1):
            lines = self._with_calls(f"add {count} {words}", model)
            after = self.applied(lines) if lines else None
            if after and (model.id in self._coming) == (after.last_id in still_to_come(after)):
                text = f"{count} more {model.base_name}"
                yield Adjustment(text, lines, self._share([model] * count))

    def _words_to_add(self, model: Combatant) -> str:
        """Return the library's name if that makes their like, and else their whole sheet."""

        def sheet(who: Combatant) -> dict[str, str]:
            keys = sheet_of(who, self._ruleset.fields)
            return {key: text for key, text in keys.items() if key not in ("side", "tag", "zone")}

        name = quote(model.base_name)
        if self._library.get(Creature, model.base_name):
            after = self.applied([f"add 1 {name}"])
            if after and sheet(after[after.last_id]) == sheet(model):
                return name
        keys = " ".join(f"{quote(key)}={quote(text)}" for key, text in sheet(model).items())
        return f"{name} foe {keys}".strip()

    def _fewer(self, kind: list[Combatant]) -> Iterator[Adjustment]:
        """Take from a kind: never the last foe, nor one whom a power does more than call in."""
        steps = [str(one.action) for *_, one in _steps(self._fight) if one.verb not in CALLS]
        named = set(re.findall(r"\w+", " ".join(steps).lower()))
        spare = [c for c in reversed(kind) if named.isdisjoint((c.tag, fold(c.name)))]
        for count in range(1, min(len(spare), len(self._foes) - 1) + 1):
            gone = spare[:count][::-1]
            if lines := self._with_calls(f"remove {_names(self._fight, gone)}"):
                is_boss = len(kind) == 1 and bool(kind[0].all_powers)
                size = self._share(gone) + (_WITHOUT_THE_BOSS if is_boss else 0)
                yield Adjustment(f"{count} fewer {kind[0].base_name}", lines, size)

    def _with_calls(self, line: str, model: Combatant | None = None) -> tuple[str, ...]:
        """Return the line, and those that keep each `back` true to it; none if one cannot be."""
        before, after = self._fight, self.applied([line])
        if after is None:
            return ()
        new = [who for who in after if who.id not in before]
        texts: dict[tuple[str, str], str] = {}
        for owner, name, one in _steps(before):
            called = called_by(before, one)
            wanted = [after[who.id] for who in called if who.id in after]
            wanted += new if model in called else []
            if called and not wanted:
                return ()
            if called_by(after, one) != wanted and (owner.id == SCENE or owner.id in after):
                text = texts.get((_word(before, owner), name), owner.all_powers[name])
                call = Action.of(one.verb, _names(after, wanted))
                texts[_word(before, owner), name] = _with_action(read_power(text), one, call)
        return (line, *(f"power {owner} {name}: {text}" for (owner, name), text in texts.items()))

    def _health(self, some: list[Combatant], way: int) -> Iterator[Adjustment]:
        usual, seen = usual_play(self._ruleset), set()
        for tenths in _TENTHS[way]:
            alike: dict[str, list[Combatant]] = {}
            changed = 0
            for who in some:
                left, full = self._ruleset.health(who)
                change = way * min(round(full * tenths / 10), left - 1 if way < 0 else full)
                changed += abs(change)
                if change:
                    keys = usual.with_health(who, left + change, full + change)
                    alike.setdefault(keys, []).append(who)
            lines = tuple(f"set {_names(self._fight, on)} {keys}" for keys, on in alike.items())
            if lines and lines not in seen:
                seen.add(lines)
                ids = {who.id for on in alike.values() for who in on}
                kinds = [kind for kind in _by_kind(some) if any(who.id in ids for who in kind)]
                touched = [who for kind in kinds for who in kind]
                total = sum(self._ruleset.health(who)[1] for who in touched)
                is_all = len(kinds) > 1 and len(touched) == len(some)
                whose = "every foe" if is_all else listed([on[0].base_name for on in kinds], most=3)
                what = listed(list(dict.fromkeys(map(usual.health_name, touched))), "or")
                text = f"{changed / total:.0%} {'more' if way > 0 else 'less'} {what} for {whose}"
                yield Adjustment(text, lines, self._share(touched) * changed / total)

    def _moved(
        self, name: str, now: int, way: int, lines: Callable[[int], tuple[str, ...]]
    ) -> Iterator[Adjustment]:
        for rounds in range(1, _MOST_ROUNDS + 1) if now else ():
            if (when := now - way * rounds) > self._fight.round:
                text = f"{name} {counted(rounds, 'round')} {'earlier' if way > 0 else 'later'}"
                yield Adjustment(text, lines(when), rounds / 10)

    def _recued(self, cue: Cue, when: int) -> tuple[str, ...]:
        text = ROUND.sub(rf"\g<1>{when}", cue.text)
        if cue.written_in != "reminder":
            return (f"{cue.written_in} {_names(self._fight, cue.who)} {text}",)
        # A round's reminders can only be dropped together, so the others are given again.
        old = next(one for one in self._fight.reminders if one.text == cue.text)
        others = [one for one in self._fight.reminders if one.round == old.round and one != old]
        return (
            f"remind {old.round} none",
            *(f"remind {round_of(one)} {one.text}" for one in others),
            f"remind {when} {text}",
        )

    def _retimed(self, wave: Wave, when: int) -> tuple[str, ...]:
        old, new = f"when round {wave.round}", f"when round {when}"
        terms = [new if term.startswith(old) else term for term in wave.power.terms]
        return self._rewritten(wave, str(replace(wave.power, terms=tuple(terms))))

    def _rewritten(self, wave: Wave, text: str) -> tuple[str, ...]:
        return (f"power {_word(self._fight, wave.owner)} {wave.name}: {text}",)

    def _resized(self, wave: Wave, way: int) -> Iterator[Adjustment]:
        for adding in [one for one in wave.power.steps if added_by(one)][:1]:
            now, words = added_by(adding), adding.action.words
            whom = words[1:] if words[0].isdecimal() else words
            for count in range(1, max(now, 3) + 1 if way > 0 else now):
                text = f"{count} {'more' if way > 0 else 'fewer'} in {wave.name}"
                action = replace(adding.action, words=(str(now + way * count), *whom))
                lines = self._rewritten(wave, _with_action(wave.power, adding, action))
                yield Adjustment(text, lines, count / (len(self._foes) + now))


def _with_action(power: Power, old: Step, action: Action) -> str:
    """Return a power's text with another action in one of its steps."""
    steps = [replace(one, action=action) if one == old else one for one in power.steps]
    return str(replace(power, steps=tuple(steps)))


def _by_kind(some: Sequence[Combatant]) -> list[list[Combatant]]:
    kinds: dict[str, list[Combatant]] = {}
    for who in some:
        kinds.setdefault(fold(who.base_name), []).append(who)
    return list(kinds.values())


def _steps(fight: Fight[Any]) -> Iterator[tuple[Combatant, str, Step]]:
    for owner in (fight.scene, *fight):
        for name, text in owner.all_powers.items():
            yield from ((owner, name, one) for one in read_power(text).steps)


def _word(fight: Fight[Any], who: Combatant) -> str:
    """Return their name if it will do, since a tag depends on the party that they meet."""
    word = "scene" if who.id == SCENE else fold(who.name)
    with suppress(Refusal):
        if who.id == SCENE or (word.isalnum() and find_one(fight, word) == who.id):
            return word
    return who.tag


def _names(fight: Fight[Any], some: Sequence[Combatant]) -> str:
    return ",".join(_word(fight, who) for who in some)
