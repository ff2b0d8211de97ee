"""Drawing into arrays and into files."""

import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._mesh import meshes_of
from ._native import Stage as Stage
from ._picture import Picture
from ._settings import Edits, Listeners, Output, Sprites, StrPath, Timing

Source: TypeAlias = object
"""The path of a model or a scene file, a `Mesh`, a mesh or a scene of trimesh, a `Stage`, or None for the demo."""


@dataclass(frozen=True)
class Report:
    """What a job did: the files that it wrote, how many it left as they were, and why each failed input failed."""

    written: list[Path]
    skipped: int
    failures: dict[Path, str]


def _listed(names: str | int | Sequence[str | int]) -> list[str]:
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]


def _showing(source: Source, scene: dict[str, Any]) -> dict[str, Any]:
    """`scene`, with the meshes of `source` as its models."""
    if not (meshes := meshes_of(source)):
        raise TypeError(f"a {type(source).__name__} is neither a path nor a mesh")
    return {**scene, "model": [{"path": mesh} for mesh in meshes]}


class Renderer:
    """Draws on one back end, which it keeps warm. Threads may share it, since drawing lets go of the GIL.

    `backend` is `auto`, `cpu` or `gpu`. Models may read files in the folders `assets`, besides their own. With
    `strict`, a missing texture is an error and not a warning.

    The further keywords of each method are the tables of a scene file, as dicts and lists, or keys by their last
    word: `size`, `samples`, `background`, `view`, `frame`, `yaw`, `pitch`, `zoom`, `orthographic`, `clip`, `motion`,
    `in_place`, `expressions` and `hide`. `look` may be a name or a file, and `set` maps dotted keys to values.
    """

    def __init__(self, backend: str = "auto", *, assets: Sequence[StrPath] = (), strict: bool = False) -> None:
        self._native = _native.Renderer(backend, assets, strict)

    def stage(self, source: Source = None, **scene: Any) -> Stage:
        """Loads `source` once, to draw it many times. Staging a stage with changes reads no model again."""
        return self._stage(source, scene, Timing())

    def _stage(self, source: Source, scene: dict[str, Any], timing: Timing) -> Stage:
        if source is None or isinstance(source, str | PathLike | Stage):
            stage = self._native.stage(source, Edits(scene), timing)
        else:
            stage = self._native.stage(None, Edits(_showing(source, scene)), timing)
        for message in stage.warnings:
            warnings.warn(message, stacklevel=3)
        return stage

    def render(self, source: Source = None, *, time: float | None = None, turn: float = 0.0, **scene: Any) -> Picture:
        """The picture at `time` seconds, by default the scene's, with the camera `turn` of a circle round its orbit."""
        return self.passes(source, "picture", time=time, turn=turn, **scene)["picture"].view(Picture)

    def passes(
        self, source: Source, names: str | Sequence[str], *, time: float | None = None, turn: float = 0.0, **scene: Any
    ) -> dict[str, NDArray[Any]]:
        """Passes by name: picture, lines, flat, shade, highlight, normal, depth, id and mask.

        Each is a `Picture`, but for depth: `(height, width)` distances as `float32`, infinite where nothing is.
        """
        stage = source if isinstance(source, Stage) and not scene else self.stage(source, **scene)
        arrays = zip(_listed(names), self._native.passes(stage, _listed(names), time, turn), strict=True)
        return {name: array.view(Picture) if array.ndim == 3 else array for name, array in arrays}

    def frames(self, source: Source = None, **scene: Any) -> Picture:
        """A clip or a turntable as one `(frames, height, width, 4)` array.

        `turntable`, `fps`, `step`, `time` and `frames=(first, last)` choose the frames, as on the command line.
        """
        timing = Timing.take(scene)
        stage = self._stage(source, scene, timing)
        width, height = stage.size
        out = np.empty((stage.frame_count, height, width, 4), np.uint8)
        self._native.frames(stage, out)
        return out.view(Picture)

    def export(
        self,
        inputs: Source | Sequence[StrPath],
        output: StrPath | None = None,
        *,
        to: str | None = None,
        passes: str | Sequence[str] = "picture",
        quality: int | None = None,
        skip_existing: bool = False,
        progress: Callable[[float], object] | None = None,
        **scene: Any,
    ) -> Report:
        """Writes stills, numbered frames, animations or layers, as `inkcel render` does.

        With `to`, which is "godot", "three", "unity-urp", "unity", "glb" or "vrm", it does what `inkcel export` does.

        It takes the keywords of `frames` too. `progress` is called with the share that is done; an exception in it
        stops the job. A single input that fails raises. Of several, those that fail are in the report.
        """
        return self._run(
            inputs, Output(_listed(passes) if to is None else to, output, skip_existing, quality), progress, scene
        )

    def sprites(
        self,
        inputs: Source | Sequence[StrPath],
        output: StrPath | None = None,
        *,
        clip: str | int | Sequence[str | int] = (),
        directions: int = 8,
        normals: bool = False,
        pack: bool = False,
        padding: int = 0,
        bleed: int = 0,
        max_size: int = 4096,
        godot: bool = False,
        skip_existing: bool = False,
        progress: Callable[[float], object] | None = None,
        **scene: Any,
    ) -> Report:
        """Writes a sprite sheet for each input, as `inkcel sprites` does. The rest is as for `export`."""
        sheet = Sprites(_listed(clip), directions, normals, pack, padding, bleed, max_size, godot)
        return self._run(inputs, Output(sheet, output, skip_existing), progress, scene)

    def _run(
        self, inputs: Source, output: Output, progress: Callable[[float], object] | None, scene: dict[str, Any]
    ) -> Report:
        timing = Timing.take(scene)
        paths: Sequence[StrPath] = []
        if isinstance(inputs, str | PathLike):
            paths = [inputs]
        elif isinstance(inputs, Sequence):
            if not inputs:
                return Report([], 0, {})
            paths = inputs
        elif inputs is not None:
            scene = _showing(inputs, scene)
        listeners = Listeners(progress, warnings.warn)
        written, skipped, failures = self._native.run(paths, Edits(scene), timing, output, listeners)
        return Report(written, skipped, dict(failures))


@cache
def _shared(backend: str) -> Renderer:
    return Renderer(backend)


def render(source: Source = None, *, backend: str = "auto", **keywords: Any) -> Picture:
    """`Renderer.render`, on a renderer that the process shares."""
    return _shared(backend).render(source, **keywords)


def export(inputs: Source, output: StrPath | None = None, *, backend: str = "auto", **keywords: Any) -> Report:
    """`Renderer.export`, on a renderer that the process shares."""
    return _shared(backend).export(inputs, output, **keywords)


def sprites(inputs: Source, output: StrPath | None = None, *, backend: str = "auto", **keywords: Any) -> Report:
    """`Renderer.sprites`, on a renderer that the process shares."""
    return _shared(backend).sprites(inputs, output, **keywords)


def info(path: StrPath) -> dict[str, Any]:
    """What `inkcel info --json` says of a model or a motion."""
    return dict(json.loads(_native.info(path)))


def looks() -> dict[str, str]:
    """The built-in looks, each with a line that describes it."""
    return dict(_native.looks())
