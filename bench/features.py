"""What a sandbox, a new Wine home, an accessibility tree, the locator and the viewer cost.

usage: features.py DIORAMA
"""

import itertools
import os
import sys
import time
from collections.abc import Iterator

from metrics import TIMEOUT_S, cpu_percent, median_of, print_table, timed
from stacks import Ours, fresh
from work import APPS, STARTUP_S, build_wizard, open_factory

Row = list[str]
LONG_TIMEOUT = {"timeout_ms": TIMEOUT_S * 1000}


def opening_clicking_and_capture(confined: bool) -> list[float]:
    with fresh(Ours) as stack:

        def start() -> float:
            elapsed = timed(lambda: (stack.start(["xterm"], sandbox=confined), stack.call("wait_for_window")))
            stack.stop()
            return elapsed

        figures = [median_of(21, start)]
        change = open_factory(stack, sandbox=confined)
        figures.append(median_of(21, lambda: (change(), timed(stack.screenshot))[1]))
        places = itertools.cycle(range(2, 8))
        return [*figures, median_of(201, lambda: timed(stack.click, next(places), 400))]


def sandbox() -> Iterator[Row]:
    names = ["Start to a painted xterm", "PNG after a small change", "Click with no hold and no settling"]
    for name, free, confined in zip(names, *map(opening_clicking_and_capture, (False, True)), strict=True):
        yield [f"{name}, in a sandbox", f"{confined:.1f} ms", f"{free:.1f} ms without"]


def wine_homes() -> Iterator[Row]:
    with fresh(Ours) as stack:

        def first_program(**env: str) -> float:
            start = time.perf_counter()
            stack.start(["wine", "notepad"], env=env)
            stack.call("wait_for_window", pattern="Notepad", **LONG_TIMEOUT)
            elapsed = (time.perf_counter() - start) * 1000
            stack.stop()
            return elapsed

        copied = median_of(3, first_program)
        # Naming the architecture, even the usual one, leaves the making of the prefix to Wine.
        made = first_program(WINEARCH="win64")
        yield ["Notepad in a new Wine home", f"{copied:,.0f} ms", f"{made:,.0f} ms when Wine makes the prefix"]


def controls() -> Iterator[Row]:
    with fresh(Ours) as stack:
        build_wizard(stack.folder)
        stack.start(["wine", "setup.exe"])
        stack.call("click", text="Next", **LONG_TIMEOUT)
        yield ["`ui_tree` of an installer's page", f"{median_of(11, lambda: timed(stack.call, 'ui_tree')):.0f} ms", ""]
    for count in (250, 1000):
        with fresh(Ours) as stack:
            stack.start(["/usr/bin/python3", str(APPS / "buttons.py"), str(count)])
            stack.call("wait_for_window")
            elapsed = median_of(11, lambda: timed(stack.call, "ui_tree", max_nodes=2000))
            nodes = len(stack.call("ui_tree", max_nodes=2000)["nodes"])
            yield [f"`ui_tree` of a GTK window with {nodes:,} nodes", f"{elapsed:.0f} ms", ""]


def locating() -> Iterator[Row]:
    """Two buttons take turns. Each turns a page, so that no click waits for the effect of the one before."""
    by_text = itertools.cycle({"text": label} for label in ("Back", "Next"))
    by_name = itertools.cycle({"role": "button", "name": label} for label in ("Back", "Next"))
    with fresh(Ours) as stack:
        stack.start(["/usr/bin/python3", str(APPS / "labels.py"), "turn:Back|turn:Next"])
        stack.call("wait_for_window")
        for name, locators in (("label", by_text), ("control", by_name)):
            settled, unsettled = (time_clicks(stack, locators, **more) for more in ({}, {"settle_ms": 0}))
            yield [f"Click by {name} in GTK 3", f"{settled:.0f} ms", f"{unsettled:.0f} ms with no settling"]


def time_clicks(stack: Ours, locators: Iterator[dict[str, str]], **more: int) -> float:
    return median_of(21, lambda: timed(stack.call, "click", **next(locators), **more))


def viewer(shell: str) -> Iterator[Row]:
    """A second display stands in for the desktop. The processor's share is the viewer's and the server's together."""
    with fresh(Ours) as stack, fresh(Ours) as desktop:
        shown = stack.call("display_open", shell="wayland")["id"]
        moving = stack.call("launch", app="/usr/bin/python3", args=[str(APPS / "moving.py")])
        desktop.start([], shell=shell, width=1920, height=1080)
        script = ["-c", 'DIORAMA_LOG=debug exec "$0" view "$1" 2> viewer.log', os.path.abspath(sys.argv[1]), shown]
        window = desktop.call("launch", app="sh", args=script, wait_for="window")["window"]
        pids = [window["pid"], stack.server.process.pid]

        def frames() -> int:
            return (desktop.folder / "viewer.log").read_text().count("the viewer shows a frame")

        time.sleep(STARTUP_S)
        before, start = frames(), time.perf_counter()
        busy = cpu_percent(pids, 5)
        rate = (frames() - before) / (time.perf_counter() - start)
        yield [f"Viewer on {shell}, all of 1280x800 moving", f"{rate:.0f} frames a second", f"{busy:.0f}% of a core"]
        stack.call("app_stop", app=moving["app"]["id"])
        time.sleep(STARTUP_S)
        yield [f"Viewer on {shell}, a still screen", f"{cpu_percent(pids):.1f}% of a core", ""]


if __name__ == "__main__":
    print_table(
        ["Work", "Median", "Comparison"],
        [*sandbox(), *wine_homes(), *controls(), *locating(), *viewer("wayland"), *viewer("x11")],
    )
