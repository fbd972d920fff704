"""The screen's own commands, so that every key can also be typed."""

from dataclasses import replace
from typing import TYPE_CHECKING

from vaelora_tracker.commands import args
from vaelora_tracker.commands.verb import Verb
from vaelora_tracker.core.fight import Id
from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.session import Session
from vaelora_tracker.session.verbs import HELP

if TYPE_CHECKING:
    from vaelora_tracker.tui.desk import Desk

PANELS = ("log", "roster", "order", "sheet")


def screen_verbs(desk: "Desk") -> list[Verb]:
    """Dialogs are imported when they open: most evenings need none."""

    def explain(session: Session, *, word: str = "") -> None:
        from vaelora_tracker.tui.help_page import help_page

        if word:
            HELP.run(session, word=word)
        else:
            desk.page = help_page(session, desk.shell.settings)

    def edit(session: Session, *, who: Id | None = None) -> None:
        from vaelora_tracker.tui.form import Form

        desk.shell.dialog = Form(desk, who)

    def browse(session: Session, *, words: str = "") -> None:
        from vaelora_tracker.tui.browser import Browser

        desk.shell.dialog = Browser(desk, words)

    def saves(session: Session) -> None:
        from vaelora_tracker.tui.picker import Picker

        if desk.shell.after_step:
            raise Refusal("This screen is tied to one encounter. `quit` leaves it.")
        if desk.may_leave("saves"):
            desk.shell.dialog = Picker(desk.shell)

    def scroll(session: Session, *, way: str, panel: str = "log") -> None:
        desk.layout.turn_page(panel, -1 if way == "up" else 1)

    def cancel(session: Session) -> None:
        if session.question:
            desk.drop_question()
        elif desk.job:
            desk.job.cancelled.set()
        else:
            raise Refusal("There is nothing to cancel.")

    def leave(session: Session) -> None:
        desk.quit()

    return [
        replace(HELP, run=explain),
        Verb(
            "edit",
            edit,
            "Open someone's sheet in a form; alone, make someone new.",
            (args.optional(args.who()),),
            app=True,
        ),
        Verb(
            "browse",
            browse,
            "Search the library's creatures, gear and rules.",
            (args.optional(args.text("words", "WORDS")),),
            aside=True,
            app=True,
        ),
        Verb("saves", saves, "Open another save, a demo or a new one.", app=True),
        Verb(
            "scroll",
            scroll,
            "Move a panel by a page; the log unless you name another.",
            (args.one_of("way", "up", "down"), args.word("panel", *PANELS)),
            aside=True,
            app=True,
        ),
        Verb(
            "cancel",
            cancel,
            "Drop the command whose question waits, or stop a simulation.",
            aside=True,
            app=True,
        ),
        Verb("quit", leave, "Leave the tracker.", aliases=("exit",), aside=True, app=True),
    ]
