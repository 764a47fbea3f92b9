"""Reads the groups of GrowthBook's `cases.json` that evaluate something, and makes each case a feature."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..command import Object
from ..vendors import GROWTHBOOK
from .case import Case, Check, Suite

KEY = "feature"
EXPORTED = ("features", "savedGroups", "contextualBandits")
# An app sets these in its own code, on the SDK or on an inline experiment. No export has them.
SDK_OPTIONS = {"enabled", "forcedVariations", "qaMode", "url"}
INLINE_OPTIONS = {"active", "force"}


def checks(condition: Object, attributes: Object, groups: Object) -> Iterator[Check]:
    for name, tests in condition.items():
        for operator, operand in tests.items() if isinstance(tests, dict) else []:
            operands = groups.get(operand, []) if operator == "$inGroup" else [operand]
            yield Check(operator, operands, attributes.get(name))


def condition_case(name: str, condition: Object, attributes: Object, holds: bool, groups: Object | None = None) -> Case:
    feature = {"defaultValue": False, "rules": [{"condition": condition, "force": True}]}
    export = {"features": {KEY: feature}} | ({"savedGroups": groups} if groups else {})
    evidence = list(checks(condition, attributes, groups or {}))
    return Case(name, export, KEY, attributes, holds, stands_alone=not groups, checks=evidence)


def feature_case(name: str, options: Object, key: str, result: Object) -> Case:
    export: Object = {"features": {}} | {member: options[member] for member in EXPORTED if member in options}
    tests_the_sdk = not SDK_OPTIONS.isdisjoint(options)
    return Case(name, export, key, options.get("attributes", {}), result["value"], tests_the_sdk=tests_the_sdk)


def run_case(name: str, options: Object, experiment: Object, value: Any, is_in: bool, _is_hashed: bool) -> Case:
    """The feature has no default value, so that a user who is left out can't pass for one in the first variation."""
    features = options.get("features", {}) | {KEY: {"rules": [experiment]}}
    case = feature_case(name, options | {"features": features}, KEY, {"value": value if is_in else None})
    return replace(
        case,
        tests_the_sdk=case.tests_the_sdk or not INLINE_OPTIONS.isdisjoint(experiment),
        stands_alone=options.keys().isdisjoint(EXPORTED),
    )


def sticky_case(name: str, options: Object, stored: list[Object], key: str, result: Object | None, _: Object) -> Case:
    value = result["value"] if result else options["features"][key]["defaultValue"]
    case = feature_case(name, options, key, {"value": value})
    is_theirs = any(case.context.get(item["attributeName"]) == item["attributeValue"] for item in stored)
    return replace(case, has_stored_assignment=is_theirs)


def read(folder: Path) -> Iterator[Case]:
    groups = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
    yield from (condition_case(*row) for row in groups["evalCondition"])
    yield from (feature_case(*row) for row in groups["feature"] + groups["contextualBandit"])
    yield from (run_case(*row) for row in groups["run"])
    yield from (sticky_case(*row) for row in groups["stickyBucket"])


SUITE = Suite(GROWTHBOOK, read, flags_member="features", total=424, counted=405, must_agree=348, known_to_agree=377)
