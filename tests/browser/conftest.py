import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.running import served

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1400, "height": 900}, locale="en-US")
    yield context.new_page()
    context.close()


@pytest.fixture
def app(workspace):
    """The address of the app, serving `workspace`."""
    with served(workspace.folder) as (address, _):
        yield address
