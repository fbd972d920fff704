"""Nothing hidden reaches the players, in any system."""

import json
import re
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.gm import GM, SHIPPED_GAMES, shipped_library
from tests.players.loopback import Viewer, fetch, serving
from tests.players.phones import Evening, Phone
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.records import replace
from vaelora_tracker.players import plain
from vaelora_tracker.players.past import RecentSteps
from vaelora_tracker.players.terminal import board
from vaelora_tracker.players.view import view_of
from vaelora_tracker.players.web.page import as_json, page
from vaelora_tracker.session.session import Session
from vaelora_tracker.storage.saves.save import Save

systems = pytest.mark.parametrize("ruleset", SHIPPED_GAMES)

# Every secret text holds `zq`, and every secret number 73 and one more digit.
MARKER = re.compile(r"zq|73[0-9]", re.IGNORECASE)
LEAK = re.compile(f".{{0,30}}(?:{MARKER.pattern}).{{0,30}}", re.IGNORECASE)
PARTY = {
    "vaelora": "health=6 might=3 melee=2 agility=2",
    "five-actions": "hp=20 fight=2 damage=1d6",
    "garou": "physical=9 social=5 mental=4 rage=3",
    "5e": "hp=20 ac=12 hit=+5 damage=1d8",
    "plain": "hp=20 ac=12 hit=+5 damage=1d8",
    "percentile": "hp=20 fight=50 damage=1d6",
    "step-dice": "fighting=d8 weapon=d6",
    "sixes": "body=9 brawl=4 damage=1",
    "vala": "hp=20 ac=12 hit=+5 damage=1d8",
}
FOE = {
    "vaelora": "health=737 attack=5 dodge=2",
    "five-actions": "hp=737 fight=2 damage=1d6",
    "garou": "physical=9 social=73 mental=73 rage=3",
    "5e": "hp=737 ac=12 hit=+5 damage=1d8",
    "plain": "hp=737 ac=12 hit=+5 damage=1d8",
    "percentile": "hp=737 fight=50 damage=1d6",
    "step-dice": "max_wounds=737 fighting=d8 weapon=d6",
    "sixes": "health=737 brawl=4 damage=1",
    "vala": "hp=737 ac=12 hit=+5 damage=1d8",
}


def cast(ruleset, *, unseen=True):
    lines = [
        f"add Ana pc tag=a init=20 {PARTY[ruleset]}",
        f"add Bo pc tag=b init=10 {PARTY[ruleset]}",
        f"add Orc foe tag=o init=15 {FOE[ruleset]}",
    ]
    if unseen:
        lines += [
            f"add Zqlurker foe hidden tag=zql init=12 {FOE[ruleset]}",
            f"add Zqspy pc hidden tag=zqs init=25 {PARTY[ruleset]}",
            f"add Zqambusher foe out tag=zqa init=17 {FOE[ruleset]}",
            f"add Zqcavalry ally out tag=zqc init=3 {PARTY[ruleset]}",
        ]
        lines += ["add Zqrat dr=9 hidden tag=zqr"] * (ruleset == "vaelora")
    return ";".join(lines)


@cache
def opening(ruleset):
    return GM(cast(ruleset), ruleset=ruleset).session.fight


def lines_like(*patterns, who):
    return st.builds(
        str.format, st.sampled_from(patterns), st.sampled_from(who), st.sampled_from(who)
    )


