"""speed.py PROGRAM: times frames of the demo in Python, in turns with PROGRAM, which is built from speed.rs."""

import subprocess
import sys
import timeit

import inkcel

ROUNDS, FRAMES = 10, 50


def python_seconds(side: int) -> float:
    renderer = inkcel.Renderer("cpu")
    stage = renderer.stage(size=(side, side))
    return min(timeit.repeat(lambda: renderer.render(stage), number=1, repeat=FRAMES))


def rust_seconds(side: int) -> float:
    return float(subprocess.check_output([sys.argv[1], str(side), str(FRAMES)]))


print("| Side | Rust, ms | Python, ms | Ratio |\n|---|---|---|---|")
for side in (128, 512, 1024):
    rounds = [(rust_seconds(side), python_seconds(side)) for _ in range(ROUNDS)]
    rust, python = map(min, zip(*rounds, strict=True))
    print(f"| {side} | {rust * 1000:.2f} | {python * 1000:.2f} | {python / rust:.3f} |")
