"""The values that targeting is drawn from. There are few of each, so that tests often match and often meet an edge."""

from random import Random
from typing import Any

from ..command import Object
from .sample import some, sometimes

CONTEXTS = 40
IDS = [f"user-{number}" for number in range(24)]
EMAILS = [f"{name}@{host}" for name in ("ana", "Ana", "bo", "émile", "ÉMILE", "qa7") for host in ("a.com", "B.org")]
FRAGMENTS = ["ana", "Ana", "bo@", "@a.com", "b.org", "B.org", ".com", "émile", "É", "a"]
PLANS = ["free", "pro", "Pro", "team"]
TAGS = ["beta", "Beta", "staff", "vip"]
NUMBERS = [-3, 0, 1, 17, 17.5, 18, 65]
VERSIONS = ["1.9.0", "1.10.0", "2.0.0-beta.2", "2.0.0-beta.11", "2.0.0", "2.0.1"]
TIMES = [
    "2026-12-31T23:00:00-02:00",
    "2027-03-01T11:59:59.999Z",
    "2027-03-01T12:00:00Z",
    "2027-03-01T13:00:00+01:00",
    "2027-03-01T12:00:00.001Z",
    "2028-01-01T00:00:00Z",
]
# The importer can turn a plain pattern into text tests such as `startsWith`. It lists a hard one as a loss.
PLAIN_PATTERNS = ["^ana", r"@a\.com$", "mile", "^(ana|bo)@", r"^bo@a\.com$"]
HARD_PATTERNS = [r"^[a-z]+@", r"[0-9]+@", r"^.{2,3}@[a-z]\.", r"^[^@]*a@.+m$"]


def person(dice: Random) -> Object:
    """Each attribute always has the same type, and may be missing. No list is empty, since Wigwag takes that for missing."""
    return sometimes(
        dice,
        0.8,
        email=dice.choice(EMAILS),
        plan=dice.choice(PLANS),
        tags=some(dice, TAGS),
        age=dice.choice(NUMBERS),
        paying=dice.random() < 0.5,
        release=dice.choice(VERSIONS),
        joined=dice.choice(TIMES),
        address=sometimes(dice, 0.8, city=dice.choice(["Lima", "Oslo"])),
    )


def several(dice: Random, items: list[Any], most: int = 3) -> list[Any]:
    """Half of the lists of people also name 30 whom no context has, since only a long list is made private."""
    is_long = items in (IDS, EMAILS) and dice.random() < 0.5
    return some(dice, items, most) + [f"{dice.randrange(10**6)}@elsewhere.org" for _ in range(30 if is_long else 0)]


def values(dice: Random) -> list[object]:
    """Returns the values of a flag. Most flags are Booleans."""
    choices: list[list[object]] = [[True, False], [False, True], ["red", "green", "blue"], [10, 20, 30, 40]]
    return dice.choices(choices, weights=[4, 2, 3, 1])[0]
