"""Reads Obsidian's `encounter` blocks, whose creatures come as text, lists or maps."""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.dice import odds
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed
from vaelora_tracker.importers import cells, stat_blocks
from vaelora_tracker.importers.markup.markdown import Fence, plain
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import is_true, list_of, table_of, text_of
from vaelora_tracker.importers.refusals import FileOverLimit
from vaelora_tracker.language.shared.groups import Member, group_of

_COUNT = r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9]+)?|[0-9]+"
_FRIENDLY = ("ally", "friend", "friendly")
_FLAGS = ("hidden", *_FRIENDLY)
_STATS = ("hp", "ac", "mod", "xp")


def read(reading: Reading, block: Fence, data: Mapping[str, Any]) -> None:
    name = plain(text_of(data.get("name"))) or block.heading
    if len(name) > limits.NAME:
        raise FileOverLimit(
            f"Line {block.line}: A name is over the limit of {limits.NAME} characters."
        )
    stat_blocks.pass_over(reading, data, ("name", "creatures"))
    entries, members = data.get("creatures"), []
    if isinstance(entries, dict):
        entries = [{key: value} for key, value in entries.items()]
    for number, entry in enumerate(list_of(entries), 1):
        with reading.entry(f"Line {block.line}, {name}, creature {number}"):
            members += [_member(reading, entry)] if entry else []
    reading.add_group(group_of(name, members))


def _counted(entry: Any) -> tuple[str, Any]:
    if isinstance(entry, dict) and re.fullmatch(_COUNT, str(key := next(iter(entry)))):
        # A map that is indented no further than its count stands beside it.
        return key, entry[key] or {k: v for k, v in entry.items() if k != key}
    if isinstance(entry, str) and (
        found := re.match(f"({_COUNT})(?: ?[:×*] *| ?x +|x(?=[A-Z])| +)(.+)", entry)
    ):
        return found[1], found[2]
    if isinstance(entry, str) and (found := re.fullmatch("([^,]+) [x×] ?([0-9]+)(,.*)?", entry)):
        return found[2], found[1] + (found[3] or "")
    return "1", entry


def _as_map(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return table_of(value)
    parts: Sequence[Any] = value
    if isinstance(value, str):
        parts = next(csv.reader([plain(value[: limits.LINE])], skipinitialspace=True), [])
    if not parts:
        raise Malformed("It has no name.")
    # `[[Giant Rat]]` looks like a wiki link, but YAML makes a list in a list of it.
    names = list_of(parts[0])
    rest = [text_of(part) for part in parts[1:]]
    # `[Goblin, Bob]` is a goblin shown as Bob.
    is_word = rest and fold(rest[0]) not in _FLAGS and not re.search("[0-9]", rest[0][:1])
    if len(names) == 1 and is_word and cells.value(rest[0]) and not isinstance(value, str):
        names = [*names, rest.pop(0)]
    stats = [part for part in rest if fold(part) not in _FLAGS]
    if len(stats) > len(_STATS):
        raise Malformed(f"`{stats[len(_STATS)][:40]}` is left over.")
    found = dict(zip(("creature", "name"), names, strict=False))
    return (
        found
        | dict(zip(_STATS, stats, strict=False))
        | {fold(part): "yes" for part in rest if fold(part) in _FLAGS}
    )


def _count(reading: Reading, text: str, name: str) -> int:
    if text.isdigit():
        count = int(text[:9])
    else:
        count = max(int(odds.mean(odds.distribution(parse_expr(text))) + 0.5 + 1e-9), 1)
        reading.guessed.add(f"a count of {text} is read as its average, {count}.", name)
    if count > limits.COMBATANTS:
        raise FileOverLimit(f"It is over the limit of {limits.COMBATANTS:,} combatants.")
    if count < 1:
        raise Malformed("Its count is 0.")
    return count


def _member(reading: Reading, entry: Any) -> Member:
    count, value = _counted(entry)
    given = _as_map(value)
    kind = plain(text_of(given.get("creature") or given.get("name"))).partition("|")[0]
    name = plain(text_of(given.get("name"))) or kind
    known = reading.known(kind)
    sheet = dict(known.sheet) if known else {}
    numbers = {key: reading.number(given.get(key), key) for key in ("hp", "ac", "mod")}
    modifier = numbers.pop("mod")
    sheet |= {key: str(number) for key, number in numbers.items() if number is not None}
    if modifier is not None:
        sheet = stat_blocks.total_initiative(sheet, modifier)
    if not known:
        near = reading.nearest(kind)
        cause = "not in the library, so the game's defaults stand for what the block does not give"
        reading.guessed.add(f"{cause}.{near}", kind)
    stat_blocks.pass_over(reading, given, ("creature", "name", "hp", "ac", "mod", *_FLAGS))
    creature = Creature(
        name=known.name if known and name == kind else name,
        side="ally" if any(is_true(given.get(flag)) for flag in _FRIENDLY) else "foe",
        hidden=is_true(given.get("hidden")),
        sheet=sheet,
    )
    member = reading.member(creature)
    reading.recognised(sheet)
    return replace(member, count=_count(reading, count, name))
