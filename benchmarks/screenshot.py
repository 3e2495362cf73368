"""Take the README's picture: the Review page on the built-in sample, with the starter models."""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browsing import browser_page, serving
from db.opening import open_workspace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("docs/review.png"))
    output = parser.parse_args().output
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(open_workspace(Path(folder))) as address,
        browser_page(width=1360, height=850, scale=1.5) as page,
    ):
        page.goto(address)
        page.get_by_role("button", name="Try the sample").click()
        page.get_by_role("link", name="Go to Review").wait_for()
        page.goto(f"{address}/review?passage=2&task=events")
        page.locator(".fs-card").first.wait_for()
        expect(page.get_by_role("progressbar")).to_have_count(0, timeout=600_000)
        page.get_by_text("to review").wait_for()
        page.screenshot(path=output)
    print(output)


if __name__ == "__main__":
    main()
