"""Timers, and the memory and CPU use of a process tree."""

import os
import select
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

TIMEOUT_S = 120


def timed(work: Callable[..., object], *arguments: object, **named: object) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    work(*arguments, **named)
    return (time.perf_counter() - start) * 1000


def median_of(rounds: int, measure: Callable[[], float]) -> float:
    """The median after one round that warms the caches."""
    return statistics.median([measure() for _ in range(rounds + 1)][1:])


def stat(pid: int | str) -> list[str]:
    """The fields of /proc/PID/stat from the state on. Empty once the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    except OSError:
        return []


def name_of(pid: int) -> str:
    return Path(f"/proc/{pid}/comm").read_text().strip()


def process_tree(*roots: int) -> list[int]:
    """The processes and all their descendants."""
    parents = {int(pid): int(fields[1]) for pid in os.listdir("/proc") if pid.isdigit() and (fields := stat(pid))}
    found = list(roots)
    for pid in found:
        found.extend(child for child, parent in parents.items() if parent == pid)
    return found


def with_variable(setting: str) -> list[int]:
    """The processes that have NAME=VALUE in their environment."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            if setting.encode() in file.read_bytes().split(b"\0"):
                found.append(int(file.parent.name))
    return found


def pss_mb(pids: list[int]) -> float:
    lines = [line for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def cpu_percent(pids: list[int], seconds: float = 3) -> float:
    """The share of one core that the processes use while this waits."""

    def used() -> float:
        return sum(int(ticks) for pid in pids for ticks in stat(pid)[11:13]) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds * 100


class ReadyPipe:
    """A named pipe on which an app signals that it is ready, so that every stack is timed to the same event."""

    def __init__(self, path: Path) -> None:
        os.mkfifo(path)
        self.path = path
        self.notify = f"echo > {path}"
        self.pipe = os.open(path, os.O_RDWR)

    def wait(self, seconds: float = TIMEOUT_S) -> None:
        if not select.select([self.pipe], [], [], seconds)[0]:
            raise TimeoutError("the app did not become ready")
        os.read(self.pipe, select.PIPE_BUF)


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in [heading, ["---"] * len(heading), *rows]:
        print(f"| {' | '.join(cells)} |", flush=True)
