"""Words a forecast: as bars, as JSON, and in brief while it firms up."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import Any

from rich.cells import cell_len, set_cell_size

from vaelora_tracker.autoplay.simulate import deadlock
from vaelora_tracker.autoplay.simulate.cues import Cue, cues_in
from vaelora_tracker.autoplay.simulate.forecast import TRIAL, Forecast
from vaelora_tracker.autoplay.simulate.rating import is_sure, margin, rating_of
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.unplayed import Unplayed, bound, bounded
from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine.places import has_zones
from vaelora_tracker.engine.rows import bar
from vaelora_tracker.engine.text import counted, listed, printable
from vaelora_tracker.kit.usual import usual_play

WIDTH = 74
"""What a frame leaves of 80 columns."""
_LOOSE = 0.03
"""The margin of error from which a chance is shown as rough."""
_NAME = 20
_MOST_THREATS = 4
_BAR = 30
_SHORT_BAR = 12
_HEIGHTS = " ▁▂▃▄▅▆▇█"


def as_json(forecast: Forecast) -> dict[str, Any]:
    tally, ruleset = forecast.tally, forecast.ruleset
    return {
        "ruleset": ruleset.name,
        "fights": tally.fights,
        "seed": forecast.seed,
        "rating": forecast.rating,
        "win_rate": forecast.win_rate,
        "margin": round(forecast.margin, 6),
        "loss_rate": forecast.share(tally.losses),
        "draw_rate": forecast.share(tally.draws),
        "down_rate": forecast.share(tally.costly),
        "mean_rounds": forecast.mean_rounds,
        "rounds": {str(length): count for length, count in sorted(tally.rounds.items())},
        "round_limit": forecast.round_limit,
        "characters": [
            {"name": who.name, "side": who.side, "mean_harm": harm, "down_rate": down_rate}
            for who, harm, down_rate in forecast.fates
        ],
        "tactic": _tactic(forecast),
        "win_range": list(forecast.win_range),
        "fights_played": forecast.played,
        "bound": bound(forecast.unplayed) or None,
        "unplayed": [
            {"name": one.name, "power": one.power, "why": one.why} for one in forecast.unplayed
        ],
        "unused": [{"name": name, "power": power} for name, power in forecast.unused],
        "cues": [
            {"round": cue.round, "names": [who.name for who in cue.who], "from": cue.written_in}
            for cue in cues_in(forecast.fight)
        ],
        "threats": [
            {
                "name": name or None,
                "mean_harm": harm,
                "powers": [{"name": power, "mean_harm": part} for power, part in powers],
            }
            for name, harm, powers in forecast.threats
        ],
    }


def as_lines(forecast: Forecast) -> list[str]:
    fight, fights = forecast.fight, forecast.tally.fights
    since = f" from round {fight.round}" if fight.running else ""
    played = f"{fights:,} {'fight' if fights == 1 else 'fights'}{since}, seed {forecast.seed}"
    verdict = f"{bounded(forecast.rating, forecast.unplayed)} · {played}"
    title = _fitted(fight.title, min(cell_len(fight.title), WIDTH - len(verdict) - 2))
    return [
        *unplayed_lines(forecast.unplayed),
        f"{title}: {verdict}" if title else verdict,
        *_outcomes(forecast),
        *_range(forecast),
        *_rounds(forecast),
        "",
        *_fates(forecast),
        "",
        *(
            line
            for note in (*_threats(forecast), *_guesswork(forecast), *_notes(forecast))
            for line in wrap(printable(note), WIDTH)
        ),
    ]


def unplayed_lines(unplayed: Sequence[Unplayed]) -> list[str]:
    """List what was not played, grouped by cause, as a caster may have thirty spells."""
    by_name: dict[str, dict[str, list[str]]] = {}
    for one in unplayed:
        by_name.setdefault(one.name, {}).setdefault(one.why, []).append(one.power)
    parts = [
        f"{name}: " + "; ".join(f"{', '.join(some)} ({why})" for why, some in by.items())
        for name, by in by_name.items()
    ]
    return wrap(printable(f"Not played. {'. '.join(parts)}."), WIDTH) if parts else []


def cue_notes(cues: Sequence[Cue]) -> list[str]:
    sources = {"reminder": "the reminder", "note": "the note", "out": "`out`"}
    return [
        f"Round {cue.round} brings in {listed([who.name for who in cue.who], most=4)}, "
        f"as {sources.get(cue.written_in, cue.text)} says."
        for cue in cues
    ]


def _range(forecast: Forecast) -> list[str]:
    if not forecast.others:
        return []
    low, high = map(percent, forecast.win_range)
    return [f"{'Range':<11}{low} to {high} wins, as each side focuses or spreads its attacks"]


def _threats(forecast: Forecast) -> list[str]:
    whole, parts = forecast.share(forecast.tally.sources.total()), []
    for name, harm, powers in forecast.threats[:_MOST_THREATS]:
        shares = ", ".join(f"{power} {percent(part / whole)}" for power, part in powers[:2])
        parts.append(f"{name or 'statuses'} {percent(harm / whole)}{shares and f' ({shares})'}")
    return [f"Most harm: {', '.join(parts)}."] if parts else []


def _tactic(forecast: Forecast) -> str:
    has_powers = any(who.powers for who in forecast.fight)
    better = ", or uses a power that should do more" if has_powers else ""
    usual = usual_play(forecast.ruleset).text
    whom = "the nearest opponent who is" if has_zones(forecast.fight) else "the opponent"
    return f"Everyone attacks {whom} closest to falling{better}. {usual}"


def _fitted(text: str, width: int) -> str:
    text = printable(text)
    is_long = cell_len(text) > width
    return set_cell_size(text, width - 1) + "…" if is_long else set_cell_size(text, width)


def _bar(part: int, whole: int, width: int) -> str:
    # Scaled up, or `bar` would draw fewer than `width` boxes for a small whole.
    return bar(part * width, max(whole, 1) * width, "█", "░", width)


def _percentages(counts: Sequence[int]) -> list[str]:
    """Word shares to a tenth. The running total is rounded, so that they add up to 100."""
    whole = sum(counts)
    edges = [round(1000 * total / whole) for total in accumulate(counts, initial=0)]
    texts = []
    for count, (low, high) in zip(counts, pairwise(edges), strict=True):
        unsure = {0: "<0.1%", 1000: ">99.9%"} if 0 < count < whole else {}
        texts.append(unsure.get(high - low, f"{(high - low) / 10:.1f}%"))
    return texts


def _outcomes(forecast: Forecast) -> list[str]:
    tally = forecast.tally
    counts = {"Party wins": tally.wins, "Foes win": tally.losses, "Draws": tally.draws}
    shares = _percentages(list(counts.values()))
    wins, losses, draws = (
        f"{label:<11}{_bar(count, tally.fights, _BAR)} {share:>6}"
        for (label, count), share in zip(counts.items(), shares, strict=True)
    )
    lines = [f"{wins} ± {max(forecast.margin * 100, 0.1):.1f}", losses]
    return [*lines, draws] if tally.draws else lines


def _rounds(forecast: Forecast) -> list[str]:
    rounds = forecast.tally.rounds
    if not rounds:
        return []
    low, high = forecast.rounds_within(0.05), forecast.rounds_within(0.95)
    usual = f", mostly {low} to {high}" if low < high else ""
    first, last = min(rounds), max(rounds)
    room = _BAR - len(f"{first}  {last}")
    each = (last - first) // room + 1
    counts = [sum(rounds[at + n] for n in range(each)) for at in range(first, last + 1, each)]
    heights = [_HEIGHTS[-(-count * 8 // max(counts))] for count in counts]
    columns = "".join(height * min(room // len(counts), 3) for height in heights)
    chart = f"{first} {columns} {last}" if first < last else f"{first} {columns}"
    return [f"{'Rounds':<11}{chart:<{_BAR}} {forecast.mean_rounds:5.1f} on average{usual}"]


def _fates(forecast: Forecast) -> list[str]:
    tally, fates = forecast.tally, forecast.fates
    width = min(max(10, *(cell_len(fate.who.name) for fate in fates)), _NAME)
    worst = max(tally.harm.values(), default=0)
    harm_name = f"Average {forecast.ruleset.harm_name}"
    lines = [f"{'':<{width}} {harm_name:<{_SHORT_BAR + 10}} Goes down"]
    for who, harm, down_rate in fates:
        hurt = f"{_bar(tally.harm[who.id], worst, _SHORT_BAR)} {harm:5.1f}"
        down = f"{_bar(tally.downs[who.id], tally.fights, _SHORT_BAR)} {percent(down_rate):>4}"
        lines.append(f"{_fitted(who.name, width)} {hurt:<{_SHORT_BAR + 10}} {down}")
    return lines


def _guesswork(forecast: Forecast) -> list[str]:
    unknown = [who for who in forecast.fight.present if who.lacks_sheet]
    names = [_fitted(who.name, min(cell_len(who.name), _NAME)) for who in unknown]
    return [f"No sheet, so only default scores: {listed(names, most=4)}."] if names else []


def _draws(forecast: Forecast) -> Iterator[str]:
    tally, limit = forecast.tally, counted(forecast.round_limit, "round")
    causes = (forecast.trial or tally).cut_off
    if causes[deadlock.APART]:
        yield "A fight in which neither side can reach the other is a draw."
    if causes[deadlock.OVERRUN]:
        yield "A fight in which the foes multiply without end is cut off, as a draw."
    if forecast.trial:
        yield (
            f"None of {TRIAL} trial fights came to an end, "
            f"so these were called a draw after {limit}."
        )
    elif causes[deadlock.TOO_LONG]:
        yield f"A fight still undecided after {limit} is a draw."
    if tally.draws > tally.unfinished:
        yield "A fight in which both sides fall at once is a draw."


def _notes(forecast: Forecast) -> list[str]:
    notes, arrivals = cue_notes(cues_in(forecast.fight)), forecast.tally.arrivals
    if unused := [f"{name}'s {power}" for name, power in forecast.unused]:
        notes.append(
            f"Never possible or never the best choice, so not used: {listed(unused, most=6)}."
        )
    notes += _draws(forecast)
    if absent := [who.name for who in forecast.fight if who.out and not arrivals[who.id]]:
        notes.append(f"Out, and so not fighting: {listed(absent, most=4)}.")
    return [*notes, f"Tactic: {_tactic(forecast)}"]


def estimate(tally: Tally, unplayed: Sequence[Unplayed], *, is_final: bool = False) -> str:
    """Word a rating while it firms up, as in `probably HARD, ~70% wins`."""
    word, chance = bounded(rating_of(tally), unplayed), percent(tally.wins / tally.fights)
    if not (is_final or is_sure(tally)):
        word = f"probably {word.removeprefix('roughly ')}"
    is_loose = margin(tally) >= _LOOSE and chance[0].isdigit()
    return f"{word}, {'~' if is_loose else ''}{chance} wins"
