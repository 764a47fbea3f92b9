"""Searching the audit log, and exporting it."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from urllib.parse import quote

from approvals import AUDIT, Team, audit
from harness import PRODUCTION, STAGING, refusal, wigwag


def ids(events):
    return [event["id"] for event in events]


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), strict=True))


def exported(server, **query):
    response = server.request("GET", AUDIT, params={"format": "csv"} | query)
    assert response.headers["Content-Type"].startswith("text/csv"), response.text
    assert response.headers["Content-Disposition"].startswith("attachment")
    return rows(response.content.decode())


def fill(server, count):
    for value in range(count):
        server.set("size", value)


def repeat_latest(folder, count):
    """Stores copies of the latest event, which is far quicker than causing them."""
    with closing(sqlite3.connect(folder / "data/wigwag.sqlite", timeout=30)) as connection, connection:
        latest, *rest = connection.execute("SELECT * FROM wigwag_events ORDER BY id DESC LIMIT 1").fetchone()
        copies = ([latest + number, *rest] for number in range(1, count + 1))
        connection.executemany(f"INSERT INTO wigwag_events VALUES (?{', ?' * len(rest)})", copies)


def test_each_filter_keeps_exactly_its_events_and_they_combine(stored):
    team = Team(stored)
    team.approve(team.ask())
    for name in ["anna", "a%", "o'ann"]:
        stored.call("PUT", f"{STAGING}/flags/size", {"value": name}, stored.token(name, "editor", ["staging"]))
    everything = audit(stored)
    for query, keeps in [
        ({"actor": "ann"}, lambda event: event["actor"] == "ann"),
        ({"actor": "a%"}, lambda event: event["actor"] == "a%"),
        ({"actor": "o'ann"}, lambda event: event["actor"] == "o'ann"),
        ({"type": "request.created"}, lambda event: event["type"] == "request.created"),
        ({"type": "token"}, lambda event: event["type"].startswith("token.")),
        ({"actor": "ann", "type": "change"}, lambda event: event["actor"] == "ann" and "change." in event["type"]),
    ]:
        assert audit(stored, **query) == [event for event in everything if keeps(event)] != [], query
        assert [int(row["id"]) for row in exported(stored, **query)] == ids(audit(stored, **query))
    assert [event["actor"] for event in audit(stored, environment="staging", type="change")] == ["o'ann", "a%", "anna"]
    assert [event["actor"] for event in audit(stored, environment="production", type="change")] == ["ann", "admin"]
    assert audit(stored, actor="nobody") == []
    for pattern in ["%", "t_ken"]:
        assert audit(stored, type=pattern) == []


def test_times_include_their_ends_and_a_date_is_a_whole_day(dated, calendar):
    for value in range(3):
        dated.set("size", value)
        calendar.advance(days=1)
    third, second, first = audit(dated, type="change")
    for query, expected in [
        ({"since": second["time"]}, [third, second]),
        ({"until": second["time"]}, [second, first]),
        ({"since": "2027-03-02", "until": "2027-03-02"}, [second]),
        ({"since": "2027-03-02T15:00:00+02:00"}, [third]),
        ({"until": "2027-02-28"}, []),
    ]:
        assert audit(dated, type="change", **query) == expected, query


def test_pages_give_each_event_once_although_more_are_being_added(stored):
    fill(stored, 9)
    everything, seen, query = audit(stored, type="change"), [], {}
    assert ids(everything) == sorted(ids(everything), reverse=True)
    for number in range(3):
        page = stored.call("GET", AUDIT, type="change", limit=3, **query)
        assert page["more"] == ("next" in page) == (number < 2)
        seen, query = seen + page["events"], {"before": page.get("next")}
        stored.set("other", number)
    assert seen == everything


def test_mistaken_filters_are_refused(server):
    for query in ["limit=0", "limit=1001", "before=x", "since=yesterday", "until=1", "format=xml", "author=ann"]:
        refusal(server.request("GET", f"{AUDIT}?{query}"), 400, "bad_request")


def test_a_page_has_a_hundred_events_and_an_export_has_them_all(server, tmp_path):
    fill(server, 1)
    repeat_latest(tmp_path, 120)
    page, everything = server.call("GET", AUDIT), audit(server)
    assert (page["events"], page["more"]) == (everything[:100], True)
    columns = ["time", "type", "actor", "summary"]
    assert [[row[name] for name in columns] for row in exported(server)] == [
        [event[name] for name in columns] for event in everything
    ]


def test_an_export_that_is_too_large_is_refused_and_not_cut_short(server, tmp_path):
    server.token("ann", "editor")
    repeat_latest(tmp_path, 100_000)
    server.set("size", 1)
    refusal(server.request("GET", f"{AUDIT}?format=csv"), 400, "bad_request")
    assert len(exported(server, type="change")) == 1


def test_no_cell_of_an_export_is_a_formula_and_awkward_text_stays_in_its_cell(server):
    names = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", 'a",=1+1,"b', "Zoë 🚩"]
    for name in names:
        path = f"{PRODUCTION}/flags/{quote(name.encode('ascii', 'ignore'), safe='')}"
        server.call("PUT", path, {"value": "\r\n=1+1"}, server.token(name, "editor"), reason=name)
    found = exported(server)
    assert len(found) == len(audit(server))
    for cell in (cell for row in found for cell in row.values()):
        assert isinstance(cell, str) and not cell.lstrip().startswith(("=", "+", "-", "@")), cell
    assert [row["actor"].removeprefix("'") for row in found if row["type"] == "change.published"] == names[::-1]


def printed(server, *arguments, **options):
    return wigwag("audit", server.url, *arguments, **options).stdout


def test_the_command_line_prints_filters_and_exports_it(server):
    editor = server.token("a&b c", "editor")
    fill(server, 3)
    server.call("PUT", f"{STAGING}/flags/title", {"value": "é"}, editor)

    def lines(*arguments):
        return [json.loads(line) for line in printed(server, *arguments, "--json").splitlines()]

    assert audit(server)[0]["summary"] in printed(server)
    assert lines() == audit(server) and lines("--limit", 2) == audit(server)[:2]
    assert lines("--actor", "a&b c") == lines("--environment", "staging", "--type", "change") == audit(server)[:1]
    assert lines("--since", "2999-01-01") == lines("--until", "2020-01-01") == []
    assert rows(printed(server, "--csv", "--type", "change")) == exported(server, type="change")
    printed(server, "--json", "--csv", status=2)
    printed(server, token=editor, status=1)


def test_the_command_line_follows_pages(server, tmp_path):
    fill(server, 1)
    repeat_latest(tmp_path, 1500)
    found = ids(map(json.loads, printed(server, "--json", "--limit", 1200).splitlines()))
    assert found == list(range(found[0], found[0] - 1200, -1))
