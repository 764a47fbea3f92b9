"""What devices report: the spread of a kill, the Fleet page, a flag's usage and the clean-up list."""

import re

import pytest
from console_user import FLAWS, PHONE, SHOP, change, entry
from playwright.sync_api import expect
from reports import BUILD, LATER, report

OLD = {"version": "5.1"}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
# The revision that publishes SHOP, and so kills cloud_sync.
PUBLISHED = 2


@pytest.fixture
def server(dated):
    """A server whose day starts at noon on 1 March 2027."""
    dated.publish(SHOP)
    return dated


def move(server, old, new, **build):
    """A device that has already reported today says that it has another revision."""
    report(server, **LATER, **build, revision=new, previous=BUILD | build | {"revision": old})


def kill_bar(user, key):
    return user.part(f"The kill of {key}")


def has_rows(part, name, rows):
    """Checks the first rows of a table, below its headings."""
    found = part.part(name, "table").area.locator("tbody tr")
    for index, cells in enumerate(rows):
        expect(found.nth(index).locator("th, td")).to_have_text(cells)


def chart(user, name):
    """Opens the table behind a chart, and gives the chart's card."""
    card = user.part(name, "region")
    card.area.get_by_text("Show as a table").click()
    return card


def test_a_bar_follows_a_kill_until_the_page_is_left(server, visit):
    for build in [{}, {}, {}, OLD]:
        report(server, revision=PUBLISHED, **build)
    user = visit()
    user.press("Kill new_checkout")
    user.confirm("Kill in production")
    bar = kill_bar(user, "new_checkout")
    bar.sees("on 0% of the devices seen today")
    expect(user.button("Revive new_checkout")).to_be_focused()
    expect(kill_bar(user, "cloud_sync").area).to_have_count(0)
    for _ in range(3):
        move(server, PUBLISHED, PUBLISHED + 1)
    bar.sees("on 75% of the devices seen today")
    bar.sees("Still waiting: 1 on iOS 5.1")
    expect(bar.area.locator("[aria-live]")).to_have_text("The kill of new_checkout has reached 75%.")

    move(server, PUBLISHED, PUBLISHED + 1, **OLD)
    user.follow("new_checkout")
    expect(user.part("Just killed", "region").area).to_have_count(0)
    bar.sees("on 100% of the devices seen today")
    bar.does_not_see("Still waiting")

    # The browser's clock is moved on, so that the test needn't wait for a poll that must not come.
    user.page.clock.install()
    user.open("production/flags/cloud_sync", "cloud_sync")
    kill_bar(user, "cloud_sync").sees("100%")
    user.open("production/history", "History")
    urls = []
    user.page.on("request", lambda request: urls.append(request.url))
    user.page.clock.run_for(4000)
    change(server, "PUT", "flags/page_size", json={"value": 50})
    user.sees("from 20 to 50")
    assert [url for url in urls if "/fleet" in url] == []

    change(server, "POST", "flags/offline_mode/kill")
    kill_bar(user, "offline_mode").sees("on 0% of the devices seen today")
    user.press("Dismiss")
    expect(kill_bar(user, "offline_mode").area).to_have_count(0)


def test_one_device_is_never_rounded_away(server, visit, calendar):
    change(server, "POST", "flags/offline_mode/kill")
    for revision in [PUBLISHED - 1, PUBLISHED + 1] + [PUBLISHED] * 200:
        report(server, day=calendar.day(), revision=revision)
    user = visit("production/fleet")
    kill_bar(user, "cloud_sync").sees("on 99% of the devices seen today")
    kill_bar(user, "offline_mode").sees("on under 1% of the devices seen today")


def test_a_kill_needs_neither_reports_nor_their_routes(server, visit):
    user = visit("production/flags/offline_mode")
    user.press("Kill offline_mode")
    with user.page.expect_response("**/fleet/kills"):
        user.confirm("Kill in production")
    user.sees("This flag is killed")
    expect(user.area.get_by_text(re.compile("device|usage", re.IGNORECASE)).filter(visible=True)).to_have_count(0)
    user.follow("Fleet")
    user.sees("No reports yet")
    report(server, revision=PUBLISHED)
    user.press("Refresh")
    kill_bar(user, "cloud_sync").sees("100%")

    user.page.route(re.compile("/api/.*/fleet"), lambda route: route.abort())
    user.press("Refresh")
    user.sees("These figures could not be updated")
    user.open("production/flags/page_size", "page_size")
    user.sees("This flag's usage could not be loaded")
    user.press("Kill page_size")
    user.confirm("Kill in production")
    assert entry(server, "page_size")["killed"] is True
    expect(user.area.get_by_role("alert")).to_have_count(0)


