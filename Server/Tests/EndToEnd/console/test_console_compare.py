"""Comparing environments, and promoting from one to another."""

import re

from console_user import CHECKOUT, SHOP, change, entry, latest
from harness import STAGING
from playwright.sync_api import expect

RED = re.compile("production")

# Each flag here means what its namesake in `WRITTEN_ANOTHER_WAY` does.
WRITTEN_ONE_WAY = [
    {"flag": "shorthand", "enabled": True, "regions": ["MX", "ES"], "rolloutPercentage": 25},
    {"flag": "plain", "enabled": True, "tags": ["a", "b"]},
    {"flag": "layout", "value": {"a": 1, "b": 2.0}, "killed": False, "owner": None, "rules": []},
]
WHEN = [{"percent": [0, 25], "salt": "shorthand"}, {"in": ["es", "mx"], "attribute": "region", "not": False}]
WRITTEN_ANOTHER_WAY = [
    {"value": {"b": 2, "a": 1}, "key": "layout"},
    {"flag": "plain", "value": True, "tags": ["b", "a"]},
    {"flag": "shorthand", "value": False, "rules": [{"name": "rollout", "when": WHEN, "value": True}]},
]


def keys(user):
    return user.part("Comparison", "list").area.locator(".subject strong")


def test_differences_are_shown_live_and_several_flags_are_promoted_as_shown(server, visit):
    def flags(**values):
        return [{"flag": key} | members for key, members in values.items()]

    on, killed = {"value": True}, {"value": True, "killed": True}
    staff = [{"when": [{"attribute": "email", "endsWith": "@example.org"}]}]
    staged = flags(fresh=on, big={"value": 2**53 + 1}, halted=killed, paywall={"value": {"close": True, "x": 1}})
    live = flags(old=on, big={"value": 2**53}, halted=on, paywall={"value": {"close": False, "x": 1}})
    for side, percent in [(staged, 50), (live, 25)]:
        rules = [{"when": [{"attribute": "plan", "in": "pro"}], "value": True}]
        side += flags(ruled={"value": False, "rules": [*rules, {"when": [{"percent": percent}], "value": True}]})
        split = [{"name": name, "value": {"off": off}, "weight": 1} for name, off in [("a", 0), ("b", percent)]]
        side += flags(tested={"value": {"off": 0}, "rules": [{"split": split}]})
    server.publish({"segments": {"staff": staff}, "flags": [CHECKOUT, *WRITTEN_ONE_WAY, *staged]}, "staging")
    server.publish({"segments": SHOP["segments"], "flags": [CHECKOUT, *WRITTEN_ANOTHER_WAY, *live]})
    user = visit("staging/compare")
    expect(keys(user)).to_have_text(["big", "fresh", "halted", "new_checkout", "old", "paywall", "ruled", "tested"])
    user.row("old").sees("Only in production")
    user.row("halted").sees("can't be promoted while it is killed in staging")
    user.row("new_checkout").sees("Differs in segment staff")
    user.row("ruled").part("staging").sees("Rule 2: On if the user is within 50%")
    user.row("ruled").does_not_see("Rule 1")
    user.row("tested").part("staging").sees("b › off: 50")
    user.row("tested").part("production").sees("b › off: 25")
    user.row("paywall").part("staging").sees("close: On")
    user.row("paywall").part("production").sees("close: Off")
    expect(user.page.get_by_role("checkbox")).to_have_count(5)
    user.pick("All")
    expect(keys(user)).to_have_count(11)
    expect(keys(user).last).to_have_text("shorthand")
    user.pick("Different")

    user.press("Tick all")
    user.field("Tick big").uncheck()
    user.field("Tick tested").uncheck()
    change(server, "POST", "flags/plain/kill")
    user.row("plain").sees("Promoting doesn't lift the kill in production")
    user.sees("3 flags ticked")
    user.press("Promote from staging to production")
    user.dialog.sees("Promote 3 flags from staging to production?")
    user.dialog.sees("This reaches real users")
    server.call("PUT", f"{STAGING}/flags/fresh", {"value": False})
    change(server, "PUT", "flags/old", json={"value": False})
    before = latest(server)["revision"]
    user.confirm()
    assert (latest(server)["revision"], latest(server)["action"]) == (before + 1, "promote")
    assert [server.values()[key] for key in ["fresh", "paywall", "big"]] == [True, {"close": True, "x": 1}, 2**53]
    expect(keys(user)).to_have_text(["big", "fresh", "halted", "new_checkout", "old", "plain", "tested"])

    user.press("Swap direction")
    user.sees("reverse of the usual direction")
    assert user.page.url.endswith("#/staging/compare?from=production&to=staging")
    user.press("Tick all")
    user.page.route("**/edits?*", lambda route: route.fulfill(status=400, json={"message": "there is no `keys`"}))
    user.press("Promote from production to staging")
    user.dialog.sees("too old to promote several flags at once")


