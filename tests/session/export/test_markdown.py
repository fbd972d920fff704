import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tests.gm import GM
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.session.export import markdown
from vaelora_tracker.session.export.chronicle import chronicles

PARSER = MarkdownIt("gfm-like").use(dollarmath_plugin)
NAMES = [
    *("**Bold** _Bo_", "a|b", r"a\|b", "Slash\\", "`code`", "~~gone~~", "$x$ and $y$", "&amp;"),
    *("<img src=x>", "[a](b)", "![[Note]]", "# Head #", "- item", "+ item", "1. First", "2) Two"),
    *("> quote", "---x", "www.example.com", "https://example.com", "a@example.com", "[ ] task"),
]
OBSIDIAN = ["[[Link]]", "#tag", "==mark==", "%%hidden%%", "Orc ^block", "key:: value", "$x$"]


def written(gm, title="Ford"):
    return markdown.write(title, gm.session.ruleset, chronicles(gm.session.save))


def shape(text):
    return [token.type for token in PARSER.parse(text)]


def texts(text):
    """What each heading, cell and item shows, none of which may hold anything but text."""
    inlines = [token.children for token in PARSER.parse(text) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text"}
    return ["".join(child.content for child in children) for children in inlines]


def starring(name):
    gm = GM("add Ana pc init=3 health=6; start")
    for line in (f"rename Ana {quote(name)}", "damage party 2", f"status party {quote(name)}"):
        assert gm.session.submit(line).error is None
    return written(gm, title=name)


def test_a_fight_reads_as_a_summary_and_then_round_by_round():
    gm = GM("add Ana pc init=3 health=6; add Rat dr=1; start; damage Ana 4 secret; end")
    text = written(gm)
    assert text.startswith("# Ford · Fight 1\n\nVaelora. Ended after 1 round.\n\n## Summary\n")
    assert "| Name | Side | Injuries dealt | Injuries taken | Left with |" in text
    assert "| Ana | Party | 0 | 4 | 4/6, Wounded |" in text
    assert re.search(r"### Round 1\n\n(- .*\n)*- \(secret\) Ana takes 4 Injuries", text)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_never_markup(name):
    text = starring(name)
    assert shape(text) == shape(starring("Bo"))
    shown = texts(text)
    assert shown[0] == f"{name} · Fight 1"
    assert name in shown
    assert f"{name} takes 2 Injuries: 2/6" in shown


@pytest.mark.parametrize("name", OBSIDIAN)
def test_a_name_is_never_one_of_obsidians_extensions(name):
    text = markdown.escaped(name)
    assert texts(text) == [name]
    assert not re.search(r"\[\[|==|%%|::|(?<!\\)[#^$]", text)


@settings(deadline=None)
@given(st.text("\\`*_{}[]()<>#+-.!|~$&;:=%^@/ aw1", min_size=1).map(str.strip).filter(bool))
def test_any_text_comes_back_from_a_heading_a_cell_and_an_item(text):
    safe = markdown.escaped(text)
    assert texts(f"# {safe}\n\n| {safe} |\n|---|\n\n- {safe}") == [text] * 3


def test_ordinary_words_are_left_readable():
    line = "D'Arcy attacks Half-Orc 2 (Might 3 + Melee 2 = 5 dice): 50%, a hit."
    assert markdown.escaped(line) == line
