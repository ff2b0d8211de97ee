#!/usr/bin/env python3
"""Draws the pictures of the manual into docs/images. It needs Pillow and a release build.

    python3 docs/pictures.py [FOLDER]

The gallery is drawn too if FOLDER, or any folder below it, holds the models that docs/gallery.md lists.
"""

import io
import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "crates/inkcel/tests/cases/assets"
KNOT = f"{shlex.quote(str(ASSETS / 'knot.glb'))} --set camera.fit=view --set look.bare=#e8a878"
DEMO = "--set camera.fit=view"
HEAD = "--set camera.fit=view --hide '*book' --hide pencil"
LOOKS = ["anime", "comic", "manga", "sketch", "lineart", "flat", "pixel"]
CLASSIC = ["ramp", "book", "basic", "basic-outline", "lit", "lit-outline", "steps", "two-tone", "ambient"]
GALLERY = {
    "Knight.glb": "--clip Idle --hide '2H*' --hide '*Offhand' --hide 'Badge*' --hide 'Rectangle*' --hide 'Spike*'",
    "building_castle_blue.gltf": "",
    "spot_triangulated.obj": "--set model.rotation=0,180,0 --set look.texture={folder}/spot_texture.png",
    "Fox.glb": "",
    "featuretype.STL": "",
}


def sweep(base: str, key: str, *values: str) -> dict[str, str]:
    return {f"{key.rsplit('.', 1)[-1]} = {value}": f"{base} --set {key}={shlex.quote(value)}" for value in values}


def keys(base: str, *settings: str) -> str:
    return " ".join([base, *(f"--set {shlex.quote(setting)}" for setting in settings)])


SHADE, INK = f"{KNOT} --look classic-ambient", keys(DEMO, "look.preset=lineart")
PLAIN = keys(f"{KNOT} --look classic-two-tone", "look.bare=#a85848")
FOGGY = keys(
    f"{KNOT} --look classic-lit-outline",
    *(
        f"model.{index}.{setting}"
        for index in (1, 2, 3)
        for setting in (f"path={ASSETS / 'knot.glb'}", f"position=0,0,{-2 * index}")
    ),
    "camera.yaw=20",
)
STROKES = ["silhouette", "overlap", "crease", "intersection", "material"]
STRIPS = {
    **{
        f"classic-{row + 1}": {name: f"{DEMO} --look classic-{name}" for name in CLASSIC[5 * row :][:5]}
        for row in (0, 1)
    },
    "shade": sweep(keys(SHADE, "look.ambient=0.5"), "look.shade.kind", "ramp", "bands", "steps", "two-tone", "cube"),
    "specular": sweep(
        keys(PLAIN, "look.specular.threshold=0.2"), "look.specular.kind", "phong", "blinn", "ramp", "cel"
    ),
    "ambient": {
        "none": keys(SHADE, "look.ambient=0"),
        "color": keys(SHADE, "ambient.color=#406080"),
        "sky and ground": keys(SHADE, "ambient.sky=#3070d0", "ambient.ground=#d05020"),
        "panorama": keys(SHADE, f"ambient.panorama={ASSETS / 'paint.png'}", "ambient.intensity=0.4"),
    },
    "outline": sweep(
        keys(f"{DEMO} --look classic-lit", "look.outline.width=4px"),
        "look.outline.kind",
        "object",
        "view",
        "clip",
        "even",
    ),
    "classic-lines": sweep(f"{DEMO} --look classic-two-tone", "look.lines.kind", "sobel", "normal"),
    "fog": sweep(FOGGY, "fog.mode", "none", "linear", "exp", "exp2"),
    "tones": sweep(keys(HEAD, "look.shade.tone2.at=0"), "look.shade.tone1.at", "0.35", "0.5", "0.7")
    | sweep(keys(HEAD, "look.shade.tone2.at=0"), "look.shade.tone1.softness", "0.2")
    | sweep(HEAD, "look.shade.tone1.color", "#8090e0"),
    "lights": {
        "one": keys(DEMO, "light.from=-0.3,0.8,0.8"),
        "three": keys(DEMO, "light.0.from=-0.3,0.8,0.8", "light.1.from=1,0.5,0.4", "light.2.from=0,1,-1"),
        "a blue lamp": keys(
            DEMO, "light.0.from=-0.3,0.8,0.8", "light.1.position=1,0.9,1", "light.1.range=1.5", "light.1.color=#4080ff"
        ),
        "a spot": keys(DEMO, "light.kind=spot", "light.position=-1,4,3", "light.angle=9"),
        "ground": keys(DEMO, "ground.show=true"),
    },
    "accents": {
        "rim": keys(HEAD, "look.rim.width=0.55", "look.rim.color=#ffffffb0"),
        "fresnel rim": keys(HEAD, "look.rim.kind=fresnel", "look.rim.color=#60c0ff", "look.rim.power=2"),
        "specular": keys(HEAD, "look.specular.kind=cel"),
        "sheen": keys(HEAD, "look.materials.skin.sheen.position=0.35", "look.materials.skin.sheen.color=#ffffffa0"),
        "bounce": keys(HEAD, "light.from=-0.8,0.6,0.3", "look.bounce.at=0.25"),
        "matcap": keys(HEAD, f"look.matcap.texture={ASSETS / 'cube/px.png'}"),
    },
    "print": sweep(keys(HEAD, "look.screen.size=6px", "look.screen.tint=1"), "look.screen.kind", "dots", "hatch")
    | sweep(
        keys(f"{KNOT} --look classic-lit", "look.palette.colors=#302040,#a05050,#f0b080,#f4f1ea"),
        "look.palette.dither",
        "0",
        "1",
    ),
    "strokes": {
        kind: keys(
            INK,
            "look.lines.color=#c0c0c0",
            f"look.lines.{kind}.color=#e02040",
            f"look.lines.{kind}.width=2.5px",
            f"look.lines.{kind}.weight=1",
        )
        for kind in STROKES
    },
    "hand": sweep(INK, "look.lines.width", "1px", "5px")
    | sweep(keys(INK, "look.lines.width=4px"), "look.lines.swell", "1")
    | sweep(keys(INK, "look.lines.width=2.5px"), "look.lines.wobble", "1.5px")
    | sweep(keys(DEMO, "look.lines.width=4px"), "look.lines.tint", "1"),
}


