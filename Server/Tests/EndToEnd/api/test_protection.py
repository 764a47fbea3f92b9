"""In a protected environment, a write becomes a request."""

import pytest
from approvals import (
    DOCUMENT,
    EXPERIMENT,
    PLAN,
    RAMP,
    REASON,
    RESIZE,
    Team,
    altered,
    change,
    listing,
    make_token,
    protect,
    serving,
    waiting,
)
from harness import ADMIN, CLIENT, PRODUCTION, STAGING, Server, refusal

SETTINGS = f"{PRODUCTION}/settings"
RESIZED = altered(DOCUMENT, size={"value": 50})


def edit(body, *before):
    return pytest.param(("POST", "edits", body), {}, before, id=f"the edit {body['edit']}")


def route(method, path, body=None, before=(), **query):
    return pytest.param((method, path, body), query, before, id=" ".join([method, path, *query]))


# Each way to change a document, with the edits that must come before it.
WRITES = [
    route("PUT", "document", RESIZED),
    route("PUT", "document", RESIZED, push="true"),
    route("PUT", "flags/size", {"value": 50}),
    route("PUT", "flags/new/entry", serving({"segment": "staff"})),
    route("DELETE", "flags/size"),
    route("POST", "flags/banner/revive"),
    route("POST", "flags/size/promote", {"from": "staging"}),
    route("PUT", "segments/staff", listing("1", "4")),
    route("DELETE", "segments/unused"),
    route("POST", "rollback", {"revision": 2}, [RESIZE]),
    edit(change("set", "size", value=20, description="Rows on a page")),
    edit(change("revive", "banner")),
    edit(change("remove", "size")),
    edit(change("rollout", "search", **RAMP)),
    edit(change("resume", "search"), change("rollout", "search", **RAMP), change("pause", "search")),
    edit(change("advance", "search"), change("rollout", "search", **PLAN)),
    edit(change("startExperiment", "size", **EXPERIMENT)),
    edit(change("shipExperiment", "size", arm="b"), change("startExperiment", "size", **EXPERIMENT)),
    edit(change("stopExperiment", "size"), change("startExperiment", "size", **EXPERIMENT)),
    edit(change("entry", "sync", entry={"value": False})),
    edit(change("promote", "size") | {"from": "staging"}),
    edit(change("undo", "size", revision=3), RESIZE),
    edit({"edit": "segment", "name": "early", "items": listing("4")}),
    edit({"edit": "segmentList", "name": "staff", "add": ["4"]}),
    edit({"edit": "removeSegment", "name": "unused"}),
    edit({"edit": "privacy", "segment": "staff", "private": True}),
    edit({"edit": "replace", "document": DOCUMENT | {"ttl": 60}}),
]


def in_words(answer):
    """A study gets its ID and its start when it is published, and the words have neither."""
    return [(each["subject"], each["sentences"]) for each in answer["changes"]]


def download(server):
    return server.request("GET", "/v1/flags", CLIENT).text


@pytest.mark.parametrize(("write", "query", "before"), WRITES)
def test_a_write_needs_a_reason_and_waits_until_another_editor_approves_it(write, query, before, server):
    team = Team(server)
    server.publish(RESIZED, "staging")
    team.meanwhile(*before)
    revision, served = team.revision, download(server)
    assert "reason" in refusal(team.write(*write, reason=None, **query), 400, "bad_request")
    assert team.listed() == []

    response = team.write(*write, **query)
    number = waiting(response)
    assert (team.revision, download(server), team.listed()) == (revision, served, [number])

    assert team.approve(number)["revision"] == revision + 1
    latest = server.history()[0]
    assert (latest["author"], latest["reason"], latest["action"]) == ("ann", REASON, team.show(number)["action"])
    assert (latest["request"], latest["approvedBy"]) == (number, "bob")
    assert in_words(latest) == in_words(response.json()) != []
    assert download(server) != served


def test_the_answer_has_the_review_and_the_link_and_claims_no_revision(server):
    team = Team(server)
    trial = team.send(RESIZE, dryRun="true").json()
    answer = team.send(RESIZE).json()
    review = {name: trial[name] for name in ["changes", "impact", "impactOmitted", "warnings", "notes"]}
    link = f"{server.url}/#/production/requests/{answer['request']}"
    assert answer == review | {
        "request": answer["request"],
        "url": link,
        "environment": "production",
        "state": "pending",
    }


def test_links_begin_with_the_public_url(tmp_path):
    with Server("--data", tmp_path, "--public-url", "https://flags.invalid/wigwag/") as server:
        answer = Team(server).send(RESIZE).json()
    assert answer["url"] == f"https://flags.invalid/wigwag/#/production/requests/{answer['request']}"


def test_protection_is_off_at_first_and_belongs_to_one_environment(server):
    assert server.call("GET", SETTINGS) == {"protected": False}
    assert "protected" not in server.call("GET", "/api/v1/session")
    team = Team(server)
    assert server.call("GET", f"{STAGING}/settings") == {"protected": False}
    assert server.call("GET", "/api/v1/session", token=team.ann)["protected"] == ["production"]
    assert server.call("PUT", f"{STAGING}/flags/size", {"value": 1}, team.ann)["changed"]
    protect(server, False)
    assert team.send(RESIZE, reason=None).json()["changed"]


