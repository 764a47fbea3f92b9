"""The figures that the fleet's routes and metrics make of reports."""

import json
import re
from urllib.parse import quote

from harness import PRODUCTION, eventually, refusal
from reports import BUILD, LATER, devices_by, fleet, post_report, report, report_all

# Each of these ends a string, a label or a field in SQL, JSON, Prometheus's format or a list with separators.
AWKWARD = ["'); DROP TABLE wigwag_fleet_counts;--", '"} 1', "\\", "\\n", "{a,b}", "NULL", "$1 ? %s", "a|b:c/d", " "]


def ios(version, devices, **more):
    return {"platform": "ios", "version": version, "devices": devices} | more


def gauges(server):
    """Production's fleet gauges, each under its name and the values of its other labels."""

    def complete_scrape():
        """A busy server leaves the gauges out if it can't read the counters within a second."""
        lines = server.request("GET", "/metrics").text.splitlines()
        return "wigwag_fleet_up 1" in lines and lines

    label = r'(\w+)="((?:[^"\\]|\\["\\n])*)"'
    found = {}
    for line in eventually(complete_scrape):
        if line.startswith("wigwag_fleet_"):
            sample = re.fullmatch(rf"wigwag_fleet_(\w+)(?:\{{((?:{label},?)*)\}})? (\d+)", line)
            assert sample, line
            labels = {name: json.loads(f'"{value}"') for name, value in re.findall(label, sample[2] or "")}
            if labels.pop("environment", "production") == "production":
                name = (sample[1], *(labels[name] for name in sorted(labels)))
                assert name not in found, line
                found[name] = int(line.split()[-1])
    return found


def test_every_figure_is_empty_before_any_report(dated):
    dated.set("a", True)
    overview = fleet(dated)
    assert overview.pop("days") == [{"day": day, "devices": 0, "versions": []} for day in days_to_the_first_of_march()]
    assert overview == {
        "day": "2027-03-01",
        "devices": 0,
        "simulated": 0,
        "firstDay": None,
        "lastReportAt": None,
        "monthlyDevices": 0,
        "overflow": 0,
        "versions": [],
        "revisions": [],
        "flags": [{"key": "a", "devices": 0, "mismatches": 0, "lastRead": None, "inDocument": True}],
        "kills": [],
        "months": [],
        "cleanup": {"observedDays": 0, "unread": [], "settled": [], "unknown": []},
    }
    assert fleet(dated, "/usage") == {"days": 0, "lastReportAt": None, "builds": [], "readers": {}}


def days_to_the_first_of_march():
    return ["2027-01-31", *(f"2027-02-{day:02}" for day in range(1, 29)), "2027-03-01"]


def test_devices_are_counted_by_version_revision_and_flag(dated_stored):
    dated_stored.publish({"flags": [{"flag": "unread", "value": 1}, {"flag": "checkout", "value": True}]})
    report_all(
        dated_stored,
        [{"revision": 2, "reads": {"checkout": True}}] * 3
        + [{"revision": 1, "wigwag": "0.1.0", "firstOfMonth": None, "reads": {"another": None}}]
        + [{"revision": 1, "version": "5.1+simulated", "reads": {"checkout": None}, "mismatches": ["checkout"]}] * 2
        + [{"platform": "android", "version": None, "wigwag": None}],
    )
    report(dated_stored, revision=1, reads={"checkout": False}, **LATER)
    overview = fleet(dated_stored)
    assert [overview[name] for name in ["devices", "monthlyDevices", "simulated", "overflow"]] == [7, 6, 2, 0]
    assert (overview["firstDay"], overview["lastReportAt"][:13]) == ("2027-03-01", "2027-03-01T12")
    assert overview["versions"] == [ios("5.4", 4), ios("5.1+simulated", 2), ios(None, 1, platform="android")]
    assert list(devices_by("revision", overview["revisions"]).items()) == [(2, 3), (1, 3), (None, 1)]
    assert overview["flags"] == [
        {"key": "unread", "devices": 0, "mismatches": 0, "lastRead": None, "inDocument": True},
        {"key": "checkout", "devices": 6, "mismatches": 2, "lastRead": "2027-03-01", "inDocument": True},
        {"key": "another", "devices": 1, "mismatches": 0, "lastRead": "2027-03-01", "inDocument": False},
    ]
    one = fleet(dated_stored, "/flags/checkout")
    assert (one["devices"], one["flag"]["devices"], one["flag"]["kill"]) == (7, 6, None)
    assert one["flag"]["versions"] == [ios("5.4", 4, mismatches=0), ios("5.1+simulated", 2, mismatches=2)]
    assert {each.get("value"): each["devices"] for each in one["flag"]["values"]} == {True: 3, None: 2, False: 1}


