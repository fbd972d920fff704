"""Defines what a session holds, and so what an app verb such as `undo` or `load` may use."""

from collections.abc import Callable
from random import Random
from typing import Any

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.report import Progress
from vaelora_tracker.engine.table import Table
from vaelora_tracker.language.verb import Verbs
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.storage.saves.save import Save

Job = Callable[[Progress, Callable[[], bool]], list[str]]
"""Slow work that touches no session: `job(progress, is_cancelled)` returns a poster."""


class SessionState:
    def __init__(self, save: Save, library: Library, verbs: Verbs) -> None:
        self.save = save
        self.ruleset = save.system.ruleset
        self.library = library
        self.verbs = verbs
        self.asks = False
        """A GM is there to answer, as on the screen."""
        self.reply = Reply()
        """The reply to the line in hand, which app verbs add to."""
        self.start_job: Callable[[Job], None] = self._run_job
        """A face that must stay responsive replaces this, to run jobs in the background."""

    @property
    def fight(self) -> Fight[Any]:
        return self.save.fight

    def _run_job(self, job: Job) -> None:
        self.reply.poster += job(lambda text, done=None: None, lambda: False)

    def take_notices(self) -> list[str]:
        """Returns what the save has to say, once."""
        notices, self.save.notices = self.save.notices, []
        return notices

    def table(self) -> Table:
        """Returns a table for work that rolls nothing, such as reading arguments."""
        return Table(self.ruleset, self.library, Random)
