#!/usr/bin/env python3
"""Times inkcel beside two-pass OpenGL on four scenes, and prints the ratios as Markdown.

    cargo build --release -p inkcel-cli -p inkcel --bins --examples
    python3 benchmark/run.py cpu        # beside llvmpipe
    python3 benchmark/run.py gpu        # beside the GPU's own OpenGL driver
    python3 benchmark/run.py cores      # the CPU back end on 1, 2, 4 ... cores

It needs the packages in benchmark/requirements.txt, and an EGL driver.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import workloads

HERE = Path(__file__).parent
FRAMES = {"icon": 240, "hero": 120, "dense": 24, "crowd": 24}
# The default look on the hero mesh, from the hero scene's camera.
DEFAULT_LOOK = ["image.size=1920,1080", "camera.position=0.9,0.8,3.0", "camera.target=0,0,0", "camera.fov=40"]


def run(*command: object, **variables: str) -> tuple[dict[str, Any], float]:
    """What a command prints as JSON, and the seconds that its whole process takes."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=os.environ | variables, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout or "{}"), time.perf_counter() - start


def take_bytes(folder: Path) -> int:
    """The size of the files in a folder, which is then removed."""
    size = sum(file.stat().st_size for file in folder.iterdir())
    shutil.rmtree(folder)
    return size


def compare(backend: str, programs: Path, folder: Path, scale: float) -> None:
    driver = {"LIBGL_ALWAYS_SOFTWARE": "1"} if backend == "cpu" else {}
    timer, pattern = programs / "examples/time_frames", folder / "out/####.png"
    print("| Scene | Draw | To memory | To PNG files | Whole process | PNG size |\n|---|---|---|---|---|---|")
    ratios, hero_ms = [], 0.0
    for name, count in FRAMES.items():
        scene, frames = folder / f"{name}.toml", max(2, round(count * scale))
        baseline = [sys.executable, HERE / "baseline.py", scene, "--turntable"]
        theirs, _ = run(*baseline, max(2, frames // 3), **driver)
        their_files, their_seconds = run(*baseline, frames, "-o", pattern, **driver)
        their_bytes = take_bytes(pattern.parent)
        ours, _ = run(timer, scene, backend, frames)
        our_files, _ = run(timer, scene, backend, frames, pattern)
        our_bytes = take_bytes(pattern.parent)
        _, our_seconds = run(
            programs / "inkcel", "render", scene, "--turntable", frames, "--backend", backend, "-o", pattern
        )
        take_bytes(pattern.parent)

        pairs = [(theirs[key], ours[key]) for key in ("draw_ms", "to_memory_ms")]
        pairs += [
            (their_files["to_png_ms"], our_files["to_png_ms"]),
            (1e3 * their_seconds / frames, 1e3 * our_seconds / frames),
        ]
        cells = " | ".join(f"{slow:.4g} / {fast:.3g} = **{slow / fast:.1f}x**" for slow, fast in pairs)
        print(f"| {name} | {cells} | {our_bytes / their_bytes:.2f}x |", flush=True)
        ratios.append([slow / fast for slow, fast in pairs])
        hero_ms = theirs["draw_ms"] if name == "hero" else hero_ms
    means = " | ".join(f"**{statistics.geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True))
    print(f"| geometric mean | {means} | |\n\nMilliseconds a frame, OpenGL / inkcel. OpenGL is {theirs['driver']}.")
    full, _ = run(timer, folder / "assets/knot-512.glb", backend, 60, *DEFAULT_LOOK)
    print(
        f"The default look on the hero mesh: {full['draw_ms']:.3g} ms, {hero_ms / full['draw_ms']:.1f}x OpenGL's two passes."
    )


def cores(programs: Path, folder: Path) -> None:
    counts = [1 << power for power in range(8) if 1 << power <= (os.cpu_count() or 1)]
    print(f"| Scene | {' | '.join(map(str, counts))} |\n|---|{'---|' * len(counts)}")
    for name, frames in FRAMES.items():
        command = (programs / "examples/time_frames", folder / f"{name}.toml", "cpu", frames)
        times = [run(*command, RAYON_NUM_THREADS=str(count))[0]["draw_ms"] for count in counts]
        print(f"| {name} | {' | '.join(f'{ms:.3g} ms, {times[0] / ms:.1f}x' for ms in times)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["cpu", "gpu", "cores"], nargs="+")
    parser.add_argument("--programs", type=Path, default=HERE.parent / "target/release", help="where cargo built to")
    parser.add_argument("--frames", type=float, default=1.0, help="multiplies the number of frames")
    parser.add_argument("--keep", type=Path, help="a folder to leave the scenes in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        workloads.write(folder)
        for what in args.what:
            if what == "cores":
                cores(args.programs, folder)
            else:
                compare(what, args.programs, folder, args.frames)


if __name__ == "__main__":
    main()
