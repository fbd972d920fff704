import os
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.storage.disks import played
from vaelora_tracker.errors import Refusal
from vaelora_tracker.storage import shelf
from vaelora_tracker.storage.names import file_name


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Ford ambush", "Ford ambush"),
        ("Zoë's 龍", "Zoë's 龍"),
        ("Part 3: why?", "Part 3%3A why%3F"),
        ("../up", "%2E.%2Fup"),
        ("C:\\x", "C%3A%5Cx"),
        ("con", "%63on"),
        ("LPT1.old", "%4CPT1.old"),
        ("Conan", "Conan"),
        ("etc.", "etc%2E"),
        ("100%2F", "100%252F"),
    ],
)
def test_any_name_makes_a_file_on_the_shelf_and_is_found_again(home, name, stem):
    shelf.new(name, "vaelora").close()
    assert shelf.find(name) == home / "saves" / f"{stem}.toml"
    assert [save.name for save in shelf.listing()] == [name]


@given(st.text(max_size=200))
def test_a_file_name_is_legal_everywhere(name):
    try:
        stem = file_name(name)
    except Refusal:
        return
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', stem)
    assert 0 < len(stem.encode()) <= 120


def test_long_names_that_differ_only_at_the_end_are_two_saves():
    paths = {shelf.new("龍" * 199 + end, "vaelora").path for end in "ab"}
    assert len(paths) == 2
    assert shelf.find("龍" * 199 + "B") in paths


@pytest.mark.parametrize("again", ["CAFÉ", unicodedata.normalize("NFD", "café"), "Café.toml"])
def test_names_that_are_one_file_on_a_mac_are_one_save(again):
    path = shelf.new("Café", "vaelora").path
    with pytest.raises(Refusal, match="Café exists already"):
        shelf.new(again, "vaelora")
    assert shelf.find(again) == shelf.find("cafe") == path


@pytest.mark.parametrize("name", ["", "  ", ".toml", "a\x1b[2J", "a" * 201])
def test_what_is_no_name_is_refused(name):
    with pytest.raises(Refusal, match="A name"):
        shelf.new(name, "vaelora")


def test_a_name_means_the_shelf_and_a_file_name_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shelved = shelf.new("ford", "vaelora").path
    played(tmp_path / "ford.toml"), played(tmp_path / "ford")
    assert shelf.find("ford") == shelved
    assert shelf.find("ford.toml").absolute() == tmp_path / "ford.toml"
    assert shelf.find("./ford").absolute() == tmp_path / "ford"


@pytest.mark.parametrize(
    "name", ["frod", "~nobody-at-all/x", "x" * 5000, "a\0b", "\x1b[2J"], ids=len
)
def test_an_unknown_save_is_refused_with_the_nearest(name):
    shelf.new("ford", "vaelora")
    with pytest.raises(Refusal, match="ford") as refusal:
        shelf.find(name)
    assert str(refusal.value).isprintable()


def test_each_demo_is_a_fresh_copy():
    assert [shelf.demo("vaelora").fight.title for _ in "ab"] == ["Ford ambush", "Ford ambush 2"]


def test_the_listing_is_newest_first_and_survives_a_broken_file(home):
    played(shelf.path_for("good"), "add Ana pc; start; n")
    broken = home / "saves" / "bad.toml"
    broken.write_bytes(b"format = 1\nruleset =")
    os.utime(broken, (1, 1))
    assert [(save.name, save.summary) for save in shelf.listing()] == [
        ("good", "vaelora, 1 combatant, round 1, Ana is up"),
        ("bad", "cannot be opened: bad.toml, line 2: invalid value, in `ruleset =`."),
    ]


def test_the_last_save_is_remembered_while_it_exists(path):
    assert shelf.last() is None
    played(path)
    shelf.remember(path)
    assert shelf.last() == path
    path.unlink()
    assert shelf.last() is None
