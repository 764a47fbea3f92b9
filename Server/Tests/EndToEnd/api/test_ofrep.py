"""OFREP, through OpenFeature's own provider, its schema and the conformance cases."""

import json

import pytest
import yaml
from event_stream import Stream
from harness import CLIENT, PRODUCTION, ROOT, Server, refusal
from jsonschema import Draft202012Validator
from openfeature import api
from openfeature.contrib.provider.ofrep import OFREPProvider
from openfeature.evaluation_context import EvaluationContext
from openfeature.exception import ErrorCode

FLAGS = "/ofrep/v1/evaluate/flags"
PROTOCOL = ROOT.parent / "shared/data/ofrep/openapi.yaml"
REASONS = {
    "killed": "DISABLED",
    "rule": "TARGETING_MATCH",
    "split": "SPLIT",
    "fallthrough": "STATIC",
    "invalid": "UNKNOWN",
}
DOCUMENT = """{"flags": [
  {"flag": "checkout", "value": false, "rules": [
    {"name": "staff", "when": [{"attribute": "userID", "in": ["1"]}], "value": true},
    {"when": [{"attribute": "plan", "in": ["pro"]}], "value": true}
  ]},
  {"flag": "size", "value": 20, "rules": [{"split": [{"name": "large", "value": 50, "weight": 1}]}]},
  {"flag": "written", "value": 2.0},
  {"flag": "declared", "type": "number", "value": 2},
  {"flag": "inferred", "value": 2, "rules": [{"when": [{"attribute": "plan", "in": ["pro"]}], "value": 2.5}]},
  {"flag": "whole", "type": "integer", "value": 2.0},
  {"flag": "a b/c", "value": "¡Hola! \\"👋\\""},
  {"flag": "theme", "value": {"colors": ["red"], "radius": 1.5}},
  {"flag": "sync", "value": true, "killed": true},
  {"flag": "banner", "value": "Hello", "killed": true},
  {"flag": "empty"}
]}"""


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    with Server("--data", tmp_path_factory.mktemp("ofrep")) as server:
        server.publish(DOCUMENT)
        yield server


@pytest.fixture
def client(flags):
    provider = OFREPProvider(flags.url, headers_factory=lambda: {"Authorization": f"Bearer {CLIENT}"}, timeout=60)
    provider.session.trust_env = False
    api.set_provider_and_wait(provider)
    yield api.get_client()
    api.shutdown()


def post(server, path="", headers=None, **options):
    return server.request("POST", FLAGS + path, CLIENT, headers, **options)


@pytest.mark.parametrize(
    ("kind", "key", "default", "context", "expected"),
    [
        ("boolean", "checkout", True, None, (False, "STATIC", "default")),
        ("boolean", "checkout", False, EvaluationContext("1"), (True, "TARGETING_MATCH", "staff")),
        ("boolean", "checkout", False, EvaluationContext("2", {"plan": "pro"}), (True, "TARGETING_MATCH", "rule 2")),
        ("boolean", "sync", True, None, (False, "STATIC", "killed")),
        ("integer", "size", 0, EvaluationContext("1"), (50, "SPLIT", "large")),
        ("integer", "size", 0, None, (20, "STATIC", "default")),
        ("integer", "whole", 0, None, (2, "STATIC", "default")),
        ("float", "written", 0.5, None, (2.0, "STATIC", "default")),
        ("float", "declared", 0.5, None, (2.0, "STATIC", "default")),
        ("float", "inferred", 0.5, None, (2.0, "STATIC", "default")),
        ("string", "a b/c", "", None, ('¡Hola! "👋"', "STATIC", "default")),
        ("object", "theme", {}, None, ({"colors": ["red"], "radius": 1.5}, "STATIC", "default")),
        ("string", "banner", "mine", None, ("mine", "DISABLED", "killed")),
        ("integer", "empty", 7, None, (7, "STATIC", "default")),
    ],
)
def test_the_provider_gets_each_kind_of_answer(client, kind, key, default, context, expected):
    details = getattr(client, f"get_{kind}_details")(key, default, context)
    assert (details.error_code, details.value, details.reason, details.variant) == (None, *expected)


