"""The wheel, and what the app lets in and out."""

import http.client
import os
import subprocess
import sys
import zipfile

import psutil

from tests.support.running import ROOT, finsieve, served
from tests.support.wheel import installed_wheel

SHIPPED = ("cli", "core", "db", "pages", "trainer", ".streamlit")


def test_the_wheel_holds_every_file_under_one_name():
    wheel = installed_wheel()
    names = set(zipfile.ZipFile(wheel.file).namelist())
    paths = (path for name in SHIPPED for path in (wheel.source / name).rglob("*"))
    files = [path.relative_to(wheel.source) for path in paths if path.is_file()]
    assert {f"finsieve/{path.as_posix()}" for path in files} - names == set()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"finsieve"}


def status_of(address, **headers):
    connection = http.client.HTTPConnection(address.removeprefix("http://"))
    connection.request("GET", "/finsieve/export?format=ccks", headers=headers)
    return connection.getresponse().status


def test_the_installed_app_keeps_to_this_machine(workspace, tmp_path, monkeypatch, browser):
    site, command = installed_wheel().site, installed_wheel().command
    monkeypatch.setenv("PYTHONPATH", str(site))
    (tmp_path / "a.txt").write_text("青岚科技收购白鹭精密，金额7亿元。", encoding="utf-8")
    finsieve("import", "a.txt", command=command, cwd=tmp_path)
    with served(workspace.folder, command=command) as (address, server):
        page, requested = browser.new_page(locale="en-US"), set()
        page.on("request", lambda request: requested.add(request.url))
        for name in ("Import", "Review", "Explore", "Train", "Export", "Schema", "Workspace"):
            page.goto(f"{address}/{name.lower()}")
            page.get_by_role("heading", name=name, exact=True).wait_for()
            page.wait_for_selector("[data-test-script-state=notRunning]")
            assert page.get_by_test_id("stException").count() == 0, name
        assert {
            url for url in requested if not url.startswith((address, "data:", "blob:"))
        } == set()

        app = psutil.Process(server.pid)
        (trainer,) = app.children()
        assert str(site) in trainer.cmdline()[2]
        sockets = [one for process in (app, trainer) for one in process.net_connections()]
        assert {end.ip for one in sockets for end in (one.laddr, one.raddr) if end} == {"127.0.0.1"}
        assert not any("libtorch" in one.path for one in app.memory_maps())
        assert status_of(address) == 200
        assert status_of(address, Host="rebound.invalid") == 403
        assert status_of(address, Origin="http://127.0.0.1:1") == 403


def test_libraries_are_told_not_to_report_usage():
    probe = [sys.executable, "-c", "import core.models.runtime, os; print(*os.environ.items())"]
    clean = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    environment = subprocess.check_output(probe, cwd=ROOT, env=clean, text=True)
    assert "('ORT_DISABLE_TELEMETRY', '1')" in environment
    assert "('HF_HUB_DISABLE_TELEMETRY', '1')" in environment
