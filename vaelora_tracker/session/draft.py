"""A sheet that is being filled in, and the ordinary command lines that it comes to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from vaelora_tracker.commands.parsing import parse
from vaelora_tracker.commands.step import step
from vaelora_tracker.commands.tokens import quote
from vaelora_tracker.core.fields import Field, sheet_of
from vaelora_tracker.core.fight import SETUP, SIDES, Combatant, Fight, Id
from vaelora_tracker.core.text import pick
from vaelora_tracker.errors import Malformed
from vaelora_tracker.session.session import Session


@dataclass(eq=False)
class Blank:
    """One row of the form."""

    key: str
    field: Field | None = None
    """None for the name."""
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
        return f"{quote(key)}={quote(text) if text else ''}"


class Draft:
    def __init__(self, session: Session, who: Id | None) -> None:
        self.session = session
        self.before: Combatant | None = None if who is None else session.fight[who]
        self.blanks = list(self._blanks())

    def _blanks(self) -> Iterator[Blank]:
        who, fields = self.before, self.session.ruleset.fields
        name = who.name if who else ""
        sheet = sheet_of(who, fields, fleeting=True) if who else {}
        sheet["side"] = who.side if who else "pc"
        yield Blank("name", None, name, name)
        for field in sorted(fields, key=lambda field: field.key != "side"):
            if who and not isinstance(who, field.of):
                continue
            keys = [key for key in sheet if key.startswith(f"{field.key}.")]
            for key in keys if field.family else [field.key]:
                yield Blank(key, field, sheet.get(key, ""), sheet.get(key, "") if who else "")
            if field.family:
                yield Blank(f"{field.key}.NAME", field, is_open=True)

    def texts(self) -> list[str]:
        return [blank.text for blank in self.blanks if blank.text or not blank.is_open]

    def grow(self, blank: Blank) -> Blank | None:
        """Keep an empty row under a family's last filled one. Returns the row, if one is added."""
        at = self.blanks.index(blank) + 1
        if (
            blank.is_open
            and blank.text
            and [b.key for b in self.blanks[at : at + 1]] != [blank.key]
        ):
            self.blanks.insert(at, replace(blank, text=""))
            return self.blanks[at]
        return None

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

    def outcome(self) -> tuple[Fight[Any], Combatant, list[str]]:
        """The fight after those lines, the combatant in it, and any warnings. It may refuse."""
        fight, table = self.session.fight, self.session.table()
        if self.before is None:
            # Joining a running fight may roll initiative, which is not for a form to show.
            fight = replace(fight, round=0, phase=SETUP, active=None)
        for line in self.lines():
            fight = step(fight, parse(self.session.verbs, line), table)
        return fight, fight[self.before.id if self.before else fight.last_id], table.warnings
