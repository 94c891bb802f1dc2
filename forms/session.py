"""One display with one renderer, which draws all the forms of a seed in turn."""

import itertools
import json
import socket
from dataclasses import dataclass
from pathlib import Path

import words
from link import Link
from mcp_client import Diorama, Json
from model import Arguments, Call, Command, Event, Feature, Form, Step
from oracle import NOT_UNDERSTOOD, Verdict, judge
from toolkits import Toolkit

SCREEN = (900, 640)
# Only a broken renderer takes this long, even under load.
TIMEOUT_S = 120
TIMEOUT = {"timeout_ms": TIMEOUT_S * 1000}


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    # The calls that were made, and the reply to each.
    calls: list[Call]
    replies: list[Json]
    events: list[Event]


class Session:
    def __init__(self, binary: str, toolkit: Toolkit, seed: int) -> None:
        self.toolkit = toolkit
        # Any four seeds in a row have both shells at both scales.
        self.shell = "wayland" if toolkit.wayland and seed % 2 else "x11"
        self.scale = 1 + seed // 2 % 2
        self.events: list[Event] = []
        self.headings = itertools.cycle(words.HEADINGS)
        # They take turns, so that a key which comes late is not taken for the next one.
        self.keys = itertools.cycle(["F2", "F4", "F9"])
        self.drawings = 0
        self.newest_window = ""
        self.diorama = Diorama(binary)
        tools = self.diorama.request("tools/list", {})["tools"]
        self.arguments = {tool["name"]: set(tool["inputSchema"].get("properties", [])) for tool in tools}

    def start(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(TIMEOUT_S)
            app, *args = self.toolkit.command(listener.getsockname()[1], self.shell, self.scale, folder)
            size = {"width": SCREEN[0] * self.scale, "height": SCREEN[1] * self.scale, "scale": self.scale}
            self.diorama.call("display_open", app=app, args=args, shell=self.shell, opengl=False, **size, **TIMEOUT)
            self.link = Link(listener, websocket=self.toolkit.name == "chromium")

    def close(self) -> None:
        self.diorama.close()
        if hasattr(self, "link"):
            self.link.close()

    def attempt(self, tool: str, arguments: Arguments) -> Json:
        """The reply, which may be an error."""
        result = self.diorama.request("tools/call", {"name": tool, "arguments": arguments})
        reply: Json = json.loads(result["content"][0]["text"])
        return reply

    def screenshot(self, path: Path) -> None:
        self.attempt("screenshot", {"path": str(path), "include_image": False, "cursor": True})

    def output(self) -> str:
        return "".join(app.get("output", "") for app in self.attempt("apps", {"tail": 15}).get("apps", []))

    def read_until(self, wanted: list[str] | None, seconds: float) -> bool:
        """Collects what the app logs, up to the line `wanted`. False if it falls silent for `seconds` before that."""
        while line := self.link.receive(seconds):
            if line == wanted:
                return True
            if line[0] in ("press", "edit"):
                self.events.append(Event(line[0], int(line[1]), line[2]))
        return False

    def tell(self, command: Command) -> None:
        self.link.send([command])
        if not self.read_until(["ready"], TIMEOUT_S):
            raise RuntimeError(f"the renderer did not answer {command}")

    def drain_input(self) -> None:
        """Returns once the app has handled all input so far: it reports a key, which queues behind that input."""
        where: Arguments = {}
        for seconds in (1, 2, 4, 8, 16, 32):
            key = next(self.keys)
            reply = self.attempt("key", {"combo": key, "hold_ms": 0, "settle_ms": 0, **where})
            if self.read_until(["key", key], seconds):
                return
            # A key is lost if it goes to a popover that is closing, or to a window that a dialog blocks.
            where = {"window": self.newest_window}
        raise RuntimeError(f"no key reaches the renderer: {reply}")

    def park_pointer(self) -> None:
        self.diorama.call("pointer_move", x=1, y=1, settle_ms=0, **TIMEOUT)

    def draw(self, form: Form) -> None:
        """Returns once the form is on screen. Its heading and its windows' titles differ from those of the last."""
        self.drawings += 1
        heading = f"About the {next(self.headings)}"
        self.park_pointer()
        commands: list[Command] = [("clear",)]
        titles = {}
        for widget in form.widgets:
            text = widget.text
            if widget.kind in ("window", "dialog"):
                text = titles[widget.id] = f"{text} {self.drawings}"
            commands.append(("add", widget.kind, widget.id, widget.parent, *widget.rect, text))
        commands.append(("add", "label", 99, form.main.id, 16, 10, 300, 28, heading))
        self.link.send(commands)
        # One at a time, so that the second is above the first and in its middle.
        for id_, title in titles.items():
            self.tell(("show", id_))
            # A web page's dialog is no window.
            if id_ == form.main.id or Feature.SECOND_WINDOW in self.toolkit.features:
                self.newest_window = f"^{title}$"
                self.diorama.call("wait_for_window", pattern=self.newest_window, **TIMEOUT)
        self.diorama.call("wait", text=heading, **TIMEOUT)

    def run(self, step: Step, calls: list[Call], refusal_ms: int) -> Outcome:
        if calls[-1].must_fail:
            # This fills the OCR cache. Otherwise the short timeout could pass before the trap has even been read.
            self.attempt("read_text", {})
        if step.command:
            # The pointer has to come from elsewhere to enter the target.
            self.park_pointer()
            self.drain_input()
            self.tell(step.command)
        made, replies, error = [], [], None
        for call in calls:
            if call.must_fail:
                timeout = {"timeout_ms": max(refusal_ms, call.needs_ms)}
                call = Call(call.tool, call.arguments | timeout, must_fail=True)
            made.append(call)
            replies.append(self.attempt(call.tool, call.arguments))
            if "error" in replies[-1]:
                understood = call.arguments.keys() <= self.arguments[call.tool]
                error = replies[-1]["error"]["code"] if understood else NOT_UNDERSTOOD
                break
        self.drain_input()
        if judge(made, error, self.events) is Verdict.WRONG:
            # A press through the accessibility bus does not queue with input, and some toolkits put it on a timer.
            self.read_until(None, 0.5)
        events, self.events = self.events, []
        return Outcome(judge(made, error, events), made, replies, events)
