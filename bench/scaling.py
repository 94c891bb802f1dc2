"""Each kind of work at its usual size and at about ten times that.

usage: scaling.py DIORAMA
"""

import statistics
import time
from collections.abc import Callable

from metrics import ReadyPipe, median_of, print_table, pss_mb, timed
from stacks import Ours, fresh
from work import LABEL, open_factory, time_typing, xterm

# A time in milliseconds, and the server's memory in megabytes.
Figures = tuple[float, float]


def memory(stack: Ours) -> float:
    return pss_mb([stack.server.process.pid])


def screenshot(stack: Ours, height: int) -> Figures:
    change = open_factory(stack, width=height * 16 // 9, height=height)
    save = {"path": str(stack.folder / "shot.png"), "include_image": False}
    return median_of(11, lambda: (change(), timed(stack.call, "screenshot", **save))[1]), memory(stack)


def finding(stack: Ours, height: int) -> Figures:
    change = open_factory(stack, width=height * 16 // 9, height=height)
    return median_of(11, lambda: (change(), timed(stack.shows, LABEL))[1]), memory(stack)


def typing(stack: Ours, length: int) -> Figures:
    return time_typing(stack, ReadyPipe(stack.folder / "pipe"), length), memory(stack)


def windows(stack: Ours, count: int) -> Figures:
    stack.start([])
    program, *args = xterm("cat")
    start = time.perf_counter()
    for _ in range(count):
        stack.call("launch", app=program, args=args, wait_for="window")
    stack.screenshot()
    return (time.perf_counter() - start) * 1000, memory(stack)


def trace(stack: Ours, steps: int) -> Figures:
    stack.start(xterm("cat"))
    stack.call("wait_for_window")
    for step in range(steps):
        stack.call("type", text=f"{step}\n", settle_ms=1)
    export = {"path": str(stack.folder / "report.html"), "format": "html"}
    return statistics.median(timed(stack.call, "trace_export", **export) for _ in range(3)), memory(stack)


WORK: list[tuple[str, Callable[[Ours, int], Figures], int, int]] = [
    ("PNG after a small change: 1280x720, 3840x2160", screenshot, 720, 2160),
    ("Finding a label after a small change: the same", finding, 720, 2160),
    ("Typing: 1,000 and 10,000 characters", typing, 1000, 10_000),
    ("Opening 5 and 50 xterms, and a screenshot", windows, 5, 50),
    ("Exporting a report of 100 and 1,000 steps", trace, 100, 1000),
]


def cell(work: Callable[[Ours, int], Figures], size: int) -> str:
    with fresh(Ours) as stack:
        return "{:,.1f} ms, {:.0f} MB".format(*work(stack, size))


if __name__ == "__main__":
    rows = [[name, cell(work, usual), cell(work, large)] for name, work, usual, large in WORK]
    print_table(["Work", "Usual", "Large"], rows)
