"""The app on PostgreSQL, while the server refuses it and after."""

import uuid

import pytest
from playwright.sync_api import expect

from db.databases import server_at
from db.link import Link
from db.moving import move
from db.workspace import Workspace
from tests.support.running import eventually, served
from tests.support.stored import add, states, suggest

PASSWORD = "s3cret"


@pytest.fixture
def administrator(postgres):
    """Gives the URL of a role that is no superuser, and a way to alter that role."""
    role, engine = f"analysts_{uuid.uuid4().hex}", server_at(postgres).engine

    def run(commands):
        with engine.begin() as connection:
            connection.exec_driver_sql(commands.format(role=role))

    with engine.begin() as connection:
        schema, name = connection.exec_driver_sql("SELECT current_schema, current_catalog").one()
    run(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'; GRANT ALL ON SCHEMA {schema} TO {role}")
    yield postgres.set(username=role, password=PASSWORD, database=name), run
    run("DROP OWNED BY {role}; DROP ROLE {role}")
    engine.dispose()


def test_a_decision_outlasts_an_outage_and_no_password_is_shown(
    workspace, administrator, page, capfd
):
    url, run = administrator
    add(workspace, "a.txt", "青岚科技收购白鹭精密，金额77亿元。")
    suggest(workspace)
    move(workspace.folder, Link(url))
    with served(workspace.folder) as (address, _):
        other = page.context.new_page()
        page.goto(f"{address}/review")
        # The decision is made first and held back, since a rerun in the outage hides the editor.
        held = []
        page.route("**/save", lambda route: held.append(route), times=1)
        page.locator(".fs-editor[data-ready]").wait_for()
        page.keyboard.press("a")
        eventually(lambda: page.title() and held)  # Playwright hands over routes only in a call
        run("ALTER ROLE {role} NOLOGIN")
        run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '{role}'")
        with page.expect_response("**/save") as saving:
            held[0].continue_()
        assert saving.value.status == 503
        other.goto(f"{address}/workspace")
        expect(other.get_by_role("alert")).to_contain_text("is not permitted to log in")
        assert PASSWORD not in other.content()

        run("ALTER ROLE {role} LOGIN")
        moved = Workspace(workspace.folder)
        eventually(lambda: states(moved)[0].origin == "review")
        other.reload()
        expect(other.get_by_text("Everything is kept in")).to_contain_text("postgresql://analysts")
        assert PASSWORD not in other.content()
    logs = [file.read_text() for file in moved.logs.iterdir()]
    assert PASSWORD not in "".join([*logs, *capfd.readouterr()])
