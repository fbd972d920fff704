"""What `tune` found, in words and as JSON."""

from textwrap import wrap
from typing import Any

from vaelora_tracker.autoplay.simulate.rating import is_sure, rating_of
from vaelora_tracker.autoplay.simulate.report import WIDTH, cue_notes, estimate, unplayed_lines
from vaelora_tracker.autoplay.simulate.tally import Tally
from vaelora_tracker.autoplay.simulate.tuning import Tuning
from vaelora_tracker.dice.odds import percent
from vaelora_tracker.engine.text import printable


def as_json(tuning: Tuning) -> list[dict[str, Any]]:
    return [
        {
            "commands": list(adjustment.commands),
            "rating": rating_of(tally),
            "win_rate": tally.wins / tally.fights,
            "down_rate": tally.costly / tally.fights,
            "fights": tally.fights,
            "change": adjustment.text,
        }
        for adjustment, tally in tuning.suggestions
    ]


def _figures(tuning: Tuning, tally: Tally) -> str:
    rated, costly = estimate(tally, tuning.unplayed), percent(tally.costly / tally.fights)
    return f"{rated}, someone down in {costly}"


def failure(tuning: Tuning) -> str:
    """Say that nothing gets to the rating; empty if something does."""
    if tuning.suggestions:
        return ""
    text = f"No small change makes it {tuning.wanted.upper()}."
    if near := tuning.nearest:
        text += f" The nearest is {near.adjustment.text}: {_figures(tuning, near.tally)}."
    return text


def as_lines(tuning: Tuning) -> list[str]:
    lines = [
        *unplayed_lines(tuning.unplayed),
        *(line for note in cue_notes(tuning.cues) for line in wrap(printable(note), WIDTH)),
        f"Now {_figures(tuning, tuning.now)} · seed {tuning.seed}",
    ]
    if not tuning.suggestions:
        return [*lines, *wrap(printable(failure(tuning)), WIDTH)]
    if not tuning.suggestions[0].adjustment.commands:
        return [*lines, "It has that rating already."]
    for number, (adjustment, tally) in enumerate(tuning.suggestions, 1):
        text = printable(f"{number}) {adjustment.text[:1].upper()}{adjustment.text[1:]}")
        figures = _figures(tuning, tally) + ("" if is_sure(tally) else "; on the edge")
        lines += ["", *wrap(text, WIDTH, subsequent_indent="   "), f"   {figures}"]
        lines += [f"     {printable(line)}" for line in adjustment.commands]
    return lines
