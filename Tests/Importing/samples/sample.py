"""What every random export comes with, and the draws that they share."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any, TypeVar

from ..command import Object

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Sample:
    export: Object
    contexts: list[Object]
    # Gives the vendor's definition of a flag, for the message of a failure.
    definition: Callable[[str], Any]
    # Tells whether a flag has no one right value for a context, so that nothing can be compared.
    has_no_answer: Callable[[str, Object], bool] = lambda key, context: False


Draw = Callable[[Random], Sample]


def sometimes(dice: Random, chance: float, **members: Any) -> Object:
    """Keeps each member with this chance."""
    return {name: value for name, value in members.items() if dice.random() < chance}


def some(dice: Random, items: Sequence[Item], most: int = 3) -> list[Item]:
    return dice.sample(items, min(dice.randint(1, most), len(items)))


def shares(dice: Random, total: int, count: int) -> list[int]:
    """Divides a total into whole parts."""
    cuts = sorted(dice.randint(0, total) for _ in range(count - 1))
    return [end - start for start, end in pairwise([0, *cuts, total])]


def ascii_id(dice: Random) -> str:
    """The lengths vary, because hashes treat the last bytes of their input, and input of several blocks, specially."""
    alphabet = dice.choice([string.digits, string.hexdigits + "-", string.ascii_letters + ".:@_ "])
    return "".join(dice.choices(alphabet, k=dice.choice([1, 2, 3, 4, 7, 12, 36, 45, 70, 130])))


def unicode_id(dice: Random) -> str:
    return ascii_id(dice) + dice.choice(["", "", "", "José", "e\u0301", "用户", "🙂", "İß"])
