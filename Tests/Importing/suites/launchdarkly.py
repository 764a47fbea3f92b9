"""Reads the server-side evaluation cases of LaunchDarkly's SDK test harness, whose files are YAML templates."""

import json
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

from ..command import Object
from ..vendors import LAUNCHDARKLY
from .case import Case, Check, Suite

PLACEHOLDER = re.compile(r"<(\w+)>")


class Loader(yaml.SafeLoader):  # type: ignore[misc]
    """Reads only `true` and `false` as Booleans. YAML 1.1 would read the member `on` as one too."""


Loader.add_constructor(
    "tag:yaml.org,2002:bool", lambda _, node: {"true": True, "false": False}.get(node.value, node.value)
)


def fill(template: Any, values: Object) -> Any:
    """Replaces each `<NAME>` that has a value. One that is a whole text takes the value's own type."""
    if isinstance(template, dict):
        return {fill(name, values): fill(member, values) for name, member in template.items()}
    if isinstance(template, list):
        return [fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    whole = PLACEHOLDER.fullmatch(template)
    if whole and whole[1] in values:
        return fill(values[whole[1]], values)
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)


def parameter_sets(parameters: list[Any]) -> list[Object]:
    """A list of lists means every combination of one item from each."""
    if not parameters or not isinstance(parameters[0], list):
        return parameters or [{}]
    return [{name: value for item in items for name, value in item.items()} for items in product(*parameters)]


def stands_alone(flag: Object) -> bool:
    """A rollout hashes the flag's key, and prerequisites and segments need the rest of the export."""
    return not re.search(r'"(rollout|prerequisites|segmentMatch)"', json.dumps(flag))


def checks(flag: Object, context: Object) -> list[Check]:
    kinds = LAUNCHDARKLY.kinds(context)
    return [
        Check(clause["op"], clause["values"], kinds.get(clause.get("contextKind", "user"), {}).get(clause["attribute"]))
        for rule in flag.get("rules", [])
        for clause in rule["clauses"]
        if "attribute" in clause
    ]


def read(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("server-side-eval/*.yml")):
        template = yaml.load(path.read_text(encoding="utf-8"), Loader)
        constants = template.pop("constants", {})
        for parameters in parameter_sets(template.pop("parameters", [])):
            file = fill(template, constants | parameters)
            for test in file["evaluations"]:
                flag = file["sdkData"]["flags"].get(test["flagKey"])
                yield Case(
                    name=f"{file['name']}: {test.get('name', test['flagKey'])}",
                    export=file["sdkData"],
                    key=test["flagKey"],
                    context=test["context"],
                    expected=test["expect"]["value"],
                    default=test.get("default"),
                    # These call a typed method, such as the one for Booleans, on a flag of another type.
                    tests_the_sdk=file.get("requireCapability") == "strongly-typed",
                    stands_alone=flag is not None and stands_alone(flag),
                    checks=checks(flag or {}, test["context"]),
                )


SUITE = Suite(LAUNCHDARKLY, read, flags_member="flags", total=728, counted=722, must_agree=692, known_to_agree=693)
