import pytest

from tests.gm import GM

SCRIPT = """
add Ana pc; add 3 Cur foe; add 2 Rat foe; add Bo pc; start
status ana hexed 2; status c2 slowed until=end:ana; status rats dizzy until=start
next; next; status bo sore 1 damage=1; status c3 marked until=end; remove r1; damage c1 99
"""


@pytest.mark.parametrize(
    ("ruleset", "rule"),
    [(name, "rolls=app") for name in ("vaelora", "vala", "garou", "plain")]
    + [("vala", "mobs=yes"), ("five-actions", "foes=die")],
)
def test_next_round_does_what_next_does_turn_by_turn(ruleset, rule):
    whole = GM(f"rule {rule}", ruleset=ruleset)(SCRIPT)
    for _ in range(3):
        single, log = GM(ruleset=ruleset, fight=whole.session.fight), []
        began_in = whole.session.fight.round
        while single.session.fight.round == began_in:
            log += single("next").reply.log
        assert whole("next round").reply.log == log
        assert whole.session.fight == single.session.fight
