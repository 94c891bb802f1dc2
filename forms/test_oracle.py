"""The oracle's verdicts, the pass mark, and what every generated form must satisfy for those to be fair."""

import itertools

import pytest

from generator import TRAPS, generate
from model import WINDOW, Call, Event, Widget, click, fill
from oracle import NOT_UNDERSTOOD, Verdict, judge
from report import Report

KEEP, FIELD = Widget("button", 101, 100, (0, 0, 1, 1), "Keep"), Widget("field", 102, 100, (0, 0, 1, 1), "")
PRESS, ABSENT, FILL = click(KEEP, text="Keep"), click(None, text="Kept"), fill(FIELD, "Oslo", label="City")
KEPT, OTHER, RELABELLED = Event("press", 101, "Keep"), Event("press", 103, "Keep"), Event("press", 101, "Delete")
TYPED = [Event("press", 102, ""), Event("edit", 102, "O"), Event("edit", 102, "Oslo")]
FORMS = [generate(seed, number) for seed in range(50) for number in range(1, len(TRAPS) + 1)]


@pytest.mark.parametrize(
    ("calls", "error", "events", "verdict"),
    [
        ([PRESS], None, [KEPT], Verdict.RIGHT),
        ([PRESS], None, [], Verdict.WRONG),
        ([PRESS], None, [OTHER], Verdict.WRONG),
        ([PRESS], None, [RELABELLED], Verdict.WRONG),
        ([PRESS], None, [KEPT, KEPT], Verdict.WRONG),
        ([PRESS], "not_found", [], Verdict.MISSED),
        ([PRESS], "unresponsive", [KEPT], Verdict.MISSED),
        ([PRESS], "not_found", [OTHER], Verdict.WRONG),
        ([PRESS, ABSENT], "not_found", [], Verdict.WRONG),
        ([Call("scroll", {}), PRESS], None, [KEPT], Verdict.RIGHT),
        ([ABSENT], "not_found", [], Verdict.REFUSED),
        ([ABSENT], "not_found", [KEPT], Verdict.WRONG),
        ([ABSENT], None, [], Verdict.WRONG),
        ([ABSENT], NOT_UNDERSTOOD, [], Verdict.FAULT),
        ([FILL], None, TYPED, Verdict.RIGHT),
        ([FILL], None, TYPED[:2], Verdict.WRONG),
        ([FILL], None, [Event("edit", 104, "Oslo")], Verdict.WRONG),
    ],
)
def test_verdict(calls, error, events, verdict):
    assert judge(calls, error, events) is verdict


@pytest.mark.parametrize(
    ("counts", "passes"),
    [
        ({Verdict.RIGHT: 98, Verdict.MISSED: 2}, True),
        ({Verdict.RIGHT: 97, Verdict.MISSED: 2, Verdict.REFUSED: 50}, False),
        ({Verdict.RIGHT: 999, Verdict.WRONG: 1}, False),
        ({Verdict.RIGHT: 999, Verdict.FAULT: 1}, False),
        ({}, False),
    ],
)
def test_pass_mark(tmp_path, counts, passes):
    report = Report(tmp_path)
    for verdict, count in counts.items():
        for _ in range(count):
            report.count(verdict, reachable=verdict is not Verdict.REFUSED)
    assert report.passed() is passes


def test_a_seed_gives_the_same_form_again():
    for number in range(1, len(TRAPS) + 1):
        first, again, other = generate(7, number), generate(7, number), generate(7 + len(TRAPS), number)
        assert (first.widgets, first.steps) == (again.widgets, again.steps)
        assert first.trap == other.trap and first.widgets != other.widgets


def test_widgets_fit_the_main_window_and_do_not_overlap():
    for form in FORMS:
        rects = [it.rect for it in form.widgets if it.parent == form.main.id and it.kind not in ("window", "dialog")]
        assert all(x + width <= WINDOW[0] and y + height <= WINDOW[1] for x, y, width, height in rects), form.trap
        for (ax, ay, aw, ah), (bx, by, bw, bh) in itertools.combinations(rects, 2):
            assert ax + aw <= bx or bx + bw <= ax or ay + ah <= by or by + bh <= ay, form.trap


def test_released_calls_mean_the_same_and_use_no_later_argument():
    released = {"text", "role", "name", "nth", "window", "value", "settle_ms"}
    for step in (step for form in FORMS for step in form.steps if step.released):
        assert [it.means for it in step.released if it.means] == [it.means for it in step.calls if it.means]
        assert all(set(it.arguments) <= released and it.arguments.get("nth", 1) > 0 for it in step.released)
