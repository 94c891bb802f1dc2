"""Times 1,000 characters with no fault, in turns with another build."""

import contextlib
import statistics
import time
from pathlib import Path

from trial import GRACE_S, Trial

TEXT = "abcdefghi " * 100
# How much longer than the other build this one may take.
MAX_RATIO = 1.1


def time_text(trial: Trial, text: str) -> float:
    """Milliseconds until the reply."""
    trial.reset()
    began = time.monotonic()
    trial.diorama.call("type", text=text, settle_ms=0)
    elapsed = time.monotonic() - began
    # A build may reply while keys are still on their way.
    while trial.app.text != text and trial.app.read(GRACE_S):
        pass
    if trial.app.text != text:
        raise RuntimeError(f"{trial.name} got {trial.app.text!r}")
    return elapsed * 1000


def medians(trials: list[Trial], calls: int) -> list[float]:
    times: dict[Trial, list[float]] = {trial: [] for trial in trials}
    for number in range(calls):
        for trial in reversed(trials) if number % 2 else trials:
            times[trial].append(time_text(trial, TEXT))
    return [statistics.median(times[trial]) for trial in trials]


def compare(binary: str, other: str, apps: list[tuple[str, str]], calls: int, folder: Path) -> bool:
    """Prints a table, and returns whether `binary` is fast enough in each of the apps, which are given with a shell."""
    print("| app | display | other build, ms | this build, ms | ratio |\n|---|---|---|---|---|")
    ratios = []
    for app, shell in apps:
        with contextlib.ExitStack() as stack:
            trials = [stack.enter_context(contextlib.closing(Trial(it, app, shell, folder))) for it in (other, binary)]
            for trial in trials:
                trial.start()
            # A short text begins a watch of the focus, which may slow the app from then on.
            for state in ("new", "after a short text"):
                before, now = medians(trials, calls)
                ratios.append(now / before)
                print(f"| {app}, {shell} | {state} | {before:.0f} | {now:.0f} | {now / before:.2f} |", flush=True)
                for trial in trials:
                    time_text(trial, "short")
    return max(ratios) <= MAX_RATIO
