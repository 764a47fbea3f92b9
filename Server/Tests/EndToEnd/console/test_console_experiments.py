"""Starting an experiment, reading its results, and ending it."""

import re

from console_user import FLAWS, TOUCH_PHONE, entry, latest, stored
from harness import PRODUCTION
from playwright.sync_api import expect
from reports import report_all
from studies import edit, report_arm, results, start_experiment, start_guarded, sums

CONVERSION = [{"name": "purchase", "conversion": True}]


def panel_of(user):
    return user.part("Experiment", "region")


def test_an_experiment_is_planned_on_a_phone_with_an_estimate_from_the_fleet(server, visit):
    server.publish({"flags": [{"flag": "paywall", "value": {"title": "Pro", "price": 2.0}}]})
    report_all(server, [{"events": {"purchase": sums(device % 2)}} for device in range(20)])
    user = visit("production/flags/paywall", **TOUCH_PHONE)
    user.follow("Start an experiment")
    user.press("Review")
    primary = user.part("Primary metric")
    expect(primary.field("Event")).to_be_focused()
    primary.fill("Event", "Purchase")
    primary.sees("Did you mean “purchase”?")
    primary.fill("Event", "purchase")
    user.fill("Share of users", "40")
    user.fill("Smallest change worth finding (%)", "50")
    question = {"metric": "purchase", "conversion": "true", "effect": 50, "percent": 40, "key": "paywall"}
    estimate = server.call("GET", f"{PRODUCTION}/fleet/estimate", **question)
    user.sees(estimate["words"].replace("`", ""))
    user.part("Time needed").sees(f"About {estimate['days']} days")

    user.fill("Name", "control")
    user.sees("Another arm has this name")
    user.fill("Name", "bold")
    user.part("Variant 2").fill("Weight", "3")
    user.part("Variant 2").sees("75%")
    user.fill("title in variant 2", "Go Pro")
    user.pick("Signed-in user")
    user.press("Add a metric")
    other = user.part("Metric 2")
    other.fill("Event", "Order Refunded")
    other.pick("Total")
    other.fill("Cap (optional)", "50")
    other.area.get_by_role("checkbox", name="Lower is better").check()
    assert user.page.evaluate(FLAWS) == []
    user.press("Review")
    user.confirm()
    panel_of(user).stands_at("Too early to tell")
    panel_of(user).sees("each arm needs 25 devices")

    (written,) = stored(server)["flags"]
    (rule,) = written["rules"]
    price = ("decimal", "2.0")
    assert rule["split"] == [
        {"name": "control", "value": {"title": "Pro", "price": price}, "weight": 1},
        {"name": "bold", "value": {"title": "Go Pro", "price": price}, "weight": 3},
    ]
    assert (rule["by"], rule["when"][0]["percent"]) == ("userID", 40)
    refunds = {"name": "Order Refunded", "cap": 50, "lowerIsBetter": True}
    assert written["experiment"]["metrics"] == [*CONVERSION, refunds]


def test_results_arrive_by_themselves_and_the_winner_is_shipped_in_one_edit(server, visit):
    study = start_experiment(server, "paywall", metrics=CONVERSION)
    user = visit("production/flags/paywall", **TOUCH_PHONE)
    panel = panel_of(user)
    panel.stands_at("Too early to tell")
    expect(panel.button("Ship the winner")).to_have_count(0)
    report_arm(server, study, "a", [1] * 25 + [0] * 75)
    report_arm(server, study, "b", [1] * 90 + [0] * 10)
    expect(panel.part("Arm a").area.get_by_role("definition")).to_have_text(["100", "25%"])
    low, high = (
        f"{100 * end:+.3g}" for end in results(server, "paywall")["arms"][1]["metrics"]["purchase"]["interval"]
    )
    figures = ["100", "90%", "+65 pts", f"{low} to {high} pts"]
    expect(panel.part("Arm b").area.get_by_role("definition")).to_have_text(figures)
    panel.stands_at("There is a winner")
    chart = panel.part("The difference over time", "img").area
    expect(chart).to_have_accessible_description(re.compile(r"“b” differs from “a” by \+65 pts on purchase"))
    panel.area.get_by_text("Show as a table").click()
    newest = panel.part("The difference over time", "table").area.get_by_role("row").nth(1)
    expect(newest.get_by_role("cell")).to_have_text(["+65 pts", f"{low} pts", f"{high} pts"])
    assert user.page.evaluate(FLAWS) == []

    panel.press("Ship another arm")
    user.dialog.area.get_by_role("button", name="Not the winner").click()
    user.dialog.sees("“a” has not won this experiment")
    user.dialog.press("Cancel")
    before = latest(server)["revision"]
    panel.press("Ship the winner")
    user.dialog.sees('"b" wins')
    user.dialog.does_not_see("has not won")
    user.confirm()
    panel.stands_at("Shipped “b”")
    assert entry(server, "paywall") == {"flag": "paywall", "value": "b"}
    assert latest(server)["revision"] == before + 1


def test_a_withheld_verdict_names_its_cause_and_shows_no_range(server, visit):
    study = start_experiment(server, "paywall", metrics=CONVERSION)
    report_arm(server, study, "a", [1] * 25 + [0] * 25)
    report_arm(server, study, "b", [1] * 50, mismatch=True)
    user = visit("production/flags/paywall")
    panel = panel_of(user)
    panel.stands_at("Verdict withheld")
    panel.sees("declares the flag with another type")
    expect(panel.part("Arm b").area.get_by_role("term")).to_have_text(["Devices", "Converted"])
    expect(panel.area.get_by_role("img")).to_have_count(0)
    expect(panel.button("Ship the winner")).to_have_count(0)

    panel.press("Stop")
    user.confirm()
    panel.stands_at("Stopped")
    assert entry(server, "paywall") == {"flag": "paywall", "value": "none"}


