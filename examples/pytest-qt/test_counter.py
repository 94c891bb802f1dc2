"""A pytest-qt suite, moved over from xvfb-run.

Before:  xvfb-run -a -s "-screen 0 800x600x24" pytest
After:   diorama run -a -s "-screen 0 800x600x24" --report report pytest

The first test is as it was. The others use what is new: a window manager, real input, and reading the screen.
"""

import subprocess

import pytest
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

# Whichever of PyQt5, PyQt6 and PySide6 pytest-qt has found.
Qt, QtWidgets = qt_api.QtCore.Qt, qt_api.QtWidgets

TIMEOUT_MS = 60_000


class Counter(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__(windowTitle="Counter")
        self.count = 0
        self.label = QtWidgets.QLabel("Nothing counted")
        self.button = QtWidgets.QPushButton("Add one", clicked=self.add)
        layout = QtWidgets.QVBoxLayout(self)
        layout.addWidget(self.label)
        layout.addWidget(self.button)

    def add(self) -> None:
        self.count += 1
        self.label.setText(f"Counted to {self.count}")


@pytest.fixture
def counter(qtbot: QtBot) -> Counter:
    widget = Counter()
    qtbot.addWidget(widget)
    with qtbot.waitExposed(widget, timeout=TIMEOUT_MS):
        widget.show()
    return widget


def diorama(qtbot: QtBot, *arguments: str) -> None:
    """Runs a command on this display. The app lives in this process, so Qt's loop has to run meanwhile."""
    with subprocess.Popen(["diorama", *arguments, f"--timeout-ms={TIMEOUT_MS}"]) as command:
        qtbot.waitUntil(lambda: command.poll() is not None, timeout=2 * TIMEOUT_MS)
    assert command.returncode == 0


def test_the_button_counts(qtbot: QtBot, counter: Counter) -> None:
    qtbot.mouseClick(counter.button, Qt.MouseButton.LeftButton)
    assert counter.label.text() == "Counted to 1"


def test_the_window_gets_the_focus(qtbot: QtBot, counter: Counter) -> None:
    qtbot.waitUntil(counter.isActiveWindow, timeout=TIMEOUT_MS)


def test_a_real_click_shows_on_screen(qtbot: QtBot, counter: Counter) -> None:
    diorama(qtbot, "click", "Add one")
    diorama(qtbot, "expect", "Counted to", "--no-text", "Nothing counted")
    assert counter.count == 1
