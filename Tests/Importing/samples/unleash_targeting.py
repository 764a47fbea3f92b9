"""Random Unleash targeting: strategies, constraints, segments and dependencies."""

from random import Random

from ..command import NOW, Object
from ..vendors import VARIANT
from . import people
from .sample import Sample, ascii_id, some, sometimes
from .unleash_rollouts import variants

ADDRESSES = ["10.0.0.1", "10.0.1.7", "192.168.0.1"]
RANGES = ["10.0.0.0/24", "10.0.0.0/8", "192.168.0.0/16"]
DELETED_SEGMENT = 9999
LIST_OPERATORS = {"IN", "NOT_IN", "STR_CONTAINS", "STR_STARTS_WITH", "STR_ENDS_WITH", "IN_CIDR"}
TESTS = [
    ("userId", ["IN", "NOT_IN"], people.IDS),
    ("email", ["IN", "NOT_IN"], people.EMAILS),
    ("email", ["STR_CONTAINS", "STR_STARTS_WITH", "STR_ENDS_WITH"], people.FRAGMENTS),
    ("email", ["REGEX"], people.PLAIN_PATTERNS),
    ("plan", ["IN", "NOT_IN"], people.PLANS),
    ("environment", ["IN", "NOT_IN"], ["production", "staging"]),
    ("age", ["NUM_EQ", "NUM_GT", "NUM_GTE", "NUM_LT", "NUM_LTE"], [str(number) for number in people.NUMBERS]),
    ("release", ["SEMVER_EQ", "SEMVER_GT", "SEMVER_GTE", "SEMVER_LT", "SEMVER_LTE"], people.VERSIONS),
    ("currentTime", ["DATE_AFTER", "DATE_BEFORE"], people.TIMES),
    ("joined", ["DATE_AFTER", "DATE_BEFORE"], people.TIMES),
]
LOST_TESTS = [("email", ["REGEX"], people.HARD_PATTERNS), ("remoteAddress", ["IN_CIDR"], RANGES)]


def context(dice: Random) -> Object:
    """Every context has a session, so nothing is left to chance. Unleash's attributes are all text."""
    person = people.person(dice)
    properties = {name: str(person[name]) for name in ("email", "plan", "age", "release", "joined") if name in person}
    return {"sessionId": ascii_id(dice), "currentTime": NOW, "properties": properties} | sometimes(
        dice,
        0.8,
        userId=dice.choice(people.IDS),
        environment=dice.choice(["production", "staging"]),
        remoteAddress=dice.choice(ADDRESSES),
    )


def constraint(dice: Random, losses: float) -> Object:
    name, operators, operands = dice.choice(LOST_TESTS if dice.random() < losses else TESTS)
    operator = dice.choice(operators)
    operand: Object = {"values": people.several(dice, operands, 5)}
    if operator not in LIST_OPERATORS:
        operand = {"value": dice.choice(operands)}
    options = sometimes(dice, 0.3, inverted=True, caseInsensitive=True)
    return {"contextName": name, "operator": operator} | operand | options


def strategy(dice: Random, segments: int, losses: float) -> Object:
    rollout = {"rollout": dice.choice(["30", "75", "100", "100"]), "stickiness": "default", "groupId": ascii_id(dice)}
    kinds: list[Object] = [
        {"name": "default", "parameters": {}},
        {"name": "flexibleRollout", "parameters": rollout},
        {"name": "flexibleRollout", "parameters": rollout, "variants": variants(dice, "strategy", "default")},
        {
            "name": "userWithId",
            "parameters": {"userIds": dice.choice([",", ", "]).join(people.several(dice, people.IDS, 12))},
        },
        {"name": "remoteAddress", "parameters": {"IPs": ", ".join(some(dice, ADDRESSES, 2))}},
    ]
    lost: list[Object] = [{"name": "remoteAddress", "parameters": {"IPs": f"{ADDRESSES[2]}, {RANGES[0]}"}}]
    kind = dice.choice(lost) if dice.random() < losses / 2 else dice.choices(kinds, weights=[3, 4, 2, 2, 1])[0]
    constraints = [constraint(dice, losses) for _ in range(dice.choice([0, 1, 1, 1, 1, 2]))]
    named = some(dice, range(segments), 2)
    return kind | {"constraints": constraints} | sometimes(dice, 0.25, segments=named)


def dependency(dice: Random, parent: Object) -> Object:
    holders = [parent, *parent["strategies"]]
    names = sorted({variant["name"] for holder in holders for variant in holder.get("variants", [])})
    wanted: list[Object] = [{}, {"enabled": True}, {"enabled": False}]
    # Unleash's SDKs disagree about a parent that is on and gives no variant. One that has variants of its own always
    # gives one, so only such a parent is asked for a variant.
    if parent.get("variants"):
        wanted += [{"enabled": True, "variants": some(dice, names, 2)}] * 3
    return {"feature": parent["name"]} | dice.choice(wanted)


def feature(dice: Random, name: str, earlier: list[Object], segments: int, losses: float) -> Object:
    strategies = [strategy(dice, segments, losses) for _ in range(dice.choice([0, 1, 1, 1, 1, 2, 2, 2, 3]))]
    # Unleash's SDKs disagree about what a missing segment does to a feature's other strategies.
    if len(strategies) == 1 and dice.random() < 0.05:
        strategies[0]["segments"] = [DELETED_SEGMENT]
    feature = {"name": name, "enabled": dice.random() < 0.93, "strategies": strategies}
    feature |= sometimes(dice, 0.2, variants=variants(dice, "feature", "default"))
    if dice.random() < 0.2:
        feature["dependencies"] = [dependency(dice, parent) for parent in some(dice, earlier, dice.randint(1, 2))]
    return feature


def draw(dice: Random, count: int, losses: float) -> Sample:
    segments = [
        {"id": number, "constraints": [constraint(dice, losses) for _ in range(dice.randint(1, 2))]}
        for number in range(12 + count // 50)
    ]
    features: list[Object] = []
    for number in range(count):
        features.append(feature(dice, f"feature-{number}", features, len(segments), losses))
    by_name = {each["name"]: each for each in features}
    contexts = [context(dice) for _ in range(people.CONTEXTS)]
    export = {"version": 2, "features": features, "segments": segments}
    return Sample(export, contexts, lambda key: by_name[key.removesuffix(VARIANT)])