def test_protection_and_requests_outlast_a_crash(database):
    with Server(*database) as server:
        team = Team(server)
        number = team.ask()
    with Server(*database) as server:
        team = team.through(server)
        team.ask(change("set", "sync", value=False))
        refusal(team.decide(number, token=team.ann), 403, "forbidden")
        team.approve(number)
        assert (server.values()["size"], server.values()["sync"]) == (50, True)


def test_only_an_admin_of_the_environment_changes_its_settings_and_only_to_a_boolean(server):
    team = Team(server)
    for token in [team.ann, team.git, make_token(server, "other", "admin", environments=["staging"])]:
        refusal(server.request("PUT", SETTINGS, token, json={"protected": False}), 403, "forbidden")
    for body in [{}, [], {"protected": "false"}, {"protected": 0}, {"protected": None}, {"protect": False}]:
        refusal(server.request("PUT", SETTINGS, json=body), 400, "bad_request")
    assert server.call("GET", SETTINGS) == {"protected": True}


def test_an_admins_write_waits_too_and_so_does_that_of_a_token_named_guard(server):
    team = Team(server)
    team.ask(token=ADMIN)
    team.meanwhile(change("rollout", "search", **PLAN))
    team.ask(change("advance", "search"), make_token(server, "guard"))
    assert server.values()["size"] == 20


def test_a_forced_write_waits_like_any_other(server):
    team = Team(server)
    waiting(team.write("PUT", "document", RESIZED, headers={"If-Match": "*", "Prefer": "respond-async"}, force="true"))
    assert team.revision == 2


@pytest.mark.parametrize("reason", ["", "   "])
def test_a_blank_reason_is_no_reason(reason, server):
    refusal(Team(server).send(RESIZE, reason=reason), 400, "bad_request")


@pytest.mark.parametrize("headers", [{}, {"Prefer": "return=minimal"}])
def test_a_caller_that_would_take_202_for_published_gets_409_with_the_link(headers, server):
    team = Team(server)
    response = team.write("PUT", "document", RESIZED, headers=headers)
    (number,) = team.listed(state="pending")
    link = team.show(number)["url"]
    assert link in refusal(response, 409, "conflict")
    assert (response.json()["request"], response.json()["url"], team.revision) == (number, link, 2)
    team.approve(number)
    assert server.values()["size"] == 50


def test_the_preference_is_found_among_others(server):
    waiting(Team(server).write("PUT", "document", RESIZED, headers={"Prefer": "wait=10, respond-async"}))


def test_a_dry_run_needs_no_reason_makes_no_request_and_says_whether_the_write_would_wait(server):
    team = Team(server)

    def needs_approval(edit, token=None):
        response = team.send(edit, token, reason=None, dryRun="true")
        assert response.status_code == 200, response.text
        return response.json().get("needsApproval")

    assert needs_approval(RESIZE) is True
    assert needs_approval(RESIZE, team.git) is None
    assert needs_approval(change("kill", "sync")) is None
    assert needs_approval(change("set", "size", value=20)) is None
    assert team.write("PUT", "document", RESIZED, headers={}, dryRun="true").json()["needsApproval"]
    assert (team.listed(), team.revision) == ([], 2)


def test_a_write_that_changes_nothing_is_answered_at_once(server):
    team = Team(server)
    for response in [
        team.send(change("set", "size", value=20), reason=None),
        team.write("PUT", "document", DOCUMENT, headers={}, reason=None),
    ]:
        assert (response.status_code, response.json()["changed"]) == (200, False)
    assert team.listed() == []


def test_a_write_that_would_be_refused_anyway_makes_no_request(server):
    team = Team(server)
    team.meanwhile(change("kill", "sync"), change("rollout", "search", **PLAN))
    refusal(team.send(change("remove", "sise")), 404, "not_found")
    refusal(team.send(change("remove", "payments")), 422, "invalid")
    refusal(team.send(change("rollout", "search", percent=10), strict="true"), 422, "invalid")
    refusal(team.send(RESIZE, headers={"If-Match": '"1"'}), 412, "stale")
    refusal(team.send(RESIZE, server.token("viewer", "viewer")), 403, "forbidden")
    assert "sync" in refusal(team.write("PUT", "document", RESIZED, push="true"), 409, "conflict")
    assert team.listed() == []


def test_making_something_public_needs_force_and_the_approver_is_told(server):
    team = Team(server, DOCUMENT | {"private": {"segments": ["staff"]}})
    exposing = {"edit": "privacy", "segment": "staff", "private": False}
    assert (team.send(exposing).status_code, team.listed()) == (409, [])
    response = team.send(exposing, force="true")
    assert team.show(waiting(response))["exposes"] == response.json()["exposes"] == ["the segment `staff`"]
    team.approve(waiting(response))
    assert server.request("GET", "/v1/flags", CLIENT).json()["segments"]["staff"] == listing("1")


def test_manifests_do_not_wait(server):
    team = Team(server)
    manifest = {"format": 1, "version": "2.1", "flags": {}}
    assert server.call("PUT", f"{PRODUCTION}/manifests/2.1", manifest, team.ann)["version"] == "2.1"
    assert server.call("DELETE", f"{PRODUCTION}/manifests/2.1", token=team.ann)["version"] == "2.1"
    assert team.listed() == []
