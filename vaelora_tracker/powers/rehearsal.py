"""A fight of a power's owner and one opponent, in which its steps are tried without dice."""

from contextlib import suppress
from random import Random
from typing import Any

from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.questions import question
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.sources import Asked, DryRun
from vaelora_tracker.engine.table import Table
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.parsing import bind
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers.steps import command_of, run_line

_OPPONENT = 1_000_000_000


class Rehearsal:
    """Every name in a step means the opponent. Without an `owner`, a blank sheet stands in."""

    def __init__(self, ruleset: Ruleset[Any], library: Library, owner: Combatant | None) -> None:
        self.ruleset, self.library = ruleset, library
        self.owner = owner or self._blank(0)
        other = replace(self._blank(_OPPONENT), side="foe" if self.owner.in_party else "ally")
        fighters = [] if self.owner.id == SCENE else [replace(self.owner, out="")]
        self.fight: Fight[Any] = Fight[Any](last_id=_OPPONENT).put(*fighters, other)

    def _blank(self, who: int) -> Any:
        ruleset = self.ruleset
        return ruleset.edited(
            None, ruleset.blank(who, f"§{who}", (), self.table()), (), self.table()
        )

    def frame(self, name: str) -> Frame:
        return Frame(self.owner.id, name, {"target": (_OPPONENT,)}, is_draft=True)

    def table(self, *frames: Frame) -> Table:
        table = Table(self.ruleset, self.library, Random, DryRun())
        table.chain.frames += frames
        return table

    def outcome(self, frame: Frame, line: str) -> object:
        """All that tells two lines apart, as far as the first roll."""
        table = self.table(frame)
        try:
            fight = run_line(self.fight, table, line)
        except Asked as asked:
            request, values = question(asked.request), {}
            # A named attack has words that the command itself does not take.
            with suppress(Refusal):
                values = bind(command_of(self.ruleset, line), Scope(self.fight, table))
            return request.text, str(values).casefold(), list(table.names)
        return fight, list(map(str, table.events[-1:])), list(table.names)
