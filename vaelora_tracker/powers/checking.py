"""Checking a power's text against a system when it is given, and spelling it out."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine import sheet_changes, status_keys
from vaelora_tracker.engine.chain import Frame
from vaelora_tracker.engine.fight import SCENE, Combatant, Status
from vaelora_tracker.engine.library import Condition, Library
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import check_text, fold, listed, read_number
from vaelora_tracker.errors import Illegal, Malformed, Refusal, Unknown
from vaelora_tracker.language.parsing import Command, bind, parse
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.language.verb import Scope
from vaelora_tracker.powers import borrowing, branching, costs, doubts, spelling, values
from vaelora_tracker.powers.branches import Branch, Outcome, State
from vaelora_tracker.powers.modifiers import STATUS_KEYS
from vaelora_tracker.powers.rehearsal import Rehearsal
from vaelora_tracker.powers.steps import command_of
from vaelora_tracker.powers.text import ACTIONS, Power, Step, is_terms, read_power

NOT_STEPS = (
    *("start", "next", "go", "end", "delay", "act", "trigger", "rule", "look", "power"),
    *("undo", "redo", "mend", "help", "load", "keep", "save", "import", "export", "prep"),
    *("simulate", "tune", "share", "quit", "n", "u"),
)
"""They move the turn, touch a file, or change nothing. A system's own `save` is a step."""
_WHOLLY_CHECKED = ("add", "set", "status", "save", "count")
"""Whatever these find unknown is a fault of the text, and not of the fight in which it is tried."""


