"""Each kind of write, and the writes that store nothing, on both databases."""

from harness import CLIENT, PRODUCTION, STAGING, refusal

STAFF = [{"when": [{"attribute": "userID", "in": ["1"]}]}]
FOR_STAFF = {"value": False, "rules": [{"name": "staff", "when": [{"segment": "staff"}], "value": True}]}


def answer(server, key, **context):
    return server.call("POST", f"{PRODUCTION}/evaluate", {"context": context, "key": key})["flags"][key]


def test_a_flag_from_creation_to_removal(stored):
    flag = f"{PRODUCTION}/flags/checkout"
    stored.call("PUT", f"{PRODUCTION}/segments/staff", STAFF)
    stored.call("PUT", f"{flag}/entry", FOR_STAFF)
    assert [answer(stored, "checkout", userID=user)["value"] for user in "12"] == [True, False]

    stored.set("checkout", True)
    assert stored.document()["flags"] == [FOR_STAFF | {"flag": "checkout", "value": True}]

    (change,) = stored.call("POST", f"{flag}/kill")["changes"]
    assert change["sentences"] == ["killed, so everyone gets false"]
    assert [difference["kind"] for difference in change["differences"]] == ["killed"]
    assert answer(stored, "checkout", userID="1") == {"value": False, "reason": "killed", "trace": []}
    stored.call("POST", f"{flag}/revive")
    assert answer(stored, "checkout", userID="1")["reason"] == "rule"

    assert "checkout" in refusal(stored.request("DELETE", f"{PRODUCTION}/segments/staff"), 422, "invalid")
    stored.call("DELETE", flag)
    stored.call("DELETE", f"{PRODUCTION}/segments/staff")
    assert stored.document() == {"schema": 1, "revision": 8, "environment": "production", "flags": []}
    actions = ["create", "segment", "entry", "set", "kill", "revive", "remove", "segment"]
    assert [revision["action"] for revision in reversed(stored.history())] == actions


def test_a_write_that_would_add_an_error_says_where(stored):
    text = '{"flags": [\n  {"flag": "a", "enabled": true, "rolloutPercent": 5}\n]}'
    response = stored.request("PUT", f"{PRODUCTION}/document", headers={"If-Match": "*"}, data=text)
    assert "rolloutPercentage" in refusal(response, 422, "invalid")
    (problem,) = response.json()["problems"]
    assert (problem["flag"], problem["path"], problem["line"]) == ("a", "flags[0].rolloutPercent", 2)

    for path, body in [("flags/a/entry", FOR_STAFF), ("segments/s", [{"wen": []}]), ("flags/é", {"value": 1})]:
        refusal(stored.request("PUT", f"{PRODUCTION}/{path}", json=body), 422, "invalid")
    assert len(stored.history()) == 1


def test_warnings_are_those_that_the_change_adds(stored):
    outcome = stored.call("PUT", f"{PRODUCTION}/flags/a/entry", {"enabled": True, "rolloutPercentage": 0.5})
    assert [(warning["severity"], warning["flag"]) for warning in outcome["warnings"]] == [("warning", "a")]
    assert stored.set("b", 1)["warnings"] == []
    assert [problem["flag"] for problem in stored.call("GET", f"{PRODUCTION}/flags")["problems"]] == ["a"]


def test_a_dry_run_stores_nothing_and_its_etag_publishes_what_was_reviewed(stored):
    path, body = f"{PRODUCTION}/flags/a", {"value": 1}
    trial = stored.request("PUT", f"{path}?dryRun=true", json=body)
    assert stored.call("GET", "/v1/flags", token=CLIENT)["revision"] == len(stored.history()) == 1
    real = stored.request("PUT", path, json=body, headers={"If-Match": trial.headers["ETag"]})
    assert real.json() == trial.json()
    assert real.headers["ETag"] == stored.request("GET", f"{PRODUCTION}/document").headers["ETag"]
    assert real.headers["ETag"] != trial.headers["ETag"]


def test_a_write_that_changes_nothing_makes_no_revision(stored):
    stored.publish({"flags": [{"flag": "a", "value": 1}, {"flag": "b", "value": True, "killed": True}]})
    for method, path, body in [
        ("PUT", "flags/a", {"value": 1}),
        ("PUT", "flags/a/entry", {"value": 1}),
        ("POST", "flags/a/revive", None),
        ("POST", "flags/b/kill", None),
        ("POST", "rollback", {"revision": 2}),
    ]:
        outcome = stored.call(method, f"{PRODUCTION}/{path}", body)
        assert (outcome["changed"], outcome["revision"], outcome["changes"]) == (False, 2, []), path
    assert not stored.publish(stored.document() | {"revision": 77})["changed"]
    assert len(stored.history()) == 2


