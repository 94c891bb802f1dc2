"""What the tests of both pages share."""

import io
import os
from pathlib import Path

from PIL import Image

# The longest that a test waits for anything. Only a failing test ever waits it out.
TIMEOUT_MS = int(os.environ.get("DIORAMA_TEST_TIMEOUT_MS", 120_000))
WIDE = {"width": 1400, "height": 900}
NARROW = {"width": 390, "height": 800}


def drawn(page, name=None):
    """The pixels of the window. With a name, they are also kept if DIORAMA_SCREENSHOTS names a folder."""
    png = page.screenshot()
    if name and (folder := os.environ.get("DIORAMA_SCREENSHOTS")):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, f"{name}.png").write_bytes(png)
    return Image.open(io.BytesIO(png)).convert("RGB")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
