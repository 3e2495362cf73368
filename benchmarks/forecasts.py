"""Score the reading of figures on invented broker reports, printed to PDF with Chromium.

    python -m benchmarks.forecasts [development|untuned] [--keep FOLDER] [--faults]

Each report in corpus/reports/ ends with its model-labelled figures: the company, broker and date,
and then lines such as `! 营收 forecast CNY*6 2025=11230 13815`. `*6` is a power of ten, a value
with no period is of the next year, and `!` marks what an analyst came for.
"""

import argparse
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from html import escape
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from playwright.sync_api import Page, sync_playwright

from core.forecasts.figures import Figure, agree
from core.forecasts.reading import read_figures
from core.forecasts.standing import fields_of
from core.formats.reading import read_documents
from core.formats.source import Reading, Source
from core.numerals.expressions import Value, scaled
from core.schema import starter_schema

REPORTS = Path(__file__).parent / "corpus" / "reports"
_STYLE = """<meta charset=utf-8><style>
body { font: 10pt/1.6 "Noto Sans CJK SC", sans-serif; text-align: justify }
h1 { font-size: 16pt } h2 { font-size: 12pt }
table { width: 100%; font-size: 7.5pt; margin: 8pt 0; border-collapse: collapse }
td, th { text-align: right; padding: 0 2pt } td:first-child, th:first-child { text-align: left }
.main { float: left; width: 67% } .side { float: left; width: 27%; margin: 0 2%; font-size: 8pt }
.wide, .columns, .page { clear: both } .columns { columns: 2 } .page { break-before: page }
</style>"""


class Expected(NamedTuple):
    metric: str
    period: str
    kind: str
    value: Value
    wanted: bool

    def is_given_by(self, figure: Figure) -> bool:
        named = (figure.metric, figure.period, figure.kind, figure.value.unit)
        return named == (*self[:3], self.value.unit) and agree(self.value, figure.value)


def printed(page: Page, report: Path) -> bytes:
    """`::: side` and the like begin a region of the page."""
    source = report.read_text("utf-8").partition("::: expected")[0]
    margins = dict(re.findall(r"<!-- (\w+): (.*) -->", source))
    source = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", source)
    source = re.sub(r"(?m)^::: (\w+)$", r"\n</div><div class=\1>\n", source)
    page.set_content(f"{_STYLE}<div>{MarkdownIt().enable('table').render(source)}</div>")
    running = "<div style='font-size:8pt;margin:0 40pt'>{} {}</div>"
    return page.pdf(
        format="A4",
        margin=dict.fromkeys(("top", "bottom", "left", "right"), "18mm"),  # type: ignore[arg-type]
        display_header_footer=True,
        header_template=running.format(escape(margins["header"]), ""),
        footer_template=running.format(escape(margins["footer"]), "<span class=pageNumber></span>"),
    )


def _figures(line: str) -> Iterator[Expected]:
    metric, kind, scale, *cells = line.removeprefix("!").split()
    unit, _, power = scale.partition("*")
    period = ""
    for cell in cells:
        named, stated, written = cell.rpartition("=")
        period = named if stated else str(int(period) + 1)
        if unit == "-":
            value = Value(written)
        else:
            first, *last = (scaled(Decimal(end), int(power or 0)) for end in written.split("~"))
            value = Value(first, last[0] if last else None, unit)
        yield Expected(metric, period, kind, value, line.startswith("!"))


def score(report: Path, pdf: bytes) -> tuple[Counter[str], list[str]]:
    """Counts, and a line for each fault. A row under another company's name is wrong."""
    cover, *lines = report.read_text("utf-8").partition("::: expected\n")[2].splitlines()
    company, author, date = cover.split()
    expected = [one for line in lines for one in _figures(line)]
    (document,) = read_documents(Source("report.pdf", pdf), Reading(starter_schema()))
    counts, faults, met = Counter[str](), [], set()
    figures = read_figures(document)
    for one in figures:
        match = next((e for e in expected if one.company == company and e.is_given_by(one)), None)
        outcome = "wrong" if not match else "duplicates" if match in met else "right"
        counts.update(["rows", outcome])
        met.add(match)
        if outcome != "right":
            where = one.place.sentence.of(document.text)[:60]
            faults.append(f"{outcome}: {' '.join(fields_of(one).values())} in {where}")
    for missed in expected:
        counts.update(["stated", *["wanted"] * missed.wanted])
        if missed in met:
            counts["wanted found"] += missed.wanted
        else:
            faults.append(
                f"missed: {' '.join(missed[:3])} {missed.value.value}" + " !" * missed.wanted
            )
    covers = {(one.author, one.date) for one in figures}
    counts.update(reports=1, **{"broker and date right": covers == {(author, date)}})
    return counts, faults + [f"cover: {one}" for one in covers - {(author, date)}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", nargs="?", choices=["development", "untuned"], default="untuned")
    parser.add_argument("--keep", type=Path, help="write the PDFs to this folder")
    parser.add_argument("--faults", action="store_true", help="list the wrong and the missed")
    options = parser.parse_args()
    total = Counter[str]()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for report in sorted(REPORTS.glob(f"{options.batch}-*.md")):
            pdf = printed(page, report)
            if options.keep:
                (options.keep / report.with_suffix(".pdf").name).write_bytes(pdf)
            counts, faults = score(report, pdf)
            total.update(counts)
            if options.faults:
                print(report.stem, *faults, sep="\n  ")
    for name in sorted({*total, "wrong", "duplicates"}):
        print(f"{name:<24}{total[name]:5}")


if __name__ == "__main__":
    main()
