"""The screen's own commands, so that every key can also be typed.

Dialogs are imported when they open: most evenings need none.
"""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.errors import Illegal
from vaelora_tracker.language import args
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.players.web.sharing import Sharing
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.verbs import HELP
from vaelora_tracker.storage.saves.save import Save
from vaelora_tracker.storage.settings.config import Settings
from vaelora_tracker.tui.fight_screen import FightScreen
from vaelora_tracker.tui.phones import Phones
from vaelora_tracker.tui.runner import Runner

PANELS = ("log", "roster", "order", "sheet")


class Host(Protocol):
    """What these verbs need of `Controls`."""

    screen: FightScreen
    settings: Settings
    runner: Runner
    phones: Phones
    sharing: Sharing
    selected: Id | None

    def run(self, work: Callable[[], object]) -> None: ...
    def play(self, save: Save | None) -> None: ...
    def stop_job(self) -> bool: ...
    def leave(self) -> None: ...


def screen_verbs(host: Host) -> list[Verb]:
    def put_in_prompt(line: tuple[str, str] | None) -> None:
        """Put a line in the prompt, given as what goes before and after the cursor."""
        if line and not host.runner.session.question:
            host.runner.put_in_prompt(*line)

    def explain(session: Session, *, word: str = "") -> None:
        from vaelora_tracker.tui.dialogs.help import help_page

        if word:
            HELP.run(session, word=word)
        else:
            title = f"Help · {session.ruleset.title}"
            host.runner.page.open(help_page(session, host.settings), title)

    def edit(session: Session, *, who: Id | None = None) -> None:
        from vaelora_tracker.session.draft import SheetDraft
        from vaelora_tracker.tui.dialogs.form import Form

        host.screen.app.push_screen(Form(SheetDraft(session, who), host.runner.submit))

    def power(session: Session) -> None:
        from vaelora_tracker.session.power_draft import PowerDraft
        from vaelora_tracker.tui.dialogs.form import Form

        who = session.fight.active if host.selected is None else host.selected
        host.screen.app.push_screen(Form(PowerDraft(session, who), host.runner.submit))

    def browse(session: Session, *, words: str = "") -> None:
        from vaelora_tracker.tui.dialogs.library import LibraryDialog

        host.screen.app.push_screen(LibraryDialog(session, words), put_in_prompt)

    def palette(session: Session) -> None:
        from vaelora_tracker.tui.dialogs.commands import command_palette

        host.screen.app.push_screen(command_palette(session.verbs, put_in_prompt))

    def saves(session: Session) -> None:
        from vaelora_tracker.tui.dialogs.saves import SavesDialog

        if host.runner.sitting.is_preparing:
            raise Illegal("An encounter is being prepared: `prep` alone or `quit` leaves it.")
        if host.runner.may_leave("saves"):
            host.screen.app.push_screen(SavesDialog(session.save), host.play)

    def scroll(session: Session, *, way: str, panel: str = "log") -> None:
        host.screen.action_turn_page(panel, -1 if way == "up" else 1)

    def cancel(session: Session) -> None:
        if session.question:
            host.runner.drop_question()
        elif not host.stop_job():
            raise Illegal("There is nothing to cancel.")

    def reply(session: Session, *, is_yes: bool) -> None:
        if not (host.sharing.room and host.sharing.room.waiting):
            raise Illegal("No phone is waiting for you.")
        # A proposed line can only run once this one is over.
        host.screen.call_next(host.run, host.phones.take if is_yes else host.phones.decline)

    take, decline = partial(reply, is_yes=True), partial(reply, is_yes=False)
    who = (args.optional(args.who()),)
    words = (args.optional(args.text("words", "WORDS")),)
    where = (args.one_of("way", "up", "down"), args.word("panel", *PANELS))
    own = partial(Verb, app=True)
    aside = partial(Verb, app=True, aside=True)
    return [
        aside(
            "take",
            take,
            "Admit the phone that waits above the prompt, or run its line.",
        ),
        aside("decline", decline, "Turn down what a phone asks or proposes."),
        replace(HELP, run=explain),
        own("edit", edit, "Open someone's sheet in a form; alone, make someone new.", who),
        own("power", power, "Alone: build a power from choices, in a form.", shares=()),
        aside("browse", browse, "Search the library's creatures, gear and rules.", words),
        own("palette", palette, "Search the commands by what they do."),
        own("saves", saves, "Open another save, a demo or a new one.", shares=()),
        aside("scroll", scroll, "Move a panel by a page; the log unless you name another.", where),
        aside("cancel", cancel, "Drop the command whose question waits, or stop a simulation."),
        aside("quit", lambda session: host.leave(), "Leave the tracker.", aliases=("exit",)),
    ]
