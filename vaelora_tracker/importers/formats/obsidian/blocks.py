"""Reads Obsidian's `statblock` blocks, with what they take from the blocks they extend."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from vaelora_tracker import limits
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Malformed, Refusal, Unknown
from vaelora_tracker.importers import stat_blocks
from vaelora_tracker.importers.formats.obsidian import encounters
from vaelora_tracker.importers.markup import safe_yaml
from vaelora_tracker.importers.markup.markdown import PROPERTIES, Fence, plain
from vaelora_tracker.importers.prose.features import SECTIONS, Feature, all_features
from vaelora_tracker.importers.reading import Reading
from vaelora_tracker.importers.records import list_of, table_of, text_of
from vaelora_tracker.importers.refusals import FileRefusal
from vaelora_tracker.importers.stat_blocks import ABILITIES, StatBlock, bonus_key
from vaelora_tracker.importers.tables import modifiers

BASES = ("monster", "creature", "extends")
_REMOVE = "(remove)"
"""Stands for the `-` that ends a key, since keys are compared without hyphens."""
EDITS = ("", "+", "~", _REMOVE)
_MOST_INHERITED = 500


def block_record(data: object) -> dict[str, Any]:
    pairs = data.items() if isinstance(data, dict) else ()
    return table_of({re.sub("-$", _REMOVE, str(key)): value for key, value in pairs})


def bases(data: Mapping[str, Any]) -> list[str]:
    return [plain(text_of(name)) for key in BASES for name in list_of(data.get(key))]


def inherited(
    reading: Reading, name: str, data: Mapping[str, Any], done: Mapping[str, dict[str, Any]]
) -> tuple[dict[str, Any], Creature]:
    """Return the block laid over those of the note that it extends, and its library base."""
    whole: dict[str, Any] = {}
    stored: list[str] = []
    for wanted in bases(data):
        if fold(wanted) in done:
            stored += bases(done[fold(wanted)])
            whole = _laid_over(whole, done[fold(wanted)])
        elif reading.library.get(Creature, wanted):
            stored.append(wanted)
        else:
            reading.left_out.add(f"what it takes from {wanted}, which is not in the library.", name)
    if bases(data) and not (whole or stored or "hp" in data):
        raise Unknown(f"Import {bases(data)[0][:60]} first, which it builds on.")
    whole = {key: value for key, value in _laid_over(whole, data).items() if key not in BASES}
    base = Creature(name=name)
    for one in filter(None, (reading.library.get(Creature, wanted) for wanted in stored)):
        base = replace(base, sheet={**base.sheet, **one.sheet}, help=one.help)
    # The library has an entry as keys of the sheet, which those of its name replace.
    changed = {
        fold(re.sub(r"\s*\(.*", "", text_of(one)))
        for key in SECTIONS
        for edit in EDITS
        for one in list_of(whole.get(key + edit))
    }
    sheet = {k: v for k, v in base.sheet.items() if fold(k.partition(".")[2]) not in changed - {""}}
    return whole | {"extends": stored[: limits.NESTING]}, replace(base, sheet=sheet)


def _laid_over(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Lay one block over another.

    Lists of entries merge by name. A key's `+` adds, its `~` edits and its `-` removes.
    """
    whole = {**under, **over}
    for key in SECTIONS:
        entries = {fold(text_of(one)): table_of(one) for one in list_of(under.get(key))}
        for edit in EDITS:
            for one in list_of(over.get(key + edit)):
                name = fold(text_of(one))
                if edit == _REMOVE:
                    entries.pop(name, None)
                else:
                    entries[name] = (entries.get(name, {}) if edit == "~" else {}) | table_of(one)
        whole[key] = list(entries.values())[:_MOST_INHERITED]
    for key in ("saves", "skillsaves", "spells"):
        own = [*list_of(over.get(key)), *list_of(whole.pop(f"{key}+", None))]
        kept = [] if key == "spells" and key in over else list_of(under.get(key))
        whole[key] = [*kept, *own][-_MOST_INHERITED:]
    return whole


STATBLOCK = "statblock"
ANOTHER_GAME = f"a d20 stat block, which a game such as `--ruleset {stat_blocks.USUAL_GAME}` reads"
_ENCOUNTERS = ("encounter", "encounter-table")
_LINK = re.compile(r"!?\[\[[^\[\]\n]++\]\]|\[[^\[\]\n]++\]\([^()\n]*+\)")
_READ = (
    *("name", "size", "type", "subtype", "alignment", "ac", "hp", "hitdice", "speed", "stats"),
    *("cr", "source", "senses", "languages", "saves", "skillsaves", "spells", "initiative"),
    *("damageresistances", "damagevulnerabilities", "damageimmunities", "conditionimmunities"),
    *("modifier", "legendarydescription", STATBLOCK, *BASES),
    *(key + edit for key in SECTIONS for edit in EDITS),
)


def is_stat_block(block: Fence) -> bool:
    is_marked = re.search(r"""(?mi)^statblock: *["']?true""", block.text)
    return block.language == STATBLOCK or (block.language == PROPERTIES and bool(is_marked))


def is_theirs(block: Fence) -> bool:
    return is_stat_block(block) or block.language in _ENCOUNTERS


