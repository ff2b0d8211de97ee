"""The four timed scenes. Each has four samples, a texture, a ramp, a stepped highlight and a hull outline."""

import re
import shutil
from pathlib import Path

import shapes

CASES = Path(__file__).parent.parent / "crates/inkcel/tests/cases"
GRID = [(x - 9.5, y - 4.5) for x in range(20) for y in range(10)]
WORKLOADS = {  # segments, size, placements
    "icon": (128, [512, 512], [""]),
    "hero": (512, [1920, 1080], [""]),
    "dense": (2048, [3840, 2160], [""]),
    "crowd": (128, [1920, 1080], [f"position = [{x * 0.2:.2f}, {y * 0.2:.2f}, 0.0]\nscale = 0.11\n" for x, y in GRID]),
}


def write(folder: Path) -> None:
    """Writes NAME.toml for each workload, and the files that they name."""
    shutil.copytree(CASES / "assets", folder / "assets", dirs_exist_ok=True)
    template = (CASES / "ramp-specular-linear.toml").read_text()
    template = template[template.index("[image]") :].replace("samples = 1", "samples = 4")
    for name, (segments, size, placements) in WORKLOADS.items():
        mesh = f"assets/knot-{segments}.glb"
        shapes.knot(segments).export(folder / mesh, include_normals=True)
        models = "".join(f'[[model]]\npath = "{mesh}"\n{placement}\n' for placement in placements)
        (folder / f"{name}.toml").write_text(models + re.sub(r"size = .*", f"size = {size}", template))
