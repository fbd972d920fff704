"""Random evenings of play, in every system. `--hypothesis-profile=long` plays many more."""

from functools import cache
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gm import GM, SHIPPED_GAMES, usual_line
from vaelora_tracker.engine.order import can_act, order
from vaelora_tracker.engine.report import own_rows, state_json
from vaelora_tracker.storage.saves.save import Save

EVERY_SYSTEM = pytest.mark.parametrize("ruleset", SHIPPED_GAMES)
PICKS = st.integers().map(lambda seed: Random(seed).sample(range(10**6), 24))
EVENING = st.lists(PICKS, min_size=25, max_size=60, unique_by=tuple)
OFF_THE_TABLE = {"simulate", "save", "keep", "load", "undo", "redo", "mend", "help"}
OFF_THE_TABLE |= {"import", "export", "prep", "saves", "tune"}
NUMBERS = ("0", "1", "2", "3", "5", "12", "1d6", "+1", "-2")
ANSWERS = ("", "", "", "0", "1", "2", "5", "t12", "win", "undo", "r 3", "nonsense")
FILES = count()
PLACES = (
    *("{}: move @gate", "{}: move @yard", "{}: move @tower", "{}: move away", "engage {} {}"),
    *("engage {} none", "set {} zone=yard", "set {} zone=", "map none", "map gate yard, tower"),
)
REACTIONS = """
power all Ward: when would be hit, ask; status self warded defence=+3 until=start
power party Urge: when ally rolls, ask, 1/round; reroll all
power all Brace: when would be harmed, ask; harm half
power party Cover: when ally would be hit, ask; redirect self
power party Grit: when fails, ask; succeed
power foes Sly: when would hit, auto, 1/turn; harm +1d4
power all Aura: when turn starts; status allies near dice=+1 until=apart
power all Skip: attack target; hit by 1: harm +1; hit: damage another <margin>
"""
MARKS = "power all Mark: attack target mark=powerful,risky; on powerful: status target pinned 1"


@cache
def _prepared(ruleset, extras):
    gm = GM.demo(ruleset)
    if extras:
        gm(REACTIONS)
    if extras and "powerful" in gm.session.ruleset.marks:
        gm(MARKS)
    if extras == 2:
        gm("map gate yard tower; set foes zone=yard")
    return gm.session.fight


def a_demo(ruleset, picks, **options):
    """The demo as it is, or with reactions and marked dice, or with a map too."""
    return GM(ruleset=ruleset, fight=_prepared(ruleset, picks[-1] % 3), **options)


def a_line(session, picks):
    """A plausible line, typed as Tab would: whatever the verbs declare is reached in time."""
    picks = iter(picks)

    def one(options):
        return options[next(picks, 0) % len(options)]

    if session.offers and one((True, False)):
        return one(session.offers).line
    if session.question:
        return one([*ANSWERS, *(word for word, _ in session.question.options)])
    if not session.fight.running and one((True, False)):
        return "start"
    tags = [who.tag for who in session.fight]
    kind = one(("verb", "verb", "verb", "usual", "usual", "next", "go", "place", "power"))
    if kind == "place" and tags:
        return one(PLACES).format(one(tags), one(tags))
    if kind == "power" and tags:
        return f"{one(tags)}: use {one(('skip', 'mark'))} {one(tags)}"
    if kind != "verb" and session.fight.running:
        return usual_line(session) if kind == "usual" else "go" if kind == "go" else "next"
    line = one(("", "", "", *(f"{tag}: " for tag in tags[:3])))
    line += one([verb.name for verb in session.verbs if verb.name not in OFF_THE_TABLE])
    for _ in range(5):
        if session.preview(line).kind != "refused" and one((True, False)):
            break
        line += "" if line.endswith("=") else " "
        offered = [suggestion.text for suggestion in session.complete(line).suggestions]
        line += one(offered) if offered and one((True, True, False)) else one(NUMBERS)
    return line


