"""`saves` lists, renames, copies, deletes and restores saves from the prompt."""

from contextlib import closing
from pathlib import Path

from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.text import printable
from vaelora_tracker.errors import Ambiguous, Illegal, Malformed
from vaelora_tracker.language import args
from vaelora_tracker.language.tokens import quote, tokenize, unquote
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.session.state import SessionState
from vaelora_tracker.storage.disk.names import name_of
from vaelora_tracker.storage.saves import catalog, managing
from vaelora_tracker.storage.saves.save import Save

ACTIONS = ("list", "rename", "copy", "delete", "restore")


def _is_open(path: Path, save: Save | None) -> bool:
    return bool(save and save.path and not save.read_only and save.path.resolve() == path.resolve())


def rename(path: Path, name: str, playing: Save | None = None) -> str:
    if playing and _is_open(path, playing):
        target = managing.rename(playing, name)
    else:
        with closing(Save.open(path)) as save:
            target = managing.rename(save, name)
    return f"Renamed {name_of(path.stem)} to {name_of(target.stem)}."


def copy(path: Path, name: str, playing: Save | None = None) -> str:
    if playing and _is_open(path, playing) and playing.problem:
        raise Illegal("The fight is NOT SAVED, so a copy would be behind. Use `save as FILE`.")
    return f"Copied {name_of(path.stem)} to {name_of(managing.copy(path, name).stem)}."


def delete(path: Path, playing: Save | None = None) -> str:
    name = name_of(path.stem)
    if _is_open(path, playing):
        raise Illegal(f"{name} is open here. Open another save first, or leave the tracker.")
    managing.delete(path)
    return f"{name} is in the bin."


def restore(path: Path) -> str:
    old, new = name_of(path.stem), name_of(managing.restore(path).stem)
    return f"{old} is back among the saves{'' if new == old else f', as {new}'}."


def _old_and_new(session: SessionState, how: str, text: str) -> tuple[Path, str]:
    """Read `OLD as NEW`, or `as NEW` for the open save.

    `to` will do, and two words need neither.
    """
    words = [token.raw for token in tokenize(text)]
    usage = f"Usage: saves {how} [NAME] as NEW"
    links = [at for at, word in enumerate(words) if word.lower() == "as"]
    links = links or [at for at, word in enumerate(words) if word.lower() == "to"]
    if len(links) > 1:
        raise Ambiguous(f"Put each name in quotes. {usage}")
    if not links and len(words) == 2:
        words, links = [words[0], "as", words[1]], [1]
    if not links or not words[links[0] + 1 :]:
        raise Malformed(f"The new name is missing. {usage}")
    old, new = (unquote(" ".join(part)) for part in (words[: links[0]], words[links[0] + 1 :]))
    path = catalog.find(old) if old else session.save.path
    if path is None:
        raise Illegal("This fight is not stored. `save as FILE` stores it.")
    return path, new


def saves(session: SessionState, *, how: str = "list", names: str = "") -> None:
    name = unquote(names)
    if how in ("rename", "copy"):
        change = rename if how == "rename" else copy
        lines = [change(*_old_and_new(session, how, names), session.save)]
    elif how == "delete":
        if not name:
            raise Malformed("Delete which? Usage: saves delete NAME")
        path = catalog.find(name)
        way_back = f"`saves restore {quote(name_of(path.stem))}` brings it back."
        lines = [f"{delete(path, session.save)} {way_back}"]
    elif how == "restore" and name:
        lines = [restore(managing.find_in_bin(name))]
    elif how == "restore":
        lines = [f"In the bin: {one.name}: {one.summary}" for one in managing.in_bin()]
        lines = lines or ["The bin is empty."]
    elif name:
        raise Malformed(f"`{name[:60]}` is left over.")
    else:
        lines = [f"{one.name}: {one.summary}" for one in catalog.listing()] or ["No saves yet."]
    session.reply.shown += map(printable, lines)


VERBS = (
    Verb(
        "saves",
        saves,
        "List the saves; rename or copy one, the open one unless you name another; delete one to "
        "the bin, or restore it.",
        (
            args.optional(args.one_of("how", *ACTIONS)),
            args.optional(replace(args.text("names", "NAME as NEW"), read=lambda scope, raw: raw)),
        ),
        example="saves list",
        app=True,
    ),
)
