"""`diorama mcp` as a child process.

It closes its displays when its input ends, which the kernel sees to however this interpreter dies. One thread writes
to it and another reads, so that neither Ctrl-C nor a cancelled task can leave half a message in a pipe.
"""

from __future__ import annotations

import atexit
import itertools
import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from io import FileIO
from pathlib import Path
from queue import SimpleQueue
from typing import cast

from ._errors import Error, from_json, is_ours
from ._records import AnyReply, Image, Json

__tracebackhide__ = is_ours

BINARY_VARIABLE = "DIORAMA_BINARY"
CLIENT = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "diorama-python", "version": "1"}}
# How long the server may take to close its displays. If it is killed after that, their keepers clean up.
EXIT_TIMEOUT_S = 30
LOG_TAIL_BYTES = 4000
READ_BYTES = 1 << 16

_running: set[Connection] = set()


def binary() -> str:
    """The path of the `diorama` program: that in $DIORAMA_BINARY, the one installed with this module, or on PATH."""
    if named := os.environ.get(BINARY_VARIABLE):
        candidates = [named]
    else:
        packages = Path(__file__).resolve().parents[1]
        # PREFIX/lib/python3.N/site-packages goes with PREFIX/bin, and `pip install --target DIR` makes DIR/bin.
        prefixes = list(packages.parents)[2:3] if packages.name.endswith("-packages") else []
        folders = [*(prefix / "bin" for prefix in (packages, *prefixes)), Path(sysconfig.get_path("scripts"))]
        candidates = [*(str(folder / "diorama") for folder in folders), "diorama"]
    for found in filter(None, map(shutil.which, candidates)):
        return os.path.abspath(found)
    if named:
        raise Error("unavailable", f"{BINARY_VARIABLE} is {named!r}, which is no program.")
    raise Error("unavailable", f"The program `diorama` is not installed. Put it on PATH, or set {BINARY_VARIABLE}.")


def _to_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"{type(value).__name__} is not a JSON type")


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_to_json)


