"""Chromium, for the benchmarks that use the app as an analyst does."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright


@contextmanager
def browser_page(*, width: int = 1400, height: int = 900, scale: float = 1) -> Iterator[Page]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale, locale="en-US"
        )
        page.set_default_timeout(600_000)  # the first suggestion may wait for a download
        yield page
