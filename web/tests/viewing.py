"""The browser view's server, the apps that its tests show, and a person's input on its page."""

import math
import os
import select
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import diorama
from browsing import TIMEOUT_MS, drawn

RED, GREEN, MARK = (255, 0, 0), (0, 255, 0), (255, 23, 68)


def app(name, *arguments):
    return ["/usr/bin/python3", str(Path(__file__).with_name("apps") / f"{name}.py"), *map(str, arguments)]


def open_app(name, *arguments, **options):
    display = diorama.open(*app(name, *arguments), **{"width": 800, "height": 600, "timeout_ms": TIMEOUT_MS, **options})
    display.timeout_ms = TIMEOUT_MS
    display.wait_for_window()
    return display


def eventually(check):
    """Waits for something outside the page, such as a line that an app writes."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while not (found := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def lines(file):
    return file.read_text().splitlines() if file.exists() else []


def start(*arguments, **options):
    """A command that prints the page's address. Returns its process and that address."""
    process = subprocess.Popen([os.environ["DIORAMA_BINARY"], *arguments], stdout=subprocess.PIPE, text=True, **options)
    return process, process.stdout.readline().strip()


class Forwarder:
    """A forwarded port, as SSH makes one, whose connections can be cut or go silent."""

    def __init__(self, url):
        address = urlsplit(url)
        self.listener, self.sockets, self.is_silent = socket.create_server(("127.0.0.1", 0)), [], False
        self.url = url.replace(address.netloc, f"localhost:{self.listener.getsockname()[1]}")
        threading.Thread(target=self.accept, args=[address.port], daemon=True).start()

    def accept(self, port):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", port))
                self.sockets += [near, far]
                threading.Thread(target=self.copy, args=[{near: far, far: near}], daemon=True).start()

    def copy(self, peers):
        with suppress(OSError, ValueError):
            while not self.is_silent:
                source = select.select(list(peers), [], [])[0][0]
                data = source.recv(1 << 16)
                if not data and not self.is_silent:
                    peers[source].shutdown(socket.SHUT_RDWR)
                    return
                if not self.is_silent:
                    peers[source].sendall(data)

    def cut(self):
        sockets, self.sockets, self.is_silent = self.sockets, [], False
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


class Screen:
    """The live screen in a page, by the display's own coordinates."""

    def __init__(self, page, display):
        self.page, self.display, self.canvas = page, display, page.locator("#live canvas")
        expect(self.canvas).to_be_visible()

    def on_page(self, x, y):
        box, width = self.canvas.bounding_box(), int(self.canvas.get_attribute("width"))
        scale = box["width"] / width
        return round(box["x"] + (x + 0.5) * scale, 1), round(box["y"] + (y + 0.5) * scale, 1)

    def colour_at(self, x, y):
        return drawn(self.page).getpixel(self.on_page(x, y))

    def place_of(self, text, nth=1):
        """Where a person sees this text, once it shows."""
        self.display.wait(text=text)
        match = eventually(lambda: self.display.find_text(text).matches[nth - 1 :])[0]
        return match.x, match.y

    def rect_of(self, nth=1, **locator):
        return eventually(lambda: self.display.ui_tree(nth=nth, **locator).nodes)[0].rect

    def middle_of(self, nth=1, **locator):
        rect = self.rect_of(nth, **locator)
        return rect.x + rect.width // 2, rect.y + rect.height // 2

    def hover(self, x, y):
        self.page.mouse.move(*self.on_page(x, y), steps=3)

    def click(self, x, y, **options):
        self.hover(x, y)
        self.page.mouse.click(*self.on_page(x, y), delay=30, **options)

    def drag(self, *points):
        self.hover(*points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(*self.on_page(*point), steps=6)
        self.page.mouse.up()

    def await_outlines(self, points):
        """Waits until the middles of the outlines are at these points of the display."""
        middles = """() => [...document.querySelectorAll("#outlines .box")].map((outline) => {
            const { x, y, width, height } = outline.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        })"""

        def are_there():
            found, wanted = self.page.evaluate(middles), [self.on_page(*point) for point in points]
            return len(found) == len(wanted) and all(distance <= 3 for distance in map(math.dist, found, wanted))

        eventually(are_there)
