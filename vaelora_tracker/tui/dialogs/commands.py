"""Textual's command palette, filled from the verbs' declarations."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider

from vaelora_tracker.commands.verb import Verb, Verbs


def _entry(verb: Verb) -> Text:
    return Text.assemble((verb.usage, "bold"), "\n", (verb.help, "not bold"))


def command_palette(verbs: Verbs, choose: Callable[[tuple[str, str]], None]) -> CommandPalette:
    """Choosing a verb begins its line in the prompt, where the preview says what it would do."""

    class VerbProvider(Provider):
        async def discover(self) -> Hits:
            for verb in verbs:
                yield DiscoveryHit(_entry(verb), partial(choose, (f"{verb.name} ", "")))

        async def search(self, query: str) -> Hits:
            words = query.lower().split()
            for verb in verbs:
                if all(word in f"{verb.name} {verb.help}".lower() for word in words):
                    is_named = verb.name.startswith(query.lower().strip())
                    score = len(query) / (len(query) + len(verb.name)) if is_named else 0.01
                    yield Hit(score, _entry(verb), partial(choose, (f"{verb.name} ", "")))

    return CommandPalette([VerbProvider], placeholder="Search the commands by name or meaning")
