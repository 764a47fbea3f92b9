"""Who gets which arm of an experiment, and what is kept when it ends."""

import pytest
from experimenting import HIGH, LOW, counts, run
from harness import PRODUCTION, STAGING, Server, refusal
from reports import report
from studies import edit, entry, report_arm, results, start_experiment, start_guarded


def served(server, **context):
    return server.call("POST", f"{PRODUCTION}/evaluate", {"context": context})["flags"]["paywall"]["value"]


def by_install(server, **context):
    return [served(server, installID=f"install-{number}", **context) for number in range(40)]


def send(server, name, key="paywall", **members):
    return server.request("POST", f"{PRODUCTION}/edits", json={"edit": name, "key": key} | members)


# Who gets which arm


def test_signing_in_moves_nobody(server):
    start_experiment(server, "paywall", percent=60)
    before = by_install(server)
    assert set(before) == {"a", "b", "none"}
    assert [served(server, installID=f"install-{number}", userID=f"user-{number}") for number in range(40)] == before


def test_by_user_a_person_has_one_arm_on_every_device_and_none_before_signing_in(server):
    start_experiment(server, "paywall", by="userID")
    assert set(by_install(server)) == {"none"} and len(set(by_install(server, userID="42"))) == 1
    assert {served(server, userID=f"user-{number}") for number in range(40)} == {"a", "b"}


def test_changing_the_percentage_keeps_the_counts_and_moves_nobody_between_arms(dated):
    study = run(dated, {"a": [1, 2], "b": [3]}, percent=50)
    arms, seen = [{"name": arm, "value": arm} for arm in "ab"], [by_install(dated)]
    for percent in [100, 20, 50]:
        outcome = edit(dated, "startExperiment", "paywall", arms=arms, metrics=["purchase"], percent=percent)
        assert (outcome["warnings"], results(dated, "paywall")["id"], counts(dated)) == ([], study, [2, 1])
        seen.append(by_install(dated))
    assert all(len(set(values) - {"none"}) == 1 for values in zip(*seen, strict=True))
    assert seen[0] == seen[3] and "none" in seen[0] and "none" not in seen[1]


@pytest.mark.parametrize(
    "change",
    [
        {"arms": [{"name": arm, "value": arm} for arm in "abc"]},
        {"arms": [{"name": "a", "value": "a"}, {"name": "b", "value": "other"}]},
        {"arms": [{"name": "a", "value": "a", "weight": 2}, {"name": "b", "value": "b"}]},
        {"metrics": [{"name": "purchase", "cap": 100}]},
        {"by": "userID"},
    ],
    ids=["another arm", "a value", "a weight", "a cap", "the identity"],
)
def test_any_other_change_restarts_it_and_the_review_says_so(dated, change):
    first = run(dated, {"a": [1, 2], "b": [3]})
    body = {"edit": "startExperiment", "key": "paywall", "metrics": ["purchase"]}
    body |= {"arms": [{"name": arm, "value": arm} for arm in "ab"]} | change
    warnings = dated.call("POST", f"{PRODUCTION}/edits", body, dryRun="true")["warnings"]
    assert any("restarts and its counts begin again" in each["message"] for each in warnings)
    refusal(dated.request("POST", f"{PRODUCTION}/edits?strict=true", json=body), 422, "invalid")
    assert (results(dated, "paywall")["id"], results(dated, "paywall")["others"]) == (first, [])

    dated.call("POST", f"{PRODUCTION}/edits", body)
    report_arm(dated, first, "a", [5])
    assert set(counts(dated)) == {0} and [each["id"] for each in results(dated, "paywall")["others"]] == [first]
    assert (results(dated, "paywall", id=first)["state"], counts(dated, id=first)) == ("stopped", [2, 1])


def test_changing_the_arms_in_the_entry_itself_restarts_it_too(dated):
    first, flag = run(dated, {"a": [1], "b": [3]}), entry(dated, "paywall")
    flag["rules"][0]["split"][1]["weight"] = 9
    assert "restarts" in dated.publish({"flags": [flag]})["warnings"][0]["message"]
    assert results(dated, "paywall")["id"] != first and counts(dated) == [0, 0]


def test_a_promoted_experiment_has_counters_of_its_own(dated):
    study = run(dated, {"a": [1], "b": [3]})
    dated.call("POST", f"{STAGING}/flags/paywall/promote", {"from": "production"})
    there = dated.call("GET", f"{STAGING}/results/paywall")
    assert there["id"] != study and [arm["count"] for arm in there["arms"]] == [0, 0]


# Ending


def test_shipping_gives_everyone_the_arm_in_one_revision_and_keeps_the_results(dated):
    study = run(dated, {"a": LOW, "b": HIGH}, percent=20)
    before, revision = results(dated, "paywall"), dated.document()["revision"]
    assert '"a" and "b"' in refusal(send(dated, "shipExperiment", arm="c"), 422, "invalid")
    outcome = edit(dated, "shipExperiment", "paywall", arm="b")
    assert (outcome["revision"], outcome["warnings"]) == (revision + 1, [])
    assert entry(dated, "paywall") == {"flag": "paywall", "value": "b"}
    report_arm(dated, study, "a", [1000])
    after = results(dated, "paywall")
    assert after == before | {"state": "finished", "shipped": "b", "current": False, "endedAt": after["endedAt"]}
    assert after["endedAt"].startswith("2027-03-01")


