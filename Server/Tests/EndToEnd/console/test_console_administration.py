"""Tokens' expiry and exemption, the audit log, and webhooks."""

import csv

from approvals import RESIZE, Team, after
from approvals import change as edit
from console_user import FLAWS, PHONE, SHOP, change
from harness import ADMIN
from playwright.sync_api import expect
from standardwebhooks import Webhook
from webhook_receiver import WEBHOOKS

MARKUP = "<img src=x onerror=alert(1)>"


def token_named(server, name):
    return next(token for token in server.call("GET", "/api/v1/tokens")["tokens"] if token["name"] == name)


def test_without_a_provider_the_sign_in_page_has_only_the_token(visit):
    user = visit(token=None)
    expect(user.field("Token")).to_be_focused()
    expect(user.area.get_by_role("link")).to_have_count(0)


def test_a_backend_token_that_expires_shows_when_it_was_used(server, visit):
    user = visit("production/tokens", timezone_id="UTC")
    user.row("Admin").sees("In use now")
    user.press("New token")
    user.dialog.fill("Name", "billing")
    user.dialog.pick("Editor")
    user.dialog.area.get_by_role("checkbox", name="Exempt").check()
    user.dialog.pick("Backend")
    user.dialog.select("Environment", "staging")
    time = after(days=30)[:16]
    user.dialog.fill("Expires (optional)", time)
    user.dialog.press("Create token")
    secret = user.dialog.field("Token").input_value()
    user.confirm("Done")
    made = token_named(server, "billing")
    assert (made["role"], made["environments"], made["expiresAt"][:16]) == ("backend", ["staging"], time)
    assert "exempt" not in made
    user.row("billing").sees("No use recorded · Expires")

    assert server.request("GET", "/v1/flags", secret).json()["environment"] == "staging"
    user.page.reload()
    user.row("billing").sees("Last used")


def test_a_token_for_readers_starts_in_the_open_environment_and_warns_of_an_expiry(server, visit):
    user = visit("staging/tokens", viewport=PHONE, timezone_id="UTC")
    user.press("New token")
    user.dialog.fill("Name", "ios")
    user.dialog.fill("Expires (optional)", after(days=30)[:16])
    user.dialog.does_not_see("no more kills")
    user.dialog.pick("Backend")
    user.dialog.sees("servers that use it get no more kills")
    user.dialog.pick("Client")
    user.dialog.sees("apps that use it get no more kills")
    assert user.page.evaluate(FLAWS) == []
    user.dialog.fill("Expires (optional)", "")
    user.dialog.does_not_see("no more kills")
    user.dialog.press("Create token")
    user.confirm("Done")
    assert token_named(server, "ios")["environments"] == ["staging"]


def test_a_token_is_exempted_and_then_no_longer(server, visit):
    user = visit("production/tokens", viewport=PHONE)
    user.press("New token")
    user.dialog.fill("Name", "git")
    user.dialog.pick("Editor")
    user.dialog.area.get_by_role("checkbox", name="Exempt").check()
    assert user.page.evaluate(FLAWS) == []
    user.dialog.press("Create token")
    user.confirm("Done")
    assert token_named(server, "git")["exempt"] is True
    user.press("End exemption: git")
    user.confirm("End exemption")
    assert "exempt" not in token_named(server, "git")
    user.press("Make exempt: git")
    user.confirm("Make exempt")
    assert token_named(server, "git")["exempt"] is True
    assert user.page.evaluate(FLAWS) == []


