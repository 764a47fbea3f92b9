"""Private segments, server-only flags and private notes."""

import pytest
from console_user import CHECKOUT, FLAWS, PHONE, SHOP, change, entry, latest
from harness import CLIENT
from playwright.sync_api import expect

ANN = "ann@testers.example"
BETA = [{"when": [{"attribute": "email", "in": [ANN]}]}]
PREVIEW = {"flag": "preview", "value": False, "rules": [{"when": [{"segment": "beta"}], "value": True}]}
FRAUD = {"flag": "fraud_limit", "serverOnly": True, "value": 900}
PUBLIC = {"segments": SHOP["segments"] | {"beta": BETA}, "flags": [*SHOP["flags"], PREVIEW]}
PRIVATE = PUBLIC | {"private": {"segments": ["beta"]}}


def download(server):
    return server.request("GET", "/v1/flags", CLIENT).text


def switch(part, name):
    return part.area.get_by_role("switch", name=name)


def private_segments(server):
    return server.document().get("private", {}).get("segments", [])


def confirm_exposure(user, text, label="Publish to production"):
    """The review must name what becomes public, and publish nothing until that is confirmed."""
    user.dialog.part("Made public", "region").sees(text)
    user.dialog.press(label)
    user.dialog.sees("Tick this box first")
    box = user.dialog.field("I want to make this public")
    expect(box).to_be_focused()
    user.page.keyboard.press("Space")
    user.confirm(label)


def test_pasted_addresses_are_offered_privacy_and_are_never_public(server, visit):
    server.publish(SHOP)
    user = visit("production/segments", viewport=PHONE)
    user.press("New segment")
    user.dialog.fill("Name", "beta")
    user.confirm("Continue")
    condition = user.add_condition("Email")
    privacy = user.part("Privacy", "region")
    condition.fill("Values", "@testers.example")
    privacy.does_not_see("These look like")
    condition.select("Test", "one of")
    condition.fill("Values", f"{ANN}\nbo@testers.example")
    privacy.sees("These look like email addresses")
    assert user.page.evaluate(FLAWS) == []
    switch(user, "Private").check()
    privacy.sees("can still ask")

    user.page.reload()
    expect(switch(user, "Private")).to_be_checked()
    user.press("Review change")
    user.dialog.sees("nobody is a member of it")
    user.confirm()
    assert (server.document()["revision"], private_segments(server)) == (3, ["beta"])
    assert ANN not in download(server)
    user.sees("This segment is private")
    user.sees("No changes")
    user.open("production/segments", "Segments")
    user.row("beta").sees("Private")
    user.row("staff").does_not_see("Private")


@pytest.mark.parametrize(
    ("attribute", "items", "kind"),
    [
        ("userID", [7], "IDs"),
        ("account_id", ["acme"], "IDs"),
        ("member", ["5f0c6a1e-8d52-4b1b-9d0e-3c1a2b4d5e6f", "1234567"], "IDs"),
        ("contact", ["x", ANN], "email addresses"),
        ("paid", ["yes"], None),
        ("build", ["120034"], None),
        ("appID", ["com.example.app"], None),
    ],
)
def test_which_lists_seem_to_name_people(server, visit, attribute, items, kind):
    server.publish({"segments": {"some": [{"when": [{"attribute": attribute, "in": items}]}]}, "flags": []})
    suggestion = (
        visit("production/segments/some").part("Privacy", "region").area.get_by_role("status", include_hidden=True)
    )
    if kind:
        expect(suggestion).to_contain_text(f"These look like {kind}")
    else:
        expect(suggestion).to_be_empty()


def test_an_import_and_a_review_offer_to_make_a_list_of_people_private(server, visit, tmp_path):
    server.publish(PUBLIC)
    user = visit("production/segments/beta")
    file = tmp_path / "testers.csv"
    file.write_text("email\n" + "\n".join(f"user{number}@testers.example" for number in range(3000)))
    user.press("Import CSV")
    user.dialog.field("File").set_input_files(file)
    user.dialog.sees("These look like email addresses")
    user.dialog.area.get_by_role("checkbox", name="Make this segment private").check()
    user.confirm("Import")
    expect(switch(user, "Private")).to_be_checked()

    switch(user, "Private").uncheck()
    user.press("Review change")
    user.dialog.press("Make it private")
    user.dialog.sees("nobody is a member of it")
    user.dialog.does_not_see("These look like")
    user.confirm()
    assert (server.document()["revision"], private_segments(server)) == (3, ["beta"])
    assert "testers.example" not in download(server)

    user.open("production/flags/offline_mode", "offline_mode")
    user.press("Add a rule")
    user.add_condition("User ID").fill("Values", "u1, u2")
    user.press("Review change")
    user.dialog.sees("put them in a private segment")


def test_a_segment_is_made_private_and_then_public_only_on_purpose(server, visit):
    server.publish(PUBLIC)
    user = visit("production/segments/beta")
    switch(user, "Private").check()
    user.publish()
    assert ANN not in download(server)
    user.fill("Values", f"{ANN}, bo@testers.example")
    user.publish()
    assert "testers.example" not in download(server)

    user.press("Make public")
    confirm_exposure(user, "The segment beta")
    assert ANN in download(server)
    expect(switch(user, "Private")).not_to_be_checked()
    user.sees("No changes")


