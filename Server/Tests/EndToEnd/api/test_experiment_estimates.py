"""What the fleet's traffic says of an experiment before it starts."""

import math
from statistics import fmean, variance

from harness import PRODUCTION, refusal
from reports import LATER, fleet, report, report_all
from studies import sums


def test_the_events_that_apps_track_are_listed_with_the_weeks_totals(dated_stored, calendar):
    report(dated_stored, events={"old": sums(1), "purchase": sums(100)})
    calendar.advance(days=7)
    report_all(dated_stored, [{"events": {"purchase": sums(x), "crash": sums(0)}} for x in [0, 2.5, 4]])
    report(dated_stored, events={"purchase": {"count": 0, "sum": 1, "squares": 9}}, **LATER)
    assert fleet(dated_stored, "/events") == {
        "deviceDays": 3,
        "events": [
            {"name": "crash", "deviceDays": 0, "sum": 0},
            {"name": "old", "deviceDays": 0, "sum": 0},
            {"name": "purchase", "deviceDays": 2, "sum": 7.5},
        ],
    }


def test_the_estimate_gives_the_devices_and_days_that_an_effect_needs(dated, calendar):
    def estimate(**query):
        return fleet(dated, "/estimate", **{"metric": "purchase", "effect": 50} | query)

    def is_enough(devices):
        """Whether a true difference of half the mean is found 80% of the time."""
        r = devices / 20_000 * (-2 * math.log(0.05) + math.log(1 - 2 * math.log(0.05)))
        multiplier = math.sqrt((1 + 1 / r) * math.log((1 + r) / 0.05**2))
        return math.sqrt(4 * variance(totals * 3) / devices) * (multiplier + 0.8416) <= fmean(totals) / 2

    unknown = estimate()
    assert [unknown[name] for name in ["baseline", "devices", "days"]] == [None] * 3 and "spelling" in unknown["words"]

    # Each day has 40 devices, of which half read the flag. After the first day, 10 of them are new.
    totals = [0] * 30 + [5] * 5 + [15] * 5
    for day in range(3):
        devices = [
            {"events": {"purchase": sums(x)}, "reads": {"paywall": None} if n % 2 else None}
            for n, x in enumerate(totals)
        ]
        report_all(dated, [each | {"firstOfMonth": day == 0 or n < 10} for n, each in enumerate(devices)])
        calendar.advance(days=1)
    found = estimate()
    devices = found["devices"]
    assert found["baseline"] == 2.5 and is_enough(devices) and not is_enough(devices * 0.98)
    assert found["days"] == 1 + math.ceil((devices - 40) / 10) and f"{found['days']} days" in found["words"]
    assert estimate(percent=50)["days"] == estimate(key="paywall")["days"] == 1 + math.ceil((2 * devices - 40) / 10)
    assert estimate(arms=3)["devices"] > devices * 1.5
    assert estimate(conversion="true")["baseline"] == 0.25
    assert estimate(effect=5)["days"] is None and "more than this fleet brings" in estimate(effect=5)["words"]


def test_an_estimate_with_a_missing_or_mistaken_parameter_is_refused_by_name(server):
    assert "metric" in refusal(server.request("GET", f"{PRODUCTION}/fleet/estimate"), 400, "bad_request")
    wrong = {"effect": [0, -5, "nan", "inf", "big"], "percent": [0, 101], "arms": [1, 11], "conversion": ["maybe"]}
    for name, values in (wrong | {"metric": ["", "é"]}).items():
        for value in values:
            response = server.request("GET", f"{PRODUCTION}/fleet/estimate", params={"metric": "purchase", name: value})
            assert name in refusal(response, 400, "bad_request"), value
