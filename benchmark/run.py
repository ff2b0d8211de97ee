#!/usr/bin/env python3
"""Times inkcel beside two-pass OpenGL on four scenes, and prints the ratios as Markdown.

    cargo build --release -p inkcel-cli -p inkcel --bins --examples
    python3 benchmark/run.py cpu        # beside llvmpipe
    python3 benchmark/run.py gpu        # beside the GPU's own OpenGL driver
    python3 benchmark/run.py cores      # the CPU back end on 1, 2, 4 ... cores
    python3 benchmark/run.py wide-cpu   # unusual scenes and every look; also wide-gpu
    python3 benchmark/run.py auto       # what `--backend auto` picks, beside both
    python3 benchmark/run.py passes-cpu # every pass beside the picture alone; also passes-gpu
    python3 benchmark/run.py growth     # jobs at ten times their usual size
    python3 benchmark/run.py start      # cold start beside F3D, and with --vrm beside three-vrm
    python3 benchmark/run.py three      # the page that `export --to three` writes, beside three.js's own toon shader

It needs the packages in benchmark/requirements.txt, and an EGL driver. The last two need Chromium and `npm install`.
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

import growth
import wide
import workloads

HERE = Path(__file__).parent
FRAMES = {"icon": 240, "hero": 120, "dense": 24, "crowd": 24}
DRIVERS = {"cpu": {"LIBGL_ALWAYS_SOFTWARE": "1"}, "gpu": {}}
F3D = """
import sys, f3d
engine = f3d.Engine.create(True)
engine.scene.add(sys.argv[1])
engine.window.size = 1920, 1080
engine.window.render_to_image().save(sys.argv[2])
"""


def run(*command: object, **variables: str) -> tuple[dict[str, Any], float]:
    """What a command prints as JSON, and the seconds that its whole process takes."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds = time.perf_counter() - start
    return json.loads(done.stdout) if done.stdout.startswith("{") else {}, seconds


def take_bytes(folder: Path) -> int:
    """The size of the files in a folder, which is then removed."""
    size = sum(file.stat().st_size for file in folder.iterdir())
    shutil.rmtree(folder)
    return size


