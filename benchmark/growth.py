"""Jobs at their usual size and at ten times that. Where the work is linear, so is the time."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@dataclass(frozen=True)
class Growth:
    name: str
    usual: int
    arguments: Callable[[Path, int], list[object]]
    """Writes the inputs for a size into a folder, and gives the command's arguments."""
    power: int = 1
    """The work grows as the size to this power."""


def batch(folder: Path, files: int) -> list[object]:
    for index in range(files):
        (folder / f"{index}.obj").write_text(TRIANGLE)
    return ["render", folder, "--size", 16, "-o", folder / "out/{model}.png"]


def layers(folder: Path, count: int) -> list[object]:
    depths = [(index * 7 % count) / count for index in range(count)]
    cards = (f"v 0 0 {z}\nv 1 0 {z}\nv 1 1 {z}\nv 0 1 {z}\nf -4 -3 -2 -1\n" for z in depths)
    (folder / "veils.obj").write_text("".join(cards))
    look = ["--set", "look.color=#ffffff20"]
    return ["render", folder / "veils.obj", "--size", 256, "--view", "front", *look, "-o", folder / "out.png"]


def bleed(folder: Path, pixels: int) -> list[object]:
    return ["sprites", "--size", 16, "--directions", 32, "--bleed", pixels, "-o", folder / "sheet.png"]


CASES = [
    Growth("Files in a folder", 400, batch),
    Growth("Blended layers", 20, layers),
    Growth("Pixels of bleed", 30, bleed, power=2),
]
