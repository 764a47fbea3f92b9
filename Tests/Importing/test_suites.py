"""Every case of the vendors' own suites agrees after an import, is listed as a loss, or differs in a documented way."""

import pytest

from .suites import SUITES
from .suites.case import PEERS
from .suites.tally import Verdict, run_suite

pytestmark = pytest.mark.skipif(not PEERS.is_dir(), reason="the vendors' suites are not in ../shared/data/peers")


@pytest.fixture(scope="module", params=SUITES, ids=lambda suite: suite.vendor.name)
def suite(request):
    return request.param


@pytest.fixture(scope="module")
def tally(suite):
    return run_suite(suite)


def test_every_case_is_read_and_only_those_of_an_sdks_interface_are_left_out(suite, tally):
    assert (len(suite.cases()), len(tally.outcomes)) == (suite.total, suite.counted)


def test_enough_cases_agree(suite, tally, capsys):
    with capsys.disabled():
        print(f"\n{suite.vendor.title}, {len(tally.outcomes)} cases: {tally}")
        for difference, count in tally.differences().items():
            print(f"  {count}: {difference}")
    assert len(tally.having(Verdict.AGREES)) >= suite.must_agree


def test_as_many_cases_agree_as_the_docs_say(suite, tally):
    """The target is lower, so it alone would let a case that agrees become a listed loss."""
    assert len(tally.having(Verdict.AGREES)) == suite.known_to_agree


def test_no_case_differs_in_silence(tally):
    silent = tally.having(Verdict.SILENT)
    assert len(silent) == 0, "\n".join(map(str, silent))


def test_no_listed_loss_widens_an_audience(tally):
    wider = tally.having(Verdict.WIDENS)
    assert len(wider) == 0, "\n".join(map(str, wider))
