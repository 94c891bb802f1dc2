"""The NSIS wizard of the tests, from its launch to its exit, in a prefix whose server is already running."""

import statistics
import subprocess
import time
from collections.abc import Callable

from metrics import TIMEOUT_S, timed
from stacks import Ours, Xvfb
from work import STARTUP_S, build_wizard

ROUNDS = 3
LABELS = ["Next", "I accept the terms", "Next", "Next", "Install", "Yes", "Next", "Finish"]
# Tesseract does not find the buttons, so the usual stack gets each page's keys for free, and only waits for its text.
PAGES = [
    ("Welcome", "alt+n"),
    ("Agreement", "alt+a alt+n"),
    ("Components", "alt+n"),
    ("Location", "alt+i"),
    ("samples", "alt+y"),
    ("successfully", "alt+n"),
    ("Completing", "Return"),
]
# It keeps Wine's server and services up between rounds, and has no window.
KEEP_WARM = ["sh", "-c", "sleep infinity | wine cmd /k echo warm"]


def times(stack: Ours | Xvfb) -> list[float]:
    """With Diorama's defaults, with no settling, and the first time, when the OCR cache is empty.

    The usual stack never settles, so its first two figures are one.
    """
    build_wizard(stack.folder)
    if isinstance(stack, Ours):
        stack.start(KEEP_WARM)
        stack.call("wait", output="warm", timeout_ms=TIMEOUT_S * 1000)
        time.sleep(STARTUP_S)
        first, usual = first_and_median(lambda: timed(by_labels, stack))
        return [usual, first_and_median(lambda: timed(by_labels, stack, settle_ms=0))[1], first]
    stack.env |= {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe="}
    stack.start([])
    stack.spawn(*KEEP_WARM, stdout=subprocess.PIPE).stdout.readline()
    try:
        time.sleep(STARTUP_S)
        first, usual = first_and_median(lambda: timed(by_keys, stack))
        return [usual, usual, first]
    finally:
        stack.run("wineserver", "--kill")


def first_and_median(measure: Callable[[], float]) -> tuple[float, float]:
    return measure(), statistics.median(measure() for _ in range(ROUNDS))


def by_labels(stack: Ours, **options: object) -> None:
    app = stack.call("launch", app="wine", args=["setup.exe"])["app"]
    for label in LABELS:
        stack.call("click", text=label, **options)
    stack.call("wait", exit=app["id"])


def by_keys(stack: Xvfb) -> None:
    installer = stack.spawn("wine", "setup.exe")
    deadline = time.monotonic() + TIMEOUT_S
    for text, keys in PAGES:
        while not stack.shows(text, "--focused"):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Tesseract never read {text!r}")
        stack.run("xdotool", "key", "--delay", "0", *keys.split())
    installer.wait()
