"""What the renderers in Python share: the commands that ../link.py describes, and the changes that they start."""

import socket
import sys
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass

TICK_MS = 40
SLIDE_TICKS, SLIDE_STEP = 31, 6
KEYS = ("F2", "F4", "F9")


@dataclass
class Spec:
    kind: str
    id: int
    parent: int
    x: int
    y: int
    width: int
    height: int
    text: str


class Renderer(ABC):
    """A toolkit calls `receive` when the socket is readable, and `tick` every TICK_MS."""

    def __init__(self) -> None:
        self.socket = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.unread = b""
        self.specs: dict[int, Spec] = {}
        self.on_hover: dict[int, list[str]] = {}
        self.animation: tuple[str, Spec] | None = None
        self.ticks = 0

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def add(self, spec: Spec) -> None: ...

    @abstractmethod
    def show(self, window: Spec) -> None: ...

    @abstractmethod
    def set_text(self, button: Spec) -> None: ...

    @abstractmethod
    def move(self, button: Spec) -> None: ...

    @abstractmethod
    def tint(self, button: Spec, colour: str) -> None: ...

    @abstractmethod
    def set_open(self, popover: Spec, is_open: bool) -> None: ...

    def send(self, *fields: object) -> None:
        self.socket.sendall(("\t".join(map(str, fields)) + "\n").encode())

    def receive(self) -> bool:
        data = self.socket.recv(1 << 16)
        if not data:
            sys.exit()
        *lines, self.unread = (self.unread + data).split(b"\n")
        for line in lines:
            self.obey(*line.decode().split("\t"))
        return True

    def obey(self, command: str, *fields: str) -> None:
        if command == "clear":
            self.animation = None
            self.on_hover.clear()
            self.clear()
            self.specs.clear()
            return
        if command == "add":
            id_, parent, x, y, width, height = map(int, fields[1:7])
            self.specs[id_] = Spec(fields[0], id_, parent, x, y, width, height, fields[7])
            self.add(self.specs[id_])
            return
        if command == "show":
            self.show(self.specs[int(fields[0])])
        elif command == "hover":
            self.on_hover[int(fields[0])] = list(fields[1:])
        elif command in ("pulse", "slide"):
            self.animation, self.ticks = (command, self.specs[int(fields[0])]), 0
        self.send("ready")
        if command == "block":
            time.sleep(int(fields[0]) / 1000)
            self.relabel(list(fields[1:]))

    def relabel(self, fields: list[str]) -> None:
        for id_, text in zip(fields[::2], fields[1::2], strict=True):
            self.specs[int(id_)].text = text
            self.set_text(self.specs[int(id_)])

    def content_height(self, pane: Spec) -> int:
        return max(spec.y + spec.height for spec in self.specs.values() if spec.parent == pane.id) + 6

    def tick(self) -> bool:
        if self.animation:
            kind, button = self.animation
            self.ticks += 1
            if kind == "pulse":
                level = 150 + 10 * abs(self.ticks % 20 - 10)
                self.tint(button, f"#{level:02x}{level:02x}ff")
            elif self.ticks <= SLIDE_TICKS:
                button.x += SLIDE_STEP
                self.move(button)
        return True

    def entered(self, spec: Spec) -> None:
        self.relabel(self.on_hover.pop(spec.id, []))

    def pressed(self, spec: Spec) -> None:
        self.send("press", spec.id, "" if spec.kind == "field" else spec.text)
        for other in self.specs.values():
            if other.kind == "popover" and (other.parent == spec.id or other.id == spec.parent):
                self.set_open(other, other.parent == spec.id)

    def key(self, name: str) -> bool:
        """True for a key that the driver sends, which the toolkit should not act on."""
        if name in KEYS:
            self.send("key", name)
        return name in KEYS
