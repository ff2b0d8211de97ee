"""Real three.js, in Chromium, draws the exports."""

import pytest
from common import FOG, SIZE, agreement, browse, differs, from_data_url, has_whole_outline, inkcel, is_fogged, scenes

SCENES = scenes()
DRAW = "const page = await import('./page.js'); {} page.draw({}); return page.renderer.domElement.toDataURL()"
# A box has hard edges, and no material of the export's.
DRESS_A_BOX = """
const [THREE, { dress }] = [await import('three'), await import('./inkcel.js')];
const box = new THREE.Mesh(new THREE.BoxGeometry(1.5, 1.5, 1.5), new THREE.MeshStandardMaterial({ color: 'white' }));
box.position.copy(new THREE.Box3().setFromObject(page.gltf.scene).getCenter(new THREE.Vector3()));
await dress(box);
page.scene.remove(page.gltf.scene).add(box);
"""


def pictures(folder, jobs):
    results = browse(folder, [(f"{name}/index.html", script) for name, script in jobs])
    assert [result["errors"] for result in results] == [[]] * len(jobs)
    found = [from_data_url(result["value"]) for result in results]
    return [picture.repeat(SIZE[0] // len(picture), 0).repeat(SIZE[0] // len(picture), 1) for picture in found]


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three")
    exports = SCENES | {"fog": [*SCENES["flat-still"], *FOG]}
    for name, arguments in exports.items():
        inkcel("export", *arguments, "--to", "three", "-o", folder / name)
    return folder, dict(zip(exports, pictures(folder, [(name, DRAW.format("", 0)) for name in exports]), strict=True))


@pytest.mark.parametrize("name", SCENES)
def test_the_page_draws_what_inkcel_does(drawn, name):
    folder, found = drawn
    assert agreement(found[name], SCENES[name], folder / name) >= 0.97


def test_the_engines_fog_reaches_the_look(drawn):
    assert is_fogged(drawn[1]["fog"], drawn[1]["flat-still"])


def test_the_page_plays_a_clip(tmp_path):
    playing = [argument for argument in SCENES["classic-book-posed"] if argument not in ("--time", "0.3")]
    inkcel("export", *playing, "--to", "three", "-o", tmp_path / "page")
    first, later = pictures(tmp_path, [("page", DRAW.format("", time)) for time in (0, 0.3)])
    assert differs(first, later).mean() > 0.01
    assert agreement(later, [*playing, "--time", "0.3", "--set", "camera.fit_all=false"], tmp_path / "later") > 0.97


def test_the_module_welds_and_dresses_another_mesh(tmp_path):
    inkcel(
        "export",
        *SCENES["classic-book-still"],
        "--set",
        "look.outline.width=8px",
        "--to",
        "three",
        "-o",
        tmp_path / "page",
    )
    (picture,) = pictures(tmp_path, [("page", DRAW.format(DRESS_A_BOX, 0))])
    assert has_whole_outline(picture)