class Checker:
    """Checks the texts that are given to one owner."""

    def __init__(
        self,
        ruleset: Ruleset[Any],
        library: Library,
        owner: Combatant | None,
        warn: Callable[[str], None],
    ) -> None:
        """Without an `owner`, as in the library, nothing is said of what their sheet lacks."""
        self._ruleset, self._library, self._warn = ruleset, library, warn
        self._has_owner = owner is not None
        self._rehearsal = Rehearsal(ruleset, library, owner)
        self._owner, self._fight = self._rehearsal.owner, self._rehearsal.fight

    def spelled_out(self, name: str, text: str) -> str:
        power = read_power(check_text(text, "A power"))
        if any(step.verb == "like" for step in power.steps):
            power = borrowing.expanded(self._library, power)
            check_text(str(power), "A power")
        self._check_terms(power)
        if power.always:
            return str(self._with_keys_spelled(power))
        steps: list[Step] = []
        for step in power.steps:
            try:
                branches = tuple(self._branch(branch, steps) for branch in step.branches)
                steps.append(Step(branches, self._line(name, power, step.line)))
            except Refusal as refusal:
                is_term = is_terms(step.line)
                why = (
                    "That is a term: terms come first, with commas between." if is_term else refusal
                )
                raise type(refusal)(f"{name}, in `{str(step)[:60]}`: {why}") from None
        power = replace(power, steps=tuple(steps))
        self._doubt(power, doubts.of_steps(self._ruleset, power))
        return str(power)

    def _check_terms(self, power: Power) -> None:
        ruleset, owner = self._ruleset, self._owner
        for cost in power.costs:
            if cost.word in ACTIONS and cost.word not in ruleset.resources:
                own = [word for word in ACTIONS if word in ruleset.resources]
                raise Unknown(
                    f"{ruleset.title} has no `{cost.word}`. Try {listed([*own, 'free'], 'or')}."
                )
        if self._has_owner and not power.imported:
            due = costs.price(ruleset, owner, power, acts=False)
            if lack := costs.lack(ruleset, self._fight, owner, due):
                self._warn(lack)
        if owner.id == SCENE and (power.concentration or power.always):
            raise Malformed("The scene has no sheet, for `concentration` or `always`.")
        for trigger in power.triggers:
            is_of_someone = not trigger.when.startswith(("round", "turn"))
            if owner.id == SCENE and (
                trigger.whose in ("ally", "enemy") or (is_of_someone and trigger.whose == "own")
            ):
                raise Malformed(
                    f"That never happens to the scene. Try `when anyone {trigger.when}`."
                )
            if trigger.only:
                self._doubt(power, doubts.of_filter(self._rehearsal, trigger.only))

    def _doubt(self, power: Power, warnings: Iterable[str]) -> None:
        for warning in warnings if self._has_owner and not power.imported else ():
            self._warn(warning)

    def _with_keys_spelled(self, power: Power) -> Power:
        table, keys = self._rehearsal.table(), dict[str, str]()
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
            self._doubt(power, doubts.of_filter(self._rehearsal, keys["only"]))
        written = " ".join(f"{quote(key)}={_as_value(text)}" for key, text in keys.items())
        return replace(power, terms=(*power.terms[:-1], f"always {written}"))

    def _branch(self, branch: Branch, earlier: list[Step]) -> Branch:
        if isinstance(branch, Outcome):
            verbs = [command_of(self._ruleset, step.line).verb for step in earlier]
            if not any(verb.test == branch.test or verb.name == "use" for verb in verbs):
                test = (
                    "an attack or a challenge" if branch.test == "attack" else "a check or a save"
                )
                raise Malformed(f"`{branch}:` needs {test} before it.")
        if not isinstance(branch, State):
            return branch
        if branch.subject in ("foes", "party") and branch.state not in branching.SIDE_STATES:
            raise Unknown(f"A side can be `down` or `half down`, not `{branch.state}`.")
        if (
            len(branch.state) < 3
            or branch.state in branching.STATES
            or self._library.get(Condition, branch.state)
        ):
            return branch
        begun = [
            name
            for name in self._library.names(Condition)
            if fold(name).startswith(fold(branch.state))
        ]
        is_whole = len(begun) == 1 and getattr(
            self._library.get(Condition, begun[0]), "whole", False
        )
        return (
            branch._replace(state=begun[0].lower()) if len(begun) == 1 and not is_whole else branch
        )

    def _line(self, name: str, power: Power, line: str) -> str:
        verbs, word = self._ruleset.powers.verbs, line.partition(" ")[0].lower()
        if word in NOT_STEPS and verbs.get(word) is None:
            raise Illegal(f"`{word}` cannot be a step: a power moves no turn and touches no file.")
        command = parse(verbs, line)
        if command.actor:
            raise Malformed(
                f"`{command.actor[:60]}:` is no branch, and the owner makes every step."
            )
        if command.results or command.using:
            raise Malformed("A step takes no ` = ` results and no `using=`. A key is `key=value`.")
        line = f"{'secret ' * command.secret}{command.verb.name} {command.rest}".strip()
        frame = self._rehearsal.frame(name)
        table = self._rehearsal.table(frame)
        table.actor = None if self._owner.id == SCENE else self._owner.id
        filled = values.filled(self._fight, table, frame, line)
        try:
            bind(command_of(self._ruleset, filled), Scope(self._fight, table))
        except Refusal:
            # What stands in for the command, as for `move @ford`, takes words of its own.
            if not command.verb.instead:
                raise
            self._rehearsal.outcome(frame, filled)
        self._doubt(power, doubts.of_names(table.names))
        if power.imported or filled != line:
            return line
        for warning in table.warnings:
            self._warn(warning)
        outcome = self._try(command, frame, line)
        return (
            line
            if outcome is None
            else spelling.lengthened(self._rehearsal, command, frame, line, outcome)
        )

    def _try(self, command: Command, frame: Frame, line: str) -> object:
        try:
            return self._rehearsal.outcome(frame, line)
        except Illegal:
            return None
        except Refusal as refusal:
            if isinstance(refusal, Malformed) or command.verb.name in _WHOLLY_CHECKED:
                raise
            if command.verb.test and self._has_owner:
                self._warn(f"{frame.name} may not work: {refusal}")
            return None


def check_stored(ruleset: Ruleset[Any], who: Combatant) -> None:
    """Refuse powers that could not be run, as after a hand edit."""
    for name, text in who.all_powers.items():
        try:
            for step in read_power(text).steps:
                command_of(ruleset, step.line)
        except Refusal as refusal:
            raise type(refusal)(f"power `{name[:60]}`: {refusal}") from None


def _as_value(text: str) -> str:
    return text if re.fullmatch(r'[^\s";]+', text) else '"' + text.replace('"', '""') + '"'
