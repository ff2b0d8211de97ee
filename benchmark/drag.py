#!/usr/bin/env python3
"""Counts the new pictures a second that reach the screen while the viewer's camera is dragged.

    python3 benchmark/drag.py MODEL

It runs the release build under Xvfb, drags with xdotool, and watches a row of the screen's memory.
"""

import mmap
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = Path(__file__).parent.parent / "target/release/inkcel"
WIDTH, HEIGHT, MOVES = 1860, 854, 600


def changes(screen: mmap.mmap, dragging: subprocess.Popen[bytes]) -> float:
    """How often a second the middle of the screen changes, for as long as `dragging` runs."""
    first = len(screen) - 4 * WIDTH * (HEIGHT // 2) + 4 * 500
    start, count, last = time.perf_counter(), -1, b""
    while dragging.poll() is None:
        row = screen[first : first + 4 * 700]
        count, last = count + (row != last), row
        time.sleep(0.004)
    return count / (time.perf_counter() - start)


def main(model: Path, folder: Path) -> None:
    scene = folder / "scene.toml"
    (folder / f"model{model.suffix}").symlink_to(model.resolve())
    scene.write_text(f'model = [{{ path = "model{model.suffix}" }}]\nimage.size = [1280, 720]\n')
    server = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-nolisten",
        "tcp",
        "-fbdir",
        str(folder),
    ]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as display:
        assert display.stdout
        os.environ.update(DISPLAY=f":{display.stdout.readline().strip()}", WINIT_X11_SCALE_FACTOR="1")
        viewer = subprocess.Popen([PROGRAM, "view", scene])
        try:
            place = f"xdotool search --sync --name inkcel windowmove 0 0 windowsize {WIDTH} {HEIGHT} sleep 4"
            subprocess.run(place.split(), check=True)
            moves = " mousemove_relative 1 0 sleep 0.008" * MOVES
            with (
                (folder / "Xvfb_screen0").open("rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as screen,
            ):
                dragging = subprocess.Popen(f"xdotool mousemove 500 600 mousedown 1{moves} mouseup 1".split())
                print(f"{changes(screen, dragging):.1f} new pictures a second")
        finally:
            viewer.kill()
            display.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
