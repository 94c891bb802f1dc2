"""What the tests of reports share."""

import os
import re
import subprocess
from pathlib import Path

from PIL import ImageChops
from playwright.sync_api import expect

from browsing import drawn

PYTHON = "/usr/bin/python3"
LABELS = str(Path(__file__).parents[2] / "tests/apps/labels.py")
MARK, CANDIDATE = (0xFF, 0x17, 0x44), (0xFF, 0x91, 0x00)


def run(folder, *args):
    command = [os.environ["DIORAMA_BINARY"], *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def steps(page):
    return page.locator(".steps > li")


def listed(page):
    """The words and the status of each step."""
    return list(zip(*(steps(page).locator(it).all_inner_texts() for it in ["> .words", "> .status"]), strict=True))


def expect_step(page, number):
    """The list, the details and the timeline all have this step."""
    expect(page.locator(".steps > [aria-selected=true] > .number")).to_have_text(str(number))
    expect(page.locator(".steps > [aria-selected=true]")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#details h2")).to_have_text(f"Step {number}")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile(f"^Step {number}:"))


def pixels(page, part):
    """What is drawn of an element, and where its corner is in the window."""
    part.scroll_into_view_if_needed()
    page.evaluate("Promise.all([...document.images].filter((it) => it.src).map((it) => it.decode()))")
    box = part.bounding_box()
    left, top = round(box["x"]), round(box["y"])
    return drawn(page).crop((left, top, left + round(box["width"]), top + round(box["height"]))), (left, top)


def extent(image, colour):
    """The box around all pixels of exactly this colour, or None."""
    red, green, blue = (
        band.point(lambda value, wanted=wanted: 255 * (value == wanted))
        for band, wanted in zip(image.split(), colour, strict=True)
    )
    return ImageChops.darker(ImageChops.darker(red, green), blue).getbbox()


def drawn_on_display(page, viewport, colour):
    """The box around what is drawn of a colour in a picture, in the display's pixels, and the picture's scale."""
    image, corner = pixels(page, viewport)
    picture = viewport.locator("img")
    box = picture.bounding_box()
    scale = box["width"] / picture.evaluate("(it) => it.naturalWidth")
    origin = (box["x"] - corner[0], box["y"] - corner[1])
    found = extent(image, colour)
    return found and [(edge - origin[index % 2]) / scale for index, edge in enumerate(found)], scale