def draw(arguments: str, side: int) -> Image.Image:
    command = [str(ROOT / "target/release/inkcel"), "render", *shlex.split(arguments), f"--size={side}", "-o", "-"]
    return Image.open(io.BytesIO(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)).convert("RGB")


def strip(name: str, cells: dict[str, str], side: int = 320, labels: bool = True) -> None:
    """Saves a row of pictures, each drawn with its arguments and labelled with its key."""
    row = Image.new("RGB", (side * len(cells), side + 26 * labels))
    pen, font = ImageDraw.Draw(row), ImageFont.load_default(16)
    for index, (label, arguments) in enumerate(cells.items()):
        picture = draw(arguments, side)
        row.paste(picture.getpixel((0, 0)) or 0, (index * side, 0, (index + 1) * side, row.height))
        row.paste(picture, (index * side, 0))
        if labels:
            pen.text(((index + 0.5) * side, side + 10), label, fill="#403848", font=font, anchor="mm")
    row.save(ROOT / f"docs/images/{name}.webp", quality=92, method=6)


def gallery(folder: Path) -> None:
    models = {}
    for name, flags in GALLERY.items():
        path = next(folder.rglob(name), None) or sys.exit(f"{name} is not under {folder}")
        models[name] = (
            f"{shlex.quote(str(path))} --set camera.fit=view {flags.format(folder=shlex.quote(str(path.parent)))}"
        )
    for look in LOOKS:
        strip(f"gallery-{look}", {name: f"{flags} --look {look}" for name, flags in models.items()}, 512, labels=False)
    knight, castle, spot, *_ = models.values()
    cover = [
        f"{knight} --samples 16",
        f"{DEMO} --samples 16",
        f"{castle} --look manga --samples 16",
        f"{spot} --look comic --samples 16",
    ]
    strip("cover", dict(zip("abcd", cover, strict=True)), 560, labels=False)


if __name__ == "__main__":
    for title, pictures in STRIPS.items():
        strip(title, pictures)
    if sys.argv[1:]:
        gallery(Path(sys.argv[1]))
