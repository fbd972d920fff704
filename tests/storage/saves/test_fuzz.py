"""Whatever the two files hold, a save opens and plays, or is refused in one clean line."""

import json
import tempfile
import tomllib
from functools import cache
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from tests.disks import journal_of
from tests.gm import GM, shipped_library, usual_line
from vaelora_tracker.cli.saves import overview
from vaelora_tracker.engine.library import Creature
from vaelora_tracker.engine.report import state_json
from vaelora_tracker.engine.text import CONTROL
from vaelora_tracker.errors import Refusal
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.save import Save

RULESETS = st.sampled_from(games.BUILT_IN)
each_ruleset = pytest.mark.parametrize("ruleset", games.BUILT_IN)

ODD = [0, -1, 1, 99, 10**9, 2**70, 1.5, True, "", "x", "1d", "\x1b[2J", [], [99], ["x"], {}, [{}]]
VALUES = st.sampled_from(ODD) | st.integers(-9, 9) | st.text(max_size=5)
PLACES = st.integers(0, 10**6)
SPLICES = st.lists(st.tuples(PLACES, st.integers(0, 40), st.binary(max_size=4)), max_size=3)


def fight_on(gm, steps):
    gm.session.submit("start")
    for _ in range(steps):
        gm.session.submit(usual_line(gm.session))
        yield gm.session.save


@cache
def sound_files(ruleset):
    with tempfile.TemporaryDirectory() as folder:
        gm = GM.demo(ruleset, path=Path(folder) / "a.toml")
        *_, save = fight_on(gm("s all hexed 9 damage=1d2; remind end the tide"), 8)
        gm("undo")
        save.close()
        return save.path.read_bytes(), journal_of(save.path).read_bytes()


def spliced(data, splices):
    for place, length, new in splices:
        at = place % (len(data) + 1)
        data = data[:at] + new + data[at + length :]
    return data


def slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


def mutated(data, changes):
    for place, value in changes:
        found = list(slots(data))
        holder, key = found[place % len(found)]
        if value is None:
            del holder[key]
        else:
            holder[key] = json.loads(json.dumps(value))
    return data


CHANGES = st.lists(st.tuples(PLACES, st.none() | VALUES), min_size=1, max_size=2)


def opens(ruleset, state, journal):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a.toml"
        path.write_bytes(state)
        journal_of(path).write_bytes(journal)
        try:
            save = Save.open(path)
        except Refusal as refusal:
            assert str(refusal).startswith(str(path))
            assert not CONTROL.search(str(refusal))
            assert path.read_bytes() == state
            return False
        session = Session(save, library=shipped_library(ruleset))
        shown = [f"{step.line} {event}" for step in save.history() for event in step.events]
        for line in ("redo", "undo", "undo", "undo", "redo", "look all", "next round", "end"):
            reply = session.submit(line)
            assert "bug" not in (reply.error or "")
            shown += [*reply.shown, *map(str, reply.events), *overview(session.ruleset, save.fight)]
            state_json(session.ruleset, save.fight)
        assert not CONTROL.search("".join(shown + save.notices))
        save.close()
        assert snapshot.read(path)[1] == save.fight
        return True


@given(ruleset=RULESETS, splices=SPLICES)
def test_damaged_bytes_in_the_snapshot(ruleset, splices):
    state, journal = sound_files(ruleset)
    assert opens(ruleset, spliced(state, splices), journal) or splices


@given(ruleset=RULESETS, changes=CHANGES)
def test_wrong_values_in_the_snapshot(ruleset, changes):
    state, journal = sound_files(ruleset)
    data = mutated(tomllib.loads(state.decode()), changes)
    opens(ruleset, tomli_w.dumps(data).encode(), journal)


@given(ruleset=RULESETS, splices=SPLICES, changes=CHANGES)
def test_no_damage_to_the_journal_keeps_the_fight_shut(ruleset, splices, changes):
    state, journal = sound_files(ruleset)
    steps = [json.loads(line) for line in journal.splitlines()]
    steps[-4:] = mutated(steps[-4:], changes)
    text = "".join(json.dumps(step, separators=(",", ":")) + "\n" for step in steps)
    assert opens(ruleset, state, spliced(text.encode(), splices))


def reads_back_as_edited(save):
    content = snapshot.Writer().write(save.header, save.fight) + b"# mine"
    found = snapshot.parse(content, Path("a.toml"))
    return found.is_edited and found.fight == save.fight


@each_ruleset
def test_every_state_that_play_reaches_passes_the_checks_for_hand_edits(ruleset):
    gm = GM.demo(ruleset)
    assert all(map(reads_back_as_edited, fight_on(gm, 40)))


@each_ruleset
def test_any_combatant_can_be_deleted_by_hand_without_tripping_the_rules(ruleset):
    state, journal = sound_files(ruleset)
    data = tomllib.loads(state.decode())
    for who in data["combatant"]:
        who["statuses"] = []
    for gone in data["combatant"]:
        rest = {**data, "combatant": [who for who in data["combatant"] if who is not gone]}
        is_active = gone["id"] == data["fight"].get("active")
        assert opens(ruleset, tomli_w.dumps(rest).encode(), journal) != is_active


@each_ruleset
def test_every_creature_of_the_library_passes_the_checks_for_hand_edits(ruleset):
    gm = GM.demo(ruleset)
    for name in gm.session.library.names(Creature):
        gm(f'add "{name}"')
    assert reads_back_as_edited(gm.session.save)
