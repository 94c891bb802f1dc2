"""Runs a suite on one kind of display, and reads the outcome of each test."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import fetch
from catalog import Job, Pytest, SdlTests

PASSED = "passed"
TEST_TIMEOUT_S = 60
JOB_TIMEOUT_S = 1200
# A server that resets between two tests refuses connections for a moment, which would fail tests at random.
XVFB_RUN_FLAGS = ["-a", "-s", "-screen 0 1280x1024x24 -noreset"]
# It covers the points that the tests move to, since Xvfb gives keys to the window under the pointer.
TERMINAL = ["xterm", "-geometry", "160x60+0+0", "-e"]

# For each test's name, PASSED or what happened instead.
Outcomes = dict[str, str]


@dataclass(frozen=True)
class Server:
    """Xvfb, or Diorama's binary with further flags for `run`."""

    binary: Path | None = None
    flags: tuple[str, ...] = ()

    def wrapper(self, programs: Path) -> list[str]:
        """What goes before a command. A test that starts `Xvfb` itself finds this server in `programs`."""
        if self.binary is None:
            # A run in another root sees none of our locks, but shares our abstract sockets, so both would take :99.
            return ["xvfb-run", "-n", str(random.randrange(2000, 50_000)), *XVFB_RUN_FLAGS]
        (programs / "Xvfb").symlink_to(self.binary)
        return [str(self.binary), "run", *self.flags, *XVFB_RUN_FLAGS, "--"]


def run_suite(jobs: list[Job], server: Server, log: Path) -> Outcomes:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("")
    outcomes: Outcomes = {}
    for job in jobs:
        with tempfile.TemporaryDirectory(prefix="suite-") as home:
            if isinstance(job, Pytest):
                own = run_pytest(job, server, Path(home), log)
            else:
                own = run_sdl(job, server, Path(home), log)
        if not own and server.binary is None:
            sys.exit(f"No test ran under Xvfb, so there is nothing to compare: {job}. See {log}.")
        outcomes |= own
    return outcomes


def run_pytest(job: Pytest, server: Server, home: Path, log: Path) -> Outcomes:
    report = home / "report.jsonl"
    report.touch()
    command = [str(fetch.PYTHON), "-m", "pytest", *job.arguments, f"--report-log={report}", "--rootdir=."]
    command += [f"--timeout={TEST_TIMEOUT_S}", "--override-ini=addopts=", "--continue-on-collection-errors"]
    command += ["-p", "no:cacheprovider", "--tb=short"]
    variables = job.variables | ({} if job.uses_qt else {"PYTEST_ADDOPTS": "-p no:pytest-qt"})
    if job.in_terminal:
        command = [*TERMINAL, *command, "--capture=no"]
    execute(command, job.folder, variables, server, home, log)
    return read_pytest(report.read_text().splitlines())


def read_pytest(lines: Iterable[str]) -> Outcomes:
    """A test has passed if its set-up, its call and its teardown all have."""
    outcomes: Outcomes = {}
    for event in (json.loads(line) for line in lines if line.endswith("}")):
        if event["$report_type"] != "TestReport":
            continue
        name = event["nodeid"]
        if event["outcome"] != PASSED:
            details = event["longrepr"]
            reason = (details.get("reprcrash") or {}).get("message", "") if isinstance(details, dict) else details
            outcomes[name] = f"{event['outcome']}: {str(reason).partition(chr(10))[0][:200]}"
        elif event["when"] == "setup":
            outcomes[name] = "did not finish"
        elif event["when"] == "call":
            outcomes[name] = PASSED
    return outcomes


def run_sdl(job: SdlTests, server: Server, home: Path, log: Path) -> Outcomes:
    command = ["./testautomation", "--filter", job.group, "--seed", "DIORAMA"]
    return read_sdl(execute(command, job.folder, {}, server, home, log))


def read_sdl(output: str) -> Outcomes:
    plain = re.sub(r"\x1b\[[0-9;]*m", "", output)
    return {name: outcome.lower() for name, outcome in re.findall(r">>> Test '(\w+)': (\w+)", plain)}


def execute(command: list[str], folder: Path, own: dict[str, str], server: Server, home: Path, log: Path) -> str:
    """Both servers get the same few variables and an empty home. Returns the output, which is added to `log`."""
    variables = {name: value for name, value in os.environ.items() if name.startswith("DIORAMA_")}
    variables |= {"HOME": str(home), "PATH": f"{home}:{fetch.PYTHON.parent}:{os.defpath}", "LANG": "C.UTF-8"}
    variables |= {"SDL_AUDIODRIVER": "dummy", "PYTHONPYCACHEPREFIX": str(fetch.CACHE / "bytecode")} | own
    start = log.stat().st_size
    with log.open("ab") as output:
        child = subprocess.Popen(
            [*server.wrapper(home), *command],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        child.wait(JOB_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        print(f"Stopped after {JOB_TIMEOUT_S} s: {' '.join(command)}", flush=True)
    finally:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
    return log.read_bytes()[start:].decode(errors="replace")
