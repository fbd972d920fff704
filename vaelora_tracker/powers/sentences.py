"""Reads a power back in plain words: as a whole sentence, or as one short line."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.effect_words import effects_in_words, ending_in_words
from vaelora_tracker.engine.fight import Combatant, Fight, Status
from vaelora_tracker.engine.library import Library
from vaelora_tracker.engine.probe import probe
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import counted, fold, listed, matches
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.action import Action, Selector, read_action, read_selectors
from vaelora_tracker.language.tokens import items, unquote
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.powers import costs, counters, values
from vaelora_tracker.powers.outline import StepOutline, outline_of
from vaelora_tracker.powers.text import (
    OF_THE_FIGHT,
    Branch,
    Chosen,
    Comparison,
    Marked,
    Power,
    Result,
    State,
    Trigger,
    YesNo,
    read_power,
)

Known = Mapping[str, int]
"""The values that can be given as numbers, beside those of the sheet."""

_NAMES = {
    "target": "the target",
    "ally": "that ally",
    "another": "someone else",
    "enemies": "each enemy nearby",
    "allies": "each ally nearby",
    "engaged": "everyone in melee with {owner}",
    "around": "everyone beside the target",
    "party": "the party",
    "foes": "each foe",
    "all": "everyone",
    "scene": "the scene",
    "self": "{owner}",
}
_WHOSE = {"ally": "an ally", "enemy": "an enemy", "anyone": "anyone", "other": "someone else"}
_RESULTS = {"hit": "a hit", "miss": "a miss", "pass": "a success", "fail": "a failure"}
_MOMENTS = {
    "harmed": "is harmed",
    "healed": "is healed",
    "bloodied": "is bloodied",
    "downs": "downs someone",
    "uses": "uses a power",
}
_EDGES = {"adv": "advantage", "dis": "disadvantage"}
_SIGNS = {"<": "under", "<=": "at most", "=": "just", ">=": "at least", ">": "over"}
_DIFFICULTY = re.compile(r"(d[cr])([0-9⟨].*)", re.IGNORECASE)
_GAP = "\N{SYMBOL FOR SPACE}"
"""Stands for the spaces in a value's words, which keeps it one word of its action."""
_WORDED = re.compile(r"(\S?)⟨([^⟩]*)⟩(/2(?![0-9]))?(?=(\S?))")
"""A value in words, with what stands just before and after it."""


def describe(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    """Returns all that a power does, as one sentence or two."""
    return _sentence(_clauses(ruleset, who, power))


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text[-1:] in '.?!' else '.'}"


