from dataclasses import replace

import pytest

from cases import FAULTS, Verdict, generate, judge

BY_NAME = {fault.name: fault for fault in FAULTS}


@pytest.mark.parametrize(
    ("fault", "failed_with", "received", "verdict"),
    [
        ("sleep", None, "abc¶", Verdict.EXACT),
        ("sleep", None, "abc", Verdict.WRONG),
        ("sleep", None, "abc¶d", Verdict.WRONG),
        ("sleep", 2, "abc", Verdict.NEEDLESS),
        ("modal", 2, "abx", Verdict.HONEST),
        ("modal", 3, "abx", Verdict.WRONG),
        ("modal", 1, "", Verdict.WRONG),
    ],
)
def test_verdicts(fault, failed_with, received, verdict):
    case = replace(generate(1, "tk", 1, [BY_NAME[fault]]), text="abc\n")
    assert judge(case, failed_with, received) is verdict
