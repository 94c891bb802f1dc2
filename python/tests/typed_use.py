"""For mypy alone, which fails on each `type: ignore` here that is not needed."""

from __future__ import annotations

from pathlib import Path

import diorama
from pytest_diorama.fixture import Diorama


def blocking() -> tuple[str, bytes, int]:
    with diorama.open("wine", Path("setup.exe"), sandbox=True, share_ro=["setup.exe"]) as display:
        display.click(menu="Help > About")
        display.batch([{"tool": "click", "args": {"text": "Next"}}, {"tool": "windows"}])
        display.click("Next", buton="left")  # type: ignore[call-arg]
        display.click("Next", button="wheel")  # type: ignore[arg-type]
        display.type()  # type: ignore[call-arg]
        display.batch([{"args": {}}])  # type: ignore[typeddict-item]
        window = display.windows().windows[0]
        print(window.titel)  # type: ignore[attr-defined]
        return window.title, display.screenshot().png, window.rect.x


async def awaitable() -> str:
    async with diorama.aio.open("xterm") as display:
        return (await display.clipboard_get()).text


def with_the_fixture(fixture: Diorama) -> diorama.Display:
    return fixture.open("xterm", width=800)
