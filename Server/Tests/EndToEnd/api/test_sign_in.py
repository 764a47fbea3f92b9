"""The way to the provider and back, against oidc-provider-mock."""

import pytest
from fixtures import reverse_proxy
from harness import FIRST_TOKENS, PRODUCTION, SERVER, eventually, run
from identity_provider import (
    ADA,
    CLIENT_ID,
    CLIENT_SECRET,
    NOEL,
    SESSION,
    VERA,
    Browser,
    query_of,
    send,
    set_cookies,
    sign_in_file,
    signed_in,
    signing_in,
)


def assert_refused(browser, response, status):
    assert (response.status_code, response.headers["Content-Type"].split(";")[0]) == (status, "text/html"), (
        response.text
    )
    assert not browser.is_signed_in


def test_sign_in_is_off_unless_it_is_asked_for(server, company):
    assert server.call("GET", "/auth/config", token=None) == {"signIn": False, "name": None}
    assert server.request("GET", "/auth/login", None).status_code == 404
    assert server.request("POST", "/auth/cli", None, json={"port": 1}).status_code == 404
    assert company.call("GET", "/auth/config", token=None) == {"signIn": True, "name": "Example ID"}


def test_each_sign_in_asks_for_a_code_with_its_own_state_nonce_and_challenge(company):
    browser = Browser(company)
    first, second = query_of(browser.begin()), query_of(browser.begin())
    assert (
        first.items()
        >= {
            "response_type": "code",
            "client_id": CLIENT_ID,
            "redirect_uri": f"{company.url}/auth/callback",
            "scope": "openid email profile",
            "code_challenge_method": "S256",
        }.items()
    )
    secrets = [query[name] for query in [first, second] for name in ["state", "nonce", "code_challenge"]]
    assert len(set(secrets)) == 6 and min(map(len, secrets)) >= 22
    assert CLIENT_SECRET not in str(first)


def test_the_way_back_comes_from_the_public_url_and_not_from_a_header(company):
    response = Browser(company).request(
        "GET", "/auth/login", {"Host": "localhost:1", "X-Forwarded-Host": "localhost:1"}
    )
    assert query_of(response.headers["Location"])["redirect_uri"] == f"{company.url}/auth/callback"


def test_a_person_comes_back_to_their_page_with_a_cookie_that_no_script_reads(company):
    browser = Browser(company)
    start = browser.request("GET", "/auth/login", params={"next": "#/production/flags"})
    assert [(cookie["httponly"], 0 < int(cookie["max-age"]) <= 1800) for cookie in set_cookies(start).values()] == [
        (True, True)
    ]
    end = browser.visit(company.provider.authorize(start.headers["Location"], ADA))
    assert (end.status_code, end.headers["Location"]) == (302, f"{company.url}/#/production/flags")
    assert all("no-store" in response.headers["Cache-Control"] for response in [start, end])
    cookie = set_cookies(end)["wigwag_session"]
    assert [cookie[name] for name in ["httponly", "samesite", "path", "secure", "domain"]] == [True, "Lax", "/", "", ""]
    assert list(browser.cookies) == ["wigwag_session"]
    assert browser.call("GET", SESSION)["name"] == ADA


def test_under_https_only_the_cookie_that_a_neighbour_can_not_set_counts(provider, tmp_path):
    with signing_in(provider, tmp_path, public_url="https://localhost") as server:
        browser = Browser(server)
        start = set_cookies(browser.request("GET", "/auth/login"))
        assert [(name[:7], cookie["secure"]) for name, cookie in start.items()] == [("__Host-", True)]
        cookie = set_cookies(browser.sign_in(ADA))["__Host-wigwag_session"]
        assert [cookie[name] for name in ["httponly", "secure", "path", "domain"]] == [True, True, "/", ""]
        assert browser.request("GET", SESSION, {"Origin": "https://localhost"}).ok
        assert browser.request("GET", SESSION, {"Origin": "http://localhost"}).status_code == 403
        assert not Browser(server, {"wigwag_session": cookie.value}).is_signed_in


def test_the_next_page_is_always_the_consoles(company):
    for page in [
        "http://127.0.0.1:1/",
        "//127.0.0.1:1",
        "\\\\127.0.0.1:1",
        "@127.0.0.1:1",
        "javascript:1",
        "auth/login",
        "#/\r\nX-Extra: 1",
        "#" + "é" * 1000,
    ]:
        browser = Browser(company)
        response = browser.request("GET", "/auth/login", params={"next": page})
        if response.status_code != 400:
            response = browser.visit(company.provider.authorize(response.headers["Location"], VERA))
            assert response.headers["Location"].split("#")[0] == f"{company.url}/", page
        assert "X-Extra" not in response.headers


def test_a_sign_in_that_began_in_another_browser_is_refused(company):
    """Otherwise a link could sign its reader in as somebody else."""
    link = company.provider.authorize(Browser(company).begin(), ADA)
    idle, busy = Browser(company), Browser(company)
    busy.begin()
    for browser in [idle, busy]:
        assert_refused(browser, browser.visit(link), 400)


def test_a_stolen_code_is_refused_under_another_state(company):
    """The mock ignores PKCE, so it is the nonce that gives this away."""
    code = query_of(company.provider.authorize(Browser(company).begin(), ADA))["code"]
    browser = Browser(company)
    query = {"code": code, "state": query_of(browser.begin())["state"]}
    assert_refused(browser, browser.request("GET", "/auth/callback", params=query), 400)


