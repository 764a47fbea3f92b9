"""An experiment's figures and verdicts, as JSON and as CSV."""

import codecs
import csv
import io
import math
from statistics import fmean, variance

import pytest
from experimenting import HIGH, LOW, MIDDLE, counts, run
from harness import PRODUCTION, refusal
from reports import LATER, fleet, post_report, report, report_all
from studies import edit, entry, report_arm, results, start_experiment, start_guarded, sums


def interval(arm, control, comparisons=1, has_equal_shares=True):
    """The asymptotic confidence sequence, from each device's own total."""
    alpha, n, m = 0.05 / comparisons, len(arm), len(control)
    welch = variance(arm) / n + variance(control) / m
    pooled = ((n - 1) * variance(arm) + (m - 1) * variance(control)) / (n + m - 2) * (1 / n + 1 / m)
    r = (n + m) / 20_000 * (-2 * math.log(alpha) + math.log(1 - 2 * math.log(alpha)))
    reach = math.sqrt((welch if has_equal_shares else max(welch, pooled)) * (1 + 1 / r) * math.log((1 + r) / alpha**2))
    difference = fmean(arm) - fmean(control)
    return pytest.approx([difference - reach, difference + reach], rel=1e-9)


def start_weighted(server, **weights):
    server.set("paywall", "none")
    arms = [{"name": name, "value": name, "weight": weight} for name, weight in weights.items()]
    edit(server, "startExperiment", "paywall", arms=arms, metrics=["purchase"])
    return entry(server, "paywall")["experiment"]["id"]


def metrics(server, name="purchase", key="paywall", **query):
    return {arm["name"]: arm["metrics"][name] for arm in results(server, key, **query)["arms"]}


def rows(server, path="", **query):
    response = server.request("GET", f"{PRODUCTION}/results{path}", params={"format": "csv"} | query)
    assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert response.content.startswith(codecs.BOM_UTF8) != response.content.isascii()
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline=""), strict=True))


# Figures and verdicts


def test_each_arm_has_its_devices_mean_difference_and_interval(dated_stored):
    a, b = [0.1 + 0.7 * number for number in range(30)] + [0] * 20, [-2.5, 1e-7, 1234.5678] * 10 + [0] * 15
    run(dated_stored, {"a": a, "b": b})
    found, figures = results(dated_stored, "paywall"), metrics(dated_stored)
    assert (found["state"], found["unbalanced"], counts(dated_stored)) == ("running", False, [50, 45])
    assert figures["a"] == {"mean": pytest.approx(fmean(a), rel=1e-12), "nonZero": 30}
    assert figures["b"]["difference"] == pytest.approx(fmean(b) - fmean(a), rel=1e-12)
    assert figures["b"]["interval"] == interval(b, a)


def test_three_arms_share_the_error_rate_and_the_best_of_them_wins(dated):
    best = [total + 5 for total in HIGH]
    run(dated, {"a": LOW, "b": HIGH, "c": best})
    found, figures = results(dated, "paywall"), metrics(dated)
    assert [figures[arm]["interval"] for arm in "bc"] == [interval(own, LOW, comparisons=2) for own in [HIGH, best]]
    assert (found["verdict"], found["winner"], figures["b"]["verdict"]) == ("winner", "c", "better")
    assert found["words"].startswith('"c" wins') and '"b", which may be as good' in found["words"]


@pytest.mark.parametrize("spread_arm", ["large", "small"])
def test_unequal_arms_take_the_larger_of_the_two_errors(dated, spread_arm):
    totals = {"large": LOW * 3, "small": MIDDLE}
    totals[spread_arm] = [500, *totals[spread_arm][1:]]
    study = start_weighted(dated, large=3, small=1)
    for arm, own in totals.items():
        report_arm(dated, study, arm, own)
    found = results(dated, "paywall")
    assert ([arm["share"] for arm in found["arms"]], found["unbalanced"]) == ([0.75, 0.25], False)
    ends = metrics(dated)["small"]["interval"]
    assert ends == interval(totals["small"], totals["large"], has_equal_shares=False)
    assert (ends == interval(totals["small"], totals["large"])) == (spread_arm == "small")


def test_a_devices_later_reports_move_its_one_total(dated):
    study = run(dated, {"a": LOW, "b": MIDDLE})
    for old, new in [(2, 40), (3, 0)]:
        change = {name: sums(new)[name] - sums(old)[name] for name in sums(0)}
        report(dated, studies=[{"id": study, "side": "b", "metrics": {"purchase": change}}], **LATER)
    assert (counts(dated), metrics(dated)["b"]["nonZero"]) == ([30, 30], 29)
    assert metrics(dated)["b"]["interval"] == interval([40, 0, *MIDDLE[2:]], LOW)


