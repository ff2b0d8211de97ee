"""Exports scenes with the built command, and compares what an engine draws of them with what inkcel does."""

import base64
import io
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

HERE = Path(__file__).parent
ROOT = HERE.parents[3]
MODELS = ROOT.parent / "shared" / "models"
SIZE = (640, 640)
PICTURE = ["--size", "{}x{}".format(*SIZE), "--background", "#8fa3b8"]


FOG = ["--set", "fog.color=#00ff00"]


def inkcel(*arguments):
    done = subprocess.run([ROOT / "target/release/inkcel", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


PRESETS = [line.split()[0] for line in inkcel("looks").stdout.splitlines() if line[:1].isalpha()]


def scenes():
    """The arguments of each preset on a still model and on a posed one, and of what else an engine must get right."""
    posed = [MODELS / "gltf/Knight.glb", "--clip", "Running_A"] if MODELS.is_dir() else ["--clip", "0"]
    found = {f"{look}-still": ["--look", look] for look in PRESETS}
    found |= {f"{look}-posed": [*posed, "--time", "0.3", "--look", look] for look in PRESETS}
    found |= {path.stem: [path] for path in sorted((HERE / "scenes").glob("*.toml"))}
    return {name: [*arguments, *PICTURE] for name, arguments in found.items()}


def read(source):
    return np.asarray(Image.open(source).convert("RGBA")).astype(int)


def from_data_url(address):
    return read(io.BytesIO(base64.b64decode(address.split(",")[1])))


def differs(a, b, levels=12):
    return np.abs(a - b)[..., :3].max(axis=-1) > levels


def agreement(actual, arguments, stem):
    """The share of the model's pixels, away from lines and the edges of cast shadows, within 12 levels of inkcel's.

    Saves inkcel's picture, the engine's, and the pixels that count, with those that differ in red, at `stem`.
    """
    inkcel("render", *arguments, "--backend", "cpu", "--pass", "picture,lines,mask", "-o", f"{stem}.{{pass}}.png")
    inkcel(
        "render", *arguments, "--backend", "cpu", "--set", "look.shadow.receive=false", "-o", f"{stem}.unshadowed.png"
    )
    expected, lines, mask, unshadowed = (
        read(f"{stem}.{name}.png") for name in ["picture", "lines", "mask", "unshadowed"]
    )
    shadow = differs(expected, unshadowed, 2)
    model = (mask[..., 0] > 250) & (mask[..., 3] > 250)
    inked = (lines[..., 3] > 8) & differs(lines, lines[:1, :1], 8) | (np.abs(lines[..., 3] - lines[0, 0, 3]) > 8)
    edges = inked | ~model | shadow & ~ndimage.binary_erosion(shadow)
    # Away is two pixels, or one of those that a look enlarges.
    away = max(2, len(expected) // 128 if any("pixel" in Path(str(word)).stem for word in [*arguments, stem]) else 0)
    counted = ~ndimage.binary_dilation(edges, np.ones((2 * away + 1,) * 2))
    wrong = differs(expected, actual) & counted
    marks = np.where(wrong[..., None], [255, 0, 0], np.where(counted[..., None], 255, 150))
    Image.fromarray(np.hstack([expected[..., :3], actual[..., :3], marks]).astype(np.uint8)).save(
        f"{stem}.compared.png"
    )
    assert counted.sum() > 0.2 * model.sum()
    return 1 - wrong.sum() / counted.sum()


def is_fogged(fogged, clear):
    """Whether the models, and not the background, have gone towards the green of `FOG`."""
    change = (fogged - clear)[differs(clear, clear[:1, :1])].mean(axis=0)
    return change[1] > 3 and change[0] < -3 and not differs(fogged[0], clear[0], 2).any()


def has_whole_outline(picture):
    """Whether all the rim of the one shape in `picture` is dark, and not its middle."""
    shape = ndimage.binary_erosion(differs(picture, picture[:1, :1]))
    is_dark = picture[..., :3].max(axis=-1) < 90
    return is_dark[shape & ~ndimage.binary_erosion(shape, iterations=2)].mean() > 0.99 and is_dark[shape].mean() < 0.5


def browse(folder, jobs):
    """What each of `jobs`, a page and a script, gives and logs."""
    text = json.dumps([{"page": page, "script": script} for page, script in jobs])
    done = subprocess.run(["node", ROOT / "benchmark/web/browser.mjs", folder, text], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["results"]


def godot(project, *arguments):
    """Runs Godot, which must log no error."""
    done = subprocess.run([HERE / "godot.sh", project, *arguments], capture_output=True, text=True, timeout=1200)
    log = done.stdout + done.stderr
    errors = [line for line in log.splitlines() if "ERROR" in line and "/proc/" not in line]
    assert done.returncode == 0 and not errors, log[-6000:]
    return log
