"""openapi.json describes what the server really does."""

import json

import pytest
from event_stream import Stream
from harness import ADMIN, CLIENT, PRODUCTION, ROOT, Server
from identity_provider import ADA, ERIN, NOEL, Browser, command_line_session, signed_in
from jsonschema import Draft7Validator, Draft202012Validator
from openapi_spec_validator import validate
from reports import BUILD, LATER, report, report_body, today
from routes import COMPANY_ROUTES, PRIVATE, REPORT, ROUTES, STRANGER, furnish
from studies import edit as apply
from studies import report_arm, start_experiment, start_guarded, stop_by_harm, sums

SPEC = json.loads((ROOT / "Server/openapi.json").read_text())
DOCUMENT_SCHEMA = Draft7Validator(json.loads((ROOT / "schema/flags.schema.json").read_text()))
OWN = [route for route in ROUTES if "/ofrep/" not in route.template]


def conforms(value, schema):
    rooted = schema | {"components": SPEC["components"]}
    Draft202012Validator(rooted, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


def operation(route):
    return SPEC["paths"][route.template][route.method.lower()]


def check(route, response, status):
    """Checks a response against what the operation declares under `status`."""
    assert status in ("default", str(response.status_code)), f"{route}: {response.text}"
    declared = operation(route)["responses"][status]
    if "$ref" in declared:
        declared = SPEC["components"]["responses"][declared["$ref"].split("/")[-1]]
    assert all(header in response.headers for header in declared.get("headers", {})), route
    if "content" not in declared:
        assert response.content == b""
        return
    kind = response.headers["Content-Type"].split(";")[0]
    schema = declared["content"][kind]["schema"]
    if kind != "text/event-stream":
        conforms(response.json() if kind == "application/json" else response.text, schema)


def route(name):
    return next(
        route
        for route in OWN + COMPANY_ROUTES
        if str(route).endswith(name.split()[1]) and route.method == name.split()[0]
    )


def test_it_is_valid_openapi():
    validate(SPEC)


def test_the_server_gives_this_file(server):
    assert server.call("GET", "/openapi.json", token=None) == SPEC


def test_it_has_each_route_under_its_role():
    described = {
        (described["tags"][0], method.upper(), path)
        for path, item in SPEC["paths"].items()
        for method, described in item.items()
        if method != "parameters"
    }
    assert described == {(route.role, route.method, route.template) for route in OWN + COMPANY_ROUTES}


def test_every_operation_succeeds_as_described(server):
    furnish(server)
    for route in OWN:
        if route.body is not None:
            conforms(route.body, operation(route)["requestBody"]["content"]["application/json"]["schema"])
        with route.send(server, ADMIN) as response:
            check(route, response, min(operation(route)["responses"]))


def test_every_operation_refuses_as_described(server):
    for route in OWN + COMPANY_ROUTES:
        if route.role != "open" and route.method != "HEAD":
            response = route.send(server, "unknown")
            assert response.status_code == 401
            check(route, response, "default")


def test_every_write_is_stale_as_described(server):
    etag = furnish(server)
    server.set("later", 1)
    for route in OWN:
        if route.changes_the_document:
            check(route, route.send(server, ADMIN, headers={"If-Match": etag}), "412")


@pytest.mark.parametrize(
    ("name", "changes", "options", "status"),
    [
        ("PUT /document", {}, {"headers": {}}, "428"),
        ("PUT /document", {"body": {"flags": [{"flag": "a", "kiled": True}]}}, {}, "422"),
        ("PUT /document", {"body": {"schema": 2, "flags": []}}, {}, "422"),
        ("PUT /flags/{key}", {"body": {"value": "text"}}, {}, "422"),
        ("DELETE /segments/{name}", {"name": "staff"}, {}, "422"),
        ("POST /environments", {"body": {"name": "staging"}}, {}, "409"),
        ("POST /tokens", {"body": {"name": "spare", "role": "viewer"}}, {}, "409"),
        ("DELETE /tokens/{name}", {"name": "admin"}, {}, "409"),
        ("POST /v1/reports", {"body": REPORT | {"format": 2}}, {}, "400"),
        ("POST /v1/reports", {"body": REPORT | {"day": "2020-01-01"}}, {}, "410"),
        ("POST /v1/reports", {"body": REPORT | {"padding": "x" * 2**16}}, {}, "413"),
    ],
)
def test_particular_refusals_are_as_described(server, name, changes, options, status):
    furnish(server)
    changed = route(name)._replace(**changes)
    check(changed, changed.send(server, ADMIN, **options), status)


def test_a_304_is_as_described(server):
    for name in ["GET /v1/flags", "HEAD /v1/flags", "GET /config/flags", "GET /document"]:
        etag = route(name).send(server, ADMIN).headers["ETag"]
        check(route(name), route(name).send(server, ADMIN, headers={"If-None-Match": etag}), "304")


def test_a_history_with_every_action_is_as_described(server):
    furnish(server)
    for write in OWN:
        if write.changes_the_document:
            assert write.send(server, ADMIN).status_code == 200
    plan = {"signals": ["crash"], "steps": [50, 100], "hold": 60, "confirm": True}
    arms = [{"name": "old", "value": 1}, {"name": "new", "value": 2, "weight": 3}]
    metric = {"name": "wait", "conversion": False, "cap": 60, "lowerIsBetter": True}
    for edit in [
        {"edit": "set", "key": "a", "value": False, "tags": ["new"], "allowed": [True, False], "minimum": None},
        {"edit": "rollout", "key": "a", "percent": 5, "steps": [{"percent": 50, "from": "2999-01-01"}]},
        {"edit": "pause", "key": "a"},
        {"edit": "resume", "key": "a"},
        {"edit": "rollout", "key": "a", "percent": 5, "guard": plan},
        {"edit": "advance", "key": "a"},
        {"edit": "set", "key": "b", "value": 0},
        {"edit": "startExperiment", "key": "b", "arms": arms, "metrics": ["purchase"]},
        {"edit": "stopExperiment", "key": "b"},
        {"edit": "startExperiment", "key": "b", "arms": arms, "metrics": [metric], "percent": 20, "by": "userID"},
        {"edit": "shipExperiment", "key": "b", "arm": "new"},
        {"edit": "segmentList", "name": "testers", "add": ["u1"]},
        {"edit": "segmentList", "name": "insiders", "add": ["u2"], "private": True},
        {"edit": "set", "key": "c", "value": 0, "serverOnly": True},
        {"edit": "privacy", "private": True, "notes": True},
        {"edit": "promote", "keys": ["checkout", "empty"], "from": "production", "revision": 2},
        {"edit": "undo", "key": "empty", "revision": 2},
    ]:
        conforms(edit, {"$ref": "#/components/schemas/Edit"})
        if edit["edit"] == "undo":
            edit["revision"] = server.set("empty", 1)["revision"]
        check(route("POST /edits"), route("POST /edits")._replace(body=edit).send(server, ADMIN), "200")
        check(route("GET {env}/flags"), route("GET {env}/flags").send(server, ADMIN), "200")
    stop_by_harm(server, "a")
    check(route("GET {env}/flags"), route("GET {env}/flags").send(server, ADMIN), "200")
    server.request(
        "PUT", f"{PRODUCTION}/document?push=true&force=true", headers={"If-Match": "*"}, json={"flags": {"a": 1}}
    )
    response = route("GET /revisions").send(server, ADMIN)
    check(route("GET /revisions"), response, "200")
    actions = SPEC["components"]["schemas"]["Revision"]["properties"]["action"]["enum"]
    assert {revision["action"] for revision in response.json()["revisions"]} == set(actions)


def test_a_fleet_is_as_described_before_any_report_and_with_every_kind_of_figure(dated, calendar):
    def figures():
        responses = {each: each.send(dated, ADMIN) for each in OWN if "/fleet" in each.template}
        for each, response in responses.items():
            check(each, response, "200")
        return [response.json() for response in responses.values()]

    furnish(dated)
    dated.set("settled", True)
    figures()
    report(dated)
    calendar.advance(days=31)
    dated.call("POST", f"{PRODUCTION}/flags/checkout/kill")
    for members in [
        {"revision": 3, "reads": {"checkout": "a", "chekout": None}, "unknown": ["chekout"]},
        {"version": None, "wigwag": None, "reads": {"checkout": None}, "mismatches": ["checkout"]},
        {"revision": 3, "reads": {"checkout": True}},
        {"events": {"purchase": sums(9.99), "crash": sums(0)}},
        {"revision": 4, "previous": BUILD | {"revision": 3}, "changes": {"checkout": [True, False]}} | LATER,
    ]:
        conforms(report_body(calendar.day(), **members), {"$ref": "#/components/schemas/Report"})
        report(dated, **members)
    overview, _, one, usage, events, estimate = figures()
    assert events["events"] and estimate["devices"]
    assert all([*overview["cleanup"].values(), one["flag"]["kill"]["waiting"], usage["readers"]])


def test_reports_on_studies_and_their_results_are_as_described(server):
    def results():
        every, one = route("GET {env}/results"), route("GET /results/{key}")
        for each in [every, one._replace(name="checkout"), one._replace(name="paywall")]:
            check(each, each.send(server, ADMIN), "200")
            check(each, each._replace(query="format=csv").send(server, ADMIN), "200")
        DOCUMENT_SCHEMA.validate(server.document())

    rollout = start_guarded(server, "checkout", 50, confirm=True, hold=60)
    experiment = start_experiment(server, "paywall", metrics=["purchase", {"name": "wait", "cap": 60}], percent=20)
    for name in ["pause", "resume", "pause"]:
        apply(server, name, "checkout")
    results()
    marks = {"eligible": True, "read": True, "mismatch": True, "crashed": True, "failures": ["crash"]}
    studies = [
        {"id": rollout, "percent": 50, "side": "treated"} | marks,
        {"id": experiment, "side": "a", "read": True, "metrics": {"purchase": sums(9.99)}},
    ]
    conforms(report_body(today(server), studies=studies), {"$ref": "#/components/schemas/Report"})
    report(server, studies=studies)
    for arm in "ab":
        report_arm(server, experiment, arm, range(30))
    stop_by_harm(server, "checkout")
    results()
    apply(server, "shipExperiment", "paywall", arm="b")
    start_guarded(server, "checkout", 50)
    apply(server, "advance", "checkout")
    results()


def test_an_event_and_a_signed_document_are_as_described(tmp_path, key):
    with Server("--data", tmp_path, "--key", key) as server, Stream(server) as stream:
        conforms(stream.next(), {"$ref": "#/components/schemas/RevisionEvent"})
        check(route("GET /v1/flags"), route("GET /v1/flags").send(server, CLIENT), "200")
        check(route("POST /v1/segments"), route("POST /v1/segments").send(server, CLIENT), "200")


def answers(server, name, status, token=ADMIN, /, **changes):
    """Makes the route's request with some members changed, checks the answer, and gives it."""
    changed = route(name)._replace(**changes)
    response = changed.send(server, token)
    check(changed, response, status)
    return response


def test_what_a_person_does_succeeds_as_described(company):
    token = command_line_session(company, ADA)
    signed_in(company, ERIN)
    for each in COMPANY_ROUTES:
        for listing in ["/session", "/sessions", "/requests", "/webhooks", "/audit"]:
            answers(company, f"GET {listing}", "200", token)
        each = each.prepared(company)
        if each.body is not None:
            conforms(each.body, operation(each)["requestBody"]["content"]["application/json"]["schema"])
        check(each, each.send(company, token), min(operation(each)["responses"]))
    answers(company, "GET /audit", "200", query="format=csv")


def test_sign_in_fails_as_described(company, provider):
    answers(company, "DELETE /session", "400")
    answers(company, "DELETE /sessions/{id}", "404", name=999)
    answers(company, "GET /auth/callback", "400", query="code=a&state=b")
    check(route("GET /auth/callback"), Browser(company).sign_in(NOEL), "403")
    callback = route("GET /auth/callback").prepared(company)
    provider.stop()
    check(callback, callback.send(company, None), "502")


def test_privacy_answers_as_described(tmp_path):
    with Server("--data", tmp_path, "--lookups-per-minute", 1) as server:
        answers(server, "PUT /document", "200", body=PRIVATE)
        DOCUMENT_SCHEMA.validate(answers(server, "GET /v1/flags", "200", CLIENT).json())
        answers(server, "GET {env}/flags", "200")
        assert answers(server, "POST /v1/segments", "200", CLIENT).json()["segments"]
        for number in range(5):
            server.request("POST", "/v1/segments", CLIENT, json={"context": {"email": f"{number}{STRANGER}"}})
        answers(server, "POST /v1/segments", "429", CLIENT, body={"context": {"email": STRANGER}})
        check(route("GET /config/flags"), server.request("GET", f"/config/flags?email=x{STRANGER}", CLIENT), "429")
        public = {"edit": "privacy", "private": False, "segment": "beta"}
        assert answers(server, "POST /edits", "409", body=public).json()["exposes"]
        assert answers(server, "POST /edits", "200", body=public, query="force=true").json()["exposes"]


def test_a_protected_environment_answers_as_described(server):
    furnish(server)
    author = server.token("author", "editor", expiresAt="2999-01-01")
    made = answers(server, "POST /tokens", "201", body={"name": "ci", "role": "editor", "exempt": True})
    answers(server, "PUT /settings", "200", body={"protected": True})
    for token in [author, made.json()["token"]]:
        answers(server, "GET /session", "200", token)
    answers(server, "GET /tokens", "200")
    assert answers(server, "PUT /flags/{key}", "200", author, query="dryRun=true").json()["needsApproval"]
    assert answers(server, "PUT /document", "409", author, query="reason=Why").json()["request"]
    first = answers(server, "PUT /flags/{key}", "202", author, query="reason=Why").json()["request"]
    second = answers(server, "DELETE /flags/{key}", "202", author, query="reason=Why", name="checkout").json()[
        "request"
    ]
    answers(server, "POST /approve", "403", author, name=first)
    answers(server, "POST /approve", "200", name=first)
    answers(server, "POST /approve", "409", name=second)
    answers(server, "POST /comments", "201", name=second)
    answers(server, "GET /requests/{id}", "200", name=second)
    assert answers(server, "POST /revive", "200", query="reason=Now&bypass=true").json()["bypassed"]
    for listing in ["/requests", "/revisions", "/audit"]:
        answers(server, f"GET {listing}", "200")
