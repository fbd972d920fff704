"""Measure how much of a bestiary runs whole, and check that what runs is right.

    python -m scripts.check_stat_blocks FILE...

Every power of every monster is played through the engine, with rolls that succeed and rolls that
fail. Where the file is the 5e-bits database, the reading of the prose is also compared with that
file's own fields, which the reader does not look at.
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

from vaelora_tracker import systems
from vaelora_tracker.commands.tokens import quote
from vaelora_tracker.core.library import Creature
from vaelora_tracker.library.importers.features import all_features
from vaelora_tracker.library.importers.importing import import_source
from vaelora_tracker.library.importers.mechanics.usage import bare_name
from vaelora_tracker.library.importers.recognise import Source
from vaelora_tracker.library.importers.records import table_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.saves.save import Save
from vaelora_tracker.session.session import Session

_SAVES = ("str", "dex", "con", "int", "wis", "cha")


def _dummy(bonus: int) -> str:
    saves = " ".join(f"save.{ability}={bonus:+}" for ability in _SAVES)
    return f"add Dummy pc hp=9000 init=1 tag=dummy ac={max(bonus, 0)} {saves}"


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
            add = f"add {quote(creature.name)} init=20 tag=m"
            lines = ["rule stat_blocks=auto", add, _dummy(bonus), "start", *uses, *["next"] * 4]
            made = 0
            for line in lines:
                reply = session.submit(line)
                made += not reply.error
                faults = [reply.error, *(w for w in reply.warnings if re.search("skips|test", w))]
                yield from (f"{creature.name}, {name}, `{line}`: {f}" for f in faults if f)
            for _ in range(made):
                session.submit("undo")


def compare(monster: Mapping[str, Any], creature: Creature) -> Iterator[tuple[str, bool]]:
    """Each number in the database's fields, and whether the sheet has it."""
    sheet = creature.sheet
    for key in ("actions", "special_abilities", "legendary_actions", "reactions"):
        for entry in monster.get(key, ()):
            name = bare_name(entry["name"])
            own = [v for k, v in sheet.items() if bare_name(k.partition(".")[2]) == name]
            text, where = " ".join(own), f"{creature.name}, {name}"
            played = re.sub("say [^;]*", "", text)
            if "attack_bonus" in entry and key == "actions":
                yield (
                    f"{where}: {entry['attack_bonus']:+}",
                    f"{entry['attack_bonus']:+} " in f"{text} ",
                )
            if dc := entry.get("dc"):
                save = f"{dc['dc_type']['index']} dc{dc['dc_value']}"
                yield f"{where}: {save}", save in played
                if "damage=" in played and save in played:
                    halves = dc["success_type"] == "half"
                    yield f"{where}: half is {halves}", halves != ("negates" in played)
            for part in entry.get("damage", ()):
                for one in part["from"]["options"] if "from" in part else [part]:
                    dice, type = one["damage_dice"].replace(" ", ""), one["damage_type"]["index"]
                    found = re.search(rf"{re.escape(dice)} (?:magic |type=)?{type}", played)
                    yield f"{where}: {dice} {type}", bool(found)
            if entry.get("multiattack_type") == "actions":
                for one in entry["actions"]:
                    first = sheet.get(f"power.{name}", "")
                    made = len(
                        re.findall(rf'(?:target|use) "?{bare_name(one["action_name"])}', first)
                    )
                    yield (
                        f"{where}: {one['count']} {one['action_name']}",
                        str(made) == str(one["count"]),
                    )


def check(path: Path) -> None:
    reading = import_source(Source(path), systems.load("vala").ruleset).reading
    monsters = {table_of(one)["name"]: one for one in json.loads(path.read_text("utf-8"))}
    counts: Counter[tuple[str, bool]] = Counter()
    for creature in reading.creatures.values():
        unread = reading.tally.unread(creature.name)
        counts["monsters whole", not unread] += 1
        for feature in all_features(table_of(monsters[creature.name])):
            is_whole = bare_name(feature.name) not in unread
            counts["entries whole", is_whole] += 1
            counts["actions whole", is_whole] += feature.section == "action"
        faults = list(dict.fromkeys(play(creature)))
        counts["monsters played without a fault", not faults] += 1
        for what, agrees in compare(monsters[creature.name], creature):
            if what.split(": ")[0].removeprefix(f"{creature.name}, ") not in unread:
                counts["fields of whole entries that agree", agrees] += 1
                faults += [f"The database has {what}"] * (not agrees)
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
