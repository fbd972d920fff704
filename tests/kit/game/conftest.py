import pytest

from tests.gm import GM

GASLIGHT = """\
title = "Gaslight"
initiative = "<dex>"        # a number or dice, with keys of the sheet
check = "1d100<=<key>"
track.hp = { max = "(<con>+<siz>)/10", down = true }
track.sanity = { max = "<pow>" }
power.Attack = "check self fight; pass: damage target <damage>"
"""
PAIR = """
add Ada pc dex=60 con=50 siz=60 pow=55 fight=45 damage=1d6
add Ghoul dex=40 con=70 siz=60 fight=30 damage=1d4
"""


@pytest.fixture
def write(home):
    def write(text=GASLIGHT, name="gaslight"):
        path = home / "content" / name / "game.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def play(write, tmp_path):
    """A save of a game with this text, and these lines played in it."""
    played = []

    def play(text, script="", **options):
        name = f"game{len(played)}"
        write(text, name)
        played.append(GM(script, ruleset=name, path=tmp_path / f"{name}.toml", **options))
        return played[-1]

    yield play
    for gm in played:
        gm.session.save.close()


@pytest.fixture
def gaslight(play):
    return play(GASLIGHT, PAIR)
