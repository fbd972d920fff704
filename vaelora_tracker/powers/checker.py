"""Checks a power's text against a system when it is given, and spells its short names out."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import filters, sheet_changes, status_keys
from vaelora_tracker.engine.fight import SCENE, Combatant, Fight, Status
from vaelora_tracker.engine.library import Condition, Library, PowerEntry
from vaelora_tracker.engine.probe import Probed, probe
from vaelora_tracker.engine.questions import question
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import (
    check_text,
    counted,
    fold,
    listed,
    matches,
    nearest,
    pick,
    read_number,
)
from vaelora_tracker.errors import Illegal, Malformed, Refusal, Unknown
from vaelora_tracker.language.action import Action, read_action, write_setting
from vaelora_tracker.language.names import find_many, quote_names
from vaelora_tracker.language.parsing import bind
from vaelora_tracker.language.tokens import items, quote, split_setting, unquote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import costs, values
from vaelora_tracker.powers.branches import SIDE_STATES, STATES, PowerFrame, Use
from vaelora_tracker.powers.modifiers import STATUS_KEYS
from vaelora_tracker.powers.outline import Outline, StepOutline, command_of, outline_of
from vaelora_tracker.powers.steps import blank_sheet, frame_for, run_action
from vaelora_tracker.powers.text import (
    ACTIONS,
    RESULTS,
    Branch,
    Chosen,
    Comparison,
    Marked,
    Power,
    Result,
    State,
    Step,
    is_terms,
    read_power,
    read_step,
)

NOT_STEPS = (
    *("start", "next", "go", "end", "delay", "act", "trigger", "rule", "look", "power"),
    *("undo", "redo", "mend", "help", "load", "keep", "save", "import", "export", "prep"),
    *("simulate", "tune", "share", "quit", "n", "u"),
)
"""They move the turn, touch a file, or change nothing. A system's own `save` is a step."""
_WHOLLY_CHECKED = ("add", "set", "status", "save", "count")
"""Whatever these find unknown is a fault of the text, and not of the fight in which it is tried."""
_OPPONENT = 1_000_000_000
_ROLES = {
    **{role: role for role in ("target", "enemies", "allies", "another", "engaged", "around")},
    **{"targets": "target", "enemy": "enemies"},
}
_MOMENTS_OF = {
    "succeed": ("fails",),
    "retest": ("fails",),
    "negate": ("uses", "is attacked"),
    "reroll": ("rolls",),
    "adjust": ("rolls",),
}
"""The steps that mean nothing but at these moments."""
_LETTERS = re.compile(r"[^\W\d]{2}")


