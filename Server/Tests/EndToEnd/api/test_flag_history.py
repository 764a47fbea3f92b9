"""Narrowing the history, undoing one flag's change, and evaluating an earlier revision."""

from harness import PRODUCTION, refusal


def numbers(server, **query):
    return [each["revision"] for each in server.history(**query)]


def undo(server, key, revision):
    return server.request("POST", f"{PRODUCTION}/edits", json={"edit": "undo", "key": key, "revision": revision})


def test_the_history_is_narrowed_by_flag_person_and_time(stored):
    odd = "50% \"a_b\" 'c'\\"
    stored.publish({"flags": {"a": 1, "ab": 1, odd: 1}})
    stored.set("ab", 2)
    stored.call("PUT", f"{PRODUCTION}/flags/a", {"value": 2}, stored.token("Zoë's", "editor"))
    stored.set(odd, 2)
    assert [numbers(stored, flag=key) for key in ["a", "ab", odd, "none"]] == [[4, 2], [3, 2], [5, 2], []]
    assert [change["name"] for change in stored.history(flag="a")[-1]["changes"]] == ["a"]
    assert (numbers(stored, author="Zoë's"), numbers(stored, author="Zoë's", flag="ab")) == ([4], [])

    first, last = stored.history()[-1]["time"], stored.history()[0]["time"]
    assert numbers(stored, since=first, until=last) == numbers(stored, until=last[:10]) == [5, 4, 3, 2, 1]
    assert numbers(stored, until="2001-01-01T00:00:00Z") == numbers(stored, since="2999-01-01") == []
    assert "since" in refusal(stored.request("GET", f"{PRODUCTION}/revisions?since=soon"), 400, "bad_request")


def test_a_flag_is_found_among_changes_that_the_history_left_out(server):
    for value in range(12):
        server.publish({"flags": {f"flag_{number:03}": value for number in range(101)} | {"z": value // 6}})
    found, query = [], {}
    while True:
        page = server.call("GET", f"{PRODUCTION}/revisions", flag="z", **query)
        found += [each["revision"] for each in page["revisions"]]
        if not page["more"]:
            break
        query = {"before": page["next"]}
    assert found == [8, 2]


def test_undoing_one_flags_change_keeps_the_others_and_a_later_kill(server):
    server.publish({"flags": {"a": 1, "b": 1}})
    server.publish({"flags": {"a": 2, "b": 2}})
    server.call("POST", f"{PRODUCTION}/flags/a/kill")
    assert undo(server, "a", 3).status_code == 200
    assert server.values() == {"a": 1, "b": 2}
    assert server.document()["flags"][0]["killed"] is True
    assert server.history()[0]["action"] == "undo"
    assert "`b`" in undo(server, "b", 4).json()["message"]
    refusal(undo(server, "a", 99), 404, "not_found")


def test_an_earlier_revision_is_evaluated_with_its_status(server):
    # Without a time zone, `endsAt` can't be parsed, so this maintenance never ends.
    server.publish({"flags": {"a": 1, "app_maintenance": {"enabled": True, "endsAt": "2001-01-01T00:00:00"}}})
    server.publish({"flags": {"a": 2}})
    earlier, current = (server.call("POST", f"{PRODUCTION}/evaluate", body) for body in [{"revision": 2}, {}])
    assert (earlier["revision"], earlier["flags"]["a"]["value"], earlier["status"]["state"]) == (2, 1, "maintenance")
    assert (current["revision"], current["flags"]["a"]["value"], current["status"]["state"]) == (3, 2, "normal")