def compare(backend: str, programs: Path, folder: Path, scale: float) -> None:
    driver = DRIVERS[backend]
    timer, pattern = programs / "examples/time_frames", folder / "out/####.png"
    print("| Scene | Draw | To memory | To PNG files | Whole process | PNG size |\n|---|---|---|---|---|---|")
    ratios = []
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
    means = " | ".join(f"**{statistics.geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True))
    print(f"| geometric mean | {means} | |\n\nMilliseconds a frame, OpenGL / inkcel. OpenGL is {theirs['driver']}.")


def cores(programs: Path, folder: Path) -> None:
    counts = [1 << power for power in range(8) if 1 << power <= (os.cpu_count() or 1)]
    print(f"| Scene | {' | '.join(map(str, counts))} |\n|---|{'---|' * len(counts)}")
    for name, frames in FRAMES.items():
        command = (programs / "examples/time_frames", folder / f"{name}.toml", "cpu", frames)
        times = [run(*command, RAYON_NUM_THREADS=str(count))[0]["draw_ms"] for count in counts]
        print(f"| {name} | {' | '.join(f'{ms:.3g} ms, {times[0] / ms:.1f}x' for ms in times)} |", flush=True)


def go_wide(backend: str, programs: Path, folder: Path, scale: float) -> None:
    print("| Scene | Draw, OpenGL / inkcel (ms) |\n|---|---|")
    frames, baselines = max(2, round(5 * scale)), {}
    for case in wide.cases(folder):
        if case.baseline not in baselines:
            command = (sys.executable, HERE / "baseline.py", case.baseline, "--turntable", frames)
            baselines[case.baseline] = run(*command, **DRIVERS[backend])[0]["draw_ms"]
        fast = run(programs / "examples/time_frames", case.own or case.baseline, backend, frames)[0]["draw_ms"]
        slow = baselines[case.baseline]
        print(f"| {case.name} | {slow:.4g} / {fast:.3g} = **{slow / fast:.1f}x** |", flush=True)


def in_browser(folder: Path, page: str, script: str) -> list[object]:
    return ["node", HERE / "web/browser.mjs", folder, json.dumps([{"page": page, "script": script}])]


def three(programs: Path, folder: Path, model: Path | None, scale: float) -> None:
    print("| Look | The page (ms) | MeshToonMaterial and OutlineEffect | The same, with shadows |\n|---|--:|--:|--:|")
    frames = max(2, round(20 * scale))
    script = f"return (await import('/web/rate.js')).compare(await import('./page.js'), {frames})"
    for look in ("anime", "comic", "flat", "classic-book"):
        run(programs / "inkcel", "export", *filter(None, [model]), "--to", "three", "--look", look, "-o", folder / look)
        times = run(*in_browser(folder, f"{look}/index.html", script))[0]["results"][0]["value"]
        peers = [f"{times[peer]:.0f} = **{times[peer] / times['ours']:.2f}**" for peer in ("plain", "shadowed")]
        print(f"| `{look}` | {times['ours']:.0f} | {' | '.join(peers)} |", flush=True)


def start(programs: Path, folder: Path, vrm: Path | None) -> None:
    def row(name: str, theirs: list[object], ours: list[object]) -> None:
        slow, fast = (statistics.median(run(*command)[1] for _ in range(5)) for command in (theirs, ours))
        print(f"| {name} | {1e3 * slow:.0f} / {1e3 * fast:.1f} = **{slow / fast:.1f}x** |", flush=True)

    mesh, out = folder / "assets/knot-512.glb", folder / "start.png"
    render: list[object] = [programs / "inkcel", "render", "-o", out]
    print("| Cold start to one PNG | Peer / inkcel (ms) |\n|---|---|")
    row(
        "hero mesh at 1920x1080, beside F3D", [sys.executable, "-c", F3D, mesh, out], [*render, mesh, "-s", "1920x1080"]
    )
    if vrm:
        shot = {"side": 512, "position": [0, 1.3, 1.1], "target": [0, 1.25, 0], "from": [1, 1, 1], "antialias": True}
        script = f"await (await import('./avatar.js')).draw({json.dumps('/' + vrm.name)}, {json.dumps(shot)})"
        browser = in_browser(vrm.parent, "web/peers.html", script)
        row("VRM portrait at 512x512, beside three-vrm", browser, [*render, vrm, "-s", "512", "--frame", "bust"])
    # A child's peak counts its parent's memory at the fork, so GNU time, which is small, stands between.
    peak = folder / "peak"
    run(
        "time",
        "-f",
        "%M",
        "-o",
        peak,
        programs / "inkcel",
        "render",
        folder / "hero.toml",
        "--turntable",
        24,
        "--backend",
        "cpu",
        "-o",
        folder / "out/####.png",
    )
    print(f"\nPeak memory of the hero turntable on the CPU: {int(peak.read_text()) / 1024:.0f} MiB.")


def auto(programs: Path, folder: Path) -> None:
    print("| Whole process (s) | cpu | gpu | auto |\n|---|---|---|---|")
    for name, frames in [("hero", 1), ("hero", 60), ("hero", 240), ("hero", 1000), ("dense", 8), ("dense", 120)]:
        command = (
            programs / "inkcel",
            "render",
            folder / f"{name}.toml",
            "--turntable",
            frames,
            "-o",
            folder / "out/####.png",
        )
        seconds = [
            statistics.median(run(*command, "--backend", backend)[1] for _ in range(3))
            for backend in ("cpu", "gpu", "auto")
        ]
        print(f"| {name}, {frames} frames | {' | '.join(f'{each:.2f}' for each in seconds)} |", flush=True)
        take_bytes(folder / "out")


def grow(programs: Path, folder: Path) -> None:
    def seconds(case: growth.Growth, size: int) -> float:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            command = [programs / "inkcel", *case.arguments(Path(scratch), size), "--backend", "cpu"]
            return run(*command)[1]

    print("| Job | Usual | Ten times that | Work | Time |\n|---|---|---|--:|--:|")
    for case in growth.CASES:
        usual, large = (min(seconds(case, size) for _ in range(3)) for size in (case.usual, 10 * case.usual))
        sizes = f"{case.usual}: {usual:.3f} s | {10 * case.usual}: {large:.3f} s"
        print(f"| {case.name} | {sizes} | {10**case.power}x | {large / usual:.1f}x |", flush=True)


def passes(backend: str, programs: Path, folder: Path, scale: float) -> None:
    frames = max(2, round(48 * scale))

    def seconds(scene: str, wanted: str) -> float:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            flags = ["--look", "anime", "--turntable", frames, "--backend", backend, "--pass", wanted]
            output = Path(scratch) / "####.{pass}.png"
            return run(programs / "inkcel", "render", folder / f"{scene}.toml", *flags, "-o", output)[1]

    print("| Scene | The picture | All nine passes | Ratio |\n|---|--:|--:|--:|")
    for scene in ("icon", "hero", "crowd"):
        one, every = (min(seconds(scene, wanted) for _ in range(3)) for wanted in ("picture", "all"))
        print(f"| {scene} | {one:.2f} s | {every:.2f} s | {every / one:.1f}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    per_backend = [kind + backend for kind in ("", "wide-", "passes-") for backend in DRIVERS]
    parser.add_argument("what", choices=[*per_backend, "cores", "start", "auto", "growth", "three"], nargs="+")
    parser.add_argument("--programs", type=Path, default=HERE.parent / "target/release", help="where cargo built to")
    parser.add_argument("--frames", type=float, default=1.0, help="multiplies the number of frames")
    parser.add_argument("--keep", type=Path, help="a folder to leave the scenes in")
    parser.add_argument("--vrm", type=Path, help="an avatar for `start`")
    parser.add_argument("--model", type=Path, help="a model for `three`, in place of the demo")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        workloads.write(folder)
        for what in args.what:
            if what == "cores":
                cores(args.programs, folder)
            elif what == "auto":
                auto(args.programs, folder)
            elif what == "growth":
                grow(args.programs, folder)
            elif what == "three":
                three(args.programs, folder, args.model, args.frames)
            elif what == "start":
                start(args.programs, folder, args.vrm)
            elif what.startswith("passes-"):
                passes(what.removeprefix("passes-"), args.programs, folder, args.frames)
            elif what.startswith("wide-"):
                go_wide(what.removeprefix("wide-"), args.programs, folder, args.frames)
            else:
                compare(what, args.programs, folder, args.frames)


if __name__ == "__main__":
    main()
