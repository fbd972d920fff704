from tests.gm import GM
from vaelora_tracker.errors import Unknown

DRAKE = """
[[creature]]
name = "Fen Drake"
help = "Speed: 30 ft. REEK BREATH (RECHARGE 6): It stinks. GILLS: It can breathe water."
hp = 30
power."Reek Breath" = "recharge 6, 3 targets; damage target 2d6"
"""


def test_help_finds_a_power_of_someone_in_the_fight():
    gm = GM("add Eel hp=9\npower eel Jolting Coil: damage target 3", ruleset="vala")
    first, second = gm("help jolting").reply.shown
    assert "Eel" in first
    assert "3 damage" in second
    gm.refused("help jolting tail", Unknown)


def test_help_finds_a_library_creatures_power_or_trait_with_its_text(home, tmp_path):
    (home / "content" / "vala").mkdir(parents=True)
    (home / "content" / "vala" / "own.toml").write_text(DRAKE)
    gm = GM(ruleset="vala", path=tmp_path / "fight.toml")
    assert gm("help reek breath").reply.shown == [
        "Reek Breath (Fen Drake)",
        "  recharge 6, 3 targets; damage target 2d6",
        "  It stinks.",
    ]
    assert gm("help gills").reply.shown[1] == "  It can breathe water."
