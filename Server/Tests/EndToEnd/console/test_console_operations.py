"""Maintenance, versions, trying a user and the history."""

from console_user import SHOP, change, entry
from harness import PRODUCTION
from playwright.sync_api import expect


def test_maintenance_keeps_other_languages_and_warns_of_a_past_end(server, visit):
    value = {"enabled": False, "endsAt": "2020-01-01T00:00:00Z", "message": {"en": "Soon.", "es": "Pronto."}, "x": 1}
    server.publish({"flags": [{"flag": "app_maintenance", "value": value}]})
    user = visit("production/status")
    form = user.part("Maintenance", "region")
    form.area.get_by_role("switch", name="Maintenance mode").check()
    form.sees("The end time has passed")
    form.fill("Ends by itself at", "2099-02-01T04:00")
    form.fill("Message (en)", "Back at four.")
    form.press("Add a language")
    user.dialog.fill("Language code", "PT_BR")
    user.dialog.fill("Message", "Logo.")
    user.confirm("Add")
    form.publish()
    message = {"en": "Back at four.", "es": "Pronto.", "pt-BR": "Logo."}
    changed = {"enabled": True, "endsAt": "2099-02-01T03:00:00Z", "message": message}
    assert entry(server, "app_maintenance")["value"] == value | changed
    user.follow("Flags")
    user.sees("Maintenance is on")


def test_a_language_that_was_added_while_its_dialog_was_open_is_not_overwritten(server, visit):
    server.set("app_maintenance", {"enabled": True, "message": {"en": "Soon."}})
    user = visit("production/status")
    form = user.part("Maintenance", "region")
    form.press("Add a language")
    user.dialog.fill("Language code", "es")
    user.dialog.fill("Message", "Mine")
    server.set("app_maintenance", {"enabled": True, "message": {"en": "Soon.", "es": "Theirs"}})
    expect(form.field("Message (es)")).to_have_value("Theirs")
    user.dialog.press("Add")
    user.dialog.sees("There is already a message in that language")
    user.confirm("Cancel")
    expect(form.field("Message (es)")).to_have_value("Theirs")


def test_a_language_is_added_to_a_message_that_changed_while_its_dialog_was_open(server, visit):
    server.set("app_maintenance", {"enabled": True, "message": "Back at four."})
    user = visit("production/status")
    form = user.part("Maintenance", "region")
    form.press("Add a language")
    user.dialog.fill("Language code", "es")
    user.dialog.fill("Message", "Pronto.")
    server.set("app_maintenance", {"enabled": True, "message": "Back at six."})
    expect(form.field("Message")).to_have_value("Back at six.")
    user.confirm("Add")
    form.publish()
    assert entry(server, "app_maintenance")["value"]["message"] == {"en": "Back at six.", "es": "Pronto."}


def test_both_flags_are_made_on_first_use(server, visit):
    user = visit("production/status")
    maintenance, versions = user.part("Maintenance", "region"), user.part("App versions", "region")
    switch = maintenance.area.get_by_role("switch", name="Maintenance mode")
    switch.check()
    switch.uncheck()
    maintenance.sees("No changes")
    switch.check()

    versions.fill("Minimum version", "2.10")
    versions.fill("Blocked versions", "2,11")
    versions.sees("A version has dots, not commas")
    versions.fill("Blocked versions", "2.11, 2.12.1\n")
    versions.press("Review change")
    user.dialog.sees("Minimum version2.10")
    user.confirm()
    maintenance.publish()
    assert server.document()["flags"] == [
        {"flag": "app_update", "value": {"minimumVersion": "2.10", "blockedVersions": ["2.11", "2.12.1"]}},
        {"flag": "app_maintenance", "value": {"enabled": True}},
    ]


def test_the_status_names_whatever_else_decides(server, visit):
    regional = [{"when": [{"after": "2020-01-01"}, {"attribute": "region", "in": "MX"}], "value": {"enabled": True}}]
    flags = [
        {"flag": "app_maintenance", "rules": regional},
        {"flag": "maintenance_mode_enabled", "value": True},
        {"flag": "app_update", "value": {"minimumVersion": "2.0"}, "killed": True},
    ]
    server.publish({"flags": flags})
    user = visit("production/status")
    user.sees("app_maintenance has 1 rule")
    user.sees("maintenance_mode_enabled can turn this on too")
    user.sees("app_update is killed")
    user.follow("app_maintenance")
    expect(user.part("Rule 1").area.get_by_role("switch", name="Maintenance mode")).to_be_checked()


def status(server, at=None, **context):
    return server.request("POST", f"{PRODUCTION}/evaluate", json={"context": context, "at": at}).json()["status"]


