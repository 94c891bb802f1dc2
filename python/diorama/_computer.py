"""What the vendors' computer-use actions have in common, in the coordinates of the image that the model sees.

The actions are written once, as coroutines. On a blocking display they never suspend, so `finish` needs no event loop.
"""

from __future__ import annotations

import base64
import math
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple, TypeVar

from . import aio
from ._async_operations import AsyncOperations
from ._display import Display
from ._errors import Error
from ._records import AnyReply, Json
from .types import Reply

Result = TypeVar("Result")
Size = tuple[int, int]
Button = Literal["left", "right", "middle", "back", "forward"]

# The bounds of an inline image, which are within those of every vendor.
MAX_SIDE, MAX_PIXELS = 1568, 1_150_000
MAX_ZOOM = 16
MAX_SECONDS = 300
PIXELS_PER_NOTCH = 100
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Picture(NamedTuple):
    base64: str
    size: Size


class _Blocking(AsyncOperations):
    def __init__(self, display: Display) -> None:
        self.id, self._display = display.id, display

    async def _call(self, operation: str, arguments: Json, reply: Callable[..., AnyReply]) -> AnyReply:
        return self._display._call(operation, arguments, reply)


def finish(action: Coroutine[Any, Any, Result]) -> Result:
    try:
        action.send(None)
    except StopIteration as done:
        result: Result = done.value
        return result
    raise AssertionError("An action on a blocking display has suspended.")


def invalid(message: str) -> Error:
    return Error("invalid_argument", message)


def notches(pixels: float) -> int:
    """Any distance but 0 turns the wheel."""
    return int(math.copysign(max(1, math.floor(abs(pixels) / PIXELS_PER_NOTCH + 0.5)), pixels)) if pixels else 0


def milliseconds(seconds: float) -> int:
    if not 0 <= seconds <= MAX_SECONDS:
        raise invalid(f"A duration is from 0 to {MAX_SECONDS} seconds, not {seconds}.")
    return round(seconds * 1000)


def effects(reply: Reply) -> str | None:
    """A line for the model, on what it might miss in a screenshot."""
    lines = [f'The window "{window.title}" opened.' for window in reply.opened]
    lines += ["A window closed."] * bool(reply.closed)
    lines += [f"The app ended with exit code {app.exit_code}." for app in reply.exited if not app.crashed]
    lines += [text for text in (reply.warning, reply.json.get("note")) if text]
    if reply.json.get("answered") is False:
        lines.append("The app is still busy.")
    elif not lines and reply.json.get("settled") and reply.json.get("changed") is None:
        lines.append("Nothing changed on the screen.")
    if reply.would:
        lines.append(f"Nothing was done: this is a dry run, which would {reply.would}.")
    return " ".join(lines) or None


