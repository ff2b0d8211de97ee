"""Scenes that stretch one thing each, and that nothing was tuned to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapes
import trimesh
from PIL import Image

LOOKS = ["anime", "comic", "manga", "sketch", "lineart", "flat", "pixel", "classic-lit-outline", "classic-basic"]


class Case(NamedTuple):
    name: str
    # OpenGL draws this scene, and so does inkcel unless there is one of its own.
    baseline: Path
    own: Path | None = None


def fan(count: int, thickness: float, seed: int) -> Any:
    """Long triangles across the picture, at random slants and depths, each with a back as well as a front."""
    random = np.random.default_rng(seed)
    angle, middle = random.uniform(0, np.pi, count), random.uniform(-0.5, 0.5, (count, 3))
    along = np.stack([np.cos(angle), np.sin(angle), np.zeros(count)], 1)
    across = np.cross((0, 0, 1), along)
    corners = np.stack(
        [middle - along * max(1.5, thickness), middle + along * max(1.5, thickness), middle + across * thickness], 1
    )
    positions = np.concatenate([corners, corners[:, ::-1]]).reshape(-1, 3)
    normals = np.repeat([(0.0, 0.0, 1.0), (0.0, 0.0, -1.0)], 3 * count, 0)
    visual = trimesh.visual.TextureVisuals(positions[:, :2], trimesh.visual.material.PBRMaterial())
    faces = np.arange(len(positions)).reshape(-1, 3)
    return trimesh.Trimesh(positions, faces, vertex_normals=normals, visual=visual, process=False)


def cases(folder: Path) -> Iterator[Case]:
    """Writes each scene beside the four timed ones in `folder`, just before it is needed."""
    hero, crowd = folder / "hero.toml", (folder / "crowd.toml").read_text()
    text = hero.read_text()
    rest = text[text.index("[image]") :]
    bare = text[: text.index("[[light]]")]

    def scene(name: str, content: str) -> Path:
        (folder / f"{name}.toml").write_text(content)
        return folder / f"{name}.toml"

    def showing(name: str, mesh: Any) -> Path:
        mesh.export(folder / f"assets/{name}.glb", include_normals=True)
        return scene(name, text.replace("knot-512", name))

    def copies(mesh: str, places: list[tuple[float, float, float]], scale: float) -> str:
        return "".join(
            f'[[model]]\npath = "assets/{mesh}.glb"\nposition = {list(at)}\nscale = {scale}\n' for at in places
        )

    yield Case("8 huge triangles", showing("huge", fan(4, 30.0, 1)))
    yield Case("20,000 slivers", showing("slivers", fan(10_000, 0.002, 2)))
    yield Case("10 M triangles", showing("ten-million", shapes.knot(6400)))
    trimesh.creation.icosphere(1).export(folder / "assets/ball.glb", include_normals=True)
    grid = [(x * 0.03 - 1.5, y * 0.02 - 1.0, 0.0) for x in range(100) for y in range(100)]
    yield Case("10,000 nodes", scene("nodes", copies("ball", grid, 0.012) + rest))
    tinted = crowd.split("scale = 0.11\n")
    tints = "".join(
        f'{part}scale = 0.11\nlook.color = "#{index:02x}c0{255 - index:02x}"\n'
        for index, part in enumerate(tinted[:-1])
    )
    yield Case("200 materials", folder / "crowd.toml", scene("materials", tints + tinted[-1]))
    Image.fromarray(np.random.default_rng(3).integers(0, 256, (4096, 4096, 3), np.uint8)).save(
        folder / "assets/noise.png", compress_level=0
    )
    yield Case("a 4K texture", scene("texture", text.replace("paint.png", "noise.png")))
    layered = (
        copies("knot-512", [(0.0, 0.0, -0.03 * layer) for layer in range(8)], 0.8)
        + rest[: rest.index("[look.outline]")]
    )
    yield Case("8 blended layers", scene("layers", layered.replace("[look]\n", '[look]\ncolor = "#ffffff60"\n')))
    lamps = "".join(
        f"[[light]]\nposition = [{2 * np.cos(turn):.2f}, {np.sin(3 * turn):.2f}, {2 * np.sin(turn):.2f}]\nrange = 2.5\n"
        for turn in range(63)
    )
    yield Case("64 lights, beside one", hero, scene("lights", text + lamps))
    yield Case(
        "32-pixel lines, beside a hull",
        hero,
        scene("lines", text[: text.index("[look.outline]")] + '[look.lines]\nwidth = "32px"\n'),
    )
    yield Case("64x64", scene("tiny", (folder / "icon.toml").read_text().replace("[512, 512]", "[64, 64]")))
    yield Case("7680x4320", scene("poster", text.replace("[1920, 1080]", "[7680, 4320]")))
    for look in LOOKS:
        yield Case(f"`{look}`, beside hero", hero, scene(look, f'{bare}[look]\npreset = "{look}"\n'))
