"""Protected environments: asking for a change, and deciding on it."""

import pytest
from approvals import RAMP, REASON, Team, after, protect
from approvals import change as edit
from console_user import FLAWS, PHONE, SHOP, entry, latest
from harness import PRODUCTION
from playwright.sync_api import expect

RESIZE = edit("set", "page_size", value=50)
MARKUP = "<img src=x onerror=alert(1)> `as typed`"


@pytest.fixture
def team(server):
    return Team(server, SHOP)


def ask(user, number, reason=REASON):
    """Finishes an open review, which must end on the page of a new request."""
    user.dialog.sees("This makes a request")
    user.dialog.fill("Reason", reason)
    user.confirm("Request approval")
    expect(user.page.get_by_role("heading", level=1)).to_have_text(f"Request {number}")
    expect(user.toast).to_have_text(f"Request {number} waits for approval")


def test_an_admin_protects_an_environment(server, visit):
    user = visit("production/settings")
    bar = user.page.get_by_role("banner")
    user.area.get_by_role("switch", name="Protected").click()
    user.confirm("Protect")
    expect(bar).to_contain_text("Protected")
    expect(user.area.get_by_role("switch", name="Protected")).to_be_checked()
    assert server.call("GET", f"{PRODUCTION}/settings") == {"protected": True}

    editor = visit("production/settings", token=server.token("ann", "editor"))
    editor.sees("Protected: on")
    editor.open("staging/flags", "Flags")
    expect(editor.page.get_by_role("banner")).not_to_contain_text("Protected")

    user.area.get_by_role("switch", name="Protected").click()
    user.confirm("Stop protecting")
    expect(bar).not_to_contain_text("Protected")


def test_a_change_is_asked_for_discussed_and_approved(server, team, visit):
    ann = visit("production/flags/page_size", token=team.ann, viewport=PHONE)
    ann.fill("Default", "50")
    ann.press("Review change")
    ann.dialog.press("Request approval")
    ann.dialog.sees("Give a reason first")
    expect(ann.dialog.field("Reason")).to_be_focused()
    ann.dialog.does_not_see("Emergency")
    assert ann.page.evaluate(FLAWS) == []
    ask(ann, 1, MARKUP)
    ann.sees("Another editor has to approve it")
    expect(ann.button("Approve")).to_have_count(0)
    assert entry(server, "page_size")["value"] == 20

    bob = visit(token=team.bob, viewport=PHONE)
    bob.follow("Request 1 by ann")
    bob.sees(MARKUP)
    bob.sees("The value changes from 20 to 50")
    bob.part("Who is affected", "region").sees("100% of users get 50 instead of 20")
    bob.fill("Add a comment", f"Why?\n{MARKUP}")
    bob.press("Comment")
    expect(bob.field("Add a comment")).to_have_value("")
    assert bob.page.evaluate(FLAWS) == []
    ann.fill("Add a comment", "Half typed")
    ann.part("Comments", "region").sees(f"Why?\n{MARKUP}")
    expect(ann.field("Add a comment")).to_have_value("Half typed")

    bob.press("Approve")
    bob.dialog.fill("Comment (optional)", "Fine")
    assert bob.page.evaluate(FLAWS) == []
    bob.confirm("Approve for production")
    expect(bob.toast).to_have_text("Published to production as revision 3")
    assert entry(server, "page_size")["value"] == 50
    expect(bob.page.get_by_role("heading", level=1)).to_be_focused()
    ann.sees("Approved by bob")
    ann.open("production/history", "History")
    ann.row("Flag edited").sees("Approved by bob")
    ann.open("production/flags/page_size", "page_size")
    ann.sees("No changes")


