"""Running lines against a save, and holding a command while its question waits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from vaelora_tracker.commands.completion import Completion, complete, narrow
from vaelora_tracker.commands.parsing import Command, bind, is_blank, parse, read_head
from vaelora_tracker.commands.step import Action, perform, step
from vaelora_tracker.commands.tokens import straighten
from vaelora_tracker.commands.verb import Scope, Suggestion, Verb
from vaelora_tracker.core.answers import Answer, Dialogue, topic_of
from vaelora_tracker.core.events import Event
from vaelora_tracker.core.fight import Fight
from vaelora_tracker.core.library import Library
from vaelora_tracker.core.questions import Question, question
from vaelora_tracker.core.requests import Request
from vaelora_tracker.core.sources import Asked, DryRun, Script
from vaelora_tracker.core.table import Table
from vaelora_tracker.core.text import check_text, fold, printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.preview import describe
from vaelora_tracker.session.reply import Preview, Reply
from vaelora_tracker.session.verb_table import verb_table
from vaelora_tracker.settings import crashes

Job = Callable[[Callable[[str], None], Callable[[], bool]], list[str]]
"""Slow work that touches no session: `job(report_progress, is_cancelled)` returns a poster."""


@dataclass(eq=False)
class Pending:
    """A command that has begun. It runs from the start again with each new answer."""

    command: Command
    run: Action
    number: int
    """What seeds its dice."""
    then: str = ""
    """The `next` that it is a chore of, to be taken up again once it is done."""
    answers: list[Answer] = field(default_factory=list)
    request: Request | None = None
    is_secret: bool = False
    question: Question | None = None
    events: Sequence[Event] = ()
    """What has happened so far, if the command goes through."""


class Session:
    def __init__(
        self,
        save: Save,
        *,
        asks: bool = False,
        library: Library | None = None,
        verbs: Iterable[Verb] = (),
    ) -> None:
        """Without `asks`, missing results are rolled and missing choices take their default."""
        self.save = save
        self.ruleset = save.system.ruleset
        self.library = library or load_library(self.ruleset)
        self.verbs = verb_table(save.system, verbs)
        self.asks = asks
        self.reply = Reply()
        """The reply to the line in hand, which app verbs add to."""
        self.start_job: Callable[[Job], None] = self._run_job
        """A face that must stay responsive replaces this, to run jobs in the background."""
        self._pending: list[Pending] = []
        self._resumed = ""
        self.asking = 0
        """A number that changes whenever the question that waits does."""

    @property
    def fight(self) -> Fight[Any]:
        return self.save.fight

    @property
    def question(self) -> Question | None:
        return self._pending[-1].question if self._pending else None

    @property
    def request(self) -> Request | None:
        """The question that waits, as the rules put it."""
        return self._pending[-1].request if self._pending else None

    @property
    def asks_secretly(self) -> bool:
        """The question that waits is kept from the players."""
        return bool(self._pending) and self._pending[-1].is_secret

    @property
    def unfinished(self) -> Sequence[Event]:
        """The events of the command whose question waits. They are not in the log yet."""
        return self._pending[-1].events if self._pending else ()

    def _run_job(self, job: Job) -> None:
        self.reply.poster += job(lambda text: None, lambda: False)

    def take_notices(self) -> list[str]:
        """What the save has to say, once."""
        notices, self.save.notices = self.save.notices, []
        return notices

    def table(self) -> Table:
        """A table for work that rolls nothing, such as reading arguments or building a sheet."""
        return Table(self.ruleset, self.library, Random)

    def _table_for(self, pending: Pending) -> Table:
        seed = f"{self.save.header.seed}/{pending.number}"
        results = pending.command.results
        source = Dialogue(results, pending.answers) if self.asks else Script(results)
        return Table(self.ruleset, self.library, lambda place: Random(f"{seed}/{place}"), source)

    def submit(self, line: str) -> Reply:
        """Run a command, or answer the question that waits."""
        self.reply = Reply()
        try:
            line = check_text(straighten(line))
            if self._pending and not self._is_aside(line):
                self._answer(line)
            elif not is_blank(line):
                self._begin(line)
            while self._resumed:
                line, self._resumed = self._resumed, ""
                self._begin(line)
        except Refusal as refusal:
            self.reply.error, self.reply.refusal = printable(str(refusal)), refusal
        except Exception:
            self._pending.clear()
            self.reply.error = crashes.report(line)
        return self.reply

    def drop(self) -> None:
        """Abandon the command whose question waits."""
        if self._pending:
            self._pending.pop()
            self.asking += 1
        self._refresh()

    def _is_aside(self, line: str) -> bool:
        head = read_head(self.verbs, line)
        return bool(head.word and head.verb and head.verb.aside) and not self._is_option(line)

    def _is_option(self, line: str) -> bool:
        options = self.question.options if self.question else ()
        return any(fold(line) == fold(word) for word, _ in options)

    def _is_undo(self, line: str) -> bool:
        return line.strip().lower() in ("u", "undo") and not self._is_option(line)

    def _answer(self, line: str) -> None:
        pending = self._pending[-1]
        if self._is_undo(line):
            if not pending.answers:
                self.drop()
                return
            pending.answers.pop()
            self._attempt(pending)
            return
        assert pending.request is not None
        pending.answers.append(Answer(line, topic_of(pending.request)))
        try:
            self._attempt(pending)
        except Refusal:
            if pending in self._pending:
                pending.answers.pop()
            raise

    def _begin(self, line: str, then: str = "") -> None:
        command = parse(self.verbs, line)
        if self.asks and command.verb.name == "next" and not command.results and not then:
            bind(command, Scope(self.fight, self.table()))
            if chores := self.ruleset.chores(self.fight):
                self._begin(chores[0].line, then=line)
                return
        run = self._prepare(command)
        if run is not None:
            self._attempt(Pending(command, run, self.save.header.count + 1, then))

    def _prepare(self, command: Command) -> Action | None:
        """An app verb does its work now, and may hand back a change to make to the fight."""
        if not command.verb.app:
            return lambda fight, table: step(fight, command, table)
        values = bind(command, Scope(self.fight, self.table()))
        action: Action | None = command.verb.run(self, **values)
        if action is not None:
            return lambda fight, table: perform(fight, action, table)
        self.reply.recall.append(command.text)
        if command.results:
            self.reply.warnings.append("No roll took the results after `=`.")
        return None

    def _attempt(self, pending: Pending) -> None:
        table = self._table_for(pending)
        try:
            fight = pending.run(self.fight, table)
        except Asked as asked:
            pending.question, pending.events = question(asked.request), table.events
            pending.request, pending.is_secret = asked.request, table.secret
            self.asking += 1
            if pending not in self._pending:
                self.save.reserve()
                self._pending.append(pending)
            return
        line = _filled_in(pending.command, table, self.asks)
        if table.events or fight is not self.fight:
            self.save.commit(fight, line, table.events)
        self.reply.events += table.events
        self.reply.warnings += table.warnings
        self.reply.shown += table.shown
        self.reply.recall.append(line)
        if pending in self._pending:
            self._pending.remove(pending)
            self.asking += 1
        self._refresh()
        self._resumed = pending.then

    def _refresh(self) -> None:
        """An aside may have changed the fight under the question that it interrupted."""
        if self._pending:
            try:
                self._attempt(self._pending[-1])
            except Refusal as refusal:
                self.reply.shown.append(f"Dropped `{self._pending.pop().command.text}`: {refusal}")

    def preview(self, line: str) -> Preview:
        """What Enter would do with this line. Nothing changes, and no die is shown."""
        if is_blank(line) or (self._pending and not self._is_aside(line)):
            return Preview("empty")
        try:
            command = parse(self.verbs, line)
            dry_run = DryRun(command.results)
            table = Table(self.ruleset, self.library, Random, dry_run)
            try:
                if command.verb.app:
                    bind(command, Scope(self.fight, table))
                else:
                    step(self.fight, command, table)
            except Asked as asked:
                return describe(table, dry_run, asked.request, command.verb.help)
            return describe(table, dry_run, None, self._summary(command.verb))
        except Refusal as refusal:
            return Preview("refused", (printable(str(refusal)),))
        except Exception:
            return Preview("refused", (crashes.report(line),))

    def _summary(self, verb: Verb) -> str:
        last = next(self.save.history(), None) if verb.name == "undo" else None
        return f"Take back `{last.line}`" if last else verb.help

    def complete(self, line: str) -> Completion:
        """Suggestions for the word that ends at the end of `line`."""
        if self.question and not self._is_aside(line):
            options = [Suggestion(*option) for option in self.question.options]
            return Completion(0, narrow(line, options) if " " not in line else [])
        try:
            return complete(self.verbs, Scope(self.fight, self.table()), line)
        except Exception:
            crashes.report(line)
            return Completion(len(line), [])


def _filled_in(command: Command, table: Table, was_asked: bool) -> str:
    """The line that would do the same again, without questions or new dice."""
    words, results = [command.text], [given.text or "-" for _, given in table.results]
    for choice, word in table.choices if was_asked else ():
        if choice.fills == "word":
            words.append(word)
        elif choice.fills != "nothing":
            results[choice.fills] += f" {word}"
    return " ".join((*words, "=", " / ".join(results)) if results else words)
