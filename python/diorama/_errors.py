"""What a failed call raises."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any


class Error(Exception):
    """A call has failed. Each further field of the error, such as `nearest` or `output`, is an attribute too."""

    code: str
    """The kind of failure, such as `not_found`, `ambiguous` or `denied`."""
    message: str
    details: dict[str, Any]
    """The further fields, as JSON."""

    def __init__(self, code: str, message: str, details: Mapping[str, Any] | None = None) -> None:
        self.code, self.message, self.details = code, message, dict(details or {})
        super().__init__(code, message, self.details)

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.code!r}, {self.message!r})"

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        try:
            return vars(self)["details"][name]
        except KeyError:
            raise AttributeError(f"This error has no field {name!r}.") from None


class ExpectationFailed(Error, AssertionError):
    """An `expect` did not hold. Its code is `failed`."""


# Tracebacks show the names under which these are imported.
Error.__module__ = ExpectationFailed.__module__ = "diorama"


def from_json(fields: dict[str, Any]) -> Error:
    code, message = fields.pop("code"), fields.pop("message")
    return (ExpectationFailed if code == "failed" else Error)(code, message, fields)


def is_ours(exception: Any) -> bool:  # noqa: ANN401
    """As a module's `__tracebackhide__`, this has pytest end the traceback of a failed call at the test's own line."""
    return isinstance(getattr(exception, "value", None), Error)
