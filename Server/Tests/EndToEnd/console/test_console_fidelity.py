"""An edit leaves what it didn't touch as it was written."""

from console_user import as_written, entry, stored
from playwright.sync_api import expect

AWKWARD = r"""{"note": "kept", "ttl": 600,
"segments": {"staff": [{"when": [{"attribute": "userID", "in": [9007199254740993, "Acme, Inc", " x", true]}]}]},
"flags": [
  {"flag": "ratio", "type": "number", "value": 2.0, "offValue": 1e3, "killed": false, "x-ticket": {"id": 1.10},
   "description": "  two\r\nlines ", "expires": "2099-03-01T12:00:00+09:00", "owner": "old", "rules": [
    {"name": null, "when": [
      {"attribute": "plan", "in": "pro", "not": false},
      {"attribute": "spend", "atLeast": 10.50},
      {"after": "2020-01-01T00:00:00.250-05:00"},
      {"percent": [10.0, 20.25], "salt": "shared", "by": "team"}], "value": 3.0},
    {"salt": "s", "by": "team", "split": [{"name": "a", "value": 0.10, "weight": 1}, {"name": "b", "weight": 2}]}]},
  {"key": "big", "value": 9007199254740993, "owner": "old"},
  {"flag": "short", "enabled": true, "rolloutPercentage": 12.50, "regions": [], "minAppVersion": "1.0", "owner": "old"},
  {"flag": "tree", "value": {"2": null, "1": [1.0, {"constructor": ""}]}, "owner": "old"},
  {"flag": "plain", "value": 2, "owner": "old"}
]}"""
KEYS = ["ratio", "big", "short", "tree", "plain"]


def test_opening_changes_nothing_and_an_edit_changes_only_itself(server, visit):
    server.publish(AWKWARD)
    expected = stored(server)
    assert expected["flags"] == as_written(AWKWARD)["flags"]
    user = visit()
    for key, item in zip(KEYS, expected["flags"], strict=True):
        user.open(f"production/flags/{key}", key)
        for field in user.area.locator("input:not([type]):visible, textarea:visible").all():
            first = field.input_value()
            field.fill("1")
            field.fill(first)
        expect(user.button("Review change")).to_be_disabled()
        user.fill("Owner", "new")
        user.publish()
        item["owner"] = "new"
        expected["revision"] += 1
        assert stored(server) == expected


def test_adding_to_a_list_keeps_its_items(server, visit):
    server.publish(AWKWARD)
    user = visit("production/segments/staff")
    user.fill("Values", user.field("Values").input_value() + ", 42, “a; b”")
    user.publish(despite='"a; b" is one item')
    listed = stored(server)["segments"]["staff"][0]["when"][0]["in"]
    assert listed == [9007199254740993, "Acme, Inc", " x", True, "42", "a; b"]


def test_the_slider_moves_only_the_upper_bound(server, visit):
    narrowing = {"attribute": "region", "in": ["MX"]}
    rules = [
        {"when": [narrowing, {"percent": 25, "salt": "s", "by": "team"}], "value": True},
        {"when": [{"percent": [50, 60], "salt": "s"}], "value": True},
    ]
    server.publish({"flags": [{"flag": "f", "value": False, "rules": rules}]})
    user = visit("production/flags/f")
    user.part("Rule 1").fill("Rollout slider", "1")
    user.part("Rule 2").fill("Rollout slider", "70")
    user.publish()
    rules[0]["when"][1]["percent"] = [0, 1]
    rules[1]["when"][0]["percent"] = [50, 70]
    assert entry(server, "f")["rules"] == rules

    user.part("Rule 1").fill("Percentage", "0,5")
    user.publish()
    assert entry(server, "f")["rules"][0]["when"] == [narrowing, {"percent": [0, 0.5], "salt": "s", "by": "team"}]


def test_switching_a_split_away_and_back_keeps_it(server, visit):
    server.publish(AWKWARD)
    user = visit("production/flags/ratio")
    user.part("Rule 2").pick("One value")
    expect(user.button("Review change")).to_be_enabled()
    user.part("Rule 2").pick("A split")
    expect(user.button("Review change")).to_be_disabled()


def test_shorthand_stays_shorthand_until_it_is_switched(server, visit):
    short = {"flag": "f", "enabled": True, "rolloutPercentage": 10, "regions": ["MX"], "cohorts": []}
    server.publish({"flags": [short]})
    user = visit("production/flags/f")
    user.fill("Rollout slider", "40")
    user.publish()
    assert entry(server, "f") == short | {"rolloutPercentage": 40}

    def answers():
        contexts = [{"userID": f"u{number}", "region": region} for number in range(20) for region in ["MX", "BR"]]
        path = "/ofrep/v1/evaluate/flags/f?environment=production"
        return [server.request("POST", path, json={"context": context}).json()["value"] for context in contexts]

    before = answers()
    user.press("Switch to rules")
    user.publish()
    assert "enabled" not in entry(server, "f")
    assert answers() == before and set(before) == {True, False}


def test_a_repeated_member_is_read_as_apps_read_it(server, visit):
    server.publish("""{"flags": [{"flag": "f", "killed": true, "value": 1, "killed": false, "value": 2},
        {"flag": "g", "killed": true, "value": 1, "killed": false}]}""")
    user = visit("production/flags/f")
    expect(user.field("Default")).to_have_value("1")
    user.fill("Owner", "mine")
    user.publish()
    assert entry(server, "f") == {"flag": "f", "killed": True, "value": 1, "owner": "mine"}

    # An older instance refuses the parameter, and gives the document with both members.
    refusal = {"error": "bad_request", "message": "there is no parameter `distinct`"}
    user.page.route("**/document?distinct=true", lambda route: route.fulfill(status=400, json=refusal))
    user.page.reload()
    user.open("production/flags/g", "g")
    user.fill("Owner", "mine")
    user.publish()
    assert entry(server, "g") == {"flag": "g", "killed": True, "value": 1, "owner": "mine"}


def test_an_object_of_values_stays_one(server, visit):
    server.publish('{"flags": {"ratio": 2.0, "dark": true}}')
    user = visit("production/flags/dark")
    user.pick("Off")
    user.publish()
    assert stored(server)["flags"] == as_written('{"ratio": 2.0, "dark": false}')


def test_a_browser_that_would_round_numbers_refuses_only_those_flags(server, visit):
    server.publish(AWKWARD)
    user = visit("production/flags/big", script="delete JSON.rawJSON; delete JSON.isRawJSON;")
    user.sees("This browser can't edit this")
    expect(user.button("Review change")).to_have_count(0)
    user.press("Kill big")
    user.confirm("Kill in production")

    user.open("production/flags/plain", "plain")
    user.fill("Default", "9007199254740993")
    user.sees("This browser would write that as 9007199254740992")
    user.fill("Default", "3")
    user.publish()
    expected = as_written(AWKWARD)["flags"]
    expected[1]["killed"] = True
    expected[4]["value"] = 3
    assert stored(server)["flags"] == expected
