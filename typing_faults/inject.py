"""Has Diorama type while faults are injected, and compares each reply with what the app logged."""

import argparse
import itertools
import json
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import FAULTS, OUTSIDE_ACTIONS, Verdict, generate
from main import seed_range
from speed import compare
from trial import APPS, Trial

X11_ONLY = ("tk", "xterm", "xlib", "win32")
APP_NAMES = ("gtk3", "gtk4", "qt", *X11_ONLY)
# The app and its shell, the fault, and the verdict.
Result = tuple[str, str, Verdict]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/typing-faults", description=__doc__)
    add = parser.add_argument
    add("--binary", required=True, help="the diorama to test; by default, a release build of this tree")
    add("--seeds", type=seed_range, default="1-2", metavar="N[-M]", help="default: %(default)s")
    add("--apps", nargs="+", choices=APP_NAMES, default=APP_NAMES)
    add("--faults", nargs="+", choices=[fault.name for fault in FAULTS], metavar="FAULT", help="any of: %(choices)s")
    add("--calls", type=int, default=25, help="for each seed in each app; default: %(default)s")
    add("--late", type=int, default=0, metavar="MS", help="put off each fault that follows a character by up to this")
    add("--jobs", type=int, default=2, help="displays at a time; default: %(default)s")
    add("--out", type=Path, default="target/typing-faults", help="for failures.jsonl; default: %(default)s")
    add("--against", metavar="BINARY", help="inject nothing, and compare the time for 1,000 characters with that build")
    return parser.parse_args()


def shell_of(app: str, seed: int) -> str:
    return "wayland" if seed % 2 and app not in X11_ONLY else "x11"


def run_seed(options: argparse.Namespace, app: str, seed: int) -> list[Result]:
    faults = [fault for fault in FAULTS if not options.faults or fault.name in options.faults]
    faults = [fault for fault in faults if app != "xterm" or fault.action in OUTSIDE_ACTIONS]
    faults = [fault for fault in faults if app in (fault.apps or APP_NAMES)]
    # Its dialog takes every key, and nothing says so.
    faults = [fault for fault in faults if app != "xlib" or fault.name not in ("modal_before", "dialog_before")]
    if not faults:
        return []
    shell = shell_of(app, seed)
    results: list[Result] = []

    def keep(**failure: object) -> None:
        with (options.out / "failures.jsonl").open("a") as file:
            print(json.dumps({"app": app, "shell": shell, "seed": seed, **failure}, ensure_ascii=False), file=file)

    began, trial = time.monotonic(), Trial(options.binary, app, shell, options.out)
    try:
        trial.start()
        for number in range(1, options.calls + 1):
            case = generate(seed, app, number, faults, options.late)
            outcome = trial.run(case)
            results.append((f"{app}, {shell}", case.fault.name, outcome.verdict))
            if outcome.verdict not in (Verdict.EXACT, Verdict.HONEST):
                verdict = outcome.verdict.value
                keep(verdict=verdict, call=number, case=repr(case), received=outcome.received, reply=outcome.reply)
    except (RuntimeError, OSError, ValueError) as error:
        results.append((f"{app}, {shell}", "(run cut short)", Verdict.BROKEN))
        keep(verdict=Verdict.BROKEN.value, call=len(results), error=str(error))
    finally:
        trial.close()
    print(f"seed {seed}, {app}, {shell}: {time.monotonic() - began:.0f} s", file=sys.stderr)
    return results


def print_table(heading: str, verdicts: list[tuple[str, Verdict]]) -> None:
    counts = Counter(verdicts) + Counter(("all", verdict) for _, verdict in verdicts)
    print(f"\n| {heading} | calls | {' | '.join(verdict.value for verdict in Verdict)} |")
    print("|---" * (len(Verdict) + 2) + "|")
    for name in [*sorted({name for name, _ in verdicts}), "all"]:
        row = [counts[name, verdict] for verdict in Verdict]
        print(f"| {name} | {sum(row)} | {' | '.join(map(str, row))} |")


def main() -> int:
    options = parse_options()
    options.out = options.out.resolve()
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "failures.jsonl").write_text("")
    if "win32" in options.apps:
        flags = ["-std=c11", "-mwindows", "-o", str(options.out / "field.exe")]
        subprocess.run(["x86_64-w64-mingw32-gcc", *flags, str(APPS / "field.c"), "-lws2_32"], check=True)
    if options.against:
        apps = sorted({(app, shell_of(app, seed)) for app in options.apps for seed in options.seeds})
        return 0 if compare(options.binary, options.against, apps, options.calls, options.out) else 1
    with ThreadPoolExecutor(options.jobs) as pool:
        pairs = itertools.product(options.seeds, options.apps)
        runs = [pool.submit(run_seed, options, app, seed) for seed, app in pairs]
    results = [result for run in runs for result in run.result()]
    print_table("app", [(app, verdict) for app, _, verdict in results])
    print_table("fault", [(fault, verdict) for _, fault, verdict in results])
    return 0 if results and all(verdict in (Verdict.EXACT, Verdict.HONEST) for *_, verdict in results) else 1


if __name__ == "__main__":
    sys.exit(main())
