"""A game file's side of the contract with the engine."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from vaelora_tracker.dice.expr import Expr, with_edge
from vaelora_tracker.engine.fight import SCENE, Id, Status
from vaelora_tracker.engine.library import Topic
from vaelora_tracker.engine.mobs import MOBS
from vaelora_tracker.engine.moments import Listener, Moment, When
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.resources import Resource
from vaelora_tracker.engine.roll_keys import roll_keys
from vaelora_tracker.engine.rows import Row, bar
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold
from vaelora_tracker.errors import Refusal
from vaelora_tracker.kit.game import conditions, fields, formulas, order, tracks
from vaelora_tracker.kit.game.figure import Fight, Figure, figure_type
from vaelora_tracker.kit.game.format import label
from vaelora_tracker.kit.game.rules import Rules
from vaelora_tracker.kit.game.strikes import Strike
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.powers import runner
from vaelora_tracker.powers.branches import Use
from vaelora_tracker.powers.text import read_power

DYING = "Dying"
_STATES = {"down": "Down", "dying": DYING, "stable": "Down"}
"""The roster's word for each state. `stable` and `dead` are among the statuses already."""


def _begin_turn(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    fight = fight.put(replace(who, actions=0)) if who.actions else fight
    return conditions.tick(tracks.refill(fight, table, [who.id], "turn"), table, [who.id], "turn")


def _cling_to_life(fight: Fight, table: Table, moment: Moment) -> Fight:
    who = fight[moment.who]
    was_dying = moment.before and moment.before[who.id].state == "dying"
    if fight.active != who.id or who.state != "dying" or not was_dying:
        return fight
    power = read_power(f"free; {who.rules.game.dying}")
    return runner.run(fight, table, Use(who.id, DYING, power, is_triggered=True))


def _begin_round(fight: Fight, table: Table, moment: Moment) -> Fight:
    everyone = list(fight.combatants)
    fight = tracks.refill(fight, table, everyone, "round")
    return conditions.tick(fight, table, everyone, "start") if fight.round > 1 else fight


def _end_fight(fight: Fight, table: Table, moment: Moment) -> Fight:
    fight = fight.put(*(replace(who, init_roll=None, actions=0) for who in fight))
    return tracks.refill(fight, table, list(fight.combatants), "fight")


def _listeners(rules: Rules) -> Iterator[tuple[When, Listener]]:
    yield "join", order.place_newcomers
    yield "changed", order.place_newcomers
    if rules.game.order in ("rounds", "cards"):
        yield "before round", order.place_anew
    yield "round starts", _begin_round
    yield "before turn", _begin_turn
    if rules.game.dying:
        yield "turn opens", _cling_to_life
    yield "turn ends", lambda fight, table, at: conditions.tick(fight, table, [at.who], "turnend")
    yield (
        "after round",
        lambda fight, table, _: conditions.tick(fight, table, [*fight.combatants], "end"),
    )
    yield "fight ends", _end_fight


def _takes_edges(dice: Expr) -> bool:
    with suppress(Refusal):
        return bool(with_edge(dice, 1))
    return False


def _in_words(who: Figure, strike: Strike) -> str:
    """Word an attack with the numbers that the attacker's sheet gives it."""

    def value(name: str) -> str:
        return who.text(name) or name.replace("target ", "their ")

    against = strike.vs or formulas.filled(strike.dc, value)
    roll = " ".join(
        filter(None, (strike.key, who.text(strike.key), against and f"against {against}"))
    )
    return (
        f"{roll}; {strike.reach}, {formulas.filled(strike.damage, value)} {strike.type or 'damage'}"
    )


class FileRuleset(Ruleset[Figure]):
    resources = tracks.RESOURCES
    main_action = "action"
    open_rolls = ("defence",)

    def __init__(self, rules: Rules) -> None:
        game = rules.game
        self.rules, self.name, self.source = rules, rules.name, rules.source
        self.title = game.title or label(rules.name)
        self.combatant_type = figure_type(rules)
        self.own_fields = tuple(fields.fields_of(rules))
        self.own_rules = (MOBS,) if game.order == "cards" else (order.house_rule(game), MOBS)
        self.own_listeners = tuple(_listeners(rules))
        about = game.help or f"A game from a file. A check is `{game.check}`."
        self.own_entries = (
            ("rule", Topic(name=self.title, help=about)),
            *(("condition", entry) for entry in conditions.entries(game)),
        )
        dice = self._check_dice(4)
        self.status_keys = roll_keys(dice=not dice.is_pool, edges=_takes_edges(dice))
        self.marks = rules.outcomes
        self.roll_words = (
            *("check", "save", "attack", "defence", "melee", "ranged"),
            *(*rules.outcomes, *rules.keys, *game.track, *map(str.lower, rules.strikes)),
        )
        self.legend = "`●` actions left" if game.actions else ""
        given = [key for key in rules.keys if "<" not in getattr(game.key.get(key), "default", "")]
        fixed = [name for name, track in game.track.items() if not (track.up or "<" in track.max)]
        rolled = ["init"] if formulas.has_dice(game.initiative) else []
        self.form_keys = (*fixed, *rolled, *given)[:8]
        self.example = game.example or self._example(given)
        super().__init__()

    def _example(self, keys: Sequence[str]) -> str:
        """Make up an `add` line, with a middling value for each key that has no default."""
        game, dice = self.rules.game, self._check_dice(4)
        rating = "d6" if "d<key>" in game.check.lower() else "3"
        if formulas.check_dice(game.check, lambda name: "4").under:
            rating = str(dice.span[1] // 2)
        amounts = formulas.names_in("".join(one.damage for one in self.rules.strikes.values()))
        values = {key: "1d6" if key in amounts and not dice.is_pool else rating for key in keys}
        values |= {key: game.key[key].default for key in keys if key in game.key}
        settings = (f"{quote(key)}={quote(values[key])}" for key in keys[:7])
        return " ".join(("add Ana pc", *settings))

    def _check_dice(self, rating: int) -> Expr:
        check = self.rules.game.check
        return formulas.check_dice(check, lambda name: str(rating) if name == "key" else "1").expr

    # The sheet

    def edited(
        self, before: Figure | None, after: Figure, keys: Collection[str], table: Table
    ) -> Figure:
        fields.check_formulas(after)
        return after

    def usual_roll(self, fight: Fight, number: int) -> Expr:
        return self._check_dice(number)

    # The order

    def initiative(self, fight: Fight, who: Figure) -> float | None:
        return order.initiative(fight, who)

    def initiative_text(self, fight: Fight, who: Figure) -> str:
        return order.shown(fight, who)

    def tiebreak(self, who: Figure) -> tuple[int, ...]:
        return order.tiebreak(who)

    def health(self, who: Figure) -> tuple[int, int]:
        return who.left(self.rules.health), who.maximum(self.rules.health)

    def is_down(self, who: Figure) -> bool:
        return who.is_down

    def is_dying(self, who: Figure) -> bool:
        return who.state == "dying"

    def is_dead(self, who: Figure) -> bool:
        return who.is_dead

    def takes_turn(self, fight: Fight, who: Figure) -> bool:
        return who.state in ("up", "dying")

    def settle(self, fight: Fight, table: Table) -> Fight:
        return tracks.settle(fight, table) if self.rules.game.dying else fight

    # Harm and statuses

    def damage(
        self, fight: Fight, table: Table, who: Id, amount: int, type: str, source: Id | None
    ) -> Fight:
        return tracks.damage(fight, table, who, [(amount, type)], source)

    def heal(self, fight: Fight, table: Table, who: Id, amount: int, type: str) -> Fight:
        return tracks.heal(fight, table, who, amount, type)

    def damage_types(self, table: Table) -> Sequence[str]:
        game = self.rules.game
        return list(game.track) if len(game.track) > 1 or game.track[self.rules.health].harm else ()

    def damage_type(self, table: Table, word: str) -> str:
        return tracks.read_type(self.rules, word)

    def shape_status(self, table: Table, status: Status) -> Status:
        return conditions.shaped(self.rules.game, table, status)

    # Powers

    def named_attacks(self, who: Figure, words: Sequence[str] = ()) -> Mapping[str, str]:
        rules, usual = self.rules, self.rules.attack_name
        own = next((name for name in who.powers if fold(name) == "attack"), "")
        # An Attack that is only its blow needs no power run round it.
        is_bare = usual in rules.strikes and rules.usual_strike.is_all and not own
        others = {name: f'"{name}"' for name in who.strikes if name != usual}
        return {"" if is_bare or not usual else own or usual: "", **others} if rules.powers else {}

    def resource(self, who: Figure, word: str) -> Resource | None:
        if resource := super().resource(who, word):
            return resource
        names = () if who.id == SCENE else (*self.rules.game.track, *who.keys, *self.rules.game.key)
        own = (name for name in names if word in (fold(name), fold(name).removesuffix("s")))
        return next((tracks.as_cost(name) for name in own if who.text(name).isdecimal()), None)

    def test_line(self, test: str, difficulty: int) -> str:
        return f"save self {test} dc{difficulty}"

    # What the faces show

    def row(self, fight: Fight, who: Figure) -> Row:
        game, health = self.rules.game, self.rules.health
        figures = {name: f"{who.shown(name)}/{who.maximum(name)}" for name in game.track}
        others = {name: figures[name] if who.maximum(name) else "" for name in game.track}
        del others[health]
        shown = {**others, **{name: who.text(name) for name, key in game.key.items() if key.roster}}
        supplies = [(label(name), text) for name, text in others.items() if text]
        most = who.most_actions if fight.running else None
        if most is not None:
            supplies.append(("Actions", f"{who.actions_left}/{most}"))
        lacking = [name for name in formulas.names_in(game.track[health].max) if not who.text(name)]
        return replace(
            super().row(fight, who),
            track=bar(who.shown(health), who.maximum(health)),
            figures=figures[health],
            measure=label(health),
            supplies=tuple(supplies),
            state=_STATES.get(who.state, ""),
            columns=tuple(text and f"{label(name)} {text}" for name, text in shown.items()),
            notes=(f"no {', '.join(lacking)}",) if lacking and health not in who.maxima else (),
            resources=bar(who.actions_left, most, "●", "·", 7) if most else "",
        )

    def glance(self, fight: Fight, who: Figure) -> str:
        return "dead" if who.is_dead else super().glance(fight, who)

    def sheet(self, fight: Fight, who: Figure) -> Sequence[tuple[str, str]]:
        return [(f"{name} roll", _in_words(who, strike)) for name, strike in who.strikes.items()]

    def facts(self, fight: Fight, who: Figure) -> dict[str, object]:
        game = self.rules.game
        return {
            "state": who.state,
            "tracks": {name: who.left(name) for name in game.track},
            "keys": {name: text for name, text in who.keys.items() if name not in game.key},
            **({"actions": who.actions_left} if game.actions else {}),
        }

    def status_label(self, status: Status) -> str:
        return f"{status.name} {status.count}" if status.count else super().status_label(status)