def test_a_device_counts_under_the_last_version_and_revision_that_it_reported(dated_stored):
    report_all(dated_stored, [{"revision": 1, "reads": {"a": True}}] * 2)
    for _ in range(2):
        report(dated_stored, revision=2, previous=BUILD | {"revision": 1}, **LATER)
    report(dated_stored, version="5.5", revision=3, previous=BUILD | {"revision": 2}, **LATER)
    overview = fleet(dated_stored)
    assert (overview["devices"], overview["monthlyDevices"]) == (2, 2)
    assert devices_by("version", overview["versions"]) == {"5.4": 1, "5.5": 1}
    assert devices_by("revision", overview["revisions"]) == {3: 1, 2: 1}
    assert fleet(dated_stored, "/flags/a")["flag"]["versions"] == [ios("5.4", 2, mismatches=0)]


def test_a_device_counts_under_the_last_value_that_it_read(dated_stored):
    report_all(dated_stored, [{"reads": {"paywall": value}} for value in ["annual"] * 3 + [None, None, True]])
    for change in [["annual", "true"], [None, "annual"], [True, False], [None, False]]:
        report(dated_stored, changes={"paywall": change}, **LATER)
    flag = fleet(dated_stored, "/flags/paywall")["flag"]
    assert (flag["devices"], flag["inDocument"]) == (6, False)
    assert flag["values"] == [
        {"variant": "annual", "devices": 3},
        {"value": False, "devices": 2},
        {"variant": "true", "devices": 1},
    ]


def test_taking_back_what_was_never_reported_gives_no_negative_figure(dated):
    report(dated, reads={"a": True})
    for _ in range(3):
        previous = BUILD | {"version": "1.0", "revision": 7}
        report(dated, previous=previous, changes={"a": [False, True], "b": ["x", "y"]}, **LATER)
    for path in ["", "/flags/a", "/flags/b", "/usage"]:
        assert not re.search(r": ?-\d", json.dumps(fleet(dated, path))), path
    assert gauges(dated)[("devices",)] == 1


def test_devices_are_counted_by_day_and_by_month(dated_stored, calendar):
    report_all(dated_stored, [{"reads": {"a": True}}] * 2)
    calendar.advance(days=29)
    report(dated_stored, version="5.5", firstOfMonth=None)
    earliest = fleet(dated_stored, "/flags/a", day="2027-03-01")
    assert (earliest["day"], earliest["flag"]["devices"], earliest["flag"]["versions"]) == ("2027-03-01", 2, [])
    assert list(devices_by("day", earliest["flag"]["days"])) == days_to_the_first_of_march()
    overview = fleet(dated_stored)
    assert (overview["devices"], overview["monthlyDevices"], overview["firstDay"]) == (1, 2, "2027-03-01")
    assert [each["versions"] for each in overview["days"]] == [[ios("5.4", 2)], *[[]] * 28, [ios("5.5", 1)]]
    assert fleet(dated_stored, "/flags/a")["flag"]["lastRead"] == "2027-03-01"

    calendar.advance(days=33)
    report(dated_stored)
    assert list(devices_by("month", fleet(dated_stored)["months"]).items()) == [
        ("2027-03", 2),
        ("2027-04", 0),
        ("2027-05", 1),
    ]


