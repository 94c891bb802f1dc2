"""Gemini's computer-use actions on a display. Needs the extra `gemini`."""

from __future__ import annotations

import base64
import math
from collections.abc import Callable
from typing import Any

from google.genai import types

from . import Display, Error, aio
from ._computer import DIRECTIONS, Button, Screen, Size, effects, finish, invalid, milliseconds, notches
from ._records import Json
from .types import Reply

__all__ = ["execute", "execute_async"]

Confirm = Callable[[types.FunctionCall], bool]

GRID = 1000
DEFAULT_SCROLL_PIXELS = 300
CLICKS: dict[str, tuple[Button, int]] = {
    "click": ("left", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
    "middle_click": ("middle", 1),
    "right_click": ("right", 1),
}
ACTIONS = (
    *CLICKS,
    *"mouse_down mouse_up move type press_key key_down key_up hotkey drag_and_drop scroll wait take_screenshot".split(),
)


class _Arguments:
    """Nothing has checked what the model sends."""

    def __init__(self, given: Json, size: Size) -> None:
        self.given = {name: value for name, value in given.items() if value is not None}
        self.size = size

    def required(self, name: str) -> Any:  # noqa: ANN401
        if name not in self.given:
            raise invalid(f"The argument `{name}` is missing.")
        return self.given[name]

    def text(self, name: str) -> str:
        if not isinstance(value := self.required(name), str):
            raise invalid(f"`{name}` must be a string, not {value!r}.")
        return value

    def number(self, name: str, default: float | None = None, at_most: float = 100_000) -> float:
        value = self.required(name) if default is None else self.given.get(name, default)
        if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value <= at_most:
            raise invalid(f"`{name}` must be a number from 0 to {at_most}, not {value!r}.")
        return value

    def point(self, prefix: str = "") -> Json:
        def pixel(axis: str, length: int) -> int:
            return math.floor(self.number(prefix + axis, at_most=GRID - 1) * length / GRID)

        return {"x": pixel("x", self.size[0]), "y": pixel("y", self.size[1])}

    def point_if_any(self) -> Json:
        return self.point() if "x" in self.given or "y" in self.given else {}


async def _act(screen: Screen, name: str, arguments: _Arguments) -> Reply | None:
    display, given = screen.display, arguments.given
    if name in CLICKS:
        return await display.click(**arguments.point(), button=CLICKS[name][0], count=CLICKS[name][1])
    if name in ("mouse_down", "mouse_up"):
        return await display.click(**arguments.point_if_any(), action="down" if name == "mouse_down" else "up")
    if name == "move":
        return await display.pointer_move(**arguments.point())
    if name == "type":
        if not isinstance(enter := given.get("press_enter", False), bool):
            raise invalid(f"`press_enter` must be true or false, not {enter!r}.")
        return await display.type(arguments.text("text") + "\n" * enter)
    if name == "press_key":
        return await display.key(arguments.text("key"))
    if name in ("key_down", "key_up"):
        return await display.key(arguments.text("key"), action="down" if name == "key_down" else "up")
    if name == "hotkey":
        keys = arguments.required("keys")
        return await display.key("+".join(map(str, keys)) if isinstance(keys, list) else arguments.text("keys"))
    if name == "drag_and_drop":
        # Google's guide and its sample name these differently, as they do the distance to scroll.
        prefixes = ("", "destination_") if "destination_x" in given else ("start_", "end_")
        return await screen.drag([arguments.point(prefix) for prefix in prefixes])
    if name == "scroll":
        if (direction := arguments.text("direction").lower()) not in DIRECTIONS:
            raise invalid(f"There is no direction {direction!r}. These are: {', '.join(DIRECTIONS)}.")
        (right, down), pixels = DIRECTIONS[direction], arguments.number("magnitude_in_pixels", DEFAULT_SCROLL_PIXELS)
        if "magnitude" in given and "magnitude_in_pixels" not in given:
            pixels = arguments.number("magnitude") * screen.size[abs(down)] / GRID
        return await screen.scroll(arguments.point_if_any(), notches(right * pixels), notches(down * pixels))
    if name == "wait":
        return await display.wait(milliseconds(arguments.number("seconds", 1)))
    if name == "take_screenshot":
        return None
    raise invalid(f"There is no action {name!r}. These are: {', '.join(ACTIONS)}.")


async def _respond(screen: Screen, call: types.FunctionCall, confirm: Confirm | None) -> types.FunctionResponse:
    given: Json = call.args or {}
    response: Json = {}
    parts = []
    try:
        safety = given.get("safety_decision")
        decision = safety.get("decision") if isinstance(safety, dict) else safety
        if decision not in (None, "regular", "allowed"):
            if decision != "require_confirmation" or not (confirm and confirm(call)):
                raise Error("denied", "The user has not confirmed this action, so it was not run.")
            response["safety_acknowledgement"] = "true"
        await screen.measure()
        reply = await _act(screen, call.name or "", _Arguments(given, screen.size))
        response["output"] = (effects(reply) if reply else None) or "Done."
    except Error as error:
        response["error"] = error.message
    try:
        png = base64.b64decode((await screen.screenshot()).base64)
        parts.append(types.FunctionResponsePart.from_bytes(data=png, mime_type="image/png"))
    except Error as error:
        response.setdefault("error", f"No screenshot could be taken after the action. {error}")
    return types.FunctionResponse(id=call.id, name=call.name, response=response, parts=parts or None)


def execute(
    display: Display, call: types.FunctionCall, *, max_size: Size | None = None, confirm: Confirm | None = None
) -> types.FunctionResponse:
    """Runs one action. The response has a screenshot, and `output` or `error` for the model to read.

    Args:
        max_size: The largest width and height of the screenshot.
        confirm: Asks the user about a call whose `safety_decision` requires it. Without it, such a call is refused.
    """
    return finish(_respond(Screen(display, max_size, blocking=True), call, confirm))


async def execute_async(
    display: aio.Display, call: types.FunctionCall, *, max_size: Size | None = None, confirm: Confirm | None = None
) -> types.FunctionResponse:
    """`execute` for a display from `diorama.aio`."""
    return await _respond(Screen(display, max_size, blocking=False), call, confirm)
