"""When `serve` refuses to start, and whom it answers without sign-in."""

import httpx
import pytest

from benchmarks.signing_in import write_team
from core.messages import FinSieveError
from core.team import TEAM_FILE, read_team, team_to_serve
from tests.support.running import finsieve, served


@pytest.fixture
def team(tmp_path):
    write_team(tmp_path, "https://team.example", "https://id.example", ["Lead@Example.com"], [])
    return tmp_path / TEAM_FILE


def test_any_address_but_loopback_needs_sign_in(tmp_path):
    for host in ("localhost", "127.0.0.1", "::1"):
        assert team_to_serve(tmp_path, host) is None
    for host in ("0.0.0.0", "::", "", None, "192.0.2.1", "localhost.example"):
        with pytest.raises(FinSieveError, match="needs sign-in"):
            team_to_serve(tmp_path, host)
    done = finsieve("serve", "--host", "0.0.0.0", status=1, timeout=60)
    assert "needs sign-in" in done.stderr and TEAM_FILE in done.stderr


def test_a_file_saved_on_windows_is_read(team):
    team.write_text(team.read_text(), encoding="utf-8-sig", newline="\r\n")
    found = team_to_serve(team.parent, "0.0.0.0")
    assert (found.auth.origin, found.members.leads) == (
        "https://team.example",
        {"lead@example.com"},
    )


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("[members]", "[members", "line 9"),
        ("analysts", "analyst", "members.analyst"),
        ('["Lead@Example.com"]', "[]", "members.leads"),
        ("Lead@Example.com", "*", "members.leads"),
        ("https://team", "http://team", "auth.redirect_uri: it must begin with https://"),
        ("https://id", "http://id", "auth.server_metadata_url"),
        ("/oauth2callback", "/", "followed by /oauth2callback"),
        ('cookie_secret = "', 'cookie_secret = "short"\nwas = "', "auth.cookie_secret"),
        ("client_id", "client", "auth.client_id"),
    ],
)
def test_a_fault_is_named_without_quoting_a_secret(team, old, new, named):
    secret = read_team(team.parent).auth.client_secret
    team.write_text(team.read_text().replace(old, new))
    with pytest.raises(FinSieveError, match=named) as raised:
        team_to_serve(team.parent, "127.0.0.1")
    assert secret not in str(raised.value)


def test_a_link_to_a_missing_file_does_not_mean_no_sign_in(tmp_path):
    (tmp_path / TEAM_FILE).symlink_to(tmp_path / "unmounted")
    with pytest.raises(FinSieveError, match="Sign-in cannot use"):
        team_to_serve(tmp_path, "127.0.0.1")


def test_without_sign_in_a_foreign_host_or_origin_is_refused(workspace_folder, monkeypatch):
    monkeypatch.setenv("FINSIEVE_NO_TRAINER", "1")
    with served(workspace_folder) as (address, _), httpx.Client(trust_env=False) as client:
        for path in ("/", "/finsieve/export?format=ccks"):
            statuses = [
                client.get(address + path, headers=headers).status_code
                for headers in (
                    {},
                    {"Host": "localhost:9000"},  # through an SSH tunnel
                    {"Host": "other.example"},
                    {"Host": "127.0.0.1.other.example"},
                    {"Origin": "https://other.example"},
                )
            ]
            assert statuses == [200, 200, 403, 403, 403]
