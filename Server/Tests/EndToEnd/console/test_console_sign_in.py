"""People sign in through oidc-provider-mock, and the console then works with a cookie."""

import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from console_user import FLAWS, LINK, PHONE, SHOP, authorize, change, entry, latest
from harness import ADMIN, PRODUCTION, Postgres, eventually
from identity_provider import ADA, EDDY, ERIN, NOEL, SESSION, command_line_session, signed_in, signing_in
from playwright.sync_api import expect
from reports import Calendar


@pytest.fixture
def server(company):
    company.publish(SHOP)
    return company


def sessions(server):
    return server.call("GET", "/api/v1/sessions")["sessions"]


def test_a_person_comes_back_to_the_same_page_edits_and_signs_out(server, arrive):
    user = arrive(route="production/history?flag=page_size")
    expect(user.area.get_by_role("link", name=LINK)).to_be_focused()
    authorize(user, EDDY)
    expect(user.field("Flag")).to_have_value("page_size")
    user.sees(f"{EDDY}Signed in as editor")
    assert user.page.evaluate("[document.cookie, sessionStorage['wigwag.token'], localStorage.length]") == ["", None, 0]

    change(server, "PUT", "flags/page_size", json={"value": 50})
    user.sees("from 20 to 50")
    user.open("production/flags/page_size", "page_size")
    user.page.reload()
    user.fill("Default", "30")
    user.publish()
    assert (entry(server, "page_size")["value"], latest(server)["author"]) == (30, EDDY)

    user.press("Sign out")
    user.sees(LINK)
    user.does_not_see("has ended")
    assert sessions(server) == []
    user.page.reload()
    user.sees(LINK)


def test_controls_follow_the_role_in_the_open_environment(server, arrive):
    server.publish({"flags": [{"flag": "page_size", "value": 99}]}, "staging")
    user = arrive(ERIN)
    user.sees("Signed in as viewer")
    user.sees("page_size")
    expect(user.page.get_by_role("main").get_by_role("button")).to_have_count(0)
    expect(user.area.get_by_role("link", name="Tokens")).to_have_count(0)

    user.open("staging/flags", "Flags")
    user.sees("Signed in as editor")
    user.press("Promote")
    user.dialog.sees("You can't change production")
    user.open("staging/compare?from=staging&to=production", "Compare")
    user.sees("Differs in default value")
    expect(user.page.get_by_role("checkbox")).to_have_count(0)
    user.open("production/compare?from=production&to=staging", "Compare")
    user.field("Tick page_size").check()
    user.press("Promote from production to staging")
    user.confirm("Publish to staging")
    assert server.values("staging") == {"page_size": 20}


def test_a_revoked_session_ends_at_once_and_its_draft_outlasts_the_provider(server, arrive):
    user = arrive(EDDY, "production/flags/page_size")
    prompts = []
    user.page.on("dialog", lambda dialog: prompts.append(dialog.type))
    user.fill("Default", "30")
    server.call("DELETE", f"/api/v1/sessions/{sessions(server)[0]['id']}")
    user.sees("Your session has ended. Your draft is kept")
    authorize(user, EDDY)
    expect(user.field("Default")).to_have_value("30")
    assert prompts == []


def test_a_session_that_expires_leads_back_to_the_sign_in_page(provider, tmp_path, arrive):
    calendar = Calendar(tmp_path, datetime.now(UTC).isoformat())
    with signing_in(provider, tmp_path, "--data", tmp_path / "dated", environment=calendar.environment) as dated:
        user = arrive(EDDY, url=dated.url + "/")
        calendar.advance(hours=13)
        user.page.evaluate("location.hash = '#/production/history'")
        user.sees("Your session has ended")


def test_a_tab_does_not_go_on_as_whoever_signed_in_from_another(server, arrive):
    user = arrive(EDDY)
    cookie = signed_in(server, ADA).cookies["wigwag_session"]
    user.page.context.add_cookies([{"name": "wigwag_session", "value": cookie, "url": server.url}])
    user.follow("History")
    user.sees("Your session has ended")


def test_people_see_and_revoke_their_own_sessions(server, arrive):
    laptop, other = command_line_session(server, EDDY), signed_in(server, ADA)
    user = arrive(EDDY, viewport=PHONE)
    user.press("More")
    user.dialog.press("Sessions")
    user.row("Browser").sees("(this browser)")
    user.does_not_see(ADA)
    assert user.page.evaluate(FLAWS) == []
    user.row("Command line").area.get_by_role("button").click()
    user.confirm("Revoke")
    assert server.request("GET", SESSION, laptop).status_code == 401

    user.row("Browser").area.get_by_role("button").click()
    user.dialog.sees("you will be signed out")
    user.dialog.press("Revoke")
    user.sees(LINK)
    assert user.page.evaluate(FLAWS) == []

    user.sign_in(ADMIN)
    user.open("production/tokens", "Tokens")
    user.follow("Sessions")
    user.row(ADA).area.get_by_role("button").click()
    user.confirm("Revoke")
    assert not other.is_signed_in


