"""The same work through Diorama's MCP server, through Xvfb's tools and through sway's, in turn.

usage: peers.py DIORAMA [WORD...]    with words, only the rows that have one of them
"""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import wizard
from metrics import ReadyPipe, cpu_percent, median_of, name_of, print_table, process_tree, pss_mb, timed
from stacks import SIZE, Ours, Stack, Sway, Xvfb, fresh
from work import LABEL, STARTUP_S, open_factory, time_start, time_typing, xterm

KINDS = (Ours, Xvfb, Sway)
PASSES = 3
BUTTON = Path(__file__).resolve().with_name("button.py")
PAUSE_S = 0.1


def screenshot(stack: Stack, _ready: ReadyPipe) -> list[float]:
    change = open_factory(stack)
    elapsed = median_of(21, lambda: (change(), timed(stack.screenshot))[1])
    size = len(stack.screenshot()) / 1000
    stack.stop()
    return [elapsed, size]


def finding(stack: Stack, _ready: ReadyPipe) -> list[float]:
    change = open_factory(stack)
    elapsed = median_of(7, lambda: (change(), timed(stack.shows, LABEL))[1])
    if not stack.shows(LABEL):
        raise ValueError("the label was not found")
    stack.stop()
    return [elapsed]


def clicking(stack: Stack, ready: ReadyPipe) -> list[float]:
    if isinstance(stack, Sway):
        return []
    events = "stdbuf -oL xev -event button -geometry 800x600+0+0 | grep --line-buffered ^ButtonRelease"
    stack.start(["sh", "-c", f"{events} > {ready.path}"])
    time.sleep(STARTUP_S)
    places = itertools.cycle(range(200, 500))
    elapsed = median_of(201, lambda: timed(lambda: (stack.click(next(places), 300), ready.wait())))
    stack.stop()
    return [elapsed]


