"""A change is given as data beside its sentences, and alike by the server and by `wigwag diff`."""

import json

import pytest
from harness import PRODUCTION, WIGWAG, run

PRO = {"attribute": "plan", "in": ["pro"]}
RECENT = {"attribute": "appVersion", "versionAtLeast": "2.1"}
FOR_PRO = {"when": [PRO], "value": 2}
FOR_RECENT = {"when": [RECENT], "value": 3}
USERS = [f"user-{number:02}" for number in range(13)]
EMPTY = {"flags": []}


def flag(**members):
    return {"flags": [{"flag": "a", "value": 1} | members]}


def listing(users):
    return [{"when": [{"attribute": "userID", "in": users}]}]


def segment(users):
    return EMPTY | {"segments": {"staff": listing(users)}}


@pytest.fixture
def diff(tmp_path):
    """Gives what `wigwag diff` prints for two documents."""

    def diff(old, new, *options):
        for name, document in [("old", old), ("new", new)]:
            (tmp_path / name).write_text(json.dumps(document))
        result = run(WIGWAG, "diff", "old", "new", *options, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return diff


@pytest.fixture
def change(server, diff):
    """Gives the one change between two documents, having checked that every way of asking for it agrees."""

    def change(old, new, full=False):
        query = {"full": "true"} if full else {}
        before = server.publish(old)["revision"]
        write = server.request("PUT", f"{PRODUCTION}/document", headers={"If-Match": "*"}, json=new, params=query)
        assert write.status_code == 200, write.text
        changes = write.json()["changes"]
        assert server.call("GET", f"{PRODUCTION}/diff?from={before}", **query)["changes"] == changes
        assert json.loads(diff(old, new, "--json", *["--full"] * full))["changes"] == changes
        assert full or server.history()[0]["changes"] == changes
        (only,) = changes
        assert len(only["differences"]) == len(only["sentences"])
        return only

    return change


def kinds(change):
    return [difference["kind"] for difference in change["differences"]]


def test_a_change_names_what_it_is_about(change):
    """A flag may be called `document` or `segment staff`, so only `target` tells them apart."""
    cases = [
        (EMPTY | {"ttl": 60}, ("document", "document", None)),
        (flag(flag="document"), ("document", "flag", "document")),
        (segment(USERS), ("segment staff", "segment", "staff")),
        (flag(flag="segment staff"), ("segment staff", "flag", "segment staff")),
    ]
    for new, expected in cases:
        found = change(EMPTY, new)
        assert (found["subject"], found["target"], found["name"]) == expected


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (EMPTY, flag(), "added"),
        (flag(), EMPTY, "removed"),
        (segment(USERS), EMPTY, "removed"),
        (flag(), flag(killed=True), "killed"),
        (flag(killed=True), flag(), "revived"),
        (flag(rules=[FOR_PRO, FOR_RECENT]), flag(rules=[FOR_RECENT, FOR_PRO]), "reordered"),
    ],
)
def test_a_difference_has_its_kind(old, new, kind, change):
    assert kinds(change(old, new)) == [kind]


@pytest.mark.parametrize(
    ("old", "new", "difference"),
    [
        (flag(), flag(value=5), {"kind": "changed", "path": ["value"], "from": 1, "to": 5}),
        (
            flag(value={"page": {"rows": 1, "gap": 2}}),
            flag(value={"page": {"rows": 5, "gap": 2}}),
            {"kind": "changed", "path": ["value", "page", "rows"], "from": 1, "to": 5},
        ),
        (flag(), flag(owner="feed"), {"kind": "changed", "path": ["owner"], "to": "feed"}),
        (flag(owner="feed"), flag(), {"kind": "changed", "path": ["owner"], "from": "feed"}),
        (EMPTY | {"ttl": 60}, EMPTY | {"ttl": 90}, {"kind": "changed", "path": ["ttl"], "from": 60, "to": 90}),
        (
            flag(rules=[FOR_PRO]),
            flag(rules=[FOR_PRO, FOR_RECENT]),
            {"kind": "ruleAdded", "path": ["rules", 1], "to": FOR_RECENT},
        ),
        (
            flag(rules=[FOR_PRO, FOR_RECENT]),
            flag(rules=[FOR_PRO]),
            {"kind": "ruleRemoved", "path": ["rules", 1], "from": FOR_RECENT},
        ),
    ],
)
def test_a_difference_says_where_and_what(old, new, difference, change):
    assert change(old, new)["differences"] == [difference]


