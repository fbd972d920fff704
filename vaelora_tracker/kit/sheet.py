"""The parts from which a system declares its sheet, each key in one place.

A part annotates an attribute of the sheet's record:

    class Hero(Combatant, frozen=True, kw_only=True):
        hp: Annotated[int, Track("Hit points", least=1, is_rolled=True)] = 10
        max_hp: int = 10
        ac: Annotated[int, Number("Armour Class", row="AC", fact=True)] = 10

`fields_of(Hero)` then gives the keys that `add`, `set`, statuses and content files use, with their
rows on the sheet and their facts in the JSON. Any further keyword of a part goes to its `Field`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, get_type_hints

from vaelora_tracker import limits
from vaelora_tracker.dice.notation import parse_expr
from vaelora_tracker.engine.fields import Field, Value, as_typed
from vaelora_tracker.engine.fight import Combatant
from vaelora_tracker.engine.records import defaults, replace
from vaelora_tracker.engine.text import (
    check_name,
    check_text,
    fold,
    pick,
    read_flag,
    read_list,
    read_number,
)


class Slot(NamedTuple):
    """Where a sheet holds a value: in an attribute, or under a name in one that is a mapping."""

    name: str
    default: Any
    mapping: str = ""

    def get(self, who: Any) -> Any:
        if self.mapping:
            return getattr(who, self.mapping).get(self.name, self.default)
        return getattr(who, self.name)

    def put(self, who: Any, value: object) -> Any:
        if self.mapping:
            return replace(who, **{self.mapping: {**getattr(who, self.mapping), self.name: value}})
        return replace(who, **{self.name: value})


class Key:
    """A key that holds one value. Without a value after its `=`, the default comes back.

    `key` is what is typed, if that is not the attribute's name. `row` labels it on the sheet, where
    `shown` words it and an empty text leaves it out. `fact` puts it in the JSON.
    """

    def __init__(
        self,
        help: str,
        parse: Callable[[Value], object] | None = None,
        typed: Callable[[Any], str] = as_typed,
        *,
        key: str = "",
        row: str = "",
        shown: Callable[[Any], str] | None = None,
        fact: bool = False,
        **more: Any,
    ) -> None:
        self.help, self.key, self.row, self.fact, self.more = help, key, row, fact, more
        self.typed, self.shown, self._parse = typed, shown or typed, parse

    def parse(self, value: Value, key: str) -> object:
        """What the sheet holds for a text that is not empty."""
        return self._parse(value) if self._parse else check_text(value.text, key, limits.NAME)

    def fields(self, slot: Slot) -> list[Field]:
        key = self.key or slot.name

        def write(who: Any, value: Value) -> Any:
            return slot.put(who, self.parse(value, key) if value.text else slot.default)

        def read(who: Any) -> str:
            return "" if slot.get(who) == slot.default else self.typed(slot.get(who))

        def now(who: Any, member: str) -> str:
            return "" if slot.get(who) is None else self.typed(slot.get(who))

        return [Field(key, self.help, write, read, **self._options(slot, key, now=now))]

    def _options(self, slot: Slot, key: str, **usual: Any) -> dict[str, Any]:
        def rows(who: Any) -> list[tuple[str, str]]:
            return [] if slot.get(who) is None else [(self.row, self.shown(slot.get(who)))]

        if self.row:
            usual.setdefault("rows", rows)
        if self.fact:
            usual.setdefault("facts", lambda who: {key: slot.get(who)})
        return usual | self.more


class Number(Key):
    def __init__(self, help: str, low: int = 0, high: int = limits.NUMBER, **more: Any) -> None:
        super().__init__(help, **more)
        self.low, self.high = low, high

    def parse(self, value: Value, key: str) -> int:
        return read_number(value.text, key, self.low, self.high)


class Flag(Key):
    """Yes or no. Its row shows only while it is yes."""

    def __init__(self, help: str, **more: Any) -> None:
        more.setdefault("shown", lambda is_on: "yes" if is_on else "")
        super().__init__(help, options=lambda library: ("yes", "no"), **more)

    def parse(self, value: Value, key: str) -> bool:
        return read_flag(value.text, key)


class OneOf(Key):
    """One of some words, of which the start is enough."""

    def __init__(self, help: str, words: Sequence[str], **more: Any) -> None:
        super().__init__(help, options=lambda library: words, **more)
        self.words = words

    def parse(self, value: Value, key: str) -> str:
        return pick(value.text, self.words, key)


class Dice(Key):
    """Dice or a number, held as notation."""

    def parse(self, value: Value, key: str) -> str:
        return str(parse_expr(value.text))


class Items(Key):
    """A list between commas, held as a tuple. `item` reads each of them."""

    def __init__(
        self,
        help: str,
        item: Callable[[str, Value], object] = lambda word, value: check_name(word).lower(),
        typed: Callable[[Any], str] = str,
        **more: Any,
    ) -> None:
        super().__init__(help, typed=lambda held: ", ".join(map(typed, held)), is_list=True, **more)
        self.item = item

    def parse(self, value: Value, key: str) -> tuple[object, ...]:
        return tuple(dict.fromkeys(self.item(word, value) for word in read_list(value.text)))


class Ranks(Key):
    """Numbers by name, such as skills, held in a mapping and typed as `KEY.NAME=`.

    Those in `named` are keys by themselves too, each with its help. `name_of` gives the name under
    which a typed one is held, or refuses it, and `usual` the rank of one that was not given.
    """

    def __init__(
        self,
        help: str,
        low: int = 0,
        high: int = limits.NUMBER,
        *,
        named: Mapping[str, str] | None = None,
        name_of: Callable[[Any, str], str] = lambda who, name: name.lower(),
        usual: Callable[[Any, str], int] = lambda who, name: 0,
        **more: Any,
    ) -> None:
        self.rank_text = "{:+}".format if more.get("is_bonus") else str
        super().__init__(help, typed=self._listed, **more)
        self.low, self.high, self.name_of, self.usual = low, high, name_of, usual
        self.named = named or {}

    def _listed(self, ranks: Mapping[str, int]) -> str:
        return ", ".join(f"{name.title()} {self.rank_text(ranks[name])}" for name in sorted(ranks))

    def fields(self, slot: Slot) -> list[Field]:
        def held_as(who: Any, typed: str) -> str:
            name = self.name_of(who, typed)
            return next(
                (one for one in (*self.named, *slot.get(who)) if fold(one) == fold(name)), name
            )

        def write(who: Any, value: Value) -> Any:
            name = held_as(who, value.member)
            ranks = {other: rank for other, rank in slot.get(who).items() if other != name}
            if value.text:
                ranks[name] = read_number(value.text, name, self.low, self.high)
            return slot.put(who, ranks)

        def read(who: Any) -> dict[str, str]:
            ranks = slot.get(who).items()
            return {name: self.rank_text(rank) for name, rank in ranks if name not in self.named}

        def now(who: Any, member: str) -> str:
            name, ranks = held_as(who, member), slot.get(who)
            return self.rank_text(ranks[name] if name in ranks else self.usual(who, name))

        def by_itself(name: str, help: str) -> Field:
            return Field(
                fold(name),
                help,
                lambda who, value: write(who, replace(value, member=name)),
                lambda who: now(who, name) if name in slot.get(who) else "",
                now=lambda who, member: now(who, name),
                is_bonus=family.is_bonus,
            )

        options = self._options(slot, slot.name, now=now, family=True)
        family = Field(self.key or slot.name, self.help, write, read, **options)
        return [*(by_itself(name, help) for name, help in self.named.items()), family]


class Weapons(Key):
    """Records that have a `name`, held in a tuple and typed as `KEY.NAME=`.

    `parse` gets the name as its value's `member`. With any `row`, each has a row under its name.
    """

    def fields(self, slot: Slot) -> list[Field]:
        key = self.key or slot.name

        def write(who: Any, value: Value) -> Any:
            held, name = {fold(one.name): one for one in slot.get(who)}, check_name(value.member)
            if value.text:
                held[fold(name)] = self.parse(replace(value, member=name), key)
            else:
                held.pop(fold(name), None)
            return slot.put(who, tuple(held.values()))

        def read(who: Any) -> dict[str, str]:
            return {one.name: self.typed(one) for one in slot.get(who)}

        def rows(who: Any) -> list[tuple[str, str]]:
            return [(one.name, self.shown(one)) for one in slot.get(who)] if self.row else []

        return [Field(key, self.help, write, read, family=True, rows=rows, **self.more)]


class Track:
    """Something that is spent, with its maximum beside it in `max_NAME`.

    `NAME=12` gives a newcomer both, and anyone else what they have now; `NAME=12/20` gives both,
    and `max_NAME=` the maximum. A status changes the maximum. With `stays_full`, someone who is
    full stays so when the maximum rises. `left_key` is a further key for what they have now.
    """

    def __init__(
        self,
        title: str,
        *,
        least: int = 0,
        is_rolled: bool = False,
        stays_full: bool = False,
        left_key: str = "",
        aliases: tuple[str, ...] = (),
    ) -> None:
        self.title, self.least, self.is_rolled = title, least, is_rolled
        self.stays_full, self.left_key, self.aliases = stays_full, left_key, aliases

    def fields(self, left: Slot, most: Slot | None = None) -> list[Field]:
        most = most or left._replace(name=f"max_{left.name}")
        key, max_key = left.name, most.name

        def put(who: Any, now: int, top: int) -> Any:
            return most.put(left.put(who, now), top)

        def write_left(who: Any, value: Value) -> Any:
            first, slash, second = value.text.partition("/")
            top = read_number(second, max_key, self.least) if slash else most.get(who)
            now = read_number(first, key) if value.text else top
            if value.is_relative and now > top:
                value.warn(f"That is past the maximum of {top}, which rises with it.")
            return put(who, now, max(now, top))

        def write_both(who: Any, value: Value) -> Any:
            who = write_left(who, value)
            is_maximum = value.is_new and "/" not in value.text and max_key not in value.beside
            if is_maximum and left.get(who) >= self.least:
                return most.put(who, left.get(who))
            return who

        def write_most(who: Any, value: Value) -> Any:
            top = read_number(value.text, max_key, self.least) if value.text else most.default
            if value.is_new:
                fills = key not in value.beside and self.left_key not in value.beside
            else:
                fills = left.get(who) == most.get(who) and (self.stays_full or not most.get(who))
            return put(who, top if fills else min(left.get(who), top), top)

        def figures(who: Any) -> str:
            return f"{left.get(who)}/{most.get(who)}"

        def read(who: Any) -> str:
            return str(most.get(who)) if most.get(who) or most.default else ""

        def state(key: str, help: str, write: Callable[[Any, Value], Any], slot: Slot) -> Field:
            return Field(
                key,
                help,
                write,
                lambda who: "",
                fleeting=True,
                now=lambda who, member: slot.get(who),
                is_rolled=self.is_rolled,
            )

        both = Field(
            key,
            f"{self.title}. `set` changes what is left; `12/20` gives the maximum too",
            write_both,
            read,
            aliases=self.aliases,
            now=lambda who, member: left.get(who),
            read_state=lambda who: read(who) if left.get(who) == most.get(who) else figures(who),
            in_status=max_key,
            is_rolled=self.is_rolled,
            facts=lambda who: {key: left.get(who), max_key: most.get(who)},
            rows=lambda who: [(self.title, figures(who) if most.get(who) else "")],
        )
        maximum = state(max_key, f"{self.title} when full", write_most, most)
        found = [both, replace(maximum, in_status=max_key)]
        if self.left_key:
            found.append(state(self.left_key, f"{self.title} left", write_left, left))
        return found


def fields_of(sheet: type[Combatant]) -> tuple[Field, ...]:
    """The keys that a sheet's record declares, in the order of its attributes."""
    return tuple(
        replace(field, of=sheet)
        for name, hint in get_type_hints(sheet, include_extras=True).items()
        for part in getattr(hint, "__metadata__", ())
        if isinstance(part, Key | Track)
        for field in part.fields(Slot(name, defaults(sheet)[name]))
    )


def supplies(who: Combatant, fields: Iterable[Field]) -> tuple[tuple[str, str], ...]:
    """For `Row.supplies`: the title and figures of each track but the first, which is health."""
    tracks = [field.rows for field in fields if field.in_status and field.rows]
    return tuple(row for rows in tracks[1:] for row in rows(who) if row[1])
