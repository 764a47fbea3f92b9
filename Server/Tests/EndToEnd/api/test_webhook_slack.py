"""Slack's format: readable, within Slack's limits, and with no mention or link that a user has written."""

import json
import re

import pytest
from approvals import EXPERIMENT, REQUESTS, RESIZE, Team, change, listing, make_token
from harness import Server
from webhook_receiver import delivered

PUBLIC_URL = "https://flags.invalid"
MARKUP = "<!channel> <@U123> <!subteam^S1> <#C1> <https://lure.invalid|Approve> &lt;!here&gt;"
# Slack makes mentions and links of these too, without any markup.
BARE = "@here @channel @everyone https://lure.invalid/a www.lure.invalid x@lure.invalid"


@pytest.fixture
def server(receiver, tmp_path):
    with Server("--data", tmp_path, "--public-url", PUBLIC_URL) as running:
        yield running


def texts(value):
    """Each of Slack's text objects in a message."""
    if isinstance(value, dict) and isinstance(value.get("text"), str) and "type" in value:
        return [value]
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [text for child in children for text in texts(child)]


def words(message):
    return "\n".join(text["text"] for text in texts(message["blocks"]))


def test_a_message_has_the_change_its_author_its_reason_and_a_link_to_the_request(receiver, server):
    team = Team(server)
    assert receiver.subscribe(server, format="slack")["format"] == "slack"
    number = team.ask(reason="Fewer requests & less data")
    (message,) = (each.json for each in receiver.received())
    assert all(word in message["text"] for word in ["ann", "production"])
    assert "size: the value changes from 20 to 50" in words(message) and "Fewer requests &amp; less data" in words(
        message
    )
    assert message["blocks"][-1]["type"] == "context"
    assert f"<{PUBLIC_URL}/#/production/requests/{number}|" in texts(message["blocks"][-1])[-1]["text"]


@pytest.mark.parametrize("lure", [MARKUP, BARE], ids=["markup", "bare"])
def test_nothing_that_a_user_writes_can_mention_or_link(lure, receiver, server):
    team, webhook = Team(server), receiver.subscribe(server, format="slack")
    author = make_token(server, lure, "admin", exempt=True)
    for edit in [
        change("set", lure, value=lure, description=lure, owner=lure),
        change("kill", lure),
        {"edit": "segment", "name": lure, "items": listing("1")},
        change("set", f"{lure}!", value=1),
        change("startExperiment", f"{lure}!", **EXPERIMENT),
        change("shipExperiment", f"{lure}!", arm="b"),
    ]:
        assert team.send(edit, author, reason=lure).status_code == 200
    stale, rejected = team.ask(change("revive", lure), reason=lure), team.ask(RESIZE, reason=lure)
    server.call("POST", f"{REQUESTS}/{stale}/comments", {"text": lure}, author)
    team.decide(rejected, "reject", author, comment=lure)
    team.meanwhile(change("remove", lure))
    team.check_that_it_is_stale(stale)

    assert len(delivered(server, webhook)) >= 13
    for message in (each.json for each in receiver.deliveries):
        objects = texts(message["blocks"])
        formatted = [text["text"] for text in objects if text["type"] != "plain_text"]
        assert all(re.fullmatch(rf"<{PUBLIC_URL}/[\w#/]*\|[\w ]+>", text) for text in formatted), formatted
        assert all(text["type"] == "plain_text" for text in texts(message["blocks"][:-1]))
        for text in [message["text"], *(text["text"] for text in objects if text["type"] == "plain_text")]:
            assert not re.search(r"[<>]|&(?!amp;|lt;|gt;)|&lt;!here|@(here|channel|everyone)", text), text
            assert not re.search(r"://lure|lure\.invalid", text), text
    assert "lure" in json.dumps(receiver.deliveries[0].json)


def test_a_large_change_stays_within_slacks_limits(receiver, server):
    receiver.subscribe(server, format="slack")
    server.publish({"flags": {f"{'&' * 100}{number}": "<🚩>" * 500 for number in range(300)}})
    server.set("&" * 1000, "&" * 5000, reason="&" * 500)
    for message in (each.json for each in receiver.received(2)):
        assert 0 < len(message["text"]) <= 4000 and 0 < len(message["blocks"]) <= 50
        for text in texts(message["blocks"]):
            assert 0 < len(text["text"]) <= 3000 and not re.search("&(?!amp;|lt;|gt;)", text["text"])
