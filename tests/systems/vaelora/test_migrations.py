"""Combatants from the older formats of save."""

from tests.gm import GM
from vaelora_tracker.storage.saves import snapshot

OLD = b"""format = 1
ruleset = "vaelora"
fight = { round = 1, phase = "start", last_id = 1 }

[[combatant]]
id = 1
name = "Ana"
tag = "a"
kind = "character"
statuses = [
  { name = "bleeding out", count = 2 },
  { name = "stunned", count = 2 },
  { name = "unconscious", count = 4 },
  { name = "corrupted", count = 3 },
]
"""


def test_countdowns_minutes_and_stacks_go_on_as_they_stood(tmp_path):
    gm = GM(fight=snapshot.parse(OLD, tmp_path / "old.toml").fight)("next round")
    labels = list(map(gm.session.ruleset.status_label, gm.session.fight[1].statuses))
    assert labels == ["bleeding out 1", "stunned", "unconscious 4 min", "corrupted ×3"]
    assert gm("next round")["Ana"]["state"] == "dead"
    assert gm.statuses("Ana") == ["corrupted"]


FORMAT_2 = b"""format = 2
ruleset = "vaelora"
fight = { round = 1, phase = "start", last_id = 2 }

[[combatant]]
id = 1
name = "Ana"
tag = "a"
kind = "character"
skills = { archery = 3, ranged = 1, dodge = 2, stealth = 1 }

[[combatant]]
id = 2
name = "Wisp 1"
tag = "w1"
kind = "simple"
contacts = [{ who = 1, round = 1 }]
"""


def test_the_current_editions_skills_become_ours(tmp_path):
    fight = snapshot.parse(FORMAT_2, tmp_path / "old.toml").fight
    assert fight[1].skills == {"ranged": 3, "evasion": 2, "stealth": 1}
    assert fight[2].name == "Wisp 1"
