"""What a review and a request's page say of a change: whom it affects, when, and what it does to privacy."""

import pytest
from approvals import Team, after, listing, serving
from approvals import change as edit
from console_user import FLAWS, PHONE, SHOP
from playwright.sync_api import expect

RESIZE = edit("set", "page_size", value=50)
NOBODY = "Nobody's value changes"


@pytest.fixture
def team(server):
    return Team(server, SHOP)


def affected(part):
    return part.part("Who is affected", "region")


def open_request(user, number):
    user.open(f"production/requests/{number}", f"Request {number}")
    user.sees("Made on revision")


def addresses(count):
    return [{"when": [{"attribute": "email", "in": [f"tester{n}@example.org" for n in range(count)]}]}]


def segment(name, items, **members):
    return {"edit": "segment", "name": name, "items": items} | members


@pytest.mark.parametrize(
    ("route", "switch", "effect"),
    [
        ("segments/staff", "Private", "the members of staff don't count as members"),
        ("flags/page_size", "Server only", "Everyone in an app gets the app's own default for page_size"),
    ],
)
def test_making_something_private_says_who_is_affected_in_apps(team, visit, route, switch, effect):
    user = visit(f"production/{route}", token=team.ann, viewport=PHONE)
    user.area.get_by_role("switch", name=switch).check()
    user.press("Review change")
    affected(user.dialog).sees(effect)
    user.dialog.does_not_see(NOBODY)
    user.dialog.fill("Reason", "Privacy")
    if switch == "Server only":
        user.accept_warnings()
    user.confirm("Request approval")
    affected(user).sees(effect)
    user.does_not_see(NOBODY)


def test_making_something_public_says_who_is_affected_and_links_to_the_segment(team, visit):
    hidden = {"flag": "page_size", "value": 20}
    team.meanwhile(
        segment("staff", addresses(3), private=True), edit("entry", "page_size", entry=hidden | {"serverOnly": True})
    )
    user = visit(token=team.bob, viewport=PHONE)
    open_request(user, team.ask(edit("entry", "page_size", entry=hidden), force="true"))
    affected(user).sees("Everyone in an app gets the value of page_size from Wigwag")
    user.does_not_see(NOBODY)
    open_request(user, team.ask({"edit": "privacy", "segment": "staff", "private": False}, force="true"))
    affected(user).sees("the members of staff start to count as members")
    user.does_not_see(NOBODY)
    user.sees("The segment staff will be public")
    user.sees("These look like email addresses")
    assert user.page.evaluate(FLAWS) == []
    user.follow("staff")
    user.sees("This segment is private")


def test_an_approver_is_warned_of_people_in_a_public_list(team, visit):
    team.meanwhile(segment("known", listing(*"abcdefghij")), segment("secret", listing("z"), private=True))
    user = visit(token=team.bob, viewport=PHONE)
    rule = {"flag": "preview", "value": False, "rules": [addresses(2)[0] | {"value": True}]}
    for change, place, kind in [
        (segment("few", addresses(2)), "the public segment few", "email addresses"),
        (segment("many", addresses(3000)), "the public segment many", "email addresses"),
        (segment("known", listing(*"abcdefghijk")), "the public segment known", "IDs"),
        (edit("entry", "preview", entry=rule), "a rule of preview", "email addresses"),
    ]:
        open_request(user, team.ask(change))
        warning = f"This puts a list in {place}.These look like {kind}"
        user.sees(warning)
        user.press("Approve")
        user.dialog.sees(warning)
        user.confirm("Cancel")

    for change, privacy in [
        (segment("secret", addresses(3000), private=True), "secret is private"),
        (segment("fresh", addresses(2), private=True), "fresh will be private"),
        (segment("staff", [{"when": [{"attribute": "region", "in": ["MX"]}]}]), "staff is public"),
    ]:
        open_request(user, team.ask(change))
        user.sees(f"The segment {privacy}")
        user.does_not_see("These look like")


def test_a_list_that_only_server_only_flags_use_is_not_called_public(team, visit):
    fraud = serving({"segment": "risky"}) | {"serverOnly": True}
    team.meanwhile(segment("risky", addresses(2)), edit("entry", "fraud", entry=fraud))
    user = visit(token=team.bob)
    open_request(user, team.ask(segment("risky", addresses(3))))
    user.sees("only your servers get its conditions")
    user.does_not_see("These look like")


