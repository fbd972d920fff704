"""`roll` and `odds`. They import nothing but the dice, to start quickly."""

from argparse import Namespace
from random import Random

from vaelora_tracker.dice.expr import Expr
from vaelora_tracker.dice.quick import Quick, parse_quick
from vaelora_tracker.dice.rolling import Score, face_texts, throw

_BAR = 40
_ROWS = 60


def _quick(options: Namespace) -> Quick:
    return parse_quick(" ".join(options.expr))


def _print_json(data: object) -> None:
    import json

    print(json.dumps(data))


def _data(expr: Expr, score: Score) -> dict[str, object]:
    return {
        "who": None,
        "dice": expr.size if expr.is_pool else score.expected,
        "faces": score.faces,
        "successes": score.value if expr.is_pool else None,
        "total": None if expr.is_pool else score.value,
    }


def _text(expr: Expr, score: Score) -> str:
    faces = " ".join(face_texts(score.faces or (), score.counted, is_pool=expr.is_pool))
    unit = "success" if score.value == 1 else "successes"
    return (
        f"{expr}: {faces} → {f'{score.value} {unit}' if expr.is_pool else f'total {score.value}'}"
    )


def _roll_once(quick: Quick, random: Random) -> tuple[dict[str, object], list[str]]:
    own = throw(quick.expr, random)
    data, lines = _data(quick.expr, own), [_text(quick.expr, own)]
    if quick.against is not None:
        other = throw(quick.against, random)
        margin = own.value - other.value
        data |= {"against": _data(quick.against, other), "success": margin > 0}
        verdict = f"{'Wins' if margin > 0 else 'Loses'} by {abs(margin)}" if margin else "A tie"
        lines += [_text(quick.against, other), verdict]
    elif quick.difficulty is not None:
        data["success"] = quick.meets(own.value)
        lines.append(f"{'Success' if data['success'] else 'Failure'} against {quick.needs}")
    return data, lines


def roll(options: Namespace) -> int:
    quick, random = _quick(options), Random(options.seed)
    rolls = [_roll_once(quick, random) for _ in range(quick.times)]
    if options.json:
        first = rolls[0][0]
        _print_json({**first, "rolls": [data for data, _ in rolls]} if quick.times > 1 else first)
    else:
        lines = [line for _, lines in rolls for line in lines]
        label = "".join(filter(str.isprintable, quick.label))
        print("\n".join([label, *lines] if label else lines))
    return 0


def odds(options: Namespace) -> int:
    from vaelora_tracker.dice import odds as exact

    quick = _quick(options)
    results, chance = exact.distribution(quick.expr), exact.chance(quick)
    if options.json:
        data = {"distribution": results, "mean": exact.mean(results)}
        _print_json(data if chance is None else {**data, "chance": chance})
        return 0
    likely = [value for value, p in results.items() if p >= 5e-5 or len(results) <= 25]
    low, high = (min(likely), max(likely)) if likely else (min(results), max(results))
    span = (high - low) // _ROWS + 1
    if len(likely) <= _ROWS and likely:
        span = 1
    rows: dict[int, float] = {}
    for value, p in results.items():
        if low <= (start := value - (value - low) % span) <= high:
            rows[start] = rows.get(start, 0.0) + p
    print(f"{quick.expr}: {exact.mean(results):.2f} on average")
    print(f"{'successes' if quick.expr.is_pool else 'total':>13}  exactly  at least")
    for start, p in rows.items():
        name = f"{start}–{start + span - 1}" if span > 1 else str(start)
        bar = "█" * round(_BAR * p / max(rows.values()))
        print(f"{name:>13}  {p:7.2%}  {exact.at_least(results, start):8.2%}  {bar}".rstrip())
    if chance is not None:
        print(f"Chance to {quick.goal}: {chance:.2%}")
    return 0
