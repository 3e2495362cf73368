"""Invented files, and a short way to read them."""

import io
import zipfile

import pytest
import xlsxwriter

from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.messages import FinSieveError
from core.schema import starter_schema


def read(name, content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_documents(Source(name, data), Reading(starter_schema(), **options))


def refusal(name, content, **options):
    with pytest.raises(FinSieveError) as caught:
        read(name, content, **options)
    return str(caught.value)


def passages(documents, *, tabular=False):
    return [p.span.of(d.text) for d in documents for p in d.passages if p.tabular == tabular]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def workbook(**sheets):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return packed.getvalue()


def pdf(*pages):
    """Each page is a list of (x, y, text) in 12-point type, on A4."""
    used = sorted({ord(one) for page in pages for *_, text in page for one in text})
    pairs = "".join(f"1 beginbfchar <{code:04X}> <{code:04X}> endbfchar\n" for code in used)

    def stream(content):
        return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/Identity-H/ToUnicode 4 0 R"
        "/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/Song/DW 1000/W[32 126 500]"
        "/FontDescriptor<</Flags 4/Ascent 860/Descent -140/FontBBox[0 -140 1000 860]>>>>]>>",
        stream(f"begincmap\n1 begincodespacerange <0000> <FFFF> endcodespacerange\n{pairs}endcmap"),
    ]
    for at, page in enumerate(pages):
        shown = (f"BT/F 12 Tf {x} {y} Td<{t.encode('utf-16-be').hex()}>Tj ET" for x, y, t in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {6 + 2 * at} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            stream("\n".join(shown)),
        ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def word_document():
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "青岚科技内部资料"
    paragraph = document.add_paragraph("青岚科技拟以")
    for change in (
        "<w:del {}><w:r><w:delText>5</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>6.8</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("亿元收购白鹭精密。")
    table = document.add_table(2, 3)
    for cell, text in zip(
        table._cells, ["项目", "2025", "2026E", "营收", "21.3", "25"], strict=True
    ):
        cell.text = text
    document.add_paragraph("特此公告。")
    packed = io.BytesIO()
    document.save(packed)
    return packed.getvalue()