def test_a_draft_that_is_kept_leaves_a_shipped_arm_shipped(server, visit):
    start_experiment(server, "paywall", percent=20)
    user = visit("production/flags/paywall")
    user.press("Add a rule")
    user.part("Rule 2").add_condition("Region").fill("Values", "MX")
    edit(server, "shipExperiment", "paywall", arm="b")
    user.press("Keep my draft")
    user.publish()
    kept = entry(server, "paywall")
    assert (kept["value"], [rule["when"] for rule in kept["rules"]]) == ("b", [[{"attribute": "region", "in": ["MX"]}]])
    assert results(server, "paywall")["words"].startswith("It ended too early for a verdict")


def test_a_draft_that_is_kept_takes_the_shipped_rule_and_no_other(server, visit):
    staff = {"name": "staff", "when": [{"attribute": "userID", "in": ["u1"]}], "value": "a"}
    server.publish({"flags": [{"flag": "paywall", "value": "none", "rules": [staff]}]})
    start_experiment(server, "paywall")
    running = entry(server, "paywall")
    running["rules"][1]["when"] = [{"attribute": "region", "in": ["US"]}]
    edit(server, "entry", "paywall", entry=running)
    user = visit("production/flags/paywall")
    user.part("Rule 1").add_condition("Region").fill("Values", "MX")
    edit(server, "shipExperiment", "paywall", arm="b")
    edit(server, "rollout", "paywall", percent=5, value="a", guard={"signals": ["crash"]})
    user.sees("5%")
    user.press("Keep my draft")
    user.publish(despite="ends its guarded rollout")
    assert [rule["name"] for rule in entry(server, "paywall")["rules"]] == ["staff", "shipped b"]


def test_a_draft_that_is_kept_loses_no_rule_below_an_ended_experiment(server, visit):
    staff = {"name": "staff", "when": [{"attribute": "userID", "in": ["u1"]}], "value": "a"}
    server.publish({"flags": [{"flag": "paywall", "value": "none", "rules": [staff]}]})
    start_experiment(server, "paywall", percent=20)
    running = entry(server, "paywall")
    running["rules"].append({"name": "rollout", "when": [{"percent": 5}], "value": "c"})
    edit(server, "entry", "paywall", entry=running)
    user = visit("production/flags/paywall")
    user.part("Rule 1").add_condition("Region").fill("Values", "MX")
    edit(server, "stopExperiment", "paywall")
    start_guarded(server, "paywall", 25)
    user.sees("25%")
    user.press("Keep my draft")
    user.publish(despite="counts begin again")
    kept = entry(server, "paywall")
    assert (kept["rules"][1:], "guard" in kept) == (
        [{"name": "rollout", "when": [{"percent": 25}], "value": "c"}],
        True,
    )


def test_the_chart_has_room_for_a_small_win_after_a_wide_start(server, visit):
    study = start_experiment(server, "paywall", metrics=CONVERSION)
    report_arm(server, study, "a", [1] * 25 + [0] * 25)
    report_arm(server, study, "b", [1] * 25 + [0] * 25)
    found = results(server, "paywall")
    found["arms"][1]["metrics"]["purchase"]["history"] = [
        {"time": f"2027-03-0{day}T00:00:00Z", "difference": 0.006, "interval": [0.006 - half, 0.006 + half]}
        for day, half in [(1, 0.3), (2, 0.012), (9, 0.004)]
    ]
    user = visit()
    user.page.route(re.compile("/api/.*/results/paywall"), lambda route: route.fulfill(json=found))
    user.follow("paywall")
    plot = user.page.locator(".plot.intervals")
    heights = [float(point.split(",")[1]) for point in plot.locator(".band").get_attribute("points").split()]
    # The outline goes out along the top and back along the bottom, so its fourth point is the latest lower end.
    assert float(plot.locator("line.zero").get_attribute("y1")) - heights[3] > 5
    assert 0 <= min(heights) and max(heights) <= float(plot.get_attribute("height"))


def test_only_a_change_of_arms_restarts_an_experiment_and_the_review_says_so(server, visit):
    study = start_experiment(server, "paywall", metrics=[{"name": "purchase", "cap": 9.5}], percent=20, by="userID")
    experiment = entry(server, "paywall")["experiment"]
    user = visit("production/flags/paywall")
    user.fill("Owner", "growth")
    user.publish()
    user.follow("Change")
    user.fill("Share of users", "50")
    user.press("Review")
    user.confirm()
    assert entry(server, "paywall")["experiment"] == experiment
    assert entry(server, "paywall")["rules"][0]["when"][0]["percent"] == 50

    user.follow("Change")
    user.press("Add an arm")
    user.part("Arm 3").fill("Name", "c")
    user.part("Arm 3").fill("Value", "b")
    user.press("Review")
    user.dialog.sees("Two of the arms have the same value")
    user.dialog.press("Back")
    user.part("Arm 3").fill("Value", "c")
    user.press("Review")
    user.dialog.part("Warnings", "region").sees("the experiment restarts and its counts begin again")
    user.accept_warnings()
    user.confirm()
    panel_of(user).part("Arm c").sees('33.3% of those taking part get "c"')
    panel_of(user).sees("50% of the users whom its rule reaches take part")
    assert entry(server, "paywall")["experiment"]["id"] != study

    edit(server, "shipExperiment", "paywall", arm="c")
    user.open("production/history", "History")
    titles = ["Experiment shipped", "Experiment changed", "Experiment changed", "Flag edited", "Experiment started"]
    expect(user.area.get_by_role("heading", level=2)).to_contain_text(titles)
