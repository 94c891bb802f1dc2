"""The browser view beside noVNC on Xvfb, both in headless Chromium on this machine.

usage: web.py DIORAMA
"""

import itertools
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from metrics import cpu_percent, median_of, print_table, process_tree, timed
from stacks import Ours, Xvfb, fresh
from work import APPS, STARTUP_S, open_factory, xterm

SCROLLING = xterm(f"{sys.executable} -u -c 'import time\nwhile True: print(*[time.time()] * 7); time.sleep(0.01)'")
SECONDS = 5
# Notes when a key goes down, and each task in which the page draws on its visible canvas.
WATCH_DRAWING = """
window.draws = [];
addEventListener("keydown", () => (window.pressed = performance.now()), true);
const draw = CanvasRenderingContext2D.prototype.drawImage;
let isNoted = false;
CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
  draw.apply(this, parts);
  if (isNoted || !this.canvas.isConnected) return;
  isNoted = true;
  queueMicrotask(() => ((isNoted = false), draws.push(performance.now())));
};
"""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def served(stack: Ours | Xvfb) -> Iterator[tuple[str, list[int]]]:
    """The address of the stack's page, and the processes that serve it."""
    if isinstance(stack, Ours):
        id = stack.call("display_list")["displays"][0]["id"]
        with subprocess.Popen([sys.argv[1], "view", "--web", id], stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().strip(), [server.pid, stack.server.process.pid]
            finally:
                server.terminate()
        return
    vnc, web = free_port(), free_port()
    servers = [
        stack.spawn("x11vnc", "-localhost", "-nopw", "-forever", "-wait", "10", "-defer", "10", "-rfbport", str(vnc)),
        stack.spawn("websockify", "--web", "/usr/share/novnc", f"127.0.0.1:{web}", f"127.0.0.1:{vnc}"),
    ]
    time.sleep(STARTUP_S)
    yield f"http://127.0.0.1:{web}/vnc_lite.html", [server.pid for server in servers]


@contextmanager
def opened(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1700, "height": 950}) as page:
        page.add_init_script(WATCH_DRAWING)
        page.goto(url)
        page.wait_for_function("draws.length > 0")
        yield page


def frame_rate(browser: Browser, kind: type[Ours | Xvfb], command: list[str]) -> str:
    with fresh(kind) as stack:
        stack.start(command)
        with served(stack) as (url, _), opened(browser, url) as page:
            time.sleep(STARTUP_S)
            page.evaluate("draws.length = 0")
            time.sleep(SECONDS)
            # A browser shows at most one picture in each of its own frames.
            return f"{page.evaluate('new Set(draws.map((time) => Math.floor(time * 0.06))).size') / SECONDS:.0f}"


def echo_and_rest(browser: Browser, kind: type[Ours | Xvfb]) -> list[str]:
    with fresh(kind) as stack:
        stack.start(xterm("cat", "-maximized"))
        with served(stack) as (url, servers), opened(browser, url) as page:
            time.sleep(1)
            page.mouse.click(600, 500)
            letters = itertools.cycle("abcdefghijklmnopqrstuvwxyz")

            def echo() -> float:
                time.sleep(0.2)
                page.evaluate("draws.length = 0")
                page.keyboard.press(next(letters))
                return page.wait_for_function("draws.length > 0 && draws[0] - pressed", polling=50).json_value()

            latency = median_of(31, echo)
            time.sleep(STARTUP_S)
            return [f"{latency:.0f}", f"{cpu_percent(process_tree(*servers), SECONDS):.1f}"]


def slowdown(browser: Browser) -> Iterator[list[str]]:
    """Rounds with the page and without take turns, so that a change of load reaches them alike."""
    with fresh(Ours) as stack:
        change = open_factory(stack)
        pages, places = itertools.cycle(["Page 2", "Page 1"]), itertools.cycle(range(2, 8))
        work: dict[str, Callable[[], float]] = {
            "Click by label, with settling": lambda: timed(stack.call, "click", text=next(pages)),
            "Typing 20 characters": lambda: timed(stack.type, "x" * 20),
            "PNG after a small change": lambda: (change(), timed(stack.screenshot))[1],
            "Click with no hold and no settling": lambda: timed(stack.click, next(places), 400),
        }
        with served(stack) as (url, _):
            for name, measure in work.items():
                alone, watched = [], []
                for _ in range(5):
                    alone += [measure() for _ in range(6)]
                    with opened(browser, url):
                        time.sleep(1)
                        watched += [measure() for _ in range(6)]
                    time.sleep(0.5)
                before, after = statistics.median(alone), statistics.median(watched)
                yield [name, f"{before:.1f} ms", f"{after:.1f} ms ({(after / before - 1) * 100:+.0f}%)"]


def main() -> None:
    kinds = (Ours, Xvfb)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags, env=dict(os.environ))
        activities = {
            "A terminal that scrolls": [*SCROLLING[:2], "-maximized", *SCROLLING[2:]],
            "All of the screen moving": ["/usr/bin/python3", str(APPS / "moving.py")],
        }
        rows = [
            [f"{name}, frames a second", *(frame_rate(browser, kind, command) for kind in kinds)]
            for name, command in activities.items()
        ]
        names = ["A key's echo, ms", "A still screen, % of a core"]
        rows += map(list, zip(names, *(echo_and_rest(browser, kind) for kind in kinds), strict=True))
        print_table(["Work", "Diorama", "noVNC and x11vnc"], rows)
        print()
        print_table(["Operation", "Not watched", "Watched"], list(slowdown(browser)))


if __name__ == "__main__":
    main()
