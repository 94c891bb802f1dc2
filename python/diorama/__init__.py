"""Private Linux displays in which programs and tests run, see and operate GUI apps.

    with diorama.open("wine", "setup.exe") as display:
        display.click("Next")
        display.expect("Choose Components")

`diorama.aio` is the same for asyncio, and `diorama.types` has the types of replies.

PYTEST_DONT_REWRITE: pytest would otherwise warn if this is imported before it starts, as our package has a plugin.
"""

from typing import TYPE_CHECKING

from . import types
from ._connection import binary
from ._display import Display, attach, displays, doctor, open
from ._errors import Error, ExpectationFailed
from ._records import Image

__all__ = ["Display", "Error", "ExpectationFailed", "Image", "attach", "binary", "displays", "doctor", "open", "types"]

if TYPE_CHECKING:
    from . import aio as aio
else:

    def __getattr__(name: str) -> object:
        """Imports these on first use, since asyncio and the vendors' packages are slow to load, or not installed."""
        if name not in ("aio", "anthropic", "gemini", "openai"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return import_module(f".{name}", __name__)
