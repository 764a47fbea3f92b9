"""A flag's values keep their shape and their limits, and warnings are confirmed."""

import pytest
from console_user import change, entry
from playwright.sync_api import expect


def test_variants_stand_side_by_side_and_keep_one_shape(server, visit):
    plain = {"title": "Go Pro", "close": True, "price": {"monthly": 5}}
    split = [
        {"name": "a", "value": plain, "weight": 1},
        {"name": "b", "value": {"title": "Save", "price": {"monthly": 4}}, "weight": 1},
    ]
    server.publish({"flags": [{"flag": "paywall", "value": plain, "rules": [{"split": split}]}]})
    user = visit("production/flags/paywall")
    table = user.part("Variants", "table")
    left, right = (table.field(f"title in variant {number}").bounding_box() for number in [1, 2])
    assert left["y"] == right["y"] and left["x"] < right["x"]
    table.sees("Missing")
    table.press("Fill in close in variant 2")
    table.does_not_see("Missing")

    table.press("Add a field to price")
    user.dialog.fill("Name", "yearly")
    user.confirm("Add")
    table.select("Kind of price › yearly", "Number")
    table.fill("price › yearly in variant 2", "40")
    user.part("Default").press("Remove title")
    user.press("Add a variant")
    user.part("Variant 3").fill("Variant", "c")
    user.part("Variant 3").fill("Weight", "2")
    user.press("Review change")
    impact = user.dialog.part("Who is affected", "region")
    impact.sees("100% of users get another value")
    impact.sees('25% gain the variant "b"')
    warnings = user.dialog.part("Warnings", "region")
    warnings.sees("title is gone from the value")
    warnings.sees('move from the variant "a" to "b"')
    user.accept_warnings()
    user.confirm()
    written = entry(server, "paywall")
    values = [written["value"], *(variant["value"] for variant in written["rules"][0]["split"])]
    prices = [(5, 0), (5, 0), (4, 40), (5, 0)]
    assert values == [{"close": True, "price": {"monthly": monthly, "yearly": yearly}} for monthly, yearly in prices]


def test_declared_limits_are_all_that_is_offered(server, visit):
    server.publish({"flags": [{"flag": "colour", "value": "blue"}, {"flag": "size", "value": 20}]})
    user = visit("production/flags/colour")
    user.press("Limit the values")
    user.dialog.fill("Allowed values", "red, green")
    user.confirm("Apply")
    options = user.field("Default").get_by_role("option")
    expect(options).to_have_text(["“blue” (not allowed)", "red", "green", "App default"])
    user.select("Default", "green")
    user.fill("Tags", "checkout, q1")
    user.publish()
    tags = ["checkout", "q1"]
    assert entry(server, "colour") == {"flag": "colour", "value": "green", "allowed": ["red", "green"], "tags": tags}
    expect(user.area.locator(".page-heading .tag")).to_have_text(tags)

    user.open("production/flags/size", "size")
    user.press("Limit the values")
    user.dialog.fill("Minimum", "10")
    user.dialog.fill("Maximum", "5")
    user.dialog.press("Apply")
    user.dialog.sees("The minimum is above the maximum")
    user.dialog.fill("Maximum", "50")
    user.confirm("Apply")
    user.press("Add a rule")
    condition = user.add_condition("Another flag")
    condition.fill("Flag", "colour")
    expect(condition.field("Its value").get_by_role("option")).to_have_text(["red", "green"])
    user.fill("Value", "51")
    user.press("Review change")
    expect(user.field("Value")).to_be_focused()
    user.sees("must be from 10 to 50")
    user.fill("Value", "50")
    user.publish()
    rules = [{"when": [{"flag": "colour", "is": "red"}], "value": 50}]
    assert entry(server, "size") == {"flag": "size", "value": 20, "minimum": 10, "maximum": 50, "rules": rules}


def test_ignoring_case_is_suggested_and_its_warning_must_be_confirmed(server, visit):
    server.publish({"flags": [{"flag": "f", "value": False}]})
    user = visit("production/flags/f")
    user.press("Add a rule")
    condition = user.add_condition("Email")
    condition.fill("Values", "@example.com")
    condition.sees("Recommended for email addresses")
    box = condition.area.get_by_role("checkbox", name="Ignore case")
    expect(box).not_to_be_checked()
    box.check()
    condition.select("Test", "text containing")

    user.press("Review change")
    warnings = user.dialog.part("Warnings", "region")
    warnings.sees("ignoreCase")
    warnings.sees("Fix: ")
    user.dialog.press("Publish to production")
    warnings.sees("Tick this box first")
    assert "rules" not in entry(server, "f")
    user.accept_warnings()

    # Another person's change brings other warnings, for which the tick doesn't count.
    def add_warning(route):
        response = route.fetch()
        body = response.json()
        body["warnings"].append({"severity": "warning", "flag": "f", "message": "something new", "fix": "mend it"})
        route.fulfill(response=response, json=body)

    user.page.route("**/edits?dryRun=true", add_warning, times=1)
    change(server, "PUT", "flags/other", json={"value": 1})
    user.dialog.press("Publish to production")
    warnings.sees("Something new")
    expect(warnings.area.get_by_role("checkbox")).not_to_be_checked()
    user.accept_warnings()
    user.confirm()
    when = [{"attribute": "email", "contains": ["@example.com"], "ignoreCase": True}]
    assert entry(server, "f")["rules"][0]["when"] == when

    condition.select("Test", "a number above")
    condition.fill("Attribute", "age")
    condition.fill("Number", "17")
    user.publish()
    assert entry(server, "f")["rules"][0]["when"] == [{"attribute": "age", "greaterThan": 17}]


@pytest.mark.parametrize("opener", ["Add a condition", "Add a field", "Limit the values"])
def test_a_dialog_does_not_edit_a_flag_that_changed_while_it_was_open(server, visit, opener):
    values = [{"size": size} if opener == "Add a field" else size for size in (1, 2, 3)]
    rules = [{"name": name, "when": [{"percent": 5}], "value": value} for name, value in zip("ab", values)]
    server.publish({"flags": [{"flag": "f", "value": values[2], "rules": rules}]})
    user = visit("production/flags/f")
    user.page.get_by_role("button", name=opener).first.click()
    server.publish({"flags": [{"flag": "f", "value": values[2], "rules": rules[::-1], "owner": "them"}]})
    expect(user.field("Owner")).to_have_value("them")
    if opener == "Add a condition":
        user.dialog.area.get_by_text("Region", exact=True).click()
    else:
        user.dialog.fill(*(("Name", "colour") if opener == "Add a field" else ("Maximum", "9")))
        user.confirm("Add" if opener == "Add a field" else "Apply")
    expect(user.toast).to_contain_text("Somebody changed this meanwhile")
    user.sees("No changes")
