"""An admin can't go around approvals unheard, by removing a webhook or by making a second editor."""

from approvals import RESIZE, Team, make_token, protect
from harness import ADMIN, Server, eventually
from standardwebhooks import Webhook
from webhook_receiver import WEBHOOKS, Receiver, delivered, delivery_log


def is_stored(sql, webhook):
    rows = sql("SELECT url, secret FROM wigwag_webhooks")
    return webhook["url"] in rows or webhook["secret"].removeprefix("whsec_") in rows


def test_a_removed_webhook_still_gets_a_bypass_and_its_removal_and_is_then_forgotten(database, sql):
    with Receiver(is_listening=False) as receiver, Server(*database) as server:
        team = Team(server)
        webhook = receiver.subscribe(server)
        assert team.send(RESIZE, ADMIN, bypass="true").json()["bypassed"]
        owed = {(each["type"], each["state"]) for each in delivery_log(server, webhook)}
        assert owed == {("protection.bypassed", "pending"), ("change.published", "pending")}
        server.call("DELETE", f"{WEBHOOKS}/{webhook['id']}")
        protect(server, False)
        assert server.call("GET", WEBHOOKS)["webhooks"] == []
        assert is_stored(sql, webhook)

        receiver.listen()
        eventually(lambda: not is_stored(sql, webhook))
        events = [Webhook(webhook["secret"]).verify(each.body, each.headers) for each in receiver.deliveries]
        assert sorted(event["type"] for event in events) == ["protection.bypassed", "webhook.removed"]


def test_where_nothing_is_protected_a_webhook_is_forgotten_at_once_and_untold(receiver, stored, sql):
    protect(stored)
    witness = receiver.subscribe(stored, url=f"{receiver.url}/witness")
    webhook = receiver.subscribe(stored, url=f"{receiver.url}/removed", environments=["staging"])
    assert is_stored(sql, webhook)
    stored.call("DELETE", f"{WEBHOOKS}/{webhook['id']}")
    assert not is_stored(sql, webhook)
    assert (delivery_log(stored, witness), receiver.deliveries) == ([], [])


def test_a_new_token_is_announced_if_it_can_approve_in_a_protected_environment(receiver, server):
    webhook = receiver.subscribe(server)
    make_token(server, "before-protection")
    protect(server)
    make_token(server, "reader", "viewer")
    make_token(server, "elsewhere", environments=["staging"])
    secrets = [
        make_token(server, "here", environments=["production"]),
        make_token(server, "everywhere"),
        make_token(server, "second-admin", "admin"),
    ]
    delivered(server, webhook)
    names = {event["data"]["name"] for event in receiver.events("token.created")}
    assert names == {"here", "everywhere", "second-admin"}
    assert not [secret for secret in secrets for each in receiver.deliveries if secret.encode() in each.body]
