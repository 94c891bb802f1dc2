"""The hooks for tests that use the fixture: a crash fails the test, and a failure leaves a report."""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest

from diorama import Error

from .fixture import Diorama
from .watch import REPORT, SCREEN, Settings

NAME = "diorama-verdict"
DEFAULT_OUTPUT = "diorama-results"
NAME_CHARACTERS = 60
FIXTURE = pytest.StashKey[Diorama]()


def serve(request: pytest.FixtureRequest) -> Iterator[Diorama]:
    config, item = request.config, request.node
    if not config.pluginmanager.has_plugin(NAME):
        config.pluginmanager.register(Verdict(), NAME)
    watch_ms = str(config.getini("diorama_crash_watch_ms"))
    if not watch_ms.isdecimal():
        pytest.fail(f"diorama_crash_watch_ms must be a whole number, and is {watch_ms!r}.", pytrace=False)
    profile = config.getoption("diorama_profile")
    # A test may change the working folder.
    if profile and (config.invocation_params.dir / profile).is_file():
        profile = str(config.invocation_params.dir / profile)
    remove_earlier(folder_of(item))
    fixture = item.stash[FIXTURE] = Diorama(Settings(profile, config.getoption("diorama_update"), int(watch_ms)))
    yield fixture
    try:
        # Another fixture's teardown may have used a display since the test's verdict.
        if faults := take_faults(fixture):
            keep_evidence(item, fixture)
            fail(faults)
    finally:
        del item.stash[FIXTURE]
        fixture._close()


def output_of(config: pytest.Config) -> Path:
    return config.invocation_params.dir / str(config.getoption("diorama_output") or DEFAULT_OUTPUT)


def folder_of(item: pytest.Item) -> Path:
    """The same in every run and worker, and another for each test."""
    digest = hashlib.sha256(item.nodeid.encode(errors="replace")).hexdigest()[:8]
    name = re.sub(r"[^\w-]+", "-", item.name, flags=re.ASCII)[:NAME_CHARACTERS].strip("-")
    return output_of(item.config) / f"{name}-{digest}"


def evidence_in(folder: Path) -> list[Path]:
    """The reports and then the screenshots, the first display's first."""
    return [file for name in (REPORT, SCREEN) for file in sorted(folder.glob(f"*{name}"), key=lambda it: len(it.name))]


def remove_earlier(folder: Path) -> None:
    with suppress(OSError):
        for file in evidence_in(folder):
            file.unlink()
        folder.rmdir()


def take_faults(fixture: Diorama) -> list[Error]:
    faults = [fault for watch in fixture._watches for fault in watch.take_faults()]
    return [] if fixture._allows_crash else faults


def fail(faults: list[Error]) -> None:
    pytest.fail("\n".join(fault.message for fault in faults), pytrace=False)


def keep_evidence(item: pytest.Item, fixture: Diorama) -> list[str]:
    problems = []
    for number, watch in enumerate(fixture._watches, 1):
        try:
            problems += watch.save(folder_of(item), f"{number}-" if number > 1 else "")
        except OSError as cause:
            problems.append(f"Cannot keep the report of {watch.display.id}: {cause}")
    return problems


class Verdict:
    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        """Comes after the test's own code, and only if that has raised nothing."""
        fixture, ended = item.stash.get(FIXTURE, None), time.monotonic()
        if fixture and not fixture._allows_crash:
            for watch in fixture._watches:
                watch.wait_for_late_crash(ended)
            if faults := take_faults(fixture):
                fail(faults)

    # Outermost, so that it sees the outcome after xfail has been applied.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report: pytest.TestReport = (yield).get_result()
        fixture = item.stash.get(FIXTURE, None)
        error = call.excinfo.value if call.excinfo else None
        notes = []
        if fixture and not report.passed:
            # The test has its verdict, so a crash is only a note, and no second failure.
            reported = error.details.get("app") if isinstance(error, Error) and "crash" in error.details else None
            faults = take_faults(fixture)
            others = [it for it in faults if not reported or it.details.get("app", {}).get("id") != reported["id"]]
            notes += [it.message for it in others]
        if not report.failed or "diorama" not in getattr(item, "fixturenames", ()):
            return
        notes += keep_evidence(item, fixture) if fixture else []
        files = evidence_in(folder_of(item))
        notes += [f"{'Report' if file.name.endswith(REPORT) else 'Screen'}: {file}" for file in files]
        if notes:
            report.sections.append(("Diorama", "\n".join(notes)))
        # A report's attributes reach the controller under pytest-xdist.
        vars(report)["diorama"] = {
            "code": error.code if isinstance(error, Error) else None,
            "files": [str(file.relative_to(output_of(item.config))) for file in files],
        }
