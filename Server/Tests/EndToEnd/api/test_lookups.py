"""Asking which private segments one user is in."""

import json

import jwt
import pytest
from harness import ADMIN, CLIENT, PRODUCTION, Server, refusal, wigwag
from routes import BETA, MEMBER, PRIVATE, STRANGER

OFREP = "/ofrep/v1/evaluate/flags"


def look_up(server, context, token=CLIENT):
    return server.call("POST", "/v1/segments", {"context": context}, token, environment="production")["segments"]


def verdicts(server, context):
    """Whether each route that takes JSON finds the context in `beta`."""
    body = {"context": context}
    found = {"beta" in look_up(server, context)}
    for path in [OFREP, f"/plain{OFREP}"]:
        found.add(server.call("POST", f"{path}/redesign", body, CLIENT)["value"])
        found |= {
            flag["value"] for flag in server.call("POST", path, body, CLIENT)["flags"] if flag["key"] == "redesign"
        }
    return found


def publish_beta(server, *clauses):
    server.publish(PRIVATE | {"segments": PRIVATE["segments"] | {"beta": [{"when": list(clauses)}]}})


def test_every_route_knows_a_member_from_a_stranger(server):
    server.publish(PRIVATE)
    for email, is_member in [(MEMBER, True), (STRANGER, False), (MEMBER, True)]:
        assert verdicts(server, {"email": email}) == {is_member}
        assert server.call("GET", "/config/flags", token=CLIENT, email=email)["flags"]["redesign"] is is_member
    assert verdicts(server, {}) == {False}


def test_an_answer_repeats_its_question_and_may_not_be_cached(server):
    server.publish(PRIVATE)
    body = f'{{ "nonce":1.50,  "context" : {{"email": "\\u0074{MEMBER[1:]}"}} }}'
    response = server.request("POST", "/v1/segments", CLIENT, data=body)
    assert response.json() == {
        "environment": "production",
        "revision": 2,
        "segments": ["beta"],
        "request": json.loads(body),
    }
    assert body in response.text
    assert response.headers["Cache-Control"] == "no-store"


def test_one_users_tag_does_not_revalidate_anothers_answer(server):
    server.publish(PRIVATE)
    for ask in [
        lambda email, headers: server.request("GET", "/config/flags", CLIENT, headers, params={"email": email}),
        lambda email, headers: server.request("POST", OFREP, CLIENT, headers, json={"context": {"email": email}}),
    ]:
        held = {"If-None-Match": ask(MEMBER, {}).headers["ETag"]}
        assert [ask(email, held).status_code for email in [MEMBER, STRANGER]] == [304, 200]


def test_an_answer_follows_the_list(server):
    server.publish(PRIVATE)
    assert [look_up(server, {"email": email}) for email in [MEMBER, STRANGER]] == [["beta"], []]
    edit = {"edit": "segmentList", "name": "beta", "attribute": "email", "add": [STRANGER], "remove": [MEMBER]}
    server.call("POST", f"{PRODUCTION}/edits", edit)
    assert [look_up(server, {"email": email}) for email in [MEMBER, STRANGER]] == [[], ["beta"]]


def test_an_app_learns_only_of_the_private_segments_that_its_flags_use(server):
    segments = {"beta": BETA, "suspects": BETA, "unused": BETA}
    server.publish(
        PRIVATE | {"private": {"segments": list(segments)}, "segments": segments | {"public": [{"when": []}]}}
    )
    assert look_up(server, {"email": MEMBER}) == ["beta"]
    assert look_up(server, {"email": MEMBER}, ADMIN) == ["beta", "suspects"]


def test_a_signed_answer_is_verified_by_another_library_and_is_never_a_document(key, tmp_path):
    public = key.with_suffix(".pub.pem")
    with Server("--data", tmp_path / "data", "--key", key) as server:
        server.publish(PRIVATE)
        forged = {"flags": [{"flag": "sync", "value": False}], "revision": 99, "environment": "production"}
        bodies = [json.dumps({"context": {"email": MEMBER}} | forged), json.dumps({"context": {"email": MEMBER}})]
        for body in bodies:
            response = server.request("POST", "/v1/segments", CLIENT, data=body)
            assert response.headers["Content-Type"] == "application/jose"
            answer = jwt.decode(response.text, public.read_text(), ["EdDSA"])
            assert answer == {
                "environment": "production",
                "revision": 2,
                "segments": ["beta"],
                "request": json.loads(body),
            }
            (tmp_path / "answer.jws").write_text(response.text)
            wigwag("verify", tmp_path / "answer.jws", "--key", public, status=1)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{}",
        b'{"context": []}',
        b'{"context": {}}, "flags": {"sync": false}',
        b'{"context": {}}, "segments": ["beta"]}',
        b'{"context": {"email": "\xff"}',
    ],
)
def test_the_server_repeats_nothing_but_one_whole_question(server, body):
    server.publish(PRIVATE)
    refusal(server.request("POST", "/v1/segments", CLIENT, data=body), 400, "bad_request")


@pytest.mark.parametrize(
    ("clause", "value"),
    [
        ({"in": [MEMBER]}, MEMBER),
        ({"in": [MEMBER.upper()], "ignoreCase": True}, MEMBER),
        ({"endsWith": "@example.com"}, MEMBER),
        ({"startsWith": "tester"}, MEMBER),
        ({"contains": "-7"}, MEMBER),
        ({"in": [STRANGER], "not": True}, MEMBER),
        ({"equals": 42}, 42),
        ({"versionEquals": "2.1"}, "2.1"),
    ],
    ids=str,
)
def test_a_list_attribute_never_matches(server, clause, value):
    publish_beta(server, {"attribute": "guess"} | clause)
    assert verdicts(server, {"guess": value}) == {True}
    for values in [[value], ["other", value], [[value]]]:
        assert verdicts(server, {"guess": values}) == {False}


def test_a_list_still_matches_a_public_rule(server):
    server.publish(PRIVATE)
    body = {"context": {"email": [MEMBER], "plan": ["free", "pro"]}}
    assert server.call("POST", f"{OFREP}/redesign", body, CLIENT)["value"] is True


def test_a_repeated_attribute_is_one_guess(server):
    def by_body(emails):
        members = ", ".join(f'"email": "{email}"' for email in emails)
        return server.request("POST", "/v1/segments", CLIENT, data=f'{{"context": {{{members}}}}}').json()["segments"]

    server.publish(PRIVATE)
    guesses = [STRANGER, MEMBER, f"x{STRANGER}"]
    assert (by_body(guesses), by_body(guesses[1:])) == ([], ["beta"])
    by_query = server.request("GET", "/config/flags", CLIENT, params={"email": guesses})
    assert "`email`" in refusal(by_query, 400, "bad_request")


def test_a_long_text_is_not_searched(server):
    publish_beta(server, {"attribute": "email", "contains": MEMBER})
    assert verdicts(server, {"email": MEMBER.ljust(320)}) == {True}
    assert verdicts(server, {"email": MEMBER.ljust(321)}) == {False}
    assert verdicts(server, {"email": MEMBER + "é" * 200}) == {False}


def test_a_context_can_not_declare_itself_a_member(server):
    for items in [BETA, []]:
        server.publish(PRIVATE | {"segments": PRIVATE["segments"] | {"beta": items}})
        assert verdicts(
            server, {name: ["beta"] for name in ["segments", "privateSegments", "\0segments", "cohorts"]}
        ) == {False}