def test_promoting_brings_missing_segments(stored):
    stored.publish({"segments": {"staff": STAFF, "other": STAFF}, "flags": [FOR_STAFF | {"flag": "a"}]}, "staging")
    stored.call("PUT", f"{STAGING}/flags/a", {"value": True})
    stored.call("POST", f"{PRODUCTION}/flags/a/promote", {"from": "staging", "revision": 2})
    document = stored.document()
    assert (document["segments"], document["flags"]) == ({"staff": STAFF}, [FOR_STAFF | {"flag": "a"}])
    stored.call("POST", f"{PRODUCTION}/flags/a/promote", {"from": "staging"})
    assert stored.values() == {"a": True}
    assert stored.history()[0]["action"] == "promote"
    for key, source in [("b", {"from": "staging"}), ("a", {"from": "none"}), ("a", {"from": "staging", "revision": 9})]:
        refusal(stored.request("POST", f"{PRODUCTION}/flags/{key}/promote", json=source), 404, "not_found")


def test_promoting_lifts_no_kill_and_changes_no_segment(stored):
    ours = [{"when": [{"attribute": "userID", "in": ["2"]}]}]
    stored.publish({"segments": {"staff": STAFF}, "flags": [FOR_STAFF | {"flag": "a"}]}, "staging")
    stored.publish({"segments": {"staff": ours}, "flags": [{"flag": "a", "value": True, "killed": True}]})
    notes = " ".join(stored.call("POST", f"{PRODUCTION}/flags/a/promote", {"from": "staging"})["notes"])
    assert "`staff`" in notes and "killed" in notes
    document = stored.document()
    assert (document["segments"], document["flags"]) == ({"staff": ours}, [FOR_STAFF | {"flag": "a", "killed": True}])


def test_promoting_brings_no_kill(stored):
    stored.publish({"flags": [{"flag": "a", "value": True, "killed": True}]}, "staging")
    stored.set("a", True)
    response = stored.request("POST", f"{PRODUCTION}/flags/a/promote", json={"from": "staging"})
    assert "killed" in refusal(response, 422, "invalid")
    assert len(stored.history()) == 2


def test_a_context_is_evaluated_now_or_at_a_given_time_with_a_trace(server):
    rules = [{"name": "pro", "when": [{"attribute": "plan", "in": ["pro"]}], "value": 1}]
    server.publish({"flags": [{"flag": "a", "rules": [*rules, {"when": [{"after": "2100-01-01"}], "value": 2}]}]})
    now = answer(server, "a", plan="free")
    assert (now["value"], [step["outcome"] for step in now["trace"]]) == (None, ["failed", "failed"])
    later = server.call("POST", f"{PRODUCTION}/evaluate", {"context": {}, "at": "2100-01-01T00:00:00Z"})["flags"]["a"]
    assert (later["value"], [step["outcome"] for step in later["trace"]]) == (2, ["untestable", "matched"])


def test_mistaken_requests_name_the_mistake_and_store_nothing(server):
    server.set("checkout", True)
    for method, path, body, status, named in [
        ("POST", "flags/chekout/kill", "", 404, "`checkout`"),
        ("POST", "flags/none/revive", "", 404, "none"),
        ("DELETE", "flags/none", "", 404, "none"),
        ("DELETE", "segments/none", "", 404, "none"),
        ("PUT", "flags/a", '{"key": "b", "value": 1}', 400, "key"),
        ("PUT", "flags/a", '{"valeu": 1}', 400, "value"),
        ("PUT", "flags/a", "{}", 422, "value"),
        ("PUT", "flags/a", "", 400, "empty"),
        ("PUT", "flags/a", '{"value": tru}', 400, "JSON"),
        ("PUT", "flags/a?dryRun=maybe", '{"value": 1}', 400, "dryRun"),
        ("PUT", "flags/a?dryrun=true", '{"value": 1}', 400, "dryrun"),
        ("PUT", "flags/a/entry", '{"flag": "b", "value": 1}', 422, "`a`"),
        ("PUT", "flags/a/entry", "[]", 422, "object"),
        ("PUT", "segments/s", '{"when": []}', 422, "list"),
        ("POST", "flags/checkout/kill", '{"dryRun": true}', 400, "dryRun"),
        ("POST", "flags/checkout/promote", "{}", 400, "from"),
        ("POST", "evaluate", '{"context": []}', 400, "context"),
        ("POST", "evaluate", '{"context": {}, "at": "noon"}', 400, "`at`"),
        ("POST", "evaluate", '{"context": {}, "key": "none"}', 404, "none"),
    ]:
        response = server.request(method, f"{PRODUCTION}/{path}", data=body)
        assert response.status_code == status and named in response.json()["message"], (path, body, response.text)
    assert len(server.history()) == 2
