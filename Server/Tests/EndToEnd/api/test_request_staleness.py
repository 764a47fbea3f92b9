"""What is approved is what was reviewed: a request is stale once anything that it rests on has changed."""

import pytest
from approvals import DOCUMENT, RAMP, RESIZE, Team, altered, audit, change, listing, serving, waiting
from harness import PRODUCTION, eventually, refusal
from studies import entry


def add_to(segment):
    return {"edit": "segmentList", "name": segment, "add": ["4"]}


def serve(key, clause):
    return change("entry", key, entry=serving(clause))


def widen(key):
    return change("rollout", key, percent=25)


STAFF, UNUSED, SYNC = {"segment": "staff"}, {"segment": "unused"}, {"flag": "sync", "is": True}
DROP_UNUSED = {"edit": "removeSegment", "name": "unused"}

# What is asked for, what happens meanwhile, and a word that the cause must have.
OVERTAKEN = {
    "its value": (RESIZE, change("set", "size", value=30), "size"),
    "another of its members": (RESIZE, change("set", "size", value=20, maximum=100), "size"),
    "its removal": (RESIZE, change("remove", "size"), "size"),
    "its kill": (RESIZE, change("kill", "size"), "size"),
    "a new flag of its name": (change("set", "new", value=1), change("set", "new", value=2), "new"),
    "a change to what it removes": (change("remove", "size"), RESIZE, "size"),
    "its segment": (widen("payments"), add_to("staff"), "staff"),
    "its segment's privacy": (widen("payments"), {"edit": "privacy", "segment": "staff", "private": True}, "staff"),
    "a segment that it would begin to use": (serve("sync", UNUSED), add_to("unused"), "unused"),
    "the removal of that segment": (serve("sync", UNUSED), DROP_UNUSED, "unused"),
    "a segment that it would stop using": (serve("search", STAFF), add_to("testers"), "testers"),
    "its prerequisite": (widen("checkout"), widen("payments"), "payments"),
    "its prerequisite's kill": (widen("checkout"), change("kill", "payments"), "payments"),
    "its prerequisite's prerequisite": (widen("wallet"), widen("payments"), "payments"),
    "a distant prerequisite's segment": (widen("wallet"), add_to("staff"), "staff"),
    "a prerequisite that it would gain": (serve("search", SYNC), change("set", "sync", value=False), "sync"),
    "the segment that it edits": (add_to("staff"), {"edit": "segment", "name": "staff", "items": []}, "staff"),
    "a new user of the segment that it edits": (add_to("unused"), serve("sync", UNUSED), "unused"),
    "a new user of the segment that it removes": (DROP_UNUSED, serve("sync", UNUSED), "unused"),
}


@pytest.mark.parametrize(("asked", "meanwhile", "named"), OVERTAKEN.values(), ids=OVERTAKEN)
def test_a_request_is_made_stale_by(asked, meanwhile, named, server):
    team = Team(server)
    number = team.ask(asked)
    team.meanwhile(meanwhile)
    assert named in team.check_that_it_is_stale(number)


def test_of_two_requests_for_one_flag_the_second_is_stale_for_good_and_that_is_announced_once(stored):
    team = Team(stored)
    first, second = team.ask(), team.ask(change("set", "size", value=60))
    team.approve(first)
    team.check_that_it_is_stale(second)
    team.meanwhile(change("set", "size", value=20))
    assert team.decide(second).status_code == 409 and stored.values()["size"] == 20
    assert [event["data"]["request"] for event in audit(stored, type="request.stale")] == [second]


def test_a_request_is_closed_as_stale_before_anyone_tries_to_approve_it(server):
    team = Team(server)
    stale, unrelated = team.ask(), team.ask(change("set", "sync", value=False))
    team.meanwhile(change("kill", "size"))
    eventually(lambda: team.state(stale) == "stale")
    assert team.listed(state="open") == [unrelated]


def test_one_stale_part_holds_back_a_whole_document(server):
    team = Team(server)
    number = waiting(team.write("PUT", "document", altered(DOCUMENT, size={"value": 50}, sync={"value": False})))
    team.meanwhile(change("set", "size", value=30))
    team.check_that_it_is_stale(number)


def test_a_change_to_the_documents_own_members_is_stale_once_they_have_changed(server):
    team = Team(server)
    number = waiting(team.write("PUT", "document", DOCUMENT | {"ttl": 60}))
    team.meanwhile({"edit": "replace", "document": DOCUMENT | {"ttl": 120}})
    team.check_that_it_is_stale(number)