class Screen:
    """A display as a model sees it: shrunk to fit `max_size`."""

    def __init__(self, display: Display | aio.Display, max_size: Size | None, *, blocking: bool) -> None:
        if not isinstance(display, Display if blocking else aio.Display):
            raise TypeError(f"This takes a display from {'diorama' if blocking else 'diorama.aio'}.open or attach.")
        if max_size and min(max_size) < 100:
            raise ValueError("Each side of `max_size` is at least 100.")
        self.display: AsyncOperations = _Blocking(display) if isinstance(display, Display) else display
        self._max_size = max_size or (MAX_SIDE, MAX_SIDE)
        self.size: Size = (display.info.width, display.info.height)
        self.image_size: Size = self._scaled(self.size, self._scale(self.size))
        """That of the last screenshot, in whose pixels the model answers."""
        self._is_measured = False

    def _scale(self, size: Size, at_most: float = 1) -> float:
        (width, height), (max_width, max_height) = size, self._max_size
        by_area = math.sqrt(MAX_PIXELS / (width * height))
        return min(at_most, max_width / width, max_height / height, MAX_SIDE / max(size), by_area)

    @staticmethod
    def _scaled(size: Size, scale: float) -> Size:
        """As the server rounds."""
        return max(1, int(size[0] * scale + 1e-6)), max(1, int(size[1] * scale + 1e-6))

    async def measure(self) -> None:
        """The display may have been resized."""
        for listed in (await self.display.display_list()).displays:
            if listed.id == self.display.id and not listed.failed:
                self.size, self._is_measured = (listed.width, listed.height), True
                self.image_size = self._scaled(self.size, self._scale(self.size))

    async def screenshot(self) -> Picture:
        await self.measure()
        picture = await self._capture(self.size, self._scale(self.size), {})
        self.image_size = picture.size
        return picture

    async def zoom(self, region: Sequence[int]) -> Picture:
        await self._ensure_measured()
        (left, top, right, bottom), (width, height) = region, self.image_size
        if not (0 <= left < right <= width and 0 <= top < bottom <= height):
            raise invalid(f"The region {list(region)} is empty, or not inside the screenshot of {width}x{height}.")
        x, y = left * self.size[0] // width, top * self.size[1] // height
        size = (math.ceil(right * self.size[0] / width) - x, math.ceil(bottom * self.size[1] / height) - y)
        scale = self._scale(size, min(MAX_ZOOM, width / size[0], height / size[1]))
        return await self._capture(size, scale, {"x": x, "y": y, "width": size[0], "height": size[1]})

    async def _capture(self, size: Size, scale: float, region: Json) -> Picture:
        reply = await self.display.screenshot(scale=scale, **region)
        if (reply.width, reply.height) != self._scaled(size, scale):
            # The server shrinks an image of many bytes further. A file keeps the size that the model is used to.
            with TemporaryDirectory(prefix="diorama-screenshot-") as folder:
                file = Path(folder, "screen.png")
                try:
                    saved = await self.display.screenshot(file, scale=scale, include_image=False, **region)
                    return Picture(base64.b64encode(file.read_bytes()).decode(), (saved.width, saved.height))
                except Error as error:
                    if error.code != "denied":
                        raise
        return Picture(reply.images[0].base64, (reply.width, reply.height))

    async def _ensure_measured(self) -> None:
        if not self._is_measured:
            await self.measure()

    async def point(self, point: Sequence[int] | None) -> Json:
        """The arguments for the screen's pixel in the middle of this one of the image. None: where the pointer is."""
        if point is None:
            return {}
        await self._ensure_measured()
        (x, y), (width, height) = point, self.image_size
        if not (0 <= x < width and 0 <= y < height):
            raise invalid(f"The point ({x}, {y}) is outside the screenshot of {width}x{height}.")
        return {"x": int((x + 0.5) * self.size[0] / width), "y": int((y + 0.5) * self.size[1] / height)}

    async def pointer(self) -> tuple[int, int]:
        await self._ensure_measured()
        at, (width, height) = await self.display.pointer_move(dx=0, dy=0, settle_ms=0), self.image_size
        return int((at.x + 0.5) * width / self.size[0]), int((at.y + 0.5) * height / self.size[1])

    async def drag(self, points: Sequence[Json], modifiers: Sequence[str] | None = None) -> Reply:
        if len(points) < 2:
            raise invalid("A drag needs at least two points.")
        start, *via, end = points
        return await self.display.drag(
            **start,
            via=[{"x": point["x"], "y": point["y"]} for point in via] or None,
            to_x=end["x"],
            to_y=end["y"],
            modifiers=modifiers,
        )

    async def scroll(self, at: Json, dx: int, dy: int, modifiers: Sequence[str] | None = None) -> Reply:
        """A distance of 0 only moves the pointer."""
        if dx or dy:
            return await self.display.scroll(**at, dx=dx, dy=dy, modifiers=modifiers)
        return await self.display.pointer_move(**at or {"dx": 0, "dy": 0})

    @asynccontextmanager
    async def holding(self, keys: Sequence[str] | None) -> AsyncIterator[None]:
        if not keys:
            yield
            return
        try:
            await self.display.key("+".join(keys), action="down", settle_ms=0)
            yield
        finally:
            await self.display.key("+".join(keys), action="up")
