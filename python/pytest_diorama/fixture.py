"""The value of the `diorama` fixture, and its displays."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import ExitStack

import diorama
from diorama import aio
from diorama._display import open_display
from diorama._errors import is_ours
from diorama._opener import Opener
from diorama._records import AnyReply, Json, StrPath

from .watch import Settings, Watch

__tracebackhide__ = is_ours

# Has the server keep each window's last frame for the report, and replace a baseline that another program has written.
TESTING = "--testing"


class WatchedDisplay(diorama.Display):
    def __init__(self, watch: Watch) -> None:
        super().__init__(watch.display._connection, watch.display.info)
        self._watch = watch

    def close(self) -> None:
        self._watch.close()

    def _call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        arguments = self._watch.before(operation, arguments)
        return self._watch.after(operation, arguments, super()._call(operation, arguments, reply))


class WatchedAsyncDisplay(aio.Display):
    def __init__(self, watch: Watch) -> None:
        super().__init__(watch.display._connection, watch.display.info)
        self._watch = watch

    async def close(self) -> None:
        await asyncio.to_thread(self._watch.close)

    async def _call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        arguments = await asyncio.to_thread(self._watch.before, operation, arguments)
        answer = await super()._call(operation, arguments, reply)
        return await asyncio.to_thread(self._watch.after, operation, arguments, answer)


class Diorama(Opener[diorama.Display]):
    """Stands in for the module, whose name the fixture hides inside a test."""

    Error = diorama.Error
    ExpectationFailed = diorama.ExpectationFailed
    Display = diorama.Display

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._watches: list[Watch] = []
        self._allows_crash = False
        self.aio = AsyncDiorama(self)
        """`diorama.aio.open` opens a display for asyncio."""

    def allow_crash(self) -> None:
        """Only the test's own assertions decide, whether or not an app crashes."""
        self._allows_crash = True

    def attach(self, id: str | None = None, *, profile: StrPath | None = None) -> diorama.Display:
        """As `diorama.attach`. The display stays open after the test, and its earlier crashes do not count."""
        watch = self._watch(diorama.attach(id, profile=profile or self._settings.profile))
        watch.ignore_crashes_so_far()
        return WatchedDisplay(watch)

    def _open(self, arguments: Json, profile: StrPath | None) -> diorama.Display:
        return WatchedDisplay(self._watch(open_display(arguments, profile or self._settings.profile, TESTING)))

    def _watch(self, display: diorama.Display) -> Watch:
        watch = Watch(display, self._settings)
        self._watches.append(watch)
        return watch

    def _close(self) -> None:
        with ExitStack() as stack:
            for watch in self._watches:
                stack.callback(watch.discard)


class AsyncDiorama(Opener[aio.Opening]):
    def __init__(self, fixture: Diorama) -> None:
        self._fixture = fixture

    def _open(self, arguments: Json, profile: StrPath | None) -> aio.Opening:
        async def opened() -> aio.Display:
            display = await aio.open_display(arguments, profile or self._fixture._settings.profile, TESTING)
            return WatchedAsyncDisplay(self._fixture._watch(diorama.Display(display._connection, display.info)))

        return aio.Opening(opened())
