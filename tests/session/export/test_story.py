import re

import pytest

from tests.gm import GM
from vaelora_tracker.cli import main
from vaelora_tracker.errors import Illegal, Malformed, Unavailable, Unknown
from vaelora_tracker.players.view import view_of
from vaelora_tracker.session.export.writing import text_of
from vaelora_tracker.storage import games

FORD = "add Ana pc init=3 health=6; add 2 Rat dr=2; start; next"


def story(gm, fights=None):
    return text_of(gm.session.save, "story", fights)


def test_an_evening_is_told_in_order_without_its_dice():
    gm = GM(f"journal Rain at dusk; {FORD}; title Blood at the ford; attack r1 = 1; 2d6 # noise")
    gm("next round; damage ana 6; journal Ana prays; heal ana 3; add Wolf dr=3; out r2 fled")
    gm("damage r1 1; end; add 3 Bat dr=1; start")
    told = [line for line in story(gm).splitlines() if line and line[0] != "|"]
    assert told[1:] == [
        "## Fight 1: Blood at the ford",
        "Ended after 2 rounds.",
        "### Before the fight",
        "> Rain at dusk",
        "### Round 1",
        "- Rat 1 takes the first blow, from Ana.",
        "### Round 2",
        "- Ana takes the heaviest blow of the fight.",
        "- Ana is subdued.",
        "> Ana prays",
        "- Ana is up again.",
        "- Wolf 1 joins the fight.",
        "- Rat 2 leaves the fight (fled).",
        "- Rat 1 is defeated.",
        "### Summary",
        "## Fight 2: Against Bat ×3",
        "Still running, in round 1.",
        "### Summary",
    ]
    assert "| Rat 1 | Foe | 2 | 2 | defeated |" in story(gm, 1)


def test_an_earlier_summary_shows_how_that_fight_left_them():
    gm = GM(f"{FORD}; end; add Bat dr=1; start; damage ana 6")
    assert "| Ana | Party | 0 | 0 |  |" in story(gm, 1)
    assert "| Ana | Party | 0 | 6 | overwhelmed |" in story(gm, 2)


def test_the_story_is_of_the_fight_as_mended():
    gm = GM(f"{FORD}; damage r1 2; journal A cheer; mend 2 damage r2 2")
    assert "Rat 2 is defeated" in story(gm) and "Rat 1 is" not in story(gm)
    assert story(gm).count("A cheer") == 1


def test_after_the_end_a_title_is_the_last_fight_s_until_foes_are_added():
    gm = GM(f"title Slip; {FORD}; end; title The ford; add Bat dr=1; title The cave; start")
    assert re.findall("^## (.*)", story(gm), re.M) == ["Fight 1: The ford", "Fight 2: The cave"]
    assert "Fight 1 · The ford" in text_of(gm.session.save, "md", 1)


def test_the_story_keeps_the_gm_s_secrets():
    gm = GM(f"add Zqlurker dr=1; hide zqlurker; {FORD}; secret journal zqplot; note ana zqnote")
    gm("status ana zqcurse secret; zqlurker: damage ana 1; damage zqlurker 1; journal Undone; undo")
    for text in (story(gm), story(gm("end"))):
        assert "zq" not in text.lower() and "Undone" not in text and "Ana takes" in text
    assert "zqplot" in text_of(gm.session.save, "md", None)


def test_an_entry_is_plain_text_and_never_reaches_the_players():
    gm = GM(f"{FORD}; journal [[Zq]] owes <b>5</b> = a lot")
    assert r"> \[\[Zq\]\] owes &lt;b&gt;5&lt;/b&gt; = a lot" in story(gm)
    assert "Zq" not in repr(view_of(gm("title Zq").session.save))


def test_an_entry_can_be_made_while_a_question_waits_and_outlasts_closing(tmp_path):
    gm = GM(f"{FORD}; attack r1; journal She shouts", asks=True, path=tmp_path / "a.toml")
    assert gm.question
    assert "> She shouts" in story(gm("1").reopen())


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_every_system_tells_who_falls(ruleset):
    gm = GM.demo(ruleset)("start")
    foe = next(who for who in gm.session.fight if not (who.in_party or who.hidden))
    assert f"- {foe.name} is " in story(gm(f"damage {foe.tag} 500; end"))


def test_export_at_the_prompt_never_replaces_a_file_unasked(home, tmp_path):
    gm = GM(FORD, path=tmp_path / "ford.toml")("export story; export story; export csv")
    names = {path.name for path in (home / "exports").iterdir()}
    assert names == {"ford story.md", "ford story 2.md", "ford.csv"}
    file = tmp_path / "all my story.csv"
    assert str(file) in gm(f"export all {file}").log
    assert file.read_text(encoding="utf-8-sig").startswith("fight,kind")
    gm.refused(f"export {file}", Illegal)
    gm(f'export --format story --output "{file}" overwrite')
    assert file.read_text(encoding="utf-8") == story(gm)
    gm.refused(f"export {tmp_path / 'ford.toml'} overwrite", Illegal)
    gm.refused(f"export {tmp_path / 'nowhere' / 'a.md'}", Unavailable)
    gm.refused("export stroy", Malformed)
    gm.refused("export 4", Unknown)


def test_output_goes_to_a_file_in_utf_8_and_never_over_the_save(tmp_path, capsys):
    save, page = tmp_path / "ford.sav", tmp_path / "ford.md"
    gm = GM(f"{FORD}; journal Zoë → 龍", path=save)
    assert main(["export", str(save), "--format", "story", "--output", str(page)]) == 0
    assert (page.read_bytes(), capsys.readouterr().out) == (story(gm).encode(), "")
    assert main(["export", str(save), "--output", str(save)]) == 1
    assert "Ana" in gm.reopen().names
