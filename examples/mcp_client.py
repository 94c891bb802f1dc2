"""Fills in a GTK form over MCP, with nothing but the standard library.

usage: mcp_client.py DIORAMA FOLDER
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Diorama:
    """`diorama mcp` as a child process."""

    def __init__(self, binary: str, *flags: str) -> None:
        command = [binary, "mcp", *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.requests = 0
        client = {"name": "example", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method: str, params: Json) -> Json:
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, tool: str, **arguments: object) -> Json:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        reply = json.loads(result["content"][0]["text"])
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {reply['error']['message']}")
        return reply

    def close(self) -> None:
        self.process.communicate()


def main(binary: str, folder: Path) -> None:
    diorama = Diorama(binary)
    form = ["--forms", "--title=Diorama", "--text=Who is there?", "--add-entry=Name", "--add-entry=City"]
    app = diorama.call("display_open", app="zenity", args=form, width=800, height=500)["app"]
    diorama.call("wait", text="Who is there?")
    diorama.call("type", text="Zoë\tKraków")
    screenshot = diorama.call("screenshot", path=str(folder / "screenshot.png"), include_image=False)
    diorama.call("click", text="OK")
    diorama.call("wait", exit=app["id"])
    print("The form answered:", diorama.call("apps", tail=1)["apps"][0]["output"].strip())
    diorama.call("expect", exit_code=0)
    print("Scenario:", diorama.call("trace_export", path=str(folder / "form.yaml"))["path"])
    print("Screenshot:", screenshot["path"])
    diorama.close()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
