//! What a job offers a program, and the command does not show.

use std::{ops::ControlFlow, sync::Mutex};

use inkcel::{
    Backend, Error, Loader, Renderer, Result,
    import::Arrays,
    job::{Changes, Event, Job, Report, Timing},
};

use crate::folder::*;

fn turntables(folder: &Folder, output: &str, watch: impl Fn(Event) -> ControlFlow<()> + Sync) -> Result<Report> {
    let job = Job {
        inputs: vec![folder.path("figure.gltf").into(), folder.path("gone.glb").into()],
        changes: Changes {
            set: vec![("image.size".into(), "16,16".into())],
            ..Changes::default()
        },
        timing: Timing {
            turntable: Some(40),
            ..Timing::default()
        },
        output: Some(folder.path(output)),
        ..Job::default()
    };
    job.run(&Loader::default(), &Renderer::new(Backend::Cpu)?, watch)
}

#[test]
fn progress_only_rises_and_ends_at_one() {
    let folder = Folder::new();
    let seen = Mutex::new(Vec::new());
    let report = turntables(&folder, "out/{model}##.png", |event| {
        if let Event::Progress(progress) = event {
            seen.lock().unwrap().push(progress);
        }
        ControlFlow::Continue(())
    });
    let report = report.unwrap();
    let seen = seen.into_inner().unwrap();
    assert_eq!((report.inputs, report.written.len(), report.failures.len()), (2, 40, 1));
    let last = seen[seen.len() - 1];
    assert!(seen.is_sorted_by_key(|progress| progress.share) && last.frames == 40 && last.share > 1.0 - 1e-9);
}

#[test]
fn a_cancelled_animation_leaves_no_file() {
    let folder = Folder::new();
    let ended = turntables(&folder, "out/{model}.gif", |event| match event {
        Event::Progress(progress) if progress.frames == 20 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(ended, Err(Error::Cancelled)) && folder.files("out").is_empty());
}

#[test]
fn a_panic_on_one_input_does_not_stop_the_rest() {
    let folder = Folder::new();
    let mut loader = Loader::default();
    let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let mut model = Arrays {
        positions,
        triangles: vec![[0, 1, 2]],
        ..Arrays::default()
    }
    .into_model("sail")
    .unwrap();
    loader.insert("sound", model.clone());
    model.materials.clear();
    loader.insert("unsound", model);
    let job = Job {
        inputs: vec!["unsound".into(), "sound".into()],
        output: Some(folder.path("out/")),
        ..Job::default()
    };
    let report = job
        .run(&loader, &Renderer::new(Backend::Cpu).unwrap(), |_| {
            ControlFlow::Continue(())
        })
        .unwrap();
    assert!(matches!(report.failures[0].error, Error::Panicked));
    assert_eq!(folder.files("out"), ["sound.toon.png"]);
}
