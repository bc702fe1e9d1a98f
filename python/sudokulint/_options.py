"""The way of keywords to the engine, as text."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._keywords import REPEATABLE, SWITCHES


def refuse_unknown(options: Mapping[str, Any], known: type) -> None:
    """Raise unless all options are fields of the TypedDict `known`."""
    for name in options.keys() - known.__annotations__.keys():
        names = ", ".join(sorted(known.__annotations__))
        raise TypeError(f"unexpected keyword argument {name!r}; the options are {names}")


def encode(options: Mapping[str, Any], known: type, **more: Any) -> list[tuple[str, str]]:
    """Return the options as the command spells their values. None leaves an option out."""
    refuse_unknown(options, known)
    given = {**options, **more}.items()
    return [
        (name, text) for name, value in given if value is not None for text in _texts(name, value)
    ]


def _texts(name: str, value: Any) -> list[str]:
    if name in SWITCHES:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"`{name}` must be True or False, not {value!r}")
        return [""] if value else []
    if name in REPEATABLE and isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_text(name, item) for item in value]
    return [_text(name, value)]


def _text(name: str, value: Any) -> str:
    match name, value:
        case _, bool():
            pass
        case _, str() | os.PathLike():
            return os.fsdecode(value)
        case _, int() | float() | np.number():
            return str(value)
        case "box", (rows, columns) if not isinstance(value, range):
            return f"{rows}x{columns}"
        case "clues" | "symbols", range(step=1):
            return f"{value.start}..{value.stop - 1}"
        case "clues" | "rating", (least, most) if not isinstance(value, range):
            return "..".join("" if end is None else str(end) for end in (least, most))
    raise TypeError(f"`{name}` cannot be {value!r}")


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Return an argument that has to fit the engine's 64 bits."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"`{name}` must be an integer, not {value!r}")
    if not least <= int(value) < 2**64:
        raise ValueError(f"`{name}` must be from {least} to 2**64 - 1, not {value}")
    return int(value)
