"""Nobody misses and every blow deals 1, so each fight goes the same way.

Ana fells the orc in round 4. Wolves that come in round 3 fall in rounds 3 and 4 before him.
"""

import pytest

from tests.gm import GM
from vaelora_tracker.autoplay.simulate.report import as_json, as_lines

SURE = "ac=0 hit=+50 damage=1"
AMBUSH = f"add Ana pc init=1 hp=99 {SURE}; add Orc init=9 hp=4 {SURE}"
WOLVES = f'add 2 "Dire Wolf" init=5 hp=1 {SURE}'


def ambush(*lines):
    return GM("\n".join((AMBUSH, *lines)), ruleset="plain")


def bites(result):
    return sum(threat.harm for threat in result.threats if threat.name == "Dire Wolf")


@pytest.mark.parametrize(
    "lines",
    [
        (f"{WOLVES} out", "power scene Pack: when round 3; back wolves"),
        (f"power scene Pack: when round 3; {WOLVES}",),
        (f"{WOLVES} hidden", "power scene Pack: when round 3; reveal wolves"),
        (f"{WOLVES} out", "remind 3 The wolves"),
        (f"{WOLVES} out", "remind 3 back di1,di2"),
        (f"{WOLVES} out", "remind 3 Direwolves"),
        (f"{WOLVES} out", "remind 3 Reinforcements!"),
        (f"{WOLVES} hidden", "remind 3 Two dire wolves burst from the trees"),
        (f"{WOLVES} hidden", "remind 3 Wolves"),
        (WOLVES, "hide wolves", "remind 3 Spring the ambush"),
        (WOLVES, "out wolves until round 3"),
        (f'{WOLVES} hidden note="arrives in round 3"',),
    ],
    ids=lambda lines: lines[-1][-40:],
)
def test_reinforcements_come_in_their_round_however_that_is_written(forecast, lines):
    result = forecast(ambush(*lines), 3)
    # The orc strikes in all six rounds; the wolves twice in round 3, and once in round 4.
    assert (result.tally.rounds, result.fates[0].harm, bites(result)) == ({6: 3}, 9, 3)
    assert not result.unplayed


def test_the_report_says_what_it_read_into_a_reminder(forecast):
    result = forecast(ambush(f"{WOLVES} out", "remind 3 The wolves"), 1)
    assert "Round 3 brings in Dire Wolf 1 and Dire Wolf 2, as the reminder says." in as_lines(
        result
    )
    assert as_json(result)["cues"] == [
        {"round": 3, "names": ["Dire Wolf 1", "Dire Wolf 2"], "from": "reminder"}
    ]


def test_one_kind_may_come_in_two_waves(forecast):
    gm = ambush(f"{WOLVES} out", "remind 9 The other wolf comes", "remind 2 One wolf comes")
    result = forecast(gm, 1)
    assert [(cue["round"], cue["names"]) for cue in as_json(result)["cues"]] == [
        (2, ["Dire Wolf 1"]),
        (9, ["Dire Wolf 2"]),
    ]
    assert (result.tally.rounds, bites(result)) == ({9: 1}, 2)


@pytest.mark.parametrize(
    ("lines", "harm"),
    [
        ((f"{WOLVES} hidden", "remind 3 The wolves flee"), 3),
        ((f"{WOLVES} hidden", "remind 3 The poison on the wolves wears off"), 3),
        ((WOLVES, "out wolves fled", "remind 3 Reinforcements"), 0),
        (("remind 3 Two wolves arrive",), 0),
    ],
)
def test_a_reminder_that_calls_nobody_is_named_as_not_played(forecast, lines, harm):
    result = forecast(ambush(*lines), 1)
    assert (as_json(result)["cues"], as_json(result)["bound"], bites(result)) == (
        [],
        "at least",
        harm,
    )
    assert as_lines(result)[0].startswith(f"Not played. The scene: “{lines[-1][9:20]}")


def test_a_wave_that_names_nobody_is_not_passed_over_in_silence(forecast):
    gm = ambush(f"{WOLVES} out", "power scene Pack: when round 3; back di1,di2", "remove di2")
    assert [one.power for one in forecast(gm, 1).unplayed] == ["Pack"]


def test_the_party_waits_for_an_ambush_that_has_not_begun(forecast):
    result = forecast(ambush("remove orc", f"{WOLVES} out", "remind 3 Wolves"), 1)
    assert (result.tally.rounds, result.fates[0].harm) == ({4: 1}, 3)
