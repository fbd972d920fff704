"""Builds a power's line from the choices of a form."""

from typing import Any

from vaelora_tracker.engine.fight import SCENE, Fight, Id
from vaelora_tracker.engine.library import Condition
from vaelora_tracker.engine.text import counted, fold, pick, read_number
from vaelora_tracker.errors import Malformed
from vaelora_tracker.powers.text import ACTIONS, MOMENTS
from vaelora_tracker.session.draft import Blank, FormDraft
from vaelora_tracker.session.session import Session

_LIMITS = ("1/turn", "1/round", "1/fight", "1/day", "2 uses", "cooldown 2", "recharge 5")
_AIMS = ("target", "self", "enemies", "allies", "party", "foes")
_HELP = {
    "name": "What you will call it in `use`. Leave out any row that it does not need.",
    "whose": "Who has it. The `scene` is for hazards, lairs and reinforcements.",
    "when": "The moment at which it fires. Left empty, you `use` it.",
    "takes": "The action. Left empty, it is the main one, or none if it fires by itself.",
    "limit": "How often. The numbers can be any.",
    "spends": "What it costs, from the sheet or from a counter, as in `1 arrows`.",
    "on": "Whom it affects. `target` is whoever you name in `use`, or the other in the moment.",
    "test": "An attack, or what they roll to resist. Effects follow a hit, or their failure.",
    "test with": "For an attack, its name or its own numbers, if any. Otherwise the difficulty.",
    "damage": "An amount, and its type if it has one.",
    "heal": "An amount. After a test, it is the owner who heals.",
    "status": "Its name, and any keys of its own, such as `attack=-1`.",
    "rounds": "How long the status lasts.",
    "say": "Anything else, for the log to remind you of.",
    "targets": "For an area: how many `go` and a forecast aim it at. Left empty, it is one.",
}


def _meant(blank: Blank) -> str:
    """Returns the choice that a row's text begins. A status may be any name, and stays as typed."""
    typed = blank.text.strip()
    begun = [one for one in blank.options if typed and fold(one).startswith(fold(typed))]
    return begun[0] if len(begun) == 1 and blank.key != "status" else typed


class PowerDraft(FormDraft):
    title = "New power"
    shown_first = len(_HELP)

    def __init__(self, session: Session, who: Id | None) -> None:
        self.session = session
        fight, ruleset = session.fight, session.ruleset
        self._holders = {one.name: (one.id, one.tag) for one in fight} | {"scene": (SCENE, "scene")}
        spent = [word for word in ruleset.resources if word not in ACTIONS]
        spent += dict.fromkeys(name for one in (fight.scene, *fight) for name in one.counters)
        test_verb = ruleset.test_line("", 0).split()[0]
        tests = session.complete(f"power scene X: {test_verb} target ").suggestions
        options = {
            "whose": list(self._holders),
            "when": [*MOMENTS, "round 3", "ally falls", "ally is attacked"],
            "takes": [*(word for word in ruleset.resources if word in ACTIONS), "free"],
            "limit": _LIMITS,
            "spends": [f"1 {word}" for word in spent],
            "on": _AIMS,
            "test": ["attack", *(one.text for one in tests if one.text.isalpha())],
            "status": [name.lower() for name in session.library.names(Condition)],
        }
        first = {
            "whose": next(iter(self._holders)) if who is None else fight[who].name,
            "on": "target",
        }
        self.blanks = [
            Blank(key, text, options.get(key, ()), first.get(key, ""))
            for key, text in _HELP.items()
        ]

    def _holder(self) -> tuple[Id, str]:
        typed = self.blanks[1].text.strip()
        tagged = [holder for holder in self._holders.values() if holder[1] == typed.lower()]
        return tagged[0] if tagged else self._holders[pick(typed, self._holders, "combatant")]

    def lines(self) -> list[str]:
        given = {blank.key: _meant(blank) for blank in self.blanks}
        if ":" in given["name"]:
            raise Malformed("A power's name cannot hold a colon.")
        when = given["when"] and f"when {given['when'].lower().removeprefix('when ')}"
        most = given["targets"] and counted(read_number(given["targets"], "`targets`", 1), "target")
        priced = (given["takes"], given["limit"], given["spends"])
        terms = ", ".join(filter(None, (when, *priced, most)))
        if not (steps := self._steps(given)):
            raise Malformed("Say what it does: a test, damage, healing, a status or words.")
        text = "; ".join(filter(None, (terms, *steps)))
        return [f"power {self._holder()[1]} {given['name'] or 'Nameless'}: {text}"]

    def _steps(self, given: dict[str, str]) -> list[str]:
        on, test, steps, branch = given["on"] or "target", given["test"], [], ""
        if test.lower() == "attack":
            steps, branch = [f"attack {on} {given['test with']}".strip()], "hit: "
        elif test:
            difficulty = read_number(
                given["test with"].lstrip("dDcCrR "), "The difficulty, in `test with`,"
            )
            line = self.session.ruleset.test_line(test, difficulty)
            steps, branch = [line.replace(" self ", f" {on} ", 1)], "fail: "
        elif given["test with"]:
            raise Malformed("`test with` needs a `test`.")
        if given["rounds"] and not given["status"]:
            raise Malformed("`rounds` needs a `status`.")
        hit = "target" if test and on != "self" else on
        effects = {
            f"damage {hit}": given["damage"],
            f"heal {'self' if test else on}": given["heal"],
            f"status {hit}": f"{given['status']} {given['rounds']}".strip(),
            "say": given["say"],
        }
        return steps + [f"{branch}{start} {rest}" for start, rest in effects.items() if rest]

    def outcome(self) -> tuple[Fight[Any], Id, list[str]]:
        fight, warnings = self._played(self.session.fight)
        return fight, self._holder()[0], warnings
