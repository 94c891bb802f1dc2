"""Many displays, many cycles and many operations on one server. Fails on misdelivered input or a resource leak."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from mcp_client import Diorama, Json
from metrics import TIMEOUT_S, print_table, process_tree, pss_mb, timed

TIMEOUT_MS = TIMEOUT_S * 1000
# The run has these folders to itself, so every file in them is its own.
FOLDERS = ["/tmp", "/var/tmp"]
INSIDE = "DIORAMA_LOAD_INSIDE"
# The server keeps an idle worker thread, and the free pages of its heap, for ten seconds.
IDLE_S = 11
# How much the same usage varies between samples, through pages that are partly free.
MEMORY_SLACK_MB = 4
STAGES = 4
TYPING_ROUNDS = 5


class Server(Diorama):
    def call(self, tool: str, **arguments: object) -> Json:
        return super().call(tool, **{"timeout_ms": TIMEOUT_MS, **arguments})

    def memory_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return round(sum(int(kb) for kb in re.findall(r"Rss(?:Anon|Shmem):\s+(\d+)", status)) / 1024, 1)

    def call_at_once(self, tool: str, calls: list[Json]) -> None:
        for arguments in calls:
            self.requests += 1
            params = {"name": tool, "arguments": {"timeout_ms": TIMEOUT_MS, **arguments}}
            self.send({"id": self.requests, "method": "tools/call", "params": params})
        for _ in calls:
            result = json.loads(self.process.stdout.readline())["result"]
            require(not result.get("isError"), f"{tool}: {result['content'][0]['text']}")


@dataclass
class Usage:
    """Memory is the server's own. The counts include its descendants."""

    memory_mb: float
    descriptors: int
    threads: int
    processes: int
    files: int

    @staticmethod
    def of(server: Server) -> "Usage":
        time.sleep(IDLE_S)
        pids = process_tree(server.process.pid)
        descriptors, threads = (sum(len(os.listdir(f"/proc/{pid}/{part}")) for pid in pids) for part in ["fd", "task"])
        files = sum(len(folders + names) for top in FOLDERS for _, folders, names in own_files(top))
        return Usage(server.memory_mb(), descriptors, threads, len(pids), files)

    def exceeds(self, earlier: "Usage") -> bool:
        counts = zip(astuple(self)[1:], astuple(earlier)[1:], strict=True)
        return self.memory_mb > earlier.memory_mb + MEMORY_SLACK_MB or any(now > before for now, before in counts)


