"""Nothing is dropped in silence: what the report and `unread` say, and prose of any shape."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gm import shipped_library
from vaelora_tracker.cli import main
from vaelora_tracker.importers.prose import entries
from vaelora_tracker.importers.prose.draft import GameRules
from vaelora_tracker.importers.prose.features import Feature

FANG = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 3 piercing damage."
ACTIONS = {
    "Fang": FANG,
    "Tail": f"{FANG} The target's boots fill with eels.",
    "Croon": "Whoever listens dreams of home.",
}


def test_the_report_counts_and_the_json_names_what_was_left(tmp_path, capsys):
    actions = [{"name": name, "desc": text} for name, text in ACTIONS.items()]
    path = tmp_path / "grell.json"
    path.write_text(
        json.dumps({"name": "Grell", "hit_points": 9, "dexterity": 9, "actions": actions})
    )
    assert main(["import", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert "3 entries: 1 run whole, 1 in part, 1 as text" in err
    assert json.loads(out)[0]["unread"] == ["Tail", "Croon"]


def test_what_holds_for_an_ordinary_character_is_assumed_and_said(meet):
    gm = meet(f"Fang. {FANG} If the target is Medium or smaller, it is knocked prone.")
    assert gm("attack ana = 15").statuses("Ana") == ["prone"]
    assert any("1 routine assumption" in line for line in gm.report)


@pytest.mark.parametrize(
    "rider",
    [
        "If the moon is full, the target is stunned.",
        "The target is stunned unless it is singing.",
        "At dawn, the target takes 7 (2d6) fire damage.",
        "The target isn't stunned.",
        "An ally of the target must roll a d20. On a failure, the target is stunned.",
    ],
)
def test_an_effect_with_words_that_are_not_known_is_never_run(meet, rider):
    gm = meet(f"Fang. {FANG} {rider}")("attack ana = 15")
    assert (gm["Ana"]["hp"], gm.statuses("Ana"), gm.unread) == (97, [], ["Fang"])


def test_an_entrys_text_cannot_become_a_step(meet):
    gm = meet('Croon. It hums; damage all 50; say "so".')("use croon")
    assert gm["Ana"]["hp"] == 100


PHRASES = [
    *(FANG, ". ", ", ", " and ", " or ", "The grell ", "the target ", "is stunned", "If "),
    *("must succeed on a DC 12 Wisdom saving throw", "takes 7 (2d6) fire damage", "Failure: "),
    *(" for 1 minute", " until this grapple ends", "is grappled (escape DC 9)", "On a success"),
    *("can repeat the saving throw at the end of each of its turns", "half as much damage"),
    *("makes two fang attacks", "at the start of each of its turns", "while stunned", "("),
    *("one of the following: ", "Red Eye. ", "Second Failure: ", "1st level (2 slots): "),
]


@given(
    name=st.sampled_from(["Croon", "Multiattack", "Spellcasting"]),
    section=st.sampled_from(["action", "trait", "reaction", "legendary"]),
    phrases=st.lists(st.sampled_from(PHRASES), max_size=14),
)
def test_any_jumble_of_rules_words_has_an_outcome(name, section, phrases):
    features = [Feature("Fang", FANG), Feature(name, "".join(phrases), section)]
    mechanics = entries.read(
        "Grell", features, {}, GameRules(shipped_library("5e"), 6, True), lambda name, text: True
    )
    assert [result.feature for result in mechanics.results] == features


@pytest.mark.parametrize("phrase", ["1", "(", "is prone and ", "It is prone. ", "if a, "])
def test_an_entry_of_the_greatest_length_is_left_in_part(meet, phrase):
    gm = meet(f"Fang. {FANG} The target {phrase * (9_000 // len(phrase))} etc.")
    assert (gm("attack ana = 15")["Ana"]["hp"], gm.unread) == (97, ["Fang"])
