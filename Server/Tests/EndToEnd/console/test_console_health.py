"""The console says when a kill could not be made, or would arrive late."""

import resource

import pytest
from event_stream import Stream
from harness import CLIENT, Server
from playwright.sync_api import expect


@pytest.fixture
def server(tmp_path):
    with Server("--data", tmp_path, "--max-connections", 20) as running:
        yield running


def problems(user):
    return user.page.get_by_role("status", name="Server problems")


def test_a_notice_shows_for_as_long_as_the_server_cannot_write(server, visit):
    user = visit()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    expect(problems(user)).to_contain_text("can't write")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    expect(user.page.get_by_text("can't write")).to_have_count(0)


def test_a_notice_shows_when_the_server_is_turning_apps_away(server, visit):
    streams = [Stream(server) for _ in range(18)]
    assert server.request("GET", "/v1/stream", CLIENT).status_code == 503
    expect(problems(visit())).to_contain_text("turning apps away")
    for stream in streams:
        stream.close()