def test_a_bypass_is_not_called_a_request_and_its_page_claims_no_impact(team, visit):
    user = visit("production/flags/page_size", viewport=PHONE)
    user.fill("Default", "50")
    user.press("Review change")
    emergency = user.dialog.area.get_by_role("checkbox", name="Emergency")
    emergency.check()
    user.dialog.sees("This is published at once, without approval")
    user.dialog.does_not_see("This makes a request")
    emergency.uncheck()
    user.dialog.sees("This makes a request")
    emergency.check()
    user.dialog.fill("Reason", "Outage")
    user.confirm("Bypass and publish to production")
    open_request(user, 1)
    user.sees("from 20 to 50")
    user.does_not_see("Who is affected")
    user.does_not_see(NOBODY)


def test_a_large_request_is_counted_whole_and_its_last_kill_is_pointed_out(server, visit):
    flags = [{"flag": f"f{n:03}", "value": 1} for n in range(520)]
    team = Team(server, {"flags": [*flags, {"flag": "last", "value": True, "killed": True}]})
    changed = [*(flag | {"value": 2} for flag in flags), {"flag": "last", "value": True}]
    assert team.write("PUT", "document", {"flags": changed}).status_code == 202
    user = visit("production/requests", token=team.bob)
    user.follow("f000, f001, f002 and 518 others")
    user.press("Approve")
    user.dialog.sees("It changes f000, f001, f002 and 518 others")
    user.dialog.sees("This lifts the kill on last")


def test_a_refused_approval_of_a_stale_request_is_not_offered_again(team, visit):
    user = visit(f"production/requests/{team.ask(RESIZE)}", token=team.bob, viewport=PHONE)
    user.press("Approve")
    team.meanwhile(edit("set", "page_size", value=30))
    user.dialog.press("Approve for production")
    user.dialog.sees("The request is stale")
    expect(user.dialog.button("Approve for production")).to_have_count(0)
    user.dialog.does_not_see("Once approved")


@pytest.mark.parametrize("count", [0, 1, 7])
def test_open_requests_that_arrive_late_do_not_move_the_kill_buttons(server, team, visit, count):
    author = server.token("somebody-with-a-very-long-name@a-long-domain.example", "editor")
    for value in range(count):
        team.ask(edit("set", "page_size", value=value), author)
    user = visit("production/segments", token=team.bob, viewport=PHONE)
    held = []
    user.page.route("**/requests?*", lambda route: held.append(route))
    user.open("production/flags", "Flags")
    user.waits_until(lambda: held)
    before = user.button("Kill offline_mode").bounding_box()
    for route in held:
        route.continue_()
    user.sees({0: "No open requests", 1: "Request 1 by somebody", 7: "And 6 more"}[count])
    assert user.button("Kill offline_mode").bounding_box() == before
    assert user.page.evaluate(FLAWS) == []


def test_a_change_that_is_due_later_says_when(team, visit):
    time = after(days=2)[:11] + "09:41"
    user = visit("production/flags/page_size", token=team.ann, timezone_id="UTC", viewport=PHONE)
    user.fill("Default", "50")
    user.press("Review change")
    affected(user.dialog).sees("Now")
    user.dialog.fill("Publish at (optional)", time)
    affected(user.dialog).sees("09:41 UTC")
    user.dialog.fill("Reason", "For the sale")
    user.confirm("Request approval")
    affected(user).sees("09:41 UTC")
    affected(user).does_not_see("Now")
    team.approve(1, state="scheduled")
    user.open("production/flags/page_size", "page_size")
    user.sees("Approved, to be published at")
    user.sees("09:41 UTC")
    assert user.page.evaluate(FLAWS) == []


def test_an_overdue_request_keeps_its_time_and_says_that_it_has_passed(team, visit):
    number = team.ask(RESIZE, publishAt=after(days=2)[:11] + "09:41:00Z")
    user = visit(token=team.bob, timezone_id="UTC", viewport=PHONE)
    user.page.clock.set_fixed_time(after(days=4))
    user.open("production/requests", "Requests")
    user.sees("Was due at")
    user.does_not_see("To be published")
    open_request(user, number)
    user.sees("09:41 UTC, which has passed. Once approved, it is published at once")
