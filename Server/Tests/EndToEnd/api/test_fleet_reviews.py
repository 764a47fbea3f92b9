"""What a review says of an edit once devices have reported, through the API and on the command line."""

import json

import harness
import pytest
from harness import ADMIN, PRODUCTION, STAGING, WIGWAG, refusal, run
from reports import report, report_all

IGNORING_CASE = {"when": [{"attribute": "email", "endsWith": "@example.com", "ignoreCase": True}], "value": True}
DOCUMENT = {"flags": {"checkout": True, "unread": True, "app_update": {"minimumVersion": "1.0"}}}


@pytest.fixture
def seen(dated):
    """A server that has seen 25 devices: 21 on 5.4, 3 on 5.1 with an older Wigwag, and 1 on 4.0."""
    dated.publish(DOCUMENT)
    old = {"version": "5.1", "wigwag": "0.1.0", "reads": {"checkout": True}}
    report_all(dated, [{}] * 21 + [old] * 3 + [{"version": "4.0", "wigwag": None}])
    return dated


def review(server, method, path, body=None, environment=PRODUCTION):
    """The text of a dry run's warnings, and that of its notes."""
    outcome = server.call(method, f"{environment}/flags/{path}", body, dryRun="true")
    return "\n".join(warning["message"] for warning in outcome["warnings"]), "\n".join(outcome["notes"])


def require(server, version, **options):
    return review(server, "PUT", "app_update", {"value": {"minimumVersion": version}}, **options)


def wigwag(server, command, *arguments, status=0):
    result = harness.wigwag(command, f"{server.url}/production", *arguments, status=status)
    return result.stdout + result.stderr


def test_a_mistyped_minimum_version_is_said_to_block_everyone(seen):
    warnings, _ = require(seen, "54")
    assert "this blocks 100% of the devices seen this week" in warnings
    assert "the newest is 5.4" in warnings and "25 daily reports" in warnings
    assert require(seen, "54", environment=STAGING)[0] == ""


def test_blocking_under_five_percent_is_only_a_note(seen):
    warnings, notes = require(seen, "5.0")
    assert warnings == "" and "blocks 4% of the devices" in notes
    assert "blocks 16% of the devices" in require(seen, "5.4")[0]
    assert require(seen, "4.0") == ("", "")


def test_devices_that_were_blocked_already_do_not_count(seen):
    seen.set("app_update", {"minimumVersion": "5.0"}, strict="true")
    assert "blocks 12% of the devices" in require(seen, "5.4")[0]


def test_a_rule_blocks_only_its_own_platform(seen):
    report_all(seen, [{"platform": "android", "version": "2.0"}] * 24 + [{"platform": "android", "version": "3.0"}])
    rule = {"when": [{"attribute": "platform", "in": ["android"]}], "value": {"minimumVersion": "3.0"}}
    assert "blocks 48% of the devices" in review(seen, "PUT", "app_update/entry", {"rules": [rule]})[0]


def test_removing_a_flag_warns_for_a_week_after_it_was_read(seen, calendar):
    assert review(seen, "DELETE", "unread")[0] == ""
    calendar.advance(days=6)
    assert "3 devices on 5.1 still read this flag" in review(seen, "DELETE", "checkout")[0]
    calendar.advance(days=1)
    assert review(seen, "DELETE", "checkout")[0] == ""


def test_ignoring_case_names_the_share_that_can_not_read_it(seen, calendar):
    entry = {"value": False, "rules": [IGNORING_CASE]}
    assert "12% of devices can't read this rule" in review(seen, "PUT", "checkout/entry", entry)[0]
    calendar.advance(days=7)
    report(seen)
    assert "of devices" not in review(seen, "PUT", "checkout/entry", entry)[0]


