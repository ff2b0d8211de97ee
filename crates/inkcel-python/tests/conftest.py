import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def studio(tmp_path, monkeypatch):
    """Each test runs in a folder that holds the files that the manual speaks of."""
    monkeypatch.chdir(tmp_path)
    Path("models").mkdir()
    for name in ["knight.glb", "models/a.gltf", "models/b.gltf"]:
        shutil.copy(PROJECT / "crates/inkcel-cli/tests/fixtures/figure.gltf", name)
    return tmp_path


@pytest.fixture
def project():
    return PROJECT


@pytest.fixture
def blocks():
    """Gives the code blocks of one language in a page of the manual."""

    def read(page, language):
        fenced = (PROJECT / "docs" / page).read_text().split("```")[1::2]
        found = [block.removeprefix(f"{language}\n") for block in fenced if block.startswith(f"{language}\n")]
        assert found
        return found

    return read
