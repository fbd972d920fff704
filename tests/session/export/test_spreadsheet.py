import csv
import io

import pytest

from tests.gm import GM
from vaelora_tracker.language.tokens import quote
from vaelora_tracker.session.export import spreadsheet
from vaelora_tracker.session.export.chronicle import chronicles


def written(gm, title="Ford"):
    text = spreadsheet.write(title, chronicles(gm.session.save))
    assert text.startswith("\ufeff")
    return io.StringIO(text[1:])


def rows(gm, kind):
    return [row for row in csv.DictReader(written(gm)) if row["kind"] == kind]


def test_the_logs_harm_adds_up_to_the_summary():
    gm = GM("add Ana pc init=3 health=6 attack=4; add Rat dr=3; start; next; attack rat = 2")
    gm("damage Ana 1; end")
    ana, rat = rows(gm, "summary")
    assert (ana["dealt"], ana["taken"], ana["condition"]) == ("2", "2", "2 of 6")
    assert (rat["name"], rat["side"]) == ("Rat 1", "foe")
    harm = [(r["round"], r["source"], r["target"], r["harm"]) for r in rows(gm, "log") if r["harm"]]
    assert harm == [("1", "Ana", "Rat 1", "2"), ("1", "Rat 1", "Ana", "1"), ("1", "", "Ana", "1")]
    assert [(row["round"], row["condition"]) for row in rows(gm, "fight")] == [("1", "ended")]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "＝A1", "x;=A1", 'x;"=A1'])
@pytest.mark.parametrize("separator", ",;")
def test_a_name_is_never_a_formula(name, separator):
    gm = GM("add Ana pc; start")
    assert gm.session.submit(f"rename Ana {quote(name)}").error is None
    table = csv.reader(written(gm("damage party 1"), title=f" {name}"), delimiter=separator)
    cells = [cell.strip() for row in table for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]
    assert rows(gm, "summary")[0]["name"].replace("'", "") == name


def test_commas_quotes_and_accents_survive():
    name = 'Zoë "Red", the Bold'
    assert rows(GM(f"add {quote(name)} pc"), "summary")[0]["name"] == name
