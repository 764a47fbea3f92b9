"""`wigwag` with a server's environment in place of a file."""

import json
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from harness import CLIENT, PRODUCTION, wigwag


@pytest.fixture
def url(server):
    return f"{server.url}/production"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "flags.json"
    path.write_text('{"flags": [{"flag": "sync", "value": true}, {"flag": "ratio", "value": 2.0}]}')
    return path


def test_edits_do_to_a_server_what_they_do_to_a_file(server, url, tmp_path):
    local = tmp_path / "local.json"
    wigwag("init", local)
    for command, *arguments in [
        ["set", "a/b c", "false", "--description", "One “page”", "--owner", "payments"],
        ["set", "size", "20"],
        ["rollout", "a/b c", "25", "--region", "MX"],
        ["kill", "a/b c"],
        ["revive", "a/b c"],
        ["remove", "size"],
    ]:
        reason = f"To {command}: 100% & more + é"
        wigwag(command, local, *arguments)
        wigwag(command, url, *arguments, "--reason", reason)
        assert server.document() == json.loads(local.read_text()) | {"environment": "production"}
        assert (server.history()[0]["action"], server.history()[0]["reason"]) == (command, reason)
    assert server.stop() == 0
    assert [event["killed"] for event in server.events if event.get("killed")] == [["a/b c"]]


def test_refused_edits_and_dry_runs_store_nothing(server, url):
    server.set("checkout", True)
    assert "`checkout`" in wigwag("kill", url, "chekout", status=1).stderr
    assert "500 characters" in wigwag("kill", url, "checkout", "--reason", "x" * 501, status=1).stderr
    wigwag("rollout", url, "checkout", "25", "--value", '"text"', status=1)
    assert "killed" in wigwag("kill", url, "checkout", "--dry-run").stdout
    wigwag("set", url, "checkout", "true")
    assert len(server.history()) == 2


def test_a_viewer_can_try_an_edit_and_can_not_make_it(server, url):
    server.set("checkout", True)
    viewer = server.token("viewer", "viewer")
    for command, *arguments in [["set", "false"], ["rollout", "25"], ["kill"], ["remove"]]:
        assert "would be revision 3" in wigwag(command, url, "checkout", *arguments, "--dry-run", token=viewer).stdout
        wigwag(command, url, "checkout", *arguments, token=viewer, status=1)
    assert len(server.history()) == 2


def test_init_creates_an_environment_once(server):
    wigwag("init", f"{server.url}/qa")
    wigwag("set", f"{server.url}/qa", "a", "1")
    assert "qa" in wigwag("init", f"{server.url}/qa", status=1).stderr
    assert server.values("qa") == {"a": 1}


def test_what_is_pushed_is_pulled_byte_for_byte(server, url, file, tmp_path):
    assert "sync" in wigwag("push", file, url, "--dry-run").stdout
    assert server.values() == {}
    wigwag("push", file, url, "--reason", "Release 2.1")
    wigwag("push", file, url)
    assert [(each["action"], each["reason"]) for each in server.history()[:-1]] == [("push", "Release 2.1")]

    stored = server.request("GET", f"{PRODUCTION}/document").text
    assert wigwag("pull", url).stdout == stored and "2.0" in stored
    wigwag("pull", url, "-o", tmp_path / "pulled.json")
    assert (tmp_path / "pulled.json").read_text() == stored
    assert json.loads(wigwag("pull", url, "--revision", 1).stdout)["flags"] == []
    wigwag("pull", url, "--revision", 9, "-o", tmp_path / "pulled.json", status=1)
    assert (tmp_path / "pulled.json").read_text() == stored


def test_a_push_with_an_error_names_its_line(server, url, file):
    file.write_text('{"flags": [\n  {"flag": "a", "value": true, "kiled": true}\n]}')
    message = wigwag("push", file, url, status=1).stderr
    assert "flags.json:2:" in message and "`killed`" in message
    assert len(server.history()) == 1


def test_a_push_lifts_a_kill_only_by_force(server, url, file):
    wigwag("push", file, url)
    wigwag("kill", url, "sync")
    for options in [[], ["--dry-run"]]:
        message = wigwag("push", file, url, *options, status=1).stderr
        assert "sync" in message and "--force" in message
    wigwag("push", file, url, "--force")
    assert "killed" not in server.document()["flags"][0]


def test_a_kill_pulled_into_git_can_be_lifted_from_git(server, url, file):
    original = file.read_text()
    wigwag("push", file, url)
    wigwag("kill", url, "sync")
    wigwag("pull", url, "-o", file)
    wigwag("push", file, url)
    file.write_text(original)
    wigwag("push", file, url)
    assert "killed" not in server.document()["flags"][0]


def test_a_push_is_checked_against_releases(server, url, file, tmp_path):
    manifest = tmp_path / "2.1.json"
    manifest.write_text('{"format": 1, "version": "2.1", "flags": {"sync": {"type": "string", "wasInDocument": true}}}')
    assert "2.1" in wigwag("push", file, url, "--manifest", manifest, status=1).stderr
    assert server.values() == {}