def test_it_is_too_early_until_each_arm_has_25_devices_above_zero(dated):
    study = start_experiment(dated, "paywall")
    assert (results(dated, "paywall")["verdict"], counts(dated)) == ("tooEarly", [0, 0])
    report_arm(dated, study, "a", LOW[:24] + [0] * 6)
    report_arm(dated, study, "b", HIGH)
    found = results(dated, "paywall")
    assert (found["verdict"], found["winner"], metrics(dated)["b"]["interval"]) == ("tooEarly", None, None)
    assert found["words"].startswith("Too early") and '"a" has 24' in found["words"]
    report_arm(dated, study, "a", [1])
    assert results(dated, "paywall")["winner"] == "b"


@pytest.mark.parametrize(
    ("b", "lower_is_better", "verdict", "winner"),
    [(MIDDLE, False, "unclear", None), (HIGH, False, "better", "b"), (HIGH, True, "worse", "a")],
)
def test_the_verdict_follows_the_interval(dated, b, lower_is_better, verdict, winner):
    run(dated, {"a": LOW, "b": b}, metrics=[{"name": "purchase", "lowerIsBetter": lower_is_better}])
    found = results(dated, "paywall")
    assert (metrics(dated)["b"]["verdict"], found["winner"]) == (verdict, winner)
    assert found["verdict"] == ("winner" if winner else "noWinner")
    assert (f'"{winner}"' if winner else "No winner") in found["words"].split(".")[0]


def test_the_first_metric_decides_and_the_verdict_names_what_the_winner_costs(dated):
    study = start_experiment(dated, "paywall", metrics=[{"name": "trial", "conversion": True}, "minutes"])
    for arm, trials, minutes in [("a", 25, HIGH), ("b", 115, LOW)]:
        totals = [{"trial": sums(int(n < trials)), "minutes": sums(x)} for n, x in enumerate(minutes * 4)]
        report_all(dated, [{"studies": [{"id": study, "side": arm, "read": True, "metrics": x}]} for x in totals])
    found = results(dated, "paywall")
    assert metrics(dated, "trial")["b"]["interval"] == interval([1] * 115 + [0] * 5, [1] * 25 + [0] * 95)
    assert (found["winner"], metrics(dated, "minutes")["b"]["verdict"]) == ("b", "worse")
    assert "worse on `minutes`" in found["words"]


def test_unbalanced_arms_withhold_the_verdict_and_name_the_likely_cause(dated):
    run(dated, {"a": LOW * 4, "b": HIGH})
    found = results(dated, "paywall")
    assert (found["unbalanced"], found["verdict"], found["winner"]) == (True, "withheld", None)
    assert all(part in found["words"] for part in ['"b" has 30 devices', "about 75", "likely cause"])
    assert metrics(dated)["b"]["verdict"] == "withheld"


def test_type_mismatches_withhold_the_verdict_and_name_the_likely_cause(dated):
    report_arm(dated, run(dated, {"a": LOW, "b": HIGH}), "b", [11, 12], mismatch=True)
    found = results(dated, "paywall")
    assert (found["unbalanced"], found["verdict"], found["winner"]) == (False, "withheld", None)
    assert '2 of the 32 devices in "b"' in found["words"] and "another type" in found["words"]


def test_the_chart_has_the_interval_as_it_stood_after_each_period(dated_stored, calendar):
    study, totals, expected = start_experiment(dated_stored, "paywall"), {"a": [], "b": []}, []
    for a, b in [(LOW[:20], HIGH[:20]), (LOW[:10], HIGH[:10]), (MIDDLE[:10], LOW[:10]), ([0], [0])]:
        for arm, own in {"a": a, "b": b}.items():
            report_arm(dated_stored, study, arm, own)
            totals[arm] += own
        expected.append(interval(totals["b"], totals["a"]))
        calendar.advance(days=1, minutes=1)
    figures = metrics(dated_stored)
    history = figures["b"]["history"]
    assert [point["interval"] for point in history] == expected[1:]
    assert [point["time"][:10] for point in history] == ["2027-03-02", "2027-03-03", "2027-03-04"]
    assert history[-1]["difference"] == figures["b"]["difference"] and "history" not in figures["a"]


def test_a_long_experiments_chart_stays_small_and_ends_with_the_latest_figures(dated, calendar):
    study = run(dated, {"a": LOW, "b": HIGH})
    for _ in range(130):
        calendar.advance(days=1)
        report(dated, studies=[{"id": study, "side": "a", "read": True}])
    figures = metrics(dated)["b"]
    assert 50 <= len(figures["history"]) <= 100
    assert figures["history"][-1]["interval"] == figures["interval"] == interval(HIGH, LOW + [0] * 130)


# Forged reports