def test_the_audit_log_is_filtered_paged_and_exported(server, visit):
    server.publish(SHOP)
    ann = server.token("ann", "editor")
    for value in range(100, 155):
        server.set("page_size", value)
    server.set("notice", MARKUP, token=ann)
    server.publish(SHOP, "staging")
    user = visit("production/audit", viewport=PHONE)
    rows = user.part("Events", "list").area.locator("> li")
    expect(rows).to_have_count(50)
    user.sees(MARKUP)
    assert user.page.evaluate(FLAWS) == []
    user.press("Show older")
    user.sees("token.created")

    user.select("Kind", "Changes")
    user.select("Environment", "staging")
    expect(rows).to_have_count(1)
    user.press("Clear filters")
    user.fill("Person or token", "ann")
    expect(rows).to_contain_text([MARKUP])
    expect(rows).to_have_count(1)
    user.page.reload()
    expect(rows).to_have_count(1)
    with user.page.expect_download() as download:
        user.press("Export CSV")
    with download.value.path().open(newline="", encoding="utf-8-sig") as file:
        assert [(row["actor"], row["type"]) for row in csv.DictReader(file)] == [("ann", "change.published")]
    user.fill("To", "2020-01-01")
    user.sees("No event matches")

    editor = visit("production/audit", token=ann)
    editor.sees("There is no such page")
    for name in ["Audit log", "Webhooks", "Sessions"]:
        expect(editor.area.get_by_role("link", name=name)).to_have_count(0)


def test_the_audit_log_gives_reasons_comments_and_causes_and_names_as_they_were_typed(server, visit):
    team = Team(server)
    number = team.ask(RESIZE)
    team.write("POST", f"requests/{number}/comments", {"text": f"Why `50`? {MARKUP}"}, reason=None)
    team.send(edit("set", "size", value=30), ADMIN, reason="An `outage`", bypass="true")
    team.check_that_it_is_stale(number)
    server.token("a `quoted` name", "viewer")
    user = visit("production/audit", viewport=PHONE)
    user.row("protection.bypassed").sees("Reason: An `outage`")
    user.row("request.commented").sees(f"Comment: Why `50`? {MARKUP}")
    user.row("request.stale").sees("Cause: ")
    user.row("request.stale").sees("has changed since it was made")
    user.sees("a `quoted` name")
    assert user.page.evaluate(FLAWS) == []


def test_a_webhook_is_made_followed_retried_and_removed(receiver, server, visit):
    server.publish(SHOP)
    user = visit("production/webhooks", viewport=PHONE)
    user.sees("No webhooks yet")
    user.press("New webhook")
    user.dialog.fill("Address", "not an address")
    user.dialog.field("All, including later ones").uncheck()
    user.dialog.field("production").check()
    user.dialog.press("Create webhook")
    expect(user.dialog.area.get_by_role("alert")).to_be_visible()
    assert user.page.evaluate(FLAWS) == []
    user.dialog.fill("Address", receiver.url)
    user.dialog.press("Create webhook")
    secret = user.dialog.field("Secret").input_value()
    user.confirm("Done")
    expect(user.page.locator("dialog")).to_have_count(0)
    assert secret not in user.page.content()
    user.row(receiver.url).sees("production")
    assert user.page.evaluate(FLAWS) == []

    receiver.statuses = [500]
    user.follow(receiver.url)
    change(server, "POST", "flags/offline_mode/kill")
    delivery = user.row("change.published")
    delivery.sees("answered 500")
    delivery.sees("Delivered")
    assert user.page.evaluate(FLAWS) == []
    delivery.area.get_by_role("button", name="Send again").click()
    last = receiver.received(3)[-1]
    assert Webhook(secret).verify(last.body, last.headers)["data"]["killed"] == ["offline_mode"]

    user.follow("Webhooks")
    user.press(f"Remove {receiver.url}")
    user.dialog.sees("except news of bypasses")
    user.confirm("Remove")
    user.sees("No webhooks yet")
    assert server.call("GET", WEBHOOKS)["webhooks"] == []


def test_a_limited_admin_adds_a_slack_webhook_whose_address_is_not_shown_whole(receiver, server, visit):
    user = visit("staging/webhooks", token=server.token("lead", "admin", ["staging"]))
    user.press("New webhook")
    user.dialog.fill("Address", f"{receiver.url}/T01/B02/the-secret-part")
    user.dialog.pick("Slack")
    expect(user.dialog.area.get_by_role("checkbox")).to_have_count(1)
    user.dialog.field("staging").check()
    user.dialog.press("Create webhook")
    user.confirm("Done")
    user.row("Slack").sees("…part")
    assert "the-secret" not in user.page.content()
    server.publish(SHOP, "staging")
    assert "blocks" in receiver.received()[0].json
