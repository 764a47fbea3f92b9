"""`wigwag rollout --guard`, `advance`, `experiment` and `results`."""

import json
import shlex
import unicodedata

import harness
import pytest
from harness import ADMIN, CLIENT, PRODUCTION
from reports import report_all
from studies import entry, report_arm, results, share, start_experiment, start_guarded, stop_by_harm, sums

ARMS = """--arm a='"monthly"' --arm b='"yearly"'"""


@pytest.fixture
def wigwag(dated):
    """Runs a command line in which URL stands for production, which has the flags `checkout` and `paywall`."""

    def command(line, status=0, token=ADMIN):
        arguments = [word.replace("URL", f"{dated.url}/production") for word in shlex.split(line)]
        return harness.wigwag(*arguments, token=token, status=status)

    dated.publish({"flags": [{"flag": "checkout", "value": False}, {"flag": "paywall", "value": "none"}]})
    return command


def has_line(text, *words):
    return any(all(word in line for word in words) for line in text.splitlines())


def plan(server):
    return {name: value for name, value in entry(server, "checkout")["guard"].items() if name not in ("id", "since")}


def test_a_guarded_rollout_from_its_start_to_its_stop(dated, wigwag):
    line = "rollout URL checkout 5 --guard crash --guard checkout_failed --steps 25,50,100 --hold 1d"
    assert has_line(wigwag(line).stdout, "guarded", "`crash` and `checkout_failed`", "5%, 25%, 50% and 100%", "1 day")
    assert plan(dated) == {"signals": ["crash", "checkout_failed"], "steps": [5, 25, 50, 100], "hold": 86400}
    found = json.loads(wigwag("results URL checkout --json").stdout)
    assert (found, found["state"], found["unbalanced"]) == (results(dated, "checkout"), "running", False)
    assert has_line(wigwag("results URL checkout").stdout, "checkout_failed", "never seen")

    wigwag("pause URL checkout")
    assert has_line(wigwag("list URL").stdout, "checkout", "paused at 5%")
    for command in ["resume", "advance", "advance"]:
        wigwag(f"{command} URL checkout")
    stop_by_harm(dated, "checkout")
    assert json.loads(wigwag("results URL checkout --json").stdout)["state"] == "stopped"
    assert has_line(wigwag("results URL checkout").stdout, "crash", "harm", "of 12 treated devices")
    assert has_line(wigwag("history URL").stdout, "guard", "`crash` is worse")
    assert has_line(wigwag("list URL").stdout, "checkout", "stopped by its guard at 50%")
    assert "rollout --guard" in wigwag("advance URL checkout", status=1).stderr


def test_holds_in_each_unit_and_the_usual_steps(dated, wigwag):
    for hold, seconds in [("30s", 30), ("10m", 600), ("6h", 21600), ("90d", 7776000)]:
        wigwag(f"rollout URL checkout 10% --guard crash --hold {hold} --confirm")
        assert plan(dated) == {"signals": ["crash"], "steps": [10, 25, 50, 100], "hold": seconds, "confirm": True}


def test_a_file_in_git_keeps_its_counters_from_push_to_push_and_needs_force_after_a_stop(dated, wigwag, tmp_path):
    file = tmp_path / "flags.json"
    file.write_text('{"flags": [{"flag": "checkout", "value": false}]}')
    assert "only once this document is on a server" in wigwag(f"rollout {file} checkout 50 --guard crash").stderr
    wigwag(f"push {file} URL")
    study = entry(dated, "checkout")["guard"]["id"]
    wigwag(f"set {file} size 20")
    wigwag(f"push {file} URL")
    assert entry(dated, "checkout")["guard"]["id"] == study

    stop_by_harm(dated, "checkout")
    assert has_line(wigwag(f"push {file} URL", status=1).stderr, "guard has stopped", "`checkout`", "--force")
    wigwag(f"push {file} URL --force")
    assert share(dated, "checkout") == 50 and entry(dated, "checkout")["guard"]["id"] != study


def test_an_experiment_from_its_estimate_to_its_winner(dated, wigwag):
    report_all(dated, [{"events": {"purchase": sums(x)}} for x in [0, 10] * 10])
    line = f"experiment start URL paywall {ARMS} --metric purchase --percent 20 --by installID"
    assert has_line(wigwag(f"{line} --effect 50 --dry-run").stderr, "change of 50%", "devices", "days")
    assert "experiment" not in entry(dated, "paywall")
    wigwag(line)
    study = entry(dated, "paywall")["experiment"]["id"]
    assert has_line(wigwag("results URL paywall").stdout, "Too early")
    report_arm(dated, study, "a", [1, 2] * 15)
    report_arm(dated, study, "b", [5, 6] * 16)

    found = json.loads(wigwag("results URL paywall --json", token=dated.token("viewer", "viewer")).stdout)
    assert (found, found["state"], found["unbalanced"]) == (results(dated, "paywall"), "running", False)
    a, b = ((arm["name"], arm["count"], arm["metrics"]["purchase"]["mean"]) for arm in found["arms"])
    figures = found["arms"][1]["metrics"]["purchase"]
    assert (a, b, figures["difference"]) == (("a", 30, 1.5), ("b", 32, 5.5), 4)
    assert 0 < figures["interval"][0] < 4 < figures["interval"][1]
    text = wigwag("results URL paywall").stdout
    assert has_line(text, '"b" wins') and has_line(text, "32", "5.50", "+4.00", " to ", "better")

    review = wigwag(f"experiment start URL paywall {ARMS} --arm c='\"weekly\"' --metric purchase --dry-run")
    assert has_line(review.stdout + review.stderr, "warning", "restarts")
    wigwag("experiment ship URL paywall b --reason 'It won'")
    assert (dated.values()["paywall"], dated.history()[0]["reason"]) == ("yearly", "It won")
    assert json.loads(wigwag("results URL paywall --json").stdout)["state"] == "finished"
    assert has_line(wigwag("results URL paywall").stdout, "finished", "shipped b")


