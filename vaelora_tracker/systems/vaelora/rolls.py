"""Rolling a pool in a contest, and finding out what its marked dice showed (rule 22)."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from vaelora_tracker.engine import filters
from vaelora_tracker.engine.fight import SCENE, Id, Status
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.requests import Choice, Option, Part, Roll, Rolled
from vaelora_tracker.engine.stakes import OpenRoll
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, listed, read_list
from vaelora_tracker.errors import Malformed
from vaelora_tracker.kit.contest import Contest
from vaelora_tracker.powers import modifiers
from vaelora_tracker.powers.outline import Outline, outline_of
from vaelora_tracker.powers.text import read_power
from vaelora_tracker.systems.vaelora import effects, injuries
from vaelora_tracker.systems.vaelora.marks import (
    ANY_SIX,
    COOPERATIVE,
    EXPLODING,
    LUCKY,
    POWERFUL,
    RISKY,
    SUCCESS,
    Mark,
)
from vaelora_tracker.systems.vaelora.pools import Pool
from vaelora_tracker.systems.vaelora.sheet import Character, Fight, Fighter

_MOMENTS = {
    "attack": ("would hit", "hits", "misses"),
    "defence": ("would be hit", "is hit", "is missed"),
    "counter": ("would hit", "hits"),
    "check": ("fails",),
}
"""For each word of a roll, the moments at which the roller's triggers can read its marks."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class MarksRead(NamedTuple):
    """What the powers at work read of a roll's marks."""

    marks: Mapping[str, bool] = {}
    """Each mark that they read, with whether they do so only on a hit."""
    faces: Collection[str] = ()
    """Those of which they read the face."""


class PoolResult:
    """A pool's roll as it stands, with what is known of its marked dice."""

    def __init__(self, who: Fighter, pool: Pool, roll: OpenRoll, reading: MarksRead) -> None:
        self.who, self.pool, self.roll, self.marks = who, pool, roll, pool.marked
        self.reading = reading
        self._answer: tuple[int, list[str]] | None = None
        """The place of the result that was asked about, and the words that were answered."""

    @property
    def successes(self) -> int:
        return self.roll.value

    def face(self, mark: Mark) -> int | None:
        """The face that set a mark off; 0 if none did, and None if that would take a question."""
        if mark is not ANY_SIX and mark not in self.marks:
            return 0
        faces = self.roll.rolled.faces
        if faces is None:
            return self._face_from_count(mark)
        if mark is ANY_SIX:
            return 6 if 6 in faces else 0
        at = self.marks.index(mark)
        return faces[at] if at < len(faces) and faces[at] in mark.faces else 0

    def _told(self) -> dict[str, int | None] | None:
        """The marks that were named with the count, and any face given. None if nothing was."""
        words = [*self.roll.rolled.words]
        if self._answer and self._is_answered():
            words += self._answer[1]
        named = [word.partition("=") for word in sorted(words)]
        return {name: int(face) if face else None for name, _, face in named} if words else None

    def _face_from_count(self, mark: Mark) -> int | None:
        told = self._told()
        if told and (face := told.get(mark.word)):
            return face if face in mark.faces else 0
        if self._is_set_off(mark):
            is_open = self._needs_face(mark) and not self._is_answered()
            return None if is_open else mark.faces[0]
        if told and mark is ANY_SIX:
            return 6 if any(self.face(one) == 6 for one in self.marks) else 0
        is_possible = self.roll.rolled.natural > 0 if 6 in mark.faces else not self._all_succeeded()
        return None if is_possible and not told else 0

    def _all_succeeded(self) -> bool:
        pool = self.pool
        return pool.known and not pool.can_explode and self.roll.rolled.natural >= pool.size

    def _is_set_off(self, mark: Mark) -> bool:
        return mark.word in (self._told() or ()) or (
            mark.faces == SUCCESS and self._all_succeeded()
        )

    def _is_answered(self) -> bool:
        return self._answer is not None and self._answer[0] == self.roll.rolled.place

    def _needs_face(self, mark: Mark) -> bool:
        return mark.faces == SUCCESS and (mark == POWERFUL or mark.word in self.reading.faces)

    def check_words(self) -> None:
        """Refuse marks, named with a count, that the dice cannot have shown."""
        told = self._told() or {}
        if wrong := [face for face in told.values() if face is not None and not 1 <= face <= 6]:
            raise Malformed(f"A d6 has no face {wrong[0]}.")
        won = [
            mark.name
            for mark in self.marks
            if 6 in mark.faces and mark.word in told and self.face(mark) != 0
        ]
        if self.roll.rolled.faces is None and len(won) > self.roll.rolled.natural:
            raise Malformed(f"{listed(won)} cannot be among {self.successes} that succeeded.")

    def ask(self, table: Table, marks: Iterable[Mark]) -> None:
        """Ask one question about all of these marks that a bare count has left open."""
        unknown = [mark for mark in dict.fromkeys(marks) if self.face(mark) is None]
        if not unknown:
            return
        options = [option for mark in unknown for option in self._options(mark)]
        is_sure = len(unknown) == 1 and self._is_set_off(unknown[0])
        if not is_sure:
            options.append(_option("plain", "none of that"))
        is_one = len(unknown) == 1 and unknown[0] is not ANY_SIX
        dice = f"{unknown[0].name} die" if is_one else "dice"
        place = self.roll.rolled.place
        choice = Choice(
            text=f"What did {self.who.name}'s {dice} show?",
            options=options,
            default=options[0 if is_sure else -1].word,
            who=self.who,
            public=f"What did your {dice} show?",
            fills=place,
            many=len(unknown) > 1,
        )
        self._answer = place, table.ask(choice).split()

    def _options(self, mark: Mark) -> list[Option]:
        if self._needs_face(mark):
            return [
                _option(f"{mark.word}={n}", f"the {mark.name} die shows {n}") for n in mark.faces
            ]
        if mark is ANY_SIX:
            return [_option(mark.word, "some die shows 6")]
        did = "succeeded" if mark.faces == SUCCESS else f"shows {mark.faces[0]}"
        return [_option(mark.word, f"the {mark.name} die {'failed' if mark == LUCKY else did}")]

    def wanted(self, *, is_hit: bool) -> list[Mark]:
        """The marks that matter whoever the roll meets: Risky, and those that a power reads."""
        read = self.reading.marks
        return [
            mark
            for mark in self.marks
            if (is_hit or not read[mark.word] if mark.word in read else mark == RISKY)
        ]

    def set_off(self) -> dict[Mark, int]:
        """Each mark that is known to be set off, with its face."""
        return {mark: face for mark in self.marks if (face := self.face(mark))}


