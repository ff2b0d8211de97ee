//! The kept renderer, and what it draws.

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use inkcel::{
    Loader, Moment, Scene, export, import,
    job::{self, Input, Job, Schedule},
};
use numpy::{PyArray4, PyArrayMethods};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    arrays,
    errors::refused,
    jobs::{self, Listeners, Outcome},
    settings::{self, Edits, Product, Timing},
    work::work,
};

/// A stage, with what it takes to stage a changed scene without reading its files again.
#[pyclass(frozen, module = "inkcel._native")]
pub struct Stage {
    stage: inkcel::Stage,
    schedule: Schedule,
    scene: Scene,
    loader: Loader,
}

#[pymethods]
impl Stage {
    #[getter]
    fn size(&self) -> (u32, u32) {
        self.stage.size().into()
    }

    #[getter]
    fn frame_count(&self) -> usize {
        self.schedule.wanted.len()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.stage.warnings().to_vec()
    }
}

#[derive(FromPyObject)]
enum Source {
    Staged(Py<Stage>),
    File(PathBuf),
}

#[derive(FromPyObject)]
struct Output {
    product: Product,
    path: Option<PathBuf>,
    quality: Option<u8>,
    skip_existing: bool,
}

#[pyclass(frozen, module = "inkcel._native")]
pub struct Renderer {
    renderer: inkcel::Renderer,
    reading: import::Options,
}

#[pymethods]
impl Renderer {
    #[new]
    fn new(py: Python, backend: &str, assets: Vec<PathBuf>, strict: bool) -> PyResult<Self> {
        let backend = backend.parse().map_err(refused)?;
        let renderer = work(py, || inkcel::Renderer::new(backend))?;
        Ok(Self {
            renderer,
            reading: import::Options { assets, strict },
        })
    }

    fn stage(&self, py: Python, source: Option<Source>, edits: Edits, timing: Timing) -> PyResult<Stage> {
        let mut loader = match &source {
            Some(Source::Staged(stage)) => stage.get().loader.clone(),
            _ => Loader::new(self.reading.clone()),
        };
        let changes = edits.into_changes(&mut loader)?;
        let stage = || -> inkcel::Result<Stage> {
            let scene = match &source {
                Some(Source::Staged(stage)) => stage.get().scene.clone(),
                Some(Source::File(path)) => loader.open(path)?,
                None => Scene::default(),
            };
            let scene = changes.apply(scene, &mut loader)?;
            let (stage, schedule) = job::Timing::from(timing)
                .holding(&scene, true)
                .stage(&scene, &mut loader)?;
            Ok(Stage {
                stage,
                schedule,
                scene,
                loader,
            })
        };
        work(py, stage)
    }

    fn passes<'py>(
        &self,
        py: Python<'py>,
        stage: &Stage,
        names: Vec<String>,
        time: Option<f64>,
        turn: f64,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let time = time.unwrap_or(stage.stage.still().time);
        if !(time.is_finite() && turn.is_finite()) {
            return Err(PyValueError::new_err("time and turn must be finite numbers"));
        }
        let passes = settings::passes(&names)?;
        let moment = Moment { time, turn };
        let draw = || match passes.as_slice() {
            [inkcel::Pass::Picture] => Ok(vec![self.renderer.render(&stage.stage, moment)?]),
            passes => self.renderer.render_passes(&stage.stage, moment, passes),
        };
        let pictures = work(py, draw)?;
        pictures
            .into_iter()
            .zip(passes)
            .map(|(picture, pass)| arrays::from_picture(py, picture, pass))
            .collect()
    }

    /// Draws the frames of `stage` into `out`, which has room for just those.
    fn frames(&self, py: Python, stage: &Stage, out: &Bound<PyArray4<u8>>) -> PyResult<()> {
        let Stage { stage, schedule, .. } = stage;
        let mut out = out.try_readwrite()?;
        let moments: Vec<Moment> = schedule.wanted.clone().map(|frame| schedule.moment(frame)).collect();
        let bytes = out.as_slice_mut()?;
        let slots: Vec<_> = bytes.chunks_mut(bytes.len() / moments.len()).map(Mutex::new).collect();
        let keep = |index: usize, picture: &inkcel::Picture| {
            slots[index]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .copy_from_slice(picture.pixels.as_flattened());
            inkcel::Result::<()>::Ok(())
        };
        let draw = || {
            self.renderer.expect(stage, schedule.length as usize);
            self.renderer.render_each(stage, &moments, keep)
        };
        work(py, draw)
    }

    fn run(
        &self,
        py: Python,
        inputs: Vec<PathBuf>,
        edits: Edits,
        timing: Timing,
        output: Output,
        listeners: Listeners,
    ) -> PyResult<Outcome> {
        let mut loader = Loader::new(self.reading.clone());
        let mesh = (inputs.is_empty() && edits.has_meshes()).then(|| Input::Scene("mesh".into(), Box::default()));
        let job = Job {
            inputs: inputs.into_iter().map(Input::Path).chain(mesh).collect(),
            changes: edits.into_changes(&mut loader)?,
            product: output.product.try_into()?,
            timing: timing.into(),
            output: output.path,
            encoding: export::Options {
                quality: output.quality,
                ..export::Options::default()
            },
            skip_existing: output.skip_existing,
        };
        jobs::run(py, &job, &loader, &self.renderer, &listeners)
    }
}
