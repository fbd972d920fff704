import pytest

from tests.disks import PARTY, backups_of, edit, notices, played, resumed
from tests.gm import GM
from vaelora_tracker.errors import Illegal
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import snapshot
from vaelora_tracker.storage.saves.refusals import TooNew, Unreadable
from vaelora_tracker.storage.saves.save import Save

CY = '\n[[combatant]]\nkind = "character"\nname = "Cy"\nside = "pc"\ninit = 1\n'


@pytest.fixture(autouse=True)
def fight(path):
    script = "add Rat dr=2; rule rolls=app; start; n; s bo poison 3 damage=1d6; d ana 2"
    return played(path, f"{PARTY}; {script}").session.fight


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_a_mark_crlf_comments_and_reordered_keys_change_nothing(path, fight):
    edit(path, 'id = 1\nname = "Ana"\n', 'name="Ana"  # our scout\n\n  id = 1\n')
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert Save.open(path).fight == fight


@pytest.mark.parametrize("ruleset", games.BUILT_IN)
def test_a_comment_changes_nothing_while_a_status_lowers_any_key(tmp_path, ruleset):
    gm = GM.demo(ruleset, path=tmp_path / "demo.toml")("start")
    for _ in range(12):
        gm.session.submit("go")
    save, who = gm.session.save, next(iter(gm.session.fight))
    lowered = 0
    for field in gm.session.ruleset.fields:
        lines = (f"set {who.tag} {field.key}-=1", f"status {who.tag} low {field.key}=-9")
        if [gm.session.submit(line).error for line in lines][-1] is None:
            lowered += 1
            commented = save.path.read_bytes() + b"# mine"
            assert snapshot.parse(commented, save.path).fight == save.fight, field.key
    assert lowered


def test_deleting_someone_who_is_in_melee_frees_the_other(tmp_path):
    path = tmp_path / "melee.toml"
    played(path, "add Ana pc init=3 zone=gate; add Rat dr=1 zone=gate; start; n; engage rat")
    text = path.read_text(encoding="utf-8")
    assert "engaged" in text
    path.write_text(text[: text.rindex("[[combatant]]")], encoding="utf-8")
    assert resumed(path)("look ana")["Ana"]["engaged"] == []


def test_an_edit_stands_and_outlives_an_undo_of_something_else(path):
    edit(path, "health = 9", "health = 12")
    gm = resumed(path)
    assert "edited outside" in notices(gm)
    gm("undo").reopen()
    assert (gm["Ana"]["health"], gm["Ana"]["injuries"], notices(gm)) == (12, 0, "")


def test_undo_refuses_a_step_whose_result_was_edited(path):
    edit(path, "injuries = 2", "injuries = 4")
    error = resumed(path).refused("undo", Illegal)
    assert "`d ana 2` no longer fits" in error
    assert "combatant Ana: `injuries` has changed" in error


def test_undo_refuses_to_take_away_someone_whom_an_edit_refers_to(path):
    resumed(path)("add Cy foe init=1").session.save.close()
    edit(path, 'name = "poison"', 'source = 4\nname = "poison"')
    assert "`statuses[1].source` refers to id 4" in resumed(path).refused("undo", Illegal)


def test_undo_refuses_to_bring_back_a_name_that_an_edit_has_taken(path):
    resumed(path)("remove rat").session.save.close()
    edit(path, 'name = "Bo"', 'name = "Rat 1"')
    assert "`name` is the same" in resumed(path).refused("undo", Illegal)


def test_a_combatant_typed_in_gets_an_id_and_a_tag(path):
    append(path, CY + 'statuses = [{ name = "Prone", until = "start" }]')
    gm = resumed(path)
    assert (gm["Cy"]["tag"], gm.statuses("Cy")) == ("c", ["prone"])
    gm("add Di pc init=0; n; n")
    assert (gm.active, gm.statuses("Cy")) == ("Cy", [])
    assert list(gm.session.fight.combatants) == [1, 2, 3, 4, 5]


def test_deleting_a_table_removes_someone_who_has_had_their_turn(path):
    resumed(path)("n").session.save.close()
    head, _, *rest = path.read_text(encoding="utf-8").split("[[combatant]]")
    path.write_text("[[combatant]]".join((head, *rest)), encoding="utf-8")
    gm = resumed(path)
    assert (gm.names, gm.session.fight.passed) == (["Bo", "Rat 1"], (2,))
    assert gm("next round; next round; next round; n").statuses("Bo").count("poison") == 0


