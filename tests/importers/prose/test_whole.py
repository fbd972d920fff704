"""Each die, DC and limit of an entry is in what runs, or the entry is not called whole."""

import pytest

from vaelora_tracker.importers.prose import defences

HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: "
BLAST = (
    "The grell exhales ash in a 30-foot cone. Each creature in that area must make a DC 13 "
    "Dexterity saving throw, taking 21 (6d6) fire damage on a failed save, or half as much damage "
    "on a successful one."
)


@pytest.fixture
def made(store):
    """Import a creature, and return its sheet and the entries that are not whole."""

    def made(*actions, **sections):
        data = {"name": "Grell", "hit_points": 60, "armor_class": 10}
        for section, entries in {"actions": actions, **sections}.items():
            data[section] = [{"name": name, "desc": text} for name, text in entries]
        reading = store(data).reading
        return reading.creatures["grell"].sheet, reading.coverage.unread("Grell")

    return made


def terms(sheet, name):
    return sheet[f"power.{name}"].partition(";")[0].split(", ")


@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("Ash (Recharge 5-6, Adults Only)", "recharge 5"),
        ("Ash (Recharges on a 5 or 6)", "recharge 5"),
        ("Ash [Recharge: 4–6]", "recharge 4"),
        ("Ash Recharge 6", "recharge 6"),
        ("Ash (Recharge 5-6 while it stands in embers)", "recharge 5"),
        ("Ash (Recharges when it feeds)", "1/fight"),
        ("Ash (3/ Day)", "3/day"),
        ("Ash (twice per day)", "2/day"),
        ("Ash (2x/day at night)", "2/day"),
        ("Ash (1/Long Rest)", "1/day"),
        ("Ash (2/Short or Long Rest)", "2/fight"),
        ("Ash (1/Encounter)", "1/fight"),
        ("Ash (2/Week)", "2 uses"),
        ("Ash (True Form Only) (1/Day)", "1/day"),
    ],
)
def test_a_limit_in_a_name_is_kept_however_it_is_put(made, name, term):
    assert term in terms(made((name, BLAST))[0], "Ash")


@pytest.mark.parametrize(
    ("text", "term"),
    [
        (f"(Recharge 5-6). {BLAST}", "recharge 5"),
        (f"{BLAST} (Recharge 6)", "recharge 6"),
        (f"Once per day, t{BLAST[1:]}", "1/day"),
        (f"{BLAST} The grell can use this action three times per day.", "3/day"),
        (f"{BLAST} Once it does so, it can't do so again until it finishes a long rest.", "1/day"),
    ],
)
def test_a_limit_in_the_text_is_kept(made, text, term):
    sheet, unread = made(("Ash", text))
    assert (term in terms(sheet, "Ash"), unread) == (True, [])


def test_a_legendary_action_keeps_both_its_cost_and_its_limit(made):
    sheet, _ = made(legendary_actions=[("Ash (Costs 2 Actions, Recharge 5-6)", BLAST)])
    assert {"2 legendary", "recharge 5"} <= set(terms(sheet, "Ash"))


def test_options_that_are_listed_as_entries_share_their_headings_limit(meet):
    gm = meet(
        "Breaths (Recharge 5-6). The grell uses one of the following breaths:",
        "Murk Breath. The grell belches a fog that muddles compasses.",
        f"Ash Breath. {BLAST}",
        f"Stamp. {BLAST}",
    )
    ready = {one["name"]: one["ready"] for one in gm("use ash breath ana")["Bog Grell"]["powers"]}
    assert ready == {"Murk Breath": False, "Ash Breath": False, "Stamp": True}


def test_one_of_these_in_passing_offers_no_choice(made):
    text = BLAST.replace("in that area", "in one of these cones")
    sheet, _ = made(("Ash (Recharge 6)", text), ("Stamp", BLAST))
    assert "recharge 6" not in terms(sheet, "Stamp")


def test_each_way_of_making_an_attack_shares_its_limit(made):
    text = f"{HIT}5 (1d8 + 1) slashing damage, or 6 (1d10 + 1) slashing damage in two hands."
    sheet, _ = made(("Axe (2/Day)", text), ("Claw", f"{HIT}3 slashing damage."))
    for name in ("Axe", "Axe (two hands)"):
        assert {"2/day", "shares axe"} <= set(terms(sheet, name))
    assert next(key for key in sheet if key.startswith("attack.")) == "attack.Claw"


