"""The keys of a sheet. `add`, `set`, the form, content files and imports all go through these."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import plain_minus
from vaelora_tracker.engine.fight import SIDES, Combatant
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.text import check_text, fold, pick, read_number
from vaelora_tracker.errors import Malformed


class Value(Struct, frozen=True, eq=False):
    """What was typed for a key."""

    text: str
    member: str
    """The NAME of a key such as `skill.NAME`."""
    library: Library
    warn: Callable[[str], None]
    is_relative: bool = False
    """It was worked out from `+=` or `-=`."""
    is_typed: bool = False
    """The GM has just typed it, so it comes from no file, status or power."""
    is_new: bool = False
    """The combatant is being added."""
    beside: Collection[str] = ()
    """The keys that are set together with it."""


class Field(Struct, frozen=True, eq=False):
    key: str
    help: str
    write: Callable[[Any, Value], Any]
    """The combatant with this value set."""
    read: Callable[[Any], str | Mapping[str, str]]
    """The value as it would be typed, empty if unset; for a family, one for each member."""
    of: type[Combatant] = Combatant
    """Which combatants have it."""
    aliases: tuple[str, ...] = ()
    options: Callable[[Library], Iterable[str]] = lambda library: ()
    family: bool = False
    """The key takes a name after a dot."""
    stat: bool = True
    """Giving it to `add` makes a combatant up, instead of matching part of a library name."""
    fleeting: bool = False
    """It is the state of a fight, such as wounds: `keep` leaves it out, and it is set last."""
    now: Callable[[Any, str], object] | None = None
    """What `+=` starts from, for a combatant and a member, where that is not what `read` gives."""
    is_bonus: bool = False
    """It is written with its sign, so `+5` is no slip for `+=5`."""
    is_list: bool = False
    takes_any: bool = False
    """A family that also takes, as its member, any key that is not exactly another field's."""
    is_late: bool = False
    """It may refer to the rest of the sheet, so it is set after that."""
    imported_as: Callable[[Collection[str]], str] | None = None
    """Given the folded keys of an imported sheet, the one that would stand for this key there."""
    in_status: str = ""
    """The key that a status changes in its place, such as the maximum of what is spent."""
    is_rolled: bool = False
    """Dice may be given for it, and are rolled for each combatant."""
    read_state: Callable[[Any], str] | None = None
    """As `read`, where the value with the fight's wounds differs from that of a fresh day."""
    rows: Callable[[Any], Iterable[tuple[str, str]]] | None = None
    """Its labels and texts on the sheet. One with an empty text is left out."""
    facts: Callable[[Any], Mapping[str, object]] | None = None
    """What it adds to the combatant's JSON."""


def as_typed(value: object) -> str:
    """A plain value as it would follow `key=`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _common(key: str, help: str, parse: Callable[[str], str], **more: Any) -> Field:
    """A key for one attribute that every combatant has. An empty value puts its default back."""
    default = defaults(Combatant)[key]

    def write(who: Any, value: Value) -> Any:
        return replace(who, **{key: parse(value.text) if value.text else default})

    def read(who: Any) -> str:
        return "" if getattr(who, key) == default else getattr(who, key)

    return Field(key, help, write, read, stat=False, now=lambda c, _: getattr(c, key), **more)


def _text(key: str, help: str, limit: int = limits.NAME, **more: Any) -> Field:
    return _common(key, help, lambda text: check_text(text, key, limit), **more)


def _write_init(who: Combatant, value: Value) -> Combatant:
    init: float | None = None
    if found := re.fullmatch(r"(.+)\.([0-9]{1,6})", value.text):
        read_number(found[1], "init", -limits.NUMBER)
        init = float(plain_minus(value.text).replace(" ", ""))
        init = int(init) if init.is_integer() else init
    elif value.text:
        init = read_number(value.text, "init", -limits.NUMBER)
    return replace(who, init=init, place=())


INIT = Field(
    "init", "Initiative, outright", _write_init, lambda c: as_typed(c.init), aliases=("initiative",)
)
COMMON_FIELDS = (
    _common(
        "side",
        "pc, ally or foe",
        lambda text: pick(text, SIDES, "side"),
        options=lambda library: SIDES,
        fleeting=True,
    ),
    _text("tag", "The short name to type", fleeting=True),
    _text("zone", "Where they are. `move @ZONE` goes there at a price, and this for free"),
    _text("note", "A note for the GM alone", limits.LINE, aliases=("notes",)),
)
"""What every sheet has. A ruleset lists `INIT` among its own fields, for those that take turns."""


def find_field(key: str, fields: Sequence[Field]) -> tuple[Field, str]:
    """The field that a typed key means, and the name after its dot."""
    head, dot, member = key.partition(".")
    head = head.removesuffix("+")
    usable = [field for field in fields if field.family == bool(dot)]
    if dot and not fold(member):
        raise Malformed(f"`{key}` needs a name after the dot.")
    check_text(member, "A name", limits.NAME)
    for field in usable:
        if fold(head) in (fold(field.key), *map(fold, field.aliases)):
            return field, member.strip()
    for field in fields:
        if field.takes_any and fold(key):
            return field, check_text(key, "A key", limits.NAME).strip()
    found = pick(head, usable, "key", lambda field: field.key, " `help keys` lists them.")
    return found, member.strip()


def imported_keys(fields: Sequence[Field], keys: Collection[str]) -> dict[str, str]:
    """Among an imported sheet's folded keys, those that stand for another key here."""
    meant = {field.imported_as(keys): field.key for field in fields if field.imported_as}
    return {key: meant[key] for key in keys if key and key in meant}


def sheet_of(who: Combatant, fields: Sequence[Field], *, fleeting: bool = False) -> dict[str, str]:
    """The keys and values that would make this combatant again, without their statuses."""
    sheet: dict[str, str] = {}
    unchanged = {fold(key): (key, text) for key, text in who.unchanged.items()}
    for field in fields:
        if not isinstance(who, field.of) or (field.fleeting and not fleeting):
            continue
        value = field.read_state(who) if fleeting and field.read_state else field.read(who)
        if isinstance(value, Mapping):
            sheet |= {f"{field.key}.{member}": text for member, text in value.items()}
        elif not field.fleeting and fold(field.in_status) in unchanged:
            left, slash, _ = value.partition("/")
            most = unchanged.pop(fold(field.in_status))[1]
            sheet[field.key] = f"{min(int(left), int(most))}/{most}" if slash and most else most
        else:
            sheet[field.key] = value
    spelled = {fold(key): key for key in sheet}
    sheet |= {spelled.get(folded, key): text for folded, (key, text) in unchanged.items()}
    return {key: text for key, text in sheet.items() if text}
