"""What a webhook is told, and what it never is."""

from datetime import datetime

import pytest
from approvals import (
    DOCUMENT,
    EXPERIMENT,
    REASON,
    REQUESTS,
    RESIZE,
    Team,
    after,
    altered,
    audit,
    change,
    listing,
    make_token,
    protect,
    waiting,
)
from harness import ADMIN, PRODUCTION, Server, eventually
from studies import edit, report_clear, start_guarded, stop_by_harm
from webhook_receiver import WEBHOOKS, Receiver, delivered, delivery_log


def told(server, webhook):
    """The type of each delivery, oldest first, once all have arrived."""
    return [each["type"] for each in reversed(delivered(server, webhook))]


def test_a_change_says_who_did_what_where_and_why(receiver, server):
    server.publish(DOCUMENT)
    webhook, editor = receiver.subscribe(server), server.token("ann", "editor")
    server.call("PUT", f"{PRODUCTION}/flags/size", {"value": 50}, editor, reason=REASON)
    assert told(server, webhook) == ["change.published"]
    (event,) = receiver.events()
    assert set(event) == {"type", "timestamp", "data"} and datetime.fromisoformat(event["timestamp"]).tzinfo
    assert "size" in event["data"].pop("summary")
    assert event["data"] == {
        "actor": "ann",
        "environment": "production",
        "revision": 3,
        "action": "set",
        "reason": REASON,
        "killed": [],
        "changes": [{"subject": "size", "sentences": ["the value changes from 20 to 50"]}],
        "omitted": 0,
    }


def test_a_kill_is_named_whichever_route_it_comes_by(receiver, server):
    server.publish(DOCUMENT)
    webhook = receiver.subscribe(server)
    server.call("POST", f"{PRODUCTION}/flags/sync/kill")
    server.publish(altered(server.document(), search={"killed": True}))
    server.call("POST", f"{PRODUCTION}/rollback", {"revision": 2})
    server.call("POST", f"{PRODUCTION}/rollback", {"revision": 3})
    assert told(server, webhook) == ["change.published"] * 4
    killed = {each["data"]["revision"]: each["data"]["killed"] for each in receiver.events()}
    assert killed == {3: ["sync"], 4: ["search"], 5: [], 6: ["sync"]}


def test_nothing_is_sent_for_a_write_that_is_refused_only_tried_or_without_effect(receiver, server):
    team = Team(server)
    number, webhook = team.ask(), receiver.subscribe(server)
    responses = [
        team.send(change("remove", "payments"), team.git),
        team.send(change("kill", "synk")),
        team.send(RESIZE, team.git, headers={"If-Match": '"1"'}),
        team.send(RESIZE, reason=None),
        team.send(RESIZE, bypass="true"),
        team.decide(number, token=team.ann),
        team.send(RESIZE, team.git, dryRun="true"),
        team.send(change("set", "size", value=60), dryRun="true"),
        team.send(change("kill", "banner")),
        team.send(RESIZE),
    ]
    assert [each.status_code for each in responses] == [422, 404, 412, 400, 403, 403, 200, 200, 200, 202]
    server.call("DELETE", "/api/v1/tokens/ann")
    make_token(server, "new", "viewer")
    assert (delivery_log(server, webhook), receiver.deliveries) == ([], [])


def test_each_step_of_a_request_is_sent_with_its_link(receiver, tmp_path):
    with Server("--data", tmp_path, "--public-url", "https://flags.invalid") as server:
        team = Team(server)
        webhook = receiver.subscribe(server, environments=["production"])
        approved, stale, rejected = (team.ask(change("set", "size", value=value)) for value in [50, 60, 70])
        server.call("POST", f"{REQUESTS}/{approved}/comments", {"text": "Why?"})
        team.decide(rejected, "reject")
        team.approve(approved)
        team.check_that_it_is_stale(stale)
        delivered(server, webhook)
    steps = [(each["type"], each["data"]["request"]) for each in receiver.events()]
    expected = [("request.created", number) for number in [approved, stale, rejected]]
    expected += [(kind, approved) for kind in ["request.commented", "request.approved", "change.published"]]
    assert sorted(steps) == sorted([*expected, ("request.rejected", rejected), ("request.stale", stale)])
    for each in receiver.events("request"):
        assert each["data"]["url"] == f"https://flags.invalid/#/production/requests/{each['data']['request']}"
    created, published = receiver.event("request.created"), receiver.event("change.published")
    assert (created["actor"], created["reason"], created["changes"][0]["subject"]) == ("ann", REASON, "size")
    assert (receiver.event("request.approved")["actor"], published["actor"]) == ("bob", "ann")
    assert (published["approvedBy"], published["revision"]) == ("bob", 3)


def test_a_link_does_not_come_from_a_callers_host_header(receiver, server):
    team, webhook = Team(server), receiver.subscribe(server)
    team.ask(headers={"Host": "elsewhere.invalid"})
    assert told(server, webhook) == ["request.created"]
    assert b"elsewhere" not in receiver.deliveries[0].body


def test_a_scheduled_change_is_sent_when_it_is_published(receiver, dated, calendar):
    team, webhook = Team(dated), receiver.subscribe(dated)
    number = team.ask(publishAt=after(calendar.now, hours=1))
    team.approve(number, state="scheduled")
    assert told(dated, webhook) == ["request.created", "request.approved"]
    calendar.advance(hours=2)
    assert receiver.event("change.published")["request"] == number
    assert told(dated, webhook) == ["request.created", "request.approved", "change.published"]


