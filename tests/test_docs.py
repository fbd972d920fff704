import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from scripts import reference
from tests.gm import GM
from vaelora_tracker.cli.arguments import build_parser
from vaelora_tracker.engine.fight import Combatant, Counter, Fight, Offer, Spent, Status
from vaelora_tracker.storage.saves import catalog

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def played(page):
    """Type the page's `>` lines at the prompt, and its `?` lines at a question."""
    gm = GM(asks=True)
    text = (ROOT / page).read_text(encoding="utf-8")
    for block in re.findall(r"```text\n(.*?)```", text, re.DOTALL):
        for mark, line in re.findall(r"^([>?]) (.*?)(?:  +#.*)?$", block, re.MULTILINE):
            assert (gm.question is not None) == (mark == "?"), line
            assert gm(line).warnings == [], line
    return gm


def test_the_first_fight_plays_as_written():
    gm = played("docs/first-fight.md")
    assert (gm.dice, gm["Tamsin"]["injuries"]) == ([6], 2)
    assert (gm["Bonejackal 1"]["state"], gm["Bonejackal 2"]["dr"]) == ("defeated", 4)


def test_the_boss_fight_plays_as_written():
    gm = played("docs/boss-fight.md")
    assert (gm.state["round"], gm["Drake"]["state"]) == (2, "wounded")
    assert (gm.statuses("Drake"), gm.statuses("Oren")) == (["enraged"], ["coughing"])
    assert (gm["Tamsin"]["injuries"], gm["Tamsin"]["powers"][0]["left"]) == (1, 1)
    assert (gm["Ashling Wretch 1"]["state"], gm["Bonejackal 2"]["out"]) == ("defeated", False)


def test_the_boss_demo_is_what_its_page_builds():
    setup = (ROOT / "docs/boss-fight.md").read_text(encoding="utf-8").partition("> start")[0]
    built = GM("\n".join(re.findall(r"^> (.*)$", setup, re.MULTILINE))).state
    demo = GM(fight=catalog.demo("vaelora", "boss").fight).state
    assert (demo["combatants"], demo["scene"]) == (built["combatants"], built["scene"])


def test_the_readme_plays_as_written():
    assert played("README.md").state["round"] == 1


def test_the_reference_is_current():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page()


def test_every_command_and_flag_is_in_the_manual():
    rows = (ROOT / "docs/cli.md").read_text(encoding="utf-8").splitlines()
    for name, parser in build_parser()._subparsers._group_actions[0].choices.items():
        row = next(row for row in rows if row.startswith("| ") and f"`vaelora {name} " in row)
        assert set(re.findall(r"--[a-z-]+", parser.format_usage())) == set(
            re.findall(r"--[a-z-]+", row)
        )


@pytest.mark.parametrize("stored", [Fight, Combatant, Status, Counter, Spent, Offer])
def test_every_key_that_all_saves_share_is_in_the_manual(stored):
    named = set(re.findall(r"`(\w+)`", (ROOT / "docs/saves.md").read_text(encoding="utf-8")))
    assert {field.name for field in fields(stored)} - named <= {"combatants"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
