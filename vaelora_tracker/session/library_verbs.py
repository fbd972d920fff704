from vaelora_tracker.commands.verb import Verb

VERBS: tuple[Verb, ...] = ()
