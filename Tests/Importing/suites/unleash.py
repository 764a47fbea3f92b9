"""Reads Unleash's client specification."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..command import NOW
from ..vendors import DISABLED, UNLEASH, VARIANT
from .case import Case, Suite


def read(folder: Path) -> Iterator[Case]:
    for name in json.loads((folder / "specifications/index.json").read_text(encoding="utf-8")):
        file = json.loads((folder / "specifications" / name).read_text(encoding="utf-8"))
        for test in file.get("tests", []) + file.get("variantTests", []):
            key, expected = test["toggleName"], test["expectedResult"]
            if isinstance(expected, dict):
                key += VARIANT
                expected = {member: expected[member] for member in ("name", "payload") if expected.get(member)}
            yield Case(
                name=f"{file['name']}: {test['description']}",
                export=file["state"],
                key=key,
                context=test["context"],
                expected=expected,
                default=DISABLED if isinstance(expected, dict) else False,
                at=test["context"].get("currentTime", NOW),
            )


SUITE = Suite(UNLEASH, read, flags_member="features", total=279, counted=279, must_agree=243, known_to_agree=266)
