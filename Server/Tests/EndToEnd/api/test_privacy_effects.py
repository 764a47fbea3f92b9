"""What privacy means for studies, for the devices that read a flag, and for released apps."""

import json

import pytest
from approvals import EXPERIMENT, PLAN, listing
from guarding import figures
from harness import PRODUCTION, wigwag
from reports import report_all
from studies import edit, entry, report_sides, start_experiment
from webhook_receiver import Receiver, delivered


def warnings_of(outcome):
    return "\n".join(warning["message"] for warning in outcome["warnings"])


@pytest.mark.parametrize(
    ("value", "name", "members"), [(20, "startExperiment", EXPERIMENT), (False, "rollout", PLAN)], ids=["arms", "guard"]
)
def test_a_study_on_a_server_only_flag_is_warned_of(server, value, name, members):
    edit(server, "set", "public", value=value)
    edit(server, "set", "hidden", value=value, serverOnly=True)
    assert "no device reports" not in warnings_of(edit(server, name, "public", **members))
    assert "no device reports" in warnings_of(edit(server, name, "hidden", **members))


def test_the_arm_that_a_server_only_flag_ships_is_not_announced(server):
    with Receiver() as receiver:
        edit(server, "set", "model", value="none", serverOnly=True)
        webhook = receiver.subscribe(server)
        for key, arms in [("model", ["secret-old", "secret-new"]), ("paywall", ["monthly", "yearly"])]:
            start_experiment(server, key, arms)
            edit(server, "shipExperiment", key, arm=arms[1])
        delivered(server, webhook)
    shipped = {event["data"]["key"]: event["data"]["shipped"] for event in receiver.events("experiment.finished")}
    assert shipped == {"model": None, "paywall": "yearly"}
    assert not [each.body for each in receiver.deliveries if b"secret-" in each.body]


def test_making_a_guarded_rollouts_segment_private_restarts_its_counts(dated):
    def make_private(name):
        dated.call("POST", f"{PRODUCTION}/edits", {"edit": "privacy", "segment": name, "private": True})
        return entry(dated, "checkout")["guard"]["id"]

    dated.publish({"segments": {"beta": listing("1"), "other": listing("2")}, "flags": {"checkout": False}})
    edit(dated, "rollout", "checkout", segment="beta", **PLAN)
    study = entry(dated, "checkout")["guard"]["id"]
    report_sides(dated, study, 50, (3, 0), (2, 0))
    assert make_private("other") == study
    assert figures(dated) == {"treated": (3, 0), "control": (2, 0)}
    assert make_private("beta") != study
    assert figures(dated) == {"treated": (0, 0), "control": (0, 0)}


def test_hiding_a_flag_that_devices_read_is_warned_of_as_its_removal_is(dated):
    dated.publish({"flags": {"checkout": True, "unread": True}})
    report_all(dated, [{"reads": {"checkout": True}}] * 25)
    assert "still read this flag" not in warnings_of(edit(dated, "privacy", "unread", private=True))
    assert "25 devices on 5.4 still read this flag" in warnings_of(edit(dated, "privacy", "checkout", private=True))


def test_validating_reports_a_server_only_flag_that_a_release_reads(tmp_path):
    manifest, file = tmp_path / "2.1.json", tmp_path / "flags.json"
    reads = {"size": {"type": "integer", "default": 20, "wasInDocument": True}}
    manifest.write_text(json.dumps({"format": 1, "version": "2.1", "flags": reads}))
    file.write_text(json.dumps({"flags": [{"flag": "size", "value": 50}]}))
    wigwag("validate", file, "--manifest", manifest, "--strict")

    file.write_text(json.dumps({"flags": [{"flag": "size", "value": 50, "serverOnly": True}]}))
    result = wigwag("validate", file, "--manifest", manifest, "--strict", status=1)
    assert all(word in result.stdout + result.stderr for word in ["size", "2.1"])
