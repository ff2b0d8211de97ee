"""Pictures as arrays."""

from os import PathLike, fspath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An ordinary `(height, width, 4)` array of sRGB bytes with straight alpha, which a notebook shows."""

    def _repr_png_(self) -> bytes | None:
        # Slices and sums keep the class, though they may be no picture.
        is_picture = self.dtype == np.uint8 and self.ndim == 3 and self.shape[2] in (3, 4) and self.size > 0
        return _native.encode_png(rgba(self, "a picture", 3)) if is_picture else None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # What is calculated from a picture is a plain array, or a plain number.
        return array.view(np.ndarray)[()]


def rgba(colors: ArrayLike, what: str, dimensions: int) -> NDArray[np.uint8]:
    """`colors` as contiguous RGBA bytes. They may be RGB, and may be floats from 0 to 1."""
    array = np.asarray(colors)
    if array.ndim != dimensions or array.shape[-1] not in (3, 4):
        raise ValueError(f"{what} must have {dimensions} axes, the last of 3 or 4 channels, not shape {array.shape}")
    if array.dtype != np.uint8:
        array = np.rint(array * 255) if array.dtype.kind == "f" else array
        if not np.all((array >= 0) & (array <= 255)):
            raise ValueError(f"{what} must hold integers from 0 to 255, or floats from 0 to 1")
    if array.shape[-1] == 3:
        array = np.concatenate([array, np.full((*array.shape[:-1], 1), 255, np.uint8)], axis=-1)
    return np.ascontiguousarray(array, np.uint8)


def save(picture: ArrayLike, path: str | PathLike[str], *, quality: int | None = None) -> None:
    """Writes `picture`, whole or not at all, in the format that the extension of `path` names.

    A depth pass, which is a `(height, width)` array of floats, goes to an `.exr` file unchanged.
    """
    array = np.asarray(picture)
    if array.ndim != 2 or array.dtype.kind != "f":
        _native.save(rgba(array, "a picture", 3), path, quality)
    elif fspath(path).lower().endswith(".exr"):
        _native.save_depth(np.ascontiguousarray(array[..., None], np.float32), path)
    else:
        raise ValueError(f"{fspath(path)}: depth is floats, which only an .exr file holds")
