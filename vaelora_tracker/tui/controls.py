"""What the fight screen's keys, clicks and pastes do. It is loaded behind the first frame."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from textual import events

from vaelora_tracker.engine.fight import SCENE, Id
from vaelora_tracker.engine.library import Library
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.go_verb import Proposal, proposals
from vaelora_tracker.session.hints import asked_about, move_list, named_in
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.simulate_verb import live_ratings
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings import crashes
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui.bare_enter import BareEnter
from vaelora_tracker.tui.estimate import Estimate, Work
from vaelora_tracker.tui.fight_screen import FightScreen, ScreenState
from vaelora_tracker.tui.guide import Guides
from vaelora_tracker.tui.jobs import Jobs
from vaelora_tracker.tui.key_router import KeyRouter
from vaelora_tracker.tui.keys import key_label
from vaelora_tracker.tui.menus import Menus
from vaelora_tracker.tui.phones import Phones
from vaelora_tracker.tui.runner import Runner
from vaelora_tracker.tui.verbs import screen_verbs

_NOT_WHILE_ASKING = ("next", "redo", "edit", "saves", "palette")


def _queued_table(session: Session) -> Work[Sequence[Sequence[str]]]:
    ruleset, fight = session.ruleset, session.fight
    return lambda is_cancelled: [ruleset.queued_table(fight)]


class Controls:
    def __init__(self, screen: FightScreen, settings: Settings, save: Save) -> None:
        self.screen, self.settings, self.prompt = screen, settings, screen.prompt
        screen.board.dice_log.page_key = key_label(settings, "log_up") or "scroll up"
        self.jobs = Jobs(screen, lambda poster, error: self.run(self._job_ended, poster, error))
        self.proposal = Estimate(screen.guidance, "proposal", proposals, self.redraw)
        self.queued = Estimate(screen.guidance, "queued", _queued_table, self.redraw)
        self.rating = Estimate(screen.header, "rating", live_ratings, self.redraw)
        self.sharing = Sharing()
        self.sharing.on_tap = lambda *sent: screen.call_later(self.run, self.phones.receive, *sent)
        self.is_leaving = False
        self._open(save, Library())

    def _open(self, save: Save, library: Library | None) -> None:
        screen, verbs = self.screen, (self.sharing.verb, *screen_verbs(self))
        self.session = Session(save, asks=True, library=library, verbs=verbs)
        self.session.start_job = self.jobs.start
        self.runner = Runner(self.session, self.prompt, screen.board.dice_log, screen.page)
        self.runner.is_paused = lambda: (
            bool(self.is_leaving or self.jobs.progress) or not screen.is_active
        )
        self.phones: Phones = Phones(self.sharing, self.runner, self.settings)
        self.menus = Menus(self.runner)
        self.bare_enter = BareEnter(self.runner)
        self.guides = Guides(
            self.runner, self.phones, self.bare_enter, lambda: screen.call_later(self.redraw)
        )
        self.selected: Id | None = None
        self._selected_on: Id | None = None
        self.sharing.follow(self.session)

    def _begin(self) -> None:
        self.prompt.history = self.runner.history.lines
        self.runner.sitting.note_as_last()
        faults = (*self.settings.faults, *self.session.library.faults)
        self.runner.show([*faults, *self.session.take_notices()], "$warning")
        self.redraw()

    async def load_library(self) -> None:
        with self.guarded("loading"):
            self.session.library = await asyncio.to_thread(load_library, self.session.ruleset)
            self._begin()

    def play(self, save: Save | None) -> None:
        """Switch to another save, if one was chosen, and close this one."""
        if save:
            self.jobs.cancel()
            self.runner.tidy()
            self.session.save.close()
            self._open(save, None)
            self._begin()

    def leave(self) -> None:
        if self.runner.may_leave("quit"):
            self.is_leaving = True
            self.screen.app.exit()

    @contextmanager
    def guarded(self, doing: str) -> Iterator[None]:
        """Show any error of the block above the prompt, so that no bug ends the app."""
        try:
            yield
        except Exception as error:
            self.runner.flash = str(error) if isinstance(error, Refusal) else crashes.report(doing)

    def run(self, work: Callable[..., object], *values: object) -> None:
        """Do work that no key has set off, guarded, and show the result."""
        with self.guarded(work.__name__):
            work(*values)
        self.redraw()

    def redraw(self) -> None:
        session = self.session
        if self.selected not in session.fight or self._selected_on != session.fight.active:
            self.selected = None
        with self.guarded("drawing"):
            self.phones.catch_up()
            notices: tuple[str, ...] = (self.sharing.status,)
            if self.runner.sitting.is_preparing:
                rating = self.rating.of(session)
                notices = ("rating…" if rating is None else rating, "preparing", *notices)
            else:
                self.rating.stop()
            named = None if session.question else named_in(session, self.prompt.value)
            named = self.selected if named is None else named
            can_go = session.fight.running and not session.save.read_only
            plan = self.proposal.of(session) if can_go else Proposal()
            table = (self.queued.of(session) or ()) if session.fight.active is None else ()
            guide = self.guides.now(self.jobs.progress, plan, table if can_go else ())
            view = ScreenState(
                session.save, session.library, notices, named, session.unfinished, guide
            )
            self.screen.show(
                view._replace(so_far=session.fight_so_far, asked_about=asked_about(session))
            )

    def is_enabled(self, name: str, *values: object) -> bool:
        if name == "command":
            is_bound = values[0] in self.settings.keys.values()
            return is_bound and not (self.session.question and values[0] in _NOT_WHILE_ASKING)
        if name == "copy":
            return bool(self.screen.selections)
        return bool(self.session.question) if name in ("submit", "drop") else True

    def take_key(self, key: events.Key) -> bool:
        """Close the page. Letters and Enter are dealt with at once, as a binding takes longer."""
        self.runner.flash = ""
        action = self.settings.keys.get(key.key, "")
        if self.screen.page.display and not action.startswith(("log_", "roster_")):
            self.screen.page.display = False
            if self.menus.take(key.key):
                return True
            # These would otherwise act on something that the page was hiding.
            is_bare_enter = key.key == "enter" and not self.prompt.value
            if is_bare_enter or key.key in ("escape", "ctrl+c") or action in ("take", "decline"):
                return True
        if self.session.question and action in _NOT_WHILE_ASKING:
            self.runner.flash = "Answer the question first, or drop it with Esc."
            return True
        with self.guarded("typing"):
            if key.key == "enter":
                self.submit()
            elif key.is_printable:
                self.runner.type(key)
        return key.is_printable or key.key == "enter"

    def submit(self) -> None:
        app = self.screen.app
        assert isinstance(app, KeyRouter)
        if not (self.phones.stops_enter() or self.bare_enter.take(app.enter_timing)):
            self.runner.enter(is_command=self.phones.is_typing_command)

    def command(self, line: str) -> None:
        """Run a key's command, and leave a half-typed line as it is."""
        if line == "edit" and self.selected is not None:
            line += f" {self.session.fight[self.selected].tag}"
        self.runner.flash = self.runner.submit(line, is_typed=False).error or self.runner.flash
        self.prompt.refusal = ""

    def complete(self, step: int) -> None:
        if self.prompt.menu:
            self.prompt.choose(self.prompt.menu.chosen + step)
        elif not (self.prompt.value or self.session.question) and (
            found := move_list(self.session)
        ):
            self.prompt.open_list(found, step)
        else:
            self.prompt.offer(self.session.complete(self.prompt.before_cursor), step)

    def copy(self) -> None:
        self.screen.app.copy_to_clipboard(self.screen.get_selected_text() or "")
        self.screen.clear_selection()
        # The terminal does not say whether it took the text, and tmux and several others drop it.
        self.runner.flash = (
            "Sent to the terminal to copy. If it will not paste, drag with shift held."
        )

    def cancel(self) -> None:
        """Back out of the innermost thing."""
        runner, log = self.runner, self.screen.board.dice_log
        if self.prompt.menu:
            self.prompt.menu = None
        elif self.session.question:
            self.prompt.take()
            runner.drop_question()
        elif self.prompt.take() or (runner.pasted and not self.jobs.progress):
            runner.drop_pasted()
        elif self.selected is not None or log.rows_below or self.screen.selections:
            self.selected = None
            self.screen.clear_selection()
            log.scroll_to_newest()
        elif not self.stop_job():
            runner.flash = "`quit` leaves."

    drop = cancel

    def paste(self, text: str) -> None:
        self.runner.flash, self.screen.page.display = "", False
        self.runner.paste(text)

    def click(self, kind: str, value: str) -> None:
        self.runner.flash = ""
        if kind == "who" and int(value) in self.session.fight:
            who = self.session.fight[int(value)]
            if self.prompt.before_cursor.endswith((" ", ",")):
                self.prompt.write(who.tag)
            elif self.selected == who.id and not self.screen.board.sheet.display:
                self.command(f"look {who.tag}")
            self.selected, self._selected_on = who.id, self.session.fight.active
        elif kind == "who" and int(value) == SCENE:
            self.command("look scene")
        elif kind == "option":
            self.prompt.set(f"{value} ")
        elif kind == "step":
            self.runner.begin_mend(int(value))
        elif kind == "line":
            self.runner.put_in_prompt(value)
        elif kind == "suggestion":
            self.prompt.choose(int(value))

    def stop_job(self) -> bool:
        if is_running := bool(self.jobs.progress):
            self.jobs.cancel()
            self.runner.show(["Cancelled."])
            self.runner.drop_pasted()
        return is_running

    def _job_ended(self, poster: list[str], error: str) -> None:
        self.runner.show([error] if error else [], "$danger")
        self.menus.post(poster)
        self.runner.drop_pasted() if error else self.runner.run_pasted()
