"""Starting a guarded rollout, watching it, and steering it."""

import re

from console_user import FLAWS, TOUCH_PHONE, entry, latest
from playwright.sync_api import expect
from reports import report
from studies import edit, report_clear, report_harm, report_sides, share, start_guarded, stop_by_harm, sums

RESULTS = re.compile("/api/.*/results")
STOP_ENDS = "A guard stopped the rollout of checkout because it did harm. This ends that stop."


def panel_of(user):
    return user.part("Guarded rollout", "region")


def plan(server, key="checkout"):
    """A flag's guard, without the members that the server assigns."""
    return {name: value for name, value in entry(server, key)["guard"].items() if name not in ["id", "since"]}


def test_a_harmful_rollout_is_started_on_a_phone_and_seen_to_stop_itself(server, visit):
    server.set("checkout", False)
    report(server, events={name: sums(1) for name in ["crash", "checkout_failed", "sync_failed"]})
    user = visit("production/flags/checkout", **TOUCH_PHONE)
    user.follow("Start a guarded rollout")
    user.fill("Share of users to start with", "100")
    user.sees("start above 0% and below 100%")
    user.fill("Share of users to start with", "50")
    user.fill("Then rise to", "100, 75")
    user.press("Review")
    expect(user.field("Then rise to")).to_be_focused()
    user.fill("Then rise to", "25, 75%, 100%")
    user.fill("Hold each step for", "6")
    user.select("Unit", "hours")
    user.sees("50% → 75% → 100%, with at least 6 hours at each")
    user.field("crash").uncheck()
    user.press("Review")
    expect(user.area.get_by_role("alert")).to_have_text("Choose from 1 to 8 guards.")
    user.field("crash").check()
    user.fill("Other events", "checkoutFailed")
    user.sees("“checkoutFailed” has never been seen. Did you mean “checkout_failed”?")
    assert user.page.evaluate(FLAWS) == []
    user.fill("Other events", "checkout_failed")
    user.does_not_see("never been seen")
    user.press("Review")
    user.confirm()
    started = {"signals": ["crash", "checkout_failed"], "steps": [50, 75, 100], "hold": 6 * 3600}
    assert (share(server, "checkout"), plan(server)) == (50, started)

    panel = panel_of(user)
    panel.sees("waiting for devices to read the flag")
    expect(panel.area.locator("[aria-current=step]")).to_have_text("50% Now")
    first = entry(server, "checkout")["guard"]["id"]
    report_harm(server, first)
    panel.stands_at("Stopped by its guard")
    panel.sees("crash is worse among the treated")
    panel.part("Guard crash").sees("12 of 12 devices")
    panel.part("Guard crash").sees("Harm")
    assert share(server, "checkout") == 0
    assert user.page.evaluate(FLAWS) == []

    user.follow("Start again")
    user.sees("50% → 75% → 100%, with at least 6 hours at each")
    user.press("Review")
    user.dialog.sees(STOP_ENDS)
    user.confirm()
    panel.part("Guard crash").sees("No devices yet")
    assert (share(server, "checkout"), plan(server)) == (50, started)
    assert entry(server, "checkout")["guard"]["id"] != first


def test_a_guard_takes_over_a_rollout_with_its_share_audience_and_value(server, visit):
    when = [{"attribute": "region", "in": ["MX"]}, {"percent": 30}]
    rules = [{"name": "rollout", "when": when, "value": 2.0}]
    server.publish({"flags": [{"flag": "checkout", "value": 1.5, "rules": rules}]})
    user = visit("production/flags/checkout?plan=guard")
    user.sees("30% → 50% → 100%")
    user.sees("no app has called lastRunCrashed()")
    expect(user.field("Users in the rollout get")).to_have_value("2.0")
    user.area.get_by_role("switch", name="A person confirms each rise").check()
    user.press("Review")
    user.dialog.sees("Its rollout is guarded")
    user.confirm()
    panel_of(user).stands_at("Held: a guard is silent")
    assert entry(server, "checkout")["rules"] == rules
    assert plan(server) == {"signals": ["crash"], "steps": [30, 50, 100], "hold": 86400, "confirm": True}


