"""Drives the console by what a person sees: roles, labels and words."""

import json

from harness import PRODUCTION, eventually
from playwright.sync_api import expect

LINK = "Sign in with Example ID"
PHONE = {"width": 360, "height": 700}
TOUCH_PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
CHECKOUT = {
    "flag": "new_checkout",
    "description": "One-page checkout",
    "owner": "payments",
    "value": False,
    "rules": [
        {"name": "staff", "when": [{"segment": "staff"}], "value": True},
        {"name": "rollout", "when": [{"attribute": "region", "in": ["MX", "ES"]}, {"percent": 25}], "value": True},
    ],
}
SHOP = {
    "segments": {"staff": [{"when": [{"attribute": "email", "endsWith": ["@example.com"]}]}]},
    "flags": [
        CHECKOUT,
        {"flag": "offline_mode", "value": True},
        {"flag": "cloud_sync", "value": True, "killed": True},
        {"flag": "page_size", "value": 20},
    ],
}

# What sticks out of the screen, is too small for a finger, or has no name.
FLAWS = """() => {
    const scope = document.querySelector("dialog[open]") ?? document.documentElement;
    const flaws = scope.scrollWidth > scope.clientWidth ? ["scrolls sideways"] : [];
    for (const control of scope.querySelectorAll("button, input, select, textarea, summary, nav a")) {
        if (!control.checkVisibility()) continue;
        const { width, height, right } = (control.closest("label") ?? control).getBoundingClientRect();
        const name = control.ariaLabel || control.labels?.[0]?.textContent || control.textContent;
        if (!name || width < 43.5 || height < 43.5 || right > innerWidth) flaws.push(control.outerHTML);
    }
    return flaws;
}"""


def as_written(text):
    """JSON in which 2.0 and 2 differ."""
    return json.loads(text, parse_float=lambda digits: ("decimal", digits))


def stored(server):
    return as_written(server.request("GET", f"{PRODUCTION}/document").text)


def entry(server, key):
    return next((item for item in server.document()["flags"] if item["flag"] == key), None)


def change(server, method, path, **options):
    """Somebody else's write to production."""
    response = server.request(method, f"{PRODUCTION}/{path}", **options)
    assert response.status_code == 200, response.text


def latest(server):
    return server.request("GET", f"{PRODUCTION}/revisions").json()["revisions"][0]


def authorize(user, subject):
    user.follow(LINK)
    user.page.get_by_placeholder("sub").fill(subject)
    user.page.get_by_role("button", name="Authorize").click()


class Part:
    """A part of the page."""

    def __init__(self, page, area):
        self.page = page
        self.area = area

    def button(self, name):
        return self.area.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def field(self, label):
        return self.area.get_by_label(label, exact=True).and_(self.page.locator("input, select, textarea"))

    def fill(self, label, text):
        self.field(label).fill(text)

    def select(self, label, option):
        self.field(label).select_option(label=option)

    def pick(self, option):
        self.area.get_by_role("radio", name=option, exact=True).check()

    def part(self, name, role="group"):
        return Part(self.page, self.area.get_by_role(role, name=name, exact=True))

    def sees(self, text):
        expect(self.area).to_contain_text(text)

    def does_not_see(self, text):
        expect(self.area).not_to_contain_text(text)

    def stands_at(self, standing):
        """Checks the headline of a guarded rollout's or an experiment's panel."""
        expect(self.area.get_by_role("status")).to_have_text(standing)

    def add_condition(self, kind):
        self.press("Add a condition")
        self.page.get_by_role("dialog").get_by_text(kind, exact=True).click()
        return Part(self.page, self.area.get_by_role("group", name="Condition").last)

    @property
    def dialog(self):
        return Part(self.page, self.page.get_by_role("dialog"))

    def confirm(self, label="Publish to production"):
        self.dialog.press(label)
        expect(self.dialog.area).to_have_count(0)

    def accept_warnings(self):
        self.dialog.area.get_by_role("checkbox", name="want to publish anyway").check()

    def publish(self, despite=None):
        """Reviews and publishes the draft. If `despite` is given, the review must warn in those words."""
        self.press("Review change")
        if despite:
            self.dialog.part("Warnings", "region").sees(despite)
            self.accept_warnings()
        self.confirm()


class User(Part):
    def __init__(self, page):
        super().__init__(page, page.locator("#console"))

    def sign_in(self, token):
        self.fill("Token", token)
        self.press("Sign in")

    def sees_connection(self, state):
        expect(self.page.get_by_role("banner").get_by_role("status")).to_have_text(state)

    @property
    def toast(self):
        return self.page.locator("#toasts")

    def waits_until(self, condition):
        """Waits for something that a route or a listener records. Playwright runs those only during its own calls."""
        eventually(lambda: self.page.evaluate("true") and condition())

    def follow(self, link):
        self.area.get_by_role("link", name=link, exact=True).first.click()

    def open(self, route, heading):
        self.page.evaluate("route => { location.hash = route }", f"#/{route}")
        expect(self.page.get_by_role("heading", level=1)).to_have_text(heading)

    def row(self, name):
        return Part(self.page, self.area.get_by_role("listitem").filter(has=self.page.get_by_text(name, exact=True)))
