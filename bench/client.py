"""What the Python client adds to a call over MCP.

usage: client.py DIORAMA
"""

import asyncio
import inspect
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import diorama
from mcp_client import Diorama
from metrics import print_table

ROUNDS = 301
CALLS = {
    "`windows`": ("windows", {}),
    "Click with no hold and no settling": ("click", {"x": 5, "y": 5, "hold_ms": 0, "settle_ms": 0}),
    "`screenshot`": ("screenshot", {}),
}


async def measure(call: Callable[..., object], arguments: dict[str, int]) -> tuple[float, float]:
    """Milliseconds on the clock, and of all this process's threads on a processor."""
    start, used = time.perf_counter(), time.process_time()
    if inspect.isawaitable(reply := call(**arguments)):
        await reply
    return (time.perf_counter() - start) * 1000, (time.process_time() - used) * 1000


async def rows(binary: str) -> list[list[str]]:
    """The three clients take turns, so that a change of load reaches them alike. Each has an xterm of its own."""
    bare = Diorama(binary)
    bare.call("display_open", app="xterm")
    bare.call("wait_for_window")
    with diorama.open("xterm") as blocking:
        async with diorama.aio.open("xterm") as awaitable:
            blocking.wait_for_window()
            await awaitable.wait_for_window()
            table = []
            for name, (operation, arguments) in CALLS.items():
                clients = (partial(bare.call, operation), getattr(blocking, operation), getattr(awaitable, operation))
                rounds = [[await measure(client, arguments) for client in clients] for _ in range(ROUNDS)]
                for index, what in enumerate(("time", "the client's CPU time")):
                    medians = [statistics.median(it[index] for it in times) for times in zip(*rounds, strict=True)]
                    table.append([f"{name}, {what}", *cells(*medians)])
    bare.close()
    return table


def cells(bare: float, *ours: float) -> Iterator[str]:
    yield f"{bare:.2f} ms"
    yield from (f"{each - bare:+.2f} ms" for each in ours)


if __name__ == "__main__":
    os.environ["DIORAMA_BINARY"] = sys.argv[1]
    print_table(["Call", "Over MCP", "`diorama`", "`diorama.aio`"], asyncio.run(rows(sys.argv[1])))
