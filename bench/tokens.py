"""The bytes that a model reads over MCP: the tool lists, and the text of every reply in two whole tasks.

usage: tokens.py DIORAMA [--replies]

With --replies it prints each reply too.
"""

import json
import sys
import tempfile
from pathlib import Path

from mcp_client import Diorama, Json
from metrics import TIMEOUT_S, print_table
from wizard import LABELS
from work import build_wizard

WAIT = {"timeout_ms": TIMEOUT_S * 1000}


class Counting(Diorama):
    """Keeps each call's tool and the text of its reply."""

    def __init__(self, binary: str) -> None:
        self.replies: list[tuple[str, str]] = []
        super().__init__(binary)

    def request(self, method: str, params: Json) -> Json:
        result = super().request(method, params)
        if method == "tools/call":
            self.replies.append((params["name"], result["content"][0]["text"]))
        return result


def install(diorama: Diorama) -> None:
    """Looks at each page's controls before it clicks, as an agent does that has not seen the installer."""
    with tempfile.TemporaryDirectory() as folder:
        build_wizard(Path(folder))
        app = diorama.call("display_open", app="wine", args=[f"{folder}/setup.exe"])["app"]
        for label in LABELS:
            diorama.call("wait", text=label, **WAIT)
            diorama.call("ui_tree")
            diorama.call("click", text=label, **WAIT)
        diorama.call("wait", exit=app["id"], **WAIT)
        diorama.call("expect", exit_code=0, file="~/.wine/drive_c/Program Files/Demo App/samples.txt")
        diorama.call("display_close")


def fill_in(diorama: Diorama) -> None:
    form = ["--forms", "--text=Who is there?", "--add-entry=Name", "--add-entry=City"]
    app = diorama.call("display_open", app="zenity", args=form)["app"]
    diorama.call("wait", text="Who is there?", **WAIT)
    nodes = diorama.call("ui_tree")["nodes"]
    fields = sorted((node for node in nodes if node["role"] == "textbox"), key=lambda node: node["rect"]["y"])
    for field, value in zip(fields, ["Zoë", "Kraków"], strict=True):
        diorama.call("ui_action", ref=field["ref"], value=value)
    diorama.call("click", text="OK")
    diorama.call("wait", exit=app["id"], **WAIT)
    diorama.call("wait", output=r"Zoë\|Kraków")
    diorama.call("display_close")


def list_row(binary: str, tools: str) -> list[str]:
    diorama = Diorama(binary, "--tools", tools)
    listed = diorama.request("tools/list", {})
    diorama.close()
    size = len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False).encode())
    return [f"`--tools {tools}`", str(len(listed["tools"])), f"{size:,}"]


def task_row(name: str, replies: list[tuple[str, str]]) -> list[str]:
    sizes = [(tool, len(text.encode())) for tool, text in replies]
    parts = [sum(size for tool, size in sizes if tool == part) for part in ("ui_tree", "click")]
    return [name, str(len(sizes)), *(f"{size:,}" for size in [sum(size for _, size in sizes), *parts])]


def main(binary: str, show_replies: bool) -> None:
    rows = []
    for name, task in {"NSIS wizard": install, "GTK form": fill_in}.items():
        diorama = Counting(binary)
        try:
            task(diorama)
        finally:
            diorama.close()
        rows.append(task_row(name, diorama.replies))
        if show_replies:
            print(*(f"{tool} {text}" for tool, text in diorama.replies), sep="\n")
    print_table(["Task", "Calls", "Bytes of replies", "From `ui_tree`", "From `click`"], rows)
    print()
    print_table(["Tool list", "Tools", "Bytes"], [list_row(binary, tools) for tools in ("all", "core")])


if __name__ == "__main__":
    main(sys.argv[1], "--replies" in sys.argv[2:])
