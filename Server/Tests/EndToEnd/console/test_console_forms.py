import pytest
from console_user import SHOP, as_written, entry, latest, stored
from playwright.sync_api import expect


def new_flag(user, key, kind):
    user.press("New flag")
    user.dialog.fill("Key", key)
    user.dialog.select("Type", kind)
    user.confirm("Continue")


def test_every_kind_of_clause_can_be_written(server, visit):
    server.publish(SHOP)
    user = visit()
    new_flag(user, " gift_cards ", "On or off")
    user.press("Add a rule")
    rule = user.part("Rule 1")
    rule.fill("Rule name", "everything")

    region = rule.add_condition("Region")
    region.fill("Values", " MX,\n ES ;BR,, MX\u200b ")
    region.select("Is or is not", "is not")
    rule.add_condition("App version").fill("Version", " 2.10 ")
    rule.add_condition("Segment")
    rule.add_condition("Date and time").fill("Time", "2027-02-01T03:00")
    rule.sees("Europe/Madrid. That is 1 Feb 2027, 02:00 UTC")
    prerequisite = rule.add_condition("Another flag")
    prerequisite.fill("Flag", "page_size")
    prerequisite.fill("Its value", "20")
    percent = rule.add_condition("Percentage")
    percent.fill("Percentage", "12,5 %")
    percent.area.get_by_text("How users are picked").click()
    percent.press("Start above 0%")
    percent.fill("Range starts at", "10")
    percent.fill("Count by attribute", "team")
    percent.fill("Salt", "shared")
    other = rule.add_condition("Other attribute")
    other.fill("Attribute", "spend")
    other.select("Test", "a number above")
    other.fill("Number", "-9,5")

    user.press("Review change")
    user.dialog.sees('Rule added: "everything"')
    assert entry(server, "gift_cards") is None
    user.dialog.fill("Reason (optional)", "launch")
    user.confirm()
    when = [
        {"attribute": "region", "in": ["MX", "ES", "BR"], "not": True},
        {"attribute": "appVersion", "versionAtLeast": "2.10"},
        {"segment": "staff"},
        {"after": "2027-02-01T02:00:00Z"},
        {"flag": "page_size", "is": 20},
        {"percent": [10, 12.5], "by": "team", "salt": "shared"},
        {"attribute": "spend", "greaterThan": -9.5},
    ]
    rules = [{"name": "everything", "when": when, "value": True}]
    assert entry(server, "gift_cards") == {"flag": "gift_cards", "value": False, "rules": rules}
    assert latest(server)["reason"] == "launch"
    user.sees("No changes")


TESTS = [
    ("Values", "a", ["a"], {"in": "one of", "contains": "text containing"}),
    ("Values", "a", ["a"], {"startsWith": "text starting with", "endsWith": "text ending with"}),
    ("Number", "1", 1, {"lessThan": "a number below", "atMost": "a number up to", "equals": "a number equal to"}),
    ("Number", "1", 1, {"atLeast": "a number at least", "greaterThan": "a number above"}),
    ("Version", "1", "1", {"versionLessThan": "a version below", "versionAtMost": "a version up to"}),
    ("Version", "1", "1", {"versionEquals": "a version equal to", "versionAtLeast": "a version at least"}),
    ("Version", "1", "1", {"versionGreaterThan": "a version above"}),
    ("Time", "2099-07-01T02:00", "2099-07-01T00:00:00Z", {"before": "a time before", "after": "a time at or after"}),
]


def test_each_test_of_an_attribute_is_written_under_its_name(server, visit):
    cases = [(label, text, value, *test) for label, text, value, tests in TESTS for test in tests.items()]
    when = [{"attribute": "x", "in": ["old"]}] * len(cases)
    server.publish({"flags": [{"flag": "f", "value": False, "rules": [{"when": when, "value": True}]}]})
    user = visit("production/flags/f")
    for number, (label, text, _, _, words) in enumerate(cases, 1):
        user.part(f"Condition {number}").select("Test", words)
        user.part(f"Condition {number}").fill(label, text)
    user.publish(despite="Nobody matches these together")
    assert entry(server, "f")["rules"][0]["when"] == [{"attribute": "x", name: value} for _, _, value, name, _ in cases]


def test_a_split_of_decimals_writes_whole_numbers_as_decimals(server, visit):
    user = visit()
    new_flag(user, "price", "Decimal number")
    user.fill("Default", "3")
    user.press("Add a rule")
    user.pick("A split")
    user.part("Variant 2").fill("Value", "4,5")
    user.press("Add a variant")
    third = user.part("Variant 3")
    third.fill("Variant", "holdout")
    third.fill("Weight", "100")
    third.field("App default").check()
    third.sees("50%")
    user.publish()
    assert stored(server)["flags"] == as_written("""[{"flag": "price", "type": "number", "value": 3.0, "rules": [
        {"when": [], "split": [{"name": "control", "value": 3.0, "weight": 50},
            {"name": "treatment", "value": 4.5, "weight": 50}, {"name": "holdout", "weight": 100}]}]}]""")


