"""The data set recipe, on a cluster that each test starts on this machine."""

import json
import os
import runpy
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest

pytest.importorskip("ray")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")


@pytest.fixture
def recipe(project, blocks, studio, monkeypatch):
    """The manual's command, with a bad file among the models."""
    monkeypatch.setenv("RAY_ADDRESS", "local")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"CPU": 2}')
    # Ray stays on the loopback interface. Told its provider, it does not ask the clouds' metadata services for that.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("HOME", str(studio))
    Path("ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    Path("models/broken.glb").write_text("not a model")
    _, script, *arguments = shlex.split(blocks("recipes/data-set.md", "sh")[0])
    return [sys.executable, project / script, *arguments]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def descendants(process):
    tasks = Path(f"/proc/{process}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def holder_of(path, driver):
    """Waits until a process below `driver` has `path` open."""
    while driver.poll() is None:
        try:
            for process in descendants(driver.pid):
                if any(link.resolve() == path for link in Path(f"/proc/{process}/fd").iterdir()):
                    return process
        except (FileNotFoundError, ProcessLookupError):
            pass
        time.sleep(0.1)
    pytest.fail("the recipe ended before a worker reached the pipe")


def test_a_killed_worker_changes_nothing(recipe, studio):
    for name in "cdef":
        shutil.copy("knight.glb", f"models/{name}.gltf")
    assert subprocess.call([*recipe, "--workers", "0"]) == 1
    Path("set").rename("alone")

    # Its third view goes into a pipe that is never read, so the worker that draws it waits there to be killed.
    pipe = studio.resolve() / "set/d.gltf/2.picture.png"
    pipe.parent.mkdir(parents=True)
    os.mkfifo(pipe)
    own = os.open(pipe, os.O_RDWR | os.O_NONBLOCK)
    with pytest.raises(BlockingIOError):
        while True:
            os.write(own, bytes(4096))
    with open("messages", "w") as messages, subprocess.Popen(recipe, stderr=messages) as driver:
        worker = holder_of(pipe, driver)
        pipe.unlink()
        os.kill(worker, signal.SIGKILL)
    os.close(own)

    assert driver.returncode == 1 and "a worker died while drawing 'd.gltf'" in Path("messages").read_text()
    assert len(contents("set")) == 6 * (4 * 4 + 1) + 1 and contents("set") == contents("alone")
    records = [json.loads(line) for line in Path("set/manifest.jsonl").read_text().splitlines()]
    assert [record["model"] for record in records if "error" in record] == ["broken.glb"]


def test_a_second_run_draws_only_what_is_missing(recipe):
    alone = [*recipe, "--workers", "0"]
    subprocess.call(alone)
    whole = contents("set")
    shutil.rmtree("set/a.gltf")
    Path("models/b.gltf").write_text("done, and so not read again")
    subprocess.call(alone)
    assert contents("set") == whole and Path("a.gltf/3.depth.exr") in whole


def test_a_local_cluster_is_told_its_provider(project, tmp_path, monkeypatch):
    """Ray is replaced here, so that nothing is started."""
    seen = {}

    def init():
        seen.update(os.environ, config=Path("~/ray_bootstrap_config.yaml").expanduser().read_text())

    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(init=init, shutdown=lambda: None))
    with patch.dict(os.environ, HOME=str(tmp_path)):
        os.environ.pop("RAY_ADDRESS", None)
        with runpy.run_path(str(project / "recipes/data_set.py"))["cluster"]():
            assert seen["config"] == "provider: {type: local}"
            assert (seen["RAY_ADDRESS"], seen["RAY_USAGE_STATS_ENABLED"]) == ("local", "0")
