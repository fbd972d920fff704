import json
import subprocess
import sys

import pytest

from vaelora_tracker import __version__
from vaelora_tracker.cli import main


def test_a_seeded_roll_repeats(capsys):
    for _ in range(2):
        assert main(["roll", "7", "--seed", "3", "--json"]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first == second
    assert (first["dice"], first["total"], len(first["faces"])) == (7, None, 7)
    assert first["successes"] == sum(face >= 5 for face in first["faces"])


def test_odds_as_json_and_as_bars(capsys):
    main(["odds", "2", "dr1", "--json"])
    data = json.loads(capsys.readouterr().out)
    assert data["distribution"] == pytest.approx({"0": 4 / 9, "1": 4 / 9, "2": 1 / 9})
    assert data["chance"] == pytest.approx(5 / 9)
    main(["odds", "2 dr1"])
    out = capsys.readouterr().out
    assert "11.11%" in out and "█" * 40 in out and "Chance to reach 1: 55.56%" in out


def test_a_repeat_lists_every_roll_beside_the_keys_of_the_first(capsys):
    main(["roll", "3#1d100<=45", "--seed", "1", "--json"])
    data = json.loads(capsys.readouterr().out)
    assert [roll["success"] for roll in data["rolls"]] == [r["total"] <= 45 for r in data["rolls"]]
    assert len(data["rolls"]) == 3 and data["total"] == data["rolls"][0]["total"]


def test_odds_list_only_the_totals_that_can_come_up(capsys):
    main(["odds", "1d4*100"])
    rows = capsys.readouterr().out.splitlines()[2:]
    assert [row.split()[0] for row in rows] == ["100", "200", "300", "400"]


def test_refused_input_is_status_1_and_wrong_usage_is_2(capsys):
    assert main(["roll", "2", "banana"]) == 1
    assert "banana" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        main(["roll"])


def test_the_version_is_printed(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"vaelora {__version__}\n"


def test_a_roll_imports_no_heavy_library():
    code = (
        "from vaelora_tracker.cli import main; import sys; main(['roll', '7']); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    modules = set(done.stdout.decode().split())
    assert "vaelora_tracker.dice.rolling" in modules
    assert not modules & {"pydantic", "textual", "rich"}
