"""When the server raises a guarded rollout, and when it must not."""

import pytest
from guarding import HOUR, check_that_it_stays, figures, in_git, push, start, treated_users
from harness import Server, eventually, refusal
from reports import report, report_all
from studies import (
    by_guard,
    edit,
    entry,
    report_clear,
    report_harm,
    report_sides,
    results,
    rollout_devices,
    see_another_rise,
    share,
    sums,
)


def test_it_rises_step_by_step_on_evidence_and_keeps_its_results_at_100(dated_stored, calendar):
    server, study = dated_stored, start(dated_stored)
    before = treated_users(server)
    report_clear(server, study)
    calendar.advance(hours=1, seconds=1)
    eventually(lambda: share(server, "checkout") == 75)
    revision = server.history()[0]
    assert (revision["author"], revision["action"]) == ("guard", "advance")
    assert "1 of 12 treated" in revision["reason"] and "10 of 12" in revision["reason"]
    assert treated_users(server) > before and entry(server, "checkout")["guard"]["id"] == study

    report_sides(server, study, 75, (30, 1), (10, 10))
    calendar.advance(hours=1, seconds=1)
    eventually(lambda: share(server, "checkout") == 100)
    assert "guard" not in entry(server, "checkout") and len(treated_users(server)) == 30
    report_sides(server, study, 75, (12, 12), (0, 0))
    found = results(server, "checkout")
    assert (found["id"], found["state"], found["current"]) == (study, "finished", False)
    assert figures(server) == {"treated": (30, 1), "control": (10, 10)}


def test_each_step_needs_its_own_hold_and_its_own_evidence(dated, calendar):
    studies = {key: start(dated, key) for key in ["early", "unproven"]}
    for study in studies.values():
        report_clear(dated, study)
    report_sides(dated, studies["early"], 75, (30, 1), (10, 10))
    calendar.advance(days=1)
    eventually(lambda: (share(dated, "early"), share(dated, "unproven")) == (75, 75))
    see_another_rise(dated, calendar)
    assert (share(dated, "early"), results(dated, "early")["status"]) == (75, "holding")
    calendar.advance(days=1)
    eventually(lambda: share(dated, "early") == 100)
    see_another_rise(dated, calendar)
    assert (share(dated, "unproven"), results(dated, "unproven")["status"]) == (75, "waiting")


def test_a_plan_that_ends_below_100_finishes_there_and_harm_still_stops_it(dated, calendar):
    study = start(dated, steps=[])
    report_clear(dated, study)
    calendar.advance(hours=2)
    assert check_that_it_stays(dated, calendar, "finished")["state"] == "finished"
    report_sides(dated, study, 50, (50, 50), (50, 0))
    eventually(lambda: by_guard(dated, "checkout") == ["stop"])


def test_it_does_not_rise_before_the_hold_has_passed(dated, calendar):
    report_clear(dated, start(dated))
    calendar.advance(minutes=50)
    found = check_that_it_stays(dated, calendar, "holding")
    assert found["guards"][0]["verdict"] == "clear" and 0 < found["secondsLeft"] <= 600


def test_without_evidence_it_stays_and_says_what_it_waits_for_and_about_how_long(dated, calendar):
    study = start(dated, steps=[100], signals=["checkout_failed"])
    report(dated, events={"checkout_failed": sums(0)})
    calendar.advance(hours=10)
    found = results(dated, "checkout")
    assert (found["status"], found["secondsLeft"]) == ("waiting", None) and "None has yet" in found["words"]

    # Ten even failures in ten hours give ln 1.75 of the ln 20 that clears it, and each further one adds about 0.059.
    report_sides(dated, study, 50, (50, 5), (50, 5), "checkout_failed")
    found = check_that_it_stays(dated, calendar, "waiting")
    assert found["secondsLeft"] == pytest.approx(41.4 * HOUR, rel=0.02)
    assert "`checkout_failed`" in found["words"] and "about 41 hours" in found["words"]


def test_one_guard_that_is_misspelt_holds_it_though_the_other_is_clear(dated, calendar):
    study = start(dated, signals=["crash", "chekout_failed"])
    report_clear(dated, study)
    report_sides(dated, study, 50, (12, 1), (12, 10), "checkout_failed", events={"checkout_failed": sums(1)})
    calendar.advance(hours=2)
    found = check_that_it_stays(dated, calendar, "neverSeen")
    assert [each["verdict"] for each in found["guards"]] == ["clear", "neverSeen"]
    assert "`chekout_failed` has never been seen" in found["words"]


def test_having_no_failures_clears_a_guard_only_once_its_signal_has_been_seen(dated, calendar):
    """It takes about 3,530 treated devices to show that under 0.1% of them fail."""
    signals = {"crashes": "crash", "tracked": "checkout_failed", "misspelt": "chekout_failed"}
    studies = [start(dated, key, 99, [signal], steps=[100]) for key, signal in signals.items()]

    def crowd(side, count):
        items = [rollout_devices(study, 99, side, 1)[0]["studies"][0] for study in studies]
        report_all(dated, [{"studies": items}] * count)

    crowd("control", 36)
    crowd("treated", 3400)
    report(dated, events={"checkout_failed": sums(0)})
    calendar.advance(hours=2)
    assert results(dated, "tracked")["status"] == "waiting"
    crowd("treated", 200)
    eventually(lambda: share(dated, "tracked") == 100)
    assert "lastRunCrashed" in check_that_it_stays(dated, calendar, "neverSeen", "crashes", 99)["words"]
    report(dated, events={"crash": sums(0)})
    eventually(lambda: share(dated, "crashes") == 100)
    check_that_it_stays(dated, calendar, "neverSeen", "misspelt", 99)