def own_files(top: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Leaves out the checkout, which may lie in one of the folders."""
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if Path(folder, name) != Path.cwd()]
        yield folder, folders, names


def require(holds: bool, message: str) -> None:
    if not holds:
        sys.exit(message)


def terminal(number: int, record: Path) -> Json:
    """xterm and foot by turns, which write what is typed to `record`, and say in their title when they are ready."""
    app, option = [("xterm", "-e"), ("foot", "--")][number % 2]
    script = r'stty -icanon; : > "$1"; printf "\033]2;ready $0\007"; exec cat > "$1"'
    return {"app": app, "args": [option, "sh", "-c", script, app, str(record)]}


def require_typed(record: Path, expected: str) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while record.stat().st_size < len(expected.encode()) and time.monotonic() < deadline:
        time.sleep(0.01)
    require(record.read_text() == expected, f"{record} does not hold just what was typed into its display")


def displays(server: Server, count: int) -> None:
    """Opens the displays at once, and types into all at once, each with text and a keymap of its own."""
    records = {f"many{number}": Path(f"/tmp/many{number}") for number in range(count)}
    ids = [{"id": name} for name in records]
    openings = [{"id": name, **terminal(number, record)} for number, (name, record) in enumerate(records.items())]
    opening_ms = timed(server.call_at_once, "display_open", openings)
    opening_ms += timed(server.call_at_once, "wait_for_window", [{**display, "pattern": "ready"} for display in ids])

    def line(name: str, turn: int) -> str:
        return f"{name}, round {turn}, {chr(0x4E00 + int(name.removeprefix('many')) * TYPING_ROUNDS + turn)}\n"

    for turn in range(TYPING_ROUNDS):
        server.call_at_once("type", [{"id": name, "text": line(name, turn)} for name in records])
    server.call_at_once("screenshot", ids)
    for name, record in records.items():
        require_typed(record, "".join(line(name, turn) for turn in range(TYPING_ROUNDS)))
    usage, memory_mb = Usage.of(server), pss_mb(process_tree(server.process.pid))
    closing_ms = timed(server.call, "display_close", all=True)
    require(Usage.of(server).processes == 1, "a process outlived its display")
    heading = ["Displays", "To all windows, s", "PSS with apps, MB", "Server, MB", "Processes", "To close, s"]
    figures = [count, round(opening_ms / 1000, 1), round(memory_mb), usage.memory_mb, usage.processes]
    print_table(heading, [[*map(str, figures), f"{closing_ms / 1000:.1f}"]])


def soak(server: Server, name: str, count: int, step: Callable[[int], None]) -> None:
    """Logs and caches are bounded and fill in the first half, so the end is compared with the middle."""
    usage, rows = [], []
    for stage in range(STAGES):
        numbers = range(count * stage // STAGES, count * (stage + 1) // STAGES)
        each_ms = sum(timed(step, number) for number in numbers) / max(len(numbers), 1)
        busy_mb = server.memory_mb()
        usage.append(Usage.of(server))
        print(f"{numbers.stop:,} of {count:,} {name.lower()}: {usage[-1]}", file=sys.stderr)
        rows.append([f"{numbers.stop:,}", f"{each_ms:.1f}", str(busy_mb), *map(str, astuple(usage[-1]))])
    print_table([name, "Each, ms", "Server, MB", "Idle", "Descriptors", "Threads", "Processes", "Files"], rows)
    require(not usage[-1].exceeds(usage[STAGES // 2 - 1]), f"something grows with the {name.lower()}")


def cycles(server: Server, count: int) -> None:
    """Each opens a display, every third in a sandbox, waits for a terminal, types, takes a screenshot and closes."""

    def cycle(number: int) -> None:
        display = server.call("display_open", sandbox=number % 3 == 0, **terminal(number, Path("~/typed")))
        server.call("wait_for_window", pattern="ready")
        server.call("type", text=f"cycle {number}", settle_ms=0)
        server.call("screenshot")
        require_typed(Path(display["home"], "typed"), f"cycle {number}")
        server.call("display_close")

    soak(server, "Cycles", count, cycle)


def operations(server: Server, count: int) -> None:
    """Input, windows, captures, OCR, the clipboard, launches and invalid calls, on an xterm and a foot by turns."""
    records = [Path("/tmp/xterm"), Path("/tmp/foot")]
    server.call("display_open", width=640, height=400, settle_ms=0)
    for number, record in enumerate(records):
        server.call("launch", **terminal(number, record))
        window = server.call("wait_for_window", pattern=f"ready {record.name}")["window"]
        server.call("window_set", window=window["id"], width=400, height=200)
    typed: list[list[str]] = [[], []]

    def invalid_call() -> None:
        result = server.request("tools/call", {"name": "click", "arguments": {"x": -1, "y": 0}})
        require(result["isError"], "a click off the screen succeeded")

    def rounds() -> Iterator[None]:
        for number in range(count):
            side, shift = number % 2, number % 97
            window, text = f"ready {records[side].name}", f"{number} {chr(0x4E00 + number // 25)}"
            inside = {"window": window, "relative": True, "x": 20 + shift, "y": 40}
            typed[side] += [text, "\n"]
            yield server.call("focus", window=window)
            yield server.call("type", text=text, window=window)
            yield server.call("key", combo="Return", hold_ms=0, window=window)
            yield server.call("pointer_move", **inside)
            yield server.call("click", hold_ms=0, **inside)
            yield server.call("window_set", window=window, x=side * 40 + shift, y=30 + shift // 2)
            yield server.call("clipboard_set", text=text)
            yield require(server.call("clipboard_get")["text"] == text, "the clipboard lost its text")
            yield server.call("windows")
            yield server.call("screenshot", x=shift, y=shift, width=320, height=200)
            yield server.call("launch", app="echo", args=[text], wait_for="exit") if number % 4 == 0 else invalid_call()
            if number % 50 == 0:
                yield server.call("read_text", x=side * 40 + shift, y=30 + shift // 2, width=200, height=100)
                yield server.call("screenshot")

    calls = rounds()
    soak(server, "Operations", count, lambda _: next(calls))
    # The last round may have been cut short, before its text or its Return.
    for record, pieces in zip(records, typed, strict=True):
        require(record.read_text().startswith("".join(pieces[:-2])), f"{record} does not hold what was typed")


def rerun_isolated() -> int:
    """Runs this program again with temporary folders of its own."""
    with tempfile.TemporaryDirectory(dir="/var/tmp", prefix="load-") as scratch:
        own = [word for folder in FOLDERS for word in ["--bind", tempfile.mkdtemp(dir=scratch), folder]]
        checkout = ["--bind", os.getcwd(), os.getcwd()]
        command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *own, *checkout, *sys.orig_argv]
        return subprocess.run(command, env={**os.environ, INSIDE: "1"}).returncode


def main() -> None:
    parts = {"displays": (displays, 200), "cycles": (cycles, 1000), "operations": (operations, 100_000)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diorama")
    for name, (_, size) in parts.items():
        parser.add_argument(f"--{name}", type=int, default=size, metavar="N")
    options = vars(parser.parse_args())
    if INSIDE not in os.environ:
        sys.exit(rerun_isolated())
    for name, (part, _) in parts.items():
        if options[name]:
            server = Server(options["diorama"])
            part(server, options[name])
            server.close()
            print()


if __name__ == "__main__":
    main()
