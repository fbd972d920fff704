from collections.abc import Mapping

import pytest
from msgspec import Struct, field

from vaelora_tracker.errors import (
    Malformed,
    OverLimit,
)
from vaelora_tracker.storage.disk.records import plain, validated
from vaelora_tracker.systems.vaelora.sheet import Fighter, Gear, Simple

ANA = {"kind": "character", "id": 1, "name": "Ana"}


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ({"migth": 3}, "no key is called `migth`. Did you mean might?"),
        ({"might": "3"}, '`might` must be a whole number, not "3".'),
        ({"might": True}, "`might` must be a whole number, not true."),
        ({"might": 2.5}, "`might` must be a whole number, not 2.5."),
        ({"might": 10**30}, "`might` is far too large a number."),
        ({"hidden": "no"}, '`hidden` must be true or false, not "no".'),
        ({"side": "enemy"}, '`side` must be "pc", "ally" or "foe", not "enemy".'),
        ({"kind": "boss"}, '`kind` must be "character" or "simple", not "boss".'),
        ({"name": 7}, "`name` must be text in quotes, not 7."),
        ({"name": "A\x1b[2J"}, "`name` cannot hold the control character U+001B."),
        ({"note": "a\nb"}, "`note` cannot hold a line break."),
        ({"note": "a" * 10_001}, "`note` is over the limit of 10,000 characters."),
        ({"heard": "wolf"}, '`heard` must be a list in [brackets], not "wolf".'),
        ({"place": [1, float("nan")]}, "`place[2]` must be a number."),
        ({"skills": {"melee": []}}, "`skills.melee` must be a whole number, not a list."),
        ({"skills": {"\x07": 1}}, "`skills.�` cannot hold the control character U+0007."),
        ({"armor": "Leather"}, '`armor` must be a table, not "Leather".'),
        ({"weapons": [{"name": "Axe"}, {}]}, "`weapons[2].name` is missing."),
        ({"weapons": [{"nmae": "Axe"}]}, "no key is called `weapons[1].nmae`. Did you mean name?"),
    ],
    ids=range(19),
)
def test_a_mistake_gets_one_plain_line(keys, fault):
    with pytest.raises((Malformed, OverLimit)) as refusal:
        validated(Fighter, ANA | keys, "here")
    assert str(refusal.value) == f"here: {fault}"


def test_the_kind_picks_the_sheet():
    assert validated(Fighter, ANA | {"kind": "simple"}, "") == Simple(
        kind="simple", id=1, name="Ana"
    )
    with pytest.raises(Malformed, match="`kind`"):
        validated(Fighter, {"id": 1, "name": "Ana"}, "")


def test_what_the_app_wrote_is_made_safe_instead_of_refused():
    gear = validated(Gear, {"name": "\x1b" + "a" * 10_000, "dice": 10**15}, "", ours=True)
    assert gear == Gear(name="�" + "a" * 10_000, dice=10**15)


def test_plain_data_leaves_out_defaults_and_has_text_keys():
    class Grudges(Struct, frozen=True):
        against: Mapping[int, tuple[Gear, ...]] = field(default_factory=dict)
        size: int = 1

    grudges = Grudges({4: (Gear(name="Axe"),)})
    assert plain(grudges) == {"against": {"4": [{"name": "Axe"}]}}
    assert validated(Grudges, plain(grudges), "") == grudges