def test_every_option_of_an_experiment_reaches_the_server(dated, wigwag):
    measures = "--metric trial --metric wait --conversion trial --cap wait=60 --lower-is-better wait"
    wigwag(f"experiment start URL paywall {ARMS} {measures} --shares b=1,a=9 --by userID")
    found = results(dated, "paywall")
    assert [(arm["name"], arm["share"]) for arm in found["arms"]] == [("a", 0.9), ("b", 0.1)]
    assert found["metrics"] == [
        {"name": "trial", "conversion": True, "cap": None, "lowerIsBetter": False},
        {"name": "wait", "conversion": False, "cap": 60, "lowerIsBetter": True},
    ]
    assert entry(dated, "paywall")["rules"][0]["by"] == "userID"


def test_earlier_results_are_listed_shown_by_id_and_exported(dated, wigwag):
    assert "Nothing has run yet" in wigwag("results URL").stdout
    first = start_experiment(dated, "paywall", ["año", "=1+1"])
    wigwag("experiment stop URL paywall")
    assert dated.values()["paywall"] == "none"
    start_experiment(dated, "paywall")
    start_guarded(dated, "a/b c", 5)

    listing = wigwag("results URL").stdout
    assert has_line(listing, "a/b c", "rollout", "running") and has_line(listing, "paywall", "stopped", first)
    assert json.loads(wigwag("results URL --json").stdout) == dated.call("GET", f"{PRODUCTION}/results")
    assert json.loads(wigwag("results URL 'a/b c' --json").stdout)["key"] == "a/b c"
    assert first in wigwag("results URL paywall").stdout
    assert json.loads(wigwag(f"results URL paywall --id {first} --json").stdout)["state"] == "stopped"
    for words, path in [("", "?"), (f"paywall --id {first}", f"/paywall?id={first}&")]:
        served = dated.request("GET", f"{PRODUCTION}/results{path}format=csv").content.decode()
        assert wigwag(f"results URL {words} --csv").stdout.splitlines() == served.splitlines()


def test_an_arms_name_can_not_steer_the_terminal(dated, wigwag):
    start_experiment(dated, "paywall", ["a\u202eb", "c\u2028d"])
    for line in ["results URL", "results URL paywall", "list URL"]:
        categories = {unicodedata.category(character) for character in wigwag(line).stdout.replace("\n", "")}
        assert not categories & {"Cc", "Cf", "Zl", "Zp"}, line


def test_usage_errors_name_what_is_wrong_and_change_nothing(dated, wigwag):
    guarded, start = "rollout URL checkout 5 --guard crash", f"experiment start URL paywall {ARMS} --metric purchase"
    for line, named in [
        ("rollout URL checkout 5 --steps 25,100", "--guard"),
        ("rollout URL checkout 5 --hold 1d", "--guard"),
        ("rollout URL checkout 5 --confirm", "--guard"),
        ("rollout URL checkout 0 --guard crash", "above 0%"),
        ("rollout URL checkout 100 --guard crash", "below 100%"),
        *[(f"{guarded} --steps {steps}", "--steps") for steps in ["50,25", "25,25", "2,50"]],
        *[(f"{guarded} --steps {steps}", "percentage") for steps in ["25,,50", "25,101", "half"]],
        *[(f"{guarded} --hold {hold}", "--hold") for hold in ["10", "1w", "0s", "91d", "h", "''"]],
        ("experiment", "start"),
        (f"experiment start URL paywall {ARMS}", "--metric"),
        ("experiment start URL paywall --arm a=1 --metric purchase", "--arm"),
        (f"{start} --arm c", "--arm"),
        (f"{start} --metric purchase", "twice"),
        (f"{start} --percent 101", "percentage"),
        (f"{start} --by region", "--by"),
        (f"{start} --effect 0", "--effect"),
        (f"{start} --conversion trial", "--metric trial"),
        (f"{start} --cap purchase=0", "--cap"),
        *[(f"{start} --shares {shares}", "--shares") for shares in ["a=1", "a=1,c=1", "a=1.5,b=1", "a=0,b=1"]],
        ("experiment ship URL paywall", "ARM"),
        ("experiment stop URL", "KEY"),
        ("results", "URL"),
        ("results URL --id 0123456789abcdef", "KEY"),
        ("results URL paywall --json --csv", "--csv"),
    ]:
        result = wigwag(line, status=2)
        assert named in result.stderr and not result.stdout, (line, result)
    assert len(dated.history()) == 2


def test_refusals_name_their_cause_and_change_nothing(dated, wigwag):
    for line, named in [
        ("results URL checkout", "no guarded rollout or experiment"),
        ("results URL-x checkout", "production-x"),
        ("advance URL checkout", "no guarded rollout"),
        ("experiment stop URL paywall", "no experiment"),
        ("experiment ship URL paywall b", "no experiment"),
        (f"experiment start URL paywal {ARMS} --metric purchase", "paywall"),
        (f"experiment start URL paywall {ARMS} --metric crash", "crash"),
        (f"experiment start URL paywall {ARMS} --arm c=weekly --metric purchase", "quotes"),
        ("rollout URL checkout 5 --guard crash --then 50@2999-01-01", "timed steps"),
        ("rollout URL checkout 5 --guard ''", "signals"),
    ]:
        result = wigwag(line, status=1)
        assert named in result.stderr and not result.stdout, (line, result)
    assert "viewer" in wigwag("results URL", status=1, token=CLIENT).stderr
    assert len(dated.history()) == 2