def test_a_structured_value_needs_no_json(server, visit):
    user = visit()
    new_flag(user, "paywall", "Structured value")
    for name in ["title", "__proto__"]:
        user.press("Add a field")
        user.dialog.fill("Name", name)
        user.confirm("Add")
    user.fill("title", 'Say "yes"')
    user.select("Kind of __proto__", "List")
    user.press("Add an item")
    user.select("Kind of Item 1", "Number")
    user.fill("Item 1", "7")
    user.publish()
    assert entry(server, "paywall")["value"] == {"title": 'Say "yes"', "__proto__": [7]}

    user.press("Edit as JSON")
    user.fill("Default as JSON", '{"a": ')
    user.sees("This is not JSON")
    user.fill("Default as JSON", '{"a": 1.50}')
    user.publish(despite="title is gone from the value")
    assert stored(server)["flags"][0]["value"] == as_written('{"a": 1.50}')


def test_what_cannot_be_read_is_named_and_blocks_the_review(server, visit):
    when = [
        {"attribute": "region", "in": ["MX"]},
        {"attribute": "appVersion", "versionAtLeast": "2.0"},
        {"after": "2027-01-01"},
        {"percent": 5},
    ]
    server.publish({"flags": [{"flag": "limit", "value": 1, "rules": [{"when": when, "value": 2}]}]})
    user = visit("production/flags/limit")
    for label, text, cause in [
        ("Default", "1,000", "could mean 1000 or 1.000"),
        ("Default", "1.5", "not a whole number"),
        ("Default", "20 items", "not a number"),
        ("Default", "9223372036854775808", "too large"),
        ("Values", "MX ES", "has a space in it"),
        ("Values", 'MX, "ES', "stray quote"),
        ("Values", " , ", "at least one value"),
        ("Version", "2,4", "numbers joined by dots"),
        ("Time", "2027-03-28T02:30", "The clocks skip that time"),
        ("Percentage", "101", "from 0 to 100"),
    ]:
        field = user.field(label)
        first = field.input_value()
        field.fill(text)
        user.press("Review change")
        expect(field).to_be_focused()
        user.sees(cause)
        expect(user.dialog.area).to_have_count(0)
        field.fill(first)
        expect(user.button("Review change")).to_be_disabled()


def test_an_unfinished_field_moves_with_its_rule(server, visit):
    server.publish(SHOP)
    user = visit("production/flags/new_checkout")
    user.fill("Values", "MX BR")
    user.part("Rule 2").press("Move rule up")
    expect(user.part("Rule 1").field("Values")).to_have_value("MX BR")
    user.fill("Values", '["MX", "BR"]')
    user.part("Rule 2").add_condition("User ID")
    user.press("Review change")
    user.sees("Give at least one value")
    user.part("Rule 2").press("Remove rule")
    user.publish()
    when = [{"attribute": "region", "in": ["MX", "BR"]}, {"percent": 25}]
    assert entry(server, "new_checkout")["rules"] == [{"name": "rollout", "when": when, "value": True}]


@pytest.mark.parametrize(("value", "start"), [(False, "0"), (True, "100")])
def test_a_new_rollout_starts_where_the_flag_is(server, visit, value, start):
    server.publish({"flags": [{"flag": "f", "value": value}]})
    user = visit("production/flags/f")
    user.press("Add a rollout")
    expect(user.field("Rollout slider")).to_have_value(start)
    user.fill("Rollout slider", "30")
    user.publish()
    rules = [{"name": "rollout", "when": [{"percent": 30}], "value": True}]
    assert entry(server, "f") == {"flag": "f", "value": False, "rules": rules}


def test_the_review_shows_warnings_and_refusals(server, visit):
    server.publish(SHOP)
    user = visit("production/flags/offline_mode")
    user.press("Add a rule")
    user.press("Add a rule")
    user.press("Review change")
    user.dialog.sees("The rule is unreachable")
    user.confirm("Cancel")

    user.part("Rule 1").add_condition("Another flag").fill("Flag", "offline_mode")
    user.press("Review change")
    user.dialog.sees("loop")
    expect(user.dialog.button("Publish to production")).to_have_count(0)
    user.confirm("Back")
    expect(user.field("Flag")).to_have_value("offline_mode")


def test_a_segment_is_made_edited_and_removed(server, visit):
    server.publish(SHOP)
    user = visit("production/segments")
    user.row("staff").sees("If email is text ending with @example.com")
    user.press("New segment")
    user.dialog.fill("Name", "testers")
    user.confirm("Continue")
    user.add_condition("User ID").fill("Values", "u1\nu2\t007\r\n")
    user.press("Add a group")
    user.press("Review change")
    user.dialog.sees("Everyone")
    user.confirm("Cancel")
    user.part("Group 2").add_condition("Platform").fill("Values", "macos")
    user.publish()
    assert server.document()["segments"]["testers"] == [
        {"when": [{"attribute": "userID", "in": ["u1", "u2", "007"]}]},
        {"when": [{"attribute": "platform", "in": ["macos"]}]},
    ]
    user.press("Remove")
    user.confirm()
    assert server.document()["segments"] == SHOP["segments"]

    user.follow("staff")
    user.press("Remove")
    user.dialog.sees("Nothing was published")
