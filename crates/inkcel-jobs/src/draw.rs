//! Draws many moments side by side.

use inkcel_render::{Film, Moment, Renderer, Result, Stage};

/// Gives `take` a film like `blank` at each of `moments`, with its position in the list, on several threads and in no
/// fixed order. A drawing that is held for several frames is made once.
pub fn each(
    renderer: &Renderer,
    stage: &Stage,
    moments: &[Moment],
    blank: &Film,
    take: impl Fn(usize, &Film) -> Result<()> + Sync,
) -> Result<()> {
    let starts: Vec<usize> = (0..moments.len())
        .filter(|&at| at == 0 || moments[at] != moments[at - 1])
        .collect();
    let drawings: Vec<Moment> = starts.iter().map(|&start| moments[start]).collect();
    renderer.expose_each(stage, &drawings, blank, |drawing, film| {
        let end = starts.get(drawing + 1).copied().unwrap_or(moments.len());
        (starts[drawing]..end).try_for_each(|index| take(index, film))
    })
}
