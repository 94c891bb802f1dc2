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
from contextlib import contextmanager, nullcontext

from playwright.sync_api import Browser, Page, sync_playwright

from metrics import cpu_percent, median_of, print_table, process_tree, timed
from stacks import Ours, Xvfb, fresh
from work import APPS, PAINT_S, STARTUP_S, xterm

SCROLLING = xterm(f"{sys.executable} -u -c 'import time\nwhile True: print(*[time.time()] * 7); time.sleep(0.01)'")
SECONDS = 5
ROUNDS = 7
TAKE_FRAMES = """
import sys, websockets.sync.client
with websockets.sync.client.connect(sys.argv[1], max_size=None, proxy=None) as socket:
    for message in socket:
        if isinstance(message, bytes):
            socket.send('"Shown"')
"""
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
        page.wait_for_function("() => draws.length > 0")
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
                return page.wait_for_function("() => draws.length > 0 && draws[0] - pressed", polling=50).json_value()

            latency = median_of(31, echo)
            time.sleep(STARTUP_S)
            return [f"{latency:.0f}", f"{cpu_percent(process_tree(*servers), SECONDS):.1f}"]


@contextmanager
def watched_from_afar(url: str) -> Iterator[None]:
    """A page's socket with no browser, which is what a browser on another machine costs this one."""
    address, id = url.replace("http", "ws", 1).split("#")
    with subprocess.Popen([sys.executable, "-c", TAKE_FRAMES, f"{address}displays/{id}"]) as watcher:
        try:
            yield
            assert watcher.poll() is None
        finally:
            watcher.terminate()


def slowdown(browser: Browser) -> Iterator[list[str]]:
    """The three conditions take turns, so that a change of load reaches them alike."""
    with fresh(Ours) as stack:
        stack.start(["/usr/bin/python3", str(APPS / "labels.py"), "turn:Back|turn:Next"])
        stack.call("wait_for_window")
        labels, places = itertools.cycle(["Back", "Next"]), itertools.cycle(range(2, 8))
        terminal = stack.call("launch", app="xterm", args=["-geometry", "+0+0", "-e", "cat"], wait_for="window")

        def after_pause(work: Callable[..., object], *arguments: object, **named: object) -> float:
            """An agent reads each reply before its next call."""
            time.sleep(PAINT_S)
            return timed(work, *arguments, **named)

        def one_round() -> list[float]:
            by_label = median_of(5, lambda: after_pause(stack.call, "click", text=next(labels)))
            stack.call("focus", window=terminal["window"]["id"])
            typing = median_of(9, lambda: after_pause(stack.type, "x" * 99 + "\n"))
            picture = median_of(9, lambda: (stack.type("x"), after_pause(stack.screenshot))[1])
            return [by_label, typing, picture, median_of(15, lambda: after_pause(stack.click, next(places), 200))]

        with served(stack) as (url, _):
            rounds: list[list[list[float]]] = [[], [], []]
            for _ in range(ROUNDS):
                for watcher, times in zip(
                    [nullcontext(), watched_from_afar(url), opened(browser, url)], rounds, strict=True
                ):
                    with watcher:
                        time.sleep(1)
                        times.append(one_round())
    names = [
        "Click by label",
        "100 characters into xterm",
        "PNG after a small change",
        "Click with no hold and no settling",
    ]
    for index, name in enumerate(names):
        alone, *watched = (statistics.median(it[index] for it in times) for times in rounds)
        yield [name, f"{alone:.2f} ms", *(f"{(each / alone - 1) * 100:+.0f}%" for each in watched)]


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
        print_table(["Operation", "Not watched", "Watched from afar", "In a browser here"], list(slowdown(browser)))


if __name__ == "__main__":
    main()
