"""Writes that make something private, that would make it public, and that must carry its privacy along."""

import json

import pytest
from harness import ADMIN, CLIENT, PRODUCTION, refusal
from routes import BETA, MEMBER, PRIVATE, SECRETS

EDITS = f"{PRODUCTION}/edits"
ANY = {"If-Match": "*"}
PUBLIC = {"segments": PRIVATE["segments"], "flags": PRIVATE["flags"][:2]}
REDESIGN, SYNC, THRESHOLD = PRIVATE["flags"]


def edit(server, name, /, **members):
    return server.call("POST", EDITS, {"edit": name} | members)


def leaked(server):
    return [secret for secret in SECRETS if secret in server.request("GET", "/v1/flags", CLIENT).text]


def with_entry(**entry):
    return PRIVATE | {"flags": [*PRIVATE["flags"], {"flag": "new", "value": False} | entry]}


def when(*clauses, value=True):
    return [{"when": list(clauses), "value": value}]


def renamed(old, new):
    return json.loads(json.dumps(PRIVATE).replace(f'"{old}"', f'"{new}"'))


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (with_entry(rules=when({"segment": "beta", "not": True})), "`not`"),
        (with_entry(rules=when({"segment": "beta", "not": True}), killed=True), "`not`"),
        (with_entry(rules=when({"flag": "fraud_threshold", "is": 0.25})), "server-only"),
        (with_entry(serverOnly="true"), "serverOnly"),
        (with_entry(serveronly=True), "serverOnly"),
        (PRIVATE | {"private": {"segments": ["betta"]}}, "betta"),
        (PRIVATE | {"private": {"segment": ["beta"]}}, "segments"),
        (PRIVATE | {"private": {"segments": ["beta"], "notes": "yes"}}, "notes"),
    ],
    ids=["not", "not, killed", "prerequisite", "text", "misspelt mark", "no segment", "misspelt list", "notes"],
)
def test_privacy_that_would_fail_is_refused_even_with_force(server, document, words):
    response = server.request("PUT", f"{PRODUCTION}/document?force=true", headers=ANY, json=document)
    refusal(response, 422, "invalid")
    assert any(words in problem["message"] + problem["fix"] for problem in response.json()["problems"]), response.text
    assert len(server.history()) == 1


def test_what_other_flags_rely_on_can_not_be_made_private_under_them(server):
    blocked = {"flag": "blocked", "value": False, "rules": when({"segment": "beta", "not": True})}
    dependent = {"flag": "dependent", "value": False, "rules": when({"flag": "sync", "is": True})}
    server.publish(PUBLIC | {"flags": [SYNC, blocked, dependent]})
    for body in [
        {"edit": "privacy", "private": True, "segment": "beta"},
        {"edit": "segmentList", "private": True, "name": "beta", "add": ["u1"]},
        {"edit": "privacy", "private": True, "key": "sync"},
        {"edit": "set", "key": "sync", "value": True, "serverOnly": True},
    ]:
        refusal(server.request("POST", EDITS, json=body), 422, "invalid")
    for key in ["dependent", "sync"]:
        assert edit(server, "privacy", private=True, key=key)["changed"]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (with_entry(value=True, rules=when({"segment": "beta"}, value=False)), "withholds"),
        (with_entry(rules=when({"segment": "beta"}, value=False) + when({"percent": 50})), "withholds"),
        (
            PRIVATE
            | {"segments": PRIVATE["segments"] | {"beta": [{"when": [{"attribute": "email", "contains": "qa"}]}]}},
            "contains",
        ),
        (
            PRIVATE | {"segments": PRIVATE["segments"] | {"beta": [{"when": [{"attribute": "cohorts", "in": ["a"]}]}]}},
            "cohorts",
        ),
        (PRIVATE | {"segments": PRIVATE["segments"] | {"beta": [{"when": [{"after": "2999-01-01"}]}]}}, "time"),
        (PRIVATE | {"flags": [REDESIGN, SYNC | {"serverOnly": True}, THRESHOLD]}, "no longer"),
    ],
    ids=["block list", "block list before a rollout", "contains", "cohorts", "clock", "newly server-only"],
)
def test_privacy_that_may_surprise_is_warned_of(server, document, words):
    assert server.publish(PRIVATE)["warnings"] == []
    assert any(words in warning["message"] for warning in server.publish(document)["warnings"])