PLANTS = (
    *("next", "next", "next", "next round", "undo", "redo", "delay", "act {}", "trigger {}"),
    *("attack {}", "{}: attack {}", "{}: heal {} 1d4", "{}: damage {} 1d4", "damage {} 3"),
    "order {} before {}",
    "note {} zqnote",
    "secret count {} zqdoom 735",
    "secret power {} Zqcurse: 735 uses; roll 1d1+735",
    "count a zqlurker 1",
    "{}: ready zqplan",
    "remind start zqreminder",
    "remind end zqreminder",
    "status {} zqcurse 2 secret",
    "secret status {} zqrot damage=1d2",
    "secret status o zqrot damage=1d1+730",
    "status {} poison damage=1d2 from={}",
    "status {} grappled from={}",
    "status {} dazed until=end:{}",
    'status {} "marked by zqlurker"',
    "status o zqregenerates 735",
    "out b zqreason",
    "back b",
    "2d6 # zqlabel",
    "secret 1d1+735",
    "{}: 1d1+735 secret",
    "zql: 1d1+735",
    "zqa: 1d1+735",
    "heal o 1d1+735",
    "add Zqbat foe hidden init=0 zone=zqzone",
    "add 2 Zqlate foe hidden init=11",
    "power o Zqbreath: cooldown 2, 735 uses; say zqtext; attack target",
    "o: use zqbreath {}",
    "power o Zqspite: when harmed, ask; damage target 1d2",
    "power zql Zqaura: when round starts; roll 1d1+735",
    "power scene Zqflood: when round starts; damage party 1d1; count scene zqclock +735",
    "count o zqlegendary 737",
    *("go", "go", "mend none", "mend 2 none", "mend +1", "journal zqstory", "title zqtitle"),
    "zqbat: move @zqford",
    "power o Zqroar: concentration; check enemies 3; status target shaken until=fight",
    'status {} zqgift secret power.Zqitch="when is attacked, ask; roll 1d1+735"',
    'status {} zqgift secret power.Zqfly="735 uses; roll 1d1+735"',
    "power scene Zqcall: when round ends, ask; back zqa",
)


def bytes_for(view):
    screens = (board.draw(view, *size) for size in ((80, 24), (130, 40)))
    drawn = [line.plain for screen in screens for line in screen]
    return "\n".join([as_json(view), *plain.lines(view), *drawn])


@systems
@given(lines=st.lists(lines_like(*PLANTS, who=("a", "b", "o", "zql", "zqs")), max_size=14))
@example(lines=[plant.format("a", "zql") for plant in reversed(PLANTS)])
@example(lines=[plant.format("zql", "o") for plant in reversed(PLANTS)])
def test_no_marker_planted_in_a_secret_place_is_in_any_byte_sent(ruleset, lines):
    with TemporaryDirectory() as folder:
        path = Path(folder, "zqtitle.toml")
        save = Save.create(path, ruleset, seed=1, fight=replace(opening(ruleset), title="zqtitle"))
        session, past, views = Session(save, library=shipped_library(ruleset)), RecentSteps(), set()
        with serving(path) as port, Viewer(port) as viewer:
            for line in ("start", *lines):
                session.submit(line)  # Some make no sense just then, and are refused.
                _, headers, body = fetch(port)
                view = view_of(save, past)
                assert body == page(view)
                views.add(view)
            session.submit("add Last pc")
            viewer.sees("Last")
        save.close()
        assert MARKER.search(path.read_text(encoding="utf-8"))
    assert not LEAK.findall("".join(map(bytes_for, views)))
    # These two hold digits by chance: one is a length, and the other fixed digests.
    del headers["Content-Length"], headers["Content-Security-Policy"]
    assert not MARKER.search(json.dumps(headers) + b"".join(viewer.heard).decode())
    for line in viewer.heard:
        foes = [c for c in json.loads(line[6:])["combatants"] if c["side"] == "foe"]
        assert not re.search("[0-9]", json.dumps(foes))


