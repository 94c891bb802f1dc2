"""The checks of the manual fail on a page that is wrong."""

from pathlib import Path

import pytest

from manual import broken_links, sections
from shell import Mismatch, Shell


def follow(page: str, folder: Path) -> None:
    blocks = [block for block in sections(page)[0].blocks if block.is_run]
    Shell(folder, {"PATH": "/usr/bin:/bin"}).follow(blocks)


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nfalse\ntrue\n```", "It stopped at: false"),
        ("```console\n$ false\n```", "exit code 1, not 0"),
        ("```console\n$ echo one two\none\n```", "but it printed\none two"),
        ("```console\n$ echo one two\none ... three\n```", "but it printed\none two"),
        ("```console\n$ echo 'diorama: No. [failed]'\ndiorama: No. [failed]\n```", "exit code 0, not 1"),
        ("```console\necho\n```", "starts with"),
        ("```yaml\n# unused.yaml\n```", "use that file"),
        ("```\nfalse\n```", "start the block with"),
        ("<!-- not run: about another block -->\n\n```sh\nfalse\n```", "exit code 1"),
    ],
)
def test_a_wrong_block_fails(page: str, complaint: str, tmp_path: Path) -> None:
    with pytest.raises(Mismatch, match=complaint):
        follow(page, tmp_path)


def test_only_a_marked_block_is_left_out(tmp_path: Path) -> None:
    follow("<!-- not run: a reason -->\n```sh\ntouch marked\n```\n```sh\ntouch plain\n```", tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["plain"]


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path: Path) -> None:
    page = tmp_path / "page.md"
    page.write_text("# Xvfb's `-ac`\n[a](#xvfbs--ac) [b](page.md#comment) [c\nd](gone.md)\n```sh\n# comment\n```")
    assert broken_links(page) == ["page.md#comment", "gone.md"]
