"""One app and one browser profile serve all the editor's tests; each starts with both empty."""

import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import expect

from core.labels import Task
from core.schema import starter_schema
from db.event_types import store_schema
from db.models import activate_in, register
from db.opening import open_workspace
from db.tables import imports
from tests.support.reviewing import stock
from tests.support.running import served
from tests.support.stored import states

# The place of some words in the drawn text, from their first letter's left to their last's right.
_PLACE = """(text, words) => {
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  const units = [];
  while (walker.nextNode()) {
    for (let at = 0; at < walker.currentNode.length; at++) units.push([walker.currentNode, at]);
  }
  const box = (index) => {
    const range = new Range();
    range.setStart(...units[index]);
    range.setEnd(units[index][0], units[index][1] + 1);
    return range.getBoundingClientRect();
  };
  const start = text.textContent.indexOf(words);
  const [first, last] = [box(start), box(start + words.length - 1)];
  const middle = ({ top, bottom }) => (top + bottom) / 2;
  return [[first.left + 1, middle(first)], [last.right - 1, middle(last)]];
}"""

# As the Back button does it, which is far quicker than loading the page.
_FOLLOW = """(link) => {
  history.pushState({}, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


class Desk:
    """An analyst at the Review page."""

    def __init__(self, page, address, workspace):
        self.page, self.address, self.workspace = page, address, workspace
        self.task = Task.EVENTS
        self.passage = page.locator(".fs-own")
        self.cards = page.locator(".fs-card")
        self.rows = page.locator(".fs-row")
        self.alert = page.locator(".fs-alert")

    def open(self, suggested=None, *, task=Task.EVENTS, index=0):
        """Store passages with their suggestions, if any are given, and open one by its link."""
        self.task = task
        if suggested:
            stock(self.workspace, suggested, task=task)
        passage = states(self.workspace)[index].id
        link = f"{self.address}/review?passage={passage}&task={task}"
        if self.page.url.startswith(self.address):
            self.page.evaluate(_FOLLOW, link)
        else:
            self.page.goto(link)
        self.page.locator(f".fs-editor[data-ready][data-passage='{passage}']").wait_for()

    def another_tab(self):
        return Desk(self.page.context.new_page(), self.address, self.workspace)

    def ready(self):
        self.page.locator(".fs-editor[data-ready]").wait_for()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def decide(self, key="a"):
        self.ready()
        self.press(key)

    def saved(self):
        expect(self.page.get_by_text("All saved")).to_be_visible()
        return states(self.workspace, self.task)

    def accept(self):
        """The first passage's state after the one on screen is accepted."""
        self.decide()
        return self.saved()[0]

    def choose(self, name):
        self.page.get_by_role("menuitem", name=name).first.click()

    def key_of(self, name):
        option = self.page.get_by_role("menuitem", name=name, exact=True)
        return option.locator("kbd").inner_text().lower()

    def drag_over(self, words):
        start, end = self.page.locator(".fs-text").evaluate(_PLACE, words)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()


@pytest.fixture(scope="package")
def shared_app(tmp_path_factory, tiny, browser):
    workspace = open_workspace(tmp_path_factory.mktemp("editor") / "workspace")
    for task in Task:
        shutil.copytree(tiny / task, workspace.models / f"{task}-tiny")
        with workspace.writing() as connection:
            activate_in(connection, register(connection, task, "quick", f"{task}-tiny", {}))
    context = browser.new_context(viewport={"width": 1400, "height": 900}, locale="en-US")
    # Holding its lock keeps the trainer from replacing the suggestions that a test has chosen.
    with FileLock(workspace.folder / "trainer.lock"), served(workspace.folder) as (address, _):
        yield Desk(context.new_page(), address, workspace)
        context.close()


@pytest.fixture
def desk(shared_app):
    """The page that the last test left, with no passages and nothing in the browser's storage."""
    workspace, page, errors = shared_app.workspace, shared_app.page, []
    with workspace.writing() as connection:
        connection.execute(imports.delete())
        store_schema(connection, starter_schema())
    note_error = lambda error: errors.append(error)  # noqa: E731
    page.on("pageerror", note_error)
    yield shared_app
    page.remove_listener("pageerror", note_error)
    for tab in page.context.pages[1:]:
        tab.close()
    if page.url.startswith(shared_app.address):
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
    assert errors == []


@pytest.fixture
def own_desk(desk):
    """For a test that leaves a filter or a language chosen: the next one loads the page anew."""
    yield desk
    desk.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    desk.page.goto("about:blank")
