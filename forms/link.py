"""The connection to a renderer: lines of tab-separated fields, over a loopback socket that only this run knows.

To the renderer:

    clear                                   close every window
    add KIND ID PARENT X Y WIDTH HEIGHT TEXT
    show ID                                 show this window or dialog
    hover ID  ID TEXT ID TEXT               when the pointer next enters the first, give the two others these labels
    block MS  ID TEXT ID TEXT               handle nothing for this long, and then give the two these labels
    pulse ID                                change its colour without end
    slide ID                                move it one column to the right, a little at a time

From it:

    ready                                   after each command but `clear` and `add`; for `block`, as it begins
    press ID LABEL
    edit ID VALUE
    key NAME                                a function key has arrived
"""

import base64
import hashlib
import queue
import socket
import struct
import threading
from collections.abc import Iterable, Iterator

from model import Command

# From RFC 6455.
WEBSOCKET_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


class Link:
    def __init__(self, listener: socket.socket, websocket: bool) -> None:
        self.socket, _ = listener.accept()
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.websocket = websocket
        self.lines: queue.Queue[list[str] | None] = queue.Queue()
        if websocket:
            self.shake_hands()
        threading.Thread(target=self.read, daemon=True).start()

    def shake_hands(self) -> None:
        headers = {}
        while line := self.stream.readline().strip():
            name, _, value = line.partition(b": ")
            headers[name.lower()] = value
        accept = base64.b64encode(hashlib.sha1(headers[b"sec-websocket-key"] + WEBSOCKET_GUID).digest())
        self.socket.sendall(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n"
        )

    def frames(self) -> Iterator[bytes]:
        """The page's text frames, each of which is one line, until it closes."""
        while len(head := self.stream.read(2)) == 2 and head[0] == 0x81:
            length = head[1] & 0x7F
            if length == 126:
                length = int.from_bytes(self.stream.read(2), "big")
            mask = self.stream.read(4)
            yield bytes(byte ^ mask[index % 4] for index, byte in enumerate(self.stream.read(length)))

    def read(self) -> None:
        try:
            for line in self.frames() if self.websocket else self.stream:
                self.lines.put(line.decode().rstrip("\n").split("\t"))
        except ConnectionError:
            pass
        finally:
            self.lines.put(None)

    def send(self, commands: Iterable[Command]) -> None:
        lines = [("\t".join(map(str, command)) + "\n").encode() for command in commands]
        if self.websocket:
            lines = [frame(line) for line in lines]
        self.socket.sendall(b"".join(lines))

    def receive(self, seconds: float) -> list[str] | None:
        """The next line, or None if there is none in time."""
        try:
            line = self.lines.get(timeout=seconds)
        except queue.Empty:
            return None
        if line is None:
            raise ConnectionError("the renderer has ended")
        return line

    def close(self) -> None:
        self.socket.close()


def frame(text: bytes) -> bytes:
    head = struct.pack(">BB", 0x81, len(text)) if len(text) < 126 else struct.pack(">BBH", 0x81, 126, len(text))
    return head + text