def test_a_condition_is_added_to_a_segment_and_removed_from_it(change):
    items = [{"when": [PRO]}, {"when": [RECENT]}]
    narrow, wide = (EMPTY | {"segments": {"staff": items[:count]}} for count in [1, 2])
    assert change(narrow, wide)["differences"] == [{"kind": "conditionAdded", "path": [1], "to": items[1]}]
    assert change(wide, narrow)["differences"] == [{"kind": "conditionRemoved", "path": [1], "from": items[1]}]


def test_a_narrowed_rule_is_given_as_it_was_and_as_it_is(change):
    wide, narrow = (FOR_PRO | {"name": "pro", "when": when} for when in [[PRO], [PRO, RECENT]])
    assert change(flag(rules=[wide]), flag(rules=[narrow]))["differences"] == [
        {"kind": "ruleRemoved", "path": ["rules", 0], "from": wide},
        {"kind": "ruleAdded", "path": ["rules", 0], "to": narrow},
    ]


def test_a_new_salt_is_called_out(change):
    old, new = (flag(rules=[{"when": [{"percent": 25, "salt": salt}], "value": 2}]) for salt in ["one", "two"])
    assert "rebucketed" in kinds(change(old, new))


def test_adding_or_removing_a_rule_with_its_own_salt_reshuffles_nobody(change):
    first, second = ({"when": [{"percent": 25, "salt": salt}], "value": 2} for salt in ["one", "two"])
    assert kinds(change(flag(rules=[first]), flag(rules=[first, second]))) == ["ruleAdded"]
    assert kinds(change(flag(rules=[first, second]), flag(rules=[first]))) == ["ruleRemoved"]


def test_a_flag_that_gains_or_loses_an_error_is_called_broken_or_repaired(diff):
    """The server publishes no error, so only files can show this."""
    for old, new, kind in [(flag(), flag(rules=1), "broken"), (flag(rules=1), flag(), "repaired")]:
        (found,) = json.loads(diff(old, new, "--json"))["changes"]
        assert kind in kinds(found)


def test_differences_are_in_the_order_of_their_sentences(change):
    found = change(flag(), flag(value=5, killed=True, owner="feed"))
    words = {("killed",): "killed", ("changed", "value"): "from 1 to 5", ("changed", "owner"): "feed"}
    assert len(found["sentences"]) == len(words)
    for difference, sentence in zip(found["differences"], found["sentences"], strict=True):
        assert words[(difference["kind"], *difference.get("path", []))] in sentence


@pytest.mark.parametrize("full", [False, True], ids=["short", "full"])
@pytest.mark.parametrize(
    "document", [segment, lambda users: flag(rules=[listing(users)[0] | {"value": 2}])], ids=["segment", "rule"]
)
def test_a_longer_or_shorter_list_gives_a_count_and_its_first_eight_items_or_all(document, full, change):
    few, many = document(USERS[:1]), document(USERS)
    for old, new, kind in [(few, many, "itemsAdded"), (many, few, "itemsRemoved")]:
        (difference,) = change(old, new, full)["differences"]
        assert (difference["kind"], difference["count"]) == (kind, 12)
        assert difference["items"] == (USERS[1:] if full else USERS[1:9])
        assert "when" in difference["path"]


def test_the_text_of_a_full_diff_has_every_item(diff):
    short, full = (diff(segment(USERS[:1]), segment(USERS), *options) for options in [[], ["--full"]])
    assert [sum(user in text for user in USERS[1:]) for text in [short, full]] == [8, 12]


def test_very_many_differences_end_in_a_count_of_the_rest(change):
    old, new = (flag(value={f"member_{number}": value for number in range(1000)}) for value in [1, 2])
    *listed, last = change(old, new)["differences"]
    assert (last["kind"], last["count"]) == ("more", 1000 - len(listed))
    assert kinds(change(old, new, full=True)) == ["changed"] * 1000


def test_other_writes_give_every_item_when_asked(server):
    server.publish(segment(USERS[:1]))
    for method, path, body in [
        ("PUT", "segments/staff", listing(USERS)),
        ("POST", "edits", {"edit": "segment", "name": "staff", "items": listing(USERS)}),
    ]:
        (found,) = server.call(method, f"{PRODUCTION}/{path}", body, dryRun="true", full="true")["changes"]
        assert found["differences"][0]["items"] == USERS[1:]
