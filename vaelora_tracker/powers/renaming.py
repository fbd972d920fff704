"""Keeps the names in a power's text meaning the same combatants when those are renamed."""

from contextlib import suppress
from typing import Any

from vaelora_tracker.engine.fight import Fight, Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.errors import Refusal
from vaelora_tracker.language.action import read_action, read_selectors, write_setting
from vaelora_tracker.language.binding import sort_words
from vaelora_tracker.language.names import find_many, quote_names
from vaelora_tracker.language.tokens import quote, split_setting, unquote
from vaelora_tracker.powers.outline import StepOutline, outline_of
from vaelora_tracker.powers.text import Step, read_power


class Renaming:
    def __init__(self, ruleset: Ruleset[Any], before: Fight[Any], after: Fight[Any]) -> None:
        self._ruleset, self._before, self._after = ruleset, before, after

    def power(self, text: str) -> str:
        """Returns the text with new names. One that needs none is left as it was written."""
        try:
            power = read_power(text)
            steps = tuple(map(self._step, outline_of(self._ruleset, power).steps))
        except Refusal:
            return text
        return text if steps == power.steps else str(replace(power, steps=steps))

    def _step(self, step: StepOutline) -> Step:
        verb = step.verb
        if step.is_told or verb.name == "add":
            return step.step
        action = read_action(f"{verb.name} {self._with_names_quoted(step)}")
        if verb.name in ("use", "cast", "feat"):
            named = list(action.bare_words[1:2])
        elif verb.name == "count" or step.action_reads:
            named = list(action.bare_words[:1]) if step.who or verb.name == "count" else []
        else:
            try:
                raw = sort_words(verb, action.text).raw
                named = [raw[arg.name] for arg in verb.args if arg.is_who and arg.name in raw]
            except Refusal:
                named = list(action.bare_words[:1]) if step.who else []
        keys = [arg.key for arg in verb.args if arg.is_who and arg.key]
        words = tuple(self._word(word, named, keys) for word in action.words)
        if words == action.words:
            return step.step
        return replace(step.step, action=replace(step.action, words=words))

    def _with_names_quoted(self, step: StepOutline) -> str:
        """Quotes `wolf 1`, unless the step needs the number, as `heal wolf 1` does."""
        quoted = quote_names(self._before, step.action.text)
        with suppress(Refusal):
            if sort_words(step.verb, quoted).wants_place:
                return step.action.text
        return quoted

    def _word(self, word: str, named: list[str], keys: list[str]) -> str:
        if not (setting := split_setting(word)):
            if word not in named:
                return word
            named.remove(word)
            return self._names(word)
        key, value = setting
        if key.lower().startswith("power."):
            text = self.power(unquote(value))
            return word if text == unquote(value) else write_setting(key, text)
        if key.lower() == "until":
            endings = [one.partition(":") for one in value.split(",")]
            return f"{key}=" + ",".join(
                edge + colon + (self._names(who) if edge in ("start", "end") and who else who)
                for edge, colon, who in endings
            )
        return f"{key}={self._names(value)}" if key.lower() in keys else word

    def _names(self, raw: str) -> str:
        selectors = read_selectors(raw)
        new = [self._name(one.word) if one.kind == "name" else "" for one in selectors]
        if not any(new):
            return raw
        return ",".join(
            name or (one.word if one.most is not None else quote(one.word))
            for one, name in zip(selectors, new, strict=True)
        )

    def _name(self, word: str) -> str:
        """The names that now mean those whom the word meant; nothing if it still does."""
        meant = _meant(self._before, word)
        if set(meant) <= set(_meant(self._after, word)):
            return ""
        return ",".join(quote(self._after[who].name) for who in meant)


def _meant(fight: Fight[Any], word: str) -> tuple[Id, ...]:
    try:
        return find_many(fight, quote(word), absent=True)
    except Refusal:
        return ()