def test_a_draft_of_a_private_segment_stays_private_whatever_others_do(server, visit):
    server.publish(PRIVATE | {"flags": []})
    user = visit("production/segments/beta")
    user.fill("Values", "bo@testers.example")
    change(server, "DELETE", "segments/beta")
    user.press("Keep my draft")
    user.publish()
    assert private_segments(server) == ["beta"]

    user.fill("Values", "cy@testers.example")
    change(server, "POST", "edits?force=true", json={"edit": "privacy", "segment": "beta", "private": False})
    expect(switch(user, "Private")).to_be_checked()
    user.publish()
    assert private_segments(server) == ["beta"]
    assert "testers.example" not in download(server)


def test_nothing_private_is_sent_to_an_older_instance(server, visit):
    server.publish(PUBLIC)
    user = visit("production/segments/beta")
    user.fill("Values", "bo@testers.example")
    switch(user, "Private").check()
    user.page.route("**/edits?*", lambda route: route.fulfill(status=404, json={"message": "there is no such route"}))
    user.press("Review change")
    user.dialog.sees("too old to keep a segment private")
    user.open("production/flags/page_size", "page_size")
    switch(user, "Server only").check()
    user.press("Review change")
    user.dialog.sees("too old to keep a flag from apps")
    assert latest(server)["revision"] == 2


def test_a_flag_is_server_only_from_its_first_revision(server, visit):
    server.publish({"flags": {"page_size": 20}})
    user = visit()
    user.press("New flag")
    user.dialog.fill("Key", "fraud_limit")
    user.dialog.select("Type", "Whole number")
    switch(user.dialog, "Server only").check()
    user.confirm("Continue")
    user.fill("Default", "900")
    user.publish()
    assert entry(server, "fraud_limit") == FRAUD
    assert "fraud_limit" not in download(server)
    user.follow("Flags")
    user.row("fraud_limit").sees("Server only")

    user.follow("fraud_limit")
    switch(user, "Server only").uncheck()
    user.press("Review change")
    confirm_exposure(user, "fraud_limit")
    assert entry(server, "fraud_limit") == {"flag": "fraud_limit", "value": 900}


def test_forms_and_kept_drafts_leave_a_flag_server_only(server, visit):
    short = {"flag": "short", "enabled": True, "rolloutPercentage": 10}
    server.publish({"flags": [short, short | {"flag": "hidden", "serverOnly": True}]})
    user = visit("production/flags/hidden")
    user.press("Switch to rules")
    user.fill("Rollout slider", "50")
    user.publish()
    assert entry(server, "hidden")["serverOnly"] is True

    # A draft in another form than the published entry is not merged with it member by member.
    user.open("production/flags/short", "short")
    user.press("Switch to rules")
    user.fill("Rollout slider", "50")
    change(server, "PUT", "flags/short/entry", json=short | {"serverOnly": True})
    user.press("Keep my draft")
    expect(switch(user, "Server only")).to_be_checked()
    user.publish()
    assert entry(server, "short")["serverOnly"] is True


def test_notes_are_kept_from_apps_by_a_switch(server, visit):
    server.publish(SHOP)
    user = visit("production/settings")
    switch(user, "Private notes").click()
    user.confirm("Cancel")
    expect(switch(user, "Private notes")).not_to_be_checked()
    expect(switch(user, "Private notes")).to_be_focused()
    user.page.keyboard.press("Space")
    user.confirm()
    expect(switch(user, "Private notes")).to_be_checked()
    assert CHECKOUT["description"] not in download(server)

    viewer = visit("production/settings", token=server.token("support", "viewer"))
    viewer.sees("Private notes: on")
    expect(viewer.area.get_by_role("switch")).to_have_count(0)

    switch(user, "Private notes").click()
    confirm_exposure(user, "tags")
    assert CHECKOUT["description"] in download(server)


def test_a_rollback_that_makes_something_public_has_to_be_confirmed(server, visit):
    server.publish(PUBLIC)
    server.publish(PRIVATE)
    user = visit("production/history", viewport=PHONE)
    forced = []
    user.page.on("request", lambda request: "force" in request.url and forced.append("dryRun" in request.url))
    user.press("Roll back to 2")
    user.dialog.sees("This makes public")
    assert user.page.evaluate(FLAWS) == []
    assert forced == [True]
    confirm_exposure(user, "The segment beta")
    assert forced == [True, False]
    assert ANN in download(server)


def test_a_promotion_that_shows_apps_a_server_only_segment_has_to_be_confirmed(server, visit):
    server.publish({"segments": {"beta": BETA}, "flags": [PREVIEW | {"flag": "fraud_check", "serverOnly": True}]})
    server.publish({"segments": {"beta": BETA}, "flags": [PREVIEW, FRAUD]}, "staging")
    user = visit("staging/flags/preview")
    user.press("Promote")
    user.dialog.press("Review change")
    confirm_exposure(user, "beta")

    user.open("staging/flags/fraud_limit", "fraud_limit")
    user.press("Promote")
    user.dialog.press("Review change")
    user.confirm()
    assert ANN in download(server) and "fraud" not in download(server)
    assert entry(server, "fraud_limit") == FRAUD

    server.publish({"flags": [FRAUD | {"serverOnly": False}]}, "staging", force="true")
    user.open("staging/compare?from=staging&to=production", "Compare")
    user.row("fraud_limit").sees("Promoting leaves it server-only in production")
    expect(user.field("Tick fraud_limit")).to_have_count(0)
