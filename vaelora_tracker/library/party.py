"""Choosing the party and the game for which an encounter is prepared."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from vaelora_tracker.engine.fight import Fight
from vaelora_tracker.engine.library import Group, Library
from vaelora_tracker.engine.ruleset import Ruleset
from vaelora_tracker.engine.text import listed
from vaelora_tracker.errors import Illegal, Refusal
from vaelora_tracker.language.shared.groups import as_member, group_of, member_of
from vaelora_tracker.library.loading import load_library
from vaelora_tracker.storage import games
from vaelora_tracker.storage.saves import catalog, snapshot

PARTY = "party"


class Party(NamedTuple):
    group: Group
    rules: Mapping[str, str]
    """The house rules that they play by."""
    notices: list[str]


def _fights(paths: Iterable[Path | None]) -> Iterator[tuple[str, Fight[Any]]]:
    """Each save's game and fight. They are only read, so they may be open elsewhere."""
    for path in filter(None, paths):
        with suppress(Refusal):
            header, fight = snapshot.read(path)
            yield header.ruleset, fight


def usual_game() -> str:
    return next((game for game, _ in _fights([catalog.last()])), games.DEFAULT)


def game_for(name: str, party: str = "") -> str:
    """The game of the party's save, or of the last save, unless only another has the encounter."""
    with suppress(Refusal):
        if party:
            return snapshot.read(catalog.find(party))[0].ruleset
    usual = usual_game()
    playable = dict.fromkeys((usual, *games.playable()))
    holders = (g for g in playable if load_library(games.load(g).ruleset).get(Group, name))
    return next(holders, usual)


def _taken(group: Group, origin: str, rules: Mapping[str, str]) -> Party:
    names = listed([member.called or member.name for member in map(as_member, group.members)])
    return Party(group, rules, [f"The party is copied, unhurt, from {origin}: {names}."])


def _of_fight(ruleset: Ruleset[Any], fight: Fight[Any]) -> Party | None:
    living = [who for who in fight if who.in_party and not (who.out or ruleset.is_dead(who))]
    group = group_of(PARTY, (member_of(ruleset, who) for who in living))
    return _taken(group, fight.title or "your save", fight.rules) if living else None


def named_party(ruleset: Ruleset[Any], library: Library, name: str) -> Party:
    """The party of a group in the library, or of a save."""
    group = library.get(Group, name)
    if group and any(member.side == "pc" for member in group.members):
        return _taken(group, "your library", {})
    header, fight = snapshot.read(catalog.find(name))
    if header.ruleset != ruleset.name:
        raise Illegal(f"{name} is a {header.ruleset} save, not {ruleset.name}.")
    if not (party := _of_fight(ruleset, fight)):
        raise Illegal(f"{name} has no party.")
    return party


def usual_party(ruleset: Ruleset[Any], library: Library, playing: Fight[Any] | None) -> Party:
    """The party of the open or last save, else the kept one, else another's, but never a demo's."""
    demos: list[str] = []

    def own(fights: Iterable[tuple[str, Fight[Any]]]) -> Iterator[Fight[Any]]:
        for game, fight in fights:
            if game == ruleset.name and catalog.is_demo(game, fight):
                demos.append(fight.title)
            elif game == ruleset.name:
                yield fight

    def first_in(fights: Iterable[Fight[Any]]) -> Party | None:
        return next(filter(None, (_of_fight(ruleset, fight) for fight in fights)), None)

    last = list(own([(ruleset.name, playing)] if playing else _fights([catalog.last()])))
    passed_over, rules = demos[:], last[0].rules if last else {}
    kept = library.get(Group, PARTY)
    party = (
        first_in(last)
        or (_taken(kept, "your library", rules) if kept else None)
        or first_in(own(_fights(catalog.newest_first())))
        or Party(Group(name=PARTY), rules, ["There is no party to copy. `load` one for a trial."])
    )
    for title in passed_over:
        party.notices.append(
            f"{title} is a demo, so its party is not taken unless you ask: "
            f'`prep NAME --party "{title}"`.'
        )
    return party