def _without_links(text: str) -> str:
    """Replace links by their words, as the plug-in does before it parses a block."""

    def words(link: re.Match[str]) -> str:
        # What is left must not end a quoted value, or split a plain one.
        shown = re.sub(r"""["#]|: """, " ", plain(link[0]))
        return shown.replace("'", "’") or "link"

    return _LINK.sub(words, text)


def _documents(reading: Reading, blocks: Sequence[Fence]) -> Iterator[tuple[Fence, dict[str, Any]]]:
    for block in blocks:
        text = _without_links(block.text) if is_stat_block(block) else block.text
        try:
            found = [block_record(data) for data in safe_yaml.documents(text, block.line)]
            if not found or not all(found):
                raise Malformed(f"Line {block.line}: the block has no `key: value` lines.")
        except FileRefusal:
            raise
        except Refusal as refusal:
            reading.left_out.add(str(refusal))
        else:
            yield from ((block, data) for data in found)


def read(reading: Reading, blocks: Sequence[Fence], printed: Collection[str]) -> None:
    """Read a note's blocks. `printed` holds the folded names of its printed stat blocks."""
    stats = [block for block in blocks if is_stat_block(block)]
    if modifiers.is_d20(reading.ruleset):
        # Properties that repeat the note's printed stat block are there to index it.
        found = [
            (block, data)
            for block, data in _documents(reading, stats)
            if block.language != PROPERTIES or fold(_name(block, data)) not in printed
        ]
        _read_stat_blocks(reading, found)
    else:
        for block in stats:
            reading.left_out.add(f"Line {block.line}: {ANOTHER_GAME}.")
    for block, data in _documents(reading, [b for b in blocks if b.language in _ENCOUNTERS]):
        encounters.read(reading, block, data)


def _name(block: Fence, data: Mapping[str, Any]) -> str:
    return plain(text_of(data.get("name"))) or next(iter(bases(data)), block.heading)


def _read_stat_blocks(reading: Reading, waiting: list[tuple[Fence, dict[str, Any]]]) -> None:
    """Read stat blocks, each after those that it builds on."""
    done: dict[str, dict[str, Any]] = {}
    reading.expect(len(waiting))
    for passes_left in reversed(range(limits.NESTING)):
        to_come = {fold(_name(*one)) for one in waiting}
        later = []
        for block, data in waiting:
            name = _name(block, data)
            if passes_left and {fold(base) for base in bases(data)} & to_come - {fold(name)}:
                later.append((block, data))
                continue
            with reading.entry(f"Line {block.line}", name):
                whole, base = inherited(reading, name, data, done)
                reading.add(_creature(reading, name, whole, base))
                done.setdefault(fold(name), whole)
        waiting = later


def _bonuses(reading: Reading, name: str, family: str, value: object) -> Iterator[tuple[str, Any]]:
    for one in list_of(value):
        named = table_of(one)
        pairs = (
            one.items()
            if isinstance(one, dict)
            else re.findall(r"(\w[\w ]*?):? ([-+][0-9]+)", text_of(one)[:500])
        )
        if "name" in named and "desc" in named:
            pairs = [(text_of(named["name"]), named["desc"])]
        usable = [(bonus_key(family, str(key)), bonus) for key, bonus in pairs]
        usable = [pair for pair in usable if family != "save" or pair[0][5:] in ABILITIES]
        if not usable or len(usable) < len(pairs):
            reading.left_out.add(f"{family}s that are not a d20 game's names and bonuses.", name)
        yield from usable


def _spells(value: object) -> list[Feature]:
    lines = [
        "; ".join(f"{k}: {text_of(v)}" for k, v in one.items()) if isinstance(one, dict) else one
        for one in list_of(value)
    ]
    return [Feature("Spellcasting", "; ".join(map(text_of, lines)), "trait")] if lines else []


def _creature(reading: Reading, name: str, data: Mapping[str, Any], base: Creature) -> Creature:
    numbers = {"hp": data.get("hp"), "ac": data.get("ac")}
    if len(scores := list_of(data.get("stats"))) == len(ABILITIES):
        numbers |= zip(ABILITIES, scores, strict=True)
    elif scores:
        reading.left_out.add("`stats`, which are not six scores.", name)
    numbers |= _bonuses(reading, name, "save", data.get("saves"))
    numbers |= _bonuses(reading, name, "skill", data.get("skillsaves"))
    block = StatBlock(
        name,
        numbers=numbers,
        speed=text_of(data.get("speed")),
        types=stat_blocks.types_of(data),
        features=[*all_features(data), *_spells(data.get("spells"))],
        initiative=reading.number(data.get("modifier") or data.get("initiative"), "initiative"),
        facts={
            "Type": text_of([data.get(key) for key in ("size", "type", "subtype", "alignment")]),
            "Challenge": text_of(data.get("cr")),
            "Legendary actions": plain(text_of(data.get("legendarydescription"))),
            "Hit dice": text_of(data.get("hitdice")),
            **{
                label: text_of(data.get(label.lower()))
                for label in ("Senses", "Languages", "Source")
            },
        },
    )
    stat_blocks.pass_over(reading, data, _READ)
    made = stat_blocks.creature(reading, block, base.sheet)
    return replace(made, help=f"{made.help} {base.help}"[: limits.LINE].strip())
