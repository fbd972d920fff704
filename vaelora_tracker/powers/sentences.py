"""A power in a plain sentence, made from its text."""

import re
from collections.abc import Sequence
from typing import Any

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.effect_words import effects_in_words, ending_in_words
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, listed
from vaelora_tracker.language.tokens import tokenize, unquote
from vaelora_tracker.powers import costs, values
from vaelora_tracker.powers.branches import Branch, Outcome, Question
from vaelora_tracker.powers.text import Power, Step
from vaelora_tracker.powers.triggers import OF_THE_FIGHT, Trigger

_NAMES = {
    "self": "its owner",
    "target": "the target",
    "ally": "that ally",
    "enemies": "each enemy nearby",
    "allies": "each ally nearby",
    "party": "the party",
    "foes": "each foe",
    "all": "everyone",
    "scene": "the scene",
}
_WHOSE = {"ally": "an ally", "enemy": "an enemy", "anyone": "anyone", "other": "someone else"}
_OUTCOMES = {"hit": "a hit", "miss": "a miss", "pass": "a success", "fail": "a failure"}
_MOMENTS = {
    "harmed": "is harmed",
    "healed": "is healed",
    "bloodied": "is bloodied",
    "downs": "downs someone",
}
_OF_A_FAILURE = {"succeed": "it succeeds instead", "retest": "the test is made again"}
_HARM = re.compile(r"<(dealt|taken)( [a-z]+)?([-+][0-9]+)?>")
_TEMPLATES = {
    "attack": "attack {who}{aside}",
    "grapple": "grapple {who}{aside}",
    "challenge": "challenge {who}{aside}",
    "check": "{who} check{s} {rest}",
    "save": "{who} save{s} {rest}",
    "damage": "{who} take{s} {rest} damage",
    "heal": "{who} heal{s} {rest}",
    "drain": "{who} lose{s} {rest} from their maximum",
    "clear": "{who} {be} rid of {rest}",
    "count": "{who} count{s} {rest}",
    "back": "{who} join{s} the fight",
    "out": "{who} leave{s} the fight{aside}",
    "hide": "{who} hide{s}",
    "reveal": "{who} {be} revealed",
}