def _option(word: str, meaning: str) -> Option:
    return Option(word, lambda: meaning, meaning)


class PoolContest(Contest[Fighter]):
    """What Vaelora's attacks and checks share: their rolls are pools, with marked dice."""

    margin_counts = True
    is_asked_for = True
    """A running power's steps can branch on it."""
    results: list[PoolResult]

    def roll_pool(
        self,
        fight: Fight,
        table: Table,
        who: Id,
        pool: Pool,
        kind: str,
        says: Sequence[Part],
        words: Collection[str],
        *,
        matters: bool = True,
        reminders: Callable[[], Iterable[str]] = tuple,
        dice_for: Callable[[Fight], Any] | None = None,
        **wording: Any,
    ) -> tuple[Fight, PoolResult]:
        """Throw a pool, and use up what went into it. `wording` goes to its `Roll`."""
        roller = fight[who]
        is_step = who == self.tester and self.is_asked_for
        reading = (
            _reading(fight, table, roller, words, is_step=is_step) if pool.marks else MarksRead()
        )
        request = Roll(
            who=roller,
            kind=kind,
            says=says,
            expr=pool.expr,
            terms=pool.terms,
            notes=(*pool.notes, *[name for name, _ in pool.rerolls]),
            reminder=lambda: "; ".join((*_call(pool), *reminders())),
            known=pool.known,
            matters=matters or any(m == RISKY or m.word in reading.marks for m in pool.marks),
            words=(*[mark.word for mark in pool.marks], ANY_SIX.word, "plain"),
            **wording,
        )
        fight, roll = self.throw(fight, table, request, words, dice_for=dice_for)
        result = PoolResult(roller, pool, roll, reading)
        if roll.rolled.words:
            table.is_reading = True
            result.check_words()
            table.is_reading = False
        self.results.append(result)
        if pool.rerolls:
            fight = _spend_rerolls(fight, table, who, pool, roll.rolled)
        return _use_up(fight, table, who, pool), result

    def values(self, who: Id) -> Mapping[str, int]:
        values = {}
        for result in self.results:
            if result.who.id == who:
                values["successes"] = result.successes
                if result.marks:
                    values |= {mark.word: face for mark, face in result.set_off().items()}
        return values

    def apply_marks(self, fight: Fight, table: Table) -> Fight:
        """Do what marked dice do whether or not their roll won."""
        for result in self.results:
            who = result.who
            if COOPERATIVE in result.marks and (helps := result.face(COOPERATIVE)) != 0:
                when = "" if helps else "if the marked die succeeded, "
                table.say(
                    f"{COOPERATIVE.name}: {when}an ally of ", who, " may gain a die", tone="note"
                )
            is_hurt = RISKY in result.marks and result.face(RISKY)
            if is_hurt and RISKY.word not in result.reading.marks and who.id != SCENE:
                fight = injuries.deal(fight, table, who.id, 1, RISKY.name, None, (RISKY.word,))
        return fight


