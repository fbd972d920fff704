"""What a game file declares. Its reader and its JSON Schema both come from these records."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

FORMAT = 1

Test = Annotated[str, Meta(description="A comparison, such as `<roll> <= <key>/2`")]
TICKS = ("never", "turn", "turnend", "start", "end")
"""When the value of a condition falls by 1: at an edge of its bearer's turn, or of the round."""


class TrackRule(Struct, frozen=True, kw_only=True):
    """Something that harm or a cost uses up, such as hit points, wounds or sanity."""

    max: Annotated[str, Meta(description="How much there is, such as `(<con>+<siz>)/10`")]
    down: Annotated[bool, Meta(description="Running out puts one down")] = False
    up: Annotated[bool, Meta(description="It is shown counting up from 0, as wounds are")] = False
    harm: Annotated[str, Meta(description="What `<harm>` takes off it: `<harm>-<armor>`")] = ""
    penalty: Annotated[str, Meta(description="Taken off every check: `<lost>/3`")] = ""
    per: Annotated[
        Literal["", "turn", "round", "fight", "day", "never"],
        Meta(description="When it fills; `day` is `rest`, and is the default with `down`"),
    ] = ""
    title: Annotated[str, Meta(description="Its name on the sheet")] = ""

    @property
    def fills(self) -> str:
        return self.per or ("day" if self.down else "never")


class KeyRule(Struct, frozen=True, kw_only=True):
    """A key that every sheet has."""

    default: Annotated[str, Meta(description="A number, dice, or a formula of other keys")]
    roster: Annotated[bool, Meta(description="Show it on the roster")] = False
    help: Annotated[str, Meta(description="What `help keys` and the form say of it")] = ""


class Game(Struct, frozen=True, kw_only=True):
    """A whole game."""

    format: Annotated[int, Meta(description="The version of this format")] = FORMAT
    title: Annotated[str, Meta(description="The name that is shown")] = ""
    help: Annotated[str, Meta(description="What `help rules` says of it")] = ""
    example: Annotated[str, Meta(description="An `add` line, shown on the empty screen")] = ""
    initiative: Annotated[str, Meta(description="A number or dice, such as `1d20+<dex>`")] = ""
    order: Annotated[
        Literal["once", "rounds", "sides", "cards"],
        Meta(description="Initiative once, or each round; side by side; or cards each round"),
    ] = "once"
    actions: Annotated[str, Meta(description="How many a turn has, if they are counted")] = ""
    check: Annotated[str, Meta(description="How `<key>` is rolled: `1d100<=<key>`")] = "1d20+<key>"
    difficulty: Annotated[int | None, Meta(description="For a check that names none")] = None
    untrained: Annotated[int | None, Meta(description="For a key that the sheet lacks")] = None
    critical: Annotated[str, Meta(description="When a check passes whatever else holds")] = ""
    fumble: Annotated[str, Meta(description="When a check fails whatever else holds")] = ""
    grade: Annotated[
        Mapping[str, Test], Meta(description="Grades of success, from the least to the best")
    ] = field(default_factory=dict)
    key: Mapping[str, KeyRule] = field(default_factory=dict)
    track: Mapping[str, TrackRule] = field(default_factory=dict)
    condition: Annotated[
        Mapping[str, Mapping[str, str]],
        Meta(description="Each with the keys of `status`, a `help`, and when its value `ticks`"),
    ] = field(default_factory=dict)
    power: Annotated[
        Mapping[str, str], Meta(description="Powers that everyone has; `attack` runs Attack")
    ] = field(default_factory=dict)
    dying: Annotated[
        str, Meta(description="The steps that one of the party makes on each turn while down")
    ] = ""


def label(name: str) -> str:
    """Return a key's name as a heading: `AC`, or `Sanity`."""
    return name.upper() if len(name) <= 2 else name[0].upper() + name[1:].replace("_", " ")
