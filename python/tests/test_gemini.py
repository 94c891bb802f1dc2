"""Gemini's actions, as the SDK's function calls and responses."""

import asyncio

import pytest
from google.genai import types

import diorama
from diorama.gemini import execute, execute_async
from support import HALF, click, keys, size_of

AT = {"x": 250, "y": 500}
DRAGGED = ["press 1 480 540", "release 1 960 108"]


def call(name, **args):
    return types.FunctionCall(id="f1", name=name, args={"intent": "To test.", **args})


@pytest.mark.parametrize(
    ("calls", "received"),
    [
        ([call("click", x=999, y=999.0)], click(1, 1918, 1078)),
        ([call("double_click", **AT)], click(1, 480, 540) * 2),
        ([call("triple_click", **AT)], click(1, 480, 540) * 3),
        ([call("middle_click", **AT), call("right_click", **AT)], click(2, 480, 540) + click(3, 480, 540)),
        ([call("mouse_down", **AT), call("mouse_up", x=500, y=100)], DRAGGED),
        ([call("move", **AT), call("mouse_down"), call("mouse_up")], click(1, 480, 540)),
        ([call("type", text="é"), call("type", text="日", press_enter=True)], keys("é", "日", "Return")),
        (
            [call("key_down", key="a"), call("press_key", key="Enter"), call("key_up", key="a")],
            ["down a", *keys("Return"), "up a"],
        ),
        ([call("hotkey", keys=["Control", "c"])], ["down Control_L", "down c ctrl", "up c ctrl", "up Control_L ctrl"]),
        ([call("drag_and_drop", start_x=250, start_y=500, end_x=500, end_y=100)], DRAGGED),
        ([call("drag_and_drop", destination_x=500, destination_y=100, **AT)], DRAGGED),
        ([call("scroll", direction="up", magnitude_in_pixels=200, **AT)], ["scroll up 480 540"] * 2),
        ([call("scroll", direction="right", magnitude=200, **AT)], ["scroll right 480 540"] * 4),
        ([call("wait", seconds=0.01), call("take_screenshot")], []),
    ],
)
def test_an_action_arrives_and_is_answered_with_the_screen(pad, calls, received):
    for each in calls:
        response = execute(pad.display, each, max_size=HALF)
        assert (response.id, response.name, list(response.response)) == ("f1", each.name, ["output"]), response.response
        assert size_of(response.parts[0].inline_data.data) == HALF
    assert pad.received() == received


def test_what_is_seen_in_a_shrunk_image_is_what_is_pressed(pad, tmp_path):
    png = execute(pad.display, call("take_screenshot")).parts[0].inline_data.data
    (x, y), (width, height) = pad.target_in(png, tmp_path), size_of(png)
    execute(pad.display, call("click", x=round(x * 1000 / width), y=round(y * 1000 / height)))
    pad.assert_target_pressed()


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (call("navigate", url="example"), "no action 'navigate'. These are: click,"),
        (call("click", x=1000, y=5), "`x` must be a number from 0 to 999"),
        (call("click", x=5), "`y` is missing"),
        (call("type", text=5), "`text` must be a string"),
        (call("scroll", direction="away", **AT), "no direction 'away'"),
        (call("click", safety_decision={"decision": "require_confirmation"}, **AT), "not confirmed"),
    ],
)
def test_a_mistake_is_an_error_that_the_model_reads(pad, mistake, words):
    response = execute(pad.display, mistake, max_size=HALF)
    assert words in response.response["error"] and response.parts and pad.received() == []


def test_a_confirmed_action_with_asyncio(pad):
    async def main():
        risky = call("click", safety_decision={"decision": "require_confirmation"}, **AT)
        async with diorama.aio.attach("pad") as display:
            return await execute_async(display, risky, max_size=HALF, confirm=lambda _: True)

    assert asyncio.run(main()).response["safety_acknowledgement"] == "true"
    assert pad.received() == click(1, 480, 540)
