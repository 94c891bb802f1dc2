"""Anthropic's computer toolset on a display. Needs the extra `anthropic`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from anthropic.tools import ToolError
from anthropic.tools.computer import (
    BetaAbstractComputerToolset20260801,
    BetaAsyncAbstractComputerToolset20260801,
    BetaComputerCursorPositionResult,
    BetaComputerMemberResult,
    BetaScreenshotResult,
)
from anthropic.types.beta import BetaToolResultBlockParam, BetaToolUseBlock

from . import Display, Error, aio
from ._computer import DIRECTIONS, Button, Screen, Size, effects, finish, invalid, milliseconds
from ._records import Json
from .types import Reply

__all__ = ["AsyncToolset", "Toolset"]

CLICKS: dict[str, tuple[Button, int]] = {
    "left_click": ("left", 1),
    "right_click": ("right", 1),
    "middle_click": ("middle", 1),
    "double_click": ("left", 2),
    "triple_click": ("left", 3),
}
MEMBERS = (
    *CLICKS,
    *"screenshot zoom cursor_position left_mouse_down left_mouse_up left_click_drag mouse_move scroll".split(),
    *"type key hold_key wait".split(),
)


async def _act(screen: Screen, name: str, input: Json) -> Reply:
    display, text = screen.display, input.get("text")
    at, modifiers = await screen.point(input.get("coordinate")), [text] if text else None
    if name in CLICKS:
        return await display.click(**at, button=CLICKS[name][0], count=CLICKS[name][1], modifiers=modifiers)
    if name in ("left_mouse_down", "left_mouse_up"):
        return await display.click(action="down" if name == "left_mouse_down" else "up")
    if name == "left_click_drag":
        return await screen.drag([await screen.point(input["start_coordinate"]), at], modifiers)
    if name == "mouse_move":
        return await display.pointer_move(**at)
    if name == "scroll":
        (right, down), amount = DIRECTIONS[input["scroll_direction"]], input["scroll_amount"]
        if amount < 0:
            raise invalid("`scroll_amount` cannot be negative.")
        return await screen.scroll(at, right * amount, down * amount, modifiers)
    if name == "type":
        return await display.type(input["text"])
    if name == "key":
        return await display.key(input["text"], count=input.get("repeat"))
    duration = milliseconds(input["duration"])
    async with screen.holding([input["text"]] if name == "hold_key" else None):
        return await display.wait(duration)


async def _perform(screen: Screen, name: str, input: Json) -> BetaComputerMemberResult:
    try:
        if name == "screenshot":
            return BetaScreenshotResult(data=(await screen.screenshot()).base64)
        if name == "zoom":
            return BetaScreenshotResult(data=(await screen.zoom(input["region"])).base64)
        if name == "cursor_position":
            x, y = await screen.pointer()
            return BetaComputerCursorPositionResult(x=x, y=y)
        return effects(await _act(screen, name, input))
    except Error as error:
        raise ToolError(error.message) from error


def _is_older(block: BetaToolUseBlock) -> bool:
    return block.name == "computer" and not block.toolset_name


def _as_member(block: BetaToolUseBlock) -> BetaToolUseBlock:
    """Older versions have one tool, with the member's name in `action` and the modifiers in `key`."""
    if not _is_older(block):
        return block
    input = dict(block.input)
    name = str(input.pop("action", ""))
    if "key" in input:
        input.setdefault("text", input.pop("key"))
    if isinstance(duration := input.get("duration"), float) and 0 < duration < 1e6:
        # The members take only whole seconds.
        input["duration"] = max(1, round(duration))
    return block.model_copy(update={"name": name, "input": input, "toolset_name": "computer"})


def _for(block: BetaToolUseBlock, result: BetaToolResultBlockParam) -> BetaToolResultBlockParam:
    older = {key: value for key, value in result.items() if key != "toolset_name"}
    return cast(BetaToolResultBlockParam, older) if _is_older(block) else result


class Toolset(BetaAbstractComputerToolset20260801):
    """Goes in `tools` of the SDK's tool runner. For a loop of your own, use `to_dict` and `tool_result`.

    Args:
        display: It stays yours to close.
        max_size: The largest width and height of a screenshot.
        options: Those of the SDK's class. Without `confirm`, every action runs.
    """

    def __init__(self, display: Display, *, max_size: Size | None = None, **options: Any) -> None:  # noqa: ANN401
        self._screen = Screen(display, max_size, blocking=True)
        super().__init__(**{"confirm": lambda _: True, **options})

    @property
    def dimensions(self) -> Size:
        """The size of a screenshot, which the older tool wants as `display_width_px` and `display_height_px`."""
        return self._screen.image_size

    def tool_result(self, tool_use: BetaToolUseBlock) -> BetaToolResultBlockParam:
        """Runs one action, also one of the older tool `computer`. A failure is a result with `is_error`."""
        return _for(tool_use, super().tool_result(_as_member(tool_use)))


class AsyncToolset(BetaAsyncAbstractComputerToolset20260801):
    """`Toolset` for a display from `diorama.aio`."""

    def __init__(self, display: aio.Display, *, max_size: Size | None = None, **options: Any) -> None:  # noqa: ANN401
        self._screen = Screen(display, max_size, blocking=False)
        super().__init__(**{"confirm": lambda _: True, **options})

    @property
    def dimensions(self) -> Size:
        return self._screen.image_size

    async def tool_result(self, tool_use: BetaToolUseBlock) -> BetaToolResultBlockParam:
        return _for(tool_use, await super().tool_result(_as_member(tool_use)))


def _methods(name: str) -> tuple[Callable[..., object], Callable[..., object]]:
    def blocking(self: Toolset, context: object, input: Any) -> object:  # noqa: ANN401
        return finish(_perform(self._screen, name, dict(input)))

    async def awaitable(self: AsyncToolset, context: object, input: Any) -> object:  # noqa: ANN401
        return await _perform(self._screen, name, dict(input))

    return blocking, awaitable


# Each member is a method, so that the SDK offers only these to the model, and a subclass can override one.
for _name in MEMBERS:
    for _toolset, _method in zip((Toolset, AsyncToolset), _methods(_name)):
        setattr(_toolset, _name, _method)