def test_the_review_says_who_sees_nobody_in_a_private_segment(server):
    server.publish(PUBLIC)
    outcome = edit(server, "privacy", private=True, segment="beta")
    assert any("nobody" in note and "`beta`" in note for note in outcome["notes"])
    [change] = outcome["changes"]
    assert (change["subject"], change["differences"][0]["path"]) == ("segment beta", ["private"])
    assert any(
        "nobody" in note
        for note in edit(server, "entry", key="new", entry={"rules": when({"segment": "beta"})})["notes"]
    )
    assert not any("nobody" in note for note in server.set("redesign", True)["notes"])
    [change] = edit(server, "privacy", private=True, notes=True)["changes"]
    assert (change["subject"], change["differences"][0]["path"]) == ("document", ["private", "notes"])


def test_a_list_or_a_flag_can_be_private_from_its_first_revision(server):
    edit(server, "segment", name="beta", items=BETA, private=True)
    edit(server, "segmentList", name="suspects", add=["fraudster-1"], private=True)
    edit(server, "set", key="fraud_threshold", value=0.8125, serverOnly=True)
    assert server.document()["private"] == {"segments": ["beta", "suspects"]}
    assert (len(server.history()), leaked(server)) == (4, [])
    assert server.call("GET", f"{PRODUCTION}/flags")["flags"][0]["serverOnly"] is True


def test_edits_that_do_not_speak_of_privacy_keep_it(server):
    server.publish(PRIVATE)
    server.call("PUT", f"{PRODUCTION}/segments/beta", BETA + [{"when": [{"attribute": "userID", "in": ["tester-1"]}]}])
    edit(server, "segmentList", name="beta", add=["tester-2"], private=False)
    server.set("fraud_threshold", 0.5)
    for name, members in [("rollout", {"percent": 5, "value": 0.8125}), ("kill", {}), ("revive", {})]:
        edit(server, name, key="fraud_threshold", **members)
        assert leaked(server) == []


def test_removing_a_private_segment_removes_its_mark_and_needs_no_force(server):
    server.publish(PRIVATE)
    edit(server, "remove", key="redesign")
    edit(server, "removeSegment", name="beta")
    assert (server.document()["private"], leaked(server)) == ({"notes": True}, [])


def as_edit(name, /, **members):
    return "POST", "edits", {"edit": name} | members


EXPOSING = {
    "unmarking a segment": (as_edit("privacy", private=False, segment="beta"), "`beta`"),
    "unmarking a flag": (as_edit("privacy", private=False, key="fraud_threshold"), "`fraud_threshold`"),
    "unmarking the notes": (as_edit("privacy", private=False, notes=True), "descriptions"),
    "a set": (as_edit("set", key="fraud_threshold", value=0.8125, serverOnly=False), "`fraud_threshold`"),
    "an entry": (("PUT", "flags/fraud_threshold/entry", {"value": 0.8125}), "`fraud_threshold`"),
    "a killed entry": (("PUT", "flags/fraud_threshold/entry", {"value": 0.8125, "killed": True}), "`fraud_threshold`"),
    "a document": (("PUT", "document", PUBLIC), "`beta`"),
    "a push": (("PUT", "document?push=true", PUBLIC), "`beta`"),
    "a replace": (as_edit("replace", document=PUBLIC), "`beta`"),
    "a misspelt `private`": (("PUT", "document", renamed("private", "x-private")), "`beta`"),
    "a `private` of another kind": (("PUT", "document", PRIVATE | {"private": True}), "`beta`"),
    "a rollback": (("POST", "rollback", {"revision": 2}), "`beta`"),
    "an undo": (as_edit("undo", key="fraud_threshold", revision=3), "`fraud_threshold`"),
    "an app's flag using a back end's segment": (
        as_edit("rollout", key="sync", percent=5, segment="suspects"),
        "`suspects`",
    ),
    "removing a segment's only server-only flag": (("DELETE", "flags/fraud_threshold", None), "`suspects`"),
    "copying a list": (("PUT", "segments/copy", BETA), "`beta`"),
    "copying a list into a rule": (as_edit("entry", key="new", entry={"rules": [BETA[0] | {"value": 1}]}), "`beta`"),
    "renaming a list": (("PUT", "document", renamed("beta", "gamma") | {"private": {"notes": True}}), "`beta`"),
}


