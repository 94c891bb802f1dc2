"""Reads the manual's Markdown: its sections, their fenced blocks, and its links."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

HEADING = re.compile(r"#+ (.+)")
FENCE = re.compile(r"( *)```(\w*)")
NOT_RUN = re.compile(r" *<!-- not run: .+ -->")
CODE_SPAN = re.compile(r"`[^`]*`")
LINK_TARGET = re.compile(r"\]\(([^)\s]+)\)")


@dataclass
class Block:
    line: int
    language: str
    is_run: bool
    lines: list[str] = field(default_factory=list)


@dataclass
class Section:
    """What is between two headings of any level."""

    title: str
    blocks: list[Block] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)

    def links(self) -> list[str]:
        return LINK_TARGET.findall(CODE_SPAN.sub("", "\n".join(self.prose)))


def sections(text: str) -> list[Section]:
    found = [Section("")]
    block, indent, previous = None, "", ""
    for number, line in enumerate(text.splitlines(), 1):
        if block and line.strip() == "```":
            block = None
        elif block:
            block.lines.append(line.removeprefix(indent))
        elif fence := FENCE.fullmatch(line):
            indent, block = fence[1], Block(number, fence[2], is_run=not NOT_RUN.fullmatch(previous))
            found[-1].blocks.append(block)
        elif heading := HEADING.fullmatch(line):
            found.append(Section(heading[1]))
        else:
            found[-1].prose.append(line)
        previous = line
    if block:
        raise ValueError(f"The block at line {block.line} has no end.")
    return found


def anchors(text: str) -> set[str]:
    """The names that GitHub gives to the headings."""
    titles = [section.title.lower() for section in sections(text)[1:]]
    names = Counter(re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles)
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}


def broken_links(page: Path) -> list[str]:
    def exists(link: str) -> bool:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target.read_text(encoding="utf-8")))

    links = [link for section in sections(page.read_text(encoding="utf-8")) for link in section.links()]
    return [link for link in links if "://" not in link and not exists(link)]
