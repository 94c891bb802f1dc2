"""What the programs for drag and drop have in common.

Each is one row of five cells. The first three are sources, of a text, of two files' names and of many bytes. The fourth
takes all of those, and the last takes none.
"""

import hashlib

from journal import log

WIDTH, HEIGHT = 500, 100
TEXT = "dragged é\nand → more"
URIS = ["file:///tmp/one%20file.txt", "file:///tmp/two.txt"]
BYTES_TYPE = "application/x-diorama-bytes"
# More than a pipe holds, and more than GTK puts into one X11 property.
BYTES = hashlib.shake_128().digest(1_500_000)


def log_drop(action: str, content: str | list[str] | bytes, x: float, y: float) -> None:
    """The position is a fraction of the cell, and is logged in tenths."""
    name = "text" if content == TEXT else "uris" if content == URIS else "bytes" if content == BYTES else None
    log("dropped", name or repr(content)[:200], action, int(x * 10), int(y * 10))
