"""A test counts as passed only if it did."""

import json

from main import lost_tests
from runner import read_pytest, read_sdl


def report(name, when, outcome="passed"):
    return json.dumps({"$report_type": "TestReport", "nodeid": name, "when": when, "outcome": outcome, "longrepr": "x"})


def test_only_a_test_whose_every_phase_passed_has_passed():
    lines = [report(name, "setup") for name in ("good", "crashed", "bad", "untidy")]
    lines += [report("good", "call"), report("bad", "call", "failed"), report("untidy", "call")]
    lines += [report("good", "teardown"), report("bad", "teardown"), report("untidy", "teardown", "failed"), '{"cut']
    assert read_pytest(lines) == {
        "good": "passed",
        "crashed": "did not finish",
        "bad": "failed: x",
        "untidy": "failed: x",
    }


def test_sdl_results_are_read_with_or_without_colour():
    output = "INFO: >>> Test 'one': Passed\nERROR: >>> Test 'two': \x1b[31mFailed\x1b[0m\n"
    assert read_sdl(output) == {"one": "passed", "two": "failed"}


def test_a_test_that_is_skipped_or_missing_is_lost():
    theirs = {"same": "passed", "skipped": "passed", "missing": "passed", "broken": "failed"}
    assert lost_tests(theirs, {"same": "passed", "skipped": "skipped"}) == {
        "skipped": "skipped",
        "missing": "did not run",
    }