def test_an_ended_rollouts_results_outlast_the_fleets_memory_of_its_signal(dated, calendar):
    study = start(dated, steps=[100], signals=["checkout_failed"])
    report_sides(dated, study, 50, (3, 0), (3, 0), events={"checkout_failed": sums(0)})
    edit(dated, "advance", "checkout")
    finished = results(dated, "checkout")
    assert finished["guards"][0]["words"].startswith("0 of 3 treated")
    calendar.advance(days=40)
    assert results(dated, "checkout") == finished


def test_it_does_not_rise_while_the_sides_are_unbalanced(dated, calendar):
    report_sides(dated, start(dated), 50, (20, 0), (150, 60))
    calendar.advance(hours=2)
    found = check_that_it_stays(dated, calendar, "unbalanced")
    assert found["unbalanced"] and found["guards"][0]["verdict"] == "clear"
    assert "20 of 170 devices" in found["words"] and "likely cause" in found["words"]


def test_it_does_not_rise_while_treated_devices_can_not_use_the_value(dated, calendar):
    study = start(dated)
    report_clear(dated, study)
    report(dated, studies=[{"id": study, "percent": 50, "side": "treated", "read": True, "mismatch": True}])
    calendar.advance(hours=2)
    found = check_that_it_stays(dated, calendar, "mismatched")
    assert [arm["mismatches"] for arm in found["arms"]] == [0, 1] and "another type" in found["words"]


def test_a_fault_among_the_few_who_read_the_flag_keeps_it_from_rising(dated, calendar):
    """The same crashes among all eligible devices would clear it, as the other rollout shows."""
    for key, failing_readers in [("checkout", (6, 2)), ("harmless", (1, 10))]:
        study = start(dated, key)
        report_sides(dated, study, 50, (12, failing_readers[0]), (12, failing_readers[1]))
        for side, failing in [("control", 60 - failing_readers[1]), ("treated", 50 - failing_readers[0])]:
            place = {"id": study, "percent": 50, "side": side, "eligible": True}
            report_all(dated, [{"studies": [place | {"crashed": device < failing}]} for device in range(80)])
    assert figures(dated) == figures(dated, "harmless")
    calendar.advance(hours=2)
    eventually(lambda: share(dated, "harmless") == 75)
    check_that_it_stays(dated, calendar, "waiting")


@pytest.mark.parametrize(("halt", "status", "lift"), [("pause", "paused", "resume"), ("kill", "killed", "revive")])
def test_it_does_not_rise_while_paused_or_killed_and_then_holds_again(dated, calendar, halt, status, lift):
    study = start(dated)
    report_clear(dated, study)
    edit(dated, halt, "checkout")
    calendar.advance(hours=2)
    check_that_it_stays(dated, calendar, status)
    edit(dated, lift, "checkout")
    assert (results(dated, "checkout")["id"], results(dated, "checkout")["status"]) == (study, "holding")
    calendar.advance(hours=1, seconds=1)
    eventually(lambda: by_guard(dated, "checkout") == ["advance"])


def test_with_confirm_each_rise_is_left_to_a_person(dated, calendar):
    study = start(dated, confirm=True)
    report_clear(dated, study)
    calendar.advance(days=30)
    assert check_that_it_stays(dated, calendar, "awaitingConfirmation")["state"] == "running"
    edit(dated, "advance", "checkout")
    found = results(dated, "checkout")
    assert (found["id"], found["percent"], found["confirm"]) == (study, 75, True)


def test_with_no_verdict_14_days_after_the_hold_it_is_undecided_and_harm_still_stops_it(dated, calendar):
    study = start(dated)
    report_sides(dated, study, 50, (10, 1), (10, 1))
    calendar.advance(days=14, minutes=50)
    assert results(dated, "checkout")["state"] == "running"
    calendar.advance(minutes=11)
    found = check_that_it_stays(dated, calendar, "undecided")
    assert found["state"] == "undecided" and "14 days" in found["words"]
    report_harm(dated, study)
    eventually(lambda: by_guard(dated, "checkout") == ["stop"])


def test_a_plan_and_its_evidence_survive_a_crash_of_the_server(database, calendar):
    with Server(*database, environment=calendar.environment) as server:
        report_clear(server, start(server, "clear"))
        harmful = start(server, "harmful")
        report_sides(server, harmful, 50, (10, 6), (10, 0))
    calendar.advance(hours=1, seconds=1)
    with Server(*database, environment=calendar.environment) as server:
        report_all(server, rollout_devices(harmful, 50, "treated", 1, failing=1))
        eventually(lambda: (by_guard(server, "clear"), by_guard(server, "harmful")) == (["advance"], ["stop"]))
    with Server(*database, environment=calendar.environment) as server:
        assert "`harmful`" in refusal(push(server, [in_git(50) | {"flag": "harmful"}]), 409, "conflict")
