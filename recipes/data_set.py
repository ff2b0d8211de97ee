"""Draws a folder of models into a data set of pictures, lines, normals and depth, on a Ray cluster."""

import argparse
import json
import os
import site
import sys
import tempfile
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import inkcel

MODEL_SUFFIXES = {".fbx", ".glb", ".gltf", ".obj", ".ply", ".pmx", ".stl", ".vrm"}
PASSES = {"picture": "png", "lines": "png", "normal": "png", "depth": "exr"}
ATTEMPTS = 3

Record = dict[str, Any]


@dataclass(frozen=True)
class Settings:
    """All that decides the pictures."""

    views: int
    size: int
    look: str
    backend: str


@dataclass(frozen=True)
class DataSet:
    """Models are named by their paths within `models`."""

    models: Path
    folder: Path
    settings: Settings

    def names(self) -> list[str]:
        found = (path for path in self.models.rglob("*") if path.suffix.lower() in MODEL_SUFFIXES and path.is_file())
        return sorted(path.relative_to(self.models).as_posix() for path in found)

    def record_path(self, name: str) -> Path:
        return self.folder / name / "record.json"

    def finished(self, name: str) -> Record | None:
        """The record of `name`, if it was drawn with these settings."""
        if not self.record_path(name).exists():
            return None
        record: Record = json.loads(self.record_path(name).read_bytes())
        return record if record["settings"] == asdict(self.settings) else None


def write_whole(path: Path, records: Sequence[Record]) -> None:
    partial = path.with_name(f".{path.name}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.write_text("".join(json.dumps(record) + "\n" for record in records))
    partial.replace(path)


class Worker:
    """One warm renderer."""

    def __init__(self, data_set: DataSet) -> None:
        self.data_set = data_set
        self.renderer = inkcel.Renderer(data_set.settings.backend)

    def start(self) -> None:
        """Ends once the worker is up. One that has no room on the cluster, or cannot start, thus gets no model."""

    def draw(self, name: str) -> Record:
        """Draws one model. A bad file gives a record with an error; a full disk raises."""
        settings = self.data_set.settings
        try:
            stage = self.renderer.stage(self.data_set.models / name, size=[settings.size] * 2, look=settings.look)
        except (OSError, ValueError) as error:
            return {"model": name, "error": str(error)}
        self.data_set.record_path(name).unlink(missing_ok=True)
        views = [self.draw_view(stage, name, view) for view in range(settings.views)]
        record = {"model": name, "settings": asdict(settings), "warnings": stage.warnings, "views": views}
        write_whole(self.data_set.record_path(name), [record])
        return record

    def draw_view(self, stage: inkcel.Stage, name: str, view: int) -> Record:
        turn = view / self.data_set.settings.views
        files = {kind: f"{name}/{view}.{kind}.{suffix}" for kind, suffix in PASSES.items()}
        for kind, picture in self.renderer.passes(stage, list(PASSES), turn=turn).items():
            inkcel.save(picture, self.data_set.folder / files[kind])
        return {"turn": turn, **files}


@contextmanager
def cluster() -> Iterator[None]:
    """Joins the cluster that RAY_ADDRESS names, or else starts one that keeps to this machine."""
    import ray

    with tempfile.TemporaryDirectory() as home:
        # Unless this file names its provider, a new cluster asks the clouds' metadata services where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        local = {"HOME": home, "USERPROFILE": home, "RAY_USAGE_STATS_ENABLED": "0", "RAY_ADDRESS": "local"}
        # Packages installed for the user are found from their home.
        local["PYTHONUSERBASE"] = site.getuserbase()
        if os.environ.get("RAY_ADDRESS", "local") == "local":
            os.environ.update(local)
        ray.init()
        try:
            yield
        finally:
            ray.shutdown()


def draw_on_ray(data_set: DataSet, names: Sequence[str], workers: int) -> Iterator[Record]:
    """Gives each worker one model at a time, so that a death is blamed on the model that it was drawing."""
    import ray

    gpus = int(data_set.settings.backend == "gpu")
    remote: Any = ray.remote(num_cpus=1, num_gpus=gpus)(Worker)
    waiting, deaths = deque(names), Counter[str]()
    idle: list[Any] = []
    starting: dict[Any, Any] = {}
    busy: dict[Any, tuple[Any, str]] = {}
    while waiting or busy:
        while len(idle) + len(starting) + len(busy) < min(workers, len(waiting) + len(busy)):
            worker = remote.remote(data_set)
            starting[worker.start.remote()] = worker
        while waiting and idle:
            worker, name = idle.pop(), waiting.popleft()
            busy[worker.draw.remote(name)] = worker, name
        [done], _ = ray.wait([*starting, *busy])
        if done in starting:
            ray.get(done)
            idle.append(starting.pop(done))
            continue
        worker, name = busy.pop(done)
        try:
            yield ray.get(done)
            idle.append(worker)
        except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError) as death:
            print(f"warning: a worker died while drawing {name!r}: {death}", file=sys.stderr)
            deaths[name] += 1
            if deaths[name] < ATTEMPTS:
                waiting.append(name)
            else:
                yield {"model": name, "error": f"its worker died {ATTEMPTS} times"}


def build(data_set: DataSet, workers: int) -> list[Record]:
    """Draws what is not finished, and writes the manifest."""
    known = {name: data_set.finished(name) for name in data_set.names()}
    names = [name for name, record in known.items() if record is None]
    if workers and names:
        with cluster():
            drawn = list(draw_on_ray(data_set, names, workers))
    else:
        drawn = list(map(Worker(data_set).draw, names))
    records = sorted([*filter(None, known.values()), *drawn], key=lambda record: record["model"])
    write_whole(data_set.folder / "manifest.jsonl", records)
    return records


def parse() -> tuple[DataSet, int]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("models", type=Path, help="the folder of models")
    parser.add_argument("output", type=Path, help="the folder of the data set")
    parser.add_argument("--views", type=int, default=8, help="how many sides each model is seen from")
    parser.add_argument("--size", type=int, default=512, help="the side of a picture")
    parser.add_argument("--look", default="anime", choices=inkcel.looks())
    parser.add_argument("--backend", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--workers", type=int, default=2, help="0 draws in this process, without Ray")
    given = parser.parse_args()
    if given.views < 1 or given.workers < 0 or not 1 <= given.size <= 16384:
        parser.error("--views must be at least 1, --workers at least 0, and --size from 1 to 16384")
    if not given.models.is_dir():
        parser.error(f"{given.models} is not a folder")
    settings = Settings(given.views, given.size, given.look, given.backend)
    return DataSet(given.models.resolve(), given.output.resolve(), settings), given.workers


def main() -> int:
    records = build(*parse())
    errors = [f"error: {record['model']!r}: {record['error']}" for record in records if "error" in record]
    print(*errors, f"{len(records) - len(errors)} of {len(records)} models are drawn", sep="\n", file=sys.stderr)
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
