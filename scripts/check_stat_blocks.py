"""Measure how much of a bestiary runs whole, and check that what runs is right.

    python -m scripts.check_stat_blocks FILE...

Every power of every monster is played through the engine, with rolls that succeed and rolls that
fail, and `go` plays three of its turns. Where the file is the 5e-bits database, the entries that
run whole are also compared with that file's own fields, which the reader turns to only where it
could not read the prose.
"""

import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.prose.features import all_features
from vaelora_tracker.importers.prose.usage import bare_name
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.importers.records import table_of
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves.save import Save

_SAVES = ("str", "dex", "con", "int", "wis", "cha")
_FAULT = "skips|test|no action left"


def _duel(creature: Creature, bonus: int) -> list[str]:
    """The lines that start a fight against a dummy, whose saves have this bonus."""
    saves = " ".join(f"save.{ability}={bonus:+}" for ability in _SAVES)
    dummy = f"add Dummy pc hp=9000 init=1 tag=dummy ac={max(bonus, 0)} {saves}"
    return [f"add {quote(creature.name)} init=20 tag=m", dummy, "start"]


def play(creature: Creature) -> Iterator[str]:
    """What is refused or skipped when each power is used, and two rounds then pass."""
    powers = {k[6:]: read_power(v) for k, v in creature.sheet.items() if k.startswith("power.")}
    session = Session(Save.create(None, "vala", seed=1), asks=False)
    for bonus in (-50, 50):
        for name, power in powers.items():
            uses = [f"m: use {quote(name)}{' dummy' * ('target' in str(power))}"]
            if power.always or any(step.verb == "succeed" for step in power.steps):
                uses = ["save m con dc99", "dummy: attack m hit=+50 damage=1"]
            elif "<taken" in str(power):
                uses = ["damage m 900"]
            elif 'if "' in str(power):
                uses = [f"{uses[0]} yes"]
            lines = [*_duel(creature, bonus), *uses, *["next"] * 4]
            made = 0
            for line in lines:
                reply = session.submit(line)
                made += not reply.error
                faults = [reply.error, *(w for w in reply.warnings if re.search(_FAULT, w))]
                yield from (f"{creature.name}, {name}, `{line}`: {f}" for f in faults if f)
            for _ in range(made):
                session.submit("undo")


def play_by_itself(creature: Creature) -> Iterator[str]:
    """What is amiss when `go` plays three of its turns: a warning, or an attack too many."""
    session = Session(Save.create(None, "vala", seed=1), asks=False)
    for line in _duel(creature, -50):
        session.submit(line)
    texts = [text for key, text in creature.sheet.items() if key.startswith("power.")]
    most = int(creature.sheet.get("attacks", 1)) + any(", bonus" in text for text in texts)
    for _ in range(3):
        reply = session.submit("go")
        made = sum(f"{creature.name} attacks Dummy" in str(event) for event in reply.events)
        faults = [reply.error, *reply.warnings, f"{made} attacks" * (made > most)]
        yield from (f"{creature.name}, `go`: {fault}" for fault in faults if fault)
        session.submit("next")


def _expected(entry: Mapping[str, Any], text: str) -> Iterator[tuple[str, bool]]:
    """Each fact in one entry's fields, and whether the text of its attacks and powers has it."""
    if "attack_bonus" in entry and "to hit" in entry["desc"]:
        yield f"{entry['attack_bonus']:+}", f"{entry['attack_bonus']:+} " in f"{text} "
    if dc := entry.get("dc"):
        save = f"{dc['dc_type']['index']} dc{dc['dc_value']}"
        yield save, save in text
        if step := re.search(f"{save}[^;]*damage=", text):
            halves = dc["success_type"] == "half"
            yield f"half on a success: {halves}", halves != ("negates" in step[0])
    for part in entry.get("damage", ()):
        for one in part["from"]["options"] if "from" in part else [part]:
            dice, type = one["damage_dice"].replace(" ", ""), one["damage_type"]["index"]
            found = re.search(rf"{re.escape(dice)} (?:magic |type=)?{type}", text)
            yield f"{dice} {type}", bool(found)
    for one in entry["actions"] if entry.get("multiattack_type") == "actions" else ():
        name = bare_name(one["action_name"])
        made = len(re.findall(rf'(?:target|use) "?{name}', text.split("imported")[-1]))
        yield f"{one['count']} {name}", str(made) == str(one["count"])


def _term(usage: Mapping[str, Any]) -> str:
    if "min_value" in usage:
        return f"recharge {usage['min_value']}"
    return f"{usage['times']}/day" if "times" in usage else "1/fight"


def compare(
    monster: Mapping[str, Any], sheet: Mapping[str, str]
) -> Iterator[tuple[str, str, bool]]:
    """The entry, a fact of the database's, and whether the sheet has it."""
    for key in ("actions", "special_abilities", "legendary_actions", "reactions"):
        for entry in monster.get(key, ()):
            name = bare_name(entry["name"])
            for part in entry.get("options", {}).get("from", {}).get("options") or [entry]:
                keys = sorted(sheet, key=len, reverse=True)
                own = [k for k in keys if bare_name(k.partition(".")[2]) == bare_name(part["name"])]
                text = re.sub("say [^;]*", "", " ; ".join(sheet[k] for k in own))
                facts = list(_expected({"desc": "", **part}, text))
                if "usage" in entry:
                    facts.append((_term(entry["usage"]), _term(entry["usage"]) in text))
                yield from ((name, fact, agrees) for fact, agrees in facts)


def check(path: Path) -> None:
    reading = import_source(Source(path), games.load("vala").ruleset).reading
    monsters = {table_of(one)["name"]: one for one in json.loads(path.read_text("utf-8"))}
    counts: Counter[tuple[str, bool]] = Counter()
    for creature in reading.creatures.values():
        unread = reading.tally.unread(creature.name)
        counts["monsters whole", not unread] += 1
        for feature in all_features(table_of(monsters[creature.name])):
            is_whole = bare_name(feature.name) not in unread
            counts["entries whole", is_whole] += 1
            if feature.section == "action":
                counts["actions whole", is_whole] += 1
                is_told = "say " in creature.sheet.get(f"power.{bare_name(feature.name)}", "")
                counts["actions whole, with no reminder", is_whole and not is_told] += 1
        faults = list(dict.fromkeys((*play(creature), *play_by_itself(creature))))
        counts["monsters played without a fault", not faults] += 1
        for name, fact, agrees in compare(monsters[creature.name], creature.sheet):
            if name not in unread:
                counts["fields of whole entries that agree", agrees] += 1
                faults += [f"{creature.name}, {name}: the database has {fact}"] * (not agrees)
        for fault in faults:
            print(f"  {fault}")
    print(f"{path.name}: {reading.tally.lines()[0]}")
    for what in dict.fromkeys(what for what, _ in counts):
        yes, total = counts[what, True], counts[what, True] + counts[what, False]
        print(f"  {what}: {yes} of {total} ({yes / total:.1%})")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with TemporaryDirectory() as home:
            os.environ["VAELORA_HOME"] = home
            check(Path(argument))
