"""The fight that most of these tests begin from."""

from tests.gm import GM


def fifth(script="", **options):
    return GM(script, ruleset="5e", **options)


def duel(ana="", script="", *, ogre="", **options):
    """Ana is up; then the Ogre; then Bo, who stands by."""
    gm = fifth(f"add Ana pc init=20 {ana}", **options)
    gm("add Ogre init=10 hp=200 ac=10 hit=+5 damage=2d6+4 type=bludgeoning")
    if ogre:
        gm(f"set ogre {ogre}")
    gm("add Bo pc init=1 hp=40 hit=+2 damage=1d6; start")
    return gm(script) if script else gm
