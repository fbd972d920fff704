"""The small changes that `tune` may make to an encounter, each as ordinary command lines."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from vaelora_tracker.commands.parsing import parse
from vaelora_tracker.commands.shared import SHARED_VERBS
from vaelora_tracker.commands.step import step
from vaelora_tracker.commands.tokens import quote
from vaelora_tracker.commands.verb import Verbs
from vaelora_tracker.core.fields import sheet_of
from vaelora_tracker.core.fight import Combatant, Fight
from vaelora_tracker.core.library import Creature, Library
from vaelora_tracker.core.ruleset import Ruleset
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import counted, fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.policy.usual import usual_play
from vaelora_tracker.powers.verbs import POWER
from vaelora_tracker.simulate.waves import Wave, waves_to_come

_MOST_KINDS = 4
_MOST_ROUNDS = 3
_TENTHS = {1: (1, 2, 3, 4, 5, 6, 8, 10), -1: (1, 2, 3, 4, 5, 6)}
"""Health goes up to double, and down to four tenths."""
_ADDS = re.compile(r"\badd ([0-9]+) ")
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
        self._waves = list(waves_to_come(ruleset, fight))
        self._foes = [
            who
            for who in fight
            if not (who.in_party or ruleset.is_down(who) or (who.out and not self._waves))
        ]
        kinds: dict[str, list[Combatant]] = {}
        for who in self._foes:
            kinds.setdefault(fold(who.base_name), []).append(who)
        self._kinds = sorted(kinds.values(), key=self._share, reverse=True)[:_MOST_KINDS]

    def _share(self, some: Sequence[Combatant]) -> float:
        part, whole = (sum(self._ruleset.health(c)[0] for c in on) for on in (some, self._foes))
        return part / max(whole, 1)

    def applied(self, commands: Sequence[str]) -> Fight[Any] | None:
        """None if the rules refuse one."""
        fight = self._fight
        try:
            for line in commands:
                table = Table(self._ruleset, self._library, Random)
                fight = step(fight, parse(_VERBS, line), table)
        except Refusal:
            return None
        return fight

    def numbers(self, way: int) -> list[Ladder]:
        ladders = [list((self._more if way > 0 else self._fewer)(kind)) for kind in self._kinds]
        return self._usable([*ladders, *(list(self._resized(wave, way)) for wave in self._waves)])

    def health(self, way: int) -> list[Ladder]:
        """The first is of all foes together."""
        groups = [self._foes, *self._kinds] if len(self._kinds) > 1 else self._kinds
        return self._usable([list(self._health(some, way)) for some in groups])

    def timing(self, way: int) -> list[Ladder]:
        return self._usable([list(self._moved(wave, way)) for wave in self._waves if wave.round])

    def _usable(self, ladders: list[Ladder]) -> list[Ladder]:
        kept = [[one for one in ladder if self.applied(one.commands)] for ladder in ladders]
        return [ladder for ladder in kept if ladder]

    def _more(self, kind: list[Combatant]) -> Iterator[Adjustment]:
        model = next((who for who in kind if not who.out), None)
        if model is None:
            return
        words = self._words_to_add(model)
        for count in range(1, max(len(kind), 3) + 1):
            text = f"{count} more {model.base_name}"
            yield Adjustment(text, (f"add {count} {words}",), self._share([model] * count))

    def _words_to_add(self, model: Combatant) -> str:
        """The library's name alone, if that makes their like."""

        def sheet(who: Combatant) -> dict[str, str]:
            keys = sheet_of(who, self._ruleset.fields)
            return {key: text for key, text in keys.items() if key not in ("side", "tag")}

        name = quote(model.base_name)
        if self._library.get(Creature, model.base_name):
            after = self.applied([f"add 1 {name}"])
            if after and sheet(after[after.last_id]) == sheet(model):
                return name
        keys = " ".join(f"{quote(key)}={quote(text)}" for key, text in sheet(model).items())
        return f"{name} foe {keys}".strip()

    def _fewer(self, kind: list[Combatant]) -> Iterator[Adjustment]:
        """Never the last foe, nor one whom a power may name, as a wave does those who are out."""
        texts = " ".join(t for c in (self._fight.scene, *self._fight) for t in c.powers.values())
        named = set(re.findall(r"\w+", texts.lower()))
        spare = [c for c in reversed(kind) if not c.out and c.tag not in named]
        for count in range(1, min(len(spare), sum(not c.out for c in self._foes) - 1) + 1):
            gone = spare[:count][::-1]
            line = f"remove {','.join(who.tag for who in gone)}"
            yield Adjustment(f"{count} fewer {kind[0].base_name}", (line,), self._share(gone))

    def _health(self, some: list[Combatant], way: int) -> Iterator[Adjustment]:
        usual, seen = usual_play(self._ruleset), set()
        is_one_kind = len({fold(who.base_name) for who in some}) == 1
        for tenths in _TENTHS[way]:
            tags: dict[str, list[str]] = {}
            changed = total = 0
            for who in some:
                left, full = self._ruleset.health(who)
                change = way * min(round(full * tenths / 10), left - 1 if way < 0 else full)
                changed, total = changed + abs(change), total + full
                if change:
                    keys = usual.with_health(who, left + change, full + change)
                    tags.setdefault(keys, []).append(who.tag)
            lines = tuple(f"set {','.join(on)} {keys}" for keys, on in tags.items())
            if lines and lines not in seen:
                seen.add(lines)
                whose = some[0].base_name if is_one_kind else "every foe"
                text = f"{changed / total:.0%} {'more' if way > 0 else 'less'} health for {whose}"
                yield Adjustment(text, lines, self._share(some) * changed / total)

    def _rewritten(self, wave: Wave, old: str, new: str) -> tuple[str, ...]:
        text = re.sub(old, new, wave.owner.all_powers[wave.name], count=1, flags=re.IGNORECASE)
        return (f"power {wave.owner.tag or 'scene'} {wave.name}: {text}",)

    def _moved(self, wave: Wave, way: int) -> Iterator[Adjustment]:
        for rounds in range(1, _MOST_ROUNDS + 1):
            if (when := wave.round - way * rounds) > self._fight.round:
                text = f"{wave.name} {counted(rounds, 'round')} {'earlier' if way > 0 else 'later'}"
                lines = self._rewritten(wave, r"when round [0-9]+", f"when round {when}")
                yield Adjustment(text, lines, rounds / 10)

    def _resized(self, wave: Wave, way: int) -> Iterator[Adjustment]:
        found = _ADDS.search(str(wave.power))
        now = int(found[1]) if found else 0
        for count in range(1, max(now, 3) + 1 if way > 0 and now else now):
            text = f"{count} {'more' if way > 0 else 'fewer'} in {wave.name}"
            lines = self._rewritten(wave, _ADDS.pattern, f"add {now + way * count} ")
            yield Adjustment(text, lines, count / (len(self._foes) + now))