def test_every_kind_of_write_becomes_a_request(server, team, visit):
    team.meanwhile(RESIZE)
    server.publish({"flags": [{"flag": "fresh", "value": True}]}, "staging")
    before = team.revision
    user = visit(token=team.ann)
    ways = [
        ("production/flags", "Flags", ["Revive cloud_sync"]),
        ("production/flags/offline_mode", "offline_mode", ["Remove"]),
        ("production/history", "History", ["Undo page_size in revision 3"]),
        ("production/history", "History", ["Roll back to 1"]),
        ("staging/compare?from=staging&to=production", "Compare", ["Tick all", "Promote from staging to production"]),
    ]
    for number, (route, heading, buttons) in enumerate(ways, 1):
        user.open(route, heading)
        for name in buttons:
            user.press(name)
        ask(user, number)
        assert user.page.url.endswith(f"#/production/requests/{number}")

    user.open("production/segments/staff", "staff")
    user.fill("Values", "@example.org")
    user.press("Review change")
    ask(user, 6)
    user.open("production/segments/staff", "staff")
    user.sees("Request 6 by ann")
    user.does_not_see("Request 5")

    user.open("production/flags", "Flags")
    user.press("New flag")
    user.dialog.fill("Key", "brand_new")
    user.confirm("Continue")
    user.press("Review change")
    ask(user, 7)
    user.open("production/flags/new_checkout?plan=guard", "Start a guarded rollout")
    user.press("Review")
    ask(user, 8)
    user.open("production/flags", "Flags")
    user.does_not_see("Not published yet")
    assert team.revision == before


def test_a_kill_and_a_pause_are_one_step_with_no_reason(server, team, visit):
    team.meanwhile(edit("rollout", "new_checkout", **RAMP))
    user = visit(token=team.ann)
    user.press("Kill offline_mode")
    user.confirm("Kill in production")
    assert entry(server, "offline_mode")["killed"] is True

    user.follow("new_checkout")
    user.press("Pause")
    user.dialog.sees("This needs no approval")
    user.confirm()
    assert (latest(server)["action"], team.listed()) == ("pause", [])
    user.press("Resume")
    ask(user, 1)


def test_a_request_can_wait_for_a_time_and_be_withdrawn(server, team, visit):
    user = visit("production/flags/page_size", token=team.ann, timezone_id="UTC")
    user.fill("Default", "50")
    user.press("Review change")
    user.dialog.fill("Reason", REASON)
    user.dialog.fill("Publish at (optional)", after(days=-1)[:16])
    user.dialog.press("Request approval")
    user.dialog.sees("That time has passed")
    time = after(days=2)[:16]
    user.dialog.fill("Publish at (optional)", time)
    ask(user, 1)
    assert team.show(1)["publishAt"].startswith(time)

    bob = visit("production/requests/1", token=team.bob)
    bob.press("Approve")
    bob.confirm("Approve for production")
    expect(bob.toast).to_contain_text("Approved, to be published on")
    user.sees("It will be published on")
    user.press("Withdraw")
    user.confirm("Withdraw")
    user.sees("Withdrawn by ann")
    assert (team.state(1), entry(server, "page_size")["value"]) == ("rejected", 20)


def test_a_request_that_makes_something_public_is_confirmed_by_both(server, team, visit):
    team.meanwhile({"edit": "privacy", "segment": "staff", "private": True})
    ann = visit("production/segments/staff", token=team.ann)
    ann.press("Make public")
    ann.dialog.field("I want to make this public").check()
    ask(ann, 1)
    bob = visit("production/requests/1", token=team.bob)
    bob.part("Made public", "region").sees("The segment staff")
    bob.press("Approve")
    bob.dialog.press("Approve for production")
    bob.dialog.sees("Tick this box first")
    bob.dialog.field("I want to make this public").check()
    bob.confirm("Approve for production")
    assert "private" not in server.document()


def test_an_admin_bypasses_approval_loudly(server, team, visit):
    user = visit("production/flags/page_size", viewport=PHONE)
    user.fill("Default", "50")
    user.press("Review change")
    user.dialog.area.get_by_role("checkbox", name="Emergency").check()
    expect(user.dialog.field("Publish at (optional)")).to_have_count(0)
    assert user.page.evaluate(FLAWS) == []
    user.dialog.press("Bypass and publish to production")
    user.dialog.fill("Reason", "Outage")
    user.confirm("Bypass and publish to production")
    expect(user.toast).to_have_text("Published to production as revision 3, without approval")
    user.sees("No changes")
    user.follow("History")
    user.row("Flag edited").sees("Approval bypassed")
    user.follow("Request 1")
    user.sees("Nobody approved this")