class Connection:
    """Any thread or event loop may call, also while other calls are under way."""

    def __init__(self, *flags: str) -> None:
        command = [binary(), "mcp", *flags]
        self._log = tempfile.TemporaryFile(buffering=0)
        try:
            # In a session of its own, so that Ctrl-C in the terminal interrupts the call and leaves the display.
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if os.environ.get("DIORAMA_LOG") else self._log,
                start_new_session=True,
            )
        except OSError as cause:
            self._log.close()
            raise Error("unavailable", f"Cannot run {command[0]}: {cause.strerror}.") from None
        # Unbuffered, so that they have no lock which a forked child could inherit while it is held.
        self._input, self._output = cast(FileIO, self._process.stdin), cast(FileIO, self._process.stdout)
        self._numbers = itertools.count(1)
        self._pending: dict[int, Callable[[Json], object]] = {}
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._refusal: tuple[str, str] | None = None
        self.ended: Future[None] = Future()
        """Done once the process has gone. It cannot be cancelled."""
        self.ended.set_running_or_notify_cancel()
        _running.add(self)
        self._send({"id": 0, "method": "initialize", "params": CLIENT})
        self._send({"method": "notifications/initialized"})
        for work in (self._write, self._read):
            threading.Thread(target=work, name="diorama", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return self._refusal is None

    def call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        """Blocks until the answer. An exception meanwhile, such as KeyboardInterrupt, cancels the call."""
        answer: SimpleQueue[Json] = SimpleQueue()
        number = self.next_number()
        try:
            self.start(number, operation, arguments, answer.put)
            return self.parse(answer.get(), reply)
        finally:
            self.cancel(number)

    def next_number(self) -> int:
        return next(self._numbers)

    def start(self, number: int, operation: str, arguments: Json, deliver: Callable[[Json], object]) -> None:
        """`deliver` is called in another thread, with the message for `parse`."""
        given = {name: value for name, value in arguments.items() if value is not None}
        # Registered first, so that a connection which ends now either answers it or is seen to have ended.
        self._pending[number] = deliver
        if self._refusal:
            raise Error(*self._refusal)
        try:
            self._send({"id": number, "method": "tools/call", "params": {"name": operation, "arguments": given}})
        except (TypeError, ValueError) as cause:
            reason = cause.reason if isinstance(cause, UnicodeEncodeError) else cause
            raise Error("invalid_argument", f"An argument of {operation} cannot be sent: {reason}.") from None

    def cancel(self, number: int) -> None:
        """Does nothing for a call that was answered. The server releases the keys and buttons that it had pressed."""
        if self._pending.pop(number, None) and self.is_open:
            self._send({"method": "notifications/cancelled", "params": {"requestId": number}})

    def parse(self, message: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        if "result" not in message:
            refusal = message["error"]
            raise Error((refusal.get("data") or {}).get("code", "invalid_argument"), refusal["message"])
        text, *images = message["result"]["content"]
        fields = json.loads(text["text"])
        if message["result"].get("isError"):
            if fields["error"]["code"] == "internal":
                # That is also the code of a call which the server's end has cut short.
                if self._refusal:
                    raise Error(*self._refusal)
                fields["error"]["message"] += self._logged()
            raise from_json(fields["error"])
        return reply(fields, [Image(image["mimeType"], image["data"]) for image in images])

    def begin_closing(self) -> None:
        self._refusal = self._refusal or ("no_display", "The display was closed.")
        self._outgoing.put(None)

    def close(self) -> None:
        """Returns once the server, its displays and their files are gone."""
        self.begin_closing()
        self.ended.result()

    def _send(self, message: Json) -> None:
        self._outgoing.put(_ENCODER.encode({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _write(self) -> None:
        # The reader reports a server that has gone.
        with suppress(OSError), self._input:
            for line in iter(self._outgoing.get, None):
                rest = memoryview(line)
                while rest:
                    rest = rest[self._input.write(rest) :]
        try:
            self._process.wait(EXIT_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            self._process.kill()

    def _lines(self) -> Iterable[bytes]:
        start: list[bytes] = []
        while chunk := self._output.read(READ_BYTES):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                yield b"".join([*start, end])
                start = []
            start.append(rest)

    def _read(self) -> None:
        try:
            for line in self._lines():
                message = json.loads(line)
                if "method" not in message and (deliver := self._pending.pop(message.get("id"), None)):
                    deliver(message)
        except (ValueError, AttributeError, TypeError):
            self._refusal = ("unavailable", f"{self._process.args!r} does not answer as Diorama does.")
        finally:
            self._end()

    def _end(self) -> None:
        self._outgoing.put(None)
        self._output.close()
        status = self._process.wait()
        # 2 is wrong usage, such as a profile that cannot be read.
        code = "invalid_argument" if status == 2 else "no_display"
        ending = f"signal {-status}" if status < 0 else f"exit code {status}"
        code, reason = self._refusal = self._refusal or (code, f"Diorama has ended with {ending}.{self._logged()}")
        for number in list(self._pending):
            if deliver := self._pending.pop(number, None):
                deliver({"error": {"message": reason, "data": {"code": code}}})
        self._log.close()
        _running.discard(self)
        self.ended.set_result(None)

    def _logged(self) -> str:
        """The end of the server's standard error, to follow a sentence."""
        with suppress(OSError, ValueError):
            size = os.fstat(self._log.fileno()).st_size
            tail = os.pread(self._log.fileno(), LOG_TAIL_BYTES, max(0, size - LOG_TAIL_BYTES))
            return f" {tail.decode(errors='replace').strip()}".rstrip()
        return ""

    def _disown(self) -> None:
        """In a forked child, whose copy of the pipe would keep the display open after its owner's death."""
        self._refusal = ("no_display", "This display belongs to the parent process. Reach it with diorama.attach(id).")
        for file in (self._input, self._output, self._log):
            file.close()
        self._process.returncode = 0
        self.ended = Future()
        self.ended.set_result(None)


def _disown_all() -> None:
    while _running:
        _running.pop()._disown()


def _close_all() -> None:
    connections = list(_running)
    for connection in connections:
        connection.begin_closing()
    for connection in connections:
        connection.close()


os.register_at_fork(after_in_child=_disown_all)
atexit.register(_close_all)
