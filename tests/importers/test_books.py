"""Whole books: sidebars, pages of rules, the report, and stopping an import."""

from pathlib import Path

import pytest

from vaelora_tracker.engine.library import Creature
from vaelora_tracker.importers.importing import import_source
from vaelora_tracker.importers.recognise import Source
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.storage import games

TOP = "## Strider\n*Large beast, unaligned*\n- **Armor Class** 14\n- **Hit Points** 60\n"
SNAP = (
    "### Actions\n***Snap.*** *Melee Weapon Attack:* +5 to hit. *Hit:* 7 (1d8 + 3) cold damage.\n"
)
SLAG = "***Slag.*** *Melee Weapon Attack:* +5 to hit. *Hit:* 3 (1d6) fire damage.\n"


def quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def attacks(reading):
    return [key[7:] for key in reading.creatures["strider"].sheet if key.startswith("attack.")]


@pytest.mark.parametrize(
    "text",
    [
        quoted(TOP + SNAP) + "\n" + quoted(f"##### Variant: Ember\nGive it this.\n\n{SLAG}"),
        quoted(TOP + SNAP) + "\n" + quoted(f"##### Striders of the slag heaps\n{SLAG}"),
        quoted(TOP + SNAP) + "\n" + quoted(f"**Ember Striders**\n\n{SLAG}"),
        TOP + SNAP + "\n" + quoted(f"[!note] Ember cousins\n{SLAG}"),
        TOP + SNAP + f"\n{{{{note\n##### Ember cousins\n{SLAG}}}}}\n",
        TOP + SNAP + f"\n#### Variant: Ember\n#### Actions\n{SLAG}",
        TOP + SNAP + f"\n**Variant: Ember Strider.** It has this too.\n\n{SLAG}",
        TOP + f"\n***Variant: Ember.*** It has this too.\n\n{SLAG}\n" + SNAP,
        (TOP + SNAP + f"Variant: Ember Strider\n{SLAG}").replace("*", "").replace("#", ""),
    ],
)
def test_a_sidebar_does_not_join_the_creature(read, text):
    reading = read(text, "vala")
    assert attacks(reading) == ["Snap"]
    assert "a variant or a sidebar" in reading.left_out.lines()[0]


def test_a_stat_block_goes_on_in_a_second_box(read):
    assert attacks(read(quoted(TOP + SNAP) + "\n\\column\n\n" + quoted(SLAG), "vala")) == [
        "Snap",
        "Slag",
    ]


@pytest.mark.parametrize(
    "rules",
    [
        "### Alignment\nKind.\n### Armor Class\nHow hard it is.\n### Hit Points\nHow tough.",
        "| CR | AC | HP |\n|---|---|---|\n| 1/2 | 12 | 20-40 |\n| 2 | 13 | 41 |",
        "| Size | AC | HP |\n|---|---|---|\n| Tiny | 12 | 2 |\n| Small | 13 | 4 |",
    ],
)
def test_a_page_of_rules_holds_no_creatures(read, rules):
    assert list(read(f"# Rules\n{rules}\n\n{TOP}{SNAP}", "vala").creatures) == ["strider"]


@pytest.mark.parametrize("entry", ["3:Strider", "3 x Strider", "3×Strider", "Strider x3"])
def test_a_count_needs_no_space(read, entry):
    note = f"{TOP}{SNAP}\n```encounter\nname: Ford\ncreatures:\n  - {entry}\n```\n"
    assert read(note, "vala").groups[0].facts() == "3 Strider"


def run(text, **options):
    return import_source(Source(Path("book"), pasted=text), games.load("vala").ruleset, **options)


def test_the_report_leads_with_losses_and_counts_trivia_on_one_line():
    newts = [
        f'{{"name": "Newt {n}", "hit_points": 4, "armor_class": 9, "odd{n}": 1}}' for n in range(9)
    ]
    report = run(
        f'[{", ".join(newts)}, {{"name": "Eel", "hit_points": "x", "armor_class": 9}}]'
    ).report
    assert report[1].startswith("Left out: Eel")
    assert [line[:21] for line in report if "no place" in line] == ["Passed over: 9 fields"]


def test_progress_is_told_and_can_stop_an_import_with_nothing_stored():
    told = []

    def progress(done, total):
        told.append((done, total))
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(TOP + SNAP + TOP.replace("Strider", "Wader"), progress=progress)
    assert told == [(0, 2), (1, 2), (2, 2)]
    assert load_library(games.load("vala").ruleset).get(Creature, "Strider") is None
