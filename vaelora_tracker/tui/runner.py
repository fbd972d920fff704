"""Passing what is typed and pasted to the session, and its replies to the log and the prompt."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from threading import RLock

from textual import events

from vaelora_tracker.engine.report import situation
from vaelora_tracker.engine.text import counted
from vaelora_tracker.language.parsing import is_blank
from vaelora_tracker.session.past import past, with_steps
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.sitting import Sitting
from vaelora_tracker.storage.settings.prompt_history import PromptHistory
from vaelora_tracker.tui.panels.dice_log import DiceLog
from vaelora_tracker.tui.panels.page import Page, words_of
from vaelora_tracker.tui.panels.prompt import Prompt


class Runner:
    def __init__(self, session: Session, prompt: Prompt, log: DiceLog, page: Page) -> None:
        self.session, self.sitting = session, Sitting(session)
        self.prompt, self.log, self.page = prompt, log, page
        self.history = PromptHistory(session.ruleset.name)
        self.is_paused: Callable[[], bool] = lambda: False
        """Whether pasted lines must wait, as when one has opened a dialog or begun a job."""
        self.flash = ""
        """A message for the line above the prompt, until the next key."""
        self.pasted: deque[str] = deque()
        """Lines that wait behind a refused one, or behind a question."""
        self.lock = RLock()
        """Held while the session runs or previews a line, as previews have their own thread."""
        self._set_aside = ""
        self.reread()

    def reread(self) -> None:
        """Take up a fight that was played elsewhere, or on another day."""
        self.log.load(past(self.session.save, self.session.save.header.step))
        self.situation = situation(self.session.ruleset, self.session.fight)

    def submit(
        self,
        line: str,
        *,
        is_typed: bool = True,
        keeps_prompt: bool = False,
        is_command: bool = False,
    ) -> Reply:
        """Run a line. What is in the prompt makes way for a question, unless `keeps_prompt`."""
        before = self.session.save.header.step
        with self.lock:
            reply = self.session.submit(line, is_command=is_command)
        self.situation = []
        if reply.rewound:
            self.log.load(past(self.session.save, self.session.save.header.step))
        elif reply.events:
            self.log.add(with_steps(self.session.save, reply.events, after=before))
        logged = {event.words for event in reply.events} if reply.warnings else ()
        self.log.note([text for text in reply.warnings if text not in logged], "$warning")
        self.show(reply.shown)
        self.post(reply.poster, caption=reply.shown[:1])
        unwanted = ("quit", "exit", "" if is_typed else line)
        self.history.add(one for one in reply.recall if one not in unwanted)
        self._finish(keeps_prompt)
        return reply

    def _finish(self, keeps_prompt: bool = False) -> None:
        """Tidy up after a line, or after a question is dropped."""
        self.sitting.note_as_last()
        self.show(self.session.take_notices(), "$warning")
        if keeps_prompt:
            return
        # A line that was half typed when a key raised a question is no answer to it.
        if self.session.question:
            self._set_aside = self._set_aside or self.prompt.take()
        elif self._set_aside:
            self.prompt.set(self._set_aside)
            self._set_aside = ""

    def tick(self) -> None:
        self.tidy()
        if self.sitting.tick():
            self.flash = ""
            self.reread()
        self.show(self.session.take_notices(), "$warning")

    def tidy(self) -> None:
        """Do what need not hold up the frame that shows a result."""
        self.history.store()

    def may_leave(self, again: str) -> bool:
        self.flash, self.page.display = self.sitting.objection(again), False
        return not self.flash

    def show(self, texts: Sequence[str], style: str = "") -> None:
        self.log.note(texts, style)
        if texts and self.log.overflows(texts):
            self.page.open_text(texts, style)

    def post(self, poster: Sequence[str], caption: Sequence[str] = (), keys: str = "") -> None:
        """Put a poster on a page of its own, unless it is a few words that the log can hold."""
        words = words_of(poster)
        is_prose = [text.lstrip() for text in words] == list(poster)
        if poster and (keys or not is_prose or self.log.overflows(words)):
            self.page.open_poster([*poster, *caption], keys)
        self.log.note(words)

    def put_in_prompt(self, before_cursor: str, after_cursor: str = "") -> None:
        """Put a line in the prompt. What was there goes into the history."""
        self.history.add([self.prompt.take()])
        self.prompt.set(before_cursor + after_cursor)
        self.prompt.cursor_position = len(before_cursor)

    def begin_mend(self, step: int) -> None:
        """Begin a `mend` of the clicked step, unless a line is half typed or a question waits."""
        from vaelora_tracker.session.mend.listing import opening_for

        if not self.session.question and re.fullmatch(r"(mend \d+ )?", self.prompt.value):
            self.prompt.take()
            self.prompt.set(opening_for(self.session.save, step))
            self.flash = "" if self.prompt.value else "That step is too far back to mend."

    def type(self, key: events.Key) -> None:
        assert key.character
        if self.prompt.is_typed_ahead(key):
            self._set_refused_aside()
        elif self.session.question and self.prompt.refusal and key.character.isalnum():
            # An answer is short: a fresh letter or digit starts it again.
            self.prompt.take()
        self.prompt.write(key.character)

    def enter(self, *, is_command: bool) -> None:
        line = self.prompt.take()
        if error := self.submit(line, is_command=is_command).error:
            self.prompt.refuse(line, error)
        else:
            self.run_pasted()

    def paste(self, text: str) -> None:
        from vaelora_tracker.session.pasting import take_stat_block

        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if block := take_stat_block(self.session, text, self.prompt.value):
            if block.takes_typed:
                self.prompt.take()
            self.log.note(block.report)
            self.pasted.extendleft(reversed(block.commands))
            self.run_pasted()
            return
        first, *rest = text.split("\n")
        if not rest:
            self.prompt.write(first)
            return
        if self.prompt.refusal:
            self._set_refused_aside()
        at, held = self.prompt.cursor_position, self.prompt.take()
        lines = [held[:at] + first, *rest[:-1], rest[-1] + held[at:]]
        self.pasted.extendleft(line for line in reversed(lines) if not is_blank(line))
        self.run_pasted()

    def run_pasted(self) -> None:
        while self.pasted and not (self.prompt.value or self.is_paused()):
            line = self.pasted.popleft()
            if error := self.submit(line).error:
                if self.session.question:
                    # It was not meant as the answer: it runs once the GM has given one.
                    self.pasted.appendleft(line)
                else:
                    self.prompt.refuse(line, error)
                return

    def _set_refused_aside(self) -> None:
        """Make way for the next line, and keep the refused one where it can be found."""
        why, line = self.prompt.refusal, self.prompt.take()
        self.history.add([line])
        self.log.note([f"Refused `{line[:80]}`: {why}"], "$danger")
        self.drop_pasted()

    def drop_pasted(self) -> None:
        if self.pasted:
            self.history.add(self.pasted)
            lines = counted(len(self.pasted), "pasted line")
            self.log.note([f"{lines} did not run; ↑ recalls them."], "$warning")
            self.pasted.clear()

    def drop_question(self) -> None:
        self.session.drop()
        self.log.note(["Dropped the command; nothing has changed."])
        self.drop_pasted()
        self._finish()