def test_the_provider_gets_errors(client):
    missing = client.get_boolean_details("missing", True)
    assert (missing.value, missing.error_code) == (True, ErrorCode.FLAG_NOT_FOUND)
    assert client.get_string_details("size", "").error_code == ErrorCode.TYPE_MISMATCH


def test_bulk_agrees_with_single(flags):
    body = {"context": {"targetingKey": "1"}}
    bulk = post(flags, json=body).json(parse_float=str)
    assert bulk["metadata"] == {"version": "2"}
    keys = [flag["flag"] for flag in json.loads(DOCUMENT)["flags"]]
    assert bulk["flags"] == [post(flags, f"/{key}", json=body).json(parse_float=str) for key in keys]


def test_the_plain_routes_have_only_the_members_that_the_kotlin_providers_accept(flags):
    body = {"context": {"targetingKey": "1"}}
    plain = flags.call("POST", f"/plain{FLAGS}", body, CLIENT)
    assert plain == {"flags": post(flags, json=body).json()["flags"]}
    assert {name for flag in plain["flags"] for name in flag} == {"key", "value", "reason", "variant"}
    assert flags.call("POST", f"/plain{FLAGS}/checkout", body, CLIENT) == plain["flags"][0]


def test_a_browser_hears_of_a_kill_with_the_ticket_alone(server):
    server.set("a", True)
    token = server.token("web", "client", ["production"])
    [offered] = server.call("POST", FLAGS, {"context": {}}, token)["eventStreams"]
    path = offered["endpoint"]["requestUri"]
    assert offered["type"] == "sse" and token not in path
    ticket = path.split("ticket=")[1]
    refusal(server.request("GET", f"/v1/flags?ticket={ticket}", ticket), 401, "unauthorized")
    refusal(server.request("GET", path.replace("production", "staging"), None), 403, "forbidden")
    with Stream(server, None, path) as stream:
        assert stream.response.headers["Access-Control-Allow-Origin"] == "*"
        assert "\nevent: message\n" in next(stream.blocks())
        server.call("POST", f"{PRODUCTION}/flags/a/kill")
        event = next(event for event in stream.events() if event["etag"].startswith('"3-'))
        assert event["type"] == "refetchEvaluation"
        again = server.call("POST", FLAGS, {"context": {}}, token, flagConfigEtag=event["etag"])
        assert (again["flags"][0]["value"], again["eventStreams"]) == (False, [offered])
        server.call("DELETE", "/api/v1/tokens/web")
        assert all(reminder == event for reminder in stream.rest())
    refusal(server.request("GET", path, None), 401, "unauthorized")


def test_a_browser_is_reminded_to_evaluate_since_its_provider_neither_polls_nor_retries(tmp_path):
    with Server("--data", tmp_path, "--idle-timeout", 1) as server:
        [offered] = server.call("POST", FLAGS, {"context": {}}, CLIENT)["eventStreams"]
        with Stream(server) as app, Stream(server, None, offered["endpoint"]["requestUri"]) as browser:
            assert browser.next() == browser.next() == browser.next()
            server.session.close()
            server.set("a", True)
            assert [app.next()["revision"], app.next()["revision"]] == [1, 2]


def test_an_evaluation_waits_for_the_revision_that_an_event_named(server):
    """A second process on the same file stands for an instance that lags, since it learns of a write only by polling."""
    server.set("a", True)
    with Server(*server.process.args[3:]) as lagging:
        server.call("POST", f"{PRODUCTION}/flags/a/kill")
        etag = server.request("GET", "/v1/flags", CLIENT).headers["ETag"]
        assert lagging.call("POST", FLAGS, {"context": {}}, CLIENT, flagConfigEtag=etag)["flags"][0]["value"] is False
        assert lagging.call("POST", FLAGS, {"context": {}}, CLIENT, flagConfigEtag='"99-never"')["flags"]