@pytest.mark.parametrize("name", EXPOSING)
def test_a_write_that_makes_something_public_needs_force(server, name):
    (method, path, body), exposed = EXPOSING[name]

    def send(**query):
        return server.request(method, f"{PRODUCTION}/{path}", ADMIN, ANY, json=body, params=query)

    server.publish(PUBLIC | {"flags": [REDESIGN, SYNC, {name: THRESHOLD[name] for name in ["flag", "value", "rules"]}]})
    server.publish(PRIVATE)
    for query in [{}, {"dryRun": "true"}, {"force": "false"}]:
        response = send(**query)
        assert exposed in refusal(response, 409, "conflict")
        assert any(exposed in each for each in response.json()["exposes"])
    assert send(force="true", dryRun="true").json()["exposes"] == response.json()["exposes"]
    assert (len(server.history()), leaked(server)) == (3, [])
    assert send(force="true").json()["exposes"] == response.json()["exposes"]
    assert leaked(server)


def test_one_member_of_a_private_list_can_be_on_a_public_one(server):
    server.publish(PRIVATE)
    assert "exposes" not in edit(server, "segmentList", name="staff", attribute="email", add=[MEMBER])


def test_neither_an_exemption_nor_a_bypass_nor_an_approval_is_force(server):
    server.publish(PRIVATE)
    server.call("PUT", f"{PRODUCTION}/settings", {"protected": True})
    author, exempt = server.token("author", "editor"), server.token("ci", "editor", exempt=True)
    body = {"edit": "privacy", "private": False, "segment": "beta"}
    for token, query in [(author, ""), (exempt, ""), (ADMIN, "&bypass=true")]:
        refusal(server.request("POST", f"{EDITS}?reason=Why{query}", token, json=body), 409, "conflict")
    request = server.request("POST", f"{EDITS}?reason=Why&force=true", author, json=body).json()["request"]
    assert server.call("GET", f"{PRODUCTION}/requests/{request}")["exposes"] == ["the segment `beta`"]
    assert leaked(server) == []


def test_a_request_does_not_expose_what_became_private_while_it_waited(server):
    server.publish(PUBLIC)
    server.call("PUT", f"{PRODUCTION}/settings", {"protected": True})
    author, exempt = server.token("author", "editor"), server.token("ci", "editor", exempt=True)
    request = server.request("PUT", f"{PRODUCTION}/segments/copy?reason=Why", author, json=BETA).json()["request"]
    server.call("POST", EDITS, {"edit": "privacy", "private": True, "segment": "beta"}, exempt)
    refusal(server.request("POST", f"{PRODUCTION}/requests/{request}/approve"), 409, "stale_request")
    assert "tester-" not in leaked(server)


@pytest.mark.parametrize("key", ["redesign", "fraud_threshold"])
def test_a_promotion_brings_privacy_with_it(server, key):
    server.publish(PRIVATE, "staging")
    server.call("POST", f"{PRODUCTION}/flags/{key}/promote", {"from": "staging"})
    assert (list(server.values()), leaked(server)) == ([key], [])


def test_a_promotion_leaves_private_what_is_private_only_here(server):
    server.publish(
        PUBLIC
        | {
            "flags": [
                REDESIGN | {"value": True},
                {"flag": "fraud_threshold", "value": 0.5, "rules": THRESHOLD["rules"]},
            ]
        },
        "staging",
    )
    server.publish(PRIVATE)
    edit(server, "promote", keys=["redesign", "fraud_threshold"], **{"from": "staging"})
    assert (server.values()["fraud_threshold"], leaked(server)) == (0.5, [])


@pytest.mark.parametrize("key", ["redesign", "fraud_threshold"])
def test_a_promotion_from_an_earlier_revision_exposes_nothing_that_is_private_now(server, key):
    server.publish(PUBLIC | {"flags": [REDESIGN, THRESHOLD | {"serverOnly": False}]}, "staging")
    server.publish(PRIVATE, "staging")
    server.call("POST", f"{PRODUCTION}/flags/{key}/promote", {"from": "staging", "revision": 2})
    assert (list(server.values()), leaked(server)) == ([key], [])


def test_undoing_a_removal_brings_privacy_back_with_the_flag(server):
    server.publish(PRIVATE)
    server.publish({"flags": [SYNC]}, force="true")
    for key in ["redesign", "fraud_threshold"]:
        edit(server, "undo", key=key, revision=3)
    assert (set(server.values()), leaked(server)) == ({"sync", "redesign", "fraud_threshold"}, [])