def draw_everything(session):
    ruleset, fight = session.ruleset, session.fight
    for who in fight:
        assert ruleset.row(fight, who).figures and ruleset.glance(fight, who)
        assert own_rows(ruleset, fight, who)
    assert all("state" in who for who in state_json(ruleset, fight)["combatants"])
    if fight.running:
        ruleset.hint(fight)


@EVERY_SYSTEM
@given(evening=EVENING, asks=st.booleans())
def test_refusals_change_nothing_and_undo_then_redo_is_the_identity(ruleset, evening, asks):
    session = a_demo(ruleset, evening[0], asks=asks).session
    for picks in evening:
        before, step = session.fight, session.save.header.step
        line = a_line(session, picks)
        reply = session.submit(line)
        assert "bug" not in (reply.error or ""), line
        after = session.fight
        draw_everything(session)
        if reply.error:
            assert after == before, line
        elif session.save.header.step != step and not session.question:
            undone = 0
            while session.save.header.step != step:
                session.save.undo()
                undone += 1
            assert session.fight == before, line
            for _ in range(undone):
                session.save.redo()
            assert session.fight == after, line


@EVERY_SYSTEM
@given(evening=st.lists(PICKS, min_size=15, max_size=30))
def test_a_reopened_save_equals_the_live_one(ruleset, tmp_path, monkeypatch, evening):
    monkeypatch.setattr("os.fsync", lambda _: None)
    path = tmp_path / f"{next(FILES)}.toml"
    session = a_demo(ruleset, evening[0], path=path).session
    lines = []
    for picks in evening:
        lines.append(a_line(session, picks))
        session.submit(lines[-1])
        assert Save.open(path, read_only=True).fight == session.fight, lines
    session.save.close()
    reopened = Save.open(path)
    assert list(reopened.history()) == list(session.save.history())
    reopened.close()


@EVERY_SYSTEM
@given(evening=EVENING)
def test_nobody_has_two_turns_in_a_round_or_is_skipped(ruleset, evening):
    session = GM.demo(ruleset).session
    session.submit("start")
    session.submit("next round")
    rules = session.ruleset
    had, owed = {session.fight.active}, set()
    for picks in evening:
        tags = [who.tag for who in session.fight] or ["x"]
        one, other = (tags[pick % len(tags)] for pick in picks[1:3])
        number = picks[3] % 30
        lines = (
            *["next"] * 6,
            "delay",
            f"act {one}",
            f"add New foe init={number}",
            f"set {one} init={number}",
            f"order {one} before {other}",
            f"order {one} after {other}",
            f"remove {one}",
            f"out {one}",
            f"back {one}",
            f"damage {one} {number}",
        )
        round_before = session.fight.round
        events = session.submit(lines[picks[0] % len(lines)]).events
        fight = session.fight
        able = {who.id for who in order(rules, fight) if can_act(rules, fight, who)}
        for event in events:
            if event.tone == "heading":
                assert not (owed & able) - had
                had, owed = set(), set()
            elif event.words.endswith("'s turn"):
                assert event.spans[0].id not in had
                had.add(event.spans[0].id)
        owed = able if fight.round != round_before else owed & able


JUNK = st.sampled_from(
    [*'"=,:#/+-[]. 0179', "\x00", "’", "d6", "all", "secret", "9" * 30, "é", "²"]
)


@EVERY_SYSTEM
@given(data=st.data())
def test_any_line_is_run_or_refused(ruleset, data):
    session = GM.demo(ruleset)("start").session
    verbs = [verb.name for verb in session.verbs if verb.name not in OFF_THE_TABLE]
    keys = [f"{field.key}{'.x' * field.family}=" for field in session.ruleset.fields]
    tags = [f" {who.tag} " for who in session.fight]
    pieces = st.one_of(JUNK, st.sampled_from(tags), st.sampled_from(keys), st.text(max_size=3))
    for _ in range(15):
        line = data.draw(st.sampled_from(["", *verbs])) + " "
        line += "".join(data.draw(st.lists(pieces, max_size=6)))
        before = session.fight
        session.complete(line)
        is_refused = session.preview(line).kind == "refused"
        error = session.submit(line).error
        assert "bug" not in (error or "")
        assert error or not is_refused
        assert session.fight == before or not error
