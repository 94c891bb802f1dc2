"""The client for asyncio. Cancelling a task cancels its call, which leaves no key or button down.

async with diorama.aio.open("zenity", "--question") as display:
    await display.click("Yes")
"""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from contextlib import asynccontextmanager, suppress
from typing import Any

from ._async_operations import AsyncOperations
from ._connection import Connection
from ._errors import is_ours
from ._handle import Handle, chosen, connect, opened
from ._opener import Opener
from ._records import AnyReply, Json, StrPath
from .types import DisplayListReply, DisplayOpenReply, DoctorReply, ListedDisplay, Reply

__all__ = ["Display", "Opening", "attach", "displays", "doctor", "open"]
__tracebackhide__ = is_ours


class Display(Handle, AsyncOperations):
    """A display, with each operation as a coroutine. It is tied to no event loop."""

    async def call(self, operation: str, /, **arguments: object) -> Reply:
        """Runs an operation by its name. The reply's `json` has its fields."""
        return await self._call(operation, self._addressed(operation, arguments), Reply)

    async def close(self) -> None:
        """Ends the display and its apps, also if this is cancelled. One that was attached to stays open."""
        await _close(self._connection)

    async def __aenter__(self) -> Display:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        return await _call(self._connection, operation, self._completed(operation, arguments), reply)


class Opening(Coroutine[Any, Any, Display]):
    """A display to come: a coroutine that `async with` takes too, and then closes the display."""

    def __init__(self, coroutine: Coroutine[Any, Any, Display]) -> None:
        self._coroutine = coroutine

    def __await__(self) -> Generator[Any, None, Display]:
        return self._coroutine.__await__()

    def send(self, value: object) -> object:
        return self._coroutine.send(value)

    def throw(self, *exception: Any) -> object:  # noqa: ANN401
        return self._coroutine.throw(*exception)

    def close(self) -> None:
        self._coroutine.close()

    async def __aenter__(self) -> Display:
        self._display = await self._coroutine
        return self._display

    async def __aexit__(self, *_: object) -> None:
        await self._display.close()


async def _call(connection: Connection, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
    loop, number = asyncio.get_running_loop(), connection.next_number()
    answer: asyncio.Future[Json] = loop.create_future()

    def resolve(message: Json) -> None:
        if not answer.cancelled():
            answer.set_result(message)

    def deliver(message: Json) -> None:
        # The loop may have been closed with this call under way.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(resolve, message)

    try:
        connection.start(number, operation, arguments, deliver)
        return connection.parse(await answer, reply)
    finally:
        connection.cancel(number)


async def _close(connection: Connection) -> None:
    connection.begin_closing()
    await asyncio.shield(asyncio.wrap_future(connection.ended))


@asynccontextmanager
async def _closed_on_failure(connection: Connection) -> AsyncIterator[Connection]:
    try:
        yield connection
    except BaseException:
        await _close(connection)
        raise


async def open_display(arguments: Json, profile: StrPath | None, *flags: str) -> Display:
    async with _closed_on_failure(connect(profile, *flags)) as connection:
        return Display(connection, opened(await _call(connection, "display_open", arguments, DisplayOpenReply)))


class _Opener(Opener[Opening]):
    def _open(self, arguments: Json, profile: StrPath | None) -> Opening:
        return Opening(open_display(arguments, profile))


open = _Opener().open


def attach(id: str | None = None, *, profile: StrPath | None = None) -> Opening:
    """Reaches a display that another program of this user has opened. See `diorama.attach`."""

    async def attached() -> Display:
        async with _closed_on_failure(connect(profile, "--shared")) as connection:
            return Display(connection, chosen(await _call(connection, "display_list", {}, DisplayListReply), id))

    return Opening(attached())


async def _once(connection: Connection, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
    try:
        return await _call(connection, operation, arguments, reply)
    finally:
        await _close(connection)


async def displays() -> list[ListedDisplay]:
    """Every display of this user."""
    return (await _once(connect(None, "--shared"), "display_list", {}, DisplayListReply)).displays


async def doctor(*, timeout_ms: int | None = None) -> DoctorReply:
    """Checks that this machine can run Diorama."""
    return await _once(connect(None), "doctor", {"timeout_ms": timeout_ms}, DoctorReply)
