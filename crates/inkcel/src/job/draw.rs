//! Draws many moments side by side.

use std::slice;

use crate::{Moment, Pass, Picture, Renderer, Result, Stage, workers};

/// Gives `take` the `passes` at each of `moments`, with its position in the list, on several threads and in no fixed
/// order. A drawing that is held for several frames is made once.
pub fn each(
    renderer: &Renderer,
    stage: &Stage,
    moments: &[Moment],
    passes: &[Pass],
    take: impl Fn(usize, &[Picture]) -> Result<()> + Sync,
) -> Result<()> {
    let starts: Vec<usize> = (0..moments.len()).filter(|&at| at == 0 || moments[at] != moments[at - 1]).collect();
    let drawings: Vec<Moment> = starts.iter().map(|&start| moments[start]).collect();
    let hold = |drawing: usize, pictures: &[Picture]| {
        let end = starts.get(drawing + 1).copied().unwrap_or(moments.len());
        (starts[drawing]..end).try_for_each(|index| take(index, pictures))
    };
    if passes == [Pass::Picture] {
        return renderer.render_each(stage, &drawings, |drawing, picture| hold(drawing, slice::from_ref(picture)));
    }
    let workers = workers::count_for(workers::picture_bytes(stage.size()), passes.len());
    workers::run(drawings.len(), workers, |drawing| {
        hold(drawing, &renderer.render_passes(stage, drawings[drawing], passes)?)
    })
}
