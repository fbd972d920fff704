from tests.gm import GM
from vaelora_tracker.players import plain
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.view import view_of

FIGHT = "add Ana pc init=9 health=6 attack=5; add Ogre init=1 health=20 soak=2; start; next"


def test_the_players_see_a_mended_fight_as_if_it_had_gone_so():
    gm, past = GM(f"{FIGHT}; attack ogre soak = 2 / 1; damage ana 1"), RecentSteps()
    before = plain.lines(view_of(gm.session.save, past))
    right = GM(f"{FIGHT}; attack ogre soak = 5 / 1; damage ana 1")
    mended = plain.lines(view_of(gm("mend 2 = 5").session.save, past))
    assert mended == plain.lines(view_of(right.session.save)) != before
    assert plain.lines(view_of(gm("undo").session.save, past)) == before
