"""One display with the app that is typed into, and a second app that takes the focus and changes the layout."""

import contextlib
import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cases import Case, Verdict, When, judge
from link import Link
from mcp_client import Diorama, Json
from session import TIMEOUT, TIMEOUT_S

APPS = Path(__file__).resolve().parent / "apps"
# The system's Python, which has the toolkits' bindings.
PYTHON = ["/usr/bin/python3", "-B"]
TITLE = "Field"
# How long a field that seems to lack characters is given to get them.
GRACE_S = 2


def command(app: str, folder: Path) -> list[str]:
    if app == "win32":
        return ["wine", str(folder / "field.exe")]
    if app == "xterm":
        return ["xterm", "-u8", "-T", TITLE, "-e", *PYTHON, str(APPS / "field_terminal.py")]
    if app.startswith("gtk"):
        return [*PYTHON, str(APPS / "field_gtk.py"), app[-1]]
    return [*PYTHON, str(APPS / f"field_{app}.py")]


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reply: Json
    received: str


class App:
    """The driver's end of the protocol that apps/field.py describes."""

    def __init__(self, diorama: Diorama, command: list[str], shell: str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(TIMEOUT_S)
            args = [*command[1:], str(listener.getsockname()[1])]
            env = {"PYTHONPATH": str(APPS.parent.parent / "forms/renderers")}
            self.id = diorama.call("launch", app=command[0], args=args, shell=shell, env=env, **TIMEOUT)["app"]["id"]
            self.link = Link(listener, websocket=False)
        self.text = ""
        self.has_ended = False

    def read(self, seconds: float) -> list[str] | None:
        """The next line, or None if none comes in time or the app has ended."""
        try:
            line = None if self.has_ended else self.link.receive(seconds)
        except ConnectionError:
            self.has_ended = True
            return None
        if line and line[0] == "text":
            self.text = line[1]
        return line

    def tell(self, *command: str | int) -> None:
        with contextlib.suppress(ConnectionError):
            self.link.send([command])
        while (line := self.read(TIMEOUT_S)) != ["ready"] and not self.has_ended:
            if line is None:
                raise RuntimeError(f"the app did not answer {command}")


class Trial:
    def __init__(self, binary: str, name: str, shell: str, folder: Path) -> None:
        self.name, self.shell, self.command = name, shell, command(name, folder)
        self.diorama = Diorama(binary)
        self.pool = ThreadPoolExecutor(1)

    def start(self) -> None:
        self.diorama.call("display_open", width=800, height=500, opengl=False, **TIMEOUT)
        self.other = App(self.diorama, [*PYTHON, str(APPS / "field_tk.py"), "hidden"], "x11")
        self.app = App(self.diorama, self.command, self.shell)
        if self.name == "qt":
            # Qt has a tree only once somebody has asked for one.
            self.diorama.call("expect", role="textbox", **TIMEOUT)

    def close(self) -> None:
        self.pool.shutdown()
        self.diorama.close()

    def await_windows(self, count: int) -> Json:
        """Waits until that many windows are open, and returns the field's."""
        deadline = time.monotonic() + TIMEOUT_S
        while time.monotonic() < deadline:
            windows: list[Json] = self.diorama.call("windows")["windows"]
            fields = [window for window in windows if window["title"] == TITLE]
            if fields and len(windows) == count:
                return fields[0]
            time.sleep(0.01)
        raise RuntimeError(f"expected {count} windows, and there are {windows}")

    def reset(self) -> Json:
        self.other.tell("reset")
        self.app.tell("reset")
        if self.app.has_ended:
            self.app.link.close()
            self.diorama.call("wait", exit=self.app.id, **TIMEOUT)
            self.app = App(self.diorama, self.command, self.shell)
        self.app.text = ""
        return self.await_windows(1)

    def inject(self, case: Case, pid: int) -> None:
        action = case.fault.action
        if action == "stop":
            os.kill(pid, signal.SIGSTOP)
            time.sleep(case.stall_ms / 1000)
            os.kill(pid, signal.SIGCONT)
        elif action == "kill":
            # What a terminal has passed on is lost with it, unless its program has read that by then.
            if self.name == "xterm":
                os.kill(pid, signal.SIGSTOP)
                self.app.tell("report")
            os.kill(pid, signal.SIGKILL)
            while self.app.read(TIMEOUT_S):
                pass
        elif action == "focus":
            self.other.tell("do", "dialog", 0)
        elif action == "layout":
            self.other.tell("layout", case.layout)
        elif action != "none":
            self.app.tell("do", action, case.stall_ms)

    def run(self, case: Case) -> Outcome:
        window, fault = self.reset(), case.fault
        if fault.when is When.IN_HANDLER:
            self.app.tell("arm", fault.action, case.stall_ms, case.at)
        elif fault.when is When.BEFORE:
            self.inject(case, window["pid"])
            self.await_windows(2 if fault.action in ("modal", "dialog") else 1)

        arguments: Json = {"text": case.text, "delay_ms": case.delay_ms, "settle_ms": 0}
        if case.names_window:
            arguments["window"] = window["id"]
        call = self.pool.submit(self.diorama.request, "tools/call", {"name": "type", "arguments": arguments})
        if fault.when in (When.LATER, When.AT_RETURN):
            while len(self.app.text) < case.at and not call.done():
                self.app.read(0.02)
            if case.late_ms:
                time.sleep(case.late_ms / 1000)
            self.inject(case, window["pid"])
        reply = json.loads(call.result()["content"][0]["text"])

        failed_with = reply["error"].get("typed", 0) if "error" in reply else None
        self.app.tell("report")
        while judge(case, failed_with, self.app.text) is Verdict.WRONG and self.app.read(GRACE_S):
            pass
        return Outcome(judge(case, failed_with, self.app.text), reply, self.app.text)
