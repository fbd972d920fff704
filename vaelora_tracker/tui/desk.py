"""The main view: what each key, paste and click does to an open fight."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from vaelora_tracker.commands.parsing import is_blank
from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.report import situation
from vaelora_tracker.core.text import counted
from vaelora_tracker.errors import Refusal
from vaelora_tracker.saves import catalog
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Job, Session
from vaelora_tracker.settings.prompt_history import PromptHistory
from vaelora_tracker.tui.jobs import Running
from vaelora_tracker.tui.layout import Layout
from vaelora_tracker.tui.lines import Line
from vaelora_tracker.tui.log import Log
from vaelora_tracker.tui.page import Page
from vaelora_tracker.tui.prompt import Prompt
from vaelora_tracker.tui.verbs import screen_verbs
from vaelora_tracker.tui.view import CANCEL, Key, View

if TYPE_CHECKING:
    from vaelora_tracker.tui.shell import Shell

_RETRY_SECONDS = 2
_SCROLLS = {
    "log_up": ("log", -1),
    "log_down": ("log", 1),
    "roster_up": ("roster", -1),
    "roster_down": ("roster", 1),
}


class Desk(View):
    def __init__(self, shell: "Shell", save: Save) -> None:
        self.shell = shell
        self.save = save
        self.session = Session(save, asks=True, verbs=(shell.sharing.verb, *screen_verbs(self)))
        self.session.start_job = self._start_job
        self.prompt = Prompt(PromptHistory(self.session.ruleset.name), self.session.complete)
        self.log = Log(save)
        self.layout = Layout(self)
        self.page: Page | None = None
        self.job: Running | None = None
        self.selected: Id | None = None
        self.flash = ""
        """A message for the line above the prompt, until the next key."""
        self.pasted: deque[str] = deque()
        """Lines that wait behind a refused one, or behind a question."""
        self.standing = situation(self.session.ruleset, save.fight)
        """Where things stood on sitting down, until the first command."""
        self._set_aside = ""
        self._is_warned = False
        self._retried_at = 0.0
        self._remembered: Path | None = None
        self._remember()
        faults = [*shell.settings.faults, *self.session.library.faults]
        self._show([*faults, *self.session.take_notices()], "warning")

    @property
    def notices(self) -> list[str]:
        """For the header."""
        return [self.shell.banner, self.shell.sharing.status]

    def draw(self, width: int, height: int) -> list[Line]:
        return self.layout.draw(width, height)

    def press(self, key: Key) -> None:
        self.flash = ""
        action = self.shell.settings.keys.get(key.name, "")
        if self.page and action not in _SCROLLS:
            self.page = None
            # These would otherwise answer or drop a question that the page was hiding.
            if key.name in CANCEL or (key.name == "enter" and not self.prompt.text):
                return
        if action:
            self.act(action)
        elif key.name in CANCEL:
            self.cancel()
        elif key.name == "enter":
            self._enter()
        else:
            if self.prompt.is_typed_ahead(key):
                self._shelve_refused()
            elif self.session.question and self.prompt.refusal and key.text.isalnum():
                # An answer is short: a fresh letter or digit starts it again.
                self.prompt.take()
            self.prompt.press(key)

    def act(self, action: str) -> None:
        """What a bound key does: its command, leaving a half-typed line as it is."""
        if action in _SCROLLS:
            self.layout.turn_page(*_SCROLLS[action])
        elif action == "quit":
            self.quit()
        elif self.session.question and action not in ("undo", "help", "browse"):
            self.flash = "Answer the question first, or drop it with Esc."
        else:
            is_chosen = action == "edit" and self.selected in self.save.fight
            tag = self.save.fight[self.selected or 0].tag if is_chosen else ""
            self.flash = self.submit(f"{action} {tag}".strip(), is_typed=False).error or ""
            self.prompt.refusal = ""

    def _enter(self) -> None:
        line = self.prompt.take()
        if error := self.submit(line).error:
            self.prompt.refuse(line, error)
        else:
            self._run_pasted()

    def paste(self, text: str) -> None:
        self.flash, self.page = "", None
        first, *rest = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        if rest and self.prompt.refusal:
            self._shelve_refused()
        if not rest:
            self.prompt.insert(first)
            return
        at, held = self.prompt.cursor, self.prompt.take()
        lines = [held[:at] + first, *rest[:-1], rest[-1] + held[at:]]
        self.pasted.extendleft(line for line in reversed(lines) if not is_blank(line))
        self._run_pasted()

    def _run_pasted(self) -> None:
        while self.pasted and not (self.prompt.text or self.shell.dialog or self.shell.is_done):
            line = self.pasted.popleft()
            if error := self.submit(line).error:
                if self.session.question:
                    # It was not meant as the answer: it runs once the GM has given one.
                    self.pasted.appendleft(line)
                else:
                    self.prompt.refuse(line, error)
                return

    def _shelve_refused(self) -> None:
        """Make way for the next line, and keep the refused one where it can be found."""
        why, line = self.prompt.refusal, self.prompt.take()
        self.prompt.history.add([line])
        self.log.note([f"Refused `{line[:80]}`: {why}"], "error")
        self._drop_pasted()

    def _drop_pasted(self) -> None:
        if self.pasted:
            self.prompt.history.add(self.pasted)
            lines = counted(len(self.pasted), "pasted line")
            self.log.note([f"{lines} did not run; ↑ recalls them."], "warning")
            self.pasted.clear()

    def cancel(self) -> None:
        """Back out of the innermost thing."""
        if self.prompt.menu:
            self.prompt.menu = None
        elif self.session.question:
            self.prompt.take()
            self.drop_question()
        elif self.prompt.text or self.pasted:
            self.prompt.take()
            self._drop_pasted()
        elif self.job:
            self.job.cancelled.set()
        elif self.selected is not None or self.log.back:
            self.selected, self.log.back = None, 0
        else:
            self.flash = "`quit` leaves."

    def drop_question(self) -> None:
        self.session.drop()
        self.log.note(["Dropped the command; nothing has changed."])
        self._drop_pasted()
        self._swap_draft()

    def submit(self, line: str, *, is_typed: bool = True) -> Reply:
        active, was_warned = self.save.fight.active, self._is_warned
        reply = self.session.submit(line)
        self._is_warned &= not was_warned
        self.standing = []
        if self.save.fight.active != active:
            self.selected = None
        if reply.rewound:
            self.log.rewind()
        elif reply.events:
            self.log.add(reply.events)
        logged = {event.words for event in reply.events}
        self.log.note([text for text in reply.warnings if text not in logged], "warning")
        self._show(reply.shown)
        self._post(reply.poster, caption=reply.shown[:1])
        if self.shell.after_step and not reply.error:
            self.shell.after_step(self.session)
        self._show(self.session.take_notices(), "warning")
        if not self.shell.is_done:
            self.prompt.history.add([past for past in reply.recall if is_typed or past != line])
        self._swap_draft()
        self._remember()
        return reply

    def _swap_draft(self) -> None:
        """A line that was half typed when a key raised a question is no answer to it."""
        if self.session.question:
            self._set_aside = self._set_aside or self.prompt.take()
        elif self._set_aside:
            self.prompt.set(self._set_aside)
            self._set_aside = ""

    def _show(self, texts: list[str], role: str = "") -> None:
        if texts:
            self.log.note(texts, role)
            if self.layout.overflows_log(texts):
                self.page = Page.of_text(texts, role)

    def _post(self, poster: list[str], caption: Sequence[str] = ()) -> None:
        if poster:
            self.page = Page.of_poster(poster, caption)
            self.log.note(self.page.words)

    def click(self, kind: str, value: str) -> None:
        self.flash, self.page = "", None
        prompt = self.prompt
        if kind == "who" and int(value) in self.save.fight:
            is_again, self.selected = self.selected == int(value), int(value)
            tag = self.save.fight[self.selected].tag
            if prompt.text[: prompt.cursor].endswith((" ", ",")):
                prompt.insert(tag)
            elif is_again and not self.layout.has_sheets:
                self.submit(f"look {tag}", is_typed=False)
        elif kind == "option":
            prompt.set(f"{value} ")
        elif kind == "suggestion":
            prompt.choose(int(value))
        elif kind == "action":
            self.act(value)

    def wheel(self, x: int, y: int, rows: int) -> None:
        self.layout.scroll(self.layout.panel_at(x, y), rows)

    def _start_job(self, job: Job) -> None:
        if self.job:
            raise Refusal("Something is already running; `cancel` stops it.")
        self.job = Running(job, self.shell.wake)

    def tick(self) -> None:
        """What happens by itself: following a save, trying again to write it, a job's end."""
        if self.save.read_only:
            self._follow()
        elif self.save.problem and monotonic() > self._retried_at + _RETRY_SECONDS:
            self._retried_at = monotonic()
            self.save.flush()
        self._show(self.session.take_notices(), "warning")
        if (job := self.job) and job.is_over:
            self.job = None
            if job.cancelled.is_set():
                self.log.note(["Cancelled."])
            else:
                self._show([job.error] if job.error else [], "error")
                self._post(job.poster)

    def _follow(self) -> None:
        try:
            if self.save.refresh():
                self.flash = ""
                self.log.rewind()
                self.standing = situation(self.session.ruleset, self.save.fight)
        except Refusal as refusal:
            self.flash = str(refusal)

    def _remember(self) -> None:
        path = self.save.path
        if self.shell.remember and path and path != self._remembered and not self.save.read_only:
            self._remembered = path
            catalog.remember(path)

    def may_leave(self, again: str) -> bool:
        """With changes that are not on disk, only at the second time of asking."""
        if self.save.problem:
            self.save.flush()
        if self.save.problem and not self._is_warned:
            self._is_warned = True
            self.page = None
            self.flash = (
                f"NOT SAVED: {self.save.problem.rstrip('.')}. `save as FILE` gets the fight out; "
                f"`{again}` again leaves without it."
            )
            return False
        return True

    def quit(self) -> None:
        self.shell.is_done = self.may_leave("quit")

    def close(self) -> None:
        if self.job:
            self.job.stop()
        self.save.close()
