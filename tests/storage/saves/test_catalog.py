import os
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.disks import played
from vaelora_tracker.errors import (
    Illegal,
    Malformed,
    OverLimit,
    Refusal,
    Unknown,
)
from vaelora_tracker.storage.disk.names import file_name
from vaelora_tracker.storage.saves import catalog, snapshot
from vaelora_tracker.storage.settings import folders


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
    catalog.new(name, "vaelora").close()
    assert catalog.find(name) == home / "saves" / f"{stem}.toml"
    assert [save.name for save in catalog.listing()] == [name]


@given(st.text(max_size=200))
def test_a_file_name_is_legal_everywhere(name):
    try:
        stem = file_name(name)
    except Refusal:
        return
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$', stem)
    assert 0 < len(stem.encode()) <= 120


def test_long_names_that_differ_only_at_the_end_are_two_saves():
    paths = {catalog.new("龍" * 199 + end, "vaelora").path for end in "ab"}
    assert len(paths) == 2
    assert catalog.find("龍" * 199 + "B") in paths


@pytest.mark.parametrize("again", ["CAFÉ", unicodedata.normalize("NFD", "café"), "Café.toml"])
def test_names_that_are_one_file_on_a_mac_are_one_save(again):
    path = catalog.new("Café", "vaelora").path
    with pytest.raises(Illegal, match="Café"):
        catalog.new(again, "vaelora")
    assert catalog.find(again) == catalog.find("cafe") == path


@pytest.mark.parametrize("name", ["", "  ", ".toml", "a\x1b[2J", "a" * 201])
def test_what_is_no_name_is_refused(name):
    with pytest.raises((Malformed, OverLimit)):
        catalog.new(name, "vaelora")


def test_a_name_means_the_shelf_and_a_file_name_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shelved = catalog.new("ford", "vaelora").path
    played(tmp_path / "ford.toml"), played(tmp_path / "ford")
    assert catalog.find("ford") == shelved
    assert catalog.find("ford.toml").absolute() == tmp_path / "ford.toml"
    assert catalog.find("./ford").absolute() == tmp_path / "ford"


@pytest.mark.parametrize(
    "name", ["frod", "~nobody-at-all/x", "x" * 5000, "a\0b", "\x1b[2J"], ids=len
)
def test_an_unknown_save_is_refused_with_the_nearest(name):
    catalog.new("ford", "vaelora")
    with pytest.raises(Unknown, match="ford") as refusal:
        catalog.find(name)
    assert str(refusal.value).isprintable()


def test_each_demo_is_a_fresh_copy():
    assert [catalog.demo("vaelora").fight.title for _ in "ab"] == ["Ford ambush", "Ford ambush 2"]


def test_the_listing_is_newest_first_and_survives_a_broken_file(home):
    played(catalog.path_for("good"), "add Ana pc; start; n")
    broken = home / "saves" / "bad.toml"
    broken.write_bytes(b"format = 1\nruleset =")
    os.utime(broken, (1, 1))
    assert [(save.name, save.summary) for save in catalog.listing()] == [
        ("good", "vaelora, 1 combatant, round 1, Ana is up"),
        ("bad", "cannot be opened: bad.toml, line 2: invalid value, in `ruleset =`."),
    ]


def test_the_last_save_is_remembered_while_it_exists(path):
    assert catalog.last() is None
    played(path)
    catalog.remember(path)
    assert catalog.last() == path
    path.unlink()
    assert catalog.last() is None


@pytest.mark.parametrize(
    "demo", sorted(folders.shipped("saves").glob("*.toml")), ids=lambda p: p.stem
)
def test_a_demo_is_in_the_present_format_so_that_it_has_the_default_rules(demo):
    assert not snapshot.parse(demo.read_bytes(), demo).is_migrated
