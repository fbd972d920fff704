"""Every ruleset that can be played: the systems in Python, and the games that are files.

A game file is `content/NAME/game.toml`, in the user's data folder or among the shipped content.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from vaelora_tracker import systems
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold, printable, suggest
from vaelora_tracker.errors import Illegal, Refusal, Unknown
from vaelora_tracker.language.step import System
from vaelora_tracker.storage.disk import files
from vaelora_tracker.storage.settings import folders

FILE = "game.toml"
DEFAULT = systems.DEFAULT
PLAIN = "plain"
BUILT_IN = tuple(dict.fromkeys((*systems.NAMES, PLAIN)))
"""Those that come ready to play, as against the examples that are there to be copied."""

_READ: dict[tuple[str, str], System] = {}
"""Each game that has been read, by its name and its whole text."""


def _files_in(root: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    with suppress(OSError):
        for folder in sorted(root.iterdir()):
            with suppress(OSError):
                paths = (path for path in folder.iterdir() if path.name.lower() == FILE)
                if not folder.name.startswith(".") and (path := next(paths, None)):
                    found[folder.name] = path
    return found


def examples() -> dict[str, Path]:
    """Return the shipped game files, by name."""
    return _files_in(folders.shipped("content"))


def own() -> dict[str, Path]:
    """Return the user's game files, by name."""
    return _files_in(folders.content())


def names() -> tuple[str, ...]:
    """Return every name that `--ruleset` takes, those of faulty files too."""
    found: dict[str, str] = {}
    for name in (*BUILT_IN, *own(), *examples()):
        found.setdefault(fold(name), name)
    return tuple(found.values())


def playable() -> list[str]:
    """Return the names of those that load."""
    found = []
    for name in names():
        with suppress(Refusal):
            if name not in BUILT_IN or path_of(name):
                load(name)
            found.append(name)
    return found


def named(word: str) -> str:
    """Return the name of the ruleset that a word means, in any letter case."""
    known = {fold(name): name for name in names()}
    if fold(word) not in known:
        near = suggest(word, known.values()) or " `vaelora game` lists them."
        raise Unknown(printable(f"No ruleset is called `{word[:60]}`.{near}"))
    return known[fold(word)]


def path_of(name: str) -> Path | None:
    """Return a game's file. The user's takes the place of a shipped one."""
    paths = {fold(other): path for other, path in (*examples().items(), *own().items())}
    return None if name in systems.NAMES else paths.get(fold(name))


def load(name: str, source: str = "") -> System:
    """Return a ruleset. With a `source`, such as a save's copy of its game, no file is read."""
    if name in systems.NAMES:
        return systems.load(name)
    if source:
        return _read(name, source, "its copy of the game")
    name = named(name)
    path = path_of(name)
    return _read(name, _text_of(path), path) if path else systems.load(name)


def _text_of(path: Path) -> str:
    return files.read_text(path, "utf-8" if path in examples().values() else "")


def _read(name: str, text: str, where: object) -> System:
    if (name, text) not in _READ:
        # Reading loads the rules of game files, for which the other systems need not wait.
        from vaelora_tracker.storage import game_file

        _READ[name, text] = game_file.read(name, text, where)
    return _READ[name, text]


def faults() -> list[str]:
    """Return what is wrong with each of the user's game files that cannot be played."""
    found = []
    for name, path in own().items():
        try:
            if fold(name) in map(fold, systems.NAMES):
                raise Illegal(f"{path} is not read: {name} is built in. Rename its folder.")
            load(name)
        except Refusal as refusal:
            found.append(printable(str(refusal)))
    return found


def newer(ruleset: Ruleset[Any]) -> System | None:
    """Return the game as its file now has it, if that is not the version in play."""
    if not (ruleset.source and path_of(ruleset.name)):
        return None
    now = load(ruleset.name)
    is_same = _rules_in(now.ruleset.source) == _rules_in(ruleset.source)
    return None if is_same else now


def _rules_in(text: str) -> str:
    """Return a game's text without its comments and layout."""
    return repr(files.parse_toml(text, FILE))


def notice(ruleset: Ruleset[Any]) -> str:
    """Return what the GM should hear on opening a save of this game; usually nothing."""
    try:
        if newer(ruleset) is None:
            return ""
    except Refusal as refusal:
        return printable(f"{refusal} This save plays on by its own copy of the game.")
    return printable(
        f"The file of {ruleset.title} is not the version that this save carries. "
        "`game update` takes the file's; until then nothing changes."
    )
