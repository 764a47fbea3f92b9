"""Roles, limits to environments, and making and revoking tokens."""

import re

import pytest
from event_stream import Stream
from harness import ADMIN, CLIENT, PRODUCTION, STAGING, refusal
from routes import DOCUMENT, ROLES, ROUTES, furnish

GUARDED = [route for route in ROUTES if route.role != "open"]


def status(route, server, token, environment="production"):
    with route.send(server, token, environment) as response:
        return response.status_code


@pytest.mark.parametrize("role", ROLES)
def test_a_role_has_its_routes_and_no_others(server, role):
    furnish(server)
    token = server.token("subject", role, ["production"] if role == "client" else None)
    for route in GUARDED:
        expected = (200, 201, 202) if ROLES.index(role) >= ROLES.index(route.role) else (403,)
        assert status(route, server, token) in expected, route
    assert (len(server.history()) > 2) == (role in ["editor", "admin"])


def test_without_a_good_token_only_the_open_routes_answer(server):
    furnish(server)
    revoked = server.token("former", "admin")
    server.call("DELETE", "/api/v1/tokens/former")
    for token in [None, "unknown", ADMIN[:-1], ADMIN.upper(), revoked]:
        for route in ROUTES:
            assert status(route, server, token) == (200 if route.role == "open" else 401), (route, token)
    assert len(server.history()) == 2


def test_a_limited_token_reaches_no_other_environment(server):
    furnish(server)
    token = server.token("staging-admin", "admin", ["staging"])
    for route in GUARDED:
        if route.role == "client" or "{env}" in route.template:
            assert status(route, server, token) == 403, route
    assert len(server.history()) == 2

    promotion = server.request("POST", f"{STAGING}/flags/checkout/promote", token, json={"from": "production"})
    assert "production" in refusal(promotion, 403, "forbidden")
    assert [each["name"] for each in server.call("GET", "/api/v1/environments", token=token)["environments"]] == [
        "staging"
    ]
    assert server.call("GET", "/api/v1/session", token=token) == {
        "name": "staging-admin",
        "role": "admin",
        "environments": ["staging"],
        "limited": True,
        "signed": False,
    }
    metrics = server.request("GET", "/metrics", token).text
    assert 'environment="staging"' in metrics and "production" not in metrics
    assert server.call("PUT", f"{STAGING}/flags/a", {"value": 1}, token)["changed"]


def test_a_limited_admin_can_not_widen_its_reach(server):
    token = server.token("staging-admin", "admin", ["staging"])
    server.token("both", "viewer", ["staging", "production"])
    for environments in [None, ["production"], ["staging", "production"]]:
        body = {"name": "wider", "role": "viewer", "environments": environments}
        refusal(server.request("POST", "/api/v1/tokens", token, json=body), 403, "forbidden")
    refusal(server.request("POST", "/api/v1/environments", token, json={"name": "qa"}), 403, "forbidden")
    for name in ["admin", "both", "production-client"]:
        assert server.request("DELETE", f"/api/v1/tokens/{name}", token).status_code in (403, 404)
    assert len(server.call("GET", "/api/v1/tokens")["tokens"]) == 4

    made = server.call("POST", "/api/v1/tokens", {"name": "ci", "role": "editor", "environments": ["staging"]}, token)
    assert made["createdBy"] == "staging-admin"
    visible = server.call("GET", "/api/v1/tokens", token=token)["tokens"]
    assert {each["name"] for each in visible} == {"staging-admin", "ci"}
    assert server.call("DELETE", "/api/v1/tokens/ci", token=token)["name"] == "ci"


def test_client_routes_take_the_environment_from_the_token_or_the_query(server):
    server.publish(DOCUMENT, "staging")
    token = server.token("app", "client", ["staging"])
    assert re.fullmatch(r"wwc\.staging\.[0-9a-f]{32,}", token)
    assert server.call("GET", "/v1/flags", token=token)["environment"] == "staging"
    assert "environment" in refusal(server.request("GET", "/v1/flags", ADMIN), 400, "bad_request")
    assert server.call("GET", "/v1/flags", environment="staging")["revision"] == 2
    assert "none" in refusal(server.request("GET", "/v1/flags?environment=none"), 404, "not_found")


def test_a_token_counts_in_either_header_and_never_in_the_query(server):
    for headers in [{"X-API-Key": CLIENT}, {"authorization": f"bearer {CLIENT}"}]:
        assert server.request("GET", "/v1/flags", None, headers).status_code == 200
    response = server.request("GET", f"/v1/flags?token={CLIENT}", None)
    assert "Authorization" in refusal(response, 401, "unauthorized")
    assert response.headers["WWW-Authenticate"].startswith("Bearer")


def test_a_mistaken_token_names_the_mistake_and_is_not_made(server):
    for body, named in [
        ({"role": "viewer"}, "name"),
        ({"name": "", "role": "viewer"}, "name"),
        ({"name": "n" * 101, "role": "viewer"}, "100"),
        ({"name": "ci", "role": "owner"}, "editor"),
        ({"name": "ci", "role": "client"}, "exactly one"),
        ({"name": "ci", "role": "client", "environments": ["staging", "production"]}, "exactly one"),
        ({"name": "ci", "role": "editor", "environments": []}, "environments"),
        ({"name": "ci", "role": "editor", "environments": "staging"}, "environments"),
        ({"name": "ci", "role": "editor", "environments": ["none"]}, "none"),
        ({"name": "ci", "role": "editor", "environment": "staging"}, "`environment`"),
    ]:
        response = server.request("POST", "/api/v1/tokens", json=body)
        assert named in refusal(response, 400, "bad_request"), body
    assert len(server.call("GET", "/api/v1/tokens")["tokens"]) == 2


def test_a_name_is_free_again_once_its_token_is_revoked(stored):
    first = stored.token("ci", "editor")
    refusal(stored.request("POST", "/api/v1/tokens", json={"name": "ci", "role": "viewer"}), 409, "conflict")
    stored.call("DELETE", "/api/v1/tokens/ci")
    refusal(stored.request("DELETE", "/api/v1/tokens/ci"), 404, "not_found")
    second = stored.token("ci", "viewer")
    assert [stored.request("GET", f"{PRODUCTION}/flags", token).status_code for token in [first, second]] == [401, 200]


def test_the_last_unlimited_admin_stays(stored):
    stored.token("limited", "admin", ["development", "staging", "production"])
    refusal(stored.request("DELETE", "/api/v1/tokens/admin"), 409, "conflict")
    second = stored.token("second", "admin")
    stored.call("DELETE", "/api/v1/tokens/admin")
    refusal(stored.request("DELETE", "/api/v1/tokens/second", second), 409, "conflict")


def test_revoking_a_token_ends_its_streams_and_no_others(stored):
    viewer = stored.token("viewer", "viewer", ["production"])
    with Stream(stored, viewer) as one, Stream(stored, viewer, "/api/v1/stream") as two, Stream(stored) as other:
        stored.call("DELETE", "/api/v1/tokens/viewer")
        stored.set("a", 1)
        assert [event["revision"] for event in one.rest() + two.rest()] == [1, 1]
        assert other.until(2)
