"""A game as its file declares it, with all that follows from the file alone."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from vaelora_tracker.engine.text import fold
from vaelora_tracker.kit.game import formulas, strikes
from vaelora_tracker.kit.game.format import Game
from vaelora_tracker.kit.game.strikes import Strike

ROLL_NAMES = ("roll", "natural", "key", "dc", "margin", "ones", "dice")
"""What a grade, `critical` and `fumble` may read of a roll."""
HIT_NAMES = ("margin", "successes")
"""What an attack's damage may read of its check."""
_AMOUNT = re.compile(r"\b(?:damage|heal|harm)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Rules:
    """Two are equal if they have one name and were read from one text."""

    name: str
    source: str
    game: Game = field(compare=False)

    @cached_property
    def health(self) -> str:
        """The track that harm goes to unless another is named."""
        return next(name for name, track in self.game.track.items() if track.down)

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        """The words for how a check came out, on which powers may branch."""
        extremes = [word for word in ("critical", "fumble") if getattr(self.game, word)]
        return (*self.game.grade, *extremes)

    @cached_property
    def _read_powers(self) -> dict[str, tuple[Strike | None, str]]:
        powers = self.game.power.items()
        return {name: strikes.read_strike(name, text, self.outcomes) for name, text in powers}

    @cached_property
    def powers(self) -> dict[str, str]:
        """The text of each power that everyone has."""
        return {name: text for name, (_, text) in self._read_powers.items()}

    @cached_property
    def strikes(self) -> dict[str, Strike]:
        return {name: strike for name, (strike, _) in self._read_powers.items() if strike}

    @cached_property
    def attack_name(self) -> str:
        """The power that `attack` runs, as the file spells it; empty if it has none."""
        return next((name for name in self.game.power if name.lower() == strikes.USUAL), "")

    @cached_property
    def usual_strike(self) -> Strike:
        return self.strikes.get(self.attack_name, strikes.CLASSIC)

    @cached_property
    def weapons(self) -> dict[str, list[str]]:
        """For each attack but the usual one, the keys of its damage, if none has a default."""
        read = {name: formulas.names_in(strike.damage) for name, strike in self.strikes.items()}
        own = {name: [key for key in keys if key in self.keys] for name, keys in read.items()}
        return {
            name: keys
            for name, keys in own.items()
            if keys and name != self.attack_name and self.game.key.keys().isdisjoint(keys)
        }

    @cached_property
    def whole_keys(self) -> frozenset[str]:
        """The keys that hold only whole numbers: those with such a default, that deal no damage."""
        texts = (*self.game.power.values(), f"damage {self.usual_strike.damage}")
        steps = [step for text in texts for step in text.split(";") if _AMOUNT.search(step)]
        amounts = {name for step in steps for name in formulas.names_in(step)}
        whole = {name for name, key in self.game.key.items() if key.default.isdecimal()}
        return frozenset(() if "d<key>" in self.game.check.lower() else whole - amounts)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The keys that the rules read: those declared, and those that a formula names."""
        game, tracks = self.game, self.game.track.values()
        used = (
            *(game.initiative, game.actions, game.check),
            *(text for track in tracks for text in (track.max, track.harm, track.penalty)),
            *(key.default for key in game.key.values()),
            *(
                f"<{strike.key}><{strike.vs}>{strike.dc}{strike.damage}"
                for strike in self.strikes.values()
            ),
        )
        names = [name.removeprefix("target ") for text in used for name in formulas.names_in(text)]
        taken = {"key", "harm", "lost", *HIT_NAMES, *game.track, *game.condition}
        taken |= {f"max_{name}" for name in game.track}
        known = {fold(name): name for name in (*names, *game.key) if name not in taken}
        return tuple(dict.fromkeys(known[fold(n)] for n in (*game.key, *names) if n not in taken))
