"""The test app, and what it has received."""

import base64
import ctypes
import os
import select
import struct
from contextlib import suppress
from pathlib import Path

import diorama

PAD = ("/usr/bin/python3", str(Path(__file__).with_name("pad.py")))
# Generous, since only a failing test waits it out.
TIMEOUT_S = 120
TIMEOUT = {"timeout_ms": TIMEOUT_S * 1000}
# Larger than any vendor takes. With `max_size=HALF`, the image's (x, y) is the screen's (2x + 1, 2y + 1).
SCREEN, HALF = (1920, 1080), (960, 540)
SYS_PIDFD_OPEN = 434


class Pad:
    def __init__(self, display: diorama.Display) -> None:
        self.display, self.marks = display, 0
        # The adapters pass no timeout of their own.
        display.timeout_ms = TIMEOUT_S * 1000
        display.wait_for_window("Pad")

    def received(self, motion=False):
        """The lines since the last call. A key that follows them shows that there are no more to come."""
        self.marks += 1
        self.display.key("F12", hold_ms=0, settle_ms=0)
        self.display.wait(output=f"^mark {self.marks}$")
        lines = ["mark 0", *self.display.apps("a1", tail=2000).apps[0].output.splitlines()]
        lines = lines[lines.index(f"mark {self.marks - 1}") + 1 : lines.index(f"mark {self.marks}")]
        kinds = ("press", "release", "scroll", "down", "up", *["motion"] * motion)
        return [line for line in lines if line.partition(" ")[0] in kinds]

    def target_in(self, png, folder):
        """Where an image shows the word "Target", as a model would see it."""
        (folder / "seen.png").write_bytes(png)
        (match,) = self.display.find_text("Target", path=folder / "seen.png").matches
        return match.x, match.y

    def assert_target_pressed(self):
        press, _release = self.received()
        x, y = map(int, press.split()[2:])
        (match,) = self.display.find_text("Target").matches
        assert abs(x - match.x) <= 3 and abs(y - match.y) <= 3


def click(button, x, y, *modifiers):
    return [" ".join(map(str, (kind, button, x, y, *modifiers))) for kind in ("press", "release")]


def keys(*names):
    return [f"{kind} {name}" for name in names for kind in ("down", "up")]


def with_shift(*lines):
    return ["down Shift_L", *(f"{line} shift" for line in lines), "up Shift_L shift"]


def size_of(png):
    png = base64.b64decode(png.rpartition(",")[2]) if isinstance(png, str) else png
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


def descendants(pid):
    children = []
    # A process or one of its threads may end meanwhile.
    with suppress(OSError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError):
                children += map(int, Path(f"/proc/{pid}/task/{thread}/children").read_text().split())
    return [found for child in children for found in (child, *descendants(child))]


class Processes:
    """Those below a process now, held by descriptors so that their ids cannot pass to others."""

    def __init__(self, pid):
        # Not every build of Python has os.pidfd_open. It fails for a process that has just ended.
        opened = [ctypes.CDLL(None).syscall(SYS_PIDFD_OPEN, each, 0) for each in descendants(pid)]
        self.descriptors = [descriptor for descriptor in opened if descriptor >= 0]

    def assert_ended(self, within_s=TIMEOUT_S):
        assert self.descriptors
        for descriptor in self.descriptors:
            assert select.select([descriptor], [], [], within_s)[0], "a process is left"
            os.close(descriptor)
