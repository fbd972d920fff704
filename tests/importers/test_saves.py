"""A save, loaded as a file of creatures."""

from tests.gm import GM


def test_a_save_brings_its_map_and_its_foes_zones(tmp_path):
    path = tmp_path / "gate.toml"
    GM("map gate yard; add Ogre health=9 zone=yard", path=path).session.save.close()
    gm = GM(f"load {path}")
    assert (gm.state["map"], gm["Ogre"]["zone"]) == ([["gate", "yard"]], "yard")
