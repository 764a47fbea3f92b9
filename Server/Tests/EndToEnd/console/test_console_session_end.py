"""What is under way when a session ends: kills, pauses, drafts and comments."""

import pytest
from approvals import PLAN, RAMP, Team, after
from approvals import change as edit
from console_user import FLAWS, LINK, PHONE, SHOP, authorize, change, entry, latest
from harness import ADMIN
from identity_provider import ADA, EDDY
from playwright.sync_api import expect

NOT_KILLED = "offline_mode was not killed in production"


@pytest.fixture
def server(company):
    company.publish(SHOP)
    return company


def revoke(server, user):
    for session in server.call("GET", "/api/v1/sessions")["sessions"]:
        server.call("DELETE", f"/api/v1/sessions/{session['id']}")
    user.sees("Your session has ended")


def come_back(user, subject=EDDY):
    authorize(user, subject)
    user.sees_connection("Live")


def test_a_kill_that_meets_an_ended_session_says_so_until_it_is_made(server, arrive):
    user = arrive(EDDY, viewport=PHONE)
    user.press("Kill offline_mode")
    expect(user.dialog.area.get_by_role("listitem")).to_be_visible()
    user.page.context.clear_cookies()
    user.dialog.press("Kill in production")
    user.sees(f"{NOT_KILLED}. Sign in to kill it")
    user.sees(LINK)
    assert user.toast.inner_text() == ""

    come_back(user)
    user.sees(NOT_KILLED)
    assert user.page.evaluate(FLAWS) == []
    assert "killed" not in entry(server, "offline_mode")
    top = user.page.get_by_role("heading", level=1).bounding_box()
    user.press("Kill it now")
    user.confirm("Kill in production")
    assert entry(server, "offline_mode")["killed"] is True
    expect(user.area.get_by_text("is now killed")).to_be_visible()
    expect(user.area.get_by_text(NOT_KILLED)).to_be_hidden()
    assert user.page.get_by_role("heading", level=1).bounding_box() == top
    change(server, "POST", "flags/offline_mode/revive")
    expect(user.area.get_by_text("is now killed")).to_be_hidden()
    expect(user.area.get_by_text(NOT_KILLED)).to_be_hidden()
    user.page.reload()
    user.sees("new_checkout")
    user.does_not_see(NOT_KILLED)


def test_a_kill_whose_dialog_is_open_is_remembered_for_whoever_signs_in(server, arrive):
    user = arrive(EDDY)
    user.press("Kill page_size")
    user.confirm("Cancel")
    user.press("Kill offline_mode")
    revoke(server, user)
    user.sees(NOT_KILLED)
    user.does_not_see("page_size")
    user.sign_in(ADMIN)
    user.open("staging/flags", "Flags")
    user.sees(NOT_KILLED)
    user.follow("Open the flag")
    expect(user.button("Kill it now")).to_be_visible()
    user.press("Dismiss")
    user.page.reload()
    user.sees("Default value")
    user.does_not_see(NOT_KILLED)


def test_somebody_who_is_not_shown_a_kill_can_not_drop_it_by_signing_out(server, arrive):
    user = arrive(EDDY)
    user.press("Kill offline_mode")
    revoke(server, user)
    user.page.evaluate("location.hash = ''")
    user.sign_in(server.token("tester", "editor", ["staging"]))
    user.sees_connection("Live")
    user.does_not_see(NOT_KILLED)
    user.press("Sign out")
    user.sees(NOT_KILLED)


def test_a_kill_that_was_accepted_before_the_session_ended_is_not_called_a_failure(server, arrive):
    user = arrive(EDDY)
    user.press("Kill offline_mode")
    expect(user.dialog.area.get_by_role("listitem")).to_be_visible()
    answers = []
    user.page.route("**/edits?reason=*", lambda route: answers.append((route, route.fetch())))
    user.dialog.press("Kill in production")
    expect(user.button("Revive offline_mode")).to_have_count(1)
    user.waits_until(lambda: answers)
    revoke(server, user)
    user.sees(NOT_KILLED)
    for route, response in answers:
        route.fulfill(response=response)
    user.does_not_see(NOT_KILLED)


@pytest.mark.parametrize("rollout", [RAMP, PLAN], ids=["ramp", "guard"])
def test_a_pause_that_is_interrupted_is_offered_again(server, arrive, rollout):
    change(server, "POST", "edits", json=edit("rollout", "new_checkout", **rollout))
    user = arrive(EDDY, "production/flags/new_checkout")
    user.press("Pause")
    expect(user.dialog.button("Publish to production")).to_be_visible()
    revoke(server, user)
    user.sees("new_checkout was not paused in production")
    come_back(user)
    user.press("Pause it now")
    user.confirm()
    assert latest(server)["action"] == "pause"
    expect(user.area.get_by_text("is now paused")).to_be_visible()


def test_the_time_to_publish_is_kept_with_the_reason(server, arrive):
    Team(server, None)
    user = arrive(EDDY, "production/flags/page_size", timezone_id="UTC")
    time = after(days=2)[:16]
    field = user.dialog.field("Publish at (optional)")
    user.fill("Default", "50")
    user.press("Review change")
    user.dialog.fill("Reason", "For the sale")
    field.fill(time)
    user.confirm("Cancel")
    user.press("Review change")
    expect(field).to_have_value(time)
    revoke(server, user)
    come_back(user)
    user.press("Review change")
    expect(field).to_have_value(time)
    expect(user.dialog.field("Reason")).to_have_value("For the sale")

    user.confirm("Cancel")
    user.page.clock.set_fixed_time(after(days=3))
    user.press("Review change")
    user.dialog.sees("That time has passed")
    user.confirm("Cancel")
    user.press("Discard")
    user.confirm("Discard")
    user.fill("Default", "60")
    user.press("Review change")
    expect(field).to_have_value("")


def test_a_draft_and_a_comment_wait_for_their_owner_and_nobody_else_sees_them(server, arrive):
    request = f"production/requests/{Team(server, None).ask(edit('set', 'offline_mode', value=False))}"
    user = arrive(EDDY, "production/flags/page_size")
    user.fill("Default", "99")
    user.open(request, "Request 1")
    user.fill("Add a comment", "A long objection")
    user.press("Reject")
    user.dialog.fill("Comment (optional)", "Not this week")
    revoke(server, user)
    user.sees("sign in with your account to go on with it")

    come_back(user, ADA)
    expect(user.field("Add a comment")).to_have_value("")
    user.open("production/flags", "Flags")
    user.does_not_see("Not published yet")
    user.follow("page_size")
    expect(user.field("Default")).to_have_value("20")
    user.fill("Default", "7")
    user.press("Sign out")
    user.dialog.sees("1 unpublished draft")
    user.confirm("Sign out")

    come_back(user)
    expect(user.field("Default")).to_have_value("99")
    user.open(request, "Request 1")
    expect(user.field("Add a comment")).to_have_value("A long objection")
    user.press("Comment")
    expect(user.field("Add a comment")).to_have_value("")
    user.page.reload()
    user.part("Comments", "region").sees("A long objection")
    expect(user.field("Add a comment")).to_have_value("")
    user.press("Reject")
    expect(user.dialog.field("Comment (optional)")).to_have_value("Not this week")
