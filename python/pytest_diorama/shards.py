"""Running a part of the suite, and writing the results.json that `diorama merge` reads."""

from __future__ import annotations

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Generator
from typing import Any

import pytest

Json = dict[str, Any]

RESULTS = "results.json"
LOG_CHARACTERS = 100_000


class Shard:
    """Under pytest-xdist each worker picks the shard's tests, and the controller writes the results."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        shard: tuple[int, int] = config.getoption("diorama_shard") or (1, 1)
        self.number, self.count = shard
        output = config.getoption("diorama_output")
        writes = output and not hasattr(config, "workerinput") and not config.getoption("collectonly")
        self.file = config.invocation_params.dir / output / RESULTS if writes else None
        self.selection: Json | None = None
        self.reports: defaultdict[str, list[pytest.TestReport]] = defaultdict(list)
        self.is_interrupted = False
        self.started = time.monotonic()

    def pytest_sessionstart(self) -> None:
        """A run that is killed must count as a missing shard, and not as the run before."""
        if self.file:
            try:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self.file.touch()
                self.file.unlink()
            except OSError as cause:
                raise pytest.UsageError(f"--diorama-output: {cause}") from None

    # Outermost, so that it comes after -k, -m and other plugins.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        yield
        # In the order of the source, since a plugin may have shuffled the items differently on each machine.
        ordered = sorted(items, key=lambda item: (item.nodeid.partition("::")[0], item.location[1] or 0, item.nodeid))
        ids = list(dict.fromkeys(item.nodeid for item in ordered))
        numbers = {id: index + 1 for index, id in enumerate(ids) if index % self.count == self.number - 1}
        if others := [item for item in items if item.nodeid not in numbers]:
            self.config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item.nodeid in numbers]
        # As text, so that checkouts with other line ends agree.
        files = dict.fromkeys(item.path for item in ordered if item.path.is_file())
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
        fingerprint = hashlib.sha256(json.dumps([ids, texts]).encode()).hexdigest()
        self.selection = {"fingerprint": fingerprint, "total": len(ids), "numbers": numbers}
        getattr(self.config, "workeroutput", {})["diorama"] = self.selection

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: object, error: object) -> None:
        self.selection = getattr(node, "workeroutput", {}).get("diorama", self.selection)
        self.is_interrupted |= bool(error)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.is_interrupted |= report.failed

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.file:
            self.reports[report.nodeid].append(report)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self.selection is None:
            return
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and self.selection["total"]:
            # A shard may be empty, though a suite may not.
            session.exitstatus = exitstatus = pytest.ExitCode.OK
        if not self.file:
            return
        tests = [result(id, number, self.reports[id]) for id, number in self.selection["numbers"].items()]
        has_failure = any(test["status"] in ("failed", "error") for test in tests)
        # Any other status means that something is wrong which no test's result shows.
        is_explained = exitstatus == (pytest.ExitCode.TESTS_FAILED if has_failure else pytest.ExitCode.OK)
        all_ran = all(has_verdict(self.reports[id]) for id in self.selection["numbers"])
        results = {
            "version": 1,
            "suite": self.config.getoption("diorama_suite"),
            "fingerprint": self.selection["fingerprint"],
            "shard": self.number,
            "shards": self.count,
            "total": self.selection["total"],
            "duration_ms": round((time.monotonic() - self.started) * 1000),
            "interrupted": self.is_interrupted or not is_explained or not all_ran,
            "tests": tests,
        }
        draft = self.file.with_suffix(".new")
        draft.write_text(json.dumps(results, ensure_ascii=False, indent=1), encoding="utf-8", errors="replace")
        draft.replace(self.file)


def has_verdict(reports: list[pytest.TestReport]) -> bool:
    # pytest reports a subtest with a `context`, while its test goes on.
    return any(not it.passed or it.when == "call" and not hasattr(it, "context") for it in reports)


def result(id: str, number: int, reports: list[pytest.TestReport]) -> Json:
    file, _, name = id.partition("::")
    own = [report for report in reports if not hasattr(report, "context")]
    duration_ms = round(sum(report.duration for report in own) * 1000)
    test: Json = {"number": number, "name": name or file, "file": file, "duration_ms": duration_ms}
    if not has_verdict(reports):
        status, message = ("error", "It was interrupted.") if reports else ("skipped", "It was never started.")
        return {**test, "status": status, "message": message}
    test["log"] = (reports[-1].capstdout + reports[-1].capstderr + reports[-1].caplog)[-LOG_CHARACTERS:] or None
    if failures := [report for report in reports if report.failed]:
        return {**test, **failure(failures, file)}
    if skip := next((report for report in own if report.skipped), None):
        reason = skip.longrepr[2] if isinstance(skip.longrepr, tuple) else f"Expected to fail. {skip.wasxfail}"
        return {**test, "status": "skipped", "message": reason.strip()}
    # That is how pytest-rerunfailures reports an attempt that it repeats.
    return {**test, "status": "flaky" if any(str(it.outcome) == "rerun" for it in reports) else "passed"}


def failure(reports: list[pytest.TestReport], file: str) -> Json:
    first = reports[0]
    entries = getattr(getattr(first.longrepr, "reprtraceback", None), "reprentries", [])
    places = [place for entry in entries if (place := getattr(entry, "reprfileloc", None))]
    lines = [place.lineno for place in places if place.path.endswith(file) or file.endswith(place.path)]
    line = lines[0] if lines else (first.location[1] or 0) + 1
    causes = [getattr(getattr(it.longrepr, "reprcrash", None), "message", it.longreprtext) for it in reports]
    ours: Json = next((vars(report)["diorama"] for report in reports if "diorama" in vars(report)), {})
    files = ours.get("files", [])
    page = next((name for name in files if name.endswith(".html")), None)
    return {
        "status": "failed" if first.when == "call" else "error",
        "line": line,
        "message": f"{file}:{line}: " + "\n".join(causes),
        "code": ours.get("code"),
        "report": page,
        "attachments": [name for name in files if name != page],
    }