def test_a_spell_list_keeps_limits_other_than_a_day(made):
    text = "It can innately cast the following spells: At will: glow 1/long rest each: ash, soot"
    sheet, _ = made(special_abilities=[("Innate Spellcasting", text)])
    assert ["1/day" in terms(sheet, name) for name in ("Glow", "Ash", "Soot")] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "attack"),
    [
        (f"{HIT}12 (2d8 + 3)", "+4 2d8+3"),
        (f"{HIT}2D8+3.", "+4 2d8+3"),
        (f"{HIT}12 (2d8 + 3 fire damage).", "+4 2d8+3 fire"),
        (f"{HIT}12 (2d8 + 3) points of piericing damage.", "+4 2d8+3 piercing"),
        (f"{HIT}6 (1d8 + 2) magical bludgeoning damage.", "+4 1d8+2 magic bludgeoning"),
        (f"{HIT}7 (1d8 + 3) kinetic damage.", "+4 1d8+3 kinetic"),
        (f"{HIT}10 (2d6 + 3) damage plus 4 (1d8) cold damage.", "+4 2d6+3 untyped + 1d8 cold"),
        (
            "Ranged Weapon Attack: +3 to hit 30/90' one target 4 (1d6+1) cold damage.",
            "+3 1d6+1 cold ranged",
        ),
        (
            "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit 4 (1d6 + 1) cold damage.",
            "+4 1d6+1 cold",
        ),
    ],
)
def test_an_attacks_damage_is_read_as_people_write_it(made, text, attack):
    sheet, unread = made(("Snap", text))
    assert (sheet["attack.Snap"], unread) == (attack, [])


@pytest.mark.parametrize(
    "success",
    [
        "On a successful save, it takes half as much damage and isn't blinded by this flare.",
        "On a success, it takes half the damage but sneezes.",
        "A successful save halves the damage.",
        "Those who succeed take only half damage.",
    ],
)
def test_half_on_a_success_holds_whatever_else_its_sentence_says(meet, success):
    gm = meet(
        "Flare. Each creature within 20 feet of the grell must make a DC 13 Constitution saving "
        f"throw. On a failed save, a creature takes 14 fire damage and is blinded. {success}"
    )
    assert gm("use flare ana = 20")["Ana"]["hp"] == 93


@pytest.mark.parametrize(
    ("section", "name", "text"),
    [
        ("actions", "Snap", f"{HIT}3 cold damage, and the target is poisoned for 1d4 hours."),
        ("actions", "Snap", f"{HIT}4 (1d0 + 3) cold damage."),
        ("actions", "Snap", ""),
        ("actions", "Snap", HIT),
        ("special_abilities", "Nose", "Three times per day it can smell gold within a mile."),
        ("special_abilities", "Ward (1/Day)", "The grell has advantage on saving throws."),
    ],
)
def test_an_entry_that_loses_a_number_is_not_whole(made, section, name, text):
    sheet, unread = made(**{section: [(name, text)]})
    assert unread == [name.partition(" (")[0]]
    assert "always" not in str(sheet)


def test_a_variant_is_left_out_and_said_to_be(store):
    actions = [{"name": "Variant: Ash (Recharge 6)", "desc": BLAST}]
    done = store({"name": "Grell", "hit_points": 9, "armor_class": 9, "actions": actions})
    assert not any(key.startswith("power.") for key in done.reading.creatures["grell"].sheet)
    assert done.report[1].startswith("Left out: Grell: a variant")


PLAIN = [f"nonmagical {type}" for type in ("bludgeoning", "piercing", "slashing")]
SILVER = [one.replace(" ", " nonsilver ") for one in PLAIN]


@pytest.mark.parametrize(
    ("text", "words", "is_whole"),
    [
        ("poison; nonmagic bludgeoning, piercing, and slashing attacks", ["poison", *PLAIN], True),
        ("cold, non-magical bludgeoning, piercing and slashing damage", ["cold", *PLAIN], True),
        ("bludgeoning, piercing & slashing from attacks that aren't magical", PLAIN, True),
        ("nonmagical weapons", PLAIN, True),
        ("bludgeoning, piercing, slashing from nonmagical, non-silvered weapons", SILVER, True),
        ("poison, poisoned", ["poison", "poisoned"], True),
        ("cold; slashing from nonmagical attacks not made with cold iron", ["cold"], False),
        ("cold, magical piercing and slashing", ["cold"], False),
        ("one of fire, lightning, or cold", [], False),
    ],
)
def test_a_defence_is_applied_only_as_far_as_it_is_understood(text, words, is_whole):
    found = defences.read(text)
    assert (found.words, not found.unread) == (words, is_whole)


def test_a_damage_type_that_the_game_lacks_is_named_once_and_not_at_each_add(meet):
    gm = meet(f"Snap. {HIT}3 sonic damage.", f"Zap. {HIT}4 sonic damage.")
    assert sum("sonic" in line for line in gm.report) == 1
    assert not gm.session.submit("add bog grell").warnings


def test_a_heading_in_other_words_still_limits_the_entries_named_like_it(made):
    head = ("Breath Weapons (Recharge 5-6)", "The grell breathes either ash or soot.")
    sheet, _ = made(head, ("Ash Breath", BLAST), ("Soot Breath", BLAST), ("Stamp", BLAST))
    limited = [name for name in ("Ash Breath", "Stamp") if "recharge 5" in terms(sheet, name)]
    assert limited == ["Ash Breath"]