# Kills


LIFTS = {
    "a revival": ("POST", "flags/banner/revive"),
    "a removal": ("DELETE", "flags/banner"),
    "an entry": ("PUT", "flags/banner/entry", {"value": True}),
    "a document": ("PUT", "document", altered(DOCUMENT, banner={"killed": None})),
    "a rollback": ("POST", "rollback", {"revision": 1}),
}


@pytest.mark.parametrize("lift", LIFTS.values(), ids=LIFTS)
def test_a_request_does_not_lift_a_kill_that_was_lifted_and_made_again(lift, server):
    team, before = Team(server), entry(server, "banner")
    number = waiting(team.write(*lift))
    team.meanwhile(change("revive", "banner"), change("kill", "banner"))
    assert entry(server, "banner") == before
    assert "banner" in team.check_that_it_is_stale(number)


def test_killing_a_flag_that_is_killed_already_stops_the_requests_that_would_revive_it(stored):
    team = Team(stored)
    earlier = team.ask(change("revive", "banner"))
    assert not team.send(change("kill", "banner"), team.bob, reason=None).json()["changed"]
    later = team.ask(change("revive", "banner"))
    assert later != earlier
    team.check_that_it_is_stale(earlier)
    team.approve(later)
    assert "killed" not in entry(stored, "banner")


@pytest.mark.parametrize(
    "again",
    [("PUT", "flags/banner/entry", {"value": True, "killed": True}), ("PUT", "document", DOCUMENT)],
    ids=["an entry", "a document"],
)
def test_sending_a_killed_flag_as_it_is_stops_them_too(again, server):
    team = Team(server)
    number = team.ask(change("revive", "banner"))
    assert not team.write(*again, token=team.bob, reason=None).json()["changed"]
    team.check_that_it_is_stale(number)


def test_a_kill_that_comes_again_in_a_whole_document_is_not_lifted_either(server):
    team = Team(server)
    number = team.ask(change("revive", "banner"))
    team.meanwhile(change("revive", "banner"))
    assert team.write("PUT", "document", DOCUMENT, reason=None).json()["changed"]
    team.check_that_it_is_stale(number)


def test_trying_a_kill_or_killing_another_flag_stops_no_revival(server):
    team = Team(server)
    number = team.ask(change("revive", "banner"))
    assert team.send(change("kill", "banner"), dryRun="true").ok
    team.meanwhile(change("kill", "sync"))
    team.approve(number)
    assert "killed" not in entry(server, "banner") and entry(server, "sync")["killed"]


def test_a_request_does_not_lift_a_later_pause(server):
    team = Team(server)
    team.meanwhile(change("rollout", "search", **RAMP))
    number = team.ask(change("rollout", "search", **RAMP | {"percent": 10}))
    assert team.send(change("pause", "search"), reason=None).status_code == 200
    team.check_that_it_is_stale(number)


# Checks that it passed when it was made


def check_that_it_is_not_published(team, number):
    before = team.revision
    refusal(team.decide(number), 422, "invalid")
    assert (team.revision, team.state(number)) == (before, "pending")


def test_a_removal_is_not_published_once_another_flag_depends_on_it(server):
    team = Team(server)
    number = team.ask(change("remove", "sync"))
    team.meanwhile(serve("search", SYNC))
    check_that_it_is_not_published(team, number)


def test_a_request_is_not_published_if_it_breaks_a_release_that_was_added_since(server):
    team = Team(server)
    number = team.ask(change("entry", "size", entry={"value": "large"}))
    flags = {"size": {"type": "integer", "default": 20, "wasInDocument": True}}
    server.call("PUT", f"{PRODUCTION}/manifests/2.1", {"format": 1, "version": "2.1", "flags": flags})
    check_that_it_is_not_published(team, number)


def test_a_request_is_not_published_if_it_would_expose_a_list_that_has_become_private(server):
    users = [f"tester-{number}@example.com" for number in range(40)]
    team = Team(server, DOCUMENT | {"segments": DOCUMENT["segments"] | {"testers": listing(*users)}})
    copying = serve("sync", {"attribute": "userID", "in": users})
    number = team.ask(copying)
    team.meanwhile({"edit": "privacy", "segment": "testers", "private": True})
    refusal(team.send(copying, team.bob), 409, "conflict")
    team.check_that_it_is_stale(number)
