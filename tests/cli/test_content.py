import json

from vaelora_tracker.cli import main


def test_the_library_lists_where_each_entry_is_from_and_what_is_wrong(home, capsys):
    path = home / "content" / "vaelora" / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text('[[creature]]\nname = "Rat"\ndr = 2\n[[weapon]]\ndice = 1', encoding="utf-8")
    assert main(["content", "--json"]) == 0
    out, err = capsys.readouterr()
    entries = {(entry["kind"], entry["name"]): entry for entry in json.loads(out)}
    assert entries["creature", "Rat"]["sheet"] == {"dr": "2"}
    assert (entries["creature", "Rat"]["file"], entries["weapon", "Axe"]["file"]) == (
        str(path),
        None,
    )
    assert f"{path}, line 4" in err
    assert main(["content"]) == 0
    assert any("Rat" in row and "mine.toml" in row for row in capsys.readouterr().out.split("\n"))
