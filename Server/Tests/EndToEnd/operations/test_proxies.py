"""The server behind the nginx and Caddy configurations of Server/deploy."""

import json
import ssl
from http.client import HTTPSConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import pytest
from event_stream import Stream
from fixtures import reverse_proxy
from harness import ADMIN, CLIENT, PRODUCTION, eventually, refusal, wigwag
from reports import REPORTS, fleet, report_body, today

DOCUMENT = f"{PRODUCTION}/document"
# This is long enough for a proxy to compress it.
LONG = {"flags": [{"flag": f"flag_{number}", "value": number} for number in range(100)]}
STREAMS = ["/v1/stream", "/api/v1/stream", "/ofrep/v1/events?ticket=private"]


@pytest.fixture
def proxied(server, proxy, tmp_path):
    """The server, with its requests sent through the proxy."""
    server.url, server.session.verify = f"https://127.0.0.1:{proxy}", str(tmp_path / "fullchain.pem")
    return server


def connect(port, folder, **options):
    context = ssl.create_default_context(cafile=folder / "fullchain.pem")
    return HTTPSConnection("127.0.0.1", port, timeout=10, context=context, **options)


def logs(folder, path):
    """The text of all the proxy's logs, once the access log has a request for this path."""
    access = folder / "wigwag.log"
    eventually(lambda: access.exists() and path.split("?")[0] in access.read_text())
    return "".join(log.read_text() for log in folder.glob("*.log"))


def test_a_kill_reaches_a_stream_and_a_download(proxied, proxy, tmp_path):
    with Stream(proxied, connection=connect(proxy, tmp_path)) as stream:
        assert stream.next()["revision"] == 1
        proxied.set("a/b", True)
        proxied.call("POST", f"{PRODUCTION}/flags/a%2Fb/kill")
        etag = stream.until(3)["etag"]
    # An app compares the two tags, so the proxy must leave this one as it is.
    response = proxied.request("GET", "/v1/flags", CLIENT, {"Accept-Encoding": "zstd, gzip"})
    assert (response.headers["Content-Encoding"], response.headers["ETag"]) == ("gzip", etag)
    assert proxied.request("GET", "/v1/flags", CLIENT, {"If-None-Match": etag}).status_code == 304
    assert proxied.call("GET", "/config/flags", token=CLIENT)["flags"] == {"a/b": False}


def test_a_body_past_the_default_limit_of_nginx_passes(proxied):
    assert proxied.request("PUT", f"{PRODUCTION}/flags/c", data=b'{"value": 1}'.ljust(2**20 + 1)).status_code == 200


@pytest.mark.parametrize("count", [2, 60])
def test_six_kilobytes_of_cookies_pass(count, proxied):
    cookies = {"Cookie": "; ".join(f"cookie{number}={'x' * (6144 // count)}" for number in range(count))}
    assert proxied.request("GET", "/v1/flags", CLIENT, cookies).status_code == 200
    assert proxied.request("PUT", f"{PRODUCTION}/flags/a", headers=cookies, json={"value": 1}).status_code == 200


def check_that_the_tag_names_one_revision(server, tag):
    def send(method, condition, **options):
        return server.request(method, DOCUMENT, headers={condition: tag}, **options)

    assert send("GET", "If-None-Match").status_code == 304
    assert send("PUT", "If-Match", json=LONG | {"ttl": 60}).status_code == 200
    assert send("GET", "If-None-Match").status_code == 200
    refusal(send("PUT", "If-Match", json=LONG), 412, "stale")


@pytest.mark.parametrize("encoding", ["gzip", "zstd"])
def test_the_tag_of_a_compressed_document_serves_to_revalidate_and_to_edit(encoding, proxied, proxy_name):
    proxied.publish(LONG)
    accepted = {"Accept-Encoding": encoding}
    response = proxied.request("GET", DOCUMENT, headers=accepted)
    if proxy_name == "caddy":
        assert response.headers["Content-Encoding"] == encoding
    check_that_the_tag_names_one_revision(proxied, response.headers["ETag"])