@pytest.mark.parametrize(
    "changes",
    [
        {"state": None},
        {"state": ""},
        {"state": "other"},
        {"code": None},
        {"code": "other"},
        {"code": None, "error": "<script>"},
    ],
    ids=str,
)
def test_a_wrong_callback_is_refused(company, changes):
    browser = Browser(company)
    query = query_of(company.provider.authorize(browser.begin(), ADA)) | changes
    response = browser.request("GET", "/auth/callback", params=query)
    assert_refused(browser, response, 400)
    assert "<script>" not in response.text


def test_a_callback_works_once(company):
    browser = Browser(company)
    link = company.provider.authorize(browser.begin(), ADA)
    copy = Browser(company, browser.cookies)
    assert browser.visit(link).status_code == 302
    assert_refused(copy, copy.visit(link), 400)
    assert len(company.call("GET", "/api/v1/sessions")["sessions"]) == 1


def test_a_cookie_that_was_planted_before_signing_in_gains_nothing(company):
    planted = dict(signed_in(company, VERA).cookies)
    browser = Browser(company, planted)
    browser.sign_in(ADA)
    assert browser.call("GET", SESSION)["name"] == ADA
    assert Browser(company, planted).request("GET", "/api/v1/tokens").status_code in (401, 403)


def test_tokens_work_while_the_provider_is_down_and_so_do_sessions(company, provider, tmp_path):
    inside, halfway = signed_in(company, ADA), Browser(company)
    link = provider.authorize(halfway.begin(), VERA)
    provider.stop()
    assert_refused(halfway, halfway.visit(link), 502)
    assert inside.call("PUT", f"{PRODUCTION}/flags/a", {"value": 1})["changed"]
    with signing_in(provider, tmp_path, "--data", tmp_path / "other") as later:
        assert_refused(Browser(later), Browser(later).request("GET", "/auth/login"), 502)
        assert later.call("POST", SESSION)["name"] == "admin"
        assert later.call("GET", "/healthz")["status"] == "ok"


def test_the_audit_log_has_each_sign_in_and_nothing_has_a_secret(company, tmp_path):
    browser = Browser(company)
    link = company.provider.authorize(browser.begin(), ADA)
    browser.visit(link)
    secrets = [CLIENT_SECRET, query_of(link)["code"], browser.cookies["wigwag_session"]]
    Browser(company).sign_in(NOEL)
    company.call("POST", SESSION)
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").iterdir()).decode("latin-1")
    browser.call("DELETE", SESSION)
    events = company.call("GET", "/api/v1/audit", type="session")["events"]
    assert [(event["type"], event["actor"], event["actorKind"]) for event in reversed(events)] == [
        ("session.signed_in", ADA, "person"),
        ("session.refused", NOEL, "person"),
        ("session.signed_in", "admin", "token"),
        ("session.revoked", ADA, "person"),
    ]
    assert company.stop() == 0
    assert [secret for secret in secrets if secret in f"{events} {company.log} {stored}"] == []


@pytest.mark.parametrize("is_up", [True, False], ids=["up", "down"])
def test_no_proxy_logs_a_code(proxy_name, is_up, company, tmp_path):
    with reverse_proxy(proxy_name, company.port, tmp_path, tls=False) as port:
        if not is_up:
            company.kill()
        response = send("GET", f"http://127.0.0.1:{port}/auth/callback?code=unsaid", headers={"Cookie": "a=unsaid"})
        assert response.status_code == (400 if is_up else 502)
        access = tmp_path / "wigwag.log"
        eventually(lambda: access.exists() and "/auth/callback" in access.read_text())
    assert "unsaid" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_a_bad_file_stops_the_start_and_is_explained(provider, tmp_path):
    def error(file, public=("--public-url", "http://127.0.0.1:1")):
        options = ["--listen", "127.0.0.1:0", "--data", tmp_path / "data", *public, "--sign-in", file]
        result = run(SERVER, *options, environment=FIRST_TOKENS | {"WIGWAG_CLIENT_SECRET": CLIENT_SECRET})
        assert result.returncode != 0 and CLIENT_SECRET not in result.stderr
        return result.stderr

    for settings, named in [
        ({"issuer": "nowhere"}, "issuer"),
        ({"clientID": None}, "clientID"),
        ({"sessionHours": 0}, "sessionHours"),
        ({"sesionHours": 1}, "sesionHours"),
        ({"roles": []}, "roles"),
        ({"roles": [{"role": "admin"}]}, "group"),
        ({"roles": [{"group": "a", "domain": "example.com", "role": "admin"}]}, "group"),
        ({"roles": [{"group": "a", "role": "client"}]}, "role"),
        ({"roles": [{"group": "a", "role": "admin", "environment": "staging"}]}, "environment"),
        ({"roles": [{"group": "a", "role": "admin", "environments": "staging"}]}, "environments"),
    ]:
        assert named in error(sign_in_file(provider, tmp_path, **settings)), settings
    assert "missing.json" in error(tmp_path / "missing.json")
    assert "--public-url" in error(sign_in_file(provider, tmp_path), public=[])