def clicking_gtk(stack: Stack, ready: ReadyPipe) -> list[float]:
    """On X11 and on Wayland. Xvfb has only X11, so its two figures are one."""
    if isinstance(stack, Sway):
        return []

    def on(shell: str) -> float:
        stack.start(["env", f"GDK_BACKEND={shell}", "/usr/bin/python3", str(BUTTON), str(ready.path)])
        time.sleep(STARTUP_S)
        # Both stacks put the window in the middle of the screen.
        places = itertools.cycle(range(SIZE[0] // 2 - 20, SIZE[0] // 2 + 20))

        def once() -> float:
            time.sleep(PAUSE_S)
            return timed(lambda: (stack.click(next(places), SIZE[1] // 2), ready.wait(5)))

        elapsed = median_of(31, once)
        stack.stop()
        return elapsed

    x11 = on("x11")
    return [x11, on("wayland") if isinstance(stack, Ours) else x11]


def holding_wayland_app(stack: Stack, _ready: ReadyPipe) -> list[float]:
    """The memory of all but the terminal and its shell, once it has drawn. Xvfb gets xterm."""
    stack.start(terminal(stack, "cat"))
    time.sleep(STARTUP_S)
    everything = stack.processes()
    app = process_tree(*(pid for pid in everything if name_of(pid) in ("foot", "xterm")))
    return [pss_mb([pid for pid in everything if pid not in app])]


def idling(stack: Stack, **options: object) -> list[float]:
    """For Diorama, what the display adds to a running server, and then the whole server with it."""
    before = pss_mb(stack.processes())
    stack.start([], **options, **({"shell": "x11"} if isinstance(stack, Ours) else {}))
    time.sleep(STARTUP_S)
    whole = pss_mb(stack.processes())
    figures = [whole - before, whole, cpu_percent(stack.processes())]
    stack.stop()
    return figures


def idling_without_opengl(stack: Stack, _ready: ReadyPipe) -> list[float]:
    """sway has no setting for it."""
    return [] if isinstance(stack, Sway) else idling(stack, opengl=False)[:2]


def starting(stack: Stack, ready: ReadyPipe) -> list[float]:
    """With a server that is running, and with the server's own start. The usual stacks have none."""
    usual = time_start(stack, ready)
    if not isinstance(stack, Ours):
        return [usual, usual]

    def with_server() -> float:
        stack.close()
        return timed(lambda: (stack.serve(), stack.start(xterm(f"{ready.notify}; cat")), ready.wait()))

    return [usual, median_of(21, with_server)]


def starting_wayland(stack: Stack, ready: ReadyPipe) -> list[float]:
    """Xvfb cannot run a Wayland app, so its figure is that for xterm."""
    if isinstance(stack, Xvfb):
        return [time_start(stack, ready)]
    if isinstance(stack, Sway):
        return []

    def once() -> float:
        elapsed = timed(lambda: (stack.start(terminal(stack, "cat")), stack.call("wait_for_window")))
        stack.stop()
        return elapsed

    return [median_of(21, once)]


def terminal(stack: Stack, script: str) -> list[str]:
    return xterm(script) if isinstance(stack, Xvfb) else ["foot", "sh", "-c", script]


def running(stack: Stack, _ready: ReadyPipe) -> list[float]:
    """A display for one command that does nothing, with each wrapper's defaults. sway has no such wrapper."""
    if isinstance(stack, Sway):
        return []
    command = [sys.argv[1], "run", "--", "true"] if isinstance(stack, Ours) else ["xvfb-run", "-a", "true"]
    return [median_of(21, lambda: timed(subprocess.run, command, check=True))]


def installing(stack: Stack, _ready: ReadyPipe) -> list[float]:
    return [] if isinstance(stack, Sway) else wizard.times(stack)


Work = Callable[[Stack, ReadyPipe], list[float]]
WORK: list[tuple[Work, list[str]]] = [
    (starting, ["Start to a mapped xterm, ms", "With the server's own start, ms"]),
    (starting_wayland, ["Start to a mapped Wayland app, ms"]),
    (running, ["`diorama run -- true` and `xvfb-run -a true`, ms"]),
    (screenshot, ["PNG after a small change, ms", "Its size, kB"]),
    (clicking, ["Click with no hold and no settling, ms"]),
    (clicking_gtk, ["The same into GTK on X11 after a pause, ms", "Into GTK on Wayland after a pause, ms"]),
    (lambda stack, ready: [time_typing(stack, ready, 1000)], ["1,000 characters into xterm, ms"]),
    (finding, ["Finding a label after a small change, ms"]),
    (installing, ["NSIS wizard from launch to exit, ms", "With no settling, ms", "Its very first run, ms"]),
    (holding_wayland_app, ["Memory with a Wayland app, the app aside, MB"]),
    (lambda stack, _: idling(stack), ["Memory of an idle display, MB", "With all of the server, MB", "Its CPU, %"]),
    (idling_without_opengl, ["Memory with `opengl: false`, MB", "With all of the server, MB"]),
]


def measure(work: Work) -> list[list[float] | Exception]:
    """For each stack, the median of each figure. They take turns, so that a slow minute of the machine hits all."""
    passes: list[list[list[float]]] = [[] for _ in KINDS]
    failures: dict[int, Exception] = {}
    for _, (place, kind) in itertools.product(range(PASSES), enumerate(KINDS)):
        try:
            with fresh(kind) as stack:
                passes[place].append(work(stack, ReadyPipe(stack.folder / "pipe")))
        except (TimeoutError, ValueError) as error:
            failures[place] = error
    medians = [[statistics.median(figure) for figure in zip(*own, strict=True)] for own in passes]
    return [failures.get(place, figures) for place, figures in enumerate(medians)]


def cells(work: Work, count: int) -> Iterator[list[str]]:
    """For each stack, the text of each figure. A peer's has its ratio to ours."""
    ours: list[float] = []
    for kind, figures in zip(KINDS, measure(work), strict=True):
        if isinstance(figures, Exception):
            yield [f"failed: {figures}"] * count
            continue
        texts = [f"{figure:,.{2 if 0 < figure < 10 else 0}f}" for figure in figures]
        ratios = [f" ({figure / base:.1f}x)" if base else "" for figure, base in zip(figures, ours, strict=False)]
        yield ["".join(pair) for pair in itertools.zip_longest(texts, ratios, fillvalue="")] or [""] * count
        if kind is Ours:
            ours = figures


def main(only: list[str]) -> None:
    rows = []
    for work, names in WORK:
        if not only or any(word in names[0] for word in only):
            rows += [list(row) for row in zip(names, *cells(work, len(names)), strict=True)]
    print_table(["Work", *(kind.name for kind in KINDS)], rows)


if __name__ == "__main__":
    main(sys.argv[2:])
