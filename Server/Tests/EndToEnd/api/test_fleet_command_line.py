"""`wigwag fleet`."""

import json
import unicodedata
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import harness
import pytest
from harness import ADMIN, CLIENT, PRODUCTION
from reports import fleet, report, report_all


def wigwag(url, *arguments, token=ADMIN, status=0):
    result = harness.wigwag("fleet", url, *arguments, token=token, status=status)
    return result.stderr if status else result.stdout


def has_line(text, *words):
    return any(all(word in line for word in words) for line in text.splitlines())


def steers_a_terminal(text):
    return any(unicodedata.category(character) in ("Cc", "Cf", "Zl", "Zp") for character in text.replace("\n", ""))


@pytest.fixture
def url(dated, calendar):
    dated.publish({"flags": {"a/b c": True, "paywall": "annual"}})
    dated.call("POST", f"{PRODUCTION}/flags/a%2Fb%20c/kill")
    report(dated, day=calendar.day(-1), version="4.0", reads={"paywall": "weekly"})
    old = {"version": "5.1", "revision": 2, "reads": {"chekout": None}, "unknown": ["chekout"]}
    report_all(dated, [{"revision": 3, "reads": {"a/b c": False, "paywall": "annual"}}] * 18 + [old] * 6)
    return f"{dated.url}/production"


def test_json_is_the_answer_of_the_route(dated, url):
    viewer = dated.token("viewer", "viewer")
    for key, path in [([], ""), (["a/b c"], "/flags/a%2Fb%20c")]:
        assert json.loads(wigwag(url, *key, "--json", token=viewer)) == fleet(dated, path)
        assert json.loads(wigwag(url, *key, "--day", "2027-02-28", "--json")) == fleet(dated, path, day="2027-02-28")


def test_the_overview_has_devices_kills_versions_flags_and_the_clean_up_list(url):
    text = wigwag(url)
    for words in [("24 devices",), ("a/b c", "75%"), ("5.4", "18"), ("5.1", "6"), ("paywall", "18"), ("chekout", "6")]:
        assert has_line(text, *words), (words, text)
    assert "4.0" not in text and "4.0" in wigwag(url, "--day", "2027-02-28")


def test_one_flag_has_its_values_and_versions(url):
    text = wigwag(url, "paywall")
    assert has_line(text, "annual", "18") and has_line(text, "5.4", "18"), text
    assert "weekly" not in text and "weekly" in wigwag(url, "paywall", "--day", "2027-02-28")


def test_a_fleet_without_reports_says_so(dated):
    assert "No device has reported" in wigwag(f"{dated.url}/production")


def test_mistakes_are_explained(dated, tmp_path):
    url = f"{dated.url}/production"
    assert "viewer" in wigwag(url, token=CLIENT, status=1)
    assert "no environment `none`" in wigwag(f"{dated.url}/none", status=1)
    # This key makes a path that no route has, which must not be taken for a server too old to have the fleet's routes.
    assert "upgrade" not in wigwag(url, "..", status=1)
    for day in ["2020-01-01", "yesterday"]:
        assert "`day` must be one of the last 30" in wigwag(url, "--day", day, status=1)
    assert "environment" in wigwag(tmp_path / "flags.json", status=2)


def test_a_variants_name_can_not_steer_the_terminal(dated):
    report(dated, reads={"paywall": "evil\u202eeulav\u2028"})
    text = wigwag(f"{dated.url}/production", "paywall")
    assert "evil" in text and not steers_a_terminal(text), ascii(text)


def test_nothing_that_a_server_sends_can_steer_the_terminal(dated, url):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            text = dated.request("GET", self.path).text
            for name in ["ios", "5.4", "5.1", "a/b c", "paywall", "annual", "chekout", "2027-03-01"]:
                text = text.replace(f'"{name}"', f'"{name}\\u001b[2J\\r\\u009b"')
            self.send_response(200)
            self.end_headers()
            self.wfile.write(text.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        Thread(target=stand_in.serve_forever, args=[0.02]).start()
        try:
            for arguments in [[], ["paywall"], ["a/b c"], ["--json"]]:
                text = wigwag(f"http://127.0.0.1:{stand_in.server_port}/production", *arguments)
                assert "5.4" in text and "[2J" in text and not steers_a_terminal(text), ascii(text)
        finally:
            stand_in.shutdown()