def test_figures_refresh_without_disturbing_a_form_or_a_dialog_and_never_hold_up_a_kill(server, visit):
    study = start_guarded(server, "checkout", 50)
    user = visit("production/flags/checkout")
    panel = panel_of(user)
    panel.sees("No devices yet")
    user.fill("Owner", "payments")
    button = panel.button("Pause").element_handle()
    report_sides(server, study, 50, (4, 1), (4, 1))
    panel.sees("1 of 4 devices")
    expect(user.field("Owner")).to_be_focused()
    expect(user.field("Owner")).to_have_value("payments")
    assert button.evaluate("button => button.isConnected")

    user.press("Kill checkout")
    user.dialog.fill("Reason (optional)", "to be safe")
    report_sides(server, study, 50, (1, 0), (1, 0))
    panel.sees("1 of 5 devices")
    expect(user.dialog.field("Reason (optional)")).to_be_focused()

    unanswered = []
    user.page.route(RESULTS, lambda route: unanswered.append(route))
    user.waits_until(lambda: unanswered)
    user.confirm("Kill in production")
    user.sees("This flag is killed")
    assert (latest(server)["action"], latest(server)["reason"]) == ("kill", "to be safe")
    unanswered[0].abort()
    panel.sees("The figures could not be updated")


def test_a_pause_and_a_stop_need_no_figures(server, visit):
    start_guarded(server, "checkout", 50)
    user = visit()
    user.row("checkout").sees("50% guarded")
    user.page.route(RESULTS, lambda route: route.abort())
    user.follow("checkout")
    panel = panel_of(user)
    panel.sees("The figures could not be loaded")
    panel.press("Pause")
    user.confirm()
    user.sees("Paused at 50%")
    panel.press("Resume")
    user.confirm()
    assert "paused" not in plan(server)
    stop_by_harm(server, "checkout")
    panel.stands_at("Stopped by its guard")

    panel.press("Remove the guard")
    user.confirm()
    user.sees("Start a guarded rollout")
    assert (share(server, "checkout"), "guard" in entry(server, "checkout")) == (0, False)
    user.open("production/history", "History")
    titles = ["Flag edited", "Rollout stopped by its guard"]
    titles += [f"Guarded rollout {verb}" for verb in ["resumed", "paused", "started"]]
    expect(user.area.get_by_role("heading", level=2)).to_contain_text(titles)
    expect(user.row("Rollout stopped by its guard").area.locator("blockquote code")).to_have_text("crash")


def test_a_rise_takes_only_the_step_that_was_reviewed(server, visit):
    start_guarded(server, "checkout", 5, steps=[25, 50, 75, 100])
    user = visit("production/flags/checkout")
    panel = panel_of(user)
    panel.press("Raise now")
    user.dialog.sees("This doesn't wait for the guards")
    user.dialog.sees("percent 0 to 25")
    edit(server, "advance", "checkout")
    user.dialog.press("Publish to production")
    user.dialog.sees("Somebody changed this while you were reading")
    user.dialog.sees("percent 0 to 50")
    assert share(server, "checkout") == 25
    user.confirm()
    expect(panel.area.locator("[aria-current=step]")).to_have_text("50% Now")

    panel.press("End")
    user.dialog.area.get_by_role("button", name="Stay at 50%").click()
    user.dialog.part("Warnings", "region").sees("This ends its guarded rollout")
    user.accept_warnings()
    user.confirm()
    panel.stands_at("Ended")
    assert (share(server, "checkout"), "guard" in entry(server, "checkout")) == (50, False)


def test_a_person_confirms_a_clear_step_by_keyboard(server, visit):
    report_clear(server, start_guarded(server, "checkout", 50, hold=1, confirm=True))
    user = visit("production/flags/checkout")
    panel = panel_of(user)
    panel.stands_at("Ready to rise")
    panel.button("Confirm the rise").press("Enter")
    user.dialog.sees("percent 0 to 100")
    user.dialog.does_not_see("doesn't wait")
    user.dialog.field("Reason (optional)").press("Enter")
    panel.stands_at("Finished")
    assert share(server, "checkout") == 100


def test_a_draft_keeps_the_guard_and_follows_its_rises_and_its_stop(server, visit):
    study = start_guarded(server, "checkout", 25, steps=[50, 100])
    guard = entry(server, "checkout")["guard"]
    user = visit("production/flags/checkout")
    rule = user.part("Rule 1")
    rule.sees("Guarded")
    for name in ["Remove rule", "Schedule a step"]:
        expect(rule.button(name)).to_have_count(0)
    user.fill("Owner", "payments")
    user.publish()
    assert entry(server, "checkout")["guard"] == guard

    rule.add_condition("Region").fill("Values", "MX")
    edit(server, "advance", "checkout")
    user.press("Keep my draft")
    expect(rule.field("Percentage")).to_have_value("50")
    rule.fill("Percentage", "60")
    report_harm(server, study)
    user.sees("The rollout stays stopped")
    user.press("Keep my draft")
    user.publish()
    kept = entry(server, "checkout")
    assert kept["rules"][0]["when"] == [{"percent": 0}, {"attribute": "region", "in": ["MX"]}]
    assert kept["guard"]["stopped"]["percent"] == 50


