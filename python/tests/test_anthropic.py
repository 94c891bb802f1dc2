"""Anthropic's actions, through the SDK's own validation and dispatch."""

import asyncio
import base64
import math

import pytest
from anthropic.types.beta import BetaToolUseBlock

import diorama
from diorama.anthropic import AsyncToolset, Toolset
from support import HALF, click, keys, size_of, with_shift

AT = {"coordinate": [100, 50]}


def block(name, **input):
    return BetaToolUseBlock(type="tool_use", id="t1", name=name, input=input, toolset_name="computer")


def content(toolset, name, **input):
    result = toolset.tool_result(block(name, **input))
    assert not result.get("is_error"), result
    return result["content"]


def image(toolset, name="screenshot", **input):
    return base64.b64decode(content(toolset, name, **input)[0]["source"]["data"])


@pytest.mark.parametrize(
    ("name", "input", "received"),
    [
        ("left_click", AT, click(1, 201, 101)),
        ("left_click", {"text": "shift"}, with_shift(*click(1, 5, 5))),
        ("right_click", AT, click(3, 201, 101)),
        ("middle_click", AT, click(2, 201, 101)),
        ("double_click", AT, click(1, 201, 101) * 2),
        ("triple_click", {"coordinate": [959, 539]}, click(1, 1919, 1079) * 3),
        ("left_click_drag", {"start_coordinate": [10, 20], **AT}, ["press 1 21 41", "release 1 201 101"]),
        ("scroll", {"scroll_direction": "down", "scroll_amount": 2, **AT}, ["scroll down 201 101"] * 2),
        ("scroll", {"scroll_direction": "left", "scroll_amount": 1, "text": "shift"}, with_shift("scroll left 5 5")),
        ("scroll", {"scroll_direction": "up", "scroll_amount": 0}, []),
        ("type", {"text": "é日\n"}, keys("é", "日", "Return")),
        ("key", {"text": "Page_Down", "repeat": 2}, keys("Page_Down", "Page_Down")),
        ("key", {"text": "ctrl+s"}, ["down Control_L", "down s ctrl", "up s ctrl", "up Control_L ctrl"]),
        ("hold_key", {"text": "a", "duration": 1}, keys("a")),
        ("wait", {"duration": 0}, []),
    ],
)
def test_an_action_arrives(pad, name, input, received):
    content(Toolset(pad.display, max_size=HALF), name, **input)
    assert pad.received() == received


def test_the_pointer_is_moved_pressed_and_reported_in_the_images_pixels(pad):
    toolset = Toolset(pad.display, max_size=HALF)
    content(toolset, "left_mouse_down")
    content(toolset, "mouse_move", **AT)
    assert "Nothing changed" in content(toolset, "left_mouse_up")[-1]["text"]
    assert pad.received() == ["press 1 5 5", "release 1 201 101"]
    assert content(toolset, "cursor_position")[0]["text"] == "X=100,Y=50"


def test_it_serves_every_member_and_asks_confirm(pad):
    assert Toolset(pad.display).to_dict() == {"type": "computer_toolset_20260801"}
    assert Toolset(pad.display, confirm=lambda _: False).tool_result(block("type", text="a"))["is_error"]
    assert pad.received() == []


def test_what_is_seen_in_a_shrunk_image_is_what_is_pressed_and_zoomed(pad, tmp_path):
    toolset = Toolset(pad.display)
    png = image(toolset)
    width, height = size_of(png)
    assert (width, height) == toolset.dimensions and width <= 1568
    assert math.ceil(width / 28) * math.ceil(height / 28) <= 1568
    x, y = pad.target_in(png, tmp_path)
    zoomed = image(toolset, "zoom", region=[x - 300, y - 150, x + 100, y + 150])
    seen, (zoomed_width, zoomed_height) = pad.target_in(zoomed, tmp_path), size_of(zoomed)
    assert zoomed_height == height and seen == pytest.approx((zoomed_width * 0.75, zoomed_height / 2), abs=8)
    content(toolset, "left_click", coordinate=[x, y])
    pad.assert_target_pressed()


def test_the_image_keeps_its_size_on_a_busy_screen_and_follows_a_resize():
    noise = "import tkinter as t, os; r = t.Tk(); r.attributes('-fullscreen', 1); "
    noise += "i = t.PhotoImage(data=b'P6 800 600 255 ' + os.urandom(1440000)); t.Label(image=i).pack(); "
    noise += "r.update(); print('drawn', flush=True); r.mainloop()"
    with diorama.open("/usr/bin/python3", "-c", noise, width=800, height=600) as it:
        it.wait(output="drawn", timeout_ms=120_000)
        it.wait_for_window(timeout_ms=120_000)
        it.wait(idle_ms=200, timeout_ms=120_000)
        toolset = Toolset(it)
        assert it.screenshot().width < 800 and size_of(image(toolset)) == (800, 600)
        it.display_set(width=400, height=300)
        assert size_of(image(toolset)) == toolset.dimensions == (400, 300)


@pytest.mark.parametrize(
    ("name", "input", "words"),
    [
        ("teleport", {}, "teleport"),
        ("left_click", {"coordinate": [960, 10]}, "outside the screenshot of 960x540"),
        ("left_click", {"coordinate": [1]}, "coordinate"),
        ("zoom", {"region": [10, 10, 10, 20]}, "is empty"),
        ("key", {"text": "crtl+c"}, "ctrl"),
        ("wait", {"duration": 1000}, "300 seconds"),
    ],
)
def test_a_mistake_is_an_error_that_the_model_reads(pad, name, input, words):
    result = Toolset(pad.display, max_size=HALF).tool_result(block(name, **input))
    assert result["is_error"] and words in str(result["content"]) and pad.received() == []


def test_the_older_single_tool(pad):
    def answer(**input):
        older = BetaToolUseBlock(type="tool_use", id="t1", name="computer", input=input)
        return Toolset(pad.display, max_size=HALF).tool_result(older)

    assert answer(action="left_click", key="shift", **AT).keys() == {"type", "tool_use_id", "content"}
    assert pad.received() == with_shift(*click(1, 201, 101))
    unknown = answer(action="teleport")
    assert unknown["is_error"] and "teleport" in str(unknown["content"])


def test_asyncio(pad):
    async def main():
        async with diorama.aio.attach("pad") as display:
            with pytest.raises(TypeError, match="diorama.open"):
                Toolset(display)
            return await AsyncToolset(display, max_size=HALF).tool_result(block("left_click", **AT))

    assert not asyncio.run(main()).get("is_error") and pad.received() == click(1, 201, 101)