def describe(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    if power.always:
        return f"Always: {', '.join(effects_in_words(power.always))}."
    terms = ", ".join(_terms(ruleset, who, power))
    steps = "; ".join(_runs_of(ruleset, power.steps, who))
    text = ": ".join(filter(None, (terms, steps)))
    return f"{text[:1].upper()}{text[1:]}{'.' * (text[-1:] not in '.?!')}"


def _terms(ruleset: Ruleset[Any], who: Combatant, power: Power) -> list[str]:
    terms = [listed([_trigger(trigger, who) for trigger in power.triggers], "or")]
    terms += costs.in_words(ruleset, who, costs.price(ruleset, who, power))
    if power.limit is not None:
        times = (
            "once" if power.limit == 1 else "twice" if power.limit == 2 else f"{power.limit} times"
        )
        terms.append(f"{times} a {power.per}" if power.per else counted(power.limit, "use"))
    said = {
        "free": power.free,
        f"cooldown {counted(power.cooldown, 'round')}": power.cooldown,
        f"recharges on {power.recharge}+": power.recharge,
        "concentration": power.concentration,
        "magic": power.magic,
        "if taken": power.triggers and power.is_offer,
        "switched off": power.mode == "off",
    }
    return [term for term in (*terms, *(text for text, holds in said.items() if holds)) if term]


def _trigger(trigger: Trigger, who: Combatant) -> str:
    if trigger.opens_fight:
        return "when the fight starts"
    if trigger.when in OF_THE_FIGHT:
        return f"in round {trigger.round}" if trigger.round else f"when each {trigger.when}"
    subject = _WHOSE.get(trigger.whose, who.name)
    if trigger.when.startswith("turn"):
        return f"when {subject}'s {trigger.when}"
    only = trigger.only and f" ({filters.in_words(trigger.only)})"
    return f"when {subject} {_MOMENTS.get(trigger.when, trigger.when)}{only}"


def _runs_of(ruleset: Ruleset[Any], steps: Sequence[Step], who: Combatant) -> list[str]:
    """A step that is repeated is said once."""
    runs: list[tuple[Step, int]] = []
    for step in steps:
        runs.append((step, runs.pop()[1] + 1 if runs and runs[-1][0] == step else 1))
    return [step_in_words(ruleset, step, who) + f" ×{n}" * (n > 1) for step, n in runs]


def step_in_words(ruleset: Ruleset[Any], step: Step, who: Combatant) -> str:
    step = step._replace(line=values.as_known(ruleset, who, step.line))
    text = _command(step, who).replace(" of self's ", f" of {who.name}'s ")
    text = _HARM.sub(lambda found: f"(the{found[2] or ''} damage {found[1]}{found[3] or ''})", text)
    return ", ".join((*(_branch(branch, who) for branch in step.branches), text))


def _branch(branch: Branch, who: Combatant) -> str:
    if isinstance(branch, Outcome):
        return f"on {_OUTCOMES[branch.word]}{f' by {branch.margin} or more' * bool(branch.margin)}"
    if isinstance(branch, Question):
        return f"on a {'no' if branch.negated else 'yes'} to “{branch.text}”"
    state = f"is {branch.state}" if branch.least is None else f"has {branch.least} {branch.state}"
    subject = "the foes' side" if branch.subject == "foes" else _name(branch.subject, who)
    return f"{'unless' if branch.negated else 'if'} {subject} {state}"


def _name(word: str, who: Combatant) -> str:
    names = [part.strip() for part in unquote(word).split(",")]
    known = _NAMES | {"self": who.name}
    return listed(
        [known.get(n.lower(), f"everyone in {n[1:]}" if n[:1] == "@" else n) for n in names]
    )


def _command(step: Step, who: Combatant) -> str:
    verb, _, rest = step.line.partition(" ")
    if verb == "say":
        return unquote(rest)
    if verb in _OF_A_FAILURE:
        return _OF_A_FAILURE[verb]
    if verb == "like":
        return f"{unquote(rest)}, played by hand"
    tokens = tokenize(rest, partial=True)
    if not tokens or (verb not in _TEMPLATES and verb != "status"):
        return unquote(step.line)
    subject = _name(tokens[0].raw, who)
    s, be = ("", "are") if "," in tokens[0].raw else ("s", "is")
    words = " ".join(unquote(token.raw) for token in tokens[1:] if not token.setting)
    keys = {token.setting[0]: unquote(token.setting[1]) for token in tokens[1:] if token.setting}
    if verb == "status":
        return f"{subject} gain{s} {_status(words, keys)}"
    if (verb, words) == ("clear", "any"):
        words = "one status"
    words = re.sub(
        r"\b(d[cr])([0-9]+|<.*?>)", lambda found: f"against {found[1].upper()} {found[2]}", words
    )
    more = [_key(key, value) for key, value in keys.items()]
    aside = ", ".join(filter(None, (words, *more)))
    rest = words + (f" ({', '.join(more)})" if more else "")
    aside = aside and f" ({aside})"
    return _TEMPLATES[verb].format(who=subject, rest=rest, aside=aside, s=s, be=be).strip()


def _key(key: str, value: str) -> str:
    if key == "pool":
        return f"{value} dice" if value.isdigit() else f"rolling {value}"
    return {"damage": f"{value} damage", "type": value}.get(key, f"{key} {value}")


def _status(words: str, keys: dict[str, str]) -> str:
    words = words.removesuffix(" secret")
    name, _, rounds = words.rpartition(" ")
    text = f"{name} for {counted(int(rounds), 'round')}" if name and rounds.isdigit() else words
    if until := keys.pop("until", ""):
        text += f" {listed([ending_in_words(one.strip()) for one in until.split(',')], 'or')}"
    keys.pop("from", None)
    return f"{text} ({', '.join(effects_in_words(keys))})" if keys else text