def test_the_charts_have_descriptions_and_tables(server, visit, calendar):
    for _ in range(3):
        report(server, day=calendar.day(-1), **OLD)
    for version in ["5.4", "5.4", "5.4", "5.3", "5.3", "5.2", "5.2", "5.0+simulated"]:
        report(server, version=version, revision=PUBLISHED if version == "5.4" else PUBLISHED - 1)
    user = visit("production/fleet", token=server.token("reader", "viewer"))
    user.sees("Today is 1 Mar 2027 in UTC. The last report came")
    user.sees("Simulated devices: 1 of today's 8")
    user.part("Devices today").sees("8")

    for name, description, rows in [
        ("Daily devices", "8 devices so far today", [["1 Mar 2027", "8"], ["28 Feb 2027", "3"]]),
        ("Monthly devices", "8 devices so far this month", [["Mar 2027", "8"], ["Feb 2027", "3"]]),
        ("Versions over time", "iOS 5.4 leads today, with 38%", [["1 Mar 2027", "0", "3", "2", "2", "1"]]),
        ("Revisions today", "The current revision, 2, is on 38%", [["2 (current)", "3"], ["1", "5"]]),
    ]:
        expect(user.part(name, "img").area).to_have_accessible_description(re.compile(description))
        has_rows(chart(user, name), name, rows)
    user.part("Legend", "list").sees("Other versions")
    has_rows(user, "Versions today", [["iOS 5.4", "3", "38%"]])


def test_a_flag_shows_its_readers_and_a_review_their_findings(server, visit):
    for value in [True, True, False]:
        report(server, reads={"new_checkout": value})
    report(server, **OLD, reads={"new_checkout": None}, mismatches=["new_checkout"])
    user = visit("production/fleet?show=flags")
    has_rows(user, "Flags read today", [["new_checkout1 mismatched", "4", "Today"]])
    user.follow("new_checkout")
    usage = user.part("Usage", "region")
    usage.part("Last read").sees("Today")
    user.sees("1 device served the app's default")
    has_rows(usage, "By value", [["On", "2", "50%"]])
    usage.sees("Any other value")
    has_rows(usage, "By version", [["iOS 5.4", "3", "0"], ["iOS 5.1", "1", "1"]])

    user.press("Remove")
    user.dialog.part("Warnings", "region").sees("still read this flag")


def test_a_review_notes_an_update_that_blocks_few_devices(server, visit, calendar):
    for build in [OLD] + [{}] * 24:
        report(server, day=calendar.day(), **build)
    user = visit("production/status")
    versions = user.part("App versions", "region")
    versions.fill("Minimum version", "5.4")
    versions.press("Review change")
    user.dialog.sees("blocks 4% of the devices seen this week")
    user.confirm()


def test_the_clean_up_list_waits_for_thirty_days_of_reports(server, visit, calendar):
    report(server, reads={"page_size": None, "chekout": None}, unknown=["chekout"])
    user = visit("production/fleet?show=cleanup")
    user.sees("Reports have been arriving for less than a day")
    user.sees("Apps without a reporter aren't counted")
    user.part("Unread for 30 days", "region").sees("It is too early to tell")
    has_rows(user, "Unknown keys", [["chekout", "1", "Today"]])

    calendar.advance(days=32)
    report(server, reads={"new_checkout": True, "offline_mode": True, "cloud_sync": False})
    user.press("Refresh")
    has_rows(user, "Unread for 30 days", [["page_size", "1 Mar 2027"]])
    has_rows(user, "At 100% for 30 days", [["offline_mode", "On"]])
    user.does_not_see("Reports have been arriving")
    user.follow("page_size")
    user.part("Last read").sees("1 Mar 2027")


def test_invented_names_stay_text_and_fit_a_small_phone(server, visit, calendar):
    key = MARKUP + "/?#%" + "W" * 150
    report(server, version=MARKUP, reads={key: MARKUP}, unknown=[key], mismatches=[key])
    report(server, version=MARKUP)
    for number in range(120):
        report(server, day=calendar.day(), version=f"1.{number}")
    user = visit("production/fleet", viewport=PHONE, has_touch=True)

    def is_sound(part):
        part.sees(MARKUP)
        expect(user.page.locator("b, img[src=x]")).to_have_count(0)
        assert user.page.evaluate(FLAWS) == []

    user.sees("Today's limits on names overflowed")
    is_sound(kill_bar(user, "cloud_sync"))
    is_sound(chart(user, "Versions over time"))
    versions = user.part("Versions today", "region")
    expect(versions.area.get_by_role("rowheader")).to_have_count(10)
    versions.press("Show more")
    versions.sees("Unnamed versions")
    user.pick("Flags")
    is_sound(user.part("Flags read today", "table"))
    user.pick("Clean-up")
    is_sound(user.part("Unknown keys", "table"))
    user.follow(key)
    is_sound(user.part("By value", "table"))
