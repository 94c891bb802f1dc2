"""Runs other projects' test suites under Xvfb and under `diorama run`, and lists what passes only under Xvfb."""

import argparse
import fnmatch
import hashlib
import json
import platform
import subprocess
import sys
import tomllib
from pathlib import Path

import fetch
from catalog import SUITES, Job
from runner import PASSED, XVFB_RUN_FLAGS, Outcomes, Server, run_suite

HERE = Path(__file__).parent
LOGS = fetch.CACHE / "logs"


def under_xvfb(name: str, jobs: list[Job], fresh: bool) -> Outcomes:
    """Kept until the suite, its requirements or Xvfb's version changes."""
    version = subprocess.check_output(["dpkg-query", "--show", "xvfb"], text=True)
    own_tests = (HERE / "pynput_checks.py").read_text() if name == "pynput" else ""
    inputs = repr((jobs, XVFB_RUN_FLAGS, version, fetch.REQUIREMENTS.read_text(), own_tests)).replace(str(HERE), "")
    kept = fetch.CACHE / "xvfb" / f"{name}-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}.json"
    if kept.exists() and not fresh:
        return dict(json.loads(kept.read_text()))
    outcomes = run_suite(jobs, Server(), LOGS / f"{name}-xvfb.log")
    if PASSED not in outcomes.values():
        sys.exit(f"No test of {name} passes under Xvfb, so there is nothing to compare. See {LOGS}/{name}-xvfb.log.")
    kept.parent.mkdir(exist_ok=True)
    kept.write_text(json.dumps(outcomes, indent=1))
    return outcomes


def lost_tests(theirs: Outcomes, ours: Outcomes) -> Outcomes:
    """A test that was skipped or never ran is lost too."""
    passing = (test for test, outcome in theirs.items() if outcome == PASSED)
    return {test: ours.get(test, "did not run") for test in passing if ours.get(test) != PASSED}


def compare(name: str, theirs: Outcomes, ours: Outcomes) -> bool:
    """Prints the suite's row and its lost tests. Returns whether each of those is explained."""
    reasons: dict[str, str] = tomllib.loads((HERE / "exceptions.toml").read_text()).get(name, {})
    lost = lost_tests(theirs, ours)
    counts = [list(outcomes.values()).count(PASSED) for outcomes in (theirs, ours)]
    print(f"{name}: {counts[0]} pass under Xvfb, {counts[1]} under Diorama, {len(lost)} only under Xvfb")
    explained = 0
    for test, outcome in lost.items():
        reason = next((reason for pattern, reason in reasons.items() if fnmatch.fnmatchcase(test, pattern)), None)
        explained += reason is not None
        print(f"  explained  {test}: {reason}" if reason else f"  LOST       {test}: {outcome}")
    return explained == len(lost)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/suites [--here|--debian13]", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"all by default: {', '.join(SUITES)}")
    parser.add_argument("--binary", type=Path, required=True, help="by default a release build")
    parser.add_argument("--fresh", action="store_true", help="run under Xvfb again, though its results are kept")
    parser.add_argument("--only-xvfb", action="store_true", help="fetch, and run only under Xvfb")
    parser.add_argument("--flag", action="append", default=[], help="for `run`, as in --flag=--no-window-manager")
    options = parser.parse_args()
    if unknown := [name for name in options.suites if name not in SUITES]:
        parser.error(f"no such suite: {', '.join(unknown)}")

    print(f"{platform.freedesktop_os_release()['PRETTY_NAME']}; logs are in {LOGS}", flush=True)
    fetch.install_requirements()
    diorama = Server(options.binary.resolve(), tuple(options.flag))
    verdicts = []
    for name in options.suites or SUITES:
        jobs = SUITES[name]()
        theirs = under_xvfb(name, jobs, options.fresh)
        if options.only_xvfb:
            print(f"{name}: {list(theirs.values()).count(PASSED)} of {len(theirs)} pass under Xvfb")
        else:
            verdicts.append(compare(name, theirs, run_suite(jobs, diorama, LOGS / f"{name}-diorama.log")))
        sys.stdout.flush()
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
