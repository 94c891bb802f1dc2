"""The manual's commands work as they are written, and its links lead somewhere."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from manual import REPOSITORY, Block, broken_links, sections
from shell import Shell

PAGES_THAT_RUN = ["README.md", "docs/recipes.md", "docs/troubleshooting.md"]
PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("vision/testdata/*.md")])
EXAMPLES = {
    f"{page}: {section.title}": blocks
    for page in PAGES_THAT_RUN
    for section in sections((REPOSITORY / page).read_text(encoding="utf-8"))
    if (blocks := [block for block in section.blocks if block.is_run])
}


@pytest.fixture
def shell() -> Iterator[Shell]:
    """A shell in what looks like a checkout, with the wheel installed, and with a home and displays of its own."""
    # pytest's own temporary folders have paths that are too long for a socket.
    with tempfile.TemporaryDirectory(prefix="docs-") as name:
        work, home, control, programs = folders = [Path(name, it) for it in ("work", "home", "control", "bin")]
        for folder in folders:
            folder.mkdir(mode=0o700)
        for shared in ("examples", "tests"):
            (work / shared).symlink_to(REPOSITORY / shared)
        (programs / "diorama").symlink_to(Path(os.environ["DIORAMA_BINARY"]).resolve(strict=True))
        (programs / "pytest").symlink_to(Path(sys.executable).with_name("pytest"))
        environment = {
            "PATH": f"{programs}:/usr/bin:/bin",
            "HOME": str(home),
            "LANG": "C.UTF-8",
            "DIORAMA_CONTROL_DIR": str(control),
            "PYTHONPATH": str(REPOSITORY / "python"),
            "PYTHONPYCACHEPREFIX": sys.pycache_prefix or str(home),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_PLUGINS": "pytest_diorama",
        }
        shell = Shell(work, environment)
        yield shell
        shell.run("diorama close --all")


@pytest.mark.parametrize("blocks", EXAMPLES.values(), ids=list(EXAMPLES))
def test_commands(shell: Shell, blocks: list[Block]) -> None:
    shell.follow(blocks)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))
def test_links(page: Path) -> None:
    assert broken_links(page) == []
