"""The form that every vendor's suite is read into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..command import NOW, ROOT, Object
from ..vendors import Vendor

PEERS = ROOT.parent / "shared/data/peers"


class Check(NamedTuple):
    """One of a flag's tests, with the value that the case gives to its attribute."""

    operator: str
    operands: list[Any]
    attribute: Any


@dataclass(frozen=True)
class Case:
    name: str
    export: Object
    key: str
    context: Object
    expected: Any
    # What the app serves when the flag gives no value.
    default: Any = None
    at: str = NOW
    # A case of an SDK's own interface says nothing about an export, so it isn't counted.
    tests_the_sdk: bool = False
    # Whether the flag's key affects no answer and nothing else is exported, so that it can be renamed to join a batch.
    stands_alone: bool = False
    # These two are the evidence for a documented difference.
    checks: Sequence[Check] = ()
    has_stored_assignment: bool = False


@dataclass(frozen=True)
class Suite:
    vendor: Vendor
    read: Callable[[Path], Iterator[Case]]
    # The member of an export that holds the flags.
    flags_member: str
    total: int
    counted: int
    # The target, and the number that docs/reference/performance.md reports.
    must_agree: int
    known_to_agree: int

    @property
    def folder(self) -> Path:
        return PEERS / self.vendor.name

    def cases(self) -> list[Case]:
        return list(self.read(self.folder))
