"""The commands of a game file: `attack`, `check`, `save` and `rest`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from vaelora_tracker.engine.fight import Id
from vaelora_tracker.engine.records import replace
from vaelora_tracker.engine.table import Table
from vaelora_tracker.engine.text import fold, matches, pick, suggest
from vaelora_tracker.errors import Illegal, Malformed, Unknown
from vaelora_tracker.kit import attack as attacks
from vaelora_tracker.kit import check as checks
from vaelora_tracker.kit.game import fields, formulas, rolls, tracks
from vaelora_tracker.kit.game.contests import KeyAttack, KeyCheck
from vaelora_tracker.kit.game.figure import Fight, Figure
from vaelora_tracker.kit.game.rules import Rules
from vaelora_tracker.kit.game.strikes import Strike
from vaelora_tracker.language import args
from vaelora_tracker.language.targets import choose_target
from vaelora_tracker.language.verb import Scope, TrailingResult, Verb


def attack(
    fight: Fight,
    table: Table,
    *,
    actor: Id,
    sheet: Mapping[str, str],
    who: Id | None = None,
    name: str = "",
    dc: int | None = None,
    modifier: int = 0,
    **typed: Any,
) -> Fight:
    target, attacker = choose_target(fight, table, actor, who), fight[actor]
    name, strike = _strike_meant(table, attacker, name)
    strike = strike._replace(**typed, modifier=strike.modifier + modifier)
    if dc is not None:
        strike = strike._replace(dc=str(dc), vs=typed.get("vs", ""))
    elif "vs" in typed:
        strike = strike._replace(dc="", vs=rolls.key_meant(table, fight[target], typed["vs"]))
    read = [strike.key, "damage", *formulas.names_in(f"{strike.damage}{strike.dc}")]
    read = [
        key for key in dict.fromkeys(read) if key in (strike.key, "damage", *attacker.rules.keys)
    ]
    if strange := [key for key in sheet if not matches(key, read)]:
        raise Malformed(f"This attack reads no `{strange[0][:60]}`.{suggest(strange[0], read)}")
    keys = {pick(key, read, "key of this attack"): text for key, text in sheet.items()}
    keys = {key: fields.read_key(key, text) for key, text in keys.items()}
    if "damage" in keys and "damage" not in formulas.names_in(strike.damage):
        strike = strike._replace(damage=keys["damage"])
    if strike.key not in keys:
        strike = strike._replace(key=rolls.key_meant(table, attacker, strike.key))
    return attacks.resolve(fight, table, KeyAttack(actor, target, name, strike, keys))


def _strike_meant(table: Table, who: Figure, word: str) -> tuple[str, Strike]:
    """Return the attack that a word names, or the usual one made with the key that it names."""
    rules = who.rules
    if not word:
        return "", rules.usual_strike
    keys = dict.fromkeys((*who.keys, *rules.keys))
    is_key = fold(word) in map(fold, keys) and fold(word) not in map(fold, rules.strikes)
    if matches(word, rules.strikes) and not is_key:
        name = pick(word, rules.strikes, "attack")
        is_draft = table.chain.frame and table.chain.frame.is_draft
        if name not in who.strikes and not is_draft:
            key = rules.weapons[name][0]
            raise Illegal(f"{name} needs a `{key}`. Give one with `set {who.tag} {key}=…`.")
        return "" if name == rules.attack_name else name, rules.strikes[name]
    if matches(word, keys):
        return "", rules.usual_strike._replace(key=pick(word, keys, "key"))
    near = suggest(word, (*rules.strikes, *keys, "adv", "dis", "ranged"))
    raise Unknown(f"`{word[:60]}` is left over: it is no attack or key of {who.name}'s.{near}")


def test(
    fight: Fight,
    table: Table,
    *,
    kind: str,
    who: Id,
    key: str = "",
    dc: int | None = None,
    joiner: str = "",
    rival: Id | None = None,
    vs: str = "",
    **typed: Any,
) -> Fight:
    who_has = (*fight[who].keys, *fight[who].rules.keys, *fight[who].rules.game.track)
    if " " in key and not matches(key, who_has):
        raise Malformed(f"`{key[:60]}` is no key of {fight[who].name}'s. `vs` goes before a rival.")
    if bool(joiner) != (rival is not None) or rival == who:
        raise Malformed(f"An opposed {kind} names someone else: `{kind} ana wits vs orc wits`.")
    key = rolls.key_meant(table, fight[who], key)
    if rival is not None:
        vs = rolls.key_meant(table, fight[rival], vs or key)
    check = KeyCheck(who, kind, Strike(key=key, vs=vs, **typed), dc, rival)
    return checks.resolve(fight, table, check)[0]


def verbs_of(rules: Rules) -> tuple[Verb, ...]:
    def keys(scope: Scope) -> list[str]:
        own = (key for who in scope.fight for key in who.keys)
        return list(dict.fromkeys((*rules.keys, *rules.game.track, *own)))

    def is_vs(word: str) -> bool:
        return fold(word).rstrip(".") == "vs"

    grades = [args.word("grade", *rules.game.grade)] if rules.game.grade else []
    words = (
        args.difficulty("dc", "dc", "dr"),
        *grades,
        args.word("edge", "adv", "dis"),
        args.modifier(),
    )
    key = args.optional(args.phrase("key", "KEY", options=keys))
    checking = (
        args.who(),
        replace(key, fits=lambda word: not is_vs(word)),
        replace(args.optional(args.value("joiner", "vs")), fits=is_vs),
        args.optional(args.who("rival")),
        replace(key, name="vs"),
        *words,
    )
    attacking = (
        args.optional(args.who()),
        args.optional(args.phrase("name", "ATTACK|KEY", options=lambda _: rules.strikes)),
        *words,
        args.word("reach", "melee", "ranged"),
        args.key("vs", replace(key, name="vs")),
        args.sheet(),
    )
    return (
        Verb(
            "attack",
            attack,
            "Make the game's attack. `key=value` stands in for one of the attacker's keys.",
            attacking,
            ("a",),
            acts=True,
            test="attack",
            result=TrailingResult(lambda attacker: int(bool(rules.usual_strike.vs))),
        ),
        *(
            Verb(
                kind,
                partial(test, kind=kind),
                f"Roll a key as `{rules.game.check}`, or its own dice. `vs` opposes it.",
                checking,
                example=f"{kind} ana dex dc12",
                aside=True,
                test="check",
            )
            for kind in ("check", "save")
        ),
        Verb(
            "rest",
            tracks.rest,
            "Fill health, and what comes back each day.",
            (args.whos(),),
            effect="helps",
            sentence="{who} rest{s}",
        ),
    )
