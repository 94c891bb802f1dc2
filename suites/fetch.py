"""Gets the suites from PyPI and Debian into a cache outside the project."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

PYTHON_VERSION = sysconfig.get_python_version()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "diorama" / f"suites-python{PYTHON_VERSION}"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
VENV = CACHE / "venv"
PYTHON = VENV / "bin" / "python"


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=sys.stderr)


def pip(*arguments: str | Path) -> None:
    # python-xlib's setup.py imports pkg_resources, which later versions of setuptools lack.
    constraints = CACHE / "constraints.txt"
    constraints.write_text("setuptools<81\n")
    run("env", f"PIP_CONSTRAINT={constraints}", PYTHON, "-m", "pip", *arguments, "--quiet", "--no-deps")


def install_requirements() -> None:
    """The environment sees the system's packages, which have the bindings for Qt and Tk."""
    installed = VENV / REQUIREMENTS.name
    if not installed.exists() or installed.read_text() != REQUIREMENTS.read_text():
        run(sys.executable, "-m", "venv", "--system-site-packages", VENV)
        pip("install", "--ignore-installed", "--requirement", REQUIREMENTS)
        shutil.copy(REQUIREMENTS, installed)


def cached(name: str, make: Callable[[Path], Path]) -> Path:
    """`make` works in an empty folder and returns the part to keep, so an interrupted fetch leaves nothing."""
    folder = CACHE / "sources" / name
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            make(Path(scratch)).rename(folder)
    return folder


def sdist(name: str, version: str | None = None) -> Path:
    """A project's unpacked source, by default of the version that is installed."""
    pins = dict(line.split("==") for line in REQUIREMENTS.read_text().splitlines() if "==" in line)
    version = version or pins[name]

    def make(scratch: Path) -> Path:
        pip("download", "--no-binary", name, "--dest", scratch, f"{name}=={version}")
        (scratch / "source").mkdir()
        run("tar", "--extract", "--strip-components=1", "--file", next(scratch.glob("*.tar.*")), cwd=scratch / "source")
        return scratch / "source"

    return cached(f"{name}-{version}", make)


def plugin(name: str, version: str) -> Path:
    """A folder for PYTHONPATH with a pytest plugin that the other suites must not load."""

    def make(scratch: Path) -> Path:
        pip("install", "--target", scratch / "plugin", f"{name}=={version}")
        return scratch / "plugin"

    return cached(f"{name}-{version}-installed", make)


def debian(package: str) -> Path:
    """The files of a package of this Debian release, which is not installed."""

    def make(scratch: Path) -> Path:
        run("apt-get", "--quiet", "--quiet", "--option", "APT::Sandbox::User=root", "download", package, cwd=scratch)
        run("dpkg-deb", "--extract", next(scratch.glob("*.deb")), scratch / "files")
        return scratch / "files"

    return cached(package, make)


def cpython_tests() -> Path:
    """A folder for PYTHONPATH. Debian splits each of these two Python packages between two of its own."""

    def make(scratch: Path) -> Path:
        tests = debian(f"libpython{PYTHON_VERSION}-testsuite") / f"usr/lib/python{PYTHON_VERSION}"
        for library in (Path(sysconfig.get_path("stdlib")), tests):
            for package in ("test", "tkinter"):
                if (library / package).exists():
                    target = scratch / "library" / package
                    shutil.copytree(library / package, target, dirs_exist_ok=True, ignore_dangling_symlinks=True)
        return scratch / "library"

    return cached("cpython", make)
