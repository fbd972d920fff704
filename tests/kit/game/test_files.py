"""Reading game files, copying one, and the copy that a save carries."""

import json
import pickle
import re
import shutil
import tomllib
from pathlib import Path

import jsonschema
import pytest

from tests.gm import GM
from tests.kit.game.conftest import GASLIGHT, PAIR
from tests.players.phones import Evening
from vaelora_tracker.cli import main
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.storage import game_file, games

EXAMPLES = [name for name in games.examples() if name != games.PLAIN]


@pytest.mark.parametrize(
    ("line", "key", "cause"),
    [
        ('initative = "1d6"', "initative", "Did you mean initiative"),
        ("track.luck = { mx = 3 }", "track.luck.mx", "Did you mean max"),
        ("track.luck = { down = true }", "track.luck.max", "missing"),
        ('track.luck = { max = "3d6" }', "track.luck.max", "must come to a number"),
        ('track.luck = { max = "<hp>" }', "track.luck.max", "of a track"),
        ('track.luck = { max = 3, down = "maybe" }', "track.luck.down", "true or false"),
        ("track.zone = 3", "track.zone", "taken"),
        ('key.luck = "<luck>+1"', "key.luck", "from itself"),
        ('key.luck = "__import__(1)"', "key.luck", "Cannot read"),
        ('order = "random"', "order", '"cards"'),
        ('actions = "<dex"', "actions", "Cannot read"),
        ('grade.hard = "<rol> < 5"', "grade.hard", "Did you mean roll"),
        ('fumble = "<roll>"', "fumble", "no comparison"),
        ('condition.weak = { attack = "lots" }', "condition.weak", "no modifier"),
        ('condition.weak = { ticks = "often" }', "condition.weak", "turnend"),
        ('power.Out = "export story"', "power.Out", "touches no file"),
        ('dying = "next"', "dying", "moves no turn"),
        ("format = 2", "format", "Upgrade"),
    ],
)
def test_a_fault_is_named_by_its_file_line_and_key(write, line, key, cause):
    path = write(f"{GASLIGHT}{line}\n")
    (fault,) = games.faults()
    assert fault.startswith(f"{path}, line 7: `{key}`: ") and cause in fault


def test_a_fault_under_a_heading_has_its_own_line(write):
    write('[track.hp]\ndown = true\n\nmax = "1d"\n')
    assert "line 4: `track.hp.max`" in games.faults()[0]


def test_a_faulty_game_leaves_the_others_playable(write, capsys):
    write("title = ", "broken"), write()
    assert "gaslight" in games.playable() and "broken" not in games.playable()
    assert GM("add Ana pc", ruleset="plain", path=Path("a.toml")).session.library.faults == ()
    with pytest.raises(SystemExit):
        main(["new", "x", "--ruleset"])
    out, err = capsys.readouterr()
    assert all(name in out for name in ("gaslight", "vaelora", *EXAMPLES))
    assert "game.toml, line 1" in err


def test_a_file_is_read_as_people_type_it(play):
    text = (
        'Check = "1D100 <= < Key >"\n[Tracks.HP]\nMax = "<CON>/5"\nDown = "yes"\n[Keys]\nCon = "50"'
    )
    gm = play(text, "add Ada pc Spot=40; check ada spot = 40")
    assert (gm["Ada"]["tracks"], "Success" in gm.log) == ({"hp": 10}, True)


def test_a_save_opens_where_its_game_is_not(gaslight, home):
    before = gaslight("start; attack ghoul = 5 / 3").state
    shutil.rmtree(home / "content")
    assert gaslight.reopen().state == before
    assert gaslight.session.take_notices() == []
    assert gaslight("mend 1 = 5 / 6")["Ghoul"]["hp"] == 7
    gaslight.refused("game update", Illegal)


def test_a_changed_file_is_offered_and_taken_only_when_asked(gaslight, write):
    write(f"# A comment changes nothing.\n{GASLIGHT}", "game0")
    assert gaslight("damage ada 1").reopen().session.take_notices() == []
    write(GASLIGHT.replace("/10", "/5") + 'grade.hard = "<roll> < 9"', "game0")
    assert "`game update`" in gaslight.reopen().session.take_notices()[0]
    assert gaslight["Ada"]["max_hp"] == 11
    assert (gaslight("game update")["Ada"]["hp"], gaslight["Ada"]["max_hp"]) == (10, 22)
    assert "(hard)" in gaslight("check ada fight hard = 3").log
    assert (gaslight.reopen().session.take_notices(), gaslight["Ada"]["max_hp"]) == ([], 22)
    assert gaslight("undo; undo")["Ada"]["hp"] == 22


def test_a_save_plays_on_when_its_file_has_become_faulty(gaslight, write):
    write("track = 3", "game0")
    assert "line 1" in gaslight.reopen().session.take_notices()[0]
    gaslight.refused("game update", Refusal)


def test_a_fight_takes_its_game_to_another_process(gaslight):
    fight = gaslight.session.fight
    assert pickle.loads(pickle.dumps(fight)) == fight


def test_the_forecast_plays_a_save_whose_game_is_not_here(gaslight, home, capsys):
    shutil.rmtree(home / "content")
    assert main(["simulate", str(gaslight.session.save.path), "--fights", "20", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["fights"] == 20


def test_kept_characters_come_back_as_they_were(write):
    write()
    before = GM(f"{PAIR}keep ada", ruleset="gaslight", path=Path("a.toml"))["Ada"]
    assert GM("add ada", ruleset="gaslight", path=Path("b.toml"))["Ada"] == before
    assert GM("add ada con=90", ruleset="gaslight", path=Path("c.toml"))["Ada"]["hp"] == 15


def test_an_example_is_copied_to_be_changed_and_never_over_another(home, capsys):
    assert main(["game", "mine", "--from", "sixes"]) == 0
    assert games.load("Mine").ruleset.title == "Mine"
    assert GM(ruleset="mine", path=Path("a.toml")).session.library.faults == ()
    for words in (
        ["mine", "--from", "plain"],
        ["other", "--from", "garou"],
        ["../x", "--from", "plain"],
    ):
        assert main(["game", *words]) == 1
    assert list(games.own()) == ["mine"]


@pytest.mark.parametrize("name", games.examples())
def test_a_shipped_game_is_short_and_fits_the_schema(name):
    text = games.load(name).ruleset.source
    assert text.count("\n") < 60
    jsonschema.validate(tomllib.loads(text), game_file.json_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**tomllib.loads(text), "trak": {}}, game_file.json_schema())


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_demo_is_played_by_go_with_no_rule_bent(name):
    gm = GM.demo(name)
    gm(gm.session.ruleset.example)("start")
    assert [gm("go").warnings for _ in range(25)] == [[]] * 25
    assert any(who.taken for who in gm.session.fight)


def test_the_manuals_game_is_played_as_written(play, request):
    page = (request.config.rootpath / "docs" / "games.md").read_text(encoding="utf-8")
    game, script = re.search(r"```toml\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL).groups()
    assert play(game, script)["Ada"]["tracks"]["sanity"] == 50


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_phone_proposes_the_games_attack_and_is_asked_for_its_roll(name):
    gm = GM.demo(name)
    hero, foe = gm.names[0], gm.names[2]
    gm(f"set {hero} init=999; start").session.asks = True
    table = Evening(gm)
    phone = table.seat(hero)
    phone.propose("Attack", foe)
    table.take()
    assert phone.panel.question and gm.question.text.startswith(f"{hero} attacks {foe}")
