"""The server holds the manifests of the app releases in use, and checks edits against them."""

from harness import PRODUCTION, STAGING, Server, refusal

MANIFESTS = f"{PRODUCTION}/manifests"
OLD = {"format": 1, "version": "2.1", "flags": {"size": {"type": "integer", "default": 20, "wasInDocument": True}}}
NEW = OLD | {"version": "2.2", "wigwag": "0.2.0"}


def names(server, path=MANIFESTS):
    return [each["name"] for each in server.call("GET", path)["manifests"]]


def test_manifests_are_kept_for_each_environment(database):
    with Server(*database) as server:
        for name in ["2.10", "2.9", "iOS 3 ‘é’"]:
            server.call("PUT", f"{MANIFESTS}/{name}", OLD)
        assert server.call("PUT", f"{MANIFESTS}/2.9", NEW)["wigwag"] == "0.2.0"
        assert server.call("DELETE", f"{MANIFESTS}/iOS 3 ‘é’")["version"] == "2.1"
        refusal(server.request("DELETE", f"{MANIFESTS}/none"), 404, "not_found")
    with Server(*database) as server:
        assert (names(server), names(server, f"{STAGING}/manifests")) == (["2.9", "2.10"], [])
        assert server.call("GET", f"{MANIFESTS}/2.9") == NEW
        assert len(server.history()) == 1


def test_a_manifest_stops_an_edit_warns_of_a_rollback_and_lets_a_kill_through(stored):
    stored.set("size", "twenty")
    stored.set("size", 20)
    stored.call("PUT", f"{MANIFESTS}/2.1", OLD)
    assert "2.1" in refusal(stored.request("PUT", f"{PRODUCTION}/flags/size", json={"value": "x"}), 422, "invalid")
    assert stored.call("PUT", f"{STAGING}/flags/size", {"value": "x"})["changed"]

    warnings = stored.call("POST", f"{PRODUCTION}/rollback", {"revision": 2})["warnings"]
    assert any("2.1" in warning["message"] for warning in warnings)
    assert ["2.1" in problem["message"] for problem in stored.call("GET", MANIFESTS)["problems"]] == [True]
    assert stored.call("POST", f"{PRODUCTION}/flags/size/kill", strict="true")["changed"]


def test_ignoring_case_warns_unless_every_release_reads_it(server):
    def warns():
        rule = {"when": [{"attribute": "email", "endsWith": "@example.com", "ignoreCase": True}], "value": 5}
        answer = server.call("PUT", f"{PRODUCTION}/flags/size/entry", {"value": 20, "rules": [rule]}, dryRun="true")
        return any("ignoreCase" in warning["message"] for warning in answer["warnings"])

    server.set("size", 20)
    assert warns()
    server.call("PUT", f"{MANIFESTS}/2.2", NEW)
    assert not warns()
    server.call("PUT", f"{MANIFESTS}/2.1", OLD)
    assert warns()


def test_what_is_not_a_manifest_or_is_one_too_many_is_refused(server):
    for body in [b"", b"[1]", b'{"flags": []}', b'{"format": 9, "version": "1", "flags": {}}']:
        refusal(server.request("PUT", f"{MANIFESTS}/1", data=body), 422, "invalid")
    refusal(server.request("PUT", f"{MANIFESTS}/{'x' * 101}", json=OLD), 400, "bad_request")
    for number in range(100):
        server.call("PUT", f"{MANIFESTS}/{number}", OLD)
    assert "100" in refusal(server.request("PUT", f"{MANIFESTS}/more", json=OLD), 409, "conflict")
    assert server.call("PUT", f"{MANIFESTS}/0", NEW)["version"] == "2.2"
