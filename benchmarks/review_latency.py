"""How quick reviewing is in Chromium, in a large workspace, while a real retrain runs."""

import argparse
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page
from sqlalchemy import func, select

from benchmarks.browsing import browser_page, serving, spread
from benchmarks.large_workspace import build
from benchmarks.processes import new_workspace, wait_until
from core.labels import Task
from db import jobs
from db.tables import decisions
from db.workspace import Workspace

_PAGES = ("Import", "Explore", "Train", "Export", "Schema", "Workspace", "Review")
_READY = ".fs-editor[data-ready]"
_STALL_SECONDS = 3
# From the key's own time stamp to just after the frame that shows the next passage, and to the
# server's answer that the decision is stored.
_STOPWATCH = """() => {
  const times = (window.times = { shown: [], saved: [] });
  const pressed = [];
  const editor = document.querySelector(".fs-editor");
  let waiting = null;
  window.onPress = (event) => {
    pressed.push(event.timeStamp);
    waiting = { since: event.timeStamp, passage: editor.dataset.passage };
  };
  new MutationObserver(() => {
    const { passage } = editor.dataset;
    if (!waiting || !passage || passage === waiting.passage) return;
    const { since } = waiting;
    waiting = null;
    requestAnimationFrame(() => setTimeout(() => times.shown.push(performance.now() - since)));
  }).observe(editor, { attributeFilter: ["data-passage"] });
  const send = window.fetch;
  window.fetch = async (address, options) => {
    const response = await send(address, options);
    if (String(address).endsWith("/save") && response.ok) {
      const sent = pressed.splice(0, JSON.parse(options.body).decisions.length);
      times.saved.push(...sent.map((since) => performance.now() - since));
    }
    return response;
  };
}"""
# Added before the editor's own listener, so that it sees the passage that the key was meant for.
_LISTENER = 'addEventListener("keydown", (event) => window.onPress?.(event), true)'


def _stored(workspace: Workspace) -> int:
    """Passages decided on from the editor."""
    query = select(func.count(decisions.c.passage_id.distinct())).where(
        decisions.c.uid.is_not(None)
    )
    with workspace.reading() as connection:
        return connection.scalar(query) or 0


def _accept(page: Page) -> None:
    page.keyboard.press("a")
    page.wait_for_function(f"document.querySelector('{_READY}')")


def _go_to(page: Page, name: str) -> None:
    """Returns when the page's script has run to its end, and on Review a passage is on screen."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).dispatch_event("click")
    page.wait_for_function(
        """(name) => document.querySelector("h1")?.innerText.trim() === name
          && document.querySelector("[data-test-script-state=notRunning]")
          && (name !== "Review" || document.querySelector(".fs-own"))""",
        arg=name,
        timeout=60_000,
    )


def time_pages(page: Page) -> None:
    for visit in ("first", "second"):
        times = []
        for name in _PAGES:
            began = time.perf_counter()
            _go_to(page, name)
            times.append(f"{name} {time.perf_counter() - began:.2f} s")
        print(f"Opening each page, {visit} visit: {', '.join(times)}")


def time_pasting(page: Page) -> None:
    """The large workspace's queue is narrowed to the sentence, as an analyst would find it."""
    page.get_by_placeholder("Search the text").fill("绕城高速")
    page.keyboard.press("Enter")
    page.get_by_text("Nothing is left in this queue").wait_for()
    _go_to(page, "Import")
    page.get_by_label("Paste text").fill("砚山建设中标澄湖市绕城高速工程，中标金额12.46亿元。")
    began = time.perf_counter()
    page.get_by_role("button", name="Import text").click()
    page.get_by_text("1 new documents").wait_for()
    _go_to(page, "Review")
    page.locator(".fs-card").first.wait_for()
    print(f"One pasted sentence to its suggestions on screen: {time.perf_counter() - began:.2f} s")


def time_decisions(page: Page, workspace: Workspace, count: int) -> None:
    job = jobs.request_training(workspace, Task.EVENTS)
    wait_until(lambda: jobs.get_job(workspace, job).fraction, seconds=600)
    page.locator(_READY).wait_for()
    page.evaluate(_STOPWATCH)
    for _ in range(count):
        _accept(page)
    page.get_by_text("All saved").wait_for()
    times, fifth = page.evaluate("times"), count // 5
    running = jobs.get_job(workspace, job).is_open
    print(f"{count} decisions; the retrain {'ran throughout' if running else 'ENDED EARLY'}")
    print(f"  key to next passage: {spread(times['shown'])}")
    print(f"    first fifth: {spread(times['shown'][:fifth])}")
    print(f"    last fifth: {spread(times['shown'][-fifth:])}")
    print(f"  key to saved: {spread(times['saved'])}")
    print(f"  stored: {_stored(workspace)} of {count}")


def count_losses(page: Page, workspace: Workspace, count: int) -> None:
    """The database is locked for seconds at a time, and the page reloaded with saves waiting."""
    before, made = _stored(workspace), 0
    while made < count:
        with workspace.writing():
            until = time.monotonic() + _STALL_SECONDS
            while made < count and time.monotonic() < until:
                _accept(page)
                made += 1
            if made == count:
                page.reload()
        time.sleep(0.3)
    page.get_by_text("All saved").wait_for()
    print(f"Against a slowed server: {_stored(workspace) - before} of {count} decisions stored")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=int, nargs="?", default=100_000)
    parser.add_argument("--decisions", type=int, default=300)
    parser.add_argument(
        "--models", type=Path, help="events/ and numerals/ in place of the starters"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = build(new_workspace(Path(folder), options.models).folder, options.passages)
        print(f"{options.passages:,} passages")
        with serving(workspace) as address, browser_page() as page:
            warming = jobs.request_suggestions(workspace)  # loads the models
            wait_until(lambda: not jobs.get_job(workspace, warming).is_open, seconds=600)
            page.add_init_script(_LISTENER)
            began = time.perf_counter()
            page.goto(f"{address}/review")
            page.locator(_READY).wait_for()
            print(f"Review in a new browser, on a new server: {time.perf_counter() - began:.2f} s")
            time_pages(page)
            time_pasting(page)
            page.reload()
            time_decisions(page, workspace, options.decisions)
            count_losses(page, workspace, options.decisions)


if __name__ == "__main__":
    main()
