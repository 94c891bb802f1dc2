"""Has Diorama press targets on generated forms, and compares what each app logged with what was meant."""

import argparse
import itertools
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from generator import TRAPS, generate
from model import Call, Form, Step
from oracle import Verdict
from report import Report
from session import Session
from toolkits import TOOLKITS, Toolkit, build_win32


def seed_range(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/forms", description=__doc__)
    add = parser.add_argument
    add("--binary", required=True, help="the diorama to test; by default, a release build of this tree")
    add("--seeds", type=seed_range, default="1-4", metavar="N[-M]", help="default: %(default)s")
    add("--toolkits", nargs="+", choices=list(TOOLKITS), default=list(TOOLKITS))
    add("--traps", nargs="+", choices=[trap.__name__ for trap in TRAPS], metavar="TRAP", help="any of: %(choices)s")
    add("--steps", type=int, default=25, help="for each seed in each toolkit; default: %(default)s")
    add("--form", type=int, help="run only the form of this number, as a failure names it")
    add("--released", action="store_true", help="use only text, role, name, nth and window")
    add("--load", type=int, default=0, metavar="N", help="keep N processes busy meanwhile")
    add("--jobs", type=int, default=2, help="displays at a time; default: %(default)s")
    add("--refusal-ms", type=int, default=600, help="timeout_ms of a call that must fail; default: %(default)s")
    add("--out", type=Path, default="target/forms", help="for failures and screenshots; default: %(default)s")
    add("--screenshots", action="store_true", help="also save a screenshot of each form as it is drawn")
    return parser.parse_args()


def plan(options: argparse.Namespace, toolkit: Toolkit, seed: int) -> list[tuple[int, Form, int, Step, list[Call]]]:
    """The steps that this toolkit can take, each with its form and both their numbers."""
    steps: list[tuple[int, Form, int, Step, list[Call]]] = []
    last_useful = 0
    for number in [options.form] if options.form else itertools.count(1):
        form = generate(seed, number)
        for index, step in enumerate(form.steps, 1):
            calls = step.released if options.released else step.calls
            if calls and step.needs in toolkit.features and (not options.traps or form.trap in options.traps):
                steps.append((number, form, index, step, calls))
                last_useful = number
        # The chosen traps may have no step at all for this toolkit.
        if len(steps) >= options.steps or number - last_useful > 10 * len(TRAPS):
            break
    return steps[: options.steps]


def run_seed(options: argparse.Namespace, report: Report, toolkit: Toolkit, seed: int) -> None:
    steps = plan(options, toolkit, seed)
    if not steps:
        return
    began, session = time.monotonic(), Session(options.binary, toolkit, seed)
    display = f"{session.shell}, scale {session.scale}"
    where, drawn = {"seed": seed, "toolkit": toolkit.name, "display": display}, None
    try:
        session.start(options.out)
        for number, form, index, step, calls in steps:
            again = f"scripts/forms --seeds {seed} --toolkits {toolkit.name} --form {number}"
            where |= {"trap": form.trap, "step": index, "again": again + " --released" * options.released}
            name = f"{toolkit.name}-{seed}-{number}"
            if drawn != number:
                session.draw(form)
                if options.screenshots:
                    session.screenshot(options.out / f"{name}.png")
            outcome = session.run(step, calls, options.refusal_ms)
            # A step that ends in a refusal can also miss on its way there, as at a menu's title.
            reachable = not calls[-1].must_fail or outcome.verdict is Verdict.MISSED
            report.count(outcome.verdict, reachable, toolkit=toolkit.name, display=display, trap=form.trap)
            failed = outcome.verdict not in (Verdict.RIGHT, Verdict.REFUSED)
            # A failure may have left anything open, which must not count against the next step.
            drawn = None if failed or step.disturbs else number
            if failed:
                screenshot = options.out / f"{name}-{index}.png"
                session.screenshot(screenshot)
                report.keep(
                    verdict=outcome.verdict.value,
                    **where,
                    calls=[{call.tool: call.arguments} for call in outcome.calls],
                    meant=[asdict(call.means) for call in calls if call.means],
                    logged=[asdict(event) for event in outcome.events],
                    replies=outcome.replies,
                    screenshot=str(screenshot),
                )
    except (RuntimeError, OSError, ValueError) as error:
        report.count(Verdict.FAULT, False, toolkit=toolkit.name, display=display, trap="(run cut short)")
        screenshot, output = options.out / f"{toolkit.name}-{seed}-fault.png", ""
        if session.diorama.process.poll() is None:
            session.screenshot(screenshot)
            output = session.output()
        report.keep(verdict=Verdict.FAULT.value, **where, error=str(error), output=output, screenshot=str(screenshot))
    finally:
        session.close()
    print(f"seed {seed}, {toolkit.name}, {display}: {time.monotonic() - began:.0f} s", file=sys.stderr)


def main() -> int:
    options = parse_options()
    if not shutil.which(options.binary):
        sys.exit(f"{options.binary} is no program")
    options.out = options.out.resolve()
    options.out.mkdir(parents=True, exist_ok=True)
    if "win32" in options.toolkits:
        build_win32(options.out)
    report = Report(options.out)
    # Each ends by itself if this process is killed.
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100_000))"
    busy = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(options.load)]
    pool = ThreadPoolExecutor(options.jobs)
    try:
        pairs = itertools.product(options.seeds, options.toolkits)
        for run in [pool.submit(run_seed, options, report, TOOLKITS[name], seed) for seed, name in pairs]:
            run.result()
    finally:
        pool.shutdown(cancel_futures=True)
        for process in busy:
            process.kill()
            process.wait()
    report.print()
    return 0 if report.passed() else 1


if __name__ == "__main__":
    sys.exit(main())
