"""Khronos's validator and three-vrm read the GLB and VRM files."""

import json
import struct
import subprocess

import pytest
from common import HERE, MODELS, ROOT, agreement, browse, differs, from_data_url, inkcel, read

AVATARS = [MODELS / "vrm" / name for name in ["Godette_vrm_v4.vrm", "cool_banana.vrm", "features/mtoon_default.vrm"]]
OTHERS = [
    "gltf/Knight.glb",
    "gltf/features/MorphStressTest.glb",
    "fbx/maya_kenney_character_7700_binary.fbx",
    "obj/koala.obj",
]
needs_models = pytest.mark.skipif(not MODELS.is_dir(), reason="the third-party models are not beside the checkout")


def errors_of(path):
    return json.loads(subprocess.run(["node", HERE / "validate.mjs", path], capture_output=True, check=True).stdout)


def json_of(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def with_terms(source, path, terms):
    """Saves the avatar `source` with other terms in its licence."""
    data, gltf = source.read_bytes(), json_of(source)
    next(it for name, it in gltf["extensions"].items() if name in ("VRM", "VRMC_vrm"))["meta"].update(terms)
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    rest = data[20 + struct.unpack_from("<I", data, 12)[0] :]
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest)
    return path


@pytest.fixture(params=AVATARS, ids=lambda path: path.stem)
def avatar(request, tmp_path):
    is_old = "VRM" in json_of(request.param)["extensions"]
    terms = {"licenseName": "CC_BY"} if is_old else {"modification": "allowModification"}
    return with_terms(request.param, tmp_path / "avatar.vrm", terms)


@pytest.mark.parametrize("look", ["anime", "classic-book", "manga", "none"])
def test_a_glb_is_valid(look, tmp_path):
    inkcel("export", ROOT / "crates/inkcel-cli/tests/fixtures/figure.gltf", "--look", look, "-o", tmp_path / "a.glb")
    assert errors_of(tmp_path / "a.glb") == []


@needs_models
@pytest.mark.parametrize("model", OTHERS)
def test_a_real_model_is_valid_and_keeps_its_shape_in_motion(model, tmp_path):
    inkcel("export", MODELS / model, "--look", "none", "-o", tmp_path / "a.glb")
    assert errors_of(tmp_path / "a.glb") == []
    pose = ["--clip", "0", "--time", "0.2"] if "animations" in json_of(tmp_path / "a.glb") else []
    for name, source in [("original", MODELS / model), ("copy", tmp_path / "a.glb")]:
        inkcel("render", source, *pose, "--look", "none", "--size", "256", "-o", tmp_path / f"{name}.png")
    assert differs(read(tmp_path / "original.png"), read(tmp_path / "copy.png")).mean() < 0.002


@needs_models
@pytest.mark.parametrize("extension", ["vrm", "glb"])
def test_an_avatar_is_drawn_like_the_original_by_inkcel_and_three_vrm(avatar, extension, tmp_path):
    copy = tmp_path / f"copy.{extension}"
    shot = {"side": 400, "position": [0, 1, 4], "target": [0, 1, 0], "from": [0.5, 0.6, 0.6], "antialias": False}
    inkcel("export", avatar, "--set", "model.pose=rest", "-o", copy)
    assert errors_of(copy) == []
    keys = [f"camera.position={shot['position']}", f"camera.target={shot['target']}", f"light.from={shot['from']}"]
    flags = [
        *(f"--set={key}" for key in [*keys, "model.pose=rest"]),
        "--size=400",
        "--samples=1",
        "--background=#8fa3b8",
    ]
    inkcel("render", copy, *flags, "-o", tmp_path / "copy.png")
    assert agreement(read(tmp_path / "copy.png"), [avatar, *flags], tmp_path / "inkcel") >= 0.99

    script = f"return (await import('./avatar.js')).draw('/{copy.name}', {json.dumps(shot)})"
    (result,) = browse(tmp_path, [("web/peers.html", script)])
    assert result["errors"] == []
    assert agreement(from_data_url(result["value"]), [avatar, *flags], tmp_path / "three-vrm") >= 0.97


@needs_models
def test_an_avatar_keeps_its_own_data(avatar, tmp_path):
    inkcel("export", avatar, "--look", "anime", "-o", tmp_path / "copy.vrm")
    assert errors_of(tmp_path / "copy.vrm") == []
    original, copy = (json.loads(inkcel("info", "--json", path).stdout) for path in (avatar, tmp_path / "copy.vrm"))
    assert all(original[key] == copy[key] for key in ["triangles", "humanoid", "spring_bones", "expressions", "morphs"])
    assert original["credits"]["author"] == copy["credits"]["author"]


@needs_models
@pytest.mark.parametrize("source", AVATARS, ids=lambda path: path.stem)
def test_a_licence_that_forbids_changes_is_heeded(source, tmp_path):
    avatar = with_terms(source, tmp_path / "avatar.vrm", {"licenseName": "CC_BY_ND", "modification": "prohibited"})
    with pytest.raises(AssertionError, match="forbids"):
        inkcel("export", avatar, "-o", tmp_path / "copy.vrm")
    assert not (tmp_path / "copy.vrm").exists()