def test_history_shows_who_and_why_and_rollback_restores_a_revision(server, url):
    server.set("size", 20)
    server.set("size", 50, token=server.token("on-call", "editor"), reason="Fewer requests")
    text = wigwag("history", url, "--limit", 1).stdout
    assert "on-call" in text and "Fewer requests" in text and "from 20 to 50" in text and "admin" not in text
    assert json.loads(wigwag("history", url, "--json").stdout) == server.history()

    assert "from 50 to 20" in wigwag("rollback", url, 2, "--dry-run").stdout
    assert server.values() == {"size": 50}
    wigwag("rollback", url, 2, "--reason", "Too slow")
    assert (server.values(), server.history()[0]["reason"]) == ({"size": 20}, "Too slow")
    assert "revision 9" in wigwag("rollback", url, 9, status=1).stderr
    wigwag("rollback", url, "last", status=2)


def test_reading_commands_give_what_they_give_for_a_file(server, url, file):
    wigwag("push", file, url)
    wigwag("pull", url, "-o", file)
    viewer = server.token("viewer", "viewer")
    for command, *options in [["list", "--json"], ["eval", "--json"], ["simulate", "--users", 10, "--json"]]:
        assert wigwag(command, url, *options, token=viewer).stdout == wigwag(command, file, *options).stdout
    assert "ratio" in wigwag("generate", url, token=viewer).stdout
    assert "ratio" in wigwag("diff", f"{server.url}/staging", url, token=viewer).stdout
    wigwag("validate", url, "--strict", token=viewer)


def test_a_missing_or_wrong_token_is_explained_and_not_shown(server, url):
    server.set("a", True)
    assert "WIGWAG_TOKEN" in wigwag("kill", url, "a", token=None, status=1).stderr
    for token in ["not-a-token", CLIENT, server.token("reader", "viewer")]:
        message = wigwag("kill", url, "a", token=token, status=1).stderr
        assert "token" in message.lower() and token not in message
    assert len(server.history()) == 2


def test_a_wrong_address_is_explained(server, url):
    assert "`prod`" in wigwag("list", f"{server.url}/prod", status=1).stderr
    assert "environment" in wigwag("list", server.url, status=2).stderr
    assert "/production" in wigwag("list", server.url + PRODUCTION, status=2).stderr
    server.kill()
    assert str(server.port) in wigwag("kill", url, "a", status=1).stderr


def test_a_redirect_is_not_followed(server):
    class Redirecting(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(307)
            self.send_header("Location", server.url + self.path)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Redirecting) as front, ThreadPoolExecutor(1) as pool:
        front.timeout = 30
        pool.submit(front.handle_request)
        assert "redirect" in wigwag("list", f"http://127.0.0.1:{front.server_port}/production", status=1).stderr
    assert "/document" not in server.request("GET", "/metrics").text


def test_edits_at_the_same_time_lose_nothing(server, url):
    def edit(number):
        wigwag("set", url, f"flag_{number}", "false", "--owner", "payments")
        wigwag("rollout", url, f"flag_{number}", "50")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(edit, range(8)))
    assert [len(flag["rules"]) for flag in server.document()["flags"]] == [1] * 8


def test_a_token_is_made_listed_and_revoked(server, url):
    secret = wigwag("token", "create", url, "iOS/app é", "--role", "client").stdout.strip()
    assert server.call("GET", "/v1/flags", token=secret)["environment"] == "production"
    listed = wigwag("token", "list", server.url).stdout
    assert "iOS/app é" in listed and secret not in listed
    wigwag("token", "revoke", server.url, "iOS/app é")
    assert server.request("GET", "/v1/flags", secret).status_code == 401


def test_flags_are_promoted_together_and_one_is_undone(server, url, file):
    server.publish({"flags": {"a": 1, "b": 1}})
    server.publish({"flags": {"a": 2, "b": 2, "c": 2}}, "staging")
    assert "100%" in wigwag("promote", f"{server.url}/staging", url, "a", "b").stdout
    assert (server.values(), server.history()[0]["action"]) == ({"a": 2, "b": 2}, "promote")
    wigwag("promote", file, url, "sync")
    assert [each["revision"] for each in json.loads(wigwag("history", url, "a", "--json").stdout)] == [3, 2]
    wigwag("undo", url, "a", "3")
    assert server.values() == {"a": 1, "b": 2, "sync": True}


def test_strict_and_the_servers_manifests_stop_an_edit(server, url, tmp_path):
    server.set("uploads", True)
    wigwag("set", url, "uploads", '"false"', "--strict", status=1)
    manifest = tmp_path / "2.1.json"
    flags = {"uploads": {"type": "boolean", "default": True, "wasInDocument": True}}
    manifest.write_text(json.dumps({"format": 1, "version": "2.1", "flags": flags}))
    wigwag("manifest", "add", url, manifest)
    assert "2.1" in wigwag("manifest", "list", url).stdout
    assert "2.1" in wigwag("set", url, "uploads", '"false"', status=1).stderr
    assert len(server.history()) == 2
    wigwag("manifest", "remove", url, "2.1")
    assert "warning" in wigwag("set", url, "uploads", '"false"').stderr
    wigwag("validate", url)
    wigwag("manifest", "add", url, manifest)
    assert "2.1" in wigwag("validate", url, status=1).stdout