def test_maintenance_is_read_as_apps_read_it_and_can_be_scheduled(server, visit):
    value = {"enabled": True, "endsAt": "2020-01-01T00:00:00", "x": 1}
    server.publish({"flags": [{"flag": "app_maintenance", "value": value, "owner": "ops"}]})
    user = visit()
    user.sees("Maintenance is on")
    user.follow("App status")
    form = user.part("Maintenance", "region")
    form.sees("In maintenance")
    form.sees("the banner never goes by itself")

    form.fill("Starts at", "2099-02-01T03:00")
    form.fill("Ends by itself at", "2099-02-01T02:00")
    form.press("Review change")
    expect(form.area.get_by_role("alert")).to_be_focused()
    form.sees("The end must be later than the start")
    form.fill("Ends by itself at", "2099-02-01T04:00")
    form.publish(despite="Unknown member x")
    form.sees("Scheduledfrom 1 Feb 2099, 03:00")
    value["endsAt"] = "2099-02-01T03:00:00Z"
    assert entry(server, "app_maintenance") == {
        "flag": "app_maintenance",
        "owner": "ops",
        "value": {"enabled": False, "x": 1},
        "rules": [{"when": [{"after": "2099-02-01T02:00:00Z"}], "value": value}],
    }
    states = [status(server, f"2099-02-01T{time}:00Z")["state"] for time in ["01:59", "02:00", "03:00"]]
    assert states == ["normal", "maintenance", "normal"]

    form.press("Clear the start time")
    form.publish()
    form.sees("In maintenance")
    assert entry(server, "app_maintenance") == {"flag": "app_maintenance", "value": value, "owner": "ops"}

    server.publish({"flags": [{"flag": "app_maintenance", "value": {"enabled": False}}]})
    form.sees("No maintenance")
    form.area.get_by_role("switch", name="Maintenance mode").check()
    form.fill("Starts at", "2099-02-01T03:00")
    form.press("Review change")
    user.dialog.sees("NowNobody's value changes")
    user.confirm()
    assert entry(server, "app_maintenance")["value"] == {"enabled": False}


def test_each_platform_gets_its_own_minimum_and_store(server, visit):
    apple, google = "https://apps.apple.com/app/id1", "https://play.google.com/store/apps/details?id=app"
    staff = {"when": [{"attribute": "userID", "in": ["qa"]}]}
    server.publish({"flags": [{"flag": "app_update", "value": {"minimumVersion": "2.0"}, "rules": [staff]}]})
    user = visit("production/status")
    form = user.part("App versions", "region")
    form.fill("Store link", apple)
    form.press("Review change")
    expect(form.area.get_by_role("alert")).to_contain_text("Android would get it")
    expect(user.dialog.area).to_have_count(0)
    form.press("Use these for Apple platforms only")
    for platform in ["iOS", "Android"]:
        form.press("Add a platform")
        user.dialog.press(platform)
    form.part("iOS").fill("Minimum version", "3.0")
    android = form.part("Android")
    expect(android.field("Minimum version")).to_have_value("")
    android.fill("Minimum version", "1.5")
    android.fill("Store link", apple)
    android.sees("Android would get it")
    android.fill("Store link", google)
    form.publish()
    form.sees("iOS 3.0+")
    form.sees("Has rules")

    answers = {name: status(server, platform=name, appVersion="1.0") for name in ["ios", "macos", "android", "web"]}
    assert {name: (answer["version"], answer["storeURL"]) for name, answer in answers.items()} == {
        "ios": ("3.0", apple),
        "macos": ("2.0", apple),
        "android": ("1.5", google),
        "web": (None, None),
    }
    assert entry(server, "app_update")["rules"][0] == staff


def test_trying_a_user_shows_the_trace_and_follows_changes(server, visit):
    server.publish(SHOP)
    user = visit("production/flags/new_checkout")
    user.follow("Try")
    user.fill("userID", "u1")
    user.fill("region", "BR")
    answer = user.row("new_checkout")
    answer.sees("Rule 2 (rollout) doesn't match")
    answer.sees('region is "BR"')
    answer.sees("Gets Off")
    user.fill("email", " qa@example.com ")
    answer.sees("Matched rule 1 (staff)")
    answer.sees("Gets On")
    change(server, "POST", "flags/new_checkout/kill")
    answer.sees("Killed, so no rule is tried")
    assert "example.com" not in user.page.url


def test_a_user_can_be_tried_at_another_time(server, visit):
    rules = [{"when": [{"after": "2099-01-01"}, {"attribute": "age", "atLeast": 17.5}], "value": "later"}]
    server.publish({"flags": [{"flag": "f", "value": "now", "rules": rules}]})
    user = visit("production/try/f")
    user.fill("age", "17,5")
    user.fill("At this time", "2099-01-01T00:59")
    user.sees("the time is 2098-12-31T23:59:00Z")
    user.fill("At this time", "2099-01-01T01:00")
    user.sees("Gets “later”")


def test_the_user_who_was_tried_is_forgotten_on_signing_out(server, visit):
    user = visit("production/try")
    user.fill("userID", "u1042")
    user.press("Sign out")
    user.sign_in(server.token("vic", "viewer"))
    expect(user.field("userID")).to_have_value("")


def test_the_history_pages_back_and_grows_live(server, visit):
    for value in range(30):
        change(server, "PUT", f"flags/count?reason=step {value}", json={"value": value})
    user = visit("production/history")
    revisions = user.part("Revisions", "list").area.get_by_role("heading")
    expect(revisions).to_have_count(25)
    user.row("step 29").sees("The value changes from 28 to 29")
    expect(user.row("step 29").area.locator("time")).to_contain_text("CE")
    user.press("Show older")
    expect(revisions).to_have_count(31)
    change(server, "POST", "flags/count/kill")
    expect(revisions).to_have_count(32)
    expect(revisions.first).to_have_text("Flag killed")
