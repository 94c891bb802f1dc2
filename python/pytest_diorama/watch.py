"""One display of a test: its crashes, and the report and screenshot to keep if the test fails."""

from __future__ import annotations

import shutil
import textwrap
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from diorama import Display, Error
from diorama._records import AnyReply, Json
from diorama.types import ListedApp

REPORT, SCREEN = "report.html", "screen.png"
# How many times as long an app is watched that has closed its windows, and so is probably exiting.
EXIT_WATCH_FACTOR = 3
EVIDENCE_TIMEOUT_MS = 10_000


class Settings(NamedTuple):
    profile: str | None
    updates_baselines: bool
    crash_watch_ms: int


def calls(operation: str, arguments: Json) -> Iterator[tuple[str, Json]]:
    """The call itself or, for a batch, its steps."""
    if operation != "batch":
        yield operation, arguments
    for step in steps_of(operation, arguments):
        yield from calls(step.get("tool", ""), step.get("args") or {})


def steps_of(operation: str, arguments: Json) -> list[Json]:
    """Anything but a list of objects is left for the server to judge."""
    steps = arguments.get("steps") if operation == "batch" else None
    is_valid = isinstance(steps, (list, tuple)) and all(
        isinstance(step, Mapping) and isinstance(step.get("args") or {}, Mapping) for step in steps
    )
    return list(steps or []) if is_valid else []


def updating(operation: str, arguments: Json) -> Json:
    if operation == "expect" and arguments.get("screenshot"):
        return {**arguments, "update": True}
    steps = [
        {**step, "args": updating(step.get("tool", ""), step.get("args") or {})}
        for step in steps_of(operation, arguments)
    ]
    return {**arguments, "steps": steps} if steps else arguments


def describe(app: ListedApp) -> str:
    output = textwrap.indent(app.output.rstrip(), "    ")
    ending = f"Its output ends:\n{output}" if output else "It printed nothing."
    return f"The app {app.id} ({app.command}) crashed: {app.crash}. {ending}"


class Watch:
    def __init__(self, display: Display, settings: Settings) -> None:
        self.display = display
        self._settings = settings
        self._known_crashes: set[str] = set()
        self._faults: list[Error] = []
        self._has_closed_window = False
        self._is_gone = False
        self._saved: TemporaryDirectory[str] | None = None
        self._problems: list[str] = []

    def before(self, operation: str, arguments: Json) -> Json:
        """Returns the arguments to send."""
        if not arguments.get("dry_run"):
            names = {
                name for name, given in calls(operation, arguments) if name != "window_close" or given.get("force")
            }
            if "display_close" in names:
                self._prepare_to_close()
            elif names & {"app_stop", "window_close"}:
                # Stopping an app would hide a crash that the call before has set off.
                self.wait_for_late_crash(time.monotonic(), is_final=False)
        return updating(operation, arguments) if self._settings.updates_baselines else arguments

    def after(self, operation: str, arguments: Json, reply: AnyReply) -> AnyReply:
        self._has_closed_window |= any("closed" in it for it in [reply.json, *reply.json.get("results", [])])
        made = list(calls(operation, arguments))
        for index, (name, given) in enumerate(made):
            if name == "display_close" and not arguments.get("dry_run"):
                self._is_gone = True
            elif name == "expect" and given.get("exit_code") is not None:
                # It holds for an app that has crashed only if the code is that crash's own.
                launched_later = sum(later == "launch" for later, _ in made[index:])
                apps = [app.id for app in self._apps()][::-1][launched_later:]
                self._known_crashes.update([given["app"]] if given.get("app") else apps[:1])
        return reply

    def wait_for_late_crash(self, since: float, *, is_final: bool = True) -> None:
        def left(factor: int) -> int:
            return max(0, round(self._settings.crash_watch_ms * factor - (time.monotonic() - since) * 1000))

        # A crash ends a wait with an error. `take_faults` finds it, and whatever else is wrong with the display.
        with suppress(Error):
            if self._is_gone or not left(1) or not self._needs_watching(is_final):
                return
            self._has_closed_window |= bool(self.display.wait(left(1)).closed)
            if self._has_closed_window and not self.display.windows().windows:
                for app in self.display.apps(tail=0).apps:
                    if app.running:
                        self.display.wait(exit=app.id, timeout_ms=left(EXIT_WATCH_FACTOR))

    def ignore_crashes_so_far(self) -> None:
        self._known_crashes.update(app.id for app in self._apps() if app.crashed)

    def take_faults(self) -> list[Error]:
        """Each new crash, or why the display can no longer be asked about crashes."""
        self._find_crashes()
        faults, self._faults = self._faults, []
        return faults

    def save(self, folder: Path, prefix: str) -> list[str]:
        """Writes the report and the screenshot, and returns a line about each that could not be written."""
        if not self._is_gone:
            self._capture()
        for file in Path(self._saved.name).iterdir() if self._saved else ():
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / f"{prefix}{file.name}")
        return self._problems

    def close(self) -> None:
        try:
            self._prepare_to_close()
        finally:
            self._is_gone = True
            self.display.close()

    def discard(self) -> None:
        self.display.close()
        if self._saved:
            self._saved.cleanup()

    def _prepare_to_close(self) -> None:
        """The test may yet fail, when the display is no longer there to be asked."""
        self.wait_for_late_crash(time.monotonic())
        self._find_crashes()
        if not self._is_gone:
            self._capture()

    def _needs_watching(self, is_final: bool) -> bool:
        """A crash that a reply has told of would not end a wait. It fails the test, unless a later step expects it."""
        reply = self.display.apps(tail=0)
        # The warning may be of a crash that came after the list was made.
        apps = (self.display.apps(tail=0) if reply.warning else reply).apps
        has_new_crash = any(app.crashed and app.id not in self._known_crashes for app in apps)
        return any(app.running for app in apps) and not (is_final and has_new_crash)

    def _apps(self) -> list[ListedApp]:
        try:
            return [] if self._is_gone else self.display.apps(hide_secrets=True).apps
        except Error as error:
            self._is_gone = error.code != "denied"
            if not any(fault.code == error.code for fault in self._faults):
                self._faults.append(Error(error.code, f"Cannot tell whether an app has crashed. {error}"))
            return []

    def _find_crashes(self) -> None:
        for app in self._apps():
            if app.crashed and app.id not in self._known_crashes:
                self._known_crashes.add(app.id)
                self._faults.append(Error("launch_failed", describe(app), {"crash": app.crash, "app": app.json}))

    def _capture(self) -> None:
        """Through a temporary folder, unless the profile allows none."""
        self._saved = self._saved or TemporaryDirectory(prefix="diorama-test-")
        folder, self._problems = Path(self._saved.name), []
        try:
            self.display.trace_export(folder / REPORT, timeout_ms=EVIDENCE_TIMEOUT_MS)
        except Error as error:
            self._problems.append(f"No report of {self.display.id}: {error}")
        try:
            self.display.screenshot(folder / SCREEN, include_image=False)
        except Error:
            try:
                # A profile that allows no file may still allow an image in the reply.
                (folder / SCREEN).write_bytes(self.display.screenshot().png)
            except Error as error:
                self._problems.append(f"No screenshot of {self.display.id}: {error}")
