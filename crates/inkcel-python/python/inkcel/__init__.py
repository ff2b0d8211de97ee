"""A toon renderer: a 3D model in, a cel-shaded picture out.

>>> import inkcel
>>> inkcel.render(size=(320, 200), look="comic").shape
(200, 320, 4)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from ._mesh import Mesh
    from ._picture import Picture, save
    from ._renderer import Renderer, Report, Stage, export, info, looks, render, sprites

__all__ = [
    "Mesh",
    "Picture",
    "Renderer",
    "Report",
    "Stage",
    "__version__",
    "export",
    "info",
    "looks",
    "render",
    "save",
    "sprites",
]

_HOMES = {"Mesh": "._mesh", "Picture": "._picture", "save": "._picture"}

if not TYPE_CHECKING:
    # Importing NumPy takes longer than drawing a picture, and the `inkcel` command does not need it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'inkcel' has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES.get(name, "._renderer"), __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