def _clauses(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    lasting = ", ".join(_effects(ruleset, who, power.always))
    if power.is_passive:
        return f"{_limit(power) or 'always'}: {lasting}"
    known = _slot_of(ruleset, who, power)
    steps, earlier = "", None
    for _, same in groupby(outline_of(ruleset, power).steps, lambda step: step.step):
        step, *others = same
        goes_on = bool(step.step.branches) and step.step.branches == earlier
        text = step_in_words(ruleset, step, who, known, with_branches=not goes_on)
        steps += (steps and (", and " if goes_on else "; ")) + text
        steps += f" ×{len(others) + 1}" if others else ""
        earlier = None if step.is_test or step.is_told else step.step.branches
    text = ": ".join(filter(None, (", ".join(_terms(ruleset, who, power)), steps)))
    return f"always {lasting}. {_sentence(text)}" if lasting else text


def _slot_of(ruleset: Ruleset[Any], who: Combatant, power: Power) -> Known:
    level = costs.slot_level(costs.price(ruleset, who, power))
    return {"slot": level} if level else {}


def brief(ruleset: Ruleset[Any], who: Combatant, power: Power) -> str:
    """Returns one short line: when it fires or what it costs, and the gist of what it does."""
    if power.is_passive:
        return ", ".join(_effects(ruleset, who, power.always))
    known = _slot_of(ruleset, who, power)
    gists = [_gist(ruleset, who, step, known) for step in outline_of(ruleset, power).steps]
    runs = [(gist, len(list(same))) for gist, same in groupby(filter(None, gists))]
    what = ", ".join(f"{gist} ×{times}" if times > 1 else gist for gist, times in runs)
    price = costs.in_words(ruleset, who, power.costs)
    when = [_short_trigger(trigger) for trigger in power.triggers[:1]]
    terms = ", ".join(filter(None, (*when, *price, _limit(power), *_waits(power))))
    return ": ".join(filter(None, (terms, what or "played by hand")))


def _short_trigger(trigger: Trigger) -> str:
    if trigger.when in OF_THE_FIGHT:
        return _trigger(trigger, "")
    whose = "" if trigger.whose == "own" else f"{trigger.whose} "
    return f"when {whose}{trigger.when}".replace("when is ", "when ")


def _gist(ruleset: Ruleset[Any], who: Combatant, step: StepOutline, known: Known) -> str:
    action = read_action(_with_values_in_words(ruleset, who, str(step.action), known))
    if step.is_told:
        return ""
    if step.verb.name == "status":
        return step.status
    words = [unquote(word) for word in action.bare_words[1 if step.who else 0 :]]
    if step.verb.name == "use":
        return unquote(action.words[0])
    if step.verb.test:
        tested = words[:1] if words and words[0][:1].isalpha() else []
        words = [*tested, step.verb.name, action.keys.get("damage", "")]
    elif step.verb.name == "damage":
        words.append("damage")
    elif step.verb.name == "heal" or not step.verb.sentence:
        words = [step.verb.name, *words[:2]]
    else:
        words = [_action(ruleset, step.verb, action, who)]
    return _finished(" ".join(filter(None, words)))


# Terms


def _terms(ruleset: Ruleset[Any], who: Combatant, power: Power) -> list[str]:
    first, *others = [_trigger(trigger, who.name) for trigger in power.triggers] or [""]
    opening = f"when {who.name} "
    others = [one.removeprefix(opening) if first.startswith(opening) else one for one in others]
    terms = [listed([first, *others], "or")]
    terms += costs.in_words(ruleset, who, costs.price(ruleset, who, power))
    said = {
        "free": power.free,
        **dict.fromkeys(_waits(power), True),
        "concentration": power.concentration,
        "magic": power.magic,
        "if taken": power.triggers and power.is_offer,
        "switched off": power.mode == "off",
    }
    return list(filter(None, (*terms, _limit(power), *(t for t, holds in said.items() if holds))))


def _limit(power: Power) -> str:
    if power.limit is None:
        return ""
    times = {1: "once", 2: "twice"}.get(power.limit, f"{power.limit} times")
    if power.per == "rest":
        return f"{times} between rests"
    return f"{times} a {power.per}" if power.per else counted(power.limit, "use")


def _waits(power: Power) -> list[str]:
    waits = [f"recharges on {power.recharge}+"] if power.recharge else []
    if dice := power.cooldown:
        rounds = f"{dice} rounds" if dice.groups else counted(dice.modifier, "round")
        waits.insert(0, f"cooldown {rounds}")
    return waits


def _trigger(trigger: Trigger, owner: str) -> str:
    if trigger.opens_fight:
        return "when the fight starts"
    if trigger.when == "lair acts":
        return "when the lair acts"
    if trigger.when in OF_THE_FIGHT:
        return f"in round {trigger.round}" if trigger.round else f"when each {trigger.when}"
    subject = _WHOSE.get(trigger.whose, owner)
    if trigger.is_timed:
        return f"when {subject}'s {trigger.when}"
    only = trigger.only and f" ({filters.in_words(trigger.only)})"
    return f"when {subject} {_MOMENTS.get(trigger.when, trigger.when)}{only}"


# Steps


def step_in_words(
    ruleset: Ruleset[Any],
    step: StepOutline,
    who: Combatant,
    known: Known,
    *,
    with_branches: bool = True,
) -> str:
    def worded(text: str) -> str:
        return _with_values_in_words(ruleset, who, text, known)

    text = _action(ruleset, step.verb, read_action(worded(str(step.action))), who)
    if step.step.times:
        text += f", {worded(step.step.times)} times in all"
    branches = [worded(_branch(branch, who)) for branch in step.step.branches]
    return _finished(", ".join((*branches, text)) if with_branches else text)


def _finished(text: str) -> str:
    """Drops the brackets round a value in words, unless it is arithmetic or part of dice."""

    def plain(found: re.Match[str]) -> str:
        before, words, half, after = found.groups()
        is_apart = before in ("", "(") and after in ("", ")", ",", ".")
        if is_apart and not re.search("[+−×/]", words):
            return f"{before}half {words}" if half else before + words
        return f"{before}({words}){half or ''}"

    return _WORDED.sub(plain, text).replace(_GAP, " ")


def _with_values_in_words(ruleset: Ruleset[Any], who: Combatant, text: str, known: Known) -> str:
    """Writes each value as its number, where that is known now, and else in words."""

    def now(name: str) -> str:
        if name in known:
            return str(known[name])
        if name in values.OF_A_USE or counters.find(who, name, whole=True):
            return ""
        try:
            return values.on_sheet(ruleset, who, name)
        except Refusal:
            return ""

    def write(formula: values.ValueExpression) -> str:
        texts = {name: now(name) for name in formula.names}
        if all(text.lstrip("+-").isdigit() for text in texts.values()):
            try:
                return str(formula.value({name: int(text) for name, text in texts.items()}))
            except Refusal:
                pass
        if texts.get(formula.text.lower()):
            return texts[formula.text.lower()]
        said = formula.written_with(lambda name: texts[name] or _value_name(ruleset, name))
        said = re.sub(r" *([-+*/]) *", r" \1 ", said).replace("*", "×").replace("-", "−")
        said = said.replace("min(", "the lesser of (").replace("max(", "the greater of (")
        return f"⟨{said.replace(',', ' and ')}⟩".replace(" ", _GAP)

    return values.rewritten(text, write)


def _value_name(ruleset: Ruleset[Any], name: str) -> str:
    word, _, rest = name.replace("_", " ").partition(" ")
    if word in ("dealt", "taken") and rest:
        return f"the {rest} damage {word}"
    if word == "target" and rest:
        return f"the target's {rest}"
    if name in ruleset.marks:
        return f"the {name.capitalize()} die's face"
    return values.OF_A_USE.get(name) or f"their {re.sub('[_.]', ' ', name)}"


def _branch(branch: Branch, who: Combatant) -> str:
    if isinstance(branch, Result):
        return f"on {_RESULTS[branch.word]}" + (
            f" by {branch.margin} or more" if branch.margin else ""
        )
    if isinstance(branch, YesNo):
        return f"on a {'no' if branch.negated else 'yes'} to “{branch.text}”"
    return f"{'unless' if branch.negated else 'if'} {_condition(branch, who)}"


def _condition(branch: Marked | Comparison | Chosen | State, who: Combatant) -> str:
    match branch:
        case Marked():
            return f"the roll comes up {branch.mark.capitalize()}"
        case Comparison():
            return f"{branch.left} is {_SIGNS[branch.sign]} {branch.right}"
        case Chosen():
            return f"{branch.word} is chosen"
        case State(subject="roll"):
            return f"the roll has {_EDGES.get(branch.state, branch.state)}"
    subject = "the foes' side" if branch.subject == "foes" else _names(branch.subject, who)
    if branch.is_flanking:
        return f"an ally is beside {subject}"
    if branch.least is None:
        return f"{subject} is {branch.state}"
    return f"{subject} has {branch.least} {branch.state}"


def _names(word: str, who: Combatant) -> str:
    return listed([_name(one, who) for one in read_selectors(word)])


def _name(selector: Selector, who: Combatant) -> str:
    if selector.kind == "zone":
        return f"everyone in {selector.word[1:]}"
    group, colon, most = selector.word.partition(":")
    if colon and fold(group) in _NAMES:
        return (
            f"each of up to {most} {group}"
            if most.isdigit()
            else f"each of as many {group} as {most}"
        )
    return _NAMES.get(selector.kind, selector.word).replace("{owner}", who.name)


def _action(ruleset: Ruleset[Any], verb: Verb, action: Action, who: Combatant) -> str:
    if verb.name == "use":
        name, *others = action.words
        on = f" on {_names(others[0], who)}" if others else ""
        return f"use {unquote(name)}{on}"
    words = list(action.bare_words)
    takes_who = bool(verb.args and (verb.args[0].is_who or verb.args[0].name == "who") and words)
    aimed = words.pop(0) if takes_who else "self"
    subject = _names(aimed, who)
    s, be = ("", "are") if len(items(aimed)) > 1 else ("s", "is")
    if verb.name == "status":
        return f"{subject} gain{s} {_status(ruleset, who, words, action.keys)}"
    if verb.name == "clear" and words == ["any"]:
        words = ["one status"]
    if callable(verb.sentence):
        template, words = verb.sentence(action), []
    else:
        template = verb.sentence or _usual_sentence(verb, takes_who)
    is_whole = callable(verb.sentence) or "{text}" in template or "{options}" in template
    said, asides = ("", []) if is_whole else _arguments(verb, words, action.keys, who)
    if said.startswith("⟨") and "{what} damage" in template:
        amount, _, type = said.partition(" ")
        template, said = template.replace(" damage", ""), f"{type} damage equal to {amount}".strip()
    if "{what}" not in template:
        asides.insert(0, said)
    parts = {"who": subject, "what": said, "s": s, "be": be, "text": unquote(action.text)}
    parts["options"] = listed(items(action.text), "or")
    text = re.sub(r"\{(\w+)\}", lambda found: parts.get(found[1], found[0]), template)
    aside = ", ".join(filter(None, asides))
    return f"{text.strip()} ({aside})" if aside else text.strip()


def _usual_sentence(verb: Verb, takes_who: bool) -> str:
    if verb.test == "check":
        return f"{{who}} {verb.name}{{s}} {{what}}"
    return f"{verb.name} {{who}}" if takes_who else f"{verb.name} {{what}}"


def _arguments(
    verb: Verb, words: Sequence[str], keys: Mapping[str, str], who: Combatant
) -> tuple[str, list[str]]:
    """Returns the words that go in the sentence, and the phrases for brackets after it."""
    said, asides = [], []
    for word in words:
        arg = next((arg for arg in verb.args if arg.is_word and arg.fits(word)), None)
        if arg and arg.sentence:
            asides.append(arg.sentence(word))
        elif found := _DIFFICULTY.fullmatch(word):
            said.append(f"against {found[1].upper()} {found[2]}")
        elif word.startswith("@"):
            said.append(f"to {unquote(word[1:])}")
        else:
            is_sum = verb.test and re.fullmatch(r"[^\W\d]+(\+\w+)+", word)
            said.append(word.replace("+", " + ") if is_sum else _EDGES.get(word) or unquote(word))
    if "damage" in keys and "type" in keys:
        keys = {**keys, "damage": f"{keys['damage']} {keys['type']}"}
        del keys["type"]
    for key, value in keys.items():
        arg = next(iter(matches(key, [one for one in verb.args if one.key], lambda a: a.key)), None)
        if arg and arg.sentence:
            asides.append(arg.sentence(value))
        else:
            asides.append(_key(key, _names(value, who) if arg and arg.is_who else value))
    return " ".join(said), asides


def _key(key: str, value: str) -> str:
    if key == "pool":
        return f"{value} dice" if value.isdigit() else f"rolling {value.replace('+', ' + ')}"
    if key[-1:] in "+-":
        return f"{key[:-1]} {'up' if key[-1] == '+' else 'down'} by {value}"
    signed = value if value[:1] in "+-" else f"+{value}"
    said = {"damage": f"{value} damage", "type": value, "hit": f"{signed} to hit"}
    return said.get(key, f"{key.replace('.', ' ')} {value.removeprefix('=')}")


def _status(
    ruleset: Ruleset[Any], who: Combatant, words: Sequence[str], keys: Mapping[str, str]
) -> str:
    *name, last = [unquote(word) for word in words if word != "secret"] or [""]
    is_number = last.isdigit() or last.startswith("⟨")
    if name and is_number and not _takes_a_value(ruleset, " ".join(name).lower()):
        last = f"for {counted(int(last), 'round') if last.isdigit() else f'{last} rounds'}"
    text = " ".join((*name, last))
    if until := keys.get("until"):
        endings = [ending_in_words(one.strip()) for one in until.split(",")]
        text += f" {listed(endings, 'or')}".replace(" of self's ", f" of {who.name}'s ")
        text = text.replace(" of target's ", " of the target's ")
    rest = {key: value for key, value in keys.items() if key not in ("until", "from", "public")}
    return f"{text} ({', '.join(_effects(ruleset, who, rest))})" if rest else text


def _takes_a_value(ruleset: Ruleset[Any], name: str) -> bool:
    """Whether the system takes a number after this status for its value, and not for rounds."""
    table = probe(ruleset, Library(), Fight(), lambda fight, table: fight).table
    try:
        return ruleset.shape_status(table, Status(name=name, rounds=1)).rounds is None
    except Refusal:
        return False


def _effects(ruleset: Ruleset[Any], who: Combatant, keys: Mapping[str, str]) -> list[str]:
    lent = {key: text for key, text in keys.items() if key.lower().startswith("power.")}
    words = effects_in_words({key: text for key, text in keys.items() if key not in lent})
    for key, text in lent.items():
        bearer = replace(who, name="its bearer")
        try:
            does = _clauses(ruleset, bearer, read_power(text.replace(_GAP, " ")))
        except Refusal:
            does = ""
        words.append(f"with {key.partition('.')[2]}" + (f": {does}" if does else ""))
    return words
