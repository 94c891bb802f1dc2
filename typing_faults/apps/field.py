"""A window titled Field with one text field, which commits faults on demand. Each toolkit completes this class.

The last argument is a loopback port, over which go lines of tab-separated fields. Each command is answered by `ready`.

    reset                   close the dialog, show the window and empty the field
    arm ACTION MS AT        do this in the handler of the field's character number AT
    do ACTION MS            do this now, just after the answer
    layout NAME             run setxkbmap
    stop_at_key             stop the process in the handler of the next key, such as a paste's Shift (Tk and GTK 3)
    report                  nothing: every change so far has been sent before the answer

The actions are sleep, naps (many short sleeps) and spin, each for MS, and abort, close, modal, dialog and french,
which sets that layout. GTK and Qt have popover, which is a menu in Qt, and GTK 4 has inner, a dialog inside the window.
In Qt, completions gives the field some. After each change the app sends `text VALUE`. A Return adds a pilcrow.
"""

import os
import resource
import signal
import socket
import subprocess
import sys
import time
from abc import ABC, abstractmethod

TITLE, DIALOG_TITLE = "Field", "Dialog"
PILCROW = "¶"
NAP_S = 0.005


class Field(ABC):
    """A toolkit calls `receive` when the socket is readable, and `changed` when the text has changed."""

    def __init__(self) -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        self.socket = socket.create_connection(("127.0.0.1", int(sys.argv[-1])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = b""
        self.armed: tuple[str, int, int] | None = None
        self.stops_at_key = False

    @abstractmethod
    def reset(self) -> None: ...

    @abstractmethod
    def hide(self) -> None: ...

    @abstractmethod
    def open_dialog(self, is_modal: bool) -> None: ...

    def open_inside(self, action: str) -> None:
        raise NotImplementedError

    def send(self, line: str) -> None:
        self.socket.sendall(line.encode() + b"\n")

    def receive(self) -> bool:
        data = self.socket.recv(1 << 16)
        if not data:
            os._exit(0)
        *lines, self.unread = (self.unread + data).split(b"\n")
        for line in lines:
            self.obey(*line.decode().split("\t"))
        return True

    def obey(self, command: str, *fields: str) -> None:
        if command == "reset":
            self.armed = None
            self.reset()
        elif command == "arm":
            self.armed = (fields[0], int(fields[1]), int(fields[2]))
        elif command == "layout":
            subprocess.run(["setxkbmap", fields[0]], check=True)
        elif command == "stop_at_key":
            self.stops_at_key = True
        self.send("ready")
        if command == "do":
            self.act(fields[0], int(fields[1]))

    def key_pressed(self) -> None:
        if self.stops_at_key:
            self.stops_at_key = False
            os.kill(os.getpid(), signal.SIGSTOP)

    def changed(self, text: str) -> None:
        self.send(f"text\t{text}")
        if self.armed and len(text) >= self.armed[2]:
            (action, stall_ms, _), self.armed = self.armed, None
            self.act(action, stall_ms)

    def act(self, action: str, stall_ms: int) -> None:
        end = time.monotonic() + stall_ms / 1000
        if action == "sleep":
            time.sleep(stall_ms / 1000)
        elif action in ("naps", "spin"):
            while time.monotonic() < end:
                if action == "naps":
                    time.sleep(NAP_S)
        elif action == "abort":
            os.abort()
        elif action == "french":
            subprocess.run(["setxkbmap", "fr"], check=True)
        elif action == "close":
            self.hide()
        elif action in ("popover", "inner", "completions"):
            self.open_inside(action)
        else:
            self.open_dialog(action == "modal")
