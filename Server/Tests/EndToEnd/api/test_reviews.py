"""What the server checks before it publishes an edit, and what it says of who is affected."""

import pytest
from harness import CLIENT, PRODUCTION, STAGING, refusal

EDITS = f"{PRODUCTION}/edits"
PASTED = {"value": False, "rules": [{"when": [{"attribute": "region", "in": "US, CA"}], "value": True}]}


def messages(problems):
    return " ".join(problem["message"] for problem in problems)


def test_a_warning_publishes_unless_the_call_is_strict(server):
    server.set("uploads", True)
    server.call("PUT", f"{STAGING}/flags/uploads", {"value": "false"})
    for method, path, body in [
        ("PUT", "flags/uploads", {"value": "false"}),
        ("POST", "flags/uploads/promote", {"from": "staging"}),
        ("PUT", "flags/other/entry", PASTED),
        ("PUT", "segments/all", [{"when": []}]),
    ]:
        before = server.history()
        refused = server.request(method, f"{PRODUCTION}/{path}?strict=true", json=body)
        refusal(refused, 422, "invalid")
        assert server.history() == before, path
        published = server.call(method, f"{PRODUCTION}/{path}", body)
        assert published["changed"] and published["warnings"], path
        assert messages(refused.json()["problems"]) == messages(published["warnings"])
        assert all(problem["fix"] for problem in published["warnings"])
        server.call("POST", f"{PRODUCTION}/rollback", {"revision": 2})


def test_declared_limits_are_errors_and_never_stop_a_kill(server):
    server.call("POST", EDITS, {"edit": "set", "key": "size", "value": 20, "minimum": 1, "maximum": 50})
    server.call("POST", EDITS, {"edit": "set", "key": "sync", "value": True, "allowed": [True]})
    assert "50" in refusal(server.request("PUT", f"{PRODUCTION}/flags/size", json={"value": 51}), 422, "invalid")
    assert server.set("size", 50)["warnings"] == []
    for key in ["size", "sync"]:
        killed = server.call("POST", f"{PRODUCTION}/flags/{key}/kill", strict="true")
        assert killed["changed"] and "impact" not in killed


def test_the_review_gives_the_share_that_the_server_then_moves(server):
    def served():
        path = "/ofrep/v1/evaluate/flags/paywall"
        users = [{"context": {"targetingKey": f"u{number}"}} for number in range(400)]
        return [server.call("POST", path, user, CLIENT)["value"] for user in users]

    def split(*names):
        return {"value": "a", "rules": [{"split": [{"name": name, "value": name, "weight": 1} for name in names]}]}

    server.call("PUT", f"{PRODUCTION}/flags/paywall/entry", split("a", "b"))
    before = served()
    (moment,) = server.call("PUT", f"{PRODUCTION}/flags/paywall/entry", split("a", "b", "c"))["impact"]
    (group,) = moment["groups"]
    assert (group["when"], group["moved"]) == (None, 50)
    assert {share["value"]: share["percent"] for share in group["gain"]} == {"b": 16.7, "c": 33.3}
    assert sum(old != new for old, new in zip(before, served(), strict=True)) == pytest.approx(200, abs=40)


def test_a_ramp_is_reviewed_step_by_step_and_can_be_paused(server):
    def ramp():
        return server.call("GET", f"{PRODUCTION}/flags")["flags"][0]["ramp"]

    def at_the_step():
        body = {"context": {"userID": "u1", "region": "MX"}, "at": "2999-01-02T00:00:00Z"}
        return server.call("POST", f"{PRODUCTION}/evaluate", body)["flags"]["checkout"]["value"]

    server.set("checkout", False)
    steps = [{"percent": 100, "from": "2999-01-01"}]
    edit = {"edit": "rollout", "key": "checkout", "percent": 0, "steps": steps, "regions": ["MX"]}
    now, later = server.call("POST", EDITS, edit)["impact"]
    assert (now["groups"], later["at"], later["attributes"]) == ([], "2999-01-01T00:00:00Z", ["region"])
    assert at_the_step() is True

    assert server.call("POST", EDITS, {"edit": "pause", "key": "checkout"})["impact"][-1]["cancelled"]
    assert (ramp()["paused"], at_the_step()) == (True, False)
    server.call("POST", EDITS, {"edit": "resume", "key": "checkout"})
    assert (ramp()["paused"], at_the_step()) == (False, True)


def test_a_distinct_document_has_the_members_that_apps_read(server):
    server.publish('{"flags": [{"flag": "a", "value": true, "killed": true, "killed": false}]}')
    assert server.call("GET", f"{PRODUCTION}/document", distinct="true")["flags"][0]["killed"] is True
    server.set("b", 1)
    assert server.call("GET", f"{PRODUCTION}/document", distinct="true", revision=2)["flags"][0]["killed"] is True


def test_an_id_above_64_bits_matches_its_text(server):
    large = 2**63 + 5
    rule = {"when": [{"attribute": "userID", "in": [str(large)]}], "value": True}
    server.call("PUT", f"{PRODUCTION}/flags/beta/entry", {"value": False, "rules": [rule]})
    for user, expected in [(large, True), (large + 1, False)]:
        body = {"context": {"userID": user}}
        assert server.call("POST", f"{PRODUCTION}/evaluate", body)["flags"]["beta"]["value"] is expected
        assert server.call("POST", "/ofrep/v1/evaluate/flags/beta", body, CLIENT)["value"] is expected


def test_a_document_that_kills_one_flag_still_says_whom_its_other_changes_reach(server):
    server.publish({"flags": {"a": True, "b": False}})
    flags = [{"flag": "a", "value": True, "killed": True}, {"flag": "b", "enabled": True, "rolloutPercentage": 30}]
    assert [moment["groups"][0]["moved"] for moment in server.publish({"flags": flags})["impact"]] == [100, 30]
