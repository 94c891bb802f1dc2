"""Pieces of work that more than one table times."""

import itertools
import string
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from metrics import ReadyPipe, median_of, timed
from stacks import Stack

APPS = Path(__file__).resolve().parent.parent / "tests/apps"
LABEL = "checkbutton"
# The time that an app gets to paint. Every stack gets the same, and it is never part of a figure.
PAINT_S = 0.05
STARTUP_S = 3


def xterm(script: str, *options: str) -> list[str]:
    """With -wf it runs the script only once its window is mapped."""
    return ["xterm", "-wf", *options, "-e", "sh", "-c", script]


def time_start(stack: Stack, ready: ReadyPipe, **options: object) -> float:
    def once() -> float:
        elapsed = timed(lambda: (stack.start(xterm(f"{ready.notify}; cat"), **options), ready.wait()))
        stack.stop()
        return elapsed

    return median_of(21, once)


def time_typing(stack: Stack, ready: ReadyPipe, length: int, rounds: int = 9, **options: object) -> float:
    """Fails unless xterm got exactly the text, every time."""
    text = "".join(itertools.islice(itertools.cycle(string.ascii_letters + string.digits + " .,!?"), length))
    script = f"stty -icanon; while {ready.notify}; do head -c {length} > next; mv next typed; done"
    stack.start(xterm(script), **options)
    try:
        ready.wait()

        def once() -> float:
            elapsed = timed(lambda: (stack.type(text), ready.wait(30)))
            if (stack.folder / "typed").read_text() != text:
                raise ValueError("characters were lost or changed")
            return elapsed

        return median_of(rounds, once)
    finally:
        stack.stop()


def open_factory(stack: Stack, **options: object) -> Callable[[], None]:
    """Starts gtk3-widget-factory, and returns a function that makes a small change: new text in its focused field."""
    stack.start(["env", "GDK_BACKEND=x11", "gtk3-widget-factory"], **options)
    time.sleep(STARTUP_S)
    letters = itertools.cycle("abcdefghijklmnopqrstuvwxyz")

    def change() -> None:
        stack.type(next(letters))
        time.sleep(PAINT_S)

    return change


def build_wizard(folder: Path) -> None:
    subprocess.run(["makensis", "-V1", f"-DOUT={folder}/setup.exe", APPS / "wizard.nsi"], check=True)