class Checker:
    """Checks the texts that are given to one owner.

    Each step is tried, as far as its first roll, in a fight of the owner and one opponent, whom
    every name in it means.
    """

    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        owner: Combatant | None,
        warn: Callable[[str], None],
        *,
        is_typed: bool = False,
    ) -> None:
        """Without an `owner`, as in the library, nothing is said of what their sheet lacks.

        A likely slip is refused if it `is_typed`. A stored text is kept, with a warning.
        """
        self._ruleset, self._library, self._warn = ruleset, library, warn
        self._has_owner, self._is_typed = owner is not None, is_typed
        self._table = probe(ruleset, library, Fight(), lambda fight, table: fight).table
        self._owner = owner or blank_sheet(self._table, 0, "§0")
        other = blank_sheet(self._table, _OPPONENT, f"§{_OPPONENT}")
        other = replace(other, side="foe" if self._owner.in_party else "ally")
        # Whomever else their statuses and their place refer to is not in this fight.
        present = replace(self._owner, out="", zone="", engaged=(), statuses=())
        fighters = [] if self._owner.id == SCENE else [present]
        self._fight: Fight[Any] = Fight[Any](last_id=_OPPONENT).put(*fighters, other)

    def spelled_out(self, name: str, text: str) -> str:
        """Returns the text as it is to be stored, or refuses it."""
        power = read_power(check_text(text, "A power"))
        if any(step.verb == "like" for step in power.steps):
            power = _with_borrowed_steps(self._library, power)
            check_text(str(power), "A power")
        self._check_terms(power)
        if power.always:
            power = self._with_keys_spelled(power)
        for step in power.steps:
            self._in_step(name, step, self._check_command, step.action)
        outline = outline_of(self._ruleset, power)
        steps = [
            self._in_step(name, one.step, self._step, name, outline, one) for one in outline.steps
        ]
        self._check_moments(outline)
        return str(replace(power, steps=tuple(steps)))

    def _in_step(self, name: str, step: Step, check: Callable[..., Any], *given: object) -> Any:
        try:
            return check(*given)
        except Refusal as refusal:
            is_term = is_terms(str(step.action))
            why = "That is a term: terms come first, with commas between." if is_term else refusal
            raise _of_kind(refusal)(f"{name}, in `{str(step)[:60]}`: {why}") from None

    def _slip(self, power: Power, text: str) -> None:
        if self._is_typed and not power.imported:
            raise Unknown(text)
        self._doubt(power, text)

    def _doubt(self, power: Power, text: str) -> None:
        if self._has_owner and not power.imported:
            self._warn(text)

    # Terms

    def _check_terms(self, power: Power) -> None:
        ruleset, owner = self._ruleset, self._owner
        for _, word in power.costs:
            if word in ACTIONS and word not in ruleset.resources:
                own = [word for word in ACTIONS if word in ruleset.resources]
                raise Unknown(
                    f"{ruleset.title} has no `{word}`. Try {listed([*own, 'free'], 'or')}."
                )
            is_held = costs.resource_of(ruleset, owner, word) or costs.counter_of(owner, word)
            is_new = not is_held and word not in costs.SLOTS
            if is_new and (near := nearest(word, (*ruleset.resources, *owner.counters), 0.8)):
                self._slip(power, f"{owner.name} has no {word}. Did you mean `{near}`?")
        due = costs.price(ruleset, owner, power, acts=False)
        if self._has_owner and (lack := costs.lack(ruleset, self._fight, owner, due)):
            self._doubt(power, lack)
        if owner.id == SCENE and (power.concentration or power.always):
            raise Malformed("The scene has no sheet, for `concentration` or `always`.")
        for trigger in power.triggers:
            is_own = not trigger.is_timed and trigger.whose == "own"
            if owner.id == SCENE and (trigger.whose in ("ally", "enemy") or is_own):
                raise Malformed(
                    f"That never happens to the scene. Try `when anyone {trigger.when}`."
                )
            if trigger.only and trigger.when != "uses":
                self._check_filter(power, trigger.only)

    def _check_filter(self, power: Power, only: str) -> None:
        """Looks for unknown words in a filter.

        Where any word can be a type of damage, only one that is like a known word is doubted.
        """
        ruleset, owner = self._ruleset, self._owner
        types = ruleset.damage_types(self._table)
        attacks = () if owner.id == SCENE else ruleset.named_attacks(owner)
        names = (*types, *attacks, *owner.powers, *self._library.names(Condition))
        known = set(map(fold, (*ruleset.roll_words, *names, "attack", "defence", "giver", "magic")))
        for word in [word for word in filters.words_in(only) if fold(word) not in known]:
            if near := nearest(fold(word), known, 0.75):
                self._slip(
                    power, f"`{word}` is not known, so it never holds. Did you mean `{near}`?"
                )
            elif types:
                self._doubt(
                    power,
                    f"`{word}` is no type of damage, attack or kind of roll that is known yet.",
                )

    def _with_keys_spelled(self, power: Power) -> Power:
        table, keys = self._table, dict[str, str]()
        for typed, text in power.always.items():
            key = fold(typed)
            if key not in STATUS_KEYS:
                status = status_keys.with_keys(table, Status(name="always"), {typed: text})
                if not status.effects:
                    raise Malformed(f"`always` holds for good, and cannot take `{typed}=`.")
                if self._has_owner:
                    sheet_changes.try_on(table, self._owner, status)
                keys |= status.effects
            elif key == "type":
                keys[key] = self._ruleset.damage_type(table, text)
            elif key == "at":
                keys[key] = status_keys.read_beat(text)
            elif key == "dice":
                keys[key] = f"{read_number(text, 'dice', -1000, 1000):+}"
            else:
                keys[key] = str(parse_expr(text).checked())
        if "only" in keys:
            self._check_filter(power, keys["only"])
        written = " ".join(write_setting(key, text) for key, text in keys.items())
        return replace(power, terms=(*power.terms[:-1], f"always {written}"))

    def _check_moments(self, outline: Outline) -> None:
        """Looks for steps that need something which none of the power's moments has."""
        power = outline.power
        moments = {trigger.when for trigger in power.triggers}
        for verb, needed in _MOMENTS_OF.items():
            if outline.has_verb(verb) and moments.isdisjoint(needed):
                self._slip(power, f"`{verb}` does nothing without the trigger `when {needed[0]}`.")
        if not moments or power.is_offer:
            return
        has_target = any(not t.is_timed or t.whose not in ("own", "ally") for t in power.triggers)
        if outline.needs_target and not has_target:
            self._doubt(
                power,
                "That moment has no `target`, so such steps are skipped. With `ask`, you name one.",
            )
        if "ally" in outline.roles and all(trigger.whose != "ally" for trigger in power.triggers):
            self._doubt(
                power,
                "`ally` is whoever a `when ally …` is about, so its step is skipped. Try `allies`.",
            )

    # Steps

    def _check_command(self, action: Action) -> None:
        if action.verb in NOT_STEPS and self._ruleset.powers.verbs.get(action.verb) is None:
            raise Illegal(
                f"`{action.verb}` cannot be a step: a power moves no turn and touches no file."
            )
        command = command_of(self._ruleset, action)
        if command.actor:
            raise Malformed(
                f"`{command.actor[:60]}:` is no branch, and the owner makes every step."
            )
        if command.results or command.using:
            raise Malformed("A step takes no ` = ` results and no `using=`. A key is `key=value`.")

    def _step(self, name: str, outline: Outline, step: StepOutline) -> Step:
        branches = tuple(self._branch(outline, step, branch) for branch in step.step.branches)
        numbers = [step.step.times] if step.step.times else []
        numbers += [
            side for b in branches if isinstance(b, Comparison) for side in (b.left, b.right)
        ]
        for text in numbers:
            values.check_readable(text)
            values.number(self._fight, self._table, self._frame(name, outline), text)
        return Step(branches, self._action(name, outline, step), step.step.times)

    def _branch(self, outline: Outline, step: StepOutline, branch: Branch) -> Branch:
        moments = [trigger.when for trigger in outline.power.triggers]
        match branch:
            case Result() if branch.test not in step.tests_before:
                if branch.word not in map(RESULTS.get, moments):
                    test = "an attack or a challenge" if branch.test == "attack" else ""
                    raise Malformed(f"`{branch}:` needs {test or 'a check or a save'} before it.")
            case Marked() if branch.mark in ("hit", "miss", "pass", "fail"):
                raise Malformed(f"That branch is `{branch.mark}:`, without `on`.")
            case Marked():
                if not self._ruleset.marks:
                    raise Unknown(f"{self._ruleset.title} has no marked dice, for `{branch}:`.")
                if not step.tests_before and not moments:
                    raise Malformed(f"`{branch}:` needs an attack or a check before it.")
                return replace(branch, mark=pick(branch.mark, self._ruleset.marks, "mark"))
            case Chosen():
                return replace(branch, word=pick(branch.word, _options(outline, step), "option"))
            case State(subject="roll") if not (moments or step.tests_before):
                raise Malformed(f"`{branch}:` needs an attack or a check before it, or a trigger.")
            case State(subject="foes" | "party") if branch.state not in SIDE_STATES:
                raise Unknown(f"A side can be `down` or `half down`, not `{branch.state}`.")
            case State() if branch.subject != "roll" and not branch.is_label:
                return replace(branch, state=self._whole_state(branch.state))
        return branch

    def _whole_state(self, state: str) -> str:
        if len(state) < 3 or state in STATES or self._library.get(Condition, state):
            return state
        begun = [
            one for one in self._library.all(Condition) if fold(one.name).startswith(fold(state))
        ]
        return begun[0].name.lower() if len(begun) == 1 and not begun[0].whole else state

    def _frame(self, name: str, outline: Outline) -> PowerFrame:
        power = outline.power
        frame = frame_for(self._ruleset, Use(self._owner.id, name, power, {"target": (_OPPONENT,)}))
        frame.is_draft, frame.is_typed = True, self._is_typed
        known = dict.fromkeys((word for _, word in power.costs if word not in ACTIONS), 1)
        frame.values = {**known, "slot": costs.slot_level(power.costs) or 1}
        return frame

    def _try(self, frame: PowerFrame, change: Callable[[Fight[Any], Table], Fight[Any]]) -> Probed:
        return probe(self._ruleset, self._library, self._fight, change, frames=[frame])

    def _bound(self, frame: PowerFrame, action: Action) -> tuple[Probed, str]:
        """Reads the action's arguments, and also returns them as text."""
        read = []

        def change(fight: Fight[Any], table: Table) -> Fight[Any]:
            table.actor = None if self._owner.id == SCENE else self._owner.id
            read.append(bind(command_of(self._ruleset, action), Scope(fight, table)))
            return fight

        return self._try(frame, change), str(read).casefold()

    def _run(self, frame: PowerFrame, action: Action) -> Probed:
        return self._try(frame, lambda fight, table: run_action(fight, table, action))

    def _action(self, name: str, outline: Outline, step: StepOutline) -> Action:
        power, frame = outline.power, self._frame(name, outline)
        choices = _options(outline, step) if values.CHOICE in step.action_reads else [""]
        for choice in choices:
            filled = values.filled(self._fight, self._table, frame, step.action, choice)
            if step.action_reads and self._bound(frame, filled)[0].refusal:
                # A value may have to be more than 1, as in `<harm>-5`.
                frame.values = {**dict.fromkeys(step.action_reads, 20), **frame.values}
                filled = values.filled(self._fight, self._table, frame, step.action, choice)
            bound, _ = self._bound(frame, filled)
            # What stands in for the command, as a power does for `attack`, has words of its own.
            if bound.refusal and (not step.verb.instead or self._run(frame, filled).refusal):
                values.check_readable(step.action.text)
                raise bound.refusal
        self._check_names(power, step, list(bound.table.names))
        if power.imported:
            return step.action
        for warning in bound.table.warnings:
            self._warn(warning)
        tried = self._run(frame, filled)
        if refusal := tried.refusal:
            is_fault = isinstance(refusal, Malformed) or step.verb.name in _WHOLLY_CHECKED
            if is_fault and not isinstance(refusal, Illegal):
                raise refusal
            if step.verb.test and not isinstance(refusal, Illegal):
                self._doubt(power, f"{name} may not work: {refusal}")
        is_free_text = any(arg.form == "text" for arg in step.verb.args)
        if refusal or step.action_reads or is_free_text:
            return step.action
        return self._lengthened(frame, step.action)

    def _check_names(self, power: Power, step: StepOutline, names: list[str]) -> None:
        """Looks for a slip in a role, which would be taken for a combatant yet to be added."""
        for word in names:
            near = nearest(fold(word), _ROLES, 0.8)
            if near and _ROLES[near] != fold(word) and f'"{word}"' not in step.action.text:
                self._slip(
                    power,
                    f"`{word}` would be a combatant's name. Did you mean `{_ROLES[near]}`? "
                    "Quote it if it is one.",
                )

    def _effect(self, frame: PowerFrame, action: Action) -> object:
        """Returns all that tells two actions apart, as far as the first roll; None if refused."""
        tried = self._run(frame, action)
        if tried.request is not None:
            arguments = self._bound(frame, action)[1]
            return question(tried.request).text, arguments, list(tried.table.names)
        last = list(map(str, tried.table.events[-1:]))
        return None if tried.refusal else (tried.fight, last, list(tried.table.names))

    def _lengthened(self, frame: PowerFrame, action: Action) -> Action:
        """Puts in a whole name of the library wherever the effect stays the same.

        A library that grows can then not change what the text means.
        """
        candidates = list(_longer_actions(self._library, action))
        effect = self._effect(frame, action) if candidates else None
        for longer in candidates:
            if self._effect(frame, longer) == effect:
                return self._lengthened(frame, longer)
        return action