def test_shipping_stays_within_the_experiments_audience(server):
    start_experiment(server, "paywall", percent=20)
    flag = entry(server, "paywall")
    flag["rules"][0]["when"].insert(0, {"attribute": "region", "in": ["MX"]})
    edit(server, "entry", "paywall", entry=flag)
    edit(server, "shipExperiment", "paywall", arm="b")
    assert [set(by_install(server, region=region)) for region in ["MX", "ES"]] == [{"b"}, {"none"}]


def test_stopping_serves_what_the_flag_did_without_it(dated):
    staff = {"name": "staff", "when": [{"attribute": "userID", "in": ["1"]}], "value": "staff"}
    flag = {"flag": "paywall", "value": "none", "rules": [staff]}
    dated.publish({"flags": [flag]})
    run(dated, {"a": [1], "b": [3]})
    assert set(by_install(dated, userID="1")) == {"staff"}
    edit(dated, "stopExperiment", "paywall")
    found = results(dated, "paywall")
    assert (entry(dated, "paywall"), found["state"], found["shipped"], counts(dated)) == (flag, "stopped", None, [1, 1])
    assert "no experiment" in refusal(send(dated, "stopExperiment"), 422, "invalid")


def test_past_results_outlive_their_flag_a_restart_and_the_fleets_other_counters(database, calendar):
    with Server(*database, environment=calendar.environment) as server:
        first = run(server, {"a": LOW, "b": HIGH})
        edit(server, "shipExperiment", "paywall", arm="b")
        second = run(server, {"año": [1], "b": [3]})
        server.call("DELETE", f"{PRODUCTION}/flags/paywall")
        running = run(server, {"a": [1], "b": [3]}, key="zebra")
        before = server.call("GET", f"{PRODUCTION}/results"), results(server, "paywall", id=first)
    assert [each["id"] for each in before[0]["results"]] == [running, second, first]
    calendar.advance(days=800)
    with Server(*database, environment=calendar.environment) as server:
        report(server)
        assert (server.call("GET", f"{PRODUCTION}/results"), results(server, "paywall", id=first)) == before
        assert results(server, "paywall")["id"] == second
        assert server.call("GET", f"{PRODUCTION}/results", limit=1)["results"] == before[0]["results"][:2]


def test_a_rollback_brings_an_ended_experiment_back_with_new_counters(dated):
    first, revision = run(dated, {"a": [1], "b": [3]}), dated.document()["revision"]
    edit(dated, "shipExperiment", "paywall", arm="b")
    dated.call("POST", f"{PRODUCTION}/rollback", {"revision": revision})
    assert (results(dated, "paywall")["state"], counts(dated)) == ("running", [0, 0])
    assert (results(dated, "paywall", id=first)["shipped"], counts(dated, id=first)) == ("b", [1, 1])


def test_experiments_that_can_not_work_are_refused(server):
    server.set("paywall", "none")
    start_guarded(server, "checkout", 5)
    a, b, c = ({"name": name, "value": name} for name in "abc")
    for members, status, named in [
        ({"arms": [a]}, 422, "2 to 10"),
        ({"arms": [{"name": str(n), "value": str(n)} for n in range(11)]}, 422, "2 to 10"),
        ({"arms": [a, b | {"name": "a"}]}, 422, "name"),
        ({"arms": [a, b | {"name": "é" * 51}]}, 422, "100 bytes"),
        ({"arms": [a, b | {"weight": 0}]}, 422, "weight"),
        ({"arms": [a, b, c | {"value": "a"}]}, 422, "same value"),
        ({"arms": [a, b | {"value": 1}]}, 422, "paywall"),
        ({"arms": [a, {"name": "b"}]}, 400, "value"),
        ({"arms": [a, b | {"wieght": 2}]}, 400, "wieght"),
        ({"metrics": []}, 400, "metrics"),
        ({"metrics": ["purchase", "purchase"]}, 400, "metrics"),
        ({"metrics": ["crash"]}, 400, "crash"),
        ({"metrics": [{"name": "purchase", "cap": 0}]}, 400, "cap"),
        ({"percent": 0}, 422, "0%"),
        ({"by": "region"}, 400, "installID"),
        ({"key": "checkout", "arms": [a | {"value": True}, b | {"value": False}]}, 422, "guarded rollout"),
        ({"key": "paywal"}, 404, "paywall"),
    ]:
        response = send(server, "startExperiment", **{"arms": [a, b], "metrics": ["purchase"]} | members)
        assert response.status_code == status and named in response.json()["message"], (members, response.text)
    assert server.history()[0]["action"] == "rollout"


def test_results_of_no_study_and_mistaken_parameters_are_refused(dated_stored):
    start_experiment(dated_stored, "paywall")
    dated_stored.set("plain", True)
    for path in ["/plain", "/none", "/%00", "/%C3%A9", "/paywall?id=0123456789abcdef", "/plain?format=csv"]:
        refusal(dated_stored.request("GET", f"{PRODUCTION}/results{path}"), 404, "not_found")
    for path in ["?format=xml", "?limit=-1", "?limit=1001", "?id=1", "/paywall?limit=1"]:
        refusal(dated_stored.request("GET", f"{PRODUCTION}/results{path}"), 400, "bad_request")
