"""Do to a PostgreSQL workspace what its administrator and its network would."""

from sqlalchemy import text

from db.link import read_link


def address(url):
    return url.render_as_string(hide_password=False)


def drop_connections(workspace):
    """As a restart of the server does, but to this workspace's connections alone."""
    name = read_link(workspace.folder).url.query["application_name"]
    others = text(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
        " WHERE application_name = :name AND pid != pg_backend_pid()"
    )
    with workspace.reading() as connection:
        connection.execute(others, {"name": name})
