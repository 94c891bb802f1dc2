"""OpenAI's actions, through the plain SDK's toolset and through the Agents SDK's runner with a scripted model."""

import asyncio
import base64

import pytest
from agents import Agent, ComputerTool, RunConfig, Runner
from agents.testing import ScriptedModel, assistant_message
from openai.lib.computer import AsyncComputerToolset, ComputerToolset, ComputerUseError
from openai.types.responses import ResponseComputerToolCall

import diorama
from diorama.openai import AsyncComputer, AsyncDriver, Computer, Driver
from support import HALF, click, keys, size_of, with_shift

AT = {"x": 100, "y": 50}
CLICK = {"type": "click", "button": "left", **AT}


EVERY_ACTION = [
    *[
        ({**CLICK, "button": name}, click(number, 201, 101))
        for name, number in {"left": 1, "wheel": 2, "right": 3, "back": 8, "forward": 9}.items()
    ],
    ({"type": "double_click", "keys": ["SHIFT"], **AT}, with_shift(*click(1, 201, 101) * 2)),
    (
        {"type": "drag", "path": [{"x": 10, "y": 20}, {"x": 300, "y": 300}, AT]},
        ["press 1 21 41", "release 1 201 101"],
    ),
    ({"type": "move", "x": 7, "y": 8, "keys": ["SHIFT"]}, with_shift()),
    ({"type": "scroll", "scroll_x": 0, "scroll_y": 240, **AT}, ["scroll down 201 101"] * 2),
    ({"type": "scroll", "scroll_x": -10, "scroll_y": 0, **AT}, ["scroll left 201 101"]),
    ({"type": "keypress", "keys": ["CTRL", "A"]}, ["down Control_L", "down a ctrl", "up a ctrl", "up Control_L ctrl"]),
    ({"type": "type", "text": "é日"}, keys("é", "日")),
    ({"type": "wait"}, []),
    ({"type": "screenshot"}, []),
]


def call(*actions, **fields):
    """Unvalidated, as the SDK builds what it receives."""
    fields = {"pending_safety_checks": [], **({"actions": list(actions)} if actions else {}), **fields}
    return ResponseComputerToolCall.construct(type="computer_call", id="i1", call_id="c1", status="completed", **fields)


async def by_agent(computer, call):
    model = ScriptedModel([[call], [assistant_message("Done.")]])
    agent = Agent(name="tester", model=model, tools=[ComputerTool(computer)])
    result = await Runner.run(agent, "Go.", run_config=RunConfig(tracing_disabled=True))
    return next(item for item in result.to_input_list() if item.get("type") == "computer_call_output")


@pytest.mark.parametrize("adapter", [Driver, AsyncDriver, Computer, AsyncComputer])
def test_every_action_arrives(pad, adapter):
    batch = call(*(action for action, _ in EVERY_ACTION))

    async def main():
        if adapter is Computer:
            return await by_agent(Computer(pad.display, max_size=HALF), batch)
        async with diorama.aio.attach("pad") as display:
            if adapter is AsyncComputer:
                return await by_agent(AsyncComputer(display, max_size=HALF), batch)
            return await AsyncComputerToolset(AsyncDriver(display, max_size=HALF)).execute(batch)

    output = ComputerToolset(Driver(pad.display, max_size=HALF)).execute(batch) if adapter is Driver else None
    assert size_of((output or asyncio.run(main()))["output"]["image_url"]) == HALF
    received = pad.received(motion=True)
    assert [it for it in received if "motion" not in it] == [line for _, lines in EVERY_ACTION for line in lines]
    assert "motion 601 601" in received and "motion 15 17 shift" in received


def test_what_is_seen_in_a_shrunk_image_is_what_the_older_single_action_presses(pad, tmp_path):
    driver = Driver(pad.display)
    png = base64.b64decode(driver.screenshot()["image_url"].partition(",")[2])
    assert size_of(png) == driver.dimensions == Computer(pad.display).dimensions
    x, y = pad.target_in(png, tmp_path)
    assert len(driver.respond(call(action={**CLICK, "x": x, "y": y}))) == 1
    pad.assert_target_pressed()


@pytest.mark.parametrize(
    ("action", "words", "received"),
    [
        ({"type": "teleport"}, "no action 'teleport'", []),
        ({**CLICK, "x": 960}, "outside the screenshot of 960x540", click(1, 201, 101)),
        ({"type": "drag", "path": [AT]}, "two points", click(1, 201, 101)),
    ],
)
def test_a_mistake_is_an_error_that_the_model_reads(pad, action, words, received):
    output, message = Driver(pad.display, max_size=HALF).respond(call(CLICK, action, CLICK))
    assert output["call_id"] == "c1" and size_of(output["output"]["image_url"]) == HALF
    assert words in message["content"] and pad.received() == received


def test_safety_checks_need_approval(pad):
    driver, risky = Driver(pad.display, max_size=HALF), call(CLICK, pending_safety_checks=[{"id": "s1"}])
    with pytest.raises(ComputerUseError, match="approval"):
        driver.respond(risky)
    assert pad.received() == []
    (output,) = driver.respond(risky, approve_safety_checks=lambda _: True)
    assert output["acknowledged_safety_checks"][0]["id"] == "s1" and pad.received() == click(1, 201, 101)
