"""Outlines a power: what its steps tell in one system without being run.

The runner, the policy, the phones and the read-back all read the outline, and never the text.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any

from msgspec import Struct

from vaelora_tracker.engine.chain import TestKind
from vaelora_tracker.engine.roster import LISTS
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import fold
from vaelora_tracker.language.action import Action, Selector, read_action, read_selectors
from vaelora_tracker.language.parsing import Command, parse
from vaelora_tracker.language.roles import GIVEN
from vaelora_tracker.language.tokens import unquote
from vaelora_tracker.language.verb import Verb
from vaelora_tracker.powers import values
from vaelora_tracker.powers.text import Comparison, Marked, Power, Result, State, Step

GROUPS = ("enemies", "allies", "engaged", "around", "zone", *LISTS)
"""The kinds of selector that stand for whoever happens to be there."""
HEALTH_STATES = ("hurt", "bloodied", "wounded", "down", "dying")
_BOONS = ("heal", "resist", "immune", "trait", "temp", "mark", "reroll")


@lru_cache(maxsize=8192)
def command_of(ruleset: Ruleset[Any], action: Action) -> Command:
    """Finds the action's verb among those that a step may have."""
    return parse(ruleset.powers.verbs, str(action))


class StepOutline(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    step: Step
    verb: Verb
    action: Action
    """With the verb's whole name, and its values still to be filled in."""
    tests_before: frozenset[TestKind]
    """The kinds of test that earlier steps may make."""
    is_for_each: bool
    """Its values differ from target to target, so it is made for each alone."""

    @cached_property
    def reads(self) -> frozenset[str]:
        """The names in its values, those of its branches included."""
        compared = [f"{b.left} {b.right}" for b in self.step.branches if isinstance(b, Comparison)]
        return values.names_in(" ".join((self.step.times, *compared))) | self.action_reads

    @cached_property
    def action_reads(self) -> frozenset[str]:
        return values.names_in(str(self.action))

    @cached_property
    def sample(self) -> Action:
        """The action with a 1 for each value."""
        return read_action(values.rewritten(str(self.action), lambda formula: "1"))

    @cached_property
    def who(self) -> tuple[Selector, ...]:
        """Those to whom it is done; nobody for a step such as `say`."""
        if self.verb.name == "use":
            return tuple(one for one in self.selectors if one.kind != "name")
        return self.sample.who if self.verb.args and self.verb.args[0].is_who else ()

    @cached_property
    def selectors(self) -> tuple[Selector, ...]:
        """Every word of it that could stand for someone."""
        args, sample = self.verb.args, self.sample
        words = [*sample.bare_words, *(text.rpartition(":")[2] for text in sample.keys.values())]
        if self.verb.name == "use":
            words = words[1:]
        elif self.verb.name in ("add", "choose"):
            words = words[len(sample.bare_words) :]
        elif any(arg.form == "text" for arg in args) and self.verb.name not in ("cast", "feat"):
            words = list(sample.words[: len(args) - 1])
        return tuple(one for word in words for one in read_selectors(word))

    @cached_property
    def roles(self) -> frozenset[str]:
        """Which of `target`, `ally` and `another` it cannot do without."""
        named = {branch.subject for branch in self.step.branches if isinstance(branch, State)}
        named |= {"target" if one.kind == "around" else one.kind for one in self.selectors}
        if any(name.startswith("target ") for name in self.reads):
            named.add("target")
        return frozenset(named.intersection(GIVEN))

    @cached_property
    def some(self) -> tuple[Selector, ...]:
        """Those of its selectors that take so many of a list, as `allies:2` does."""
        return tuple(one for one in self.who if one.most is not None)

    @property
    def is_told(self) -> bool:
        """It only tells the GM something."""
        return self.verb.name in ("say", "like")

    @property
    def is_test(self) -> bool:
        """It is a test, or another power, which may make one."""
        return bool(self.verb.test) or self.verb.name == "use"

    @property
    def changes_blow(self) -> bool:
        """It is a `harm` step after an attack, and is made before that attack's blow lands."""
        return self.verb.name == "harm" and "attack" in self.tests_before

    @cached_property
    def is_on_self(self) -> bool:
        return [one.kind for one in self.who] == ["self"]

    @cached_property
    def follows_test(self) -> bool:
        """One of its branches waits for a test of an earlier step."""
        return any(
            (isinstance(branch, Result) and branch.test in self.tests_before)
            or (isinstance(branch, Marked) and bool(self.tests_before))
            for branch in self.step.branches
        )

    @property
    def status(self) -> str:
        """The name of the status that it gives or clears, if it does."""
        words = self.action.bare_words
        is_of_status = self.verb.name in ("status", "clear") and len(words) > 1
        return unquote(words[1]) if is_of_status else ""

    @cached_property
    def helps(self) -> bool:
        if self.verb.name == "status":
            return any(_is_boon(fold(key), text.lower()) for key, text in self.sample.keys.items())
        return self.verb.effect == "helps"

    @property
    def harms(self) -> bool:
        return self.is_test or self.verb.effect == "harms"


def _is_boon(key: str, value: str) -> bool:
    if key == "against":
        return value.startswith(("-", "dis"))
    return key in _BOONS or value.startswith(("+", "adv"))


class Outline(Struct, frozen=True, eq=False, dict=True):
    power: Power
    steps: tuple[StepOutline, ...]
    known_marks: tuple[str, ...]

    @cached_property
    def riders(self) -> tuple[tuple[StepOutline, ...], ...]:
        """For each step, the `harm` steps that change its blow."""
        riders: list[tuple[StepOutline, ...]] = [()] * len(self.steps)
        attack = 0
        for place, one in enumerate(self.steps):
            if one.verb.test == "attack" or one.verb.name == "use":
                attack = place
            elif one.changes_blow:
                riders[attack] += (one,)
        return tuple(riders)

    @cached_property
    def needs_moment(self) -> bool:
        """Whether a step acts on the roll, the blow or the power that sets this one off."""
        verbs = ("harm", "reroll", "adjust", "redirect", "negate", "succeed", "retest")
        return any(one.verb.name in verbs and not one.changes_blow for one in self.steps)

    @cached_property
    def needs_target(self) -> bool:
        """Whether any step means those named in `use`, and not those whom a test picked."""
        picks: dict[TestKind, bool] = {}
        for one in self.steps:
            is_picked = any(
                picks.get(branch.test) if isinstance(branch, Result) else any(picks.values())
                for branch in one.step.branches
                if isinstance(branch, Result | Marked)
            )
            if "target" in one.roles and not is_picked:
                return True
            if one.verb.test:
                picks[one.verb.test] = not one.is_on_self
        return False

    @cached_property
    def takes_target(self) -> bool:
        """Whether `use` may name someone, as it may for a power that is played by hand."""
        return self.needs_target or not self.acts or any(one.some for one in self.steps)

    @property
    def targets(self) -> int:
        """The most that one use is aimed at by `go` or from a phone; 0 if it needs none."""
        return (self.power.targets or 1) if self.needs_target else 0

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset(role for one in self.steps for role in one.roles)

    @cached_property
    def helps(self) -> bool:
        """Whether it is for a friend: it tests and harms no target, and heals or does a favour."""
        aimed = [one for one in self.steps if "target" in one.roles]
        return not any(one.harms for one in aimed) and any(one.helps for one in aimed)

    @cached_property
    def acts(self) -> bool:
        """Whether any step does more than tell the GM something."""
        return not all(one.is_told for one in self.steps)

    @cached_property
    def reaches_groups(self) -> bool:
        """Whether a step is for whoever is there, such as `enemies`."""
        return any(selector.kind in GROUPS for one in self.steps for selector in one.who)

    @cached_property
    def minds_health(self) -> bool:
        """Whether what it does depends on how hurt someone else is."""
        return any(subject != "self" for subject in self._minded())

    @cached_property
    def minds_own_health(self) -> bool:
        return "self" in self._minded()

    def _minded(self) -> Iterator[str]:
        for one in self.steps:
            if one.verb.name in ("heal", "stabilize"):
                yield "self" if one.is_on_self else "target"
            if any(name.startswith("target ") for name in one.reads):
                yield "target"
        for branch in self.power.branches:
            if isinstance(branch, State) and branch.state in HEALTH_STATES:
                yield branch.subject

    @cached_property
    def reads(self) -> frozenset[str]:
        """The names in its values."""
        return frozenset(name for one in self.steps for name in one.reads)

    @cached_property
    def reads_counters(self) -> bool:
        """Whether a value or a branch may depend on a counter."""
        states = (branch for branch in self.power.branches if isinstance(branch, State))
        return bool(self.reads) or any(state.least is not None for state in states)

    @cached_property
    def statuses(self) -> frozenset[str]:
        """The names of those that it gives, clears or looks for, in lower case."""
        tested = [branch.state for branch in self.power.branches if isinstance(branch, State)]
        return frozenset(filter(None, (*tested, *(one.status.lower() for one in self.steps))))

    def has_verb(self, *names: str) -> bool:
        return any(one.verb.name in names for one in self.steps)

    @cached_property
    def includes(self) -> tuple[str, ...]:
        """The owner's other powers that it uses, come what may."""
        uses = [one for one in self.steps if one.verb.name == "use" and not one.step.branches]
        return tuple(unquote(one.action.words[0]) for one in uses if one.action.words)

    @cached_property
    def marks(self) -> Mapping[str, bool]:
        """Each mark that a branch or a value reads, and whether it is read only after a hit."""
        marks: dict[str, bool] = {}
        for one in self.steps:
            branches = one.step.branches
            is_on_hit = any(isinstance(b, Result) and b.word == "hit" for b in branches)
            named = [branch.mark for branch in branches if isinstance(branch, Marked)]
            for mark in (*named, *one.reads.intersection(self.known_marks)):
                marks[mark] = marks.get(mark, True) and is_on_hit
        return marks

    @cached_property
    def at_stake(self) -> tuple[str, ...]:
        """What its saves are against: magic, their damage's type, and what a failure would give."""
        words = ["magic"] if self.power.magic else []
        for one in self.steps:
            if one.verb.test == "check" and "type" in one.action.keys:
                words.append(one.action.keys["type"])
            is_on_failure = any(
                isinstance(b, Result) and b.word == "fail" for b in one.step.branches
            )
            if one.verb.name == "status" and is_on_failure:
                words.append(one.status)
        return tuple(words)

    @cached_property
    def is_one_attack(self) -> bool:
        """Whether it begins with an attack and makes no other.

        Attacks under `if self …:` and its opposite are two ways of making one.
        """
        attacks = [one.step for one in self.steps if one.verb.test == "attack"]
        ways = {step.branches for step in attacks}
        first = next((one for one in self.steps if one.is_test), None)
        return (
            first is not None
            and first.verb.test == "attack"
            and len(ways) == len(attacks)
            and (len(ways) == 1 or () not in ways)
            and not any(step.times for step in attacks)
        )


@lru_cache(maxsize=8192)
def outline_of(ruleset: Ruleset[Any], power: Power) -> Outline:
    steps, tests = [], frozenset[TestKind]()
    for step in power.steps:
        command = command_of(ruleset, step.action)
        verb = command.verb
        of_test = (*values.OF_A_TEST, *ruleset.marks) if tests else ()
        is_for_each = "target" in [one.kind for one in command.action.who] and any(
            name in of_test or name.startswith("target ")
            for name in values.names_in(str(command.action))
        )
        steps.append(
            StepOutline(
                step=step,
                verb=verb,
                action=command.action,
                tests_before=tests,
                is_for_each=is_for_each,
            )
        )
        if verb.test:
            tests |= {verb.test}
        elif verb.name == "use":
            tests = frozenset(("attack", "check"))
    return Outline(power, tuple(steps), tuple(ruleset.marks))
