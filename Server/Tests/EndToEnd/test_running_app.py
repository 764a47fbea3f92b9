"""A real FlagClient, under run(), follows the server."""

import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import pytest
from event_stream import HEARTBEAT, Stream
from harness import CLIENT, PRODUCTION, ROOT, Server, eventually

FOLLOWER = os.environ.get("WIGWAG_FOLLOWER", str(ROOT / "Benchmarks/.build/debug/Follower"))


@contextmanager
def app(server, output):
    """Once it has the flag and a stream, gives its process ID and a function for the values of `sync` so far."""

    def seen():
        return output.read_text().split()

    with output.open("w") as file, subprocess.Popen([FOLLOWER, server.url, CLIENT, "sync"], stdout=file) as process:
        try:
            eventually(lambda: seen()[-1:] == ["true"] and is_streaming(server))
            yield process.pid, seen
        finally:
            process.kill()


def is_streaming(server):
    return "\nwigwag_streams 1\n" in server.request("GET", "/metrics").text


def test_a_kill_on_one_instance_reaches_an_app_on_another(postgres, key, tmp_path):
    options = ["--database", postgres.new_database(), "--key", key]
    with Server(*options) as one, Server(*options) as two:
        one.set("sync", True)
        with app(two, tmp_path / "seen") as (_, seen):
            one.call("POST", f"{PRODUCTION}/flags/sync/kill")
            eventually(lambda: seen()[-2:] == ["true", "false"])
            one.call("POST", f"{PRODUCTION}/flags/sync/revive")
            eventually(lambda: seen()[-3:] == ["true", "false", "true"])


def test_an_app_hears_of_a_kill_made_while_its_server_was_down(database, tmp_path):
    with Server(*database) as first:
        first.set("sync", True)
        with app(first, tmp_path / "seen") as (_, seen):
            first.kill()
            with Server(*database) as elsewhere:
                elsewhere.call("POST", f"{PRODUCTION}/flags/sync/kill")
            assert seen()[-1] == "true"
            with Server(*database, port=first.port) as restarted:
                eventually(lambda: seen()[-2:] == ["true", "false"] and is_streaming(restarted), seconds=60)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_an_app_with_a_stream_open_comes_to_rest(tmp_path):
    """On Linux, URLSession spins for as long as a new connection's first response lasts."""

    def ticks(process):
        user, system = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
        return int(user) + int(system)

    with Server("--data", tmp_path / "data", "--idle-timeout", 2) as server:
        server.set("sync", True)
        with app(server, tmp_path / "seen") as (process, seen), Stream(server) as stream:
            samples = (ticks(process) for block in stream.blocks() if block == HEARTBEAT)
            assert any(earlier == later for earlier, later in pairwise(samples))
            server.session.close()
            server.call("POST", f"{PRODUCTION}/flags/sync/kill")
            eventually(lambda: seen()[-1] == "false")