def test_a_flag_is_promoted_onward_from_where_it_is_viewed(server, visit):
    server.publish(SHOP, "staging")
    user = visit("staging/flags/page_size")
    user.press("Promote")
    user.dialog.sees("from staging into production")
    expect(user.dialog.area.locator(".banner")).to_have_class(RED)
    user.dialog.press("Swap direction")
    user.dialog.sees("There is no page_size in production")
    expect(user.dialog.area.locator(".banner")).not_to_have_class(RED)
    user.dialog.press("Swap direction")
    user.dialog.press("Review change")
    user.dialog.sees("Promote page_size from staging to production?")
    expect(user.dialog.area.locator(".banner")).to_have_class(RED)
    user.confirm()
    assert entry(server, "page_size") == {"flag": "page_size", "value": 20}


def test_the_direction_of_a_promotion_is_guessed_from_the_names_of_the_environments(visit):
    user = visit()
    expected = """async ([here, names]) => {
        const { from, to } = (await import("./console/promotion/stages.js")).expectedDirection(here, names);
        return `${from} ${to}`;
    }"""
    for here, names, direction in [
        ("development", "development staging production acme", "development staging"),
        ("production", "development staging production acme", "staging production"),
        ("development", "development staging production qa", "development qa"),
        ("staging-eu", "prod-us prod-eu staging-us staging-eu", "staging-eu prod-eu"),
        ("pre-prod", "live pre-prod dev2", "pre-prod live"),
        ("acme", "production acme", "acme production"),
        ("blue", "blue green", "blue green"),
    ]:
        assert user.page.evaluate(expected, [here, names.split()]) == direction


def test_a_difference_of_privacy_alone_is_shown(server, visit):
    shop = SHOP | {"segments": SHOP["segments"] | {"unused": SHOP["segments"]["staff"]}}
    server.publish(shop, "staging")
    server.publish(shop)
    user = visit("staging/compare")
    user.sees("No flag differs")
    user.does_not_see("Privacy differs")

    server.publish(shop | {"private": {"segments": ["staff", "unused"], "notes": True}})
    user.sees("The segments staff, unused are private in production, and public in staging.")
    user.sees("Descriptions, owners and tags are private in production, and public in staging.")
    expect(keys(user)).to_have_text(["new_checkout"])
    row = user.row("new_checkout")
    row.part("production").sees("staff: private, if email")
    row.part("staging").sees("staff: public, if email")
    expect(row.area.get_by_role("checkbox")).to_have_count(0)


def test_a_segment_says_how_many_of_its_groups_are_not_shown(server, visit):
    groups = [{"when": [{"attribute": "team", "in": [f"t{number}"]}]} for number in range(7)]
    flags = [{"flag": "f", "value": False, "rules": [{"when": [{"segment": "teams"}], "value": True}]}]
    server.publish({"segments": {"teams": groups}, "flags": flags}, "staging")
    server.publish({"segments": {"teams": groups[:5]}, "flags": flags})
    row = visit("staging/compare").row("f")
    row.part("staging").sees("or 2 other groups")
    row.part("production").does_not_see("other group")