def _of_kind(refusal: Refusal) -> type[Refusal]:
    """Returns the kind in `errors.py` that it is of."""
    return next(kind for kind in type(refusal).__mro__ if Refusal in kind.__bases__)


def _options(outline: Outline, step: StepOutline) -> list[str]:
    """Returns what the nearest `choose` before the step offers."""
    earlier = outline.steps[: outline.steps.index(step)]
    chooser = next((one for one in reversed(earlier) if one.verb.name == "choose"), None)
    if chooser is None:
        raise Malformed("That needs a step such as `choose prone,dazed` before it.")
    return [word.lower() for word in items(chooser.action.text)]


def _longer_actions(library: Library, action: Action) -> Iterator[Action]:
    kinds = {entry.name: kind for kind, entry in library}
    words = action.words
    for place, word in enumerate(words):
        setting = split_setting(word)
        for size in (1,) if setting else range(min(3, len(words) - place), 0, -1):
            typed = setting[1] if setting else " ".join(words[place : place + size])
            if '"' in typed or not _LETTERS.match(typed):
                continue
            for name in [name for name in matches(typed, kinds) if fold(name) != fold(typed)][:8]:
                shown = quote(name.lower() if kinds[name] in ("condition", "damage_type") else name)
                whole = word.removesuffix(typed) + shown if setting else shown
                yield replace(action, words=(*words[:place], whole, *words[place + size :]))


