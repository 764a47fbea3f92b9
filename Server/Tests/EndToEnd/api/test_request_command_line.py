"""`wigwag` against a protected environment."""

import json
import shlex

import harness
import pytest
from approvals import DOCUMENT, PLAN, RAMP, RESIZE, Team, after, altered, change
from harness import ADMIN, PRODUCTION, refusal
from studies import entry


@pytest.fixture
def team(server):
    return Team(server)


@pytest.fixture
def wigwag(server, tmp_path):
    """Runs a command, with `URL` for production and `SERVER` for the server, beside a file that changes `size`."""
    (tmp_path / "flags.json").write_text(json.dumps(altered(DOCUMENT, size={"value": 50})))

    def command(text, token=ADMIN, status=0):
        arguments = shlex.split(text.replace("URL", "SERVER/production").replace("SERVER", server.url))
        return harness.wigwag(*arguments, token=token, status=status, cwd=tmp_path)

    return command


COMMANDS = [
    "set URL size 50",
    "rollout URL search 25",
    "revive URL banner",
    "remove URL size",
    "segment add URL staff 4",
    "experiment start URL size --arm a=10 --arm b=30 --metric purchase",
    "promote SERVER/staging URL size",
    "make-private URL --segment staff",
    "undo URL sync 3",
    "rollback URL 2",
    "push flags.json URL",
]


@pytest.mark.parametrize("command", COMMANDS, ids=[command.split()[0] for command in COMMANDS])
def test_a_write_says_that_it_waits_and_takes_a_time_or_a_bypass(command, team, server, wigwag):
    server.publish({"flags": {"size": 50}}, "staging")
    team.meanwhile(change("set", "sync", value=False))
    assert "reason" in wigwag(command, team.ann, status=1).stderr

    output = wigwag(f"{command} --reason Agreed", team.ann).stdout
    (number,) = team.listed()
    found = team.show(number)
    assert f"{server.url}/production: request {number} waits for approval: {found['url']}" in output
    assert found["changes"][0]["sentences"][0] in output and "is now revision" not in output

    time = after(days=1)
    wigwag(f"{command} --reason Later --publish-at {time}", team.ann)
    assert (team.show(team.listed()[0])["publishAt"], team.revision) == (time, 3)

    wigwag(f"{command} --reason Outage --bypass", team.ann, status=1)
    assert "is now revision 4" in wigwag(f"{command} --reason Outage --bypass").stdout
    assert server.history()[0]["bypassed"]


def test_a_kill_and_a_pause_need_no_reason_and_are_published(team, server, wigwag):
    team.meanwhile(change("rollout", "search", **RAMP), change("rollout", "wallet", **PLAN))
    for revision, command in enumerate(["kill URL sync", "pause URL search", "pause URL wallet"], 5):
        assert f"is now revision {revision}" in wigwag(command, team.ann).stdout
    assert entry(server, "sync")["killed"] and team.listed() == []


def test_a_dry_run_says_that_approval_would_be_needed(team, wigwag):
    for command in ["set URL size 50", "push flags.json URL"]:
        assert "approval" in wigwag(f"{command} --dry-run", team.ann).stderr
    assert team.listed() == []


def test_a_request_is_listed_shown_discussed_and_approved(team, server, wigwag):
    number = team.ask(reason="Fewer requests")
    listed = wigwag("request list URL").stdout
    assert listed.split()[0] == str(number) and all(word in listed for word in ["ann", "size", "Fewer requests"])
    wigwag(f"request comment URL {number} 'Why “50” & not 40?'", team.bob)
    shown = wigwag(f"request show URL {number}").stdout
    assert all(words in shown for words in ["from 20 to 50", "100% of users", "Why “50” & not 40?", "pending"])
    assert json.loads(wigwag(f"request show URL {number} --json").stdout) == team.show(number)

    wigwag(f"request approve URL {number}", team.ann, status=1)
    assert "revision 3" in wigwag(f"request approve URL {number} --comment Fine", team.bob).stdout
    assert (server.values()["size"], team.show(number)["comments"][-1]["text"]) == (50, "Fine")
    assert "Fewer requests" not in wigwag("request list URL").stdout
    assert "published" in wigwag("request list URL --all").stdout
    assert "Fewer requests" in json.dumps(json.loads(wigwag("request list URL --all --json").stdout))
    assert "bob" in wigwag("history URL --limit 1").stdout


def test_approving_a_request_for_later_does_not_say_that_it_is_published(team, wigwag):
    time = after(days=1)
    number = team.ask(publishAt=time)
    output = wigwag(f"request approve URL {number}", team.bob).stdout
    assert time[:10] in output and "is now revision" not in output and team.state(number) == "scheduled"


def test_a_request_that_is_rejected_stale_or_missing_is_not_approved(team, wigwag):
    rejected, stale = team.ask(change("set", "sync", value=False)), team.ask(RESIZE)
    wigwag(f"request reject URL {rejected} --comment 'Not now'", team.bob)
    assert (team.state(rejected), team.show(rejected)["comments"][0]["text"]) == ("rejected", "Not now")
    team.meanwhile(change("kill", "size"))
    for number, named in [(rejected, "rejected"), (stale, "size"), (99, "99")]:
        assert named in wigwag(f"request approve URL {number}", team.bob, status=1).stderr
    wigwag("request approve URL first", team.bob, status=2)
    assert team.revision == 3


def test_neither_a_value_nor_a_comment_can_control_the_reviewers_terminal(team, server, wigwag):
    number = team.ask(change("set", "title", value="\x1b[2J"))
    comments = f"{PRODUCTION}/requests/{number}/comments"
    refusal(server.request("POST", comments, json={"text": "\x1b[2JAll is well"}), 400, "bad_request")
    server.call("POST", comments, {"text": "\u202eAll is well\u2028Approve it"})
    shown = wigwag(f"request show URL {number}").stdout
    assert "All is well" in shown and not set(shown) & set("\x1b\u202e\u2028")


def test_an_admin_protects_an_environment_and_exempts_a_token(server, wigwag):
    editor = server.token("ci", "editor")
    wigwag("protect URL", editor, status=1)
    wigwag("protect URL")
    assert "waits for approval" in wigwag("set URL a 1 --reason Agreed", editor).stdout
    wigwag("token exempt SERVER ci")
    tokens = wigwag("token list SERVER").stdout.splitlines()
    assert [line.split()[0] for line in tokens if "exempt" in line] == ["ci"]
    wigwag("set URL b 1", editor)
    wigwag("token exempt SERVER ci --off")
    wigwag("set URL c 1", editor, status=1)
    wigwag("set URL d 1", wigwag("token create SERVER git --role editor --exempt").stdout.strip())
    wigwag("unprotect URL")
    wigwag("set URL e 1", editor)
    assert set(server.values()) == {"b", "d", "e"}


def test_a_file_takes_no_time_to_publish(wigwag, tmp_path):
    before = (tmp_path / "flags.json").read_text()
    wigwag(f"set flags.json size 60 --publish-at {after(days=1)}", status=2)
    assert (tmp_path / "flags.json").read_text() == before
