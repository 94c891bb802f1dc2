"""One display from Diorama or from the usual tools, behind the same few calls."""

import base64
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from mcp_client import Diorama
from metrics import TIMEOUT_S, ReadyPipe, process_tree, with_variable

SIZE = (1280, 800)


class Ours:
    """A server of the binary that the first argument names."""

    name = "Diorama"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.serve()

    def serve(self) -> None:
        self.server = Diorama(os.path.abspath(sys.argv[1]))
        self.call = self.server.call

    def start(self, command: list[str], **options: object) -> None:
        app = {"app": command[0], "args": command[1:]} if command else {}
        self.call("display_open", cwd=str(self.folder), **app, **options)

    def stop(self) -> None:
        self.call("display_close")

    def close(self) -> None:
        self.server.close()

    def processes(self) -> list[int]:
        return process_tree(self.server.process.pid)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.server.request("tools/call", {"name": "screenshot"})["content"][1]["data"])

    def click(self, x: int, y: int) -> None:
        self.call("click", x=x, y=y, hold_ms=0, settle_ms=0)

    def type(self, text: str) -> None:
        self.call("type", text=text, settle_ms=0)

    def shows(self, text: str) -> bool:
        return bool(self.call("find_text", text=text)["matches"])


class ToolStack(ABC):
    """What the usual stacks share: a program for each step."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", "OMP_THREAD_LIMIT": "1"}
        self.children: list[subprocess.Popen[bytes]] = []

    def spawn(self, *command: str, stdout: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        options = {"env": self.env, "cwd": self.folder, "stderr": subprocess.DEVNULL, "start_new_session": True}
        self.children.append(subprocess.Popen(command, stdout=stdout, **options))
        return self.children[-1]

    def run(self, *command: str, stdin: bytes = b"") -> bytes:
        return subprocess.run(command, env=self.env, cwd=self.folder, input=stdin, capture_output=True).stdout

    def stop(self) -> None:
        while self.children:
            child = self.children.pop()
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGTERM)
            child.wait()

    close = stop

    def processes(self) -> list[int]:
        """Known by their home, since sway's Xwayland detaches itself."""
        return with_variable(f"HOME={self.folder}")

    @abstractmethod
    def raw_screenshot(self, *options: str) -> bytes: ...

    def shows(self, text: str, *capture: str) -> bool:
        # Scattered-text mode, and no second try for light text on dark, are Tesseract's fastest for a screen.
        options = ["--psm", "11", "-c", "tessedit_do_invert=0"]
        return text.encode() in self.run("tesseract", "-", "-", *options, "tsv", stdin=self.raw_screenshot(*capture))


class Xvfb(ToolStack):
    name = "Xvfb"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.ready = ReadyPipe(folder / "openbox")

    def start(self, command: list[str], opengl: bool = True) -> None:
        options = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "{}x{}x24".format(*SIZE),
            *([] if opengl else ["-extension", "GLX"]),
        ]
        server = self.spawn("Xvfb", *options, stdout=subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(server.stdout.readline())}"
        self.spawn("openbox", "--sm-disable", "--startup", shlex.join(["sh", "-c", self.ready.notify]))
        self.ready.wait()
        if command:
            self.spawn(*command)

    def screenshot(self) -> bytes:
        # Quality 80 is the lightest compression short of none.
        self.run("scrot", "--overwrite", "--quality", "80", "shot.png")
        return (self.folder / "shot.png").read_bytes()

    def raw_screenshot(self, *options: str) -> bytes:
        """Empty if scrot failed, as it does when asked for the focused window before there is one."""
        file = self.folder / "shot.ppm"
        file.write_bytes(b"")
        self.run("scrot", "--overwrite", *options, file.name)
        return file.read_bytes()

    def click(self, x: int, y: int) -> None:
        self.run("xdotool", "mousemove", str(x), str(y), "click", "--delay", "0", "1")

    def type(self, text: str) -> None:
        self.run("xdotool", "type", "--delay", "0", text)


class Sway(ToolStack):
    """It has no pointer without a device, so it cannot click."""

    name = "sway"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.ready = ReadyPipe(folder / "sway")
        self.env |= {"XDG_RUNTIME_DIR": str(folder), "WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman"}

    def start(self, command: list[str]) -> None:
        (self.folder / "ready").write_text(f"echo $DISPLAY $WAYLAND_DISPLAY > names; {self.ready.notify}")
        settings = ["output * resolution {}x{}".format(*SIZE), "xwayland force", "swaybg_command -"]
        settings += ['for_window [shell=".*"] floating enable', "exec sh ready"]
        (self.folder / "sway.conf").write_text("\n".join(settings))
        # It refuses to run as root.
        unshare = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        self.spawn(*unshare, "sway", "--config", "sway.conf")
        self.ready.wait()
        self.env["DISPLAY"], self.env["WAYLAND_DISPLAY"] = (self.folder / "names").read_text().split()
        # Without a keyboard that stays, apps would learn of wtype's only after its first keys.
        self.spawn("wtype", "-s", str(TIMEOUT_S * 1000))
        if command:
            self.spawn(*command)

    def screenshot(self) -> bytes:
        return self.run("grim", "-l", "1", "-")

    def raw_screenshot(self, *options: str) -> bytes:
        return self.run("grim", "-t", "ppm", *options, "-")

    def type(self, text: str) -> None:
        self.run("wtype", text)


Stack = Ours | Xvfb | Sway
Kind = TypeVar("Kind", bound=Stack)


@contextmanager
def fresh(kind: type[Kind]) -> Iterator[Kind]:
    """A stack with a folder of its own, on disk since it may hold a Wine prefix."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        stack = kind(Path(folder))
        try:
            yield stack
        finally:
            stack.close()