OPEN = (
    *("next", "next", "next", "next", "delay"),
    *("damage {} 1", "heal {} 1", "status {} dazed", "{}: 2d6 = 3,4", "clear {} dazed"),
    *("a: attack o = 1 / 1 / 1", "out o fled", "back o"),
    *("go", "go", "{}: 2d6 = 3,4|mend = 5,6", "a: use salve {}", "count a arrows +1"),
)
SECRET = (
    "note {} beware",
    "status {} cursed secret",
    "status {} doomed 1 secret",
    "status o slowed",
    "secret 3d6",
    "zql: 3d6",
    "damage zql 1d2",
    "status zql slowed 2",
    "remind end beware",
    "add Latecomer foe hidden init=11",
    "add 2 Orc foe out",
    "status {} hexed secret|status a hexed 3 secret|status a hexed 2",
    'status {} "marked by the zqambusher"',
    'add Fog Hag foe hidden init=0|status {} "held by a hag"|remove hag',
    "add Dazed Horror foe hidden init=0",
    "secret check {} 3",
    "secret count {} doom 3",
    "secret power {} Doom: when turn starts; roll 2d6",
    "secret power {} Wish: 1 uses; roll 2d6",
    "status zql bleed damage=1d2",
    "status {} swollen secret KEY=+2",
    "power o Fury: 1/round, when turn starts; say it rages; count self fury +1",
    "power o Breath: free, recharge 5; say it breathes in|o: use breath",
    "power o Spite: when harmed, ask; damage target 1",
    "power zql Watch: when round ends; roll 2d6",
    "power zql Pounce: when enemy is attacked; roll 2d6",
    "power scene Tide: when round starts; count scene tide +1",
    "count o legendary 3 per=turn",
    *("journal the orc lies", "title The trap", "set zql zone=ford|set zql zone=", "engage {} zql"),
    "secret 3d6|mend none",
    "secret 3d6|undo",
    "note {} beware|mend note o careful",
    'status {} gifted secret power.Fly="2 uses; roll 2d6"',
    'status {} itchy secret power.Itch="when turn starts; roll 2d6"',
    'status {} tempted secret power.Deal="when turn ends, ask; roll 2d6"',
    "power scene Rumble: when round ends, ask; roll 2d6",
)


SHOWN_KEY = {"vaelora": "health", "garou": "social", "vala": "mana", "five-actions": "stamina"}
SHOWN_KEY |= {"percentile": "sanity", "step-dice": "luck", "sixes": "stress"}


def is_out_of_sight(gm, pause):
    """On a hidden turn, or in a phase that is there for the hidden or for a secret."""
    state = gm.state
    if state["active"]:
        return gm[state["active"]]["hidden"]
    return state["phase"] == "simple" or (state["phase"] != "turns" and pause == "needed")


def broadcast(ruleset, lines, pause, *, with_secrets):
    """Every different view, in order, as the GM plays these lines and passes hidden turns by."""
    gm, past = GM(cast(ruleset, unseen=with_secrets), ruleset=ruleset), RecentSteps()
    if ruleset == "vaelora":
        gm(f"rule pause={pause}")
    gm("power a Salve: free, 3 uses; heal target 1")
    sent, tokens, evening = [], {}, Evening(gm)
    evening.room.seats.revoke(*evening.room.seats.names)
    phones = [evening.seat("Ana"), evening.seat("Bo"), Phone(evening, "unseated")]

    def play(line):
        gm.session.submit(line)
        # A token is random, so only the moment at which it changes could tell anything.
        panels = [phone.panel for phone in phones]
        turns = [tokens.setdefault(panel.token, len(tokens)) for panel in panels]
        blanked = [replace(panel, token="") for panel in panels]
        sent.append((as_json(view_of(gm.session.save, past)), blanked, turns))

    for line, secret in (("start", None), *lines):
        if secret and with_secrets:
            for part in secret.replace("KEY", SHOWN_KEY.get(ruleset, "ac")).split("|"):
                play(part)
        frames = len(sent)
        for part in line.split("|"):
            play(part)
        while is_out_of_sight(gm, "needed" if line == "go" else pause):
            # Left alone, the hidden rat would bite, which nobody could miss.
            play("skip zqr" if gm.session.ruleset.queued_attacks(gm.session.fight) else "next")
        if line == "go":
            # A secret may make it stop sooner, which looks like the same turn typed out in full.
            del sent[frames:-1]
    return [view for view, _ in groupby(sent)]


