"""Install a wheel or a `git+` address into a clean environment, and play each demo from elsewhere.

Run it with the checkout's environment, which has the tests' terminal driver.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.terminal import Terminal
from vaelora_tracker.systems import NAMES


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        programs = Path(folder, "environment", "bin")
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        install = [programs / "pip", "--disable-pip-version-check", "-q", "install", source]
        subprocess.run(install, check=True)
        vaelora, home = str(programs / "vaelora"), {"VAELORA_HOME": f"{folder}/home"}
        for ruleset in NAMES:
            with Terminal([vaelora, "demo", "--ruleset", ruleset], env=home, cwd=folder) as screen:
                screen.expect("Roster")
                screen.send("rule rolls=app\rstart\r")
                screen.expect("Round 1")
            print(f"The {ruleset} demo runs.")
        with Terminal([vaelora, "serve", "--port", "0"], env=home, cwd=folder) as screen:
            screen.expect("http://")
        print("The players' page is served.")


if __name__ == "__main__":
    main(sys.argv[1])
