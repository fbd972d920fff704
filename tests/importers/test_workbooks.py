import io
import zipfile

import pytest

from vaelora_tracker.errors import Malformed, OverLimit

PARTY = [["Our heroes"], [], ["Name", "HP", "AC"], ["Orla", 31, 17]]
FOES = [["Name", "HP", "Qty"], ["Imp", 9, 3]]


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(more="", shared="", merged="", **sheets):
    def cell(value):
        is_text = isinstance(value, str)
        return (
            f'<c t="inlineStr"><is><t>{value}</t></is></c>' if is_text else f"<c><v>{value}</v></c>"
        )

    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="x/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": '<Relationships><Relationship Id="w" Target="xl/workbook.xml" Type="http:'
        '//schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="r"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
    }
    for name, rows in sheets.items():
        body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet><sheetData>{body}{more}</sheetData>{merged}</worksheet>"
        )
    return zipped(parts)


def ods(more="", **sheets):
    def row(values):
        return repeated(1, "".join(map(ods_cell, values)) or "<table:table-cell/>")

    tables = "".join(
        f'<table:table table:name="{name}">{"".join(map(row, rows))}{more}</table:table>'
        for name, rows in sheets.items()
    )
    spaces = 'xmlns:office="o" xmlns:table="t" xmlns:text="x"'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{tables}</office:document-content>",
        }
    )


def ods_cell(value, more=""):
    text = f"<text:p>{value}</text:p>"
    return f'<table:table-cell office:value-type="string" {more}>{text}</table:table-cell>'


def repeated(rows, cell):
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


@pytest.mark.parametrize("book", [xlsx, ods])
def test_every_sheet_with_a_table_is_read_and_its_name_may_give_the_side(read, book):
    reading = read(book(Party=PARTY, Monsters=FOES, Loot=[["Rope", 2]]), "vala")
    assert [(who.name, who.side, who.count, who.sheet) for who in reading.roster] == [
        ("Orla", "pc", 1, {"hp": "31", "ac": "17"}),
        ("Imp", "foe", 3, {"hp": "9"}),
    ]
    assert "Sheet Loot" in reading.left_out.lines()[-1]


def test_the_empty_rows_that_pad_a_sheet_cost_nothing(read):
    padding = repeated(1_048_000, '<table:table-cell table:number-columns-repeated="1024"/>')
    assert read(ods(padding, Foes=FOES), "vala").roster[0].name == "Imp"


BOMBS = {
    "far cell": lambda: xlsx('<row><c r="XFD1048576"><v>1</v></c></row>', Foes=FOES),
    "far row": lambda: xlsx('<row r="999999999"><c><v>1</v></c></row>', Foes=FOES),
    "shared text": lambda: xlsx('<row><c t="s"><v>0</v></c></row>' * 900, "x" * 30_000, A=FOES),
    "repeated rows": lambda: ods(repeated(10**9, ods_cell("x")), Foes=FOES),
    "repeated cells": lambda: ods(
        repeated(9000, ods_cell("x", 'table:number-columns-repeated="16000"')), Foes=FOES
    ),
    "spaces": lambda: ods(repeated(1, ods_cell('<text:s text:c="2000000000"/>')), Foes=FOES),
    "unpacked size": lambda: zipped({"xl/workbook.xml": b" " * 50_000_001}),
    "entities": lambda: zipped({"xl/workbook.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_a_small_workbook_that_would_grow_past_a_limit_is_refused(read, bomb):
    with pytest.raises(OverLimit):
        read(BOMBS[bomb](), "vala")


@pytest.mark.parametrize(
    ("content", "seems"),
    [
        (xlsx(Foes=FOES)[:200], "damaged"),
        (zipped({"word/document.xml": "<a/>"}), "Word"),
        (zipped({"party.csv": "name"}), "zip archive"),
    ],
    ids=range(3),
)
def test_any_other_archive_is_refused_as_what_it_is(read, content, seems):
    with pytest.raises(Malformed, match=seems):
        read(content, "vala")


SIDES = [["name", "hp", "side"], ["Wren", 20, "pc"]]
SPANNED = ods_cell("Wren") + ods_cell(20) + ods_cell("pc", 'table:number-rows-spanned="2"')


@pytest.mark.parametrize(
    "book",
    [
        xlsx(
            merged='<mergeCells><mergeCell ref="C2:C3"/></mergeCells>',
            All=[*SIDES, ["Tam", 18], ["Imp", 9]],
        ),
        ods(
            repeated(1, SPANNED)
            + repeated(1, ods_cell("Tam") + ods_cell(18) + "<table:covered-table-cell/>")
            + repeated(1, ods_cell("Imp") + ods_cell(9)),
            All=SIDES[:1],
        ),
    ],
    ids=["xlsx", "ods"],
)
def test_a_merged_cell_fills_all_its_rows(read, book):
    assert [one.side for one in read(book, "vala").roster] == ["pc", "pc", "foe"]
