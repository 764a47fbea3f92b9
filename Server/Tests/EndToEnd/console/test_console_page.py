"""Layout, colours, and where the console may load from."""

import subprocess

import pytest
from console_user import CHECKOUT, FLAWS, PHONE, SHOP, entry
from fixtures import NGINX, is_listening
from harness import eventually, free_port
from playwright.sync_api import expect

LONG = "a_key_with_no_break_" + "x" * 120


def test_every_screen_fits_a_small_phone(server, visit):
    split = {"split": [{"name": LONG, "value": {"list": [{LONG: LONG}]}, "weight": 1}]}
    when = [{"after": "2027-01-01"}, {"flag": "offline_mode", "is": True}, {"segment": LONG}, {"percent": [5, 9]}]
    flags = [
        {"flag": LONG, "description": LONG, "tags": [LONG], "value": {"a": True}, "rules": [{"when": when} | split]},
        {"flag": "short", "enabled": True},
    ]
    server.publish({"segments": SHOP["segments"] | {LONG: SHOP["segments"]["staff"]}, "flags": SHOP["flags"] + flags})
    user = visit(viewport=PHONE, has_touch=True)
    for route, heading, text, opener in [
        (f"flags/{LONG}", LONG, "Variant", "Add a condition"),
        ("flags/new_checkout", "new_checkout", "Rules", "Promote"),
        ("flags/cloud_sync", "cloud_sync", "Killed", "Revive cloud_sync"),
        ("flags/short", "short", "Regions", "Remove"),
        ("flags", "Flags", LONG, f"Kill {LONG}"),
        ("segments", "Segments", LONG, "New segment"),
        (f"segments/{LONG}", LONG, "Used by", "Environment: production"),
        ("status", "App status", "Store link", "Add a language"),
        (f"try/{LONG}", "Try a user", "Gets", "Add an attribute"),
        ("history", "History", LONG, "Roll back to 1"),
        ("compare?from=production&to=staging", "Compare", LONG, "More"),
        ("releases", "Releases", "No releases yet", "Add a release"),
        ("tokens", "Tokens", "production-client", "New token"),
    ]:
        user.open(f"production/{route}", heading)
        user.sees(text)
        assert user.page.evaluate(FLAWS) == [], route
        user.press(opener)
        expect(user.dialog.area).not_to_have_attribute("aria-busy", "true")
        assert user.page.evaluate(FLAWS) == [], opener
    user.dialog.press("Close")
    user.press("More")
    user.dialog.press("Releases")
    user.sees("No releases yet")


def test_it_follows_the_light_and_dark_setting(visit):
    user = visit(color_scheme="light")

    def brightness():
        """Of the background and of the text."""
        colours = user.page.evaluate("['backgroundColor', 'color'].map(name => getComputedStyle(document.body)[name])")
        return [sum(map(int, colour[4:-1].split(","))) / 3 for colour in colours]

    background, text = brightness()
    assert background > 200 and text < 60
    user.page.emulate_media(color_scheme="dark")
    background, text = brightness()
    assert background < 60 and text > 200


def test_a_breach_of_the_policy_would_fail_a_test(visit, faults):
    user = visit(token=None)
    user.page.evaluate("document.body.setAttribute('style', 'color: red')")
    user.waits_until(lambda: any("style-src" in fault for fault in faults))
    user.page.close()
    faults.clear()


@pytest.fixture
def sub_path_url(server, tmp_path):
    """The address of an nginx that serves the server under /flags/."""
    nginx = NGINX or pytest.skip("nginx is not installed")
    port = free_port()
    folders = " ".join(f"{kind}_temp_path {tmp_path};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (tmp_path / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {tmp_path}/nginx.pid; events {{}}
        http {{ access_log off; {folders} server {{
            listen 127.0.0.1:{port};
            location /flags/ {{ proxy_pass {server.url}/; proxy_http_version 1.1; proxy_buffering off; }}
        }} }}""")

    with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/flags/"
        finally:
            process.kill()


def test_it_works_under_a_sub_path(server, visit, sub_path_url):
    server.publish(SHOP)
    user = visit("production/flags/new_checkout", url=sub_path_url)
    user.fill("Owner", "growth")
    user.publish()
    assert entry(server, "new_checkout") == CHECKOUT | {"owner": "growth"}
