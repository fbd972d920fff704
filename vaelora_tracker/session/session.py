"""Running lines against a save, and holding a command while its question waits."""

from collections.abc import Iterable, Sequence
from typing import Any

from vaelora_tracker.engine.answers import Answer, Dialogue, topic_of
from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import SCENE, Fight, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.questions import Question, question
from vaelora_tracker.engine.requests import Request
from vaelora_tracker.engine.sources import Asked, Script
from vaelora_tracker.engine.text import check_text, printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.completion import Completion, complete, narrow
from vaelora_tracker.language.parsing import bind, is_blank, parse
from vaelora_tracker.language.tokens import straighten
from vaelora_tracker.language.verb import Scope, Suggestion, Verb
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.mend import completion as mending
from vaelora_tracker.session.pending import (
    Pending,
    check_may_interrupt,
    check_one_reading,
    meaning,
    must_wait,
)
from vaelora_tracker.session.preview import preview
from vaelora_tracker.session.reply import Preview, Reply
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.verb_table import verb_table
from vaelora_tracker.session.work import Attempt, Outcome, Work, as_work, prepare
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import crashes


class Session(SessionState):
    def __init__(
        self,
        save: Save,
        *,
        asks: bool = False,
        library: Library | None = None,
        verbs: Iterable[Verb] = (),
    ) -> None:
        """Without `asks`, missing results are rolled and missing choices take their default."""
        library = library or load_library(save.system.ruleset)
        super().__init__(save, library, verb_table(save.system, verbs))
        self.asks = asks
        self.asking = 0
        """A number that changes whenever the question that waits does."""
        self._pending: list[Pending] = []
        self._resumed = ""

    @property
    def question(self) -> Question | None:
        return self._pending[-1].question if self._pending else None

    @property
    def request(self) -> Request | None:
        """The question that waits, as the rules put it."""
        return self._pending[-1].request if self._pending else None

    @property
    def actor(self) -> Id | None:
        """Whoever's command raised the question that waits."""
        return self._pending[-1].actor if self._pending else None

    @property
    def asks_secretly(self) -> bool:
        """The question that waits is kept from the players."""
        return bool(self._pending) and self._pending[-1].is_secret

    @property
    def unfinished(self) -> Sequence[Event]:
        """The events of the command whose question waits. They are not in the log yet."""
        return self._pending[-1].events if self._pending else ()

    @property
    def fight_so_far(self) -> Fight[Any]:
        """With what the command whose question waits has done. It is only for showing."""
        fight = self._pending[-1].fight if self._pending else None
        return self.fight if fight is None or SCENE in fight else fight

    @property
    def interrupted(self) -> list[str]:
        """The commands whose questions come back after this one."""
        return [pending.command.text for pending in self._pending[:-1]]

    @property
    def has_unsaved_answers(self) -> bool:
        return any(pending.answers for pending in self._pending)

    def submit(self, line: str) -> Reply:
        """Run a command, or answer the question that waits."""
        self.reply = Reply()
        try:
            line = check_text(straighten(line))
            if self.request and (meant := meaning(self, self.request, line)) != "command":
                self._answer(self.request, line) if meant == "answer" else self._take_back()
            elif not is_blank(line):
                self._begin(line)
            while self._resumed:
                line, self._resumed = self._resumed, ""
                self._begin(line)
        except Refusal as refusal:
            self.reply.error, self.reply.refusal = printable(str(refusal)), refusal
        except Exception:
            self._pending.clear()
            self.asking += 1
            self.reply.error = crashes.report(line)
        return self.reply

    def drop(self) -> None:
        """Abandon the command whose question waits."""
        if self._pending:
            self._pending.pop()
            self.asking += 1
        self._refresh()

    def _answer(self, request: Request, line: str) -> None:
        check_one_reading(self, line)
        pending = self._pending[-1]
        pending.answers.append(Answer(line, topic_of(request)))
        try:
            self._attempt(pending)
        except Refusal:
            if pending in self._pending:
                pending.answers.pop()
            raise

    def _take_back(self) -> None:
        pending = self._pending[-1]
        if pending.answers:
            pending.answers.pop()
            self._attempt(pending)
        else:
            self.drop()

    def _begin(self, line: str, then: str = "") -> None:
        command = parse(self.verbs, line, Scope(self.fight, self.table()))
        if self._pending:
            check_may_interrupt(command)
        if self.asks and command.verb.name == "next" and not command.results and not then:
            bind(command, Scope(self.fight, self.table()))
            if queued_attacks := self.ruleset.queued_attacks(self.fight):
                self._begin(queued_attacks[0].line, then=line)
                return
        if change := prepare(self, command):
            work = change if isinstance(change, Work) else as_work(command, change)
            self._attempt(Pending(command, work, self.save.header.count + 1, then))
            return
        self.reply.recall.append(command.text)
        if command.results:
            self.reply.warnings.append("No roll took the results after `=`.")

    def _attempt(self, pending: Pending) -> None:
        results = pending.command.results
        dialogue = Dialogue(results, pending.answers)
        seed = f"{self.save.header.seed}/{pending.number}"
        run = Attempt(self, dialogue if self.asks else Script(results), seed)
        try:
            outcome = pending.work.attempt(run)
        except Asked as asked:
            assert run.table is not None
            del pending.answers[dialogue.taken :]
            pending.request, pending.question = asked.request, question(asked.request)
            pending.events, pending.is_secret = run.table.events, run.table.secret
            pending.actor, pending.fight = run.table.actor, run.table.chain.seen
            self.asking += 1
            if pending not in self._pending:
                self.save.reserve()
                self._pending.append(pending)
            return
        self._finish(pending, outcome)

    def _finish(self, pending: Pending, outcome: Outcome) -> None:
        before, (after, line, events, record) = self.fight, outcome.played
        turns = {(one.round, one.phase, one.active, one.triggered) for one in (before, after)}
        if len(turns) > 1 and any(other is not pending for other in self._pending):
            raise must_wait(pending.command)
        if events or after is not before or outcome.mending:
            self.save.commit(after, line, events, record, outcome.mending)
        self.reply.events += outcome.events
        self.reply.warnings += outcome.warnings
        self.reply.shown += outcome.shown
        self.reply.rewound |= outcome.mending is not None
        self.reply.recall.append(line)
        if pending in self._pending:
            self._pending.remove(pending)
            self.asking += 1
        self._resumed = pending.then
        self._refresh()

    def _refresh(self) -> None:
        """A command may have changed the fight under the question that it interrupted."""
        while self._pending:
            try:
                self._attempt(self._pending[-1])
                return
            except Refusal as refusal:
                self.asking += 1
                self.reply.shown.append(f"Dropped `{self._pending.pop().command.text}`: {refusal}")

    def _is_command(self, line: str) -> bool:
        return not self.request or meaning(self, self.request, line) == "command"

    def preview(self, line: str) -> Preview:
        """What Enter would do with this line. Nothing changes, and no die is shown."""
        try:
            if is_blank(line) or not self._is_command(line):
                return Preview("empty")
            command = parse(self.verbs, line, Scope(self.fight, self.table()))
            if self._pending:
                check_may_interrupt(command)
            return preview(self, command)
        except Refusal as refusal:
            return Preview("refused", (printable(str(refusal)),))
        except Exception:
            return Preview("refused", (crashes.report(line),))

    def complete(self, line: str) -> Completion:
        """Suggestions for the word that ends at the end of `line`."""
        try:
            if self.question and not self._is_command(line):
                options = [Suggestion(*option) for option in self.question.options]
                return Completion(0, narrow(line, options) if " " not in line else [])
            scope = Scope(self.fight, self.table())
            return mending.complete(self, line) or complete(self.verbs, scope, line)
        except Exception:
            crashes.report(line)
            return Completion(len(line), [])
