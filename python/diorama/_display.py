"""The blocking client."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing

from ._errors import is_ours
from ._handle import Handle, chosen, connect, opened
from ._opener import Opener
from ._operations import Operations
from ._records import AnyReply, Json, StrPath
from .types import DisplayListReply, DisplayOpenReply, DoctorReply, ListedDisplay, Reply

__tracebackhide__ = is_ours


class Display(Handle, Operations):
    """A display, with each operation as a method. Several threads may use it at once."""

    def call(self, operation: str, /, **arguments: object) -> Reply:
        """Runs an operation by its name. The reply's `json` has its fields."""
        return self._call(operation, self._addressed(operation, arguments), Reply)

    def close(self) -> None:
        """Ends the display and its apps, and returns when they are gone. One that was attached to stays open."""
        self._connection.close()

    def __enter__(self) -> Display:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        return self._connection.call(operation, self._completed(operation, arguments), reply)


def open_display(arguments: Json, profile: StrPath | None, *flags: str) -> Display:
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(connect(profile, *flags)))
        display = Display(connection, opened(connection.call("display_open", arguments, DisplayOpenReply)))
        on_failure.pop_all()
        return display


class _Opener(Opener[Display]):
    def _open(self, arguments: Json, profile: StrPath | None) -> Display:
        return open_display(arguments, profile)


open = _Opener().open


def attach(id: str | None = None, *, profile: StrPath | None = None) -> Display:
    """Reaches a display that another program of this user has opened, under the profile that it was opened with.

    Args:
        id: By default that in $DIORAMA_DISPLAY, as under `diorama run`, or else the only one that is open.
        profile: Further restrictions on these calls: a profile's name or file.
    """
    with ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(connect(profile, "--shared")))
        display = Display(connection, chosen(connection.call("display_list", {}, DisplayListReply), id))
        on_failure.pop_all()
        return display


def displays() -> list[ListedDisplay]:
    """Every display of this user."""
    with closing(connect(None, "--shared")) as connection:
        return connection.call("display_list", {}, DisplayListReply).displays


def doctor(*, timeout_ms: int | None = None) -> DoctorReply:
    """Checks that this machine can run Diorama. The reply's `install` is the command that installs what is missing."""
    with closing(connect(None)) as connection:
        return connection.call("doctor", {"timeout_ms": timeout_ms}, DoctorReply)
