"""Holds a form that is being filled in, and gives the command lines that it comes to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from vaelora_tracker.engine.fields import Field, sheet_of
from vaelora_tracker.engine.fight import SETUP, SIDES, Combatant, Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import pick
from vaelora_tracker.errors import Malformed
from vaelora_tracker.language.args import is_signed
from vaelora_tracker.language.parsing import parse
from vaelora_tracker.language.step import step
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.session.session import Session

FIRST_ROWS = 10


class Blank(Struct):
    """One row of a form."""

    key: str
    help: str
    options: Sequence[str] = ()
    text: str = ""
    was: str = ""
    is_open: bool = False
    """It takes `NAME=value`, for a new member of a family of keys."""

    def setting(self) -> str:
        key, text = self.key, self.text.strip()
        if self.is_open:
            member, is_whole, text = (part.strip() for part in text.partition("="))
            if not (member and is_whole):
                raise Malformed(f"Under {self.key}, type a name, = and its value.")
            key = f"{self.key.partition('.')[0]}.{member}"
        # A form shows the whole value, so a sign is part of it.
        equals = "==" if is_signed(text) else "="
        return f"{quote(key)}{equals}{quote(text) if text else ''}"


class FormDraft(ABC):
    session: Session
    title: str
    blanks: list[Blank]
    """The first is the name, which must be given."""
    shown_first: int
    """How many of them the form opens on."""

    @abstractmethod
    def lines(self) -> list[str]: ...

    @abstractmethod
    def outcome(self) -> tuple[Fight[Any], Id, list[str]]:
        """Returns the fight after those lines, whose sheet they change, and any warnings."""

    def _played(self, fight: Fight[Any]) -> tuple[Fight[Any], list[str]]:
        table = self.session.table()
        for line in self.lines():
            fight = step(fight, parse(self.session.verbs, line), table)
        return fight, table.warnings

    def texts(self) -> list[str]:
        return [blank.text for blank in self.blanks if blank.text or not blank.is_open]

    def grow(self, blank: Blank) -> Blank | None:
        """Keep an empty row under a family's last filled one. Returns the row, if one is added."""
        at = self.blanks.index(blank) + 1
        following = [one.key for one in self.blanks[at : at + 1]]
        if blank.is_open and blank.text and following != [blank.key]:
            self.blanks.insert(at, replace(blank, text=""))
            return self.blanks[at]
        return None


class SheetDraft(FormDraft):
    def __init__(self, session: Session, who: Id | None) -> None:
        self.session = session
        self.before: Combatant | None = None if who is None else session.fight[who]
        self.title = f"Edit {self.before.name}" if self.before else "New combatant"
        self.blanks = list(self._blanks())
        keys = {"name", "side", *session.ruleset.form_keys}
        first = sum(blank.key.partition(".")[0] in keys for blank in self.blanks)
        self.shown_first = max(first, FIRST_ROWS)

    def _fields(self) -> list[Field]:
        """Returns the keys as a GM would fill them, with the state of a fight last."""
        ruleset = self.session.ruleset
        first = ["side", *ruleset.form_keys]
        fields = [f for f in ruleset.fields if not self.before or isinstance(self.before, f.of)]
        return sorted(
            fields, key=lambda f: first.index(f.key) if f.key in first else len(first) + f.fleeting
        )

    def _blanks(self) -> Iterator[Blank]:
        who = self.before
        name = who.name if who else ""
        sheet = sheet_of(who, self.session.ruleset.fields, fleeting=True) if who else {}
        sheet["side"] = who.side if who else "pc"
        yield Blank("name", "Only the name is needed; leave out what you lack.", (), name, name)
        for field in self._fields():
            options = list(field.options(self.session.library))
            keys = [key for key in sheet if key.startswith(f"{field.key}.")]
            for key in keys if field.family else [field.key]:
                text = sheet.get(key, "")
                yield Blank(key, field.help, options, text, text if who else "")
            if field.family:
                yield Blank(f"{field.key}.NAME", field.help, options, is_open=True)

    def lines(self) -> list[str]:
        name, *blanks = self.blanks
        changed = [blank for blank in blanks if blank.text.strip() != blank.was]
        # Quotes make the name literal, and not part of a library name.
        quoted = '"' + (name.text.strip() or "Nameless").replace('"', '""') + '"'
        if self.before is None:
            side = next((b.text.strip() for b in changed if b.key == "side"), "foe")
            rest = [blank.setting() for blank in changed if blank.key != "side"]
            return [" ".join(("add", quoted, pick(side, SIDES, "side"), *rest))]
        tag = self.before.tag
        lines = [f"rename {tag} {quoted}"] if name.text.strip() != name.was else []
        return [*lines, " ".join(("set", tag, *map(Blank.setting, changed)))] if changed else lines

    def outcome(self) -> tuple[Fight[Any], Id, list[str]]:
        fight = self.session.fight
        if self.before is None:
            # Joining a running fight may roll initiative, which is not for a form to show.
            fight = replace(fight, round=0, phase=SETUP, active=None)
        fight, warnings = self._played(fight)
        return fight, self.before.id if self.before else fight.last_id, warnings
