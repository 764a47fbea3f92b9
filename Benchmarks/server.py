"""Measures wigwag-server on loopback. `make bench-server` runs it, with the path of the Follower program."""

import re
import resource
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import requests
from harness import CLIENT, PRODUCTION, Postgres, Server, eventually, free_port

STREAMS = 5000
ROUNDS = 5
KILLS = 10
KEY = "feature_flag_00000"
RULES = [
    {"when": [{"attribute": "region", "in": ["US", "CA", "GB", "DE", "FR"]}], "value": True},
    {"when": [{"attribute": "appVersion", "versionAtLeast": "2.3.0"}], "value": True},
    {"when": [{"percent": 25}], "value": True},
]
DOCUMENT = {"flags": [{"flag": f"feature_flag_{index:05}", "value": False, "rules": RULES} for index in range(200)]}


class Row(NamedTuple):
    measure: str
    result: str
    target: str
    is_met: bool


def check(condition: bool, message: str) -> None:
    if not condition:
        sys.exit(f"benchmark failed: {message}")


def get(url: str, headers: dict[str, str]) -> requests.Response:
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, headers=headers | {"Accept-Encoding": "identity"}, timeout=10)


@contextmanager
def nginx(folder: Path, body: bytes) -> Iterator[str]:
    """One worker, as the server has one thread, with sendfile and without a log."""
    port = free_port()
    folder.chmod(0o755)
    (folder / "flags.json").write_bytes(body)
    temporary = " ".join(f"{kind}_temp_path {folder};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
    (folder / "nginx.conf").write_text(
        f"daemon off; worker_processes 1; pid {folder}/pid; events {{}} http {{ {temporary} access_log off; "
        f"sendfile on; keepalive_requests 100000000; server {{ listen 127.0.0.1:{port}; root {folder}; }} }}"
    )
    with subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually((folder / "pid").exists)
            yield f"http://127.0.0.1:{port}/flags.json"
        finally:
            process.terminate()


def rate(url: str, headers: dict[str, str]) -> float:
    options = [part for name, value in headers.items() for part in ("-H", f"{name}: {value}")]
    report = subprocess.check_output(["wrk", "-t1", "-c64", "-d3s", *options, url], text=True)
    check("Non-2xx" not in report and "Socket errors" not in report, report)
    return float(report.split("Requests/sec:")[1].split()[0])


def throughput(server: Server, folder: Path) -> Iterator[Row]:
    ours, token = server.url + "/v1/flags", {"Authorization": f"Bearer {CLIENT}"}
    body = get(ours, token).content
    with nginx(folder, body) as theirs:
        for status in (200, 304):
            headers = {url: dict(token) for url in (ours, theirs)}
            for url, sent in headers.items():
                if status == 304:
                    sent["If-None-Match"] = get(url, token).headers["ETag"]
                answer = get(url, sent)
                check((answer.status_code, answer.content) == (status, body if status == 200 else b""), url)
            rounds = [(rate(ours, headers[ours]), rate(theirs, headers[theirs])) for _ in range(ROUNDS)]
            wigwag, baseline = (statistics.median(rates) for rates in zip(*rounds, strict=True))
            ratio = statistics.median(first / second for first, second in rounds)
            result = f"{wigwag:,.0f} a second; nginx {baseline:,.0f}; {ratio:.2f}×"
            size = f", {len(body) // 1000} KB" if status == 200 else ""
            yield Row(f"`GET /v1/flags`, {status}{size}", result, "0.8×", ratio >= 0.8)


def toggle(server: Server, turn: int) -> int:
    """Kills the flag on even turns and revives it on odd ones. Returns the new revision."""
    outcome = server.request("POST", f"{PRODUCTION}/flags/{KEY}/{'revive' if turn % 2 else 'kill'}").json()
    check(outcome["changed"], str(outcome))
    return int(outcome["revision"])


def wait_for_all(streams: selectors.BaseSelector, revision: int) -> None:
    heard = {key.fd: b"" for key in streams.get_map().values()}
    while heard:
        ready = streams.select(timeout=30)
        check(bool(ready), f"{len(heard)} streams never heard of revision {revision}")
        for key, _ in ready:
            piece = key.data.recv(4096)
            check(bool(piece), "a stream was closed")
            if key.fd in heard:
                heard[key.fd] += piece
                if b"id: %d\n" % revision in heard[key.fd]:
                    del heard[key.fd]


def delays(measure: str, seconds: list[float]) -> Row:
    result = f"{statistics.median(seconds) * 1000:.0f} ms, and {max(seconds) * 1000:.0f} ms at worst"
    return Row(measure, result, "1 s", max(seconds) < 1)


def fan_out(server: Server) -> Iterator[Row]:
    hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard_limit, 2 * STREAMS), hard_limit))
    with ExitStack() as stack, selectors.DefaultSelector() as streams:
        for _ in range(STREAMS):
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stream.sendall(f"GET /v1/stream HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {CLIENT}\r\n\r\n".encode())
            streams.register(stream, selectors.EVENT_READ, stream)
        wait_for_all(streams, server.document()["revision"])
        seconds = []
        for turn in range(2 * KILLS):
            start = time.perf_counter()
            wait_for_all(streams, toggle(server, turn))
            seconds.append(time.perf_counter() - start)
        yield delays(f"A kill, heard on all of {STREAMS:,} streams", seconds[::2])
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
        yield Row("The server's peak memory with them", f"{peak:.0f} MB", "150 MB", peak < 150)


def across_instances(follower: str) -> Row:
    with Postgres() as postgres, ExitStack() as stack:
        url = postgres.new_database()
        first, second = (stack.enter_context(Server("--database", url)) for _ in range(2))
        first.publish(DOCUMENT)
        first.request("PUT", f"{PRODUCTION}/flags/{KEY}", json={"value": True})
        app = stack.enter_context(subprocess.Popen([follower, second.url, CLIENT, KEY], stdout=subprocess.PIPE))
        stack.callback(app.kill)
        values = iter(app.stdout or [])
        check(b"true\n" in values, "the app never saw the flag")
        seconds = []
        for turn in range(2 * KILLS):
            start = time.perf_counter()
            toggle(first, turn)
            check(next(values) == (b"true\n" if turn % 2 else b"false\n"), "the app has the wrong value")
            seconds.append(time.perf_counter() - start)
    return delays("A kill on one PostgreSQL instance, read by a `FlagClient` on another", seconds[::2])


def rows(follower: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, Server("--data", Path(folder, "data")) as server:
        server.publish(DOCUMENT)
        yield from throughput(server, Path(folder))
        yield from fan_out(server)
    yield across_instances(follower)


def main() -> int:
    print("| Measure | Result | Target |\n|---|---|---|")
    status = 0
    for row in rows(sys.argv[1]):
        print(f"| {row.measure} | {row.result} | {row.target}: {'met' if row.is_met else 'MISSED'} |", flush=True)
        status |= not row.is_met
    return status


if __name__ == "__main__":
    sys.exit(main())