def test_a_report_of_what_the_experiment_does_not_have_adds_no_row(dated_stored, sql):
    declared = [{"name": "purchase", "cap": 100}, {"name": "trial", "conversion": True}]
    place = {"id": start_experiment(dated_stored, "paywall", metrics=declared), "side": "a"}
    report(dated_stored)
    empty, whole = sql("SELECT * FROM wigwag_fleet_sums"), {"read": True, "metrics": {"purchase": sums(1)}}
    forged = [whole | {"id": "0123456789abcdef"}, *[whole | {"side": side} for side in ["c", "A", "treated", ""]]]
    forged += [{"percent": 50, "eligible": True, "crashed": True, "failures": ["purchase"]}]
    forged += [{"metrics": {name: sums(x)}} for name, x in [("other", 1), ("purchase", 101), ("trial", 2)]]
    forged += [{"metrics": {"purchase": sums(1) | {"sum": -201}}}]
    report(dated_stored, studies=[place | each for each in forged])
    assert sql("SELECT * FROM wigwag_fleet_sums") == empty
    report(dated_stored, studies=[place | {"read": True, "metrics": {"purchase": sums(100)}}] * 200)
    assert (counts(dated_stored), metrics(dated_stored)["a"]) == ([1, 0], {"mean": 100, "nonZero": 1})


def test_a_report_with_sums_that_no_device_could_have_is_refused_whole(dated):
    place = {"id": start_experiment(dated, "paywall"), "side": "a", "read": True}
    changes = [{"count": 2}, {"count": -(2**63)}, {"count": 0.5}, {"sum": 3e12}, {"sum": "1"}, {"squares": -2e24}]
    changes += [{name: None} for name in sums(1)] + [{"squares": 10**400}]
    wrong = [{"purchase": sums(1) | change} for change in changes] + [{"purchase": 1}, {"é": sums(1)}, ["purchase"]]
    for totals in wrong:
        assert "metrics" in refusal(post_report(dated, studies=[place | {"metrics": totals}]), 400, "bad_request")
        assert "events" in refusal(post_report(dated, studies=[place], events=totals), 400, "bad_request")
    assert (counts(dated), fleet(dated, "/events")) == ([0, 0], {"deviceDays": 0, "events": []})


def test_sums_that_contradict_each_other_still_give_results(dated_stored):
    study = run(dated_stored, {"a": LOW, "b": HIGH})
    for change in [sums(1e12) | {"squares": -1e24}, sums(5e-324), sums(-1e12) | {"count": -1}, sums(1e-160)]:
        totals = {"purchase": change}
        report(dated_stored, studies=[{"id": study, "side": "b", "metrics": totals}], events=totals, **LATER)
        assert all(map(math.isfinite, metrics(dated_stored)["b"]["interval"])), change
        assert fleet(dated_stored, "/estimate", metric="purchase")["words"] and len(rows(dated_stored)) == 2


def test_the_smallest_sums_can_not_keep_other_reports_from_being_stored(dated_stored):
    study = start_experiment(dated_stored, "paywall")
    for total in [5e-324, 1e-160, -0.0, 1e12]:
        report_arm(dated_stored, study, "a", [total])
    assert metrics(dated_stored)["a"] == {"mean": 2.5e11, "nonZero": 3}


def test_made_up_events_are_limited_and_can_not_crowd_out_an_experiments_own(dated):
    start_experiment(dated, "paywall")
    for batch in range(3):
        report(dated, events={f"{batch}-{number}": sums(1) for number in range(500)})
    report(dated, events={"purchase": sums(2), "crash": sums(0)})
    names = {each["name"] for each in fleet(dated, "/events")["events"]}
    # A name that is reported only once can take one of the day's 200 open places, and no other.
    assert {"purchase", "crash"} <= names and len(names) == 200 + 2


# CSV


def test_csv_has_the_same_figures_with_a_row_for_each_arm_and_metric(dated):
    first = run(dated, {"a": HIGH, "b": LOW}, metrics=["purchase", "trial"])
    figures = metrics(dated)["b"]
    edit(dated, "shipExperiment", "paywall", arm="a")
    second = start_experiment(dated, "paywall")
    start_guarded(dated, "checkout", 5)
    assert [row["kind"] for row in rows(dated)] == ["rollout"] * 2 + ["experiment"] * 6
    assert [row["id"] for row in rows(dated, "/paywall")] == [second] * 2 + [first] * 4
    table = {(row["arm"], row["metric"]): row for row in rows(dated, "/paywall", id=first)}
    assert list(table) == [("a", "purchase"), ("a", "trial"), ("b", "purchase"), ("b", "trial")]
    row = table["b", "purchase"]
    assert (row["flag"], row["state"], row["count"], row["verdict"]) == ("paywall", "finished", "30", "worse")
    numbers = [float(row[name]) for name in ["mean", "difference", "low", "high"]]
    assert numbers == [figures["mean"], -40, *figures["interval"]]
    assert (table["a", "purchase"]["difference"], table["b", "trial"]["low"]) == ("", "")


def test_text_in_csv_stays_text(dated_stored):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1"]
    plain = ['say "hi"', "a,b;c", "año 🔥", 'x"\u0301,=1']
    start_experiment(dated_stored, '=cmd|"x",y', formulas + plain, metrics=["-refund, net"])
    table = rows(dated_stored)
    assert [row["arm"] for row in table] == ["'" + name for name in formulas] + plain
    assert {(row["flag"], row["metric"]) for row in table} == {('\'=cmd|"x",y', "'-refund, net")}