def test_whoever_is_given_the_turn_does_not_get_another(path):
    edit(path, "active = 1", "active = 2")
    gm = resumed(path)
    assert gm.active == "Bo"
    assert gm("n").state["phase"] == "simple"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("round = 1", "round = ", ", line 13: invalid value"),
        ("format = 3\n", "", "`format` is missing"),
        ("format = 3", "format = 0", "`format` must be from 1"),
        ("format = 3", 'format = "1"', "`format` must be a whole number"),
        ('"vaelora"', '"vealora"', "`ruleset`: No ruleset is called `vealora`. Did you mean vael"),
        ("step = 8", "step = -8", "`step` must be from 0"),
        ("round = 1", "rund = 1", "[fight]: no key is called `rund`. Did you mean round?"),
        ("round = 1", "round = -1", "[fight]: `round` must be from 0"),
        ("round = 1", "round = 5000000000", "[fight]: `round` must be from 0 to 1,000,000"),
        ("round = 1", "round = 0", '`round` is 0 but `phase` is "turns"'),
        ("round = 1", "round = 1\ncombatants = {}", "[fight] has no `combatants`"),
        ('phase = "turns"', 'phase = "lunch"', '`phase` must be "setup", "start", "turns"'),
        ('phase = "turns"', 'phase = "end"', "`active` is set, but nobody has a turn"),
        ("active = 1", "active = 99", "[fight]: `active` refers to id 99, which no combatant has"),
        ("active = 1", "active = 3", "`active` is Rat 1, who has no place in the order"),
        ("active = 1", "active = 1\ntriggered = 9", "`triggered` refers to id 9"),
        ('rolls = "app"', 'rols = "app"', "no house rule is called `rols`. Did you mean rolls?"),
        ('rolls = "app"', 'rolls = "me"', '`rules.rolls` must be "players", "app" or "table"'),
        ("\nid = 2", "\nid = 1", "combatant Bo: `id` is the same as that of Ana"),
        ("\nid = 2", "\nid = 0", "combatant Bo: `id` must be 1 or more"),
        ('name = "Bo"\n', "", "combatant 2: `name` is missing"),
        ('name = "Bo"', 'name = "ANA"', "combatant ANA: `name` is the same as that of Ana"),
        ('name = "Bo"', 'name = " "', "`name`: A name needs a letter"),
        ('name = "Bo"', f'name = "{"o" * 201}"', "limit of 200 characters"),
        ('name = "Bo"', 'name = "B\\u001b[2J"', "`name` cannot hold the control character U+001B"),
        ('tag = "b"', 'tag = "A"', "combatant Bo: `tag` is the same as that of Ana"),
        ('tag = "b"', 'tag = "7"', "combatant Bo: `tag` must be"),
        ("injuries = 2", 'injuries = "two"', "combatant Ana: `injuries` must be a whole number"),
        ("injuries = 2", "injuries = -2", "combatant Ana: `injuries`: injuries must be 0 or more"),
        ("health = 9", "health = 0", "combatant Ana: `health`: health must be 1 or more"),
        ("health = 9", "might = 5000", "`might`: might is over the limit of 1,000"),
        ("health = 9", "skills = { lore = -1 }", "`skill.lore`: lore must be 0 or more"),
        ("dr = 2", "dr = 0", "combatant Rat 1: `dr`"),
        ("rounds = 3", "rounds = 3000000000", "`statuses[1].rounds` must be from 1 to 10,000"),
        ("owner = 1", "owner = 9", "combatant Bo: `statuses[1].owner` refers to id 9"),
        ('damage = "1d6"', 'damage = "lots"', "combatant Bo: `statuses[1].damage`"),
        ('damage = "1d6"', 'damage = "9999d6"', "1,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_and_the_file_left_alone(path, old, new, fault):
    edit(path, old, new)
    before = path.read_bytes()
    with pytest.raises(Unreadable) as refusal:
        Save.open(path)
    assert str(refusal.value).startswith(str(path))
    assert fault in str(refusal.value)
    assert str(refusal.value).isprintable()
    assert path.read_bytes() == before


def test_more_combatants_than_the_limit_are_refused(path):
    append(path, CY * 998)
    with pytest.raises(Unreadable, match="1,000"):
        Save.open(path)


def test_gear_that_no_library_has_is_welcome(path):
    edit(path, "health = 9", 'weapons = [{ name = "Ladle", dice = 4, traits = ["Greasy"] }]')
    assert "Ladle" in resumed(path)("look ana").log


def test_no_check_for_edits_locks_away_what_was_played(path):
    gm = resumed(path)("d ana 1000000; d ana 1000000").reopen()
    assert gm["Ana"]["injuries"] == 2_000_002


def test_comments_are_backed_up_before_a_step_rewrites_the_file(path):
    append(path, "# the bridge is rotten\n")
    edited = path.read_bytes()
    gm = resumed(path)("look ana; save").reopen()
    assert path.read_bytes() == edited
    gm("n; undo;" * 100 + "n")
    assert [backup.read_bytes() for backup in backups_of(path, "edited")] == [edited]


def test_a_file_cut_short_between_combatants_is_pointed_out(path):
    path.write_bytes(path.read_bytes().rpartition(b"[[combatant]]")[0])
    assert "may have been cut short" in notices(resumed(path))


@pytest.mark.parametrize("news", ["new_key = 1", "not ~ our { toml"])
def test_a_newer_format_is_refused_by_name(path, news):
    edit(path, "format = 3", f"format = 4\n{news}")
    with pytest.raises(TooNew, match="save format 4, which is newer than the format 3"):
        Save.open(path)


def test_only_those_who_changed_are_written_out_again(path, monkeypatch):
    gm = resumed(path)
    written, given = [], snapshot.given
    monkeypatch.setattr(snapshot, "given", lambda who: written.append(who) or given(who))
    gm("d ana 1")
    fight, *people = written
    assert (fight.combatants, [who.name for who in people]) == ({}, ["Ana"])
    assert path.read_bytes() == snapshot.Writer().write(gm.session.save.header, gm.session.fight)
