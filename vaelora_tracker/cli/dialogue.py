"""On a terminal, `run` is a plain prompt that prints line by line, as screen readers need."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from vaelora_tracker.cli.saves import backup_line, overview
from vaelora_tracker.engine.questions import Question
from vaelora_tracker.engine.report import situation
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Unavailable
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.reply import Reply
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves import catalog
from vaelora_tracker.storage.saves.refusals import InUse, Unreadable
from vaelora_tracker.storage.saves.save import Save


def _say(lines: Iterable[str]) -> None:
    for line in filter(None, lines):
        # A screen reader pauses at a semicolon, but reads a middle dot aloud or not at all.
        print(printable(line).replace(" · ", "; "))


def _answer(prompt: str) -> str:
    try:
        return input(prompt).strip().lower()
    except (EOFError, UnicodeError):
        return ""


def open_by_asking(path: Path) -> Save:
    """Open a save, offering a read-only view or a backup if that is all there is."""
    try:
        return Save.open(path)
    except InUse as refusal:
        _say([str(refusal)])
        if _answer("Type view for a read-only view, or press Enter to leave: ") != "view":
            raise Unavailable("Nothing was opened.") from None
        return Save.open(path, read_only=True)
    except Unreadable as refusal:
        if not refusal.backups:
            raise
        offered = {str(number): backup for number, backup in enumerate(refusal.backups, 1)}
        _say([str(refusal), *(f"Backup {n}: {backup_line(b)}" for n, b in offered.items())])
        chosen = offered.get(_answer("Type a backup's number, or press Enter to leave: "))
        if chosen is None:
            raise Unavailable("The file is left as it is.") from None
        catalog.restore(path, chosen)
        return Save.open(path)


def talk(save: Save) -> int:
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` editing keys and a history)
    return _Dialogue(save).run()


class _Dialogue:
    def __init__(self, save: Save) -> None:
        verbs = (
            Verb("roster", _roster, "Say the order and how everyone stands.", aside=True, app=True),
            Verb("quit", self._quit, "Leave.", aliases=("exit",), aside=True, app=True),
        )
        self.session = Session(save, asks=True, verbs=verbs)
        self._is_over = False
        self._has_warned = False
        self._problem = ""
        self._asked: Question | None = None
        self._heard: list[str] = []
        """What has been said of the command whose question waits."""

    def run(self) -> int:
        session, save = self.session, self.session.save
        _say([" · ".join(filter(None, (save.fight.title, session.ruleset.title)))])
        _say([*session.library.faults, *situation(session.ruleset, session.fight)])
        if save.path is None:
            _say(["This fight is not stored until you type `save as NAME`."])
        _say(["`roster` says how everyone stands, `help` lists the commands, `quit` leaves."])
        while not self._is_over:
            self._say_news()
            try:
                self._say_reply(session.submit(input("? " if session.question else "> ")))
            except KeyboardInterrupt:
                print("\nDropped the command." if session.question else "\n`quit` leaves.")
                session.drop()
                save.flush()
            except UnicodeError:
                _say(["Refused: that line is not in the terminal's encoding."])
            except EOFError:
                print()
                break
        return 0

    def _quit(self, session: Session) -> None:
        session.save.flush()
        if session.save.problem and not self._has_warned:
            self._has_warned = True
            raise Unavailable(
                "The fight is NOT SAVED. `save as FILE` rescues it; `quit` again leaves."
            )
        self._is_over = True

    def _say_news(self) -> None:
        save, question = self.session.save, self.session.question
        save.flush()
        if save.problem != self._problem:
            self._problem, self._has_warned = save.problem, False
            warning = f"NOT SAVED: {save.problem}. Play goes on; `save as FILE` rescues the fight."
            _say([warning if save.problem else "Saved again."])
        _say(self.session.take_notices())
        so_far = [str(event) for event in self.session.unfinished]
        _say(self._unheard(so_far))
        self._heard = so_far
        if question and question != self._asked:
            options = [f"{word}: {detail}" if detail else word for word, detail in question.options]
            _say([question.text, *question.details, *options, question.hint])
        elif question:
            _say([question.text])
        self._asked = question

    def _unheard(self, lines: list[str]) -> list[str]:
        return lines[len(self._heard) :] if lines[: len(self._heard)] == self._heard else lines

    def _say_reply(self, reply: Reply) -> None:
        log = [str(event) for event in reply.events]
        _say([*self._unheard(log), *reply.shown])
        _say(warning for warning in reply.warnings if warning not in log)
        for line in reply.poster:
            print(printable(line))
        if reply.rewound:
            _say(situation(self.session.ruleset, self.session.fight))
        if reply.error:
            _say([f"Refused: {reply.error}"])


def _roster(session: Session) -> None:
    session.reply.shown += overview(session.ruleset, session.fight)