# Where cards give the order, the unseen draw some too, so the two fights are dealt differently.
@pytest.mark.parametrize("ruleset", [name for name in SHIPPED_GAMES if name != "step-dice"])
@given(
    lines=st.lists(
        st.tuples(lines_like(*OPEN, who="abo"), st.none() | lines_like(*SECRET, who="abo")),
        min_size=4,
        max_size=16,
    ),
    pause=st.sampled_from(("always", "needed")),
)
def test_fights_that_differ_only_in_secrets_send_the_same_bytes(ruleset, lines, pause):
    # The app's dice are seeded by a command's number, which a secret command would move.
    with patch("vaelora_tracker.session.work.Random", lambda _: Random(1)):
        told = broadcast(ruleset, lines, pause, with_secrets=True)
        assert told == broadcast(ruleset, lines, pause, with_secrets=False)


@systems
@given(
    lines=st.lists(
        lines_like(*PLANTS, *["{}: attack a"] * 8, who=("a", "b", "o", "zql")), max_size=10
    )
)
@example(lines=["zql: attack a", "next", "next", "o: attack a", "a: attack zql"])
def test_a_phone_is_sent_no_secret_no_odds_and_no_number_of_a_foes(ruleset, lines):
    gm = GM(ruleset=ruleset, fight=opening(ruleset))("start")
    gm.session.asks = True
    evening = Evening(gm)
    evening.room.seats.revoke(*evening.room.seats.names)
    ana = evening.seat("Ana")
    for line in lines:
        gm.session.submit(line)
        for _ in range(6):
            sent = repr((replace(ana.panel, token=""), evening.room.lobby))
            assert not MARKER.search(sent)
            assert "%" not in sent
            if gm.question:
                gm.session.submit("")
        while gm.question:
            gm.session.drop()


@pytest.mark.parametrize("ruleset", sorted(PARTY.keys() - {"plain"}))
def test_the_systems_own_conditions_can_be_secret_too(ruleset):
    gm = GM(f"{cast(ruleset, unseen=False)}; start; next", ruleset=ruleset)
    before = view_of(gm.session.save)
    conditions = [condition.name for condition in gm.session.library.all(Condition)]
    assert conditions
    for name in conditions:
        for bearer, source in ("ao", "oa", "bo"):
            if gm.session.submit(f"secret status {bearer} {name} from={source}").error:
                continue  # A few are given only by a verb of their own.
            assert view_of(gm.session.save) == before, (name, bearer)
            gm("undo")


@systems
def test_an_open_attack_is_shown_with_dice_for_the_party_alone(ruleset):
    gm = GM(f"{cast(ruleset)}; start; next; next; a: attack o; o: attack a", ruleset=ruleset)
    attacks = {roll.who: roll for roll in view_of(gm.session.save).rolls if roll.kind == "attack"}
    assert set(attacks) == {"Ana", "Orc"}
    assert not attacks["Orc"].dice
    assert bool(attacks["Ana"].dice) == (ruleset != "garou")


@pytest.mark.parametrize("ruleset", ["plain", "vala"])
@pytest.mark.parametrize("unseen", ["c1", "c2", "c3"])
@pytest.mark.parametrize("turn", ["go"])
def test_a_mob_with_a_hidden_member_looks_like_the_mob_without_them(ruleset, unseen, turn):
    def seen_after(verb):
        ana = f"add Ana pc init=20 {PARTY[ruleset]}; set ana hp=900"
        gm = GM(f"rule mobs=yes; {ana}; add 3 Cur init=9 {FOE[ruleset]}; start", ruleset=ruleset)
        gm(f"{verb} {unseen}; next")
        on_their_turn = view_of(gm.session.save)
        rolls = view_of(gm(turn).session.save).rolls
        return on_their_turn, [roll.who for roll in rolls if roll.kind == "attack"]

    view, attackers = seen_after("hide")
    assert (view, attackers) == seen_after("remove")
    assert [who.name for who in view.combatants if who.turn == "up"] == attackers[::-1]
    assert len(attackers) == 2


def test_a_hidden_simple_enemy_does_not_hide_the_rolls_against_the_others():
    gm = GM(f"add Ana pc {PARTY['vaelora']}; set ana health=60; add 2 Rat dr=2; start; hide r1")
    while gm.state["phase"] != "simple":
        gm("next")
    assert [roll.against for roll in view_of(gm("go").session.save).rolls] == [("Rat 2",)]
