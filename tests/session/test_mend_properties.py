"""Random evenings in every system, mended at every step."""

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.test_properties import EVERY_SYSTEM, PICKS, a_demo, a_line
from vaelora_tracker.session.mend.past import faithful_record, walk_back
from vaelora_tracker.storage.saves import coherence, steps

EVENING = st.lists(PICKS, min_size=15, max_size=30, unique_by=tuple)
FEWER = settings(max_examples=settings().max_examples // 10, phases=[Phase.generate])


POWERS = """
power all Jab: attack target; hit: status target marked 2 against=+1; damage target 1d4
power all Flinch: when is attacked, ask; status self braced defence=+1 until=used
power all Spite: when harmed, ask; damage target 1
power foes Mend: when turn starts; heal self 1d4
power scene Rain: when round ends; damage party 1d2
"""


def an_evening(ruleset, evening, asks, opening=""):
    gm = a_demo(ruleset, evening[0], asks=asks)
    if opening:
        gm(opening)
    for line in [POWERS] if evening[0][0] % 2 else []:
        gm(line)
    for picks in evening:
        line = a_line(gm.session, picks)
        if not gm.question and picks[-1] % 5 == 0:
            line = f"use {('jab', 'spite')[picks[-2] % 2]}"
        gm.session.submit(line)
    while gm.question:
        gm.session.drop()
    return gm


def story(gm):
    history = list(gm.session.save.history())
    return [[event for event in step.events if event.tone != "warning"] for step in history]


@EVERY_SYSTEM
@FEWER
@given(evening=EVENING, asks=st.booleans())
def test_mending_with_no_change_changes_nothing(ruleset, evening, asks):
    gm = an_evening(ruleset, evening, asks)
    fight, told = gm.session.fight, story(gm)
    for number in range(1, len(told) + 1):
        past = walk_back(gm.session, number)[0]
        line = past.step.line
        assert faithful_record(gm.session, past), line
        gm(f"mend {number} = -")
        assert (gm.question, gm.warnings) == (None, []), line
        assert (gm.session.fight, story(gm)) == (fight, told), line


@EVERY_SYSTEM
@FEWER
@given(evening=EVENING, asks=st.booleans())
def test_dropping_a_step_that_touched_nobody_changes_nobody(ruleset, evening, asks):
    gm = an_evening(ruleset, evening, asks, "add Bystander foe; remove bystander")
    state, history = gm.state, [step.line for step in gm.session.save.history()]
    gm(f"mend {len(history)} none")
    assert (gm.question, gm.state, len(gm.warnings)) == (None, state, 1), (history, gm.warnings)


@EVERY_SYSTEM
@FEWER
@given(evening=EVENING, asks=st.booleans(), picks=PICKS)
def test_any_mend_leaves_a_story_that_leads_to_the_fight(ruleset, evening, asks, picks):
    gm = an_evening(ruleset, evening, asks)
    session, start = gm.session, a_demo(ruleset, evening[0]).session.fight
    for pick in picks[:6]:
        before, step = session.fight, session.save.header.step
        number = pick % (len(story(gm)) or 1) + 1
        change = ("none", "+2", "= 1", "= 5 / 1", "next", "= lose")[pick // 1000 % 6]
        session.preview(f"mend {number} {change}")
        session.submit(f"mend {number} {change}")
        while session.question:
            gm("")
        fight = after = session.fight
        coherence.check(session.ruleset, fight)
        for one in session.save.history():
            fight = steps.apply(session.ruleset, fight, one, back=True)
        assert fight == start
        if session.save.header.step != step:
            assert (gm("undo").session.fight, gm("redo").session.fight) == (before, after)
