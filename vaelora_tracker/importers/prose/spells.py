"""Reads a spell's prose into a power that uses its caster's numbers."""

import re
from typing import NamedTuple

from vaelora_tracker import limits
from vaelora_tracker.importers.prose import audit, sentences, wording
from vaelora_tracker.importers.prose.draft import Block, Draft, GameRules
from vaelora_tracker.importers.prose.wording import DICE

_GROWS = re.compile(
    r"Th(?:e|is) spell's damage increases by 1d[0-9]+ when you reach 5th level \(2d[0-9]+\), "
    r"11th level \(3d[0-9]+\),? and 17th level \(4d[0-9]+\)\.?"
)


class Spell(NamedTuple):
    name: str
    text: str
    level: int
    time: str = ""
    duration: str = ""
    concentration: bool = False
    save: str = ""
    """This and what follows are from a format's own fields, for when the prose is not read."""
    halves: bool = False
    attack: str = ""
    damage: str = ""
    healing: str = ""


def _begin(spell: Spell, game: GameRules) -> Draft:
    draft = Draft(spell.name, Block(wording.Phrasing("caster"), game, {}, ()), is_spell=True)
    draft.terms += [word for word in ("bonus", "reaction") if word in spell.time][:1]
    draft.terms += [f"1 slot{spell.level}"] if spell.level else []
    draft.terms += ["concentration"] if spell.concentration else []
    if span := re.search("([0-9]{1,3}) (round|minute|hour|day)", spell.duration):
        rounds = game.rounds(int(span[1]), span[2])
        draft.duration = str(rounds) if 0 < rounds <= limits.ROUNDS else ""
    if re.search("minute|hour", spell.time):
        draft.leave(f"It takes {spell.time} to cast.")
    return draft


def _from_fields(spell: Spell, game: GameRules, text: str) -> Draft | None:
    """Return the roll and its damage or healing alone.

    Whatever else the text says is still the GM's.
    """
    dice, _, type = spell.damage.partition(" ")
    draft = _begin(spell, game)
    if re.fullmatch(rf"{DICE}(?:\+MOD)?", spell.healing) and spell.duration == "instantaneous":
        draft.add("heal", "target", spell.healing.replace("MOD", "<spell_mod>"))
    elif not re.fullmatch(DICE, dice) or not type.isalpha():
        return None
    elif spell.attack in ("melee", "ranged"):
        draft.add("attack", "target", spell.attack, hit="<spell_hit>", damage=spell.damage)
    elif re.fullmatch("str|dex|con|int|wis|cha", spell.save):
        index = draft.add("save", "target", f"{spell.save} dc<spell_dc>", damage=dice, type=type)
        draft.change(index, {"": "" if spell.halves else "negates"})
    else:
        return None
    draft.targets = sentences.count_targets(draft.block.wording.plain(text[: sentences.LONGEST]))
    draft.leave(text)
    return draft


def as_text(spell: Spell, game: GameRules) -> Draft:
    draft = _begin(spell, game)
    draft.leave(spell.text or spell.name)
    return draft


def read(spell: Spell, game: GameRules) -> Draft:
    text, grows = _GROWS.subn("", wording.tidy(spell.text))
    draft = _begin(spell, game)
    sentences.read(draft, wording.split(text.strip()))
    if not any("damage" in step.keys or step.verb in ("damage", "heal") for step in draft.steps):
        draft = (not draft.has("status") and _from_fields(spell, game, text)) or draft
    if draft.earlier or draft.always or not draft.steps:
        return as_text(spell, game)
    if draft.moment and "reaction" not in draft.terms:
        return as_text(spell, game)
    for sentence in [] if draft.unread else audit.missing(text, [draft]):
        draft.branches = ()
        draft.leave(sentence)
    tests = [index for index, step in enumerate(draft.steps) if "damage" in step.keys]
    if grows and tests:
        damage = draft.steps[tests[0]].keys["damage"]
        draft.change(tests[0], {"damage": re.sub("^1d", "<cantrip_dice>d", damage)})
    elif grows:
        draft.leave("Its damage grows at the 5th, 11th and 17th levels.")
    for index, step in enumerate(draft.steps):
        if step.verb == "attack" and "damage" not in step.keys:
            # It would otherwise be made with the caster's weapon.
            draft.change(index, {"damage": "0"})
    return draft
