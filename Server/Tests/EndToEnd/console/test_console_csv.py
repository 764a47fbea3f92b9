"""Lists from the files that spreadsheets save."""

import pytest
from playwright.sync_api import expect

READ = [
    (b'\xef\xbb\xbfName,User ID\r\n"Lee, ""Al""",u1\r\n,\r\n"two\nlines", u2 \r\n\r\nBo,u1\r\n', ["u1", "u2"]),
    ("id;spend\nñ1;1,5\nñ2;2,5".encode(), ["ñ1", "ñ2"]),
    ("\ufeffplan\tuser_id\r\npro\t007\r\n".encode("utf-16-le"), ["007"]),
    ("\ufeffu1\ru2".encode("utf-16-be"), ["u1", "u2"]),
    (b'sep=;\r\nuserID;x\r\n="007";1\r\n', ["007"]),
    (b'"Acme, Inc"\n"Bolt; Ltd"\n', ["Acme, Inc", "Bolt; Ltd"]),
]
REFUSED = [
    ("id\nJosé\n".encode("cp1252"), "not UTF-8"),
    ("id\nu1\n".encode("utf-16-le"), "not UTF-8"),
    (b"PK\x03\x04\x14\x00", "such as an .xlsx"),
    (b"id,plan\n42,pro\n1.23457E+11,pro\n", "Row 3 has 1.23457E+11"),
    (b"1,23457E+11\n1,23458E+11\n", "Row 1 has 1,23457E+11"),
    (b'u1\n"u2\nu3\n', "Row 2 has a quote"),
    (b'["u1", "u2"]', "looks like JSON"),
    (b"```\nu1\nu2\n```\n", "Markdown fence"),
    (b"\r\n", "is empty"),
    (b"u" * 10_000_001, "larger than 10 MB"),
]


def test_a_column_is_previewed_and_imported_and_a_long_list_stays_editable(server, visit, tmp_path):
    server.publish({"segments": {"beta": [{"when": [{"attribute": "userID", "in": [42]}]}]}, "flags": []})
    user = visit("production/segments/beta")
    dialog = user.dialog

    def choose(content):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_bytes(content)
        dialog.field("File").set_input_files(path)

    def listed():
        return server.document()["segments"]["beta"][0]["when"][0]["in"]

    user.press("Import CSV")
    preview = dialog.part("Preview", "region")
    for content, items in READ:
        choose(content)
        expect(preview.area.get_by_role("listitem")).to_have_text(items)
    for content, cause in REFUSED:
        choose(content)
        dialog.sees(cause)
        expect(dialog.button("Import")).to_have_count(0)

    choose(b"Plan,Member\npro,42\nfree,u7\nfree,u7\n")
    dialog.select("Column", "Member")
    preview.sees("2 values, leaving out 1 repeat")
    user.confirm("Import")
    user.publish()
    assert listed() == [42, "u7"]

    ids = [f"user-{number}" for number in range(100_000)]
    user.press("Import CSV")
    choose("\n".join(ids).encode())
    dialog.pick("Replace them")
    user.confirm("Import")
    user.sees("100,000 values")
    user.fill("Find or add values", "user-99")
    user.press("Remove user-99")
    user.fill("Find or add values", "late")
    user.press("Add “late”")
    user.publish()
    assert listed() == [*ids[:99], *ids[100:], "late"]


def group(*ids):
    return {"when": [{"attribute": "userID", "in": list(ids)}]}


@pytest.mark.parametrize("theirs", [[group("u1", "u2")], [group("u2"), group("u1")]], ids=["changed", "moved"])
def test_an_import_does_not_overwrite_a_list_that_changed_while_its_dialog_was_open(server, visit, theirs):
    server.publish({"segments": {"beta": [group("u1")]}, "flags": []})
    user = visit("production/segments/beta")
    user.press("Import CSV")
    user.dialog.field("File").set_input_files({"name": "ids.csv", "mimeType": "text/csv", "buffer": b"u7\n"})
    server.publish({"segments": {"beta": theirs}, "flags": []})
    expect(user.field("Values").first).to_have_value(", ".join(theirs[0]["when"][0]["in"]))
    user.dialog.press("Import")
    user.dialog.sees("Somebody changed or moved this list")
    user.confirm("Cancel")
    user.sees("No changes")


def test_an_import_does_not_go_to_an_equal_list_in_a_rule_that_took_its_place(server, visit):
    block, allow = (group("qa") | {"value": value} for value in (False, True))
    server.publish({"flags": [{"flag": "f", "value": False, "rules": [block, allow]}]})
    user = visit("production/flags/f")
    user.page.get_by_role("button", name="Import CSV").first.click()
    user.dialog.field("File").set_input_files({"name": "ids.csv", "mimeType": "text/csv", "buffer": b"u7\n"})
    server.publish({"flags": [{"flag": "f", "value": False, "owner": "them", "rules": [allow, block]}]})
    expect(user.field("Owner")).to_have_value("them")
    user.dialog.press("Import")
    user.dialog.sees("Somebody changed or moved this list")
    user.confirm("Cancel")
    user.sees("No changes")
