import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gm import GM
from vaelora_tracker.engine.records import replace
from vaelora_tracker.players.terminal import board, letters
from vaelora_tracker.players.view import View, view_of

TABLE = (
    "rule pause=needed;"
    "add Ana pc init=9 health=6; add Orc init=5; add Bo pc init=2; start; 3 = 5,6,1"
)


def screen(view, width=80, height=24):
    return "\n".join(line.plain.rstrip() for line in board.draw(view, width, height))


def view(script):
    return view_of(GM(script).session.save)


@pytest.mark.parametrize(("width", "height", "scale"), [(80, 24, 1), (120, 36, 2), (200, 55, 3)])
def test_whoever_is_up_is_drawn_as_large_as_fits(width, height, scale):
    text = screen(view(TABLE), width, height)
    for wanted in (*letters.big("Ana", scale), "ROUND 1", "Next: Orc", "▶ Ana", "[5] [6] 1"):
        assert wanted.strip() in text


@pytest.mark.parametrize("name", ["[bold]Orc[/]", "<script>", "龍王", "Zoë"])
def test_a_name_stays_text(name):
    assert f"▶ {name}" in screen(view(f'add "{name}" pc; start; n'))


def test_a_name_without_big_letters_is_written_plainly():
    assert screen(view("add 龍王 pc; start; n")).count("龍王") == 2


def strangers(count, sheet):
    return ";".join(f"add Foe{chr(97 + n // 26)}{chr(97 + n % 26)} {sheet}" for n in range(count))


def test_foes_of_a_kind_share_a_row_when_space_is_short():
    text = screen(view("rule pause=needed; add 20 Rat dr=2; add Ana pc; d r2 1; d r3,r4 2; start"))
    assert "Rat ×20  unhurt: #1 #5 #6 " in text
    assert "hurt: #2 ·" in screen(view("add 9 Rat dr=2; add Ana pc; d r2 1; d r3 2; start"), 80, 14)


def test_five_characters_and_twenty_different_foes_fit_the_smallest_terminal():
    party = ";".join(f"add Hero{letter} pc init=5" for letter in "abcde")
    text = screen(view(f"{party}; {strangers(20, 'init=1')}; start; n"))
    assert (text.count("unhurt"), text.count("Injuries")) == (20, 5)


def test_a_crowd_that_cannot_fit_is_cut_around_the_turn():
    text = screen(view(f"{strangers(60, 'init=1')}; start" + "; n" * 40))
    assert "▶ Foe" in text
    assert "› Foe" in text
    assert f"and {60 - text.count('unhurt')} more" in text


def test_the_beaten_make_room_first():
    text = screen(view(f"{strangers(60, 'dr=1')}; add Ana pc; add Ogre dr=9; d foes 1; start"))
    assert "Ogre 1" in text
    assert "Foe" not in text


def test_a_list_that_has_lost_the_order_says_so():
    def title(count):
        foes = ";".join(f"add {('Rat', 'Cur')[n % 2]} init={n + 1}" for n in range(count))
        return screen(view(f"add Ana pc init=0; {foes}; start"))

    assert "Order ─" in title(20)
    assert "foes by kind" in title(60)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
def test_the_field_is_drawn_beside_the_whole_order(size):
    text = screen(view(f"{TABLE}; map gate yard; set bo zone=yard; engage ana orc"), *size)
    assert "gate  Ana vs Orc · next to yard" in text
    assert (text.count("Injuries"), text.count("unhurt")) == (2, 1)


def test_it_says_when_it_is_stale():
    assert "Stale" in screen(replace(view(TABLE), stale=True))


@pytest.fixture(scope="module")
def views():
    return [View(), view(TABLE), view(f"add {'龍' * 200} pc init=20; add 30 Rat dr=1; {TABLE}")]


@given(width=st.integers(0, 250), height=st.integers(0, 70))
def test_it_fits_any_terminal(views, width, height):
    for one in views:
        for size in ((width, height), (width % 12, height % 12)):
            lines = board.draw(one, *size)
            assert len(lines) <= size[1]
            assert all(line.cell_len <= size[0] for line in lines)
