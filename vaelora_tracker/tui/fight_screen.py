"""The main screen. It joins the panels to the session, and maps keys and clicks to commands."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Footer, Static

from vaelora_tracker.core.fight import Id
from vaelora_tracker.core.library import Library
from vaelora_tracker.errors import Refusal
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.hints import named_in
from vaelora_tracker.session.session import Session
from vaelora_tracker.settings import crashes
from vaelora_tracker.settings.config import Settings
from vaelora_tracker.tui.guide import Guides
from vaelora_tracker.tui.jobs import JobEnded, Jobs
from vaelora_tracker.tui.keys import FIGHT_BINDINGS, key_label
from vaelora_tracker.tui.panels.board import Board
from vaelora_tracker.tui.panels.guidance import Guidance
from vaelora_tracker.tui.panels.header import FightHeader
from vaelora_tracker.tui.panels.page import Page
from vaelora_tracker.tui.panels.panel import Panel
from vaelora_tracker.tui.panels.prompt import Prompt
from vaelora_tracker.tui.phones import Phones, Tapped, phone_verbs
from vaelora_tracker.tui.runner import Runner
from vaelora_tracker.tui.verbs import screen_verbs

_TICK_SECONDS = 0.5
_NOT_WHILE_ASKING = ("next", "redo", "edit", "saves", "palette")


class FightScreen(Screen[None], inherit_bindings=False):
    AUTO_FOCUS = "Prompt"
    BLANK = True
    BINDINGS = FIGHT_BINDINGS

    def __init__(self, settings: Settings, sharing: Sharing, save: Save) -> None:
        super().__init__()
        self.settings, self.sharing = settings, sharing
        self.header, self.board, self.page = FightHeader(), Board(), Page()
        self.guidance, self.sign, self.prompt = Guidance(), Static(" >", id="sign"), Prompt()
        self.footer = Footer(show_command_palette=False, compact=True)
        self.board.dice_log.page_key = key_label(settings, "log_up") or "scroll up"
        self.page.display = False
        self.jobs = Jobs(self)
        self.is_leaving = False
        sharing.on_tap = lambda phone, tap: self.post_message(Tapped(phone, tap))
        self._open(save, Library())

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from (self.header, self.board, self.page, self.guidance)
        yield Horizontal(self.sign, self.prompt, id="line")

    def _open(self, save: Save, library: Library | None) -> None:
        keys = phone_verbs(self.sharing, lambda name: self.call_next(self.run_action, name))
        verbs = (self.sharing.verb, *keys, *screen_verbs(self))
        self.session = Session(save, asks=True, library=library, verbs=verbs)
        self.session.start_job = self.jobs.start
        self.runner = Runner(self.session, self.prompt, self.board.dice_log, self.page)
        self.runner.is_paused = lambda: self.is_leaving or not self.is_active
        self.phones = Phones(self.sharing, self.runner, self.settings)
        self.guides = Guides(self.runner, self.phones)
        self.selected: Id | None = None
        self._selected_on: Id | None = None
        self.sharing.follow(self.session)

    def _begin(self) -> None:
        self.prompt.history = self.runner.history.lines
        self.runner.sitting.note_as_last()
        faults = (*self.settings.faults, *self.session.library.faults)
        self.runner.show([*faults, *self.session.take_notices()], "warning")
        self.redraw()

    async def finish_loading(self) -> None:
        """What the first frame can do without."""
        await self.mount(self.footer)
        with self.guarded("loading"):
            self.session.library = await asyncio.to_thread(load_library, self.session.ruleset)
            self._begin()
        self.refresh_bindings()
        self.set_interval(_TICK_SECONDS, self.tick)

    def play(self, save: Save | None) -> None:
        """Switch to another save, if one was chosen, and close this one."""
        if save:
            self.jobs.cancel()
            self.session.save.close()
            self._open(save, None)
            self._begin()

    def leave(self) -> None:
        if self.runner.may_leave("quit"):
            self.is_leaving = True
            self.app.exit()

    @contextmanager
    def guarded(self, doing: str) -> Iterator[None]:
        """No bug of ours ends the app."""
        try:
            yield
        except Exception as error:
            self.runner.flash = str(error) if isinstance(error, Refusal) else crashes.report(doing)

    @on(events.Resize)
    def redraw(self) -> None:
        """Give each panel its values. Those whose values are unchanged do nothing."""
        session, save = self.session, self.session.save
        ruleset, fight, (width, height) = session.ruleset, session.fight, self.app.size
        if self.selected not in fight or self._selected_on != fight.active:
            self.selected = None
        with self.guarded("drawing"):
            self.phones.catch_up()
            notices = ("preparing" * self.runner.sitting.is_preparing, self.sharing.status)
            self.header.show(ruleset, fight, save, *notices)
            named = None if session.question else named_in(session, self.prompt.value)
            self.board.show(
                ruleset, session.library, fight, self.selected if named is None else named
            )
            self.board.dice_log.show_pending(session.unfinished)
        is_open = self.page.display
        is_cramped = is_open and height - 4 < self.page.rows_wanted(width) < height
        self.page.set_class(is_cramped, "-bare")
        self.guidance.display = not is_open
        self.header.display = height >= 4 and not is_cramped
        self.footer.display = height >= 10 and not is_cramped
        room = height - 1 - self.header.display - self.footer.display
        with self.guarded("drawing"):
            room -= self.guidance.show(self.guides.now(self.jobs.progress), width, room)
            self.board.share_room(width, height, room)
        self.board.display = room > 0 and not is_open
        if self.sign.has_class("-asking") != bool(session.question):
            self.sign.toggle_class("-asking").update(" answer " if session.question else " >")
            self.refresh_bindings()

    def tick(self) -> None:
        with self.guarded("tick"):
            self.runner.tick()
        self.redraw()

    def take_key(self, key: events.Key) -> bool:
        """Close the page, and type a letter at once, so that its preview is in the same frame."""
        self.runner.flash = ""
        action = self.settings.keys.get(key.key, "")
        if self.page.display and not action.startswith(("log_", "roster_")):
            self.page.display = False
            # These would otherwise answer or drop a question that the page was hiding.
            if action in ("take", "decline"):
                return True
            if key.key in ("escape", "ctrl+c") or (key.key == "enter" and not self.prompt.value):
                return True
        if self.session.question and action in _NOT_WHILE_ASKING:
            self.runner.flash = "Answer the question first, or drop it with Esc."
            return True
        if key.is_printable:
            with self.guarded("typing"):
                self.runner.type(key)
        return key.is_printable

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "command":
            is_bound = parameters[0] in self.settings.keys.values()
            return is_bound and not (self.session.question and parameters[0] in _NOT_WHILE_ASKING)
        if action == "copy":
            return bool(self.selections)
        return bool(self.session.question) if action in ("answer", "drop") else True

    def action_submit(self) -> None:
        with self.guarded("Enter"):
            if not self.phones.stops_enter():
                self.runner.enter()

    action_answer = action_submit

    def action_command(self, name: str) -> None:
        """A key's command leaves a half-typed line as it is."""
        if name == "edit" and self.selected is not None:
            name += f" {self.session.fight[self.selected].tag}"
        with self.guarded(name):
            self.runner.flash = self.runner.submit(name, is_typed=False).error or self.runner.flash
        self.prompt.refusal = ""

    def action_take(self) -> None:
        with self.guarded("take"):
            self.phones.take()
        self.redraw()

    def action_decline(self) -> None:
        with self.guarded("decline"):
            self.phones.decline()
        self.redraw()

    def action_complete(self, step: int) -> None:
        with self.guarded("Tab"):
            if self.prompt.menu:
                self.prompt.choose(self.prompt.menu.chosen + step)
            else:
                self.prompt.offer(self.session.complete(self.prompt.before_cursor), step)

    def action_recall(self, step: int) -> None:
        self.prompt.recall(step)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.get_selected_text() or "")
        self.clear_selection()
        self.runner.flash = "Copied."

    def action_cancel(self) -> None:
        """Back out of the innermost thing."""
        runner, log = self.runner, self.board.dice_log
        if self.prompt.menu:
            self.prompt.menu = None
        elif self.session.question:
            self.prompt.take()
            with self.guarded("Esc"):
                runner.drop_question()
        elif self.prompt.take() or runner.pasted:
            runner.drop_pasted()
        elif self.selected is not None or log.rows_below or self.selections:
            self.selected = None
            self.clear_selection()
            log.scroll_to_newest()
        elif not self.stop_job():
            runner.flash = "`quit` leaves."

    action_drop = action_cancel

    def action_turn_page(self, panel: str, way: int) -> None:
        board = self.board
        sheet = board.named_sheet if board.named_sheet.display else board.sheet
        panels = {"log": board.dice_log, "roster": board.roster, "order": board.order}
        (self.page if self.page.display else panels.get(panel, sheet)).turn_page(way)

    def stop_job(self) -> bool:
        if is_running := bool(self.jobs.progress):
            self.jobs.cancel()
            self.runner.show(["Cancelled."])
        return is_running

    def on_job_ended(self, ended: JobEnded) -> None:
        self.runner.show([ended.error] if ended.error else [], "error")
        self.runner.post(ended.poster)
        self.redraw()

    def on_tapped(self, tapped: Tapped) -> None:
        with self.guarded("a phone's tap"):
            self.phones.receive(tapped)
        self.redraw()

    def on_prompt_pasted(self, pasted: Prompt.Pasted) -> None:
        self.runner.flash, self.page.display = "", False
        with self.guarded("pasting"):
            self.runner.paste(pasted.text)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        self.runner.flash = ""
        if click.kind == "who" and int(click.value) in self.session.fight:
            who = self.session.fight[int(click.value)]
            if self.prompt.before_cursor.endswith((" ", ",")):
                self.prompt.write(who.tag)
            elif self.selected == who.id and not self.board.sheets.display:
                self.action_command(f"look {who.tag}")
            self.selected, self._selected_on = who.id, self.session.fight.active
        elif click.kind == "option":
            self.prompt.set(f"{click.value} ")
        elif click.kind == "step":
            self.runner.begin_mend(int(click.value))
        elif click.kind == "line" and not self.session.question:
            self.runner.put_in_prompt(click.value)
        elif click.kind == "suggestion":
            self.prompt.choose(int(click.value))