def test_a_bypass_a_setting_and_an_exemption_are_announced_to_the_environment_that_they_touch(receiver, server):
    team = Team(server)
    with Receiver() as staging:
        webhook = receiver.subscribe(server, environments=["production"])
        other = staging.subscribe(server, environments=["staging"])
        team.send(RESIZE, ADMIN, bypass="true", reason="The shop is down")
        protect(server, False)
        make_token(server, "ci", exempt=True, environments=["production"])
        server.call("PATCH", "/api/v1/tokens/ann", {"exempt": True})
        assert told(server, other) == ["token.exemption_changed"]
    expected = ["change.published", "protection.bypassed", "settings.changed", *["token.exemption_changed"] * 2]
    assert sorted(told(server, webhook)) == expected
    bypass = receiver.event("protection.bypassed")
    assert (bypass["actor"], bypass["reason"], bypass["revision"]) == ("admin", "The shop is down", 3)


def test_a_new_token_that_could_approve_is_announced_only_where_there_is_protection(receiver, server):
    protect(server)
    webhook = receiver.subscribe(server)
    make_token(server, "elsewhere", environments=["staging"])
    make_token(server, "accomplice")
    assert told(server, webhook) == ["token.created"] and "accomplice" in receiver.event("token")["summary"]


def test_removing_a_webhook_hides_neither_that_nor_a_bypass_that_it_has_yet_to_hear_of(receiver, dated, calendar):
    team, webhook = Team(dated), receiver.subscribe(dated)
    receiver.status = 500
    assert team.send(RESIZE, ADMIN, bypass="true").ok
    eventually(lambda: all(each["attempts"] for each in delivery_log(dated, webhook)))
    dated.call("DELETE", f"{WEBHOOKS}/{webhook['id']}")
    receiver.deliveries.clear()
    calendar.advance(hours=1)
    assert receiver.event("protection.bypassed")["revision"] == 3
    assert receiver.event("webhook.removed")["actor"] == "admin"


def test_a_guards_rise_and_stop_are_sent_with_their_figures(receiver, dated, calendar):
    report_clear(dated, start_guarded(dated, "good", 50, hold=60))
    start_guarded(dated, "harmful", 50)
    webhook = receiver.subscribe(dated)
    calendar.advance(minutes=2)
    stop_by_harm(dated, "harmful")
    rise, stop = receiver.event("guard.advanced"), receiver.event("guard.stopped")
    assert (rise["actor"], rise["changes"][0]["subject"]) == ("guard", "good") and "1 of 12" in rise["reason"]
    assert (stop["actor"], stop["changes"][0]["subject"]) == ("guard", "harmful") and "`crash`" in stop["reason"]
    assert sorted(told(dated, webhook)) == ["guard.advanced", "guard.stopped"]


def test_a_persons_advance_is_not_sent_as_the_guards(receiver, server):
    start_guarded(server, "checkout", 50)
    webhook = receiver.subscribe(server)
    edit(server, "advance", "checkout")
    assert told(server, webhook) == ["change.published"]


@pytest.mark.parametrize(
    "ending",
    [change("shipExperiment", "size", arm="b"), change("stopExperiment", "size"), change("remove", "size")],
    ids=lambda ending: ending["edit"],
)
def test_an_experiment_is_sent_as_finished_when_it_ends_and_not_when_it_is_widened(ending, receiver, server):
    server.set("size", 20)
    webhook = receiver.subscribe(server)
    for percent in [50, 100]:
        edit(server, "startExperiment", "size", percent=percent, **EXPERIMENT)
    assert told(server, webhook) == ["change.published"] * 2
    server.call("POST", f"{PRODUCTION}/edits", ending)
    assert told(server, webhook).count("experiment.finished") == 1
    assert "size" in receiver.event("experiment.finished")["summary"]


def test_a_large_change_is_cut_short_and_says_by_how_much(receiver, server):
    receiver.subscribe(server)
    server.publish({"flags": {f"flag_{number}": "x" * 2000 for number in range(500)}})
    data = receiver.event("change.published")
    assert data["omitted"] and len(data["changes"]) + data["omitted"] == 500
    assert len(receiver.deliveries[0].body) < 100_000


@pytest.mark.parametrize("is_private", [True, False], ids=["private", "public"])
def test_no_delivery_and_no_audit_event_holds_any_of_a_segments_list(is_private, receiver, server):
    def put(*items):
        return {"edit": "segment", "name": "beta", "items": list(items)} | ({"private": True} if is_private else {})

    def add(*users):
        return {"edit": "segmentList", "name": "beta", "add": list(users)}

    (few,), (many,) = listing("qzx-1", "qzx-2"), listing(*(f"qzx-{number}" for number in range(40)))
    domain = {"when": [{"attribute": "email", "endsWith": "@qzx.example"}]}
    team = Team(server)
    webhooks = [receiver.subscribe(server, format=each) for each in ["json", "slack"]]
    team.meanwhile(put(few), change("rollout", "sync", percent=50, value=False, segment="beta"), add("qzx-3"))
    team.meanwhile({"edit": "segmentList", "name": "beta", "remove": ["qzx-1"]}, put(many, domain), put(domain, few))
    approved, stale, rejected = (team.ask(add(f"qzx-{name}")) for name in "abc")
    team.decide(rejected, "reject")
    team.approve(approved)
    team.check_that_it_is_stale(stale)
    assert team.send(put(many), ADMIN, bypass="true").ok
    team.approve(waiting(team.write("POST", "rollback", {"revision": 4})))
    server.call("POST", "/api/v1/environments/staging/flags/sync/promote", {"from": "production"})
    team.approve(waiting(team.write("PUT", "document", DOCUMENT, force="true")))

    assert all(delivered(server, webhook) for webhook in webhooks)
    sent = b"".join(each.body for each in receiver.deliveries).decode()
    assert "beta" in sent and "qzx" not in sent
    assert "beta" in str(audit(server)) and "qzx" not in str(audit(server))
