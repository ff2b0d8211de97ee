import io
import multiprocessing
import os
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inkcel
import numpy as np
import pytest
import trimesh
from IPython.core.formatters import DisplayFormatter
from PIL import Image

FLAT = {"size": (32, 32), "look": "none", "view": "front"}
SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]]


def command(*arguments):
    return subprocess.run([Path(sysconfig.get_path("scripts"), "inkcel"), *arguments], capture_output=True)


def decode(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def test_keywords_draw_what_flags_do():
    picture = inkcel.render(
        Path("knight.glb"), size=(320, 200), look="comic", camera={"yaw": np.float32(40)}, clip="Walk", time=0.5
    )
    flags = ["--size", "320x200", "--look", "comic", "--yaw", "40", "--clip", "Walk", "--time", "0.5", "-o", "-"]
    assert picture.shape == (200, 320, 4) and picture.dtype == np.uint8 and picture.flags.writeable
    assert np.array_equal(picture, decode(command("render", "knight.glb", *flags).stdout))


def test_the_command_keeps_its_exit_status_and_does_not_import_numpy():
    assert [command("render", argument).returncode for argument in ["--help", "gone.glb", "--sise"]] == [0, 1, 2]
    assert subprocess.call([sys.executable, "-c", "import sys, inkcel.__main__; sys.exit('numpy' in sys.modules)"]) == 0


def test_text_stays_text():
    name = "a\"b = 'c', [d].gltf" if os.name == "posix" else "b = 'c', [d].gltf"
    Path(name).write_bytes(Path("knight.glb").read_bytes())
    assert np.array_equal(inkcel.render(model=[{"path": name}], **FLAT), inkcel.render("knight.glb", **FLAT))


def test_a_stage_is_changed_without_its_files():
    renderer = inkcel.Renderer("cpu")
    stage, manga = renderer.stage("knight.glb", size=(48, 32)), inkcel.render("knight.glb", size=(48, 32), look="manga")
    Path("knight.glb").unlink()
    assert np.array_equal(renderer.render(stage, look="manga"), manga)
    assert not np.array_equal(renderer.render(stage), manga)


def test_frames_and_threads_agree():
    renderer = inkcel.Renderer()
    stage = renderer.stage("knight.glb", size=(40, 30), clip="Walk")
    with ThreadPoolExecutor(4) as threads:
        singly = list(threads.map(lambda frame: renderer.render(stage, time=frame / 24), range(24)))
    assert np.array_equal(renderer.frames(stage), singly)
    assert np.array_equal(renderer.frames(stage, frames=(3, 5)), singly[2:5])


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_the_gil_is_let_go():
    # The pipe is fed only if Python runs while the model is being read.
    script = """import inkcel, threading
model = open('knight.glb', 'rb').read()
reader = threading.Thread(target=inkcel.render, args=['pipe.gltf'])
reader.start()
with open('pipe.gltf', 'wb') as pipe:
    pipe.write(model)
reader.join()"""
    os.mkfifo("pipe.gltf")
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_process_raises_and_does_not_hang():
    inkcel.render(size=(8, 8))
    with multiprocessing.get_context("fork").Pool(1) as pool, pytest.raises(RuntimeError, match="spawn"):
        pool.apply_async(inkcel.info, ["knight.glb"]).get(120)


def test_depth_is_the_distance_from_the_camera():
    camera = {"position": (0.5, 0.5, 4), "target": (0.5, 0.5, 0)}
    passes = inkcel.Renderer().passes(
        inkcel.Mesh(*SQUARE), ["depth", "mask"], size=(32, 32), look="none", camera=camera
    )
    assert passes["depth"][16, 16] == pytest.approx(4, abs=1e-3) and passes["depth"][0, 0] == np.inf
    assert passes["mask"][16, 16, 0] == 255
    inkcel.save(passes["depth"], "depth.exr")
    assert Path("depth.exr").read_bytes().startswith(b"v/1\x01")


def test_meshes_keep_their_colours_and_textures():
    def top_and_bottom(mesh):
        return inkcel.render(mesh, **FLAT)[[8, 23], [10, 21], :3].tolist()

    red, blue = [255, 0, 0], [0, 0, 255]
    texture, uvs = np.array([[red]] * 8 + [[blue]] * 8, np.uint8), np.array(SQUARE[0])[:, :2]
    assert top_and_bottom(inkcel.Mesh(*SQUARE, colors=[[1.0, 0.0, 0.0]] * 4)) == [red, red]
    assert top_and_bottom(inkcel.Mesh(*SQUARE, uvs=uvs, texture=texture)) == [blue, red]
    assert top_and_bottom(trimesh.Trimesh(*SQUARE, vertex_colors=blue)) == [blue, blue]
    assert top_and_bottom(trimesh.Trimesh(*SQUARE, face_colors=[blue, red])) == [red, blue]
    textured = trimesh.Trimesh(*SQUARE, visual=trimesh.visual.TextureVisuals(uvs, image=Image.fromarray(texture)))
    assert top_and_bottom(textured) == top_and_bottom(trimesh.Scene(textured)) == [red, blue]


def test_a_notebook_shows_pictures_and_nothing_else():
    picture = inkcel.render(size=(40, 30))
    shown = [DisplayFormatter().format(value)[0].get("image/png") for value in (picture[::2], picture[0], picture / 2)]
    assert np.array_equal(decode(shown[0]), picture[::2]) and shown[1:] == [None, None]
    assert isinstance(picture.mean(), float)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: inkcel.render("gone.glb"), FileNotFoundError, "gone.glb"),
        (lambda: inkcel.export("gone.glb"), FileNotFoundError, "gone.glb"),
        (lambda: inkcel.render(camera={"fvo": 3}), ValueError, "fov"),
        (lambda: inkcel.render(camra={}), ValueError, 'Did you mean "camera"'),
        (lambda: inkcel.render(size=(0, 1)), ValueError, "1 to 16384"),
        (lambda: inkcel.render(zoom=np.nan), ValueError, "camera.zoom"),
        (lambda: inkcel.render(time=np.inf), ValueError, "finite"),
        (lambda: inkcel.render(backend="tpu"), ValueError, "cpu"),
        (lambda: inkcel.render(7), TypeError, "int"),
        (lambda: inkcel.Mesh(SQUARE[0], [[0, 1, 4]]), ValueError, "vertex 4"),
        (lambda: inkcel.Mesh(SQUARE[0], [[0, 1, -1]]), ValueError, "from 0"),
        (lambda: inkcel.Mesh(SQUARE[0], [[0, 1, 2, 3]]), ValueError, "shape"),
        (lambda: inkcel.Mesh([[np.nan] * 3] * 4, SQUARE[1]), ValueError, "finite"),
        (lambda: inkcel.Mesh(*SQUARE, uvs=[[0, 0]]), ValueError, "4 vertices but 1 uvs"),
        (lambda: inkcel.save(np.zeros((2, 2, 4), np.uint8), "knight.glb/a.png"), OSError, "cannot write"),
        (lambda: inkcel.save(np.full((2, 2, 3), 300), "a.png"), ValueError, "0 to 255"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_missing_file_warns_unless_strict():
    Path("bare.obj").write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    for call in (inkcel.render, inkcel.export):
        with pytest.warns(UserWarning, match="gone.mtl"):
            call("bare.obj", size=(8, 8))
    with pytest.raises(FileNotFoundError, match="gone.mtl"):
        inkcel.Renderer(strict=True).render("bare.obj")


def test_jobs_write_what_the_command_does():
    report = inkcel.sprites(["knight.glb", "gone.glb"], "{model}.png", clip=["Idle", 2], size=(16, 16), pack=True)
    assert report.written == [Path("knight.json"), Path("knight.png")] and list(report.failures) == [Path("gone.glb")]
    command("sprites", "knight.glb", *["--clip", "Idle,2", "--size", "16", "--pack", "-o", "cli/knight.png"])
    assert all(path.read_bytes() == ("cli" / path).read_bytes() for path in report.written)


def test_a_mesh_is_exported_under_a_name_of_its_own():
    assert inkcel.export(trimesh.creation.box(), size=(8, 8)).written == [Path("mesh.toon.png")]


def test_a_look_goes_to_an_engine_as_it_does_from_the_command():
    with pytest.warns(UserWarning, match="look.lines.intersection"):
        report = inkcel.export("knight.glb", "ours", to="godot", look="comic")
    command("export", "knight.glb", "--to", "godot", "--look", "comic", "-o", "theirs")
    assert Path("ours/main.tscn") in report.written
    assert all(path.read_bytes() == Path("theirs", *path.parts[1:]).read_bytes() for path in report.written)


def test_an_exception_in_progress_cancels_the_job():
    def progress(share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        inkcel.export("knight.glb", "turn.gif", turntable=30, size=(16, 16), progress=progress)
    assert not Path("turn.gif").exists()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", ["python.md", "recipes/programmer.md"])
def test_the_manual_runs(page, blocks):
    assert any("assert" in block for block in blocks(page, "python"))
    exec("\n".join(blocks(page, "python")), {})
