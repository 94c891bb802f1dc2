"""pynput's controllers, which use XTEST, checked against its listeners, which use RECORD, and against a window."""

import queue
import time
import tkinter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from pynput import keyboard, mouse

TIMEOUT_S = 10
Events = queue.Queue[tuple[Any, ...]]


def until(condition: Callable[[], object], step: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_S
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        step()
        time.sleep(0.01)


def expect(events: Events, *wanted: object) -> None:
    """Passes over other events. Raises `queue.Empty` if this one does not come."""
    while events.get(timeout=TIMEOUT_S)[: len(wanted)] != wanted:
        pass


@contextmanager
def listening(kind: Callable[..., Any], handler: str, provoke: Callable[[], object]) -> Iterator[Events]:
    """A listener calls itself ready before the server records, so `provoke` is repeated until it is heard."""
    events: Events = queue.Queue()
    with kind(**{handler: lambda *arguments: events.put(arguments)}):
        until(lambda: not events.empty(), provoke)
        yield events


@pytest.fixture
def entry() -> Iterator[tkinter.Entry]:
    """A text field that has been clicked."""
    root = tkinter.Tk()
    root.geometry("300x200+100+100")
    field = tkinter.Entry(root)
    field.pack(fill="both", expand=True)
    root.wait_visibility()
    root.update()
    clicks: list[object] = []
    field.bind("<ButtonRelease-1>", clicks.append)
    pointer = mouse.Controller()
    pointer.position = (field.winfo_rootx() + 150, field.winfo_rooty() + 100)
    pointer.click(mouse.Button.left)
    until(lambda: clicks, root.update)
    # With no window manager a click moves no focus, and pynput sends letters to the window that has it.
    field.focus_force()
    until(lambda: root.focus_get() is field, root.update)
    yield field
    root.destroy()


@pytest.mark.parametrize("place", [(0, 0), (321, 123), (1279, 1023)])
def test_the_pointer_is_where_it_was_put(place: tuple[int, int]) -> None:
    pointer = mouse.Controller()
    pointer.position = place
    assert pointer.position == place


def test_relative_moves_add_up() -> None:
    pointer = mouse.Controller()
    pointer.position = (200, 200)
    for _ in range(10):
        pointer.move(3, -2)
    assert pointer.position == (230, 180)


def test_a_listener_hears_moves() -> None:
    pointer = mouse.Controller()
    pointer.position = (10, 10)
    with listening(mouse.Listener, "on_move", lambda: pointer.move(1, 0)) as events:
        pointer.position = (400, 300)
        expect(events, 400, 300)


@pytest.mark.parametrize("button", ["left", "middle", "right"])
def test_a_listener_hears_clicks(button: str) -> None:
    pointer = mouse.Controller()
    pointer.position = (10, 10)
    with listening(mouse.Listener, "on_click", lambda: pointer.click(mouse.Button.left)) as events:
        pointer.position = (50, 60)
        pointer.click(mouse.Button[button])
        expect(events, 50, 60, mouse.Button[button], True)
        expect(events, 50, 60, mouse.Button[button], False)


def test_a_listener_hears_the_wheel() -> None:
    pointer = mouse.Controller()
    pointer.position = (70, 80)
    with listening(mouse.Listener, "on_scroll", lambda: pointer.scroll(0, 1)) as events:
        pointer.scroll(0, -1)
        expect(events, 70, 80, 0, -1)


def test_a_listener_hears_keys_with_no_window() -> None:
    keys = keyboard.Controller()
    with listening(keyboard.Listener, "on_press", lambda: keys.tap(keyboard.Key.shift)) as events:
        keys.tap(keyboard.Key.f5)
        expect(events, keyboard.Key.f5)


@pytest.mark.parametrize("text", ["hello", "Hello, World! 123", "grüße"])
def test_a_clicked_field_gets_what_is_typed(entry: tkinter.Entry, text: str) -> None:
    keyboard.Controller().type(text)
    until(lambda: entry.get() == text, entry.update)


def test_a_clicked_field_gets_a_held_modifier(entry: tkinter.Entry) -> None:
    seen: list[object] = []
    entry.bind("<Control-F5>", seen.append)
    keys = keyboard.Controller()
    with keys.pressed(keyboard.Key.ctrl):
        keys.tap(keyboard.Key.f5)
    until(lambda: seen, entry.update)
