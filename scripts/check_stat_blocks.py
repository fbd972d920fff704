"""Check that each entry which an import calls whole is whole, and measure their share.

    python -m scripts.check_stat_blocks [--ruleset NAME] [--play] FILE...

Each die, DC and limit in a whole entry's text must be on the sheet that is stored, outside its
`say` steps, each die with its type of damage, and an attack must be there as an attack. This is
written apart from the importer's own audit, so that one does not share the other's blind spots.
Where a file is the 5e-bits database, whole entries are also compared with its fields.

With `--play`, every power is used with rolls that succeed and rolls that fail, and `go` plays three
turns of every monster. The exit status is 1 if anything is amiss.
"""

import json
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.prose.entries import EntryResult
from vaelora_tracker.importers.prose.usage import bare_name
from vaelora_tracker.importers.prose.wording import TYPES
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.importers.stat_blocks import USUAL_GAME
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers.outline import outline_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves.save import Save

_SAVES = ("str", "dex", "con", "int", "wis", "cha")
_LIMITS = {
    r"recharges? ([1-6])": "recharge {}",
    r"([0-9]+) ?(?:/|per) ?day(?! in lair)": "{}/day",
    r"([0-9]+) ?/ ?turn": "{}/turn",
    r"once per (turn|round|day)": "1/{}",
    r"recharges? after a (?:short|long)()": "1/",
    r"costs ([0-9]) actions": "{} legendary",
    r"again until()": "1/",
}
_IN_A_BLOW = ("uses", "rolls", "would hit", "would be hit", "would be harmed", "fails")
_FAULT = "skips|test|no action left|is not one of"


def _is_typed(dice: str, type: str, running: str) -> bool:
    return bool(
        re.search(rf"(?<![0-9d])(?<![0-9]\+){re.escape(dice)} (?:\w+ )?(?:type=)?{type}", running)
    )


def breaches(result: EntryResult, sheet: Mapping[str, str]) -> Iterator[str]:
    """Yield what a whole entry prints and the stored sheet does not run."""
    feature = result.feature
    text = f"{feature.name} {feature.usage} {feature.text}".lower().replace("−", "-")
    keys = [key for key in sheet if key.startswith("attack.")] if "included in" in text else []
    stored = {fold(key): value for key, value in sheet.items()}
    yield from (key for key in result.keys if fold(key) not in stored)
    running = " ; ".join(stored.get(fold(key), "") for key in (*result.keys, *keys))
    running = re.sub("say [^;]*", "", f"{running} dc{sheet.get('spell_dc')}".lower())
    for dice, type in re.findall(
        r"\b([0-9]+d[0-9]+(?: ?[-+] ?[0-9]+\b)?)\)?(?: (\w+) damage)?", text
    ):
        dice = dice.replace(" ", "").removesuffix("+0")
        if dice not in running or (type in TYPES and not _is_typed(dice, type, running)):
            yield f"{dice} {type}".strip()
    for dc in re.findall(r"\bdc ([0-9]+)", text):
        if not re.search(rf"(?:dc|escape=|:|taken\+){dc}\b", running):
            yield f"DC {dc}"
    for pattern, term in _LIMITS.items() if result.keys or not feature.group else ():
        yield from (
            term.format(n) for n in re.findall(pattern, text) if term.format(n) not in running
        )
    is_attack = re.search(r"(?:weapon|spell) attack:|attack roll:", text)
    if is_attack and not any(key.startswith("attack.") for key in result.keys):
        yield "its attack"


def _duel(creature: Creature, bonus: int) -> list[str]:
    """Return the lines that start a fight against a dummy, whose saves have this bonus."""
    saves = " ".join(f"save.{ability}={bonus:+}" for ability in _SAVES)
    dummy = f"add Dummy pc hp=9000 init=1 tag=dummy ac={max(bonus, 0)} {saves}"
    return [f"add {quote(creature.name)} init=20 tag=m", dummy, "start"]