def test_somebody_without_a_role_is_not_let_in(server, arrive):
    user = arrive()
    with user.page.expect_response("**/auth/callback*") as callback:
        authorize(user, NOEL)
    assert callback.value.status == 403
    user.page.goto(server.url + "/")
    user.sees(LINK)


def test_a_token_works_while_the_provider_is_down_and_is_audited(server, provider, arrive):
    provider.stop()
    user = arrive()
    user.sees(LINK)
    user.sign_in(ADMIN)
    user.sees_connection("Live")
    events = eventually(lambda: server.call("GET", "/api/v1/audit", type="session.signed_in")["events"])
    assert [(event["actor"], event["actorKind"]) for event in events] == [("admin", "token")]


def test_a_token_works_while_the_database_is_down(provider, tmp_path, arrive):
    with Postgres() as cluster, signing_in(provider, tmp_path, "--database", cluster.new_database()) as stranded:
        stranded.publish(SHOP)
        user = arrive(url=stranded.url + "/")
        cluster.stop()
        user.page.reload()
        user.sign_in(ADMIN)
        user.sees_connection("Live")
        user.sees("new_checkout")


def test_a_token_works_while_whatever_needs_the_database_hangs(arrive):
    user = arrive()
    user.sees(LINK)
    unanswered = []

    def hang_without_a_token_or_on_a_write(route):
        if route.request.method == "GET" and "authorization" in route.request.headers:
            return route.fallback()
        return unanswered.append(route)

    user.page.route(f"**{SESSION}", hang_without_a_token_or_on_a_write)
    user.page.reload()
    user.sign_in(ADMIN)
    user.sees_connection("Live")
    user.waits_until(lambda: len(unanswered) >= 2)
    assert sorted(route.request.method for route in unanswered) == ["GET", "POST"]
    for route in unanswered:
        route.abort()


def test_a_sign_out_that_fails_says_so(server, arrive):
    user = arrive(EDDY)
    user.page.route(f"**{SESSION}", lambda route: route.abort())
    user.press("Sign out")
    expect(user.toast).to_contain_text("You are still signed in")
    user.sees_connection("Live")
    assert len(sessions(server)) == 1


class BlankPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<!doctype html><title>Another site</title><body>")

    def log_message(self, *_):
        pass


@pytest.fixture(params=["127.0.0.1", "localhost"])
def other_site(request):
    """Another port of the same host gets the cookie despite SameSite. Another host does not."""
    with ThreadingHTTPServer(("127.0.0.1", 0), BlankPage) as http:
        threading.Thread(target=http.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://{request.param}:{http.server_port}/"
        http.shutdown()


TRY_TO_FETCH = """async ({kill, flags}) => {
    const tries = [
        [kill, {method: "POST", mode: "no-cors"}],
        [kill, {method: "POST", headers: {"X-Wigwag-Console": "1"}}],
        [flags, {}],
    ];
    const texts = [];
    for (const [url, options] of tries)
        texts.push(await fetch(url, {...options, credentials: "include"}).then((answer) => answer.text(), () => ""));
    return texts.join("");
}"""
SUBMIT_FORM = """(action) => {
    document.body.appendChild(Object.assign(document.createElement("form"), {method: "post", action})).submit();
}"""


def test_a_page_on_another_origin_cannot_use_the_cookie(server, arrive, other_site):
    user = arrive(ADA, also=[other_site])
    kill = f"{server.url}{PRODUCTION}/flags/offline_mode/kill"
    page = user.page.context.new_page()
    page.goto(other_site)
    assert "offline_mode" not in page.evaluate(TRY_TO_FETCH, {"kill": kill, "flags": f"{server.url}{PRODUCTION}/flags"})
    with page.expect_response(kill) as submitted:
        page.evaluate(SUBMIT_FORM, kill)
    assert submitted.value.status == (403 if "127.0.0.1" in other_site else 401)
    assert "killed" not in entry(server, "offline_mode")

    user.page.bring_to_front()
    user.press("Kill offline_mode")
    user.confirm("Kill in production")
    assert latest(server)["author"] == ADA
