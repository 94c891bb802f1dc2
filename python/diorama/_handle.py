"""What the blocking display and the one for asyncio share."""

from __future__ import annotations

import os

from ._connection import Connection
from ._errors import Error, is_ours
from ._records import Json, StrPath
from .types import App, DisplayListReply, DisplayOpenReply

__tracebackhide__ = is_ours

# The operations that take no `id`, unless it is to name a new display.
WITHOUT_ID = ("display_open", "display_list", "doctor")


class Handle:
    def __init__(self, connection: Connection, info: DisplayOpenReply) -> None:
        self._connection = connection
        self.info = info
        """The display as it was when it was opened or attached to."""
        self.id: str = info.id
        """Names it for `diorama.attach`, `diorama view` and the other commands."""
        self.timeout_ms: int | None = None
        """The timeout of each call that gives none. By default, that of its operation."""

    @property
    def app(self) -> App | None:
        """The app that was started with the display, as it was then."""
        return self.info.app

    @property
    def home(self) -> str:
        """The apps' home folder."""
        return self.info.home

    @property
    def env(self) -> dict[str, str]:
        """What a program that you start yourself needs in order to connect."""
        return self.info.env

    def __repr__(self) -> str:
        return f"<display {self.id}{'' if self._connection.is_open else ', closed'}>"

    def _addressed(self, operation: str, arguments: Json) -> Json:
        return arguments if operation in WITHOUT_ID else {"id": self.id, **arguments}

    def _completed(self, operation: str, arguments: Json) -> Json:
        """Adds the display's timeout, and leaves out the `id` that `display_close` refuses beside `all`."""
        if arguments.get("timeout_ms") is None:
            arguments = {**arguments, "timeout_ms": self.timeout_ms}
        return {**arguments, "id": None} if operation == "display_close" and arguments.get("all") else arguments


def connect(profile: StrPath | None, *flags: str) -> Connection:
    return Connection(*flags, *([] if profile is None else [f"--profile={os.fspath(profile)}"]))


def opened(reply: DisplayOpenReply) -> DisplayOpenReply:
    if reply.would is not None:
        raise Error("denied", f"A dry run opens no display. It would {reply.would}.", {"would": reply.would})
    return reply


def chosen(listing: DisplayListReply, id: str | None) -> DisplayOpenReply:
    """The display that `attach` means."""
    id = id or os.environ.get("DIORAMA_DISPLAY")
    found = [display for display in listing.displays if display.id == id or not id]
    if len(found) == 1 and not found[0].failed:
        return DisplayOpenReply(found[0].json)
    if len(found) == 1:
        raise Error("no_display", f"The display {found[0].id} cannot be used. {found[0].failed}")
    ids = ", ".join(display.id for display in listing.displays)
    others = f"These are open: {ids}." if ids else "No display is open."
    if found:
        raise Error("ambiguous", f"Say which display. {others}")
    raise Error("no_display", f"There is no display {id!r}. {others}" if id else others)