def play(creature: Creature, game: str) -> Iterator[str]:
    """Yield what is refused or skipped when each power is used, and two rounds then pass."""
    powers = {k[6:]: read_power(v) for k, v in creature.sheet.items() if k.startswith("power.")}
    session = Session(Save.create(None, game, seed=1), asks=False)
    for bonus in (-50, 50):
        for name, power in powers.items():
            aim = " dummy" if outline_of(session.ruleset, power).needs_target else ""
            uses = [f"m: use {quote(name)}{aim}"]
            if power.always or any(one.when in _IN_A_BLOW for one in power.triggers):
                attacks = (key[7:] for key in creature.sheet if key.startswith("attack."))
                uses = [f"m: attack dummy {quote(one)} +50" for one in list(attacks)[:1]]
                uses += ["save m con dc99", "dummy: attack m hit=+50 damage=1"]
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


def play_by_itself(creature: Creature, game: str) -> Iterator[str]:
    """Yield what is amiss in three turns of `go`: a warning, or an attack too many."""
    session = Session(Save.create(None, game, seed=1), asks=False)
    for line in _duel(creature, -50):
        session.submit(line)
    texts = [text for key, text in creature.sheet.items() if key.startswith("power.")]
    most = int(creature.sheet.get("attacks", 1)) + any(", bonus" in text for text in texts)
    for _ in range(3):
        reply = session.submit("go")
        made = sum(f"{creature.name} attacks Dummy" in str(event) for event in reply.events)
        faults = [reply.error, *reply.warnings]
        if made > most and "spell_dc" not in creature.sheet:
            faults.append(f"{made} attacks")
        yield from (f"{creature.name}, `go`: {fault}" for fault in faults if fault)
        session.submit("next")


def _expected(entry: Mapping[str, Any], text: str) -> Iterator[tuple[str, bool]]:
    """Yield each fact in an entry's fields, and whether its attacks and powers have it."""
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
    return f"{usage['times']}/day" if "times" in usage else "1/"


def compare(
    monster: Mapping[str, Any], sheet: Mapping[str, str]
) -> Iterator[tuple[str, str, bool]]:
    """Yield an entry's name, a fact of the database's, and whether the sheet has it."""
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


def _database(path: Path) -> dict[str, Any]:
    """Return the monsters of the 5e-bits database by name, and nothing for any other file."""
    data = json.loads(path.read_text("utf-8")) if path.suffix == ".json" else None
    monsters = data if isinstance(data, list) else []
    return {one["name"]: one for one in monsters if "hit_points_roll" in one}


def check(path: Path, game: str, *, plays: bool) -> int:
    """Print what is amiss in one file, and its share of whole entries. Returns the faults."""
    try:
        reading = import_source(Source(path), games.load(game).ruleset).reading
    except Refusal as refusal:
        print(refusal)
        return 0
    database, faults = _database(path), []
    members = [member for group in reading.groups for member in group.members]
    for name, results in reading.coverage.results.items():
        # Creatures of one name are numbered in the library, and share one tally.
        alike = [
            one
            for one in (*reading.creatures.values(), *members)
            if name in (one.name, bare_name(one.name))
        ]
        for result in results.values() if alike else ():
            lost = min((list(breaches(result, one.sheet)) for one in alike), key=len)
            if result.extent == "whole" and lost:
                faults.append(f"{name}, {result.feature.name}: whole without {', '.join(lost)}")
    for creature in reading.creatures.values():
        if plays:
            faults += dict.fromkeys((*play(creature, game), *play_by_itself(creature, game)))
        for name, fact, agrees in compare(database.get(creature.name, {}), creature.sheet):
            if not agrees and name not in reading.coverage.unread(creature.name):
                print(f"  {creature.name}, {name}: the database has {fact}")
    for fault in faults:
        print(f"  {fault}")
    whole, part, text = (
        len(reading.coverage.names(extent)) for extent in ("whole", "part", "text")
    )
    share = whole / max(whole + part + text, 1)
    print(
        f"{path.name}: {whole} of {whole + part + text} whole ({share:.1%}), {len(faults)} faults"
    )
    return len(faults)


def main() -> int:
    parser = ArgumentParser(description="Check that what an import calls whole is whole.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--ruleset", default=USUAL_GAME)
    parser.add_argument("--play", action="store_true")
    options, faults = parser.parse_args(), 0
    for path in options.files:
        with TemporaryDirectory() as home:
            os.environ["VAELORA_HOME"] = home
            faults += check(path, options.ruleset, plays=options.play)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
