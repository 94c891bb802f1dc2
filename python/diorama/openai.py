"""OpenAI's computer tool on a display. Needs the extra `openai`.

`Computer` and `AsyncComputer` are for the Agents SDK, and `Driver` and `AsyncDriver` for the plain one.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from openai.lib.computer import (
    AsyncComputerDriver,
    AsyncComputerToolset,
    ComputerDriver,
    ComputerToolset,
    ComputerUseError,
    Screenshot,
)
from openai.types.responses import ResponseComputerToolCall, ResponseInputItemParam

from . import Display, Error, aio
from ._computer import Button, Screen, Size, finish, invalid, notches

if TYPE_CHECKING:
    from agents import AsyncComputer as AsyncBase
    from agents import Computer as Base
else:
    try:
        from agents import AsyncComputer as AsyncBase
        from agents import Computer as Base
    except ImportError:
        # The drivers need only the plain SDK.
        AsyncBase = Base = object

__all__ = ["AsyncComputer", "AsyncDriver", "Computer", "Driver"]

Keys = Sequence[str]
# The SDK has two unrelated classes for each action.
Action = Any
Approval = Callable[[ResponseComputerToolCall], bool]
AsyncApproval = Callable[[ResponseComputerToolCall], Awaitable[bool]]

BUTTONS: dict[str, Button] = {"left": "left", "right": "right", "wheel": "middle", "back": "back", "forward": "forward"}
ACTIONS = ("click", "double_click", "drag", "keypress", "move", "screenshot", "scroll", "type", "wait")
WAIT_MS = 1000


class _Actions:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    async def screenshot(self) -> str:
        return (await self._screen.screenshot()).base64

    async def click(self, x: int, y: int, button: str = "left", *, keys: Keys | None = None) -> None:
        if button not in BUTTONS:
            raise invalid(f"There is no button {button!r}. These are: {', '.join(BUTTONS)}.")
        await self._screen.display.click(**await self._screen.point((x, y)), button=BUTTONS[button], modifiers=keys)

    async def double_click(self, x: int, y: int, *, keys: Keys | None = None) -> None:
        await self._screen.display.click(**await self._screen.point((x, y)), count=2, modifiers=keys)

    async def scroll(self, x: int, y: int, scroll_x: int, scroll_y: int, *, keys: Keys | None = None) -> None:
        await self._screen.scroll(await self._screen.point((x, y)), notches(scroll_x), notches(scroll_y), keys)

    async def type(self, text: str) -> None:
        await self._screen.display.type(text)

    async def wait(self) -> None:
        await self._screen.display.wait(WAIT_MS)

    async def move(self, x: int, y: int, *, keys: Keys | None = None) -> None:
        at = await self._screen.point((x, y))
        async with self._screen.holding(keys):
            await self._screen.display.pointer_move(**at)

    async def keypress(self, keys: Keys) -> None:
        await self._screen.display.key("+".join(keys))

    async def drag(self, path: Sequence[tuple[int, int]], *, keys: Keys | None = None) -> None:
        await self._screen.drag([await self._screen.point(point) for point in path], keys)


class _Described:
    _screen: Screen

    @property
    def environment(self) -> Literal["ubuntu"]:
        return "ubuntu"

    @property
    def dimensions(self) -> Size:
        """The size of a screenshot."""
        return self._screen.image_size


class AsyncComputer(_Actions, _Described, AsyncBase):
    """`Computer` for a display from `diorama.aio`."""

    def __init__(self, display: aio.Display, *, max_size: Size | None = None) -> None:
        super().__init__(Screen(display, max_size, blocking=False))


class Computer(_Described, Base):
    """For `agents.ComputerTool`. `max_size` is the largest width and height of a screenshot."""

    def __init__(self, display: Display, *, max_size: Size | None = None) -> None:
        self._screen = Screen(display, max_size, blocking=True)
        self._actions = _Actions(self._screen)

    def screenshot(self) -> str:
        return finish(self._actions.screenshot())

    def click(self, x: int, y: int, button: str = "left", *, keys: Keys | None = None) -> None:
        finish(self._actions.click(x, y, button, keys=keys))

    def double_click(self, x: int, y: int, *, keys: Keys | None = None) -> None:
        finish(self._actions.double_click(x, y, keys=keys))

    def scroll(self, x: int, y: int, scroll_x: int, scroll_y: int, *, keys: Keys | None = None) -> None:
        finish(self._actions.scroll(x, y, scroll_x, scroll_y, keys=keys))

    def type(self, text: str) -> None:
        finish(self._actions.type(text))

    def wait(self) -> None:
        finish(self._actions.wait())

    def move(self, x: int, y: int, *, keys: Keys | None = None) -> None:
        finish(self._actions.move(x, y, keys=keys))

    def keypress(self, keys: Keys) -> None:
        finish(self._actions.keypress(keys))

    def drag(self, path: Sequence[tuple[int, int]], *, keys: Keys | None = None) -> None:
        finish(self._actions.drag(path, keys=keys))


async def _perform(screen: Screen, action: Action) -> None:
    """An action's fields are the arguments of the method that has its name."""
    fields = {name: getattr(action, name) for name in type(action).model_fields if name != "type"}
    if "path" in fields:
        fields["path"] = [(point.x, point.y) for point in fields["path"]]
    await getattr(_Actions(screen), action.type)(**fields)


