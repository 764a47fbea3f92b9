"""Making and removing webhooks, their signatures, and their delivery logs."""

import base64
import json

import harness
import pytest
from approvals import make_token
from harness import ADMIN, PRODUCTION, STAGING, Server, refusal
from standardwebhooks.webhooks import Webhook, WebhookVerificationError
from webhook_receiver import WEBHOOKS, Receiver, attempted, delivered, delivery_log


def listed(server, token=ADMIN):
    return server.call("GET", WEBHOOKS, token=token)["webhooks"]


def revisions(receiver):
    return sorted((each["data"]["environment"], each["data"]["revision"]) for each in receiver.events("change"))


def test_a_delivery_is_a_standard_webhook(receiver, server):
    webhook = receiver.subscribe(server, url=f"{receiver.url}/a%20b?key=1&b=%2F", environments=["production"])
    server.set("title", "Café 🚩", reason="“Quoted” \\ / é")
    (delivery,) = receiver.received()
    event = Webhook(webhook["secret"]).verify(delivery.body, delivery.headers)
    assert (event["type"], event["data"]["reason"]) == ("change.published", "“Quoted” \\ / é")
    assert (delivery.method, delivery.path) == ("POST", "/hook/a%20b?key=1&b=%2F")
    assert delivery.headers["content-type"].startswith("application/json") and "." not in delivery.id
    assert not {"authorization", "cookie"} & set(delivery.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(webhook["secret"]).verify(delivery.body.replace(b"title", b"other"), delivery.headers)


def test_each_webhook_has_its_own_secret_and_each_event_its_own_id(receiver, server):
    secrets = {f"/hook/{name}": receiver.subscribe(server, url=f"{receiver.url}/{name}")["secret"] for name in "ab"}
    assert all(
        24 <= len(base64.b64decode(each.removeprefix("whsec_"), validate=True)) <= 64 for each in secrets.values()
    )
    server.set("size", 1)
    server.set("size", 2)
    deliveries = receiver.received(4)
    assert len({(each.path, each.id) for each in deliveries}) == 4
    for delivery in deliveries:
        own, other = sorted(secrets, key=delivery.path.__ne__)
        Webhook(secrets[own]).verify(delivery.body, delivery.headers)
        with pytest.raises(WebhookVerificationError):
            Webhook(secrets[other]).verify(delivery.body, delivery.headers)


def test_the_secret_is_shown_once_and_still_signs_after_a_restart(receiver, database):
    with Server(*database) as server:
        webhook = receiver.subscribe(server, environments=["production"])
        assert server.stop() == 0
    secret = webhook.pop("secret")
    assert secret.startswith("whsec_") and secret[6:] not in server.log
    expected = {"url": receiver.url, "environments": ["production"], "format": "json", "createdBy": "admin"}
    assert webhook == expected | {"id": webhook["id"], "createdAt": webhook["createdAt"]}
    with Server(*database) as server:
        assert listed(server) == [webhook | {"pending": 0, "failed": 0}]
        server.set("size", 1)
        (delivery,) = receiver.received()
        Webhook(secret).verify(delivery.body, delivery.headers)
        assert secret[6:] not in json.dumps(
            [delivered(server, webhook), server.call("DELETE", f"{WEBHOOKS}/{webhook['id']}")]
        )


def test_a_webhook_hears_of_its_environments_only_and_of_nothing_from_before_it(receiver, stored):
    stored.set("size", 1)
    with Receiver() as everything:
        limited, unlimited = receiver.subscribe(stored, environments=["production"]), everything.subscribe(stored)
        stored.call("POST", "/api/v1/environments", {"name": "production-2"})
        for path in [STAGING, "/api/v1/environments/production-2", PRODUCTION]:
            stored.call("PUT", f"{path}/flags/size", {"value": 2})
        assert len(delivered(stored, limited)) == 1 and delivered(stored, unlimited)
    assert revisions(receiver) == [("production", 3)]
    assert set(revisions(everything)) - {("production-2", 1)} == {
        ("production", 3),
        ("production-2", 2),
        ("staging", 2),
    }


def test_a_removed_webhook_is_owed_nothing_and_its_id_is_not_given_to_the_next(receiver, server):
    receiver.statuses = [500]
    removed = receiver.subscribe(server, url=f"{receiver.url}/removed")
    server.set("size", 1)
    attempted(server, removed)
    server.call("DELETE", f"{WEBHOOKS}/{removed['id']}")
    assert listed(server) == []

    # The new webhook's retry is due after the one that the old webhook would have had.
    receiver.statuses, before = [500], len(receiver.deliveries)
    kept = receiver.subscribe(server)
    server.set("size", 2)
    assert len(delivered(server, kept)) == 1
    assert [each.path for each in receiver.deliveries[before:]] == ["/hook"] * 2
    refusal(server.request("DELETE", f"{WEBHOOKS}/{removed['id']}"), 404, "not_found")
    refusal(server.request("GET", f"{WEBHOOKS}/{removed['id']}/deliveries"), 404, "not_found")


def test_the_log_has_each_delivery_newest_first_and_in_pages(receiver, stored):
    receiver.status = 204
    webhook = receiver.subscribe(stored)
    for value in range(5):
        stored.set("size", value)
    log = delivered(stored, webhook)
    ids = {each.json["data"]["revision"]: each.id for each in receiver.deliveries}
    assert [each["message"] for each in log] == [ids[revision] for revision in range(6, 1, -1)]
    assert len(receiver.deliveries) == 5
    for each in log:
        assert (each["type"], [attempt["status"] for attempt in each["attempts"]]) == ("change.published", [204])
        assert "nextAttemptAt" not in each
    path = f"{WEBHOOKS}/{webhook['id']}/deliveries"
    assert stored.call("GET", path, limit=3) == {"deliveries": log[:3], "more": True}
    assert stored.call("GET", path, limit=2, before=log[2]["id"]) == {"deliveries": log[3:], "more": False}


def test_a_limited_admin_has_webhooks_only_within_its_environments(receiver, server):
    limited = make_token(server, "limited", "admin", environments=["staging"])
    wide = [receiver.subscribe(server, environments=each) for each in [None, ["production"], ["production", "staging"]]]
    for environments in [None, ["production"], ["staging", "production"]]:
        body = {"url": receiver.url, "environments": environments}
        refusal(server.request("POST", WEBHOOKS, limited, json=body), 403, "forbidden")
    own = receiver.subscribe(server, limited, environments=["staging"])
    assert [each["id"] for each in listed(server, limited)] == [own["id"]]

    server.set("size", 1)
    for webhook in wide:
        path, delivery = f"{WEBHOOKS}/{webhook['id']}", delivered(server, webhook)[0]["id"]
        for method, rest in [("DELETE", ""), ("GET", "/deliveries"), ("POST", f"/deliveries/{delivery}/retry")]:
            assert server.request(method, path + rest, limited).status_code in (403, 404)
        through_its_own = f"{WEBHOOKS}/{own['id']}/deliveries/{delivery}/retry"
        refusal(server.request("POST", through_its_own, limited), 404, "not_found")
        assert delivery_log(server, webhook)[0]["state"] == "delivered"
    assert (len(listed(server)), delivery_log(server, own)) == (4, [])


def test_plain_http_is_refused_beyond_loopback(receiver, server):
    """No name under .invalid resolves, and this server has no event to send."""
    for url in [
        "http://hooks.invalid/",
        "HTTP://hooks.invalid/",
        "http://localhost.invalid/",
        "http://127.0.0.1.invalid/",
        f"http://127.0.0.1:{receiver.port}@hooks.invalid/",
        f"http://hooks.invalid/#@127.0.0.1:{receiver.port}",
    ]:
        refusal(server.request("POST", WEBHOOKS, json={"url": url}), 400, "bad_request")
    assert listed(server) == []


def test_mistaken_webhooks_name_the_mistake_and_are_not_made(receiver, server):
    for members, named in [
        ({"url": None}, "url"),
        ({"url": 5}, "url"),
        ({"url": ""}, "url"),
        ({"format": "teams"}, "format"),
        ({"environments": "production"}, "environments"),
        ({"environments": []}, "environments"),
        ({"environments": ["prod"]}, "prod"),
        ({"environment": ["staging"]}, "environment"),
    ]:
        response = server.request("POST", WEBHOOKS, json={"url": receiver.url} | members)
        assert response.status_code in (400, 404) and named in response.json()["message"], (members, response.text)
    assert listed(server) == []


def test_fifty_webhooks_are_all_told_and_no_more_can_be_made(receiver, server):
    for number in range(50):
        receiver.subscribe(server, url=f"{receiver.url}/{number}")
    assert "50" in refusal(server.request("POST", WEBHOOKS, json={"url": receiver.url}), 409, "conflict")
    server.set("size", 1)
    assert len({each.path for each in receiver.received(50)}) == 50


def test_the_command_line_makes_lists_and_removes_a_webhook_and_shows_its_log(receiver, server):
    def wigwag(command, *arguments, status=0):
        return harness.wigwag("webhook", command, server.url, *arguments, status=status).stdout

    secret = wigwag("create", receiver.url, "--environment", "production", "--slack").strip()
    (webhook,) = listed(server)
    assert (webhook["environments"], webhook["format"]) == (["production"], "slack")
    server.set("size", 1)
    (delivery,) = receiver.received()
    assert "blocks" in Webhook(secret).verify(delivery.body, delivery.headers)
    delivered(server, webhook)
    assert f"127.0.0.1:{receiver.port}" in wigwag("list") and secret not in wigwag("list")
    assert all(word in wigwag("deliveries", webhook["id"]) for word in ["change.published", "delivered"])
    wigwag("remove", webhook["id"])
    wigwag("remove", webhook["id"], status=1)
    assert listed(server) == []
