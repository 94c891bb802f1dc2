"""Drives `diorama mcp` with the official MCP client, and prints what it saw as JSON.

usage: official_client.py DIORAMA LIFECYCLE PROFILE
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

questions = []


async def answer(_context, params):
    questions.append(params.message)
    return ElicitResult(action="accept", content={"allow": "refused" not in params.message})


async def main(binary, lifecycle, profile):
    server = StdioServerParameters(command=binary, args=["mcp", "--profile", profile], env=dict(os.environ))
    async with Client(server, mode=lifecycle, elicitation_callback=answer) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, {"timeout_ms": 120_000, **arguments})
            return json.loads(result.content[0].text), result.content[1:]

        tools = [tool.name for tool in (await client.list_tools()).tools]
        await call("display_open", app="xterm", args=["-e", "sh", "-c", "head -n 2 > typed"])
        await call("wait_for_window", pattern=".")
        refused, _ = await call("type", text="refused\n")
        _, images = await call("screenshot")
        await call("batch", steps=[{"tool": "type", "args": {"text": text}} for text in ["one\n", "twö\n"]])
        await call("wait", exit="a1")
    seen = {"tools": tools, "refused": refused, "image": images[0].mime_type, "questions": questions}
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
