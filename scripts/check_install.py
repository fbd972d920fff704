"""Install a wheel or a `git+` address into a clean environment, and play each demo from elsewhere.

Run it with the checkout's environment, which has the tests' terminal driver.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from argparse import ArgumentParser
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.terminal import Terminal
from vaelora_tracker.storage.games import BUILT_IN

ROOT = Path(__file__).resolve().parent.parent
FILES = {
    "party.csv": (
        "name;hp;ac;note\nЛеший;12;13;Живёт в старом лесу и водит кругами\n".encode("cp1251"),
        "Леший",
    ),
    "note.md": (b"# Bog\n\n```statblock\nname: Bog Imp\nac: 12\nhp: 9\n```\n", "Bog Imp"),
    "club.xml": (
        b"<compendium><monster><name>Eel</name><ac>11</ac><hp>5</hp></monster></compendium>",
        "Eel",
    ),
}
"""Files to import, each with the name of a creature in it."""


def lowest_versions() -> list[str]:
    """Return a pin for each dependency, at the lower bound that pyproject.toml gives it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", one) for one in project["dependencies"]]


def check_screens(vaelora: str, home: dict[str, str], folder: str) -> None:
    for ruleset in BUILT_IN:
        with Terminal([vaelora, "demo", "--ruleset", ruleset], env=home, cwd=folder) as screen:
            screen.expect("Roster")
            screen.send("rule rolls=app\rstart\r")
            screen.expect("Round 1")
        print(f"The {ruleset} demo runs.")
    with Terminal([vaelora, "serve", "--port", "0"], env=home, cwd=folder) as screen:
        screen.expect("http://")
    print("The players' page is served.")


def check_commands(vaelora: str, home: dict[str, str], folder: str) -> None:
    """Run a command through each library that the screens do not need."""

    def expect(text: str, *arguments: str, typed: str = "") -> None:
        done = subprocess.run(
            [vaelora, *arguments],
            input=typed,
            env=os.environ | home,
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
        )
        if text not in done.stdout + done.stderr or "Traceback" in done.stderr:
            sys.exit(f"`vaelora {' '.join(arguments)}` lacks `{text}`:\n{done.stdout}{done.stderr}")

    for name, (content, creature) in FILES.items():
        Path(folder, name).write_bytes(content)
        expect(creature, "import", name, "--ruleset", "vala")
    Path(folder, "empty.xlsx").write_bytes(b"PK\x05\x06" + bytes(18))
    expect("empty.xlsx", "import", "empty.xlsx")
    expect("$defs", "content", "--schema")
    expect("Did you mean might", "run", "--save", "a.toml", typed="add Ana pc\nset ana mihgt=2")
    expect("Added Ana", "export", "a.toml")
    print("Files are imported, saved and exported.")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a wheel, or a git+ address")
    parser.add_argument("--lowest", action="store_true", help="with each dependency at its lowest")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "environment", "bin")
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        pip = [programs / "pip", "--disable-pip-version-check", "-q", "install", options.source]
        subprocess.run([*pip, *(lowest_versions() if options.lowest else ())], check=True)
        home = {"VAELORA_HOME": f"{folder}/home"}
        check_screens(str(programs / "vaelora"), home, folder)
        check_commands(str(programs / "vaelora"), home, folder)


if __name__ == "__main__":
    main()
