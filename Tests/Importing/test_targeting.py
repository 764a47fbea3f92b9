"""Imported targeting agrees with the official evaluators, and neither a loss nor a private list widens an audience."""

import json
import random

import pytest

from .command import download, evaluate, import_export
from .comparison import PAIRINGS, compare, describe, share_of_divided_flags
from .samples import TARGETING
from .vendors import same

FLAGS = 100


def draw(vendor, seed, losses):
    return TARGETING[vendor](random.Random(seed), FLAGS, losses)


@pytest.fixture(scope="module", params=PAIRINGS, ids=str)
def pairing(request):
    return request.param


@pytest.fixture(scope="module")
def portable(pairing):
    return compare(pairing, draw(pairing.vendor, seed=1, losses=0))


@pytest.fixture(scope="module")
def lossy(pairing):
    return compare(pairing, draw(pairing.vendor, seed=2, losses=0.15))


def test_flags_without_a_listed_loss_agree_exactly(portable, lossy):
    different = [item for item in portable + lossy if not item.is_listed and not item.agrees]
    assert len(different) == 0, describe(different)


def test_most_portable_flags_have_no_loss_and_divide_their_users(portable):
    kept = [item for item in portable if not item.is_listed]
    assert len(kept) > 0.8 * len(portable)
    assert share_of_divided_flags(kept) > 0.5


def test_a_listed_loss_never_widens_an_audience(pairing, portable, lossy):
    changed = [item for item in portable + lossy if item.is_listed and not item.agrees]
    wider = [item for item in changed if pairing.vendor.widens(item.sample.export, item.key, item.theirs, item.ours)]
    assert changed, "no loss changed an answer, so nothing was tested"
    assert len(wider) == 0, describe(wider)


class PrivateImport:
    """One export, imported with and without `--private`."""

    def __init__(self, vendor):
        sample = draw(vendor, seed=3, losses=0.05)
        self.contexts = [vendor.flatten(context) for context in sample.contexts]
        self.document = import_export(vendor.name, sample.export, ["--private"]).document
        self.public_values = evaluate(import_export(vendor.name, sample.export).document, self.contexts)

    def changes(self, document):
        """Returns each answer in which a document differs from the public import."""
        return [
            (key, context, value, row[key])
            for context, public, row in zip(
                self.contexts, self.public_values, evaluate(document, self.contexts), strict=True
            )
            for key, value in public.items()
            if not same(row[key], value)
        ]


@pytest.fixture(scope="module", params=TARGETING, ids=lambda vendor: vendor.name)
def private(request):
    return PrivateImport(request.param)


def test_making_lists_private_changes_no_answer(private):
    assert json.loads(private.document)["private"]["segments"]
    assert private.changes(private.document) == []


def test_a_download_without_its_private_lists_turns_nothing_on(private):
    changes = private.changes(download(private.document))
    assert changes, "emptying the lists changed no answer, so nothing was tested"
    assert [(key, context) for key, context, _, after in changes if after is True] == []


def test_a_segment_with_a_long_list_still_matches_a_list_attribute_when_lists_are_private():
    """An attribute that is a list never matches a private segment, and random exports seldom put the two together."""
    segment = {
        "included": [f"user-{number}" for number in range(30)],
        "rules": [{"clauses": [{"attribute": "tags", "op": "in", "values": ["vip"]}]}],
    }
    rule = {"clauses": [{"attribute": "", "op": "segmentMatch", "values": ["beta"]}], "variation": 0}
    flag = {
        "on": True,
        "variations": [True, False],
        "offVariation": 1,
        "rules": [rule],
        "fallthrough": {"variation": 1},
    }
    imported = import_export("launchdarkly", {"flags": {"search": flag}, "segments": {"beta": segment}}, ["--private"])
    assert evaluate(imported.document, [{"userID": "visitor", "tags": ["vip"]}]) == [{"search": True}]
