"""Reading entries that the tracker shipped or wrote, as saves are read.

They are spelt exactly, so they need none of the models' leniency, and a GM without files of their
own never waits for pydantic to import.
"""

from typing import Any

from vaelora_tracker.engine.library import Group
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.language.shared.groups import Member
from vaelora_tracker.library.layout import SHEET, as_typed, sheet_from
from vaelora_tracker.storage.disk.records import validated


def read_entry(ruleset: Ruleset[Any], of_type: Any, table: dict[str, Any]) -> Any:
    keys = defaults(of_type)
    own: dict[str, Any] = {
        key: as_typed(v) if isinstance(v, str) else v for key, v in table.items()
    }
    if SHEET in keys:
        rest = {key: own.pop(key) for key in table if key not in keys}
        own[SHEET] = {key: as_typed(v) for key, v in sheet_from(ruleset, of_type, rest).items()}
    if of_type is not Group:
        return validated(of_type, own, "")
    members = tuple(read_entry(ruleset, Member, member) for member in own.pop("members", ()))
    return replace(validated(Group, own, ""), members=members)
