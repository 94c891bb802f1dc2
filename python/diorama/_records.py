"""Typed views of JSON. A field is converted when it is read, so that a large reply costs only its parsing."""

from __future__ import annotations

import base64
import os
import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Union

Json = dict[str, Any]
StrPath = Union[str, "os.PathLike[str]"]


class Field(NamedTuple):
    key: str
    annotation: str
    records: list[type[Record]]
    """The classes that an object in it may have."""

    @property
    def is_required(self) -> bool:
        return not self.annotation.endswith("None") and not self.annotation.startswith("list[")

    def convert(self, value: object) -> object:
        if isinstance(value, list) and self.records:
            return [self.convert(item) for item in value]
        if isinstance(value, dict) and self.records:
            for record in self.records[:-1]:
                if all(field.key in value for field in fields(record).values() if field.is_required):
                    return record(value)
            return self.records[-1](value)
        return value


_fields: dict[type[Record], dict[str, Field]] = {}


def fields(record: type[Record]) -> dict[str, Field]:
    """Read from the annotations' text, since Python 3.9 cannot evaluate `A | B`."""
    if record in _fields:
        return _fields[record]
    found: dict[str, Field] = {}
    for base in record.__mro__:
        if base.__module__ not in (__name__, "builtins"):
            names = vars(sys.modules[base.__module__])
            for name, annotation in base.__annotations__.items():
                named = [names.get(word) for word in re.findall(r"\b[A-Z]\w+", annotation)]
                records = [it for it in named if isinstance(it, type) and Record in it.__mro__]
                found.setdefault(name, Field(name.removesuffix("_"), annotation, records))
    return _fields.setdefault(record, found)


class Record:
    """An object in a reply. A field that is left out reads as `None`, or as an empty list."""

    def __init__(self, json: Json) -> None:
        self.json = json
        """The object as it was sent."""

    # Hidden from type checkers, which would otherwise accept a misspelt field.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            field = fields(type(self)).get(name)
            if field is None:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}.")
            if field.key in self.json:
                value = field.convert(self.json[field.key])
            elif field.is_required:
                cause = " A dry run has only `would`." if "would" in self.json else ""
                raise AttributeError(f"This {type(self).__name__} came without {name!r}.{cause}")
            else:
                value = None if field.annotation.endswith("None") else []
            setattr(self, name, value)
            return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *fields(type(self))]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.json == other.json

    def __repr__(self) -> str:
        present = [name for name, field in fields(type(self)).items() if field.key in self.json]
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in present)})"


class Image(NamedTuple):
    """An image that came with a reply."""

    mime_type: str
    base64: str

    @property
    def data(self) -> bytes:
        return base64.b64decode(self.base64)

    def __repr__(self) -> str:
        return f"Image({self.mime_type!r})"


class BaseReply(Record):
    def __init__(self, json: Json, images: Sequence[Image] = ()) -> None:
        super().__init__(json)
        self.images = list(images)
        """That of `screenshot`, that of a call with `screenshot=True`, or those of a batch's steps."""

    @property
    def png(self) -> bytes:
        """The last image. A large one is shrunk, and `scale` says by how much."""
        if not self.images or self.images[-1].mime_type != "image/png":
            raise ValueError("This reply has no PNG. Ask for one with `screenshot=True`, or see `images`.")
        return self.images[-1].data


AnyReply = TypeVar("AnyReply", bound=BaseReply)


def command_arguments(argv: Sequence[StrPath], args: StrPath | Sequence[StrPath] | None) -> object:
    if argv and args is not None:
        raise TypeError("Give the app's arguments either one by one or as `args`.")
    return argv or args
