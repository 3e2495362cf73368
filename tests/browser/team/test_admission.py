"""What the server sends to whom, over HTTP and over a page's websocket."""

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from benchmarks.signing_in import enrol
from db.acting import Person
from db.event_types import load_schema
from pages.parts.downloads import DOWNLOAD_ROUTES
from pages.parts.review_routes import REVIEW_ROUTES
from tests.support.people import ANALYST, LEAD, SECOND, STRANGER
from tests.support.reviewing import event, stock
from tests.support.running import ROOT
from tests.support.stored import states

TEXT = "青岚科技收购白鹭精密。"
DOWNLOAD = "/finsieve/export?format=events-table&include=all"
ADDRESSES = [
    *(route.path for route in (*DOWNLOAD_ROUTES, *REVIEW_ROUTES)),
    *(DOWNLOAD, "/review", "/finsieve/added/later", "/media/a.csv", "/_stcore/upload_file/a/b"),
    *("/_stcore/metrics", "/_stcore/agent/interact", "/app/static/a.txt", "/component/a/b.js"),
]


@pytest.fixture(autouse=True)
def passage(office):
    return stock(office.workspace, {TEXT: [event(TEXT, "收购", ("sub-org", "青岚科技"))]})[0]


def status(visitor):
    return visitor.http.get(DOWNLOAD).status_code


def test_no_page_runs_for_a_stranger_even_as_the_first_request_after_a_restart(office):
    member, stranger = office.visitor(ANALYST), office.visitor(STRANGER)
    with member.tab() as tab:
        assert tab.open("explore").shows(TEXT)
        pages = {*tab.pages, *(path.stem for path in (ROOT / "pages").glob("*.py"))}
    office.restart()
    for visitor, reason in (
        (office.visitor(), "Sign in to open"),
        (stranger, "is not on this team"),
    ):
        with visitor.tab() as tab:
            for page in ("explore", *sorted(pages)):
                assert tab.open(page).shows(reason)
                assert not any(map(tab.shows, ("青岚", "收购", "news.jsonl", LEAD.email)))
                assert tab.pages == [""]
    assert TEXT in member.http.get(DOWNLOAD).text


def test_every_address_is_closed_to_whoever_is_not_on_the_team(office):
    forger = office.visitor()
    genuine = office.visitor(LEAD).http.cookies["_streamlit_user"]
    forger.http.cookies.set("_streamlit_user", genuine[:-8] + "0" * 8)
    for visitor in (office.visitor(), office.visitor(STRANGER), forger):
        for address in ADDRESSES:
            for method in ("GET", "POST"):
                assert visitor.http.request(method, address).status_code == 401, address


def test_an_address_that_the_provider_has_not_verified_is_refused(office):
    enrol(office.issuer, "new@example.com", verified=False)
    office.edit(SECOND.email, "new@example.com")
    visitor = office.visitor(Person("new@example.com"))
    with visitor.tab() as tab:
        assert tab.open("explore").shows("has not verified")
    assert status(visitor) == 401


def test_removal_from_the_list_ends_an_open_page_at_once(office):
    visitor = office.visitor(SECOND)
    with visitor.tab() as tab:
        assert tab.open("explore").shows(TEXT)
        office.edit(SECOND.email, "other@example.com")
        with pytest.raises(ConnectionClosed):
            tab.open("explore")
    assert status(visitor) == 401


def test_a_sign_in_ends_with_its_hours_and_for_every_copy_on_signing_out(office):
    visitor, copy, elsewhere = office.visitor(LEAD), office.visitor(), office.visitor(LEAD)
    copy.http.cookies.update(visitor.http.cookies)
    assert status(copy) == 200
    with visitor.tab() as tab:
        visitor.http.get(tab.open("schema").click("Sign out").redirect)
    assert (status(visitor), status(copy), status(elsewhere)) == (401, 401, 200)
    office.edit("[members]", "[members]\nsign_in_hours = 1e-9")
    assert status(elsewhere) == 401


def test_a_broken_or_missing_file_closes_the_app_to_everyone(office):
    lead, good = office.visitor(LEAD), office.file.read_text()
    with lead.tab() as tab:
        tab.open("schema")
        office.file.unlink()
        with pytest.raises(ConnectionClosed):
            tab.open("explore")
    assert (status(lead), status(office.visitor())) == (503, 503)
    for broken in (
        "",
        good + "[",
        good.replace("analysts", "analyst"),
        good.replace("finsieve", "x"),
    ):
        office.file.write_text(broken)
        assert (status(lead), status(office.visitor())) == (503, 503)
    with pytest.raises(InvalidStatus), lead.tab():
        pass
    office.file.write_text(good)
    assert status(lead) == 200


def test_a_members_cookie_is_no_use_to_another_site(office):
    member = office.visitor(ANALYST)
    for headers in ({"Host": "other.example"}, {"Origin": "https://other.example"}):
        assert member.http.get(DOWNLOAD, headers=headers).status_code == 403


def test_a_decision_is_its_senders_and_never_counts_for_whoever_signs_in_next(office, passage):
    decision = {"uid": "12345678", "action": "review", "task": "events", "passage": passage.id}
    decision |= {"text": TEXT, "covers": ["收购"], "author": LEAD.email}
    analyst = office.visitor(ANALYST)
    assert analyst.ask("save", decisions=[decision], reviewer=LEAD.email).status_code == 401
    assert states(office.workspace)[0].origin is None
    assert analyst.ask("save", decisions=[decision]).status_code == 200
    assert states(office.workspace)[0].decided_by == ANALYST.email


def test_an_analyst_is_offered_no_leads_action_and_a_disabled_button_does_nothing(office):
    offers = {"workspace": "Restore…", "train": "Import a model"}
    with office.visitor(ANALYST).tab() as analyst, office.visitor(LEAD).tab() as lead:
        for page, label in offers.items():
            assert lead.open(page).shows(label) and not analyst.open(page).shows(label)
        analyst.open("schema").click("Retire")
        assert len(load_schema(office.workspace).active_types) == 10
        lead.open("schema").click("Retire")
        assert len(load_schema(office.workspace).active_types) == 9
        lead.click("Bring back")
