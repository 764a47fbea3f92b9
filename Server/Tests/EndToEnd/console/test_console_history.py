"""Narrowing the history, undoing one flag's change, and trying a user in the past."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from console_user import change, entry, latest
from playwright.sync_api import expect
from reports import Calendar

# A zone whose day is far from UTC's, and that has no summer time.
ZONE = "Pacific/Kiritimati"


@pytest.fixture
def calendar(tmp_path):
    """Its times have passed by the browser's clock, and its tests start far from midnight in `ZONE`."""
    return Calendar(tmp_path, "2024-03-01T00:00:00Z")


@pytest.fixture
def server(dated):
    return dated


def local_time(revision):
    return datetime.fromisoformat(revision["time"]).astimezone(ZoneInfo(ZONE))


def answer_as_older_instance(route):
    route.fulfill(status=400, json={"error": "bad_request", "message": "there is no such parameter"})


def test_the_history_is_narrowed_and_one_flags_change_is_undone(server, visit):
    key = "a&b=c?"
    server.publish({"flags": [{"flag": key, "value": 1}, {"flag": "other", "value": 1}]})
    server.publish({"flags": [{"flag": key, "value": 2}, {"flag": "other", "value": 2}]})
    edit = {"edit": "entry", "key": key, "entry": {"value": 2, "owner": "growth"}}
    change(server, "POST", "edits", json=edit, token=server.token("ann", "editor"))
    user = visit("production/flags/a%26b%3Dc%3F", timezone_id=ZONE)
    user.follow("This flag's history")
    numbers = user.part("Revisions", "list").area.locator(".ordinal")
    expect(numbers).to_have_text(["4", "3", "2"])
    expect(user.field("Flag")).to_have_value(key)
    expect(user.page.get_by_role("button", name=re.compile("Undo other|Roll back"))).to_have_count(0)

    user.press(f"Undo {key} in revision 3")
    user.dialog.sees("The value changes from 2 to 1")
    user.confirm()
    assert (entry(server, key), entry(server, "other")["value"]) == ({"flag": key, "value": 1, "owner": "growth"}, 2)
    user.row("Change undone").sees("Current")

    user.fill("Person", "ann")
    expect(numbers).to_have_text(["4"])
    day = local_time(server.history()[1]).date()
    user.fill("From", str(day))
    with user.page.expect_request(re.compile(f"since={day - timedelta(1)}T10%3A00.*until={day}T09%3A59%3A59")):
        user.fill("To", str(day))
    expect(numbers).to_have_text(["4"])
    assert user.page.url.endswith(f"history?flag=a%26b%3Dc%3F&person=ann&from={day}&to={day}")
    user.fill("From", str(day + timedelta(1)))
    user.sees("the wrong way round")
    user.fill("To", "")
    user.sees("No change matches")
    user.press("Clear filters")
    expect(numbers).to_have_count(5)

    user.page.route("**/revisions?flag=*", answer_as_older_instance, times=1)
    user.fill("Flag", "other")
    user.sees("too old to filter the history")
    expect(numbers).to_have_count(0)
    user.press("Try again")
    expect(numbers).to_have_text(["3", "2"])


def test_a_past_time_is_tried_with_the_revision_of_that_time(server, visit, calendar):
    large = 2**64 + 1
    when = [{"attribute": "userID", "in": [str(large)]}, {"attribute": "account", "atLeast": 5}]
    server.publish({"flags": [{"flag": "f", "value": "nobody", "rules": [{"when": when, "value": "then"}]}]})
    between = local_time(latest(server)).replace(microsecond=0) + timedelta(seconds=1)
    calendar.advance(minutes=1)
    server.publish({"flags": [{"flag": "f", "value": "now"}]})
    user = visit("production/try/f", timezone_id=ZONE)
    user.sees("Gets “now”")
    user.fill("At this time", between.strftime("%Y-%m-%dT%H:%M:%S").removesuffix(":00"))
    user.sees("These answers are from revision 2, which was current")
    user.fill("userID", str(large))
    with user.page.expect_request(lambda request: '"account"' in (request.post_data or "")) as sent:
        user.fill("account", str(2**53 + 1))
    assert sent.value.post_data_json["context"] == {"userID": str(large), "account": 2**53 + 1}
    user.sees("Gets “then”")

    user.fill("At this time", "2001-01-01T00:00")
    user.sees("production didn't exist yet")
    user.fill("At this time", "2099-01-01T00:00")
    user.sees("revision 3, the current one")
    user.page.route("**/revisions?until=*", answer_as_older_instance)
    user.fill("At this time", "2002-01-01T00:00")
    user.sees("too old to try a user at a past time")
    expect(user.part("Answers", "list").area).to_be_hidden()
