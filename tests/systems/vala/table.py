"""The fight that most of these tests begin from."""

from tests.gm import GM


def vala(script="", **options):
    return GM(script, ruleset="vala", **options)


def duel(script="", *, ana="", orc="", **options):
    """Ana is up; then the Orc; then Bo, who stands by."""
    sheets = {
        "Ana pc": f"init=20 hp=20 ac=15 str=16 hit=+4 damage=1d8+4 type=slashing {ana}",
        "Orc": f"init=10 hp=30 ac=14 hit=+3 damage=1d6+2 type=bludgeoning {orc}",
        "Bo pc": "init=1 hp=20 hit=+2 damage=1d6",
    }
    gm = vala(**options)
    for name, sheet in sheets.items():
        keys = dict(word.split("=") for word in sheet.split())
        gm(f"add {name} " + " ".join(f"{key}={value}" for key, value in keys.items()))
    gm("start")
    return gm(script) if script else gm


def slant(gm, line):
    """Whether the line's first d20 has advantage, disadvantage or neither."""
    shown = gm.preview(line)
    assert "d20" in shown, shown
    return "adv" if "2d20kh1" in shown else "dis" if "2d20kl1" in shown else "plain"


def totals(gm):
    return [roll["total"] for roll in gm.rolls]
