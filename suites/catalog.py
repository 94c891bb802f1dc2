"""The suites, and how each is run. Tests that need the network or a real device are left out."""

import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import fetch


@dataclass(frozen=True)
class Pytest:
    """One run of pytest, on a display of its own."""

    folder: Path
    arguments: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    uses_qt: bool = False
    # For tests that type, and read what they typed from standard input.
    in_terminal: bool = False


@dataclass(frozen=True)
class SdlTests:
    """One group of SDL's testautomation, on a display of its own."""

    folder: Path
    group: str


Job = Pytest | SdlTests


def tk() -> list[Job]:
    library = fetch.cpython_tests()
    # Python 3.12 moved them.
    parent = "test" if (library / "test/test_tkinter").is_dir() else "tkinter/test"
    variables = {"PYTHONPATH": str(library)}
    return [Pytest(library, [f"{parent}/{name}"], variables) for name in ("test_tkinter", "test_ttk")]


def pytest_qt() -> list[Job]:
    return [Pytest(fetch.sdist("pytest-qt"), ["tests"], uses_qt=True)]


def sdl() -> list[Job]:
    """The groups that open the display."""
    folder = fetch.debian("libsdl2-tests") / "usr/libexec/installed-tests/SDL2"
    groups = ("Clipboard", "Events", "Keyboard", "Main", "Mouse", "Render", "Surface", "SysWM", "Video")
    return [SdlTests(folder, group) for group in groups]


def pygame() -> list[Job]:
    """The modules that open the display. The wheel carries them."""
    folder = Path(sysconfig.get_path("platlib", "venv", {"platbase": str(fetch.VENV)})) / "pygame/tests"
    modules = ("cursors", "display", "event", "image__save_gl_surface", "key", "mouse", "scrap", "video")
    # A person has to answer the questions of those that are left out.
    unattended = "not Interactive and not FullscreenToggleTests"
    return [Pytest(folder, [f"{module}_test.py", "-k", unattended]) for module in modules]


def mss() -> list[Job]:
    """test_setup.py builds the package, with tools that it downloads."""
    return [Pytest(fetch.sdist("mss"), ["src/tests", "--ignore=src/tests/test_setup.py"])]


def xlib() -> list[Job]:
    """Its other tests open no display."""
    return [Pytest(fetch.sdist("python-xlib"), ["test/test_xlib_display.py"])]


def pyautogui() -> list[Job]:
    folder, tests = fetch.sdist("PyAutoGUI"), "tests/test_pyautogui.py"
    return [
        Pytest(folder, [tests, "-k", "not TestKeyboard"]),
        # These share one connection among threads, and python-xlib has no locks until that module is imported.
        Pytest(folder, [f"{tests}::TestKeyboard", "-p", "Xlib.threaded"], in_terminal=True),
    ]


def pynput() -> list[Job]:
    """Neither its sdist nor its wheel has its tests, so these are our own."""
    return [Pytest(Path(__file__).parent, ["pynput_checks.py"])]


def xvfbwrapper() -> list[Job]:
    return [Pytest(fetch.sdist("xvfbwrapper"), [])]


def pytest_xvfb() -> list[Job]:
    """Its tests run pytest again, and that run starts the server."""
    version = "3.1.1"
    variables = {"PYTHONPATH": str(fetch.plugin("pytest-xvfb", version))}
    return [Pytest(fetch.sdist("pytest-xvfb", version), ["tests", "--no-xvfb"], variables)]


SUITES: dict[str, Callable[[], list[Job]]] = {
    "tk": tk,
    "pytest-qt": pytest_qt,
    "sdl": sdl,
    "pygame": pygame,
    "mss": mss,
    "xlib": xlib,
    "pyautogui": pyautogui,
    "pynput": pynput,
    "xvfbwrapper": xvfbwrapper,
    "pytest-xvfb": pytest_xvfb,
}
