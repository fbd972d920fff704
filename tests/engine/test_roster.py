from tests.gm import GM
from vaelora_tracker.errors import Illegal, Malformed, OverLimit


def tags(gm):
    return [who["tag"] for who in gm.state["combatants"]]


def test_numbers_are_not_reused_until_the_fight_ends():
    gm = GM("add 3 Rat dr=2; remove rat3; add Rat dr=2")
    assert gm.names == ["Rat 1", "Rat 2", "Rat 4"]
    assert gm("start; end; add Rat dr=2").names == ["Rat 1"]


def test_characters_are_numbered_with_a_count_or_when_the_name_is_taken():
    gm = GM("add Oren pc; add oren foe; add 2 Guard foe")
    assert gm.names == ["Oren", "oren 2", "Guard 1", "Guard 2"]


def test_names_are_kept_as_typed_and_found_without_case_accents_or_spaces():
    gm = GM('add D\'Arcy pc; add Zoë pc; add "Orc [/]" foe; add Old Tom ally')
    assert gm.names == ["D'Arcy", "Zoë", "Orc [/]", "Old Tom"]
    gm("damage zoe, d’arcy,tom 1; damage OLDTOM 1")
    assert [who["injuries"] for who in gm.state["combatants"]] == [1, 1, 0, 2]


def test_tags_are_short_and_never_read_as_dice():
    gm = GM("add Captain foe; add Corin pc; +2 bon; add 2 Bat dr=1; add Drake dr=3; +1 bon")
    assert tags(gm) == ["c", "co", "b1", "b2", "ba1", "ba2", "dra1", "b3"]
    gm.refused("set c tag=d6", Malformed)
    gm.refused("set c tag=co", Illegal)


def test_a_tag_survives_a_rename():
    gm = GM("add Captain foe; add Ana pc; rename c Lord Varn")
    assert (gm.names[0], tags(gm)[0]) == ("Lord Varn", "c")
    assert gm("rename c Ana").names == ["Ana 2", "Ana"]


def test_part_of_a_library_name_is_enough_except_with_pc_or_stats():
    gm = GM("add cultist zone=hill; add Bon pc; add Ash might=3; add bonejackal dr=6")
    assert gm.names == ["Veil-Touched Cultist 1", "Bon", "Ash", "Bonejackal 1"]
    assert gm["Bonejackal 1"]["dr"] == 6
    assert gm["Bonejackal 1"]["traits"] == ["Pack Hunter", "Haunting Cry"]


def test_the_preview_says_whether_someone_is_from_the_library():
    assert "from the library" in GM().preview("add bon")
    assert "library" not in GM().preview("add bon pc")


def test_party_foes_and_all_are_lists():
    gm = GM("add Ana pc; add Dog ally; add Cy foe; damage party 1; damage all 1; heal foes 1")
    assert [who["injuries"] for who in gm.state["combatants"]] == [2, 2, 0]


def test_keys_and_gear_match_as_names_do():
    gm = GM("add Ana pc fort=5 armour=chainshirt; look ana")
    assert gm["Ana"]["health"] == 7
    assert "Chain Shirt +3" in gm.log
    assert gm("set ana fort=")["Ana"]["health"] == 4


def test_hiding_shows_in_the_state():
    gm = GM("add Cy foe hidden")
    assert gm["Cy"]["hidden"] and not gm("reveal cy")["Cy"]["hidden"]


def test_limits_are_named():
    gm = GM("add 600 Rat dr=1")
    assert "1,000" in gm.refused("add 600 Rat dr=1", OverLimit)
    assert "200" in gm.refused(f"add {'x' * 201} pc", OverLimit)
    assert "10,000" in gm.refused(f"note r1 {'x' * 10_000}", OverLimit)
    assert "U+001B" in gm.refused("add \x1b[2J pc", Malformed)
