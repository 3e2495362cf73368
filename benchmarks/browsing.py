"""The app and Chromium, for the benchmarks that use the app as an analyst does."""

import shutil
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from benchmarks.processes import start, wait_until
from db.workspace import Workspace


def spread(times: Sequence[float]) -> str:
    high = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f} ms, p95 {high:.0f} ms, most {max(times):.0f} ms"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(workspace: Workspace, port: int | None = None) -> Iterator[str]:
    """Yields the app's address."""
    port = port or free_port()
    with start(workspace, "serve", "--port", port) as process:
        try:
            wait_until(lambda: _listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@contextmanager
def browser_page(*, width: int = 1400, height: int = 900, scale: float = 1) -> Iterator[Page]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale, locale="en-US"
        )
        page.set_default_timeout(600_000)  # the first suggestion may wait for a download
        yield page