def _reading(
    fight: Fight, table: Table, who: Fighter, words: Collection[str], *, is_step: bool
) -> MarksRead:
    """What the running power reads of a roll that `is_step` of it, and what their triggers read."""
    marks: dict[str, bool] = {}
    faces: set[str] = set()

    def take(outline: Outline, *, needs_hit: bool = False) -> None:
        faces.update(outline.reads)
        for mark, is_on_hit in outline.marks.items():
            marks[mark] = marks.get(mark, True) and (is_on_hit or needs_hit)

    frames = table.chain.frames
    for frame in frames if is_step else ():
        text = fight.holder(frame.owner).all_powers.get(frame.name)
        if text and frame.owner == frames[-1].owner:
            take(outline_of(table.ruleset, read_power(text)))
    moments = [when for kind, some in _MOMENTS.items() if kind in words for when in some]
    for power in map(read_power, who.all_powers.values()):
        fired = [
            trigger.when
            for trigger in power.triggers
            if trigger.whose == "own"
            and trigger.when in moments
            and filters.passes(trigger.only, words)
        ]
        if fired and not any(step.is_test for step in outline_of(table.ruleset, power).steps):
            take(outline_of(table.ruleset, power), needs_hit=set(fired) <= {"would hit", "hits"})
    return MarksRead(marks, faces)


def _call(pool: Pool) -> list[str]:
    """What to tell someone who rolls the pool with real dice."""
    marks, parts = pool.marked, []
    if len(marks) > len(_ORDINALS):
        parts.append(f"first {listed([mark.name for mark in marks], 'then', len(marks))}")
    elif marks:
        parts.append(
            ", ".join(f"the {nth} {m.name}" for nth, m in zip(_ORDINALS, marks, strict=False))
        )
    if LUCKY in marks:
        parts.append(f"a failed {LUCKY.name} die is thrown again, once")
    if pool.can_explode:
        die = "any die" if pool.explodes else f"the {EXPLODING.name} die"
        parts.append(f"a 6 on {die} adds a die, typed last")
    return parts + [f"{name} may re-roll {'one' if n == 1 else n}" for name, n in pool.rerolls]


def _spend_rerolls(fight: Fight, table: Table, who: Id, pool: Pool, rolled: Rolled) -> Fight:
    """Remind a player of their rerolls, and note those that a trait gives only once a round."""
    if not (rolled.rerolled or (rolled.typed and (rolled.natural < pool.size or not pool.known))):
        return fight
    roller, lines = fight[who], effects.trait_lines()
    for name, dice in pool.rerolls:
        if rolled.typed and not rolled.reminded:
            some = "one failed die" if dice == 1 else f"{dice} failed dice"
            table.say(f"{name}: ", roller, f" may re-roll {some} of it", tone="note")
        if isinstance(roller, Character) and name in lines and lines[name].is_once_a_round:
            roller = replace(roller, used=(*roller.used, name))
    return fight.put(roller)


def _use_up(fight: Fight, table: Table, who: Id, pool: Pool) -> Fight:
    """End what lasts `until=used` and gave the pool dice, a mark, a trait or a changed score."""
    given = {*[term.name for term in pool.modifiers + pool.rerolls], *pool.sources}
    for status in fight[who].statuses:
        if "used" in status.ends and _shaped(status, pool, given):
            given.add(status.name)
    return modifiers.spend(fight, table, who, given)


def _shaped(status: Status, pool: Pool, given: set[str]) -> bool:
    """Whether a status changed one of the pool's scores, or gave a trait that it drew on."""
    scores = {fold(term.name) for term in pool.base} - {"attack", "dodge", "block", "soak"}
    is_scored = any(fold(key.removeprefix("skill.")) in scores for key in status.effects)
    return is_scored or not given.isdisjoint(read_list(status.effects.get("trait", "")))
