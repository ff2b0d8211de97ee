"""Meshes from NumPy and trimesh."""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._picture import rgba

_serials = count()


def _rows(values: ArrayLike | None, what: str, width: int, dtype: DTypeLike) -> NDArray[Any]:
    array = np.empty((0, width), dtype) if values is None else np.ascontiguousarray(values, dtype)
    if array.ndim != 2 or array.shape[1] != width:
        raise ValueError(f"{what} must have shape (n, {width}), not {array.shape}")
    return array


def _indices(faces: ArrayLike) -> NDArray[np.uint32]:
    array = np.asarray(faces)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32):
        raise ValueError("faces must be whole numbers that count vertices from 0")
    return _rows(array, "faces", 3, np.uint32)


class Mesh:
    """Triangles in memory, with Y up. It can stand wherever the path of a model can.

    `vertices` and `faces` are `(n, 3)`. `normals`, `uvs` (v = 0 at the top) and `colors` have a row for each vertex.
    Without normals, some are made that keep sharp edges sharp. `texture` is a `(height, width, 3 or 4)` picture.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        texture: ArrayLike | None = None,
    ) -> None:
        self._path = f"<mesh {next(_serials)}>"
        self._native = _native.Mesh(
            _rows(vertices, "vertices", 3, np.float64),
            _indices(faces),
            _rows(normals, "normals", 3, np.float32),
            _rows(uvs, "uvs", 2, np.float32),
            np.empty((0, 4), np.uint8) if colors is None else rgba(colors, "colors", 2),
            None if texture is None else rgba(texture, "texture", 3),
        )

    @classmethod
    def from_trimesh(cls, mesh: Any) -> "Mesh":
        """A `trimesh.Trimesh`, with its vertex colours, face colours or texture."""
        vertices, faces, visual = mesh.vertices, mesh.faces, mesh.visual
        if visual.kind == "vertex":
            return cls(vertices, faces, colors=visual.vertex_colors)
        if visual.kind == "face":
            corners = np.arange(faces.size).reshape(-1, 3)
            return cls(vertices[faces.ravel()], corners, colors=np.repeat(visual.face_colors, 3, axis=0))
        if visual.kind != "texture":
            return cls(vertices, faces)
        material = visual.material
        image = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
        if image is None or visual.uv is None:
            return cls(vertices, faces, colors=np.tile(material.main_color, (len(vertices), 1)))
        return cls(vertices, faces, uvs=visual.uv * (1, -1) + (0, 1), texture=image.convert("RGBA"))


def meshes_of(value: Any) -> list[Mesh]:
    """The meshes that `value` is: a `Mesh`, or a mesh or a scene of trimesh. Anything else has none."""
    if isinstance(value, Mesh):
        return [value]
    if hasattr(value, "faces") and hasattr(value, "visual"):
        return [Mesh.from_trimesh(value)]
    if hasattr(value, "geometry") and hasattr(value, "dump"):
        return [mesh for part in value.dump() for mesh in meshes_of(part)]
    return []