def test_only_strict_turns_a_finding_into_a_refusal(seen):
    for method, path, body, words in [
        ("PUT", "flags/app_update", {"value": {"minimumVersion": "54"}}, "blocks 100%"),
        ("DELETE", "flags/checkout", None, "still read"),
        ("PUT", "document", {"flags": {}}, "still read"),
    ]:
        options = {"json": body, "headers": {"If-Match": "*"}}
        refused = seen.request(method, f"{PRODUCTION}/{path}?strict=true", **options)
        refusal(refused, 422, "invalid")
        assert words in refused.text and seen.values() == DOCUMENT["flags"]
        published = seen.request(method, f"{PRODUCTION}/{path}", **options).json()
        assert published["changed"] and words in str(published["warnings"])
        seen.publish(DOCUMENT)


def test_a_kill_is_not_reviewed_against_reports(seen):
    entry = {"value": {"minimumVersion": "1.0"}, "offValue": {"minimumVersion": "54"}}
    seen.call("PUT", f"{PRODUCTION}/flags/app_update/entry", entry)
    killed = seen.call("POST", f"{PRODUCTION}/flags/app_update/kill", strict="true")
    assert killed["changed"] and "this week" not in json.dumps(killed)


def test_a_document_that_also_kills_is_checked_in_a_dry_run_and_otherwise_says_that_it_was_not(seen, tmp_path):
    file, url = tmp_path / "flags.json", f"{seen.url}/production"
    file.write_text(json.dumps({"flags": [{"flag": "unread", "value": True, "killed": True}]}))
    for options, words in [(["--dry-run"], "still read this flag"), ([], "a kill never waits for them")]:
        result = run(WIGWAG, "push", file, url, "--force", *options, environment={"WIGWAG_TOKEN": ADMIN})
        assert result.returncode == 0 and words in result.stdout + result.stderr, result


def test_a_rule_on_what_devices_do_not_report_gets_an_upper_bound(seen):
    for key, when, value, share in [
        ("app_update", {"percent": 90}, {"minimumVersion": "5.4"}, "16%"),
        ("force_update_enabled", {"attribute": "build", "versionLessThan": "900"}, True, "100%"),
    ]:
        assert (
            f"may block up to {share}"
            in review(seen, "PUT", f"{key}/entry", {"rules": [{"when": [when], "value": value}]})[1]
        )
    rule = {"when": [{"attribute": "appVersion", "versionLessThan": "5.0"}], "value": True}
    assert "up to" not in review(seen, "PUT", "force_update_enabled/entry", {"rules": [rule]})[1]


def test_the_command_line_gives_each_finding_once(seen):
    for words, command, *arguments in [
        ("this blocks 100% of the devices seen this week", "set", "app_update", '{"minimumVersion": "54"}'),
        ("3 devices on 5.1 still read this flag", "remove", "checkout"),
    ]:
        assert wigwag(seen, command, *arguments, "--dry-run").count(words) == 1
        assert wigwag(seen, command, *arguments, "--strict", status=1).count(words) == 1
    assert wigwag(seen, "set", "app_update", '{"minimumVersion": "5.0"}', "--dry-run").count("blocks 4%") == 1
    assert seen.values() == DOCUMENT["flags"]
    assert wigwag(seen, "remove", "checkout").count("still read") == 1


def test_the_command_line_adds_them_to_its_own_manifests_findings(seen, tmp_path):
    manifest = tmp_path / "5.4.json"
    manifest.write_text('{"format": 1, "version": "5.4", "flags": {}}')
    for options in [["--dry-run"], []]:
        assert wigwag(seen, "remove", "checkout", "--manifest", manifest, *options).count("still read") == 1


def test_a_pushed_file_is_reviewed_too(seen, tmp_path):
    file, url = tmp_path / "flags.json", f"{seen.url}/production"
    file.write_text(json.dumps({"flags": [{"flag": "checkout", "value": False, "rules": [IGNORING_CASE]}]}))
    result = run(WIGWAG, "push", file, url, "--dry-run", "--force", environment={"WIGWAG_TOKEN": ADMIN})
    assert result.returncode == 0 and "12% of devices can't read this rule" in result.stdout + result.stderr, result


def test_without_reports_a_review_says_nothing_of_devices(dated):
    dated.publish(DOCUMENT)
    assert require(dated, "54")[0] == review(dated, "DELETE", "checkout")[0] == ""
    assert "devices" not in wigwag(dated, "remove", "checkout", "--strict")