def _with_borrowed_steps(library: Library, power: Power) -> Power:
    """Replaces each `like NAME` that the library knows by the steps of that power."""
    terms, steps = list(power.terms), list[Step]()
    for step in power.steps:
        *name, last = step.action.words or ("",)
        slot = costs.SLOTS.index(last) + 1 if name and last in costs.SLOTS else 0
        name = name if slot else [*name, last]
        entry = library.get(PowerEntry, unquote(" ".join(name))) if step.verb == "like" else None
        lent = read_power(entry.does) if entry else Power()
        if not lent.steps:
            steps.append(step)
            continue
        if not slot and not costs.slot_level(power.costs):
            slot = costs.slot_level(lent.costs)
        for one in lent.steps:
            one = read_step(values.with_numbers(str(one), {"slot": slot})) if slot else one
            steps.append(replace(one, branches=(*step.branches, *one.branches)))
        terms += [term for term in _borrowed_terms(power, lent) if term not in terms]
    return read_power("; ".join(filter(None, (", ".join(terms), *map(str, steps)))))


def _borrowed_terms(power: Power, lent: Power) -> list[str]:
    """Returns the terms that come with the steps: all but its costs and limits."""
    terms = [term for term in lent.terms if term in ("concentration", "magic")]
    if lent.targets and not power.targets:
        terms.append(counted(lent.targets, "target"))
    if power.free or power.triggers or any(cost.word in ACTIONS for cost in power.costs):
        return terms
    terms += [cost.word for cost in lent.costs if cost.word in ACTIONS]
    return terms + [t for t in lent.terms if t.startswith("when ") or t in (lent.mode, "free")]


def strangers_in(ruleset: Ruleset[Any], fight: Fight[Any], power: Power) -> Iterator[str]:
    """Yields a note on each name that fits nobody, or several. It may come right by the time."""
    for step in outline_of(ruleset, power).steps:
        if step.verb.name == "add":
            return
        whole = read_action(f"{step.verb.name} {quote_names(fight, step.sample.text)}")
        for selector in whole.who if step.who and step.verb.name != "use" else ():
            try:
                if selector.kind == "name":
                    find_many(fight, quote(selector.word), absent=True)
            except Refusal as refusal:
                yield f"As the fight stands, `{str(step.action)[:60]}` would be skipped: {refusal}"


def check_stored(ruleset: Ruleset[Any], who: Combatant) -> None:
    """Refuses powers that could not be run, as after a hand edit."""
    for name, text in who.all_powers.items():
        try:
            outline_of(ruleset, read_power(text))
        except Refusal as refusal:
            raise _of_kind(refusal)(f"power `{name[:60]}`: {refusal}") from None
