"""Random powers in random fights, in every system."""

from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.gm import GM, SHIPPED_GAMES
from vaelora_tracker.engine.fight import SCENE
from vaelora_tracker.powers.display import waiting_offers
from vaelora_tracker.powers.text import MOMENTS, OF_SOMEONE
from vaelora_tracker.storage.saves.save import Save

TESTS = {
    "vaelora": ("check {} might dr2", "attack {} pool=5", "grapple {}", "attack {} counter"),
    "vala": ("save {} dex dc12 damage=2d6", "check {} str dc10", "attack {} hit=+4 damage=1d6"),
    "five-actions": ("check {} dexterity dr7",),
    "garou": ("check {} mental dr4", "challenge {} social", "grapple {}"),
    "plain": ("save {} dc11",),
    "percentile": ("check {} sanity", "check {} con hard", "attack {} shoot"),
    "step-dice": ("check {} vigor", "check {} spirit dc6", "attack {} shoot"),
    "sixes": ("check {} nerve", "check {} body dc2", "attack {} shoot"),
}
KEYS = {
    "vaelora": ("might=+1", "health=-2", "agility=+3", "until=might:2", "trait=brutal", "dr=+1"),
    "vala": ("ac=+2", "hp=+5", "dex=-30", "until=con:10", "resist=fire", "attack=+1d4"),
    "five-actions": ("fight=+2", "hp=-3", "until=dexterity:7", "defence=adv"),
    "garou": ("physical=+4", "form=crinos", "armor=+2", "until=mental:3", "rage=+1"),
    "plain": ("ac=-2", "hp=+5", "until=will:10", "against=adv"),
    "percentile": ("con=-30", "hp=+5", "dodge=+20", "until=pow:10", "against=adv"),
    "step-dice": ("vigor=d10", "parry=+2", "wounds=+1", "until=spirit:4"),
    "sixes": ("body=-2", "stress=+2", "until=nerve:1", "against=+1"),
}
TESTS["5e"], KEYS["5e"] = TESTS["vala"], (*KEYS["vala"], "temp=3")
SHARED_KEYS = ("attack=+1", "harm=+1", "until=used", "damage=1 at=turn", "heal=1", "until=round")
STEPS = (
    *("attack {}", "attack {}", "damage {} 3", "damage {} 30", "heal {} 2", "status {} prone 1"),
    *("clear {} any", "out {}", "back {}", "remove {}", "hide {}", "count {} heat +1", "say so"),
    *("move @ford", "set {} zone=ford", "add Extra foe", "succeed", "retest", "use A {}", "1d6"),
    *("harm +1d6", "harm half", "reroll 1", "adjust -2", "redirect {}", "negate", "choose a,b"),
    *("damage {} <margin>", "heal {} <harm>", "2 times: attack {}", "status allies:1 keen"),
    'status {} lent attack=+1 until=used power.D="when hits; damage target 1"',
    "status {} near dice=+1 until=apart",
)
WHO = ("target", "target", "target", "self", "enemies", "allies", "ally", "party", "foes", "@ford")
WHO += ("another", "around", "engaged")
BRANCHES = ("", "", "", "hit: ", "fail: ", "miss by 1: ", "if target bloodied: ", 'if "So?": ')
BRANCHES += ("if target flanked: ", "if <margin> > 1: ")
TERMS = ("free", "1/turn", "2 uses", "cooldown 1d2", "recharge 4", "concentration", "1 heat")
FILES = count()


def a_power(dice, ruleset):
    terms = dice.sample(TERMS, dice.randrange(3))
    if dice.random() < 0.7:
        whose = dice.choice(("ally", "enemy", "anyone"))
        terms.append(f"when {dice.choice((*MOMENTS, f'{whose} {dice.choice(OF_SOMEONE)}'))}")
        terms += dice.choice(([], [], ["auto"], ["ask"]))
    keys = " ".join((dice.choice(KEYS[ruleset]), dice.choice(SHARED_KEYS)))
    forms = (*STEPS, *TESTS[ruleset], *TESTS[ruleset], *[f"status {{}} touched {keys}"] * 3)
    steps = [
        dice.choice(BRANCHES[: 3 + 7 * place]) + dice.choice(forms).format(dice.choice(WHO))
        for place in range(dice.randint(1, 3))
    ]
    return "; ".join(filter(None, (", ".join(terms), *steps)))


def a_line(dice, session):
    fight = session.fight
    if session.question:
        return dice.choice(("", "", *(word for word, _ in session.question.options)))
    if not fight.running:
        return "start" if fight.present else "add Late foe"
    one, other = (dice.choice([who.tag for who in fight] or ["x"]) for _ in range(2))
    lines = (
        *["next"] * 5,
        *[f"{one}: use {dice.choice('ABC')} {other}", f"{one}: attack {other}"] * 3,
        *(offer.line for offer in waiting_offers(session.ruleset, fight)),
        *(f"{one}: use {dice.choice('ABC')}", f"scene: use A {other}", "next round", "delay"),
        *(f"damage {one} 3", f"heal {one} 9", f"remove {one}", f"clear {one} touched"),
        "end" if dice.random() < 0.2 else f"look {one}",
    )
    return dice.choice(lines)


@pytest.mark.parametrize("ruleset", SHIPPED_GAMES)
@settings(max_examples=settings.default.max_examples // 3)
@given(seed=st.integers(0, 10**9), asks=st.booleans())
def test_no_power_breaks_a_fight_or_its_save(ruleset, tmp_path, monkeypatch, seed, asks):
    monkeypatch.setattr("os.fsync", lambda _: None)
    dice, path = Random(seed), tmp_path / f"{next(FILES)}.toml"
    session = GM.demo(ruleset, path=path, asks=asks).session
    holders = ["scene", *(who.tag for who in session.fight)]
    lines = [f"count {','.join(holders)} heat 2 per=round"]
    lines += [
        f"power {dice.choice(holders)} {dice.choice('ABC')}: {a_power(dice, ruleset)}"
        for _ in range(20)
    ]
    played = []
    for place in range(len(lines) + 25):
        played.append(lines[place] if place < len(lines) else a_line(dice, session))
        before, step = session.fight, session.save.header.step
        previewed = session.preview(played[-1]).parts
        error = session.submit(played[-1]).error or ""
        assert "bug" not in " ".join((error, *previewed)), "\n".join(played)
        assert SCENE not in session.fight
        if session.save.header.step == step + 1 and not session.question:
            after = session.fight
            session.save.undo()
            assert session.fight == before, "\n".join(played)
            session.save.redo()
            assert session.fight == after, "\n".join(played)
    assert Save.open(path, read_only=True).fight == session.fight, "\n".join(played)
    session.save.close()