@pytest.mark.parametrize("weakness", ["", "W/"], ids=["strong", "weak"])
@pytest.mark.parametrize("suffix", ["-gzip", "-zstd", "-br", "-deflate"])
def test_the_server_accepts_a_tag_with_a_proxys_suffix(suffix, weakness, server):
    """Whether Caddy adds a suffix, and where it removes one, depends on its version."""

    def marked(path, token):
        return weakness + server.request("GET", path, token).headers["ETag"][:-1] + suffix + '"'

    server.publish(LONG)
    for path in ["/v1/flags", "/config/flags"]:
        assert server.request("GET", path, CLIENT, {"If-None-Match": marked(path, CLIENT)}).status_code == 304
    check_that_the_tag_names_one_revision(server, marked(DOCUMENT, ADMIN))


def test_the_command_line_pulls_pushes_and_edits(proxy_name, server, tmp_path):
    server.publish(LONG)
    file = tmp_path / "flags.json"
    # The proxy speaks plain HTTP here, because the command line trusts only the system's certificates.
    with reverse_proxy(proxy_name, server.port, tmp_path, tls=False) as port:
        url = f"http://127.0.0.1:{port}/production"
        wigwag("pull", url, "-o", file)
        assert json.loads(file.read_text()) == server.document()
        wigwag("set", file, "pushed", "true")
        wigwag("push", file, url)
        wigwag("set", url, "edited", "true")
    assert server.values().keys() >= {"flag_0", "pushed", "edited"}


@pytest.fixture
def event_source():
    """The port of a stand-in for the server. It sends one event and waits, with no header that forbids buffering."""
    finished = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(f"data: {self.path}\n: {'x' * 600}\n\n".encode())
            finished.wait()

    with HTTPServer(("127.0.0.1", 0), Handler) as source:
        Thread(target=source.serve_forever, args=[0.02]).start()
        yield source.server_port
        finished.set()
        source.shutdown()


@pytest.mark.parametrize("path", STREAMS)
def test_a_stream_is_neither_buffered_nor_compressed(path, proxy_name, event_source, tmp_path):
    with reverse_proxy(proxy_name, event_source, tmp_path) as port:
        connection = connect(port, tmp_path)
        connection.request("GET", path, headers={"Accept-Encoding": "zstd, gzip"})
        with connection.getresponse() as response:
            assert response.headers["Content-Encoding"] is None
            assert response.readline().decode() == f"data: {path}\n"
        connection.close()
        assert "private" not in logs(tmp_path, path)


@pytest.mark.parametrize("is_up", [True, False], ids=["up", "down"])
@pytest.mark.parametrize("path", ["/config/flags?userID=private", "/ofrep/v1/events?ticket=private"])
def test_no_log_has_a_query_or_a_token(path, is_up, proxied, tmp_path):
    if not is_up:
        proxied.kill()
    with proxied.request("GET", path, CLIENT, {"X-API-Key": CLIENT}, stream=True) as response:
        assert (response.status_code != 502) == is_up
    text = logs(tmp_path, path)
    assert "private" not in text and CLIENT not in text


@pytest.mark.parametrize("is_up", [True, False], ids=["up", "down"])
def test_reports_pass_and_no_log_has_their_address(is_up, proxied, proxy, tmp_path):
    # This loopback address is in no configuration, so a log can only have it from the connection.
    device, day = "127.0.0.77", today(proxied)
    if not is_up:
        proxied.kill()
    connection = connect(proxy, tmp_path, source_address=(device, 0))
    for method, body, status in [("GET", None, 200), ("POST", json.dumps(report_body(day)).ljust(2**16), 202)]:
        connection.request(method, f"{REPORTS}?environment=production", body, {"Authorization": f"Bearer {CLIENT}"})
        with connection.getresponse() as response:
            assert response.status == (status if is_up else 502), response.read()
        connection.close()
    if is_up:
        assert fleet(proxied, day=day)["devices"] == 1
    proxied.request("GET", "/healthz")
    assert device not in logs(tmp_path, "/healthz")


def test_the_error_log_still_says_that_the_server_is_down(proxied, tmp_path):
    proxied.kill()
    assert proxied.request("GET", "/v1/flags", CLIENT).status_code == 502
    assert "connection refused" in logs(tmp_path, "/v1/flags").lower()