def test_an_exempt_token_publishes_at_once_and_is_told_so(server, team, visit):
    user = visit("production/flags/page_size", token=team.git)
    user.fill("Default", "50")
    user.press("Review change")
    user.dialog.sees("Your token is exempt")
    user.confirm()
    assert entry(server, "page_size")["value"] == 50


def test_a_change_of_protection_during_a_review_needs_another(server, visit):
    server.publish(SHOP)
    user = visit("production/flags/page_size", token=server.token("ann", "editor"))
    user.fill("Default", "50")
    user.press("Review change")
    user.dialog.sees("from 20 to 50")
    protect(server)
    user.dialog.press("Publish to production")
    user.dialog.sees("This makes a request")
    user.dialog.fill("Reason", REASON)
    protect(server, False)
    user.dialog.press("Request approval")
    expect(user.dialog.button("Publish to production")).to_be_visible()
    assert entry(server, "page_size")["value"] == 20

    # With a reason, the write that was meant to be published is accepted, as a request.
    protect(server)
    user.confirm()
    expect(user.toast).to_have_text("Request 1 waits for approval")
    assert entry(server, "page_size")["value"] == 20


def test_a_stale_request_says_why_and_cannot_be_approved(server, team, visit):
    number = team.ask(RESIZE)
    user = visit(f"production/requests/{number}", token=team.bob)
    user.press("Approve")
    team.meanwhile(edit("set", "page_size", value=30))
    user.dialog.press("Approve for production")
    expect(user.dialog.area.get_by_role("alert")).to_be_visible()
    user.confirm("Cancel")
    user.sees("This request is stale")
    expect(user.button("Approve")).to_have_count(0)
    assert entry(server, "page_size")["value"] == 30


def test_an_approver_sees_kills_warnings_and_the_whole_change(server, team, visit):
    revival = team.ask(edit("revive", "cloud_sync"))
    large = team.ask(edit("set", "notice", value="a" * 3000 + "the end"))
    doubtful = team.ask(edit("set", "page_size", value=2**40))
    user = visit(f"production/requests/{revival}", token=team.bob)
    user.sees("This lifts the kill on cloud_sync")
    user.open(f"production/requests/{large}", f"Request {large}")
    user.press("Show all")
    user.sees("the end")
    user.open(f"production/requests/{doubtful}", f"Request {doubtful}")
    user.part("Warnings", "region").sees("needs more than 32 bits")
    user.press("Approve")
    user.dialog.press("Approve for production")
    user.dialog.sees("Tick this box first")
    user.accept_warnings()
    user.confirm("Approve for production")
    assert entry(server, "page_size")["value"] == 2**40


def test_the_list_is_filtered_and_paged_and_a_viewer_only_comments(server, team, visit):
    numbers = [team.ask(edit("set", "page_size", value=value)) for value in range(100, 152)]
    user = visit("production/requests", token=team.bob, viewport=PHONE)
    rows = user.part("Requests", "list").area.get_by_role("listitem")
    expect(rows).to_have_count(50)
    assert user.page.evaluate(FLAWS) == []
    user.press("Show older")
    expect(rows).to_have_count(52)
    rows.last.click()
    user.press("Reject")
    user.dialog.fill("Comment (optional)", "Too many")
    user.confirm("Reject")
    user.sees("Rejected by bob")
    user.sees("Too many")
    user.follow("Requests")
    user.select("Show", "Rejected")
    user.page.reload()
    expect(rows).to_have_count(1)

    viewer = visit(f"production/requests/{numbers[1]}", token=server.token("support", "viewer"))
    viewer.sees("An editor of production has to approve it")
    expect(viewer.page.get_by_role("main").get_by_role("button")).to_have_text(["Comment"])
    viewer.open("production/requests/999", "Request 999")
    viewer.sees("This request is not in production")