def test_only_the_last_30_days_can_be_asked_for(dated, calendar):
    for path in ["", "/flags/a"]:
        assert fleet(dated, path, day=calendar.day(-29))["day"] == "2027-01-31"
        for day in [calendar.day(-30), calendar.day(1), "yesterday", "2027-02-30", "2027-03-01T00:00:00Z"]:
            response = dated.request("GET", f"{PRODUCTION}/fleet{path}", params={"day": day})
            assert "day" in refusal(response, 400, "bad_request")
    refusal(dated.request("GET", "/api/v1/environments/none/fleet"), 404, "not_found")


def test_usage_adds_up_a_weeks_builds_and_takes_each_versions_busiest_day(dated_stored, calendar):
    dated_stored.set("a", True)
    old, new = {"version": "5.1", "wigwag": "0.1.0", "reads": {"a": True}}, {"reads": {"a": False}}
    for days, devices in [(1, [old] * 9), (6, [old] * 3 + [new]), (0, [old] + [new] * 2)]:
        report_all(dated_stored, devices)
        calendar.advance(days=days)
    usage = fleet(dated_stored, "/usage")
    assert (usage["days"], usage["lastReportAt"][:10]) == (2, "2027-03-08")
    assert usage["builds"] == [ios("5.1", 4, wigwag="0.1.0"), ios("5.4", 3, wigwag="0.2.0")]
    assert usage["readers"] == {"a": [ios("5.1", 3), ios("5.4", 2)]}


def test_metrics_give_todays_figures_as_gauges(dated, calendar):
    dated.publish({"flags": {"a": True, "b": 1, "unread": 1}})
    report(dated, day=calendar.day(-1), version="4.0")
    dated.call("POST", f"{PRODUCTION}/flags/a/kill")
    report_all(dated, [{"revision": 3, "reads": {"a": False, "made_up": None}, "unknown": ["made_up"]}] * 2)
    report(dated, version="5.1", revision=2, firstOfMonth=None, reads={"a": True, "b": None}, mismatches=["b"])
    post_report(dated, format=2)
    assert gauges(dated) == {
        ("up",): 1,
        ("report_ids",): 4,
        ("devices",): 3,
        ("monthly_devices",): 2,
        ("overflow",): 0,
        ("version_devices", "ios", "5.4"): 2,
        ("version_devices", "ios", "5.1"): 1,
        ("revision_devices", "3"): 2,
        ("revision_devices", "2"): 1,
        ("flag_devices", "a"): 3,
        ("flag_devices", "b"): 1,
        ("flag_mismatches", "b"): 1,
        ("kill_arrived_devices", "a"): 2,
    }
    text = dated.request("GET", "/metrics").text
    for status, count in [(202, 4), (400, 1)]:
        assert f'\nwigwag_requests_total{{route="POST /v1/reports",status="{status}"}} {count}\n' in text


def test_metrics_have_only_the_20_largest_revisions(dated):
    report_all(dated, [{"revision": revision} for revision in [*range(30), *range(20)]])
    assert {name[1] for name in gauges(dated) if name[0] == "revision_devices"} == set(map(str, range(20)))


def test_awkward_text_stays_text(dated_stored):
    keys = [f"k{text}k" for text in AWKWARD]
    dated_stored.publish({"flags": dict.fromkeys(keys, True)})
    pairs = list(zip(AWKWARD, keys, strict=True))
    report_all(dated_stored, [{"version": text, "wigwag": text, "reads": {key: text + "é🔥"}} for text, key in pairs])
    overview = fleet(dated_stored)
    assert devices_by("version", overview["versions"]) == dict.fromkeys(AWKWARD, 1)
    assert devices_by("key", overview["flags"]) == dict.fromkeys(keys, 1)
    assert devices_by("wigwag", fleet(dated_stored, "/usage")["builds"]) == dict.fromkeys(AWKWARD, 1)
    found = gauges(dated_stored)
    for text, key in pairs:
        flag = fleet(dated_stored, f"/flags/{quote(key, safe='')}")["flag"]
        assert flag["values"] == [{"variant": text + "é🔥", "devices": 1}]
        assert flag["versions"] == [ios(text, 1, mismatches=0)]
        assert found["version_devices", "ios", text] == found["flag_devices", key] == 1
