"""Runs lines against a save, and holds a command while its question waits."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.answers import Answer, Dialogue, topic_of
from vaelora_tracker.engine.events import Event
from vaelora_tracker.engine.fight import SCENE, Fight, Id, Reaction
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.questions import Question, question
from vaelora_tracker.engine.reactions import CalledLate
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Request
from vaelora_tracker.engine.sources import Asked, Script
from vaelora_tracker.engine.text import check_text, printable
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.completion import Completion, complete, narrow
from vaelora_tracker.language.names import with_commas
from vaelora_tracker.language.parsing import Command, bind, is_blank, parse
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import straighten
from vaelora_tracker.language.verb import Scope, Suggestion, Verb
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.session.gathering import gathered, split_answer, still_owed
from vaelora_tracker.session.mend import completion as mending
from vaelora_tracker.session.offers import Offered, offered, takes
from vaelora_tracker.session.pending import (
    Pending,
    check_may_interrupt,
    check_one_reading,
    meaning,
    must_wait,
)
from vaelora_tracker.session.preview import preview
from vaelora_tracker.session.reactions import as_work
from vaelora_tracker.session.reply import Preview, Reply
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.session.verb_table import verb_table
from vaelora_tracker.session.work import Attempt, Finished, Work, prepare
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
    def pending(self) -> Sequence[Pending]:
        """The commands that wait at a question, oldest first."""
        return self._pending

    @property
    def offers(self) -> list[Offered]:
        """What may be taken now: the waiting command's reactions, or else the last step's."""
        if fight := self._with_waiting_reactions():
            return offered(self.ruleset, fight)
        waiting = [pending.command for pending in self._pending]
        every = offered(self.ruleset, self.fight)
        return [one for one in every if not any(takes(command, one) for command in waiting)]

    def _with_waiting_reactions(self) -> Fight[Any] | None:
        if not (self._pending and self._pending[-1].reactions):
            return None
        return replace(self.fight, reactions=tuple(self._pending[-1].reactions), offers=())

    @property
    def interrupted(self) -> list[str]:
        """The commands whose questions come back after this one."""
        return [pending.command.text for pending in self._pending[:-1]]

    @property
    def has_unsaved_answers(self) -> bool:
        return any(pending.answers for pending in self._pending)

    def submit(self, line: str, *, is_command: bool = False) -> Reply:
        """Run a command, or answer the question that waits, unless it `is_command`."""
        return self._replying(line, lambda: self._run(check_text(straighten(line)), is_command))

    def take_back(self, place: int) -> Reply:
        """Ask the waiting command's nth answer again. Those that were given after it are kept."""

        def ask_again() -> None:
            pending = self._pending[-1]
            pending.kept = pending.answers[place + 1 :]
            del pending.answers[place:]
            self._attempt(pending)

        return self._replying("undo", ask_again)

    def _run(self, line: str, is_command: bool) -> None:
        request = None if is_command else self.request
        if request and (meant := self._meaning(request, line)) != "command":
            self._answer(request, line) if meant == "answer" else self._take_back()
        elif not is_blank(line):
            self._begin(line)

    def _meaning(self, request: Request, line: str) -> str:
        return meaning(self, request, split_answer(line, self._pending[-1].owed)[0])

    def _replying(self, line: str, work: Callable[[], None]) -> Reply:
        self.reply = Reply()
        try:
            work()
            while self._resumed:
                line, self._resumed = self._resumed, ""
                self._begin(line)
        except Refusal as refusal:
            self.reply.error, self.reply.refusal = self._explained(line, refusal), refusal
        except Exception:
            self._pending.clear()
            self.asking += 1
            self.reply.error = crashes.report(line)
        return self.reply

    def _explained(self, line: str, refusal: Refusal) -> str:
        """The refusal's text, or the line to type if all that it lacks is the commas of a list."""
        listed = with_commas(self.fight, line) if len(line) <= limits.NAME else line
        if listed.split() != line.split() and self.preview(listed).kind in ("ok", "warning"):
            return printable(f"A list takes commas: type `{listed}`.")
        return printable(str(refusal))

    def drop(self) -> None:
        """Abandon the command whose question waits."""
        if self._pending:
            self._pending.pop()
            self.asking += 1
        self._refresh()

    def _answer(self, request: Request, line: str) -> None:
        check_one_reading(self, line)
        pending = self._pending[-1]
        line, ahead = split_answer(line, pending.owed)
        self._give(pending, Answer(line, topic_of(request)))
        pending.ahead += ahead
        while pending in self._pending and (answer := pending.take_ahead()):
            try:
                self._give(pending, answer)
            except Refusal as refusal:
                self.reply.shown.append(f"`{answer.text}` is not taken: {refusal}")
        if pending not in self._pending:
            self.reply.warnings += [f"No roll took `{one.answer}`." for one in pending.ahead]

    def _give(self, pending: Pending, answer: Answer) -> None:
        before = pending.answers
        pending.answers = [*before, answer, *pending.kept]
        try:
            self._attempt(pending)
        except Refusal:
            pending.answers = before
            raise
        pending.kept = []

    def _called_now(self, command: Command) -> Reaction | None:
        """Returns the reaction of the waiting command that this one calls, if it does."""
        if not command.verb.app and (fight := self._with_waiting_reactions()):
            try:
                probe(self.ruleset, self.library, fight, lambda at, table: step(at, command, table))
            except CalledLate as call:
                return call.reaction
        return None

    def _react(self, reaction: Reaction, results: Sequence[str]) -> None:
        """Start the waiting command over with a reaction called. Its record holds its answers."""
        pending = self._pending[-1]
        assert pending.with_reaction is not None
        before = pending.work, pending.answers, pending.results
        pending.work, pending.answers, pending.results = (
            pending.with_reaction(reaction),
            [],
            results,
        )
        try:
            self._attempt(pending)
        except Refusal:
            pending.work, pending.answers, pending.results = before
            raise

    def _take_back(self) -> None:
        pending = self._pending[-1]
        if pending.answers:
            pending.answers.pop()
            pending.ahead.clear()
            self._attempt(pending)
        else:
            self.drop()

    def _begin(self, line: str, then: str = "") -> None:
        command = parse(self.verbs, line, Scope(self.fight, self.table()))
        if reaction := self._called_now(command):
            self._react(reaction, command.results)
            return
        if self._pending:
            check_may_interrupt(command)
        if self.asks and command.verb.name == "next" and not command.results and not then:
            bind(command, Scope(self.fight, self.table()))
            if queued_attacks := self.ruleset.queued_attacks(self.fight):
                self._begin(queued_attacks[0].line, then=line)
                return
        if change := prepare(self, command):
            work = change if isinstance(change, Work) else as_work(command, change)
            number = self.save.header.count + 1
            self._attempt(Pending(command, work, number, then, results=command.results))
            return
        self.reply.recall.append(command.text)
        if command.results:
            self.reply.warnings.append("No roll took the results after `=`.")

    def _attempt(self, pending: Pending) -> None:
        results = pending.results
        dialogue = Dialogue(results, pending.answers)
        seed = f"{self.save.header.seed}/{pending.number}"
        run = Attempt(self, dialogue if self.asks else Script(results), seed)
        try:
            outcome = pending.work.attempt(run)
        except Asked as asked:
            assert run.table is not None
            del pending.answers[dialogue.taken :]
            pending.request = request = asked.request
            pending.owed = still_owed(pending.work, run, request, results, pending.answers)
            pending.question = gathered(question(request), pending.owed)
            pending.events, pending.is_secret = run.table.events, run.table.secret
            pending.actor, pending.fight = run.table.actor, run.table.chain.seen
            pending.with_reaction = run.so_far
            pending.reactions = run.table.chain.reactions if run.so_far else ()
            self.asking += 1
            if pending not in self._pending:
                self.save.reserve()
                self._pending.append(pending)
            return
        self._finish(pending, outcome)

    def _finish(self, pending: Pending, outcome: Finished) -> None:
        before, (after, line, events, record) = self.fight, outcome.played
        turns = {(one.round, one.phase, one.active, one.triggered) for one in (before, after)}
        if len(turns) > 1 and any(other is not pending for other in self._pending):
            raise must_wait(pending.command)
        if events or after is not before or outcome.mending:
            pending.step = self.save.commit(after, line, events, record, outcome.mending).id
        self.reply.events += outcome.events
        self.reply.warnings += outcome.warnings
        self.reply.shown += outcome.shown
        self.reply.rewound |= outcome.mending is not None
        self.reply.recall.append(line)
        if pending in self._pending:
            self._pending.remove(pending)
            self.asking += 1
        # The next of the queued attacks would let this one's reactions lapse unseen.
        is_held = any(not one.is_hint for one in after.reactions)
        self._resumed = "" if is_held else pending.then
        self._refresh()

    def _refresh(self) -> None:
        """Asks the waiting question afresh, since a command may have changed the fight under it."""
        while self._pending:
            try:
                self._attempt(self._pending[-1])
                return
            except Refusal as refusal:
                self.asking += 1
                self.reply.shown.append(f"Dropped `{self._pending.pop().command.text}`: {refusal}")

    def _is_command(self, line: str) -> bool:
        return not self.request or self._meaning(self.request, line) == "command"

    def preview(self, line: str, *, is_command: bool = False) -> Preview:
        """Says what Enter would do with this line. Nothing changes, and no die is shown."""
        try:
            if is_blank(line) or not (is_command or self._is_command(line)):
                return Preview("empty")
            command = parse(self.verbs, line, Scope(self.fight, self.table()))
            if reaction := self._called_now(command):
                return Preview("ok", (f"{reaction.name} goes in, with the dice so far",))
            if self._pending:
                check_may_interrupt(command)
            return preview(self, command)
        except Refusal as refusal:
            return Preview("refused", (self._explained(line, refusal),))
        except Exception:
            return Preview("refused", (crashes.report(line),))

    def complete(self, line: str) -> Completion:
        """Returns suggestions for the word that ends at the end of `line`."""
        try:
            if self.question and not self._is_command(line):
                options = [Suggestion(*option) for option in self.question.options]
                return Completion(0, narrow(line, options) if " " not in line else [])
            scope = Scope(self.fight, self.table())
            return mending.complete(self, line) or complete(self.verbs, scope, line)
        except Exception:
            crashes.report(line)
            return Completion(len(line), [])
