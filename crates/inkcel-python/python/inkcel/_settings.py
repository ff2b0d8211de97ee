"""Keywords, gathered for the native half, which checks them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._mesh import meshes_of

StrPath: TypeAlias = str | PathLike[str]

# The keywords that are short for a key. Any other is a table of the scene.
_SHORT = {
    **{key: f"image.{key}" for key in ("size", "samples", "background")},
    **{key: f"camera.{key}" for key in ("view", "frame", "yaw", "pitch", "zoom", "orthographic")},
    **{key: f"model.{key}" for key in ("clip", "motion", "in_place", "expressions", "hide")},
}


class Edits:
    """Changes to a scene: `look` if it is a name or a file, then tables, then short keywords, then `set`."""

    def __init__(self, keywords: Mapping[str, Any]) -> None:
        given = {key: value for key, value in keywords.items() if value is not None}
        self.look: StrPath | None = None if isinstance(given.get("look"), Mapping) else given.pop("look", None)
        self.meshes: list[tuple[str, _native.Mesh]] = []
        last = given.pop("set", {})
        keys = [(_SHORT.get(key, key), given[key]) for key in sorted(given, key=_SHORT.__contains__)]
        self.keys = [(key, json.dumps(value, default=self._plain)) for key, value in [*keys, *last.items()]]

    def _plain(self, value: object) -> object:
        if isinstance(value, PathLike):
            return fspath(value)
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if len(meshes := meshes_of(value)) != 1:
            raise TypeError(f"a {type(value).__name__} cannot be a value in a scene")
        self.meshes.append((meshes[0]._path, meshes[0]._native))
        return meshes[0]._path


@dataclass
class Timing:
    turntable: int | None = None
    time: float | None = None
    frames: tuple[int, int | None] | None = None
    fps: float | None = None
    step: int | None = None

    @classmethod
    def take(cls, keywords: dict[str, Any]) -> "Timing":
        """Takes the keywords that choose frames out of `keywords`."""
        return cls(**{name: keywords.pop(name, None) for name in cls.__dataclass_fields__})


@dataclass
class Sprites:
    clips: Sequence[str]
    directions: int
    normals: bool
    pack: bool
    padding: int
    bleed: int
    max_size: int
    godot: bool


@dataclass
class Output:
    product: str | Sequence[str] | Sprites
    """An engine's name, the names of passes, or a sheet."""
    path: StrPath | None
    skip_existing: bool
    quality: int | None = None


@dataclass
class Listeners:
    progress: Callable[[float], object] | None
    warn: Callable[[str], object]
