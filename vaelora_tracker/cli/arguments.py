"""Declares every command and flag. A handler is `module:function` within this package."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import Any

from vaelora_tracker import __version__
from vaelora_tracker.errors import Refusal

_PARTY = "for an encounter from `prep`: take this save's or group's party"
_PORT = "default: the last one used, at first 8377; 0 is any free port"


class _Ruleset(Action):
    """Finds the game only once one is named, so that `roll` does not wait for the rules to load."""

    def __call__(
        self, parser: ArgumentParser, options: Namespace, name: Any, flag: str | None = None
    ) -> None:
        from vaelora_tracker.storage import games

        if name is None:
            from vaelora_tracker.cli.game import list_games

            parser.exit(list_games())
        try:
            options.ruleset = games.named(name)
        except Refusal as refusal:
            raise ArgumentError(self, str(refusal)) from None


def _between(low: int, high: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 20 and low <= int(text) <= high):
            raise ArgumentTypeError(f"must be a whole number from {low:,} to {high:,}")
        return int(text)

    return whole_number


def _fight(text: str) -> int | str:
    try:
        return "all" if text.lower() == "all" else _between(1, 1_000_000)(text)
    except ArgumentTypeError:
        raise ArgumentTypeError("must be a fight's number, from 1, or `all`") from None


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="vaelora",
        description="A combat tracker for game masters. Alone, it resumes the last save.",
    )
    parser.add_argument("--version", action="version", version=f"vaelora {__version__}")
    parser.set_defaults(handler="screen:resume")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, help: str, flags: str = "") -> ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        sub.set_defaults(handler=handler)
        if "ruleset" in flags:
            help = "the game (default: vaelora); without a name, list them"
            sub.add_argument("--ruleset", nargs="?", action=_Ruleset, metavar="NAME", help=help)
        if "seed" in flags:
            sub.add_argument(
                "--seed", type=_between(0, 2**63 - 1), metavar="N", help="fix the dice"
            )
        if "json" in flags:
            sub.add_argument("--json", action="store_true", help="print JSON")
        return sub

    def save(sub: ArgumentParser, *, optional: bool = False) -> ArgumentParser:
        help = "a save's name or file" + (" (default: the last save)" if optional else "")
        sub.add_argument("save", metavar="NAME|FILE", nargs="?" if optional else None, help=help)
        return sub

    sub = command("demo", "screen:demo", "open a fresh copy of a shipped encounter", "ruleset")
    sub.add_argument(
        "name",
        metavar="NAME",
        nargs="?",
        default="",
        help="a game, or one of its further demos; an unknown name lists those",
    )
    command("new", "screen:new", "start a new save", "ruleset").add_argument("name", metavar="NAME")
    sub = save(command("open", "screen:open_save", "open a save"))
    sub.add_argument("--read-only", action="store_true", help="look, but change nothing")
    command("list", "saves:list_saves", "list the saves", "json")
    for verb in ("rename", "copy"):
        sub = save(command(verb, f"managing:{verb}", f"{verb} a save"))
        sub.add_argument("name", metavar="NEW")
    save(command("delete", "managing:delete", "move a save to the bin"))
    sub = command("restore", "managing:restore", "bring a save back from the bin")
    sub.add_argument("name", metavar="NAME", nargs="?", help="default: list the bin")
    sub = command("prep", "prep:prep", "build an encounter beside a copy of the party", "ruleset")
    sub.add_argument("name", metavar="NAME")
    sub.add_argument("--party", metavar="SAVE", help="take this save's or group's party")

    sub = command("run", "run:run", "play commands without the screen", "ruleset seed json")
    sub.add_argument("script", metavar="SCRIPT", nargs="?", help="default: standard input")
    sub.add_argument("--save", metavar="FILE", help="resume or create this file")
    sub.add_argument("--keep-going", action="store_true", help="go on after a refused line")

    sub = save(command("show", "saves:show", "print a save", "json"), optional=True)
    sub.add_argument("--players", action="store_true", help="only what the players may see")
    sub = command("roll", "dice:roll", "roll dice once", "seed json")
    sub.add_argument("expr", metavar="EXPR", nargs="+", help="such as 7, 7 dr4 or 2d6+3")
    sub = command("odds", "dice:odds", "print a roll's exact distribution", "json")
    sub.add_argument("expr", metavar="EXPR", nargs="+", help="such as 7, 7 vs 5 or 4d6kh3")
    sub = command("content", "content:content", "list the library", "ruleset json")
    sub.add_argument("--schema", action="store_true", help="print a JSON Schema for content files")

    sub = command("game", "game:game", "list the games, check one, or copy one to change it")
    sub.add_argument("name", metavar="NAME", nargs="?", default="", help="default: list them")
    sub.add_argument("--from", dest="example", metavar="EXAMPLE", help="make NAME a copy of this")
    sub.add_argument("--schema", action="store_true", help="print a JSON Schema for game files")

    sub = command("import", "importing:import_file", "read creatures or a party", "ruleset json")
    sub.add_argument("file", metavar="FILE")
    sub.add_argument("--dry-run", action="store_true", help="report, but store nothing")
    sub.add_argument("--encoding", metavar="NAME", help="such as cp1252; default: detected")

    sub = save(command("export", "export:export", "write a fight's log and summary"))
    sub.add_argument("--format", choices=("md", "csv", "story"), help="default: md")
    sub.add_argument("--output", metavar="FILE", default="-", help="default: standard output")
    sub.add_argument("--overwrite", action="store_true", help="replace a file that is there")
    sub.add_argument(
        "--fight", type=_fight, metavar="N|all", help="default: the latest; in a story, all"
    )

    sub = save(command("simulate", "simulate:simulate", "rate an encounter", "seed json"))
    sub.add_argument(
        "--fights",
        type=_between(1, 1_000_000),
        metavar="N",
        help="default: 1,000, or fewer once the rating is sure",
    )
    sub.add_argument("--party", metavar="SAVE", help=_PARTY)
    sub = save(command("tune", "simulate:tune", "bring an encounter to a rating", "seed json"))
    sub.add_argument("rating", metavar="RATING", help="trivial, easy, fair, hard, deadly, hopeless")
    sub.add_argument("--party", metavar="SAVE", help=_PARTY)

    save(command("watch", "players:watch", "draw the players' view here"), optional=True)
    sub = save(command("serve", "players:serve", "serve the players' view"), optional=True)
    sub.add_argument("--port", type=_between(0, 65535), metavar="N", help=_PORT)
    sub.add_argument("--lan", action="store_true", help="open it to the room, behind a secret link")
    sub.add_argument("--new-link", action="store_true", help="as --lan, and shut out the old link")
    return parser
