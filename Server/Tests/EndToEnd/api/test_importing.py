"""The import route turns a vendor's file into a document to review, and publishes nothing itself."""

import json

import pytest
from harness import PRODUCTION, refusal

IMPORT = f"{PRODUCTION}/import"
PEOPLE = [f"user-{number}" for number in range(30)]


def export(*keys):
    rule = {"variation": 0, "clauses": [{"op": "segmentMatch", "values": ["beta"], "negate": False}]}
    flag = {"on": True, "variations": [True, False], "offVariation": 1, "fallthrough": {"variation": 1}}
    return {"flags": dict.fromkeys(keys, flag | {"rules": [rule]}), "segments": {"beta": {"included": PEOPLE}}}


def using_beta(key):
    return {"flag": key, "value": False, "rules": [{"when": [{"segment": "beta"}], "value": True}]}


def publish(server, file, **query):
    answer = server.call("POST", IMPORT, file, **query)
    server.publish(answer["document"])
    document = server.document()
    return answer, document, {entry["flag"]: entry for entry in document["flags"]}


def test_an_import_changes_nothing_until_its_document_is_published(server):
    server.set("size", 5)
    revisions = len(server.history())
    answer = server.call("POST", IMPORT, export("search"))
    assert (answer["vendor"], answer["flags"], answer["losses"], answer["replaced"]) == ("launchdarkly", 1, [], [])
    assert len(server.history()) == answer["revision"] == revisions
    _, document, entries = publish(server, export("search"), private="true")
    assert (list(entries), document["private"]) == (["size", "search"], {"segments": ["beta"]})


def test_a_second_import_keeps_kills_guards_and_privacy(server):
    publish(server, export("killed", "guarded", "hidden"), private="true")
    server.call("POST", f"{PRODUCTION}/flags/killed/kill")
    guard = {"edit": "rollout", "key": "guarded", "percent": 5, "guard": {"signals": ["crash"]}}
    for edit in [guard, {"edit": "privacy", "key": "hidden", "private": True}]:
        server.call("POST", f"{PRODUCTION}/edits", edit)
    answer, document, entries = publish(server, export("killed", "guarded", "hidden"))
    assert answer["replaced"] == ["hidden", "killed"]
    assert entries["killed"]["killed"] and entries["hidden"]["serverOnly"] and "guard" in entries["guarded"]
    assert (list(document["segments"]), document["private"]) == (["beta"], {"segments": ["beta"]})


def test_a_list_in_a_rule_stays_private_when_it_is_imported_again(server):
    file = export("search")
    file["flags"]["search"] |= {"rules": [], "targets": [{"variation": 0, "values": PEOPLE}]}
    file["segments"] = {}
    first = publish(server, file, private="true")[1]
    assert first["private"] == {"segments": ["search: people"]}
    assert publish(server, file)[1] == first


def test_a_segment_that_another_flag_uses_stays_as_it_is(server):
    ours = [{"when": [{"attribute": "plan", "in": ["pro"]}]}]
    server.publish({"segments": {"beta": ours}, "flags": [using_beta("own")]})
    for _ in range(2):
        _, document, entries = publish(server, export("search"))
        assert (list(document["segments"]), document["segments"]["beta"]) == (["beta", "beta (imported)"], ours)
        assert entries["search"]["rules"][0]["when"] == [{"segment": "beta (imported)"}]


@pytest.mark.parametrize(
    ("query", "file", "status", "words"),
    [
        ("", {"toggles": []}, 422, "no rules"),
        ("?vendor=unleash", export("a"), 422, "LaunchDarkly's file"),
        ("?vendor=split", export("a"), 400, "`vendor` must be"),
        ("?sdk=go", export("a"), 400, "`sdk` must be"),
        ("", b"<defaults/>", 422, "only JSON"),
    ],
)
def test_the_wrong_file_or_option_is_refused_by_name(server, query, file, status, words):
    answer = server.request("POST", IMPORT + query, data=file if isinstance(file, bytes) else json.dumps(file))
    assert words in refusal(answer, status, "invalid" if status == 422 else "bad_request")
