"""Each stated limit is refused, and the server goes on serving."""

import gzip
import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from harness import ADMIN, CLIENT, PRODUCTION, Server, refusal

LARGE, SMALL = 16 * 2**20, 64 * 2**10
BULK = "/ofrep/v1/evaluate/flags?environment=production"
FORCE = {"If-Match": "*"}


@pytest.fixture(autouse=True)
def goes_on_serving(server):
    yield
    assert server.set("afterwards", True)["changed"]


def connect(server):
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=30))


def ask(connection, method, path, token=ADMIN, **headers):
    connection.request(method, path, headers={"Authorization": f"Bearer {token}"} | headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def chunks(data):
    return (data[start : start + 4096] for start in range(0, len(data), 4096))


@pytest.mark.parametrize(("method", "path", "limit"), [("PUT", f"{PRODUCTION}/document", LARGE), ("POST", BULK, SMALL)])
def test_a_declared_body_is_refused_before_it_is_sent(server, method, path, limit):
    with connect(server) as connection:
        status, body = ask(connection, method, path, **FORCE, **{"Content-Length": str(limit + 1)})
    assert (status, body["error"]) == (413, "too_large")


@pytest.mark.parametrize(("token", "status"), [("unknown", 401), (CLIENT, 403)])
def test_a_large_body_is_not_awaited_from_a_token_that_may_not_write(server, token, status):
    with connect(server) as connection:
        assert ask(connection, "PUT", f"{PRODUCTION}/document", token, **{"Content-Length": str(LARGE)})[0] == status


def test_the_small_limit_is_exact_for_declared_and_chunked_bodies(server):
    body = b'{"context": {}}'.ljust(SMALL)
    assert server.request("POST", BULK, data=body).status_code == 200
    assert server.request("POST", BULK, data=chunks(body)).status_code == 200
    assert "64 KiB" in refusal(server.request("POST", BULK, data=chunks(body + b" ")), 413, "too_large")


def test_a_chunked_document_past_the_limit_is_refused(server):
    body = chunks(b'{"flags": {"a": 1}}'.ljust(LARGE + 1))
    response = server.request("PUT", f"{PRODUCTION}/document", headers=FORCE, data=body)
    assert "16 MiB" in refusal(response, 413, "too_large")
    assert server.values() == {}


def test_flag_writes_may_pass_the_small_limit(server):
    text = "x" * (SMALL + 1)
    server.publish({"flags": {"document": text}})
    server.set("value", text)
    server.call("PUT", f"{PRODUCTION}/flags/entry/entry", {"value": text})
    server.call("PUT", f"{PRODUCTION}/segments/s", [{"when": [{"attribute": "userID", "in": [text]}]}])
    assert server.values() == dict.fromkeys(["document", "value", "entry"], text)


def test_a_document_that_apps_would_refuse_once_signed_is_not_stored(tmp_path, key):
    with Server("--data", tmp_path / "signed", "--key", key) as signing:
        response = signing.request("PUT", f"{PRODUCTION}/flags/a", json={"value": "x" * (LARGE * 3 // 4)})
        assert "signed" in refusal(response, 422, "invalid")
        assert len(signing.history()) == 1


def largest_accepted(server, shape, ceiling):
    """Publishes the largest document of this shape that the server takes. It has thirty Boolean flags."""

    def accepts(length):
        values = {f"flag_{number}": True for number in range(30)} | {"filler": "x" * length}
        flags = values if shape == "object" else [{"flag": key, "value": value} for key, value in values.items()]
        response = server.request("PUT", f"{PRODUCTION}/document", headers=FORCE, json={"flags": flags})
        assert response.status_code in (200, 413, 422), response.text
        return response.ok

    low, high = ceiling - 4096, ceiling
    assert accepts(low)
    while high - low > 64:
        middle = (low + high) // 2
        low, high = (middle, high) if accepts(middle) else (low, middle)


@pytest.mark.parametrize(("shape", "is_signed"), [("object", False), ("list", True)])
def test_the_largest_document_that_is_accepted_keeps_room_for_every_kill(tmp_path, key, shape, is_signed):
    with Server("--data", tmp_path / "full", *(["--key", key] if is_signed else [])) as full:
        largest_accepted(full, shape, LARGE * 3 // 4 if is_signed else LARGE)
        document = full.document()
        flags = document["flags"]
        entries = [{"flag": key, "value": value} for key, value in flags.items()] if shape == "object" else flags
        assert full.call("POST", f"{PRODUCTION}/flags/flag_0/kill")["changed"]
        killed = json.dumps({"flags": [entry | {"killed": True} for entry in entries]}, separators=(",", ":"))
        assert len(full.publish(killed)["changes"]) == 30
        download = full.request("GET", "/v1/flags", CLIENT)
        assert LARGE - 512 < len(download.content) <= LARGE
        assert (download.headers["Content-Type"] == "application/jose") == is_signed


def test_a_document_that_a_new_key_makes_too_large_can_still_be_killed_and_shrunk(tmp_path, key):
    with Server("--data", tmp_path / "full") as unsigned:
        unsigned.publish({"flags": {"a": True, "filler": "x" * 13 * 2**20}})
    with Server("--data", tmp_path / "full", "--key", key) as signing:
        assert signing.call("GET", "/healthz")["problems"] == ["too_large_to_sign"]
        signing.call("POST", f"{PRODUCTION}/flags/a/kill")
        assert signing.call("GET", "/v1/flags", token=CLIENT)["flags"][0]["killed"]
        assert "signed" in refusal(signing.request("PUT", f"{PRODUCTION}/flags/b", json={"value": 1}), 422, "invalid")
        signing.set("filler", "")
        assert signing.request("GET", "/v1/flags", CLIENT).headers["Content-Type"] == "application/jose"
        assert signing.call("GET", "/healthz")["status"] == "ok"


@pytest.mark.parametrize("count", [1, 60, 150])
def test_six_kilobytes_of_cookies_are_accepted(server, count):
    cookies = "; ".join(f"c{number:03}=".ljust(6144 // count - 2, "x") for number in range(count))
    for path in ["/", "/v1/flags?environment=production", f"{PRODUCTION}/flags"]:
        assert server.request("GET", path, headers={"Cookie": cookies}).status_code == 200
    assert server.request("PUT", f"{PRODUCTION}/flags/a", headers={"Cookie": cookies}, json={"value": 1}).ok


def test_a_compressed_body_is_refused(server):
    body = gzip.compress(b'{"value": 1}')
    response = server.request("PUT", f"{PRODUCTION}/flags/a", headers={"Content-Encoding": "gzip"}, data=body)
    refusal(response, 415, "unsupported_encoding")


def test_headers_and_urls_past_8_kib_are_refused(server):
    assert server.request("GET", "/v1/flags", CLIENT, {"Cookie": "x" * 7500}).status_code == 200
    refusal(server.request("GET", "/v1/flags", CLIENT, {"X-Filler": "x" * 8200}), 431, "headers_too_large")
    refusal(server.request("GET", "/config/flags?userID=" + "x" * 8200, CLIENT), 431, "headers_too_large")
    assert server.request("GET", "/v1/flags", CLIENT, {"X-Filler": "x" * 40_000}).status_code == 431
    assert server.request("GET", "/" + "x" * 40_000).status_code in (414, 431)


@pytest.mark.parametrize("depth", [40, 500, 30_000])
def test_deep_nesting_is_refused_and_not_stored(server, depth):
    deep = "[" * depth + "]" * depth
    for path, body in [
        ("document", f'{{"flags": {{"a": {deep}}}}}'),
        ("flags/a", f'{{"value": {deep}}}'),
        ("flags/a/entry", f'{{"rules": {deep}}}'),
        ("segments/a", deep),
    ]:
        assert server.request("PUT", f"{PRODUCTION}/{path}", headers=FORCE, data=body).status_code in (400, 422), path
    for path in [BULK, f"{PRODUCTION}/evaluate"]:
        assert server.request("POST", path, data=f'{{"context": {{"a": {deep}}}}}').status_code in (200, 400), path
    assert len(server.history()) == 1


def test_a_reason_has_at_most_500_characters(server):
    assert server.set("a", 1, reason="é" * 500)["changed"]
    response = server.request("PUT", f"{PRODUCTION}/flags/a", json={"value": 2}, params={"reason": "x" * 501})
    assert "500" in refusal(response, 400, "bad_request")


def test_environments_need_plain_names_and_stop_at_100(server):
    for name in ["", "QA", "-qa", "q.a", "q/a", "qa\n", "q" * 41, 7]:
        refusal(server.request("POST", "/api/v1/environments", json={"name": name}), 400, "bad_request")
    for number in range(97):
        server.call("POST", "/api/v1/environments", {"name": f"{number}_-".ljust(40, "q")})
    assert "100" in refusal(server.request("POST", "/api/v1/environments", json={"name": "more"}), 409, "conflict")


def test_tokens_stop_at_1000_until_one_is_revoked(server):
    for number in range(998):
        server.token(str(number), "viewer")
    response = server.request("POST", "/api/v1/tokens", json={"name": "more", "role": "viewer"})
    assert "1000" in refusal(response, 409, "conflict")
    server.call("DELETE", "/api/v1/tokens/0")
    assert server.token("more", "viewer")


def test_idle_connections_are_closed_and_a_body_cut_short_is_not_stored(tmp_path):
    head = f"PUT {PRODUCTION}/flags/a HTTP/1.1\r\nHost: wigwag\r\nAuthorization: Bearer {ADMIN}\r\n"
    with Server("--data", tmp_path / "brief", "--idle-timeout", 2) as brief, ExitStack() as held:
        idlers = []
        for sent in ["", head, head + 'Content-Length: 20\r\n\r\n{"value": 1}']:
            idlers.append(held.enter_context(socket.create_connection(("127.0.0.1", brief.port), timeout=30)))
            idlers[-1].sendall(sent.encode())
        assert [idler.recv(100) for idler in idlers] == [b""] * 3
        assert brief.values() == {}