def test_a_draft_from_before_the_guard_says_whether_it_would_end_the_stop(server, visit):
    server.publish({"flags": [{"flag": key, "enabled": True, "rolloutPercentage": 50} for key in ["checkout", "sync"]]})
    user = visit("production/flags/checkout")
    user.fill("Owner", "payments")
    start_guarded(server, "checkout", 50)
    stop_by_harm(server, "checkout")
    user.sees("The rollout stays stopped")
    user.press("Keep my draft")
    user.publish()
    assert (share(server, "checkout"), entry(server, "checkout")["owner"]) == (0, "payments")
    assert "stopped" in plan(server)

    user.open("production/flags/sync", "sync")
    user.fill("Percentage", "60")
    start_guarded(server, "sync", 50)
    stop_by_harm(server, "sync")
    user.sees("publishing your draft would end that stop")


def test_a_draft_whose_later_step_would_end_the_stop_says_so(server, visit):
    server.set("checkout", False)
    edit(server, "rollout", "checkout", percent=50, steps=[{"percent": 100, "from": "2099-01-15"}])
    user = visit("production/flags/checkout")
    user.part("Step 1").fill("Percentage", "90")
    start_guarded(server, "checkout", 50)
    stop_by_harm(server, "checkout")
    user.sees("publishing your draft would end that stop")


def test_staying_keeps_the_percentage_of_a_rule_that_has_a_second_one(server, visit):
    rules = [{"name": "rollout", "when": [{"percent": 25}, {"percent": 50, "salt": "half"}], "value": True}]
    guard = {"signals": ["crash"], "steps": [25, 100]}
    server.publish({"flags": [{"flag": "checkout", "value": False, "rules": rules, "guard": guard}]})
    user = visit("production/flags/checkout")
    panel_of(user).press("End")
    user.dialog.area.get_by_role("button", name="Stay at 25%").click()
    user.accept_warnings()
    user.confirm()
    assert entry(server, "checkout") == {"flag": "checkout", "value": False, "rules": rules}


def test_a_changed_plan_keeps_its_first_step_and_staying_follows_a_rise(server, visit):
    start_guarded(server, "checkout", 5, steps=[25, 50, 100])
    edit(server, "advance", "checkout")
    user = visit("production/flags/checkout")
    user.follow("Change the plan")
    user.fill("Hold each step for", "2.5")
    user.sees("with at least 60 hours at each")
    user.press("Review")
    user.confirm()
    assert plan(server) == {"signals": ["crash"], "steps": [5, 25, 50, 100], "hold": 60 * 3600}

    panel_of(user).press("End")
    edit(server, "advance", "checkout")
    expect(user.page.locator("[aria-current=step]")).to_have_text("50% Now")
    user.dialog.area.get_by_role("button", name="Stay at 25%").click()
    user.accept_warnings()
    user.confirm()
    assert (share(server, "checkout"), "guard" in entry(server, "checkout")) == (50, False)


def test_the_results_page_follows_the_document_while_its_figures_fail(server, visit):
    start_guarded(server, "checkout", 50)
    user = visit("production/results/checkout")
    panel = panel_of(user)
    panel.stands_at("Held: a guard is silent")
    user.page.route(RESULTS, lambda route: route.abort())
    stop_by_harm(server, "checkout")
    panel.stands_at("Stopped by its guard")
    user.page.reload()
    expect(panel.button("Remove the guard")).to_be_visible()


def test_undoing_a_stop_says_so_and_a_comparison_goes_by_the_plan(server, visit):
    start_guarded(server, "checkout", 50)
    start_guarded(server, "uploads", 50)
    server.publish({"flags": server.document()["flags"]}, "staging")
    assert server.document("staging")["flags"][1]["guard"]["id"] != entry(server, "uploads")["guard"]["id"]
    stop_by_harm(server, "checkout")
    stop = latest(server)["revision"]
    user = visit("production/compare")
    user.row("checkout").sees("Guard: stopped; watches crash; 50% → 100%; holds for 1 day")
    expect(user.part("Comparison", "list").area.locator(".subject strong")).to_have_text(["checkout"])

    user.open("production/history", "History")
    user.press(f"Undo checkout in revision {stop}")
    user.dialog.sees(STOP_ENDS)
    user.dialog.part("Warnings", "region").sees("This lifts the stop that its guard made")
    user.accept_warnings()
    user.confirm()
    assert share(server, "checkout") == 50
    assert plan(server) == {"signals": ["crash"], "steps": [50, 100], "hold": 86400, "paused": True}
