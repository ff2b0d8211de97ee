"""Unity cannot be run here, so its shaders are compiled against a stand-in for its interface, and drawn by OpenGL."""

import re

import moderngl
import pytest
import shaderlab
import tomllib
from common import PRESETS, ROOT, agreement, differs, inkcel, read
from PIL import Image
from player import Player

CASES = sorted((ROOT / "crates/inkcel/tests/cases").glob("*.toml"))
pytestmark = pytest.mark.parametrize("target", ["unity", "unity-urp"])

SCENE = """
[image]
size = [400, 400]
samples = 1
background = "#8fa3b8"
color_space = "{space}"
[camera]
position = [2.2, 2.4, 5.0]
target = [0.0, 0.9, 0.0]
fov = 30.0
near = 0.3
far = 100.0
[ambient]
sh = [[0.5, 0.5, 0.6], [0.1, 0.1, 0.2], {rest}]
[look]
preset = "{look}"
shadow.receive = false
pixels = 0
[[light]]
from = [-0.3, 0.6, 0.7]
color = "#ffffff"
"""


@pytest.fixture(scope="module")
def context():
    return moderngl.create_context(standalone=True, backend="egl", require=410)


def drawn(context, scene, target, folder):
    inkcel("export", scene, "--to", target, "-o", folder / "export")
    return Player(context, folder / "export", tomllib.loads(scene.read_text()), folder).picture()


def scene_of(look, folder, more=""):
    space = re.search(r'color_space = "(\w+)"|$', inkcel("looks", look).stdout)[1] or "linear"
    (folder / "scene.toml").write_text(SCENE.format(look=look, space=space, rest="[0, 0, 0], " * 7) + more)
    return folder / "scene.toml"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_draws_a_reference_case(context, target, case, tmp_path):
    assert len(CASES) == 15
    actual, expected = drawn(context, case, target, tmp_path), read(case.with_suffix(".png"))
    Image.fromarray(actual[..., :3].astype("u1")).save(tmp_path / "actual.png")
    assert differs(actual, expected, 3).sum() <= 0.01 * differs(expected, expected[:1, :1], 0).sum()


@pytest.mark.parametrize("look", PRESETS)
def test_draws_a_preset(context, target, look, tmp_path):
    scene = scene_of(look, tmp_path)
    assert agreement(drawn(context, scene, target, tmp_path), [scene], tmp_path / look) >= 0.97


def test_two_lights_keep_the_bands_of_one(context, target, tmp_path):
    scene = scene_of("flat", tmp_path, '[[light]]\nfrom = [0.9, 0.2, 0.1]\ncolor = "#ffffff"\n')
    assert agreement(drawn(context, scene, target, tmp_path), [scene], tmp_path / "two") >= 0.97


@pytest.mark.parametrize("alpha", ["opaque", "mask", "blend"])
def test_every_pass_compiles_with_every_keyword(target, alpha, tmp_path):
    inkcel(
        "export", CASES[0].parent / "assets/knot.glb", "--to", target, "--set", f"look.alpha={alpha}", "-o", tmp_path
    )
    passes = [one for shader in tmp_path.glob("Shaders/*.shader") for one in shaderlab.passes(shader)]
    wanted = {"Forward", "ShadowCaster", "Ink"}
    wanted |= {"FurtherLight"} if target == "unity" else set() if alpha == "blend" else {"DepthOnly", "DepthNormals"}
    assert wanted <= {one.setting("Name") for one in passes}
    for one in passes:
        for keywords in one.variants():
            assert one.compile("vertex", keywords, tmp_path).exists()
            assert one.compile("fragment", keywords, tmp_path).exists()
