"""Writes library entries as the text of a content file."""

import re
from collections.abc import Iterable
from typing import Any

from vaelora_tracker.engine.library import Entry, Group
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.library.layout import FORMAT, SHEET
from vaelora_tracker.storage.disk.records import plain


def entry_table(entry: Entry) -> dict[str, Any]:
    """Return an entry as a content file has it."""
    table: dict[str, Any] = plain(entry)
    if isinstance(entry, Group) and entry.members:
        table["members"] = [entry_table(member) for member in entry.members]
    for key, text in table.pop(SHEET, {}).items():
        table[key] = int(text) if re.fullmatch("0|-?[1-9][0-9]{0,5}", text) else text
    return table


def write(ruleset: Ruleset[Any], entries: Iterable[Entry]) -> str:
    import tomli_w

    kinds = {of_type: kind for kind, of_type in ruleset.kinds.items()}
    parts = [tomli_w.dumps({"format": FORMAT, "ruleset": ruleset.name})]
    for entry in entries:
        kind, table = kinds[type(entry)], entry_table(entry)
        lists = {key: table.pop(key) for key in ("members", "reminders") if key in table}
        # One header an entry, as people write it, so that a fault can be given its line.
        head = tomli_w.dumps({kind: table})
        parts.append(head.replace(f"[{kind}]", f"[[{kind}]]", 1))
        for key, rows in lists.items():
            parts += [f"[[{kind}.{key}]]\n{tomli_w.dumps(row)}" for row in rows]
    return "\n".join(parts)
