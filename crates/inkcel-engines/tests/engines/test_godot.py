"""Real Godot 4 draws the exports, with both of its main renderers."""

import shutil

import pytest
import trimesh
from common import FOG, HERE, agreement, godot, has_whole_outline, inkcel, is_fogged, read, scenes

SCENES = scenes()
RENDERERS = ["forward_plus", "gl_compatibility"]
# `export` warns of these.
BEYOND_COMPATIBILITY = {"by-material": "look.lines.kind cannot be", "two-suns": "light.shadow is off"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A project into which every export has been dropped, and its pictures."""
    project = tmp_path_factory.mktemp("godot")
    box = project / "box.glb"
    shape = trimesh.creation.box()
    shape.unmerge_vertices()
    shape.visual = trimesh.visual.TextureVisuals(shape.vertices[:, :2], trimesh.visual.material.PBRMaterial("box"))
    shape.export(box, include_normals=True)
    boxed = [box, *SCENES["classic-book-still"], "--set", "look.outline.width=8px"]
    for name, arguments in (SCENES | {"fog": [*SCENES["flat-still"], *FOG], "box": boxed}).items():
        inkcel("export", *arguments, "--to", "godot", "-o", project / name)
        settings = (project / name / "project.godot").read_text()
        (project / name / "project.godot").unlink()
    (project / "project.godot").write_text(settings.replace("res://main", "res://box/main"))
    # The user's own mesh has no welded normals but those that the import script gives it.
    shutil.move(box, project / "box/model.glb")
    with (project / "box/model.glb.import").open("a") as settings:
        settings.write('import_script/path="res://box/scripts/weld_normals.gd"\n')
    shutil.copy(HERE / "shots.gd", project)
    godot(project, "--headless", "--import")
    for renderer in RENDERERS:
        godot(project, "--rendering-method", renderer, "--script", "shots.gd")
    return project


@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("name", SCENES)
def test_the_main_scene_draws_what_inkcel_does(project, name, renderer, tmp_path):
    if renderer == "gl_compatibility" and name in BEYOND_COMPATIBILITY:
        assert BEYOND_COMPATIBILITY[name] in inkcel("export", *SCENES[name], "--to", "godot", "-o", tmp_path).stderr
    else:
        assert agreement(read(project / f"{name}.{renderer}.png"), SCENES[name], project / f"{name}.{renderer}") >= 0.97


@pytest.mark.parametrize("renderer", RENDERERS)
def test_the_engines_fog_reaches_the_look(project, renderer):
    assert is_fogged(read(project / f"fog.{renderer}.png"), read(project / f"flat-still.{renderer}.png"))


@pytest.mark.parametrize("renderer", RENDERERS)
def test_the_import_script_welds_another_mesh(project, renderer):
    assert has_whole_outline(read(project / f"box.{renderer}.png"))


def test_an_export_runs_as_a_project_of_its_own(tmp_path):
    inkcel("export", *SCENES["anime-posed"], "--to", "godot", "-o", tmp_path)
    godot(tmp_path, "--headless", "--import")
    godot(tmp_path, "--write-movie", "shot.png", "--quit-after", "2")
    assert agreement(read(tmp_path / "shot00000001.png"), SCENES["anime-posed"], tmp_path / "own") >= 0.97