def test_a_bulk_etag_never_gives_one_user_the_answers_of_another(server):
    def status(user):
        return post(server, headers=held, json={"context": {"targetingKey": user}}).status_code

    server.publish(DOCUMENT)
    held = {"If-None-Match": post(server, json={"context": {"targetingKey": "1"}}).headers["ETag"]}
    assert (status("1"), status("2")) == (304, 200)
    server.call("POST", f"{PRODUCTION}/flags/checkout/kill")
    assert status("1") == 200


def test_attributes_that_no_rule_can_read_do_not_fail_a_request(flags):
    context = {"targetingKey": "1", "address": {"city": "Lima"}, "nothing": None, "mixed": [1, {"a": 2}]}
    assert post(flags, "/checkout", json={"context": context}).json()["value"] is True


@pytest.mark.parametrize("path", ["", "/checkout"])
def test_a_bad_request_gets_the_protocols_error_code(flags, path):
    for body, code in [
        ("{", "PARSE_ERROR"),
        ("", "PARSE_ERROR"),
        ("{}", "INVALID_CONTEXT"),
        ('{"context": 1}', "INVALID_CONTEXT"),
    ]:
        response = post(flags, path, data=body)
        failure = response.json()
        assert (response.status_code, failure["errorCode"], failure.get("key")) == (400, code, path[1:] or None)
        assert failure["errorDetails"]


@pytest.mark.skipif(not PROTOCOL.exists(), reason="OFREP's OpenAPI file is not beside the checkout")
def test_responses_follow_the_protocols_schema(flags):
    components = yaml.safe_load(PROTOCOL.read_text())["components"]
    # As published, "no value" matches every success, so `oneOf` would refuse any that has a value.
    values = components["schemas"]["evaluationSuccess"]["allOf"][1]
    values["anyOf"] = values.pop("oneOf")
    good = {"context": {"targetingKey": "1"}}
    singles = [(f"/{flag['flag']}", good, 200, "serverEvaluationSuccess") for flag in json.loads(DOCUMENT)["flags"]]
    for path, body, status, name in [
        *singles,
        ("", good, 200, "bulkEvaluationSuccess"),
        ("", {}, 400, "bulkEvaluationFailure"),
        ("/checkout", {}, 400, "evaluationFailure"),
        ("/missing", good, 404, "flagNotFound"),
    ]:
        response = post(flags, path, json=body)
        assert response.status_code == status
        Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": components}).validate(
            response.json()
        )


def reads_the_clock(value):
    if isinstance(value, dict):
        is_scheduled = ("before" in value or "after" in value) and "attribute" not in value
        return is_scheduled or reads_the_clock(list(value.values()))
    return isinstance(value, list) and any(map(reads_the_clock, value))


@pytest.mark.parametrize(("name", "least"), [("buckets", 105), ("clauses", 170), ("entries", 37), ("versions", 84)])
def test_conformance_cases_give_the_same_answers(server, name, least):
    """Cases whose document has an error are skipped, since the server refuses to publish it."""
    checked = 0
    for case in json.loads((ROOT / f"Tests/Fixtures/conformance/{name}.json").read_text()):
        published = server.request("PUT", f"{PRODUCTION}/document", headers={"If-Match": "*"}, json=case["document"])
        assert published.status_code in (200, 422), published.text
        # OFREP has no way to name a time.
        if not published.ok or reads_the_clock(case["document"]):
            continue
        for check in case["checks"]:
            context = {"targetingKey" if name == "userID" else name: value for name, value in check["context"].items()}
            result, expected = post(server, f"/{check['flag']}", json={"context": context}).json(), check["expect"]
            is_killed_with_value = expected["reason"] == "killed" and expected["value"] is not None
            reason = "STATIC" if is_killed_with_value else REASONS[expected["reason"]]
            assert (result.get("value"), result["reason"]) == (expected["value"], reason), check
            assert result["variant"] == expected.get("variant", result["variant"]), check
            checked += 1
    assert checked >= least
