"""Runs a section's blocks as they are written. CONTRIBUTING.md says what each kind of block means."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from manual import Block

PROMPT = "$ "
FILE_NAME = re.compile(r"# ([\w.-]+)")
ERROR = re.compile(r"diorama: .*\[\w+\]", re.DOTALL)
NAME_FAILED_COMMAND = """trap 'echo "It stopped at: $BASH_COMMAND"' ERR\n"""
TIMEOUT_SECONDS = 300


class Mismatch(AssertionError):
    """A block does not do what the page says."""


def fits(shown: str, printed: str) -> bool:
    """Spacing and line breaks do not count, and `...` stands for any text."""
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, " ".join(printed.split())) is not None


def commands(block: Block) -> list[tuple[str, str]]:
    """Each command of a console block, with the output that is shown after it."""
    found: list[tuple[str, str]] = []
    for line in block.lines:
        if line.startswith(PROMPT):
            found.append((line.removeprefix(PROMPT), ""))
        elif found:
            found[-1] = found[-1][0], f"{found[-1][1]}{line}\n"
        else:
            raise Mismatch(f"Line {block.line}: a console block starts with {PROMPT!r}.")
    return found


@dataclass
class Shell:
    folder: Path
    environment: dict[str, str]

    def follow(self, blocks: list[Block]) -> None:
        for index, block in enumerate(blocks):
            if block.language == "sh":
                self.check(block, NAME_FAILED_COMMAND + "\n".join(block.lines), "")
            elif block.language == "console":
                for command, shown in commands(block):
                    self.check(block, command, shown)
            else:
                self.save(block, blocks[index + 1 :])

    def check(self, block: Block, script: str, shown: str) -> None:
        code, printed = self.run(script)
        wanted = 1 if ERROR.fullmatch(shown.strip()) else 0
        if code != wanted:
            raise Mismatch(f"Line {block.line}: exit code {code}, not {wanted}, from\n{script}\nOutput:\n{printed}")
        if shown.strip() and not fits(shown, printed):
            raise Mismatch(f"Line {block.line}: the page shows for `{script}`\n{shown}but it printed\n{printed}")

    def save(self, block: Block, later: list[Block]) -> None:
        name = FILE_NAME.fullmatch(block.lines[0])
        if not name or not any(name[1] in line for other in later for line in other.lines):
            raise Mismatch(f"Line {block.line}: start the block with `# NAME`, and use that file in a later command.")
        (self.folder / name[1]).write_text("\n".join(block.lines) + "\n", encoding="utf-8")

    def run(self, script: str) -> tuple[int, str]:
        # A pipe would stay open as long as any process that the command has left in the background.
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
            ended = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", script],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=TIMEOUT_SECONDS,
            )
            output.seek(0)
            return ended.returncode, output.read()
