from pathlib import Path

import pytest

from vaelora_tracker.storage.settings.config import load_settings


@pytest.fixture
def configure(home):
    home.mkdir()
    return lambda text: (home / "config.toml").write_text(text, encoding="utf-8")


def test_each_fault_has_its_line_and_costs_only_itself(configure):
    configure('Theme = "Light"\nsize = 3\n[keys]\nundo = "u"\nNext = "F5"\nnxt = 4\n')
    settings = load_settings()
    assert (settings.theme, settings.keys["f5"]) == ("light", "next")
    assert settings.keys["ctrl+z"] == "undo"
    places = sorted(fault.split(", ")[1].split(": ")[:2] for fault in settings.faults)
    assert places == [["line 2", "size"], ["line 4", "keys.undo"], ["line 6", "keys.nxt"]]
    assert load_settings() == settings


def test_a_format_1_sample_keeps_its_keys_though_newer_actions_default_to_them(configure):
    sample = Path(__file__).parents[2] / "samples" / "settings-1" / "config.toml"
    configure(sample.read_text(encoding="utf-8"))
    settings = load_settings()
    assert (settings.theme, list(settings.faults)) == ("light", [])
    chosen = {"f5": "next", "ctrl+p": "browse", "ctrl+t": "edit", "ctrl+g": "saves"}
    assert chosen.items() <= settings.keys.items()
    assert "quit" not in settings.keys.values()
