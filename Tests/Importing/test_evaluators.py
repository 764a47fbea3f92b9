"""An import puts every user on the side of a rollout, and in the variant, that the official evaluator does.

Set WIGWAG_EVALUATIONS=100000 for a longer run.
"""

import os
import random
from dataclasses import replace

import pytest

from .comparison import (
    PAIRINGS,
    PYTHON_3,
    PYTHON_4,
    compare,
    compare_rollouts,
    describe,
    official_values,
    share_of_divided_flags,
)
from .samples import growthbook_rollouts

EVALUATIONS = int(os.environ.get("WIGWAG_EVALUATIONS", "10000"))


@pytest.fixture(scope="module", params=PAIRINGS, ids=str)
def evaluations(request):
    return compare_rollouts(request.param, EVALUATIONS)


def test_no_user_changes_sides(evaluations):
    different = [evaluation for evaluation in evaluations if not evaluation.agrees]
    assert len(different) == 0, describe(different)


def test_most_flags_have_users_on_more_than_one_side(evaluations):
    assert share_of_divided_flags(evaluations) > 0.7


@pytest.mark.parametrize("pairing", PAIRINGS, ids=str)
def test_few_evaluations_are_left_out_for_having_no_one_right_answer(pairing):
    sample = pairing.rollouts(random.Random(1))
    answers = zip(sample.contexts, official_values(pairing, sample), strict=True)
    left_out = [sample.has_no_answer(key, context) for context, values in answers for key in values]
    assert sum(left_out) < 0.1 * len(left_out)


def test_naming_the_wrong_sdk_moves_users_on_the_edge_of_a_rollout():
    """Leaving out users whom a filter can't place leaves only the edge of a coverage to differ."""
    sample = growthbook_rollouts.draw_for_javascript(random.Random(1))
    mismatched = replace(PYTHON_4, options=PYTHON_3.options)
    assert not all(evaluation.agrees for evaluation in compare(mismatched, sample))