async def _screenshot(screen: Screen) -> Screenshot:
    return {"type": "computer_screenshot", "image_url": f"data:image/png;base64,{(await screen.screenshot()).base64}"}


def _failure(call: ResponseComputerToolCall, error: Exception, screen: Screenshot) -> list[ResponseInputItemParam]:
    """A call's output has no field for an error, so a message follows it."""
    kinds = [getattr(action, "type", None) for action in (*(call.actions or ()), call.action) if action]
    unknown = [kind for kind in kinds if kind not in ACTIONS]
    cause = f"There is no action {unknown[0]!r}. These are: {', '.join(ACTIONS)}." if unknown else str(error)
    ending = "Any actions after that one were not run." if isinstance(error, Error) else "No action was run."
    # Only a call that has run has had its safety checks approved.
    checks = call.pending_safety_checks or [] if isinstance(error, Error) else []
    return [
        {
            "type": "computer_call_output",
            "call_id": call.call_id,
            "output": screen,
            "acknowledged_safety_checks": [{"id": it.id, "code": it.code, "message": it.message} for it in checks],
        },
        {"role": "user", "content": f"The computer call {call.call_id} failed: {cause.rstrip('.')}. {ending}"},
    ]


class Driver(_Described, ComputerDriver):
    """For `openai.lib.computer.ComputerToolset`, or for a loop of your own with `respond`."""

    def __init__(self, display: Display, *, max_size: Size | None = None) -> None:
        self._screen = Screen(display, max_size, blocking=True)

    def screenshot(self) -> Screenshot:
        return finish(_screenshot(self._screen))

    def _act(self, action: Action) -> None:
        finish(_perform(self._screen, action))

    click = double_click = drag = keypress = move = scroll = type = wait = _act

    def respond(
        self, call: ResponseComputerToolCall, *, approve_safety_checks: Approval | None = None
    ) -> list[ResponseInputItemParam]:
        """Runs a call, and returns the next request's input. Where the SDK would raise, the model reads the error.

        A call with safety checks runs only if they are approved, and otherwise raises `ComputerUseError`.
        """
        try:
            return [ComputerToolset(self).execute(call, approve_safety_checks=approve_safety_checks)]
        except (Error, ComputerUseError) as error:
            if call.pending_safety_checks and isinstance(error, ComputerUseError):
                raise
            return _failure(call, error, self.screenshot())


class AsyncDriver(_Described, AsyncComputerDriver):
    """`Driver` for a display from `diorama.aio`."""

    def __init__(self, display: aio.Display, *, max_size: Size | None = None) -> None:
        self._screen = Screen(display, max_size, blocking=False)

    async def screenshot(self) -> Screenshot:
        return await _screenshot(self._screen)

    async def _act(self, action: Action) -> None:
        await _perform(self._screen, action)

    click = double_click = drag = keypress = move = scroll = type = wait = _act

    async def respond(
        self, call: ResponseComputerToolCall, *, approve_safety_checks: AsyncApproval | None = None
    ) -> list[ResponseInputItemParam]:
        try:
            return [await AsyncComputerToolset(self).execute(call, approve_safety_checks=approve_safety_checks)]
        except (Error, ComputerUseError) as error:
            if call.pending_safety_checks and isinstance(error, ComputerUseError):
                raise
            return _failure(call, error, await self.screenshot())
