"""Textual's command palette, filled from the verbs' declarations."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider

from vaelora_tracker.language.verb import Verb, Verbs


def command_palette(verbs: Verbs, choose: Callable[[tuple[str, str]], None]) -> CommandPalette:
    """Make the palette. Choosing a verb begins its line in the prompt."""

    def shown(verb: Verb) -> tuple[Text, Callable[[], None]]:
        text = Text.assemble((verb.usage, "bold"), "\n", (verb.help, "not bold"))
        return text, partial(choose, (f"{verb.name} ", ""))

    class VerbProvider(Provider):
        async def discover(self) -> Hits:
            for verb in verbs:
                yield DiscoveryHit(*shown(verb))

        async def search(self, query: str) -> Hits:
            for verb in verbs:
                if all(
                    word in f"{verb.name} {verb.help}".lower() for word in query.lower().split()
                ):
                    is_named = verb.name.startswith(query.lower().strip())
                    yield Hit(1 / len(verb.name) if is_named else 0.01, *shown(verb))

    return CommandPalette([VerbProvider], placeholder="Search the commands by name or meaning")
